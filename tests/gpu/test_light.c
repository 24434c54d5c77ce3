/* Tests the built-in lighting: sun, fog, and received and cast shadows. */
#include "support/gpu/fixture.h"

#include <string.h>

static constexpr int IMAGE_PX = 96;

static OffscreenFrame make_sunlit_view(double heading_deg, double elevation_deg) {
  OffscreenFrame params = make_perspective_view((SwardPoint){0, 1.5, 0}, 0, -45, IMAGE_PX);
  params.light = (SwardLight){.sun = {3, 3, 3}};
  offscreen_set_sun_direction(&params, heading_deg, elevation_deg);
  return params;
}

static float render_mean_luminance(OffscreenFrame params, PixelClass pixel_class) {
  return compute_mean_colour(render_image(params), pixel_class).luminance;
}

TEST(test_cards_are_lit_with_the_ground_normal) {
  setup_single_layer("cards", ".reach=12 turf.amount=0");
  const LinearImage high_sun = render_image(make_sunlit_view(0, 60));
  for (int heading = 90; heading < 360; heading += 90)
    assert_between(get_changed_fraction(high_sun, render_image(make_sunlit_view(heading, 60)), 1e-3f), 0, 0);
  const LinearImage low_sun = render_image(make_sunlit_view(0, 20));
  const float ground_ratio =
      compute_mean_colour(low_sun, PIXELS_GROUND).luminance / compute_mean_colour(high_sun, PIXELS_GROUND).luminance;
  assert_between(compute_mean_colour(low_sun, PIXELS_PLANTS).luminance /
                     compute_mean_colour(high_sun, PIXELS_PLANTS).luminance / ground_ratio,
                 0.99, 1.01);
}

TEST(test_dome_normals_brighten_the_sunward_side_of_a_tuft) {
  setup_single_layer("tufts", ".light.dome=0.6");
  const SwardPlant plant = isolate_plant();
  OffscreenFrame params = make_top_down_view(plant.root.x, plant.root.z, 1.6f, IMAGE_PX);
  params.light = make_sunlit_view(180, 30).light;
  const LinearImage image = render_image(params);
  const float sunward_luminance = compute_mean_colour(crop_rows(image, 0, IMAGE_PX / 2), PIXELS_PLANTS).luminance;
  assert_between(compute_mean_colour(crop_rows(image, IMAGE_PX / 2, IMAGE_PX), PIXELS_PLANTS).luminance /
                     sunward_luminance,
                 0, 0.6);
}

TEST(test_backlit_blades_transmit_light) {
  setup_single_layer("blades", ".density=30 .reach=12 .light.relief=0.8");
  float luminance_gains[2];
  for (int is_sun_behind_eye = 0; is_sun_behind_eye < 2; is_sun_behind_eye++) {
    OffscreenFrame params = make_perspective_view((SwardPoint){0, 1, 0}, 0, -15, IMAGE_PX);
    params.light = make_sunlit_view(180 * is_sun_behind_eye, 20).light;
    set_look_params(".light.translucency=0");
    const float opaque_luminance = render_mean_luminance(params, PIXELS_PLANTS);
    set_look_params(".light.translucency=1");
    luminance_gains[is_sun_behind_eye] = render_mean_luminance(params, PIXELS_PLANTS) - opaque_luminance;
  }
  assert_between(luminance_gains[0], 0.02, 1);
  assert_between(luminance_gains[1], 0, luminance_gains[0] / 3);
}

TEST(test_fog_matches_the_documented_formula) {
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_single_layer(*form, "");
    const SwardPlant plant = isolate_plant();
    OffscreenFrame params = make_side_view(&plant, 0, IMAGE_PX);
    const SwardPoint camera_position = {plant.root.x + 12, 0, plant.root.z + 16};
    params.frame.eye =
        camera_create_sun_orthographic(camera_position, (float[]){0.6f, 0, 0.8f}, 1.6f, 21, 19, IMAGE_PX);
    const MeanColour unfogged = compute_mean_colour(render_image(params), PIXELS_PLANTS);
    const float fog[3] = {0.9f, 0.5f, 0.7f};
    memcpy(params.light.fog, fog, sizeof fog);
    params.light.fog_start_m = 10;
    params.light.fog_end_m = 50;
    params.light.fog_density = 0.02f;
    const MeanColour fogged = compute_mean_colour(render_image(params), PIXELS_PLANTS);
    const double transmittance = 0.75 * exp(-0.02 * 20);
    for (int i = 0; i < 3; i++)
      assert_between(fogged.rgb[i] - (unfogged.rgb[i] * transmittance + fog[i] * (1 - transmittance)), -0.01, 0.01);
  }
}

static OffscreenFrame make_occluded_view(float occluder_distance_m) {
  OffscreenFrame params = make_sunlit_view(0, 90);
  params.shadow = (OffscreenShadow){.width_m = 30, .occluder_distance_m = occluder_distance_m};
  return params;
}

TEST(test_blades_and_tufts_sample_shadows_along_their_length) {
  for (size_t form_index = 0; form_index < 2; form_index++) {
    setup_single_layer(GRASS_FORMS[form_index], ".light.occlusion=0 .colour.root=0.1,0.3,0.04");
    const SwardPlant plant = isolate_plant();
    OffscreenFrame params = make_side_view(&plant, get_bend_heading_rad(&plant), 256);
    params.light = make_occluded_view(0).light;
    const LinearImage unshadowed = render_image(params);
    params.shadow = (OffscreenShadow){plant.root, 10, 0.15f};
    const LinearImage shadowed = render_image(params);
    const uint32_t row_ranges[2][2] = {{0, 70}, {124, 128}};
    for (int is_below_occluder = 0; is_below_occluder < 2; is_below_occluder++) {
      const float visibility =
          compute_mean_colour(crop_rows(shadowed, row_ranges[is_below_occluder][0], row_ranges[is_below_occluder][1]),
                              PIXELS_PLANTS)
              .luminance /
          compute_mean_colour(crop_rows(unshadowed, row_ranges[is_below_occluder][0], row_ranges[is_below_occluder][1]),
                              PIXELS_PLANTS)
              .luminance;
      assert_between(visibility, is_below_occluder ? 0 : 0.95, is_below_occluder ? 0.25 : 1);
    }
  }
}

TEST(test_cards_sample_shadows_at_their_root) {
  setup_single_layer("cards", ".reach=12 .light.root_lift=0.06");
  assert_between(render_mean_luminance(make_occluded_view(0.15f), PIXELS_PLANTS), 0, 0);
  set_look_params(".light.root_lift=0.25");
  const float unshadowed = render_mean_luminance(make_sunlit_view(0, 90), PIXELS_PLANTS);
  assert_true(unshadowed > 0.05f);
  assert_between(render_mean_luminance(make_occluded_view(0.15f), PIXELS_PLANTS) / unshadowed, 0.999, 1.001);
}

TEST(test_shadow_tint_is_equal_on_plants_and_ground) {
  const float tint[3] = {0.2f, 0.35f, 0.5f};
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_single_layer(*form, ".reach=12 shadow.tint=0.2,0.35,0.5");
    for (int amount = 0; amount < 2; amount++) {
      set_look_params("turf.amount=%d", amount);
      const LinearImage unshadowed = render_image(make_sunlit_view(0, 90)),
                        shadowed = render_image(make_occluded_view(5));
      for (PixelClass pixel_class = PIXELS_GROUND; pixel_class <= PIXELS_PLANTS; pixel_class++)
        for (int i = 0; i < 3; i++)
          assert_between(compute_mean_colour(shadowed, pixel_class).rgb[i] /
                             compute_mean_colour(unshadowed, pixel_class).rgb[i] / tint[i],
                         0.99, 1.01);
    }
  }
}

/* Returns the plants of a shadow view centred on `x_m`. The sun is overhead, so casters are at the plants' positions.
 */
static PlantList generate_shadow_casters(double x_m) {
  OffscreenFrame params = make_top_down_view(0, 0, 100, 4096);
  offscreen_set_sun_direction(&params, 0, 90);
  params.shadow = (OffscreenShadow){.centre = {x_m, 0, 0}, .width_m = 100};
  generate_plants(params);
  return read_view_plants(SWARD_VIEW_SHADOW, params.frame.eye.position);
}

TEST(test_shadow_mode_sets_the_caster_distance) {
  for (size_t form_index = 0; form_index < 2; form_index++) {
    setup_single_layer(GRASS_FORMS[form_index], ".reach=40 .cast=contact .cast_reach=10");
    assert_false(sward_casts_shadows(fixture.field));
    assert_int_equal(generate_shadow_casters(0).count, 0);
    set_look_params(".cast=near");
    assert_true(sward_casts_shadows(fixture.field));
    assert_between(get_max_root_distance_m(generate_shadow_casters(0)), 9, 10);
    set_look_params(".cast=all");
    assert_between(get_max_root_distance_m(generate_shadow_casters(0)), 38, 40);
  }
}

TEST(test_cards_cast_no_shadows) {
  setup_single_layer("tufts", ".reach=20 layers.1.form=cards layers.*.cast=all");
  const PlantList casters = generate_shadow_casters(0);
  assert_true(casters.count > 1000);
  FOR_EACH_PLANT(plant, casters) { assert_int_equal(plant->layer, 0); }
}

TEST(test_casters_fade_with_distance_from_the_eye) {
  setup_single_layer("tufts", ".reach=20 .fade=0.5 .cast=all");
  const PlantList casters = generate_shadow_casters(25), visible = read_view_plants(SWARD_VIEW_COLOUR, casters.eye);
  assert_int_equal(casters.count, visible.count);
  FOR_EACH_PLANT(plant, visible) {
    const SwardPlant *caster = find_matching_plant(plant, casters);
    assert_true(caster && caster->height_m == plant->height_m);
  }
}

/* Returns the mean image row of the shadow of an isolated plant, with the sun towards -x and +z at the top. */
static double get_mean_shadow_row(const SwardPlant *plant) {
  OffscreenFrame params = make_top_down_view(plant->root.x + 1.1, plant->root.z, 1.2f, IMAGE_PX);
  params.light = make_sunlit_view(270, 20).light;
  const float lit_luminance = render_mean_luminance(params, PIXELS_GROUND);
  params.shadow = (OffscreenShadow){.centre = plant->root, .width_m = 3};
  const LinearImage image = render_image(params);
  double weighted_row_sum = 0, shadow_sum = 0;
  for (uint32_t row = 0; row < IMAGE_PX; row++) {
    const double shadow_fraction =
        1 - compute_mean_colour(crop_rows(image, row, row + 1), PIXELS_GROUND).luminance / lit_luminance;
    weighted_row_sum += shadow_fraction * row;
    shadow_sum += shadow_fraction;
  }
  assert_between(shadow_sum, 0.5, IMAGE_PX / 2.0);
  return weighted_row_sum / shadow_sum;
}

TEST(test_shadows_move_with_the_wind) {
  for (size_t form_index = 0; form_index < 2; form_index++) {
    setup_single_layer(GRASS_FORMS[form_index],
                       ".cast=all .lean=0 turf.amount=0 wind.direction=0 wind.steady=0.6 wind.gust=0 wind.flutter=0");
    const SwardPlant plant = isolate_plant();
    const double windless_row = get_mean_shadow_row(&plant);
    set_look_params("wind.strength=1");
    fixture.time_s += WIND_CONVERGENCE_S;
    assert_between(get_mean_shadow_row(&plant) - windless_row, 4, IMAGE_PX / 2.0);
  }
}

TEST(test_leaf_has_no_self_shadowing) {
  const char *single_leaf_params[] = {".cast=all .lean=0.3", ".cast=all .lean=0.3 .tuft.cards=1"};
  for (size_t form_index = 0; form_index < 2; form_index++) {
    setup_single_layer(GRASS_FORMS[form_index], single_leaf_params[form_index]);
    const SwardPlant plant = isolate_plant();
    for (int heading_index = 0; heading_index < 8; heading_index++) {
      OffscreenFrame params = make_side_view(&plant, get_bend_heading_rad(&plant), IMAGE_PX);
      params.light = make_sunlit_view(45 * heading_index, 35).light;
      const float unshadowed = render_mean_luminance(params, PIXELS_PLANTS);
      params.shadow = (OffscreenShadow){.centre = plant.root, .width_m = heading_index % 2 ? 3 : 12};
      assert_between(render_mean_luminance(params, PIXELS_PLANTS) / unshadowed, 0.95, 1.001);
    }
  }
}

TEST(test_every_side_of_a_backlit_tuft_transmits_light) {
  setup_single_layer("tufts", ".light.dome=0.6 .light.translucency=1 .light.occlusion=0");
  const SwardPlant plant = isolate_plant();
  OffscreenFrame params = make_side_view(&plant, 0, IMAGE_PX);
  params.light = (SwardLight){.sun = {3, 3, 3}, .to_sun = {0, 0.1f, -0.995f}};
  const LinearImage image = render_image(params);
  const float mean_green = compute_mean_colour(image, PIXELS_PLANTS).rgb[1];
  uint32_t dark_count = 0;
  for (size_t i = 0; i < get_pixel_count(image); i++)
    dark_count += is_plant_pixel(image, i) && image.pixels[i][1] < 0.1f * mean_green;
  assert_between(mean_green, 0.05, 2);
  assert_between(dark_count, 0, 0.02 * count_plant_pixels(image));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_cards_are_lit_with_the_ground_normal),
      GPU_TEST(test_dome_normals_brighten_the_sunward_side_of_a_tuft),
      GPU_TEST(test_backlit_blades_transmit_light),
      GPU_TEST(test_fog_matches_the_documented_formula),
      GPU_TEST(test_blades_and_tufts_sample_shadows_along_their_length),
      GPU_TEST(test_cards_sample_shadows_at_their_root),
      GPU_TEST(test_shadow_tint_is_equal_on_plants_and_ground),
      GPU_TEST(test_shadow_mode_sets_the_caster_distance),
      GPU_TEST(test_cards_cast_no_shadows),
      GPU_TEST(test_casters_fade_with_distance_from_the_eye),
      GPU_TEST(test_shadows_move_with_the_wind),
      GPU_TEST(test_leaf_has_no_self_shadowing),
      GPU_TEST(test_every_side_of_a_backlit_tuft_transmits_light),
  };
  return RUN_GPU_TESTS(tests);
}
