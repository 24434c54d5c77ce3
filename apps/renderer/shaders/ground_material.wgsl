// The procedural material of the ground under the turf: soil, rock, the terrain's colour map, the plain and snow.

const SOIL_DARK = vec3f(0.085, 0.058, 0.034);
const SOIL_DRY = vec3f(0.21, 0.155, 0.095);
const GRAVEL = vec3f(0.22, 0.195, 0.155);
const ROCK_DARK = vec3f(0.1, 0.095, 0.085);
const ROCK_LIGHT = vec3f(0.33, 0.305, 0.265);
const PLAIN_DARK = vec3f(0.085, 0.15, 0.03);
const PLAIN_LIGHT = vec3f(0.18, 0.25, 0.06);
const SNOW = vec3f(0.82, 0.85, 0.9);
const ROCK_COS_SLOPE = 0.76; // steeper ground is rock
const MACRO_NOISE_SIZE_M = 240.0;
const GRAVEL_CELLS_PER_M = 14.0;
const STRATA_LENGTH_M = 70.0;
const STRATA_THICKNESS_M = 14.0;
const ROCK_NOISE_SIZE_M = 40.0;

struct GroundSample {
  from_camera: vec3f,
  normal: vec3f,
  cos_slope: f32,
  colour: vec4f, // the colour map's albedo, and its weight
  snow_cover: f32,
  plain_weight: f32, // 1 on the plain that surrounds a bounded terrain
  mask: f32,
  footprint_m: f32,
}

struct GroundMaterial {
  albedo: vec3f,
  distant_normal_offset: vec3f, // adds the relief that the mesh of distant terrain is too coarse for
  detail_normal_offset: vec3f,  // applies only where there is no turf
}

struct TriplanarSample {
  value: f32,
  gradient: vec3f,
}

// Samples sample_fractal() with triplanar projection, so that it is not stretched on cliffs.
fn sample_fractal_triplanar(position: vec3f, normal: vec3f, octave_count: i32, gain: f32,
                            filter_width: f32) -> TriplanarSample {
  let facing = abs(normal);
  let weights = normalize(max(facing - 0.8 * max(facing.x, max(facing.y, facing.z)), vec3f(0)));
  var value = 0.0;
  var gradient = vec3f(0);
  for (var axis = 0; axis < 3; axis++) {
    if (weights[axis] > 0) {
      let uv_axes = vec2i(axis + 2, axis + 1) % 3;
      let noise = sample_fractal(vec2f(position[uv_axes.x], position[uv_axes.y]), octave_count, gain, filter_width);
      value += noise.value * weights[axis];
      gradient[uv_axes.x] += noise.gradient.x * weights[axis];
      gradient[uv_axes.y] += noise.gradient.y * weights[axis];
    }
  }
  return TriplanarSample(value, gradient);
}

fn evaluate_ground_material(ground: GroundSample) -> GroundMaterial {
  let position = frame.camera_position + ground.from_camera;
  let wrapped_position = frame.wrapped_camera_position + ground.from_camera;
  let footprint_m = ground.footprint_m;
  let macro_noise = sample_fractal(position.xz / MACRO_NOISE_SIZE_M, 7, 0.72, footprint_m / MACRO_NOISE_SIZE_M);
  let detail = sample_fractal_triplanar(wrapped_position, ground.normal, 7, 0.92, footprint_m);
  let gravel = sample_fractal_triplanar(wrapped_position * GRAVEL_CELLS_PER_M, ground.normal, 1, 1,
                                        footprint_m * GRAVEL_CELLS_PER_M);

  let gravel_weight = smoothstep(0.52, 0.62, gravel.value + 0.15 * macro_noise.value);
  var albedo = mix(SOIL_DARK, SOIL_DRY, saturate(0.55 + 0.22 * macro_noise.value + 0.18 * detail.value));
  albedo = mix(albedo, GRAVEL, gravel_weight * 0.7);
  var gradient = detail.gradient * 0.085 + gravel.gradient * gravel_weight * 0.3;

  let rock_weight =
    smoothstep(-0.035, 0.035, ROCK_COS_SLOPE - ground.cos_slope + 0.06 * macro_noise.value + 0.03 * detail.value);
  if (rock_weight > 0) {
    let strata_uv =
      vec2f((position.x + position.z) / STRATA_LENGTH_M, position.y / STRATA_THICKNESS_M + 0.5 * macro_noise.value);
    let strata = sample_fractal(strata_uv, 5, 0.75, footprint_m / STRATA_THICKNESS_M);
    let rock =
      sample_fractal_triplanar(position / ROCK_NOISE_SIZE_M, ground.normal, 5, 0.8, footprint_m / ROCK_NOISE_SIZE_M);
    let brightness = saturate(0.5 + 0.3 * strata.value + 0.25 * rock.value + 0.25 * detail.value);
    albedo = mix(albedo, mix(ROCK_DARK, ROCK_LIGHT, brightness), rock_weight);
    gradient += rock.gradient * 0.22 * rock_weight;
  }
  let green = mix(PLAIN_DARK, PLAIN_LIGHT, saturate(0.5 + 0.5 * macro_noise.value));
  let green_weight = frame.ground_green_amount * ground.mask * (1 - rock_weight);
  albedo = mix(albedo, green * (0.85 + 0.15 * detail.value), green_weight);
  albedo = mix(albedo, ground.colour.rgb * (1 + 0.2 * detail.value), ground.colour.a);
  let plain = frame.plain_colour * (1 + 0.25 * clamp(macro_noise.value, -1, 1));
  albedo = mix(albedo, plain, smoothstep(0.9, 1, ground.plain_weight));

  let snow_depth = saturate(frame.snow_cover + ground.snow_cover) * (1 - 0.65 * rock_weight);
  let snow_noise = (0.3 * macro_noise.value + 0.15 * detail.value) * min(4 * snow_depth, 1) * (1.2 - snow_depth);
  let snow_weight = smoothstep(0.4, 0.6, snow_depth + snow_noise);
  gradient *= 1 - 0.75 * snow_weight;
  let sin_slope = length(ground.normal.xz);
  let relief = macro_noise.gradient * (0.02 + 0.22 * sin_slope) * smoothstep(100, 700, length(ground.from_camera));
  return GroundMaterial(mix(albedo, SNOW, snow_weight), -vec3f(relief.x, 0, relief.y), -gradient);
}
