/* Positions the noise texture in the world, samples the environment on the CPU, and uploads its textures. */
#include "core/environment/environment.h"

SwardNoiseUniforms sw_compute_noise_uniforms(const SwParams *look, float detail_noise_size_m, SwardPoint eye) {
  SwardNoiseUniforms noise;
  /* The rotations are unrelated, so that the lattices of the four samples do not align. */
  noise.fine_mip_level = sw_compute_noise_transform(look->fine_noise_size_m, 0.4, eye, &noise.fine_transform);
  noise.coarse_mip_level = sw_compute_noise_transform(look->coarse_noise_size_m, 1.9, eye, &noise.coarse_transform);
  noise.macro_mip_level = sw_compute_noise_transform(look->macro_noise_size_m, 3.7, eye, &noise.macro_transform);
  noise.detail_mip_level = sw_compute_noise_transform(detail_noise_size_m, 5.3, eye, &noise.detail_transform);
  return noise;
}

/* Positions are doubles, unlike in the shaders, because a query may be arbitrarily far from the eye. */
static void sample_transformed_noise(const SwNoiseTexture *noise, SwardNoiseTransform transform, double x_m, double z_m,
                                     const float warp[2], float out_channels[4]) {
  const float real = transform.rotation_scale[0], imaginary = transform.rotation_scale[1];
  sw_sample_noise(noise, real * x_m - imaginary * z_m + transform.offset[0] + warp[0] * SWARD_NOISE_WARP,
                  imaginary * x_m + real * z_m + transform.offset[1] + warp[1] * SWARD_NOISE_WARP, out_channels);
}

static void add_noise_values(const SwNoiseTexture *noise, const SwardNoiseUniforms *uniforms, double x_m, double z_m,
                             float weight, SwardNoiseValues *sum) {
  const float no_warp[2] = {};
  float macro[4], coarse[4], fine[4];
  sample_transformed_noise(noise, uniforms->macro_transform, x_m, z_m, no_warp, macro);
  sample_transformed_noise(noise, uniforms->coarse_transform, x_m, z_m, no_warp, coarse);
  sample_transformed_noise(noise, uniforms->fine_transform, x_m, z_m, macro + 2, fine);
  sum->fine_growth += weight * fine[0];
  sum->fine_brightness += weight * fine[1];
  sum->fine_dryness += weight * fine[2];
  sum->snow_cluster += weight * fine[3];
  sum->coarse_growth += weight * coarse[0];
  sum->coarse_dryness += weight * coarse[1];
  sum->coarse_distribution += weight * coarse[2];
  sum->macro_dryness += weight * macro[0];
  sum->macro_brightness += weight * macro[1];
}

static SwardEnvironmentSample decode_environment(const SwNoiseTexture *noise, const SwardFrameUniforms *frame,
                                                 const SwardNoiseValues *values, double x_m, double z_m) {
  const SwardWind *wind = &frame->wind.current;
  float gust[4];
  sw_sample_noise(noise, x_m * wind->u_axis[0] + z_m * wind->u_axis[1] + wind->uv_offset[0],
                  x_m * wind->v_axis[0] + z_m * wind->v_axis[1] + wind->uv_offset[1], gust);
  SwardEnvironmentSample environment = sward_get_base_environment(frame->season, *values);
  environment.gust = sward_get_gust_strength(gust[3], environment.fine_brightness_noise);
  return environment;
}

SwardEnvironmentSample sw_sample_base_environment(const SwNoiseTexture *noise, const SwardFrameUniforms *frame,
                                                  double x_m, double z_m) {
  SwardNoiseValues values = {};
  add_noise_values(noise, &frame->noise, x_m, z_m, 1, &values);
  return decode_environment(noise, frame, &values, x_m, z_m);
}

SwardEnvironmentSample sw_sample_triplanar_environment(const SwNoiseTexture *noise, const SwardFrameUniforms *frame,
                                                       const float position[3], const float normal[3], double eye_x_m,
                                                       double eye_z_m) {
  const float alignments[3] = {fabsf(normal[0]), fabsf(normal[1]) * SWARD_TRIPLANAR_Y_BIAS, fabsf(normal[2])};
  const float threshold = SWARD_TRIPLANAR_BLEND_START * sw_max(alignments[0], sw_max(alignments[1], alignments[2]));
  float weights[3];
  for (int axis = 0; axis < 3; axis++) weights[axis] = sw_max(alignments[axis] - threshold, 0);
  SwardNoiseValues values = {};
  for (int axis = 0; axis < 3; axis++) {
    if (weights[axis] > 0)
      add_noise_values(noise, &frame->noise, position[axis == 0 ? 1 : 0] - eye_x_m,
                       position[axis == 2 ? 1 : 2] - eye_z_m, weights[axis] / (weights[0] + weights[1] + weights[2]),
                       &values);
  }
  return decode_environment(noise, frame, &values, position[0] - eye_x_m, position[2] - eye_z_m);
}

void sw_upload_noise_texture(const SwNoiseTexture *noise, SwClouds *clouds, SwCommandRecorder *commands) {
  sw_recreate_resource(commands, SW_RESOURCE_NOISE,
                       (SwardResource){.kind = SWARD_RESOURCE_RGBA8,
                                       .width = 2 * SW_NOISE_TEXELS,
                                       .height = 2 * SW_NOISE_TEXELS,
                                       .mips = SW_NOISE_MIPS + 1});
  const uint8_t *texels = noise->texels;
  for (uint32_t mip = 0; mip < SW_NOISE_MIPS; mip++) {
    const uint32_t size = SW_NOISE_TEXELS >> mip;
    sw_record_texture_write(commands, SW_RESOURCE_NOISE, (SwTextureRegion){0, 0, size, size, mip + 1}, texels);
    texels += (size_t)size * size * 4;
  }
  clouds->has_map_changed = true;
}

void sw_upload_cloud_map(SwClouds *clouds, SwCommandRecorder *commands) {
  for (uint32_t copy = 0; clouds->map && clouds->has_map_changed && copy < 4; copy++) {
    const SwTextureRegion region = {copy % 2 * SW_NOISE_TEXELS, copy / 2 * SW_NOISE_TEXELS, SW_NOISE_TEXELS,
                                    SW_NOISE_TEXELS, 0};
    sw_record_texture_write(commands, SW_RESOURCE_NOISE, region, clouds->map->texels);
  }
  clouds->has_map_changed = false;
}
