// The horizon map: for each direction from the eye and each distance, the steepest slope of a view ray that nearer
// terrain blocks.

const NO_HORIZON_SLOPE = -1.0e9;

// Returns the height of the cell's lowest corner relative to the eye, which is a lower bound on the drawn terrain.
fn get_min_terrain_height(position: vec2f) -> f32 {
  let level = sward_select_clipmap_level(frame.terrain_clipmap, position).index;
  if (level >= frame.terrain_clipmap.height_level_count) { return SWARD_NODATA_HEIGHT; }
  let texel = sward_get_clipmap_texel(frame.terrain_clipmap, position, level);
  return sward_get_min_component(sward_load_cell_heights(height_clipmap, texel, level)) - frame.camera.altitude_m;
}

// Returns the slope from the eye to the terrain at one step of one ray. The map is the running maximum along the ray.
fn compute_terrain_slope(ray_index: u32, step_index: u32) -> f32 {
  let angle_rad = f32(ray_index) * (SWARD_TAU / f32(SWARD_HORIZON_RAYS));
  let distance_m = SWARD_HORIZON_MIN_DISTANCE_M * exp2(f32(step_index) / view.horizon_steps_per_octave);
  let height_m = get_min_terrain_height(vec2f(cos(angle_rad), sin(angle_rad)) * distance_m);
  return max((height_m - SWARD_HORIZON_MARGIN_M - SWARD_HORIZON_MARGIN_PER_M * distance_m) / distance_m,
             NO_HORIZON_SLOPE);
}

// The terrain occludes nothing from an eye below it.
fn is_eye_above_terrain() -> bool {
  return get_min_terrain_height(vec2f(0.0)) < 0.0;
}

// The map has a row for each ray, and holds the bits of floats, because WebGL 2 cannot always render to those.
fn load_horizon_slope(ray_index: u32, step_index: u32) -> f32 {
  return bitcast<f32>(textureLoad(horizon_map, vec2u(step_index, ray_index % SWARD_HORIZON_RAYS), 0).x);
}

// Tests an upright cylinder whose base is at `root`.
fn is_below_horizon(root: vec3f, height_m: f32, radius_m: f32) -> bool {
  let distance_m = length(root.xz);
  if (view.horizon_steps_per_octave == 0.0 || distance_m < 2.0 * SWARD_HORIZON_MIN_DISTANCE_M + 8.0 * radius_m) {
    return false;
  }
  let octaves = log2((distance_m - radius_m) / SWARD_HORIZON_MIN_DISTANCE_M);
  let step_index = min(u32(octaves * view.horizon_steps_per_octave), SWARD_HORIZON_STEPS - 1u);
  let rays_per_rad = f32(SWARD_HORIZON_RAYS) / SWARD_TAU;
  let centre_ray = (atan2(root.z, root.x) + SWARD_TAU) * rays_per_rad;
  let radius_rays = radius_m / distance_m * rays_per_rad;
  let top_m = root.y + height_m;
  let slope = max(top_m / (distance_m - radius_m), top_m / (distance_m + radius_m));
  for (var ray_index = u32(centre_ray - radius_rays); ray_index <= u32(centre_ray + radius_rays) + 1u; ray_index++) {
    if (load_horizon_slope(ray_index, step_index) < slope) { return false; }
  }
  return true;
}
