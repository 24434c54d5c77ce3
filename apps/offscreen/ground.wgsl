// Draws an infinite horizontal ground plane with the lighting model of SwardLight. The library's turf source is
// prepended to this file.

struct GroundUniforms {
  // Maps NDC (x, y, 1, 0) to the eye-relative ground point (x, z, 1) divided by clip w, and to its depth.
  ground_from_ndc: mat4x4f,
  shadow_clip_from_eye: mat4x4f,
  // The eye-relative camera position with w = 1, or the direction to an orthographic camera with w = 0.
  camera: vec4f,
  to_sun: vec3f,
  // The plane's height relative to the eye.
  height_m: f32,
  sun_irradiance: vec3f,
  has_shadow_map: f32,
  sky_irradiance: vec3f,
  albedo: vec3f,
};

@group(0) @binding(0) var<uniform> ground: GroundUniforms;
@group(0) @binding(1) var shadow_map: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

struct GroundVaryings {
  @builtin(position) clip_position: vec4f,
  @location(0) homogeneous_xz: vec3f,
};

// Emits one full-screen triangle. Its depth is negative above the horizon, so it is clipped there.
@vertex fn ground_vertex(@builtin(vertex_index) vertex_index: u32) -> GroundVaryings {
  let ndc = vec2f(f32(vertex_index & 1u), f32(vertex_index >> 1u)) * 4.0 - 1.0;
  let projected = ground.ground_from_ndc * vec4f(ndc, 1.0, 0.0);
  return GroundVaryings(vec4f(ndc, projected.w, 1.0), projected.xyz);
}

// Returns 0 in shadow, and 1 in sunlight or outside the shadow map.
fn sample_shadow_visibility(from_eye: vec3f) -> f32 {
  let clip = (ground.shadow_clip_from_eye * vec4f(from_eye, 1.0)).xyz;
  if (ground.has_shadow_map == 0.0 || any(abs(clip.xy) > vec2f(1.0))) { return 1.0; }
  return textureSampleCompareLevel(shadow_map, shadow_sampler, get_target_uv(clip.xy), 0, clip.z);
}

@fragment fn ground_fragment(varyings: GroundVaryings) -> @location(0) vec4f {
  let xz = varyings.homogeneous_xz.xy / max(varyings.homogeneous_xz.z, 1e-7);
  let from_eye = vec3f(xz.x, ground.height_m, xz.y);
  let normal = vec3f(0.0, 1.0, 0.0);
  let turf = sward_turf(from_eye, normal, ground.albedo);
  let to_camera = normalize(ground.camera.xyz - from_eye * ground.camera.w);
  let sun_weight = sward_turf_sun(turf, normal, ground.to_sun, to_camera, sample_shadow_visibility(from_eye));
  return vec4f(turf.albedo / 3.14159265 * (ground.sun_irradiance * sun_weight + ground.sky_irradiance), 0.0);
}
