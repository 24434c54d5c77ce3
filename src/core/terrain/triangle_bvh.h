/* A bounding volume hierarchy over triangles as seen from above, which samples their top surface. */
#ifndef SWARD_CORE_TERRAIN_TRIANGLE_BVH_H
#define SWARD_CORE_TERRAIN_TRIANGLE_BVH_H

#include "sward/terrain.h"

/* Valid when zeroed, with no triangles. */
typedef struct SwTriangleBvh {
  double origin_x_m, origin_z_m; /* the mean vertex, so that floats are precise where the detail is */
  struct SwBvhTriangle *triangles;
  struct SwBvhNode *nodes;
  uint32_t node_count, node_capacity;
} SwTriangleBvh;

/* `mesh` must be valid. Returns false if an allocation fails. In either case, free `bvh` afterwards. */
[[nodiscard]] bool sw_build_triangle_bvh(SwTriangleBvh *bvh, const SwardTriangles *mesh,
                                         const SwardAllocator *allocator);
void sw_free_triangle_bvh(SwTriangleBvh *bvh, const SwardAllocator *allocator);

/* Fills `patch->height_m` with the height of the highest triangle at each sample, or NaN. */
void sw_sample_triangle_bvh(const SwTriangleBvh *bvh, const SwardPatch *patch);

#endif
