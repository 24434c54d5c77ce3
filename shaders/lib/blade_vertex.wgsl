// The vertices of a blade: a strip of 1, 2, 4 or 8 segments, by LOD. At LOD 3 a folded blade is two strips instead,
// which meet at the midrib. In a layer with heads, the vertices of lib/head_vertex.wgsl follow the strip.

// How far the normals at a blade's edges lean outwards, which makes it look rounded.
const SWARD_BLADE_ROUNDNESS = 0.4;
// A single triangle interpolates its tip's colour down the whole blade, so it gets this fraction of the dry tip.
const SWARD_SINGLE_TRIANGLE_DRY_TIP = 0.6;
// How far the rows of a detailed blade move towards its tip, where the curvature is highest.
const SWARD_BLADE_ROW_BIAS = 0.55;
// The brightness of the two halves of a folded blade at the midrib, and at their edges, as offsets from 1.
const SWARD_MIDRIB_SHADE = vec2f(-0.22, 0.3);
const SWARD_BLADE_EDGE_SHADE = vec2f(0.08, -0.16);

// A vertex's coordinates on a blade.
struct SwardBladePoint {
  length_fraction: f32,
  // -1 and 1 at the edges, and 0 on the midrib.
  across: f32,
  // -1 or 1, for the half that the vertex belongs to.
  half_sign: f32,
  // Blends from the flat strip (0) to the folded blade (1).
  fold_weight: f32,
};

// The axes of a blade's cross-section.
struct SwardBladeSection {
  // Half of the width.
  side: vec3f,
  // The unit vector across the lit face.
  bitangent: vec3f,
};

fn sward_get_blade_address(
  instances: texture_2d<u32>, material: SwardMaterialUniforms, packed_index: u32, batch_index: u32
) -> SwardVertexAddress {
  let lod = packed_index >> SWARD_BATCH_LOD_SHIFT;
  let range = sward_load_draw_range(instances, material.layer_index, lod);
  return sward_decode_batched_index(range, packed_index, batch_index, (material.vertex_counts >> (8u * lod)) & 255u);
}

// A row that the coarser LOD lacks morphs up the blade from the row below it.
fn sward_get_strip_point(instance: SwardLoadedInstance) -> SwardBladePoint {
  let row = instance.vertex_index >> 1u;
  let length_fraction = (f32(row) - f32(row & 1u) * (1.0 - instance.data.lod_morph)) / f32(1u << instance.lod);
  let side_sign = f32(instance.vertex_index & 1u) * 2.0 - 1.0;
  return SwardBladePoint(length_fraction, side_sign, side_sign, 0.0);
}

fn sward_get_folded_point(instance: SwardLoadedInstance) -> SwardBladePoint {
  let half_vertex_count = 2u * SWARD_FOLDED_BLADE_SEGMENTS + 1u;
  let is_second_half = instance.vertex_index >= half_vertex_count;
  let index = instance.vertex_index - select(0u, half_vertex_count, is_second_half);
  let own_fraction = f32(index >> 1u) / f32(SWARD_FOLDED_BLADE_SEGMENTS);
  let coarser_fraction = floor(4.0 * own_fraction + 0.01) / 4.0;
  let half_sign = select(-1.0, 1.0, is_second_half);
  let morph = instance.data.lod_morph;
  return SwardBladePoint(mix(coarser_fraction, own_fraction, morph), half_sign * f32(index & 1u), half_sign, morph);
}

// Returns the offset from the arc that moves its curvature towards the tip, in x, and that offset's slope, in y. It is
// 0 at both ends and has a mean of 0, so the blade keeps its tip and its length.
fn sward_get_curl_profile(t: f32) -> vec2f {
  return vec2f(t * (1.0 - t) * (t * t - 0.3), t * (0.6 + t * (3.0 - 4.0 * t)) - 0.3);
}

// Returns the point at `length_fraction` on a curled arc of unit length.
fn sward_evaluate_curled_arc(bend: vec2f, length_fraction: f32, curl: f32) -> vec3f {
  let bend_rad = length(bend);
  let angle_rad = sward_get_arc_angle(bend_rad, length_fraction);
  let outward = vec3f(-bend.x * cos(angle_rad), bend_rad * sin(angle_rad), -bend.y * cos(angle_rad));
  return sward_evaluate_arc(bend, length_fraction) + outward * (curl * sward_get_curl_profile(length_fraction).x);
}

fn sward_twist_section(section: SwardBladeSection, tangent: vec3f, angle_rad: f32) -> SwardBladeSection {
  let rotation = vec2f(cos(angle_rad), sin(angle_rad));
  return SwardBladeSection(section.side * rotation.x + cross(tangent, section.side) * rotation.y,
                           section.bitangent * rotation.x + cross(tangent, section.bitangent) * rotation.y);
}

// Returns a local vertex. Twist and curl morph in with LOD 2, and the fold with LOD 3.
fn sward_compute_leaf_vertex(
  instance: SwardLoadedInstance, material: SwardMaterialUniforms, attributes: SwardBladeAttributes
) -> SwardVertex {
  let blade = instance.data;
  var point = sward_get_strip_point(instance);
  if (instance.lod == 3u && material.fold > 0.0) { point = sward_get_folded_point(instance); }
  let detail = saturate(f32(instance.lod) - 2.0 + blade.lod_morph);
  let taper = point.length_fraction * (1.0 + SWARD_BLADE_ROW_BIAS * detail * (1.0 - point.length_fraction));
  let width = sward_get_blade_width(material.fullness, taper);
  // A blunt blade is the same strip reversed, with its point in the ground, so it needs no more vertices.
  let t = select(taper, 1.0 - taper, attributes.is_blunt != 0u);
  let curl = material.curl * detail;

  var vertex: SwardVertex;
  let bend_rad = max(length(blade.bend), 1e-4);
  let tangent_angle = sward_get_arc_angle(bend_rad, t) - curl * bend_rad * sward_get_curl_profile(t).y;
  vertex.tangent = sward_get_bent_direction(blade.bend / bend_rad, tangent_angle);
  let bitangent_xz = sward_get_unit_vector(attributes.yaw_turns);
  var section = SwardBladeSection(
    sward_project_to_ground(blade.side, blade.ground_normal), vec3f(bitangent_xz.x, 0.0, bitangent_xz.y));
  if (instance.lod >= 2u) {
    let twist_rad = material.twist_rad * (2.0 * attributes.random - 1.0);
    section = sward_twist_section(section, vertex.tangent, twist_rad * detail * (t - 0.3));
  }
  let fold = material.fold * point.fold_weight;
  let fold_offset = cross(section.side, vertex.tangent) * (fold * (0.5 - abs(point.across)));
  let offset = (section.side * point.across + fold_offset) * width - vec3f(0.0, blade.root_offset_m * (1.0 - t), 0.0);
  vertex.position = offset + sward_evaluate_curled_arc(blade.bend, t, curl) * blade.height_m;
  vertex.previous_position =
    offset + sward_evaluate_curled_arc(instance.motion.previous_bend, t, curl) * blade.height_m;
  vertex.translucency_scale = 1.0;

  let rounding = section.bitangent * (SWARD_BLADE_ROUNDNESS * point.across * width + 0.7 * fold * point.half_sign);
  vertex.face_normal = normalize(cross(section.bitangent, vertex.tangent) + rounding + vec3f(0.0, 1e-3, 0.0));
  vertex.blade_normal_weight = attributes.normal_weight;

  let subdivision = saturate(f32(instance.lod) - 1.0 + blade.lod_morph);
  let dryness = attributes.dry_tip * t * t * t * mix(SWARD_SINGLE_TRIANGLE_DRY_TIP, 1.0, subdivision);
  let shades = mix(SWARD_MIDRIB_SHADE, SWARD_BLADE_EDGE_SHADE, abs(point.across));
  let shade = 1.0 + select(shades.x, shades.y, point.half_sign > 0.0) * saturate(2.0 * fold);
  vertex.albedo = mix(mix(blade.root_colour, blade.tip_colour, t), material.dry_colour, dryness) * shade;
  vertex.uv = vec2f(0.5 + 0.5 * point.across * width, t);
  return vertex;
}

fn sward_compute_blade_vertex(
  instances: texture_2d<u32>, material: SwardMaterialUniforms, packed_index: u32, batch_index: u32
) -> SwardVertex {
  var instance =
    sward_load_instance(instances, sward_get_blade_address(instances, material, packed_index, batch_index));
  let attributes = sward_decode_blade_attributes(instance.data.attributes);
  let strip_vertex_count = (2u << instance.lod) + 1u;
  let is_head_vertex = material.head.floret_count > 0.0 && instance.vertex_index >= strip_vertex_count;
  var vertex: SwardVertex;
  if (attributes.has_head == 0u) {
    // The head's triangles are degenerate.
    instance.vertex_index = select(instance.vertex_index, 0u, is_head_vertex);
    vertex = sward_compute_leaf_vertex(instance, material, attributes);
  } else if (is_head_vertex) {
    vertex = sward_compute_head_vertex(instance, material.head, attributes, instance.vertex_index - strip_vertex_count);
  } else {
    let point = sward_get_strip_point(instance);
    vertex = sward_compute_stem_vertex(instance, material.head, attributes, point.length_fraction, point.across);
  }
  vertex.shadow_position = vertex.position;
  vertex.height_fraction = vertex.uv.y;
  vertex.normal = instance.data.ground_normal;
  return sward_transform_vertex_to_field(vertex, instance, material);
}
