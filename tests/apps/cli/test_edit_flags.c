/* The effects of edits, markings, local wind, exposure, fog, mesh files and cloud shadows on the output of `sward
 * render`. */
#include "support/cli/process.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Looks straight down on flat ground from 6 m, with east on the right. The image is about 11 m wide. */
#define RENDER_FROM_ABOVE(...)                                                                                         \
  RUN_RENDER("flat.tif", "--cell=2", "--at=0,0", "--heading=0", "--eye=6", "--pitch=-90", __VA_ARGS__)

typedef enum Side { WEST, EAST } Side;

/* Returns the mean absolute channel difference of two images, over the third of their width on `side`. */
static double measure_difference(const char *first_path, const char *second_path, Side side) {
  Image first = read_image(first_path), second = read_image(second_path);
  double sum = 0, count = 0;
  for (size_t i = 0; i < (size_t)4 * first.width * first.height; i++) {
    if (3 * (i / 4 % first.width) / first.width != (side == EAST ? 2 : 0)) continue;
    sum += abs(first.rgba[i] - second.rgba[i]);
    count++;
  }
  image_free(&first);
  image_free(&second);
  return sum / count;
}

static int setup_files(void **state) {
  const int status = enter_temporary_directory(state);
  write_raster("flat.tif", &(RasterFixture){.columns = 40, .rows = 40});
  write_text("grass.json",
             "{\"field\": {\"growth\": 1}, \"layers\": [{\"form\": \"blades\", \"width\": 0.1, \"reach\": 20}]}");
  return status;
}

TEST(test_stamp_and_cut_affect_only_their_circles) {
  RENDER_FROM_ABOVE("--look=grass.json", "-o", "plain.png");
  RENDER_FROM_ABOVE("--look=grass.json", "--stamp=-4,0,2", "--stamp=-4,2,2", "--set=trample.tint=4,0,4", "-o",
                    "stamped.png");
  assert_between(measure_difference("plain.png", "stamped.png", WEST), 2, 255);
  assert_between(measure_difference("plain.png", "stamped.png", EAST), 0, 0.1);
  RENDER_FROM_ABOVE("--look=grass.json", "--cut=4,0,2.5", "-o", "cut.png");
  assert_between(measure_difference("plain.png", "cut.png", EAST), 2, 255);
  assert_between(measure_difference("plain.png", "cut.png", WEST), 0, 0.1);
}

TEST(test_strokes_markings_and_local_wind_affect_only_their_side) {
  RENDER_FROM_ABOVE("--look=grass.json", "-o", "plain.png");
  static const char *const options[] = {"--mow=4,-3,4,3,1", "--lay=4,-3,4,3,1", "--wet=4,0,2", "--line=4,-3,4,3,1",
                                        "--downwash=4,0,1"};
  for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
    RENDER_FROM_ABOVE("--look=grass.json", options[i], "-o", "changed.png");
    assert_between(measure_difference("plain.png", "changed.png", EAST), 1, 255);
    assert_between(measure_difference("plain.png", "changed.png", WEST), 0, 0.1);
  }
  RENDER_FROM_ABOVE("--look=grass.json", "--exposure=1", "-o", "changed.png");
  assert_between(measure_difference("plain.png", "changed.png", WEST), 10, 255);
  RENDER_FROM_ABOVE("--look=grass.json", "--fog=10", "-o", "changed.png");
  assert_between(measure_difference("plain.png", "changed.png", WEST), 10, 255);
}

TEST(test_invalid_circle_is_rejected) {
  ASSERT_COMMAND_FAILS(2, "X,Z,RADIUS", "render", "--stamp=1,2", "-o", "out.png");
  ASSERT_COMMAND_FAILS(2, "X1,Z1,X2,Z2,RADIUS", "render", "--mow=1,2,3", "-o", "out.png");
  ASSERT_COMMAND_FAILS(1, "arc_rad", "render", "--arc=0,0,1,0,400", "-o", "out.png");
  ASSERT_COMMAND_FAILS(2, "X,Z,RADIUS", "render", "--cut=1,2,0", "-o", "out.png");
  ASSERT_COMMAND_FAILS(1, "--stamp 0,0,17: ", "render", "--stamp=0,0,17", "-o", "out.png");
  ASSERT_COMMAND_FAILS(1, "--cut 0,90 is outside", "render", "flat.tif", "--cell=2", "--at=0,0", "--cut=0,90,1", "-o",
                       "out.png");
}

TEST(test_clouds_shade_bare_ground) {
  RENDER_FROM_ABOVE("--look=none", "--set=clouds.cover=0", "-o", "clear.png");
  RENDER_FROM_ABOVE("--look=none", "--set=clouds.cover=1", "-o", "overcast.png");
  assert_between(measure_difference("clear.png", "overcast.png", WEST), 8, 255);
}

/* Writes a violet tetrahedron as a glTF file with an external buffer. */
static void write_model(void) {
  assert_int_equal(mkdir("art", 0700), 0);
  const struct {
    float positions[4][3];
    uint16_t indices[12];
  } data = {{{0, 1, 0}, {-1, 0, -1}, {1, 0, -1}, {0, 0, 1}}, {0, 2, 1, 0, 3, 2, 0, 1, 3, 1, 2, 3}};
  write_bytes("art/cairn.bin", &data, sizeof data);
  write_text("art/cairn.gltf",
             "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],"
             " \"nodes\": [{\"name\": \"Top\", \"mesh\": 0}],"
             " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 1, \"material\": 0}]}],"
             " \"materials\": [{\"pbrMetallicRoughness\": {\"baseColorFactor\": [0.6, 0, 0.8, 1]}}],"
             " \"buffers\": [{\"uri\": \"cairn.bin\", \"byteLength\": 72}],"
             " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 48}, {\"buffer\": 0, \"byteOffset\": 48, "
             "\"byteLength\": 24}],"
             " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 4, \"type\": \"VEC3\","
             " \"min\": [-1, 0, -1], \"max\": [1, 1, 1]},"
             " {\"bufferView\": 1, \"componentType\": 5123, \"count\": 12, \"type\": \"SCALAR\"}]}");
}

TEST(test_mesh_file_is_loaded_relative_to_its_look) {
  write_model();
  write_text(
      "art/look.json",
      "{\"layers\": [{\"form\": \"props\", \"density\": 0.3, \"height\": 1, \"mesh\": {\"name\": \"cairn.gltf\"}},"
      " {\"form\": \"props\", \"density\": 0.3, \"height\": 1, \"mesh\": {\"name\": \"cairn.gltf\"}}]}");
  const ProcessResult *result = RENDER_FROM_ABOVE("--look=art/look.json", "-o", "cairns.png");
  assert_true(get_json_number(result, "layerPlants.0") > 0 && get_json_number(result, "layerPlants.1") > 0);
  Image image = read_image("cairns.png");
  double violet_pixel_count = 0;
  for (size_t i = 0; i < (size_t)4 * image.width * image.height; i += 4)
    violet_pixel_count += image.rgba[i + 2] > image.rgba[i + 1] + 30;
  assert_between(violet_pixel_count / (image.width * image.height), 0.05, 1);
  image_free(&image);

  RENDER_FROM_ABOVE("--look=art/look.json", "--set=layers.1.mesh.name=art/cairn.gltf#Top", "-o", "node.png");
  assert_true(are_images_equal("cairns.png", "node.png"));
  ASSERT_COMMAND_FAILS(1, "Foot", "render", "--look=art/look.json", "--set=layers.0.mesh.name=art/cairn.gltf#Foot",
                       "-o", "out.png");
  ASSERT_COMMAND_FAILS(1, "missing.glb", "render", "--look=art/look.json", "--set=layers.0.mesh.name=missing.glb", "-o",
                       "out.png");
  ASSERT_COMMAND_FAILS(1, "rock|", "render", "--look=art/look.json", "--set=layers.0.mesh.name=rok", "-o", "out.png");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_stamp_and_cut_affect_only_their_circles),
      cmocka_unit_test(test_strokes_markings_and_local_wind_affect_only_their_side),
      cmocka_unit_test(test_invalid_circle_is_rejected),
      cmocka_unit_test(test_clouds_shade_bare_ground),
      cmocka_unit_test(test_mesh_file_is_loaded_relative_to_its_look),
  };
  return cmocka_run_group_tests(tests, setup_files, remove_temporary_directory);
}
