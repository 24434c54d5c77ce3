// Shades the ground with turf. It follows the library's turf source and scene_renderer.wgsl.

@fragment fn turf_fragment(input: VertexOutput) -> @location(0) vec4f {
  let normal = normalize(input.normal);
  let turf = sward_turf(input.relative_position, normal, scene.ground_albedo);
  let to_camera = -normalize(input.relative_position);
  let sun_weight = sward_turf_sun(turf, normal, scene.to_sun, to_camera, sample_shadow_visibility(input));
  return shade_surface(input, normal, turf.albedo, sun_weight);
}
