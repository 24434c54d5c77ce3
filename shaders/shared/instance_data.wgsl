// The instances that the generate pass writes, and their decoding, which the vertex stage and sward_read_plants()
// share. They are stored in a texture, which every device can read at any offset in the vertex stage.
// lib/instance_packing.wgsl is the encoder.

// A bend component has 12 bits, of which this value is zero.
const SWARD_BEND_BIAS: f32 = 2047.0;

struct SwardInstanceData {
  root: vec3f,
  // A horizontal vector of half of the width. For a prop, its x axis times its horizontal scale.
  side: vec2f,
  // The direction of the bend times its angle in radians.
  bend: vec2f,
  height_m: f32,
  // For a prop, its up axis.
  ground_normal: vec3f,
  root_colour: vec3f,
  tip_colour: vec3f,
  // Blends from the shape of the next coarser LOD (0) to that of its own (1).
  lod_morph: f32,
  // How far below `root` the geometry starts.
  root_offset_m: f32,
  cloud_transmittance: f32,
  // Three unorm bytes: SwardBladeAttributes, SwardCardAttributes or SwardPropAttributes.
  attributes: vec3f,
};

struct SwardBladeAttributes {
  // The yaw of the lit face.
  yaw_turns: f32,
  // As SwardLeaf.crisp. It shares a byte with `is_blunt`.
  normal_weight: f32,
  // These three share a byte: 4 bits for `random`, and 4 for `dry_tip`, whose highest value means `has_head`.
  dry_tip: f32,
  random: f32,
  has_head: u32,
  // 1 if the blade is mown.
  is_blunt: u32,
};

struct SwardCardAttributes {
  first_cell: u32,
  // The number of consecutive cells that the cards of a tuft cycle through.
  cell_count: u32,
  // The factor on the atlas's colour at the root.
  root_shade: f32,
  // In [0, 2].
  atlas_colour_weight: f32,
};

struct SwardPropAttributes {
  // The amplitude times the cosine and the sine of the phase.
  flutter: vec2f,
  snow: f32,
};

// Two adjacent texels.
struct SwardPackedInstance {
  // xyz: the upper 24 bits of `root`; in the low bytes, two attributes and `lod_morph`. w: `side`, as halves.
  transform_bits: vec4u,
  // x: `bend`, `cloud_transmittance`. y: `height_m` as a half, the normal's x and z. z: the square root of
  // `tip_colour`, the third attribute. w: the square roots of `root_colour` and `root_offset_m`.
  material_bits: vec4u,
};

// A third texel, in views with motion vectors and on surfaces.
struct SwardInstanceMotionData {
  previous_bend: vec2f,
  // The first two attributes of a prop in the previous frame.
  previous_flutter: vec2f,
  up: vec3f,
  // In [0, 1), with 16 bits. It is the same for a plant in every frame and view.
  random: f32,
};

fn sward_unpack_bend_component(bits: u32) -> f32 {
  return (f32(bits & 4095u) - SWARD_BEND_BIAS) * (SWARD_MAX_BEND_RAD / SWARD_BEND_BIAS);
}

fn sward_unpack_instance(bits: SwardPackedInstance) -> SwardInstanceData {
  let low_bytes = vec3f(bits.transform_bits.xyz & vec3u(255u)) / 255.0;
  let normal_xz = unpack4x8snorm(bits.material_bits.y).zw;
  let tip = unpack4x8unorm(bits.material_bits.z);
  let base = unpack4x8unorm(bits.material_bits.w);
  return SwardInstanceData(
    bitcast<vec3f>(bits.transform_bits.xyz & vec3u(0xffffff00u)),
    unpack2x16float(bits.transform_bits.w) / SWARD_SIDE_SCALE,
    vec2f(sward_unpack_bend_component(bits.material_bits.x), sward_unpack_bend_component(bits.material_bits.x >> 12u)),
    unpack2x16float(bits.material_bits.y).x,
    vec3f(normal_xz.x, sqrt(max(1.0 - dot(normal_xz, normal_xz), 0.01)), normal_xz.y),
    base.rgb * base.rgb,
    tip.rgb * tip.rgb,
    low_bytes.z,
    base.a * base.a,
    unpack4x8unorm(bits.material_bits.x).a,
    vec3f(low_bytes.xy, tip.a));
}

fn sward_unpack_motion_data(texel: vec4u) -> SwardInstanceMotionData {
  let up_xz = unpack2x16snorm(texel.y);
  return SwardInstanceMotionData(
    vec2f(sward_unpack_bend_component(texel.x), sward_unpack_bend_component(texel.x >> 12u)),
    unpack4x8unorm(texel.w).xy,
    vec3f(up_xz.x, bitcast<f32>(texel.z), up_xz.y),
    f32(texel.w >> 16u) / 65536.0);
}

fn sward_decode_blade_attributes(attributes: vec3f) -> SwardBladeAttributes {
  let bits = u32(attributes.z * 255.0 + 0.5);
  let weight_bits = u32(attributes.y * 255.0 + 0.5);
  return SwardBladeAttributes(attributes.x, f32(weight_bits >> 1u) / 127.0, f32(bits & 15u) / 14.0,
                              (f32(bits >> 4u) + 0.5) / 16.0, select(0u, 1u, (bits & 15u) == 15u), weight_bits & 1u);
}

fn sward_decode_card_attributes(attributes: vec3f) -> SwardCardAttributes {
  let cell_bits = u32(attributes.x * 255.0 + 0.5);
  return SwardCardAttributes(cell_bits & 63u, (cell_bits >> 6u) + 1u, attributes.y, 2.0 * attributes.z);
}

fn sward_decode_prop_attributes(attributes: vec3f) -> SwardPropAttributes {
  return SwardPropAttributes(attributes.xy * (255.0 / 127.0) - 1.0, attributes.z);
}
