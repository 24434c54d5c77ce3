/* Selects the layers that the turf represents, and schedules the pass that bakes it. */
#include "core/layer/turf.h"

#include "core/layer/relief.h"
#include "core/layer/shared_canopy.h"

#include <string.h>

enum { MAX_BAKE_LEVELS = 6, BAKE_WORKGROUP_WIDTH = 8 };

/* Fractions of the dominant layer's leaf area. Below the first, a layer in its atlas's colours is a tint layer. Below
 * the second, a layer that grows only among the dominant one is invisible in the turf. */
static constexpr float MAX_TINT_LAYER_AREA = 0.3f;
static constexpr float MIN_FULL_LAYER_AREA = 0.04f;
static constexpr float DETAIL_NOISE_SIZE_CLUMPS = 2.2f;
static constexpr float THATCH_NOISE_SIZE_M = 0.24f;
static constexpr double MAX_BAKE_TEXEL_M = 0.25;
/* The bake distance at high quality, in features of the fine noise. There a texel exceeds half of a feature. */
static constexpr float BAKE_DISTANCE_FEATURES = 34;
/* Tint layers are decimated at these multiples of the dominant layer's pixel sizes, as their removal is more visible.
 */
static constexpr float TINT_GRAZING_DELAY = 1.05f;
static constexpr float TINT_SPARSE_DELAY = 1.3f;

/* A tint layer has no placement rule but the macro noise's range, and takes its colour from its atlas or its heads. */
static bool can_be_tint_layer(const SwLayerParams *layer) {
  return (sw_get_atlas_colour_weight(layer) > 0.9 || layer->head_fraction > 0.9) && layer->ground_tint < 0.1 &&
         layer->splat.index == 0 && layer->snow_cluster_amount == 0 && layer->slope[0] == 0 &&
         layer->altitude[1] - layer->altitude[0] > 1e5 && layer->dryness[1] - layer->dryness[0] > 0.99;
}

/* Decimating the grass would expose the flowers that it occludes, so they are decimated with it. */
static void couple_decimation(SwardLayerParams *sparse, const SwardLodParams *dominant) {
  sparse->lod.grazing_sin_elevation = dominant->grazing_sin_elevation;
  sparse->lod.grazing_pixel_m = TINT_GRAZING_DELAY * dominant->grazing_pixel_m;
  sparse->lod.sparse_pixel_m = TINT_SPARSE_DELAY * dominant->sparse_pixel_m;
  sparse->rules.is_removed_by_cut = 1;
}

/* Returns the layer with the largest leaf area whose bit in `visited_mask` is clear, and sets that bit. Returns
 * `layer_count` if there is none. */
static uint32_t pop_largest_layer(const SwParams *look, const SwCompiledLook *compiled, uint32_t *visited_mask) {
  uint32_t largest_index = compiled->layer_count;
  float max_area = 0;
  for (uint32_t i = 0; i < compiled->layer_count; i++) {
    const float area = compiled->layers[i].params.canopy.side_area;
    if (*visited_mask & (1u << i) || look->layers[i].start_distance_m > 0 || area <= max_area) continue;
    largest_index = i;
    max_area = area;
  }
  *visited_mask |= 1u << largest_index;
  return largest_index;
}

void sw_select_turf_layers(const SwParams *look, float lod_bias, SwCompiledLook *compiled) {
  compiled->turf_bake_distance_m = BAKE_DISTANCE_FEATURES * (float)look->fine_noise_size_m * lod_bias;
  compiled->detail_noise_size_m = 1;
  compiled->relief = (SwRelief){};
  uint32_t visited_mask = 0;
  const uint32_t dominant_index = pop_largest_layer(look, compiled, &visited_mask);
  if (dominant_index == compiled->layer_count) return;
  const SwardLayer *dominant = &compiled->layers[dominant_index];
  compiled->detail_noise_size_m =
      DETAIL_NOISE_SIZE_CLUMPS * sw_max((float)dominant->clump_size_cells * dominant->spacing_m, dominant->width_m / 2);
  sw_compile_relief(look, dominant_index, compiled);

  SwardTurfUniforms *turf = &compiled->turf;
  turf->thatch_frequency = sw_max(roundf(compiled->detail_noise_size_m / THATCH_NOISE_SIZE_M), 1);
  SwardTurfLayer *turf_layers = compiled->turf_layers;
  static_assert(SW_COUNT(compiled->turf_layers) == SWARD_MAX_LAYERS, "the turf must hold every layer");
  for (uint32_t i = dominant_index; i < compiled->layer_count; i = pop_largest_layer(look, compiled, &visited_mask)) {
    SwardLayerParams *params = &compiled->layers[i].params;
    const float relative_area = params->canopy.side_area / dominant->params.canopy.side_area;
    /* Heads stand above the dominant layer, so they hide more of it than their share of the leaf area. */
    const bool has_heads = i != dominant_index && look->layers[i].head_fraction > 0;
    if ((relative_area < MAX_TINT_LAYER_AREA || has_heads) && can_be_tint_layer(&look->layers[i])) {
      couple_decimation(params, &dominant->params.lod);
      turf_layers[turf->tint_layer_count++].tint =
          sw_compute_tint_layer(&compiled->canopies[i], params, &compiled->canopies[dominant_index], &dominant->params);
    } else if (relative_area >= MIN_FULL_LAYER_AREA ||
               !sw_grows_wherever(&look->layers[dominant_index], &look->layers[i])) {
      turf_layers[turf->layer_count++].params = *params;
    }
  }
  if (look->turf_amount <= 0) turf->layer_count = 0;
}

static uint32_t get_bake_level_count(const SwTurfBakeInputs *inputs, double texel_m) {
  const float distance_m = inputs->look->turf_bake_distance_m;
  const bool is_perspective = inputs->main_frustum->pixel_slope > 0;
  if (inputs->look->turf.layer_count == 0 || !inputs->is_enabled || !is_perspective || distance_m <= 0) return 0;
  uint32_t level_count = 1;
  while (level_count < MAX_BAKE_LEVELS && SWARD_BAKE_RADIUS * texel_m * (1u << (level_count - 1)) < distance_m)
    level_count++;
  return level_count;
}

uint32_t sw_prepare_turf_bake(const SwTurfBakeInputs *inputs, SwardTurfBake *out_bake, SwCommandRecorder *commands) {
  const double texel_m = fmin(inputs->terrain_grid->step_m[0], MAX_BAKE_TEXEL_M);
  const uint32_t level_count = get_bake_level_count(inputs, texel_m);
  sw_ensure_resource(commands, SW_RESOURCE_BAKED_TURF,
                     (SwardResource){.kind = SWARD_RESOURCE_RGBA8_WRITTEN,
                                     .width = level_count ? 2 * SWARD_BAKE_TEXELS : 1,
                                     .height = level_count ? level_count * SWARD_BAKE_TEXELS : 1,
                                     .mips = 1});
  *out_bake = (SwardTurfBake){.texels_per_m = (float)(1 / texel_m)};
  if (level_count == 0) return 0;
  const double eye_m[2] = {inputs->eye.x, inputs->eye.z}, period_texels = 1u << level_count;
  for (int axis = 0; axis < 2; axis++) {
    const double periods = (eye_m[axis] - inputs->terrain_grid->origin_m[axis]) / (texel_m * period_texels);
    out_bake->eye_texel[axis] = (float)((periods - floor(periods)) * period_texels);
  }
  out_bake->page_size[0] = 0.5f;
  out_bake->page_size[1] = 1 / (float)level_count;
  out_bake->max_distance_m = inputs->look->turf_bake_distance_m;
  memcpy(out_bake->planes, inputs->main_frustum->planes, sizeof out_bake->planes);
  return level_count;
}

void sw_record_turf_bake(SwardTurfBake *bake, uint32_t level_count, uint32_t view_index, SwCommandRecorder *commands) {
  if (level_count == 0) return;
  bake->level_count = (float)level_count;
  static_assert(offsetof(SwardFrameUniforms, turf_bake) == 0, "a buffer write starts at offset 0");
  sw_record_buffer_write(commands, SW_RESOURCE_FRAME_UNIFORMS, bake, sizeof *bake);
  if (!commands->backend.has_compute) {
    sw_record_render(commands, SW_PROGRAM_RENDER_BAKED_TURF, view_index, SW_RESOURCE_BAKED_TURF, 1,
                     (SwTextureRegion){.width = 2 * SWARD_BAKE_TEXELS, .height = level_count * SWARD_BAKE_TEXELS});
    return;
  }
  const uint32_t workgroups_per_side = SWARD_BAKE_TEXELS / BAKE_WORKGROUP_WIDTH;
  sw_record_dispatch(commands, SW_PROGRAM_BAKE_TURF, view_index, workgroups_per_side,
                     level_count * workgroups_per_side);
}
