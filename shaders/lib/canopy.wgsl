// The mean appearance of a layer's plants, as a function of optical depth.

// Returns the mean number of leaves that a view ray intersects before the ground.
fn sward_get_optical_depth(canopy: SwardCanopyParams, local: SwardLocalDensity, sin_above_ground: f32) -> f32 {
  let side_depth = canopy.side_area / max(sin_above_ground, 0.003);
  let cos_squared = max(1.0 - sin_above_ground * sin_above_ground, 0.0);
  return local.density * local.height_scale *
         sqrt(side_depth * side_depth * cos_squared + canopy.top_area * canopy.top_area);
}

// Returns the position of `optical_depth` in each of the intervals between the knots at 0, 3, 15 and about 300.
fn sward_get_curve_weights(optical_depth: f32) -> vec3f {
  return saturate((vec3f(log2(1.0 + optical_depth)) - vec3f(0.0, 2.0, 4.0)) * vec3f(0.5, 0.5, 0.23));
}

// `curve` holds the value at depth 0 and the increment over each interval.
fn sward_evaluate_curve(curve: vec4f, weights: vec3f) -> f32 {
  return curve.x + dot(weights, curve.yzw);
}

// Returns the apparent dryness. Dry tips count for more at a higher optical depth, where only tips are visible.
fn sward_get_visible_dryness(colours: SwardLayerColours, local: SwardLocalDensity, optical_depth: f32) -> f32 {
  return mix(local.dry_fraction, 1.0, colours.dry_tip_fraction * min(0.8 + 0.08 * optical_depth, 1.6));
}

// Returns `colours` for a canopy whose visible area is `head_fraction` heads.
fn sward_mix_head_colour(colours: SwardLayerColours, head_fraction: f32) -> SwardLayerColours {
  var mixed = colours;
  mixed.root = mix(colours.root, colours.head, head_fraction);
  mixed.tip = mix(colours.tip, colours.head, head_fraction);
  mixed.low_growth = mix(colours.low_growth, colours.head, head_fraction);
  mixed.dry = mix(colours.dry, colours.head, head_fraction);
  return mixed;
}

// Returns the layer's colours with those of the heads that are visible at `optical_depth`. `cut` removes heads.
fn sward_get_visible_colours(params: SwardLayerParams, optical_depth: f32, cut: f32) -> SwardLayerColours {
  if (params.canopy.visible_head_curve.x == 0.0) { return params.colours; }
  let head_fraction = sward_evaluate_curve(params.canopy.visible_head_curve, sward_get_curve_weights(optical_depth));
  return sward_mix_head_colour(params.colours, head_fraction * (1.0 - cut * params.rules.interaction_weight));
}

// Returns the mean visible albedo, which moves towards the tip colour as `optical_depth` rises.
fn sward_get_canopy_albedo(
  params: SwardLayerParams, gradient: SwardColourGradient, dry_fraction: f32, optical_depth: f32
) -> vec3f {
  let position = sward_evaluate_curve(params.canopy.visible_gradient_curve, sward_get_curve_weights(optical_depth));
  // The tallest blades extrapolate beyond the tip colour.
  var albedo = max(mix(gradient.root, gradient.tip, position), vec3f(0.0));
  if (params.colours.atlas_colour_weight > 0.0) {
    let atlas_colour = mix(params.colours.atlas_green, params.colours.atlas_dry, dry_fraction);
    albedo += atlas_colour * (gradient.atlas_colour_weight * mix(gradient.root_shade, 1.0, position));
  }
  return albedo;
}

// `splat` holds the terrain's four splat weights.
fn sward_apply_rules(
  rules: SwardPlacementRules, environment: SwardEnvironmentSample, splat: vec4f
) -> SwardLocalDensity {
  return sward_compute_local_density(
    rules, environment, dot(splat, rules.splat_selector), dot(splat, rules.dry_splat_selector));
}
