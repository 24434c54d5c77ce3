/* Finds the layers that grow together, and so form one canopy. */
#ifndef SWARD_CORE_LAYER_SHARED_CANOPY_H
#define SWARD_CORE_LAYER_SHARED_CANOPY_H

#include "core/layer/compiled_look.h"
#include "core/look/param_table.h"

/* Returns whether the placement rules of `outer` admit all the ground that those of `inner` admit. */
bool sw_grows_wherever(const SwLayerParams *outer, const SwLayerParams *inner);

/* Returns SwardCanopyParams.shared_depth_scale for a layer. Requires the leaf area of every layer in `compiled`. */
float sw_compute_shared_depth_scale(const SwParams *look, const SwCompiledLook *compiled, uint32_t layer_index);

#endif
