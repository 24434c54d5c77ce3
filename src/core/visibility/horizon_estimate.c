#include "core/visibility/horizon_estimate.h"

#include "core/terrain/clipmap_query.h"

static constexpr float STEP_RATIO = (float)SW_HORIZON_STEPS / SWARD_HORIZON_STEPS;

/* Returns the height of the terrain over the eye, or NaN over nodata. The GPU takes the lowest corner of a cell, which
 * is about half a texel downhill. */
static float get_terrain_height(const SwTileQuery *query, float x_m, float z_m, float distance_m) {
  const SwGroundSample ground =
      sw_sample_resident_ground(query->terrain, query->eye.x + x_m, query->eye.z + z_m, distance_m);
  const float slope = (fabsf(ground.normal[0]) + fabsf(ground.normal[2])) / ground.normal[1];
  return ground.altitude_m - query->frame->camera.altitude_m - slope * distance_m / SWARD_CLIPMAP_RADIUS;
}

/* Returns the steepest slope from the eye that the terrain blocks, along a ray up to a step. */
static float get_horizon_slope(SwHorizonEstimate *horizon, const SwTileQuery *query, float steps_per_octave,
                               uint32_t ray_index, uint32_t step_index) {
  float *slopes = horizon->slopes[ray_index];
  if (step_index < horizon->step_counts[ray_index]) return slopes[step_index];
  const float angle_rad = (float)ray_index * (SWARD_TAU / SW_HORIZON_RAYS);
  const float direction[2] = {cosf(angle_rad), sinf(angle_rad)};
  /* The terrain occludes nothing from an eye below it. */
  const bool is_eye_above_terrain = !(get_terrain_height(query, 0, 0, 0) >= 0);
  for (uint32_t step = horizon->step_counts[ray_index]; step <= step_index; step++) {
    const float distance_m = SWARD_HORIZON_MIN_DISTANCE_M * exp2f((float)step / steps_per_octave);
    const float height_m = get_terrain_height(query, direction[0] * distance_m, direction[1] * distance_m, distance_m);
    const float slope = (height_m - SWARD_HORIZON_MARGIN_M) / distance_m - SWARD_HORIZON_MARGIN_PER_M;
    const float previous_slope = step ? slopes[step - 1] : -INFINITY;
    slopes[step] = is_eye_above_terrain && slope > previous_slope ? slope : previous_slope;
  }
  horizon->step_counts[ray_index] = (uint8_t)(step_index + 1);
  return slopes[step_index];
}

bool sw_is_below_horizon(SwHorizonEstimate *horizon, const SwTileQuery *query, const SwardViewUniforms *view,
                         const float position[3], float height_m) {
  const float steps_per_octave = view->horizon_steps_per_octave * STEP_RATIO;
  const float distance_m = sqrtf(position[0] * position[0] + position[2] * position[2]);
  if (steps_per_octave == 0 || distance_m < 2 * SWARD_HORIZON_MIN_DISTANCE_M + 8 * height_m) return false;
  const uint32_t step_index =
      (uint32_t)sw_min(log2f(distance_m / SWARD_HORIZON_MIN_DISTANCE_M) * steps_per_octave, SW_HORIZON_STEPS - 1);
  const uint32_t ray_index = (uint32_t)((atan2f(position[2], position[0]) / SWARD_TAU + 1) * SW_HORIZON_RAYS);
  const float slope = (position[1] + height_m) / distance_m;
  return get_horizon_slope(horizon, query, steps_per_octave, ray_index % SW_HORIZON_RAYS, step_index) > slope &&
         get_horizon_slope(horizon, query, steps_per_octave, (ray_index + 1) % SW_HORIZON_RAYS, step_index) > slope;
}
