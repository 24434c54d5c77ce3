// A triangle that covers the render target, at the far plane of reversed depth.

struct FullscreenVaryings {
  @builtin(position) position: vec4f,
  @location(0) ndc: vec2f, // -1 to 1, with y up
}

@vertex fn fullscreen_vertex(@builtin(vertex_index) vertex_index: u32) -> FullscreenVaryings {
  let ndc = vec2f(f32(vertex_index & 1u), f32(vertex_index >> 1u)) * 4 - 1;
  return FullscreenVaryings(vec4f(ndc, 0, 1), ndc);
}

// Jimenez's interleaved gradient noise, from 0 to 1.
fn sample_dither_noise(pixel: vec2f) -> f32 {
  return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}
