/* Tests a glTF model as the terrain of `sward render`, `view` and `info`. */
#include "support/cli/xvfb.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  CELLS_PER_SIDE = 4,
  VERTICES_PER_SIDE = CELLS_PER_SIDE + 1,
  VERTEX_COUNT = VERTICES_PER_SIDE * VERTICES_PER_SIDE,
  INDEX_COUNT = 6 * CELLS_PER_SIDE * CELLS_PER_SIDE
};

/* Each mesh is an upward-facing square of side 2. u increases eastwards, and vertex red is 1 in the western half. */
#define PLAIN "\"mesh\": 0"
#define VERTEX_COLOURED "\"mesh\": 1" /* with vertex colours */
#define TEXTURED "\"mesh\": 2"        /* violet in the west, and discarded by the alpha test in the east */
#define COARSE "\"mesh\": 3"          /* one triangle, without uvs */

#define NODE(name, mesh, scale, translation)                                                                           \
  "{\"name\": \"" name "\", " mesh ", \"scale\": [" scale "], \"translation\": [" translation "]}"
#define FLOOR(mesh) NODE("Floor", mesh, "8, 1, 8", "100, 2, -50")
#define ROOF(mesh) NODE("Roof", mesh, "4, 1, 8", "104, 5, -50") /* over the floor's eastern half */
#define BACKDROP NODE("Backdrop", COARSE, "900, 1, 900", "0, 0, 0")
/* Faces south, on the southern edge of the floor. */
#define WALL NODE("Wall", PLAIN ", \"rotation\": [0.70710678, 0, 0, 0.70710678]", "8, 1, 2", "100, 2, -42")

#define RENDER_MODEL(...) RUN_RENDER("model/a.gltf", "--look=grass.json", __VA_ARGS__)
/* East is on the right, and the image is about 11 m wide. */
#define RENDER_FROM_ABOVE(...)                                                                                         \
  RENDER_MODEL("--at=-0.01,0", "--heading=0", "--eye=6", "--pitch=-90", "--sun=0,89", __VA_ARGS__)
#define ASSERT_RENDER_FAILS(status, cause, ...)                                                                        \
  ASSERT_COMMAND_FAILS(status, cause, "render", "model/a.gltf", "-o", "out.png", __VA_ARGS__)

typedef struct Square {
  float positions[VERTEX_COUNT][3], colours[VERTEX_COUNT][3], uvs[VERTEX_COUNT][2];
  uint16_t indices[INDEX_COUNT];
} Square;

static void write_square(const char *path, float corner_y) {
  Square square = {};
  for (int i = 0; i < VERTEX_COUNT; i++) {
    const int column = i % VERTICES_PER_SIDE, row = i / VERTICES_PER_SIDE;
    square.positions[i][0] = 2 * (square.uvs[i][0] = (float)column / CELLS_PER_SIDE) - 1;
    square.positions[i][2] = 2 * (square.uvs[i][1] = (float)row / CELLS_PER_SIDE) - 1;
    square.colours[i][0] = square.colours[i][2] = column < CELLS_PER_SIDE / 2;
    square.colours[i][1] = column > CELLS_PER_SIDE / 2;
  }
  square.positions[0][1] = corner_y;
  const int corners[] = {0, VERTICES_PER_SIDE, 1, 1, VERTICES_PER_SIDE, VERTICES_PER_SIDE + 1};
  for (int i = 0; i < INDEX_COUNT; i++)
    square.indices[i] =
        (uint16_t)(i / 6 / CELLS_PER_SIDE * VERTICES_PER_SIDE + i / 6 % CELLS_PER_SIDE + corners[i % 6]);
  write_bytes(path, &square, sizeof square);
}

static void write_model_with_buffer(const char *buffer, const char *nodes) {
  FILE *file = open_file_or_fail("model/a.gltf", "w");
  (void)fputs("{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0", file);
  int count = 1;
  for (const char *next = nodes; (next = strstr(next + 1, "{\"name"));) (void)fprintf(file, ", %d", count++);
  (void)fprintf(
      file,
      "]}], \"nodes\": [%s], \"buffers\": [{\"uri\": \"%s\", \"byteLength\": %zu}],"
      "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": %zu}], \"accessors\": ["
      "{\"bufferView\": 0, \"componentType\": 5126, \"count\": %d, \"type\": \"VEC3\"},"
      "{\"bufferView\": 0, \"byteOffset\": %zu, \"componentType\": 5126, \"count\": %d, \"type\": \"VEC3\"},"
      "{\"bufferView\": 0, \"byteOffset\": %zu, \"componentType\": 5126, \"count\": %d, \"type\": \"VEC2\"},"
      "{\"bufferView\": 0, \"byteOffset\": %zu, \"componentType\": 5123, \"count\": %d, \"type\": \"SCALAR\"},"
      "{\"bufferView\": 0, \"byteOffset\": %zu, \"componentType\": 5123, \"count\": 3, \"type\": \"SCALAR\"}],"
      "\"images\": [{\"uri\": \"violet.png\"}], \"textures\": [{\"source\": 0}],"
      "\"materials\": [{\"alphaMode\": \"MASK\", \"pbrMetallicRoughness\": {\"baseColorTexture\": {\"index\": 0}}}],"
      "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 2}, \"indices\": 3}]},"
      "{\"primitives\": [{\"attributes\": {\"POSITION\": 0, \"COLOR_0\": 1}, \"indices\": 3}]},"
      "{\"primitives\": [{\"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 2}, \"indices\": 3, \"material\": 0}]},"
      "{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 4}]}]}",
      nodes, buffer, sizeof(Square), sizeof(Square), VERTEX_COUNT, offsetof(Square, colours), VERTEX_COUNT,
      offsetof(Square, uvs), VERTEX_COUNT, offsetof(Square, indices), INDEX_COUNT, offsetof(Square, indices));
  assert_int_equal(fclose(file), 0);
}

static void write_model(const char *nodes) { write_model_with_buffer("square.bin", nodes); }

static void write_split_image(const char *path, const uint8_t west[4], const uint8_t east[4]) {
  uint8_t row[32][4];
  for (int i = 0; i < 32; i++) memcpy(row[i], i < 16 ? west : east, sizeof row[i]);
  assert_true(image_write_png(path, row[0], 32, 1, nullptr));
}

static int setup_fixtures(void **state) {
  const int failed = xvfb_setup(state) || mkdir("model", S_IRWXU);
  write_square("model/square.bin", 0);
  write_split_image("model/violet.png", (uint8_t[]){200, 0, 255, 255}, (uint8_t[]){200, 0, 255, 0});
  write_split_image("east.png", (uint8_t[]){0, 0, 0, 255}, (uint8_t[]){255, 255, 255, 255});
  write_text("grass.json", "{\"field\": {\"growth\": 1}, \"season\": {\"dry\": 0}, \"layers\": [{\"form\": \"blades\", "
                           "\"width\": 0.1, \"reach\": 30}]}");
  return failed;
}

enum { WEST, EAST = 2 };

static bool is_green(const uint8_t *pixel) { return pixel[1] > pixel[0] + 5 && pixel[1] > pixel[2] + 20; }
static bool is_violet(const uint8_t *pixel) { return pixel[2] > pixel[1] + 60 && pixel[0] > pixel[1] + 40; }
static bool is_soil(const uint8_t *pixel) { return pixel[0] > pixel[1] && pixel[1] > pixel[2] && pixel[0] > 80; }
static bool is_fog(const uint8_t *pixel) { return pixel[2] > pixel[1] && pixel[1] > pixel[0] && pixel[0] > 80; }
static bool is_white(const uint8_t *pixel) { return pixel[0] > 215 && pixel[1] > 215; }

/* Returns the fraction of pixels that satisfy `predicate` in one vertical third of out.png. */
static double measure_fraction_in_third(int third_index, bool (*predicate)(const uint8_t *pixel)) {
  Image image = read_image("out.png");
  double match_count = 0, count = 0;
  for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
    if (3 * (i % image.width) / image.width != (size_t)third_index) continue;
    match_count += predicate(image.rgba + 4 * i);
    count++;
  }
  image_free(&image);
  return match_count / count;
}

#define ASSERT_WEST_AND_EAST(west, east)                                                                               \
  do {                                                                                                                 \
    assert_between(measure_fraction_in_third(WEST, west), 0.8, 1);                                                     \
    assert_between(measure_fraction_in_third(EAST, east), 0.8, 1);                                                     \
  } while (0)

TEST(test_guesses_ground_nodes_and_places_camera_on_top) {
  write_model(FLOOR(PLAIN) "," ROOF(PLAIN) "," WALL "," BACKDROP);
  const ProcessResult *result = RENDER_MODEL("--at=3,0", "-o", "out.png");
  assert_contains(result->stderr_text, "grass grows on Floor, Roof;");
  assert_near(get_json_number(result, "camera.position.1"), 5 + 1.7, 1e-4);
  assert_true(get_json_number(result, "plants") > 100);

  result = RENDER_MODEL("--node=Floor", "--scale=2", "--at=15,15", "--eye=1", "-o", "out.png");
  assert_string_equal(result->stderr_text, "");
  assert_near(get_json_number(result, "camera.position.1"), 2 * 2 + 1, 1e-4);
  ASSERT_RENDER_FAILS(1, "--at 9,0 is outside", "--at=9,0");
}

TEST(test_viewer_walks_onto_top_surface_and_stops_at_edge) {
  write_model(FLOOR(PLAIN) "," ROOF(PLAIN));
  START_VIEWER("model/a.gltf", "--look=grass.json", "--scale=0.25", "--at=-1,0", "--heading=90", "--pitch=-60",
               "--size=96x64");
  RUN_XDOTOOL("key", "m", "keydown", "w");
  WAIT_UNTIL(get_title_number("walk at ") == 2);
  RUN_XDOTOOL("keyup", "w");
  assert_true(title_contains("mowing"));
  const ProcessResult *result = quit_viewer();
  assert_near(get_json_number(result, "camera.position.1"), 5 * 0.25 + 1.7, 0.01);
  assert_true(get_json_number(result, "plants") > 0);
}

TEST(test_guesses_island_node_among_backdrops) {
  const char *const island = SWARD_SHARED_DATA "/models/terrain_island.glb";
  if (access(island, R_OK) != 0) skip();
  const ProcessResult *result = RUN_RENDER(island, "-o", "guessed.png");
  assert_contains(result->stderr_text, "grass grows on TerrainBackup;");
  RUN_RENDER(island, "--node=TerrainBackup", "-o", "out.png");
  assert_true(are_images_equal("guessed.png", "out.png"));
  assert_between(measure_fraction_in_third(WEST, is_green), 0.3, 0.8);
}

TEST(test_info_lists_nodes) {
  write_model(FLOOR(VERTEX_COLOURED) "," WALL "," BACKDROP);
  const ProcessResult *result = RUN_SWARD("info", "model/a.gltf", "--json");
  const json_t *nodes = json_object_get(result->json, "nodes");
  assert_int_equal(json_array_size(nodes), 3);
  for (size_t i = 0; i < 3; i++) {
    assert_int_equal(json_is_true(json_object_get(json_array_get(nodes, i), "grows")), i == 0);
    assert_int_equal(json_is_true(json_object_get(json_array_get(nodes, i), "colours")), i == 0);
    assert_int_equal(json_is_true(json_object_get(json_array_get(nodes, i), "uvs")), i == 1);
  }
  assert_near(get_json_number(result, "nodes.0.triangles"), 2 * CELLS_PER_SIDE * CELLS_PER_SIDE, 0);
  assert_near(get_json_number(result, "nodes.0.min.0"), 92, 1e-4);
  assert_near(get_json_number(result, "nodes.1.max.1"), 4, 1e-3);
  assert_contains(RUN_SWARD("info", "model/a.gltf")->stdout_text, "16 x 0 x 16");
}

TEST(test_density_comes_from_vertex_colours_or_mask_image) {
  write_model(FLOOR(VERTEX_COLOURED));
  RENDER_FROM_ABOVE("--vertex-mask=red", "--scale=0.6", "--eye=4.5", "-o", "out.png");
  ASSERT_WEST_AND_EAST(is_green, is_soil);
  assert_true(get_json_number(RENDER_MODEL("--vertex-mask=green", "--scale=10", "-o", "out.png"), "camera.at.0") > 20);

  write_model(FLOOR(PLAIN));
  RENDER_FROM_ABOVE("--mask=east.png", "-o", "out.png");
  ASSERT_WEST_AND_EAST(is_soil, is_green);
  assert_true(get_json_number(RENDER_MODEL("--mask=east.png", "--scale=10", "-o", "out.png"), "camera.at.0") > 0);
}

TEST(test_turf_applies_mask_beyond_draw_distance) {
  write_model(FLOOR(PLAIN));
  assert_near(
      get_json_number(RENDER_FROM_ABOVE("--mask=east.png", "--scale=20", "--eye=120", "-o", "out.png"), "plants"), 0,
      0);
  ASSERT_WEST_AND_EAST(is_soil, is_green);
}

TEST(test_draws_texture_or_vertex_colours) {
  write_model(FLOOR(TEXTURED));
  RENDER_FROM_ABOVE("--look=none", "-o", "out.png");
  ASSERT_WEST_AND_EAST(is_violet, is_fog);
  write_model(FLOOR(VERTEX_COLOURED));
  RENDER_FROM_ABOVE("--look=none", "-o", "out.png");
  ASSERT_WEST_AND_EAST(is_violet, is_green);
  write_model(FLOOR(PLAIN));
  RENDER_FROM_ABOVE("--look=none", "--colour=model/violet.png", "-o", "out.png");
  ASSERT_WEST_AND_EAST(is_violet, is_violet);
}

TEST(test_scenery_has_no_grass_and_casts_shadow) {
  write_model(FLOOR(PLAIN) "," ROOF(TEXTURED));
  RENDER_FROM_ABOVE("--scenery=Roof", "-o", "out.png");
  assert_between(measure_fraction_in_third(WEST, is_green), 0.8, 1);
  assert_between(measure_fraction_in_third(EAST, is_violet), 0.8, 1);
  /* The camera is under the roof, whose eastern half the alpha test discards. */
  RENDER_FROM_ABOVE("--scenery=Roof", "--look=none", "--colour=east.png", "--at=4,0", "--eye=2", "-o", "out.png");
  assert_between(measure_fraction_in_third(WEST, is_white), 0, 0);
  assert_between(measure_fraction_in_third(EAST, is_white), 0.8, 1);
}

TEST(test_wall_grass_follows_normal_or_radial_direction) {
  /* The camera is south of the wall, and the ledge moves the centre of the model north of it. */
  write_model(WALL
              "," NODE("Stand", PLAIN, "1, 1, 1", "100, 0, -37") "," NODE("Ledge", PLAIN, "1, 1, 1", "100, 0, -87"));
  const char *const options[][2] = {{"--align=0", "--seed=1"}, {"--align=1", "--seed=1"}, {"--align=0", "--radial"}};
  for (int i = 0; i < 3; i++) {
    RENDER_MODEL("--node=Wall", "--node=Stand", "--node=Ledge", "--at=0,25", "--eye=2", "--heading=0", "--pitch=0",
                 "--fov=30", "--sun=180,40", options[i][0], options[i][1], "-o", "out.png");
    assert_between(measure_fraction_in_third(WEST, is_green), i ? 0.8 : 0, i ? 1 : 0);
  }
}

TEST(test_camera_faces_summit_of_small_model) {
  write_square("model/peak.bin", 6);
  write_model_with_buffer("peak.bin", FLOOR(PLAIN));
  const ProcessResult *result = RENDER_MODEL("--scale=3", "-o", "out.png");
  const double east_m = -24 - get_json_number(result, "camera.at.0"),
               north_m = get_json_number(result, "camera.at.1") + 24;
  assert_near(get_json_number(result, "camera.heading"), atan2(east_m, north_m) * 180 / M_PI, 2);
  assert_between(hypot(east_m, north_m), 25, 60);
}

TEST(test_rejects_invalid_model_options) {
  write_model(FLOOR(PLAIN) "," WALL "," BACKDROP);
  ASSERT_RENDER_FAILS(1, "no node named \"Flor\"; the nodes are Floor, Wall, Backdrop", "--node=Flor");
  ASSERT_RENDER_FAILS(1, "no node named \"Flor\"", "--scenery=Flor");
  ASSERT_RENDER_FAILS(1, "leaves no node", "--node=Wall", "--scenery=Wall");
  ASSERT_RENDER_FAILS(1, "covers no ground", "--node=Wall");
  ASSERT_RENDER_FAILS(1, "\"Backdrop\" has no UVs", "--node=Backdrop", "--mask=east.png");
  ASSERT_RENDER_FAILS(1, "no vertex colours", "--vertex-mask=red");
  ASSERT_RENDER_FAILS(1, "missing.png", "--mask=missing.png");
  ASSERT_RENDER_FAILS(1, "see --scale", "--scale=1e6");
  ASSERT_RENDER_FAILS(2, "red|green|blue|alpha", "--vertex-mask=pink");
  ASSERT_RENDER_FAILS(2, "from 0 to 1", "--align=2");
  ASSERT_RENDER_FAILS(2, "do not apply to a model", "--cell=2");
  ASSERT_RENDER_FAILS(2, "--mask-channel needs --mask", "--mask-channel=red");
  ASSERT_COMMAND_FAILS(2, "do not apply to a model", "info", "model/a.gltf", "--probe=0,0");
  ASSERT_COMMAND_FAILS(2, "need a .gltf, .glb, .obj or .fbx", "render", "--radial", "-o", "out.png");
  ASSERT_COMMAND_FAILS(2, "need a .gltf, .glb, .obj or .fbx", "render", "east.png", "--node=Floor", "-o", "out.png");
  ASSERT_COMMAND_FAILS(1, "missing.glb", "render", "missing.glb", "-o", "out.png");
}

TEST(test_rejects_invalid_model_files) {
  write_square("outside.bin", 0);
  write_model_with_buffer("../outside.bin", FLOOR(PLAIN));
  ASSERT_RENDER_FAILS(1, "outside its directory", "--seed=1");
  ASSERT_COMMAND_FAILS(1, "outside its directory", "info", "model/a.gltf");
  write_square("model/broken.bin", NAN);
  write_model_with_buffer("broken.bin", FLOOR(PLAIN));
  ASSERT_RENDER_FAILS(1, "not finite", "--seed=1");
  write_text("model/a.gltf", "{\"asset\": ");
  ASSERT_RENDER_FAILS(1, "cannot be read", "--seed=1");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_guesses_ground_nodes_and_places_camera_on_top),
      cmocka_unit_test(test_viewer_walks_onto_top_surface_and_stops_at_edge),
      cmocka_unit_test(test_guesses_island_node_among_backdrops),
      cmocka_unit_test(test_info_lists_nodes),
      cmocka_unit_test(test_density_comes_from_vertex_colours_or_mask_image),
      cmocka_unit_test(test_turf_applies_mask_beyond_draw_distance),
      cmocka_unit_test(test_draws_texture_or_vertex_colours),
      cmocka_unit_test(test_scenery_has_no_grass_and_casts_shadow),
      cmocka_unit_test(test_wall_grass_follows_normal_or_radial_direction),
      cmocka_unit_test(test_camera_faces_summit_of_small_model),
      cmocka_unit_test(test_rejects_invalid_model_options),
      cmocka_unit_test(test_rejects_invalid_model_files),
  };
  return cmocka_run_group_tests(tests, setup_fixtures, xvfb_teardown);
}
