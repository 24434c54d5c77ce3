#include "core/terrain/clipmap_query.h"

#include "core/terrain/sampler.h"

static const SwGroundSample NO_GROUND = {.altitude_m = NAN, .normal = {0, 1, 0}};

/* Computes the normal of the bilinear surface through a cell's corners, at `fraction` of the cell. */
static void compute_cell_normal(const float heights_m[4], const float fraction[2], const double step_m[2],
                                float out_normal[3]) {
  const float slope_x =
      sw_mix(heights_m[1] - heights_m[0], heights_m[3] - heights_m[2], fraction[1]) / (float)step_m[0];
  const float slope_z =
      sw_mix(heights_m[2] - heights_m[0], heights_m[3] - heights_m[1], fraction[0]) / (float)step_m[1];
  out_normal[1] = 1 / sqrtf(1 + slope_x * slope_x + slope_z * slope_z);
  out_normal[0] = -slope_x * out_normal[1];
  out_normal[2] = -slope_z * out_normal[1];
}

/* Returns the corners of cell (`x`, `z`) of the finest level, as a patch of 2 x 2 in `clipmap->scratch_samples`. */
static SwardPatch read_cell(SwTerrainClipmap *clipmap, int64_t x, int64_t z) {
  SwardPatch cell = sw_make_patch_request(clipmap, 0, 0, 0);
  cell.x_m += (double)x * cell.step_x_m;
  cell.z_m += (double)z * cell.step_z_m;
  cell.size = 2;
  cell.urgent = true;
  const SwClipmapLevel *level = clipmap->levels[0];
  for (size_t corner = 0; corner < 4; corner++) {
    const int64_t texel_x = x + (int64_t)corner % 2, texel_z = z + (int64_t)corner / 2;
    const int64_t patch_x = sw_floor_divide(texel_x, SW_PATCH_TEXELS),
                  patch_z = sw_floor_divide(texel_z, SW_PATCH_TEXELS);
    const uint32_t slot = sw_get_patch_slot(patch_x, patch_z);
    const SwPatch *patch = &level->patches[slot];
    if (patch->state != SW_PATCH_LOADED || patch->x != patch_x || patch->z != patch_z) {
      if (!sward_terrain_sample(&clipmap->terrain, &cell)) cell.height_m[0] = NAN;
      break;
    }
    const size_t index =
        (size_t)((texel_z - patch_z * SW_PATCH_TEXELS) * SW_PATCH_TEXELS + texel_x - patch_x * SW_PATCH_TEXELS);
    cell.height_m[corner] = level->heights_m[slot][index];
    if (cell.mask) cell.mask[corner] = (float)level->masks[slot][index].mask / 255;
    if (cell.winter) cell.winter[corner] = (float)level->masks[slot][index].winter / 255;
    const uint8_t *splats = sw_get_optional_map(clipmap, 0, slot, SWARD_MAP_SPLAT);
    for (size_t channel = 0; splats && cell.splat && channel < 4; channel++)
      cell.splat[corner * 4 + channel] = (float)splats[index * 4 + channel] / 255;
  }
  return cell;
}

SwGroundSample sw_sample_ground(SwTerrainClipmap *clipmap, double x_m, double z_m) {
  const double texel_x = sw_get_texel_coordinate(&clipmap->grid, 0, 0, x_m),
               texel_z = sw_get_texel_coordinate(&clipmap->grid, 0, 1, z_m);
  const SwardPatch cell = read_cell(clipmap, (int64_t)floor(texel_x), (int64_t)floor(texel_z));
  const float *heights_m = cell.height_m, u = (float)(texel_x - floor(texel_x)), v = (float)(texel_z - floor(texel_z));
  float height_weights[4], map_weights[4];
  sw_get_corner_weights(clipmap->terrain.split, u, v, height_weights);
  sw_get_corner_weights(SWARD_SPLIT_NONE, u, v, map_weights);
  SwGroundSample ground = {};
  bool has_masked_corner = false;
  for (size_t corner = 0; corner < 4; corner++) {
    if (!sw_is_height_valid(heights_m[corner])) return NO_GROUND;
    const uint8_t mask = cell.mask ? sw_pack_unorm8(cell.mask[corner]) : 255;
    has_masked_corner |= mask == 0;
    ground.altitude_m += height_weights[corner] * heights_m[corner];
    ground.mask += map_weights[corner] * (float)mask / 255;
    if (cell.winter) ground.winter += map_weights[corner] * sw_saturate(cell.winter[corner]);
    for (size_t i = 0; cell.splat && i < 4; i++)
      ground.splat[i] += map_weights[corner] * sw_saturate(cell.splat[corner * 4 + i]);
  }
  compute_cell_normal(heights_m, (float[]){u, v}, clipmap->grid.step_m, ground.normal);
  if (has_masked_corner) ground.mask = 0;
  return ground;
}

/* `distance_texels` is in texels of level 0. */
static uint32_t get_level_at(const SwTerrainClipmap *clipmap, double distance_texels) {
  uint32_t level = 0;
  while (level + 1 < clipmap->height_level_count && distance_texels >= SWARD_CLIPMAP_RADIUS * (double)(1u << level))
    level++;
  return level;
}

/* These run for every tile, so they compare directly: fmin() and fmax() are library calls. */
static inline double get_min(double a, double b) { return a < b ? a : b; }
static inline double get_max(double a, double b) { return a > b ? a : b; }

uint32_t sw_get_finest_level(const SwTerrainClipmap *clipmap, double distance_m) {
  return get_level_at(clipmap, 0.999 * distance_m / get_max(clipmap->grid.step_m[0], clipmap->grid.step_m[1]));
}

/* Interpolates the cell whose first corner is texel `index` of a patch. */
static SwGroundSample interpolate_resident_cell(const SwTerrainClipmap *clipmap, uint32_t level, uint32_t slot,
                                                size_t index, const float fraction[2]) {
  const float *heights_m = clipmap->levels[level]->heights_m[slot] + index;
  const SwMaskTexel *masks = clipmap->levels[level]->masks[slot] + index;
  const uint8_t *splats = sw_get_optional_map(clipmap, level, slot, SWARD_MAP_SPLAT);
  float weights[4], corner_heights_m[4];
  sw_get_corner_weights(SWARD_SPLIT_NONE, fraction[0], fraction[1], weights);
  SwGroundSample ground = {};
  bool has_masked_corner = false;
  for (size_t corner = 0; corner < 4; corner++) {
    const size_t offset = corner / 2 * SW_PATCH_TEXELS + corner % 2;
    if (heights_m[offset] <= SWARD_NODATA_HEIGHT) return NO_GROUND;
    corner_heights_m[corner] = heights_m[offset];
    has_masked_corner |= masks[offset].mask == 0;
    ground.altitude_m += weights[corner] * heights_m[offset];
    ground.mask += weights[corner] / 255 * (float)masks[offset].mask;
    ground.winter += weights[corner] / 255 * (float)masks[offset].winter;
    for (size_t i = 0; splats && i < 4; i++)
      ground.splat[i] += weights[corner] / 255 * (float)splats[(index + offset) * 4 + i];
  }
  if (has_masked_corner) ground.mask = 0;
  const double *step_m = clipmap->grid.step_m;
  compute_cell_normal(corner_heights_m, fraction, (double[]){step_m[0] * (1u << level), step_m[1] * (1u << level)},
                      ground.normal);
  return ground;
}

SwGroundSample sw_sample_resident_ground(const SwTerrainClipmap *clipmap, double x_m, double z_m, double distance_m) {
  for (uint32_t level = sw_get_finest_level(clipmap, distance_m); level < clipmap->height_level_count; level++) {
    int64_t patch[2];
    size_t cell[2];
    float fraction[2];
    for (int axis = 0; axis < 2; axis++) {
      const double texel = sw_get_texel_coordinate(&clipmap->grid, level, axis, axis ? z_m : x_m);
      patch[axis] = (int64_t)floor(texel / SW_PATCH_TEXELS);
      const float offset = sw_min((float)(texel - (double)patch[axis] * SW_PATCH_TEXELS), SW_PATCH_TEXELS - 1.001f);
      cell[axis] = (size_t)offset;
      fraction[axis] = offset - (float)cell[axis];
    }
    const uint32_t slot = sw_get_patch_slot(patch[0], patch[1]);
    if (sw_is_patch_resident(clipmap->levels[level], patch[0], patch[1]) &&
        clipmap->levels[level]->patches[slot].state != SW_PATCH_PENDING)
      return interpolate_resident_cell(clipmap, level, slot, cell[1] * SW_PATCH_TEXELS + cell[0], fraction);
  }
  return NO_GROUND;
}

typedef struct BlockRange {
  int64_t first, last;
} BlockRange;

static inline int64_t get_block_index(double texel) {
  /* The bias makes truncation round down, without a call to floor(). */
  constexpr double BIAS = 0x1p40;
  return (int64_t)(texel / SW_BLOCK_TEXELS + BIAS) - (int64_t)BIAS;
}

/* Returns the blocks along `axis` that contain the corners of every cell from `min_m` to `max_m`, limited to the part
 * of the level that the shaders read. */
static BlockRange get_block_range(const SwClipmapGrid *grid, uint32_t level, int axis, double min_m, double max_m,
                                  double margin_texels) {
  const double centre = sw_get_texel_coordinate(grid, level, axis, grid->centre_m[axis]);
  const double min_texel = sw_get_texel_coordinate(grid, level, axis, min_m) - margin_texels;
  const double max_texel = sw_get_texel_coordinate(grid, level, axis, max_m) + 1 + margin_texels;
  return (BlockRange){get_block_index(get_max(min_texel, centre - SW_REQUIRED_RADIUS_TEXELS)),
                      get_block_index(get_min(max_texel, centre + SW_REQUIRED_RADIUS_TEXELS))};
}

SwHeightBounds sw_get_height_bounds(const SwTerrainClipmap *clipmap, SwardRect area, double min_distance_m,
                                    double max_distance_m) {
  const SwClipmapGrid *grid = &clipmap->grid;
  uint32_t last_level =
      get_level_at(clipmap, max_distance_m / (get_min(grid->step_m[0], grid->step_m[1]) * SWARD_CLIPMAP_BLEND_START));
  /* A plant reads the mask up to one texel from its root. */
  const double margin_texels = clipmap->map_flags & SWARD_MAP_MASK ? 1.01 : 0.01;
  SwHeightBounds bounds = SW_EMPTY_HEIGHT_BOUNDS;
  for (uint32_t level = sw_get_finest_level(clipmap, min_distance_m);
       level <= last_level && level < clipmap->height_level_count; level++) {
    const BlockRange range_x = get_block_range(grid, level, 0, area.min_x_m, area.max_x_m, margin_texels);
    const BlockRange range_z = get_block_range(grid, level, 1, area.min_z_m, area.max_z_m, margin_texels);
    for (int64_t z = range_z.first; z <= range_z.last; z++) {
      for (int64_t x = range_x.first; x <= range_x.last; x++) {
        const int64_t column = (int64_t)((uint64_t)x % SW_PATCH_BLOCKS), row = (int64_t)((uint64_t)z % SW_PATCH_BLOCKS);
        const int64_t patch_x = (x - column) / SW_PATCH_BLOCKS, patch_z = (z - row) / SW_PATCH_BLOCKS;
        const uint32_t slot = sw_get_patch_slot(patch_x, patch_z);
        const SwPatch *patch = &clipmap->levels[level]->patches[slot];
        if (patch->state == SW_PATCH_UNUSED || patch->x != patch_x || patch->z != patch_z) continue;
        bounds =
            sw_merge_height_bounds(bounds, clipmap->levels[level]->block_bounds[slot][row * SW_PATCH_BLOCKS + column]);
        /* The shaders fall back to the next level where a patch is pending or fading in. */
        if (patch->fade_in < SW_FULLY_FADED_IN && level == last_level) last_level++;
      }
    }
  }
  return bounds;
}
