/* Tests the core features and the extensions of glTF, by the triangles and textures that they produce. */
#include "common/math.h"
#include "io/model/merge.h"
#include "support/cli/process.h"

#include <stddef.h>
#include <stdlib.h>

typedef struct Buffer {
  float positions[4][3], offsets[4][3], weights[4][4];
  int16_t quantized[4][4];
  uint16_t uvs[4][2];
  uint8_t indices[8], joints[4][4];
} Buffer;

/* A square from (0, 0, 0) to (1, 1, 0), in the order of a strip. */
static const Buffer BUFFER = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}},
                              {{0, 0, 4}, {0, 0, 4}, {0, 0, 4}, {0, 0, 4}},
                              {{1}, {1}, {1}, {1}},
                              {{INT16_MIN, 0, 0}, {INT16_MAX, 0, 0}, {0, INT16_MAX, 0}, {0, 0, 0}},
                              {{0, 0}, {UINT16_MAX, 0}, {0, UINT16_MAX}, {UINT16_MAX, UINT16_MAX}},
                              {0, 1, 2, 2, 1, 3},
                              {}};

/* In all JSON here, an apostrophe stands for a quotation mark. */
#define ACCESSORS                                                                                                      \
  "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3','min':[0,0,0],'max':[1,1,0]},"                         \
  "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,'type':'VEC3'},"                                     \
  "{'bufferView':0,'byteOffset':96,'componentType':5126,'count':4,'type':'VEC4'},"                                     \
  "{'bufferView':1,'componentType':5122,'normalized':true,'count':4,'type':'VEC3'},"                                   \
  "{'bufferView':0,'byteOffset':192,'componentType':5123,'normalized':true,'count':4,'type':'VEC2'},"                  \
  "{'bufferView':0,'byteOffset':208,'componentType':5121,'count':6,'type':'SCALAR'},"                                  \
  "{'bufferView':0,'byteOffset':216,'componentType':5121,'count':4,'type':'VEC4'},"                                    \
  "{'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':2,'values':{'bufferView':0,'byteOffset':12},"       \
  "'indices':{'bufferView':0,'byteOffset':209,'componentType':5121}}}"
#define SQUARE "'attributes':{'POSITION':0,'TEXCOORD_0':4},'indices':5"
#define TEXTURED_SQUARE SQUARE ",'material':0"

typedef struct GltfFixture {
  const char *primitive, *nodes;
  const char *members;  /* of the root object, each followed by a comma */
  const char *accessor; /* is appended at index 8 */
} GltfFixture;

static void write_gltf(GltfFixture fixture) {
  static_assert(offsetof(Buffer, joints) == 216, "ACCESSORS has the offsets");
  write_bytes("a+b.bin", &BUFFER, sizeof BUFFER);
  char text[4096];
  (void)snprintf(text, sizeof text,
                 "{'asset':{'version':'2.0'},%s'nodes':[%s],'meshes':[{'primitives':[{%s}]}],"
                 "'buffers':[{'uri':'a+b.bin','byteLength':232}],'accessors':[" ACCESSORS "%s%s],'bufferViews':["
                 "{'buffer':0,'byteLength':232},{'buffer':0,'byteOffset':160,'byteLength':32,'byteStride':8}]}",
                 fixture.members ? fixture.members : "", fixture.nodes ? fixture.nodes : "{'mesh':0}",
                 fixture.primitive ? fixture.primitive : SQUARE, fixture.accessor ? "," : "",
                 fixture.accessor ? fixture.accessor : "");
  for (char *quote; (quote = strchr(text, '\''));) *quote = '"';
  write_text("a.gltf", text);
}

static SwardMessage error;
static ModelSource source;
static ModelNodes nodes;
static MergedModel model;

static int release_model(void **) {
  merged_model_release(&model);
  free(nodes.items);
  model_source_close(&source);
  source = (ModelSource){.error = &error};
  nodes = (ModelNodes){};
  model = (MergedModel){.source = &source, .max_vertices = 1000, .max_triangles = 1000};
  return 0;
}

static bool try_read_model(const char *path) {
  release_model(nullptr);
  source.path = path;
  return model_source_open(&source) && model_nodes_list(&source, nullptr, &nodes) &&
         model_nodes_measure(&source, &nodes) && model_merge_nodes(&model, nodes.items, nodes.count);
}

static void read_model(const char *path) {
  if (!try_read_model(path)) fail_msg("%s", error.text);
}

static void read_fixture(GltfFixture fixture) {
  write_gltf(fixture);
  read_model("a.gltf");
}

static void assert_rejected(GltfFixture fixture, const char *expected_message) {
  write_gltf(fixture);
  assert_false(try_read_model("a.gltf"));
  assert_contains(error.text, expected_message);
}

static void assert_bounds(float min_x, float max_x, float max_y, float max_z) {
  assert_near(nodes.items[0].bounds_min[0], min_x, 1e-3);
  assert_near(nodes.items[0].bounds_max[0], max_x, 1e-3);
  assert_near(nodes.items[0].bounds_max[1], max_y, 1e-3);
  assert_near(nodes.items[0].bounds_max[2], max_z, 1e-3);
}

static double get_one(int, int, int) { return 1; }
static double get_stripe(int column, int, int) { return column < 8 ? 0 : 255; }

TEST(test_reads_strips_fans_and_unindexed_triangles) {
  read_fixture((GltfFixture){.primitive = "'attributes':{'POSITION':0},'mode':5"});
  assert_near(nodes.items[0].vector_area[2], 1, 1e-6);
  read_fixture((GltfFixture){.primitive = "'attributes':{'POSITION':0},'mode':6"});
  assert_memory_equal(model.triangles, ((uint32_t[]){1, 2, 0, 2, 3, 0}), 6 * sizeof(uint32_t));
  read_fixture((GltfFixture){.primitive = "'attributes':{'POSITION':0}"});
  assert_int_equal(model.triangle_count, 1);
}

TEST(test_reads_normalized_strided_and_sparse_accessors) {
  read_fixture((GltfFixture){.primitive = "'attributes':{'POSITION':3,'TEXCOORD_0':4}"});
  assert_bounds(-1, 1, 1, 0);
  assert_near(model.vertices.positions[0][0], -1, 0);
  assert_near(model.vertices.mask_uvs[1][0], 1, 0);
  read_fixture((GltfFixture){.primitive = "'attributes':{'POSITION':7}"});
  assert_near(nodes.items[0].vector_area[2], 0.5, 1e-6);
}

TEST(test_applies_default_morph_weights_and_skin_pose) {
  read_fixture((GltfFixture){SQUARE ",'targets':[{'POSITION':1}]", .nodes = "{'mesh':0,'weights':[0.5]}"});
  assert_bounds(0, 1, 1, 2);
  read_fixture((GltfFixture){"'attributes':{'POSITION':0,'JOINTS_0':6,'WEIGHTS_0':2},'indices':5",
                             "{'mesh':0,'skin':0,'translation':[100,0,0]},{'translation':[0,0,3],'children':[2]},"
                             "{'scale':[2,1,1]}",
                             .members = "'skins':[{'joints':[2]}],"});
  assert_bounds(0, 2, 1, 3);
}

TEST(test_applies_scene_visibility_instancing_and_mirroring) {
  read_fixture((GltfFixture){.nodes = "{'mesh':0},{'mesh':0,'matrix':[-1,0,0,0,0,1,0,0,0,0,1,0,0,0,5,1]},"
                                      "{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}}",
                             .members = "'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1,2]}],"});
  assert_int_equal(nodes.count, 1);
  assert_bounds(-1, 0, 1, 5);
  assert_near(model.vertices.normals[0][2], 1, 1e-6);
  read_fixture((GltfFixture){.nodes = "{'mesh':0,'scale':[2,1,1],"
                                      "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}}"});
  assert_int_equal(model.triangle_count, 8);
  assert_bounds(0, 4, 2, 0);
}

TEST(test_reads_webp_texture_with_transform_from_specular_material) {
  write_raster(
      "a.webp",
      &(RasterFixture){.driver = "WEBP", .options = {"LOSSLESS=YES"}, .value = get_one, .bands = 3, .type = GDT_Byte});
  read_fixture((GltfFixture){
      TEXTURED_SQUARE,
      .members = "'extensionsRequired':['EXT_texture_webp'],'images':[{'uri':'a.webp'}],"
                 "'textures':[{'extensions':{'EXT_texture_webp':{'source':0}}}],'materials':[{'extensions':{"
                 "'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0.5,1,1,1],'diffuseTexture':{'index':0,"
                 "'extensions':{'KHR_texture_transform':{'offset':[0,1],'rotation':1.5707963,'scale':[0.5,3]}}}}}}],"});
  assert_memory_equal(model.atlas.tiles[0].image.rgba, "\1\1\1\xff", 4);
  assert_near(model.vertices.material_colours[0][0], 0.5, 0);
  assert_near(model.vertices.uvs[3][0], 3, 1e-5);
  assert_near(model.vertices.uvs[3][1], 0.5, 1e-5);
}

TEST(test_clamped_texture_does_not_repeat) {
  write_raster("a.png", &(RasterFixture){.driver = "PNG", .value = get_stripe, .type = GDT_Byte});
  read_fixture((GltfFixture){TEXTURED_SQUARE, .members =
                                                  "'images':[{'uri':'a.png'}],'textures':[{'source':0,'sampler':0}],"
                                                  "'samplers':[{'wrapS':33071}],'materials':[{'pbrMetallicRoughness':{"
                                                  "'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':"
                                                  "{'scale':[4,1]}}}}}],"});
  const Image *image = &model.atlas.tiles[0].image;
  assert_between(model.vertices.uvs[1][0], 0.9, 1);
  assert_int_equal(image->rgba[4 * (image->width / 16)], 0);
  for (size_t x = image->width / 4; x < image->width; x++) assert_int_equal(image->rgba[4 * x], UINT8_MAX);
}

static void run_tool(const char *program, const char *const *arguments) {
  const ProcessResult *result = wait_for_process(start_process(program, arguments));
  if (result->status != 0) fail_msg("%s failed: %s", program, result->stderr_text);
}

TEST(test_reads_output_of_gltfpack) {
  write_raster("a.png", &(RasterFixture){.driver = "PNG", .value = get_stripe, .type = GDT_Byte});
  write_gltf((GltfFixture){TEXTURED_SQUARE, "{'mesh':0,'scale':[3,2,1],'translation':[1,0,5]}",
                           .members = "'scenes':[{'nodes':[0]}],'images':[{'uri':'a.png'}],'textures':[{'source':0}],"
                                      "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],"});
  const char *const options[][2] = {{"-kn", "b.glb"}, {"-c", "b.glb"}, {"-cc", "b.glb"}, {"-cf", "b.gltf"}};
  for (size_t i = 0; i < ARRAY_LENGTH(options); i++) {
    run_tool("gltfpack", (const char *[]){"-i", "a.gltf", "-o", options[i][1], options[i][0], nullptr});
    read_model(options[i][1]);
    assert_bounds(1, 4, 2, 5);
    assert_near(nodes.items[0].vector_area[2], 6, 0.01);
    for (uint32_t k = 0; k < model.vertex_count; k++) {
      assert_near(model.vertices.uvs[k][0], (model.vertices.positions[k][0] - 1) / 3, 1e-3);
      assert_near(model.vertices.mask_uvs[k][1], model.vertices.positions[k][1] / 2, 1e-3);
    }
  }
}

TEST(test_reads_draco_primitive) {
  write_text("a.obj",
             "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 3 2 0\nvt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\nf 1/1 2/2 3/3\nf 3/3 2/2 4/4\n");
  run_tool("draco_encoder", (const char *[]){"-i", "a.obj", "-o", "a.drc", nullptr});
  FILE *file = open_file_or_fail("a.drc", "rb");
  const size_t size = fread((char[1024]){}, 1, 1024, file);
  assert_int_equal(fclose(file), 0);
  for (size_t missing_bytes = 0; missing_bytes <= size / 2; missing_bytes += size / 2) {
    file = open_file_or_fail("draco.gltf", "w");
    (void)fprintf(file,
                  "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],\"buffers\":[{\"uri\":\"a.drc\"}],"
                  "\"extensionsRequired\":[\"KHR_draco_mesh_compression\"],\"accessors\":[{},{}],"
                  "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"meshes\":[{\"primitives\":[{"
                  "\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1},\"extensions\":{\"KHR_draco_mesh_compression\":"
                  "{\"bufferView\":0,\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1}}}}]}]}",
                  size - missing_bytes);
    assert_int_equal(fclose(file), 0);
    if (missing_bytes) break;
    read_model("draco.gltf");
    assert_near(nodes.items[0].vector_area[2], 6, 0.01);
    for (uint32_t i = 0; i < model.vertex_count; i++)
      assert_near(model.vertices.mask_uvs[i][0], model.vertices.positions[i][0] / 3, 0.01);
  }
  assert_false(try_read_model("draco.gltf"));
  assert_contains(error.text, "KHR_draco_mesh_compression data is corrupt");
}

TEST(test_names_unsupported_and_ignored_features) {
  assert_rejected((GltfFixture){.members = "'extensionsRequired':['KHR_texture_basisu'],"},
                  "requires the extension KHR_texture_basisu");
  write_gltf((GltfFixture){SQUARE "},{" SQUARE ",'mode':1",
                           .members = "'extensionsUsed':['KHR_mesh_quantization','KHR_materials_variants',"
                                      "'KHR_lights_punctual'],'extensionsRequired':['KHR_lights_punctual'],"});
  const char *notes = RUN_SWARD("info", "a.gltf")->stderr_text;
  assert_contains(notes, "extensions are ignored: KHR_materials_variants, KHR_lights_punctual\n");
  assert_contains(notes, "points and lines are ignored");
}

TEST(test_rejects_invalid_document_with_its_cause) {
  const char *const primitive = "'attributes':{'POSITION':8},'indices':5";
  assert_rejected((GltfFixture){.primitive = primitive}, "accessors[8] does not exist");
  assert_rejected(
      (GltfFixture){primitive, .accessor = "{'bufferView':0,'componentType':5126,'count':99,'type':'VEC3'}"},
      "accessors[8] extends past the end of bufferViews[0]");
  assert_rejected((GltfFixture){primitive, .accessor = "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}"},
                  "uses vertex 3 of a primitive with 3 vertices");
  assert_rejected((GltfFixture){primitive, .accessor = "{'componentType':5126,'count':4000000000,'type':'VEC3'}"},
                  "exceeds the limit of 2048 MB");
  assert_rejected((GltfFixture){.nodes = "{'children':[0]}", .members = "'scenes':[{'nodes':[0]}],"}, "in a cycle");
  write_bytes("old.glb", "glTF\1\0\0\0\x0c\0\0\0", 12);
  assert_false(try_read_model("old.glb"));
  assert_contains(error.text, "this is glTF 1");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_reads_strips_fans_and_unindexed_triangles),
      cmocka_unit_test(test_reads_normalized_strided_and_sparse_accessors),
      cmocka_unit_test(test_applies_default_morph_weights_and_skin_pose),
      cmocka_unit_test(test_applies_scene_visibility_instancing_and_mirroring),
      cmocka_unit_test(test_reads_webp_texture_with_transform_from_specular_material),
      cmocka_unit_test(test_clamped_texture_does_not_repeat),
      cmocka_unit_test(test_reads_output_of_gltfpack),
      cmocka_unit_test(test_reads_draco_primitive),
      cmocka_unit_test(test_names_unsupported_and_ignored_features),
      cmocka_unit_test(test_rejects_invalid_document_with_its_cause),
  };
  const int status = RUN_IN_TEMPORARY_DIRECTORY(tests);
  release_model(nullptr);
  return status;
}
