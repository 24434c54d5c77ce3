// Stochastic decimation. The CPU bounds each tile with these functions, the GPU applies them to each candidate, and the
// turf uses them to compensate for what is not drawn. Decimation with width compensation follows Cook, Halstead, Planck
// and Ryu, "Stochastic Simplification of Aggregate Detail" (2007).

// An instance starts to shrink when its rank exceeds this fraction of the highest rank that is drawn.
const SWARD_FADE_START: f32 = 0.72;
// The highest rank that is drawn, over the keep fraction. The surplus compensates for the shrinking instances.
const SWARD_FADE_MARGIN: f32 = 1.2;
// The keep fraction at which no instance shrinks.
const SWARD_FULL_KEEP_FRACTION: f32 = 1.16;
// An instance with this fade factor or a lower one is culled.
const SWARD_MIN_FADE: f32 = 0.06;

struct SwardDecimation {
  keep_fraction: f32,
  // Compensates for the removed instances.
  width_scale: f32,
  // The weight of the turf's colour in the instance's.
  turf_blend: f32,
};

// Returns the effective sine of the view elevation, from the sines above the ground's tangent plane and above the
// horizontal. A crest and the slope behind it keep part of the second, because rays leave their canopy early.
fn sward_get_sin_view_elevation(sin_above_ground: f32, sin_above_horizontal: f32) -> f32 {
  return max(sin_above_ground, sin_above_horizontal * saturate(0.7 + 0.9 * sin_above_horizontal));
}

// Returns the fraction of the leaf area that is drawn; the turf replaces the rest. The first three parameters are
// members of SwardLodParams.
fn sward_get_grazing_keep_fraction(
  grazing_pixel_m: f32, grazing_sin_elevation: f32, sparse_pixel_m: f32, pixel_m: f32, sin_view_elevation: f32
) -> f32 {
  let sparseness = pixel_m / sparse_pixel_m;
  let unoccluded = saturate(max(grazing_pixel_m / pixel_m, (sin_view_elevation + 0.02) / grazing_sin_elevation));
  return unoccluded / (1.0 + 0.22 * max(sparseness * sparseness - 1.0, 0.0));
}

// Returns a factor in [`min_scale`, 1] for the projected size. At grazing angles (`sin_view_elevation` below 0.48) only
// tips are visible, against other plants instead of the ground, so a coarser LOD is sufficient.
fn sward_get_grazing_lod_scale(sin_view_elevation: f32, min_scale: f32) -> f32 {
  return mix(min_scale, 1.0, saturate(3.3 * sin_view_elevation - 0.6));
}

// `max_keep_fraction` caps the keep fraction and `budget_fraction` scales it; the width compensates for both. The keep
// fraction is monotonic, as the CPU's bounds require: it falls with `pixel_m` and rises with `sin_view_elevation`.
fn sward_compute_decimation(
  lod: SwardLodParams, pixel_m: f32, sin_view_elevation: f32, max_keep_fraction: f32, budget_fraction: f32
) -> SwardDecimation {
  let grazing_scale = sward_get_grazing_lod_scale(sin_view_elevation, lod.grazing_decimation_scale);
  let relative_width = lod.decimation_pixel_m / pixel_m * grazing_scale;
  let compensated_fraction = min(relative_width, min(lod.max_keep_fraction, max_keep_fraction)) * budget_fraction;
  let turf_blend = smoothstep(1.0, 7.0, pixel_m / lod.turf_blend_pixel_m);
  let grazing_fraction = sward_get_grazing_keep_fraction(
    lod.grazing_pixel_m, lod.grazing_sin_elevation, lod.sparse_pixel_m, pixel_m, sin_view_elevation);
  let size_fade = saturate(2.0 * lod.cull_pixel_m / pixel_m - 1.0);
  let width_scale = clamp(1.0 / compensated_fraction, 1.0, lod.max_width_scale);
  return SwardDecimation(compensated_fraction * grazing_fraction * size_fade, width_scale, turf_blend);
}

// Falls from 1 to 0 over the last `fade_fraction` of `max_distance_m`.
fn sward_get_distance_fade(max_distance_m: f32, fade_fraction: f32, distance_m: f32) -> f32 {
  return saturate((max_distance_m - distance_m) / (max_distance_m * fade_fraction));
}

// Returns an upper bound on `keep_fraction` after the layer's distance fades, between two horizontal distances. It is
// exact if they are equal. Where one layer cross-fades into another, their weights sum to 1.
fn sward_apply_distance_fade(lod: SwardLodParams, keep_fraction: f32, min_distance_m: f32, max_distance_m: f32) -> f32 {
  let fade_out = sward_get_distance_fade(lod.draw_distance_m, lod.fade_fraction, min_distance_m);
  let weight = fade_out * (1.0 - sward_get_distance_fade(lod.start_distance_m, lod.fade_fraction, max_distance_m));
  return min(keep_fraction, max(1.0, SWARD_FULL_KEEP_FRACTION * weight)) * weight;
}

// Returns the cap on the keep fraction that widens casters to 1.5 shadow texels. `shadow_texel_m` is 0 in other views.
fn sward_get_max_caster_fraction(width_m: f32, shadow_texel_m: f32) -> f32 {
  return width_m / max(1.5 * shadow_texel_m, 1.0e-9);
}

// Returns `rank` divided by the local density. The instance exists if the result is below 1, and is drawn if it is
// below the keep fraction.
fn sward_get_normalized_rank(layer: SwardLayer, rank: f32, local: SwardLocalDensity) -> f32 {
  return rank * layer.max_density_scale / max(local.density, 1.0e-12);
}

// Shrinks the last 4 % of the instances, so that none pops when the density changes.
fn sward_get_density_fade(normalized_rank: f32) -> f32 {
  return saturate((1.0 - normalized_rank) * 25.0);
}

// Returns the height scale of a fading instance. Its width scale is `fade` itself.
fn sward_get_fade_height_scale(fade: f32) -> f32 {
  return fade * (2.0 - fade);
}
