/* Cross-tests the CPU queries against the instances that the GPU generates. */
#include "support/gpu/interaction.h"
#include "support/random_input.h"

#include <stdlib.h>

static GroundSample sample_rolling_terrain(double x_m, double z_m) {
  return (GroundSample){.height_m = (float)(2 * sin(x_m / 9) + 1.5 * cos(z_m / 7)), .mask = sin(x_m / 3) > -0.8};
}

static SwardGrassAt query_grass(SwardPoint point) {
  SwardGrassAt grass;
  assert_ok(sward_grass_at(fixture.field, point.x, point.z, &grass));
  return grass;
}

static const char *const VARYING_GROWTH_PARAMS =
    "field.growth=0.55 field.fine=0.3 field.wide=0.2 .growth.height=0.4 .growth.range=0,1";

TEST(test_ground_height_plant_height_and_wind_match_the_instances) {
  set_test_terrain(sample_rolling_terrain, SWARD_MAP_MASK);
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    const double x_m = is_blades(*form) ? 0 : 250000, z_m = -0.3 * x_m;
    setup_interactive_layer(*form, VARYING_GROWTH_PARAMS);
    set_look_params("wind.strength=1 wind.flutter=0 wind.steady=0.1 wind.gust=0.4 wind.size=4");
    const SwardPoint centre = {x_m, 0, z_m};
    apply_edit(make_stroke(SWARD_EDIT_CUT, centre, centre, 3));
    const PlantList plants = generate_plants_in_square(x_m, z_m, 20);
    double matching_height_count = 0, min_gust = 1, max_gust = 0;
    FOR_EACH_PLANT(plant, plants) {
      const SwardGrassAt grass = query_grass(plant->root);
      assert_between(plant->root.y - grass.ground_m, -0.005, 0.005);
      for (int i = 0; i < 2; i++) assert_between(plant->bend_rad[i] - grass.wind_rad[i], -0.02, 0.02);
      matching_height_count += fabsf(plant->height_m - grass.height_m) < 0.01f;
      min_gust = fmin(min_gust, grass.gust);
      max_gust = fmax(max_gust, grass.gust);
    }
    /* The highest-ranked 4 % of the instances are shortened by the density fade. */
    assert_between(matching_height_count / plants.count, 0.93, 1);
    assert_between(max_gust - min_gust, 0.5, 1);
  }
}

TEST(test_density_matches_the_instances) {
  set_test_terrain(sample_rolling_terrain, SWARD_MAP_MASK);
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_interactive_layer(*form, VARYING_GROWTH_PARAMS);
    set_look_params(".density=60");
    SwardEdit partial_removal = make_stroke(SWARD_EDIT_REMOVE, (SwardPoint){3, 0, -9}, (SwardPoint){5, 0, 9}, 2);
    partial_removal.strength = 0.6f;
    apply_edit(partial_removal);
    apply_edit(make_stroke(SWARD_EDIT_PLANT, (SwardPoint){-5, 0, 2}, (SwardPoint){-5, 0, 2}, 2));
    const PlantList plants = generate_plants_in_square(0, 0, 16);
    for (int block_index = 0; block_index < 16; block_index++) {
      const int block_row = block_index / 4;
      const double x_m = block_index % 4 * 4 - 8, z_m = block_row * 4 - 8;
      double expected = 0;
      for (int row = 0; row < 32; row++) {
        for (int column = 0; column < 32; column++)
          expected += query_grass((SwardPoint){x_m + (column + 0.5) / 8, 0, z_m + (row + 0.5) / 8}).density / 64;
      }
      assert_between(count_plants_in(plants, (SwardRect){x_m, z_m, x_m + 4, z_m + 4}), 0.92 * expected - 15,
                     1.08 * expected + 15);
    }
  }
}

static SwardProp *list_props(SwardRect area, uint32_t *count) {
  assert_ok(sward_list_props(fixture.field, area, ~0u, nullptr, 0, count));
  SwardProp *props = free_on_teardown(calloc(*count + 1, sizeof *props));
  assert_ok(sward_list_props(fixture.field, area, ~0u, props, *count, count));
  return props;
}

TEST(test_listed_props_match_the_instances_near_and_far_from_the_eye_and_the_origin) {
  const struct {
    double x_m, eye_distance_m, tolerance_m, min_count_ratio;
  } cases[] = {{0, 0, 0.005, 1}, {-2e6, 0, 0.005, 1}, {0, 250, 0.15, 0.97}};
  set_test_terrain(sample_rolling_terrain, 0);
  setup_prop_layer("rock", VARYING_GROWTH_PARAMS);
  set_look_params(
      ".density=0.5 .growth.floor=0.1 .height_jitter=0.5 .width_jitter=0.3 .root_depth=0.1 .reach=500 "
      "layers.1.form=props layers.1.mesh.name=pine layers.1.density=0.2 layers.1.reach=500 layers.1.root_depth=0.1");
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
    const SwardRect area = {cases[i].x_m - 15, -15, cases[i].x_m + 15, 15};
    OffscreenFrame params = make_top_down_view(cases[i].x_m + cases[i].eye_distance_m, 0, 40, 65536);
    const SwardCamera camera = make_top_down_view(cases[i].x_m, 0, 40, 1).frame.eye;
    params.camera = &camera;
    const PlantList instances = generate_plants(params);
    uint32_t count = 0, matching_count = 0;
    const SwardProp *props = list_props(area, &count);
    assert_between(count, 200, 1000);
    for (const SwardProp *prop = props; prop < props + count; prop++) {
      const SwardPlant *match = find_matching_plant(&(SwardPlant){.root = prop->root, .layer = prop->layer}, instances);
      if (!match) continue;
      assert_between(match->root.y - 0.1 - prop->root.y, -cases[i].tolerance_m, cases[i].tolerance_m);
      matching_count +=
          fabsf(match->height_m - prop->height_m) < 0.02f && fabsf(match->width_m / 2 - prop->girth_m) < 0.02f;
    }
    assert_between(matching_count, 0.97 * count, count);
    assert_between(count_plants_in(instances, area), cases[i].min_count_ratio * count,
                   count / cases[i].min_count_ratio);
  }
}

/* Fails unless the props that the CPU lists in a square of 30 m are the GPU's instances, with the same root height and
 * size. The density fade of the highest-ranked 4 % amplifies the rounding of GPU texture filtering, so those may differ
 * in size or be missing on one side. Returns the number of listed props. */
static uint32_t assert_listed_props_match_instances(double x_m, double z_m) {
  constexpr double SIZE_TOLERANCE_M = 0.03;
  constexpr double MIN_MATCHING_FRACTION = 0.93;
  const SwardRect area = {x_m - 15, z_m - 15, x_m + 15, z_m + 15};
  const PlantList instances = generate_plants_in_square(x_m, z_m, 32);
  uint32_t count = 0, matching_count = 0;
  const SwardProp *props = list_props(area, &count);
  for (const SwardProp *prop = props; prop < props + count; prop++) {
    const SwardPlant *match = find_matching_plant(&(SwardPlant){.root = prop->root}, instances);
    if (!match) continue;
    assert_between(match->root.y - prop->root.y, -0.005, 0.005);
    matching_count += fabsf(match->height_m - prop->height_m) < SIZE_TOLERANCE_M &&
                      fabsf(match->width_m / 2 - prop->girth_m) < SIZE_TOLERANCE_M;
  }
  assert_between(matching_count, MIN_MATCHING_FRACTION * count, count);
  assert_between(count_plants_in(instances, area), 0.97 * count, 1.03 * count);
  return count;
}

TEST(test_raster_height_matches_the_instances_for_each_triangulation) {
  constexpr int RASTER_SIZE = 16;
  static uint16_t heights[RASTER_SIZE * RASTER_SIZE];
  Random random = {3};
  for (size_t i = 0; i < ARRAY_LENGTH(heights); i++) heights[i] = (uint16_t)random_between(&random, 0, UINT16_MAX);
  SwardTerrain terrain = sward_terrain_default();
  terrain.height = (SwardRaster){.x_m = -21.3,
                                 .z_m = -14.9,
                                 .step_x_m = 3,
                                 .step_z_m = 2,
                                 .data = heights,
                                 .columns = RASTER_SIZE,
                                 .rows = RASTER_SIZE,
                                 .channels = 1,
                                 .type = SWARD_SAMPLE_U16,
                                 .scale = 2,
                                 .offset = -1};
  setup_single_layer("blades", "");
  for (terrain.split = SWARD_SPLIT_RISING; terrain.split <= SWARD_SPLIT_NONE; terrain.split++) {
    assert_ok(sward_set_terrain(fixture.field, &terrain));
    const PlantList plants = generate_plants_in_square(0, 0, 20);
    assert_true(plants.count > 1000);
    FOR_EACH_PLANT(plant, plants) { assert_between(plant->root.y - query_grass(plant->root).ground_m, -0.002, 0.002); }
  }
}

/* Each map varies smoothly over its whole range, along a different direction. */
static GroundSample sample_terrain_with_varying_maps(double x_m, double z_m) {
  return (GroundSample){.height_m = (float)(2 * sin(x_m / 4) * cos(z_m / 5)),
                        .mask = (float)(0.5 + 0.5 * sin(z_m / 3)),
                        .winter = (float)(0.5 + 0.5 * sin((x_m - z_m) / 4)),
                        .splat = {[2] = (float)(0.5 + 0.5 * sin((x_m + z_m) / 5))}};
}

TEST(test_terrain_maps_and_rules_select_the_same_props_on_cpu_and_gpu) {
  const struct {
    uint32_t maps;
    const char *params;
  } cases[] = {{SWARD_MAP_MASK, ""},
               {SWARD_MAP_SPLAT, ".rules.splat=b"},
               {SWARD_MAP_WINTER, ".gate.amount=1 .gate.range=0.6,0.7"},
               {0, ".rules.slope=0,20"},
               {0, ".rules.altitude=-0.5,5 .rules.altitude_blend=1"}};
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
    set_test_terrain(sample_terrain_with_varying_maps, cases[i].maps);
    setup_prop_layer("rock", cases[i].params);
    set_look_params(".density=1");
    /* Without the map or the rule there would be about 900. */
    assert_between(assert_listed_props_match_instances(0, 0), 150, 800);
  }
}

TEST(test_each_static_noise_selects_the_same_props_on_cpu_and_gpu) {
  const char *noise_params[] = {
      "field.growth=0.5 field.fine=0.5 field.fine_size=3", "field.growth=0.5 field.wide=0.5 field.wide_size=7",
      ".rules.drift=0,0.5 field.wide_size=4", ".rules.dryness=0,0.5 season.dry=0.5 field.wide_size=5"};
  const SwardPoint centres[] = {{0, 0, 0}, {-731.7, 0, 412.3}, {3e6, 0, -1e6}};
  for (size_t i = 0; i < ARRAY_LENGTH(noise_params); i++) {
    setup_prop_layer("rock", ".density=1 .growth.range=0,1 .growth.floor=0.1 .growth.height=0.5");
    set_look_params("%s", noise_params[i]);
    for (size_t k = 0; k < ARRAY_LENGTH(centres); k++)
      assert_between(assert_listed_props_match_instances(centres[k].x, centres[k].z), 150, 800);
  }
}

TEST(test_gust_noise_matches_the_instances_in_each_direction_and_after_a_day) {
  for (int direction_deg = 20; direction_deg < 360; direction_deg += 130) {
    setup_interactive_layer("blades",
                            ".density=2 wind.strength=1 wind.flutter=0 wind.steady=0.1 wind.gust=0.3 wind.size=5");
    set_look_params("wind.direction=%d", direction_deg);
    fixture.time_s += 86400;
    const PlantList plants = generate_plants_in_square(1e4 * direction_deg, -777.7, 24);
    float min_gust = 1, max_gust = 0;
    FOR_EACH_PLANT(plant, plants) {
      const SwardGrassAt grass = query_grass(plant->root);
      for (int i = 0; i < 2; i++) assert_between(plant->bend_rad[i] - grass.wind_rad[i], -0.02, 0.02);
      min_gust = fminf(min_gust, grass.gust);
      max_gust = fmaxf(max_gust, grass.gust);
    }
    assert_between(max_gust - min_gust, 0.5, 1);
  }
}

TEST(test_packed_size_decodes_within_half_float_precision) {
  const double sizes_m[][2] = {{0.02, 0.004}, {0.6, 0.04}, {3, 2}};
  for (size_t i = 0; i < ARRAY_LENGTH(sizes_m); i++) {
    const double height_m = sizes_m[i][0], width_m = sizes_m[i][1];
    setup_interactive_layer("cards", "");
    set_look_params(".height=%g .width=%g", height_m, width_m);
    const PlantList plants = generate_plants_in_square(0, 0, 8);
    uint32_t exact_count = 0;
    FOR_EACH_PLANT(plant, plants) {
      exact_count += fabs(plant->height_m / height_m - 1) < 0x1p-10 && fabs(plant->width_m / width_m - 1) < 0x1p-10;
    }
    assert_between(plants.count, 500, 1e4);
    /* The density fade shrinks the others. */
    assert_between(exact_count, 0.93 * plants.count, plants.count);
  }
}

/* The bends are small because the GPU limits large ones and the query does not. */
TEST(test_packed_bend_colour_and_sun_decode_within_the_quantisation_step) {
  const struct {
    double rgb[3], wind_direction_deg, wind_bend_rad;
  } cases[] = {{{0.002, 0.5, 1}, 45, 0.05}, {{1, 0, 0.25}, 160, 0.1}, {{0.3, 0.9, 0.01}, 290, 0.15}};
  assert_ok(sward_set_cloud_map(fixture.field, &(SwardImage){(const uint8_t[]){255, 0, 0, 0}, 1, 1}));
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
    const double *rgb = cases[i].rgb, darkness = 0.1 + 0.4 * (double)i;
    setup_interactive_layer("blades", "wind.strength=1 wind.gust=0 wind.flutter=0 .light.occlusion=0");
    set_look_params("wind.direction=%g wind.steady=%g clouds.darkness=%g", cases[i].wind_direction_deg,
                    cases[i].wind_bend_rad, darkness);
    for (const char *const *key = (const char *[]){"root", "tip", "pale", nullptr}; *key; key++)
      set_look_params(".colour.%s=%g,%g,%g", *key, rgb[0], rgb[1], rgb[2]);
    fixture.time_s += WIND_CONVERGENCE_S;
    const PlantList plants = generate_plants_in_square(0, 0, 4);

    FOR_EACH_PLANT(plant, plants) {
      const SwardGrassAt grass = query_grass(plant->root);
      /* A bend has 12 bits, and the sun and the square root of a colour have 8. */
      for (int axis = 0; axis < 2; axis++) assert_between(plant->bend_rad[axis] - grass.wind_rad[axis], -0.001, 0.001);
      for (int channel = 0; channel < 3; channel++)
        assert_between(sqrtf(plant->tip_colour[channel]) - sqrt(rgb[channel]), -1 / 255.0, 1 / 255.0);
      assert_between(plant->sun - (1 - darkness), -1 / 255.0, 1 / 255.0);
    }
    assert_between(plants.count, 200, 5000);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_ground_height_plant_height_and_wind_match_the_instances),
      GPU_TEST(test_density_matches_the_instances),
      GPU_TEST(test_listed_props_match_the_instances_near_and_far_from_the_eye_and_the_origin),
      GPU_TEST(test_raster_height_matches_the_instances_for_each_triangulation),
      GPU_TEST(test_terrain_maps_and_rules_select_the_same_props_on_cpu_and_gpu),
      GPU_TEST(test_each_static_noise_selects_the_same_props_on_cpu_and_gpu),
      GPU_TEST(test_gust_noise_matches_the_instances_in_each_direction_and_after_a_day),
      GPU_TEST(test_packed_size_decodes_within_half_float_precision),
      GPU_TEST(test_packed_bend_colour_and_sun_decode_within_the_quantisation_step),
  };
  return RUN_GPU_TESTS(tests);
}
