/* Compiles the parameters that apply to a whole look. */
#include "core/layer/compiler.h"

#include "core/layer/layer_compiler.h"
#include "core/layer/shared_canopy.h"
#include "core/layer/turf.h"
#include "core/look/quality.h"
#include "core/surface/surface.h"

static SwardSeasonUniforms compile_season(const SwParams *look) {
  /* The dryness noises sum to [0, 4], mostly near 2, and an increase of 1 turns a point from green to dry. The
   * polynomial approximates the bias at which `dry_area_fraction` of the ground is dry. */
  const double balance = 2 * look->dry_area_fraction - 1;
  SwardSeasonUniforms season = {
      .winter = (float)look->winter,
      .dryness_bias = (float)(-1.5 + balance * (1.1 + 1.4 * balance * balance * balance * balance)),
      .growth_bias = (float)(look->growth - look->fine_noise_amplitude - look->coarse_noise_amplitude),
      .fine_growth_scale = (float)(2 * look->fine_noise_amplitude),
      .coarse_growth_scale = (float)(2 * look->coarse_noise_amplitude)};
  sw_convert_colour(look->snow_root, season.snow_root_colour);
  sw_convert_colour(look->snow_tip, season.snow_tip_colour);
  return season;
}

static SwardTrampleUniforms compile_trample(const SwParams *look) {
  SwardTrampleUniforms trample = {.max_height_m = 0.01f};
  sw_convert_colour(look->trample_tint, trample.tint);
  for (uint32_t i = 0; i < look->layer_count; i++) {
    if (look->layers[i].interaction_weight > 0)
      trample.max_height_m = sw_max(trample.max_height_m, (float)look->layers[i].height);
    if (look->layers[i].form.index != SWARD_FORM_PROPS)
      trample.turf_weight = sw_max(trample.turf_weight, (float)look->layers[i].interaction_weight);
  }
  return trample;
}

void sw_compile_look(const SwLookInputs *inputs, SwCompiledLook *out_look) {
  const SwParams *look = inputs->look;
  const bool is_reference = inputs->reference_distance_m > 0;
  const SwQualitySettings quality = sw_get_quality_settings(inputs->quality);
  out_look->layer_count = look->layer_count;
  out_look->instance_budget = is_reference ? SW_REFERENCE_INSTANCE_BUDGET : quality.instance_budget;
  for (uint32_t i = 0; i < look->layer_count; i++) sw_compile_layer(inputs, i, out_look);
  for (uint32_t i = 0; i < look->layer_count; i++) {
    out_look->layers[i].params.canopy.shared_depth_scale = sw_compute_shared_depth_scale(look, out_look, i);
    sw_compile_decimation(inputs, i, &out_look->layers[i]);
    if (inputs->surface) sw_fit_layer_to_surface(inputs->surface, &out_look->layers[i], &out_look->materials[i]);
  }
  out_look->turf = (SwardTurfUniforms){.opacity = (float)look->turf_amount,
                                       .shade = (float)look->turf_shade,
                                       .thatch = (float)look->turf_thatch,
                                       .detail_noise_amplitude = (float)look->turf_detail_noise};
  sw_convert_colour(look->shadow_tint, out_look->turf.shadow_tint);
  sw_select_turf_layers(look, is_reference ? 0 : quality.lod_bias, out_look);
  out_look->season = compile_season(look);
  out_look->trample = compile_trample(look);
  out_look->trample_recovery_s = look->trample_recovery_s;
  out_look->trample_discolouration_s = look->trample_discolouration_s;
}

void sw_upload_compiled_look(const SwCompiledLook *look, SwCommandRecorder *commands) {
  for (uint32_t i = 0; i < look->layer_count; i++)
    sw_record_uniform_write(commands, SW_RESOURCE_MATERIAL_UNIFORMS + i, &look->materials[i], sizeof *look->materials);
  sw_record_uniform_write(commands, SW_RESOURCE_LAYER_UNIFORMS, look->layers, sizeof look->layers);
  sw_record_uniform_write(commands, SW_RESOURCE_TURF_LAYER_UNIFORMS, &look->turf_layers, sizeof look->turf_layers);
}
