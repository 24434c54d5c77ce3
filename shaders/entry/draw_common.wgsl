// What the draw entry points share: the library's functions, applied to the draw bindings. A host's shading may share
// the module, so every name has the prefix.

struct SwardVertexInput {
  @builtin(vertex_index) packed_index: u32,
  @builtin(instance_index) instance_index: u32,
};

// Outside the clip volume. A surplus instance's vertices go there without being posed or lit.
const SWARD_CULLED_POSITION = vec4f(2.0, 2.0, 2.0, 1.0);

fn sward_is_surplus_blade(input: SwardVertexInput) -> bool {
  return sward_is_surplus(
    sward_get_blade_address(sward_instances, sward_material, input.packed_index, input.instance_index));
}

fn sward_is_surplus_card(input: SwardVertexInput) -> bool {
  return sward_is_surplus(
    sward_get_card_address(sward_instances, sward_material, input.packed_index, input.instance_index));
}

fn sward_is_surplus_prop(input: SwardVertexInput) -> bool {
  return sward_is_surplus(
    sward_get_prop_address(sward_instances, sward_material, input.packed_index, input.instance_index));
}

fn sward_get_blade_vertex(input: SwardVertexInput) -> SwardVertex {
  return sward_compute_blade_vertex(sward_instances, sward_material, input.packed_index, input.instance_index);
}

fn sward_get_card_vertex(input: SwardVertexInput) -> SwardVertex {
  return sward_compute_card_vertex(
    sward_instances, sward_geometry_data, sward_material, input.packed_index, input.instance_index);
}

fn sward_get_prop_vertex(input: SwardVertexInput) -> SwardVertex {
  return sward_compute_prop_vertex(
    sward_instances, sward_geometry_data, sward_material, input.packed_index, input.instance_index);
}

fn sward_get_clip_position(vertex: SwardVertex) -> vec4f {
  return sward_view.clip_from_eye * vec4f(vertex.position, 1.0);
}

// tools/shadergen/glsl/sward.ts gives this function a variant for separate 2D maps.
fn sward_compare_shadow_map(cascade: u32, uvz: vec3f) -> f32 {
  return textureSampleCompareLevel(sward_shadow_maps, sward_shadow_sampler, uvz.xy, cascade, uvz.z);
}

// Takes one bilinear comparison from the first cascade that contains `position`. Interpolation between vertices softens
// the result further.
fn sward_sample_shadow_visibility(position: vec3f) -> f32 {
  for (var cascade = 0u; cascade < sward_view.light.cascade_count; cascade++) {
    let projected = sward_view.light.shadow_map_from_eye[cascade] * vec4f(position, 1.0);
    let uvz = projected.xyz / projected.w;
    if (all(abs(uvz - 0.5) < vec3f(0.499))) {
      return abs(sward_compare_shadow_map(cascade, uvz) - sward_view.light.has_reversed_depth);
    }
  }
  return 1.0;
}

fn sward_light_vertex(vertex: SwardVertex) -> SwardLitColour {
  let shadow_visibility = sward_sample_shadow_visibility(vertex.shadow_position);
  return sward_apply_builtin_lighting(sward_view, sward_material, vertex, shadow_visibility);
}

// Discards the fragment if it fails the alpha test.
fn sward_sample_alpha_tested(uv: vec2f) -> vec3f {
  let texel = textureSample(sward_atlas, sward_atlas_sampler, uv);
  if (texel.a < sward_material.alpha_cutoff) { discard; }
  return texel.rgb;
}

struct SwardMaskedTexel {
  colour: vec3f,
  sample_mask: u32,
};

fn sward_sample_with_mask(uv: vec2f) -> SwardMaskedTexel {
  let texel = textureSample(sward_atlas, sward_atlas_sampler, uv);
  return SwardMaskedTexel(texel.rgb, sward_get_sample_mask(sward_material, texel.a, fwidth(texel.a)));
}

// For APIs without a sample mask. The result's alpha is the coverage. The discard keeps a plant's outline even if the
// target turns out to have one sample.
fn sward_sample_with_coverage(uv: vec2f) -> vec4f {
  let texel = textureSample(sward_atlas, sward_atlas_sampler, uv);
  let coverage = sward_get_coverage(sward_material, texel.a, fwidth(texel.a));
  if (coverage == 0.0) { discard; }
  return vec4f(texel.rgb, coverage);
}
