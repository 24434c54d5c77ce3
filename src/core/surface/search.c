#include "core/surface/search.h"

#include "core/base/vector.h"

static constexpr double CONTACT_DISTANCE_M = 0.5;

/* A triangle is a wall if the cosine between its normal and the vertical is below this in magnitude. */
static constexpr float MAX_WALL_COSINE = 0.5f;

/* In barycentric coordinates. It closes the cracks that rounding leaves between adjacent triangles. */
static constexpr double EDGE_TOLERANCE = 1e-5;

typedef struct TriangleSearch {
  const SwardSurface *surface;
  bool (*overlaps_box)(const void *region, const SwBox *box);
  const void *region;
  void (*visit)(void *user, uint32_t triangle_index);
  void *user;
} TriangleSearch;

/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most log2 of SWARD_MAX_SURFACE_TRIANGLES. */
static void search_node(const TriangleSearch *search, uint32_t first, uint32_t end) {
  const SwSurfaceBounds bounds = sw_get_surface_node_bounds(search->surface, first, end);
  if (!search->overlaps_box(search->region, &bounds.positions)) return;
  if (end - first == 1) {
    search->visit(search->user, first);
    return;
  }
  search_node(search, first, (first + end) / 2);
  search_node(search, (first + end) / 2, end);
}

static void search_parts(const TriangleSearch *search) {
  const SwardSurface *surface = search->surface;
  for (uint32_t i = 0; i < surface->part_count; i++)
    search_node(search, surface->parts[i].first_triangle, surface->parts[i].end_triangle);
}

bool sw_test_box_overlap(const SwBox *a, const SwBox *b) {
  for (int axis = 0; axis < 3; axis++) {
    if (a->min[axis] > b->max[axis] || a->max[axis] < b->min[axis]) return false;
  }
  return true;
}

static bool test_box_overlap(const void *region, const SwBox *box) { return sw_test_box_overlap(region, box); }

void sw_visit_surface_triangles(const SwardSurface *surface, const SwBox *box,
                                void (*visit)(void *user, uint32_t triangle_index), void *user) {
  search_parts(&(TriangleSearch){surface, test_box_overlap, box, visit, user});
}

/* The points `origin + t * direction` with `t` of at least `min_t`. */
typedef struct Ray {
  float origin[3], direction[3];
  double min_t;
} Ray;

typedef struct Hit {
  SwSurfaceLocation location;
  double t; /* infinite if there is no hit */
} Hit;

/* The slab test, with the box enlarged for rounding. */
static bool test_ray_overlap(const void *region, const SwBox *box) {
  const Ray *ray = region;
  double min_t = ray->min_t, max_t = INFINITY;
  for (int axis = 0; axis < 3; axis++) {
    const double margin = EDGE_TOLERANCE * (box->max[axis] - box->min[axis]) + 1e-6;
    const double low = (double)box->min[axis] - ray->origin[axis] - margin,
                 high = (double)box->max[axis] - ray->origin[axis] + margin, direction = ray->direction[axis];
    if (direction == 0 && (low > 0 || high < 0)) return false;
    if (direction == 0) continue;
    min_t = fmax(min_t, (direction > 0 ? low : high) / direction);
    max_t = fmin(max_t, (direction > 0 ? high : low) / direction);
  }
  return min_t <= max_t;
}

static SwardPoint subtract(const float a[3], const float b[3]) {
  return (SwardPoint){(double)a[0] - b[0], (double)a[1] - b[1], (double)a[2] - b[2]};
}

static const float *get_corner(const SwardSurface *surface, uint32_t triangle_index, int corner) {
  return surface->vertices[surface->triangles[triangle_index].vertex_indices[corner]].position;
}

/* Intersects a line with a triangle's plane (Möller and Trumbore, 1997). `t` is infinite if they are parallel. */
static Hit intersect_plane(const SwardSurface *surface, uint32_t index, const float origin[3], SwardPoint direction) {
  const float *first = get_corner(surface, index, 0);
  const SwardPoint edge_1 = subtract(get_corner(surface, index, 1), first),
                   edge_2 = subtract(get_corner(surface, index, 2), first), offset = subtract(origin, first);
  const SwardPoint p = sw_cross(direction, edge_2), q = sw_cross(offset, edge_1);
  const double determinant = sw_dot(edge_1, p);
  if (determinant == 0) return (Hit){.t = INFINITY};
  const double u = sw_dot(offset, p) / determinant, v = sw_dot(direction, q) / determinant;
  return (Hit){{index, {(float)(1 - u - v), (float)u, (float)v}}, sw_dot(edge_2, q) / determinant};
}

typedef struct FloorSearch {
  const SwardSurface *surface;
  Ray ray; /* points up */
  Hit below, above, top, wall;
} FloorSearch;

static void intersect_floor(void *user, uint32_t triangle_index) {
  FloorSearch *search = user;
  const float *direction = search->ray.direction;
  const Hit hit = intersect_plane(search->surface, triangle_index, search->ray.origin,
                                  (SwardPoint){direction[0], direction[1], direction[2]});
  const float *weights = hit.location.weights;
  if (isinf(hit.t) || hit.t < search->ray.min_t || sw_min(weights[0], sw_min(weights[1], weights[2])) < -EDGE_TOLERANCE)
    return;
  if (hit.t <= 0 && hit.t > search->below.t) search->below = hit;
  if (hit.t > 0 && hit.t < search->above.t) search->above = hit;
  if (hit.t > search->top.t) search->top = hit;
}

/* Projects the ray's origin onto a wall along its normal, and moves the result into the triangle. */
static void project_onto_wall(void *user, uint32_t triangle_index) {
  FloorSearch *search = user;
  const SwardSurface *surface = search->surface;
  const float *first = get_corner(surface, triangle_index, 0);
  const SwardPoint normal = sw_cross(subtract(get_corner(surface, triangle_index, 1), first),
                                     subtract(get_corner(surface, triangle_index, 2), first));
  const float *vertical = search->ray.direction;
  if (fabs(sw_dot(normal, (SwardPoint){vertical[0], vertical[1], vertical[2]})) >=
      MAX_WALL_COSINE * sqrt(sw_dot(normal, normal)))
    return;
  Hit hit = intersect_plane(surface, triangle_index, search->ray.origin, normal);
  float *weights = hit.location.weights, position[3];
  for (int i = 0; i < 3; i++) weights[i] = sw_max(weights[i], 0);
  sw_vec_scale(weights, weights, 1 / (weights[0] + weights[1] + weights[2]));
  sw_get_surface_position(surface, hit.location, position);
  sw_vec_subtract(position, position, search->ray.origin);
  hit.t = sw_length(position);
  if (hit.t < search->wall.t) search->wall = hit;
}

static FloorSearch cast_ray(const SwardSurface *surface, Ray ray) {
  FloorSearch search = {surface,           ray, .below.t = -INFINITY, .above.t = INFINITY, .top.t = -INFINITY,
                        .wall.t = INFINITY};
  search_parts(&(TriangleSearch){surface, test_ray_overlap, &ray, intersect_floor, &search});
  return search;
}

bool sw_find_top_floor(const SwardSurface *surface, float x, float z, SwSurfaceLocation *out_location) {
  const Hit top = cast_ray(surface, (Ray){{x, 0, z}, {0, 1, 0}, -INFINITY}).top;
  *out_location = top.location;
  return isfinite(top.t);
}

bool sw_find_surface_floor(const SwardSurface *surface, const float position[3], SwSurfaceLocation *out_location) {
  Ray ray = {.origin = {position[0], position[1], position[2]},
             .min_t = surface->is_radial ? -sw_length(position) : -INFINITY};
  sw_get_surface_vertical(surface, position, ray.direction);
  FloorSearch search = cast_ray(surface, ray);
  Hit hit = search.above.t < -search.below.t ? search.above : search.below;
  if (surface->normal_alignment > 0) {
    SwBox box;
    for (int axis = 0; axis < 3; axis++) {
      box.min[axis] = position[axis] - (float)CONTACT_DISTANCE_M;
      box.max[axis] = position[axis] + (float)CONTACT_DISTANCE_M;
    }
    sw_visit_surface_triangles(surface, &box, project_onto_wall, &search);
    if (search.wall.t < fabs(hit.t)) hit = search.wall;
  }
  if (fabs(hit.t) > CONTACT_DISTANCE_M) hit = isfinite(search.below.t) ? search.below : search.above;
  *out_location = hit.location;
  return isfinite(hit.t);
}

void sw_measure_floor_gaps(const SwardSurface *surface, SwSurfaceLocation location, float out_gaps_m[2]) {
  const SwSurfacePoint point = sw_evaluate_surface_point(surface, location);
  if (fabsf(point.normal[1]) < MAX_WALL_COSINE) return;
  for (int i = 0; i < 2; i++) {
    Ray ray = {.direction = {0, i ? 1 : -1, 0}, .min_t = CONTACT_DISTANCE_M};
    sw_vec_copy(ray.origin, point.position);
    out_gaps_m[i] = (float)cast_ray(surface, ray).above.t;
  }
}
