// OpenGL's conventions. This file precedes every program on OpenGL, as webgpu/conventions.wgsl does on WebGPU.

// Returns the texture coordinates at which a render target holds the point `ndc`.
fn get_target_uv(ndc: vec2f) -> vec2f {
  return ndc * 0.5 + 0.5;
}
