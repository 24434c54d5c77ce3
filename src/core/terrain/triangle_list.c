#include "core/terrain/triangle_list.h"

#include "core/base/error.h"
#include "core/base/math.h"

SwardPoint sw_get_vertex_position(const SwardTriangles *mesh, size_t vertex_index) {
  const float *p = mesh->positions + 3 * vertex_index;
  const double *m = mesh->world_from_mesh;
  return (SwardPoint){m[0] * p[0] + m[4] * p[1] + m[8] * p[2] + m[12], m[1] * p[0] + m[5] * p[1] + m[9] * p[2] + m[13],
                      m[2] * p[0] + m[6] * p[1] + m[10] * p[2] + m[14]};
}

SwardPoint sw_get_indexed_position(const SwardTriangles *mesh, size_t index) {
  return sw_get_vertex_position(mesh, sw_get_vertex_index(mesh, index));
}

SwardResult sw_validate_triangles(const SwardTriangles *mesh, uint32_t max_triangle_count, SwardMessage *out_error) {
  const uint32_t index_count = sw_get_index_count(mesh);
  if (index_count == 0 || index_count % 3 != 0)
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "mesh.%s must be a positive multiple of 3, got %u",
                        mesh->indices ? "index_count" : "vertex_count", index_count);
  if (index_count / 3 > max_triangle_count)
    return sw_set_error(out_error, SWARD_ERROR_LIMIT, "mesh must have at most %u triangles, got %u", max_triangle_count,
                        index_count / 3);
  for (uint32_t i = 0; i < index_count; i++) {
    const uint32_t vertex_index = sw_get_vertex_index(mesh, i);
    if (vertex_index >= mesh->vertex_count)
      return sw_set_error(out_error, SWARD_ERROR_RANGE, "mesh.indices[%u] (%u) must be < mesh.vertex_count (%u)", i,
                          vertex_index, mesh->vertex_count);
    const SwardPoint position = sw_get_vertex_position(mesh, vertex_index);
    if (sw_is_point_valid(position)) continue;
    return sw_set_error(out_error, SWARD_ERROR_RANGE,
                        "vertex %u of mesh must be finite and within %g m of the origin, got (%g, %g, %g)",
                        vertex_index, SW_MAX_COORDINATE_M, position.x, position.y, position.z);
  }
  return SWARD_OK;
}
