// Evaluates bands, painted values and wind rings, for the shaders and for queries.

// The number of radians of a wave across a ring's width.
const SWARD_RING_WAVE_NUMBER: f32 = 4.5;

// Returns the length of the bands between the periods 0 and `periods`.
fn sward_integrate_bands(duty: f32, periods: f32) -> f32 {
  return floor(periods) * duty + min(periods - floor(periods), duty);
}

// Returns the fraction of an interval around `position` that is in a band. The interval is `width` periods wide.
fn sward_get_band_coverage(bands: SwardBands, position: vec2f, width: f32) -> f32 {
  let periods = dot(position, bands.periods_per_m) + bands.phase;
  let centre = periods - floor(periods);
  let half_width = max(0.5 * width, 1.0e-4);
  let covered = sward_integrate_bands(bands.duty, centre + half_width) -
                sward_integrate_bands(bands.duty, centre - half_width);
  return saturate(covered / (2.0 * half_width));
}

// Returns the factor on the density at `position`: 0 between rows and in tramlines, for an `interaction_weight` of 1.
fn sward_get_row_density(
  row_gaps: SwardBands, left_tramlines: SwardBands, right_tramlines: SwardBands, position: vec2f,
  interaction_weight: f32
) -> f32 {
  let gap = sward_get_band_coverage(row_gaps, position, 0.0) + sward_get_band_coverage(left_tramlines, position, 0.0) +
            sward_get_band_coverage(right_tramlines, position, 0.0);
  return 1.0 - interaction_weight * smoothstep(0.1, 0.9, gap);
}

fn sward_get_painted_value(value: SwardPaintedValue, splat: vec4f) -> f32 {
  return dot(splat, value.weights) + value.bias;
}

// Returns the outward bend in radians, divided by the distance, at `offset` from a ring's centre. `turbulence` is a
// noise in [0, 1] that breaks up the waves.
fn sward_get_ring_bend_per_m(ring: SwardWindRing, offset: vec3f, turbulence: f32) -> f32 {
  let distance_m = sqrt(dot(offset, offset));
  let across = (distance_m - ring.radius_m) * ring.inverse_width;
  let wave = cos(across * SWARD_RING_WAVE_NUMBER - ring.wave_phase_rad + 3.0 * (turbulence - 0.5));
  return ring.bend_rad * exp(-across * across) * mix(1.0, wave, ring.wave_weight) /
         max(distance_m, 0.4 * ring.radius_m + 1.0e-3);
}
