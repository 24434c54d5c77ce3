// The generate pass: computes the pose and colours of one visible instance.

// An instance morphs to its LOD's shape while its size exceeds the LOD's threshold by less than 1 / this.
const LOD_MORPH_GAIN = 2.5;
// A plant in the turf's colour hides some soil and flowers, so it is this much darker. Fitted with sward-measure.
const TURF_BLEND_BRIGHTNESS = 0.95;
// Roots go deeper by this fraction of the terrain's texel size, because a coarser level has a larger error.
const ROOT_DEPTH_PER_TEXEL = 0.03;
// The fractions of its width and of its tip's brightness that a blade loses when it is mown.
const STUBBLE_NARROWING = 0.35;
const STUBBLE_DARKENING = 0.2;

// A decimated canopy shows more of its dark depths, so this brightens the instance to the full canopy's mean, then
// blends it into that mean, which is the turf's colour. `lod_leaf_fraction` is the fraction of leaves in its LOD.
fn match_turf_colour(
  initial: SwardInstanceData, candidate: InstanceCandidate, layer: SwardLayer, lod_leaf_fraction: f32
) -> SwardInstanceData {
  let placement = candidate.placement;
  let decimation = candidate.decimation;
  let params = layer.params;
  let sin_above_ground = abs(dot(placement.terrain.normal, placement.view.to_eye));
  let depth =
    sward_get_optical_depth(params.canopy, placement.local, sin_above_ground) * params.canopy.shared_depth_scale;
  let dryness = sward_get_visible_dryness(params.colours, placement.local, depth);
  var visible_layer = layer;
  visible_layer.params.colours = sward_get_visible_colours(params, depth, placement.environment.edits.cut);
  let gradient = compute_plant_gradient(visible_layer, placement, dryness);
  let full_albedo = sward_get_canopy_albedo(params, gradient, placement.local.dry_fraction, depth);
  let drawn_fraction = min(decimation.keep_fraction * decimation.width_scale, 1.0) * lod_leaf_fraction;
  let drawn_albedo = sward_get_canopy_albedo(params, gradient, placement.local.dry_fraction, depth * drawn_fraction);
  let gain = full_albedo / max(drawn_albedo, vec3f(1e-5));
  let turf_colour = full_albedo * TURF_BLEND_BRIGHTNESS;
  var instance = initial;
  instance.root_colour = mix(initial.root_colour * gain, turf_colour, decimation.turf_blend);
  instance.tip_colour = mix(initial.tip_colour * gain, turf_colour, decimation.turf_blend);
  return instance;
}

fn scale_atlas_colour_weight(card_attributes: vec3f, scale: f32) -> vec3f {
  return card_attributes * vec3f(1.0, 1.0, scale);
}

// Applies the appearance of cuts and tints. The placement rules have already applied a cut to the height.
fn apply_edits(initial: SwardInstanceData, placement: Placement, layer: SwardLayer) -> SwardInstanceData {
  var instance = initial;
  let edits = placement.environment.edits;
  let is_blade = layer.form == SWARD_LAYER_FORM_BLADES;
  if (is_blade && edits.cut > 0.0) {
    // What remains of a cut blade is its base, which is no longer shaded. It matches the turf's stubs.
    let cut_fraction =
      edits.cut * layer.params.rules.interaction_weight * saturate(1.0 - edits.cut_height_m / layer.height_m);
    instance.side *= 1.0 - STUBBLE_NARROWING * cut_fraction;
    instance.tip_colour *= 1.0 - STUBBLE_DARKENING * cut_fraction;
    instance.root_colour = mix(instance.root_colour, instance.tip_colour, 0.5 * cut_fraction);
  }
  if (placement.tint.a > 0.0) {
    // To tint a card's atlas colour, part of it moves into the instance's colours.
    var atlas_colour = vec3f(0.0);
    if (!is_blade) {
      let atlas_weight = sward_decode_card_attributes(instance.attributes).atlas_colour_weight;
      atlas_colour = layer.params.colours.atlas_green * (atlas_weight * placement.tint.a);
      instance.attributes = scale_atlas_colour_weight(instance.attributes, 1.0 - placement.tint.a);
    }
    let mean_luminance = SWARD_MEAN_LUMINANCE_OVER_TIP * sward_get_luminance(layer.params.colours.tip);
    instance.root_colour = sward_apply_tint(instance.root_colour + atlas_colour, mean_luminance, placement.tint);
    instance.tip_colour = sward_apply_tint(instance.tip_colour + atlas_colour, mean_luminance, placement.tint);
  }
  return instance;
}

// Returns a blade or a card at rest. `to_camera` is in local space.
fn create_grass(
  candidate: InstanceCandidate, layer_index: u32, hashes: InstanceHashes, lod: u32, lod_morph: f32, to_camera: vec3f
) -> SwardInstanceData {
  let layer = layers[layer_index];
  var instance: SwardInstanceData;
  var lod_leaf_fraction = 1.0;
  if (layer.form == SWARD_LAYER_FORM_BLADES) {
    instance = create_blade(candidate, layer, hashes, saturate(f32(lod) - 1.0 + lod_morph), to_camera);
    if (has_head(layer, candidate.placement, hashes)) {
      instance = add_head(instance, candidate.placement, layer, hashes, to_camera);
    }
  } else {
    instance = create_card(candidate, layer_index, hashes);
    // Up to LOD 2, a tuft's triangle count is proportional to its card count.
    let card_fractions = vec3f(layer.triangle_counts.xyz) / f32(layer.triangle_counts.z);
    lod_leaf_fraction = dot(get_lod_selector(lod), mix(card_fractions.xxyz, vec4f(card_fractions, 1.0), lod_morph));
  }
  instance = match_turf_colour(instance, candidate, layer, lod_leaf_fraction);
  instance = apply_relief(instance, candidate, layer);
  let width_variation = sward_get_variation(sward_get_random(hashes.shape, 3u), layer.width_jitter);
  instance.height_m *= layer.height_m * candidate.placement.local.height_scale;
  instance.side *= 0.5 * layer.width_m * width_variation * candidate.decimation.width_scale;
  instance.ground_normal = candidate.placement.terrain.normal;
  return apply_edits(instance, candidate.placement, layer);
}

// Returns a one-hot vector, which selects a component without a dynamic index.
fn get_lod_selector(lod: u32) -> vec4f {
  return vec4f(vec4u(lod) == vec4u(0u, 1u, 2u, 3u));
}

// Returns the instance without wind and trampling.
fn create_instance(
  candidate: InstanceCandidate, layer_index: u32, hashes: InstanceHashes, lod: u32
) -> SwardInstanceData {
  let layer = layers[layer_index];
  let placement = candidate.placement;
  let threshold_px = dot(get_lod_selector(lod).yzw, layer.lod_thresholds_px);
  let lod_morph = select(saturate((candidate.height_px / threshold_px - 1.0) * LOD_MORPH_GAIN), 1.0, lod == 0u);
  let to_camera = select(normalize(view.camera_position - placement.root), -view.forward, view.is_orthographic > 0.0);

  var instance: SwardInstanceData;
  if (layer.form == SWARD_LAYER_FORM_PROPS) {
    instance = create_prop(placement, layer, hashes);
  } else {
    let local_to_camera = transform_direction_to_local(placement, to_camera);
    instance = create_grass(candidate, layer_index, hashes, lod, lod_morph, local_to_camera);
  }
  instance.root = placement.root;
  instance.height_m *= sward_get_fade_height_scale(candidate.fade);
  instance.side *= candidate.fade;
  instance.lod_morph = lod_morph;
  instance.cloud_transmittance =
    sward_sample_cloud_transmittance(frame.clouds, noise, repeat_sampler, placement.root.xz, SWARD_POINT_FOOTPRINT);
  instance.root_offset_m = layer.root_depth_m + ROOT_DEPTH_PER_TEXEL * placement.terrain.texel_m;
  // Casters move away from the light, which prevents self-shadowing.
  if (view.shadow_texel_m > 0.0) {
    instance.root -= to_camera * (min(0.1 * instance.height_m, 0.06) + 1.5 * view.shadow_texel_m);
  }
  return instance;
}

struct GeneratedInstance {
  bits: SwardPackedInstance,
  // Zero if the view has no motion data.
  motion_bits: vec4u,
};

fn generate_instance(tile: SwardTile, block_index: u32, node_index: u32, lod: u32) -> GeneratedInstance {
  let layer = layers[tile.layer_index];
  var candidate = evaluate_candidate(tile, block_index, node_index);
  let placement = candidate.placement;
  let hashes = compute_instance_hashes(candidate.cell, layer.seed);
  if (frame.patterns.flags != 0u) { candidate = apply_patterns_to_candidate(candidate, layer, hashes); }
  var instance = create_instance(candidate, tile.layer_index, hashes, lod);

  let phase = sward_get_random(hashes.motion, 0u);
  var sway = layer.sway;
  if (frame.patterns.flags != 0u) {
    instance = apply_patterns(instance, candidate, layer, hashes);
    sway *= 1.0 - WET_SWAY_REDUCTION * placement.environment.wetness;
    instance = apply_local_wind(instance, placement, layer.form, phase, sway);
  }
  let rest_bend = instance.bend;
  instance.bend = sward_apply_wind(rest_bend, frame.wind.current, placement.environment.gust, phase, sway);
  var flattening = Flattening();
  if (frame.sparse_map.has_trampling != 0u) {
    flattening = compute_flattening(placement, layer.params.rules.interaction_weight, hashes.motion);
    instance = apply_flattening(instance, layer, flattening);
  }

  var result = GeneratedInstance(sward_pack_instance(instance), vec4u(0u));
  if (view.header.motion_row != 0u) {
    let wind = frame.wind.previous;
    let gust = sward_sample_gust(
      noise, repeat_sampler, wind, placement.root.xz, placement.environment.fine_brightness_noise, 0.0);
    let wind_bend = sward_apply_wind(rest_bend, wind, gust, phase, sway);
    let bend = mix(wind_bend, flattening.bend, flattening.previous_weight);
    let flutter = compute_prop_attributes(wind, gust, hashes.colour, 0.0).xy;
    let random = f32(sward_mix_bits(hashes.motion + 7u) >> 16u) / 65536.0;
    result.motion_bits = sward_pack_motion_data(SwardInstanceMotionData(bend, flutter, placement.up, random));
  }
  return result;
}
