// The distributions of plant shapes. The GPU samples them for instances, and the CPU for canopy statistics and queries.

// The mean fraction of a dry-tipped blade that appears dry.
const SWARD_DRY_TIP_VISIBLE_FRACTION: f32 = 0.25;
// The amplitude of the relief's broad swells over that of its hummocks.
const SWARD_BROAD_RELIEF_WEIGHT: f32 = 0.5;
// A stem is stiffer than a leaf, so it has this fraction of the leaf's bend at rest.
const SWARD_STEM_BEND_SCALE: f32 = 0.6;
// The sun's visibility at the top of a canopy without hummocks.
const SWARD_FLAT_CANOPY_VISIBILITY: f32 = 0.72;
// The limit on the sine of a prop's tilt.
const SWARD_MAX_SIN_PROP_TILT: f32 = 0.95;

struct SwardPropPose {
  height_m: f32,
  scale_xz: f32,
  yaw_rad: f32,
  // The horizontal components of its unit up axis.
  up_x: f32,
  up_z: f32,
};

// `normal_x` and `normal_z` are components of the ground's normal.
fn sward_compute_prop_pose(
  layer: SwardLayer, local: SwardLocalDensity, shape_hash: u32, normal_x: f32, normal_z: f32
) -> SwardPropPose {
  let height_variation = sward_get_variation(sward_get_random(shape_hash, 0u), layer.height_jitter);
  let height_m = layer.height_m * local.height_scale * height_variation;
  let scale_xz = height_m * sward_get_variation(sward_get_random(shape_hash, 3u), layer.width_jitter);
  let yaw_rad = SWARD_TAU * sward_get_random(shape_hash, 1u);
  let sin_lean = sin(layer.lean_rad * sward_get_random(shape_hash, 2u));
  let up_x = normal_x * layer.normal_alignment + sin_lean * cos(7.0 * yaw_rad);
  let up_z = normal_z * layer.normal_alignment + sin_lean * sin(7.0 * yaw_rad);
  let tilt_scale = SWARD_MAX_SIN_PROP_TILT / max(sqrt(up_x * up_x + up_z * up_z), SWARD_MAX_SIN_PROP_TILT);
  return SwardPropPose(height_m, scale_xz, yaw_rad, up_x * tilt_scale, up_z * tilt_scale);
}

// Returns an upper bound on the radius of a layer's footprints.
fn sward_get_max_footprint_radius(layer: SwardLayer) -> f32 {
  return 2.0 * layer.exclusion_radius * layer.max_height_m * (1.0 + layer.width_jitter);
}

// Returns a plant's height over the local mean. `clump_distance` is 0 at the clump's centre and 1 at its edge.
fn sward_get_relative_height(layer: SwardLayer, clump_random: f32, clump_distance: f32, plant_random: f32) -> f32 {
  let dome = (1.0 - layer.clump_dome * clump_distance) / (1.0 - 0.4 * layer.clump_dome);
  let clump_variation = sward_get_variation(clump_random, layer.clump_height_variation);
  return clump_variation * dome * sward_get_variation(plant_random, layer.height_jitter);
}

// Returns the position of a blade's tip on the root-to-tip gradient. Tall blades shade short ones.
fn sward_get_tip_gradient_position(relative_height: f32) -> f32 {
  return 0.85 * relative_height;
}

// Returns a blade's relative width at `length_fraction`, which is 0 at the root and 1 at the tip.
fn sward_get_blade_width(fullness: f32, length_fraction: f32) -> f32 {
  return 1.0 - length_fraction * mix(1.0, length_fraction * length_fraction, fullness);
}

// Returns a blade's bend without wind, in radians. Most blades are nearly straight, and a few arch over.
fn sward_get_rest_bend(lean_rad: f32, random: f32) -> f32 {
  return lean_rad * (0.2 + 2.4 * random * random);
}

// Returns the factor that limits a bend, so that the tip stays above the root under any load.
fn sward_get_bend_limit_scale(bend_squared: f32) -> f32 {
  return 1.0 / sqrt(1.0 + bend_squared / 3.6);
}

// Returns the tangent's angle from the up axis at `length_fraction`. Its mean over the length is 0.8 * `bend_rad`.
fn sward_get_arc_angle(bend_rad: f32, length_fraction: f32) -> f32 {
  return bend_rad * (0.3 + length_fraction);
}
