// The uniforms of what people and weather do to a field: lay, rows, painted values, markings and local wind.

// Bits of SwardPatternUniforms.flags.
const SWARD_HAS_LAY: u32 = 1u;
const SWARD_HAS_GROOMING_EDITS: u32 = 2u;
const SWARD_HAS_ROWS: u32 = 4u;
const SWARD_HAS_MARKINGS: u32 = 8u;
const SWARD_HAS_STUBBLE: u32 = 16u;
// Painted values, wetness, frost or a load of snow.
const SWARD_HAS_WEATHER: u32 = 32u;
const SWARD_HAS_LOCAL_WIND: u32 = 64u;
// The features that are finer than the baked turf.
const SWARD_PIXEL_PATTERNS: u32 = 31u;

const SWARD_WIND_SOURCE_SLOTS: u32 = 8u;

// Parallel bands. A position is in one if fract(dot(position, periods_per_m) + phase) < duty.
struct SwardBands {
  periods_per_m: vec2f,
  phase: f32,
  duty: f32,
};

// A value that the splat map paints: dot(splat, weights) + bias.
struct SwardPaintedValue {
  weights: vec4f,
  bias: f32,
  // The weight of the square root of the ground colour's luminance. Only brightness has one.
  ground_weight: f32,
};

// Each marking is relative to SwardPatternUniforms.marking_origin.
struct SwardMarkingData {
  // The square root of the paint's albedo.
  colour: vec3f,
  half_width_m: f32,
  // A line's midpoint and direction, or an arc's centre and the direction to its midpoint.
  centre: vec2f,
  axis: vec2f,
  // 0 for a line.
  radius_m: f32,
  // A line's half length in metres, or the cosine of half of an arc's angle.
  extent: f32,
};

// A ring of radial wind.
struct SwardWindRing {
  centre: vec3f,
  // 0 in an unused slot.
  bend_rad: f32,
  radius_m: f32,
  inverse_width: f32,
  // The weight and the phase of the waves that travel through the ring.
  wave_weight: f32,
  wave_phase_rad: f32,
};

struct SwardPatternUniforms {
  flags: u32,
  marking_count: u32,
  marking_origin: vec2f,
  // A lay is the horizontal direction towards which plants lean, with a length of up to 1. It is `stripe_lay` in the
  // stripes, and the opposite between them.
  stripe_lay: vec2f,
  cross_stripe_lay: vec2f,
  stripes: SwardBands,
  cross_stripes: SwardBands,
  painted_lay_x: SwardPaintedValue,
  painted_lay_z: SwardPaintedValue,
  lay_bend_rad: f32,
  lay_contrast: f32,
  stubble: f32,
  // The height of the plants that hide the gaps between rows, and the fraction of light that a gap loses.
  row_height_m: f32,
  gap_shade: f32,
  frost: f32,
  snow_load: f32,
  // The bands without plants.
  row_gaps: SwardBands,
  left_tramlines: SwardBands,
  right_tramlines: SwardBands,
  // As in SwardEnvironmentSample.
  height_reduction: SwardPaintedValue,
  brightness_offset: SwardPaintedValue,
  wetness: SwardPaintedValue,
  frost_colour: vec3f,
  // 1 if the height of a ring's centre counts, which it does on a surface.
  ring_height_weight: f32,
  wind_rings: array<SwardWindRing, 8>,
};
