#include "core/terrain/block_bounds.h"

static inline uint32_t get_block_index(uint32_t texel_index) {
  return texel_index / SW_PATCH_TEXELS / SW_BLOCK_TEXELS * SW_PATCH_BLOCKS +
         texel_index % SW_PATCH_TEXELS / SW_BLOCK_TEXELS;
}

/* Adds the slope of an edge along `axis` to `bounds`, unless an end of it is nodata. */
static inline void add_edge_slope(SwHeightBounds *bounds, int axis, float start_m, float end_m, float texels_per_m) {
  if (sw_min(start_m, end_m) <= SWARD_NODATA_HEIGHT) return;
  const float slope = (end_m - start_m) * texels_per_m;
  bounds->max_slopes[axis] = sw_max(bounds->max_slopes[axis], slope);
  bounds->max_slopes[axis + 2] = sw_max(bounds->max_slopes[axis + 2], -slope);
}

SwHeightBounds sw_compute_block_bounds(const SwardPatch *samples, const float *heights_m, const SwMaskTexel *masks,
                                       uint32_t block) {
  const uint32_t first_index = (block / SW_PATCH_BLOCKS * SW_PATCH_TEXELS + block % SW_PATCH_BLOCKS) * SW_BLOCK_TEXELS;
  const float texels_per_m[2] = {(float)(1 / samples->step_x_m), (float)(1 / samples->step_z_m)};
  SwHeightBounds bounds = SW_EMPTY_HEIGHT_BOUNDS;
  float max_splat[4] = {};
  for (size_t texel = 0; texel < (size_t)SW_BLOCK_TEXELS * SW_BLOCK_TEXELS; texel++) {
    const size_t i = first_index + texel / SW_BLOCK_TEXELS * SW_PATCH_TEXELS + texel % SW_BLOCK_TEXELS;
    if (heights_m[i] <= SWARD_NODATA_HEIGHT) continue;
    bounds.min_m = sw_min(bounds.min_m, heights_m[i]);
    bounds.max_m = sw_max(bounds.max_m, heights_m[i]);
    if (masks[i].mask > bounds.max_mask) bounds.max_mask = masks[i].mask;
    if ((i + 1) % SW_PATCH_TEXELS) add_edge_slope(&bounds, 0, heights_m[i], heights_m[i + 1], texels_per_m[0]);
    if (i + SW_PATCH_TEXELS < SW_PATCH_AREA)
      add_edge_slope(&bounds, 1, heights_m[i], heights_m[i + SW_PATCH_TEXELS], texels_per_m[1]);
    for (size_t channel = 0; samples->splat && channel < 4; channel++)
      max_splat[channel] = sw_max(max_splat[channel], sw_saturate(samples->splat[i * 4 + channel]));
  }
  for (int channel = 0; channel < 4; channel++) bounds.max_splat[channel] = sw_pack_unorm8(max_splat[channel]);
  return bounds;
}

void sw_bound_seam_slopes(SwTerrainClipmap *clipmap, uint32_t level_index, int64_t x, int64_t z, int axis) {
  SwClipmapLevel *level = clipmap->levels[level_index];
  const int64_t next_x = x + (axis == 0), next_z = z + (axis == 1);
  if (!sw_is_patch_resident(level, x, z) || !sw_is_patch_resident(level, next_x, next_z)) return;
  const uint32_t slot = sw_get_patch_slot(x, z), next_slot = sw_get_patch_slot(next_x, next_z);
  const uint32_t along_stride = axis ? 1 : SW_PATCH_TEXELS, across_stride = axis ? SW_PATCH_TEXELS : 1;
  const float texels_per_m = (float)(1 / (clipmap->grid.step_m[axis] * (1u << level_index)));
  for (uint32_t i = 0; i < SW_PATCH_TEXELS; i++) {
    const uint32_t end_index = i * along_stride, start_index = end_index + (SW_PATCH_TEXELS - 1) * across_stride;
    const float start_m = level->heights_m[slot][start_index], end_m = level->heights_m[next_slot][end_index];
    add_edge_slope(&level->block_bounds[slot][get_block_index(start_index)], axis, start_m, end_m, texels_per_m);
    add_edge_slope(&level->patches[slot].bounds, axis, start_m, end_m, texels_per_m);
  }
}
