// The sparse map: a hash table of world-space tiles, which holds trampling and exclusions at any distance from the eye.
// The CPU's memory and the texture have the same layout. src/core/interaction/sparse_map.h describes it.

// A tile has 8 x 8 samples, and shares its last row and column with its neighbours, so filtering needs one lookup.
const SWARD_SPARSE_SAMPLES: u32 = 8u;
const SWARD_SPARSE_STEP_M: f32 = 0.125;
const SWARD_SPARSE_TILE_M: f32 = 0.875;
// A slot is two texels of header, then two samples in each texel. The first slots hold the buckets instead of samples.
const SWARD_SPARSE_SLOT_TEXELS: u32 = 34u;
const SWARD_SPARSE_SLOT_BUCKETS: u32 = 128u;
const SWARD_SPARSE_ROW_SLOTS: u32 = 64u;

// A tile's key is its x and z, and a tag. An exclusion tile's tag is its level, whose step doubles from the previous.
const SWARD_EXCLUSION_LEVELS: u32 = 14u;
// The radius within which a level is sampled, in its tiles, and the limit of its signed distances, in its steps.
const SWARD_EXCLUSION_RADIUS_TILES: u32 = 14u;
const SWARD_EXCLUSION_LIMIT_STEPS: f32 = 2.0;
// Grass reaches its full density this far outside an exclusion.
const SWARD_EXCLUSION_FADE_M: f32 = 0.08;

const SWARD_TERRAIN_TRAMPLE_TAG: u32 = 16u;
// On a surface, trample tiles are stacked in bands of this height. A sample's height range may exceed its band by the
// margin.
const SWARD_TRAMPLE_BAND_M: f32 = 2.0;
const SWARD_TRAMPLE_BAND_MARGIN_M: f32 = 7.0;
// A capsule whose top is farther than this below the ground has no effect.
const SWARD_MAX_TRAMPLE_DEPTH_M: f32 = 0.3;
// The largest stored flatness and discolouration.
const SWARD_FLATNESS_MAX: u32 = 2047u;
const SWARD_DISCOLOURATION_MAX: u32 = 1023u;

// Each is from 0 (none) to 1.
struct SwardTrampleValues {
  flatness: f32,
  previous_flatness: f32,
  discolouration: f32,
};

fn sward_hash_sparse_key(x: u32, z: u32, tag: u32) -> u32 {
  return sward_mix_bits(x * 0x9e3779b9u + z * 0x85ebca6bu + tag * 0xc2b2ae35u);
}

fn sward_get_band_tag(band: u32) -> u32 {
  return (band << 5u) | (SWARD_TERRAIN_TRAMPLE_TAG + 1u);
}

fn sward_subtract_saturating(value: u32, amount: u32) -> u32 {
  return select(0u, value - amount, value > amount);
}

// A trample sample's first word has the flatness (11 bits), that of the update before (11) and the discolouration (10),
// as they were at `tile_clock`. Returns that word at `clock`, so that a recovering tile is never rewritten.
fn sward_decay_trample_bits(bits: u32, tile_clock: SwardTrampleClock, clock: SwardTrampleClock) -> u32 {
  if (tile_clock.update_index == clock.update_index) { return bits; }
  let flatness: u32 = bits & SWARD_FLATNESS_MAX;
  return sward_subtract_saturating(flatness, clock.flatness - tile_clock.flatness) |
         (sward_subtract_saturating(flatness, clock.previous_flatness - tile_clock.flatness) << 11u) |
         (sward_subtract_saturating(bits >> 22u, clock.discolouration - tile_clock.discolouration) << 22u);
}

fn sward_unpack_trample_values(bits: u32) -> SwardTrampleValues {
  return SwardTrampleValues(f32(bits & SWARD_FLATNESS_MAX) / f32(SWARD_FLATNESS_MAX),
                            f32((bits >> 11u) & SWARD_FLATNESS_MAX) / f32(SWARD_FLATNESS_MAX),
                            f32(bits >> 22u) / f32(SWARD_DISCOLOURATION_MAX));
}

// Returns the weight of a capsule that is `clearance_m` above the roots of plants up to `max_height_m` tall.
fn sward_get_trample_height_weight(clearance_m: f32, max_height_m: f32) -> f32 {
  return saturate(1.2 - clearance_m / max_height_m);
}

// A trample sample's second word has the direction (two snorm bytes) and, on a surface, the lowest and highest point of
// the capsule (two unorm bytes). Returns its weight at `height_m` in the band, on ground whose normal has `normal_y`.
fn sward_get_trample_floor_weight(bits: u32, height_m: f32, normal_y: f32, max_height_m: f32) -> f32 {
  let bytes = unpack4x8unorm(bits);
  let range_m = SWARD_TRAMPLE_BAND_M + 2.0 * SWARD_TRAMPLE_BAND_MARGIN_M;
  let above_m = bytes.z * range_m - SWARD_TRAMPLE_BAND_MARGIN_M - height_m;
  let below_m = height_m + SWARD_TRAMPLE_BAND_MARGIN_M - bytes.w * range_m;
  if (select(above_m, below_m, normal_y > 0.0) * abs(normal_y) > SWARD_MAX_TRAMPLE_DEPTH_M) { return 0.0; }
  return sward_get_trample_height_weight(max(above_m, below_m), max_height_m);
}

// Returns the factor on a layer's density at a signed distance from the exclusions. Props are never partly excluded.
fn sward_get_exclusion_factor(distance_m: f32, form: u32) -> f32 {
  if (form == SWARD_LAYER_FORM_PROPS) { return select(0.0, 1.0, distance_m > 0.0); }
  return saturate(distance_m / SWARD_EXCLUSION_FADE_M);
}
