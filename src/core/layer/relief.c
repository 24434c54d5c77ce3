#include "core/layer/relief.h"

#include "core/environment/noise_texture.h"

static constexpr float MAX_HEIGHT_VARIATION = 0.6f;
/* Shading exaggerates the hummocks by this factor, because a few steps miss most of the real occlusion. */
static constexpr float SHADING_EXAGGERATION = 1.35f;
/* The broad noise's feature size over the hummocks', and the step over which its slope is taken, in its features. */
static constexpr float BROAD_SIZE_HUMMOCKS = 4.5f;
static constexpr float BROAD_STEP_FEATURES = 0.22f;
/* A noise is omitted where a sample's footprint exceeds this many of its features. */
static constexpr float MAX_FOOTPRINT_FEATURES = 2;
/* The longest shadow, in canopy heights, and the last step's length over the true shadow's. */
static constexpr float MAX_SHADOW_LENGTH = 3.5f;
static constexpr float STEP_LENGTH_SCALE = 1.15f;
/* The mean cosine between a leaf and the sun, including transmission. */
static constexpr float MEAN_LEAF_COSINE = 0.6f;

/* A grazing ray meets mostly the tops of hummocks, which are lit. These are the increments of the visible brightness
 * per unit of height variation, over the intervals of a curve. Fitted with sward-measure. */
static const float VISIBLE_TOP_GAINS[3] = {0.1f, 0.25f, 0.35f};

static void brighten_visible_gradient(float curve[4], float variation) {
  for (int i = 0; i < 3; i++) curve[i + 1] += VISIBLE_TOP_GAINS[i] * variation;
}

void sw_compile_relief(const SwParams *look, uint32_t dominant_index, SwCompiledLook *compiled) {
  const SwardLayer *dominant = &compiled->layers[dominant_index];
  const float irregularity =
      dominant->form == SWARD_FORM_BLADES ? dominant->clump_height_variation : dominant->height_jitter * 1.5f;
  const float variation = sw_min((float)look->relief_height * irregularity, MAX_HEIGHT_VARIATION);
  /* A sparse canopy casts little shadow. */
  const float closure = 1 - expf(-2 * dominant->params.canopy.side_area);
  compiled->relief = (SwRelief){.height_m = dominant->height_m,
                                .height_variation = variation,
                                .shadow_strength = (float)look->relief_shadow * closure};
  for (uint32_t i = 0; i < compiled->layer_count; i++) {
    SwardLayer *layer = &compiled->layers[i];
    if (layer->form == SWARD_FORM_PROPS) continue;
    layer->max_height_m *= (1 + variation) * (1 + SWARD_BROAD_RELIEF_WEIGHT * variation);
    brighten_visible_gradient(layer->params.canopy.visible_gradient_curve, variation);
  }
}

SwardReliefUniforms sw_compute_relief_uniforms(const SwCompiledLook *look, const SwardLight *light, SwardPoint eye) {
  const SwRelief *relief = &look->relief;
  if (relief->height_variation + relief->shadow_strength <= 0) return (SwardReliefUniforms){};
  const float broad_size_m = BROAD_SIZE_HUMMOCKS * look->detail_noise_size_m;
  SwardReliefUniforms uniforms = {.is_enabled = 1,
                                  .height_m = relief->height_m,
                                  .height_variation = relief->height_variation,
                                  .shading_variation = SHADING_EXAGGERATION * relief->height_variation,
                                  .max_hummock_log2_footprint =
                                      log2f(MAX_FOOTPRINT_FEATURES * look->detail_noise_size_m),
                                  .max_broad_log2_footprint = log2f(MAX_FOOTPRINT_FEATURES * broad_size_m)};
  uniforms.broad_mip_level = sw_compute_noise_transform(broad_size_m, 2.6, eye, &uniforms.broad_transform);

  const float length = sw_length(light->to_sun), sin_elevation = light->to_sun[1] / length;
  const float cos_elevation = sqrtf(sw_max(1 - sin_elevation * sin_elevation, 0));
  const float shadow_scale = 1 / sw_max(sin_elevation, cos_elevation / MAX_SHADOW_LENGTH);
  for (size_t axis = 0; axis < 2; axis++) {
    const float horizontal = light->to_sun[2 * axis] / length;
    uniforms.shadow_step[axis] = horizontal * shadow_scale * STEP_LENGTH_SCALE * relief->height_m;
    uniforms.broad_step[axis] =
        horizontal * BROAD_STEP_FEATURES * broad_size_m * sw_saturate(3 * relief->height_variation);
  }
  /* A shadow removes the sun's part of the light, so it takes the colour of the sky. */
  const float sun_weight = MEAN_LEAF_COSINE * sw_saturate(1 + 10 * sin_elevation);
  for (int i = 0; i < 3; i++) {
    const float sun = sun_weight * light->sun[i];
    const float sun_fraction = relief->shadow_strength * sun / sw_max(sun + light->sky[i], 1e-12f);
    uniforms.visibility_gain[i] = sun_fraction / (1 - sun_fraction * (1 - SWARD_FLAT_CANOPY_VISIBILITY));
    if (i == 1) uniforms.ground_shadow = sun_fraction;
  }
  return uniforms;
}
