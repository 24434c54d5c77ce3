// The compute entry points that produce a view's instances: cull, scan and generate. The per-item logic is in passes/;
// this file holds the workgroup operations and the writes.

const SCAN_THREADS = 128u;

// Four masks, one for each LOD, for each half of the block.
var<workgroup> block_masks: array<atomic<u32>, 8>;
var<workgroup> thread_totals: array<vec4u, SCAN_THREADS>;

fn load_block_masks(first: u32) -> vec4u {
  return vec4u(atomicLoad(&block_masks[first]), atomicLoad(&block_masks[first + 1u]),
               atomicLoad(&block_masks[first + 2u]), atomicLoad(&block_masks[first + 3u]));
}

fn cull_block(tile_index: u32, block_index: u32, node_index: u32) {
  // wgpu-native does not zero workgroup memory.
  if (node_index < 8u) { atomicStore(&block_masks[node_index], 0u); }
  workgroupBarrier();
  let lod = cull_candidate(tiles[tile_index], block_index, node_index);
  if (lod != CULLED) { atomicOr(&block_masks[(node_index >> 5u) * SWARD_LOD_COUNT + lod], 1u << (node_index & 31u)); }
  workgroupBarrier();
  if (node_index == 0u) {
    let first_mask = load_block_masks(0u);
    let second_mask = load_block_masks(SWARD_LOD_COUNT);
    tile_visibility[tile_index].masks[2u * block_index] = first_mask;
    tile_visibility[tile_index].masks[2u * block_index + 1u] = second_mask;
    tile_visibility[tile_index].block_counts[block_index] = pack_block_counts(first_mask, second_mask);
  }
}

// For cull and generate, a workgroup is block x of tile y.
@compute @workgroup_size(NODES_PER_BLOCK)
fn cull_instances(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) node_index: u32) {
  is_on_surface = false;
  cull_block(group.y, group.x, node_index);
}

@compute @workgroup_size(NODES_PER_BLOCK)
fn cull_surface_instances(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) node_index: u32) {
  is_on_surface = true;
  cull_block(group.y, group.x, node_index);
}

// Writes the index count, the instance count and the first index. The other two arguments stay zero.
fn store_draw(layer_index: u32, lod: u32, range: SwardDrawRange) {
  let draw_index = sward_get_draw_index(layer_index, lod);
  textureStore(instances_output, vec2u(draw_index, 0u), pack_draw_range(range));
  let first_word = (view.first_draw + draw_index) * DRAW_ARGUMENT_WORDS;
  let batch_size = max(layers[layer_index].batch_size, 1u);
  draw_arguments[first_word] = range.triangles_per_instance * 3u * min(range.instance_count, batch_size);
  draw_arguments[first_word + 1u] = (range.instance_count + batch_size - 1u) / batch_size;
  draw_arguments[first_word + 2u] = layers[layer_index].first_indices[lod];
}

// A workgroup scans one layer, and each thread a contiguous range of its tiles.
@compute @workgroup_size(SCAN_THREADS)
fn scan_instance_counts(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread_index: u32) {
  let layer_index = group.x;
  let range = view.layer_ranges[layer_index];
  let tiles_per_thread = (range.tile_count + SCAN_THREADS - 1u) / SCAN_THREADS;
  let first_tile = range.first_tile + min(thread_index * tiles_per_thread, range.tile_count);
  let end_tile = range.first_tile + min((thread_index + 1u) * tiles_per_thread, range.tile_count);

  var thread_total = vec4u(0u);
  for (var tile_index = first_tile; tile_index < end_tile; tile_index++) {
    thread_total += count_tile_instances(tile_index, SWARD_TILE_BLOCKS);
  }
  thread_totals[thread_index] = thread_total;
  workgroupBarrier();
  var prefix = vec4u(0u);
  var totals = vec4u(0u);
  for (var i = 0u; i < SCAN_THREADS; i++) {
    if (i == thread_index) { prefix = totals; }
    totals += thread_totals[i];
  }

  var next_instances = range.first_instance + get_lod_offsets(totals) + prefix;
  for (var tile_index = first_tile; tile_index < end_tile; tile_index++) {
    tile_visibility[tile_index].first_instances = next_instances;
    next_instances += count_tile_instances(tile_index, SWARD_TILE_BLOCKS);
  }
  if (thread_index < SWARD_LOD_COUNT) {
    store_draw(layer_index, thread_index, compute_draw_range(layer_index, thread_index, totals));
  }
  if (layer_index == 0u && thread_index < 3u) {
    let texel = vec2u(SWARD_INSTANCE_HEADER_TEXEL + thread_index, 0u);
    textureStore(instances_output, texel, get_header_texel(thread_index));
  }
}

fn generate_and_store_instance(tile_index: u32, block_index: u32, node_index: u32) {
  let output = find_output_location(tile_index, block_index, node_index);
  if (!output.is_visible) { return; }
  let tile = tiles[tile_index];
  let range = view.layer_ranges[tile.layer_index];
  if (output.instance_index >= range.first_instance + range.instance_capacity) { return; }

  let instance = generate_instance(tile, block_index, node_index, output.lod);
  let texel = sward_get_instance_texel(output.instance_index);
  textureStore(instances_output, texel, instance.bits.transform_bits);
  textureStore(instances_output, texel + vec2u(1u, 0u), instance.bits.material_bits);
  if (view.header.motion_row != 0u) {
    let motion_texel = sward_get_data_texel(output.instance_index, view.header.motion_row);
    textureStore(instances_output, motion_texel, instance.motion_bits);
  }
}

@compute @workgroup_size(NODES_PER_BLOCK)
fn generate_instances(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) node_index: u32) {
  is_on_surface = false;
  generate_and_store_instance(group.y, group.x, node_index);
}

@compute @workgroup_size(NODES_PER_BLOCK)
fn generate_surface_instances(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) node_index: u32) {
  is_on_surface = true;
  generate_and_store_instance(group.y, group.x, node_index);
}
