// The turf for a host's ground shader. In the main camera's frustum and within a few hundred metres it is sampled from
// the texture that passes/turf_bake.wgsl fills. Elsewhere it is evaluated for each pixel.

// Part of the public interface.
struct SwardTurf {
  albedo: vec3f,
  // The turf's opacity, by which a host can attenuate its ground's specular reflection.
  cover: f32,
  // The weights of the lighting terms, times the fraction of `albedo` that is leaves.
  leaves: vec3f,
  shadow_tint: vec3f,
  // The clouds' transmittance.
  sun: f32,
};

struct SwardBakedTurf {
  overlay: SwardTurfOverlay,
  // False if any of the four filtered texels was not baked.
  is_valid: bool,
  // From sward_get_pixel_noise_weight().
  pixel_noise_weight: f32,
};

fn sward_sample_baked_turf(
  bake: SwardTurfBake, baked_turf: texture_2d<f32>, repeat_sampler: sampler, position: vec2f
) -> SwardBakedTurf {
  let offset_texels = position * bake.texels_per_m;
  let distance_texels = max(abs(offset_texels.x), abs(offset_texels.y));
  let level = floor(log2(max(distance_texels * (2.0 / SWARD_BAKE_RADIUS), 1.0)));
  var colour_texel = vec4f(0.0);
  var weights_texel = vec4f(0.0);
  if (level < bake.level_count) {
    let scale = exp2(-level);
    let size = f32(SWARD_BAKE_TEXELS);
    let page_uv = (offset_texels * scale + fract(bake.eye_texel * scale)) / size + (0.5 + 0.5 / size);
    let uv = (page_uv + vec2f(0.0, level)) * bake.page_size;
    colour_texel = textureSampleLevel(baked_turf, repeat_sampler, uv, 0.0);
    weights_texel = textureSampleLevel(baked_turf, repeat_sampler, uv + vec2f(0.5, 0.0), 0.0);
  }
  let leaf_weights = weights_texel.rgb * weights_texel.rgb * SWARD_MAX_LEAF_WEIGHT;
  let overlay = SwardTurfOverlay(colour_texel.rgb * colour_texel.rgb, colour_texel.a, leaf_weights, false, 1.0);
  return SwardBakedTurf(overlay, weights_texel.a > 0.998, sward_get_pixel_noise_weight(distance_texels));
}

// `initial_point` is from sward_create_turf_point(). On a surface, `masks` holds its maps.
fn sward_evaluate_unbaked_turf(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, masks: texture_2d<f32>, repeat_sampler: sampler,
  edit_map: texture_2d<f32>, initial_point: SwardTurfPoint, from_eye: vec3f, normal: vec3f,
  vertex: SwardSurfaceAttributes
) -> SwardTurfOverlay {
  if (frame.turf.layer_count == 0u || !sward_is_in_bounds(frame.terrain_clipmap, from_eye.xz)) {
    return SwardTurfOverlay();
  }
  var point = initial_point;
  if (frame.surface.triangle_count == 0u) {
    point = sward_sample_turf_terrain(frame, noise, masks, repeat_sampler, point, from_eye.y, normal.y);
  } else {
    point = sward_sample_turf_surface(frame, noise, masks, repeat_sampler, point, from_eye, normal, vertex);
  }
  let overlay = sward_evaluate_turf(frame, noise, repeat_sampler, edit_map, from_eye, point);
  return sward_apply_turf_relief(overlay, frame, noise, masks, edit_map, repeat_sampler, from_eye, point);
}

// Implements sward_turf_on_painted(). The `host_` vectors are in the host's space. Textures are separate parameters,
// because WGSL allows none in a struct.
fn sward_sample_turf(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, masks: texture_2d<f32>, repeat_sampler: sampler,
  edit_map: texture_2d<f32>, baked_turf: texture_2d<f32>, sparse_map: texture_2d<u32>,
  host_from_eye: vec3f, host_normal: vec3f, ground_colour: vec3f, vertex: SwardSurfaceAttributes
) -> SwardTurf {
  let has_clouds = frame.clouds.darkness != 0.0;
  if (frame.turf.layer_count == 0u && !has_clouds) {
    return SwardTurf(ground_colour, 0.0, vec3f(0.0), frame.turf.shadow_tint, 1.0);
  }
  var from_eye = host_from_eye;
  if (frame.has_host_transform != 0u) { from_eye = sward_transform_offset_to_field(frame.host_from_field, from_eye); }
  let position = from_eye.xz;

  let baked = sward_sample_baked_turf(frame.turf_bake, baked_turf, repeat_sampler, position);
  var overlay = baked.overlay;
  var transmittance = 1.0;
  if (!baked.is_valid || baked.pixel_noise_weight > 0.0 || has_clouds) {
    var normal = host_normal;
    if (frame.has_host_transform != 0u) { normal = host_normal * sward_get_rotation(frame.host_from_field); }
    let point = sward_create_turf_point(frame, from_eye, normal, ground_colour);
    transmittance =
      sward_sample_cloud_transmittance(frame.clouds, noise, repeat_sampler, position, point.log2_footprint);
    if (baked.is_valid) {
      let warp = sward_sample_noise(noise, repeat_sampler, frame.noise.macro_transform, position, vec2f(0.0), 0.0).g;
      let detail = sward_sample_detail_noise(frame, noise, repeat_sampler, position, warp, point.log2_footprint);
      overlay.colour *= mix(1.0, detail, baked.pixel_noise_weight);
    } else {
      overlay = sward_evaluate_unbaked_turf(
        frame, noise, masks, repeat_sampler, edit_map, point, from_eye, normal, vertex);
    }
  }
  // The thatch is projected vertically, so it would be stretched on a wall.
  if (abs(dot(host_normal, frame.host_from_field[1].xyz)) > 0.5) {
    let thatched = sward_apply_thatch(overlay.colour, frame, noise, repeat_sampler, from_eye);
    overlay.colour = mix(overlay.colour, thatched, overlay.presence);
  }
  let interaction_count = frame.sparse_map.has_trampling + frame.sparse_map.exclusion_level_count;
  let pattern_flags = frame.patterns.flags & SWARD_PIXEL_PATTERNS;
  if (interaction_count + pattern_flags > 0u) {
    let normal = host_normal * sward_get_rotation(frame.host_from_field);
    if (pattern_flags != 0u && overlay.opacity > 0.0) {
      overlay = sward_apply_turf_patterns(overlay, frame, noise, repeat_sampler, edit_map, from_eye, normal);
    }
    if (interaction_count > 0u) {
      overlay = sward_apply_turf_interaction(overlay, frame, sparse_map, from_eye, normal.y);
    }
  }
  let albedo = ground_colour * (1.0 - overlay.opacity) + overlay.colour;
  let leaf_weights = overlay.leaf_weights * (overlay.colour.g / max(albedo.g, 1e-12));
  return SwardTurf(albedo, overlay.opacity, leaf_weights, frame.turf.shadow_tint, transmittance);
}

// Part of the public interface. Replaces max(dot(normal, to_sun), 0) * shadow on ground whose albedo is the turf's.
fn sward_turf_sun(turf: SwardTurf, normal: vec3f, to_sun: vec3f, to_eye: vec3f, shadow: f32) -> vec3f {
  let n_dot_l = dot(normal, to_sun);
  var response = vec3f(max(n_dot_l, 0.0));
  if (turf.leaves.x + turf.leaves.y + turf.leaves.z > 0.0) {
    let cos_phase = dot(to_sun, to_eye);
    let terms = sward_get_canopy_terms(cos_phase, n_dot_l, dot(normal, to_eye));
    let light = sward_combine_leaf_terms(terms, turf.leaves, n_dot_l, cos_phase);
    response = light.rgb + light.a * sward_get_luminance(turf.albedo) / max(turf.albedo, vec3f(1e-4));
  }
  return response * mix(turf.shadow_tint, vec3f(1.0), shadow * turf.sun);
}
