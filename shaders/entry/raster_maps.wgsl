// The horizon map and the turf bake as full-screen passes, for backends without compute shaders.

@fragment
fn render_terrain_slopes(@builtin(position) position: vec4f) -> @location(0) vec4u {
  let slope = select(NO_HORIZON_SLOPE, compute_terrain_slope(u32(position.y), u32(position.x)), is_eye_above_terrain());
  return vec4u(bitcast<u32>(slope));
}

@fragment
fn render_horizon_map(@builtin(position) position: vec4f) -> @location(0) vec4u {
  var max_slope = NO_HORIZON_SLOPE;
  for (var step_index = 0u; step_index <= u32(position.x); step_index++) {
    max_slope = max(max_slope, bitcast<f32>(textureLoad(terrain_slopes, vec2u(step_index, u32(position.y)), 0).x));
  }
  return vec4u(bitcast<u32>(max_slope));
}

// A fragment writes one of the two pages.
@fragment
fn render_baked_turf(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let texel = vec2u(position.xy);
  let texels = bake_turf_texel(vec2u(texel.x % SWARD_BAKE_TEXELS, texel.y));
  return select(texels.colour, texels.weights, texel.x >= SWARD_BAKE_TEXELS);
}
