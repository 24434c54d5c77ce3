/* The GPU buffers and bind groups of a GroundMesh. */
#ifndef SWARD_APPS_RENDERER_MESH_BUFFERS_H
#define SWARD_APPS_RENDERER_MESH_BUFFERS_H

#include "common/ground_mesh.h"
#include "gpu/gpu.h"

constexpr uint32_t MESH_BIND_GROUP_INDEX = 1; /* as in mesh.wgsl */

typedef struct MeshPart {
  uint32_t first_index, index_count;
  GpuTexture texture;
  GpuBindGroup group;
} MeshPart;

typedef struct MeshBuffers {
  GpuBuffer vertices, indices, uniforms;
  MeshPart parts[GROUND_MESH_MAX_PARTS];
  uint32_t part_count;
} MeshBuffers;

extern const WGPUVertexBufferLayout mesh_buffer_layout;
extern const GpuLayout mesh_group_layout;

/* Uploads the vertices, indices and textures of `mesh`. */
void mesh_buffers_create(MeshBuffers *buffers, Gpu *gpu, const GroundMesh *mesh);

/* Releases every handle. `buffers` may be zeroed. */
void mesh_buffers_destroy(MeshBuffers *buffers, Gpu *gpu);

/* Draws every part. The caller has set the pipeline and the other bind groups. */
void mesh_buffers_draw(const MeshBuffers *buffers, Gpu *gpu);

#endif
