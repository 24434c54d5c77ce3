/* The terrain mesh: nested square levels of chunks around the camera, each with twice the step of the one inside it. */
#ifndef SWARD_APPS_RENDERER_TERRAIN_MESH_H
#define SWARD_APPS_RENDERER_TERRAIN_MESH_H

#include "gpu/gpu.h"

typedef struct TerrainMesh TerrainMesh;

/* Locates the grid for terrain_grid.wgsl, which counts cells of the finest level from an origin near the camera. */
typedef struct TerrainGridUniforms {
  float origin_from_camera_m[2], step_m[2];
} TerrainGridUniforms;

/* Selects the chunks that a pass draws. */
typedef struct TerrainDrawQuery {
  const SwardCamera *camera;
  float min_step_m; /* levels are skipped while the next one's step is at most this */
  float min_slope;  /* chunks whose slope is everywhere below this are skipped */
} TerrainDrawQuery;

/* The vertex buffers of terrain_grid.wgsl: one per vertex, and one per chunk. */
extern const WGPUVertexBufferLayout terrain_mesh_buffer_layouts[2];

/* Returns null if allocation fails. `terrain` must be one that sward_set_terrain() accepts. */
TerrainMesh *terrain_mesh_create(Gpu *gpu, const SwardTerrain *terrain);

/* Destroys `mesh`, which may be null. */
void terrain_mesh_destroy(TerrainMesh *mesh);

/* Centres the levels on `camera_position`, and builds the chunks that enter them. */
TerrainGridUniforms terrain_mesh_update(TerrainMesh *mesh, SwardPoint camera_position);

/* Returns the distance from the camera that the mesh is guaranteed to cover. */
float terrain_mesh_get_radius_m(const TerrainMesh *mesh);

/* Returns the terrain's height near the camera, to within the height range of one chunk. */
float terrain_mesh_estimate_height_m(const TerrainMesh *mesh);

/* Draws front to back. The caller has set the pipeline and the bind groups. */
void terrain_mesh_draw(const TerrainMesh *mesh, const TerrainDrawQuery *query);

#endif
