// The ground mesh's colour pass: its own colour or the ground material, under the library's turf.

struct MeshVaryings {
  @builtin(position) position: vec4f,
  @location(0) from_camera: vec3f,
  @location(1) @interpolate(perspective, centroid) normal: vec3f,
  @location(2) @interpolate(perspective, centroid) colour: vec4f,
  @location(3) uv: vec2f,
  @location(4) @interpolate(perspective, centroid) mask_uv: vec2f,
  @location(5) @interpolate(perspective, centroid) density: f32,
}

@vertex fn mesh_vertex(vertex: MeshVertex) -> MeshVaryings {
  let from_camera = get_position_from_camera(vertex);
  let position = frame.clip_from_camera * vec4f(from_camera, 1);
  return MeshVaryings(position, from_camera, vertex.normal, vertex.colour, vertex.uv, vertex.mask_uv, vertex.density);
}

@fragment fn mesh_fragment(in: MeshVaryings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
  let footprint_m = get_pixel_footprint_m(in.from_camera);
  let colour = vec4f(in.colour.rgb * sample_alpha_tested(in.uv), in.colour.a);
  let normal = normalize(in.normal + vec3f(0, 1e-6, 0)) * select(-1.0, 1.0, is_front);
  // Back faces have no grass.
  let density = select(0, in.density, is_front);
  let up = select(vec3f(0, 1, 0), normalize(frame.camera_position - mesh.origin + in.from_camera), mesh.is_radial > 0);
  // The slope is measured from the direction of growth, so that rock starts at about the slope where plants stop.
  let cos_slope = dot(normal, normalize(mix(up, normal, mesh.align * density) + vec3f(1e-3, 0, 0)));
  var material =
    evaluate_ground_material(GroundSample(in.from_camera, normal, cos_slope, colour, 0, 0, density, footprint_m));
  material.detail_normal_offset *= 1 - colour.a;
  let turf = sward_turf_on(in.from_camera, normal, material.albedo, density, in.mask_uv);
  return shade_ground(in.from_camera, normal, material, turf, sample_shadow_visibility(in.from_camera), 0);
}
