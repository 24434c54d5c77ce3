// Applies markings, lay, rows, wetness, snow and local wind to an instance. lib/turf_patterns.wgsl is the turf's part.

// The fraction of its own bend that a fully laid plant loses.
const LAY_ALIGNMENT = 0.5;
// The weight of water and of snow adds these fractions to a plant's bend, and water removes this fraction of its sway.
const WET_DROOP = 0.7;
const SNOW_DROOP = 0.5;
const WET_SWAY_REDUCTION = 0.4;
// Snow adds this fraction to a blade's width.
const SNOW_WIDENING = 0.3;
// This fraction of soaked blades mirrors the sky, which multiplies the reflection in their tips.
const GLINT_FRACTION = 0.12;
// The amplitude of a plant's shaking in local wind, over its bend.
const LOCAL_WIND_SHAKE = 0.3;
// A blade that local wind turns is this much wider, so that it covers the ground that it exposes.
const LOCAL_WIND_WIDTH_SCALE = 1.5;

fn get_plant_footprint(candidate: InstanceCandidate, layer: SwardLayer) -> SwardGroundFootprint {
  return SwardGroundFootprint(layer.width_m * candidate.decimation.width_scale, vec2f(0.0));
}

// Returns 1 for a plant that carries snow. The mean over many plants is `winter`, which the turf uses.
fn get_snow_load(winter: f32, hashes: InstanceHashes) -> f32 {
  return saturate((winter * 1.25 - sward_get_random(hashes.motion, 3u)) * 4.0);
}

// Changes the inputs of the instance's colours.
fn apply_patterns_to_candidate(
  initial: InstanceCandidate, layer: SwardLayer, hashes: InstanceHashes
) -> InstanceCandidate {
  var candidate = initial;
  let winter = initial.placement.environment.winter;
  let load_weight = frame.patterns.snow_load * (1.0 - initial.decimation.turf_blend);
  candidate.placement.environment.winter = mix(winter, get_snow_load(winter, hashes), load_weight);
  let paint = sward_sample_markings(frame, initial.placement.root.xz, get_plant_footprint(initial, layer)) *
              layer.params.rules.interaction_weight;
  candidate.placement.tint = initial.placement.tint * (1.0 - paint.a) + paint;
  return candidate;
}

fn apply_patterns(
  initial: SwardInstanceData, candidate: InstanceCandidate, layer: SwardLayer, hashes: InstanceHashes
) -> SwardInstanceData {
  if (layer.form == SWARD_LAYER_FORM_PROPS) { return initial; }
  var instance = initial;
  let placement = candidate.placement;
  let position = placement.root.xz;
  let weight = layer.params.rules.interaction_weight;
  let footprint = get_plant_footprint(candidate, layer);
  let to_eye = sward_compute_view_metrics(frame, placement.root, placement.up).to_eye;
  let look_lay =
    sward_get_stripe_lay(frame, position, footprint) + sward_get_painted_lay(frame, placement.terrain.splat);
  let lay = (look_lay * (1.0 - placement.grooming.lay_weight) + placement.grooming.lay) * weight;
  var brightness = sward_get_lay_brightness(frame, lay, to_eye);
  if ((frame.patterns.flags & SWARD_HAS_ROWS) != 0u) {
    // A widened plant covers the gap beside it, so it takes the gap's shade.
    let shade_footprint = SwardGroundFootprint(2.0 * footprint.width_m, vec2f(0.0));
    brightness *= mix(1.0, sward_get_row_brightness(frame, position, shade_footprint, to_eye), weight);
  }

  let wetness = placement.environment.wetness;
  let snow = frame.patterns.snow_load * placement.environment.winter;
  let local_lay = transform_direction_to_local(placement, vec3f(lay.x, 0.0, lay.y)).xz;
  instance.bend *= (1.0 - LAY_ALIGNMENT * min(length(lay), 1.0)) * (1.0 + WET_DROOP * wetness + SNOW_DROOP * snow);
  instance.bend += local_lay * frame.patterns.lay_bend_rad;
  instance.root_colour *= brightness;
  instance.tip_colour *= brightness;
  if (layer.form != SWARD_LAYER_FORM_BLADES) {
    instance.attributes = scale_atlas_colour_weight(instance.attributes, brightness);
    return instance;
  }
  // Glints and the width of snow are details of near blades. The glints leave the mean colour unchanged.
  let detail = 1.0 - candidate.decimation.turf_blend;
  let glint = select(-1.0, 1.0 / GLINT_FRACTION - 1.0, sward_get_random(hashes.motion, 2u) < GLINT_FRACTION);
  instance.tip_colour += SWARD_WET_REFLECTION * (0.8 * glint * wetness * detail);
  instance.side *= 1.0 + SNOW_WIDENING * snow * detail;
  return instance;
}

// Adds the bend of rotors and blasts. A leaf turns its face to a strong wind, or it would lie on its edge.
fn apply_local_wind(
  initial: SwardInstanceData, placement: Placement, form: u32, phase: f32, sway: f32
) -> SwardInstanceData {
  var instance = initial;
  let bend = transform_direction_to_local(placement, placement.local_wind).xz * sway;
  let lateral = sward_get_perpendicular(bend);
  let shake_rad = 6.0 * frame.wind.current.sway_phase_rad + phase * 40.0;
  instance.bend += bend + (bend * sin(shake_rad) + lateral * cos(shake_rad + phase * 9.0)) * LOCAL_WIND_SHAKE;
  if (form != SWARD_LAYER_FORM_BLADES) { return instance; }
  let bend_rad = max(length(bend), 1e-6);
  let width_scale = select(-LOCAL_WIND_WIDTH_SCALE, LOCAL_WIND_WIDTH_SCALE, dot(lateral, instance.side) > 0.0);
  instance.side = mix(instance.side, lateral * (length(instance.side) * width_scale / bend_rad), saturate(bend_rad));
  return instance;
}
