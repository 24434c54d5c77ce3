/* Sorts a surface's triangles into an implicit k-d tree, and computes the bounds of its nodes. */
#include "core/surface/surface.h"

static const SwSurfaceVertex *get_vertex(const SwardSurface *surface, uint32_t triangle_index, int corner) {
  return &surface->vertices[surface->triangles[triangle_index].vertex_indices[corner]];
}

SwBox sw_get_triangle_box(float points[3][3]) {
  SwBox box;
  for (int axis = 0; axis < 3; axis++) {
    box.min[axis] = sw_min(points[0][axis], sw_min(points[1][axis], points[2][axis]));
    box.max[axis] = sw_max(points[0][axis], sw_max(points[1][axis], points[2][axis]));
  }
  return box;
}

static SwBox merge_boxes(SwBox a, SwBox b) {
  for (int axis = 0; axis < 3; axis++) {
    a.min[axis] = sw_min(a.min[axis], b.min[axis]);
    a.max[axis] = sw_max(a.max[axis], b.max[axis]);
  }
  return a;
}

SwSurfaceBounds sw_get_surface_node_bounds(const SwardSurface *surface, uint32_t first, uint32_t end) {
  if (end - first > 1) return surface->node_bounds[(first + end) / 2];
  float positions[3][3], normals[3][3];
  for (int corner = 0; corner < 3; corner++) {
    const SwSurfaceVertex *vertex = get_vertex(surface, first, corner);
    for (int axis = 0; axis < 3; axis++) {
      positions[corner][axis] = vertex->position[axis];
      normals[corner][axis] = (float)vertex->normal[axis] / INT8_MAX;
    }
  }
  SwSurfaceBounds bounds = {sw_get_triangle_box(positions), sw_get_triangle_box(normals)};
  /* Normalising an interpolated normal can move it outside the box of the vertices' normals. */
  SwBox *box = &bounds.normals;
  float margin = 0;
  for (int axis = 0; axis < 3; axis++)
    margin += (box->max[axis] - box->min[axis]) * (box->max[axis] - box->min[axis]) / 4;
  for (int axis = 0; axis < 3; axis++) {
    box->min[axis] -= margin;
    box->max[axis] += margin;
  }
  return bounds;
}

/* Returns three times the centroid's coordinate. */
static float get_centroid_sum(const SwardSurface *surface, uint32_t triangle_index, int axis) {
  return get_vertex(surface, triangle_index, 0)->position[axis] +
         get_vertex(surface, triangle_index, 1)->position[axis] +
         get_vertex(surface, triangle_index, 2)->position[axis];
}

/* Stores a sort key in each triangle's `first_area_unit`: its centroid along the node's longest axis. */
static void assign_sort_keys(SwardSurface *surface, uint32_t first, uint32_t end) {
  float min[3] = {INFINITY, INFINITY, INFINITY}, max[3] = {-INFINITY, -INFINITY, -INFINITY};
  for (uint32_t i = first; i < end; i++) {
    for (int axis = 0; axis < 3; axis++) {
      min[axis] = sw_min(min[axis], get_centroid_sum(surface, i, axis));
      max[axis] = sw_max(max[axis], get_centroid_sum(surface, i, axis));
    }
  }
  int longest = 0;
  for (int axis = 1; axis < 3; axis++) longest = max[axis] - min[axis] > max[longest] - min[longest] ? axis : longest;
  const float key_scale = 1e9f / sw_max(max[longest] - min[longest], 1e-9f);
  for (uint32_t i = first; i < end; i++)
    surface->triangles[i].first_area_unit =
        (uint32_t)((get_centroid_sum(surface, i, longest) - min[longest]) * key_scale);
}

/* Partitions the triangles from `first` to `last` by key around index `nth`. This is quickselect (Hoare, 1961), with a
 * hashed pivot so that no input order is slow. */
static void partition_at(SwSurfaceTriangle *triangles, int32_t first, int32_t last, int32_t nth) {
  while (first < last) {
    const uint32_t pivot_offset = sward_hash_2d((uint32_t)first, (uint32_t)last, 0) % (uint32_t)(last - first + 1);
    const uint32_t pivot = triangles[(uint32_t)first + pivot_offset].first_area_unit;
    int32_t left = first, right = last;
    while (left <= right) {
      while (triangles[left].first_area_unit < pivot) left++;
      while (triangles[right].first_area_unit > pivot) right--;
      if (left > right) break;
      const SwSurfaceTriangle swapped = triangles[left];
      triangles[left++] = triangles[right];
      triangles[right--] = swapped;
    }
    if (right < nth) first = left;
    if (nth < left) last = right;
  }
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most log2 of SWARD_MAX_SURFACE_TRIANGLES. */
static void build_node(SwardSurface *surface, uint32_t part_start, uint32_t first, uint32_t end) {
  if (end - first < 2) return;
  const uint32_t split = (first + end) / 2;
  assign_sort_keys(surface, first, end);
  /* The indices select the pivots, so they count from the part's start. Its order then depends on no other part. */
  partition_at(surface->triangles + part_start, (int32_t)(first - part_start), (int32_t)(end - part_start) - 1,
               (int32_t)(split - part_start));
  build_node(surface, part_start, first, split);
  build_node(surface, part_start, split, end);
  const SwSurfaceBounds a = sw_get_surface_node_bounds(surface, first, split),
                        b = sw_get_surface_node_bounds(surface, split, end);
  surface->node_bounds[split] =
      (SwSurfaceBounds){merge_boxes(a.positions, b.positions), merge_boxes(a.normals, b.normals)};
}

void sw_build_surface_tree(SwardSurface *surface, const SwardSurfacePart *part) {
  build_node(surface, part->first_triangle, part->first_triangle, part->end_triangle);
}

static SwSurfaceNode get_tree_node(const SwardSurface *surface, uint32_t part_index, uint32_t first, uint32_t end) {
  const uint32_t first_unit = surface->triangles[first].first_area_unit;
  SwSurfaceNode node = {
      .part_index = part_index,
      .first_triangle = first,
      .end_triangle = end,
      .bounds = sw_get_surface_node_bounds(surface, first, end),
      .area = {.first_unit = first_unit,
               .unit_count = sw_get_first_area_unit(surface, &surface->parts[part_index], end) - first_unit}};
  float *corners[3] = {node.area.base_start, node.area.base_end, node.area.apex};
  for (int i = 0; i < 3 && end - first == 1; i++)
    memcpy(corners[i], get_vertex(surface, first, i)->position, sizeof(float[3]));
  return node;
}

SwSurfaceNode sw_get_surface_root(const SwardSurface *surface, uint32_t part_index) {
  const SwardSurfacePart *part = &surface->parts[part_index];
  return get_tree_node(surface, part_index, part->first_triangle, part->end_triangle);
}

SwSurfaceNode sw_get_surface_child(const SwardSurface *surface, const SwSurfaceNode *node, bool is_second) {
  const uint32_t split = (node->first_triangle + node->end_triangle) / 2;
  if (node->end_triangle - node->first_triangle > 1)
    return is_second ? get_tree_node(surface, node->part_index, split, node->end_triangle)
                     : get_tree_node(surface, node->part_index, node->first_triangle, split);
  SwSurfaceNode child = *node;
  child.area = sward_halve_triangle(node->area, is_second);
  float corners[3][3];
  memcpy(corners[0], child.area.base_start, sizeof corners[0]);
  memcpy(corners[1], child.area.base_end, sizeof corners[1]);
  memcpy(corners[2], child.area.apex, sizeof corners[2]);
  child.bounds.positions = sw_get_triangle_box(corners);
  return child;
}
