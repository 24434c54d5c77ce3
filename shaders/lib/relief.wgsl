// Relief: the hummocks of the canopy's height, and the shadows that they cast on each other and on bare ground. It is a
// factor on the albedo of each instance and turf sample, so it needs no work in the draw stages or in a host's
// lighting.
// Heights here are relative to the canopy's mean.

// The distances of the steps towards the sun, as fractions of the last, and the ray's height above its origin there.
const SWARD_RELIEF_STEP_DISTANCES = vec3f(0.3, 0.62, 1.0);
const SWARD_RELIEF_STEP_RISES = vec3f(0.1, 0.34, 0.7);
// The reciprocal of the penumbra's height.
const SWARD_RELIEF_PENUMBRA_GAIN = 2.2;
// The visibility that a unit of the broad noise's slope removes.
const SWARD_BROAD_SLOPE_GAIN = 1.2;

// Where the relief is evaluated. `noise_position` and `warp` are as in sward_sample_detail_noise().
struct SwardReliefPoint {
  from_eye: vec3f,
  noise_position: vec2f,
  warp: f32,
  log2_footprint: f32,
};

struct SwardReliefSample {
  // The height of the canopy's top for shading, and the height below which it is in shadow.
  top_height: f32,
  shadow_height: f32,
  // Added to the sun's visibility: negative on the far side of a broad swell.
  visibility_bias: f32,
};

fn sward_sample_hummock_noise(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, point: SwardReliefPoint, offset: vec2f
) -> f32 {
  let position = point.noise_position + offset;
  return sward_sample_detail_value(frame, noise, repeat_sampler, position, point.warp, point.log2_footprint);
}

fn sward_sample_broad_noise(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, point: SwardReliefPoint, offset: vec2f
) -> f32 {
  return sward_sample_noise(noise, repeat_sampler, frame.relief.broad_transform, point.noise_position + offset,
                            vec2f(0.1 * point.warp), frame.relief.broad_mip_level + point.log2_footprint - 0.6).g;
}

// Returns the factor on a plant's height. It ignores the footprint, so that it does not depend on the camera.
fn sward_sample_relief_height(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, filtered_point: SwardReliefPoint
) -> f32 {
  var point = filtered_point;
  point.log2_footprint = SWARD_POINT_FOOTPRINT;
  let variation = frame.relief.height_variation;
  let hummock = sward_sample_hummock_noise(frame, noise, repeat_sampler, point, vec2f(0.0));
  let broad = sward_sample_broad_noise(frame, noise, repeat_sampler, point, vec2f(0.0));
  return sward_get_variation(hummock, variation) * sward_get_variation(broad, SWARD_BROAD_RELIEF_WEIGHT * variation);
}

// Returns the canopy's height as the mask and the edits leave it.
fn sward_get_canopy_presence(relief: SwardReliefUniforms, mask: f32, edits: SwardEditValues) -> f32 {
  let cut_fraction = edits.cut * saturate(1.0 - edits.cut_height_m / relief.height_m);
  return smoothstep(0.0, 0.6, max(mask, edits.planted) * (1.0 - edits.removed)) * (1.0 - cut_fraction);
}

// On a surface, whose maps cannot be sampled at an offset, the presence is that of the origin.
fn sward_sample_canopy_presence(
  frame: SwardFrameUniforms, masks: texture_2d<f32>, edit_map: texture_2d<f32>, repeat_sampler: sampler,
  from_eye: vec3f, origin_presence: f32
) -> f32 {
  if (frame.surface.triangle_count != 0u) { return origin_presence; }
  let clipmap = frame.terrain_clipmap;
  var mask = 1.0;
  if ((clipmap.map_flags & SWARD_CLIPMAP_HAS_MASK_OR_WINTER) != 0u) {
    let lookup = sward_get_clipmap_lookup(clipmap, from_eye.xz, distance(from_eye.xz, clipmap.centre));
    mask = sward_sample_mask_clipmap(clipmap, masks, repeat_sampler, lookup, SWARD_MASK_PAGE, vec4f(1.0)).r;
  }
  let edits = sward_sample_edits(frame, edit_map, repeat_sampler, from_eye, false).values;
  return sward_get_canopy_presence(frame.relief, mask, edits);
}

// `presence` is sward_get_canopy_presence() at the point.
fn sward_sample_relief(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, masks: texture_2d<f32>, edit_map: texture_2d<f32>,
  repeat_sampler: sampler, point: SwardReliefPoint, presence: f32
) -> SwardReliefSample {
  let relief = frame.relief;
  var result = SwardReliefSample(presence, presence - SWARD_RELIEF_STEP_RISES.x, 0.0);
  if (point.log2_footprint > relief.max_broad_log2_footprint) { return result; }
  let broad = sward_sample_broad_noise(frame, noise, repeat_sampler, point, vec2f(0.0));
  let broad_slope = sward_sample_broad_noise(frame, noise, repeat_sampler, point, relief.broad_step) - broad;
  result.visibility_bias = -SWARD_BROAD_SLOPE_GAIN * broad_slope * presence;
  if (point.log2_footprint > relief.max_hummock_log2_footprint) { return result; }

  let hummock = sward_sample_hummock_noise(frame, noise, repeat_sampler, point, vec2f(0.0));
  result.top_height = presence * sward_get_variation(hummock, relief.shading_variation);
  result.shadow_height = -1.0;
  for (var i = 0u; i < 3u; i++) {
    let selector = vec3f(vec3u(i) == vec3u(0u, 1u, 2u));
    let offset = relief.shadow_step * dot(selector, SWARD_RELIEF_STEP_DISTANCES);
    let step_from_eye = point.from_eye + vec3f(offset.x, 0.0, offset.y);
    let step_hummock = sward_sample_hummock_noise(frame, noise, repeat_sampler, point, offset);
    let height = sward_sample_canopy_presence(frame, masks, edit_map, repeat_sampler, step_from_eye, presence) *
                 sward_get_variation(step_hummock, relief.shading_variation);
    result.shadow_height = max(result.shadow_height, height - dot(selector, SWARD_RELIEF_STEP_RISES));
  }
  return result;
}

// Returns the sun's visibility at `height`.
fn sward_get_relief_visibility(relief: SwardReliefSample, height: f32) -> f32 {
  let clearance = height - relief.shadow_height - SWARD_RELIEF_STEP_RISES.x;
  return saturate(SWARD_FLAT_CANOPY_VISIBILITY + clearance * SWARD_RELIEF_PENUMBRA_GAIN + relief.visibility_bias);
}

// Returns the factor on the albedo of leaves. It is 1 at the top of a flat canopy.
fn sward_get_relief_factor(relief: SwardReliefUniforms, visibility: f32) -> vec3f {
  return 1.0 + relief.visibility_gain * (visibility - SWARD_FLAT_CANOPY_VISIBILITY);
}
