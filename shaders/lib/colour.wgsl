// A layer's colours at a point, for its instances and for the turf.

// A dry plant's root takes this weight of the dry colour, at this brightness.
const SWARD_DRY_ROOT_WEIGHT = 0.8;
const SWARD_DRY_ROOT_BRIGHTNESS = 0.4;
// The hue that a gust adds, as it exposes the blades' paler undersides.
const SWARD_GUST_SHEEN_COLOUR = vec3f(0.95, 0.8, 0.7);
// The fraction of the root's occlusion that snow removes.
const SWARD_SNOW_OCCLUSION_REDUCTION = 0.6;
// The mean luminance of a layer's plants over that of its tip colour.
const SWARD_MEAN_LUMINANCE_OVER_TIP = 0.7;

// The albedo at gradient position t is mix(root, tip, t), plus the atlas's colour times
// atlas_colour_weight * mix(root_shade, 1, t).
struct SwardColourGradient {
  root: vec3f,
  tip: vec3f,
  atlas_colour_weight: f32,
  root_shade: f32,
};

fn sward_get_luminance(colour: vec3f) -> f32 {
  return dot(colour, vec3f(0.2126, 0.7152, 0.0722));
}

// The result is linear in `dryness`, so the mean gradient of many plants is the gradient of their mean dryness.
fn sward_compute_colour_gradient(
  frame: SwardFrameUniforms, colours: SwardLayerColours, environment: SwardEnvironmentSample, local: SwardLocalDensity,
  dryness: f32, ground_colour: vec3f
) -> SwardColourGradient {
  let growth_deficit = 1.0 - environment.growth;
  let paleness = mix(environment.fine_brightness_noise, growth_deficit, colours.low_growth_weight);
  let green_tip = mix(colours.tip, colours.low_growth, paleness);
  let green_root = mix(colours.root, green_tip, growth_deficit * colours.low_growth_root_lift);
  var root = mix(green_root, colours.dry * SWARD_DRY_ROOT_BRIGHTNESS, dryness * SWARD_DRY_ROOT_WEIGHT);
  var tip = mix(green_tip, colours.dry, dryness);
  tip += SWARD_GUST_SHEEN_COLOUR * (environment.gust * frame.wind.gust_sheen * sward_get_luminance(green_tip));

  var atlas_weight = colours.atlas_colour_weight;
  if (atlas_weight + colours.ground_tint > 0.0) {
    let ground_hue = ground_colour * (colours.ground_tint / max(sward_get_luminance(ground_colour), 1e-4));
    let untinted = 1.0 - colours.ground_tint;
    let atlas_luminance = atlas_weight * colours.atlas_luminance;
    root = (root * untinted + ground_hue * sward_get_luminance(root)) * (1.0 - atlas_weight) +
           ground_hue * atlas_luminance;
    tip = (tip * untinted + ground_hue * sward_get_luminance(tip)) * (1.0 - atlas_weight) +
          ground_hue * atlas_luminance;
    atlas_weight *= untinted;
  }

  var brightness = colours.brightness *
                   sward_get_variation(environment.fine_brightness_noise, colours.fine_brightness_variation) *
                   sward_get_variation(environment.macro_brightness_noise, colours.macro_brightness_variation);
  let closure = saturate(local.density * local.height_scale);
  var occlusion = colours.occlusion * mix(colours.sparse_occlusion_scale, 1.0, closure);
  if (environment.winter > 0.0) {
    root = mix(root * brightness, frame.season.snow_root_colour, environment.winter);
    tip = mix(tip * brightness, frame.season.snow_tip_colour, environment.winter);
    atlas_weight *= brightness * (1.0 - environment.winter);
    occlusion *= 1.0 - SWARD_SNOW_OCCLUSION_REDUCTION * environment.winter;
    brightness = 1.0;
  }
  let gradient = SwardColourGradient(
    root * (brightness - brightness * occlusion), tip * brightness, atlas_weight * brightness, 1.0 - occlusion);
  return sward_apply_weather(gradient, frame, environment);
}

// `tint` holds the square root of a colour premultiplied by its weight, and that weight. The result keeps the luminance
// of `albedo` relative to `mean_luminance`.
fn sward_apply_tint(albedo: vec3f, mean_luminance: f32, tint: vec4f) -> vec3f {
  let relative_luminance = min(sward_get_luminance(albedo) / max(mean_luminance, 1e-4), 1.5);
  return albedo * (1.0 - tint.a) + tint.rgb * tint.rgb * (relative_luminance / max(tint.a, 1e-4));
}
