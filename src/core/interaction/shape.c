#include "core/interaction/shape.h"

#include "core/base/error.h"
#include "core/base/math.h"
#include "core/base/rect.h"
#include "core/base/validation.h"
#include "core/terrain/triangle_list.h"

static constexpr float MAX_MARGIN_M = 100;

/* A mesh's edge is on the outline where no triangle covers the ground this far outside it. Narrower gaps are closed. */
static constexpr double GAP_TOLERANCE_M = 0.002;

static SwVec2 subtract(SwVec2 a, SwVec2 b) { return (SwVec2){a.x - b.x, a.z - b.z}; }
static SwVec2 interpolate(SwVec2 a, SwVec2 b, double t) {
  return (SwVec2){a.x + (b.x - a.x) * t, a.z + (b.z - a.z) * t};
}

/* Returns twice the signed area of the triangle. It is positive if `point` is on the inner side of the edge. */
static double get_edge_side(SwVec2 start, SwVec2 end, SwVec2 point) {
  return (end.x - start.x) * (point.z - start.z) - (end.z - start.z) * (point.x - start.x);
}

/* Adds `point`, which is in field space, to the shape's height range, and returns its projection. */
static SwVec2 project_vertex(SwShape *shape, SwardPoint point) {
  shape->min_y_m = fmin(shape->min_y_m, point.y);
  shape->max_y_m = fmax(shape->max_y_m, point.y);
  return (SwVec2){point.x, point.z};
}

/* Finds a triangle that covers part of the segment, and writes that part's range as fractions of the segment. */
static bool find_covered_range(const SwShapeTree *triangles, SwVec2 start, SwVec2 end, double out_range[2]) {
  SwShapeIterator iterator;
  sw_start_shape_iterator(
      &iterator, triangles,
      (SwardRect){fmin(start.x, end.x), fmin(start.z, end.z), fmax(start.x, end.x), fmax(start.z, end.z)});
  for (const SwShapePrimitive *primitive; (primitive = sw_get_next_shape_primitive(&iterator));) {
    const SwVec2 *v = primitive->vertices;
    double min = 0, max = 1;
    for (int i = 0; i < 3 && min < max; i++) {
      const double first = get_edge_side(v[i], v[(i + 1) % 3], start), last = get_edge_side(v[i], v[(i + 1) % 3], end);
      if (first < 0 && last < 0)
        max = 0;
      else if (first < 0)
        min = fmax(min, first / (first - last));
      else if (last < 0)
        max = fmin(max, first / (first - last));
    }
    if (min >= max) continue;
    out_range[0] = min;
    out_range[1] = max;
    return true;
  }
  return false;
}

/* Appends the parts of a triangle's edge that are on the outline. The recursion takes the shorter remainder, so its
 * depth is logarithmic. */
static bool append_outline_parts(SwShape *shape, SwVec2 start, SwVec2 end, const SwardAllocator *allocator) {
  const SwVec2 axis = subtract(end, start);
  double length_m = sqrt(axis.x * axis.x + axis.z * axis.z), range[2];
  if (length_m == 0) return true;
  const SwVec2 inwards = {-axis.z / length_m * GAP_TOLERANCE_M, axis.x / length_m * GAP_TOLERANCE_M};
  while (find_covered_range(&shape->triangles, subtract(start, inwards), subtract(end, inwards), range)) {
    const double first = range[0] - GAP_TOLERANCE_M / length_m, last = range[1] + GAP_TOLERANCE_M / length_m;
    const SwVec2 before = interpolate(start, end, first), after = interpolate(start, end, last);
    if (first <= 0 && last >= 1) return true;
    if (first > 1 - last) {
      if (last < 1 && !append_outline_parts(shape, after, end, allocator)) return false;
      end = before;
    } else {
      if (first > 0 && !append_outline_parts(shape, start, before, allocator)) return false;
      start = after;
    }
    length_m *= fmax(first, 1 - last);
  }
  return sw_append_shape_primitive(&shape->edges, start, end, end, allocator);
}

/* Projects a triangle, with its vertices ordered so that its area is not negative, and returns twice that area. */
static double project_triangle(SwShape *shape, const SwardTriangles *mesh, const SwardSpace *space, size_t first_index,
                               SwVec2 out_vertices[3]) {
  SwVec2 v[3];
  for (size_t i = 0; i < 3; i++)
    v[i] = project_vertex(shape, sward_to_field(space, sw_get_indexed_position(mesh, first_index + i)));
  const double area = get_edge_side(v[0], v[1], v[2]);
  for (int i = 0; i < 3; i++) out_vertices[i] = v[area < 0 ? 2 - i : i];
  return fabs(area);
}

/* A vertical triangle has no interior, but its edges can be on the outline, so that a margin thickens a wall. */
static bool append_mesh(SwShape *shape, const SwardTriangles *mesh, const SwardSpace *space,
                        const SwardAllocator *allocator) {
  SwVec2 v[3];
  for (uint32_t i = 0; i < sw_get_index_count(mesh); i += 3) {
    if (project_triangle(shape, mesh, space, i, v) > 1e-12 &&
        !sw_append_shape_primitive(&shape->triangles, v[0], v[1], v[2], allocator))
      return false;
  }
  if (!sw_build_shape_tree(&shape->triangles, allocator)) return false;
  for (uint32_t i = 0; i < sw_get_index_count(mesh); i += 3) {
    project_triangle(shape, mesh, space, i, v);
    for (int edge = 0; edge < 3; edge++) {
      if (!append_outline_parts(shape, v[edge], v[(edge + 1) % 3], allocator)) return false;
    }
  }
  return true;
}

/* `space` is null if `points` are in field space. */
static bool append_polygon(SwShape *shape, const SwardPoint *points, uint32_t count, const SwardSpace *space,
                           const SwardAllocator *allocator) {
  SwVec2 start = project_vertex(shape, sward_to_field(space, points[count - 1]));
  for (uint32_t i = 0; i < count; i++) {
    const SwVec2 end = project_vertex(shape, sward_to_field(space, points[i]));
    if (!sw_append_shape_primitive(&shape->edges, start, end, end, allocator)) return false;
    start = end;
  }
  return true;
}

static bool append_box(SwShape *shape, const SwardGroundShape *box, const SwardSpace *space,
                       const SwardAllocator *allocator) {
  const SwardPoint centre = sward_to_field(space, box->centre);
  const double cosine = cos((double)box->yaw_rad), sine = sin((double)box->yaw_rad);
  SwardPoint corners[4];
  for (int i = 0; i < 4; i++) {
    const double x = i == 1 || i == 2 ? box->half_x_m : -box->half_x_m, z = i < 2 ? -box->half_z_m : box->half_z_m;
    corners[i] = (SwardPoint){centre.x + x * cosine + z * sine, centre.y, centre.z - x * sine + z * cosine};
  }
  return append_polygon(shape, corners, 4, nullptr, allocator);
}

static SwardResult validate_box(const SwardGroundShape *box, const SwardSpace *space, SwardMessage *out_error) {
  SwardResult result = sw_validate_point(sward_to_field(space, box->centre), "centre", out_error);
  if (!result) result = sw_validate_range(box->half_x_m, 0, SW_MAX_COORDINATE_M, "half_x_m", out_error);
  if (!result) result = sw_validate_range(box->half_z_m, 0, SW_MAX_COORDINATE_M, "half_z_m", out_error);
  if (!result && !isfinite(box->yaw_rad))
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "yaw_rad must be finite, got %g", box->yaw_rad);
  return result;
}

static SwardResult validate_polygon(const SwardGroundShape *polygon, const SwardSpace *space, SwardMessage *out_error) {
  if (!polygon->points) return sw_set_error(out_error, SWARD_ERROR_NULL, "points must not be null");
  SwardResult result = sw_validate_range(polygon->point_count, 3, SWARD_MAX_SHAPE_POINTS, "point_count", out_error);
  for (uint32_t i = 0; i < polygon->point_count && !result; i++) {
    SwardMessage cause;
    result = sw_validate_point(sward_to_field(space, polygon->points[i]), "", &cause);
    if (result) sw_set_error(out_error, result, "points[%u]%s", i, cause.text);
  }
  return result;
}

static SwardResult validate_shape(const SwardGroundShape *shape, const SwardSpace *space, SwardMessage *out_error) {
  SwardResult result = sw_validate_range((uint32_t)shape->kind, 0, SWARD_SHAPE_MESH, "kind", out_error);
  if (!result) result = sw_validate_range(shape->margin_m, -MAX_MARGIN_M, MAX_MARGIN_M, "margin_m", out_error);
  if (!result) result = sw_validate_range(shape->half_y_m, 0, SW_MAX_COORDINATE_M, "half_y_m", out_error);
  if (result) return result;
  if (shape->kind == SWARD_SHAPE_BOX) return validate_box(shape, space, out_error);
  if (shape->kind == SWARD_SHAPE_POLYGON) return validate_polygon(shape, space, out_error);
  if (!shape->mesh.positions) return sw_set_error(out_error, SWARD_ERROR_NULL, "mesh.positions must not be null");
  if (shape->mesh.world_from_mesh[15] == 0)
    return sw_set_error(out_error, SWARD_ERROR_RANGE,
                        "mesh.world_from_mesh[15] must be 1, as in an affine matrix, got 0");
  return sw_validate_triangles(&shape->mesh, SWARD_MAX_SHAPE_POINTS, out_error);
}

SwardResult sw_create_shape(const SwardGroundShape *shape, const SwardSpace *space, const SwardAllocator *allocator,
                            SwShape *out_shape, SwardMessage *out_error) {
  SwardMessage cause;
  const SwardResult result = validate_shape(shape, space, &cause);
  if (result) return sw_set_error(out_error, result, "shape: %s", cause.text);
  SwShape copy = {.min_y_m = INFINITY,
                  .max_y_m = -INFINITY,
                  .margin_m = shape->margin_m,
                  .is_mesh = shape->kind == SWARD_SHAPE_MESH};
  const bool is_appended = copy.is_mesh ? append_mesh(&copy, &shape->mesh, space, allocator)
                           : shape->kind == SWARD_SHAPE_BOX
                               ? append_box(&copy, shape, space, allocator)
                               : append_polygon(&copy, shape->points, shape->point_count, space, allocator);
  if (!is_appended || !sw_build_shape_tree(&copy.edges, allocator)) {
    sw_free_shape(&copy, allocator);
    return sw_set_error(out_error, SWARD_ERROR_MEMORY, "out of memory for the shape");
  }
  const float half_y_m = shape->half_y_m > 0 ? shape->half_y_m : SW_DEFAULT_HALF_Y_M;
  copy.min_y_m -= half_y_m;
  copy.max_y_m += half_y_m;
  if (copy.edges.count) copy.bounds = sw_pad_rect(copy.edges.nodes[1], fmax(shape->margin_m, 0) + 2 * GAP_TOLERANCE_M);
  *out_shape = copy;
  return SWARD_OK;
}

void sw_free_shape(SwShape *shape, const SwardAllocator *allocator) {
  sw_free_shape_tree(&shape->edges, allocator);
  sw_free_shape_tree(&shape->triangles, allocator);
}

/* The segment crosses the gaps that the outline closes, so a point in a crack between two triangles is inside. */
static bool is_inside_mesh(const SwShape *shape, SwVec2 point) {
  double range[2];
  const SwVec2 offset = {0.4 * GAP_TOLERANCE_M, 0.3 * GAP_TOLERANCE_M};
  return find_covered_range(&shape->triangles, subtract(point, offset),
                            (SwVec2){point.x + offset.x, point.z + offset.z}, range);
}

static bool is_inside_polygon(const SwShape *shape, SwVec2 point) {
  SwShapeIterator iterator;
  sw_start_shape_iterator(&iterator, &shape->edges, (SwardRect){point.x, point.z, INFINITY, point.z});
  bool is_inside = false;
  for (const SwShapePrimitive *primitive; (primitive = sw_get_next_shape_primitive(&iterator));) {
    const SwVec2 *v = primitive->vertices;
    const bool is_rising = v[1].z > point.z;
    is_inside ^= (v[0].z > point.z) != is_rising && (get_edge_side(v[0], v[1], point) > 0) == is_rising;
  }
  return is_inside;
}

float sw_get_shape_distance(const SwShape *shape, double x_m, double z_m, float limit_m) {
  const SwardRect point_rect = {x_m, z_m, x_m, z_m};
  if (!sw_rects_overlap(shape->bounds, sw_pad_rect(point_rect, limit_m))) return limit_m;
  const SwVec2 point = {x_m, z_m};
  double distance_m = limit_m + fabsf(shape->margin_m);
  SwShapeIterator iterator;
  sw_start_shape_iterator(&iterator, &shape->edges, sw_pad_rect(point_rect, distance_m));
  for (const SwShapePrimitive *primitive; (primitive = sw_get_next_shape_primitive(&iterator));) {
    const SwVec2 *v = primitive->vertices;
    const SwVec2 axis = subtract(v[1], v[0]), from_start = subtract(point, v[0]);
    const double t = (from_start.x * axis.x + from_start.z * axis.z) / (axis.x * axis.x + axis.z * axis.z + 1e-18);
    const SwVec2 offset = subtract(point, interpolate(v[0], v[1], t < 0 ? 0 : t > 1 ? 1 : t));
    const double squared_distance = offset.x * offset.x + offset.z * offset.z;
    if (squared_distance >= distance_m * distance_m) continue;
    distance_m = sqrt(squared_distance);
    iterator.area = sw_pad_rect(point_rect, distance_m);
  }
  const bool is_inside = shape->is_mesh ? is_inside_mesh(shape, point) : is_inside_polygon(shape, point);
  return sw_clamp((float)((is_inside ? -distance_m : distance_m) - shape->margin_m), -limit_m, limit_m);
}
