/* Validates the host's light, and converts it to the uniforms of the built-in lighting. */
#include "core/scene/lighting.h"

#include "core/base/error.h"
#include "core/scene/frustum.h"

SwardLight sward_light_default(void) {
  return (SwardLight){.to_sun = {0.5f, 0.7f, 0.5f},
                      .sun = {3.4f, 3.2f, 2.8f},
                      .sky = {0.9f, 1.1f, 1.4f},
                      .ground = {0.35f, 0.45f, 0.2f}};
}

static SwardResult validate_colours(const SwardLight *light, SwardMessage *out_error) {
  const struct {
    const char *name;
    const float *rgb;
  } colours[] = {{"sun", light->sun},
                 {"sky", light->sky},
                 {"ground", light->ground},
                 {"fog", light->fog},
                 {"fog_glow", light->fog_glow}};
  for (size_t i = 0; i < SW_COUNT(colours); i++) {
    for (int channel = 0; channel < 3; channel++) {
      const float value = colours[i].rgb[channel];
      if (!(value >= 0 && isfinite(value)))
        return sw_set_error(out_error, SWARD_ERROR_RANGE, "light.%s[%d] must be finite and >= 0, got %g",
                            colours[i].name, channel, value);
    }
  }
  return SWARD_OK;
}

static SwardResult validate_cascades(const SwardLight *light, SwardMessage *out_error) {
  static const char *const CAMERA_NAMES[] = {"light.cascades[0].camera", "light.cascades[1].camera",
                                             "light.cascades[2].camera", "light.cascades[3].camera"};
  static_assert(SW_COUNT(CAMERA_NAMES) == SWARD_MAX_CASCADES, "every cascade needs a name");
  if (light->cascade_count > SWARD_MAX_CASCADES)
    return sw_set_error(out_error, SWARD_ERROR_LIMIT, "light.cascade_count must be <= %d, got %u", SWARD_MAX_CASCADES,
                        light->cascade_count);
  for (uint32_t i = 0; i < light->cascade_count; i++) {
    if (!isfinite(light->cascades[i].bias))
      return sw_set_error(out_error, SWARD_ERROR_RANGE, "light.cascades[%u].bias must be finite, got %g", i,
                          light->cascades[i].bias);
    const SwardResult result = sw_validate_camera(&light->cascades[i].camera, CAMERA_NAMES[i], out_error);
    if (result) return result;
  }
  return SWARD_OK;
}

SwardResult sw_validate_light(const SwardLight *light, SwardMessage *out_error) {
  if (!(sw_length(light->to_sun) > 1e-12f && isfinite(sw_length(light->to_sun))))
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "light.to_sun must have a finite, non-zero length, got %g",
                        sw_length(light->to_sun));
  const SwardResult result = validate_colours(light, out_error);
  if (result) return result;
  if (!isfinite(light->fog_end_m - light->fog_start_m))
    return sw_set_error(out_error, SWARD_ERROR_RANGE,
                        "light.fog_start_m and light.fog_end_m must be finite, got %g and %g", light->fog_start_m,
                        light->fog_end_m);
  if (!(light->fog_density >= 0 && isfinite(light->fog_density)))
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "light.fog_density must be finite and >= 0, got %g",
                        light->fog_density);
  return validate_cascades(light, out_error);
}

/* Maps clip space to texture coordinates and the map's depth, and adds `depth_bias` to that depth. */
static void compute_shadow_matrix(const float clip_from_eye[16], float depth_bias, const SwardBackendDesc *backend,
                                  float out_map_from_eye[16]) {
  const float y_sign = backend->has_gl_conventions ? 1 : -1;
  const bool has_signed_depth = backend->has_gl_conventions && !backend->has_zero_to_one_depth;
  for (size_t column = 0; column < 4; column++) {
    const float *clip = &clip_from_eye[column * 4];
    float *map = &out_map_from_eye[column * 4];
    map[0] = 0.5f * (clip[3] + clip[0]);
    map[1] = 0.5f * (clip[3] + y_sign * clip[1]);
    map[2] = (has_signed_depth ? 0.5f * (clip[3] + clip[2]) : clip[2]) + depth_bias * clip[3];
    map[3] = clip[3];
  }
}

SwardLightUniforms sw_compute_light_uniforms(const SwardLight *light, SwardPoint eye, bool has_shadow_maps,
                                             const SwardBackendDesc *backend) {
  const float fog_depth_m = light->fog_end_m - light->fog_start_m;
  SwardLightUniforms uniforms = {.cascade_count = has_shadow_maps ? light->cascade_count : 0,
                                 .has_reversed_depth = light->reversed_depth,
                                 .fog_start_m = light->fog_start_m,
                                 .fog_gain = fog_depth_m > 0 ? 1 / sw_max(fog_depth_m, 1e-6f) : 0,
                                 .fog_density = light->fog_density};
  for (int i = 0; i < 3; i++) {
    uniforms.to_sun[i] = light->to_sun[i] / sw_length(light->to_sun);
    uniforms.sun_colour[i] = light->sun[i] / (float)SW_PI;
    uniforms.sky_colour[i] = light->sky[i] / (float)SW_PI;
    uniforms.ground_colour[i] = light->ground[i] / (float)SW_PI;
    uniforms.fog_colour[i] = light->fog[i];
    uniforms.fog_glow_colour[i] = light->fog_glow[i];
  }
  for (uint32_t i = 0; i < uniforms.cascade_count; i++) {
    const SwFrustum frustum = sw_compute_frustum(&light->cascades[i].camera, eye);
    compute_shadow_matrix(frustum.clip_from_eye, light->cascades[i].bias, backend, uniforms.shadow_map_from_eye[i]);
  }
  return uniforms;
}
