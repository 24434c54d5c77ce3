// Samples the trampling in the sparse map.

struct SwardTrampleSample {
  // Along x and z; not normalised.
  direction: vec2f,
  // Each is from 0 (none) to 1.
  flatness: f32,
  previous_flatness: f32,
  discolouration: f32,
};

// `normal_y` tells which side of a surface is underground. With 0, neither is.
fn sward_sample_trampling(
  frame: SwardFrameUniforms, sparse_map: texture_2d<u32>, from_eye: vec3f, normal_y: f32
) -> SwardTrampleSample {
  var result = SwardTrampleSample();
  if (frame.sparse_map.has_trampling == 0u) { return result; }
  let is_on_surface = frame.surface.triangle_count > 0u;
  let band_offset = frame.sparse_map.eye_band_fraction + from_eye.y / SWARD_TRAMPLE_BAND_M;
  let band_tag = sward_get_band_tag(frame.sparse_map.eye_band + bitcast<u32>(i32(floor(band_offset))));
  let address = sward_get_sparse_address(frame.sparse_map, from_eye.xz, 0u);
  let key = vec3u(address.tile, select(SWARD_TERRAIN_TRAMPLE_TAG, band_tag, is_on_surface));
  var slot = sward_load_sparse_bucket(sparse_map, frame.sparse_map.bucket_mask, key);
  while (slot != 0u) {
    let header = sward_load_sparse_texel(sparse_map, slot, 0u);
    if (all(header.xyz == key)) { break; }
    slot = header.w;
  }
  if (slot == 0u) { return result; }

  let clock_texel = sward_load_sparse_texel(sparse_map, slot, 1u);
  let tile_clock = SwardTrampleClock(clock_texel.x, clock_texel.y, clock_texel.z, clock_texel.w);
  let cell = sward_load_sparse_cell(sparse_map, slot, address.fraction);
  for (var corner = 0u; corner < 4u; corner++) {
    let bits = sward_decay_trample_bits(cell.first_words[corner], tile_clock, frame.sparse_map.trample_clock);
    let values = sward_unpack_trample_values(bits);
    var weight = cell.weights[corner];
    if (is_on_surface) {
      weight *= sward_get_trample_floor_weight(cell.second_words[corner], fract(band_offset) * SWARD_TRAMPLE_BAND_M,
                                               normal_y, frame.trample.max_height_m);
    }
    let direction = unpack4x8snorm(cell.second_words[corner]).xy;
    result.direction += direction * ((values.flatness + values.previous_flatness) * weight);
    result.flatness += values.flatness * weight;
    result.previous_flatness += values.previous_flatness * weight;
    result.discolouration += values.discolouration * weight;
  }
  result.flatness = smoothstep(0.0, 1.0, result.flatness);
  result.previous_flatness = smoothstep(0.0, 1.0, result.previous_flatness);
  return result;
}

// Implements sward_trample(): returns the direction along x and z, the flatness and the discolouration.
fn sward_sample_host_trampling(frame: SwardFrameUniforms, sparse_map: texture_2d<u32>, host_from_eye: vec3f) -> vec4f {
  let from_eye = sward_transform_offset_to_field(frame.host_from_field, host_from_eye);
  let trample = sward_sample_trampling(frame, sparse_map, from_eye, 0.0);
  // The sampled direction is also weighted by the previous frame's flatness, but upright grass has none.
  let direction = trample.direction * (sign(trample.flatness) / max(length(trample.direction), 1e-3));
  return vec4f(direction, trample.flatness, trample.discolouration);
}
