// Places a cell's candidate on terrain, and applies its layer's rules.

// The range of a plant's mask jitter, in texels.
const MASK_JITTER_TEXELS = 2.0;

// `terrain.normal` and `view.to_eye` are in the plant's local space, whose y axis is `up`.
struct Placement {
  root: vec3f,
  up: vec3f,
  // A cell of a planar grid and the position within it, for clumps.
  clump_cell: vec2u,
  clump_cell_fraction: vec2f,
  noise_position: vec2f,
  terrain: SwardTerrainSample,
  environment: SwardEnvironmentSample,
  local: SwardLocalDensity,
  view: SwardViewMetrics,
  tint: vec4f,
  grooming: SwardGrooming,
  // From sward_sample_local_wind().
  local_wind: vec3f,
};

// Each entry point sets this to a constant, so that the compiler removes the other kind of ground.
var<private> is_on_surface: bool;

fn transform_direction_to_local(placement: Placement, direction: vec3f) -> vec3f {
  if (!is_on_surface) { return direction; }
  return direction * sward_get_rotation_from_up(placement.up);
}

fn sample_terrain(position: vec2f, mask_jitter: vec2f) -> SwardTerrainSample {
  return sward_sample_terrain(frame.terrain_clipmap, height_clipmap, mask_clipmap, colour_clipmap, repeat_sampler,
                              position, mask_jitter);
}

// The position is computed from the eye's cell, so that its rounding does not depend on the tile.
fn get_candidate_position(cell: SwardCell, layer_index: u32) -> vec2f {
  let grid = view.layer_grids[layer_index];
  let cell_offset = vec2f(bitcast<vec2i>(vec2u(cell.x, cell.z) - grid.eye_cell));
  let cell_fraction = unpack2x16unorm(sward_get_position_hash(cell, layers[layer_index].seed));
  return (cell_offset + (cell_fraction - grid.eye_fraction)) * layers[layer_index].spacing_m;
}

fn place_on_terrain(cell: SwardCell, layer_index: u32) -> Placement {
  var placement: Placement;
  let position_hash = sward_get_position_hash(cell, layers[layer_index].seed);
  let position = get_candidate_position(cell, layer_index);
  placement.up = vec3f(0.0, 1.0, 0.0);
  placement.clump_cell = vec2u(cell.x, cell.z);
  placement.clump_cell_fraction = unpack2x16unorm(position_hash);
  placement.noise_position = position;
  // Props have no jitter, so that they match sward_list_props().
  let jitter_texels = select(MASK_JITTER_TEXELS, 0.0, layers[layer_index].form == SWARD_LAYER_FORM_PROPS);
  let mask_jitter = vec2f(sward_get_random(position_hash, 0u), sward_get_random(position_hash, 2u)) - 0.5;
  placement.terrain = sample_terrain(position, mask_jitter * jitter_texels);
  placement.root = vec3f(position.x, placement.terrain.altitude_m - frame.camera.altitude_m, position.y);
  placement.view = sward_compute_view_metrics(frame, placement.root, placement.terrain.normal);
  let texels = sward_sample_noises(frame.noise, noise, repeat_sampler, position, SWARD_POINT_FOOTPRINT);
  placement.environment = sward_decode_environment(frame.season, texels);
  placement.environment.altitude_m = placement.terrain.altitude_m;
  placement.environment.normal_y = placement.terrain.normal.y;
  return placement;
}

// Adds the gust, the terrain's maps and the edits to the environment, and computes the local density.
fn apply_placement_rules(initial_placement: Placement, layer_index: u32) -> Placement {
  var placement = initial_placement;
  let rules = layers[layer_index].params.rules;
  let edits = sward_sample_edits(frame, edit_clipmap, repeat_sampler, placement.root, is_on_surface);
  placement.tint = edits.tint * rules.interaction_weight;
  placement.environment.gust = sward_sample_gust(
    noise, repeat_sampler, frame.wind.current, placement.root.xz, placement.environment.fine_brightness_noise, 0.0);
  placement.environment.mask = placement.terrain.mask;
  placement.environment.winter = max(placement.environment.winter, placement.terrain.winter);
  placement.environment.edits = edits.values;
  placement.environment.edits.planted *= placement.terrain.coverage;
  if (frame.patterns.flags != 0u) {
    placement.grooming = sward_sample_grooming(frame, edit_clipmap, repeat_sampler, placement.root, is_on_surface);
    placement.local_wind = sward_sample_local_wind(frame, placement.root, placement.environment.fine_brightness_noise);
    placement.environment = sward_apply_paint(
      frame, placement.environment, placement.terrain.splat, placement.terrain.colour, placement.grooming.wetness,
      placement.local_wind);
  }
  placement.local = sward_apply_rules(rules, placement.environment, placement.terrain.splat);
  if ((frame.patterns.flags & SWARD_HAS_ROWS) != 0u) {
    placement.local.density *= sward_get_row_density(frame.patterns.row_gaps, frame.patterns.left_tramlines,
                                                     frame.patterns.right_tramlines, placement.root.xz,
                                                     rules.interaction_weight);
  }
  if (frame.sparse_map.exclusion_level_count > 0u) {
    let distance_m = sward_sample_exclusions(frame, sparse_map, placement.root).x;
    placement.local.density *= sward_get_exclusion_factor(distance_m, layers[layer_index].form);
  }
  return placement;
}
