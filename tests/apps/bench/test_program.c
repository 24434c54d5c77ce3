/* Runs sward-bench. The images in baseline/ are rendered in bench/baselines by
 * `node run.mjs --method none --size 160x90 --frames 1 --png '{view}.png'`. */
#include "common/math.h"
#include "support/cli/process.h"

#include <stdlib.h>
#include <string.h>

constexpr size_t IMAGE_BYTE_COUNT = (size_t)160 * 90 * 4;

static const ProcessResult *run_bench(const char *const *arguments) {
  return wait_for_process(start_process(SWARD_BENCH_PROGRAM, arguments));
}

static const ProcessResult *assert_succeeded(const ProcessResult *result) {
  if (result->status != 0) fail_msg("sward-bench exited with %d: %s", result->status, result->stderr_text);
  return result;
}

#define BENCH_ARGUMENTS(...)                                                                                           \
  (const char *[]) { "--size=160x90", "--frames=2", "--warmup=0", __VA_ARGS__, nullptr }
#define RUN_BENCH(...) assert_succeeded(run_bench(BENCH_ARGUMENTS(__VA_ARGS__)))

/* Returns the member `path` of the "grass" object in one line of the output. */
static double get_grass_metric(const ProcessResult *result, int line_index, const char *path) {
  char full_path[64];
  (void)snprintf(full_path, sizeof full_path, "grass.%s", path);
  return get_json_line_number(result, line_index, full_path);
}

static Image read_bench_image(const char *directory, const char *name) {
  char path[1024];
  (void)snprintf(path, sizeof path, "%s/%s.png", directory, name);
  const Image image = read_image(path);
  assert_true(image.width == 160 && image.height == 90);
  return image;
}

static void assert_bare_scene_matches_the_baseline(const char *backend) {
  RUN_BENCH("--backend", backend, "--look", "none", "--png", "{view}.png");
  const char *const view_names[] = {"walk", "drive", "above"};
  for (size_t view_index = 0; view_index < ARRAY_LENGTH(view_names); view_index++) {
    Image actual = read_bench_image(".", view_names[view_index]);
    Image expected = read_bench_image(SWARD_BASELINE_DIRECTORY, view_names[view_index]);
    int mismatch_count = 0;
    for (size_t i = 0; i < IMAGE_BYTE_COUNT; i++) mismatch_count += abs(actual.rgba[i] - expected.rgba[i]) > 2;
    image_free(&actual);
    image_free(&expected);
    assert_between(mismatch_count, 0, 30);
  }
}

TEST(test_scene_without_grass_matches_the_baseline_images) {
  assert_bare_scene_matches_the_baseline("webgpu");
  assert_bare_scene_matches_the_baseline("gl");
}

TEST(test_opengl_reports_pass_times_and_the_same_grass_as_webgpu) {
  const char *const metric_names[] = {"instances", "shadowTriangles", "coverage", "relief"};
  double expected_values[ARRAY_LENGTH(metric_names)];
  const ProcessResult *result = RUN_BENCH("--look=tufts", "--view=cascades", "--backend=webgpu");
  assert_contains(result->stdout_text, "\"backend\":\"webgpu\"");
  for (size_t i = 0; i < ARRAY_LENGTH(metric_names); i++)
    expected_values[i] = get_grass_metric(result, 0, metric_names[i]);

  result = RUN_BENCH("--look=tufts", "--view=cascades", "--backend=gl");
  assert_contains(result->stdout_text, "\"backend\":\"gl\"");
  for (size_t i = 0; i < ARRAY_LENGTH(metric_names); i++)
    assert_between(get_grass_metric(result, 0, metric_names[i]) / expected_values[i], 0.98, 1.02);
  const char *const pass_paths[] = {"passMs.compute", "passMs.shadow", "passMs.main"};
  for (size_t i = 0; i < ARRAY_LENGTH(pass_paths); i++)
    assert_between(get_json_line_number(result, 0, pass_paths[i]), 0.001,
                   get_json_line_number(result, 0, "wallMs.max"));
}

TEST(test_grass_and_ground_follow_a_heightmap_at_each_size) {
  const float heights_m[] = {300, 300, 300, 300, 300, 300, 300, 300, 300};
  write_bytes("plateau.f32", heights_m, sizeof heights_m);
  const ProcessResult *result =
      RUN_BENCH("--look=blades", "--view=down2", "--heightmap=plateau.f32,256", "--size=64x36,96x54", "--one-device");
  assert_contains(result->stdout_text, "96x54");
  const int pixel_counts[] = {64 * 36, 96 * 54};
  for (int i = 0; i < 2; i++) {
    assert_between(get_grass_metric(result, i, "coverage"), 0.05, 0.95);
    const double turf_coverage = get_grass_metric(result, i, "withTurf.coverage");
    assert_between(turf_coverage, 0.99, 1);
    const double expected_ms = get_grass_metric(result, i, "gpuMs");
    const double actual_ms = get_grass_metric(result, i, "nsPerPixel.gpu") * turf_coverage * pixel_counts[i] / 1e6;
    assert_near(actual_ms, expected_ms, 0.002 * fabs(expected_ms) + 0.002);
  }
}

TEST(test_grass_casts_shadows_into_every_cascade) {
  const ProcessResult *result = RUN_BENCH("--look=tufts", "--view=walk,cascades", "--one-device");
  assert_between(get_grass_metric(result, 1, "shadowTriangles") / get_grass_metric(result, 0, "shadowTriangles"), 1.5,
                 4);
  assert_between(get_grass_metric(result, 1, "instances") / get_grass_metric(result, 0, "instances"), 1, 1);
}

TEST(test_lower_density_reports_fewer_instances_and_less_coverage) {
  const ProcessResult *result = RUN_BENCH("--look=none,blades,blades+layers.0.density=5", "--view=walk");
  assert_near(get_grass_metric(result, 0, "instances"), 0, 0);
  assert_near(get_grass_metric(result, 0, "coverage"), 0, 0);
  assert_near(get_grass_metric(result, 0, "gpuBytes"), 0, 0);
  const double instance_count = get_grass_metric(result, 1, "instances"),
               coverage = get_grass_metric(result, 1, "coverage");
  assert_between(coverage, 0.05, 0.7);
  assert_between(get_grass_metric(result, 1, "triangles"), instance_count, 1e7);
  assert_between(get_grass_metric(result, 1, "gpuBytes"), 1e4, 1e8);
  assert_between(get_grass_metric(result, 2, "instances"), 1, instance_count / 2);
  assert_between(get_grass_metric(result, 2, "coverage"), 0.001, coverage * 0.8);
}

TEST(test_tramplers_reduce_coverage_and_edits_remove_instances) {
  const ProcessResult *result = RUN_BENCH("--look=blades,blades+tramplers=1024,blades+edits=30000", "--view=walk");
  assert_contains(result->stdout_text, "\"tramplers\":1024,\"edits\":0");
  assert_between(get_grass_metric(result, 1, "coverage") - get_grass_metric(result, 0, "coverage"), -1, -0.001);
  assert_between(get_grass_metric(result, 2, "instances"), 1, get_grass_metric(result, 0, "instances") - 1);
}

static double sum_colour_channels(const char *image_name) {
  Image image = read_bench_image(".", image_name);
  double sum = 0;
  for (size_t i = 0; i < IMAGE_BYTE_COUNT; i++) sum += i % 4 < 3 ? image.rgba[i] : 0;
  image_free(&image);
  return sum;
}

TEST(test_clouds_darken_the_ground) {
  RUN_BENCH("--look=blades,blades+clouds.cover=1", "--set=layers.0.density=0", "--view=above", "--png={look}.png");
  assert_between(sum_colour_channels("blades+clouds.cover=1") / sum_colour_channels("blades"), 0.3, 0.95);
}

TEST(test_invalid_input_prints_one_line_that_names_it) {
  static const struct {
    const char *option, *value, *expected_error;
    int expected_status;
  } cases[] = {
      {"--size", "5", "--size", 2},
      {"--view", "walk,fly", "--view", 2},
      {"--size", "8x8,", "--size", 2},
      {"--heightmap", "missing.f32,1", "missing.f32", 1},
      {"--look", "meadow+layers=2", "4 layers", 1},
      {"--look", "blades+denser=0", "denser", 1},
      {"--msaa", "2", "--msaa", 2},
      {"--frames", "601", "--frames", 2},
      {"--quality", "best", "best", 2},
      {"--tramplers", "1025", "--tramplers", 2},
      {"--look", "blades+edits=many", "many", 1},
      {"--colour", "red", "--colour", 2},
      {"--look", nullptr, "--look", 2},
      {"--look", "blade", "blade", 1},
      {"--look", "missing.json", "missing.json", 1},
      {"--look", "blades+wind.strenght=1", "wind.strenght", 1},
  };
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
    assert_process_failed(run_bench(BENCH_ARGUMENTS(cases[i].option, cases[i].value)), cases[i].expected_status,
                          cases[i].expected_error);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_scene_without_grass_matches_the_baseline_images),
      cmocka_unit_test(test_opengl_reports_pass_times_and_the_same_grass_as_webgpu),
      cmocka_unit_test(test_grass_and_ground_follow_a_heightmap_at_each_size),
      cmocka_unit_test(test_grass_casts_shadows_into_every_cascade),
      cmocka_unit_test(test_lower_density_reports_fewer_instances_and_less_coverage),
      cmocka_unit_test(test_tramplers_reduce_coverage_and_edits_remove_instances),
      cmocka_unit_test(test_clouds_darken_the_ground),
      cmocka_unit_test(test_invalid_input_prints_one_line_that_names_it),
  };
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
