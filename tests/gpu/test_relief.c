/* Tests the canopy's relief: its hummocks, and the shadows that it casts on itself and on bare ground. */
#include "support/gpu/fixture.h"

static constexpr uint32_t SIZE_PX = 48;

/* Returns a top-down view, 4 m wide, with a low sun in the direction `sun_z` (-1 or 1) along z. */
static LinearImage render_with_sun(float sun_z) {
  OffscreenFrame frame = make_top_down_view(0, 0, 4, SIZE_PX);
  frame.light = (SwardLight){.to_sun = {0, 0.5f, sun_z}, .sun = {3, 3, 3}, .sky = {1, 1, 1}};
  return render_image(frame);
}

static float get_row_luminance(LinearImage image, uint32_t first_row, uint32_t row_count, PixelClass pixel_class) {
  return compute_mean_colour(crop_rows(image, first_row, first_row + row_count), pixel_class).luminance;
}

static GroundSample sample_path(double, double z_m) { return (GroundSample){.mask = fabs(z_m) > 1.1}; }

TEST(test_canopy_shades_the_side_of_a_path_that_is_nearer_the_sun) {
  set_test_terrain(sample_path, SWARD_MAP_MASK);
  setup_single_layer("blades", ".density=200 relief.shadow=1");
  /* The path covers rows 11 to 36, and +z is up. */
  const LinearImage north_lit = render_with_sun(-1), south_lit = render_with_sun(1);
  const float lit = get_row_luminance(north_lit, 14, 3, PIXELS_GROUND);
  assert_between(get_row_luminance(north_lit, 31, 3, PIXELS_GROUND) / lit, 0.2, 0.7);
  assert_between(get_row_luminance(south_lit, 14, 3, PIXELS_GROUND) / lit, 0.2, 0.7);
  assert_between(get_row_luminance(south_lit, 31, 3, PIXELS_GROUND) / lit, 0.98, 1.02);
  set_look_params("relief.shadow=0");
  assert_between(get_row_luminance(render_with_sun(1), 14, 3, PIXELS_GROUND) / lit, 0.98, 1.02);
}

TEST(test_turf_shadows_follow_the_sun_and_keep_the_mean_brightness) {
  setup_single_layer("blades", ".density=400 .reach=1 .clump.height=0.3 .light.relief=0");
  const float flat_luminance = compute_mean_colour(render_with_sun(1), PIXELS_GROUND).luminance;
  assert_between(get_changed_fraction(render_with_sun(1), render_with_sun(-1), 0.01f), 0, 0.1);
  set_look_params("relief.height=1 relief.shadow=1");
  assert_between(get_changed_fraction(render_with_sun(1), render_with_sun(-1), 0.01f), 0.4, 1);
  assert_between(compute_mean_colour(render_with_sun(1), PIXELS_GROUND).luminance / flat_luminance, 0.75, 1.15);
}

TEST(test_hummocks_vary_the_height_about_the_same_mean) {
  setup_single_layer("tufts", ".height_jitter=0.2");
  const PlantList flat = generate_plants_in_square(0, 0, 30);
  set_look_params("relief.height=1");
  const PlantList hummocky = generate_plants_in_square(0, 0, 30);
  double means[2] = {}, maxima[2] = {};
  for (int i = 0; i < 2; i++) {
    const PlantList list = i ? hummocky : flat;
    for (uint32_t plant = 0; plant < list.count; plant++) {
      means[i] += list.items[plant].height_m / (double)list.count;
      maxima[i] = fmax(maxima[i], list.items[plant].height_m);
    }
  }
  assert_between(means[1] / means[0], 0.93, 1.07);
  assert_between(maxima[1] / maxima[0], 1.2, 1.8);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_canopy_shades_the_side_of_a_path_that_is_nearer_the_sun),
      GPU_TEST(test_turf_shadows_follow_the_sun_and_keep_the_mean_brightness),
      GPU_TEST(test_hummocks_vary_the_height_about_the_same_mean),
  };
  return RUN_GPU_TESTS(tests);
}
