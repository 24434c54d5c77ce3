/* Tests that the default look matches reference mode at every distance, as a reduced run of sward-measure. */
#include "offscreen/compare.h"
#include "support/gpu/fixture.h"

static constexpr double MAX_DELTA_E = 2.5;
static constexpr double MAX_COVERAGE_ERROR = 0.045;

/* Each width and position count gives a few thousand pixels over many plants. */
static const struct StripCase {
  double eye_height_m, near_m, far_m;
  uint32_t width_px, position_count;
} CASES[] = {{1.7, 2.5, 5, 48, 2}, {1.7, 5, 10, 48, 2},  {1.7, 10, 20, 48, 2}, {1.7, 20, 40, 48, 2},
             {8, 0, 5, 24, 2},     {8, 10, 20, 16, 2},   {8, 40, 80, 16, 2},   {40, 0, 10, 12, 2},
             {40, 40, 80, 6, 2},   {40, 160, 200, 8, 8}, {40, 320, 340, 8, 8}};

static double measure_delta_e(StripParams strip, double sun_azimuth_deg) {
  StripAppearance appearances[RENDER_MODE_COUNT];
  strip.sun_azimuth_deg = sun_azimuth_deg;
  assert_succeeds(strip_measure_appearance(fixture.renderer, fixture.look, &strip, appearances, &fixture.error));
  for (int mode = 0; mode < RENDER_MODE_COUNT; mode++) free_on_teardown(appearances[mode].first_frame.pixels);
  return strip_compute_delta_e(appearances);
}

TEST(test_meadow_matches_reference_mode_frontlit_and_backlit) {
  assert_ok(sward_look_load_preset(fixture.look, "meadow"));
  uint32_t failure_count = 0;
  for (size_t i = 0; i < ARRAY_LENGTH(CASES); i++) {
    const StripParams strip = {.eye_height_m = CASES[i].eye_height_m,
                               .near_m = CASES[i].near_m,
                               .far_m = CASES[i].far_m,
                               .sun_elevation_deg = 30,
                               .screen_height_px = 1080,
                               .width_px = CASES[i].width_px,
                               .samples_per_axis = CASES[i].far_m > 10 ? 5 : 2,
                               .position_count = CASES[i].position_count,
                               .frame_count = 1};
    double coverages[RENDER_MODE_COUNT];
    assert_succeeds(strip_measure_coverage(fixture.renderer, fixture.look, &strip, coverages, &fixture.error));
    const double backlit_delta_e = measure_delta_e(strip, 0), frontlit_delta_e = measure_delta_e(strip, 180);
    const double coverage_error = coverages[RENDER_MODE_NORMAL] - coverages[RENDER_MODE_REFERENCE];
    if (backlit_delta_e <= MAX_DELTA_E && frontlit_delta_e <= MAX_DELTA_E && fabs(coverage_error) <= MAX_COVERAGE_ERROR)
      continue;
    print_error("eye height %g m, distance %g to %g m: delta E %.1f backlit and %.1f frontlit, coverage error %+.3f\n",
                strip.eye_height_m, strip.near_m, strip.far_m, backlit_delta_e, frontlit_delta_e, coverage_error);
    failure_count++;
  }
  assert_int_equal(failure_count, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_meadow_matches_reference_mode_frontlit_and_backlit),
  };
  return RUN_GPU_TESTS(tests);
}
