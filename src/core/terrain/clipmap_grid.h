/* Toroidal addressing for a clipmap. Each level is 8 x 8 patches of 32 x 32 texels, with twice the step of the previous
 * level. See Losasso and Hoppe, "Geometry Clipmaps" (2004). */
#ifndef SWARD_CORE_TERRAIN_CLIPMAP_GRID_H
#define SWARD_CORE_TERRAIN_CLIPMAP_GRID_H

#include "core/base/shader_types.h"
#include "core/gpu/command_list.h"

enum : int {
  SW_PATCH_TEXELS = 32,
  SW_PATCH_AREA = SW_PATCH_TEXELS * SW_PATCH_TEXELS,
  SW_LEVEL_PATCHES = 8,
  SW_LEVEL_SLOTS = SW_LEVEL_PATCHES * SW_LEVEL_PATCHES,
};

/* The shaders read patches within this many texels of the centre. */
static constexpr double SW_REQUIRED_RADIUS_TEXELS = SWARD_CLIPMAP_RADIUS + 3.0;

/* Arrays are indexed by axis: x, then z. */
typedef struct SwClipmapGrid {
  double origin_m[2], step_m[2], centre_m[2];
} SwClipmapGrid;

typedef struct SwPatchLocation {
  int64_t x, z; /* in patches of its level */
  uint32_t slot;
  bool is_required; /* false for a prefetch */
} SwPatchLocation;

/* Converts a coordinate along `axis` to texels of `level`. */
static inline double sw_get_texel_coordinate(const SwClipmapGrid *grid, uint32_t level, int axis, double position_m) {
  return (position_m - grid->origin_m[axis]) / (grid->step_m[axis] * (1u << level));
}

/* Returns the slot that stores patch (`x`, `z`) of any level. */
static inline uint32_t sw_get_patch_slot(int64_t x, int64_t z) {
  return (uint32_t)((uint64_t)z % SW_LEVEL_PATCHES * SW_LEVEL_PATCHES + (uint64_t)x % SW_LEVEL_PATCHES);
}

/* Returns `value / divisor`, rounded towards negative infinity. `divisor` is positive. */
static inline int64_t sw_floor_divide(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0);
}

/* Lists the patches of `level` that are required or worth prefetching, and returns their number. */
uint32_t sw_list_level_patches(const SwClipmapGrid *grid, uint32_t level,
                               SwPatchLocation out_locations[SW_LEVEL_SLOTS]);

/* Returns uniforms with the members that describe addressing. The others are zero. */
SwardClipmap sw_compute_grid_uniforms(const SwClipmapGrid *grid, uint32_t level_count, SwardPoint eye);

/* Returns the region of a patch in a texture of vertically stacked levels. */
SwTextureRegion sw_get_patch_region(uint32_t level, uint32_t slot);

/* Uploads a patch of a filtered texture, and the copy of its level's first row. Does nothing if `texels` is null. */
void sw_upload_filtered_patch(SwCommandRecorder *commands, uint32_t id, SwTextureRegion region, const void *texels);

/* Ensures a texture of `level_count` levels, or of one texel if that is 0. Returns whether it was recreated. */
bool sw_ensure_clipmap_texture(SwCommandRecorder *commands, uint32_t id, SwardResourceKind kind, uint32_t level_count);

#endif
