// The order in which instances appear. Each cell of a layer's grid holds one candidate. Each node of the quadtree over
// the cells permutes its four children randomly and represents the candidate of the first. A candidate's rank falls by
// a factor of four for each level that it represents, so those below any rank form a uniform, jittered distribution.

// Offsets from a layer's seed, for the hashes of a cell. The quadtree's levels use 0 to 15.
const SWARD_SALT_POSITION: u32 = 20u;
const SWARD_SALT_CLUMP: u32 = 21u;
const SWARD_SALT_SHAPE: u32 = 22u;

struct SwardCell {
  x: u32,
  z: u32,
};

// Returns the rank, below 4^-level, of the candidate that `node` represents. The candidate is drawn where the keep
// fraction exceeds its rank.
fn sward_get_rank(node: SwardCell, level: u32, seed: u32) -> f32 {
  var x: u32 = node.x;
  var z: u32 = node.z;
  var top_level: u32 = level;
  var sibling_index: u32 = 0u;
  for (; top_level < SWARD_TOP_LEVEL; top_level++) {
    let permutation: u32 = sward_hash_2d(x >> 1u, z >> 1u, seed + top_level + 1u);
    let offset_from_first: u32 = ((x & 1u) | ((z & 1u) << 1u)) ^ (permutation & 3u);
    if (offset_from_first != 0u) {
      // The diagonally opposite child comes second.
      sibling_index = select(2u + ((offset_from_first ^ (permutation >> 2u)) & 1u), 1u, offset_from_first == 3u);
      break;
    }
    x = x >> 1u;
    z = z >> 1u;
  }
  let jitter = (f32(sward_hash_2d(x, z, seed + top_level) >> 16u) + 0.5) / 65536.0;
  return (f32(sibling_index) + jitter) * 0.25 / f32(1u << (2u * top_level));
}

// Returns the cell whose candidate `node` represents.
fn sward_find_leaf_cell(node: SwardCell, level: u32, seed: u32) -> SwardCell {
  var x: u32 = node.x;
  var z: u32 = node.z;
  for (var parent_level: u32 = level; parent_level > 0u; parent_level--) {
    let permutation: u32 = sward_hash_2d(x, z, seed + parent_level);
    x = (x << 1u) | (permutation & 1u);
    z = (z << 1u) | ((permutation >> 1u) & 1u);
  }
  return SwardCell(x, z);
}

// The two halves of this hash are the candidate's x and z within its cell, as 16-bit unorms.
fn sward_get_position_hash(cell: SwardCell, seed: u32) -> u32 {
  return sward_hash_2d(cell.x, cell.z, seed + SWARD_SALT_POSITION);
}

fn sward_get_shape_hash(cell: SwardCell, seed: u32) -> u32 {
  return sward_hash_2d(cell.x, cell.z, seed + SWARD_SALT_SHAPE);
}
