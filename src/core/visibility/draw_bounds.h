/* Bounds the instance count of each draw, for backends that cannot draw indirectly. Surplus instances are degenerate,
 * so any upper bound gives the right image. Tile selection provides one, and an asynchronous read-back of an earlier
 * frame's counts tightens it, by less the more the cameras have moved since. */
#ifndef SWARD_CORE_VISIBILITY_DRAW_BOUNDS_H
#define SWARD_CORE_VISIBILITY_DRAW_BOUNDS_H

#include "core/visibility/tile_query.h"

/* Reads that complete more than this many frames late are ignored. */
enum : int { SW_MAX_PENDING_READS = 4 };

/* What a view's instance counts depended on in one frame. */
typedef struct SwDrawSnapshot {
  uint32_t ticket; /* 0 if the snapshot is unused */
  uint32_t content_version;
  double seconds;
  SwardPoint eye;
  SwFrustum view_frustum, main_frustum;
  SwLodCounts estimates;
  uint32_t capacities[SWARD_MAX_LAYERS];
} SwDrawSnapshot;

/* The state of one view. Valid when zeroed. */
typedef struct SwDrawBounds {
  SwLodCounts bounds; /* the result */
  SwDrawSnapshot pending[SW_MAX_PENDING_READS], measured;
  SwLodCounts measured_counts;
  uint32_t frame_count;
} SwDrawBounds;

/* Computes `state->bounds` for `current`, whose `capacities` are ignored, and shrinks `view`'s layer ranges to match.
 */
void sw_update_draw_bounds(SwDrawBounds *state, const SwCompiledLook *look, const SwDrawSnapshot *current,
                           SwardViewUniforms *view);

/* Takes the draw ranges that the frame with `ticket` wrote, one for each layer and LOD. */
void sw_set_measured_counts(SwDrawBounds *state, uint32_t ticket,
                            const SwardDrawRange ranges[SWARD_MAX_LAYERS * SWARD_LOD_COUNT]);

#endif
