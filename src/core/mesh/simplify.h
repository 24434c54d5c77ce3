/* Generates the coarser LODs of an arbitrary mesh. */
#ifndef SWARD_CORE_MESH_SIMPLIFY_H
#define SWARD_CORE_MESH_SIMPLIFY_H

#include "core/mesh/builder.h"

/* A triangle list whose y range is [0, 1]. Unreferenced vertices are ignored. */
typedef struct SwSourceMesh {
  SwardMeshVertex *vertices;
  const uint32_t *indices; /* null for non-indexed triangles */
  uint32_t vertex_count, index_count;
  float extent; /* the longest side of the bounding box */
  /* The host's LODs, finest first: the offset of each in the index buffer, followed by `index_count`. */
  uint32_t lod_count, lod_offsets[SWARD_MESH_DETAILS + 1];
  uint32_t first_index; /* an offset that sw_get_vertex_index() adds */
} SwSourceMesh;

/* Returns entry `i` of the index buffer, which may be implicit. */
static inline uint32_t sw_get_vertex_index(const SwSourceMesh *source, uint32_t i) {
  return source->indices ? source->indices[source->first_index + i] : source->first_index + i;
}

/* Returns the part of `source` that is its LOD `lod_index`, where 0 is the finest. */
static inline SwSourceMesh sw_get_source_lod(const SwSourceMesh *source, uint32_t lod_index) {
  SwSourceMesh lod = *source;
  lod.first_index = source->lod_offsets[lod_index];
  lod.index_count = source->lod_offsets[lod_index + 1] - lod.first_index;
  return lod;
}

/* Returns a mesh whose finest LODs are those of `source`, or null if out of memory. */
[[nodiscard]] SwardMesh *sw_build_mesh_lods(const SwardAllocator *allocator, const SwSourceMesh *source);

#endif
