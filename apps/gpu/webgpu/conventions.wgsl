// WebGPU's conventions. This file precedes every program on WebGPU, as gl/conventions.wgsl does on OpenGL.

// Returns the texture coordinates at which a render target holds the point `ndc`.
fn get_target_uv(ndc: vec2f) -> vec2f {
  return ndc * vec2f(0.5, -0.5) + 0.5;
}
