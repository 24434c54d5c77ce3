// The turf bake: evaluates the turf around the eye once a frame, on nested grids that are fixed to the ground, so that
// a few thousand texels serve a million pixels. Each level is a row of two pages.

// A texel is not baked if a channel of the mask clipmap varies by this much across it.
const MAX_BAKED_MASK_RANGE = 0.15;

// Zero for a texel that is not baked, where the ground's shader evaluates the turf itself.
struct BakedTexels {
  // The square root of the overlay's colour, and its opacity.
  colour: vec4f,
  // The square root of the normalised lighting weights, and 1 if the texel is valid.
  weights: vec4f,
  is_evaluated: bool,
};

// Baking a texel across which the mask varies would blur paths and edges.
fn is_mask_uniform(position: vec2f, texel_m: f32) -> bool {
  var min_values = vec4f(1.0);
  var max_values = vec4f(0.0);
  for (var corner = 0u; corner < 4u; corner++) {
    let corner_position = position + (vec2f(f32(corner & 1u), f32(corner >> 1u)) - 0.5) * (0.6 * texel_m);
    let lookup = sward_get_clipmap_lookup(frame.terrain_clipmap, corner_position, length(corner_position));
    let values =
      sward_sample_mask_clipmap(frame.terrain_clipmap, mask_clipmap, repeat_sampler, lookup, SWARD_MASK_PAGE,
                                vec4f(1.0));
    min_values = min(min_values, values);
    max_values = max(max_values, values);
  }
  return all(max_values - min_values < vec4f(MAX_BAKED_MASK_RANGE));
}

fn should_bake(from_eye: vec3f, terrain: SwardTerrainSample, level: u32, texel_m: f32) -> bool {
  var frustum_distance_m = 1e9;
  for (var i = 0u; i < 4u; i++) {
    frustum_distance_m = min(frustum_distance_m, dot(frame.turf_bake.planes[i], vec4f(from_eye, 1.0)));
  }
  return frustum_distance_m > -2.0 * texel_m / terrain.normal.y && terrain.coverage > 0.99 &&
         length(from_eye) < frame.turf_bake.max_distance_m && sward_is_in_bounds(frame.terrain_clipmap, from_eye.xz) &&
         (level == 0u || is_mask_uniform(from_eye.xz, texel_m));
}

// `coordinates` are in the first page of the texture.
fn bake_turf_texel(coordinates: vec2u) -> BakedTexels {
  let level = coordinates.y / SWARD_BAKE_TEXELS;
  let level_scale = exp2(f32(level));
  let offset_texels = vec2f(coordinates % SWARD_BAKE_TEXELS) - f32(SWARD_BAKE_TEXELS / 2u) -
                      fract(frame.turf_bake.eye_texel / level_scale);
  let distance_texels = max(abs(offset_texels.x), abs(offset_texels.y));
  // The next finer level covers the centre.
  if (level > 0u && distance_texels < 0.5 * SWARD_BAKE_RADIUS - 2.0) { return BakedTexels(); }
  let texel_m = level_scale / frame.turf_bake.texels_per_m;
  let position = offset_texels * texel_m;
  let terrain = sample_terrain(position, vec2f(0.0));
  let from_eye = vec3f(position.x, terrain.altitude_m - frame.camera.altitude_m, position.y);
  if (!should_bake(from_eye, terrain, level, texel_m)) { return BakedTexels(); }

  var point = sward_create_turf_point(frame, from_eye, terrain.normal, terrain.colour);
  point.log2_footprint = max(point.log2_footprint, sward_get_baked_log2_footprint(frame.turf_bake, position));
  point.detail_noise_fade = sward_get_pixel_noise_weight(distance_texels * level_scale);
  point = sward_sample_turf_terrain(frame, noise, mask_clipmap, repeat_sampler, point, from_eye.y, terrain.normal.y);
  var overlay = sward_evaluate_turf(frame, noise, repeat_sampler, edit_clipmap, from_eye, point);
  overlay = sward_apply_turf_relief(overlay, frame, noise, mask_clipmap, edit_clipmap, repeat_sampler, from_eye, point);
  // Near the eye, stubble and the edges of edits are finer than a texel.
  let is_valid = level > 0u || !overlay.is_edited;
  return BakedTexels(vec4f(sqrt(max(overlay.colour, vec3f(0.0))), overlay.opacity),
                     vec4f(sqrt(max(overlay.leaf_weights, vec3f(0.0)) / SWARD_MAX_LEAF_WEIGHT), f32(is_valid)), true);
}
