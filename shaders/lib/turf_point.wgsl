// Gathers the inputs of the turf at a point of the ground.

// The mask clipmap's value beyond its last level: unmasked, without snow, resident.
const SWARD_DEFAULT_MASK_TEXEL = vec4f(1.0, 0.0, 0.0, 1.0);

struct SwardTurfPoint {
  environment: SwardEnvironmentSample,
  view: SwardViewMetrics,
  splat: vec4f,
  ground_colour: vec3f,
  sin_above_ground: f32,
  noise_position: vec2f,
  log2_footprint: f32,
  // The fraction of the detail noise that is omitted.
  detail_noise_fade: f32,
};

// Returns a point without `environment` and `splat`, which need texture lookups.
fn sward_create_turf_point(
  frame: SwardFrameUniforms, from_eye: vec3f, normal: vec3f, ground_colour: vec3f
) -> SwardTurfPoint {
  var point: SwardTurfPoint;
  point.ground_colour = ground_colour;
  point.noise_position = from_eye.xz;
  point.view = sward_compute_view_metrics(frame, from_eye, normal);
  point.sin_above_ground = abs(dot(normal, point.view.to_eye));
  point.log2_footprint = sward_get_log2_footprint(point.view.pixel_m, point.sin_above_ground);
  return point;
}

// Masked ground is bare only in a field without edits, because an edit can plant it.
fn sward_is_bare(frame: SwardFrameUniforms, mask: f32) -> bool {
  return mask <= 0.0 && frame.edit_clipmap.level_count == 0u;
}

// Completes a point on terrain, `height_m` above the eye. Bare ground skips the noise and keeps a mask of 0.
fn sward_sample_turf_terrain(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, masks: texture_2d<f32>, repeat_sampler: sampler,
  initial_point: SwardTurfPoint, height_m: f32, normal_y: f32
) -> SwardTurfPoint {
  let clipmap = frame.terrain_clipmap;
  var point = initial_point;
  var mask_texel = SWARD_DEFAULT_MASK_TEXEL;
  if ((clipmap.map_flags & (SWARD_CLIPMAP_HAS_MASK_OR_WINTER | SWARD_CLIPMAP_HAS_SPLAT)) != 0u) {
    let lookup = sward_get_clipmap_lookup(clipmap, point.noise_position, point.view.distance_m);
    let coarser = sward_get_coarser_lookup(lookup);
    mask_texel =
      sward_sample_mask_clipmap(clipmap, masks, repeat_sampler, lookup, SWARD_MASK_PAGE, SWARD_DEFAULT_MASK_TEXEL);
    let weight = lookup.weight * mask_texel.a;
    if (weight < 1.0) {
      let coarser_texel =
        sward_sample_mask_clipmap(clipmap, masks, repeat_sampler, coarser, SWARD_MASK_PAGE, SWARD_DEFAULT_MASK_TEXEL);
      mask_texel = mix(coarser_texel, mask_texel, weight);
    }
    if ((clipmap.map_flags & SWARD_CLIPMAP_HAS_SPLAT) != 0u) {
      point.splat = mix(
        sward_sample_mask_clipmap(clipmap, masks, repeat_sampler, coarser, SWARD_SPLAT_PAGE, vec4f(0.25)),
        sward_sample_mask_clipmap(clipmap, masks, repeat_sampler, lookup, SWARD_SPLAT_PAGE, vec4f(0.25)), weight);
    }
  }
  let mask = mask_texel.r * mask_texel.a;
  if (!sward_is_bare(frame, mask)) {
    let texels = sward_sample_noises(frame.noise, noise, repeat_sampler, point.noise_position, point.log2_footprint);
    point.environment = sward_decode_environment(frame.season, texels);
  }
  point.environment.altitude_m = frame.camera.altitude_m + height_m;
  point.environment.normal_y = normal_y;
  point.environment.mask = mask;
  point.environment.winter = max(point.environment.winter, mask_texel.g);
  return point;
}

// Completes a point on a surface. `vertex` is interpolated from its vertices.
fn sward_sample_turf_surface(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, maps: texture_2d<f32>, repeat_sampler: sampler,
  initial_point: SwardTurfPoint, from_eye: vec3f, normal: vec3f, vertex: SwardSurfaceAttributes
) -> SwardTurfPoint {
  var point = initial_point;
  let surface = sward_sample_surface_triplanar(frame, noise, repeat_sampler, from_eye, normal, point.log2_footprint);
  point.noise_position = surface.noise_position;
  point.view = surface.view;
  point.environment = surface.environment;
  let attributes = sward_apply_surface_maps(frame.surface, maps, vertex);
  point.environment.mask = attributes.density;
  point.environment.winter = max(point.environment.winter, attributes.winter);
  point.splat = attributes.splat;
  return point;
}
