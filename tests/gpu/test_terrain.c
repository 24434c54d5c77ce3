/* Tests that plants are placed on the terrain, and only where its maps and the layer's rules allow. */
#include "support/gpu/fixture.h"
#include "support/random_input.h"

static constexpr int RASTER_SIZE = 41;
static constexpr double RASTER_STEP_M[2] = {8, 5};
static constexpr double RASTER_ORIGIN_M[2] = {-161.3, -98.9};

static double interpolate_raster_height(const float *heights, SwardSplit split, SwardPoint position) {
  const double x = (position.x - RASTER_ORIGIN_M[0]) / RASTER_STEP_M[0],
               z = (position.z - RASTER_ORIGIN_M[1]) / RASTER_STEP_M[1];
  const double u = x - floor(x), v = z - floor(z);
  const float *cell = heights + (size_t)z * RASTER_SIZE + (size_t)x;
  const double h00 = cell[0], h10 = cell[1], h01 = cell[RASTER_SIZE], h11 = cell[RASTER_SIZE + 1];
  if (split == SWARD_SPLIT_NONE) return (h00 + (h10 - h00) * u) * (1 - v) + (h01 + (h11 - h01) * u) * v;
  if (split == SWARD_SPLIT_FALLING)
    return u > v ? h00 + (h10 - h00) * u + (h11 - h10) * v : h00 + (h01 - h00) * v + (h11 - h01) * u;
  return u + v < 1 ? h00 + (h10 - h00) * u + (h01 - h00) * v : h11 + (h01 - h11) * (1 - u) + (h10 - h11) * (1 - v);
}

TEST(test_roots_are_on_the_triangles_of_a_steep_coarse_raster) {
  static float heights[RASTER_SIZE * RASTER_SIZE];
  Random random = {1};
  for (size_t i = 0; i < ARRAY_LENGTH(heights); i++) heights[i] = (float)random_between(&random, 1500, 1510);
  SwardTerrain terrain = sward_terrain_default();
  terrain.height = (SwardRaster){.x_m = RASTER_ORIGIN_M[0],
                                 .z_m = RASTER_ORIGIN_M[1],
                                 .step_x_m = RASTER_STEP_M[0],
                                 .step_z_m = RASTER_STEP_M[1],
                                 .data = heights,
                                 .columns = RASTER_SIZE,
                                 .rows = RASTER_SIZE,
                                 .channels = 1,
                                 .type = SWARD_SAMPLE_F32,
                                 .scale = 1};
  terrain.occludes = false;
  for (terrain.split = SWARD_SPLIT_RISING; terrain.split <= SWARD_SPLIT_NONE; terrain.split++) {
    assert_ok(sward_set_terrain(fixture.field, &terrain));
    setup_single_layer(GRASS_FORMS[terrain.split], ".reach=80 .density=1");
    const PlantList plants =
        generate_plants(make_perspective_view((SwardPoint){3, 1512, 7}, 100.0f * (float)terrain.split, -20, 8192));
    assert_between(get_max_root_distance_m(plants), 70, 80);
    FOR_EACH_PLANT(plant, plants) {
      assert_between(plant->root.y - interpolate_raster_height(heights, terrain.split, plant->root), -0.005, 0.005);
    }
  }
}

static GroundSample sample_hilly_terrain(double x_m, double z_m) {
  return (GroundSample){.height_m = (float)(9 * sin(x_m / 13) * cos(z_m / 17))};
}

TEST(test_distant_root_height_error_is_below_one_pixel) {
  set_test_terrain(sample_hilly_terrain, 0);
  setup_single_layer("cards", ".reach=300 .density=0.1");
  const PlantList plants = generate_plants(make_perspective_view((SwardPoint){0, 30, 0}, 40, -20, 8192));
  assert_between(get_max_root_distance_m(plants), 270, 300);
  FOR_EACH_PLANT(plant, plants) {
    const double pixel_m = get_distance_m(plant->root, plants.eye) / 935;
    assert_between(plant->root.y - sample_hilly_terrain(plant->root.x, plant->root.z).height_m, -pixel_m, pixel_m);
  }
}

static bool is_on_road(double x_m, double z_m) { return fabs(0.6 * x_m + 0.8 * z_m - 5) < 2.5; }
static bool is_nodata(double x_m, double z_m) { return hypot(x_m - 25, z_m - 25) < 6; }

static GroundSample sample_terrain_with_road_and_nodata(double x_m, double z_m) {
  return (GroundSample){.height_m = is_nodata(x_m, z_m) ? NAN : 2, .mask = is_on_road(x_m, z_m) ? 0 : 1};
}

TEST(test_no_plants_on_masked_nodata_or_out_of_bounds_terrain) {
  SwardTerrain terrain = set_test_terrain(sample_terrain_with_road_and_nodata, SWARD_MAP_MASK);
  terrain.bounds = (SwardRect){-20.1, -33.3, 36.6, 41.7};
  assert_ok(sward_set_terrain(fixture.field, &terrain));
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_single_layer(*form, ".reach=80");
    const PlantList plants = generate_plants_in_square(0, 0, 100);
    assert_int_equal(count_plants_in(plants, terrain.bounds), plants.count);
    assert_between(get_density_in(plants, (SwardRect){-18, -31, 0, -5}), 3.8, 4.2);
    FOR_EACH_PLANT(plant, plants) {
      /* The sampled boundary of a circle deviates from it between samples. */
      assert_between(hypot(plant->root.x - 25, plant->root.z - 25), 5.95, INFINITY);
      assert_false(is_on_road(plant->root.x, plant->root.z));
      assert_between(plant->root.y, 1.99, 2.01);
    }
  }
}

TEST(test_no_plants_outside_the_height_raster) {
  SwardTerrain terrain = sward_terrain_default();
  terrain.height = (SwardRaster){.x_m = -3,
                                 .z_m = 1,
                                 .step_x_m = 10,
                                 .step_z_m = 7,
                                 .data = (float[]){1, 1, 1, 1},
                                 .columns = 2,
                                 .rows = 2,
                                 .channels = 1,
                                 .type = SWARD_SAMPLE_F32,
                                 .scale = 1};
  assert_ok(sward_set_terrain(fixture.field, &terrain));
  setup_single_layer("blades", ".density=20");
  const PlantList plants = generate_plants_in_square(0, 0, 40);
  assert_int_equal(count_plants_in(plants, (SwardRect){-3.001, 0.999, 7.001, 8.001}), plants.count);
  assert_between(plants.count, 0.9 * 20 * 70, 1.05 * 20 * 70);
}

static GroundSample sample_island_terrain(double x_m, double z_m) {
  return (GroundSample){.mask = hypot(x_m, z_m + 10) < 2};
}

TEST(test_masked_terrain_and_sky_select_no_tiles) {
  setup_single_layer("blades", ".density=200 .reach=25");
  const OffscreenFrame north_view = make_perspective_view((SwardPoint){0, 1.7, 0}, 0, -10, 8192);
  generate_plants(north_view);
  const uint32_t unmasked_tile_count = sward_stats(fixture.field).tiles;
  assert_int_equal(generate_plants(make_perspective_view((SwardPoint){0, 10, 0}, 0, 60, 8192)).count, 0);
  assert_int_equal(sward_stats(fixture.field).tiles, 0);

  set_test_terrain(sample_island_terrain, SWARD_MAP_MASK);
  assert_true(generate_plants(north_view).count > 1000);
  assert_between(sward_stats(fixture.field).tiles, 1, unmasked_tile_count / 3.0);
  assert_int_equal(generate_plants(make_perspective_view((SwardPoint){0, 1.7, 0}, 180, -10, 8192)).count, 0);
  assert_int_equal(sward_stats(fixture.field).tiles, 0);
}

/* The slope is atan(|x_m| / 20). */
static GroundSample sample_valley_terrain(double x_m, double) {
  return (GroundSample){.height_m = (float)(x_m * x_m / 40)};
}

TEST(test_slope_rule_limits_the_layer_and_fades_its_density) {
  set_test_terrain(sample_valley_terrain, 0);
  setup_single_layer("blades", ".density=10 .rules.slope=15,45");
  const PlantList plants = generate_plants_in_square(0, 0, 50);
  FOR_EACH_PLANT(plant, plants) { assert_between(atan(fabs(plant->root.x) / 20) * 180 / PI, 14.5, 45.5); }
  assert_between(get_density_in(plants, (SwardRect){10, -20, 13.5, 20}), 9.5, 10.5);
  assert_between(get_density_in(plants, (SwardRect){16, -20, 18, 20}), 3, 7);
}

TEST(test_altitude_rule_limits_the_layer) {
  set_test_terrain(sample_valley_terrain, 0);
  setup_single_layer("blades", ".density=10 .rules.altitude=2.5,10 .rules.altitude_blend=1");
  const PlantList plants = generate_plants_in_square(0, 0, 50);
  FOR_EACH_PLANT(plant, plants) { assert_between(plant->root.y, 2.49, 10.01); }
  assert_between(get_density_in(plants, (SwardRect){12, -20, 18.5, 20}), 9.5, 10.5);
}

static GroundSample sample_two_splat_terrain(double x_m, double) {
  return x_m < 0 ? (GroundSample){.splat = {1, 0, 0, 0}} : (GroundSample){.splat = {0, 1, 0, 0.5f}};
}

TEST(test_splat_channel_scales_the_density) {
  set_test_terrain(sample_two_splat_terrain, SWARD_MAP_SPLAT);
  const struct {
    const char *channel;
    double west_density, east_density;
  } cases[] = {{"none", 4, 4}, {"r", 4, 0}, {"g", 0, 4}, {"b", 0, 0}, {"a", 0, 2}};
  setup_single_layer("blades", "");
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
    set_look_params(".rules.splat=%s", cases[i].channel);
    const PlantList plants = generate_plants_in_square(0, 0, 40);
    assert_between(get_density_in(plants, (SwardRect){-20, -20, -1, 20}), 0.95 * cases[i].west_density,
                   1.05 * cases[i].west_density);
    assert_between(get_density_in(plants, (SwardRect){1, -20, 20, 20}), 0.95 * cases[i].east_density,
                   1.05 * cases[i].east_density);
  }
}

TEST(test_complementary_rule_ranges_partition_the_field) {
  const char *rules[] = {"drift", "dryness"};
  for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
    setup_single_layer("blades", "field.wide_size=15 field.fine_size=8 season.dry=0.5");
    set_look_params(".rules.%s=0,0.5", rules[i]);
    const PlantList lower_range = generate_plants_in_square(0, 0, 60);
    set_look_params(".rules.%s=0.5,1", rules[i]);
    const PlantList upper_range = generate_plants_in_square(0, 0, 60);
    uint32_t exclusive_counts[2] = {};
    for (int square_index = 0; square_index < 900; square_index++) {
      const int x = square_index % 30 * 2 - 30, z = square_index / 30 * 2 - 30;
      const SwardRect area = {x, z, x + 2, z + 2};
      exclusive_counts[0] += count_plants_in(upper_range, area) == 0;
      exclusive_counts[1] += count_plants_in(lower_range, area) == 0;
      assert_between(get_density_in(lower_range, area) + get_density_in(upper_range, area), 1, 8);
    }
    assert_between(exclusive_counts[0], 90, 700);
    assert_between(exclusive_counts[1], 90, 700);
  }
}

TEST(test_growth_controls_density_height_and_colour) {
  setup_single_layer("blades", ".growth.range=0,1 .growth.floor=0.2 .growth.bare=0.1 .growth.height=0.4 .growth.pale=1 "
                               ".colour.pale=0.5,0.3,0.04 field.growth=0.9");
  const PlantList high_growth = generate_plants_in_square(0, 0, 20);
  set_look_params("field.growth=0.3");
  const PlantList low_growth = generate_plants_in_square(0, 0, 20);
  assert_between(low_growth.count, 0.3 * high_growth.count, 0.6 * high_growth.count);
  FOR_EACH_PLANT(plant, low_growth) {
    const SwardPlant *match = find_matching_plant(plant, high_growth);
    assert_true(!match || (plant->height_m < match->height_m && plant->tip_colour[0] > match->tip_colour[0]));
    assert_true(match || fmax(fabs(plant->root.x), fabs(plant->root.z)) > 10);
  }
  set_look_params("field.growth=0.05");
  assert_int_equal(generate_plants_in_square(0, 0, 20).count, 0);
}

static bool is_terrain_ready;

static bool sample_deferred_terrain(void *, const SwardPatch *) { return is_terrain_ready; }

TEST(test_deferred_terrain_fades_in) {
  setup_single_layer("blades", "");
  const PlantList expected = generate_plants_in_square(0, 0, 20);
  SwardTerrain terrain = sward_terrain_default();
  terrain.sample = sample_deferred_terrain;
  is_terrain_ready = false;
  assert_ok(sward_set_terrain(fixture.field, &terrain));
  for (int frame = 0; frame < 3; frame++) assert_int_equal(generate_plants_in_square(0, 0, 20).count, 0);

  is_terrain_ready = true;
  PlantList plants = {};
  for (int frame = 0; frame < 40; frame++) {
    const uint32_t previous_count = plants.count;
    plants = generate_plants_in_square(0, 0, 20);
    assert_between(plants.count, previous_count, previous_count + 0.2 * expected.count);
  }
  assert_same_plants(expected, plants);
}

static float mound_height_m;

static GroundSample sample_mound_terrain(double x_m, double z_m) {
  return (GroundSample){.height_m = fabs(x_m - 5) < 3 && fabs(z_m) < 3 ? mound_height_m : 0};
}

TEST(test_refresh_reloads_only_patches_near_the_area) {
  mound_height_m = 0;
  set_test_terrain(sample_mound_terrain, 0);
  setup_single_layer("blades", "");
  const PlantList before = generate_plants_in_square(0, 0, 20);
  const uint32_t total_patch_count = sward_stats(fixture.field).patches_baked;
  mound_height_m = 2;
  assert_same_plants(generate_plants_in_square(0, 0, 20), before);

  assert_ok(sward_refresh_terrain(fixture.field, (SwardRect){2, -3, 8, 3}));
  const PlantList after = generate_plants_in_square(0, 0, 20);
  assert_between(sward_stats(fixture.field).patches_baked, 1, total_patch_count / 5.0);
  set_test_terrain(sample_mound_terrain, 0);
  assert_same_plants(after, generate_plants_in_square(0, 0, 20));
  float max_height_m = 0;
  FOR_EACH_PLANT(plant, after) { max_height_m = fmaxf(max_height_m, (float)plant->root.y); }
  assert_between(max_height_m, 1.99, 2.01);
}

TEST(test_hole_excludes_plants_only_at_its_current_position) {
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_single_layer(*form, "");
    assert_ok(sward_set_holes(fixture.field, nullptr, 0));
    const PlantList without_hole = generate_plants_in_square(0, 0, 30);
    for (int step = 0; step < 2; step++) {
      const SwardHole hole = {{10.0 * step - 5, 0, 2}, 4, 1, 0.6f};
      assert_ok(sward_set_holes(fixture.field, &hole, 1));
      const PlantList with_hole = generate_plants_in_square(0, 0, 30);
      FOR_EACH_PLANT(plant, without_hole) {
        /* A positive yaw rotates the hole's x axis towards -z. */
        const double x = plant->root.x - hole.centre.x, z = plant->root.z - hole.centre.z;
        const double signed_distance_m =
            fmax(fabs(x * cos(0.6) - z * sin(0.6)) - 4, fabs(x * sin(0.6) + z * cos(0.6)) - 1);
        const SwardPlant *match = find_matching_plant(plant, with_hole);
        if (signed_distance_m < 0) assert_null(match);
        if (signed_distance_m > 1.5) assert_true(match && match->height_m == plant->height_m);
      }
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_roots_are_on_the_triangles_of_a_steep_coarse_raster),
      GPU_TEST(test_distant_root_height_error_is_below_one_pixel),
      GPU_TEST(test_no_plants_on_masked_nodata_or_out_of_bounds_terrain),
      GPU_TEST(test_no_plants_outside_the_height_raster),
      GPU_TEST(test_masked_terrain_and_sky_select_no_tiles),
      GPU_TEST(test_slope_rule_limits_the_layer_and_fades_its_density),
      GPU_TEST(test_altitude_rule_limits_the_layer),
      GPU_TEST(test_splat_channel_scales_the_density),
      GPU_TEST(test_complementary_rule_ranges_partition_the_field),
      GPU_TEST(test_growth_controls_density_height_and_colour),
      GPU_TEST(test_deferred_terrain_fades_in),
      GPU_TEST(test_refresh_reloads_only_patches_near_the_area),
      GPU_TEST(test_hole_excludes_plants_only_at_its_current_position),
  };
  return RUN_GPU_TESTS(tests);
}
