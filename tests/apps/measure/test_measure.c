/* Tests the comparison of a look with reference mode. */
#include "offscreen/compare.h"
#include "offscreen/supersample.h"
#include "support/gpu/fixture.h"

static const StripParams NEAR_STRIP = {.eye_height_m = 3,
                                       .near_m = 4,
                                       .far_m = 8,
                                       .sun_elevation_deg = 30,
                                       .screen_height_px = 270,
                                       .width_px = 32,
                                       .samples_per_axis = 3,
                                       .position_count = 1,
                                       .frame_count = 3};

static void measure_appearance(const StripParams *strip, StripAppearance appearances[RENDER_MODE_COUNT]) {
  assert_succeeds(strip_measure_appearance(fixture.renderer, fixture.look, strip, appearances, &fixture.error));
  for (int mode = 0; mode < RENDER_MODE_COUNT; mode++) free_on_teardown(appearances[mode].first_frame.pixels);
}

TEST(test_cielab_conversion_matches_published_values) {
  const double colours[][3] = {{1, 1, 1}, {1, 0, 0}, {0, 0, 1}, {0.001, 0.001, 0.001}};
  const double expected[][3] = {{100, 0, 0}, {53.24, 80.09, 67.2}, {32.3, 79.19, -107.86}, {0.9, 0, 0}};
  for (size_t i = 0; i < ARRAY_LENGTH(colours); i++) {
    double actual[3];
    convert_rgb_to_lab(colours[i], actual);
    for (int channel = 0; channel < 3; channel++) assert_between(actual[channel] - expected[i][channel], -0.05, 0.05);
  }
}

TEST(test_supersampling_splits_a_frame_that_exceeds_the_budget) {
  setup_single_layer("blades", ".density=1800 .width=0.002 .height=0.1 .thin_px=0.1");
  assert_ok(sward_set_quality(fixture.field, SWARD_QUALITY_LOW));
  OffscreenFrame params = make_perspective_view((SwardPoint){0, 10, 0}, 0, -90, 24);
  params.frame.seconds = fixture.time_s;
  LinearImage supersampled;
  const OffscreenFrame unsplit_frame = offscreen_crop_frame(&params, (PixelRegion){.size = {24, 24}}, 40);
  assert_succeeds(offscreen_record_frame(fixture.renderer, &unsplit_frame, &fixture.error));
  assert_between(sward_stats(fixture.field).kept_share, 0, 0.9);
  assert_succeeds(offscreen_render_supersampled(fixture.renderer, &params, 40, &supersampled, &fixture.error));
  free_on_teardown(supersampled.pixels);
  assert_true(sward_stats(fixture.field).kept_share == 1);
  for (size_t i = 0; i < get_pixel_count(supersampled); i++) assert_between(supersampled.pixels[i][3], 0.001, 0.5);
}

TEST(test_unthinned_look_matches_the_reference_but_flickers_more) {
  setup_single_layer("blades", ".density=30");
  StripAppearance appearances[RENDER_MODE_COUNT];
  double coverages[RENDER_MODE_COUNT];
  measure_appearance(&NEAR_STRIP, appearances);
  assert_succeeds(strip_measure_coverage(fixture.renderer, fixture.look, &NEAR_STRIP, coverages, &fixture.error));
  assert_between(strip_compute_delta_e(appearances), 0, 1);
  assert_between(coverages[RENDER_MODE_REFERENCE], 0.2, 0.8);
  assert_between(coverages[RENDER_MODE_NORMAL] - coverages[RENDER_MODE_REFERENCE], -0.02, 0.02);
  assert_between(appearances[RENDER_MODE_NORMAL].flicker / appearances[RENDER_MODE_REFERENCE].flicker, 1.5, 10);
}

TEST(test_short_draw_distance_without_turf_differs_from_the_reference) {
  setup_single_layer("blades", ".density=100 .reach=2 turf.amount=0");
  StripAppearance appearances[RENDER_MODE_COUNT];
  double coverages[RENDER_MODE_COUNT];
  measure_appearance(&NEAR_STRIP, appearances);
  assert_succeeds(strip_measure_coverage(fixture.renderer, fixture.look, &NEAR_STRIP, coverages, &fixture.error));
  assert_between(strip_compute_delta_e(appearances), 8, 100);
  assert_between(coverages[RENDER_MODE_NORMAL], -1e-4, 1e-4);
  assert_between(coverages[RENDER_MODE_REFERENCE], 0.5, 1);
  assert_between(appearances[RENDER_MODE_NORMAL].flicker, 0, 1e-4);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_cielab_conversion_matches_published_values),
      GPU_TEST(test_supersampling_splits_a_frame_that_exceeds_the_budget),
      GPU_TEST(test_unthinned_look_matches_the_reference_but_flickers_more),
      GPU_TEST(test_short_draw_distance_without_turf_differs_from_the_reference),
  };
  return RUN_GPU_TESTS(tests);
}
