/* The automatic choice of a camera position on a terrain. */
#include "cli/auto_camera/terrain.h"
#include "common/math.h"
#include "io/terrain/terrain.h"
#include "support/cli/files.h"

#include <stdlib.h>

/* A plain with nodata at its centre and a steep slope in the north. */
static double get_plain_height(int column, int row, int) {
  return abs(column - 100) < 15 && abs(row - 100) < 15 ? NAN : 2.5 * fmax(70 - row, 0);
}

static double get_east_half_mask(int column, int, int) { return column >= 4 ? 255 : 0; }

TEST(test_camera_stands_on_flat_grass_and_faces_away_from_a_slope) {
  write_raster("terrain.tif", &(RasterFixture){.columns = 200,
                                               .rows = 200,
                                               .value = get_plain_height,
                                               .crs = "EPSG:32633",
                                               .transform = {5e5, 2, 0, 5e6, 0, -2}});
  write_raster("mask.png",
               &(RasterFixture){.driver = "PNG", .type = GDT_Byte, .columns = 8, .value = get_east_half_mask});
  LoadedTerrain loaded = {};
  assert_true(terrain_load(
      &loaded, &(TerrainOptions){.heightmap.path = "terrain.tif", .maps.paths[TERRAIN_MAP_MASK] = "mask.png"}));
  Viewpoint viewpoint;
  assert_true(find_terrain_viewpoint(&loaded.terrain, NAN, (double[]){270, 30}, &viewpoint));
  assert_between(hypot(viewpoint.x_m, viewpoint.z_m), 0, 120);
  const double heading_rad = viewpoint.heading_deg * RADIANS_PER_DEGREE;
  const double direction_x = sin(heading_rad), direction_z = -cos(heading_rad);
  for (int distance_m = 0; distance_m <= 20; distance_m += 5) {
    float height_m = 0, mask = 1;
    const SwardPatch patch = {.x_m = viewpoint.x_m + distance_m * direction_x,
                              .z_m = viewpoint.z_m + distance_m * direction_z,
                              .step_x_m = 0.25,
                              .step_z_m = 0.25,
                              .height_m = &height_m,
                              .mask = &mask,
                              .size = 1};
    assert_true(loaded.terrain.sample(loaded.terrain.user, &patch));
    assert_between(mask, 0.8, 1);
    assert_near(height_m, 0, 0.5);
  }
  assert_between(direction_z, -0.4, 1);
  terrain_destroy(&loaded);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_camera_stands_on_flat_grass_and_faces_away_from_a_slope)};
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
