/* Compiles the `head` parameters of a layer of blades: ears, panicles, plumes and flowers on stems. */
#ifndef SWARD_CORE_LAYER_HEADS_H
#define SWARD_CORE_LAYER_HEADS_H

#include "core/look/param_table.h"
#include "core/mesh/blade_indices.h"

/* Returns the geometry of the plants of a layer whose `head_fraction` is above 0. */
SwPlantGeometry sw_get_head_geometry(const SwLayerParams *source);

/* Sets `layer->head`, `material->head` and the mean head colour, and extends `layer->max_height_m`. */
void sw_compile_heads(const SwLayerParams *source, SwardLayer *layer, SwardMaterialUniforms *material);

/* Returns the projected height of a plant at which its head needs `lod`, which is 1 to 3. */
float sw_get_head_lod_threshold_px(const SwLayerParams *source, uint32_t lod);

#endif
