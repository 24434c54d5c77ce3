// The uniforms of every pass. Positions named `from_camera` are relative to the camera, in world axes. Colours are
// linear and already multiplied by the exposure.

const PI = 3.14159265359;

struct FrameUniforms {
  clip_from_camera: mat4x4f,
  shadow_clip_from_camera: array<mat4x4f, 4>,
  shadow_bias: vec4f, // one for each cascade
  grid_origin_from_camera_m: vec2f,
  grid_step_m: vec2f,
  ray_from_ndc: mat3x3f,
  camera_position: vec3f,
  terrain_radius_m: f32,
  wrapped_camera_position: vec3f, // modulo the noise's period, which keeps fine detail precise far from the origin
  snow_cover: f32,
  to_sun: vec3f,
  cascade_count: u32,
  sun_irradiance: vec3f,
  cloud_cover: f32,
  sky_irradiance: vec3f,
  fog_density: f32,
  ground_irradiance: vec3f,
  ground_green_amount: f32,
  fog_colour: vec3f,
  fog_glow: vec3f,
  cloud_sun_irradiance: vec3f,
  plain_colour: vec3f,
  cloud_offset_m: vec2f,
}

@group(0) @binding(0) var<uniform> frame: FrameUniforms;
