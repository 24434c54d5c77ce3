// The view direction, distance and pixel footprint of a point, for the main camera.

struct SwardViewMetrics {
  to_eye: vec3f,
  pixel_m: f32,
  // The distance that draw distances limit. On terrain it is horizontal, from the clipmap's centre.
  distance_m: f32,
  // From sward_get_sin_view_elevation().
  sin_view_elevation: f32,
};

fn sward_compute_view_metrics(frame: SwardFrameUniforms, from_eye: vec3f, normal: vec3f) -> SwardViewMetrics {
  let camera = frame.camera;
  let eye_distance_m = max(length(from_eye), 1e-4);
  let to_eye = select(camera.to_camera, from_eye / -eye_distance_m, camera.pixel_slope > 0.0);
  return SwardViewMetrics(to_eye, camera.pixel_m + eye_distance_m * camera.pixel_slope,
                          distance(from_eye.xz, frame.terrain_clipmap.centre),
                          sward_get_sin_view_elevation(dot(normal, to_eye), abs(to_eye.y)));
}

// Returns log2 of the geometric mean of a pixel's width and length on the ground, in metres.
fn sward_get_log2_footprint(pixel_m: f32, sin_above_ground: f32) -> f32 {
  return 0.5 * log2(pixel_m * pixel_m / max(sin_above_ground, 0.02));
}

// Returns the least footprint of the baked turf. It is continuous in the distance, so that levels meet without a seam.
fn sward_get_baked_log2_footprint(bake: SwardTurfBake, position: vec2f) -> f32 {
  return log2(max(0.6 * length(position) / SWARD_BAKE_RADIUS, 0.5 / bake.texels_per_m));
}
