/* Tests the loading of prop meshes from glTF files. */
#include "common/image.h"
#include "common/math.h"
#include "io/model/importer.h"
#include "io/model/prop_loader.h"
#include "support/cli/process.h"
#include "support/mesh_fixtures.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEXTURED(index) "\"pbrMetallicRoughness\": {\"baseColorTexture\": {\"index\": " #index "}}"
#define ONE_NODE "{\"mesh\": 0}, {}, {}"

/* Three meshes of one vertical triangle, each with its own material. Nodes 0 to 2 are the roots of the scene. */
typedef struct GltfFixture {
  const char *nodes, *materials, *buffer, *images[2];
} GltfFixture;

static void write_test_texture(const char *path, uint8_t red, uint8_t blue, uint8_t alpha) {
  const uint8_t rows[] = {red, 0, blue, UINT8_MAX, red, 0, blue, alpha};
  (void)unlink(path); /* an earlier test may have read it, which protects it from replacement */
  assert_true(image_write_png(path, rows, 1, 2, nullptr));
}

static void write_gltf(GltfFixture gltf) {
  static const struct {
    float positions[9], normals[9], colours[9], uvs[6];
  } buffer = {{-1, 0, 0, 1, 0, 0, 0, 1, 0},
              {0.6f, 0, 0.8f, 0.6f, 0, 0.8f, 0.6f, 0, 0.8f},
              {0.5f, 1, 1, 0.5f, 1, 1, 0.5f, 1, 1},
              {0, 0.25f, 3, 0.25f, 0, 0.75f}};
  (void)mkdir("model", S_IRWXU);
  write_bytes("model/data.bin", &buffer, sizeof buffer);
  write_bytes("outside.bin", &buffer, sizeof buffer);
  write_test_texture("model/red one.png", UINT8_MAX, 0, 0);
  write_test_texture("model/blue.png", 0, UINT8_MAX, 0);
  write_test_texture("outside.png", UINT8_MAX, 0, 0);
  FILE *file = open_file_or_fail("model/a.gltf", "w");
  (void)fprintf(file,
                "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0, 1, 2]}],"
                "\"nodes\": [%s], \"materials\": [%s], \"buffers\": [{\"uri\": \"%s\", \"byteLength\": 132}],"
                "\"images\": [{\"uri\": \"%s\"}, {\"uri\": \"%s\"}], \"textures\": [{\"source\": 0}, {\"source\": 1}],"
                "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 132}], \"accessors\": [",
                gltf.nodes ? gltf.nodes : ONE_NODE, gltf.materials ? gltf.materials : "{}, {}, {}",
                gltf.buffer ? gltf.buffer : "data.bin", gltf.images[0] ? gltf.images[0] : "red%20one.png",
                gltf.images[1] ? gltf.images[1] : "blue.png");
  for (int i = 0; i < 4; i++)
    (void)fprintf(file, "{\"bufferView\": 0, \"byteOffset\": %d, \"componentType\": 5126, \"count\": 3, \"type\": %s",
                  36 * i, i < 3 ? "\"VEC3\"}," : "\"VEC2\"}], \"meshes\": [");
  for (int i = 0; i < 3; i++)
    (void)fprintf(file,
                  "{\"primitives\": [{\"material\": %d, \"attributes\":"
                  "{\"POSITION\": 0, \"NORMAL\": 1, \"COLOR_0\": 2, \"TEXCOORD_0\": 3}}]}%s",
                  i, i < 2 ? "," : "]}");
  assert_int_equal(fclose(file), 0);
}

static SwardMesh *load_prop(const char *path, const char *node) {
  SwardMesh *mesh = nullptr;
  SwardMessage error;
  if (!model_load_prop(path, node, &mesh, &error)) fail_msg("%s", error.text);
  assert_mesh_valid(sward_mesh_info(mesh));
  return mesh;
}

static void assert_load_fails(const char *path, const char *node, const char *expected_message) {
  SwardMesh *mesh = nullptr;
  SwardMessage error;
  assert_false(model_load_prop(path, node, &mesh, &error));
  assert_false(model_load_prop(path, node, &mesh, nullptr));
  assert_null(mesh);
  assert_contains(error.text, path);
  assert_contains(error.text, expected_message);
}

static const uint8_t *get_vertex_texel(const SwardMeshInfo *info, uint32_t vertex_index) {
  const SwardImage image = sward_atlas_info(info->atlas)->mips[0];
  const float *uv = get_lod_vertex(info, FINEST_LOD, vertex_index)->uv;
  const size_t x = (size_t)(fmodf(uv[0], 1) * (float)image.width), y = (size_t)(fmodf(uv[1], 1) * (float)image.height);
  return image.rgba + 4 * (y * image.width + x);
}

TEST(test_applies_node_transforms_and_selects_by_name) {
  write_gltf((GltfFixture){.nodes =
                               "{\"mesh\": 0}, {\"scale\": [2, 1, 1], \"translation\": [0, 1, 0], \"children\": [3]},"
                               "{\"name\": \"bare\"}, {\"name\": \"top\", \"mesh\": 1, \"translation\": [1, 0, 0]}"});
  SwardMesh *all = load_prop("model/a.gltf", nullptr), *top = load_prop("model/a.gltf", "top");
  assert_int_equal(sward_mesh_info(all)->triangles[FINEST_LOD], 2);
  const SwardMeshVertex *apex = get_lod_vertex(sward_mesh_info(all), FINEST_LOD, 5);
  assert_near(apex->position[0], 1, 1e-5);
  assert_near(apex->position[1], 1, 1e-5);
  assert_near(apex->normal[0] / apex->normal[2], 0.3 / 0.8, 1e-5);
  assert_int_equal(sward_mesh_info(top)->triangles[FINEST_LOD], 1);
  assert_near(sward_mesh_info(top)->radius, 2, 1e-5);
  assert_null(sward_mesh_info(top)->atlas);
  assert_load_fails("model/a.gltf", "trunk", "no node named \"trunk\"");
  assert_load_fails("model/a.gltf", "bare", "no triangles");
  sward_mesh_destroy(all);
  sward_mesh_destroy(top);
}

TEST(test_material_sets_colour_and_leaf_flag) {
  write_gltf((GltfFixture){.nodes = "{\"mesh\": 0}, {\"mesh\": 1}, {\"mesh\": 2}",
                           .materials = "{\"pbrMetallicRoughness\": {\"baseColorFactor\": [0.5, 0.125, 1, 1]}},"
                                        "{\"doubleSided\": true}, {\"alphaMode\": \"MASK\"}"});
  SwardMesh *mesh = load_prop("model/a.gltf", nullptr);
  const SwardMeshInfo *info = sward_mesh_info(mesh);
  assert_near(get_lod_vertex(info, FINEST_LOD, 0)->colour[0], 0.25, 1e-6);
  assert_near(get_lod_vertex(info, FINEST_LOD, 0)->colour[1], 0.125, 1e-6);
  for (uint32_t primitive = 0; primitive < 3; primitive++)
    assert_near(get_lod_vertex(info, FINEST_LOD, 3 * primitive)->leaf, primitive == 2, 0);
  sward_mesh_destroy(mesh);
}

TEST(test_embedded_texture_preserves_uvs) {
  /* One pixel of pure green. */
  write_gltf((GltfFixture){
      .materials = "{" TEXTURED(0) "}, {}, {}",
      .images = {"data:image/png;base64,"
                 "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNg+M8AAAICAQB7CYF4AAAAAElFTkSuQmCC"}});
  SwardMesh *mesh = load_prop("model/a.gltf", nullptr);
  assert_memory_equal(get_vertex_texel(sward_mesh_info(mesh), 0), "\0\xff\0", 3);
  assert_near(get_lod_vertex(sward_mesh_info(mesh), FINEST_LOD, 1)->uv[0], 3, 1e-6);
  assert_near(get_lod_vertex(sward_mesh_info(mesh), FINEST_LOD, 1)->uv[1], 0.25, 1e-6);
  sward_mesh_destroy(mesh);
}

TEST(test_packs_textures_and_keeps_alpha_only_if_masked) {
  write_gltf((GltfFixture){.nodes = "{\"mesh\": 0}, {\"mesh\": 1}, {\"mesh\": 2}",
                           .materials = "{" TEXTURED(0) "}, {\"alphaMode\": \"MASK\", " TEXTURED(1) "}, {}"});
  SwardMesh *mesh = load_prop("model/a.gltf", nullptr);
  const SwardMeshInfo *info = sward_mesh_info(mesh);
  assert_memory_equal(get_vertex_texel(info, 1), "\xff\0\0\xff", 4);
  assert_memory_equal(get_vertex_texel(info, 2), "\xff\0\0\xff", 4);
  assert_memory_equal(get_vertex_texel(info, 4), "\0\0\xff\xff", 4);
  assert_int_equal(get_vertex_texel(info, 5)[3], 0);
  assert_memory_equal(get_vertex_texel(info, 6), "\xff\xff\xff\xff", 4);
  sward_mesh_destroy(mesh);
}

TEST(test_rejects_paths_outside_model_directory) {
  write_gltf((GltfFixture){.buffer = "../outside.bin"});
  assert_load_fails("model/a.gltf", nullptr, "outside");
  assert_int_equal(symlink("../outside.bin", "model/link.bin"), 0);
  write_gltf((GltfFixture){.buffer = "link.bin"});
  assert_load_fails("model/a.gltf", nullptr, "outside");
  write_gltf((GltfFixture){.materials = "{" TEXTURED(0) "}, {}, {}", .images = {"%2e%2e/outside.png"}});
  assert_load_fails("model/a.gltf", nullptr, "outside the model's directory");
}

TEST(test_invalid_file_error_names_cause) {
  assert_load_fails("none.glb", nullptr, "No such file");
  write_text("shape.gltf", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  assert_load_fails("shape.gltf", nullptr, "not a readable .gltf");
  write_text("short.gltf", "{\"asset\": {");
  assert_load_fails("short.gltf", nullptr, "cannot be read");
  write_gltf((GltfFixture){.buffer = "none.bin"});
  assert_load_fails("model/a.gltf", nullptr, "cannot be read");
  write_gltf((GltfFixture){.materials = "{" TEXTURED(0) "}, {}, {}", .images = {"none.png"}});
  assert_load_fails("model/a.gltf", nullptr, "none.png is missing");
  write_gltf((GltfFixture){.materials = "{" TEXTURED(0) "}, {}, {}", .images = {"data:image/png;base64,AAAAAAAA"}});
  assert_load_fails("model/a.gltf", nullptr, "cannot be decoded");
  write_gltf((GltfFixture){.nodes = "{\"mesh\": 0, \"scale\": [1, 0, 1]}, {}, {}"});
  assert_load_fails("model/a.gltf", nullptr, "flat");
}

TEST(test_invalid_texture_error_is_one_line) {
  write_text("look.json", "{\"layers\": [{\"form\": \"props\", \"mesh\": {\"name\": \"model/a.gltf\"}}]}");
  write_gltf((GltfFixture){.materials = "{" TEXTURED(0) "}, {}, {}", .images = {"data:image/png;base64,AAAAAAAA"}});
  ASSERT_COMMAND_FAILS(1, "a.gltf: the texture 0 cannot be decoded: not a GeoTIFF", "render", "--look=look.json", "-o",
                       "out.png");
  write_gltf((GltfFixture){.materials = "{" TEXTURED(0) "}, {}, {}", .images = {"wide.tif"}});
  write_raster("model/wide.tif", &(RasterFixture){.columns = 8193, .rows = 8193, .options = {"SPARSE_OK=YES"}});
  ASSERT_COMMAND_FAILS_EARLY(1, "limit of 8192 per side", "render", "--look=look.json", "-o", "out.png");
}

TEST(test_enforces_total_texture_pixel_limit) {
  write_gltf((GltfFixture){});
  SwardMessage error;
  ModelSource source = {.path = "model/a.gltf", .error = &error};
  assert_true(model_source_open(&source));
  source.texture_budget.used_pixels = source.texture_budget.max_pixels - 2;
  Image image;
  assert_true(model_source_read_image(&source, &(ModelImage){.name = "blue.png"}, &image));
  image_free(&image);
  assert_false(model_source_read_image(&source, &(ModelImage){.name = "blue.png"}, &image));
  assert_contains(error.text, "134 million pixels in total");
  model_source_close(&source);
}

TEST(test_loads_third_party_models) {
  static const struct {
    const char *path, *node;
    uint32_t triangles;
    bool has_texture, is_leaf;
  } models[] = {{SWARD_SHARED_DATA "/models/rock.glb", nullptr, 3500, true, false},
                {SWARD_SHARED_DATA "/models/flowers.glb", nullptr, 408, false, false},
                {SWARD_SHARED_DATA "/models/flower_bushes.glb", "Plant_Flowers", 330, true, true},
                {SWARD_SHARED_DATA "/models/terrain_island.glb", "TerrainBackup", 20000, false, false}};
  if (access(SWARD_SHARED_DATA "/models", R_OK) != 0) skip();
  for (size_t i = 0; i < ARRAY_LENGTH(models); i++) {
    SwardMesh *mesh = load_prop(models[i].path, models[i].node);
    const SwardMeshInfo *info = sward_mesh_info(mesh);
    assert_int_equal(info->triangles[FINEST_LOD], models[i].triangles);
    assert_in_range(info->triangles[0], 12, models[i].triangles / 3);
    assert_int_equal(info->atlas != nullptr, models[i].has_texture);
    assert_int_equal(info->vertices[0].leaf == 1, models[i].is_leaf);
    sward_mesh_destroy(mesh);
  }
}

TEST(test_output_never_replaces_file_that_look_refers_to) {
  write_gltf((GltfFixture){.materials = "{" TEXTURED(0) "}, {}, {}"});
  write_test_texture("sheet.png", UINT8_MAX, 0, 0);
  assert_int_equal(link("sheet.png", "hard-link.png"), 0);
  assert_int_equal(symlink("sheet.png", "frame-1.png"), 0);
  write_text("look.json", "{\"layers\": [{\"form\": \"props\", \"mesh\": {\"name\": \"model/a.gltf\"}},"
                          "{\"form\": \"cards\", \"atlas\": {\"name\": \"sheet.png\", \"columns\": 1, \"rows\": 1}}]}");
  const char *const paths[] = {"look.json", "hard-link.png", "model/a.gltf", "model/data.bin", "model/red one.png"};
  for (size_t i = 0; i < ARRAY_LENGTH(paths); i++)
    ASSERT_COMMAND_FAILS(1, "it is also an input", "render", "--look=look.json", "-o", paths[i]);
  ASSERT_COMMAND_FAILS(1, "frame-1.png: it is also an input", "render", "--look=look.json", "--frames=2", "-o",
                       "frame-#.png");
  assert_int_not_equal(access("frame-0.png", F_OK), 0);
  assert_true(are_images_equal("sheet.png", "outside.png"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_applies_node_transforms_and_selects_by_name),
      cmocka_unit_test(test_material_sets_colour_and_leaf_flag),
      cmocka_unit_test(test_embedded_texture_preserves_uvs),
      cmocka_unit_test(test_packs_textures_and_keeps_alpha_only_if_masked),
      cmocka_unit_test(test_rejects_paths_outside_model_directory),
      cmocka_unit_test(test_invalid_file_error_names_cause),
      cmocka_unit_test(test_invalid_texture_error_is_one_line),
      cmocka_unit_test(test_enforces_total_texture_pixel_limit),
      cmocka_unit_test(test_loads_third_party_models),
      cmocka_unit_test(test_output_never_replaces_file_that_look_refers_to),
  };
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
