// Evaluates the turf: the ground shading that replaces the plants that are not drawn. The canopy is a layer of leaves
// with an optical depth, as in Boulanger, Pattanaik and Bouatouch, "Rendering Grass in Real Time with Dynamic Lighting"
// (2009). The including module declares the uniform block `sward_turf_layers`, an array of SwardTurfLayer.

// The undergrowth's albedo over the layers' mean root colour.
const SWARD_UNDERGROWTH_BRIGHTNESS = 0.55;
// The opacity of fully mown stubble, and its albedo over that of the tips.
const SWARD_STUBBLE_OPACITY = 0.95;
const SWARD_STUBBLE_BRIGHTNESS = 0.76;

// What the turf composites over the ground's albedo.
struct SwardTurfOverlay {
  // Premultiplied by `opacity`.
  colour: vec3f,
  opacity: f32,
  // The weights of the lighting terms, times the fraction of `colour` that is leaves.
  leaf_weights: vec3f,
  is_edited: bool,
  // From sward_get_canopy_presence().
  presence: f32,
};

// Sums over the turf's layers.
struct SwardTurfSums {
  // These two are weighted by `undrawn_depth`, the optical depth that no instance represents.
  albedo: vec3f,
  leaf_weights: vec3f,
  undrawn_depth: f32,
  leaf_area: f32,
  // Weighted by `leaf_area`.
  root_colour: vec3f,
  optical_depth: f32,
  // The layer with the most leaf area at the point.
  dominant_leaf_area: f32,
  dominant_index: u32,
};

// Tests the rules that most often separate species, at a small fraction of the cost of applying all of them.
fn sward_may_turf_layer_grow(layer_index: u32, point: SwardTurfPoint) -> bool {
  let rules = sward_turf_layers[layer_index].params.rules;
  let environment = point.environment;
  let weight = sward_get_range_weight(environment.altitude_m, rules.min_altitude_m, rules.max_altitude_m, 1.0) *
               sward_get_range_weight(environment.macro_noise, rules.min_macro_noise, rules.max_macro_noise, 1.0) *
               (dot(point.splat, rules.splat_selector) + rules.splat_bias);
  return weight > 0.0 || rules.has_optional_rules == 0.0;
}

// A layer whose plants are all drawn adds only its leaf area, which shades the ground.
fn sward_add_turf_layer(
  previous_sums: SwardTurfSums, frame: SwardFrameUniforms, layer_index: u32, point: SwardTurfPoint
) -> SwardTurfSums {
  var sums = previous_sums;
  let local = sward_apply_rules(sward_turf_layers[layer_index].params.rules, point.environment, point.splat);
  let canopy = sward_turf_layers[layer_index].params.canopy;
  let lod = sward_turf_layers[layer_index].params.lod;
  let leaf_area = local.density * local.height_scale * canopy.side_area;
  if (leaf_area > sums.dominant_leaf_area) {
    sums.dominant_leaf_area = leaf_area;
    sums.dominant_index = layer_index;
  }
  sums.leaf_area += leaf_area;
  sums.root_colour += sward_turf_layers[layer_index].params.colours.root * leaf_area;
  var undrawn_fraction = 1.0;
  if (point.view.distance_m < lod.draw_distance_m) {
    let decimation = sward_compute_decimation(lod, point.view.pixel_m, point.view.sin_view_elevation, 2.0, 1.0);
    let distance_fade = sward_get_distance_fade(lod.draw_distance_m, lod.fade_fraction, point.view.distance_m);
    undrawn_fraction -= decimation.keep_fraction * decimation.width_scale * distance_fade;
  }
  if (undrawn_fraction > 0.001 && leaf_area > 0.0) {
    let params = sward_turf_layers[layer_index].params;
    let depth = sward_get_optical_depth(canopy, local, point.sin_above_ground);
    let shared_depth = depth * canopy.shared_depth_scale;
    let dryness = sward_get_visible_dryness(params.colours, local, shared_depth);
    let colours = sward_get_visible_colours(params, shared_depth, point.environment.edits.cut);
    let gradient =
      sward_compute_colour_gradient(frame, colours, point.environment, local, dryness, point.ground_colour);
    let undrawn_depth = depth * undrawn_fraction;
    sums.albedo += sward_get_canopy_albedo(params, gradient, local.dry_fraction, shared_depth) * undrawn_depth;
    sums.leaf_weights += vec3f(canopy.face_normal_weight, canopy.translucency, canopy.sheen) * undrawn_depth;
    sums.undrawn_depth += undrawn_depth;
    sums.optical_depth += depth;
  }
  return sums;
}

fn sward_sum_turf_layers(frame: SwardFrameUniforms, point: SwardTurfPoint) -> SwardTurfSums {
  var sums = SwardTurfSums();
  for (var i = 0u; i < frame.turf.layer_count; i++) {
    if (sward_may_turf_layer_grow(i, point)) { sums = sward_add_turf_layer(sums, frame, i, point); }
  }
  return sums;
}

// Tints `albedo` to the extent that the layer's instances are not drawn.
fn sward_apply_tint_layer(albedo: vec3f, layer: SwardTintLayer, point: SwardTurfPoint, curve_weights: vec3f) -> vec3f {
  let view = point.view;
  let environment = point.environment;
  let drawn_fraction =
    sward_get_distance_fade(layer.draw_distance_m, layer.fade_fraction, view.distance_m) *
    saturate(layer.decimation_pixel_m / view.pixel_m) *
    sward_get_grazing_keep_fraction(
      layer.grazing_pixel_m, layer.grazing_sin_elevation, layer.sparse_pixel_m, view.pixel_m, view.sin_view_elevation);
  let range_weight = sward_get_range_weight(
    environment.macro_noise, layer.min_macro_noise, layer.max_macro_noise, SWARD_NOISE_RANGE_GAIN);
  let density = range_weight * (1.0 - environment.winter) * (1.0 - environment.edits.cut);
  let visible_fraction = sward_evaluate_curve(layer.visible_fraction_curve, curve_weights);
  return mix(albedo, layer.colour, visible_fraction * density * (1.0 - drawn_fraction));
}

fn sward_apply_tint_layers(albedo: vec3f, turf: SwardTurfUniforms, point: SwardTurfPoint, optical_depth: f32) -> vec3f {
  if (turf.tint_layer_count == 0u) { return albedo; }
  let weights = sward_get_curve_weights(optical_depth);
  var tinted = albedo;
  for (var i = 0u; i < turf.tint_layer_count; i++) {
    tinted = sward_apply_tint_layer(tinted, sward_turf_layers[i].tint, point, weights);
  }
  return tinted;
}

// Composites the short leaves and clippings that mowing exposes, which no instance represents, over `background`.
fn sward_add_stubble(
  background: vec4f, frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, point: SwardTurfPoint,
  dominant_index: u32, tint: vec4f
) -> vec4f {
  let environment = point.environment;
  let edits = environment.edits;
  let dominant = sward_turf_layers[dominant_index].params;
  let stubs =
    sward_sample_stubble(frame, noise, repeat_sampler, point.noise_position, point.view, point.sin_above_ground);
  let paleness = 0.3 + 0.4 * environment.fine_brightness_noise;
  let leaf = mix(mix(dominant.colours.tip, dominant.colours.low_growth, paleness), dominant.colours.dry,
                 dominant.rules.dry_fraction + environment.dryness * dominant.rules.dry_patch_weight);
  let mean_albedo = leaf * (SWARD_STUBBLE_BRIGHTNESS * sward_get_variation(environment.fine_brightness_noise, 0.15));
  let albedo = sward_apply_weather(SwardColourGradient(mean_albedo, mean_albedo, 0.0, 1.0), frame, environment).tip;
  let coverage = max(environment.mask, edits.planted) * (1.0 - edits.removed) * frame.turf.opacity;
  let mown = edits.cut * saturate(1.0 - edits.cut_height_m / dominant.rules.height_m) * (1.0 - environment.winter);
  let stubble = vec4f(sward_apply_tint(albedo, sward_get_luminance(albedo), tint) * stubs, 1.0);
  return mix(background, stubble, SWARD_STUBBLE_OPACITY * mown * coverage);
}

// Gusts and edits are sampled at `from_eye`.
fn sward_evaluate_turf(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, edit_map: texture_2d<f32>,
  from_eye: vec3f, sampled_point: SwardTurfPoint
) -> SwardTurfOverlay {
  if (sward_is_bare(frame, sampled_point.environment.mask)) { return SwardTurfOverlay(); }
  var point = sampled_point;
  if (frame.wind.gust_sheen > 0.0) {
    point.environment.gust = sward_sample_gust(noise, repeat_sampler, frame.wind.current, from_eye.xz,
      point.environment.fine_brightness_noise, frame.wind.gust_mip_level + point.log2_footprint);
  }
  let edits = sward_sample_edits(frame, edit_map, repeat_sampler, from_eye, frame.surface.triangle_count != 0u);
  point.environment.edits = edits.values;
  var lay_brightness = 1.0;
  if (frame.patterns.flags != 0u) {
    let grooming = sward_sample_grooming(frame, edit_map, repeat_sampler, from_eye, frame.surface.triangle_count != 0u);
    let local_wind = sward_sample_local_wind(frame, from_eye, point.environment.fine_brightness_noise);
    point.environment =
      sward_apply_paint(frame, point.environment, point.splat, point.ground_colour, grooming.wetness, local_wind);
    let lay = sward_get_painted_lay(frame, point.splat) * (1.0 - grooming.lay_weight);
    lay_brightness = sward_get_lay_brightness(frame, lay, point.view.to_eye);
  }
  let sums = sward_sum_turf_layers(frame, point);

  // Below the canopy are its lowest, shaded leaves, or snow. `overlay` is premultiplied.
  let undergrowth = mix(sums.root_colour * (SWARD_UNDERGROWTH_BRIGHTNESS / max(sums.leaf_area, 1e-12)),
                        frame.season.snow_root_colour, point.environment.winter) *
                    sward_get_weather_tint(point.environment);
  let shade = frame.turf.shade * frame.turf.opacity;
  var overlay = vec4f(undergrowth, 1.0) * (shade - shade * exp2(-4.0 * sums.leaf_area));
  if (edits.values.cut + edits.tint.a > 0.0) {
    overlay = sward_add_stubble(overlay, frame, noise, repeat_sampler, point, sums.dominant_index, edits.tint);
  }
  var leaf_weights = vec3f(0.0);
  if (sums.undrawn_depth > 1e-6) {
    let opacity = (1.0 - exp(-sums.undrawn_depth)) * frame.turf.opacity;
    let detail = sward_sample_detail_noise(frame, noise, repeat_sampler, point.noise_position,
                                           point.environment.macro_brightness_noise, point.log2_footprint);
    var albedo = sums.albedo * (mix(detail, 1.0, point.detail_noise_fade) / sums.undrawn_depth);
    albedo = sward_apply_tint_layers(albedo, frame.turf, point, sums.optical_depth);
    if (edits.tint.a > 0.0) {
      let tip = sward_turf_layers[sums.dominant_index].params.colours.tip;
      albedo = sward_apply_tint(albedo, SWARD_MEAN_LUMINANCE_OVER_TIP * sward_get_luminance(tip), edits.tint);
    }
    overlay = mix(overlay, vec4f(albedo, 1.0), opacity);
    leaf_weights = sums.leaf_weights * (albedo.g * opacity / max(overlay.g * sums.undrawn_depth, 1e-12));
  }
  let is_edited = edits.values.cut + edits.values.removed + edits.values.planted + edits.tint.a > 0.0;
  let presence = sward_get_canopy_presence(frame.relief, point.environment.mask, edits.values);
  return SwardTurfOverlay(overlay.rgb * lay_brightness, overlay.a, leaf_weights, is_edited, presence);
}

// Distant texels of the baked turf are larger than the detail noise. Returns the fraction of that noise that the pixel
// applies instead of the bake, at a Chebyshev distance from the eye in texels of level 0.
fn sward_get_pixel_noise_weight(distance_texels: f32) -> f32 {
  return saturate(distance_texels * (2.0 / SWARD_BAKE_RADIUS) - 3.0);
}
