// Samples gusts from the noise texture, and applies the wind to a plant.

// The lateral sway's amplitude over the sway along the wind.
const SWARD_LATERAL_SWAY = 0.35;

// Returns the gust strength in [0, 1]. `static_noise` is the environment's `fine_brightness_noise`.
fn sward_sample_gust(
  noise: texture_2d<f32>, repeat_sampler: sampler, wind: SwardWind, position: vec2f, static_noise: f32, mip_level: f32
) -> f32 {
  let uv = vec2f(dot(position, wind.u_axis), dot(position, wind.v_axis)) + wind.uv_offset;
  return sward_get_gust_strength(sward_sample_noise_at(noise, repeat_sampler, uv, mip_level).a, static_noise);
}

// Returns a plant's total bend. `sway` is its layer's response to the wind.
fn sward_apply_wind(rest_bend: vec2f, wind: SwardWind, gust: f32, phase: f32, sway: f32) -> vec2f {
  let lateral_rad = SWARD_LATERAL_SWAY * wind.flutter_rad * sin(wind.sway_phase_rad + phase * 19.0);
  let lateral_bend = sward_get_perpendicular(wind.direction) * lateral_rad;
  let bend = rest_bend + (wind.direction * sward_get_wind_bend(wind, gust, phase) + lateral_bend) * sway;
  return bend * sward_get_bend_limit_scale(dot(bend, bend));
}

// Implements sward_wind(): returns the bend towards x and z in radians, and the gust strength.
fn sward_sample_wind(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, host_from_eye: vec3f, phase: f32
) -> vec3f {
  let from_eye = sward_transform_offset_to_field(frame.host_from_field, host_from_eye);
  let position = from_eye.xz;
  let texels = sward_sample_noises(frame.noise, noise, repeat_sampler, position, SWARD_POINT_FOOTPRINT);
  let wind = frame.wind.current;
  let gust = sward_sample_gust(noise, repeat_sampler, wind, position, texels.fine_texel.g, 0.0);
  let bend = wind.direction * sward_get_wind_bend(wind, gust, phase) +
             sward_sample_local_wind(frame, from_eye, texels.fine_texel.g).xz;
  return vec3f(bend * sward_get_bend_limit_scale(dot(bend, bend)), gust);
}
