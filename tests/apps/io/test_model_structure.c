/* Tests OBJ and FBX files, the guess at a level's ground, its orientation, its scenery and maps, and the LODs of props.
 */
#include "common/math.h"
#include "io/model/ground_loader.h"
#include "io/model/prop_loader.h"
#include "support/cli/process.h"
#include "support/mesh_fixtures.h"

#include <sward/play.h>
#include <sys/stat.h>

typedef enum PartShape { SHAPE_PLANE, SHAPE_CEILING, SHAPE_WALL, SHAPE_BOX } PartShape;

typedef struct Part {
  const char *name;
  PartShape shape;
  float half_width, min_y, max_y, centre_x;
} Part;

/* Writes a.obj. `parts` ends with a null name. u increases eastwards. */
static void write_parts(const Part *parts) {
  static const char *const faces[] = {"f -8/1 -6/3 -5/4 -7/2\n", "f -8/1 -7/2 -5/4 -6/3\n", "f -8 -7 -3 -4\n",
                                      "f -8 -7 -5 -6\nf -4 -2 -1 -3\nf -8 -4 -3 -7\nf -6 -5 -1 -2\nf -8 -6 -2 -4\n"
                                      "f -7 -3 -1 -5\n"};
  FILE *file = open_file_or_fail("a.obj", "w");
  (void)fputs("vt 0 1\nvt 1 1\nvt 0 0\nvt 1 0\n", file);
  for (const Part *part = parts; part->name; part++) {
    (void)fprintf(file, "o %s\n", part->name);
    for (int i = 0; i < 8; i++)
      (void)fprintf(file, "v %g %g %g\n", part->centre_x + (i & 1 ? 1 : -1) * part->half_width,
                    i & 4 ? part->max_y : part->min_y, (i & 2 ? 1 : -1) * part->half_width);
    (void)fputs(faces[part->shape], file);
  }
  assert_int_equal(fclose(file), 0);
}

#define WRITE_PARTS(...) write_parts((const Part[]){__VA_ARGS__, {}})

/* `expected` has a 1 for each node that grows grass. */
static void assert_guess(const char *expected) {
  const json_t *nodes = json_object_get(RUN_SWARD("info", "a.obj", "--json")->json, "nodes");
  char actual[16] = "";
  for (size_t i = 0; i < json_array_size(nodes); i++)
    actual[i] = json_is_true(json_object_get(json_array_get(nodes, i), "grows")) ? '1' : '0';
  assert_string_equal(actual, expected);
}

static SwardMesh *load_prop(const char *path, const char *node) {
  SwardMesh *mesh = nullptr;
  SwardMessage error;
  if (!model_load_prop(path, node, &mesh, &error)) fail_msg("%s", error.text);
  return mesh;
}

static double get_east_half(int column, int, int band) { return band == 1 || band == 3 ? (column < 8 ? 0 : 255) : 255; }

/* Loads a.obj as the ground, and writes the density of `look` at 5 m west and east of its centre. */
static void measure_densities(ModelOptions options, const char *splat_channel, float out_densities[2]) {
  options.path = "a.obj";
  options.scale = 1;
  options.vertex_mask_channel = NO_CHANNEL;
  ModelGround *ground;
  assert_true(model_ground_load(&options, &ground));
  SwardField *field;
  SwardLook *look;
  assert_int_equal(sward_create(nullptr, 1, &field), SWARD_OK);
  assert_int_equal(sward_look_create(nullptr, &look), SWARD_OK);
  assert_int_equal(sward_look_load_preset(look, "blades"), SWARD_OK);
  if (splat_channel) assert_int_equal(sward_look_set_text(look, "layers.*.rules.splat", splat_channel), SWARD_OK);
  assert_int_equal(sward_set_look(field, look), SWARD_OK);
  assert_int_equal(sward_set_surface(field, ground->surface), SWARD_OK);
  for (uint32_t i = 0; i < ground->footprint_count; i++)
    assert_int_equal(sward_add_exclusion(field, &ground->footprints[i], nullptr), SWARD_OK);
  for (int i = 0; i < 2; i++) {
    SwardGrassAt grass;
    assert_int_equal(sward_grass_at(field, i ? 5 : -5, 1, &grass), SWARD_OK);
    out_densities[i] = grass.density;
  }
  sward_destroy(field);
  sward_look_destroy(look);
  model_ground_destroy(ground);
}

static void assert_grass_in_east_only(ModelOptions options, const char *splat_channel) {
  float densities[2];
  measure_densities(options, splat_channel, densities);
  assert_near(densities[0], 0, 0);
  assert_true(densities[1] > 10);
}

TEST(test_guesses_ground_of_ordinary_levels) {
  WRITE_PARTS({"Cube", SHAPE_BOX, 20, -4, 4, 0}, {"Plane", SHAPE_PLANE, 900, 0, 0, 0});
  assert_guess("10");
  WRITE_PARTS({"Plane", SHAPE_PLANE, 50, 0, 0, 0}, {"Rock", SHAPE_BOX, 2, -0.5f, 0.5f, 9},
              {"House", SHAPE_BOX, 8, 0, 5, -20}, {"Plane.001", SHAPE_PLANE, 50, 0, 0, 100});
  assert_guess("1001");
  WRITE_PARTS({"Tile_LOD0", SHAPE_PLANE, 50, 0, 0, 0}, {"Tile_LOD1", SHAPE_PLANE, 50, 0, 0, 0},
              {"SM_LakeSurface", SHAPE_PLANE, 40, 1, 1, 0}, {"Terrain_Collision", SHAPE_PLANE, 50, 0, 0, 0});
  assert_guess("1000");
}

TEST(test_turns_over_ground_that_faces_down) {
  WRITE_PARTS({"Ground", SHAPE_CEILING, 10, 0, 0, 0});
  float densities[2];
  measure_densities((ModelOptions){}, nullptr, densities);
  assert_true(densities[0] > 10);
}

TEST(test_ground_on_edge_needs_up_option) {
  WRITE_PARTS({"Ground", SHAPE_WALL, 10, -10, 10, 0});
  ASSERT_COMMAND_FAILS(1, "add --up z", "render", "a.obj", "-o", "out.png");
  float densities[2];
  measure_densities((ModelOptions){.up_axis = UP_AXIS_Z}, nullptr, densities);
  assert_true(densities[0] > 10);
  assert_near(get_json_number(RUN_SWARD("info", "a.obj", "--up=z", "--json"), "nodes.0.max.1"), -10, 1e-5);
}

TEST(test_scenery_on_ground_keeps_grass_out) {
  WRITE_PARTS({"Ground", SHAPE_PLANE, 10, 7, 7, 30}, {"Slab", SHAPE_BOX, 3, 7, 7.1f, 25},
              {"Roof", SHAPE_BOX, 3, 10, 11, 35});
  assert_grass_in_east_only((ModelOptions){.scenery = {(const char *[]){"Slab", "Roof"}, 2}}, nullptr);
}

TEST(test_maps_mean_the_same_as_on_heightmap) {
  WRITE_PARTS({"Ground", SHAPE_PLANE, 10, 0, 0, 0});
  write_raster("map.png", &(RasterFixture){.driver = "PNG", .value = get_east_half, .bands = 4, .type = GDT_Byte});
  write_raster("rgb.png", &(RasterFixture){.driver = "PNG", .value = get_east_half, .bands = 3, .type = GDT_Byte});
  assert_grass_in_east_only((ModelOptions){.maps.paths[TERRAIN_MAP_MASK] = "map.png"}, nullptr);
  assert_grass_in_east_only((ModelOptions){.maps = {{[TERRAIN_MAP_MASK] = "rgb.png"}, "green"}}, nullptr);
  assert_grass_in_east_only((ModelOptions){.maps.paths[TERRAIN_MAP_SPLAT] = "rgb.png"}, "g");
  ASSERT_COMMAND_FAILS(1, "rgb.png has no alpha channel", "render", "a.obj", "--mask=rgb.png", "--mask-channel=alpha",
                       "-o", "out.png");

  write_raster("wide.tif", &(RasterFixture){.columns = 10000, .rows = 6});
  Image image;
  assert_true(
      overlay_map_read_image(&(MapOptions){.paths[TERRAIN_MAP_WINTER] = "wide.tif"}, TERRAIN_MAP_WINTER, 4096, &image));
  assert_int_equal(image.width, 3334);
  image_free(&image);
}

TEST(test_named_nodes_are_lods_of_prop) {
  WRITE_PARTS({"Tree_LOD1", SHAPE_WALL, 1, 0, 2, 0}, {"Tree_LOD0.001", SHAPE_BOX, 1, 0, 2, 0},
              {"Sign", SHAPE_WALL, 1, 0, 1, 0});
  const struct {
    const char *node;
    uint32_t triangle_counts[2];
  } cases[] = {{nullptr, {14, 4}}, {"Tree", {12, 2}}, {"Tree_LOD1", {2, 2}}};
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
    SwardMesh *mesh = load_prop("a.obj", cases[i].node);
    for (int lod = 0; lod < 2; lod++)
      assert_int_equal(sward_mesh_info(mesh)->triangles[FINEST_LOD - lod], cases[i].triangle_counts[lod]);
    assert_near(sward_mesh_info(mesh)->vertices[0].colour[0], 1, 0);
    sward_mesh_destroy(mesh);
  }
}

static double get_red(int, int, int band) { return band ? 0 : 255; }
static double get_top_half(int, int row, int) { return row < 6 ? 255 : 0; }

TEST(test_reads_obj_materials) {
  assert_int_equal(mkdir("textures", S_IRWXU), 0);
  write_raster("textures/red leaf.png",
               &(RasterFixture){.driver = "PNG", .value = get_red, .bands = 3, .type = GDT_Byte});
  write_raster("opacity.png", &(RasterFixture){.driver = "PNG", .value = get_top_half, .type = GDT_Byte});
  write_text("leaf.obj",
             "mtllib materials.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl leaf\nf 1/1 2/2 3/3\n");
  assert_contains(RUN_SWARD("info", "leaf.obj")->stderr_text, "materials.mtl is missing");

  write_text("materials.mtl", "newmtl leaf\nKd 0.25 0.5 0.75\n");
  SwardMesh *mesh = load_prop("leaf.obj", nullptr);
  assert_near(sward_mesh_info(mesh)->vertices[0].colour[2], 0.75, 1e-6);
  sward_mesh_destroy(mesh);

  write_text("materials.mtl",
             "newmtl leaf\nKd 0 0 0\nmap_Kd -s 2 3 1 -o 0 0.5 0 C:\\art\\red leaf.png\nmap_d opacity.png\n");
  mesh = load_prop("leaf.obj", nullptr);
  const SwardMeshInfo *info = sward_mesh_info(mesh);
  const SwardAtlasInfo *atlas = sward_atlas_info(info->atlas);
  assert_memory_equal(atlas->mips[0].rgba + 4, "\xff\0\0\xff", 4);
  assert_near(atlas->cells[0].cover, 0.5, 0.05);
  const SwardMeshVertex *apex = get_lod_vertex(info, FINEST_LOD, 2);
  assert_near(apex->uv[1], -2.5, 1e-6);
  assert_near(apex->colour[0] + apex->leaf, 2, 0);
  sward_mesh_destroy(mesh);
  write_bytes("wide.obj", "\xff\xfev\0 \0 \0 \0 \0 \0 \0 \0 \0 \0", 22);
  ASSERT_COMMAND_FAILS(1, "UTF-16", "info", "wide.obj");
  ASSERT_COMMAND_FAILS(1, "it is also an input", "render", "leaf.obj", "--up=z", "-o", "materials.mtl");
}

TEST(test_applies_fbx_unit_axes_and_material) {
  /* z is up, -y is the front, and the unit is the inch, as in 3ds Max. */
  write_text(
      "a.fbx",
      "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\nProperties70: {\n"
      "P: \"UpAxis\", \"int\", \"Integer\", \"\",2\nP: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"
      "P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n"
      "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n}\n}\nObjects: {\n"
      "Geometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *12 {\na: 0,0,0,1000,0,0,1000,500,100,0,500,100\n}\n"
      "PolygonVertexIndex: *4 {\na: 0,1,2,-4\n}\nLayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\n"
      "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"
      "Layer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
      "Model: 2, \"Model::Slope\", \"Mesh\" {\nVersion: 232\nProperties70: {\n"
      "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",100,0,0\n}\n}\n"
      "Material: 3, \"Material::Soil\", \"\" {\nShadingModel: \"phong\"\nProperties70: {\n"
      "P: \"DiffuseColor\", \"Color\", \"\", \"A\",0.25,0.5,0.75\n}\n}\n}\n"
      "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\nC: \"OO\",3,2\n}\n");
  const ProcessResult *result = RUN_SWARD("info", "a.fbx", "--json");
  assert_contains(result->stdout_text, "\"Slope\"");
  assert_near(get_json_number(result, "nodes.0.max.0"), 27.94, 1e-4);
  assert_near(get_json_number(result, "nodes.0.max.1"), 2.54, 1e-4);
  assert_near(get_json_number(result, "nodes.0.min.2"), -12.7, 1e-4);
  SwardMesh *mesh = load_prop("a.fbx", "Slope");
  assert_near(sward_mesh_info(mesh)->vertices[0].colour[2], 0.75, 1e-6);
  assert_true(sward_mesh_info(mesh)->vertices[0].normal[1] > 0.9);
  sward_mesh_destroy(mesh);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_guesses_ground_of_ordinary_levels),
      cmocka_unit_test(test_turns_over_ground_that_faces_down),
      cmocka_unit_test(test_ground_on_edge_needs_up_option),
      cmocka_unit_test(test_scenery_on_ground_keeps_grass_out),
      cmocka_unit_test(test_maps_mean_the_same_as_on_heightmap),
      cmocka_unit_test(test_named_nodes_are_lods_of_prop),
      cmocka_unit_test(test_reads_obj_materials),
      cmocka_unit_test(test_applies_fbx_unit_axes_and_material),
  };
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
