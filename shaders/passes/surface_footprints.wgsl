// Tests a point of a surface against the footprints of props, which src/core/layer/footprint_table.h lists.

// `entry_texel` is the index of an entry's first texel. Returns 0 if the rules remove the entry's candidate.
fn get_surface_footprint_radius(entry_texel: u32, layer_index: u32) -> f32 {
  let texel = load_surface_texel(entry_texel + 1u);
  let cell = SwardCell(texel.x, texel.y);
  let placement = place_on_surface(load_surface_part(texel.z), cell, layer_index, texel.w);
  return get_footprint_radius(placement, cell, layer_index);
}

// `root` is relative to the eye. A footprint is a sphere, so it clears only its own floor.
fn is_in_surface_footprint(root: vec3f) -> bool {
  let table_texel = frame.surface.footprint_table_texel;
  if (table_texel == 0u) { return false; }
  let position = root + frame.surface.eye;
  let first_cell = bitcast<vec3u>(vec3i(floor(position * frame.surface.footprint_cells_per_m - 0.5)));
  for (var corner = 0u; corner < 8u; corner++) {
    let cell = first_cell + vec3u(corner & 1u, (corner >> 1u) & 1u, corner >> 2u);
    let bucket = sward_get_footprint_bucket(cell.x, cell.y, cell.z);
    for (var link = load_surface_texel(table_texel + (bucket >> 2u))[bucket & 3u]; link != 0u;) {
      let entry_texel = table_texel + SWARD_SURFACE_TEXTURE_WIDTH + 2u * (link - 1u);
      let entry = load_surface_texel(entry_texel);
      let layer_index = entry.w >> 16u;
      link = entry.w & 0xffffu;
      let distance_m = distance(bitcast<vec3f>(entry.xyz), position);
      if (distance_m > sward_get_max_footprint_radius(layers[layer_index])) { continue; }
      if (distance_m < get_surface_footprint_radius(entry_texel, layer_index)) { return true; }
    }
  }
  return false;
}
