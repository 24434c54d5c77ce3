// Finds and reads tiles of the sparse map, and samples its exclusions.

// A tile, and the position within it from 0 to 1.
struct SwardSparseAddress {
  tile: vec2u,
  fraction: vec2f,
};

// The four samples around a position, in the order (0, 0), (1, 0), (0, 1), (1, 1) of (x, z).
struct SwardSparseCell {
  first_words: vec4u,
  second_words: vec4u,
  weights: vec4f,
};

fn sward_get_sparse_address(map: SwardSparseMapUniforms, position: vec2f, level: u32) -> SwardSparseAddress {
  let eye_remainder = vec2f(map.eye_tile & vec2u((1u << level) - 1u));
  let offset = (eye_remainder + map.eye_fraction + position / SWARD_SPARSE_TILE_M) / f32(1u << level);
  let whole = floor(offset);
  return SwardSparseAddress((map.eye_tile >> vec2u(level)) + bitcast<vec2u>(vec2i(whole)), offset - whole);
}

fn sward_load_sparse_texel(sparse_map: texture_2d<u32>, slot: u32, index: u32) -> vec4u {
  let column = (slot % SWARD_SPARSE_ROW_SLOTS) * SWARD_SPARSE_SLOT_TEXELS + index;
  return textureLoad(sparse_map, vec2u(column, slot / SWARD_SPARSE_ROW_SLOTS), 0);
}

// Returns the first slot of the chain that contains every tile with `key`, or 0 if it is empty. A slot's first texel is
// its key and the next slot.
fn sward_load_sparse_bucket(sparse_map: texture_2d<u32>, bucket_mask: u32, key: vec3u) -> u32 {
  let bucket = sward_hash_sparse_key(key.x, key.y, key.z) & bucket_mask;
  let index = bucket % SWARD_SPARSE_SLOT_BUCKETS;
  let buckets = sward_load_sparse_texel(sparse_map, bucket / SWARD_SPARSE_SLOT_BUCKETS, 2u + index / 4u);
  let pair = select(buckets.xy, buckets.zw, (index & 2u) != 0u);
  return select(pair.x, pair.y, (index & 1u) != 0u);
}

fn sward_load_sparse_sample(sparse_map: texture_2d<u32>, slot: u32, index: u32) -> vec2u {
  let texel = sward_load_sparse_texel(sparse_map, slot, 2u + index / 2u);
  return select(texel.xy, texel.zw, (index & 1u) != 0u);
}

fn sward_load_sparse_cell(sparse_map: texture_2d<u32>, slot: u32, fraction: vec2f) -> SwardSparseCell {
  let position = min(fraction, vec2f(0.99999)) * f32(SWARD_SPARSE_SAMPLES - 1u);
  let index = u32(position.y) * SWARD_SPARSE_SAMPLES + u32(position.x);
  let a = sward_load_sparse_sample(sparse_map, slot, index);
  let b = sward_load_sparse_sample(sparse_map, slot, index + 1u);
  let c = sward_load_sparse_sample(sparse_map, slot, index + SWARD_SPARSE_SAMPLES);
  let d = sward_load_sparse_sample(sparse_map, slot, index + SWARD_SPARSE_SAMPLES + 1u);
  let t = fract(position);
  let weights = vec4f(1.0 - t.x, t.x, 1.0 - t.x, t.x) * vec4f(1.0 - t.y, 1.0 - t.y, t.y, t.y);
  return SwardSparseCell(vec4u(a.x, b.x, c.x, d.x), vec4u(a.y, b.y, c.y, d.y), weights);
}

// An exclusion tile's second texel is its height range, and a sample's first word is a signed distance. On a surface,
// tiles for several floors may have the same key.
fn sward_sample_exclusion_level(
  map: SwardSparseMapUniforms, sparse_map: texture_2d<u32>, position: vec2f, altitude_m: f32, level: u32
) -> f32 {
  let address = sward_get_sparse_address(map, position, level);
  let key = vec3u(address.tile, level);
  var distance_m = SWARD_EXCLUSION_LIMIT_STEPS * SWARD_SPARSE_STEP_M * f32(1u << level);
  var slot = sward_load_sparse_bucket(sparse_map, map.bucket_mask, key);
  while (slot != 0u) {
    let header = sward_load_sparse_texel(sparse_map, slot, 0u);
    if (all(header.xyz == key)) {
      let range_m = bitcast<vec2f>(sward_load_sparse_texel(sparse_map, slot, 1u).xy);
      let cell = sward_load_sparse_cell(sparse_map, slot, address.fraction);
      let horizontal_m = dot(bitcast<vec4f>(cell.first_words), cell.weights);
      distance_m = min(distance_m, max(horizontal_m, max(range_m.x - altitude_m, altitude_m - range_m.y)));
    }
    slot = header.w;
  }
  return distance_m;
}

// Returns the signed distance to the nearest exclusion, negative inside, and then the limit to which it is clamped.
fn sward_sample_exclusions(frame: SwardFrameUniforms, sparse_map: texture_2d<u32>, from_eye: vec3f) -> vec2f {
  let radii =
    distance(from_eye.xz, frame.sparse_map.centre) / (f32(SWARD_EXCLUSION_RADIUS_TILES) * SWARD_SPARSE_TILE_M);
  let level = floor(log2(max(2.0 * radii, 1.0)));
  let level_count = f32(frame.sparse_map.exclusion_level_count);
  if (level >= level_count) { return vec2f(1.0); }
  let altitude_m = frame.camera.altitude_m + from_eye.y;
  var distance_m = sward_sample_exclusion_level(frame.sparse_map, sparse_map, from_eye.xz, altitude_m, u32(level));
  let blend = smoothstep(SWARD_CLIPMAP_BLEND_START, 1.0, radii * exp2(-level));
  if (blend > 0.0) {
    let coarser_m =
      sward_sample_exclusion_level(frame.sparse_map, sparse_map, from_eye.xz, altitude_m, u32(level) + 1u);
    distance_m = mix(distance_m, coarser_m, blend);
  }
  return vec2f(distance_m, SWARD_EXCLUSION_LIMIT_STEPS * SWARD_SPARSE_STEP_M * exp2(level) * (1.0 + blend));
}
