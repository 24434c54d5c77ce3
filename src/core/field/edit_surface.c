#include "core/field/edit_surface.h"

#include "core/base/vector.h"
#include "core/surface/search.h"

#include <string.h>

enum : int { MAX_FLOORS = 64 };

/* A triangle is steep if the y of its unit normal is below this. */
static constexpr float MIN_FLAT_NORMAL_Y = 0.7f;

/* The shaders interpolate between texels, so a tile also serves the ground this far outside it. */
static constexpr double TILE_MARGIN_M = 2 * SW_EDIT_STEP_M;

/* Allows for rounding in a plant's height, and for a host's ground that differs a little from the surface. */
static constexpr double HEIGHT_MARGIN_M = 0.06;

/* A range of heights that the surface spans within a column. */
typedef struct Floor {
  double min_y_m, max_y_m;
  bool is_steep;
} Floor;

/* Disjoint floors, in no order. Of too many, those nearest to `y_m` are kept. */
typedef struct Column {
  const SwardSurface *surface;
  SwBox box; /* relative to the surface's origin */
  double y_m;
  Floor floors[MAX_FLOORS + 1];
  int count;
} Column;

static double get_floor_distance(const Floor *floor, double y_m) {
  return fmax(fmax(floor->min_y_m - y_m, y_m - floor->max_y_m), 0);
}

/* Returns the floor that is nearest to the column's `y_m`, or with `sign` -1 the farthest. The column has one. */
static Floor *find_floor(Column *column, double sign) {
  Floor *best = column->floors;
  for (Floor *floor = best + 1; floor < column->floors + column->count; floor++) {
    if (sign * get_floor_distance(floor, column->y_m) < sign * get_floor_distance(best, column->y_m)) best = floor;
  }
  return best;
}

/* Floors that could share a band are merged. */
static void add_floor(Column *column, Floor floor) {
  constexpr double MIN_GAP_M = SWARD_EDIT_BAND_M + 2 * HEIGHT_MARGIN_M;
  for (int i = column->count - 1; i >= 0; i--) {
    const Floor *other = &column->floors[i];
    if (other->min_y_m > floor.max_y_m + MIN_GAP_M || other->max_y_m < floor.min_y_m - MIN_GAP_M) continue;
    floor = (Floor){fmin(floor.min_y_m, other->min_y_m), fmax(floor.max_y_m, other->max_y_m),
                    floor.is_steep || other->is_steep};
    column->floors[i] = column->floors[--column->count];
  }
  column->floors[column->count++] = floor;
  if (column->count <= MAX_FLOORS) return;
  Floor *farthest = find_floor(column, -1);
  *farthest = column->floors[--column->count];
}

/* Keeps the part of a convex polygon where `sign * (point[axis] - limit)` is not negative, and returns its count. */
static int clip_polygon(float points[][3], int count, int axis, float limit, float sign) {
  float clipped[16][3];
  int clipped_count = 0;
  for (int i = 0; i < count && clipped_count < 14; i++) {
    const float *start = points[i], *end = points[(i + 1) % count];
    const float start_side = sign * (start[axis] - limit), end_side = sign * (end[axis] - limit);
    if (start_side >= 0) sw_vec_copy(clipped[clipped_count++], start);
    if ((start_side >= 0) != (end_side >= 0))
      sw_vec_mix(clipped[clipped_count++], start, end, start_side / (start_side - end_side));
  }
  memcpy(points, clipped, (size_t)clipped_count * sizeof *clipped);
  return clipped_count;
}

static void add_triangle(void *user, uint32_t triangle_index) {
  Column *column = user;
  const SwardSurface *surface = column->surface;
  float points[16][3], edges[2][3], normal[3];
  for (int i = 0; i < 3; i++)
    sw_vec_copy(points[i], surface->vertices[surface->triangles[triangle_index].vertex_indices[i]].position);
  for (int i = 0; i < 2; i++) sw_vec_subtract(edges[i], points[i + 1], points[0]);
  sw_vec_cross(normal, edges[0], edges[1]);
  int count = 3;
  for (int axis = 0; axis < 3; axis += 2) {
    count = clip_polygon(points, count, axis, column->box.min[axis], 1);
    count = clip_polygon(points, count, axis, column->box.max[axis], -1);
  }
  Floor floor = {INFINITY, -INFINITY, fabsf(normal[1]) < MIN_FLAT_NORMAL_Y * sw_length(normal)};
  for (int i = 0; i < count; i++) {
    floor.min_y_m = fmin(floor.min_y_m, surface->origin.y + points[i][1]);
    floor.max_y_m = fmax(floor.max_y_m, surface->origin.y + points[i][1]);
  }
  if (count > 0) add_floor(column, floor);
}

/* Lists the floors in the square of `half_width_m` around `centre`, that are within `half_height_m` of it. */
static void scan_column(const SwardSurface *surface, SwardPoint centre, double half_width_m, double half_height_m,
                        Column *out_column) {
  const double offset[3] = {centre.x - surface->origin.x, centre.y - surface->origin.y, centre.z - surface->origin.z};
  out_column->surface = surface;
  out_column->y_m = centre.y;
  out_column->count = 0;
  for (int axis = 0; axis < 3; axis++) {
    out_column->box.min[axis] = (float)(offset[axis] - (axis == 1 ? half_height_m : half_width_m));
    out_column->box.max[axis] = (float)(offset[axis] + (axis == 1 ? half_height_m : half_width_m));
  }
  sw_visit_surface_triangles(surface, &out_column->box, add_triangle, out_column);
}

/* Moves `point` vertically to the nearest floor, unless steep ground at its own height is within `reach_m`. */
static SwardPoint snap_to_floor(const SwardSurface *surface, SwardPoint point, double reach_m) {
  Column column;
  scan_column(surface, point, reach_m, 0, &column);
  if (column.count && find_floor(&column, 1)->is_steep) return point;
  scan_column(surface, point, 0.01, INFINITY, &column);
  if (column.count == 0) return point;
  const Floor *floor = find_floor(&column, 1);
  point.y = fmin(fmax(point.y, floor->min_y_m), floor->max_y_m);
  return point;
}

static SwardPoint get_axis_point(const SwardEdit *edit, double t) {
  t = fmin(fmax(t, 0), 1);
  return (SwardPoint){edit->from.x + (edit->to.x - edit->from.x) * t, edit->from.y + (edit->to.y - edit->from.y) * t,
                      edit->from.z + (edit->to.z - edit->from.z) * t};
}

/* Returns the part of a stroke that is nearest to the tile at `centre`, laid on the surface, so that a long stroke
 * follows hills. */
static SwardEdit get_local_stroke(const SwardSurface *surface, const SwardEdit *edit, SwardPoint centre) {
  /* A wall counts from this far away at most, so that a large brush is not held by a distant one. */
  constexpr double MAX_WALL_DISTANCE_M = 2;
  const double axis_x = edit->to.x - edit->from.x, axis_z = edit->to.z - edit->from.z;
  const double length_m = fmax(hypot(axis_x, axis_z), 1e-6), reach_m = fmin(edit->radius_m, MAX_WALL_DISTANCE_M);
  const double along_m = ((centre.x - edit->from.x) * axis_x + (centre.z - edit->from.z) * axis_z) / length_m;
  const bool is_steep = fabs(edit->to.y - edit->from.y) > length_m;
  SwardEdit local = *edit;
  if (!is_steep) {
    local.from = get_axis_point(edit, (along_m - 0.75 * SW_EDIT_TILE_M) / length_m);
    local.to = get_axis_point(edit, (along_m + 0.75 * SW_EDIT_TILE_M) / length_m);
  }
  local.from = snap_to_floor(surface, local.from, reach_m);
  local.to = snap_to_floor(surface, local.to, reach_m);
  return local;
}

bool sw_stage_surface_tile(SwEditBatch *batch, const SwEditBrush *brush, const SwardSurface *surface, int32_t x,
                           int32_t z) {
  SwardPoint centre = {(x + 0.5) * SW_EDIT_TILE_M, 0, (z + 0.5) * SW_EDIT_TILE_M};
  SwEditBrush local = *brush;
  if (!brush->shape) local.edit = get_local_stroke(surface, &brush->edit, centre);
  const SwardEdit *edit = &local.edit;
  const double min_y_m = brush->shape ? brush->shape->min_y_m : fmin(edit->from.y, edit->to.y) - edit->radius_m,
               max_y_m = brush->shape ? brush->shape->max_y_m : fmax(edit->from.y, edit->to.y) + edit->radius_m;
  centre.y = (min_y_m + max_y_m) / 2;
  Column column;
  scan_column(surface, centre, SW_EDIT_TILE_M / 2 + TILE_MARGIN_M, max_y_m - centre.y + HEIGHT_MARGIN_M, &column);

  /* A stroke on flat ground stays on that floor, even if its radius reaches the next. */
  if (!brush->shape && column.count > 1 && !find_floor(&column, 1)->is_steep) {
    column.floors[0] = *find_floor(&column, 1);
    column.count = 1;
  }
  for (const Floor *floor = column.floors; floor < column.floors + column.count; floor++) {
    const int32_t last_band = sw_get_edit_band(fmin(floor->max_y_m, max_y_m) + HEIGHT_MARGIN_M);
    for (int32_t band = sw_get_edit_band(fmax(floor->min_y_m, min_y_m) - HEIGHT_MARGIN_M); band <= last_band; band++) {
      if (!sw_stage_brush_tile(batch, &local, x, z, band)) return false;
    }
  }
  /* Edits that were made on terrain, or saved in version 1, have no height, so they are undone on every floor. */
  const bool is_permanent_restore = edit->kind == SWARD_EDIT_RESTORE && edit->regrow_s == 0;
  return !is_permanent_restore || sw_stage_brush_tile(batch, brush, x, z, SW_ALL_BANDS);
}
