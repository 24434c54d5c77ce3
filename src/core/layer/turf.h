/* Selects the layers that the turf represents, and schedules the pass that bakes it. */
#ifndef SWARD_CORE_LAYER_TURF_H
#define SWARD_CORE_LAYER_TURF_H

#include "core/layer/compiled_look.h"
#include "core/look/param_table.h"
#include "core/scene/frustum.h"
#include "core/terrain/clipmap_grid.h"

/* Adds the full layers and the tint layers to `compiled->turf_layers`, in descending order of leaf area. Also sets the
 * tint layers' decimation, the detail noise's size and the bake distance, which is proportional to `lod_bias`. */
void sw_select_turf_layers(const SwParams *look, float lod_bias, SwCompiledLook *compiled);

typedef struct SwTurfBakeInputs {
  const SwCompiledLook *look;
  const SwClipmapGrid *terrain_grid;
  const SwFrustum *main_frustum;
  SwardPoint eye;
  bool is_enabled; /* false on a surface, or if nothing samples the turf */
} SwTurfBakeInputs;

/* Ensures the baked turf's texture, fills `out_bake` and returns the number of levels to bake, which may be 0.
 * `out_bake->level_count` stays 0 until sw_record_turf_bake(), so that shaders do not sample an unbaked texture. */
uint32_t sw_prepare_turf_bake(const SwTurfBakeInputs *inputs, SwardTurfBake *out_bake, SwCommandRecorder *commands);

/* Records the bake pass with the bind group of view `view_index`, and uploads `bake` with its `level_count` set. */
void sw_record_turf_bake(SwardTurfBake *bake, uint32_t level_count, uint32_t view_index, SwCommandRecorder *commands);

#endif
