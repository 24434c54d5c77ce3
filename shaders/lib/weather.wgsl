// Painted brightness, wetness and frost, which change the colours of instances and of the turf alike.

// Multiplies the albedo of a soaked leaf, whose film of water traps light.
const SWARD_WET_TINT = vec3f(0.5, 0.62, 0.5);
// The sky's reflection in soaked tips, which is added to their albedo.
const SWARD_WET_REFLECTION = vec3f(0.02, 0.026, 0.034);
// The frost on a root, over that on a tip.
const SWARD_ROOT_FROST = 0.22;
// Leaves that local wind turns over are brighter by this fraction for each radian.
const SWARD_LOCAL_WIND_BRIGHTNESS = 0.45;

// Adds the splat map's values, the wetness and the local wind's brightness to an environment.
fn sward_apply_paint(
  frame: SwardFrameUniforms, initial: SwardEnvironmentSample, splat: vec4f, ground_colour: vec3f, edited_wetness: f32,
  local_wind: vec3f
) -> SwardEnvironmentSample {
  var environment = initial;
  let ground_value = frame.patterns.brightness_offset.ground_weight * sqrt(sward_get_luminance(ground_colour));
  let brightness = 1.0 + sward_get_painted_value(frame.patterns.brightness_offset, splat) + ground_value;
  environment.brightness_offset = brightness * (1.0 + SWARD_LOCAL_WIND_BRIGHTNESS * min(length(local_wind), 1.5)) - 1.0;
  environment.height_reduction = sward_get_painted_value(frame.patterns.height_reduction, splat);
  environment.wetness = mix(saturate(sward_get_painted_value(frame.patterns.wetness, splat)), 1.0, edited_wetness);
  return environment;
}

// Returns the factor that painted brightness and wetness apply to an albedo.
fn sward_get_weather_tint(environment: SwardEnvironmentSample) -> vec3f {
  return mix(vec3f(1.0), SWARD_WET_TINT, environment.wetness) * (1.0 + environment.brightness_offset);
}

// Frost is heavier in patches, and water melts it.
fn sward_get_frost(frame: SwardFrameUniforms, environment: SwardEnvironmentSample) -> f32 {
  let patch_weight = sward_get_variation(environment.fine_brightness_noise, 0.4 - 0.3 * frame.patterns.frost);
  return saturate(frame.patterns.frost * patch_weight) * (1.0 - environment.wetness);
}

fn sward_apply_weather(
  initial: SwardColourGradient, frame: SwardFrameUniforms, environment: SwardEnvironmentSample
) -> SwardColourGradient {
  if (frame.patterns.flags == 0u) { return initial; }
  let tint = sward_get_weather_tint(environment);
  let frost = sward_get_frost(frame, environment);
  let root = mix(initial.root * tint, frame.patterns.frost_colour, frost * SWARD_ROOT_FROST);
  let tip = mix(initial.tip * tint + SWARD_WET_REFLECTION * environment.wetness, frame.patterns.frost_colour, frost);
  return SwardColourGradient(root, tip, initial.atlas_colour_weight * tint.g * (1.0 - frost), initial.root_shade);
}
