// Applies a layer's placement rules to the environment at a point.

// The gain of the soft edges of the dryness and macro noise ranges.
const SWARD_NOISE_RANGE_GAIN: f32 = 5.0;
// The height scale where the terrain's mask approaches 0.
const SWARD_MASK_EDGE_HEIGHT_SCALE: f32 = 0.55;

// The edits at a point. `cut`, `removed` and `planted` are weights in [0, 1].
struct SwardEditValues {
  cut: f32,
  cut_height_m: f32,
  removed: f32,
  planted: f32,
};

// The channels of the three noise samples at a point, each uniform in [0, 1].
struct SwardNoiseValues {
  fine_growth: f32,
  fine_brightness: f32,
  fine_dryness: f32,
  snow_cluster: f32,
  coarse_growth: f32,
  coarse_dryness: f32,
  coarse_distribution: f32,
  macro_dryness: f32,
  macro_brightness: f32,
};

// All members but `altitude_m`, `normal_y`, `edits` and `brightness_offset` are in [0, 1].
struct SwardEnvironmentSample {
  growth: f32,
  dryness: f32,
  fine_brightness_noise: f32,
  macro_brightness_noise: f32,
  macro_noise: f32,
  snow_cluster_noise: f32,
  gust: f32,
  altitude_m: f32,
  normal_y: f32,
  mask: f32,
  winter: f32,
  edits: SwardEditValues,
  // The fraction of the height that the splat map removes, and the fraction of brightness that is added.
  height_reduction: f32,
  brightness_offset: f32,
  wetness: f32,
};

struct SwardLocalDensity {
  // Factors on the layer's density and height.
  density: f32,
  height_scale: f32,
  dry_fraction: f32,
};

// Returns the environment that the noise alone defines: no wind, and horizontal, unmasked, unedited ground.
fn sward_get_base_environment(season: SwardSeasonUniforms, noise: SwardNoiseValues) -> SwardEnvironmentSample {
  let growth = saturate(season.growth_bias + season.fine_growth_scale * noise.fine_growth +
                        season.coarse_growth_scale * noise.coarse_growth);
  let dryness_noise = 2.0 * noise.coarse_dryness + 1.2 * noise.fine_dryness + 0.8 * noise.macro_dryness;
  let macro_noise = smoothstep(0.0, 1.0, 0.6 * noise.coarse_distribution + 0.4 * noise.snow_cluster);
  return SwardEnvironmentSample(
    growth, saturate(dryness_noise + season.dryness_bias), noise.fine_brightness, noise.macro_brightness, macro_noise,
    noise.snow_cluster, 0.0, 0.0, 1.0, 1.0, season.winter, SwardEditValues(0.0, 0.0, 0.0, 0.0), 0.0, 0.0, 0.0);
}

// Returns 0 outside [`min_value`, `max_value`], and rises to 1 over a distance of 1 / `gain` inside.
fn sward_get_range_weight(value: f32, min_value: f32, max_value: f32, gain: f32) -> f32 {
  return saturate(min(value - min_value, max_value - value) * gain);
}

// `splat` and `dry_splat` are the weights of the channels that `rules` selects.
fn sward_compute_local_density(
  rules: SwardPlacementRules, environment: SwardEnvironmentSample, splat: f32, dry_splat: f32
) -> SwardLocalDensity {
  let edits: SwardEditValues = environment.edits;
  let planted = edits.planted * rules.interaction_weight;
  let growth_weight = saturate((environment.growth - rules.min_growth) * rules.growth_gain);
  var density: f32 = mix(rules.low_growth_density, 1.0, growth_weight);
  density *= saturate((environment.growth - rules.bare_growth) * 50.0);
  density = max(density * environment.mask, planted);
  density *= saturate((environment.normal_y - rules.min_normal_y) * rules.min_normal_y_gain);
  var dry_fraction: f32 = rules.dry_fraction + environment.dryness * rules.dry_patch_weight;
  if (rules.has_optional_rules > 0.0) {
    let altitude_m = environment.altitude_m;
    let gain = SWARD_NOISE_RANGE_GAIN;
    let slope_weight = saturate((rules.max_normal_y - environment.normal_y) * rules.max_normal_y_gain);
    density *= slope_weight * (splat + rules.splat_bias);
    density *= sward_get_range_weight(altitude_m, rules.min_altitude_m, rules.max_altitude_m, rules.altitude_gain);
    density *= sward_get_range_weight(environment.dryness, rules.min_dryness, rules.max_dryness, gain);
    density *= sward_get_range_weight(environment.macro_noise, rules.min_macro_noise, rules.max_macro_noise, gain);
    let cluster = saturate((environment.snow_cluster_noise - rules.snow_cluster_threshold) * rules.snow_cluster_gain);
    density *= mix(1.0, mix(1.0 - rules.snow_cluster_amount, rules.snow_cluster_density, cluster), environment.winter);
    dry_fraction += dry_splat + saturate((altitude_m - rules.dry_altitude_m) * rules.dry_altitude_gain);
  }
  var height_scale: f32 = sward_get_variation(environment.growth, rules.growth_height_variation);
  height_scale *= mix(SWARD_MASK_EDGE_HEIGHT_SCALE, 1.0, max(environment.mask, planted));
  height_scale *= 1.0 - environment.height_reduction * rules.interaction_weight;
  if (edits.cut + edits.removed > 0.0) {
    let above_cut = saturate(1.0 - edits.cut_height_m / (height_scale * rules.height_m));
    let cut_fraction = edits.cut * rules.interaction_weight * above_cut;
    let removed_by_cut = rules.is_removed_by_cut * saturate(3.0 * cut_fraction);
    density *= (1.0 - edits.removed * rules.interaction_weight) * (1.0 - removed_by_cut);
    height_scale *= 1.0 - cut_fraction * (1.0 - rules.is_removed_by_cut);
  }
  return SwardLocalDensity(density, height_scale, min(dry_fraction, 1.0));
}
