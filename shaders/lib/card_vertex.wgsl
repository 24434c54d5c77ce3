// The vertices of a card, or of a tuft of up to six: 1, 3 and 6 quads at LODs 0 to 2, and strips of two segments at
// LOD 3. A vertex index holds the card (bits 3-5), the row (bits 1-2) and the side (bit 0).

// Each card's yaw in eighths of a turn, one hexadecimal digit each from the lowest: the crossed pair, then the four
// between them in opposite pairs.
const SWARD_CARD_YAW_EIGHTHS = 0x735120u;

// A vertex on the outline that is fitted to an atlas cell's opaque texels.
struct SwardOutlinePoint {
  // In the cell, from its left and from its bottom.
  u: f32,
  v: f32,
  // The v of the outline's top, and this vertex's fraction of it.
  top: f32,
  row_fraction: f32,
  // Blends from the quad (0) to the strip (1).
  strip_weight: f32,
};

// `outline` is a cell's texel, as src/core/layer/geometry_packing.c packs it.
fn sward_decode_outline_point(outline: vec4u, instance: SwardLoadedInstance) -> SwardOutlinePoint {
  let row = (instance.vertex_index >> 1u) & 3u;
  let quad_edges = unpack4x8unorm(outline.x);
  let lower_edges = unpack4x8unorm(outline.y);
  let upper_edges_and_top = unpack4x8unorm(outline.z);
  let row_fraction = 0.5 * f32(row);
  let strip_weight = select(0.0, instance.data.lod_morph, instance.lod == 3u);
  let strip_edges = select(select(lower_edges.xy, lower_edges.zw, row == 1u), upper_edges_and_top.xy, row == 2u);
  let edges = mix(mix(quad_edges.xy, quad_edges.zw, row_fraction), strip_edges, strip_weight);
  let top = upper_edges_and_top.z;
  let u = select(edges.x, edges.y, (instance.vertex_index & 1u) == 1u);
  return SwardOutlinePoint(u, top * row_fraction, top, row_fraction, strip_weight);
}

// A quad follows the chord of the arc, and a strip the arc itself.
fn sward_evaluate_card_arc(bend: vec2f, point: SwardOutlinePoint) -> vec3f {
  let on_chord = sward_evaluate_arc(bend, point.top) * point.row_fraction;
  return mix(on_chord, sward_evaluate_arc(bend, point.v), point.strip_weight);
}

// Returns a local vertex with its positions and normal. A card that the coarser LOD lacks morphs up from the ground.
fn sward_pose_card_vertex(
  instance: SwardLoadedInstance, material: SwardMaterialUniforms, card_index: u32, point: SwardOutlinePoint
) -> SwardVertex {
  let tuft = instance.data;
  let first_lod = select(select(0u, 1u, card_index > 0u), 2u, card_index > 2u);
  let height_m = tuft.height_m * select(1.0, tuft.lod_morph, first_lod == instance.lod);
  let yaw_rad = 0.7853982 * f32((SWARD_CARD_YAW_EIGHTHS >> (card_index * 4u)) & 15u);
  let cross_lean_rad = material.cross_lean_rad * (1.0 - 2.0 * f32(card_index));
  let lean_rad = select(material.fan_lean_rad, cross_lean_rad, card_index < 2u);
  let side = tuft.side * cos(yaw_rad) + sward_get_perpendicular(tuft.side) * sin(yaw_rad);
  let half_width_m = max(length(side), 1e-6);
  let offset_xz = side * (2.0 * point.u - 1.0) +
                  sward_get_perpendicular(side) * (sin(lean_rad) * point.v * height_m / half_width_m);
  let offset = sward_project_to_ground(offset_xz, tuft.ground_normal) - vec3f(0.0, tuft.root_offset_m, 0.0);
  let arc_length_m = height_m * cos(lean_rad);

  var vertex: SwardVertex;
  vertex.position = offset + sward_evaluate_card_arc(tuft.bend, point) * arc_length_m;
  vertex.previous_position = offset + sward_evaluate_card_arc(instance.motion.previous_bend, point) * arc_length_m;
  vertex.shadow_position =
    mix(vertex.position, vec3f(0.0, material.shadow_sample_height_m, 0.0), material.samples_shadow_at_root);
  let outward = offset_xz / max(length(offset_xz), 0.25 * half_width_m);
  vertex.normal =
    normalize(mix(tuft.ground_normal, vec3f(outward.x, 0.0, outward.y), min(material.dome_normal_weight, 0.99)));
  vertex.tangent = tuft.ground_normal;
  return vertex;
}

// Returns the `albedo` (rgb) and `desaturation` (a) of a vertex. Texels are desaturated by the fraction of the colour
// that comes from the layer, and then scaled so that the cell's mean is the target colour.
fn sward_compute_card_albedo(
  tuft: SwardInstanceData, material: SwardMaterialUniforms, packed_cell_colour: u32, height_fraction: f32
) -> vec4f {
  let attributes = sward_decode_card_attributes(tuft.attributes);
  let sqrt_cell_colour = unpack4x8unorm(packed_cell_colour).rgb;
  let cell_colour = sqrt_cell_colour * sqrt_cell_colour + 1e-3;
  let cell_luminance = sward_get_luminance(cell_colour);
  let layer_weight = sward_get_luminance(tuft.tip_colour) * material.inverse_atlas_luminance;
  let desaturation = layer_weight / max(layer_weight + attributes.atlas_colour_weight, 1e-6);
  let target_colour =
    cell_colour * (attributes.atlas_colour_weight * mix(attributes.root_shade, 1.0, height_fraction)) +
    mix(tuft.root_colour, tuft.tip_colour, height_fraction) * (cell_luminance * material.inverse_atlas_luminance);
  return vec4f(target_colour / mix(cell_colour, vec3f(cell_luminance), desaturation), desaturation);
}

fn sward_get_card_address(
  instances: texture_2d<u32>, material: SwardMaterialUniforms, packed_index: u32, batch_index: u32
) -> SwardVertexAddress {
  let lod = packed_index >> SWARD_BATCH_LOD_SHIFT;
  let range = sward_load_draw_range(instances, material.layer_index, lod);
  // A quad has 4 vertices for 2 triangles, and a strip 6 for 4.
  let is_strip = lod == 3u;
  let vertices_per_plant = range.triangles_per_instance * select(4u, 3u, is_strip) / 2u;
  var address = sward_decode_batched_index(range, packed_index, batch_index, vertices_per_plant);
  let card_index = select(address.vertex_index / 4u, address.vertex_index / 6u, is_strip);
  let quad_corner = (address.vertex_index & 1u) | ((address.vertex_index & 2u) << 1u);
  address.vertex_index = (card_index << 3u) | select(quad_corner, address.vertex_index - 6u * card_index, is_strip);
  return address;
}

fn sward_compute_card_vertex(
  instances: texture_2d<u32>, outlines: texture_2d<u32>, material: SwardMaterialUniforms, packed_index: u32,
  batch_index: u32
) -> SwardVertex {
  let instance = sward_load_instance(instances, sward_get_card_address(instances, material, packed_index, batch_index));
  let attributes = sward_decode_card_attributes(instance.data.attributes);
  let card_index = instance.vertex_index >> 3u;
  let cell = attributes.first_cell + card_index % attributes.cell_count;
  let outline = textureLoad(outlines, vec2u(cell, 0u), 0);
  let point = sward_decode_outline_point(outline, instance);

  var vertex = sward_pose_card_vertex(instance, material, card_index, point);
  let albedo = sward_compute_card_albedo(instance.data, material, outline.w, point.v);
  vertex.height_fraction = point.row_fraction;
  vertex.albedo = albedo.rgb;
  vertex.desaturation = albedo.a;
  vertex.translucency_scale = 1.0;
  let cell_origin = vec2f(f32(cell % material.atlas_column_count), f32(cell / material.atlas_column_count));
  vertex.uv = (cell_origin + vec2f(point.u, 1.0 - point.v)) * material.atlas_cell_size;
  return sward_transform_vertex_to_field(vertex, instance, material);
}
