/* A SwardGroundShape in field space, prepared for signed distance queries. */
#ifndef SWARD_CORE_INTERACTION_SHAPE_H
#define SWARD_CORE_INTERACTION_SHAPE_H

#include "core/interaction/shape_tree.h"
#include "sward/shape.h"
#include "sward/space.h"

/* The height range of a shape whose `half_y_m` is 0. */
static constexpr float SW_DEFAULT_HALF_Y_M = 1;

typedef struct SwShape {
  SwardRect bounds;        /* contains the outline and its margin */
  double min_y_m, max_y_m; /* the heights that it covers on a surface */
  float margin_m;
  SwShapeTree edges;     /* the outline */
  SwShapeTree triangles; /* a mesh's interior */
  bool is_mesh;
} SwShape;

/* Validates `shape`, which is in the host's coordinates, and copies it. On failure there is nothing to free. */
[[nodiscard]] SwardResult sw_create_shape(const SwardGroundShape *shape, const SwardSpace *space,
                                          const SwardAllocator *allocator, SwShape *out_shape, SwardMessage *out_error);
void sw_free_shape(SwShape *shape, const SwardAllocator *allocator);

/* Returns the horizontal distance to the outline, negative inside, clamped to ±`limit_m`. A small limit is faster. The
 * result changes no faster than the position, so one call with a block's radius as the limit classifies the block. */
float sw_get_shape_distance(const SwShape *shape, double x_m, double z_m, float limit_m);

#endif
