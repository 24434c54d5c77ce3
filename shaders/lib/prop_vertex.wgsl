// The vertices of a prop. A hardware instance is one prop, and an index holds the LOD and the vertex,
// which is a texel that src/core/layer/geometry_packing.c packs.

// The flutter's phase in radians per unit of mesh position, so that nearby leaves move together.
const SWARD_FLUTTER_WAVE_VECTOR = vec3f(23.0, 17.0, 29.0);
// The limit on the flutter's amplitude times its wave number, in metres per metre. Small props get longer waves, so
// that their parts move without changing shape.
const SWARD_MAX_FLUTTER_STRAIN = 0.4;
// Shadows are sampled off the surface, by this fraction of the prop's height and at most this distance.
const SWARD_PROP_SHADOW_OFFSET = 0.06;
const SWARD_MAX_PROP_SHADOW_OFFSET_M = 0.3;

// Cigolle and others, "A Survey of Efficient Representations for Independent Unit Vectors" (2014).
fn sward_decode_octahedral(encoded: vec2f) -> vec3f {
  let y = 1.0 - abs(encoded.x) - abs(encoded.y);
  let xz = encoded - select(vec2f(-1.0), vec2f(1.0), encoded >= vec2f(0.0)) * max(-y, 0.0);
  return normalize(vec3f(xz.x, y, xz.y));
}

// Returns a point on a tilted circle. It does not depend on the normal, so both sides of a stem move together.
fn sward_get_flutter_offset(flutter: vec2f, phase_m: vec2f) -> vec3f {
  let along = dot(flutter, phase_m);
  return vec3f(0.7 * along, 0.5 * along, 0.7 * dot(flutter, sward_get_perpendicular(phase_m)));
}

fn sward_get_prop_address(
  instances: texture_2d<u32>, material: SwardMaterialUniforms, packed_index: u32, prop_index: u32
) -> SwardVertexAddress {
  let lod = packed_index >> SWARD_PROP_LOD_SHIFT;
  return SwardVertexAddress(sward_load_draw_range(instances, material.layer_index, lod), lod, prop_index,
                            packed_index & ((1u << SWARD_PROP_LOD_SHIFT) - 1u));
}

fn sward_compute_prop_vertex(
  instances: texture_2d<u32>, vertices: texture_2d<u32>, material: SwardMaterialUniforms, packed_index: u32,
  prop_index: u32
) -> SwardVertex {
  let instance = sward_load_instance(instances, sward_get_prop_address(instances, material, packed_index, prop_index));
  let prop = instance.data;
  let attributes = sward_decode_prop_attributes(prop.attributes);
  let previous_flutter = sward_decode_prop_attributes(vec3f(instance.motion.previous_flutter, 0.0)).flutter;
  let texel = textureLoad(vertices, sward_get_data_texel(instance.vertex_index, 0u), 0);
  let mesh_position = vec3f(unpack2x16float(texel.x), unpack2x16float(texel.y).x);
  let sqrt_colour = unpack4x8unorm(texel.w).rgb;
  let leaf_weight = unpack4x8unorm(texel.w).a;

  let y_axis = prop.ground_normal;
  let z_axis = normalize(cross(vec3f(prop.side.x + 1e-9, 0.0, prop.side.y), y_axis));
  let local_from_mesh = mat3x3f(cross(y_axis, z_axis), y_axis, z_axis);
  let scale_xz = length(prop.side);
  let normal = local_from_mesh * sward_decode_octahedral(unpack4x8snorm(texel.y).zw);
  let strain = material.flutter * length(SWARD_FLUTTER_WAVE_VECTOR) / max(prop.height_m, 1e-4);
  let phase_rad = dot(mesh_position, SWARD_FLUTTER_WAVE_VECTOR) / max(strain / SWARD_MAX_FLUTTER_STRAIN, 1.0);
  let flutter_m = vec2f(cos(phase_rad), sin(phase_rad)) * (material.flutter * leaf_weight * mesh_position.y);
  // The arc supplies the height.
  let offset = local_from_mesh * (mesh_position * vec3f(scale_xz, prop.height_m, scale_xz)) -
               vec3f(0.0, prop.root_offset_m + mesh_position.y * prop.height_m, 0.0);

  var vertex: SwardVertex;
  vertex.position = offset + sward_get_flutter_offset(attributes.flutter, flutter_m) +
                    sward_evaluate_arc(prop.bend, mesh_position.y) * prop.height_m;
  vertex.previous_position = offset + sward_get_flutter_offset(previous_flutter, flutter_m) +
                             sward_evaluate_arc(instance.motion.previous_bend, mesh_position.y) * prop.height_m;
  vertex.shadow_position =
    vertex.position + normal * min(SWARD_PROP_SHADOW_OFFSET * prop.height_m, SWARD_MAX_PROP_SHADOW_OFFSET_M);
  vertex.height_fraction = saturate(mesh_position.y);
  vertex.normal = normal;
  vertex.face_normal = normal;
  vertex.tangent = y_axis;
  vertex.translucency_scale = leaf_weight;
  // A prop's `tip_colour` is half of its tint, and its `root_colour` is the snow's.
  let snow = attributes.snow * smoothstep(0.1, 0.7, normal.y) * saturate(4.0 * mesh_position.y);
  vertex.albedo = mix(sqrt_colour * sqrt_colour * (2.0 * prop.tip_colour), prop.root_colour, snow);
  vertex.desaturation = snow;
  vertex.uv = unpack2x16float(texel.z);
  return sward_transform_vertex_to_field(vertex, instance, material);
}
