/* sward_terrain_sample() on rasters and callbacks. */
#include "support/assertions.h"

#include <math.h>
#include <sward/sward.h>

typedef struct Sample {
  float height_m, mask, colour[3], splat[4], winter;
} Sample;

static Sample sample_terrain(const SwardTerrain *terrain, double x_m, double z_m) {
  Sample actual;
  assert_true(sward_terrain_sample(terrain, &(SwardPatch){x_m, z_m, 1, 1, &actual.height_m, &actual.mask, actual.colour,
                                                          actual.splat, &actual.winter, 1, true}));
  return actual;
}

/* Returns a raster of one cell, from (10, 20) to (14, 22). */
static SwardRaster make_cell_raster(const void *data, uint32_t channels, SwardSampleType type) {
  return (SwardRaster){10, 20, 4, 2, data, 2, 2, channels, type, 1, 0};
}

#define assert_near(value, expected) assert_between(value, (expected) - 1e-4, (expected) + 1e-4)

TEST(test_default_terrain_is_flat_unmasked_and_unbounded) {
  const SwardTerrain terrain = sward_terrain_default();
  const Sample actual = sample_terrain(&terrain, -3e8, 5e7);
  assert_true(actual.height_m == 0 && actual.mask == 1 && actual.winter == 0 && actual.splat[0] == 0);
}

TEST(test_heights_follow_the_split_and_maps_are_bilinear) {
  SwardTerrain terrain = sward_terrain_default();
  terrain.height = terrain.mask = make_cell_raster((float[]){0, 0, 0, 1}, 1, SWARD_SAMPLE_F32);
  const double centre_heights[] = {[SWARD_SPLIT_RISING] = 0, [SWARD_SPLIT_FALLING] = 0.5, [SWARD_SPLIT_NONE] = 0.25};
  for (terrain.split = 0; terrain.split <= SWARD_SPLIT_NONE; terrain.split++) {
    assert_near(sample_terrain(&terrain, 12, 21).height_m, centre_heights[terrain.split]);
    assert_near(sample_terrain(&terrain, 12, 21).mask, 0.25);
    assert_near(sample_terrain(&terrain, 14, 21.5).height_m, 0.75);
  }
}

TEST(test_each_sample_type_is_scaled_and_offset) {
  const SwardRaster rasters[] = {make_cell_raster((float[]){0.2f, 0, 0, 0}, 1, SWARD_SAMPLE_F32),
                                 make_cell_raster((uint8_t[]){51, 0, 0, 0}, 1, SWARD_SAMPLE_U8),
                                 make_cell_raster((uint16_t[]){13107, 0, 0, 0}, 1, SWARD_SAMPLE_U16),
                                 make_cell_raster((uint8_t[]){128, 0, 0, 0}, 1, SWARD_SAMPLE_U8_SRGB)};
  for (size_t i = 0; i < 4; i++) {
    SwardTerrain terrain = sward_terrain_default();
    terrain.height = rasters[i];
    terrain.height.scale = 10;
    terrain.height.offset = -1;
    assert_near(sample_terrain(&terrain, 10, 20).height_m, i < 3 ? 1 : 1.15861);
  }
}

TEST(test_greyscale_colour_is_broadcast_and_missing_splat_channels_are_zero) {
  SwardTerrain terrain = sward_terrain_default();
  terrain.colour = make_cell_raster((float[]){0.3f, 0, 0, 0}, 1, SWARD_SAMPLE_F32);
  terrain.splat = terrain.winter = make_cell_raster((float[]){0.1f, 0.6f, 0, 0, 0, 0, 0, 0}, 2, SWARD_SAMPLE_F32);
  terrain.splat.offset = 0.25f;
  const Sample actual = sample_terrain(&terrain, 10, 20);
  assert_true(actual.colour[0] == 0.3f && actual.colour[2] == 0.3f && actual.winter == 0.1f);
  assert_near(actual.splat[1], 0.85);
  assert_true(actual.splat[2] == 0 && actual.splat[3] == 0);
}

TEST(test_outside_a_raster_height_is_nodata_and_maps_are_clamped) {
  SwardTerrain terrain = sward_terrain_default();
  terrain.height = terrain.mask = make_cell_raster((float[]){0.5f, 1, 0.5f, 1}, 1, SWARD_SAMPLE_F32);
  const Sample actual = sample_terrain(&terrain, 9.9, 21);
  assert_true(isnan(actual.height_m) && actual.mask == 0.5f);
}

TEST(test_nodata_affects_only_adjacent_triangles) {
  SwardTerrain terrain = sward_terrain_default();
  terrain.height = make_cell_raster((float[]){1, 1, 1, NAN}, 1, SWARD_SAMPLE_F32);
  assert_near(sample_terrain(&terrain, 11, 20.5).height_m, 1);
  assert_near(sample_terrain(&terrain, 14, 20).height_m, 1);
  assert_true(isnan(sample_terrain(&terrain, 13, 21.5).height_m));
}

/* Adds 100 m to every height. Reports the data as available `*remaining_count` times. */
static bool raise_ground(void *remaining_count, const SwardPatch *patch) {
  for (uint32_t i = 0; i < patch->size * patch->size; i++) patch->height_m[i] += 100;
  return (*(int *)remaining_count)-- > 0;
}

TEST(test_callback_runs_after_the_rasters_and_only_within_the_bounds) {
  int remaining_count = 1;
  SwardTerrain terrain = sward_terrain_default();
  terrain.height = make_cell_raster((float[]){1, 2, 3, 4}, 1, SWARD_SAMPLE_F32);
  terrain.bounds.max_x_m = 13;
  terrain.sample = raise_ground;
  terrain.user = &remaining_count;
  assert_true(isnan(sample_terrain(&terrain, 13.5, 21).height_m));
  assert_int_equal(remaining_count, 1);

  float heights[4];
  const SwardPatch patch = {.x_m = 10, .z_m = 20, .step_x_m = 4, .step_z_m = 2, .height_m = heights, .size = 2};
  assert_true(sward_terrain_sample(&terrain, &patch));
  assert_true(heights[0] == 101 && isnan(heights[1]) && heights[2] == 103 && isnan(heights[3]));
  assert_false(sward_terrain_sample(&terrain, &patch));
}

TEST(test_invalid_request_fails_or_gives_nodata) {
  SwardTerrain terrain = sward_terrain_default();
  float height = 0;
  assert_false(sward_terrain_sample(nullptr, &(SwardPatch){.height_m = &height, .size = 1}));
  assert_false(sward_terrain_sample(&terrain, nullptr));
  assert_false(sward_terrain_sample(&terrain, &(SwardPatch){.size = 1}));
  assert_false(sward_terrain_sample(&terrain, &(SwardPatch){.height_m = &height}));
  terrain.height = make_cell_raster((float[]){1, 2, 3, 4}, 1, SWARD_SAMPLE_F32);
  assert_true(isnan(sample_terrain(&terrain, NAN, 21).height_m) &&
              isnan(sample_terrain(&terrain, 12, INFINITY).height_m));
  terrain.height.columns = 0;
  assert_false(sward_terrain_sample(&terrain, &(SwardPatch){.height_m = &height, .size = 1}));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_default_terrain_is_flat_unmasked_and_unbounded),
      cmocka_unit_test(test_heights_follow_the_split_and_maps_are_bilinear),
      cmocka_unit_test(test_each_sample_type_is_scaled_and_offset),
      cmocka_unit_test(test_greyscale_colour_is_broadcast_and_missing_splat_channels_are_zero),
      cmocka_unit_test(test_outside_a_raster_height_is_nodata_and_maps_are_clamped),
      cmocka_unit_test(test_nodata_affects_only_adjacent_triangles),
      cmocka_unit_test(test_callback_runs_after_the_rasters_and_only_within_the_bounds),
      cmocka_unit_test(test_invalid_request_fails_or_gives_nodata),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
