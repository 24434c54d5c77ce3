// Evaluates the candidate of a tile's node: its placement, size and fade. The cull and generate passes both do so.

const NODES_PER_BLOCK = 64u;
// Fades instances out over the last 1/12 of the distance fade. Those of lowest rank would otherwise vanish within
// centimetres of the draw distance.
const DRAW_DISTANCE_FADE_GAIN = 12.0;
// Within this fraction of `camera_fade_m`, plants have their lowest fade factor, which still covers the ground.
const CAMERA_FADE_END = 0.4;
const CAMERA_FADE_MIN = 0.12;

struct InstanceCandidate {
  cell: SwardCell,
  placement: Placement,
  decimation: SwardDecimation,
  // 0 if there is no instance, and below 1 while it shrinks.
  fade: f32,
  // The projected height that selects the LOD.
  height_px: f32,
};

// Returns 0 for a root inside any hole, and 1 for one that is clear of all.
fn get_hole_fade(root: vec3f, layer: SwardLayer) -> f32 {
  var fade = 1.0;
  for (var i = 0u; i < view.exclusion_box_count; i++) {
    fade = min(fade, sward_get_hole_fade(view.exclusion_boxes[i], layer, root.x, root.y, root.z));
  }
  return fade;
}

// On terrain a tile is 4 x 4 blocks of 8 x 8 nodes. `node_index` counts within the block.
fn get_tile_node(tile: SwardTile, block_index: u32, node_index: u32) -> SwardCell {
  if (is_on_surface) { return get_surface_node(tile, block_index * NODES_PER_BLOCK + node_index); }
  let flip_mask = vec2u(tile.flip_bits & 1u, tile.flip_bits >> 1u) * (SWARD_TILE_NODES - 1u);
  let block_offset = vec2u(block_index & 3u, block_index >> 2u) * 8u;
  let node = tile.origin + ((block_offset + vec2u(node_index & 7u, node_index >> 3u)) ^ flip_mask);
  return SwardCell(node.x, node.y);
}

fn compute_view_decimation(layer: SwardLayer, metrics: SwardViewMetrics) -> SwardDecimation {
  let lod = layer.params.lod;
  var decimation = sward_compute_decimation(lod, metrics.pixel_m, metrics.sin_view_elevation,
                                            sward_get_max_caster_fraction(layer.width_m, view.shadow_texel_m),
                                            min(view.budget_fraction * layer.budget_priority, 1.0));
  decimation.keep_fraction =
    sward_apply_distance_fade(lod, decimation.keep_fraction, metrics.distance_m, metrics.distance_m);
  if (view.shadow_texel_m > 0.0) {
    decimation.keep_fraction *= sward_get_distance_fade(layer.shadow_distance_m, lod.fade_fraction, metrics.distance_m);
  }
  return decimation;
}

// Shrinks the plants whose stems pass near the view's camera. Their shadows remain.
fn get_camera_fade(layer: SwardLayer, placement: Placement) -> f32 {
  if (layer.camera_fade_m == 0.0 || view.shadow_texel_m + view.is_orthographic > 0.0) { return 1.0; }
  let to_camera = transform_direction_to_local(placement, view.camera_position - placement.root);
  let nearest_height_m = clamp(to_camera.y, 0.0, layer.height_m * placement.local.height_scale);
  let distance_m = length(to_camera - vec3f(0.0, nearest_height_m, 0.0));
  return mix(CAMERA_FADE_MIN, 1.0, smoothstep(CAMERA_FADE_END, 1.0, distance_m / layer.camera_fade_m));
}

fn compute_fade(layer: SwardLayer, rank: f32, placement: Placement, keep_fraction: f32) -> f32 {
  let lod = layer.params.lod;
  let normalized_rank = sward_get_normalized_rank(layer, rank, placement.local);
  let max_rank = max(keep_fraction * SWARD_FADE_MARGIN, 1e-12);
  var fade = saturate((1.0 - normalized_rank / max_rank) / (1.0 - SWARD_FADE_START));
  fade *= sward_get_density_fade(normalized_rank);
  let distance_fade = sward_get_distance_fade(lod.draw_distance_m, lod.fade_fraction, placement.view.distance_m);
  fade *= saturate(DRAW_DISTANCE_FADE_GAIN * distance_fade);
  return fade * get_hole_fade(placement.root, layer) * get_camera_fade(layer, placement);
}

fn evaluate_candidate(tile: SwardTile, block_index: u32, node_index: u32) -> InstanceCandidate {
  var candidate: InstanceCandidate;
  let node = get_tile_node(tile, block_index, node_index);
  let layer = layers[tile.layer_index];
  let rank = sward_get_rank(node, tile.level, layer.seed);
  if (rank >= tile.max_rank) { return candidate; }

  candidate.cell = sward_find_leaf_cell(node, tile.level, layer.seed);
  if (is_on_surface) {
    let part = load_surface_part(tile.flip_bits);
    let unit = get_area_unit(part, candidate.cell, tile.layer_index);
    if (unit < tile.origin.x || unit > tile.origin.y) { return candidate; }
    candidate.placement = place_on_surface(part, candidate.cell, tile.layer_index, unit);
  } else {
    candidate.placement = place_on_terrain(candidate.cell, tile.layer_index);
  }
  candidate.placement = apply_placement_rules(candidate.placement, tile.layer_index);

  let metrics = candidate.placement.view;
  candidate.decimation = compute_view_decimation(layer, metrics);
  candidate.fade = compute_fade(layer, rank, candidate.placement, candidate.decimation.keep_fraction);
  candidate.height_px = layer.height_m * candidate.placement.local.height_scale /
                        max(metrics.pixel_m, 0.3 * view.shadow_texel_m) *
                        sward_get_grazing_lod_scale(metrics.sin_view_elevation, layer.grazing_lod_scale);
  return candidate;
}
