/* Loads, positions and samples overlay maps. */
#include "io/terrain/overlay_map.h"

#include "common/enum_names.h"
#include "common/math.h"
#include "common/srgb.h"
#include "io/log.h"

#include <gdal.h>
#include <stdlib.h>
#include <string.h>

/* Larger maps are downsampled, which limits each to 185 MB. */
constexpr double MAX_STORED_VALUES = 8193.0 * 8193.0;

bool placement_get_pixel(const RasterPlacement *placement, double x_m, double z_m, double pixel[2]) {
  const double *transform = placement->pixel_from_world, tolerance = 1e-6;
  pixel[0] = transform[0] + transform[1] * x_m + transform[2] * z_m;
  pixel[1] = transform[3] + transform[4] * x_m + transform[5] * z_m;
  return pixel[0] >= -tolerance && pixel[1] >= -tolerance && pixel[0] <= placement->columns + tolerance &&
         pixel[1] <= placement->rows + tolerance;
}

double placement_get_cells_per_step(const RasterPlacement *placement, const SwardPatch *patch) {
  const double *transform = placement->pixel_from_world;
  return sqrt(fabs((transform[1] * transform[5] - transform[2] * transform[4]) * patch->step_x_m * patch->step_z_m));
}

static bool overlaps_terrain(const Raster *terrain, double terrain_from_pixel[6], const Raster *raster) {
  double min[2] = {INFINITY, INFINITY}, max[2] = {-INFINITY, -INFINITY};
  for (uint32_t corner = 0; corner < 4; corner++) {
    double position[2];
    GDALApplyGeoTransform(terrain_from_pixel, (corner & 1) * raster->columns, (corner >> 1) * raster->rows, position,
                          position + 1);
    for (int i = 0; i < 2; i++) {
      min[i] = fmin(min[i], position[i]);
      max[i] = fmax(max[i], position[i]);
    }
  }
  return max[0] > 0 && max[1] > 0 && min[0] < terrain->columns && min[1] < terrain->rows;
}

/* Writes the affine transform from the pixels of `raster` to those of `terrain`, into a zeroed array. */
static bool compute_terrain_from_pixel(const Raster *raster, const Raster *terrain, double terrain_from_pixel[6]) {
  if (!raster->georeference.has_transform || !terrain->georeference.has_transform) {
    terrain_from_pixel[1] = (double)terrain->columns / raster->columns;
    terrain_from_pixel[5] = (double)terrain->rows / raster->rows;
    return true;
  }
  if (!georeference_has_same_crs(&raster->georeference, &terrain->georeference))
    return FAIL("%s: its coordinate system differs from the terrain's; reproject it with gdalwarp -t_srs",
                raster->path);
  double map_from_terrain[6], terrain_from_map[6];
  memcpy(map_from_terrain, terrain->georeference.map_from_pixel, sizeof map_from_terrain);
  const bool is_invertible = GDALInvGeoTransform(map_from_terrain, terrain_from_map);
  if (is_invertible)
    GDALComposeGeoTransforms(raster->georeference.map_from_pixel, terrain_from_map, terrain_from_pixel);
  return (is_invertible && overlaps_terrain(terrain, terrain_from_pixel, raster)) ||
         FAIL("%s: the map is entirely outside the terrain", raster->path);
}

static bool compute_placement(RasterPlacement *placement, const Raster *raster, const Heightmap *heightmap,
                              uint32_t downsample_factor) {
  double world_from_pixel[6] = {raster->columns / -2.0, 1, 0, raster->rows / -2.0, 0, 1};
  if (heightmap) {
    double terrain_from_pixel[6] = {};
    if (!compute_terrain_from_pixel(raster, &heightmap->raster, terrain_from_pixel)) return false;
    GDALComposeGeoTransforms(terrain_from_pixel, heightmap->world_from_pixel, world_from_pixel);
  } else {
    log_note("%s is centred on the built-in terrain at one pixel per metre", raster->path);
  }
  if (!GDALInvGeoTransform(world_from_pixel, placement->pixel_from_world))
    return FAIL("%s: the geotransform is degenerate: its cells have no area", raster->path);
  for (int i = 0; i < 6; i++) placement->pixel_from_world[i] /= downsample_factor;
  placement->columns = (double)raster->columns / downsample_factor;
  placement->rows = (double)raster->rows / downsample_factor;
  return true;
}

/* Writes the four channels as independent values. A channel that the raster lacks is 0. */
static void read_channels(const Raster *raster, uint32_t column, float values[4]) {
  for (uint32_t i = 0; i < 4; i++) values[i] = i < raster->channels ? saturate(raster_get_value(raster, i, column)) : 0;
  /* A PNG optimiser saves equal red, green and blue channels as grey with alpha. */
  if (raster->channels == 2 && raster->has_alpha) {
    values[3] = values[1];
    values[1] = values[2] = values[0];
  }
}

/* Converts one pixel of the current row to map values. A colour is NaN where the pixel is nodata or transparent. */
static void read_values(const Raster *raster, const OverlayMap *map, uint32_t column, float values[4]) {
  const SwardMap kind = map->kind;
  if (kind == SWARD_MAP_SPLAT || map->source_channel >= 0) {
    read_channels(raster, column, values);
    if (map->source_channel >= 0 && raster->channels > 1) values[0] = values[map->source_channel];
    return;
  }
  raster_get_pixel(raster, column, values);
  if (kind != SWARD_MAP_COLOUR) {
    values[0] = saturate((values[0] + values[1] + values[2]) / 3) * saturate(values[3]);
    return;
  }
  for (int i = 0; i < 3; i++)
    values[i] = values[3] == 0 ? NAN : saturate(raster->white_level > 0 ? linear_from_srgb(values[i]) : values[i]);
}

typedef struct MapStatistics {
  double sums[4], count;
  float max_value;
} MapStatistics;

/* Box-filters `downsample_factor` rows, starting at `first_row`, into one row per channel. `channel_rows` holds four
 * channel rows, followed by a row of sample counts. */
static bool read_downsampled_row(const OverlayMap *map, Raster *raster, uint32_t first_row, uint32_t downsample_factor,
                                 float *channel_rows, MapStatistics *statistics) {
  const size_t columns = map->channels[0].levels[0].columns;
  float *counts = channel_rows + 4 * columns;
  memset(channel_rows, 0, 5 * columns * sizeof *channel_rows);
  for (uint32_t row = first_row; row < first_row + downsample_factor && row < raster->rows; row++) {
    if (!raster_read_row(raster, row)) return false;
    for (uint32_t column = 0; column < raster->columns; column++) {
      float values[4];
      read_values(raster, map, column, values);
      if (isnan(values[0])) continue;
      counts[column / downsample_factor]++;
      statistics->count++;
      for (uint32_t i = 0; i < map->channel_count; i++) {
        channel_rows[i * columns + column / downsample_factor] += values[i];
        statistics->sums[i] += values[i];
        if (values[i] > statistics->max_value) statistics->max_value = values[i];
      }
    }
  }
  for (size_t i = 0; i < map->channel_count * columns; i++) channel_rows[i] /= counts[i % columns];
  return true;
}

static bool read_grids(OverlayMap *map, Raster *raster, uint32_t downsample_factor) {
  const uint32_t columns = (raster->columns + downsample_factor - 1) / downsample_factor,
                 rows = (raster->rows + downsample_factor - 1) / downsample_factor;
  float *channel_rows = calloc(columns, 5 * sizeof *channel_rows);
  bool succeeded = channel_rows || FAIL_OUT_OF_MEMORY();
  for (uint32_t i = 0; succeeded && i < map->channel_count; i++)
    succeeded = grid_create(&map->channels[i], columns, rows, GRID_MAX_LEVEL_BYTES);
  MapStatistics statistics = {};
  for (uint32_t row = 0; succeeded && row < rows; row++) {
    succeeded =
        read_downsampled_row(map, raster, row * downsample_factor, downsample_factor, channel_rows, &statistics);
    for (size_t i = 0; succeeded && i < map->channel_count; i++)
      grid_write_row(map->channels[i].levels, row, channel_rows + i * columns);
  }
  free(channel_rows);
  for (uint32_t i = 0; succeeded && i < map->channel_count; i++) succeeded = grid_build_overviews(&map->channels[i]);

  const SwardMap kind = map->kind;
  if (kind == SWARD_MAP_MASK) map->default_values[0] = 1;
  for (int i = 0; kind == SWARD_MAP_COLOUR && i < 3; i++)
    map->default_values[i] = (float)(statistics.sums[i] / fmax(statistics.count, 1));
  /* A GIS saves true and false as the integers 1 and 0. */
  const bool is_boolean = kind != SWARD_MAP_COLOUR && raster->white_level > 1 && raster->scales[0] == 1 &&
                          raster->offsets[0] == 0 && statistics.max_value * raster->white_level < 1.5f;
  map->gain = is_boolean ? raster->white_level : 1;
  return succeeded;
}

static bool open_map(OverlayMap *map, const MapOptions *options, int map_index, Raster *raster) {
  const SwardMap kind = get_map_kind(map_index);
  const bool has_channel = kind == SWARD_MAP_MASK && options->mask_channel;
  *map =
      (OverlayMap){.channel_count = kind == SWARD_MAP_SPLAT    ? 4
                                    : kind == SWARD_MAP_COLOUR ? 3
                                                               : 1,
                   .kind = kind,
                   .source_channel = has_channel ? find_enum_index(COLOUR_CHANNEL_NAMES, options->mask_channel) : -1};
  if (!raster_open(raster, options->paths[map_index], nullptr)) return false;
  /* Grey serves as red, green and blue. */
  const bool is_grey = raster->channels - raster->has_alpha == 1;
  const int channel_count = raster->has_alpha ? 4 : is_grey ? 3 : (int)raster->channels;
  return map->source_channel < channel_count ||
         FAIL("%s has no %s channel, which --mask-channel selects", raster->path, options->mask_channel);
}

/* Returns the smallest factor that keeps the map within MAX_STORED_VALUES and `max_px` pixels per side. */
static uint32_t choose_downsample_factor(const OverlayMap *map, const Raster *raster, uint32_t max_px) {
  const uint32_t factor =
      (uint32_t)ceil(fmax(sqrt((double)raster->columns * raster->rows * map->channel_count / MAX_STORED_VALUES),
                          fmax(raster->columns, raster->rows) / max_px));
  if (factor > 1) log_note("%s is downsampled to 1/%u of its width and height, to save memory", raster->path, factor);
  return factor;
}

bool overlay_map_load(OverlayMap *map, const MapOptions *options, int map_index, const Heightmap *heightmap) {
  Raster raster;
  const uint32_t downsample_factor =
      open_map(map, options, map_index, &raster) ? choose_downsample_factor(map, &raster, RASTER_MAX_SIDE) : 0;
  const bool succeeded = downsample_factor &&
                         compute_placement(&map->placement, &raster, heightmap, downsample_factor) &&
                         read_grids(map, &raster, downsample_factor);
  raster_close(&raster);
  return succeeded;
}

static float get_final_value(const OverlayMap *map, uint32_t channel, float stored_value) {
  return isnan(stored_value) ? map->default_values[channel] : saturate(stored_value * map->gain);
}

static bool convert_to_image(const OverlayMap *map, Image *image) {
  const size_t columns = map->channels[0].levels[0].columns, rows = map->channels[0].levels[0].rows;
  *image = (Image){malloc(4 * columns * rows), (uint32_t)columns, (uint32_t)rows};
  float *values = malloc(columns * sizeof *values);
  const bool succeeded = (image->rgba && values) || FAIL_OUT_OF_MEMORY();
  if (succeeded) memset(image->rgba, UINT8_MAX, 4 * columns * rows);
  for (uint32_t row = 0; succeeded && row < rows; row++) {
    for (uint32_t channel = 0; channel < map->channel_count; channel++) {
      grid_read_row(map->channels[channel].levels, row, values);
      for (size_t column = 0; column < columns; column++) {
        const float value = get_final_value(map, channel, values[column]);
        image->rgba[4 * (row * columns + column) + channel] =
            (uint8_t)lrintf(UINT8_MAX * (map->kind == SWARD_MAP_COLOUR ? srgb_from_linear(value) : value));
      }
    }
  }
  free(values);
  return succeeded;
}

bool overlay_map_read_image(const MapOptions *options, int map_index, uint32_t max_px, Image *out_image) {
  *out_image = (Image){};
  OverlayMap map;
  Raster raster;
  const bool succeeded = open_map(&map, options, map_index, &raster) &&
                         read_grids(&map, &raster, choose_downsample_factor(&map, &raster, max_px)) &&
                         convert_to_image(&map, out_image);
  raster_close(&raster);
  overlay_map_destroy(&map);
  return succeeded;
}

void overlay_map_destroy(OverlayMap *map) {
  for (size_t i = 0; i < ARRAY_LENGTH(map->channels); i++) grid_destroy(&map->channels[i]);
  *map = (OverlayMap){};
}

void overlay_map_sample(const OverlayMap *map, const SwardPatch *patch, float *values) {
  const uint32_t level = grid_select_level(map->channels, placement_get_cells_per_step(&map->placement, patch));
  for (uint32_t row = 0; row < patch->size; row++) {
    for (uint32_t column = 0; column < patch->size; column++) {
      double pixel[2];
      const bool is_inside = placement_get_pixel(&map->placement, patch->x_m + column * patch->step_x_m,
                                                 patch->z_m + row * patch->step_z_m, pixel);
      for (uint32_t i = 0; i < map->channel_count; i++) {
        const float value = is_inside ? grid_sample(&map->channels[i], level, pixel[0], pixel[1]) : NAN;
        *values++ = get_final_value(map, i, value);
      }
    }
  }
}
