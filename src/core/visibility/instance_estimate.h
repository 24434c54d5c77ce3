/* Estimates how many instances a layer's tiles really draw, by sampling the rules and the decimation in each tile. */
#ifndef SWARD_CORE_VISIBILITY_INSTANCE_ESTIMATE_H
#define SWARD_CORE_VISIBILITY_INSTANCE_ESTIMATE_H

#include "core/visibility/horizon_estimate.h"
#include "core/visibility/traversal.h"

/* This many prop triangles cost as much of the budget as one instance. */
static constexpr float SW_TRIANGLES_PER_INSTANCE = 128;

static constexpr uint32_t SW_COST_CURVE_KNOTS = 12;

/* A quantity as a function of the view's budget fraction. Knot i is at a fraction of 2^-i. */
typedef struct SwCostCurve {
  float knots[SW_COST_CURVE_KNOTS];
} SwCostCurve;

typedef struct SwInstanceEstimate {
  /* The expected cost, in instances. */
  SwCostCurve cost;
  /* The expected number of instances if occlusion, edits and exclusions remove none. The GPU resolves those differently
   * from the CPU, so a layer's capacity must not rely on them. */
  SwCostCurve max_instances;
  uint32_t sample_count;
} SwInstanceEstimate;

/* Samples the tiles of `traversal->layer` in `range`, which may have been selected at any budget fraction. The samples
 * are fixed to the ground, so the result changes only as the view does. */
SwInstanceEstimate sw_estimate_instances(const SwTraversal *traversal, const SwardViewUniforms *view,
                                         const SwardLayerRange *range, SwHorizonEstimate *horizon);

/* Interpolates `curve` at `fraction`, which is in [0, 1]. */
float sw_evaluate_cost_curve(const SwCostCurve *curve, float fraction);

/* Returns the largest fraction in (0, 1] at which `curve` does not exceed `limit`, which is positive. */
float sw_invert_cost_curve(const SwCostCurve *curve, float limit);

#endif
