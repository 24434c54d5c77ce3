/* Bounds the ground in each block of a clipmap patch. A block holds the slopes of the edges that start in it. */
#ifndef SWARD_CORE_TERRAIN_BLOCK_BOUNDS_H
#define SWARD_CORE_TERRAIN_BLOCK_BOUNDS_H

#include "core/terrain/clipmap.h"

/* `heights_m` and `masks` are the stored form of `samples`. The edges that end in another patch are omitted. */
SwHeightBounds sw_compute_block_bounds(const SwardPatch *samples, const float *heights_m, const SwMaskTexel *masks,
                                       uint32_t block);

/* Adds the edges between patch (`x`, `z`) and the next one along `axis` to the first's bounds, if both are resident. */
void sw_bound_seam_slopes(SwTerrainClipmap *clipmap, uint32_t level_index, int64_t x, int64_t z, int axis);

#endif
