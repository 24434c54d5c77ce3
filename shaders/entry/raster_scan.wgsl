// The scan as full-screen passes, for backends without compute shaders. A fragment cannot scatter, so four passes
// reduce the cull's results to prefix sums, which find_instance_source() then searches.

const MASKS_EXTENT = vec2u(8u, 4u);
const BLOCKS_EXTENT = vec2u(4u, 4u);

@vertex
fn cover_viewport(@builtin(vertex_index) vertex_index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(vertex_index & 1u) * 4.0 - 1.0, f32(vertex_index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

// Returns texel `index`, in row-major order, of a tile's rectangle of `extent` texels.
fn get_tile_texel(tile_index: u32, extent: vec2u, index: u32) -> vec2u {
  let tile = vec2u(tile_index % SWARD_TILES_PER_ROW, tile_index / SWARD_TILES_PER_ROW);
  return tile * extent + vec2u(index % extent.x, index / extent.x);
}

struct TileTexel {
  tile_index: u32,
  index: u32,
};

// The inverse of get_tile_texel().
fn find_tile_texel(position: vec4f, extent: vec2u) -> TileTexel {
  let tile = vec2u(position.xy) / extent;
  let offset = vec2u(position.xy) % extent;
  return TileTexel(tile.y * SWARD_TILES_PER_ROW + tile.x, offset.y * extent.x + offset.x);
}

// GLSL ES 3.00 has no population count.
fn count_bits(bits: vec4u) -> vec4u {
  let pairs = bits - ((bits >> vec4u(1u)) & vec4u(0x55555555u));
  let nibbles = (pairs & vec4u(0x33333333u)) + ((pairs >> vec4u(2u)) & vec4u(0x33333333u));
  return (((nibbles + (nibbles >> vec4u(4u))) & vec4u(0x0f0f0f0fu)) * 0x01010101u) >> vec4u(24u);
}

fn load_visibility_masks(tile_index: u32, mask_index: u32) -> vec4u {
  return textureLoad(visibility_masks, get_tile_texel(tile_index, MASKS_EXTENT, mask_index), 0);
}

fn load_block_offsets(tile_index: u32, block_index: u32) -> vec4u {
  return textureLoad(block_offsets, get_tile_texel(tile_index, BLOCKS_EXTENT, block_index), 0);
}

fn load_tile_offsets(tile_index: u32) -> vec4u {
  return textureLoad(tile_offsets, get_tile_texel(tile_index, vec2u(1u), 0u), 0);
}

fn sum_tile_counts(first_tile: u32, end_tile: u32) -> vec4u {
  var counts = vec4u(0u);
  for (var tile_index = first_tile; tile_index < end_tile; tile_index++) {
    counts += load_block_offsets(tile_index, SWARD_TILE_BLOCKS - 1u);
  }
  return counts;
}

// In `candidate_lods`, a block is 8 x 8 texels, so each mask covers 8 x 4 of them.
@fragment
fn render_visibility_masks(@builtin(position) position: vec4f) -> @location(0) vec4u {
  let mask = find_tile_texel(position, MASKS_EXTENT);
  let block_index = mask.index >> 1u;
  let first_texel = get_tile_texel(mask.tile_index, vec2u(SWARD_TILE_NODES), 0u) +
                    vec2u(block_index & 3u, block_index >> 2u) * 8u + vec2u(0u, (mask.index & 1u) * 4u);
  var masks = vec4u(0u);
  for (var bit_index = 0u; bit_index < 32u; bit_index++) {
    let lod = textureLoad(candidate_lods, first_texel + vec2u(bit_index & 7u, bit_index >> 3u), 0).x;
    masks |= vec4u(vec4u(lod) == vec4u(0u, 1u, 2u, 3u)) << vec4u(bit_index);
  }
  return masks;
}

@fragment
fn render_block_offsets(@builtin(position) position: vec4f) -> @location(0) vec4u {
  let block = find_tile_texel(position, BLOCKS_EXTENT);
  var counts = vec4u(0u);
  for (var mask_index = 0u; mask_index < 2u * block.index + 2u; mask_index++) {
    counts += count_bits(load_visibility_masks(block.tile_index, mask_index));
  }
  return counts;
}

@fragment
fn render_group_counts(@builtin(position) position: vec4f) -> @location(0) vec4u {
  let first_tile = find_tile_texel(position, vec2u(1u)).tile_index * SWARD_TILES_PER_GROUP;
  return sum_tile_counts(first_tile, first_tile + SWARD_TILES_PER_GROUP);
}

@fragment
fn render_tile_offsets(@builtin(position) position: vec4f) -> @location(0) vec4u {
  let tile_index = find_tile_texel(position, vec2u(1u)).tile_index;
  let group_count = tile_index / SWARD_TILES_PER_GROUP;
  var offsets = sum_tile_counts(group_count * SWARD_TILES_PER_GROUP, tile_index);
  for (var group_index = 0u; group_index < group_count; group_index++) {
    offsets += textureLoad(group_counts, get_tile_texel(group_index, vec2u(1u), 0u), 0);
  }
  return offsets;
}

fn count_layer_instances(range: SwardLayerRange) -> vec4u {
  return load_tile_offsets(range.first_tile + range.tile_count) - load_tile_offsets(range.first_tile);
}

// Returns the index of the set bit that has `preceding_count` set bits below it.
fn find_nth_set_bit(mask: u32, preceding_count: u32) -> u32 {
  var bit_index = 0u;
  for (var width = 16u; width > 0u; width >>= 1u) {
    let is_beyond = count_bits(vec4u(mask & ((1u << (bit_index + width)) - 1u))).x <= preceding_count;
    bit_index += select(0u, width, is_beyond);
  }
  return bit_index;
}

struct InstanceSource {
  exists: bool,
  lod: u32,
  tile_index: u32,
  block_index: u32,
  node_index: u32,
};

// Finds the node of a tile's instance `index`, among those of the LOD that the one-hot `lod_selector` selects.
fn find_tile_node(tile_index: u32, lod_selector: vec4u, index: u32) -> vec2u {
  var block_index = 0u;
  var preceding_count = 0u;
  for (var width = SWARD_TILE_BLOCKS / 2u; width > 0u; width >>= 1u) {
    let offset = dot(lod_selector, load_block_offsets(tile_index, block_index + width - 1u));
    if (offset <= index) {
      block_index += width;
      preceding_count = offset;
    }
  }
  let first_mask = dot(lod_selector, load_visibility_masks(tile_index, 2u * block_index));
  let second_mask = dot(lod_selector, load_visibility_masks(tile_index, 2u * block_index + 1u));
  let first_count = count_bits(vec4u(first_mask)).x;
  let is_in_second = index - preceding_count >= first_count;
  let bit_index = find_nth_set_bit(select(first_mask, second_mask, is_in_second),
                                   index - preceding_count - select(0u, first_count, is_in_second));
  return vec2u(block_index, bit_index + select(0u, 32u, is_in_second));
}

// Returns the node whose instance the compute passes would write at `instance_index`.
fn find_instance_source(instance_index: u32) -> InstanceSource {
  var source: InstanceSource;
  var layer_index = view.header.layer_count - 1u;
  while (view.layer_ranges[layer_index].first_instance > instance_index) { layer_index--; }
  let range = view.layer_ranges[layer_index];
  let totals = count_layer_instances(range);
  let layer_offset = instance_index - range.first_instance;
  if (layer_offset >= min(dot(totals, vec4u(1u)), range.instance_capacity)) { return source; }

  let lod_offsets = get_lod_offsets(totals);
  source.lod = dot(vec3u(vec3u(layer_offset) < lod_offsets.xyz), vec3u(1u));
  let lod_selector = vec4u(vec4u(source.lod) == vec4u(0u, 1u, 2u, 3u));
  var tile_offset = dot(lod_selector, load_tile_offsets(range.first_tile));
  let lod_index = tile_offset + layer_offset - dot(lod_selector, lod_offsets);

  // A binary search for the last tile whose offset is at most `lod_index`.
  source.tile_index = range.first_tile;
  var end_tile = range.first_tile + range.tile_count;
  while (end_tile - source.tile_index > 1u) {
    let middle_tile = (source.tile_index + end_tile) / 2u;
    let offset = dot(lod_selector, load_tile_offsets(middle_tile));
    if (offset <= lod_index) {
      source.tile_index = middle_tile;
      tile_offset = offset;
    } else {
      end_tile = middle_tile;
    }
  }
  let node = find_tile_node(source.tile_index, lod_selector, lod_index - tile_offset);
  return InstanceSource(true, source.lod, source.tile_index, node.x, node.y);
}
