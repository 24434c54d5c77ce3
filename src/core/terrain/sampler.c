#include "core/terrain/sampler.h"

#include "core/base/error.h"
#include "core/base/math.h"
#include "core/base/rect.h"
#include "core/base/validation.h"

#include <float.h>
#include <string.h>

/* A position this close to a raster's sample, in cells, is treated as on it. */
static constexpr double SAMPLE_TOLERANCE = 1e-6;

SwardTerrain sward_terrain_default(void) {
  const SwardRaster raster = {.step_x_m = 1, .step_z_m = 1, .channels = 1, .scale = 1};
  return (SwardTerrain){.bounds = {-INFINITY, -INFINITY, INFINITY, INFINITY},
                        .height = raster,
                        .mask = raster,
                        .colour = raster,
                        .splat = raster,
                        .winter = raster,
                        .step_m = 0.25f,
                        .occludes = true};
}

static SwardResult validate_raster(const SwardRaster *raster, const char *name, SwardMessage *out_error) {
  if (!raster->data) return SWARD_OK;
  const struct {
    const char *name;
    double value, min, max;
  } members[] = {{"columns", raster->columns, 2, UINT32_MAX},
                 {"rows", raster->rows, 2, UINT32_MAX},
                 {"channels", raster->channels, 1, 4},
                 {"type", (uint32_t)raster->type, 0, SWARD_SAMPLE_U8_SRGB},
                 {"x_m", raster->x_m, -1e9, 1e9},
                 {"z_m", raster->z_m, -1e9, 1e9},
                 {"step_x_m", raster->step_x_m, 1e-4, 1e6},
                 {"step_z_m", raster->step_z_m, 1e-4, 1e6},
                 {"scale", raster->scale, -FLT_MAX, FLT_MAX},
                 {"offset", raster->offset, -FLT_MAX, FLT_MAX}};
  for (size_t i = 0; i < SW_COUNT(members); i++) {
    if (members[i].value >= members[i].min && members[i].value <= members[i].max) continue;
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "terrain.%s.%s must be in [%g, %g], got %g", name,
                        members[i].name, members[i].min, members[i].max, members[i].value);
  }
  return SWARD_OK;
}

SwardResult sw_validate_terrain(const SwardTerrain *terrain, SwardMessage *out_error) {
  const SwardRect *bounds = &terrain->bounds;
  if (!(bounds->min_x_m < bounds->max_x_m && bounds->min_z_m < bounds->max_z_m))
    return sw_set_error(out_error, SWARD_ERROR_RANGE,
                        "terrain.bounds must not be empty, got x from %g to %g and z from %g to %g", bounds->min_x_m,
                        bounds->max_x_m, bounds->min_z_m, bounds->max_z_m);
  SwardResult result = sw_validate_range(terrain->step_m, 0.01f, 64, "terrain.step_m", out_error);
  if (!result) result = sw_validate_range((uint32_t)terrain->split, 0, SWARD_SPLIT_NONE, "terrain.split", out_error);
  if (!result) result = validate_raster(&terrain->height, "height", out_error);
  if (!result) result = validate_raster(&terrain->mask, "mask", out_error);
  if (!result) result = validate_raster(&terrain->colour, "colour", out_error);
  if (!result) result = validate_raster(&terrain->splat, "splat", out_error);
  if (!result) result = validate_raster(&terrain->winter, "winter", out_error);
  return result;
}

uint32_t sw_get_terrain_maps(const SwardTerrain *terrain) {
  return (terrain->sample ? terrain->maps : 0) | (terrain->mask.data ? SWARD_MAP_MASK : 0) |
         (terrain->colour.data ? SWARD_MAP_COLOUR : 0) | (terrain->splat.data ? SWARD_MAP_SPLAT : 0) |
         (terrain->winter.data ? SWARD_MAP_WINTER : 0);
}

void sw_get_corner_weights(SwardSplit split, float u, float v, float out_weights[4]) {
  float far_corner = u * v;
  if (split == SWARD_SPLIT_RISING) far_corner = sw_max(u + v - 1, 0);
  if (split == SWARD_SPLIT_FALLING) far_corner = sw_min(u, v);
  memcpy(out_weights, (float[]){1 - u - v + far_corner, u - far_corner, v - far_corner, far_corner}, 4 * sizeof(float));
}

static float read_raster_value(const SwardRaster *raster, size_t index) {
  switch (raster->type) {
  case SWARD_SAMPLE_F32: return ((const float *)raster->data)[index];
  case SWARD_SAMPLE_U16: return (float)((const uint16_t *)raster->data)[index] / 65535.0f;
  case SWARD_SAMPLE_U8: return (float)((const uint8_t *)raster->data)[index] / 255.0f;
  default: return sw_linear_from_srgb((float)((const uint8_t *)raster->data)[index] / 255.0f);
  }
}

/* A position along one axis of a raster, clamped to its extent. */
typedef struct CellCoordinate {
  size_t index; /* of the sample at or before the position */
  float fraction;
  bool is_inside;
} CellCoordinate;

static CellCoordinate locate_cell(double position_m, double origin_m, double step_m, uint32_t sample_count) {
  const double coordinate = (position_m - origin_m) / step_m, last_index = sample_count - 1;
  const double clamped = fmin(fmax(coordinate, 0), last_index);
  const double index = fmin(floor(clamped + SAMPLE_TOLERANCE), last_index - 1), fraction = clamped - index;
  return (CellCoordinate){.index = (size_t)index,
                          .fraction = fraction < SAMPLE_TOLERANCE ? 0 : (float)fraction,
                          .is_inside = fabs(coordinate - clamped) <= SAMPLE_TOLERANCE};
}

/* Corners with no weight are skipped, so that a nodata neighbour does not spread NaN to a sample on a grid line. */
static float interpolate_channel(const SwardRaster *raster, size_t first_sample, const float weights[4],
                                 uint32_t channel) {
  float sum = 0;
  for (size_t corner = 0; corner < 4; corner++) {
    const size_t sample = first_sample + corner / 2 * raster->columns + corner % 2;
    if (weights[corner] > 1e-6f)
      sum += weights[corner] * read_raster_value(raster, sample * raster->channels + channel);
  }
  return sum * raster->scale + raster->offset;
}

/* One of a patch's output arrays. */
typedef struct PatchArray {
  float *values;
  uint32_t channel_count;
  float default_value; /* used if the terrain has no raster for it */
  bool is_height;
} PatchArray;

static void resample_raster(const SwardRaster *raster, SwardSplit split, const SwardPatch *patch, PatchArray output) {
  if (!output.values) return;
  if (!raster->data) {
    for (size_t i = 0; i < (size_t)patch->size * patch->size * output.channel_count; i++)
      output.values[i] = output.default_value;
    return;
  }
  /* A colour repeats the first channel of a greyscale raster. A splat map's missing channels are zero. */
  const bool is_colour = output.channel_count == 3;
  float *value = output.values;
  for (uint32_t row = 0; row < patch->size; row++) {
    const CellCoordinate z =
        locate_cell(patch->z_m + row * patch->step_z_m, raster->z_m, raster->step_z_m, raster->rows);
    for (uint32_t column = 0; column < patch->size; column++) {
      const CellCoordinate x =
          locate_cell(patch->x_m + column * patch->step_x_m, raster->x_m, raster->step_x_m, raster->columns);
      float weights[4];
      sw_get_corner_weights(output.is_height ? split : SWARD_SPLIT_NONE, x.fraction, z.fraction, weights);
      for (uint32_t channel = 0; channel < output.channel_count; channel++, value++) {
        const bool has_channel = channel < raster->channels;
        if (output.is_height && !(x.is_inside && z.is_inside))
          *value = NAN;
        else if (has_channel || is_colour)
          *value = interpolate_channel(raster, z.index * raster->columns + x.index, weights, has_channel ? channel : 0);
        else
          *value = 0;
      }
    }
  }
}

static void clear_heights_outside(const SwardRect *bounds, const SwardPatch *patch) {
  for (uint32_t row = 0; row < patch->size; row++) {
    const double z_m = patch->z_m + row * patch->step_z_m;
    for (uint32_t column = 0; column < patch->size; column++) {
      const double x_m = patch->x_m + column * patch->step_x_m;
      if (x_m < bounds->min_x_m || x_m > bounds->max_x_m || z_m < bounds->min_z_m || z_m > bounds->max_z_m)
        patch->height_m[(size_t)row * patch->size + column] = NAN;
    }
  }
}

bool sward_terrain_sample(const SwardTerrain *terrain, const SwardPatch *patch) {
  if (!terrain || !patch || !patch->height_m || patch->size == 0 || sw_validate_terrain(terrain, nullptr)) return false;
  const SwardSplit split = terrain->split;
  resample_raster(&terrain->height, split, patch,
                  (PatchArray){.values = patch->height_m, .channel_count = 1, .is_height = true});
  resample_raster(&terrain->mask, split, patch,
                  (PatchArray){.values = patch->mask, .channel_count = 1, .default_value = 1});
  resample_raster(&terrain->colour, split, patch, (PatchArray){.values = patch->colour, .channel_count = 3});
  resample_raster(&terrain->splat, split, patch, (PatchArray){.values = patch->splat, .channel_count = 4});
  resample_raster(&terrain->winter, split, patch, (PatchArray){.values = patch->winter, .channel_count = 1});

  const SwardRect *bounds = &terrain->bounds;
  const SwardRect area = {patch->x_m, patch->z_m, patch->x_m + (patch->size - 1) * patch->step_x_m,
                          patch->z_m + (patch->size - 1) * patch->step_z_m};
  if (terrain->sample && sw_rects_overlap(*bounds, area) && !terrain->sample(terrain->user, patch)) return false;
  const bool is_inside = area.min_x_m >= bounds->min_x_m && area.max_x_m <= bounds->max_x_m &&
                         area.min_z_m >= bounds->min_z_m && area.max_z_m <= bounds->max_z_m;
  if (!is_inside) clear_heights_outside(bounds, patch);
  return true;
}
