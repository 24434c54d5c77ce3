// Applies trampling to an instance.

// The bend of a fully flattened plant, and the weight of a random deviation in its direction.
const FLATTENED_BEND_RAD = 1.62;
const FLATTENED_DIRECTION_JITTER = 0.3;
// A flattened blade is pressed open to this multiple of its width.
const FLATTENED_BLADE_WIDTH_SCALE = 1.8;

// The trampling of one instance. The weights include the layer's `interaction_weight`.
struct Flattening {
  // A unit vector in local space, and the bend when fully flattened.
  direction: vec2f,
  bend: vec2f,
  weight: f32,
  previous_weight: f32,
  discolouration: f32,
};

fn compute_flattening(placement: Placement, interaction_weight: f32, motion_hash: u32) -> Flattening {
  let trample = sward_sample_trampling(frame, sparse_map, placement.root, placement.up.y);
  let local_direction = transform_direction_to_local(placement, vec3f(trample.direction.x, 0.0, trample.direction.y));
  let jitter = sward_get_unit_vector(sward_get_random(motion_hash, 1u)) * FLATTENED_DIRECTION_JITTER;
  let direction = normalize(normalize(local_direction.xz + vec2f(1e-6, 0.0)) + jitter);
  // A plant that is flattened uphill reaches the ground at a smaller bend.
  let slope_scale = saturate(1.0 + 0.8 * dot(direction, placement.terrain.normal.xz));
  let bend_rad = FLATTENED_BEND_RAD * sward_get_variation(sward_get_random(motion_hash, 2u), 0.08) * slope_scale;
  return Flattening(direction, direction * bend_rad, trample.flatness * interaction_weight,
                    trample.previous_flatness * interaction_weight, trample.discolouration * interaction_weight);
}

fn apply_flattening(initial: SwardInstanceData, layer: SwardLayer, flattening: Flattening) -> SwardInstanceData {
  var instance = initial;
  instance.bend = mix(instance.bend, flattening.bend, flattening.weight);
  if (layer.form == SWARD_LAYER_FORM_PROPS) { return instance; }
  // A flattened leaf lies on its face.
  let is_blade = layer.form == SWARD_LAYER_FORM_BLADES;
  let lateral = sward_get_perpendicular(flattening.direction);
  let width_scale = select(1.0, FLATTENED_BLADE_WIDTH_SCALE, is_blade);
  let signed_scale = select(-width_scale, width_scale, dot(lateral, instance.side) > 0.0);
  // The side of a blade with a head gives the direction of the camera, which it keeps facing.
  if (!is_blade || sward_decode_blade_attributes(instance.attributes).has_head == 0u) {
    instance.side = mix(instance.side, lateral * (length(instance.side) * signed_scale), flattening.weight);
  }
  let tint = mix(vec3f(1.0), frame.trample.tint, flattening.discolouration);
  // Its neighbours no longer shade its root.
  instance.root_colour = mix(instance.root_colour, instance.tip_colour, 0.4 * flattening.weight) * tint;
  instance.tip_colour *= tint;
  if (!is_blade) {
    // A card's atlas colour can only be scaled, so the tint's hue is added to the instance's colours.
    let attributes = sward_decode_card_attributes(instance.attributes);
    let grey_tint = min(tint.r, min(tint.g, tint.b));
    let residual = layer.params.colours.atlas_green * attributes.atlas_colour_weight * (tint - grey_tint);
    instance.root_colour += residual * attributes.root_shade;
    instance.tip_colour += residual;
    instance.attributes = scale_atlas_colour_weight(instance.attributes, grey_tint);
  }
  return instance;
}
