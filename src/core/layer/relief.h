/* Computes the uniforms of the canopy's relief, which shaders/lib/relief.wgsl evaluates. */
#ifndef SWARD_CORE_LAYER_RELIEF_H
#define SWARD_CORE_LAYER_RELIEF_H

#include "core/layer/compiled_look.h"
#include "core/look/param_table.h"

/* Sets `compiled->relief` from the layer that dominates the canopy, and raises each layer's `max_height_m` to match. */
void sw_compile_relief(const SwParams *look, uint32_t dominant_index, SwCompiledLook *compiled);

/* `light` is valid and in the field's space. */
SwardReliefUniforms sw_compute_relief_uniforms(const SwCompiledLook *look, const SwardLight *light, SwardPoint eye);

#endif
