// The parts of the turf that are finer than the baked turf, so that each pixel of a field that has them applies them.

// The width of the finest stubs, and the number of heights at which a view ray is tested against them.
const SWARD_STUB_WIDTH_M = 0.008;
const SWARD_STUB_SHELLS = 6u;
// A stub is at least this many pixels wide; distant stubble is drawn with larger ones that stand for tufts.
const SWARD_MIN_STUB_PX = 2.0;
// The mean of sward_sample_stub_shells().
const SWARD_MEAN_STUB_BRIGHTNESS = 0.7;
// Each channel of the noise holds a set of stubs, with its own brightness.
const SWARD_STUB_BRIGHTNESSES = vec4f(0.6, 0.85, 1.1, 1.4);
// Painted leaves shade each other, which multiplies the paint's albedo by this.
const SWARD_PAINT_BRIGHTNESS = 0.8;
// The width of the noise texture, in features.
const SWARD_NOISE_FEATURES = 16.0;

// Returns the brightness of the highest stub that a ray meets. A stub is a column over a peak of the noise, and is
// brighter towards its top. `uv` is on the ground, and the ray moves by `shell_step` for each shell above it.
fn sward_sample_stub_shells(noise: texture_2d<f32>, repeat_sampler: sampler, uv: vec2f, shell_step: vec2f) -> f32 {
  var brightness = 0.2;
  for (var i = 0u; i < SWARD_STUB_SHELLS; i++) {
    let height = f32(i + 1u) / f32(SWARD_STUB_SHELLS);
    let texel = sward_sample_noise_at(noise, repeat_sampler, uv + shell_step * f32(i), 2.0);
    let coverages = saturate((texel - (0.7 + 0.14 * height)) * 9.0);
    let coverage = dot(coverages, vec4f(1.0));
    let stub_brightness = dot(coverages, SWARD_STUB_BRIGHTNESSES) / max(coverage, 1e-4);
    brightness = mix(brightness, (0.2 + 0.8 * height) * stub_brightness, min(coverage, 1.0));
  }
  return brightness;
}

// Returns a factor with a mean of about 1 that shows upright stubs, as shell texturing does: Lengyel and others,
// "Real-Time Fur over Arbitrary Surfaces" (2001). Two sizes of stub are blended, so that none aliases.
fn sward_sample_stubble(
  frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler, position: vec2f, view: SwardViewMetrics,
  sin_above_ground: f32
) -> f32 {
  let transform = frame.noise.detail_transform;
  let footprint_m = view.pixel_m / sqrt(max(sin_above_ground, 0.02));
  let octave = max(log2(SWARD_MIN_STUB_PX * footprint_m / SWARD_STUB_WIDTH_M), 0.0);
  // An integer frequency keeps the noise fixed to the ground when the transform's offset wraps.
  let finest_octave = round(-log2(SWARD_STUB_WIDTH_M * SWARD_NOISE_FEATURES * length(transform.rotation_scale)));
  let amplitude = saturate(finest_octave - octave) / (1.0 + 0.45 * octave);
  if (amplitude <= 0.0) { return 1.0; }
  let uv = sward_get_noise_uv(transform, position) * exp2(finest_octave - floor(octave));
  let to_eye_uv =
    sward_get_noise_uv(SwardNoiseTransform(normalize(transform.rotation_scale), vec2f(0.0)), view.to_eye.xz);
  let shell_step = to_eye_uv * (0.36 / (SWARD_NOISE_FEATURES * max(sin_above_ground, 0.4)));
  let brightness = mix(sward_sample_stub_shells(noise, repeat_sampler, uv, shell_step),
                       sward_sample_stub_shells(noise, repeat_sampler, 0.5 * uv, shell_step), fract(octave));
  return mix(1.0, brightness / SWARD_MEAN_STUB_BRIGHTNESS, amplitude);
}

// Applies the markings, the look's stubble, the lay of stripes and edits, and the rows. `normal` is the field's.
fn sward_apply_turf_patterns(
  initial: SwardTurfOverlay, frame: SwardFrameUniforms, noise: texture_2d<f32>, repeat_sampler: sampler,
  edit_map: texture_2d<f32>, from_eye: vec3f, normal: vec3f
) -> SwardTurfOverlay {
  var overlay = initial;
  let flags = frame.patterns.flags;
  let position = from_eye.xz;
  let view = sward_compute_view_metrics(frame, from_eye, normal);
  let sin_above_ground = abs(dot(normal, view.to_eye));
  let footprint = SwardGroundFootprint(view.pixel_m, view.to_eye.xz * (view.pixel_m / max(sin_above_ground, 0.01)));
  if ((flags & SWARD_HAS_MARKINGS) != 0u) {
    let paint = sward_sample_markings(frame, position, footprint);
    let paint_colour = paint.rgb * paint.rgb * (SWARD_PAINT_BRIGHTNESS / max(paint.a, 1e-4));
    overlay.colour = overlay.colour * (1.0 - paint.a) + paint_colour * overlay.opacity;
    // Paint is matt and opaque.
    overlay.leaf_weights *= 1.0 - paint.a;
  }
  if ((flags & SWARD_HAS_STUBBLE) != 0u) {
    let stubble = sward_sample_stubble(frame, noise, repeat_sampler, position, view, sin_above_ground);
    overlay.colour *= mix(1.0, stubble, frame.patterns.stubble);
  }
  if ((flags & (SWARD_HAS_LAY | SWARD_HAS_GROOMING_EDITS)) != 0u) {
    let edits = sward_sample_grooming(frame, edit_map, repeat_sampler, from_eye, frame.surface.triangle_count != 0u);
    let lay = sward_get_stripe_lay(frame, position, footprint) * (1.0 - edits.lay_weight) + edits.lay;
    overlay.colour *= sward_get_lay_brightness(frame, lay, view.to_eye);
  }
  if ((flags & SWARD_HAS_ROWS) != 0u) {
    overlay.colour *= sward_get_row_brightness(frame, position, footprint, view.to_eye);
  }
  return overlay;
}
