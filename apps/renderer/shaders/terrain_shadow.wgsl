// The terrain's shadow pass.

@vertex fn terrain_shadow_vertex(vertex: TerrainVertex) -> @builtin(position) vec4f {
  let from_camera = morph_terrain_vertex(vertex).from_camera - vec3f(0, shadow_pass.height_bias_m, 0);
  return shadow_pass.clip_from_camera * vec4f(from_camera, 1);
}
