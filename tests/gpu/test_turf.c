/* Tests the turf beyond the draw distance, and the season parameters that it shares with plants. */
#include "support/gpu/fixture.h"

#include <string.h>

static constexpr float GROUND_ALBEDO[3] = {0.3f, 0.1f, 0.2f};

/* Returns `params` with GROUND_ALBEDO, and a light in which a pixel's value equals its albedo. */
static OffscreenFrame configure_albedo_view(OffscreenFrame params) {
  params.light = (SwardLight){.to_sun = {0, 1, 0}, .sky = {PI, PI, PI}, .ground = {PI, PI, PI}};
  memcpy(params.ground_albedo, GROUND_ALBEDO, sizeof GROUND_ALBEDO);
  return params;
}

/* Renders the ground from 100 to 300 m towards -z of `z_m`, and fails if any plant is visible. */
static LinearImage render_distant_turf(double z_m) {
  const LinearImage image =
      render_image(configure_albedo_view(offscreen_make_frame(&(CameraPose){{0, 30, z_m}, 0, -11, 10}, 32, 32)));
  assert_int_equal(count_plant_pixels(image), 0);
  return image;
}

static MeanColour measure_distant_turf(void) { return compute_mean_colour(render_distant_turf(0), PIXELS_GROUND); }

static void setup_dense_layer(const char *form) {
  setup_single_layer(form, is_blades(form) ? ".density=200 .reach=10" : ".density=20 .reach=10");
}

TEST(test_turf_has_the_colours_of_the_layer) {
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_dense_layer(*form);
    if (!is_blades(*form)) set_look_params(".atlas.colour=0");
    set_look_params(".light.occlusion=0 .colour.root=0.1,0.2,0.6 .colour.tip=0.1,0.2,0.6 .colour.pale=0.1,0.2,0.6");
    assert_false(colours_differ(measure_distant_turf().rgb, (float[]){0.1f, 0.2f, 0.6f}, 0.02f));
    set_look_params(".colour.gain=0.5");
    assert_false(colours_differ(measure_distant_turf().rgb, (float[]){0.05f, 0.1f, 0.3f}, 0.02f));
    set_look_params(".colour.dry=0.8,0.1,0.1 .dry.share=1");
    const MeanColour dry = measure_distant_turf();
    assert_true(dry.rgb[0] > 2 * dry.rgb[2]);
  }
}

TEST(test_high_height_variance_gives_no_negative_turf_colour) {
  setup_single_layer(
      "blades", ".density=400 .reach=10 .height_jitter=0.9 .clump.height=0.9 .light.occlusion=0 .colour.root=1,1,1");
  assert_between(measure_distant_turf().rgb[2], 0, 1);
}

TEST(test_denser_and_larger_plants_occlude_more_ground) {
  const char *changes[] = {"", ".density=2", ".height=1.2", ".width=0.08"};
  setup_single_layer("blades", ".density=1 .reach=10");
  float previous_blue = GROUND_ALBEDO[2];
  for (size_t i = 0; i < ARRAY_LENGTH(changes); i++) {
    set_look_params("%s", changes[i]);
    const float blue = measure_distant_turf().rgb[2];
    assert_between(blue, 0, previous_blue - 0.003);
    previous_blue = blue;
  }
}

TEST(test_ground_is_unchanged_without_plants) {
  const char *changes[] = {"turf.amount=0", ".density=0", ".rules.altitude=50,90", ".rules.slope=20,90"};
  for (size_t i = 0; i < ARRAY_LENGTH(changes); i++) {
    setup_dense_layer("blades");
    set_look_params("turf.shade=1 %s", changes[i]);
    assert_false(colours_differ(measure_distant_turf().rgb, GROUND_ALBEDO, 1e-4f));
  }
}

static GroundSample sample_terrain_with_mask_and_winter(double, double z_m) {
  return (GroundSample){.mask = z_m > 0, .winter = z_m > 1000};
}

TEST(test_turf_respects_the_mask_and_the_bounds) {
  SwardTerrain terrain = set_test_terrain(sample_terrain_with_mask_and_winter, SWARD_MAP_MASK);
  setup_dense_layer("blades");
  assert_false(colours_differ(compute_mean_colour(render_distant_turf(50), PIXELS_GROUND).rgb, GROUND_ALBEDO, 1e-4f));
  assert_true(colours_differ(compute_mean_colour(render_distant_turf(500), PIXELS_GROUND).rgb, GROUND_ALBEDO, 0.1f));
  terrain.bounds.min_z_m = 450;
  assert_ok(sward_set_terrain(fixture.field, &terrain));
  assert_false(colours_differ(compute_mean_colour(render_distant_turf(500), PIXELS_GROUND).rgb, GROUND_ALBEDO, 1e-4f));
}

TEST(test_ground_under_plants_is_darkened) {
  setup_single_layer("blades", ".density=100 .reach=10");
  const OffscreenFrame params = configure_albedo_view(make_perspective_view((SwardPoint){0, 2, 0}, 0, -90, 64));
  const float unshaded_luminance = compute_mean_colour(render_image(params), PIXELS_GROUND).luminance;
  set_look_params("turf.shade=0.8");
  assert_between(compute_mean_colour(render_image(params), PIXELS_GROUND).luminance / unshaded_luminance, 0.2, 0.7);
}

TEST(test_gusts_animate_the_turf) {
  setup_dense_layer("blades");
  set_look_params("wind.strength=1 wind.gust=0.5 wind.size=20 wind.speed=5 wind.sheen=0.5");
  const LinearImage previous = render_distant_turf(0);
  assert_between(get_changed_fraction(previous, render_distant_turf(0), 1e-5f), 0, 0);
  fixture.time_s += 4;
  assert_between(get_changed_fraction(previous, render_distant_turf(0), 0.005f), 0.1, 1);
}

static void assert_snow_colour(MeanColour mean, bool has_snow) {
  assert_between(mean.rgb[2] / mean.rgb[1], has_snow ? 0.95 : 0, has_snow ? 1.05 : 0.6);
  assert_between(mean.luminance, has_snow ? 0.5 : 0, has_snow ? 1 : 0.4);
}

TEST(test_global_or_mapped_winter_whitens_every_form_and_the_turf) {
  set_test_terrain(sample_terrain_with_mask_and_winter, SWARD_MAP_WINTER);
  const struct {
    double winter, z_m;
    bool has_snow;
  } cases[] = {{0, 500, false}, {1, 500, true}, {0, 2000, true}};
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_dense_layer(*form);
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
      set_look_params("season.snow_root=0.7,0.7,0.7 season.snow_tip=0.9,0.9,0.9 season.winter=%g", cases[i].winter);
      const OffscreenFrame near_view =
          configure_albedo_view(make_perspective_view((SwardPoint){0, 1.5, cases[i].z_m}, 0, -50, 48));
      assert_snow_colour(compute_mean_colour(render_image(near_view), PIXELS_PLANTS), cases[i].has_snow);
      assert_snow_colour(compute_mean_colour(render_distant_turf(cases[i].z_m), PIXELS_GROUND), cases[i].has_snow);
    }
  }
}

TEST(test_ground_under_winter_plants_is_snow) {
  setup_dense_layer("blades");
  set_look_params("season.snow_root=0.7,0.7,0.7 season.winter=1 turf.shade=1");
  assert_snow_colour(compute_mean_colour(render_image(configure_albedo_view(
                                             make_perspective_view((SwardPoint){0, 1.5, 0}, 0, -80, 48))),
                                         PIXELS_GROUND),
                     true);
}

static GroundSample sample_terrain_with_road(double x_m, double z_m) {
  return (GroundSample){.mask = fabs(x_m + 0.2 * z_m) > 1.2};
}

TEST(test_baked_turf_matches_per_pixel_turf_except_for_fine_noise) {
  set_test_terrain(sample_terrain_with_road, SWARD_MAP_MASK);
  for (const char *const *preset = (const char *[]){"meadow", "tufts", "winter", nullptr}; *preset; preset++) {
    assert_ok(sward_look_load_preset(fixture.look, *preset));
    set_look_params("layers.*.reach=1 layers.*.start=0");
    OffscreenFrame params = make_perspective_view((SwardPoint){1000.3, 25, -5000.6}, 170, -32, 96);
    const LinearImage baked = render_image(params);
    /* Turf is not baked behind the eye, so it is evaluated per pixel there. */
    const SwardCamera camera = params.frame.eye;
    params.frame.eye = make_perspective_view(camera.position, -10, 40, 96).frame.eye;
    params.camera = &camera;
    const LinearImage per_pixel = render_image(params);
    assert_between(get_changed_fraction(baked, per_pixel, 1e-5f), 0.6, 1);
    assert_between(
        get_changed_fraction(baked, per_pixel, 0.15f * compute_mean_colour(per_pixel, PIXELS_GROUND).luminance), 0,
        0.1);
    for (uint32_t row = 0; row < 96; row += 24)
      assert_between(compute_mean_colour(crop_rows(baked, row, row + 24), PIXELS_GROUND).luminance /
                         compute_mean_colour(crop_rows(per_pixel, row, row + 24), PIXELS_GROUND).luminance,
                     0.98, 1.02);
  }
}

/* Sets `layer_count` equal layers of blades, each with `density` plants per square metre. */
static void setup_equal_layers(uint32_t layer_count, double density) {
  setup_dense_layer("blades");
  assert_ok(sward_look_remove_layer(fixture.look, 0));
  for (uint32_t i = 0; i < layer_count; i++) set_look_params("layers.%u.form=blades", i);
  set_look_params("layers.*.density=%g layers.*.reach=10 layers.*.dry.patches=0 layers.*.dry.tips=0", density);
}

/* Stacks the layers in altitude ranges of 2 m, so that only `present_index` grows on the ground. */
static void stack_layer_altitudes(int present_index) {
  for (int i = 0; i < SWARD_MAX_LAYERS; i++)
    set_look_params("layers.%d.rules.altitude=%d,%d", i, 2 * (i - present_index) - 1, 2 * (i - present_index) + 1);
}

TEST(test_turf_shows_each_of_sixteen_layers) {
  setup_equal_layers(SWARD_MAX_LAYERS, 800);
  set_look_params("layers.*.rules.altitude_blend=0.5 layers.*.dry.share=0");
  for (int i = 0; i < SWARD_MAX_LAYERS; i++) {
    for (const char *const *name = (const char *[]){"root", "tip", "pale", nullptr}; *name; name++)
      set_look_params("layers.%d.colour.%s=0.05,0.5,%g", i, *name, 0.05 * (i + 1));
  }
  for (int i = 0; i < SWARD_MAX_LAYERS; i += 3) {
    stack_layer_altitudes(i);
    const MeanColour mean = measure_distant_turf();
    assert_between(mean.rgb[2] / mean.rgb[1], 0.1 * (i + 1) - 0.02, 0.1 * (i + 1) + 0.02);
  }
  /* A species in a region of its own shows, however sparse it is next to the others. */
  set_look_params("layers.15.density=20");
  assert_true(colours_differ(measure_distant_turf().rgb, GROUND_ALBEDO, 0.01f));
}

TEST(test_layers_that_share_a_density_look_like_one_layer) {
  setup_equal_layers(1, 400);
  const MeanColour single = measure_distant_turf();
  setup_equal_layers(10, 40);
  assert_between(measure_distant_turf().luminance / single.luminance, 0.99, 1.01);
}

static GroundSample sample_terrain_with_distant_maps(double x_m, double z_m) {
  return (GroundSample){.mask = z_m > -20000 || x_m > 0, .splat = {z_m > -60000}};
}

TEST(test_turf_follows_the_mask_and_the_splat_at_any_distance) {
  set_test_terrain(sample_terrain_with_distant_maps, SWARD_MAP_MASK | SWARD_MAP_SPLAT);
  setup_single_layer("blades", ".density=200 .reach=10 .rules.splat=r");
  const struct {
    double x_m, z_m;
    bool has_turf;
  } cases[] = {{-5000, -12000, true}, {-5000, -30000, false}, {5000, -30000, true}, {20000, -90000, false}};
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
    /* The main camera stays at the origin, and a second one looks at the distant ground. */
    OffscreenFrame params = configure_albedo_view(make_perspective_view((SwardPoint){0, 3000, 0}, 0, -20, 16));
    const SwardCamera camera = make_top_down_view(cases[i].x_m, cases[i].z_m, 100, 16).frame.eye;
    params.camera = &camera;
    const MeanColour mean = compute_mean_colour(render_image(params), PIXELS_GROUND);
    assert_int_equal(colours_differ(mean.rgb, GROUND_ALBEDO, 1e-3f), cases[i].has_turf);
  }
}

TEST(test_thatch_varies_the_near_ground_and_preserves_its_luminance) {
  setup_single_layer("blades", ".density=200 .height=0.3 turf.shade=1 turf.thatch=0");
  const OffscreenFrame near_view = configure_albedo_view(make_top_down_view(0, 0, 0.5f, 256));
  const OffscreenFrame far_view = configure_albedo_view(make_top_down_view(0, 0, 2, 64));
  const LinearImage near_image = render_image(near_view), far_image = render_image(far_view);
  set_look_params("turf.thatch=1");
  const LinearImage thatched_image = render_image(near_view);
  const float luminance = compute_mean_colour(near_image, PIXELS_GROUND).luminance;
  uint32_t straw_count = 0;
  for (size_t i = 0; i < get_pixel_count(near_image); i++)
    straw_count += thatched_image.pixels[i][1] > near_image.pixels[i][1] + 0.3f * luminance;
  assert_between(straw_count / (double)get_pixel_count(near_image), 0.05, 0.4);
  assert_between(compute_mean_colour(thatched_image, PIXELS_GROUND).luminance / luminance, 0.85, 1.15);
  assert_between(get_changed_fraction(far_image, render_image(far_view), 1e-4f), 0, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_turf_has_the_colours_of_the_layer),
      GPU_TEST(test_high_height_variance_gives_no_negative_turf_colour),
      GPU_TEST(test_denser_and_larger_plants_occlude_more_ground),
      GPU_TEST(test_ground_is_unchanged_without_plants),
      GPU_TEST(test_turf_respects_the_mask_and_the_bounds),
      GPU_TEST(test_ground_under_plants_is_darkened),
      GPU_TEST(test_gusts_animate_the_turf),
      GPU_TEST(test_baked_turf_matches_per_pixel_turf_except_for_fine_noise),
      GPU_TEST(test_global_or_mapped_winter_whitens_every_form_and_the_turf),
      GPU_TEST(test_ground_under_winter_plants_is_snow),
      GPU_TEST(test_turf_shows_each_of_sixteen_layers),
      GPU_TEST(test_layers_that_share_a_density_look_like_one_layer),
      GPU_TEST(test_turf_follows_the_mask_and_the_splat_at_any_distance),
      GPU_TEST(test_thatch_varies_the_near_ground_and_preserves_its_luminance),
  };
  return RUN_GPU_TESTS(tests);
}
