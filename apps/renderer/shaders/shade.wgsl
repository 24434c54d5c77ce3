// Lighting and fog for the ground.

// Limits the ratio of a pixel's longer axis to its footprint, and so the aliasing at grazing angles.
const MAX_ANISOTROPY = 3.0;

fn get_pixel_footprint_m(from_camera: vec3f) -> f32 {
  let extent_m = vec2f(length(dpdx(from_camera)), length(dpdy(from_camera)));
  return max(sqrt(extent_m.x * extent_m.y), max(extent_m.x, extent_m.y) / MAX_ANISOTROPY);
}

// `edge_fade`, from 0 to 1, blends the result into the fog whatever the distance.
fn shade_ground(from_camera: vec3f, normal: vec3f, material: GroundMaterial, turf: SwardTurf, shadow_visibility: f32,
                edge_fade: f32) -> vec4f {
  let shading_normal =
    normalize(normal + material.distant_normal_offset + material.detail_normal_offset * (1 - turf.cover));
  let ray = normalize(from_camera);
  let sun_weight = sward_turf_sun(turf, shading_normal, frame.to_sun, -ray, shadow_visibility);
  let radiance = turf.albedo / PI * (frame.sun_irradiance * sun_weight + get_ambient_irradiance(shading_normal));
  let transmittance = exp(-frame.fog_density * length(from_camera)) * (1 - edge_fade);
  return vec4f(mix(get_fog_colour(ray), radiance, transmittance), 1);
}
