/* Builds the square chunks of the terrain mesh from a terrain's samples. */
#ifndef SWARD_APPS_RENDERER_TERRAIN_CHUNK_H
#define SWARD_APPS_RENDERER_TERRAIN_CHUNK_H

#include <sward/terrain.h>

constexpr int CHUNK_CELLS = 16;
constexpr int CHUNK_LINES = (CHUNK_CELLS + 1);
constexpr int CHUNK_VERTEX_COUNT = (CHUNK_LINES * CHUNK_LINES);
constexpr int CHUNK_MAX_INDICES = (CHUNK_CELLS * CHUNK_CELLS * 6);

/* A terrain, and the grid of its mesh's vertices. The step of level k is 2^k times `step_m`. */
typedef struct TerrainGrid {
  SwardTerrain terrain;
  SwardRect extent; /* the area in which the terrain has heights */
  double origin_m[2], step_m[2];
  float plain_height_m; /* of the flat plain that surrounds the extent */
} TerrainGrid;

/* A Unorm8x4 vertex attribute. */
typedef struct TerrainWeights {
  uint8_t snow_cover;
  uint8_t is_plain, has_data; /* 0 or 255 */
  uint8_t mask;
} TerrainWeights;

typedef struct TerrainSample {
  float height_m;
  int16_t normal_xz[2];
  uint8_t sqrt_colour[4]; /* the square root of the colour map's RGB, then 255 if there is a colour map */
  TerrainWeights weights;
} TerrainSample;

/* Towards the edge of its level a vertex morphs from `sample` to `coarser`, which closes the seam with the next level.
 */
typedef struct TerrainVertex {
  TerrainSample sample, coarser;
} TerrainVertex;

typedef struct ChunkBounds {
  float min_height_m, max_height_m;
  float max_slope; /* height difference over horizontal distance */
  bool has_holes;
} ChunkBounds;

/* Returns the grid for `terrain`. If that has a height raster, the grid is aligned with its samples. */
TerrainGrid terrain_grid_create(const SwardTerrain *terrain);

/* Builds the chunk at (`column`, `row`) of `level`. Returns false if the terrain's samples are not yet available. */
[[nodiscard]] bool terrain_chunk_build(const TerrainGrid *grid, uint32_t level, int64_t column, int64_t row,
                                       TerrainVertex vertices[CHUNK_VERTEX_COUNT], ChunkBounds *bounds);

/* Writes the indices of the triangles whose vertices all have data, or of all triangles if `vertices` is null. Returns
 * the index count. */
uint32_t terrain_chunk_build_indices(const TerrainVertex *vertices, uint16_t indices[CHUNK_MAX_INDICES]);

#endif
