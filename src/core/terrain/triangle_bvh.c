/* Two choices make the cost of a sample independent of the triangles' sizes and shapes. Nodes are split in the
 * four-dimensional space of the endpoints of each triangle's longest edge, which separates long triangles from short
 * ones and sorts a fan by angle. Each node is also bounded by a slab along one of those edges, which is tight around
 * diagonal slivers. A row of samples traverses the tree together, and each node narrows its range of columns. */
#include "core/terrain/triangle_bvh.h"

#include "core/base/allocator.h"
#include "core/base/math.h"
#include "core/terrain/triangle_list.h"

#include <float.h>
#include <string.h>

static constexpr uint32_t MAX_LEAF_TRIANGLES = 8;

/* Deeper nodes are split by count, which bounds the recursion. */
static constexpr uint32_t MAX_SPATIAL_SPLIT_DEPTH = 96;

/* In barycentric coordinates. It closes the cracks that rounding leaves between adjacent triangles. */
static constexpr double EDGE_TOLERANCE = 1e-5;

/* `xz` has the x and z of each vertex in turn. The first two vertices are the ends of the longest edge, in order of
 * x + z. */
typedef struct SwBvhTriangle {
  float xz[6], y[3];
} Triangle;

typedef struct Interval {
  float min, max;
} Interval;

/* Nodes are in depth-first order, so a node's first child follows it. */
typedef struct SwBvhNode {
  Interval x, z, slab; /* `slab` bounds the dot product with `slab_normal` */
  float slab_normal[2];
  uint32_t index;          /* of a leaf's first triangle, or else of the second child */
  uint32_t triangle_count; /* 0 unless it is a leaf */
} Node;

static constexpr Interval EMPTY_INTERVAL = {FLT_MAX, -FLT_MAX};

static Interval extend_interval(Interval interval, float value) {
  return (Interval){sw_min(interval.min, value), sw_max(interval.max, value)};
}

static Interval merge_intervals(Interval a, Interval b) {
  return (Interval){sw_min(a.min, b.min), sw_max(a.max, b.max)};
}

/* Adds a margin for EDGE_TOLERANCE, and for the rounding of values up to `magnitude`. */
static Interval pad_interval(Interval interval, float magnitude) {
  const float margin = 2 * (float)EDGE_TOLERANCE * (interval.max - interval.min) + 2 * FLT_EPSILON * magnitude;
  return (Interval){interval.min - margin, interval.max + margin};
}

static double get_determinant(const float xz[6]) {
  return ((double)xz[2] - xz[0]) * ((double)xz[5] - xz[1]) - ((double)xz[4] - xz[0]) * ((double)xz[3] - xz[1]);
}

static Triangle read_triangle(const SwTriangleBvh *bvh, const SwardTriangles *mesh, size_t index) {
  SwardPoint points[3];
  for (size_t i = 0; i < 3; i++) points[i] = sw_get_indexed_position(mesh, 3 * index + i);
  size_t apex = 0;
  double max_squared_length = 0;
  for (size_t i = 0; i < 3; i++) {
    const double dx = points[(i + 1) % 3].x - points[(i + 2) % 3].x, dz = points[(i + 1) % 3].z - points[(i + 2) % 3].z;
    if (dx * dx + dz * dz <= max_squared_length) continue;
    max_squared_length = dx * dx + dz * dz;
    apex = i;
  }
  const SwardPoint a = points[(apex + 1) % 3], b = points[(apex + 2) % 3];
  const bool is_ordered = a.x + a.z < b.x + b.z;
  const SwardPoint ordered[3] = {is_ordered ? a : b, is_ordered ? b : a, points[apex]};
  Triangle triangle;
  for (size_t i = 0; i < 3; i++) {
    triangle.xz[2 * i] = (float)(ordered[i].x - bvh->origin_x_m);
    triangle.xz[2 * i + 1] = (float)(ordered[i].z - bvh->origin_z_m);
    triangle.y[i] = (float)ordered[i].y;
  }
  return triangle;
}

/* Moves the triangles that are below the middle of the widest of the four keys to the front, and returns their number.
 */
static uint32_t partition_triangles(Triangle *triangles, uint32_t count) {
  Interval keys[4] = {EMPTY_INTERVAL, EMPTY_INTERVAL, EMPTY_INTERVAL, EMPTY_INTERVAL};
  for (uint32_t i = 0; i < count; i++) {
    for (int key = 0; key < 4; key++) keys[key] = extend_interval(keys[key], triangles[i].xz[key]);
  }
  int widest = 0;
  for (int key = 1; key < 4; key++) {
    if (keys[key].max - keys[key].min > keys[widest].max - keys[widest].min) widest = key;
  }
  const float pivot = (keys[widest].min + keys[widest].max) / 2;
  for (uint32_t first = 0, end = count;; first++, end--) {
    while (first < end && triangles[first].xz[widest] < pivot) first++;
    while (first < end && triangles[end - 1].xz[widest] >= pivot) end--;
    if (first == end) return first;
    const Triangle swapped = triangles[first];
    triangles[first] = triangles[end - 1];
    triangles[end - 1] = swapped;
  }
}

static float get_magnitude(const Node *node) {
  return sw_max(-node->x.min, node->x.max) + sw_max(-node->z.min, node->z.max);
}

/* Fills the slab of a node whose `x` and `z` are known. */
static void compute_slab(Node *node, const Triangle *triangles, uint32_t count) {
  const float *edge = triangles[count / 2].xz;
  const float normal_x = edge[1] - edge[3], normal_z = edge[2] - edge[0];
  const float scale = 1 / sw_max(fabsf(normal_x) + fabsf(normal_z), FLT_MIN);
  const float normal[2] = {normal_x * scale, normal_z * scale};
  Interval slab = EMPTY_INTERVAL;
  for (uint32_t i = 0; i < count; i++) {
    for (int k = 0; k < 6; k += 2)
      slab = extend_interval(slab, triangles[i].xz[k] * normal[0] + triangles[i].xz[k + 1] * normal[1]);
  }
  memcpy(node->slab_normal, normal, sizeof normal);
  node->slab = pad_interval(slab, get_magnitude(node));
}

static Node make_leaf(const Triangle *triangles, uint32_t first, uint32_t count) {
  Node leaf = {EMPTY_INTERVAL, EMPTY_INTERVAL, .index = first, .triangle_count = count};
  for (uint32_t i = first; i < first + count; i++) {
    for (int k = 0; k < 6; k += 2) {
      leaf.x = extend_interval(leaf.x, triangles[i].xz[k]);
      leaf.z = extend_interval(leaf.z, triangles[i].xz[k + 1]);
    }
  }
  leaf.x = pad_interval(leaf.x, 0);
  leaf.z = pad_interval(leaf.z, 0);
  return leaf;
}

static bool reserve_nodes(SwTriangleBvh *bvh, uint32_t capacity, const SwardAllocator *allocator) {
  Node *nodes = sw_allocate(allocator, capacity * sizeof(Node));
  if (!nodes) return false;
  if (bvh->nodes) memcpy(nodes, bvh->nodes, bvh->node_count * sizeof(Node));
  sw_release(allocator, bvh->nodes);
  bvh->nodes = nodes;
  bvh->node_capacity = capacity;
  return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most MAX_SPATIAL_SPLIT_DEPTH plus log2 of the triangle count. */
static bool build_node(SwTriangleBvh *bvh, uint32_t first, uint32_t count, uint32_t depth,
                       const SwardAllocator *allocator) {
  if (bvh->node_count == bvh->node_capacity && !reserve_nodes(bvh, bvh->node_capacity / 2 * 3, allocator)) return false;
  const uint32_t node_index = bvh->node_count++;
  if (count <= MAX_LEAF_TRIANGLES) {
    bvh->nodes[node_index] = make_leaf(bvh->triangles, first, count);
  } else {
    uint32_t first_count = depth < MAX_SPATIAL_SPLIT_DEPTH ? partition_triangles(bvh->triangles + first, count) : 0;
    if (first_count == 0 || first_count == count) first_count = count / 2;
    if (!build_node(bvh, first, first_count, depth + 1, allocator)) return false;
    const uint32_t second_index = bvh->node_count;
    if (!build_node(bvh, first + first_count, count - first_count, depth + 1, allocator)) return false;
    const Node *a = &bvh->nodes[node_index + 1], *b = &bvh->nodes[second_index];
    bvh->nodes[node_index] = (Node){merge_intervals(a->x, b->x), merge_intervals(a->z, b->z), .index = second_index};
  }
  compute_slab(&bvh->nodes[node_index], bvh->triangles + first, count);
  return true;
}

bool sw_build_triangle_bvh(SwTriangleBvh *bvh, const SwardTriangles *mesh, const SwardAllocator *allocator) {
  const uint32_t index_count = sw_get_index_count(mesh);
  for (uint32_t i = 0; i < index_count; i += 3) {
    const SwardPoint position = sw_get_indexed_position(mesh, i);
    bvh->origin_x_m += position.x * 3 / index_count;
    bvh->origin_z_m += position.z * 3 / index_count;
  }
  bvh->triangles = sw_allocate(allocator, index_count / 3 * sizeof(Triangle));
  if (!bvh->triangles) return false;
  uint32_t count = 0;
  for (uint32_t i = 0; i < index_count / 3; i++) {
    bvh->triangles[count] = read_triangle(bvh, mesh, i);
    count += get_determinant(bvh->triangles[count].xz) != 0;
  }
  return count == 0 || (reserve_nodes(bvh, count / 3 + 4, allocator) && build_node(bvh, 0, count, 0, allocator));
}

void sw_free_triangle_bvh(SwTriangleBvh *bvh, const SwardAllocator *allocator) {
  sw_release(allocator, bvh->triangles);
  sw_release(allocator, bvh->nodes);
}

/* One row of a patch, relative to the hierarchy's origin. */
typedef struct Row {
  const SwTriangleBvh *bvh;
  double x_m, z_m, step_m, columns_per_m;
  float *heights_m;
} Row;

typedef struct Columns {
  uint32_t first, end;
} Columns;

/* Narrows `columns` to those from `min_x_m` to `max_x_m`. */
static Columns clip_columns(const Row *row, Columns columns, double min_x_m, double max_x_m) {
  const double low = (min_x_m - row->x_m) * row->columns_per_m, high = (max_x_m - row->x_m) * row->columns_per_m;
  if (low >= columns.end || high < columns.first) return (Columns){};
  if (low > columns.first) columns.first = (uint32_t)low + ((uint32_t)low < low);
  if (high < columns.end) columns.end = (uint32_t)high + 1;
  return columns;
}

static Columns clip_to_node(const Row *row, Columns columns, const Node *node) {
  if (row->z_m < node->z.min || row->z_m > node->z.max) return (Columns){};
  columns = clip_columns(row, columns, node->x.min, node->x.max);
  const double normal_x = node->slab_normal[0], offset = node->slab_normal[1] * row->z_m;
  if (columns.first >= columns.end || normal_x == 0) return columns;
  const double scale = 1 / normal_x, a = (node->slab.min - offset) * scale, b = (node->slab.max - offset) * scale;
  return clip_columns(row, columns, a < b ? a : b, a < b ? b : a);
}

static void rasterize_triangle(const Row *row, Columns columns, const Triangle *triangle) {
  const float *xz = triangle->xz, *y = triangle->y;
  const double bx = (double)xz[2] - xz[0], bz = (double)xz[3] - xz[1], cx = (double)xz[4] - xz[0],
               cz = (double)xz[5] - xz[1];
  const double scale = 1 / get_determinant(xz), pz = row->z_m - xz[1];
  for (uint32_t column = columns.first; column < columns.end; column++) {
    const double px = row->x_m + column * row->step_m - xz[0];
    const double b = (px * cz - cx * pz) * scale, c = (bx * pz - px * bz) * scale;
    if (!(b >= -EDGE_TOLERANCE && c >= -EDGE_TOLERANCE && b + c <= 1 + EDGE_TOLERANCE)) continue;
    /* sw_max() returns its second argument if the first is NaN. */
    row->heights_m[column] = sw_max(row->heights_m[column], (float)(y[0] + b * (y[1] - y[0]) + c * (y[2] - y[0])));
  }
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is that of build_node(). */
static void sample_node(const Row *row, Columns columns, uint32_t node_index) {
  for (;;) {
    const Node *node = &row->bvh->nodes[node_index];
    columns = clip_to_node(row, columns, node);
    if (columns.first >= columns.end) return;
    for (uint32_t i = 0; i < node->triangle_count; i++)
      rasterize_triangle(row, columns, &row->bvh->triangles[node->index + i]);
    if (node->triangle_count) return;
    sample_node(row, columns, node_index + 1);
    node_index = node->index;
  }
}

void sw_sample_triangle_bvh(const SwTriangleBvh *bvh, const SwardPatch *patch) {
  for (size_t i = 0; i < (size_t)patch->size * patch->size; i++) patch->height_m[i] = NAN;
  /* The traversal needs a positive step, so a row with any other is sampled one column at a time. */
  const bool is_step_positive = patch->step_x_m >= FLT_MIN;
  const uint32_t run_length = is_step_positive ? patch->size : 1;
  const double step_m = is_step_positive ? patch->step_x_m : 1;
  for (size_t row_index = 0; row_index < patch->size && bvh->node_count; row_index++) {
    for (uint32_t column = 0; column < patch->size; column += run_length) {
      const Row row = {.bvh = bvh,
                       .x_m = patch->x_m + column * patch->step_x_m - bvh->origin_x_m,
                       .z_m = patch->z_m + (double)row_index * patch->step_z_m - bvh->origin_z_m,
                       .step_m = step_m,
                       .columns_per_m = 1 / step_m,
                       .heights_m = patch->height_m + row_index * patch->size + column};
      sample_node(&row, (Columns){0, run_length}, 0);
    }
  }
}
