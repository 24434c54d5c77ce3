/* A look in the form that the shaders and the tile selection read. */
#ifndef SWARD_CORE_LAYER_COMPILED_LOOK_H
#define SWARD_CORE_LAYER_COMPILED_LOOK_H

#include "core/layer/canopy.h"
#include "sward/backend.h"

/* A compiled layer with a shorter draw distance has no instances. */
static constexpr float SW_MIN_DRAW_DISTANCE_M = 0.01f;

/* Selects a layer's draw programs. */
typedef enum SwPipelineVariant : uint32_t {
  SW_VARIANT_BLADE,
  SW_VARIANT_CARD,
  SW_VARIANT_PROP,
  SW_VARIANT_TEXTURED_PROP
} SwPipelineVariant;

/* The part of SwardReliefUniforms that does not depend on the sun. */
typedef struct SwRelief {
  float height_m, height_variation;
  float shadow_strength;
} SwRelief;

typedef struct SwCompiledLook {
  SwardLayer layers[SWARD_MAX_LAYERS];
  SwardMaterialUniforms materials[SWARD_MAX_LAYERS];
  SwardTurfLayer turf_layers[SWARD_MAX_LAYERS];
  SwPipelineVariant shapes[SWARD_MAX_LAYERS];
  SwCanopy canopies[SWARD_MAX_LAYERS];
  uint32_t layer_count;
  float instance_budget; /* for each view */
  /* The look's parts of SwardFrameUniforms. */
  SwardSeasonUniforms season;
  SwardTurfUniforms turf;
  SwardTrampleUniforms trample;
  SwRelief relief;
  double trample_recovery_s, trample_discolouration_s;
  float detail_noise_size_m;
  float turf_bake_distance_m; /* 0 disables baking */
} SwCompiledLook;

#endif
