#include "core/visibility/draw_bounds.h"

/* A measured count is scaled and biased by these, which covers gradual changes such as regrowth. */
static constexpr float MEASURED_SCALE = 1.08f;
static constexpr float MEASURED_BIAS = 64;

/* An older measurement is not used. */
static constexpr double MAX_MEASUREMENT_AGE_S = 0.25;

/* The fraction of a draw's ground that may be new, per relative movement or rotation of a camera. */
static constexpr float TURNOVER_GAIN = 1.5f;

static float get_distance(SwardPoint a, SwardPoint b) {
  const SwardPoint offset = {a.x - b.x, a.y - b.y, a.z - b.z};
  return (float)sqrt(sw_dot(offset, offset));
}

/* Returns how far the side planes have turned or moved, relative to the frustum's width, and the change of its
 * resolution. Both frusta are relative to their own eyes, which are `eye_motion_m` apart. */
static float get_frustum_change(const SwFrustum *previous, const SwFrustum *current, float eye_motion_m) {
  /* The narrowest frustum that rotations are measured against, as the sine of its half angle. */
  constexpr float MIN_SIN_HALF_ANGLE = 0.01f;
  float max_change = fabsf((current->pixel_m + current->pixel_slope) / (previous->pixel_m + previous->pixel_slope) - 1);
  for (int side = 0; side < 4; side++) {
    const float *a = previous->planes[side], *b = current->planes[side];
    const float rotation = sw_length((float[]){a[0] - b[0], a[1] - b[1], a[2] - b[2]});
    const float sin_half_angle = b[0] * current->forward[0] + b[1] * current->forward[1] + b[2] * current->forward[2];
    float change = rotation / sw_max(sin_half_angle, MIN_SIN_HALF_ANGLE);
    if (sw_is_orthographic(current))
      change += (fabsf(a[3] - b[3]) + eye_motion_m) / fabsf(b[3] + current->planes[side ^ 1][3]);
    max_change = sw_max(change, max_change);
  }
  return max_change;
}

/* Returns the range within which a layer has `lod` or a finer one. LOD 0 uses that of LOD 1, where it starts. */
static float get_lod_range_m(const SwardLayer *layer, uint32_t lod, const SwFrustum *main_frustum) {
  const float threshold_px = layer->lod_thresholds_px[lod ? lod - 1 : 0];
  return sw_min(layer->height_m / sw_max(threshold_px * main_frustum->pixel_slope, 1e-9f),
                layer->params.lod.draw_distance_m);
}

static void tighten_bounds(SwDrawBounds *state, const SwCompiledLook *look, const SwDrawSnapshot *current) {
  const SwDrawSnapshot *measured = &state->measured;
  if (!measured->ticket || measured->content_version != current->content_version ||
      fabs(current->seconds - measured->seconds) > MAX_MEASUREMENT_AGE_S)
    return;
  const float eye_motion_m = get_distance(measured->eye, current->eye);
  const float *a = measured->view_frustum.position, *b = current->view_frustum.position;
  const bool is_orthographic = sw_is_orthographic(&current->view_frustum);
  const float motion_m =
      eye_motion_m + (is_orthographic ? 0 : sw_length((float[]){a[0] - b[0], a[1] - b[1], a[2] - b[2]}));
  const float frustum_change =
      sw_max(get_frustum_change(&measured->view_frustum, &current->view_frustum, eye_motion_m),
             get_frustum_change(&measured->main_frustum, &current->main_frustum, eye_motion_m));
  for (uint32_t i = 0; i < look->layer_count; i++) {
    for (uint32_t lod = 0; lod < SWARD_LOD_COUNT; lod++) {
      const float estimate = (float)current->estimates.layers[i][lod];
      const float turnover =
          TURNOVER_GAIN * (frustum_change + motion_m / get_lod_range_m(&look->layers[i], lod, &current->main_frustum));
      const float bound = MEASURED_SCALE * (float)state->measured_counts.layers[i][lod] + MEASURED_BIAS +
                          sw_max(estimate - (float)measured->estimates.layers[i][lod], 0) + estimate * turnover;
      if (bound < estimate) state->bounds.layers[i][lod] = (uint32_t)bound;
    }
  }
}

void sw_update_draw_bounds(SwDrawBounds *state, const SwCompiledLook *look, const SwDrawSnapshot *current,
                           SwardViewUniforms *view) {
  state->bounds = current->estimates;
  tighten_bounds(state, look, current);
  SwDrawSnapshot *pending = &state->pending[state->frame_count++ % SW_MAX_PENDING_READS];
  *pending = *current;
  uint32_t first_instance = 0;
  for (uint32_t i = 0; i < SWARD_MAX_LAYERS; i++) {
    SwardLayerRange *range = &view->layer_ranges[i];
    uint32_t bound_sum = 0;
    for (uint32_t lod = 0; lod < SWARD_LOD_COUNT; lod++) bound_sum += state->bounds.layers[i][lod];
    if (bound_sum < range->instance_capacity) range->instance_capacity = bound_sum;
    range->first_instance = first_instance;
    first_instance += pending->capacities[i] = range->instance_capacity;
  }
}

void sw_set_measured_counts(SwDrawBounds *state, uint32_t ticket,
                            const SwardDrawRange ranges[SWARD_MAX_LAYERS * SWARD_LOD_COUNT]) {
  for (const SwDrawSnapshot *pending = state->pending; pending < state->pending + SW_MAX_PENDING_READS; pending++) {
    if (pending->ticket != ticket) continue;
    state->measured = *pending;
    for (uint32_t i = 0; i < SWARD_MAX_LAYERS; i++) {
      uint32_t total = 0;
      for (uint32_t lod = 0; lod < SWARD_LOD_COUNT; lod++)
        total += state->measured_counts.layers[i][lod] = ranges[i * SWARD_LOD_COUNT + lod].instance_count;
      /* A full range may have dropped instances, so its counts are not upper bounds. */
      if (total > 0 && total >= pending->capacities[i]) state->measured.ticket = 0;
    }
  }
}
