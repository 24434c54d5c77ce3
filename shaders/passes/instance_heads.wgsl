// Turns a blade into a stem with a head, in the encoding that lib/head_vertex.wgsl reads.

// The position of the top of a stem on the layer's root-to-tip gradient.
const STEM_GRADIENT_POSITION = 0.85;

// Mowing removes the heads.
fn has_head(layer: SwardLayer, placement: Placement, hashes: InstanceHashes) -> bool {
  let cut = placement.environment.edits.cut * layer.params.rules.interaction_weight;
  return sward_get_random(hashes.motion, 3u) < layer.head.fraction * (1.0 - cut);
}

// `leaf` is from create_blade(). `to_camera` is in local space, from the root.
fn add_head(
  leaf: SwardInstanceData, placement: Placement, layer: SwardLayer, hashes: InstanceHashes, to_camera: vec3f
) -> SwardInstanceData {
  var blade = leaf;
  blade.height_m *= layer.head.height_scale;
  blade.bend *= SWARD_STEM_BEND_SCALE;

  let head_height_m = 0.8 * blade.height_m * layer.height_m * placement.local.height_scale;
  let camera_distance_m = max(distance(view.camera_position, placement.root), 1e-3);
  let parallax = head_height_m * (1.0 - view.is_orthographic) / camera_distance_m;
  let from_head = to_camera - vec3f(0.0, parallax, 0.0);
  blade.side = -sward_get_perpendicular(normalize(from_head.xz + vec2f(1e-6, 0.0))) * layer.head.width_scale;

  let clump = find_nearest_clump(placement, layer.clump_size_cells, layer.seed + SWARD_SALT_CLUMP);
  let has_second_colour = sward_get_random(clump.hash, 3u) < layer.head.second_colour_fraction;
  var head_layer = layer;
  head_layer.params.colours.head = select(layer.head.colour, layer.head.second_colour, has_second_colour);
  head_layer.params.colours = sward_mix_head_colour(head_layer.params.colours, 1.0);
  let head = compute_plant_gradient(head_layer, placement, 0.0);
  let stem = compute_plant_gradient(layer, placement, placement.local.dry_fraction);
  let tint = compute_blade_tint(layer, clump.hash, hashes.colour, placement.environment.winter);
  blade.tip_colour = mix(head.root, head.tip, sward_get_tip_gradient_position(leaf.height_m)) * tint;
  blade.root_colour = mix(stem.root, stem.tip, STEM_GRADIENT_POSITION) * tint;

  var attributes = sward_decode_blade_attributes(leaf.attributes);
  attributes.yaw_turns = 0.5 + 2.0 * atan2(from_head.y, length(from_head.xz) + 1e-6) / SWARD_TAU;
  attributes.has_head = 1u;
  blade.attributes = sward_encode_blade_attributes(attributes);
  return blade;
}
