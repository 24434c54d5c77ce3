// The public functions for a host's own shaders, which include/sward/wgpu.h documents.

fn sward_turf_on_painted(
  from_eye: vec3f, normal: vec3f, ground: vec3f, density: f32, uv: vec2f, splat: vec4f, winter: f32
) -> SwardTurf {
  return sward_sample_turf(
    sward_frame, sward_noise, sward_mask_clipmap, sward_repeat_sampler, sward_edit_clipmap, sward_baked_turf,
    sward_sparse_map, from_eye, normal, ground, SwardSurfaceAttributes(uv, density, winter, splat));
}

fn sward_turf_on(from_eye: vec3f, normal: vec3f, ground: vec3f, density: f32, uv: vec2f) -> SwardTurf {
  return sward_turf_on_painted(from_eye, normal, ground, density, uv, vec4f(0.0), 0.0);
}

fn sward_turf(from_eye: vec3f, normal: vec3f, ground: vec3f) -> SwardTurf {
  return sward_turf_on(from_eye, normal, ground, 1.0, vec2f(0.0));
}

fn sward_wind(from_eye: vec3f, phase: f32) -> vec3f {
  return sward_sample_wind(sward_frame, sward_noise, sward_repeat_sampler, from_eye, phase);
}

fn sward_trample(from_eye: vec3f) -> vec4f {
  return sward_sample_host_trampling(sward_frame, sward_sparse_map, from_eye);
}

fn sward_get_cloud_transmittance(from_eye: vec3f) -> f32 {
  let position = sward_transform_offset_to_field(sward_frame.host_from_field, from_eye).xz;
  return sward_sample_cloud_transmittance(
    sward_frame.clouds, sward_noise, sward_repeat_sampler, position, SWARD_POINT_FOOTPRINT);
}
