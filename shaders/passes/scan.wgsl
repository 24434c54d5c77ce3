// The scan pass: assigns output indices to the visible instances and describes the draws. A prefix sum keeps the tiles'
// near-to-far order, whereas an atomic append would shuffle the instances and increase overdraw.
// Every vec4u of counts or indices has one component for each LOD.

// Returns where each LOD starts in its layer's range. The finest comes first, so an overflow drops the farthest.
fn get_lod_offsets(totals: vec4u) -> vec4u {
  return vec4u(totals.w + totals.z + totals.y, totals.w + totals.z, totals.w, 0u);
}

fn compute_draw_range(layer_index: u32, lod: u32, totals: vec4u) -> SwardDrawRange {
  let range = view.layer_ranges[layer_index];
  let offset = get_lod_offsets(totals)[lod];
  let instance_count = min(totals[lod], range.instance_capacity - min(offset, range.instance_capacity));
  return SwardDrawRange(
    range.first_instance + offset, instance_count, layers[layer_index].triangle_counts[lod], view.header.motion_row);
}

// Returns texel `index` (0 to 2) of the view's SwardInstanceHeader.
fn get_header_texel(index: u32) -> vec4u {
  if (index > 0u) { return view.header.eye_bits[index - 1u]; }
  return vec4u(view.header.layer_count, view.header.motion_row, view.header.is_on_surface, 0u);
}

fn pack_draw_range(range: SwardDrawRange) -> vec4u {
  return vec4u(range.first_instance, range.instance_count, range.triangles_per_instance, range.motion_row);
}
