// Applies the canopy's relief to a blade or a card.

// How far a plant's own height, rather than the canopy's, decides whether its tip is in the sun.
const INDIVIDUAL_HEIGHT_WEIGHT = 0.45;
// A root's colour is shaded as at this fraction of the tip's height. Lower parts are hidden, and already dark.
const ROOT_SHADING_HEIGHT = 0.8;

fn scale_grass_colours(
  initial: SwardInstanceData, form: u32, root_factor: vec3f, tip_factor: vec3f
) -> SwardInstanceData {
  var instance = initial;
  instance.root_colour *= root_factor;
  instance.tip_colour *= tip_factor;
  if (form != SWARD_LAYER_FORM_BLADES) {
    var attributes = sward_decode_card_attributes(instance.attributes);
    attributes.root_shade *= root_factor.g / tip_factor.g;
    attributes.atlas_colour_weight *= tip_factor.g;
    instance.attributes = sward_encode_card_attributes(attributes);
  }
  return instance;
}

// `initial.height_m` is still relative to the layer's local mean.
fn apply_relief(initial: SwardInstanceData, candidate: InstanceCandidate, layer: SwardLayer) -> SwardInstanceData {
  let placement = candidate.placement;
  let environment = placement.environment;
  let sin_above_ground = abs(dot(placement.terrain.normal, placement.view.to_eye));
  var point = SwardReliefPoint(placement.root, placement.noise_position, environment.macro_brightness_noise,
                               sward_get_log2_footprint(placement.view.pixel_m, sin_above_ground));
  let detail =
    sward_sample_detail_noise(frame, noise, repeat_sampler, point.noise_position, point.warp, point.log2_footprint);
  var root_factor = vec3f(detail);
  var tip_factor = vec3f(detail);
  var instance = initial;
  if (frame.relief.is_enabled != 0u) {
    // An instance that blends into the turf is filtered as much as the baked turf, or it would stand out as a speck.
    let baked_log2_footprint = sward_get_baked_log2_footprint(frame.turf_bake, placement.root.xz);
    point.log2_footprint += max(baked_log2_footprint - point.log2_footprint, 0.0) * candidate.decimation.turf_blend;
    let presence = sward_get_canopy_presence(frame.relief, environment.mask, environment.edits);
    let relief = sward_sample_relief(frame, noise, mask_clipmap, edit_clipmap, repeat_sampler, point, presence);
    let individuality = 1.0 - candidate.decimation.turf_blend;
    let relative_height = min(initial.height_m * layer.height_m / frame.relief.height_m, 2.0);
    let tip_height = relief.top_height * mix(1.0, relative_height, INDIVIDUAL_HEIGHT_WEIGHT * individuality);
    let root_height = tip_height * mix(1.0, ROOT_SHADING_HEIGHT, individuality);
    root_factor *= sward_get_relief_factor(frame.relief, sward_get_relief_visibility(relief, root_height));
    tip_factor *= sward_get_relief_factor(frame.relief, sward_get_relief_visibility(relief, tip_height));
    instance.height_m *=
      mix(sward_sample_relief_height(frame, noise, repeat_sampler, point), 1.0, environment.edits.cut);
  }
  return scale_grass_colours(instance, layer.form, root_factor, tip_factor);
}
