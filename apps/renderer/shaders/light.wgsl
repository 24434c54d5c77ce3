// Shadows, ambient light and fog, computed as SwardLight defines them for the grass.

@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

const PCF_OFFSET_TEXELS = vec2f(0.9, 0.4);
// Distances from the centre of a cascade, in its clip space.
const CASCADE_EDGE = 0.99;
const LAST_CASCADE_FADE_START = 0.8;
const FOG_GLOW_EXPONENT = 8.0;

// Percentage-closer filtering with four taps on a rotated grid.
fn sample_cascade(cascade: u32, clip: vec3f) -> f32 {
  let uv = get_target_uv(clip.xy);
  let depth = clip.z + frame.shadow_bias[cascade];
  let offset = PCF_OFFSET_TEXELS / vec2f(textureDimensions(shadow_maps));
  let rotated_offset = vec2f(-offset.y, offset.x);
  return (textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + offset, cascade, depth) +
          textureSampleCompareLevel(shadow_maps, shadow_sampler, uv - offset, cascade, depth) +
          textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + rotated_offset, cascade, depth) +
          textureSampleCompareLevel(shadow_maps, shadow_sampler, uv - rotated_offset, cascade, depth)) / 4;
}

// Returns the fraction of sunlight that reaches a point. Shadows fade out towards the edge of the last cascade.
fn sample_shadow_visibility(from_camera: vec3f) -> f32 {
  var cascade = 0u;
  var clip = vec3f(0);
  for (; cascade < frame.cascade_count; cascade++) {
    clip = (frame.shadow_clip_from_camera[cascade] * vec4f(from_camera, 1)).xyz;
    if (max(max(abs(clip.x), abs(clip.y)), abs(clip.z * 2 - 1) - 0.01) < CASCADE_EDGE) {
      break;
    }
  }
  if (cascade == frame.cascade_count) {
    return 1;
  }
  let edge_fade = smoothstep(LAST_CASCADE_FADE_START, CASCADE_EDGE, max(abs(clip.x), abs(clip.y)));
  return mix(sample_cascade(cascade, clip), 1, select(0, edge_fade, cascade + 1 == frame.cascade_count));
}

fn get_ambient_irradiance(normal: vec3f) -> vec3f {
  return mix(frame.ground_irradiance, frame.sky_irradiance, normal.y * 0.5 + 0.5);
}

fn get_fog_colour(ray: vec3f) -> vec3f {
  return frame.fog_colour + frame.fog_glow * pow(max(dot(frame.to_sun, ray), 1e-4), FOG_GLOW_EXPONENT);
}
