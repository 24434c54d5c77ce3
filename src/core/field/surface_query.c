#include "core/field/surface_query.h"

#include "core/base/vector.h"
#include "core/surface/search.h"

/* The estimate of candidates is refined down to nodes of this many cells. */
static constexpr uint64_t ESTIMATE_LEAF_CELLS = 4096;

/* Applies sward_get_rotation_from_up(`up`) to `vector`, or its inverse. */
static void rotate_by_up(float vector[3], const float up[3], bool is_inverse) {
  const float x = is_inverse ? -up[0] : up[0], z = is_inverse ? -up[2] : up[2];
  const float along = x * vector[0] + z * vector[2];
  const float shift = vector[1] - along * (1 - up[1]) / sw_max(x * x + z * z, 1e-12f);
  sw_vec_copy(vector, (float[]){vector[0] + x * shift, vector[1] * up[1] - along, vector[2] + z * shift});
}

SwPointSample sw_sample_surface_point(const SwardField *field, const SwSurfacePoint *point) {
  const SwardSurface *surface = field->query.surface;
  const SwardPoint position = {surface->origin.x + point->position[0], surface->origin.y + point->position[1],
                               surface->origin.z + point->position[2]};
  SwPointSample sample = {.ground = {.altitude_m = (float)position.y, .mask = point->density, .winter = point->winter},
                          .environment = sw_sample_triplanar_environment(
                              &field->noise, field->query.uniforms, point->position, point->normal,
                              field->frame.eye.x - surface->origin.x, field->frame.eye.z - surface->origin.z),
                          .position = position,
                          .up_y = point->up[1],
                          .has_no_candidates = !point->can_grow};
  memcpy(sample.ground.splat, point->splat, sizeof point->splat);
  sw_vec_copy(sample.ground.normal, point->normal);
  rotate_by_up(sample.ground.normal, point->up, true);
  sample.environment.altitude_m = surface->is_radial ? sw_length(point->position) : (float)position.y;
  sample.environment.normal_y = sample.ground.normal[1];
  sample.environment.mask = point->density;
  sample.environment.winter = sw_max(sample.environment.winter, point->winter);
  return sample;
}

/* `location` is null if there is no floor at (`x_m`, `z_m`). */
static SwPointSample sample_location(const SwardField *field, const SwSurfaceLocation *location, double x_m,
                                     double z_m) {
  if (location) {
    const SwSurfacePoint point = sw_evaluate_surface_point(field->query.surface, *location);
    return sw_sample_surface_point(field, &point);
  }
  const SwardPoint *eye = &field->frame.eye;
  return (SwPointSample){
      .ground.altitude_m = NAN,
      .environment = sw_sample_base_environment(&field->noise, field->query.uniforms, x_m - eye->x, z_m - eye->z),
      .position = {x_m, NAN, z_m}};
}

SwPointSample sw_sample_top_floor(const SwardField *field, double x_m, double z_m) {
  const SwardSurface *surface = field->query.surface;
  SwSurfaceLocation location;
  const bool is_found =
      sw_find_top_floor(surface, (float)(x_m - surface->origin.x), (float)(z_m - surface->origin.z), &location);
  return sample_location(field, is_found ? &location : nullptr, x_m, z_m);
}

SwPointSample sw_sample_floor(const SwardField *field, SwardPoint position) {
  const SwardSurface *surface = field->query.surface;
  const float offset[3] = {(float)(position.x - surface->origin.x), (float)(position.y - surface->origin.y),
                           (float)(position.z - surface->origin.z)};
  SwSurfaceLocation location;
  const bool is_found = sw_find_surface_floor(surface, offset, &location);
  return sample_location(field, is_found ? &location : nullptr, position.x, position.z);
}

/* Returns the column over `area`, relative to the surface's origin. */
static SwBox get_column(const SwardSurface *surface, SwardRect area) {
  const SwardPoint *origin = &surface->origin;
  return (SwBox){{(float)(area.min_x_m - origin->x), -INFINITY, (float)(area.min_z_m - origin->z)},
                 {(float)(area.max_x_m - origin->x), INFINITY, (float)(area.max_z_m - origin->z)}};
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most that of the tree plus 31 bisections. */
static double count_units(const SwardSurface *surface, const SwSurfaceNode *node, const SwBox *box,
                          uint64_t leaf_units) {
  if (!sw_test_box_overlap(&node->bounds.positions, box)) return 0;
  if (node->area.unit_count <= leaf_units) return node->area.unit_count;
  const SwSurfaceNode first = sw_get_surface_child(surface, node, false),
                      second = sw_get_surface_child(surface, node, true);
  return count_units(surface, &first, box, leaf_units) + count_units(surface, &second, box, leaf_units);
}

double sw_estimate_surface_candidates(const SwardSurface *surface, const SwardLayer *layer, SwardRect area) {
  const SwBox column = get_column(surface, area);
  double unit_count = 0;
  for (uint32_t part_index = 0; part_index < surface->part_count; part_index++) {
    const SwSurfaceNode root = sw_get_surface_root(surface, part_index);
    unit_count += count_units(surface, &root, &column, ESTIMATE_LEAF_CELLS * layer->area_units_per_cell);
  }
  return unit_count / layer->area_units_per_cell;
}

/* Rotates a prop that was posed about the y axis to the growth direction `up`. The two tilts add a twist to its yaw. */
static void orient_prop(SwardProp *prop, const float up[3], SwardPoint position, float root_depth_m) {
  float side[3] = {cosf(prop->yaw_rad), 0, -sinf(prop->yaw_rad)};
  sw_vec_add_scaled(side, prop->up, -sw_vec_dot(side, prop->up));
  rotate_by_up(side, up, false);
  rotate_by_up(prop->up, up, false);
  rotate_by_up(side, prop->up, true);
  prop->yaw_rad = (float)SW_PI + atan2f(side[2], -side[0]);
  prop->root = (SwardPoint){position.x - up[0] * root_depth_m, position.y - up[1] * root_depth_m,
                            position.z - up[2] * root_depth_m};
}

typedef struct PropSearch {
  SwardField *field;
  uint32_t layer_index;
  SwardRect area;
  SwBox column;
  SwPropList *list;
} PropSearch;

static bool test_column_overlap(void *user, const SwBox *box) {
  return sw_test_box_overlap(&((const PropSearch *)user)->column, box);
}

static bool append_candidate(void *user, const SwSurfaceCandidate *candidate) {
  const PropSearch *search = user;
  SwardField *field = search->field;
  const SwSurfacePoint point = sw_evaluate_surface_point(field->query.surface, candidate->location);
  const SwPointSample sample = sw_add_edits_to_sample(field, sw_sample_surface_point(field, &point));
  const SwardPoint position = sample.position;
  const SwardRect *area = &search->area;
  /* The column includes its edges, but adjacent areas must not share a prop. */
  const bool is_inside = position.x >= area->min_x_m && position.x < area->max_x_m && position.z >= area->min_z_m &&
                         position.z < area->max_z_m;
  SwardProp prop;
  if (is_inside && sw_evaluate_prop(field->query.look, search->layer_index, candidate->cell, &sample, &prop)) {
    orient_prop(&prop, point.up, position, field->query.look->layers[search->layer_index].root_depth_m);
    sw_append_prop(field, search->list, prop);
  }
  return true;
}

void sw_list_surface_props(SwardField *field, uint32_t layer_index, SwardRect area, SwPropList *list) {
  const SwardLayer *layer = &field->query.look->layers[layer_index];
  PropSearch search = {field, layer_index, area, get_column(field->query.surface, area), list};
  sw_visit_surface_candidates(field->query.surface, layer->area_units_per_cell, layer->seed,
                              &(SwCandidateVisitor){test_column_overlap, append_candidate, &search});
}
