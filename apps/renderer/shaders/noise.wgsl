// Gradient noise with a period of 256 cells, and its fractal sum.

// The transform from one octave to the next, a rotation and a scale by OCTAVE_SCALE. Integer entries keep the period.
const NEXT_OCTAVE = mat2x2f(2, 1, -1, 2);
const OCTAVE_SCALE = 2.2360680;
// An octave fades out as the filter width grows from this many of its cells to twice as many.
const OCTAVE_FADE_CELLS = 0.3;

fn hash_gradient(cell: vec2i) -> vec2f {
  var hash = (u32(cell.x & 255) + u32(cell.y & 255) * 256u + 1u) * 0x9e3779b1u;
  hash = (hash ^ (hash >> 15u)) * 0x85ebca6bu;
  hash = (hash ^ (hash >> 13u)) * 0xc2b2ae35u;
  return vec2f(f32(hash & 0xffffu), f32(hash >> 16u)) / 32768 - 1;
}

// Returns the noise value, about -1 to 1, in x, and its gradient in yz.
fn sample_noise(position: vec2f) -> vec3f {
  let cell = vec2i(floor(position));
  let offset = fract(position);
  let weight = offset * offset * (3 - 2 * offset);
  let weight_derivative = 6 * offset * (1 - offset);
  let gradient_00 = hash_gradient(cell);
  let gradient_10 = hash_gradient(cell + vec2i(1, 0));
  let gradient_01 = hash_gradient(cell + vec2i(0, 1));
  let gradient_11 = hash_gradient(cell + vec2i(1, 1));
  let corner_00 = vec3f(dot(gradient_00, offset), gradient_00);
  let corner_10 = vec3f(dot(gradient_10, offset - vec2f(1, 0)), gradient_10);
  let corner_01 = vec3f(dot(gradient_01, offset - vec2f(0, 1)), gradient_01);
  let corner_11 = vec3f(dot(gradient_11, offset - 1), gradient_11);
  let row_0 = mix(corner_00, corner_10, weight.x);
  let row_1 = mix(corner_01, corner_11, weight.x);
  let difference = vec2f(mix(corner_10.x - corner_00.x, corner_11.x - corner_01.x, weight.y), row_1.x - row_0.x);
  return 1.8 * (mix(row_0, row_1, weight.y) + vec3f(0, difference * weight_derivative));
}

struct FractalSample {
  value: f32,
  gradient: vec2f,
}

// Sums octaves whose amplitudes fall by `gain`, leaving out those finer than `filter_width` (in cells of the first).
// The gradients have the same weights as the values, so they describe a surface that is equally rough at every scale.
fn sample_fractal(position: vec2f, octave_count: i32, gain: f32, filter_width: f32) -> FractalSample {
  var sum = vec3f(0);
  var octave_from_input = mat2x2f(1, 0, 0, 1);
  var amplitude = 1.0;
  var frequency = 1.0;
  for (var i = 0; i < octave_count && filter_width * frequency < 2 * OCTAVE_FADE_CELLS; i++) {
    let octave = sample_noise(octave_from_input * position + f32(i) * 17.3);
    let fade = saturate(2 - filter_width * frequency / OCTAVE_FADE_CELLS);
    sum += vec3f(octave.x, octave.yz * octave_from_input / frequency) * amplitude * fade;
    octave_from_input = NEXT_OCTAVE * octave_from_input;
    amplitude *= gain;
    frequency *= OCTAVE_SCALE;
  }
  return FractalSample(sum.x, sum.yz);
}
