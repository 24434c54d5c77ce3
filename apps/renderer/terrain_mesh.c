/* Streams the terrain's chunks around the camera, and culls and draws them. */
#include "renderer/terrain_mesh.h"

#include <cglm/cglm.h>
#include <stdlib.h>

#include "common/camera.h"
#include "common/math.h"
#include "renderer/terrain_chunk.h"

constexpr int MIN_RADIUS_M = 40000;
constexpr int MAX_LEVELS = 24;
/* A level has its own step for 96 cells, as in the library, and morphs in the rest: see terrain_grid.wgsl. */
constexpr int LEVEL_RADIUS_CELLS = 112;
constexpr int LEVEL_SIDE_CHUNKS = 16; /* covers LEVEL_RADIUS_CELLS on both sides of any point in a pair of chunks */
constexpr int CHUNKS_PER_LEVEL = (LEVEL_SIDE_CHUNKS * LEVEL_SIDE_CHUNKS);

typedef struct Chunk {
  int64_t column, row;
  ChunkBounds bounds;
  GpuBuffer indices; /* zeroed if it has no holes, and so uses `shared_indices` */
  uint32_t index_count;
  bool is_built;
} Chunk;

/* `chunks` is addressed toroidally, so a chunk keeps its index for as long as it is in the level. */
typedef struct Level {
  int64_t first_chunk[2]; /* column and row; even, so that the level's edges fall on those of the next level's chunks */
  Chunk chunks[CHUNKS_PER_LEVEL];
} Level;

/* A chunk's per-instance attributes, in cells of the finest level from the grid's origin. */
typedef struct ChunkInstance {
  float corner[2], step;
} ChunkInstance;

struct TerrainMesh {
  Gpu *gpu;
  TerrainGrid grid;
  SwardPoint camera_position;
  GpuBuffer vertices, instance_buffer, shared_indices;
  uint32_t level_count;
  Level levels[MAX_LEVELS];
  ChunkInstance instances[MAX_LEVELS][CHUNKS_PER_LEVEL];
};

#define VERTEX_ATTRIBUTE(location, type, member)                                                                       \
  {.format = WGPUVertexFormat_##type, .offset = offsetof(TerrainVertex, member), .shaderLocation = (location)}

static const WGPUVertexAttribute vertex_attributes[] = {
    VERTEX_ATTRIBUTE(0, Float32, sample.height_m),      VERTEX_ATTRIBUTE(1, Snorm16x2, sample.normal_xz),
    VERTEX_ATTRIBUTE(2, Unorm8x4, sample.sqrt_colour),  VERTEX_ATTRIBUTE(3, Unorm8x4, sample.weights),
    VERTEX_ATTRIBUTE(4, Float32, coarser.height_m),     VERTEX_ATTRIBUTE(5, Snorm16x2, coarser.normal_xz),
    VERTEX_ATTRIBUTE(6, Unorm8x4, coarser.sqrt_colour), VERTEX_ATTRIBUTE(7, Unorm8x4, coarser.weights),
};
static const WGPUVertexAttribute instance_attributes[] = {
    {.format = WGPUVertexFormat_Float32x2, .offset = offsetof(ChunkInstance, corner), .shaderLocation = 8},
    {.format = WGPUVertexFormat_Float32, .offset = offsetof(ChunkInstance, step), .shaderLocation = 9},
};

const WGPUVertexBufferLayout terrain_mesh_buffer_layouts[2] = {
    {.stepMode = WGPUVertexStepMode_Vertex,
     .arrayStride = sizeof(TerrainVertex),
     .attributeCount = ARRAY_LENGTH(vertex_attributes),
     .attributes = vertex_attributes},
    {.stepMode = WGPUVertexStepMode_Instance,
     .arrayStride = sizeof(ChunkInstance),
     .attributeCount = ARRAY_LENGTH(instance_attributes),
     .attributes = instance_attributes},
};

static double get_level_step_m(const TerrainMesh *mesh, uint32_t level) {
  return ldexp(fmin(mesh->grid.step_m[0], mesh->grid.step_m[1]), (int)level);
}

float terrain_mesh_get_radius_m(const TerrainMesh *mesh) {
  return (float)(LEVEL_RADIUS_CELLS * get_level_step_m(mesh, mesh->level_count - 1));
}

TerrainMesh *terrain_mesh_create(Gpu *gpu, const SwardTerrain *terrain) {
  TerrainMesh *mesh = calloc(1, sizeof *mesh);
  if (!mesh) return nullptr;
  mesh->gpu = gpu;
  mesh->grid = terrain_grid_create(terrain);
  mesh->level_count = 1;
  while (mesh->level_count < MAX_LEVELS && terrain_mesh_get_radius_m(mesh) < MIN_RADIUS_M) mesh->level_count++;

  const uint64_t chunk_count = (uint64_t)mesh->level_count * CHUNKS_PER_LEVEL;
  uint16_t indices[CHUNK_MAX_INDICES];
  terrain_chunk_build_indices(nullptr, indices);
  mesh->shared_indices = gpu_create_buffer(gpu, WGPUBufferUsage_Index, indices, sizeof indices);
  mesh->vertices =
      gpu_create_buffer(gpu, WGPUBufferUsage_Vertex, nullptr, chunk_count * sizeof(TerrainVertex[CHUNK_VERTEX_COUNT]));
  mesh->instance_buffer = gpu_create_buffer(gpu, WGPUBufferUsage_Vertex, nullptr, chunk_count * sizeof(ChunkInstance));
  return mesh;
}

void terrain_mesh_destroy(TerrainMesh *mesh) {
  if (!mesh) return;
  for (uint32_t level = 0; level < mesh->level_count; level++)
    for (uint32_t chunk_index = 0; chunk_index < CHUNKS_PER_LEVEL; chunk_index++)
      gpu_release_buffer(mesh->gpu, &mesh->levels[level].chunks[chunk_index].indices);
  gpu_release_buffer(mesh->gpu, &mesh->shared_indices);
  gpu_release_buffer(mesh->gpu, &mesh->vertices);
  gpu_release_buffer(mesh->gpu, &mesh->instance_buffer);
  free(mesh);
}

static uint32_t get_chunk_index(int64_t column, int64_t row) {
  return (uint32_t)((uint64_t)row % LEVEL_SIDE_CHUNKS * LEVEL_SIDE_CHUNKS + (uint64_t)column % LEVEL_SIDE_CHUNKS);
}

static void build_chunk(TerrainMesh *mesh, uint32_t level, int64_t column, int64_t row) {
  const uint32_t chunk_index = get_chunk_index(column, row);
  Chunk *chunk = &mesh->levels[level].chunks[chunk_index];
  if (chunk->is_built && chunk->column == column && chunk->row == row) return;
  gpu_release_buffer(mesh->gpu, &chunk->indices);
  *chunk = (Chunk){.column = column, .row = row};

  TerrainVertex vertices[CHUNK_VERTEX_COUNT];
  if (!terrain_chunk_build(&mesh->grid, level, column, row, vertices, &chunk->bounds)) return;
  gpu_write_buffer(mesh->gpu, &mesh->vertices, (level * CHUNKS_PER_LEVEL + chunk_index) * sizeof vertices, vertices,
                   sizeof vertices);
  chunk->is_built = true;
  chunk->index_count = CHUNK_MAX_INDICES;
  if (!chunk->bounds.has_holes) return;
  uint16_t indices[CHUNK_MAX_INDICES] = {0};
  chunk->index_count = terrain_chunk_build_indices(vertices, indices);
  if (chunk->index_count) chunk->indices = gpu_create_buffer(mesh->gpu, WGPUBufferUsage_Index, indices, sizeof indices);
}

TerrainGridUniforms terrain_mesh_update(TerrainMesh *mesh, SwardPoint camera_position) {
  const TerrainGrid *grid = &mesh->grid;
  mesh->camera_position = camera_position;
  double camera_cell[2], origin_cell[2];
  TerrainGridUniforms uniforms;
  for (int axis = 0; axis < 2; axis++) {
    camera_cell[axis] = ((axis ? camera_position.z : camera_position.x) - grid->origin_m[axis]) / grid->step_m[axis];
    origin_cell[axis] = round(camera_cell[axis] / CHUNK_CELLS) * CHUNK_CELLS;
    uniforms.origin_from_camera_m[axis] = (float)((origin_cell[axis] - camera_cell[axis]) * grid->step_m[axis]);
    uniforms.step_m[axis] = (float)grid->step_m[axis];
  }

  for (uint32_t level = 0; level < mesh->level_count; level++) {
    const double step = ldexp(1, (int)level), side_cells = step * CHUNK_CELLS;
    int64_t *first_chunk = mesh->levels[level].first_chunk;
    for (int axis = 0; axis < 2; axis++)
      first_chunk[axis] = 2 * (int64_t)floor((camera_cell[axis] - LEVEL_RADIUS_CELLS * step) / (2 * side_cells));
    for (int64_t row = first_chunk[1]; row < first_chunk[1] + LEVEL_SIDE_CHUNKS; row++) {
      for (int64_t column = first_chunk[0]; column < first_chunk[0] + LEVEL_SIDE_CHUNKS; column++) {
        build_chunk(mesh, level, column, row);
        mesh->instances[level][get_chunk_index(column, row)] = (ChunkInstance){
            {(float)((double)column * side_cells - origin_cell[0]), (float)((double)row * side_cells - origin_cell[1])},
            (float)step};
      }
    }
  }
  gpu_write_buffer(mesh->gpu, &mesh->instance_buffer, 0, mesh->instances,
                   mesh->level_count * sizeof mesh->instances[0]);
  return uniforms;
}

float terrain_mesh_estimate_height_m(const TerrainMesh *mesh) {
  const Level *finest_level = &mesh->levels[0];
  const Chunk *centre = &finest_level->chunks[get_chunk_index(finest_level->first_chunk[0] + LEVEL_SIDE_CHUNKS / 2,
                                                              finest_level->first_chunk[1] + LEVEL_SIDE_CHUNKS / 2)];
  return centre->index_count ? centre->bounds.max_height_m : (float)mesh->camera_position.y;
}

static bool is_covered_by_level(const Level *finer, const Chunk *chunk) {
  const int64_t column = 2 * chunk->column - finer->first_chunk[0], row = 2 * chunk->row - finer->first_chunk[1];
  return column >= 0 && column < LEVEL_SIDE_CHUNKS && row >= 0 && row < LEVEL_SIDE_CHUNKS;
}

static bool is_in_frustum(const TerrainMesh *mesh, uint32_t level, const Chunk *chunk, vec4 planes[6]) {
  const TerrainGrid *grid = &mesh->grid;
  const double side_x_m = ldexp(grid->step_m[0] * CHUNK_CELLS, (int)level);
  const double side_z_m = ldexp(grid->step_m[1] * CHUNK_CELLS, (int)level);
  const double x_m = grid->origin_m[0] + (double)chunk->column * side_x_m - mesh->camera_position.x;
  const double z_m = grid->origin_m[1] + (double)chunk->row * side_z_m - mesh->camera_position.z;
  vec3 box[2] = {{(float)x_m, (float)(chunk->bounds.min_height_m - mesh->camera_position.y), (float)z_m},
                 {(float)(x_m + side_x_m), (float)(chunk->bounds.max_height_m - mesh->camera_position.y),
                  (float)(z_m + side_z_m)}};
  return glm_aabb_frustum(box, planes);
}

/* Returns the `n`-th column or row of a level, counting from its centre outwards. */
static int64_t get_centre_out_coordinate(int64_t first_chunk, int64_t n) {
  return first_chunk + LEVEL_SIDE_CHUNKS / 2 + (n % 2 ? -(n + 1) / 2 : n / 2);
}

void terrain_mesh_draw(const TerrainMesh *mesh, const TerrainDrawQuery *query) {
  mat4 clip_from_camera;
  vec4 planes[6];
  camera_get_clip_from_local(query->camera, mesh->camera_position, (float *)clip_from_camera);
  glm_frustum_planes(clip_from_camera, planes);
  gpu_set_vertex_buffer(mesh->gpu, 0, &mesh->vertices);
  gpu_set_vertex_buffer(mesh->gpu, 1, &mesh->instance_buffer);

  uint32_t finest_level = 0;
  while (finest_level + 1 < mesh->level_count && get_level_step_m(mesh, finest_level + 1) <= query->min_step_m)
    finest_level++;
  const GpuBuffer *bound_indices = nullptr;
  for (uint32_t level = finest_level; level < mesh->level_count; level++) {
    const Level *current_level = &mesh->levels[level];
    for (int64_t n = 0; n < CHUNKS_PER_LEVEL; n++) {
      const uint32_t chunk_index =
          get_chunk_index(get_centre_out_coordinate(current_level->first_chunk[0], n % LEVEL_SIDE_CHUNKS),
                          get_centre_out_coordinate(current_level->first_chunk[1], n / LEVEL_SIDE_CHUNKS));
      const Chunk *chunk = &current_level->chunks[chunk_index];
      if (!chunk->index_count || chunk->bounds.max_slope < query->min_slope ||
          (level > finest_level && is_covered_by_level(current_level - 1, chunk)) ||
          !is_in_frustum(mesh, level, chunk, planes))
        continue;
      const GpuBuffer *indices = chunk->indices.bytes ? &chunk->indices : &mesh->shared_indices;
      if (indices != bound_indices) gpu_set_index_buffer(mesh->gpu, indices, WGPUIndexFormat_Uint16);
      bound_indices = indices;
      const uint32_t instance = level * CHUNKS_PER_LEVEL + chunk_index;
      gpu_draw(mesh->gpu, &(GpuDraw){.count = chunk->index_count,
                                     .first_instance = instance,
                                     .base_vertex = (int32_t)instance * CHUNK_VERTEX_COUNT,
                                     .is_indexed = true});
    }
  }
}
