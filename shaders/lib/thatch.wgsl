// Thatch: the dead leaves that lie under the canopy. Near the camera they replace the undergrowth's flat colour.

// The pixel sizes between which the thatch fades out.
const SWARD_THATCH_FULL_PIXEL_M = 0.002;
const SWARD_THATCH_MAX_PIXEL_M = 0.005;
// The albedos of straw and of the gaps in it, relative to the undergrowth's luminance.
const SWARD_STRAW_COLOUR = vec3f(3.5, 2.9, 1.25);
const SWARD_THATCH_GAP_COLOUR = vec3f(0.42, 0.42, 0.17);
// Snow and other overlays above this luminance hide the thatch.
const SWARD_THATCH_MAX_LUMINANCE = 0.25;
// A straw's length over its width.
const SWARD_STRAW_ASPECT = 14.0;

// Returns the coverage of one layer of parallel straws, from stretched noise. The components of `along` are integers,
// so that the noise still tiles.
fn sward_sample_straws(
  noise: texture_2d<f32>, repeat_sampler: sampler, uv: vec2f, along: vec2f, warp: f32, mip_level: f32
) -> f32 {
  let stretched = vec2f(dot(uv, along), dot(uv, sward_get_perpendicular(along)) * SWARD_STRAW_ASPECT + warp);
  return smoothstep(0.74, 0.86, sward_sample_noise_at(noise, repeat_sampler, stretched, mip_level).r);
}

// Returns the overlay's `colour` with thatch, which preserves its mean luminance.
fn sward_apply_thatch(
  colour: vec3f, frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, from_eye: vec3f
) -> vec3f {
  let pixel_m = frame.camera.pixel_m + length(from_eye) * frame.camera.pixel_slope;
  if (frame.turf.thatch == 0.0 || pixel_m >= SWARD_THATCH_MAX_PIXEL_M) { return colour; }
  let uv = sward_get_noise_uv(frame.noise.detail_transform, from_eye.xz) * frame.turf.thatch_frequency;
  let mip_level = frame.noise.detail_mip_level + log2(2.0 * SWARD_STRAW_ASPECT * frame.turf.thatch_frequency * pixel_m);
  let warps = 0.2 * sward_sample_noise_at(noise, repeat_sampler, 2.0 * uv, 0.0).rga;
  let straws = vec3f(0.55 * sward_sample_straws(noise, repeat_sampler, uv, vec2f(2.0, 0.0), warps.x, mip_level),
                     0.75 * sward_sample_straws(noise, repeat_sampler, uv, vec2f(1.0, 2.0), warps.y, mip_level),
                     sward_sample_straws(noise, repeat_sampler, uv, vec2f(-1.0, 2.0), warps.z, mip_level));
  let luminance = sward_get_luminance(colour);
  let thatch = mix(SWARD_THATCH_GAP_COLOUR, SWARD_STRAW_COLOUR, max(straws.x, max(straws.y, straws.z))) * luminance;
  let weight = saturate((SWARD_THATCH_MAX_PIXEL_M - pixel_m) / (SWARD_THATCH_MAX_PIXEL_M - SWARD_THATCH_FULL_PIXEL_M)) *
               saturate(2.0 - 2.0 * luminance / SWARD_THATCH_MAX_LUMINANCE);
  return mix(colour, thatch, weight * frame.turf.thatch);
}
