// The uniforms of one cascade's shadow pass.

struct ShadowUniforms {
  clip_from_camera: mat4x4f,
  height_bias_m: f32, // lowers the terrain, to hide its difference from the finer LOD that the camera may see
}

@group(0) @binding(1) var<uniform> shadow_pass: ShadowUniforms;
