// The draw entry points that call the host's sward_shade(). The driver eliminates the work for members that it does not
// read.

const SWARD_ALL_SAMPLES = 15u;

// Part of the public interface. Vectors are in the host's space.
struct SwardFragment {
  // The built-in position: the pixel's coordinates and its depth.
  pixel: vec4f,
  // The position relative to the eye, and the same for the point at which to sample shadows.
  from_eye: vec3f,
  shadow_from_eye: vec3f,
  to_camera: vec3f,
  albedo: vec3f,
  // For diffuse lighting.
  normal: vec3f,
  // For sward_leaf_light().
  leaf: SwardLeaf,
  // The clouds' transmittance.
  sun: f32,
  // The result of the built-in lighting.
  colour: vec3f,
  // The screen position minus that of the previous frame. The screen spans [0, 1], rightwards and downwards.
  motion: vec2f,
  // The coverage mask, for a @builtin(sample_mask) member of SwardTargets.
  samples: u32,
};

struct SwardCustomVaryings {
  @builtin(position) @invariant clip_position: vec4f,
  @location(0) uv: vec2f,
  @location(1) @interpolate(perspective, centroid) colour: vec3f,
  @location(2) @interpolate(perspective, centroid) fog: vec3f,
  @location(3) @interpolate(perspective, centroid) albedo: vec3f,
  @location(4) position: vec3f,
  @location(5) shadow_position: vec3f,
  @location(6) @interpolate(perspective, centroid) normal: vec3f,
  @location(7) @interpolate(perspective, centroid) face_normal: vec3f,
  @location(8) @interpolate(perspective, centroid) tangent: vec3f,
  // Four scalars of SwardVertex share one location.
  @location(9) @interpolate(perspective, centroid) scalars: vec4f,
  @location(10) clip_xyw: vec3f,
  @location(11) previous_clip_xyw: vec3f,
};

fn sward_get_custom_varyings(vertex: SwardVertex) -> SwardCustomVaryings {
  let lit = sward_light_vertex(vertex);
  let clip_position = sward_get_clip_position(vertex);
  let rotation = sward_get_rotation(sward_view.host_from_field);
  return SwardCustomVaryings(
    clip_position, vertex.uv, lit.surface, lit.fog, vertex.albedo, vertex.position, vertex.shadow_position,
    rotation * vertex.normal, rotation * vertex.face_normal, rotation * vertex.tangent,
    vec4f(vertex.desaturation, vertex.blade_normal_weight, vertex.translucency_scale, vertex.cloud_transmittance),
    clip_position.xyw, (sward_view.previous_clip_from_eye * vec4f(vertex.previous_position, 1.0)).xyw);
}

fn sward_get_culled_custom_varyings() -> SwardCustomVaryings {
  var varyings: SwardCustomVaryings;
  varyings.clip_position = SWARD_CULLED_POSITION;
  return varyings;
}

// Returns zero for a zero vector.
fn sward_normalize_safely(vector: vec3f) -> vec3f {
  return vector * inverseSqrt(max(dot(vector, vector), 1e-12));
}

fn sward_invoke_custom_shader(input: SwardCustomVaryings, texel: vec3f, sample_mask: u32) -> SwardTargets {
  let desaturation = input.scalars.x;
  let blade_normal_weight = input.scalars.y;
  let translucency_scale = input.scalars.z;
  let cloud_transmittance = input.scalars.w;
  let rotation = sward_get_rotation(sward_view.host_from_field);
  let units_per_m = sward_get_units_per_m(sward_view.host_from_field);
  let to_camera = rotation * sward_get_direction_to_camera(sward_view, input.position);
  // The two normals are not renormalised, so that the brightness matches that of vertex lighting.
  let leaf = sward_create_leaf(sward_material, input.normal, input.face_normal, sward_normalize_safely(input.tangent),
                               blade_normal_weight, translucency_scale);
  // The face normal adds contrast, and the ground's normal keeps the mean brightness equal to the turf's.
  let face_weight = leaf.relief * leaf.crisp * sward_get_visible_side(leaf.face, to_camera);
  let normal = sward_normalize_safely(leaf.normal + leaf.face * face_weight);
  let previous_ndc = input.previous_clip_xyw.xy / max(input.previous_clip_xyw.z, 1e-9);
  let motion = (input.clip_xyw.xy / input.clip_xyw.z - previous_ndc) * vec2f(0.5, -0.5);
  return sward_shade(SwardFragment(
    input.clip_position, rotation * input.position * units_per_m, rotation * input.shadow_position * units_per_m,
    to_camera, sward_apply_texel(texel, input.albedo, desaturation), normal, leaf, cloud_transmittance,
    sward_apply_texel(texel, input.colour, desaturation) + input.fog, motion, sample_mask));
}

@vertex
fn sward_vertex_blade_custom(input: SwardVertexInput) -> SwardCustomVaryings {
  if (sward_is_surplus_blade(input)) { return sward_get_culled_custom_varyings(); }
  return sward_get_custom_varyings(sward_get_blade_vertex(input));
}

@vertex
fn sward_vertex_card_custom(input: SwardVertexInput) -> SwardCustomVaryings {
  if (sward_is_surplus_card(input)) { return sward_get_culled_custom_varyings(); }
  return sward_get_custom_varyings(sward_get_card_vertex(input));
}

@vertex
fn sward_vertex_prop_custom(input: SwardVertexInput) -> SwardCustomVaryings {
  if (sward_is_surplus_prop(input)) { return sward_get_culled_custom_varyings(); }
  return sward_get_custom_varyings(sward_get_prop_vertex(input));
}

@fragment
fn sward_fragment_opaque_custom(input: SwardCustomVaryings) -> SwardTargets {
  return sward_invoke_custom_shader(input, vec3f(1.0), SWARD_ALL_SAMPLES);
}

@fragment
fn sward_fragment_alpha_tested_custom(input: SwardCustomVaryings) -> SwardTargets {
  return sward_invoke_custom_shader(input, sward_sample_alpha_tested(input.uv), SWARD_ALL_SAMPLES);
}

@fragment
fn sward_fragment_multisampled_custom(input: SwardCustomVaryings) -> SwardTargets {
  let texel = sward_sample_with_mask(input.uv);
  if (texel.sample_mask == 0u) { discard; }
  return sward_invoke_custom_shader(input, texel.colour, texel.sample_mask);
}
