// Lay, gaps between rows, and markings, filtered analytically so that they are sharp at any distance.
// The including module declares the uniform block `sward_turf_layers`, which holds the markings.

// Below this cosine of the view elevation, the contrast of a lay fades.
const SWARD_LAY_FADE_COS_ELEVATION = 0.45;

// The area that a pixel or a plant covers: a disc, swept along the ground away from the camera.
struct SwardGroundFootprint {
  width_m: f32,
  sweep_m: vec2f,
};

// Returns the footprint's extent along `axis`, times the length of `axis`.
fn sward_get_footprint_extent(footprint: SwardGroundFootprint, axis: vec2f) -> f32 {
  return length(vec2f(footprint.width_m * length(axis), dot(footprint.sweep_m, axis)));
}

fn sward_filter_bands(bands: SwardBands, position: vec2f, footprint: SwardGroundFootprint) -> f32 {
  return sward_get_band_coverage(bands, position, sward_get_footprint_extent(footprint, bands.periods_per_m));
}

fn sward_get_stripe_lay(frame: SwardFrameUniforms, position: vec2f, footprint: SwardGroundFootprint) -> vec2f {
  let stripe = 2.0 * sward_filter_bands(frame.patterns.stripes, position, footprint) - 1.0;
  let cross_stripe = 2.0 * sward_filter_bands(frame.patterns.cross_stripes, position, footprint) - 1.0;
  return frame.patterns.stripe_lay * stripe + frame.patterns.cross_stripe_lay * cross_stripe;
}

fn sward_get_painted_lay(frame: SwardFrameUniforms, splat: vec4f) -> vec2f {
  return vec2f(sward_get_painted_value(frame.patterns.painted_lay_x, splat),
               sward_get_painted_value(frame.patterns.painted_lay_z, splat));
}

// Grass that is laid away from the camera shows the faces of its leaves, and is brighter. Laid towards the camera, it
// shows the shade between them.
fn sward_get_lay_brightness(frame: SwardFrameUniforms, lay: vec2f, to_eye: vec3f) -> f32 {
  let towards_eye = dot(lay, to_eye.xz) / max(length(to_eye.xz), SWARD_LAY_FADE_COS_ELEVATION);
  return 1.0 - frame.patterns.lay_contrast * clamp(towards_eye, -1.0, 1.0);
}

// Returns the darkness of gaps. A view ray that crosses a gap sees its far wall, down to a depth that darkens it.
fn sward_get_gap_darkness(
  gaps: SwardBands, height_m: f32, position: vec2f, footprint: SwardGroundFootprint, to_eye: vec3f
) -> f32 {
  let crossed_periods = height_m * abs(dot(to_eye.xz, gaps.periods_per_m)) / max(abs(to_eye.y), 1e-3);
  return sward_filter_bands(gaps, position, footprint) * gaps.duty / (gaps.duty + 0.3 * crossed_periods + 1e-6);
}

fn sward_get_row_brightness(
  frame: SwardFrameUniforms, position: vec2f, footprint: SwardGroundFootprint, to_eye: vec3f
) -> f32 {
  let height_m = frame.patterns.row_height_m;
  let row = sward_get_gap_darkness(frame.patterns.row_gaps, height_m, position, footprint, to_eye);
  let tramline = sward_get_gap_darkness(frame.patterns.left_tramlines, height_m, position, footprint, to_eye) +
                 sward_get_gap_darkness(frame.patterns.right_tramlines, height_m, position, footprint, to_eye);
  return 1.0 - frame.patterns.gap_shade * mix(0.5 * row, 1.0, saturate(tramline));
}

// Returns the fraction of an interval `width_m` wide at `offset_m` that is within `half_width_m` of 0.
fn sward_get_line_coverage(offset_m: f32, half_width_m: f32, width_m: f32) -> f32 {
  let half_m = max(0.5 * width_m, 1e-4);
  return saturate((min(offset_m + half_m, half_width_m) - max(offset_m - half_m, -half_width_m)) / (2.0 * half_m));
}

fn sward_get_marking_coverage(marking: SwardMarkingData, position: vec2f, footprint: SwardGroundFootprint) -> f32 {
  let offset = position - marking.centre;
  let along_m = dot(offset, marking.axis);
  if (marking.radius_m > 0.0) {
    let distance_m = max(length(offset), 1e-6);
    let width_m = sward_get_footprint_extent(footprint, offset / distance_m);
    return sward_get_line_coverage(distance_m - marking.radius_m, marking.half_width_m, width_m) *
           step(marking.extent * distance_m, along_m);
  }
  let across = sward_get_perpendicular(marking.axis);
  let across_width_m = sward_get_footprint_extent(footprint, across);
  return sward_get_line_coverage(dot(offset, across), marking.half_width_m, across_width_m) *
         sward_get_line_coverage(along_m, marking.extent, sward_get_footprint_extent(footprint, marking.axis));
}

// Returns the markings as a tint for sward_apply_tint(). Later ones are painted over earlier ones.
fn sward_sample_markings(frame: SwardFrameUniforms, position: vec2f, footprint: SwardGroundFootprint) -> vec4f {
  var tint = vec4f(0.0);
  for (var i = 0u; i < frame.patterns.marking_count; i++) {
    let marking = sward_turf_layers[i / 2u].markings[i % 2u];
    let coverage = sward_get_marking_coverage(marking, position - frame.patterns.marking_origin, footprint);
    tint = mix(tint, vec4f(marking.colour, 1.0), coverage);
  }
  return tint;
}
