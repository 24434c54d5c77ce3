// The rest pose and colours of a blade, a card and a prop. Clumps follow Wohllaib, "Procedural Grass in Ghost of
// Tsushima" (GDC 2021). Blades and cards are returned with a relative height and width, which the caller scales.

// The direction in which random tints shift a colour, from cool to warm.
const WARM_TINT = vec3f(1.0, 0.2, -0.5);
// The minimum weight with which a blade turns to face the camera.
const MIN_CAMERA_FACING = 0.3;
// The mean projected width of a blade of random yaw, from above and from the side.
const MEAN_WIDTH_FROM_ABOVE = 0.94;
const MEAN_WIDTH_FROM_SIDE = 0.637;
// The weight of a blade's own dry or green state against the local mean dryness.
const INDIVIDUAL_DRYNESS_WEIGHT = 0.65;

// Components of SwardLayer.first_cells and cell_counts.
const CELLS_GREEN = 0u;
const CELLS_DRY = 1u;
const CELLS_FLOWER = 2u;
const CELLS_PLUME = 3u;

struct InstanceHashes {
  shape: u32,
  colour: u32,
  motion: u32,
};

fn compute_instance_hashes(cell: SwardCell, seed: u32) -> InstanceHashes {
  let shape = sward_get_shape_hash(cell, seed);
  let colour = sward_mix_bits(shape + 1u);
  return InstanceHashes(shape, colour, sward_mix_bits(colour + 1u));
}

struct Clump {
  // The plant's offset from the clump's centre, in clump sizes.
  offset: vec2f,
  hash: u32,
};

// Clumps are Voronoi cells on an integer grid, so that rounding cannot move a plant to another clump.
fn find_nearest_clump(placement: Placement, clump_size_cells: u32, seed: u32) -> Clump {
  let grid_cell = placement.clump_cell / clump_size_cells;
  let position =
    (vec2f(placement.clump_cell % clump_size_cells) + placement.clump_cell_fraction) / f32(clump_size_cells);
  var nearest = Clump(vec2f(9.0), 0u);
  for (var i = 0u; i < 9u; i++) {
    let neighbour = vec2u(i % 3u, i / 3u);
    let hash = sward_hash_2d(grid_cell.x + neighbour.x, grid_cell.y + neighbour.y, seed);
    let offset = position + 1.0 - vec2f(neighbour) - unpack2x16unorm(hash);
    if (dot(offset, offset) < dot(nearest.offset, nearest.offset)) { nearest = Clump(offset, hash); }
  }
  return Clump(nearest.offset, sward_mix_bits(nearest.hash));
}

struct BladeOrientation {
  side: vec2f,
  // The yaw of the lit face.
  yaw_turns: f32,
};

// Turns a blade's side vector towards the screen's x axis, so that it never vanishes and a widened blade has a stable
// width. Blades that face the camera would have covered more pixels, so the lit face's yaw is resampled to match.
fn orient_blade_to_camera(yaw_turns: f32, to_camera: vec3f, width_scale: f32) -> BladeOrientation {
  let cos_elevation = length(to_camera.xz);
  let screen_yaw_turns = atan2(to_camera.x, 1e-9 - to_camera.z) / SWARD_TAU;
  // In quarter turns, from -1 to 1.
  let deviation = fract(2.0 * (yaw_turns - screen_yaw_turns) + 0.5) * 2.0 - 1.0;
  let weight = max(MIN_CAMERA_FACING, 1.0 - 1.0 / width_scale) * smoothstep(0.0, 0.4, cos_elevation);
  let mean_width = mix(MEAN_WIDTH_FROM_ABOVE, MEAN_WIDTH_FROM_SIDE, cos_elevation * cos_elevation);
  let facing_side = sward_get_unit_vector(yaw_turns - 0.25 * deviation) * mean_width;
  return BladeOrientation(mix(sward_get_unit_vector(yaw_turns), facing_side, weight),
                          fract(yaw_turns + (asin(deviation) / SWARD_TAU - 0.25 * deviation) * weight));
}

fn compute_plant_gradient(layer: SwardLayer, placement: Placement, dryness: f32) -> SwardColourGradient {
  return sward_compute_colour_gradient(
    frame, layer.params.colours, placement.environment, placement.local, dryness, placement.terrain.colour);
}

fn compute_blade_tint(layer: SwardLayer, clump_hash: u32, colour_hash: u32, winter: f32) -> vec3f {
  let warmth = 2.0 * sward_get_random(clump_hash, 1u) - 1.0;
  let brightness = sward_get_variation(sward_get_random(clump_hash, 2u), 0.6 * layer.clump_tint) *
                   sward_get_variation(sward_get_random(colour_hash, 1u), layer.colour_jitter);
  return (1.0 + WARM_TINT * (warmth * layer.clump_tint * (1.0 - winter))) * brightness;
}

// `subdivision` is 0 for a single triangle and 1 from two segments on. `to_camera` is in local space.
fn create_blade(
  candidate: InstanceCandidate, layer: SwardLayer, hashes: InstanceHashes, subdivision: f32, to_camera: vec3f
) -> SwardInstanceData {
  var blade: SwardInstanceData;
  let placement = candidate.placement;
  let decimation = candidate.decimation;
  let clump = find_nearest_clump(placement, layer.clump_size_cells, layer.seed + SWARD_SALT_CLUMP);
  let clump_distance = saturate(2.5 * dot(clump.offset, clump.offset));
  blade.height_m = sward_get_relative_height(
    layer, sward_get_random(clump.hash, 0u), clump_distance, sward_get_random(hashes.shape, 0u));

  let rest_bend_rad = sward_get_rest_bend(layer.lean_rad, sward_get_random(hashes.shape, 2u));
  blade.bend = sward_get_unit_vector(sward_get_random(hashes.shape, 1u)) * rest_bend_rad +
               clump.offset * (2.0 * layer.clump_splay);
  // A blade bends about its width axis, with a twist of up to 0.08 turns.
  let yaw_turns =
    atan2(blade.bend.y, blade.bend.x + 1e-6) / SWARD_TAU + 0.17 + 0.16 * sward_get_random(hashes.colour, 3u);
  let orientation = orient_blade_to_camera(yaw_turns, to_camera, decimation.width_scale);
  // The width compensates for the area that a coarse strip loses.
  blade.side = orientation.side * ((0.5 + 0.25 * layer.fullness) / mix(0.5, 0.5 + 0.21 * layer.fullness, subdivision));

  let is_dry = saturate((placement.local.dry_fraction * 1.05 - sward_get_random(hashes.colour, 0u)) * 20.0);
  let dryness = mix(placement.local.dry_fraction, is_dry, INDIVIDUAL_DRYNESS_WEIGHT);
  let gradient = compute_plant_gradient(layer, placement, dryness);
  let tint = compute_blade_tint(layer, clump.hash, hashes.colour, placement.environment.winter);
  blade.tip_colour = mix(gradient.root, gradient.tip, sward_get_tip_gradient_position(blade.height_m)) * tint;
  // A single triangle has more of its area near the root than a blade shows, especially from above.
  let root_lift = (1.0 - subdivision) * (0.06 + 0.1 * to_camera.y * to_camera.y) +
                  0.04 * (1.0 - 1.0 / decimation.width_scale);
  blade.root_colour = mix(gradient.root * tint, blade.tip_colour, root_lift);

  let dry_tip_random = sward_get_random(hashes.colour, 2u) * SWARD_DRY_TIP_VISIBLE_FRACTION /
                       max(layer.params.colours.dry_tip_fraction, 1e-6);
  let dry_tip = select(0.0, 1.0 - 0.6 * dry_tip_random, dry_tip_random < 1.0);
  let normal_weight = 1.0 - decimation.turf_blend;
  // Blades that a cut shortens by a third or more are all blunt.
  let mown = 3.0 * placement.environment.edits.cut * layer.params.rules.interaction_weight *
             (1.0 - placement.environment.edits.cut_height_m / layer.height_m);
  let is_blunt = sward_get_random(hashes.shape >> 4u, 1u) < max(layer.blunt_fraction, mown);
  blade.attributes = sward_encode_blade_attributes(SwardBladeAttributes(
    orientation.yaw_turns, normal_weight, dry_tip * normal_weight * (1.0 - placement.environment.winter),
    sward_get_random(hashes.motion >> 4u, 1u), 0u, select(0u, 1u, is_blunt)));
  return blade;
}

fn create_card(candidate: InstanceCandidate, layer_index: u32, hashes: InstanceHashes) -> SwardInstanceData {
  var card: SwardInstanceData;
  let layer = layers[layer_index];
  let dry_fraction = candidate.placement.local.dry_fraction;
  card.height_m = sward_get_relative_height(layer, 0.5, 0.0, sward_get_random(hashes.shape, 0u));
  card.side = sward_get_unit_vector(f32((hashes.shape >> 8u) & 255u) / 256.0 + f32(hashes.colour & 15u) / 4096.0);
  card.bend =
    sward_get_perpendicular(card.side) * (layer.lean_rad * 1.25 * (2.0 * sward_get_random(hashes.shape, 2u) - 1.0));

  let random = unpack2x16unorm(sward_mix_bits(hashes.colour));
  let is_dry = random.x < dry_fraction;
  var cell_set = CELLS_GREEN;
  if (random.y < layer.flower_fraction + layer.plume_fraction) {
    cell_set = select(CELLS_PLUME, CELLS_FLOWER, random.y < layer.flower_fraction);
  }
  if (is_dry) { cell_set = CELLS_DRY; }
  // Dynamic indices go through the uniform binding, so that `layer` is not copied to memory.
  let set_size = layers[layer_index].cell_counts[cell_set];
  let cell_count = min(layer.cells_per_tuft, set_size);
  let first_cell = layers[layer_index].first_cells[cell_set] +
                   u32(sward_get_random(hashes.colour, 2u) * f32(set_size - cell_count + 1u));

  let gradient = compute_plant_gradient(layer, candidate.placement, mix(dry_fraction, f32(is_dry), 0.5));
  let brightness = sward_get_variation(sward_get_random(hashes.colour, 1u), layer.colour_jitter);
  card.root_colour = gradient.root * brightness;
  card.tip_colour = gradient.tip * brightness;
  let atlas_weight = gradient.atlas_colour_weight * brightness * (1.0 - candidate.decimation.turf_blend);
  card.attributes =
    sward_encode_card_attributes(SwardCardAttributes(first_cell, cell_count, gradient.root_shade, atlas_weight));
  return card;
}

fn compute_prop_attributes(wind: SwardWind, gust: f32, colour_hash: u32, winter: f32) -> vec3f {
  let amplitude = saturate(wind.steady_bend_rad + wind.flutter_rad + 2.0 * wind.gust_bend_rad * gust);
  let phase_turns = sward_get_random(colour_hash, 2u) + wind.sway_phase_rad / (0.5 * SWARD_TAU);
  return sward_encode_prop_attributes(SwardPropAttributes(sward_get_unit_vector(phase_turns) * amplitude, winter));
}

fn create_prop(placement: Placement, layer: SwardLayer, hashes: InstanceHashes) -> SwardInstanceData {
  var prop: SwardInstanceData;
  let normal = placement.terrain.normal;
  let pose = sward_compute_prop_pose(layer, placement.local, hashes.shape, normal.x, normal.z);
  prop.height_m = pose.height_m;
  prop.side = vec2f(cos(pose.yaw_rad), -sin(pose.yaw_rad)) * pose.scale_xz;
  prop.ground_normal = vec3f(pose.up_x, 0.0, pose.up_z);
  let hue = 1.0 + WARM_TINT * ((2.0 * sward_get_random(hashes.colour, 0u) - 1.0) * layer.colour_jitter);
  let brightness = sward_get_variation(sward_get_random(hashes.colour, 1u), layer.colour_jitter);
  // The tint multiplies the mesh's colours and may exceed 1, so half of it is stored.
  prop.tip_colour = hue * layer.params.colours.tip * (0.5 * layer.params.colours.brightness * brightness);
  prop.root_colour = frame.season.snow_tip_colour;
  prop.attributes = compute_prop_attributes(
    frame.wind.current, placement.environment.gust, hashes.colour, placement.environment.winter);
  return prop;
}
