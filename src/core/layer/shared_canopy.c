/* Layers of one form and height that grow together hide each other's roots as one dense layer would. Their colour and
 * their decimation at grazing angles therefore follow their total leaf area. */
#include "core/layer/shared_canopy.h"

/* Two layers share their canopy fully if the ratio of their heights is above the second, and not at all below the
 * first. */
static constexpr float MIN_HEIGHT_RATIO = 0.7f;
static constexpr float FULL_HEIGHT_RATIO = 0.9f;

static bool contains_range(const double outer[2], const double inner[2]) {
  return outer[0] <= inner[0] && outer[1] >= inner[1];
}

bool sw_grows_wherever(const SwLayerParams *outer, const SwLayerParams *inner) {
  return contains_range(outer->altitude, inner->altitude) && contains_range(outer->slope, inner->slope) &&
         contains_range(outer->dryness, inner->dryness) &&
         contains_range(outer->distribution_range, inner->distribution_range) &&
         (outer->splat.index == 0 || outer->splat.index == inner->splat.index) &&
         outer->growth_bare <= inner->growth_bare;
}

float sw_compute_shared_depth_scale(const SwParams *look, const SwCompiledLook *compiled, uint32_t layer_index) {
  const SwLayerParams *layer = &look->layers[layer_index];
  const float own_area = compiled->layers[layer_index].params.canopy.side_area;
  if (layer->form.index == SWARD_FORM_PROPS || own_area <= 0) return 1;
  float shared_area = 0;
  for (uint32_t i = 0; i < look->layer_count; i++) {
    const SwLayerParams *other = &look->layers[i];
    if (other->form.index != layer->form.index || other->start_distance_m != layer->start_distance_m ||
        !sw_grows_wherever(other, layer))
      continue;
    const float height_ratio = (float)(fmin(other->height, layer->height) / fmax(other->height, layer->height));
    shared_area += compiled->layers[i].params.canopy.side_area *
                   sw_saturate((height_ratio - MIN_HEIGHT_RATIO) / (FULL_HEIGHT_RATIO - MIN_HEIGHT_RATIO));
  }
  return shared_area / own_area;
}
