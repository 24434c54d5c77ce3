// The benchmark scene's ground and rocks, lit as three.js's Lambert material is in the baselines.

const PI = 3.14159265359;
const GOLDEN_ANGLE = 2.39996322973;
const SHADOW_TAP_COUNT = 5;

struct Wave {
  scale_m: vec2f,
  phase_rad: vec2f,
  amplitude_m: vec4f, // only x is used; WGSL and GLSL lay out a whole vector alike
}

// Relative space is world space translated so that the camera is at the origin.
struct SceneUniforms {
  clip_from_relative: mat4x4f,
  shadow_clip_from_relative: array<mat4x4f, 4>,
  camera_position: vec3f,
  wave_count: u32,
  to_sun: vec3f,
  shadow_bias: f32,
  sun: vec3f,
  fog_start_m: f32,
  sky: vec3f,
  fog_end_m: f32,
  ground: vec3f,
  mesh_centre_x_m: f32,
  fog: vec3f,
  mesh_centre_z_m: f32,
  ground_albedo: vec3f,
  rock_albedo: vec3f,
  rock_padding: f32,
  cliff_x_m: f32,
  cliff_run_m: f32,
  cliff_drop_m: f32,
  cliff_padding: f32,
  heightmap_origin_m: f32,
  heightmap_cell_m: f32,
  heightmap_size: u32, // 0 selects the waves
  cascade_count: i32,
  waves: array<Wave, 8>,
}

@group(0) @binding(0) var<uniform> scene: SceneUniforms;
@group(0) @binding(1) var shadow_map: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;
@group(0) @binding(3) var heightmap: texture_2d<f32>;

struct VertexOutput {
  @builtin(position) position: vec4f,
  @location(0) relative_position: vec3f,
  @location(1) normal: vec3f,
}

fn project_vertex(position: vec3f, normal: vec3f) -> VertexOutput {
  let relative_position = position - scene.camera_position;
  return VertexOutput(scene.clip_from_relative * vec4f(relative_position, 1), relative_position, normal);
}

struct TerrainSample {
  height_m: f32,
  slope: vec2f, // along x and z
}

fn sample_waves(position_xz: vec2f) -> TerrainSample {
  let cliff_fraction = (position_xz.x - scene.cliff_x_m) / scene.cliff_run_m;
  var height_m = -scene.cliff_drop_m * saturate(cliff_fraction);
  let is_on_cliff = cliff_fraction > 0 && cliff_fraction < 1;
  var slope = vec2f(select(0, -scene.cliff_drop_m / scene.cliff_run_m, is_on_cliff), 0);
  for (var i = 0u; i < scene.wave_count; i++) {
    let wave = scene.waves[i];
    let angle = position_xz / wave.scale_m + wave.phase_rad;
    let sine = sin(angle);
    height_m += wave.amplitude_m.x * sine.x * sine.y;
    slope += wave.amplitude_m.x * cos(angle) * sine.yx / wave.scale_m;
  }
  return TerrainSample(height_m, slope);
}

fn load_height_pair_m(texel: vec2i) -> vec2f {
  return vec2f(textureLoad(heightmap, texel, 0).r, textureLoad(heightmap, texel + vec2i(1, 0), 0).r);
}

// Interpolates bilinearly, and clamps to the edges.
fn sample_heightmap(position_xz: vec2f) -> TerrainSample {
  let last_index = f32(scene.heightmap_size - 1);
  let unclamped = (position_xz - scene.heightmap_origin_m) / scene.heightmap_cell_m;
  let grid_position = clamp(unclamped, vec2f(0), vec2f(last_index));
  let cell = min(floor(grid_position), vec2f(last_index - 1));
  let row0 = load_height_pair_m(vec2i(cell));
  let row1 = load_height_pair_m(vec2i(cell) + vec2i(0, 1));
  let weight = grid_position - cell;
  let column_heights = mix(row0, row1, weight.y);
  let column_deltas = row1 - row0;
  let delta_m = vec2f(column_heights.y - column_heights.x, mix(column_deltas.x, column_deltas.y, weight.x));
  let slope = delta_m / scene.heightmap_cell_m;
  return TerrainSample(mix(column_heights.x, column_heights.y, weight.x), slope);
}

@vertex fn ground_vertex(@location(0) offset_xz: vec2f) -> VertexOutput {
  let position_xz = offset_xz + vec2f(scene.mesh_centre_x_m, scene.mesh_centre_z_m);
  var ground: TerrainSample;
  if (scene.heightmap_size > 0) {
    ground = sample_heightmap(position_xz);
  } else {
    ground = sample_waves(position_xz);
  }
  let normal = vec3f(-ground.slope.x, 1, -ground.slope.y);
  return project_vertex(vec3f(position_xz.x, ground.height_m, position_xz.y), normal);
}

@vertex fn rock_vertex(@location(0) position: vec3f, @location(1) normal: vec3f) -> VertexOutput {
  return project_vertex(position, normal);
}

@vertex fn rock_shadow_vertex(@location(0) position: vec3f,
                              @location(2) cascade_index: f32) -> @builtin(position) vec4f {
  return scene.shadow_clip_from_relative[u32(cascade_index)] * vec4f(position - scene.camera_position, 1);
}

// Filters with a Vogel disc of one texel radius, rotated per pixel by interleaved gradient noise.
fn sample_shadow_visibility(input: VertexOutput) -> f32 {
  var cascade_index = 0;
  var clip = scene.shadow_clip_from_relative[0] * vec4f(input.relative_position, 1);
  if (scene.cascade_count > 1) {
    while (cascade_index + 1 < scene.cascade_count && any(abs(clip.xy) > vec2f(1))) {
      cascade_index++;
      clip = scene.shadow_clip_from_relative[cascade_index] * vec4f(input.relative_position, 1);
    }
  }
  let uv = get_target_uv(clip.xy);
  let depth = clip.z + scene.shadow_bias;
  if (any(abs(clip.xy) > vec2f(1)) || depth > 1) {
    return 1;
  }
  let texel_size = 1 / vec2f(textureDimensions(shadow_map));
  let rotation = 2 * PI * fract(52.9829189 * fract(dot(input.position.xy, vec2f(0.06711056, 0.00583715))));
  var visibility = 0.0;
  for (var i = 0; i < SHADOW_TAP_COUNT; i++) {
    let angle = f32(i) * GOLDEN_ANGLE + rotation;
    let offset = vec2f(cos(angle), sin(angle)) * sqrt((f32(i) + 0.5) / SHADOW_TAP_COUNT);
    visibility += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + offset * texel_size, cascade_index, depth);
  }
  return visibility / SHADOW_TAP_COUNT;
}

fn shade_surface(input: VertexOutput, normal: vec3f, albedo: vec3f, sun_weight: vec3f) -> vec4f {
  let ambient = mix(scene.ground, scene.sky, normal.y * 0.5 + 0.5);
  let depth_m = 1 / input.position.w;
  let fog_weight = saturate((depth_m - scene.fog_start_m) / (scene.fog_end_m - scene.fog_start_m));
  return vec4f(mix(albedo / PI * (scene.sun * sun_weight + ambient), scene.fog, fog_weight), 1);
}

fn shade_lambert(input: VertexOutput, albedo: vec3f) -> vec4f {
  let normal = normalize(input.normal);
  let sun_weight = max(dot(normal, scene.to_sun), 0) * sample_shadow_visibility(input);
  return shade_surface(input, normal, albedo, vec3f(sun_weight));
}

@fragment fn rock_fragment(input: VertexOutput) -> @location(0) vec4f {
  return shade_lambert(input, scene.rock_albedo);
}

@fragment fn bare_fragment(input: VertexOutput) -> @location(0) vec4f {
  return shade_lambert(input, scene.ground_albedo);
}
