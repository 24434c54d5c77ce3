// Positions the terrain's vertices. Geomorphing closes the seams between levels, as in Strugar, "Continuous
// Distance-Dependent Level of Detail for Rendering Heightmaps" (2009).

const CHUNK_LINES = 17u; // as in terrain_chunk.h
// Distances from the camera, in cells of the vertex's level. See LEVEL_RADIUS_CELLS in terrain_mesh.c.
const MORPH_START_CELLS = 97.0;
const MORPH_RANGE_CELLS = 14.0;

// TerrainVertex in terrain_chunk.h, and ChunkInstance in terrain_mesh.c.
struct TerrainVertex {
  @builtin(vertex_index) index: u32,
  @location(0) height_m: f32,
  @location(1) normal_xz: vec2f,
  @location(2) sqrt_colour: vec4f,
  @location(3) weights: vec4f,
  @location(4) coarser_height_m: f32,
  @location(5) coarser_normal_xz: vec2f,
  @location(6) coarser_sqrt_colour: vec4f,
  @location(7) coarser_weights: vec4f,
  @location(8) chunk_corner: vec2f, // in cells of the finest level, from the grid's origin
  @location(9) chunk_step: f32,     // the size of the chunk's cells, in cells of the finest level
}

struct TerrainWeights {
  snow_cover: f32,
  plain_weight: f32,
  mask: f32,
}

struct MorphedVertex {
  from_camera: vec3f,
  normal: vec3f,
  morph_weight: f32, // 0 at the vertex's own level, 1 at the next coarser level
}

fn unpack_terrain_weights(weights: vec4f) -> TerrainWeights {
  return TerrainWeights(weights.x, weights.y, weights.w);
}

fn morph_terrain_vertex(vertex: TerrainVertex) -> MorphedVertex {
  let cell = vec2u(vertex.index % CHUNK_LINES, vertex.index / CHUNK_LINES % CHUNK_LINES);
  let grid_position = vertex.chunk_corner + vec2f(cell) * vertex.chunk_step;
  let distance_cells = abs(grid_position + frame.grid_origin_from_camera_m / frame.grid_step_m) / vertex.chunk_step;
  let morph_weight = saturate((max(distance_cells.x, distance_cells.y) - MORPH_START_CELLS) / MORPH_RANGE_CELLS);

  // Grid positions are integers, so both levels at a seam compute bit-identical vertices.
  let morphed_position = grid_position + vec2f(cell & vec2u(1)) * vec2f(-1, 1) * vertex.chunk_step * morph_weight;
  let xz_m = morphed_position * frame.grid_step_m + frame.grid_origin_from_camera_m;
  let blended_height_m = mix(vertex.height_m, vertex.coarser_height_m, morph_weight);
  let height_m = select(blended_height_m, vertex.coarser_height_m, morph_weight == 1);
  let normal_xz = mix(vertex.normal_xz, vertex.coarser_normal_xz, morph_weight);
  let normal = vec3f(normal_xz.x, sqrt(max(1 - dot(normal_xz, normal_xz), 0)), normal_xz.y);
  return MorphedVertex(vec3f(xz_m.x, height_m - frame.camera_position.y, xz_m.y), normal, morph_weight);
}
