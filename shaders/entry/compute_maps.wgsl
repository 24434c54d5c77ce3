// The compute entry points that fill the horizon map and the baked turf. The per-texel logic is in passes/; this file
// holds the workgroup operations and the writes.

var<workgroup> ray_slopes: array<f32, SWARD_HORIZON_STEPS>;

// A workgroup is one ray.
@compute @workgroup_size(SWARD_HORIZON_STEPS)
fn build_horizon_map(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) step_index: u32) {
  ray_slopes[step_index] = compute_terrain_slope(group.x, step_index);
  workgroupBarrier();
  var max_slope = NO_HORIZON_SLOPE;
  if (is_eye_above_terrain()) {
    for (var i = 0u; i <= step_index; i++) { max_slope = max(max_slope, ray_slopes[i]); }
  }
  textureStore(horizon_map_output, vec2u(step_index, group.x), vec4u(bitcast<u32>(max_slope)));
}

@compute @workgroup_size(8, 8)
fn bake_turf(@builtin(global_invocation_id) invocation: vec3u) {
  let texels = bake_turf_texel(invocation.xy);
  if (texels.is_evaluated) { textureStore(baked_turf_output, invocation.xy, texels.colour); }
  textureStore(baked_turf_output, invocation.xy + vec2u(SWARD_BAKE_TEXELS, 0u), texels.weights);
}
