/* The aggregate appearance of a layer, computed from the distributions that generate its instances. */
#ifndef SWARD_CORE_LAYER_CANOPY_H
#define SWARD_CORE_LAYER_CANOPY_H

#include "core/base/shader_types.h"
#include "sward/atlas.h"

static constexpr int SW_CANOPY_SLICES = 48;

/* Leaf area in horizontal slices, from the ground to `top_m`. `gradient_position` and `colour` are weighted by `area`.
 */
typedef struct SwCanopy {
  float area[SW_CANOPY_SLICES], gradient_position[SW_CANOPY_SLICES], colour[SW_CANOPY_SLICES][3];
  float head_gradient_position[SW_CANOPY_SLICES]; /* the part of `gradient_position` that is heads */
  float total_area, top_m;
} SwCanopy;

/* Each fills `out_canopy`, and the leaf areas and the curve of `layer->params.canopy`. */
void sw_compute_blade_canopy(SwardLayer *layer, float head_translucency, float plants_per_m2, SwCanopy *out_canopy);
void sw_compute_card_canopy(SwardLayer *layer, const SwardMaterialUniforms *material, const SwardAtlasInfo *atlas,
                            float plants_per_m2, SwCanopy *out_canopy);

/* Returns how a sparse layer tints the turf of the dominant layer. */
SwardTintLayer sw_compute_tint_layer(const SwCanopy *sparse_canopy, const SwardLayerParams *sparse,
                                     const SwCanopy *dominant_canopy, const SwardLayerParams *dominant);

#endif
