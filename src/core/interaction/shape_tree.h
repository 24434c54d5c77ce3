/* A static bounding volume hierarchy over the edges or triangles of a shape, in the ground plane. */
#ifndef SWARD_CORE_INTERACTION_SHAPE_TREE_H
#define SWARD_CORE_INTERACTION_SHAPE_TREE_H

#include "sward/base.h"

typedef struct SwVec2 {
  double x, z;
} SwVec2;

/* A triangle, or an edge, whose third vertex repeats its second. */
typedef struct SwShapePrimitive {
  SwVec2 vertices[3];
  uint32_t morton_code;
  uint32_t append_index; /* its index before the tree was built */
} SwShapePrimitive;

/* Valid when zeroed. Node 1 is the root, and node `i` has the children `2i` and `2i + 1`. */
typedef struct SwShapeTree {
  SwShapePrimitive *primitives;
  SwardRect *nodes;
  uint32_t count, capacity, leaf_count;
} SwShapeTree;

/* Iterates over the primitives whose leaves overlap `area`, which the caller may shrink between steps. */
typedef struct SwShapeIterator {
  const SwShapeTree *tree;
  SwardRect area;
  uint32_t stack[32], stack_size, index, end;
} SwShapeIterator;

/* Both return false if an allocation fails. Primitives are appended before the tree is built. */
[[nodiscard]] bool sw_append_shape_primitive(SwShapeTree *tree, SwVec2 a, SwVec2 b, SwVec2 c,
                                             const SwardAllocator *allocator);
[[nodiscard]] bool sw_build_shape_tree(SwShapeTree *tree, const SwardAllocator *allocator);
void sw_free_shape_tree(SwShapeTree *tree, const SwardAllocator *allocator);

void sw_start_shape_iterator(SwShapeIterator *iterator, const SwShapeTree *tree, SwardRect area);

/* Returns the next primitive, or null after the last. Nodes near the centre of the area come first. */
const SwShapePrimitive *sw_get_next_shape_primitive(SwShapeIterator *iterator);

#endif
