// Tone mapping, from the scene's radiance to 8-bit sRGB.

@group(0) @binding(0) var scene: texture_2d<f32>;

const MIDDLE_GREY = 0.18;
const GAIN = 1.15;
const CONTRAST = 1.12;
const SHOULDER = 0.45;
const CROSSTALK = 0.12; // how quickly a colour above 1 desaturates towards white

// Applies a toe, a linear section and a shoulder to each channel. Grass is below the shoulder, so it keeps its hue.
fn apply_tone_curve(radiance: vec3f) -> vec3f {
  let contrasted = MIDDLE_GREY * pow(max(radiance * GAIN, vec3f(1e-6)) / MIDDLE_GREY, vec3f(CONTRAST));
  let desaturated = contrasted + CROSSTALK * max(max(contrasted.r, max(contrasted.g, contrasted.b)) - 1, 0);
  let compressed = 1 - (1 - SHOULDER) * exp((SHOULDER - desaturated) / (1 - SHOULDER));
  return select(desaturated, compressed, desaturated > vec3f(SHOULDER));
}

fn srgb_from_linear(colour: vec3f) -> vec3f {
  return select(12.92 * colour, 1.055 * pow(colour, vec3f(1 / 2.4)) - 0.055, colour > vec3f(0.0031308));
}

fn linear_from_srgb(colour: vec3f) -> vec3f {
  return select(colour / 12.92, pow((colour + 0.055) / 1.055, vec3f(2.4)), colour > vec3f(0.04045));
}

// Dithering by one 8-bit step prevents banding in the sky.
fn load_dithered_srgb(pixel: vec2f) -> vec3f {
  let dither = sample_dither_noise(pixel) - 0.5;
  return saturate(srgb_from_linear(apply_tone_curve(textureLoad(scene, vec2u(pixel), 0).rgb)) + dither / 255);
}

@fragment fn tonemap_to_srgb(in: FullscreenVaryings) -> @location(0) vec4f {
  return vec4f(load_dithered_srgb(in.position.xy), 1);
}

// For an sRGB target, which encodes the result itself.
@fragment fn tonemap_to_linear(in: FullscreenVaryings) -> @location(0) vec4f {
  return vec4f(linear_from_srgb(load_dithered_srgb(in.position.xy)), 1);
}
