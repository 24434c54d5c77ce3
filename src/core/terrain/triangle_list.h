/* Reads and validates a host's SwardTriangles. */
#ifndef SWARD_CORE_TERRAIN_TRIANGLE_LIST_H
#define SWARD_CORE_TERRAIN_TRIANGLE_LIST_H

#include "sward/terrain.h"

/* Returns three times the number of triangles. A mesh without indices counts its vertices. */
static inline uint32_t sw_get_index_count(const SwardTriangles *mesh) {
  return mesh->indices ? mesh->index_count : mesh->vertex_count;
}

/* Returns entry `index` of the index buffer, or `index` itself if the mesh has none. */
static inline uint32_t sw_get_vertex_index(const SwardTriangles *mesh, size_t index) {
  return mesh->indices ? mesh->indices[index] : (uint32_t)index;
}

/* Returns the position of a vertex, transformed by `world_from_mesh`. */
SwardPoint sw_get_vertex_position(const SwardTriangles *mesh, size_t vertex_index);

/* Returns the transformed position of vertex `index % 3` of triangle `index / 3`. */
SwardPoint sw_get_indexed_position(const SwardTriangles *mesh, size_t index);

/* Fails unless `mesh` has 1 to `max_triangle_count` whole triangles, valid indices and finite positions. */
[[nodiscard]] SwardResult sw_validate_triangles(const SwardTriangles *mesh, uint32_t max_triangle_count,
                                                SwardMessage *out_error);

#endif
