/* Terrain from the top surface of a triangle mesh. */
#include "core/base/allocator.h"
#include "core/base/error.h"
#include "core/base/math.h"
#include "core/terrain/grid_detection.h"
#include "core/terrain/triangle_bvh.h"
#include "core/terrain/triangle_list.h"

static constexpr uint32_t MAX_TRIANGLES = 1 << 25;

struct SwardMeshTerrain {
  SwardAllocator allocator;
  SwardTerrain terrain;
  float *grid_heights; /* not null if the mesh is a regular grid, which needs no `bvh` */
  SwTriangleBvh bvh;
};

static SwardRect compute_bounds(const SwardTriangles *mesh) {
  SwardRect bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
  for (uint32_t i = 0; i < sw_get_index_count(mesh); i++) {
    const SwardPoint position = sw_get_indexed_position(mesh, i);
    bounds = (SwardRect){fmin(bounds.min_x_m, position.x), fmin(bounds.min_z_m, position.z),
                         fmax(bounds.max_x_m, position.x), fmax(bounds.max_z_m, position.z)};
  }
  return bounds;
}

static bool sample_triangles(void *user, const SwardPatch *patch) {
  sw_sample_triangle_bvh(&((const SwardMeshTerrain *)user)->bvh, patch);
  return true;
}

static SwardResult build_hierarchy(SwardMeshTerrain *ground, const SwardTriangles *mesh) {
  if (!sw_build_triangle_bvh(&ground->bvh, mesh, &ground->allocator)) return SWARD_ERROR_MEMORY;
  ground->terrain.sample = sample_triangles;
  ground->terrain.user = ground;
  /* The top surface may be a bridge or an overhang, which does not hide what is behind it. */
  ground->terrain.occludes = false;
  return SWARD_OK;
}

static SwardResult create_mesh_terrain(const SwardTriangles *mesh, SwardAllocator allocator,
                                       SwardMeshTerrain **out_ground, SwardMessage *out_error) {
  if (!mesh || !mesh->positions || !out_ground)
    return sw_set_error(out_error, SWARD_ERROR_NULL, "%s is null",
                        !mesh        ? "mesh"
                        : out_ground ? "mesh.positions"
                                     : "out_ground");
  SwardResult result = sw_validate_triangles(mesh, MAX_TRIANGLES, out_error);
  if (result) return result;
  const SwardRect bounds = compute_bounds(mesh);
  const double size_x_m = bounds.max_x_m - bounds.min_x_m, size_z_m = bounds.max_z_m - bounds.min_z_m;
  if (!(fmin(size_x_m, size_z_m) > 1e-3))
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "mesh covers no ground (%g m in x, %g m in z); y must be up",
                        size_x_m, size_z_m);
  SwardMeshTerrain *ground = sw_allocate(&allocator, sizeof *ground);
  if (ground) {
    *ground = (SwardMeshTerrain){.allocator = allocator, .terrain = sward_terrain_default()};
    ground->terrain.bounds = bounds;
    result = sw_detect_height_grid(mesh, &allocator, &ground->terrain, &ground->grid_heights);
    if (!result && !ground->grid_heights) result = build_hierarchy(ground, mesh);
  }
  if (!ground || result) {
    sward_mesh_terrain_destroy(ground);
    return sw_set_error(out_error, SWARD_ERROR_MEMORY, "out of memory for %u triangles", sw_get_index_count(mesh) / 3);
  }
  *out_ground = ground;
  return SWARD_OK;
}

SwardResult sward_mesh_terrain_create(const SwardTriangles *mesh, const SwardAllocator *allocator,
                                      SwardMeshTerrain **out_ground, SwardMessage *out_error) {
  return sw_prefix_error(out_error, __func__,
                         create_mesh_terrain(mesh, sw_resolve_allocator(allocator), out_ground, out_error));
}

void sward_mesh_terrain_destroy(SwardMeshTerrain *ground) {
  if (!ground) return;
  const SwardAllocator allocator = ground->allocator;
  sw_release(&allocator, ground->grid_heights);
  sw_free_triangle_bvh(&ground->bvh, &allocator);
  sw_release(&allocator, ground);
}

SwardTerrain sward_mesh_terrain(const SwardMeshTerrain *ground) {
  return ground ? ground->terrain : sward_terrain_default();
}
