/* Compiles one layer of a look, for compiler.c. */
#ifndef SWARD_CORE_LAYER_LAYER_COMPILER_H
#define SWARD_CORE_LAYER_LAYER_COMPILER_H

#include "core/layer/compiler.h"

/* Fills element `layer_index` of the layers, materials, shapes and canopies of `out_look`, except for its decimation.
 */
void sw_compile_layer(const SwLookInputs *inputs, uint32_t layer_index, SwCompiledLook *out_look);

static inline void sw_convert_colour(const double colour[3], float out_colour[3]) {
  for (int i = 0; i < 3; i++) out_colour[i] = (float)colour[i];
}

/* Completes a layer from sw_compile_layer() with its decimation, which depends on its `shared_depth_scale`. */
void sw_compile_decimation(const SwLookInputs *inputs, uint32_t layer_index, SwardLayer *layer);

#endif
