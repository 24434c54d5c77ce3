#include "core/visibility/traversal.h"

SwFrustumTest sw_test_root_box(const SwTraversal *traversal, const float centre[3], const float half_extent[3],
                               float max_range_m) {
  const SwardLayer *layer = traversal->layer;
  const SwTileQuery *query = traversal->query;
  const float width_scale = sward_compute_decimation(layer->params.lod, sw_get_pixel_size(traversal, max_range_m), 0,
                                                     traversal->max_caster_fraction, traversal->budget_fraction)
                                .width_scale;
  const float padding_m = traversal->max_height_m + layer->width_m * (1 + layer->width_jitter) * width_scale;
  const float padded_extent[3] = {half_extent[0] + padding_m, half_extent[1] + padding_m, half_extent[2] + padding_m};
  SwFrustumTest visibility = SW_OUTSIDE;
  for (uint32_t i = 0; i < query->frustum_count; i++) {
    const SwFrustumTest result = sw_frustum_test_box(&query->frusta[i], centre, padded_extent);
    if (result > visibility) visibility = result;
  }
  if (!query->receiver_frustum) return visibility;

  /* The box is swept along the longest shadow, or in every direction for a point light. */
  const bool is_directional = sw_is_orthographic(query->frusta);
  const float shadow_length_m = traversal->max_height_m / SWARD_MIN_SIN_LIGHT_ELEVATION;
  float swept_centre[3], swept_extent[3];
  for (int axis = 0; axis < 3; axis++) {
    const float offset_m = is_directional ? query->frusta->forward[axis] * shadow_length_m / 2 : 0;
    swept_centre[axis] = centre[axis] + offset_m;
    swept_extent[axis] = padded_extent[axis] + (is_directional ? fabsf(offset_m) : shadow_length_m);
  }
  const SwFrustumTest shadow_visibility = sw_frustum_test_box(query->receiver_frustum, swept_centre, swept_extent);
  return shadow_visibility < visibility ? shadow_visibility : visibility;
}
