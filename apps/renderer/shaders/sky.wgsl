// The sky: a lookup table for the clear sky, the sun, one layer of clouds, and fog at the horizon.

@group(0) @binding(3) var sky_table: texture_2d<f32>;
@group(0) @binding(4) var sky_sampler: sampler;

const SUN_RADIUS_RAD = 0.008;
const SUN_DISC_GAIN = 12.0;
const EARTH_RADIUS_M = 6.36e6;
const CLOUD_BASE_M = 1800.0; // above the camera
const CLOUD_THICKNESS_M = 600.0;
const CLOUD_CELL_M = 2048.0;
const CLOUD_SLICE_COUNT = 24;
const CLOUD_FOG_SCALE = 0.4; // the fog density in front of a cloud, relative to that at the ground
const FOG_HEIGHT_M = 500.0;

fn sample_clear_sky(ray: vec3f) -> vec3f {
  let sin_azimuth = ray.x * frame.to_sun.z - ray.z * frame.to_sun.x;
  let azimuth_rad = atan2(abs(sin_azimuth), dot(ray.xz, frame.to_sun.xz) + 1e-12);
  let uv = vec2f(azimuth_rad / PI, sqrt(asin(saturate(ray.y)) * 2 / PI));
  let size = vec2f(textureDimensions(sky_table));
  return textureSampleLevel(sky_table, sky_sampler, (uv * (size - 1) + 0.5) / size, 0).rgb;
}

fn get_sun_disc(sun_angle_rad: f32, pixel_rad: f32) -> vec3f {
  return frame.sun_irradiance * SUN_DISC_GAIN * saturate((SUN_RADIUS_RAD - sun_angle_rad) / pixel_rad + 0.5);
}

fn get_sun_glow(sun_angle_rad: f32) -> vec3f {
  let narrow_glow = 0.45 * exp(-sun_angle_rad / 0.016);
  let wide_glow = 0.06 * exp(-sun_angle_rad / 0.14);
  return frame.sun_irradiance * (narrow_glow + wide_glow);
}

// Returns the distance along an upward ray at which it is `height_m` above the curved earth.
fn get_distance_to_height_m(sin_elevation: f32, height_m: f32) -> f32 {
  return 2 * height_m / (sin_elevation + sqrt(sin_elevation * sin_elevation + 2 * height_m / EARTH_RADIUS_M));
}

// Returns the height of the cloud top at `position` (in cloud cells), as a fraction of the layer's thickness.
fn sample_cloud_height(position: vec2f, octave_count: i32, filter_width: f32) -> f32 {
  return sample_fractal(position, octave_count, 0.42, filter_width).value + mix(-0.8, 1.0, frame.cloud_cover);
}

// Returns the premultiplied radiance and opacity of flat-based cumulus, from horizontal slices through a height field.
// The detail noise is mapped on a dome, so that all slices share it and the horizon does not compress it.
fn render_clouds(ray: vec3f, pixel_rad: f32, slice_jitter: f32) -> vec4f {
  let near_m = get_distance_to_height_m(ray.y, CLOUD_BASE_M);
  let far_m = get_distance_to_height_m(ray.y, CLOUD_BASE_M + CLOUD_THICKNESS_M);
  // Finer shapes would fall between the slices.
  let filter_width = 2.2 * (far_m - near_m) / CLOUD_SLICE_COUNT / CLOUD_CELL_M;
  let dome_position = frame.cloud_offset_m / CLOUD_CELL_M * 3 + ray.xz / (ray.y + 0.55) * 9;
  let detail = sample_fractal(dome_position, 5, 0.58, pixel_rad * 20);
  let detail_light = dot(detail.gradient, normalize(ray.xz + 1e-6) * frame.to_sun.y - frame.to_sun.xz);
  let forward_scattering = 0.9 * pow(max(dot(ray, frame.to_sun), 1e-4), 16);
  let ambient = frame.fog_colour * 0.42 + frame.sky_irradiance * 0.06 + frame.cloud_sun_irradiance * 0.03;

  var sum = vec4f(0);
  for (var i = 0; i < CLOUD_SLICE_COUNT && sum.a < 0.995; i++) {
    let height = (f32(i) + slice_jitter) / CLOUD_SLICE_COUNT;
    let position = (frame.cloud_offset_m + ray.xz * mix(near_m, far_m, height)) / CLOUD_CELL_M;
    let threshold = height * height * 0.75 + 0.25 * (1 - smoothstep(0, 0.2, height));
    let density = sample_cloud_height(position, 3, filter_width) + detail.value * (0.16 + 0.2 * height) - threshold;
    if (density > 0) {
      let depth_to_sun =
        sample_cloud_height(position + frame.to_sun.xz * 0.15, 2, filter_width) - height * 0.6 - frame.to_sun.y * 0.1;
      let sun_transmittance = exp(-3.6 * max(0.75 * depth_to_sun + 0.5 * density - 0.035 * detail_light + 0.06, 0));
      let phase = 0.25 + forward_scattering * sun_transmittance * 0.4;
      let opacity = 1 - exp(-density * 2.8 * smoothstep(0, 0.2, density));
      sum += vec4f(ambient + frame.cloud_sun_irradiance * sun_transmittance * phase, 1) * opacity * (1 - sum.a);
    }
  }
  return sum * exp(-frame.fog_density * CLOUD_FOG_SCALE * near_m) * smoothstep(0.0, 0.06, ray.y);
}

@fragment fn sky_fragment(in: FullscreenVaryings) -> @location(0) vec4f {
  let ray = normalize(frame.ray_from_ndc * vec3f(in.ndc, 1));
  let pixel_rad = length(dpdy(ray));
  if (ray.y <= 0) {
    return vec4f(get_fog_colour(ray), 1);
  }
  let sun_angle_rad = distance(ray, frame.to_sun);
  var cloud = vec4f(0);
  if (frame.cloud_cover > 0) {
    cloud = render_clouds(ray, pixel_rad, 0.35 + 0.3 * sample_dither_noise(in.position.xy));
  }
  let transmittance = exp(-frame.fog_density * FOG_HEIGHT_M / ray.y);
  let sky = mix(get_fog_colour(ray), sample_clear_sky(ray) * (1 - cloud.a) + cloud.rgb, transmittance);
  let sun = get_sun_disc(sun_angle_rad, pixel_rad) * (1 - cloud.a) * (1 - cloud.a) +
            get_sun_glow(sun_angle_rad) * (1 - 0.6 * cloud.a);
  return vec4f(sky + sun * sqrt(transmittance), 1);
}
