/* The scene, terrain, metrics and variants of sward-bench, without a GPU. Expected values come from bench/baselines. */
#include "bench/gameplay_load.h"
#include "bench/heightmap.h"
#include "bench/image_metrics.h"
#include "bench/terrain.h"
#include "bench/variants.h"
#include "common/math.h"
#include "support/cli/files.h"

#include <string.h>

static Scene scene;

static int setup_scene(void **state) { return scene_load(&scene, nullptr) ? enter_temporary_directory(state) : -1; }

static const SceneView *find_view(const char *name) {
  uint32_t i = 0;
  while (i < scene.view_count && strcmp(scene.views[i].name, name) != 0) i++;
  assert_true(i < scene.view_count);
  return &scene.views[i];
}

TEST(test_camera_paths_end_at_the_baseline_positions) {
  const SwardPoint expected_positions[] = {
      {-67.4875, 1.413781, 87.031270}, {389.583333, -6.153597, 10}, {-71.732609, 8.744821, 99.969313}};
  assert_int_equal(scene.standard_view_count, 3);
  for (uint32_t i = 0; i < 3; i++) {
    const SwardPoint camera_position = scene_get_frame_state(&scene, &scene.views[i], 599, 16, 9).frame.eye.position;
    assert_between(fabs(camera_position.x - expected_positions[i].x) +
                       fabs(camera_position.y - expected_positions[i].y) +
                       fabs(camera_position.z - expected_positions[i].z),
                   0, 1e-5);
  }
}

TEST(test_patch_matches_scene_heights_and_masks_a_rock) {
  constexpr int SIZE = 100;
  static float heights_m[SIZE * SIZE], mask[SIZE * SIZE];
  for (int i = 0; i < SIZE * SIZE; i++) mask[i] = 1;
  const SceneRock *rock = &scene.rocks[0];
  const SwardPatch patch = {rock->x_m - 2, rock->z_m - 3, 0.05, 0.05, heights_m, mask, .size = SIZE};
  fill_scene_patch(&scene, scene.views, &patch);
  double masked_area_m2 = 0;
  for (int row = 0; row < SIZE; row++) {
    for (int column = 0; column < SIZE; column++) {
      const double height_m = get_scene_height(&scene, scene.views, patch.x_m + column * 0.05, patch.z_m + row * 0.05);
      assert_between(heights_m[row * SIZE + column] - height_m, -1e-5, 1e-5);
      masked_area_m2 += (1 - mask[row * SIZE + column]) * 0.05 * 0.05;
    }
  }
  assert_between(masked_area_m2 / (rock->size_m[0] * rock->size_m[2]), 0.98, 1.02);
}

TEST(test_cliff_lowers_the_terrain_and_streets_are_masked) {
  constexpr int SIZE = 88;
  static float heights_m[SIZE * SIZE], mask[SIZE * SIZE];
  for (int i = 0; i < SIZE * SIZE; i++) mask[i] = 1;
  const SceneView *cliff = find_view("cliff");
  fill_scene_patch(&scene, cliff, &(SwardPatch){-22, -22, 0.5, 0.5, heights_m, .size = SIZE});
  fill_scene_patch(&scene, find_view("town"), &(SwardPatch){-22, -22, 0.5, 0.5, .mask = mask, .size = SIZE});
  for (int i = 0; i < SIZE; i++)
    assert_between(heights_m[i * SIZE + i] - get_scene_height(&scene, cliff, i * 0.5 - 22, i * 0.5 - 22), -1e-4, 1e-4);
  assert_between(get_scene_height(&scene, scene.views, 20, 0) - get_scene_height(&scene, cliff, 20, 0), 59.999, 60.001);
  double unmasked_sample_count = 0;
  for (int i = 0; i < SIZE * SIZE; i++) unmasked_sample_count += mask[i];
  assert_between(unmasked_sample_count, 4 * 16 * 16, 4 * 16 * 16);
}

TEST(test_teleport_view_jumps_every_fourth_frame) {
  for (uint32_t frame = 1; frame < 20; frame++) {
    const SwardFrame previous = scene_get_frame_state(&scene, find_view("teleport"), frame - 1, 16, 9).frame;
    const SwardFrame current = scene_get_frame_state(&scene, find_view("teleport"), frame, 16, 9).frame;
    const double distance_m =
        hypot(current.eye.position.x - previous.eye.position.x, current.eye.position.z - previous.eye.position.z);
    assert_between(distance_m, frame % 4 ? 0 : 800, frame % 4 ? 0 : 900);
    assert_true(current.seconds > previous.seconds);
  }
}

TEST(test_heightmap_is_centred_and_scaled) {
  write_bytes("slope.u16", (uint16_t[]){0, 0, 0, 0, 13107, 65535, 0, 0, 0}, 18);

  SwardRaster map;
  assert_true(bench_heightmap_load("slope.u16,4,50", &map, nullptr));
  assert_between(bench_heightmap_sample(&map, 0, 0), 9.999, 10.001);
  assert_between(bench_heightmap_sample(&map, 2, 0), 29.999, 30.001);
  assert_between(bench_heightmap_sample(&map, 99, 0), 49.999, 50.001);
  bench_heightmap_free(&map);
}

TEST(test_invalid_heightmap_is_rejected) {
  write_bytes("slope.u16", (uint16_t[9]){}, 18);
  write_bytes("nodata.f32", (float[]){0, 1, NAN, 3}, 16);
  SwardRaster map;
  const char *const cases[][2] = {{"slope.u16,4", "square"},
                                  {"nodata.f32,1", "sample 2"},
                                  {"slope.u16", "CELL"},
                                  {"slope.u16,0,50", "CELL"},
                                  {"slope.u16,4,50,1", "CELL"}};
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
    SwardMessage error = {0};
    assert_false(bench_heightmap_load(cases[i][0], &map, &error));
    assert_contains(error.text, cases[i][1]);
    bench_heightmap_free(&map);
  }
}

TEST(test_image_metrics_match_the_baseline_implementation) {
  uint8_t image_pixels[400], background_pixels[400];
  for (int i = 0; i < 400; i++) {
    image_pixels[i] = (uint8_t)(i * i % 251);
    background_pixels[i] = i / 4 % 5 < 2 ? image_pixels[i] : 0;
  }
  const ImageMetrics metrics =
      compute_image_metrics(&(Image){image_pixels, 10, 10}, &(Image){background_pixels, 10, 10});
  const double expected_detail[3] = {0.5256880300532163, 0.5348878630958749, 0.5182274387449498};
  assert_between(metrics.coverage, 0.5899, 0.5901);
  for (int i = 0; i < 3; i++) assert_between(metrics.detail[i] - expected_detail[i], -1e-9, 1e-9);
  assert_between(compute_relief(&(Image){image_pixels, 10, 10}) - 0.4725251763964641, -1e-9, 1e-9);
}

TEST(test_relief_measures_blocks_of_32_pixels_in_the_bottom_448_rows_at_1080p) {
  static uint8_t pixels[1080][128][4];
  for (int y = 0; y < 1080; y++)
    for (int x = 0; x < 128; x++)
      memset(pixels[y][x], y < 1080 - 448 ? 255 : (x / 32 % 2 ? 120 : 80) + x % 2 * 20 - 10, 4);
  assert_between(compute_relief(&(Image){&pixels[0][0][0], 128, 1080}), 0.3999, 0.4001);
}

static double get_look_number(const Variant *variant, const char *path, int index) {
  SwardValue value;
  assert_ok(sward_look_get(variant->look, path, &value));
  return value.numbers[index];
}

TEST(test_entry_overrides_take_precedence_over_global_options) {
  const BenchOptions options = {
      .looks = "blades+layers.0.colour.tip=0.5,0.25,0.125+layers.0.density=3e+2+quality=low+tramplers=7,none,blades",
      .overrides = {.items = (const char *[]){"layers.0.density=50"}, .count = 1},
      .settings = {.quality = SWARD_QUALITY_ULTRA, .trampler_count = 3, .edit_count = 4},
  };
  VariantList variants;
  assert_true(variants_load(&variants, &options, nullptr));
  assert_int_equal(variants.count, 3);
  assert_between(get_look_number(&variants.items[0], "layers.0.colour.tip", 2), 0.125, 0.125);
  assert_between(get_look_number(&variants.items[0], "layers.0.density", 0), 300, 300);
  assert_between(variants.items[0].settings.quality, SWARD_QUALITY_LOW, SWARD_QUALITY_LOW);
  assert_int_equal(variants.items[0].settings.trampler_count, 7);
  assert_int_equal(variants.items[0].settings.edit_count, 4);
  assert_int_equal(variants.items[2].settings.trampler_count, 3);
  assert_null(variants.items[1].look);
  assert_between(get_look_number(&variants.items[2], "layers.0.density", 0), 50, 50);
  assert_between(variants.items[2].settings.quality, SWARD_QUALITY_ULTRA, SWARD_QUALITY_ULTRA);
  variants_free(&variants);
}

TEST(test_repeated_layers_divide_their_density) {
  VariantList variants;
  assert_true(variants_load(&variants, &(BenchOptions){.looks = "meadow,meadow+layers=10+denser=3"}, nullptr));
  const Variant *original = &variants.items[0], *scaled = &variants.items[1];
  assert_int_equal(sward_look_layer_count(scaled->look), 10);
  assert_between(get_look_number(scaled, "layers.8.density", 0) / get_look_number(original, "layers.0.density", 0),
                 0.999, 1.001);
  assert_between(get_look_number(scaled, "layers.7.density", 0) / get_look_number(original, "layers.3.density", 0),
                 1.499, 1.501);
  assert_true(get_look_number(scaled, "layers.7.rules.drift", 1) ==
              get_look_number(original, "layers.3.rules.drift", 1));
  variants_free(&variants);
}

TEST(test_tramplers_orbit_near_the_camera) {
  const SceneView *view = &scene.views[0];
  SwardFrame frame = scene_get_frame_state(&scene, view, 0, 16, 9).frame;
  SwardTrampler previous[64], current[64];
  generate_tramplers(&scene, view, &frame, previous, 64);
  frame.seconds += 0.1;
  generate_tramplers(&scene, view, &frame, current, 64);
  for (uint32_t i = 0; i < 64; i++) {
    const SwardPoint centre = current[i].a, camera_position = frame.eye.position;
    assert_between(hypot(centre.x - previous[i].a.x, centre.z - previous[i].a.z), 0.29, 0.3);
    assert_between(hypot(centre.x - camera_position.x, centre.z - camera_position.z), 1,
                   GAMEPLAY_MAX_TRAMPLER_DISTANCE_M);
  }
}

TEST(test_edits_are_near_the_path_and_depend_on_the_seed) {
  const SceneView *view = &scene.views[0];
  for (uint32_t i = 0; i < 64; i++) {
    const SwardPoint edit = generate_edit(&scene, view, 1, i).from;
    double min_distance_m = INFINITY;
    for (uint32_t j = 0; j < (uint32_t)scene.path_frame_count; j++) {
      const SwardPoint path_position = scene_get_frame_state(&scene, view, j, 16, 9).frame.eye.position;
      min_distance_m = fmin(min_distance_m, hypot(edit.x - path_position.x, edit.z - path_position.z));
    }
    assert_between(min_distance_m, 0, GAMEPLAY_MAX_EDIT_DISTANCE_M);
    assert_true(edit.x == generate_edit(&scene, view, 1, i).from.x &&
                edit.x != generate_edit(&scene, view, 2, i).from.x);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_camera_paths_end_at_the_baseline_positions),
      cmocka_unit_test(test_patch_matches_scene_heights_and_masks_a_rock),
      cmocka_unit_test(test_cliff_lowers_the_terrain_and_streets_are_masked),
      cmocka_unit_test(test_teleport_view_jumps_every_fourth_frame),
      cmocka_unit_test(test_heightmap_is_centred_and_scaled),
      cmocka_unit_test(test_invalid_heightmap_is_rejected),
      cmocka_unit_test(test_image_metrics_match_the_baseline_implementation),
      cmocka_unit_test(test_relief_measures_blocks_of_32_pixels_in_the_bottom_448_rows_at_1080p),
      cmocka_unit_test(test_entry_overrides_take_precedence_over_global_options),
      cmocka_unit_test(test_repeated_layers_divide_their_density),
      cmocka_unit_test(test_tramplers_orbit_near_the_camera),
      cmocka_unit_test(test_edits_are_near_the_path_and_depend_on_the_seed),
  };
  return cmocka_run_group_tests(tests, setup_scene, remove_temporary_directory);
}
