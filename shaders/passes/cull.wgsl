// The cull pass: decides whether a node's candidate is drawn, and at which LOD.

// The result of cull_candidate() for a candidate that is not drawn.
const CULLED = SWARD_LOD_COUNT;
// Indices into `view.planes`.
const VIEW_PLANES = 0u;
const MAIN_CAMERA_PLANES = 4u;

// Returns whether a sphere that moves along `sweep` is at some time inside each of four planes.
fn intersects_frustum(first_plane: u32, centre: vec3f, sweep: vec3f, radius_m: f32) -> bool {
  var min_distance_m = radius_m;
  for (var i = first_plane; i < first_plane + 4u; i++) {
    let distance_m = dot(view.planes[i], vec4f(centre, 1.0)) + max(dot(view.planes[i].xyz, sweep), 0.0);
    min_distance_m = min(min_distance_m, distance_m);
  }
  return min_distance_m > -radius_m;
}

fn is_visible(candidate: InstanceCandidate, layer_index: u32) -> bool {
  let root = candidate.placement.root;
  let normal = candidate.placement.terrain.normal;
  let height_m = layers[layer_index].max_height_m * candidate.placement.local.height_scale;
  let width_m =
    layers[layer_index].width_m * (1.0 + layers[layer_index].width_jitter) * candidate.decimation.width_scale;
  let radius_m = height_m + width_m / normal.y;
  if (!intersects_frustum(VIEW_PLANES, root, vec3f(0.0), radius_m)) { return false; }
  if (view.shadow_texel_m == 0.0) {
    return !is_below_horizon(root, height_m + width_m * length(normal.xz) / normal.y, radius_m);
  }
  // A caster is needed only if its shadow reaches the main camera's frustum.
  let light_direction = select(normalize(root - view.camera_position), view.forward, view.is_orthographic > 0.0);
  let sin_light_elevation = -dot(transform_direction_to_local(candidate.placement, light_direction), normal);
  let shadow_length_m = height_m / max(sin_light_elevation, SWARD_MIN_SIN_LIGHT_ELEVATION);
  return intersects_frustum(MAIN_CAMERA_PLANES, root, light_direction * shadow_length_m, radius_m);
}

// Returns the radius of the footprint of the prop in `cell`, or 0 if the cell has none.
fn get_footprint_radius(placement: Placement, cell: SwardCell, layer_index: u32) -> f32 {
  let layer = layers[layer_index];
  let local = apply_placement_rules(placement, layer_index).local;
  let scale_xz = sward_compute_prop_pose(layer, local, sward_get_shape_hash(cell, layer.seed), 0.0, 0.0).scale_xz;
  let normalized_rank = sward_get_normalized_rank(layer, sward_get_rank(cell, 0u, layer.seed), local);
  return layer.exclusion_radius * scale_xz * sward_get_density_fade(normalized_rank) *
         get_hole_fade(placement.root, layer);
}

// Searches only the four nearest cells of each layer, which limits a footprint to half of the spacing.
fn is_in_prop_footprint(position: vec2f) -> bool {
  for (var i = 0u; (view.footprint_layer_mask >> (i / 4u)) != 0u; i++) {
    let layer_index = i / 4u;
    if (((view.footprint_layer_mask >> layer_index) & 1u) == 0u) { continue; }
    let grid = view.layer_grids[layer_index];
    let first_offset = vec2i(floor(position / layers[layer_index].spacing_m + grid.eye_fraction - 0.5));
    let coordinates = grid.eye_cell + bitcast<vec2u>(first_offset) + vec2u(i & 1u, (i >> 1u) & 1u);
    let cell = SwardCell(coordinates.x, coordinates.y);
    let distance_m = length(get_candidate_position(cell, layer_index) - position);
    if (distance_m > sward_get_max_footprint_radius(layers[layer_index])) { continue; }
    if (distance_m < get_footprint_radius(place_on_terrain(cell, layer_index), cell, layer_index)) { return true; }
  }
  return false;
}

// Returns the candidate's LOD, or CULLED.
fn cull_candidate(tile: SwardTile, block_index: u32, node_index: u32) -> u32 {
  let candidate = evaluate_candidate(tile, block_index, node_index);
  if (!(candidate.fade > SWARD_MIN_FADE && is_visible(candidate, tile.layer_index))) { return CULLED; }
  let is_excludable = layers[tile.layer_index].params.rules.interaction_weight >= 0.5;
  if (is_excludable && is_on_surface && is_in_surface_footprint(candidate.placement.root)) { return CULLED; }
  if (is_excludable && !is_on_surface && is_in_prop_footprint(candidate.placement.root.xz)) { return CULLED; }
  return u32(dot(step(layers[tile.layer_index].lod_thresholds_px, vec3f(candidate.height_px)), vec3f(1.0)));
}
