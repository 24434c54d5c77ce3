// Maps a layer's cells to a surface. Each part's area is quantised into units along a space-filling curve, and the
// cells follow that curve in Morton order. Each quadtree node is therefore a compact region of the surface, and
// decimation works as it does on terrain.

// Consecutive triangles whose plants do not depend on the rest of the surface.
struct SwardSurfacePart {
  first_triangle: u32,
  end_triangle: u32,
  unit_count: u32,
  // Selects the part's square of 65,536 x 65,536 cells.
  salt: u32,
};

struct SwardBarycentric {
  weights: vec3f,
};

// Moves the low 16 bits of `value` to the even bit positions.
fn sward_interleave_with_zeros(value: u32) -> u32 {
  var bits: u32 = (value | (value << 8u)) & 0x00ff00ffu;
  bits = (bits | (bits << 4u)) & 0x0f0f0f0fu;
  bits = (bits | (bits << 2u)) & 0x33333333u;
  return (bits | (bits << 1u)) & 0x55555555u;
}

// The inverse of sward_interleave_with_zeros().
fn sward_extract_even_bits(value: u32) -> u32 {
  var bits: u32 = value & 0x55555555u;
  bits = (bits | (bits >> 1u)) & 0x33333333u;
  bits = (bits | (bits >> 2u)) & 0x0f0f0f0fu;
  bits = (bits | (bits >> 4u)) & 0x00ff00ffu;
  return (bits | (bits >> 8u)) & 0xffffu;
}

// Returns the part's node of quadtree level `level` that has the index `morton_code`.
fn sward_get_part_node(part: SwardSurfacePart, morton_code: u32, level: u32) -> SwardCell {
  return SwardCell(((part.salt & 0x7fff0000u) >> level) + sward_extract_even_bits(morton_code),
                   (((part.salt & 0x7fffu) << 16u) >> level) + sward_extract_even_bits(morton_code >> 1u));
}

// Returns the area unit of a cell's candidate, or the part's unit count or more if the cell is beyond the part.
fn sward_get_area_unit(part: SwardSurfacePart, cell: SwardCell, units_per_cell: u32, seed: u32) -> u32 {
  let first_cell: SwardCell = sward_get_part_node(part, 0u, 0u);
  let x: u32 = cell.x - first_cell.x;
  let z: u32 = cell.z - first_cell.z;
  let morton_code: u32 = sward_interleave_with_zeros(x) | (sward_interleave_with_zeros(z) << 1u);
  if ((x | z) > 0xffffu || morton_code > part.unit_count / units_per_cell) { return part.unit_count; }
  return morton_code * units_per_cell + sward_get_position_hash(cell, seed) % units_per_cell;
}

// Subdivides a triangle of `unit_count` units towards `unit`, down to an eighth of a cell, and returns a random point
// in that piece.
fn sward_place_in_triangle(unit: u32, unit_count: u32, units_per_cell: u32, position_hash: u32) -> SwardBarycentric {
  var piece: SwardSubTriangle =
    SwardSubTriangle(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), 0u, unit_count);
  for (; piece.unit_count > (units_per_cell >> 3u) && piece.unit_count > 1u;) {
    piece = sward_halve_triangle(piece, unit - piece.first_unit >= (piece.unit_count >> 1u));
  }
  let hash: u32 = sward_mix_bits(position_hash);
  let random = vec2f(f32(hash & 0xffffu), f32(hash >> 16u)) / 65535.0;
  let folded = select(random, 1.0 - random, (hash & 0xffffu) + (hash >> 16u) > 0xffffu);
  return SwardBarycentric(
    piece.base_start * folded.x + piece.base_end * folded.y + piece.apex * (1.0 - folded.x - folded.y));
}

// Returns the bucket of the footprint table that lists the props in a cubic cell.
fn sward_get_footprint_bucket(x: u32, y: u32, z: u32) -> u32 {
  return sward_hash_2d(x, z, y) % SWARD_FOOTPRINT_BUCKETS;
}
