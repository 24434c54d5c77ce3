/* Tests procedural cloud shadows and a host's cloud map. */
#include "support/gpu/interaction.h"

static const SwardImage OVERCAST_MAP = {(const uint8_t[]){255, 0, 0, 0}, 1, 1};

static OffscreenFrame apply_sun_only_light(OffscreenFrame params) {
  params.light = (SwardLight){.to_sun = {0, 0.8f, 0.6f}, .sun = {PI, PI, PI}};
  return params;
}

TEST(test_clouds_attenuate_only_sunlight_on_plants_props_and_turf) {
  const OffscreenFrame params = make_perspective_view((SwardPoint){0, 2, 0}, 0, -50, 32);
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    setup_interactive_layer(*form, ".density=4 clouds.darkness=0.6");
    const LinearImage unshadowed = render_image(apply_sun_only_light(params)),
                      ambient = render_image(apply_uniform_light(params));
    for (int is_procedural = 0; is_procedural < 2; is_procedural++) {
      set_look_params("clouds.cover=%d", is_procedural);
      assert_ok(sward_set_cloud_map(fixture.field, is_procedural ? nullptr : &OVERCAST_MAP));
      const LinearImage shadowed = render_image(apply_sun_only_light(params));
      for (PixelClass pixel_class = PIXELS_GROUND; pixel_class <= PIXELS_PLANTS; pixel_class++)
        assert_between(compute_mean_colour(shadowed, pixel_class).luminance /
                           compute_mean_colour(unshadowed, pixel_class).luminance,
                       0.39, 0.41);
      assert_between(get_changed_fraction(ambient, render_image(apply_uniform_light(params)), 1e-5f), 0, 0);
    }
  }
}

/* Renders the sunlight on the turf from above, over a square of 1 km. */
static LinearImage render_cloud_shadows(double x_m) {
  return render_image(apply_sun_only_light(make_top_down_view(x_m, 0, 1000, 200)));
}

TEST(test_cloud_shadows_match_their_coverage_and_move_downwind) {
  setup_single_layer("blades", ".density=0 clouds.darkness=1 clouds.size=80 clouds.speed=30 wind.direction=90");
  const float unshadowed_luminance = compute_mean_colour(render_cloud_shadows(0), PIXELS_GROUND).luminance;
  for (int quarters = 1; quarters < 4; quarters++) {
    set_look_params("clouds.cover=%g", quarters / 4.0);
    assert_between(1 - compute_mean_colour(render_cloud_shadows(0), PIXELS_GROUND).luminance / unshadowed_luminance -
                       quarters / 4.0,
                   -0.06, 0.06);
  }
  const LinearImage previous = render_cloud_shadows(0);
  fixture.time_s += 5;
  assert_between(get_changed_fraction(previous, render_cloud_shadows(0), 0.002f), 0.2, 1);
  assert_between(get_changed_fraction(previous, render_cloud_shadows(150), 0.002f), 0, 0.01);
}

TEST(test_plants_and_turf_receive_the_same_cloud_shadow) {
  setup_single_layer("blades", ".width=0.001 turf.amount=0 clouds.darkness=1 clouds.size=6");
  const OffscreenFrame params = apply_sun_only_light(make_top_down_view(0, 0, 20, 200));
  const float unshadowed_green = compute_mean_colour(render_image(params), PIXELS_GROUND).rgb[1];
  set_look_params("clouds.cover=0.5");
  const LinearImage turf = render_image(params);
  const PlantList plants = generate_plants_in_square(0, 0, 18);
  double mean_error = 0, mean_deviation = 0;
  FOR_EACH_PLANT(plant, plants) {
    if (fmax(fabs(plant->root.x), fabs(plant->root.z)) > 9.9) continue;
    /* In the image, +z is up and +x is left. */
    const size_t pixel_index = (size_t)(100 - plant->root.z * 10) * 200 + (size_t)(100 - plant->root.x * 10);
    mean_error += fabsf(turf.pixels[pixel_index][1] / unshadowed_green - plant->sun) / plants.count;
    mean_deviation += fabs(plant->sun - 0.5) / plants.count;
  }
  assert_between(mean_deviation, 0.2, 0.5);
  assert_between(mean_error, 0, 0.03);
}

TEST(test_cloud_map_is_positioned_repeats_and_survives_backend_recreation) {
  /* Only the top right texel is cloud. */
  const SwardImage map = {(const uint8_t[]){0, 9, 9, 9, 255, 0, 0, 0, 0, 9, 9, 9, 0, 9, 9, 9}, 2, 2};
  setup_single_layer("blades", "clouds.darkness=0.8");
  assert_ok(sward_set_cloud_map(fixture.field, &map));
  for (int i = 0; i < 2; i++, fixture.time_s += 3) {
    const double x_m = 1e6 * i + 3, z_m = -1.5 - i;
    assert_ok(sward_move_cloud_map(fixture.field, x_m, z_m, 8));
    const PlantList plants = generate_plants_in_square(x_m, 0, 20);
    assert_between(plants.count, 1000, 1e4);
    FOR_EACH_PLANT(plant, plants) {
      const double map_x_m = fmod(plant->root.x - x_m + 80, 8), map_z_m = fmod(plant->root.z - z_m + 80, 8);
      const double signed_distance_m = fmax(fabs(map_x_m - 6), fabs(map_z_m - 2)) - 2;
      if (signed_distance_m < -0.1) assert_between(plant->sun, 0.19, 0.21);
      if (signed_distance_m > 0.1 && map_x_m > 0.1 && map_z_m < 7.9) assert_between(plant->sun, 1, 1);
    }
    assert_succeeds(offscreen_recreate_backend(fixture.renderer, &fixture.error));
  }
  assert_ok(sward_set_cloud_map(fixture.field, nullptr));
  const PlantList plants = generate_plants_in_square(0, 0, 20);
  FOR_EACH_PLANT(plant, plants) { assert_between(plant->sun, 1, 1); }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_clouds_attenuate_only_sunlight_on_plants_props_and_turf),
      GPU_TEST(test_cloud_shadows_match_their_coverage_and_move_downwind),
      GPU_TEST(test_plants_and_turf_receive_the_same_cloud_shadow),
      GPU_TEST(test_cloud_map_is_positioned_repeats_and_survives_backend_recreation),
  };
  return RUN_GPU_TESTS(tests);
}
