// Samples growth, dryness, brightness and cloud shadows from the tiling noise texture.
// A `log2_footprint` is log2 of the sample's width in metres.

// A footprint that selects mip level 0 of every noise.
const SWARD_POINT_FOOTPRINT = -20.0;

// The three samples that define the environment. SwardNoiseValues names their channels.
struct SwardNoiseTexels {
  fine_texel: vec4f,
  coarse_texel: vec4f,
  macro_texel: vec4f,
};

fn sward_sample_noise_at(noise: texture_2d<f32>, repeat_sampler: sampler, uv: vec2f, mip_level: f32) -> vec4f {
  return textureSampleLevel(noise, repeat_sampler, uv, max(mip_level, 0.0) + SWARD_NOISE_FIRST_MIP);
}

fn sward_get_noise_uv(transform: SwardNoiseTransform, position: vec2f) -> vec2f {
  let factor = transform.rotation_scale;
  return vec2f(factor.x * position.x - factor.y * position.y, factor.y * position.x + factor.x * position.y) +
         transform.offset;
}

fn sward_sample_noise(
  noise: texture_2d<f32>, repeat_sampler: sampler, transform: SwardNoiseTransform, position: vec2f, warp: vec2f,
  mip_level: f32
) -> vec4f {
  return sward_sample_noise_at(noise, repeat_sampler, sward_get_noise_uv(transform, position) + warp, mip_level);
}

// sw_sample_base_environment() is the CPU's counterpart.
fn sward_sample_noises(
  uniforms: SwardNoiseUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, position: vec2f, log2_footprint: f32
) -> SwardNoiseTexels {
  let macro_texel = sward_sample_noise(noise, repeat_sampler, uniforms.macro_transform, position, vec2f(0.0),
                                       uniforms.macro_mip_level + log2_footprint);
  let coarse_texel = sward_sample_noise(noise, repeat_sampler, uniforms.coarse_transform, position, vec2f(0.0),
                                        uniforms.coarse_mip_level + log2_footprint - 1.0);
  let warp = macro_texel.ba * SWARD_NOISE_WARP;
  let fine_texel = sward_sample_noise(noise, repeat_sampler, uniforms.fine_transform, position, warp,
                                      uniforms.fine_mip_level + log2_footprint - 0.5);
  return SwardNoiseTexels(fine_texel, coarse_texel, macro_texel);
}

fn sward_decode_environment(season: SwardSeasonUniforms, texels: SwardNoiseTexels) -> SwardEnvironmentSample {
  let fine = texels.fine_texel;
  let coarse = texels.coarse_texel;
  return sward_get_base_environment(season, SwardNoiseValues(
    fine.r, fine.g, fine.b, fine.a, coarse.r, coarse.g, coarse.b, texels.macro_texel.r, texels.macro_texel.g));
}

// Returns the detail noise, in [0, 1]. It varies the turf's brightness, and is the height of the relief's hummocks.
fn sward_sample_detail_value(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, position: vec2f,
  macro_brightness_noise: f32, log2_footprint: f32
) -> f32 {
  return sward_sample_noise(noise, repeat_sampler, frame.noise.detail_transform, position,
                            vec2f(0.3 * macro_brightness_noise), frame.noise.detail_mip_level + log2_footprint - 0.6).r;
}

// Returns a brightness factor with a mean of 1, which varies at the scale of clumps. `macro_brightness_noise` warps it.
fn sward_sample_detail_noise(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, position: vec2f,
  macro_brightness_noise: f32, log2_footprint: f32
) -> f32 {
  let value = sward_sample_detail_value(frame, noise, repeat_sampler, position, macro_brightness_noise, log2_footprint);
  return sward_get_variation(value, frame.turf.detail_noise_amplitude);
}

// Returns the fraction of sunlight that passes through the clouds.
fn sward_sample_cloud_transmittance(
  clouds: SwardCloudUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, position: vec2f, log2_footprint: f32
) -> f32 {
  if (clouds.darkness == 0.0) { return 1.0; }
  let uv = sward_get_noise_uv(clouds.transform, position);
  let mip_level = clouds.mip_level + log2_footprint;
  var thickness: f32;
  if (clouds.has_map == 0u) {
    thickness = sward_sample_noise_at(noise, repeat_sampler, uv, mip_level).r;
  } else {
    // Level 0 holds 2 x 2 copies of the map. Its channels are the map's mip levels 0, 2, 4 and 6, magnified.
    let channel_weights = saturate(1.0 - abs(clamp(0.5 * mip_level, 0.0, 3.0) - vec4f(0.0, 1.0, 2.0, 3.0)));
    thickness = dot(textureSampleLevel(noise, repeat_sampler, 0.5 * uv, 0.0), channel_weights);
  }
  return 1.0 - clouds.darkness * saturate(clouds.opacity_bias + clouds.opacity_scale * thickness);
}
