// Encodes and addresses the instances that shared/instance_data.wgsl defines.

const SWARD_MAX_HALF = 65504.0;

fn sward_encode_blade_attributes(blade: SwardBladeAttributes) -> vec3f {
  let dry_tip_bits = select(round(14.0 * saturate(blade.dry_tip)), 15.0, blade.has_head != 0u);
  let weight_bits = 2.0 * round(127.0 * blade.normal_weight) + f32(blade.is_blunt);
  return vec3f(blade.yaw_turns, weight_bits / 255.0, (16.0 * floor(16.0 * blade.random) + dry_tip_bits) / 255.0);
}

fn sward_encode_card_attributes(card: SwardCardAttributes) -> vec3f {
  let cell_bits = card.first_cell | ((card.cell_count - 1u) << 6u);
  return vec3f(f32(cell_bits) / 255.0, card.root_shade, 0.5 * card.atlas_colour_weight);
}

fn sward_encode_prop_attributes(prop: SwardPropAttributes) -> vec3f {
  return vec3f((prop.flutter + 1.0) * (127.0 / 255.0), prop.snow);
}

// Returns 12 bits for each component, and leaves the high byte zero.
fn sward_pack_bend(bend: vec2f) -> u32 {
  let normalized = clamp(bend / SWARD_MAX_BEND_RAD, vec2f(-1.0), vec2f(1.0));
  let quantized = vec2u(normalized * SWARD_BEND_BIAS + (SWARD_BEND_BIAS + 0.5));
  return quantized.x | (quantized.y << 12u);
}

fn sward_pack_instance(instance: SwardInstanceData) -> SwardPackedInstance {
  // The low byte of an eye-relative coordinate is worth 1/60 of a pixel, so it holds other data.
  let low_bytes = vec3u(saturate(vec3f(instance.attributes.xy, instance.lod_morph)) * 255.0 + 0.5);
  let root = ((bitcast<vec3u>(instance.root) + 128u) & vec3u(0xffffff00u)) | low_bytes;
  // The scale keeps a thin blade's side out of the subnormal halves, which devices flush to zero. Packing a value
  // beyond the range of a half is undefined.
  let side = clamp(instance.side * SWARD_SIDE_SCALE, vec2f(-SWARD_MAX_HALF), vec2f(SWARD_MAX_HALF));
  let material_bits = vec4u(
    sward_pack_bend(instance.bend) | pack4x8unorm(vec4f(0.0, 0.0, 0.0, instance.cloud_transmittance)),
    pack2x16float(vec2f(instance.height_m, 0.0)) | pack4x8snorm(vec4f(0.0, 0.0, instance.ground_normal.xz)),
    pack4x8unorm(vec4f(sqrt(max(instance.tip_colour, vec3f(0.0))), instance.attributes.z)),
    pack4x8unorm(sqrt(max(vec4f(instance.root_colour, instance.root_offset_m), vec4f(0.0)))));
  return SwardPackedInstance(vec4u(root, pack2x16float(side)), material_bits);
}

fn sward_pack_motion_data(motion: SwardInstanceMotionData) -> vec4u {
  return vec4u(sward_pack_bend(motion.previous_bend), pack2x16snorm(motion.up.xz), bitcast<u32>(motion.up.y),
               pack4x8unorm(vec4f(motion.previous_flutter, 0.0, 0.0)) | (u32(motion.random * 65536.0) << 16u));
}

// Returns the coordinates of texel `index` of a data texture, counted from the start of `first_row`.
fn sward_get_data_texel(index: u32, first_row: u32) -> vec2u {
  return vec2u(index % SWARD_DATA_TEXTURE_WIDTH, index / SWARD_DATA_TEXTURE_WIDTH + first_row);
}

// Returns the coordinates of an instance's `transform_bits`. Its `material_bits` are one texel to the right.
fn sward_get_instance_texel(instance_index: u32) -> vec2u {
  return sward_get_data_texel(instance_index * 2u, 1u);
}

// Returns the index of a layer's LOD among a view's draws, which is also its SwardDrawRange's column.
fn sward_get_draw_index(layer_index: u32, lod: u32) -> u32 {
  return layer_index * SWARD_LOD_COUNT + lod;
}
