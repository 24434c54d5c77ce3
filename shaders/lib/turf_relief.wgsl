// Applies the canopy's relief to the turf, and its shadow to the bare ground beside it.

// Returns the density at which the first layer would grow at `point` without the mask, the edits and the noise.
fn sward_get_potential_density(point: SwardTurfPoint) -> f32 {
  let environment = point.environment;
  let unmasked = SwardEnvironmentSample(1.0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.0, environment.altitude_m, environment.normal_y,
                                        1.0, 0.0, SwardEditValues(), 0.0, 0.0, 0.0);
  return saturate(sward_apply_rules(sward_turf_layers[0].params.rules, unmasked, point.splat).density);
}

fn sward_apply_turf_relief(
  initial_overlay: SwardTurfOverlay, frame: SwardFrameUniforms, noise: texture_2d<f32>, masks: texture_2d<f32>,
  edit_map: texture_2d<f32>, repeat_sampler: sampler, from_eye: vec3f, point: SwardTurfPoint
) -> SwardTurfOverlay {
  var overlay = initial_overlay;
  if (frame.relief.is_enabled == 0u) { return overlay; }
  let relief_point =
    SwardReliefPoint(from_eye, point.noise_position, point.environment.macro_brightness_noise, point.log2_footprint);
  let relief = sward_sample_relief(frame, noise, masks, edit_map, repeat_sampler, relief_point, overlay.presence);
  let visibility = sward_get_relief_visibility(relief, relief.top_height);
  overlay.colour *= sward_get_relief_factor(frame.relief, visibility);
  if (overlay.presence < 1.0) {
    let shadow = frame.relief.ground_shadow * saturate(relief.shadow_height * SWARD_RELIEF_PENUMBRA_GAIN);
    let weight = (1.0 - overlay.presence) * sward_get_potential_density(point) * frame.turf.opacity;
    overlay.opacity = mix(overlay.opacity, 1.0, shadow * weight);
  }
  return overlay;
}
