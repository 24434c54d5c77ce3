// The vertices of a blade that is a stem with a head. A head is a core and, from LOD 2, florets around it: grains,
// branches, strands or petals. Without florets the core is a proxy with the whole head's area. Each is a strip that is
// pointed at both ends and, unless it is a petal, faces the camera.
//
// The instance's `side` is half of the head's width, along the screen's x axis. Its `tip_colour` is the head's, and its
// `root_colour` that of the top of the stem.

// The brightness of a stem at its root.
const SWARD_STEM_ROOT_SHADE = 0.3;
// The brightness at the base of a core and of a floret, and the random variation between florets.
const SWARD_CORE_BASE_SHADE = 0.62;
const SWARD_FLORET_BASE_SHADE = 0.5;
const SWARD_FLORET_SHADE_JITTER = 0.2;
// A diamond at LOD 0 is this much wider than the hexagon of the same area at LOD 1.
const SWARD_DIAMOND_WIDTH_SCALE = 1.3;
// A flower's proxy is at least this tall for its width, so that a widened one does not vanish at a grazing angle.
const SWARD_MIN_FLOWER_ASPECT = 0.45;

// A point on the centre line of a head.
struct SwardHeadAxis {
  position: vec3f,
  tangent: vec3f,
  // The horizontal unit vector in which the plant bends.
  bend_direction: vec2f,
};

// A vertex of a core or a floret, relative to the point of the axis at `axis_fraction`.
struct SwardHeadPoint {
  axis_fraction: f32,
  offset: vec3f,
  tangent: vec3f,
  normal: vec3f,
  albedo: vec3f,
};

// The head continues the stem's arc, and droops further unless the stem is upright. Lengths are in plant lengths.
fn sward_evaluate_head_axis(bend: vec2f, shape: SwardHeadShape, axis_fraction: f32) -> SwardHeadAxis {
  let bend_rad = max(length(bend), 1e-4);
  let direction = bend / bend_rad;
  let stem_fraction = 1.0 - shape.length_fraction;
  let start_rad = sward_get_arc_angle(bend_rad, stem_fraction);
  let turn_rad = (bend_rad * shape.length_fraction + shape.droop_rad * saturate(2.5 * bend_rad)) * axis_fraction;
  let chord_length = shape.length_fraction * axis_fraction * (1.0 - turn_rad * turn_rad / 26.0);
  let chord = sward_get_bent_direction(direction, start_rad + 0.5 * turn_rad) * chord_length;
  return SwardHeadAxis(sward_evaluate_arc(bend, stem_fraction) + chord,
                       sward_get_bent_direction(direction, start_rad + turn_rad), direction);
}

// The `yaw_turns` of a blade with a head holds the camera's elevation, from -1/4 of a turn at 0 to 1/4 at 1.
fn sward_get_head_view_direction(side: vec2f, attributes: SwardBladeAttributes) -> vec3f {
  let elevation = sward_get_unit_vector(0.5 * attributes.yaw_turns - 0.25);
  let azimuth = sward_get_perpendicular(side) * (elevation.x * inverseSqrt(max(dot(side, side), 1e-14)));
  return vec3f(azimuth.x, elevation.y, azimuth.y);
}

// Returns the unit vector that is perpendicular to `tangent` on the screen.
fn sward_get_billboard_side(tangent: vec3f, to_camera: vec3f) -> vec3f {
  return normalize(cross(tangent, to_camera) + vec3f(1e-5, 0.0, 0.0));
}

// Returns the row (0 to 3) and the side (-1, 0 or 1) of vertex `index` of a pointed strip.
fn sward_get_pointed_strip_corner(index: u32) -> vec2f {
  let is_end = index == 0u || index == SWARD_FLORET_VERTICES - 1u;
  return vec2f(f32((index + 1u) >> 1u), select(f32(index & 1u) * 2.0 - 1.0, 0.0, is_end));
}

// Interpolates a value that is 0 at row 0, `inner` at rows 1 and 2, and `last` at row 3.
fn sward_select_row(row: f32, inner: vec2f, last: f32) -> f32 {
  return dot(vec3f(vec3f(row) == vec3f(1.0, 2.0, 3.0)), vec3f(inner, last));
}

fn sward_compute_core_point(
  instance: SwardLoadedInstance, shape: SwardHeadShape, to_camera: vec3f, index: u32
) -> SwardHeadPoint {
  let blade = instance.data;
  let subdivision = saturate(f32(instance.lod) - 1.0 + blade.lod_morph);
  let floret_weight = saturate(f32(instance.lod) - 2.0 + blade.lod_morph);
  let is_diamond_tip = instance.lod == 0u && index == 3u;
  let corner = sward_get_pointed_strip_corner(select(index, SWARD_FLORET_VERTICES - 1u, is_diamond_tip));
  let t = sward_select_row(corner.x, mix(vec2f(0.42), vec2f(0.22, 0.68), subdivision), 1.0);
  let core_weight = floret_weight * floret_weight;
  let half_width_m = length(blade.side) * mix(shape.proxy_half_width, shape.core_half_width, core_weight) *
                     mix(SWARD_DIAMOND_WIDTH_SCALE, 1.0, subdivision);

  var point: SwardHeadPoint;
  point.axis_fraction = t * mix(1.0, shape.core_length, core_weight);
  point.tangent = sward_evaluate_head_axis(blade.bend, shape, point.axis_fraction).tangent;
  let side = sward_get_billboard_side(point.tangent, to_camera);
  // Seen along its axis, a head is still as long as it is wide.
  let end_on_scale = max(abs(dot(point.tangent, to_camera)), SWARD_MIN_FLOWER_ASPECT * shape.is_flower);
  let end_on_offset = cross(to_camera, side) * ((2.0 * t - 1.0) * end_on_scale);
  point.offset = (side * corner.y + end_on_offset + point.tangent * (shape.is_flower * core_weight)) * half_width_m;
  point.normal = cross(side, point.tangent) + side * corner.y;
  let centre_colour = shape.centre_colour * saturate(6.0 * max(blade.tip_colour.r, blade.tip_colour.b));
  point.albedo = mix(blade.tip_colour * mix(1.0, SWARD_CORE_BASE_SHADE, core_weight), centre_colour,
                     shape.is_flower * core_weight) * mix(SWARD_CORE_BASE_SHADE, 2.0 - SWARD_CORE_BASE_SHADE, t);
  return point;
}

// Florets spiral up the axis. Those that the coarser LOD lacks grow from their bases.
fn sward_compute_floret_point(
  instance: SwardLoadedInstance, shape: SwardHeadShape, to_camera: vec3f, random: f32, index: u32
) -> SwardHeadPoint {
  let blade = instance.data;
  let strip_index = u32((f32(index) + 0.5) / f32(SWARD_FLORET_VERTICES));
  let corner = sward_get_pointed_strip_corner(index - strip_index * SWARD_FLORET_VERTICES);
  let is_finest = instance.lod == 3u;
  let floret_index = select(2u * strip_index, strip_index, is_finest);
  let growth = select(sqrt(blade.lod_morph), 1.0, is_finest && (floret_index & 1u) == 0u);
  let jitter = 2.0 * unpack4x8unorm(sward_mix_bits(floret_index + 1u + u32(random * 4096.0))) - 1.0;
  let rank = f32(floret_index) / shape.floret_count;

  var point: SwardHeadPoint;
  point.axis_fraction = rank * shape.floret_span;
  let axis = sward_evaluate_head_axis(blade.bend, shape, point.axis_fraction);
  // The rotation from the up axis does not depend on the bend's direction when the stem is upright.
  let azimuth = sward_get_unit_vector(
    (f32(floret_index) + 0.5 * shape.floret_jitter * jitter.x) * shape.floret_turns + random);
  let radial = sward_get_rotation_from_up(axis.tangent) * vec3f(azimuth.x, 0.0, azimuth.y);
  let half_width_m = length(blade.side);
  let envelope = mix(1.0, 2.6 * sqrt(rank + 0.06) * (1.0 - 0.95 * rank), shape.floret_taper);
  let reach = radial * (half_width_m * shape.floret_reach * envelope * (1.0 + shape.floret_jitter * jitter.y));
  let rise = axis.tangent *
             (blade.height_m * shape.length_fraction * shape.floret_rise * (1.0 + shape.floret_jitter * jitter.z));
  let lee = axis.bend_direction * saturate(2.5 * length(blade.bend));
  let sag = vec3f(lee.x, -1.0, lee.y) * (half_width_m * shape.floret_sag * envelope);
  let t = sward_select_row(corner.x, shape.floret_rows, 1.0);
  // A petal curves upwards into a cup.
  let curved = sag + rise * shape.is_flower;
  let straight = reach + rise * (1.0 - shape.is_flower);
  point.tangent = normalize(straight + curved * (2.0 * t) + vec3f(0.0, 1e-7, 0.0));
  let side = select(
    sward_get_billboard_side(point.tangent, to_camera), cross(axis.tangent, radial), shape.is_flower > 0.0);
  let width_scale = mix(shape.coarse_width_scale, 1.0, select(0.0, blade.lod_morph, is_finest));
  let across_m = corner.y * sward_select_row(corner.x, shape.floret_half_widths, 0.0) * half_width_m * width_scale;
  point.offset = ((straight + curved * t) * t + side * across_m) * growth;
  point.normal = cross(side, point.tangent) + (side * corner.y + radial) * (0.6 - 0.6 * shape.is_flower);
  let shade = sward_select_row(corner.x, vec2f(0.5, 0.72), 0.8) + SWARD_FLORET_BASE_SHADE;
  let axis_shade = mix(mix(SWARD_CORE_BASE_SHADE, 2.0 - SWARD_CORE_BASE_SHADE, 0.1 + 0.8 * rank), 1.0, shape.is_flower);
  point.albedo = blade.tip_colour * (shade * axis_shade * (1.0 + SWARD_FLORET_SHADE_JITTER * jitter.w));
  return point;
}

// Returns a local vertex. `index` counts from the core's first vertex.
fn sward_compute_head_vertex(
  instance: SwardLoadedInstance, shape: SwardHeadShape, attributes: SwardBladeAttributes, index: u32
) -> SwardVertex {
  let blade = instance.data;
  let to_camera = sward_get_head_view_direction(blade.side, attributes);
  var point: SwardHeadPoint;
  if (index < SWARD_FLORET_VERTICES) {
    point = sward_compute_core_point(instance, shape, to_camera, index);
  } else {
    point = sward_compute_floret_point(instance, shape, to_camera, attributes.random, index - SWARD_FLORET_VERTICES);
  }
  let axis = sward_evaluate_head_axis(blade.bend, shape, point.axis_fraction);
  let previous_axis = sward_evaluate_head_axis(instance.motion.previous_bend, shape, point.axis_fraction);
  var vertex: SwardVertex;
  vertex.position = point.offset + axis.position * blade.height_m;
  vertex.previous_position = point.offset + previous_axis.position * blade.height_m;
  vertex.tangent = point.tangent;
  vertex.face_normal = normalize(point.normal + vec3f(0.0, 1e-3, 0.0));
  vertex.blade_normal_weight = attributes.normal_weight * shape.normal_weight;
  vertex.translucency_scale = shape.translucency_scale;
  vertex.albedo = point.albedo;
  vertex.uv = vec2f(0.5, 1.0);
  return vertex;
}

// Returns a local vertex. `stem_fraction` is 0 at the root and 1 at the head's base, and `across` is -1 or 1.
fn sward_compute_stem_vertex(
  instance: SwardLoadedInstance, shape: SwardHeadShape, attributes: SwardBladeAttributes, stem_fraction: f32,
  across: f32
) -> SwardVertex {
  let blade = instance.data;
  let detail = saturate(f32(instance.lod) - 2.0 + blade.lod_morph);
  // The last segment tapers to a point, so the rows move up to shorten it.
  let row_fraction = stem_fraction * (1.0 + 0.85 * detail * (1.0 - stem_fraction));
  let t = row_fraction * (1.0 - shape.length_fraction);
  let bend_rad = max(length(blade.bend), 1e-4);
  var vertex: SwardVertex;
  vertex.tangent = sward_get_bent_direction(blade.bend / bend_rad, sward_get_arc_angle(bend_rad, t));
  let side = sward_get_billboard_side(vertex.tangent, sward_get_head_view_direction(blade.side, attributes));
  let half_width_m = select(length(blade.side) * shape.stem_half_width * (1.2 - 0.4 * t), 0.0, stem_fraction > 0.999);
  let offset = side * (across * half_width_m) - vec3f(0.0, blade.root_offset_m * (1.0 - row_fraction), 0.0);
  vertex.position = offset + sward_evaluate_arc(blade.bend, t) * blade.height_m;
  vertex.previous_position = offset + sward_evaluate_arc(instance.motion.previous_bend, t) * blade.height_m;
  vertex.face_normal = normalize(cross(side, vertex.tangent) + side * across);
  vertex.blade_normal_weight = attributes.normal_weight * shape.normal_weight;
  vertex.translucency_scale = 1.0;
  vertex.albedo = blade.root_colour * mix(1.0, SWARD_STEM_ROOT_SHADE, attributes.normal_weight * (1.0 - row_fraction));
  vertex.uv = vec2f(0.5 + 0.5 * across, t);
  return vertex;
}
