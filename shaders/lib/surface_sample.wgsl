// Samples the maps and the environment on a mesh, where the up direction varies.

struct SwardSurfaceSample {
  environment: SwardEnvironmentSample,
  // `view.to_eye` and `normal` are in the local space whose y axis is `up`.
  view: SwardViewMetrics,
  normal: vec3f,
  // The direction of growth.
  up: vec3f,
  // The position projected along `dominant_axis`, for noise lookups.
  noise_position: vec2f,
  dominant_axis: u32,
};

// The values that are interpolated from a surface's vertices.
struct SwardSurfaceAttributes {
  uv: vec2f,
  density: f32,
  winter: f32,
  splat: vec4f,
};

// Filters the repeating image in `region` of `atlas` bilinearly. A sampler could wrap only the whole texture.
fn sward_sample_surface_map(atlas: texture_2d<f32>, region: vec4f, uv: vec2f, default_value: f32) -> vec4f {
  if (region.z == 0.0) { return vec4f(default_value); }
  let position = fract(uv) * region.zw + (region.zw - 0.5);
  let first = vec2u(region.xy) + vec2u(position) % vec2u(region.zw);
  let second = vec2u(region.xy) + (vec2u(position) + 1u) % vec2u(region.zw);
  let weights = fract(position);
  let top = mix(textureLoad(atlas, first, 0), textureLoad(atlas, vec2u(second.x, first.y), 0), weights.x);
  let bottom = mix(textureLoad(atlas, vec2u(first.x, second.y), 0), textureLoad(atlas, second, 0), weights.x);
  return mix(top, bottom, weights.y);
}

// Combines the values of the vertices with the density, winter and splat maps, which `atlas` holds.
fn sward_apply_surface_maps(
  surface: SwardSurfaceUniforms, atlas: texture_2d<f32>, vertex: SwardSurfaceAttributes
) -> SwardSurfaceAttributes {
  return SwardSurfaceAttributes(
    vertex.uv, vertex.density * sward_sample_surface_map(atlas, surface.density_region, vertex.uv, 1.0).r,
    max(vertex.winter, sward_sample_surface_map(atlas, surface.winter_region, vertex.uv, 0.0).r),
    max(vertex.splat, sward_sample_surface_map(atlas, surface.splat_region, vertex.uv, 0.0)));
}

// Projects a point along `axis`. The noise transforms add the eye's x and z, so y is offset to cancel them.
fn sward_project_along_axis(surface: SwardSurfaceUniforms, from_eye: vec3f, axis: u32) -> vec2f {
  return select(from_eye.xz, from_eye.y + surface.eye.y - surface.eye.xz, vec2u(axis) == vec2u(0u, 2u));
}

// Samples the noise along each axis that `normal` faces, so that it does not stretch on walls.
// src/core/field/surface_query.c has the CPU's counterpart.
fn sward_sample_surface_triplanar(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, from_eye: vec3f, normal: vec3f,
  log2_footprint: f32
) -> SwardSurfaceSample {
  var result: SwardSurfaceSample;
  let alignments = abs(normal) * vec3f(1.0, SWARD_TRIPLANAR_Y_BIAS, 1.0);
  let max_alignment = max(alignments.x, max(alignments.y, alignments.z));
  let weights = max(alignments - SWARD_TRIPLANAR_BLEND_START * max_alignment, vec3f(0.0));
  var sum = SwardNoiseTexels();
  for (var axis = 0u; axis < 3u; axis++) {
    if (weights[axis] <= 0.0) { continue; }
    let projected = sward_project_along_axis(frame.surface, from_eye, axis);
    let texels = sward_sample_noises(frame.noise, noise, repeat_sampler, projected, log2_footprint);
    let weight = weights[axis] / dot(weights, vec3f(1.0));
    sum.fine_texel += texels.fine_texel * weight;
    sum.coarse_texel += texels.coarse_texel * weight;
    sum.macro_texel += texels.macro_texel * weight;
    if (alignments[axis] == max_alignment) {
      result.noise_position = projected;
      result.dominant_axis = axis;
    }
  }
  result.environment = sward_decode_environment(frame.season, sum);

  let from_origin = from_eye + frame.surface.eye;
  let is_radial = frame.surface.is_radial > 0.0;
  let radius_m = max(length(from_origin), 1e-6);
  let vertical = select(vec3f(0.0, 1.0, 0.0), from_origin / radius_m, is_radial);
  result.up =
    normalize(mix(vertical, normal, frame.surface.normal_alignment) + vec3f(SWARD_SURFACE_UP_OFFSET, 0.0, 0.0));
  result.environment.altitude_m = select(frame.camera.altitude_m + from_eye.y, radius_m, is_radial);
  result.environment.normal_y = dot(normal, result.up);
  result.view = sward_compute_view_metrics(frame, from_eye, normal);
  // Draw distances are measured in three dimensions, or from the axis of an orthographic camera.
  let is_perspective = frame.camera.pixel_slope > 0.0;
  result.view.distance_m = length(select(cross(from_eye, frame.camera.to_camera), from_eye, is_perspective));
  result.view.sin_view_elevation =
    sward_get_sin_view_elevation(dot(normal, result.view.to_eye), abs(dot(vertical, result.view.to_eye)));
  result.view.to_eye *= sward_get_rotation_from_up(result.up);
  result.normal = normal * sward_get_rotation_from_up(result.up);
  return result;
}
