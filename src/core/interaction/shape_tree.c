#include "core/interaction/shape_tree.h"

#include "core/base/allocator.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static constexpr uint32_t LEAF_SIZE = 4;
static constexpr SwardRect EMPTY_BOUNDS = {INFINITY, INFINITY, -INFINITY, -INFINITY};

bool sw_append_shape_primitive(SwShapeTree *tree, SwVec2 a, SwVec2 b, SwVec2 c, const SwardAllocator *allocator) {
  if (tree->count == tree->capacity) {
    if (tree->capacity > UINT32_MAX / 2 / sizeof(SwShapePrimitive)) return false;
    const uint32_t capacity = tree->capacity ? 2 * tree->capacity : LEAF_SIZE;
    SwShapePrimitive *primitives = sw_allocate(allocator, capacity * sizeof *primitives);
    if (!primitives) return false;
    if (tree->count) memcpy(primitives, tree->primitives, tree->count * sizeof *primitives);
    sw_release(allocator, tree->primitives);
    tree->primitives = primitives;
    tree->capacity = capacity;
  }
  tree->primitives[tree->count] = (SwShapePrimitive){.vertices = {a, b, c}, .append_index = tree->count};
  tree->count++;
  return true;
}

static SwardRect merge_bounds(SwardRect a, SwardRect b) {
  return (SwardRect){fmin(a.min_x_m, b.min_x_m), fmin(a.min_z_m, b.min_z_m), fmax(a.max_x_m, b.max_x_m),
                     fmax(a.max_z_m, b.max_z_m)};
}

static SwardRect compute_bounds(const SwShapeTree *tree, uint32_t first, uint32_t count) {
  SwardRect bounds = EMPTY_BOUNDS;
  for (uint32_t i = first; i < first + count && i < tree->count; i++) {
    for (const SwVec2 *v = tree->primitives[i].vertices; v < tree->primitives[i].vertices + 3; v++)
      bounds = merge_bounds(bounds, (SwardRect){v->x, v->z, v->x, v->z});
  }
  return bounds;
}

static int compare_morton_codes(const void *a, const void *b) {
  const uint32_t code_a = ((const SwShapePrimitive *)a)->morton_code,
                 code_b = ((const SwShapePrimitive *)b)->morton_code;
  return (code_a > code_b) - (code_a < code_b);
}

static void sort_primitives(SwShapeTree *tree) {
  const SwardRect bounds = compute_bounds(tree, 0, tree->count);
  const double scale = UINT16_MAX / fmax(fmax(bounds.max_x_m - bounds.min_x_m, bounds.max_z_m - bounds.min_z_m), 1);
  for (SwShapePrimitive *primitive = tree->primitives; primitive < tree->primitives + tree->count; primitive++) {
    const SwVec2 *v = primitive->vertices;
    const uint32_t x = (uint32_t)(((v[0].x + v[1].x + v[2].x) / 3 - bounds.min_x_m) * scale),
                   z = (uint32_t)(((v[0].z + v[1].z + v[2].z) / 3 - bounds.min_z_m) * scale);
    for (uint32_t bit = 0; bit < 16; bit++) primitive->morton_code |= ((x >> bit & 1) | (z >> bit & 1) << 1) << 2 * bit;
  }
  qsort(tree->primitives, tree->count, sizeof *tree->primitives, compare_morton_codes);
}

bool sw_build_shape_tree(SwShapeTree *tree, const SwardAllocator *allocator) {
  tree->leaf_count = 1;
  while (tree->leaf_count * LEAF_SIZE < tree->count) tree->leaf_count *= 2;
  tree->nodes = sw_allocate(allocator, 2 * sizeof(SwardRect) * tree->leaf_count);
  if (!tree->nodes) return false;
  if (tree->count > LEAF_SIZE) sort_primitives(tree);
  for (uint32_t i = 0; i < tree->leaf_count; i++)
    tree->nodes[tree->leaf_count + i] = compute_bounds(tree, i * LEAF_SIZE, LEAF_SIZE);
  for (size_t i = tree->leaf_count - 1; i > 0; i--)
    tree->nodes[i] = merge_bounds(tree->nodes[2 * i], tree->nodes[2 * i + 1]);
  return true;
}

void sw_free_shape_tree(SwShapeTree *tree, const SwardAllocator *allocator) {
  sw_release(allocator, tree->primitives);
  sw_release(allocator, tree->nodes);
  *tree = (SwShapeTree){};
}

void sw_start_shape_iterator(SwShapeIterator *iterator, const SwShapeTree *tree, SwardRect area) {
  iterator->tree = tree;
  iterator->area = area;
  iterator->stack[0] = 1;
  iterator->stack_size = tree->count > 0;
  iterator->index = iterator->end = 0;
}

/* Returns a measure of the distance between the centres of two rectangles, or NaN if either is empty. */
static double get_centre_separation(const SwardRect *a, const SwardRect *b) {
  return fabs(a->min_x_m + a->max_x_m - b->min_x_m - b->max_x_m) +
         fabs(a->min_z_m + a->max_z_m - b->min_z_m - b->max_z_m);
}

const SwShapePrimitive *sw_get_next_shape_primitive(SwShapeIterator *iterator) {
  const SwShapeTree *tree = iterator->tree;
  const SwardRect *area = &iterator->area;
  while (iterator->index >= iterator->end) {
    if (iterator->stack_size == 0) return nullptr;
    const uint32_t node = iterator->stack[--iterator->stack_size];
    const SwardRect *bounds = &tree->nodes[node];
    if (bounds->min_x_m > area->max_x_m || bounds->max_x_m < area->min_x_m || bounds->min_z_m > area->max_z_m ||
        bounds->max_z_m < area->min_z_m)
      continue;
    if (node >= tree->leaf_count) {
      iterator->index = (node - tree->leaf_count) * LEAF_SIZE;
      iterator->end = iterator->index + LEAF_SIZE < tree->count ? iterator->index + LEAF_SIZE : tree->count;
      continue;
    }
    const SwardRect *children = &tree->nodes[2 * (size_t)node];
    const uint32_t nearer =
        2 * node + (get_centre_separation(children + 1, area) < get_centre_separation(children, area));
    iterator->stack[iterator->stack_size++] = nearer ^ 1;
    iterator->stack[iterator->stack_size++] = nearer;
  }
  return &tree->primitives[iterator->index++];
}
