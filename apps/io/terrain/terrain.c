/* Builds a SwardTerrain whose callback samples the loaded grids. */
#include "io/terrain/terrain.h"

#include "common/math.h"
#include "io/log.h"
#include "io/terrain/dequantize.h"
#include "io/terrain/procedural.h"

#include <gdal.h>

/* A quantisation step that changes the slope of a cell by less than this is not visible. */
constexpr double MIN_VISIBLE_STEP_SLOPE = 0.004;

static void sample_heights(const LoadedTerrain *loaded, const SwardPatch *patch) {
  const uint32_t level = grid_select_level(&loaded->heights, placement_get_cells_per_step(&loaded->placement, patch));
  const SwardRect *bounds = &loaded->terrain.bounds;
  float *height_m = patch->height_m;
  for (uint32_t row = 0; row < patch->size; row++) {
    for (uint32_t column = 0; column < patch->size; column++) {
      /* Positions are clamped to the bounds, so that the outermost cells of a mesh are complete. Within the bounds, the
       * corners that a rotated raster does not cover are nodata. */
      const double x_m = fmin(fmax(patch->x_m + column * patch->step_x_m, bounds->min_x_m), bounds->max_x_m);
      const double z_m = fmin(fmax(patch->z_m + row * patch->step_z_m, bounds->min_z_m), bounds->max_z_m);
      double pixel[2];
      *height_m++ = placement_get_pixel(&loaded->placement, x_m, z_m, pixel)
                        ? (float)apply_scaling(loaded->metres_from_sample,
                                               grid_sample(&loaded->heights, level, pixel[0], pixel[1]))
                        : NAN;
    }
  }
}

static bool sample_patch(void *user, const SwardPatch *patch) {
  const LoadedTerrain *loaded = user;
  if (loaded->heights.level_count == 0)
    procedural_terrain_sample(patch);
  else if (patch->height_m)
    sample_heights(loaded, patch);
  float *const arrays[TERRAIN_MAP_COUNT] = {patch->mask, patch->colour, patch->splat, patch->winter};
  for (int i = 0; i < TERRAIN_MAP_COUNT; i++)
    if (arrays[i] && loaded->maps[i].channel_count > 0) overlay_map_sample(&loaded->maps[i], patch, arrays[i]);
  return true;
}

static void store_row(void *level, uint32_t row, const float *samples) { grid_write_row(level, row, samples); }

static bool load_heights(LoadedTerrain *loaded, Heightmap *heightmap) {
  const Raster *raster = &heightmap->raster;
  GridLevel *base_level = loaded->heights.levels;
  if (!grid_create(&loaded->heights, raster->columns, raster->rows, GRID_MAX_LEVEL_BYTES) ||
      !heightmap_read(heightmap, store_row, base_level))
    return false;
  if (heightmap->min_sample > heightmap->max_sample)
    return FAIL("%s: every sample is a void (nodata or transparent)", raster->path);
  const double cell_m = fmin(heightmap->cell_m[0], heightmap->cell_m[1]);
  const bool has_visible_steps =
      heightmap->quantization_step * fabs(heightmap->metres_from_sample.scale) > MIN_VISIBLE_STEP_SLOPE * cell_m;
  if ((has_visible_steps && !dequantize_level(base_level, heightmap->quantization_step)) ||
      !grid_build_overviews(&loaded->heights))
    return false;

  double *world_from_pixel = heightmap->world_from_pixel;
  loaded->metres_from_sample = heightmap->metres_from_sample;
  loaded->placement = (RasterPlacement){.columns = raster->columns, .rows = raster->rows};
  if (!GDALInvGeoTransform(world_from_pixel, loaded->placement.pixel_from_world))
    return FAIL("%s: the geotransform is degenerate: its cells have no area", raster->path);
  const double half_x_m = (fabs(world_from_pixel[1]) * raster->columns + fabs(world_from_pixel[2]) * raster->rows) / 2;
  const double half_z_m = (fabs(world_from_pixel[4]) * raster->columns + fabs(world_from_pixel[5]) * raster->rows) / 2;
  loaded->terrain.bounds = (SwardRect){-half_x_m, -half_z_m, half_x_m, half_z_m};
  return true;
}

static bool load_maps(LoadedTerrain *loaded, const TerrainOptions *options, const Heightmap *heightmap) {
  for (int i = 0; i < TERRAIN_MAP_COUNT; i++) {
    if (!options->maps.paths[i]) continue;
    if (!overlay_map_load(&loaded->maps[i], &options->maps, i, heightmap)) return false;
    loaded->terrain.maps |= (uint32_t)get_map_kind(i);
  }
  return true;
}

bool terrain_load(LoadedTerrain *loaded, const TerrainOptions *options) {
  *loaded = (LoadedTerrain){.terrain = sward_terrain_default()};
  loaded->terrain.sample = sample_patch;
  loaded->terrain.user = loaded;
  loaded->terrain.occludes = true;
  if (!options->heightmap.path) {
    loaded->terrain.maps = PROCEDURAL_TERRAIN_MAPS;
    return load_maps(loaded, options, nullptr);
  }
  Heightmap heightmap;
  const bool succeeded = heightmap_open(&heightmap, &options->heightmap) && load_heights(loaded, &heightmap) &&
                         load_maps(loaded, options, &heightmap);
  heightmap_close(&heightmap);
  return succeeded;
}

void terrain_destroy(LoadedTerrain *loaded) {
  grid_destroy(&loaded->heights);
  for (int i = 0; i < TERRAIN_MAP_COUNT; i++) overlay_map_destroy(&loaded->maps[i]);
}
