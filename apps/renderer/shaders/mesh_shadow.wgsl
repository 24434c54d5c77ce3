// The ground mesh's shadow pass.

struct MeshShadowVaryings {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

@vertex fn mesh_shadow_vertex(vertex: MeshVertex) -> MeshShadowVaryings {
  return MeshShadowVaryings(shadow_pass.clip_from_camera * vec4f(get_position_from_camera(vertex), 1), vertex.uv);
}

@fragment fn mesh_shadow_fragment(in: MeshShadowVaryings) {
  _ = sample_alpha_tested(in.uv);
}
