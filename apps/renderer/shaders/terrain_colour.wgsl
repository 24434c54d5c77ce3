// The terrain's colour pass: the ground material under the library's turf.

// The fraction of the terrain's radius at which it starts to fade into the fog.
const EDGE_FADE_START = 0.7;

struct TerrainVaryings {
  @builtin(position) position: vec4f,
  @location(0) from_camera: vec3f,
  // Centroid sampling keeps these in range on slivers that cover a sample but not the pixel's centre.
  @location(1) @interpolate(perspective, centroid) normal: vec3f,
  @location(2) @interpolate(perspective, centroid) colour: vec4f,
  @location(3) @interpolate(perspective, centroid) snow_cover: f32,
  @location(4) @interpolate(perspective, centroid) plain_weight: f32,
  @location(5) @interpolate(perspective, centroid) mask: f32,
}

@vertex fn terrain_vertex(vertex: TerrainVertex) -> TerrainVaryings {
  let morphed = morph_terrain_vertex(vertex);
  let sqrt_colour = mix(vertex.sqrt_colour, vertex.coarser_sqrt_colour, morphed.morph_weight);
  let weights = unpack_terrain_weights(mix(vertex.weights, vertex.coarser_weights, morphed.morph_weight));
  let position = frame.clip_from_camera * vec4f(morphed.from_camera, 1);
  let colour = vec4f(sqrt_colour.rgb * sqrt_colour.rgb, sqrt_colour.a);
  return TerrainVaryings(position, morphed.from_camera, morphed.normal, colour, weights.snow_cover,
                         weights.plain_weight, weights.mask);
}

@fragment fn terrain_fragment(in: TerrainVaryings) -> @location(0) vec4f {
  let normal = normalize(in.normal);
  let footprint_m = get_pixel_footprint_m(in.from_camera);
  // Despite centroid sampling, llvmpipe can extrapolate the colour of a sliver far out of range.
  let colour = saturate(in.colour);
  let material = evaluate_ground_material(
    GroundSample(in.from_camera, normal, normal.y, colour, in.snow_cover, in.plain_weight, in.mask, footprint_m));
  let turf = sward_turf(in.from_camera, normal, material.albedo);
  let edge_fade = smoothstep(EDGE_FADE_START, 1, length(in.from_camera.xz) / frame.terrain_radius_m);
  return shade_ground(in.from_camera, normal, material, turf, sample_shadow_visibility(in.from_camera), edge_fade);
}
