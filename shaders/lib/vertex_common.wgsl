// What the vertex functions of blades, cards and props have in common. They use no vertex buffers: the value in the
// index buffer encodes the LOD and the vertex.

// Positions are relative to this frame's eye.
struct SwardVertex {
  position: vec3f,
  // Valid in views with motion vectors.
  previous_position: vec3f,
  // Where to sample shadow maps.
  shadow_position: vec3f,
  // These four are as in SwardLeaf.
  normal: vec3f,
  face_normal: vec3f,
  tangent: vec3f,
  blade_normal_weight: f32,
  // For a textured plant, these two are the arguments of sward_apply_texel().
  albedo: vec3f,
  desaturation: f32,
  uv: vec2f,
  cloud_transmittance: f32,
  translucency_scale: f32,
  // These three are for a host's material hooks. `height_fraction` is 0 at the root and 1 at the tip.
  root: vec3f,
  height_fraction: f32,
  // Valid in views with motion data.
  random: f32,
};

struct SwardLoadedInstance {
  data: SwardInstanceData,
  motion: SwardInstanceMotionData,
  lod: u32,
  vertex_index: u32,
};

fn sward_load_draw_range(instances: texture_2d<u32>, layer_index: u32, lod: u32) -> SwardDrawRange {
  let texel = textureLoad(instances, vec2u(sward_get_draw_index(layer_index, lod), 0u), 0);
  return SwardDrawRange(texel.x, texel.y, texel.z, texel.w);
}

// Identifies a vertex of a draw.
struct SwardVertexAddress {
  range: SwardDrawRange,
  lod: u32,
  // The instance's index within `range`.
  index: u32,
  vertex_index: u32,
};

// A draw may have more instances than its range: the rest of the last batch and, without indirect draws, a margin.
fn sward_is_surplus(address: SwardVertexAddress) -> bool {
  return address.index >= address.range.instance_count;
}

// For blades and cards, a hardware instance is a batch. Below the LOD, `packed_index` counts the batch's vertices
// without gaps, because some drivers allocate memory for every index between a draw's lowest and highest.
fn sward_decode_batched_index(
  range: SwardDrawRange, packed_index: u32, batch_index: u32, vertices_per_plant: u32
) -> SwardVertexAddress {
  let batch_vertex = packed_index & ((1u << SWARD_BATCH_LOD_SHIFT) - 1u);
  // A float division is much cheaper than an integer one, and exact for values this small.
  let plant = u32((f32(batch_vertex) + 0.5) / f32(vertices_per_plant));
  return SwardVertexAddress(range, packed_index >> SWARD_BATCH_LOD_SHIFT, batch_index * SWARD_BATCH_SIZE + plant,
                            batch_vertex - plant * vertices_per_plant);
}

// All vertices of a surplus instance get a `vertex_index` of 0, which makes it degenerate.
fn sward_load_instance(instances: texture_2d<u32>, address: SwardVertexAddress) -> SwardLoadedInstance {
  let range = address.range;
  let instance_index = range.first_instance + min(address.index, max(range.instance_count, 1u) - 1u);
  let texel = sward_get_instance_texel(instance_index);
  let data = sward_unpack_instance(
    SwardPackedInstance(textureLoad(instances, texel, 0), textureLoad(instances, texel + vec2u(1u, 0u), 0)));
  var motion = SwardInstanceMotionData(data.bend, data.attributes.xy, vec3f(0.0, 1.0, 0.0), 0.0);
  if (range.motion_row != 0u) {
    let motion_texel = sward_get_data_texel(instance_index, range.motion_row);
    motion = sward_unpack_motion_data(textureLoad(instances, motion_texel, 0));
  }
  return SwardLoadedInstance(data, motion, address.lod, select(address.vertex_index, 0u, sward_is_surplus(address)));
}

// Transforms a vertex from the instance's local space to the field's, relative to the eye.
fn sward_transform_vertex_to_field(
  local_vertex: SwardVertex, instance: SwardLoadedInstance, material: SwardMaterialUniforms
) -> SwardVertex {
  var vertex = local_vertex;
  if (material.has_up_vectors > 0.0) {
    let field_from_local = sward_get_rotation_from_up(instance.motion.up);
    vertex.position = field_from_local * vertex.position;
    vertex.previous_position = field_from_local * vertex.previous_position;
    vertex.shadow_position = field_from_local * vertex.shadow_position;
    vertex.normal = field_from_local * vertex.normal;
    vertex.face_normal = field_from_local * vertex.face_normal;
    vertex.tangent = field_from_local * vertex.tangent;
  }
  vertex.position += instance.data.root;
  vertex.previous_position += instance.data.root;
  vertex.shadow_position += instance.data.root;
  vertex.root = instance.data.root;
  vertex.random = instance.motion.random;
  vertex.cloud_transmittance = instance.data.cloud_transmittance;
  return vertex;
}

// Returns the unit vector at `angle_rad` from the up axis towards the horizontal unit vector `direction`.
fn sward_get_bent_direction(direction: vec2f, angle_rad: f32) -> vec3f {
  let horizontal = direction * sin(angle_rad);
  return vec3f(horizontal.x, cos(angle_rad), horizontal.y);
}

// Returns the point at `length_fraction` on a circular arc of unit length.
fn sward_evaluate_arc(bend: vec2f, length_fraction: f32) -> vec3f {
  let bend_rad = max(length(bend), 1e-4);
  let half_angle = 0.5 * bend_rad * length_fraction;
  let half_angle_squared = half_angle * half_angle;
  // The Taylor series of sin(x) / x.
  let chord_length = length_fraction * (1.0 + half_angle_squared * (half_angle_squared / 120.0 - 1.0 / 6.0));
  let chord_angle = sward_get_arc_angle(bend_rad, 0.5 * length_fraction);
  return sward_get_bent_direction(bend / bend_rad, chord_angle) * chord_length;
}

// Projects a horizontal offset vertically onto the plane with `normal`.
fn sward_project_to_ground(offset: vec2f, normal: vec3f) -> vec3f {
  return vec3f(offset.x, -dot(offset, normal.xz) / normal.y, offset.y);
}

// Returns the albedo of a textured plant. The result is linear in `albedo`, which may therefore already be lit.
fn sward_apply_texel(texel: vec3f, albedo: vec3f, desaturation: f32) -> vec3f {
  return mix(texel, vec3f(sward_get_luminance(texel)), desaturation) * albedo;
}

// Returns the fraction of a pixel that passes the alpha test. `alpha_width` is fwidth(alpha).
fn sward_get_coverage(material: SwardMaterialUniforms, alpha: f32, alpha_width: f32) -> f32 {
  return saturate((alpha - material.alpha_cutoff) / clamp(alpha_width, 1e-3, 0.6) + 0.5);
}

// Returns that coverage as a mask of four samples. Unlike alpha-to-coverage, a mask leaves the target's alpha opaque.
fn sward_get_sample_mask(material: SwardMaterialUniforms, alpha: f32, alpha_width: f32) -> u32 {
  return (1u << u32(sward_get_coverage(material, alpha, alpha_width) * 4.0 + 0.5)) - 1u;
}

// The parameters after `material` are members of SwardVertex.
fn sward_create_leaf(
  material: SwardMaterialUniforms, normal: vec3f, face_normal: vec3f, tangent: vec3f, blade_normal_weight: f32,
  translucency_scale: f32
) -> SwardLeaf {
  return SwardLeaf(normal, face_normal, tangent, blade_normal_weight, material.face_normal_weight,
                   material.translucency * translucency_scale, material.sheen, material.is_mesh);
}
