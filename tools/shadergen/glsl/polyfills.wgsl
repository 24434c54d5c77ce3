// The WGSL built-in functions that GLSL ES 3.00 or GLSL 3.30 lacks. The translator redirects calls of `name` to
// `sward_name`. The bit functions take only u32.

fn sward_pack4x8unorm(value: vec4f) -> u32 {
  let bytes = vec4u(saturate(value) * 255.0 + 0.5);
  return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

fn sward_pack4x8snorm(value: vec4f) -> u32 {
  let bytes = vec4u(vec4i(floor(clamp(value, vec4f(-1.0), vec4f(1.0)) * 127.0 + 0.5)) & vec4i(255));
  return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

fn sward_unpack4x8unorm(bits: u32) -> vec4f {
  return vec4f((vec4u(bits) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

fn sward_unpack4x8snorm(bits: u32) -> vec4f {
  return max(vec4f(vec4i(vec4u(bits) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u)) / 127.0, vec4f(-1.0));
}

fn sward_pack2x16unorm(value: vec2f) -> u32 {
  let words = vec2u(saturate(value) * 65535.0 + 0.5);
  return words.x | (words.y << 16u);
}

fn sward_pack2x16snorm(value: vec2f) -> u32 {
  let words = vec2u(vec2i(floor(clamp(value, vec2f(-1.0), vec2f(1.0)) * 32767.0 + 0.5)) & vec2i(65535));
  return words.x | (words.y << 16u);
}

fn sward_unpack2x16unorm(bits: u32) -> vec2f {
  return vec2f(vec2u(bits & 65535u, bits >> 16u)) / 65535.0;
}

fn sward_unpack2x16snorm(bits: u32) -> vec2f {
  return max(vec2f(vec2i(vec2u(bits << 16u, bits)) >> vec2u(16u)) / 32767.0, vec2f(-1.0));
}

// 0x38000000 is the difference of the two exponent biases, and 2^-14 is the smallest normal half.
fn sward_pack2x16float(value: vec2f) -> u32 {
  let magnitude = min(abs(value), vec2f(65504.0));
  let normal = (bitcast<vec2u>(magnitude) - 0x38000000u + 0x1000u) >> vec2u(13u);
  let subnormal = vec2u(min(magnitude, vec2f(0x1p-14f)) * 0x1p24f + 0.5);
  let signs = (bitcast<vec2u>(value) >> vec2u(16u)) & vec2u(0x8000u);
  let words = select(normal, subnormal, magnitude < vec2f(0x1p-14f)) | signs;
  return words.x | (words.y << 16u);
}

fn sward_unpack2x16float(bits: u32) -> vec2f {
  let words = vec2u(bits, bits >> 16u);
  let magnitude = words & vec2u(0x7fffu);
  let normal = bitcast<vec2f>((magnitude << vec2u(13u)) + 0x38000000u);
  let value = select(normal, vec2f(magnitude) * 0x1p-24f, magnitude < vec2u(0x400u));
  return bitcast<vec2f>(bitcast<vec2u>(value) | ((words & vec2u(0x8000u)) << vec2u(16u)));
}

// Sums adjacent fields of 1, 2 and 4 bits, and then the bytes: Warren, "Hacker's Delight", chapter 5.
fn sward_countOneBits(bits: u32) -> u32 {
  let pairs = bits - ((bits >> 1u) & 0x55555555u);
  let nibbles = (pairs & 0x33333333u) + ((pairs >> 2u) & 0x33333333u);
  return (((nibbles + (nibbles >> 4u)) & 0x0f0f0f0fu) * 0x01010101u) >> 24u;
}

fn sward_firstTrailingBit(bits: u32) -> u32 {
  return select(sward_countOneBits(~bits & (bits - 1u)), 0xffffffffu, bits == 0u);
}

fn sward_firstLeadingBit(bits: u32) -> u32 {
  var filled = bits | (bits >> 1u);
  filled |= filled >> 2u;
  filled |= filled >> 4u;
  filled |= filled >> 8u;
  return sward_countOneBits(filled | (filled >> 16u)) - 1u;
}
