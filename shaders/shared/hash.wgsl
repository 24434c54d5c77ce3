// Integer hashes, whose results are identical on every device and at any distance from the origin.

// The "lowbias32" finaliser, with constants found by Chris Wellons's hash prospector.
fn sward_mix_bits(value: u32) -> u32 {
  let first_round: u32 = (value ^ (value >> 16u)) * 0x7feb352du;
  let second_round: u32 = (first_round ^ (first_round >> 15u)) * 0x846ca68bu;
  return second_round ^ (second_round >> 16u);
}

fn sward_hash_2d(x: u32, z: u32, salt: u32) -> u32 {
  return sward_mix_bits(sward_mix_bits(x + salt * 0x9e3779b9u) + z * 0x85ebca6bu + salt);
}

// Returns byte `byte_index` (0 to 3) of `hash` as a value in (0, 1).
fn sward_get_random(hash: u32, byte_index: u32) -> f32 {
  return (f32((hash >> (byte_index * 8u)) & 255u) + 0.5) / 256.0;
}

// Maps `random` from [0, 1] to [1 - amplitude, 1 + amplitude].
fn sward_get_variation(random: f32, amplitude: f32) -> f32 {
  return 1.0 + (2.0 * random - 1.0) * amplitude;
}
