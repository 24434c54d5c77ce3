/* The LOD settings that each value of the quality level selects. */
#ifndef SWARD_CORE_LOOK_QUALITY_H
#define SWARD_CORE_LOOK_QUALITY_H

#include "core/base/math.h"

typedef struct SwQualitySettings {
  float lod_bias;          /* multiplies every projected size at which plants are thinned or simplified */
  float max_keep_fraction; /* upper limit on the fraction of plants drawn, even next to the camera */
  float instance_budget;   /* maximum number of instances in one view */
} SwQualitySettings;

static constexpr float SW_REFERENCE_INSTANCE_BUDGET = 4000000.0f;

/* Interpolates linearly between the settings of the four integer levels. `quality` is in [0, 3]. */
static inline SwQualitySettings sw_get_quality_settings(float quality) {
  static const SwQualitySettings levels[] = {
      {2.6f, 0.4f, 110000}, {1.65f, 0.6f, 200000}, {1, 1.2f, 320000}, {0.55f, 1.2f, 1200000}};
  const int lower_index = quality < 3 ? (int)quality : 2;
  const SwQualitySettings *lower = &levels[lower_index], *upper = lower + 1;
  const float t = quality - (float)lower_index;
  return (SwQualitySettings){.lod_bias = sw_mix(lower->lod_bias, upper->lod_bias, t),
                             .max_keep_fraction = sw_mix(lower->max_keep_fraction, upper->max_keep_fraction, t),
                             .instance_budget = sw_mix(lower->instance_budget, upper->instance_budget, t)};
}

#endif
