// Places a cell's candidate on a mesh. src/core/surface/placement.c is the CPU's counterpart.

fn load_surface_texel(index: u32) -> vec4u {
  let texel = vec2u(index % SWARD_SURFACE_TEXTURE_WIDTH, index / SWARD_SURFACE_TEXTURE_WIDTH);
  return textureLoad(surface_triangles, texel, 0);
}

fn load_surface_part(part_index: u32) -> SwardSurfacePart {
  let texel = load_surface_texel(frame.surface.first_part_texel + part_index);
  return SwardSurfacePart(texel.x, texel.y, texel.z, texel.w);
}

// `node_index` counts from the start of the tile.
fn get_surface_node(tile: SwardTile, node_index: u32) -> SwardCell {
  let first_cell = tile.origin.x / layers[tile.layer_index].area_units_per_cell;
  let morton_code = (first_cell >> (2u * tile.level)) + node_index;
  return sward_get_part_node(load_surface_part(tile.flip_bits), morton_code, tile.level);
}

fn get_area_unit(part: SwardSurfacePart, cell: SwardCell, layer_index: u32) -> u32 {
  return sward_get_area_unit(part, cell, layers[layer_index].area_units_per_cell, layers[layer_index].seed);
}

// A triangle holds its three vertex indices in xyz and its first area unit in w.
fn find_triangle(part: SwardSurfacePart, unit: u32) -> u32 {
  var first = part.first_triangle;
  for (var end = part.end_triangle; end - first > 1u;) {
    let midpoint = (first + end) >> 1u;
    if (load_surface_texel(midpoint).w <= unit) { first = midpoint; } else { end = midpoint; }
  }
  return first;
}

struct SurfacePoint {
  // Relative to the mesh's origin.
  position: vec3f,
  normal: vec3f,
  sqrt_colour: vec3f,
  attributes: SwardSurfaceAttributes,
};

fn interpolate_triangle(vertex_indices: vec3u, weights: vec3f) -> SurfacePoint {
  var point = SurfacePoint(vec3f(0.0), vec3f(0.0, 1e-6, 0.0), vec3f(0.0), SwardSurfaceAttributes());
  for (var corner = 0u; corner < 3u; corner++) {
    let texel_index = frame.surface.triangle_count + 2u * vertex_indices[corner];
    let first_texel = load_surface_texel(texel_index);
    let second_texel = load_surface_texel(texel_index + 1u);
    let weight = weights[corner];
    let normal_and_winter = unpack4x8snorm(first_texel.w) * weight;
    let colour_and_density = unpack4x8unorm(second_texel.z) * weight;
    point.position += bitcast<vec3f>(first_texel.xyz) * weight;
    point.normal += normal_and_winter.xyz;
    point.sqrt_colour += colour_and_density.rgb;
    point.attributes.uv += bitcast<vec2f>(second_texel.xy) * weight;
    point.attributes.density += colour_and_density.a;
    point.attributes.winter += normal_and_winter.w;
    point.attributes.splat += unpack4x8unorm(second_texel.w) * weight;
  }
  point.normal = normalize(point.normal);
  return point;
}

fn place_on_surface(part: SwardSurfacePart, cell: SwardCell, layer_index: u32, unit: u32) -> Placement {
  let triangle_index = find_triangle(part, unit);
  let triangle = load_surface_texel(triangle_index);
  let is_last = triangle_index + 1u == part.end_triangle;
  let unit_count = select(load_surface_texel(triangle_index + 1u).w, part.unit_count, is_last) - triangle.w;
  let barycentric = sward_place_in_triangle(unit - triangle.w, unit_count, layers[layer_index].area_units_per_cell,
                                            sward_get_position_hash(cell, layers[layer_index].seed));
  let point = interpolate_triangle(triangle.xyz, barycentric.weights);

  var placement: Placement;
  placement.root = point.position - frame.surface.eye;
  let surface =
    sward_sample_surface_triplanar(frame, noise, repeat_sampler, placement.root, point.normal, SWARD_POINT_FOOTPRINT);
  placement.up = surface.up;
  placement.environment = surface.environment;
  placement.view = surface.view;
  placement.noise_position = surface.noise_position;
  // Clump cells use the mesh's coordinates, whose rounding does not depend on the eye.
  let projected = select(point.position.xz, point.position.yy, vec2u(surface.dominant_axis) == vec2u(0u, 2u));
  let cells = projected / layers[layer_index].spacing_m;
  placement.clump_cell = bitcast<vec2u>(vec2i(floor(cells))) + 0x80000000u;
  placement.clump_cell_fraction = fract(cells);
  placement.terrain.normal = surface.normal;
  let attributes = sward_apply_surface_maps(frame.surface, mask_clipmap, point.attributes);
  placement.terrain.mask = attributes.density;
  placement.terrain.winter = attributes.winter;
  placement.terrain.splat = attributes.splat;
  let sqrt_colour =
    point.sqrt_colour * sward_sample_surface_map(colour_clipmap, frame.surface.colour_region, attributes.uv, 1.0).rgb;
  placement.terrain.colour = sqrt_colour * sqrt_colour;
  placement.terrain.coverage = 1.0;
  return placement;
}
