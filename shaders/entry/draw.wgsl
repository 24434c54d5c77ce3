// The draw entry points with the built-in lighting, and those for depth only.

struct SwardOpaqueVaryings {
  @builtin(position) @invariant clip_position: vec4f,
  // Colours are sampled at the centroid, because extrapolation beyond a thin blade would sparkle.
  @location(0) @interpolate(perspective, centroid) colour: vec3f,
};

fn sward_get_opaque_varyings(vertex: SwardVertex) -> SwardOpaqueVaryings {
  let lit = sward_light_vertex(vertex);
  return SwardOpaqueVaryings(sward_get_clip_position(vertex), lit.surface + lit.fog);
}

@vertex
fn sward_vertex_blade(input: SwardVertexInput) -> SwardOpaqueVaryings {
  if (sward_is_surplus_blade(input)) { return SwardOpaqueVaryings(SWARD_CULLED_POSITION, vec3f()); }
  return sward_get_opaque_varyings(sward_get_blade_vertex(input));
}

@vertex
fn sward_vertex_prop(input: SwardVertexInput) -> SwardOpaqueVaryings {
  if (sward_is_surplus_prop(input)) { return SwardOpaqueVaryings(SWARD_CULLED_POSITION, vec3f()); }
  return sward_get_opaque_varyings(sward_get_prop_vertex(input));
}

@fragment
fn sward_fragment_opaque(input: SwardOpaqueVaryings) -> @location(0) vec4f {
  return vec4f(input.colour, 1.0);
}

struct SwardTexturedVaryings {
  @builtin(position) @invariant clip_position: vec4f,
  @location(0) uv: vec2f,
  @location(1) @interpolate(perspective, centroid) colour: vec3f,
  @location(2) @interpolate(flat, either) fog_and_desaturation: vec4f,
};

fn sward_get_textured_varyings(vertex: SwardVertex) -> SwardTexturedVaryings {
  let lit = sward_light_vertex(vertex);
  return SwardTexturedVaryings(
    sward_get_clip_position(vertex), vertex.uv, lit.surface, vec4f(lit.fog, vertex.desaturation));
}

fn sward_get_textured_colour(input: SwardTexturedVaryings, texel: vec3f) -> vec4f {
  let surface = sward_apply_texel(texel, input.colour, input.fog_and_desaturation.a);
  return vec4f(surface + input.fog_and_desaturation.rgb, 1.0);
}

@vertex
fn sward_vertex_card(input: SwardVertexInput) -> SwardTexturedVaryings {
  if (sward_is_surplus_card(input)) { return SwardTexturedVaryings(SWARD_CULLED_POSITION, vec2f(), vec3f(), vec4f()); }
  return sward_get_textured_varyings(sward_get_card_vertex(input));
}

@vertex
fn sward_vertex_textured_prop(input: SwardVertexInput) -> SwardTexturedVaryings {
  if (sward_is_surplus_prop(input)) { return SwardTexturedVaryings(SWARD_CULLED_POSITION, vec2f(), vec3f(), vec4f()); }
  return sward_get_textured_varyings(sward_get_prop_vertex(input));
}

@fragment
fn sward_fragment_alpha_tested(input: SwardTexturedVaryings) -> @location(0) vec4f {
  return sward_get_textured_colour(input, sward_sample_alpha_tested(input.uv));
}

struct SwardMultisampledOutput {
  @location(0) colour: vec4f,
  @builtin(sample_mask) sample_mask: u32,
};

@fragment
fn sward_fragment_multisampled(input: SwardTexturedVaryings) -> SwardMultisampledOutput {
  let texel = sward_sample_with_mask(input.uv);
  return SwardMultisampledOutput(sward_get_textured_colour(input, texel.colour), texel.sample_mask);
}

@fragment
fn sward_fragment_alpha_to_coverage(input: SwardTexturedVaryings) -> @location(0) vec4f {
  let texel = sward_sample_with_coverage(input.uv);
  return vec4f(sward_get_textured_colour(input, texel.rgb).rgb, texel.a);
}

struct SwardDepthVaryings {
  @builtin(position) @invariant clip_position: vec4f,
  @location(0) uv: vec2f,
};

fn sward_get_depth_varyings(vertex: SwardVertex) -> SwardDepthVaryings {
  return SwardDepthVaryings(sward_get_clip_position(vertex), vertex.uv);
}

@vertex
fn sward_vertex_blade_depth(input: SwardVertexInput) -> SwardDepthVaryings {
  if (sward_is_surplus_blade(input)) { return SwardDepthVaryings(SWARD_CULLED_POSITION, vec2f()); }
  return sward_get_depth_varyings(sward_get_blade_vertex(input));
}

@vertex
fn sward_vertex_card_depth(input: SwardVertexInput) -> SwardDepthVaryings {
  if (sward_is_surplus_card(input)) { return SwardDepthVaryings(SWARD_CULLED_POSITION, vec2f()); }
  return sward_get_depth_varyings(sward_get_card_vertex(input));
}

@vertex
fn sward_vertex_prop_depth(input: SwardVertexInput) -> SwardDepthVaryings {
  if (sward_is_surplus_prop(input)) { return SwardDepthVaryings(SWARD_CULLED_POSITION, vec2f()); }
  return sward_get_depth_varyings(sward_get_prop_vertex(input));
}

@fragment
fn sward_fragment_alpha_tested_depth(input: SwardDepthVaryings) {
  _ = sward_sample_alpha_tested(input.uv);
}

@fragment
fn sward_fragment_multisampled_depth(input: SwardDepthVaryings) -> @builtin(sample_mask) u32 {
  return sward_sample_with_mask(input.uv).sample_mask;
}

@fragment
fn sward_fragment_alpha_to_coverage_depth(input: SwardDepthVaryings) -> @location(0) vec4f {
  return sward_sample_with_coverage(input.uv);
}
