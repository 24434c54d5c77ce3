// Reads and sums the results of the cull pass in `tile_visibility`. Every vec4u has one component for each LOD.

// The size of an indexed indirect draw's arguments.
const DRAW_ARGUMENT_WORDS = 5u;

// Returns an element of SwardTileVisibility.block_counts for a block's two masks.
fn pack_block_counts(first_mask: vec4u, second_mask: vec4u) -> u32 {
  return dot(countOneBits(first_mask) + countOneBits(second_mask), vec4u(1u, 0x100u, 0x10000u, 0x1000000u));
}

// Counts the instances in a tile's first `block_count` blocks.
fn count_tile_instances(tile_index: u32, block_count: u32) -> vec4u {
  // The even and odd bytes are summed separately, which gives each count 16 bits.
  var sums = vec2u(0u);
  for (var block_index = 0u; block_index < block_count; block_index++) {
    sums += (vec2u(tile_visibility[tile_index].block_counts[block_index]) >> vec2u(0u, 8u)) & vec2u(0x00ff00ffu);
  }
  return vec4u(sums & vec2u(0xffffu), sums >> vec2u(16u));
}

struct OutputLocation {
  is_visible: bool,
  lod: u32,
  instance_index: u32,
};

// Looks up a node in the results of the cull and scan passes.
fn find_output_location(tile_index: u32, block_index: u32, node_index: u32) -> OutputLocation {
  let mask_index = 2u * block_index + (node_index >> 5u);
  let bit_index = node_index & 31u;
  let masks = tile_visibility[tile_index].masks[mask_index];
  let lod_selector = (masks >> vec4u(bit_index)) & vec4u(1u);
  if (all(lod_selector == vec4u(0u))) { return OutputLocation(); }
  var preceding = count_tile_instances(tile_index, block_index) + countOneBits(masks & vec4u((1u << bit_index) - 1u));
  if (node_index >= 32u) { preceding += countOneBits(tile_visibility[tile_index].masks[mask_index - 1u]); }
  let instance_index = dot(lod_selector, tile_visibility[tile_index].first_instances + preceding);
  return OutputLocation(true, dot(lod_selector, vec4u(0u, 1u, 2u, 3u)), instance_index);
}
