// The wind model.

// Returns 0 between gusts and 1 within one. `static_noise` does not travel, so gust fronts change shape as they move.
fn sward_get_gust_strength(gust_noise: f32, static_noise: f32) -> f32 {
  return smoothstep(0.42, 1.12, gust_noise + 0.2 * static_noise);
}

// Returns a plant's bend along the wind, in radians. `phase` is a random value in [0, 1] for each plant.
fn sward_get_wind_bend(wind: SwardWind, gust: f32, phase: f32) -> f32 {
  let sway_phase_rad = wind.sway_phase_rad + phase * SWARD_TAU;
  let sway = sin(sway_phase_rad) + 0.3 * sin(2.0 * sway_phase_rad + phase * 44.0);
  return wind.steady_bend_rad + wind.gust_bend_rad * gust + wind.flutter_rad * sway * (0.5 + gust);
}
