/* A coarse copy of the GPU's horizon map, which tells the instance estimate what hills occlude. */
#ifndef SWARD_CORE_VISIBILITY_HORIZON_ESTIMATE_H
#define SWARD_CORE_VISIBILITY_HORIZON_ESTIMATE_H

#include "core/visibility/tile_query.h"

enum : uint32_t { SW_HORIZON_RAYS = SWARD_HORIZON_RAYS / 4, SW_HORIZON_STEPS = SWARD_HORIZON_STEPS / 2 };

/* Valid when zeroed. A ray is traced only as far as it has been needed. */
typedef struct SwHorizonEstimate {
  uint8_t step_counts[SW_HORIZON_RAYS];
  float slopes[SW_HORIZON_RAYS][SW_HORIZON_STEPS];
} SwHorizonEstimate;

/* Returns whether terrain hides a plant of `height_m` whose root is at `position`, relative to the eye. Returns false
 * in a view without horizon culling. */
bool sw_is_below_horizon(SwHorizonEstimate *horizon, const SwTileQuery *query, const SwardViewUniforms *view,
                         const float position[3], float height_m);

#endif
