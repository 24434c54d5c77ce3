/* Tests the SwardTerrain that terrain_load() builds, through its sample callback. */
#include "io/terrain/terrain.h"
#include "support/cli/files.h"

#include <math.h>

#define UTM(x, y, cell) .crs = "EPSG:32633", .transform = {5e5 + (x), (cell), 0, 5e6 + (y), 0, -(cell)}

typedef struct TerrainSample {
  float height_m, mask, colour[3], splat[4];
} TerrainSample;

static LoadedTerrain loaded;

static void load_with_options(TerrainOptions options) {
  terrain_destroy(&loaded);
  assert_true(terrain_load(&loaded, &options));
}

static void load_terrain(RasterFixture fixture) {
  write_raster("terrain.tif", &fixture);
  load_with_options((TerrainOptions){.heightmap.path = "terrain.tif"});
}

static TerrainSample sample_with_step(double x_m, double z_m, double step_m) {
  TerrainSample sample = {.mask = 1};
  const SwardPatch patch = {x_m,          z_m,           step_m,       step_m,   &sample.height_m,
                            &sample.mask, sample.colour, sample.splat, .size = 1};
  assert_true(loaded.terrain.sample(loaded.terrain.user, &patch));
  return sample;
}

static TerrainSample sample_at(double x_m, double z_m) { return sample_with_step(x_m, z_m, 0.25); }
static double get_slope_x(double x_m, double z_m) {
  return sample_at(x_m + 0.5, z_m).height_m - sample_at(x_m - 0.5, z_m).height_m;
}
static double get_slope_z(double x_m, double z_m) {
  return sample_at(x_m, z_m + 0.5).height_m - sample_at(x_m, z_m - 0.5).height_m;
}

TEST(test_centres_raster_with_north_at_negative_z) {
  load_terrain((RasterFixture){.value = get_ramp_value, .transform = {500, 2, 0, 500, 0, -4}});
  assert_near(loaded.terrain.bounds.max_x_m, 16, 1e-9);
  assert_near(loaded.terrain.bounds.min_z_m, -24, 1e-9);
  assert_near(sample_at(-15 + 2 * 3, -22 + 4 * 2).height_m, get_ramp_value(3, 2, 0), 0.01);
  load_terrain((RasterFixture){.value = get_ramp_value, .transform = {500, 2, 0, 500, 0, 4}});
  assert_near(sample_at(-15 + 2 * 3, 22 - 4 * 2).height_m, get_ramp_value(3, 2, 0), 0.01);
}

TEST(test_preserves_raster_rotation) {
  load_terrain((RasterFixture){.value = get_ramp_value, .transform = {500, 0.6, 0.8, 500, 0.8, -0.6}});
  assert_near(get_slope_x(0, 0), 0.6 + 2 * 0.8, 0.01);
  assert_near(get_slope_z(0, 0), -0.8 + 2 * 0.6, 0.01);
  assert_true(isnan(sample_at(loaded.terrain.bounds.max_x_m, loaded.terrain.bounds.max_z_m).height_m));
}

TEST(test_heights_without_unit_use_crs_unit) {
  load_terrain((RasterFixture){.value = get_ramp_value, .crs = "EPSG:2227", .transform = {6e6, 5, 0, 2e6, 0, -5}});
  assert_near(get_slope_x(0, 0), 1.0 / 5, 0.001);
}

static double get_quantized_slope_value(int column, int row, int band) {
  return floor(column / 14.0 + row / 45.0 + band);
}

TEST(test_dequantizes_8_bit_heights) {
  load_terrain(
      (RasterFixture){.type = GDT_Byte, .columns = 200, .rows = 200, .value = get_quantized_slope_value, UTM(0, 0, 1)});
  for (int x = -50; x <= 50; x++) {
    assert_between(get_slope_x(x, 3), 0.85 / 14, 1.15 / 14);
    assert_near(sample_at(x, 3).height_m, (x + 99.5) / 14 + 102.5 / 45 - 0.5, 0.1);
  }
}

static double get_cliff_value(int column, int row, int band) { return column < 50 ? 10 : 90 + 0 * (row + band); }

TEST(test_dequantization_preserves_cliffs) {
  load_terrain((RasterFixture){.type = GDT_Byte, .columns = 100, .rows = 100, .value = get_cliff_value, UTM(0, 0, 1)});
  assert_near(sample_at(-0.5, 0).height_m, 10, 0.01);
  assert_near(sample_at(0.5, 0).height_m, 90, 0.01);
}

static double get_wave_value(int column, int row, int band) { return 40.5 * sin(0.6 * column) + 0.1 * row + band; }

TEST(test_slope_is_continuous_across_coarse_cells) {
  load_terrain((RasterFixture){.value = get_wave_value, UTM(0, 0, 30)});
  /* Flat facets would change slope by 0.47 at a crease. */
  for (int x = -150; x < 150; x++) assert_near(get_slope_x(x + 1, 0), get_slope_x(x, 0), 0.025);
}

static double get_checkerboard_value(int column, int row, int band) { return (column + row + band) % 2 ? 5.5 : -5.5; }

TEST(test_overviews_prevent_aliasing) {
  load_terrain((RasterFixture){.columns = 256, .rows = 256, .value = get_checkerboard_value, UTM(0, 0, 1)});
  assert_near(sample_at(0.5, 0.5).height_m, -5.5, 0.01);
  for (int x = -64; x <= 64; x += 8) assert_near(sample_with_step(x + 0.5, 0.5, 8).height_m, 0, 0.01);
}

TEST(test_disk_grid_matches_memory_grid) {
  enum { COLUMNS = 300, ROWS = 41 };
  SampleGrid grids[2];
  for (size_t i = 0; i < 2; i++) {
    assert_true(grid_create(&grids[i], COLUMNS, ROWS, i * GRID_MAX_LEVEL_BYTES));
    for (int row = 0; row < ROWS; row++) {
      float values[COLUMNS];
      for (int column = 0; column < COLUMNS; column++) values[column] = (float)get_wave_value(column, row, 0);
      grid_write_row(grids[i].levels, (uint32_t)row, values);
    }
    assert_true(grid_build_overviews(&grids[i]));
  }
  assert_non_null(grids[0].levels[0].disk_cache);
  assert_near(grid_sample(&grids[0], 0, 200.5, 30.5), get_wave_value(200, 30, 0), 1e-3);
  for (uint32_t i = 0; i < 1000; i++)
    assert_true(grid_sample(&grids[0], i % 4, 0.3 * i, i % 43) == grid_sample(&grids[1], i % 4, 0.3 * i, i % 43));
  for (size_t i = 0; i < 2; i++) grid_destroy(&grids[i]);

  setenv("TMPDIR", "missing", 1);
  assert_false(grid_create(grids, COLUMNS, ROWS, 0));
  grid_destroy(grids);
  unsetenv("TMPDIR");
}

static double get_plain_value_with_nodata(int column, int row, int band) {
  return column == 8 && row == 6 ? -9999 : 300 + band;
}

TEST(test_nodata_affects_only_its_cell) {
  load_terrain((RasterFixture){.type = GDT_Int16, .value = get_plain_value_with_nodata, UTM(0, 0, 1)});
  assert_true(isnan(sample_at(0.5, 0.5).height_m));
  for (int i = 0; i < 60 * 60; i++) {
    const int column = i % 60, row = i / 60;
    const double x_m = column / 10.0 - 2.45, z_m = row / 10.0 - 2.45;
    if (x_m < 0 || x_m > 1 || z_m < 0 || z_m > 1) assert_near(sample_at(x_m, z_m).height_m, 300, 1e-3);
  }
}

static double get_east_white_value(int column, int row, int band) { return column >= 4 ? 255 : 0 * (row + band); }
static double get_east_one_value(int column, int row, int band) {
  return get_east_white_value(column, row, band) / 255;
}

static bool load_map(int kind, RasterFixture fixture) {
  write_raster("terrain.tif", &(RasterFixture){.columns = 100, .rows = 100, .value = get_ramp_value, UTM(0, 0, 1)});
  fixture.type = GDT_Byte;
  fixture.columns = fixture.rows = 8;
  write_raster("map", &fixture);
  TerrainOptions options = {.heightmap.path = "terrain.tif"};
  options.maps.paths[kind] = "map";
  terrain_destroy(&loaded);
  return terrain_load(&loaded, &options);
}

TEST(test_stretches_mask_without_georeference) {
  assert_true(load_map(TERRAIN_MAP_MASK, (RasterFixture){.driver = "PNG", .value = get_east_white_value}));
  assert_int_equal(loaded.terrain.maps, SWARD_MAP_MASK);
  assert_near(sample_at(-7, 45).mask, 0, 1e-3);
  assert_near(sample_at(0, 0).mask, 0.5, 1e-3);
  assert_near(sample_at(7, -45).mask, 1, 1e-3);
}

TEST(test_positions_mask_by_georeference) {
  assert_true(load_map(TERRAIN_MAP_MASK, (RasterFixture){.value = get_east_one_value, UTM(60, -10, 2)}));
  assert_near(sample_at(12, -30).mask, 0, 1e-3);
  assert_near(sample_at(24, -30).mask, 1, 1e-3);
  assert_near(sample_at(12, 30).mask, 1, 0);
}

TEST(test_rejects_mask_outside_terrain_or_in_other_crs) {
  assert_false(load_map(TERRAIN_MAP_MASK, (RasterFixture){.value = get_ramp_value, UTM(600, 0, 2)}));
  assert_false(
      load_map(TERRAIN_MAP_MASK,
               (RasterFixture){.value = get_ramp_value, .crs = "EPSG:32634", .transform = {5e5, 1, 0, 5e6, 0, -1}}));
}

static double get_transparent_orange_value(int column, int row, int band) {
  return (double[]){255, 128, 0, 0}[band] + 0 * (column + row);
}

TEST(test_converts_colour_map_to_linear) {
  assert_true(load_map(TERRAIN_MAP_COLOUR,
                       (RasterFixture){.driver = "PNG", .bands = 3, .value = get_transparent_orange_value}));
  assert_near(sample_at(0, 0).colour[1], 0.2158, 1e-3);
}

TEST(test_splat_alpha_is_independent_weight) {
  assert_true(
      load_map(TERRAIN_MAP_SPLAT, (RasterFixture){.driver = "PNG", .bands = 4, .value = get_transparent_orange_value}));
  for (int i = 0; i < 4; i++) assert_near(sample_at(0, 0).splat[i], get_transparent_orange_value(0, 0, i) / 255, 1e-3);
}

TEST(test_procedural_terrain_has_path_and_mountains) {
  load_with_options((TerrainOptions){});
  assert_true(isinf(loaded.terrain.bounds.max_x_m));
  double bare_m = 0, verge_m = 0, max_height_m = 0;
  for (int i = -400; i < 400; i++) {
    const double mask = sample_at(i / 10.0, -10).mask;
    bare_m += mask < 0.1 ? 0.1 : 0;
    verge_m += mask >= 0.1 && mask < 0.9 ? 0.1 : 0;
    assert_near(get_slope_x(i / 10.0, -10), 0, 0.3);
    max_height_m = fmax(max_height_m, sample_with_step(20.0 * i, -7000, 32).height_m);
  }
  assert_between(bare_m, 0.3, 3);
  assert_between(verge_m, 0.5, 4);
  assert_between(max_height_m, 600, 2000);
  assert_near(get_slope_x(1e7, -1e7), 0, 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_centres_raster_with_north_at_negative_z),
      cmocka_unit_test(test_preserves_raster_rotation),
      cmocka_unit_test(test_heights_without_unit_use_crs_unit),
      cmocka_unit_test(test_dequantizes_8_bit_heights),
      cmocka_unit_test(test_dequantization_preserves_cliffs),
      cmocka_unit_test(test_slope_is_continuous_across_coarse_cells),
      cmocka_unit_test(test_overviews_prevent_aliasing),
      cmocka_unit_test(test_disk_grid_matches_memory_grid),
      cmocka_unit_test(test_nodata_affects_only_its_cell),
      cmocka_unit_test(test_stretches_mask_without_georeference),
      cmocka_unit_test(test_positions_mask_by_georeference),
      cmocka_unit_test(test_rejects_mask_outside_terrain_or_in_other_crs),
      cmocka_unit_test(test_converts_colour_map_to_linear),
      cmocka_unit_test(test_splat_alpha_is_independent_weight),
      cmocka_unit_test(test_procedural_terrain_has_path_and_mountains),
  };
  const int failed = RUN_IN_TEMPORARY_DIRECTORY(tests);
  terrain_destroy(&loaded);
  return failed;
}
