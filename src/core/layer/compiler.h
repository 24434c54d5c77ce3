/* Compiles a look's parameters into uniforms. */
#ifndef SWARD_CORE_LAYER_COMPILER_H
#define SWARD_CORE_LAYER_COMPILER_H

#include "core/layer/asset_registry.h"
#include "core/layer/compiled_look.h"
#include "core/mesh/blade_indices.h"

typedef struct SwLookInputs {
  const SwParams *look;
  const SwAssetRegistry *assets; /* holds every asset that `look` names */
  const SwBladeIndices *blade_indices;
  const SwardSurface *surface; /* null on terrain */
  float quality;
  float reference_distance_m; /* above 0 in reference mode, which disables every simplification */
  uint32_t seed;
  bool has_ground_colour;
} SwLookInputs;

void sw_compile_look(const SwLookInputs *inputs, SwCompiledLook *out_look);

/* Records the upload of the layer and material uniforms. `look` must stay unchanged until the commands have run. */
void sw_upload_compiled_look(const SwCompiledLook *look, SwCommandRecorder *commands);

/* Returns the distance of the layer's farthest instances in metres, or 0 if it has none. */
float sw_get_layer_draw_distance(const SwLayerParams *layer, float reference_distance_m);

#endif
