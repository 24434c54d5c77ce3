/* Builds a mesh, imported or procedural, from a callback that generates each LOD twice: once to count its vertices and
 * indices, and once to store them in a single allocation. */
#ifndef SWARD_CORE_MESH_BUILDER_H
#define SWARD_CORE_MESH_BUILDER_H

#include "sward/mesh.h"

enum { SW_FINEST_LOD = SWARD_MESH_DETAILS - 1 };

/* A mesh's base, which sets its centre and footprint, is the part below this fraction of its height. */
static constexpr float SW_BASE_HEIGHT_FRACTION = 0.1f;

struct SwardMesh {
  SwardAllocator allocator;
  SwardMeshInfo info;
  SwardAtlas *atlas;
  SwardMeshVertex vertices[]; /* followed by the indices */
};

typedef struct SwMeshBuilder {
  SwardMeshVertex vertex;    /* the current vertex, which sw_emit_vertex() appends */
  SwardMeshVertex *vertices; /* null in the counting pass, as is `indices` */
  uint32_t *indices;
  uint32_t vertex_count, index_count;
  uint32_t ring_first_vertex, ring_vertex_count; /* of the most recent ring */
  uint32_t lod;
  float lod_error; /* the generator sets this to the geometric error of `lod` */
} SwMeshBuilder;

/* Emits `builder->lod`, identically in both passes. The finest LOD must extend from y = 0 to some y > 0. */
typedef void SwLodGenerator(SwMeshBuilder *builder, const void *user);

/* Returns a mesh with all LODs from `generate_lod`, scaled to a height of 1, or null if out of memory. */
[[nodiscard]] SwardMesh *sw_build_mesh(const SwardAllocator *allocator, SwLodGenerator *generate_lod, const void *user);

/* Appends the current vertex, with its normal normalised and its colour times `brightness`, and returns its index. */
uint32_t sw_emit_vertex(SwMeshBuilder *builder, float brightness);

/* Appends a triangle of three vertex indices. */
void sw_emit_triangle(SwMeshBuilder *builder, uint32_t a, uint32_t b, uint32_t c);

/* Makes the last `vertex_count` vertices a ring, which may be a single point. If `joins_previous`, triangulates the
 * band between it and the previous ring. */
void sw_emit_ring(SwMeshBuilder *builder, uint32_t vertex_count, bool joins_previous);

/* Triangulates the polygon of the last `vertex_count` vertices as a fan. */
void sw_emit_fan(SwMeshBuilder *builder, uint32_t vertex_count);

#endif
