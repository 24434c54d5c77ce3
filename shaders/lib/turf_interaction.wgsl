// Applies trampling and exclusions to the turf. They are finer than the baked turf, so each pixel samples them.

// Flattened leaves no longer shade each other, which multiplies the turf's colour by this.
const SWARD_FLATTENED_TURF_BRIGHTNESS = 1.3;
// The fraction of the bare ground between plants that they cover when flattened.
const SWARD_FLATTENED_TURF_COVER = 0.7;

fn sward_apply_turf_interaction(
  initial_overlay: SwardTurfOverlay, frame: SwardFrameUniforms, sparse_map: texture_2d<u32>, from_eye: vec3f,
  normal_y: f32
) -> SwardTurfOverlay {
  var overlay = initial_overlay;
  let trample = sward_sample_trampling(frame, sparse_map, from_eye, normal_y);
  let flatness = trample.flatness * frame.trample.turf_weight;
  var scale = 1.0 + SWARD_FLATTENED_TURF_COVER * flatness * (1.0 - overlay.opacity);
  if (frame.sparse_map.exclusion_level_count > 0u) {
    let distance_and_limit = sward_sample_exclusions(frame, sparse_map, from_eye);
    let pixel_m = frame.camera.pixel_m + length(from_eye) * frame.camera.pixel_slope;
    let edge_m = clamp(2.0 * pixel_m, SWARD_EXCLUSION_FADE_M, distance_and_limit.y);
    scale *= saturate(distance_and_limit.x / edge_m);
  }
  overlay.colour *= mix(vec3f(1.0), frame.trample.tint, trample.discolouration * frame.trample.turf_weight) *
                    (mix(1.0, SWARD_FLATTENED_TURF_BRIGHTNESS, flatness) * scale);
  overlay.opacity *= scale;
  return overlay;
}
