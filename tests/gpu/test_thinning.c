/* Tests that thinning, LOD and the instance budget are continuous and leave no region empty. */
#include "support/gpu/fixture.h"

#include <stdlib.h>

static constexpr int SCREEN_PX = 540;

/* A height change in one step is visible if it exceeds both one pixel and this fraction of the full height. */
static constexpr double MAX_HEIGHT_STEP_FRACTION = 0.25;

static bool is_in_view(const OffscreenFrame *params, const SwardPlant *plant) {
  float clip_from_root[16];
  camera_get_clip_from_local(&params->frame.eye, plant->root, clip_from_root);
  return fmaxf(fabsf(clip_from_root[12]), fabsf(clip_from_root[13])) < 0.95f * clip_from_root[15];
}

/* Fails if the height or LOD of a visible plant changes abruptly between `plants` and `others`. Returns the number of
 * visible plants that are missing from `others`. */
static uint32_t assert_no_popping(const OffscreenFrame *params, PlantList plants, PlantList others) {
  /* A card has the same geometry at LODs 0 to 2. */
  const float min_distinct_lod = sward_look_layer_form(fixture.look, 0) == SWARD_FORM_CARDS ? 2 : 0;
  uint32_t missing_count = 0;
  FOR_EACH_PLANT(plant, plants) {
    if (!is_in_view(params, plant)) continue;
    const double pixel_m = get_distance_m(plant->root, plants.eye) * 2 * tan(PI / 6) / SCREEN_PX;
    const SwardPlant missing_plant = {.detail = plant->detail}, *match = find_matching_plant(plant, others);
    missing_count += !match;
    if (!match) match = &missing_plant;
    assert_between(fabsf(plant->height_m - match->height_m), 0, fmax(pixel_m, MAX_HEIGHT_STEP_FRACTION * 0.6));
    assert_between(fabsf(fmaxf(plant->detail, min_distinct_lod) - fmaxf(match->detail, min_distinct_lod)), 0, 0.1);
  }
  return missing_count;
}

static void setup_thinned_layer(const char *form) {
  setup_single_layer(form, is_blades(form) ? ".density=40 .width=0.014 .thin_px=2.5 .widen=24 .blend_px=24 .reach=40"
                                           : ".density=4 .thin_px=30 .widen=3 .reach=40");
}

static void assert_no_popping_along_camera_path(void) {
  PlantList previous = {};
  uint32_t added_count = 0, removed_count = 0;
  for (int step = 0; step < 24; step++) {
    const SwardPoint eye = {0.01 * step, 1.7 + 0.005 * step, -0.02 * abs(step - 12)};
    const OffscreenFrame params = make_perspective_view(eye, 10, -15, SCREEN_PX);
    const PlantList current = generate_plants(params);
    if (step > 0) added_count += assert_no_popping(&params, current, previous);
    removed_count += assert_no_popping(&params, previous, current);
    previous = current;
  }
  assert_between(added_count, 5, previous.count);
  assert_between(removed_count, 5, previous.count);
}

TEST(test_thinning_is_continuous_under_camera_motion) {
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_thinned_layer(*form);
    assert_no_popping_along_camera_path();
  }
}

static GroundSample sample_bumpy_terrain(double x_m, double z_m) {
  return (GroundSample){.height_m = (float)(0.5 * sin(x_m / 1.7) * sin(z_m / 2.3))};
}

TEST(test_thinning_is_continuous_on_uneven_terrain) {
  SwardTerrain terrain = set_test_terrain(sample_bumpy_terrain, 0);
  terrain.occludes = false;
  assert_ok(sward_set_terrain(fixture.field, &terrain));
  setup_thinned_layer("blades");
  set_look_params(".density=300");
  assert_no_popping_along_camera_path();
}

TEST(test_thinning_is_continuous_under_quality_changes) {
  const OffscreenFrame params = make_perspective_view((SwardPoint){0, 1.7, 0}, 10, -15, SCREEN_PX);
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_thinned_layer(*form);
    uint32_t previous_count = 0;
    for (int halves = 0; halves <= 6; halves++) {
      assert_ok(sward_set_quality(fixture.field, fmaxf(0.5f * (float)halves - 0.005f, 0)));
      const PlantList lower = generate_plants(params);
      assert_ok(sward_set_quality(fixture.field, fminf(0.5f * (float)halves + 0.005f, SWARD_QUALITY_ULTRA)));
      const PlantList higher = generate_plants(params);
      assert_no_popping(&params, higher, lower);
      assert_int_equal(assert_no_popping(&params, lower, higher), 0);
      assert_true(higher.count > previous_count);
      previous_count = higher.count;
    }
  }
}

/* The eye's resolution sweeps a plant through every LOD, while a second camera renders it from nearby. */
TEST(test_lod_transitions_do_not_pop) {
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_single_layer(*form, is_blades(*form) ? ".width=0.2 .lean=1" : ".lean=0.5");
    const SwardPlant plant = isolate_plant();
    OffscreenFrame params = make_side_view(&plant, get_bend_heading_rad(&plant) + 0.7, 96);
    const SwardCamera close_camera = params.frame.eye;
    params.camera = &close_camera;
    float first_and_last_lod[2] = {3, 0};
    LinearImage previous = {};
    for (int step = 0; step < 240; step++) {
      params.frame.eye =
          make_orthographic_camera(plant.root, (float[]){0, 1, 0}, 100, 5, (uint32_t)(1000 * pow(1.0175, step)));
      const LinearImage image = render_image(params);
      if (step % 239 == 0)
        first_and_last_lod[step > 0] =
            find_matching_plant(&plant, read_view_plants(SWARD_VIEW_COLOUR, plant.root))->detail;
      uint32_t changed_count = 0;
      for (size_t i = 0; i < get_pixel_count(previous); i++)
        changed_count += is_plant_pixel(image, i) != is_plant_pixel(previous, i);
      assert_between(changed_count, 0, 0.15 * count_plant_pixels(image));
      previous = image;
    }
    assert_true(first_and_last_lod[0] == 0 && first_and_last_lod[1] == 3);
  }
}

TEST(test_distant_tufts_have_fewer_cards) {
  setup_single_layer("tufts", ".tuft.cards=6 .tuft.fan_px=30");
  double triangles_per_plant[3];
  const uint32_t heights_px[] = {8, 22, 50};
  for (size_t i = 0; i < 3; i++) {
    SwardCounts counts;
    generate_plants(make_top_down_view(0, 0, 6, 10 * heights_px[i]));
    assert_succeeds(offscreen_read_plants(fixture.renderer, SWARD_VIEW_COLOUR, &counts, nullptr, &fixture.error));
    triangles_per_plant[i] = (double)counts.triangles / counts.plants;
  }
  assert_true(triangles_per_plant[0] == 2 && triangles_per_plant[1] == 6 && triangles_per_plant[2] == 12);
}

/* Returns the sum of the plant widths per square metre of `area`. */
static double get_width_density_in(PlantList plants, SwardRect area) {
  double sum = 0;
  FOR_EACH_PLANT(plant, plants) { sum += is_plant_in(plant, area) * (double)plant->width_m; }
  return sum / ((area.max_x_m - area.min_x_m) * (area.max_z_m - area.min_z_m));
}

TEST(test_width_compensation_preserves_coverage) {
  setup_single_layer("cards", ".density=50 .width=0.1 .widen=20 .thin_px=8");
  const SwardRect area = {-8, -8, 8, 8};
  const PlantList unthinned = generate_plants_in_square(0, 0, 16),
                  thinned = generate_plants(make_top_down_view(0, 0, 16, 320));
  assert_between(get_density_in(thinned, area) / get_density_in(unthinned, area), 0.2, 0.35);
  assert_between(get_width_density_in(thinned, area) / get_width_density_in(unthinned, area), 0.9, 1.1);
}

TEST(test_exceeding_the_budget_thins_uniformly_and_is_reported) {
  setup_single_layer("blades", ".density=20 .width=0.005 layers.1.form=cards layers.1.density=2 layers.1.thin_px=0.1");
  assert_ok(sward_set_quality(fixture.field, SWARD_QUALITY_LOW));
  generate_plants_in_square(0, 0, 32);
  assert_true(sward_stats(fixture.field).kept_share == 1);

  set_look_params(".density=5000 layers.1.density=500");
  const PlantList plants = generate_plants_in_square(0, 0, 32);
  assert_between(sward_stats(fixture.field).kept_share, 0.001, 0.5);
  const double mean_density = get_density_in(plants, (SwardRect){-16, -16, 16, 16});
  assert_between(mean_density, 10, 1000);
  for (int square_index = 0; square_index < 64; square_index++) {
    const int x = square_index % 8 * 4 - 16, z = square_index / 8 * 4 - 16;
    assert_between(get_density_in(plants, (SwardRect){x, z, x + 4, z + 4}) / mean_density, 0.9, 1.1);
  }
  double card_count = 0;
  FOR_EACH_PLANT(plant, plants) { card_count += plant->layer; }
  assert_between(card_count / plants.count, 0.03, 0.3);
}

TEST(test_adjacent_layers_cross_fade_with_constant_coverage) {
  setup_single_layer("cards", ".density=32 .thin_px=12 .reach=30 .fade=0.4");
  const PlantList near_layer = generate_plants(make_top_down_view(0, 0, 70, 700));
  assert_between(get_max_root_distance_m(near_layer), 29, 30);
  set_look_params(".reach=60 .start=30");
  const PlantList far_layer = generate_plants(make_top_down_view(0, 0, 70, 700));
  FOR_EACH_PLANT(plant, far_layer) { assert_between(hypot(plant->root.x, plant->root.z), 18, 60); }
  const double full_width_density = get_width_density_in(near_layer, (SwardRect){-10, -10, 10, 10});
  for (int x = 12; x < 34; x += 2) {
    const SwardRect area = {x, -8, x + 2, 8};
    assert_between((get_width_density_in(near_layer, area) + get_width_density_in(far_layer, area)) /
                       full_width_density,
                   0.9, 1.1);
  }
}

static GroundSample sample_embankment_terrain(double, double z_m) {
  return (GroundSample){.height_m = (float)fmax(0.5 * (-z_m - 20), 0)};
}

TEST(test_grazing_angle_thinning_does_not_apply_to_a_facing_slope) {
  setup_single_layer("blades", ".density=300 .width=0.015 .thin_px=2 .widen=24");
  const OffscreenFrame params = make_perspective_view((SwardPoint){0, 1.7, 0}, 0, 0, 1080);
  const SwardRect at_eye_height = {-8, -25, 8, -22};
  const double grazing_density = get_density_in(generate_plants(params), at_eye_height);
  set_test_terrain(sample_embankment_terrain, 0);
  const double facing_density = get_density_in(generate_plants(params), at_eye_height);
  /* The same distance, viewed from straight above. */
  const SwardTerrain flat_terrain = sward_terrain_default();
  assert_ok(sward_set_terrain(fixture.field, &flat_terrain));
  const double top_down_density = get_density_in(
      generate_plants(make_perspective_view((SwardPoint){0, 23.5, 0}, 0, -90, 1080)), (SwardRect){-4, -4, 4, 4});
  assert_between(facing_density / top_down_density, 0.8, 1.05);
  assert_between(grazing_density / top_down_density, 0.05, 0.4);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_thinning_is_continuous_under_camera_motion),
      GPU_TEST(test_thinning_is_continuous_on_uneven_terrain),
      GPU_TEST(test_thinning_is_continuous_under_quality_changes),
      GPU_TEST(test_lod_transitions_do_not_pop),
      GPU_TEST(test_distant_tufts_have_fewer_cards),
      GPU_TEST(test_grazing_angle_thinning_does_not_apply_to_a_facing_slope),
      GPU_TEST(test_width_compensation_preserves_coverage),
      GPU_TEST(test_exceeding_the_budget_thins_uniformly_and_is_reported),
      GPU_TEST(test_adjacent_layers_cross_fade_with_constant_coverage),
  };
  return RUN_GPU_TESTS(tests);
}
