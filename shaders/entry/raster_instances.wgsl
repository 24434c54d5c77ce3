// Cull and generate as full-screen passes, for backends without compute shaders. The per-item logic is in passes/.

fn load_tile(tile_index: u32) -> SwardTile {
  let first = textureLoad(tiles, get_tile_texel(tile_index, vec2u(2u, 1u), 0u), 0);
  let second = textureLoad(tiles, get_tile_texel(tile_index, vec2u(2u, 1u), 1u), 0);
  return SwardTile(first.xy, first.z, first.w, second.x, bitcast<f32>(second.y), second.zw);
}

// Splits a position in a grid of 8 x 8 blocks, `blocks_per_row` wide, into the block's index and the index within it.
fn split_block_position(position: vec2u, blocks_per_row: u32) -> vec2u {
  return vec2u((position.y >> 3u) * blocks_per_row + (position.x >> 3u), (position.y & 7u) * 8u + (position.x & 7u));
}

fn cull_texel(position: vec4f) -> vec4u {
  let tile = load_tile(find_tile_texel(position, vec2u(SWARD_TILE_NODES)).tile_index);
  let node = split_block_position(vec2u(position.xy) % SWARD_TILE_NODES, SWARD_TILE_NODES / 8u);
  return vec4u(cull_candidate(tile, node.x, node.y));
}

@fragment
fn render_candidate_lods(@builtin(position) position: vec4f) -> @location(0) vec4u {
  is_on_surface = false;
  return cull_texel(position);
}

@fragment
fn render_surface_candidate_lods(@builtin(position) position: vec4f) -> @location(0) vec4u {
  is_on_surface = true;
  return cull_texel(position);
}

struct StagedInstance {
  @location(0) transform_bits: vec4u,
  @location(1) material_bits: vec4u,
  @location(2) motion_bits: vec4u,
};

// Consecutive instances fill blocks of 8 x 8 texels, so that the fragments that a GPU runs together have the same
// layer, LOD and, mostly, tile.
fn stage_instance(position: vec4f) -> StagedInstance {
  let block = split_block_position(vec2u(position.xy), SWARD_STAGING_WIDTH / 8u);
  let source = find_instance_source(block.x * 64u + block.y);
  if (!source.exists) { return StagedInstance(vec4u(0u), vec4u(0u), vec4u(0u)); }
  let instance = generate_instance(load_tile(source.tile_index), source.block_index, source.node_index, source.lod);
  return StagedInstance(instance.bits.transform_bits, instance.bits.material_bits, instance.motion_bits);
}

fn get_staged_texel(instance_index: u32) -> vec2u {
  let block_index = instance_index / 64u;
  let block = vec2u(block_index % (SWARD_STAGING_WIDTH / 8u), block_index / (SWARD_STAGING_WIDTH / 8u));
  return block * 8u + vec2u(instance_index & 7u, (instance_index >> 3u) & 7u);
}

@fragment
fn render_staged_instances(@builtin(position) position: vec4f) -> StagedInstance {
  is_on_surface = false;
  return stage_instance(position);
}

@fragment
fn render_staged_surface_instances(@builtin(position) position: vec4f) -> StagedInstance {
  is_on_surface = true;
  return stage_instance(position);
}

fn get_first_row_texel(column: u32) -> vec4u {
  if (column >= SWARD_INSTANCE_HEADER_TEXEL) { return get_header_texel(min(column - SWARD_INSTANCE_HEADER_TEXEL, 2u)); }
  let layer_index = column / SWARD_LOD_COUNT;
  let totals = count_layer_instances(view.layer_ranges[layer_index]);
  return pack_draw_range(compute_draw_range(layer_index, column % SWARD_LOD_COUNT, totals));
}

// Interleaves the staged instances into the layout that the compute passes write, so that draws and read-backs are the
// same on every backend.
@fragment
fn render_instances(@builtin(position) position: vec4f) -> @location(0) vec4u {
  let texel = vec2u(position.xy);
  if (texel.y == 0u) { return get_first_row_texel(texel.x); }
  let motion_row = view.header.motion_row;
  if (motion_row != 0u && texel.y >= motion_row) {
    return textureLoad(staged_motion, get_staged_texel((texel.y - motion_row) * SWARD_DATA_TEXTURE_WIDTH + texel.x), 0);
  }
  let staged_texel = get_staged_texel(((texel.y - 1u) * SWARD_DATA_TEXTURE_WIDTH + texel.x) / 2u);
  if ((texel.x & 1u) == 0u) { return textureLoad(staged_transforms, staged_texel, 0); }
  return textureLoad(staged_materials, staged_texel, 0);
}
