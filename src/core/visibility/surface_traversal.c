/* Traverses a surface's k-d tree from near to far, and bisects large triangles, until 1,024 candidates cover a node's
 * drawn ranks. */
#include "core/visibility/surface_traversal.h"

#include "core/visibility/density_bounds.h"

/* A node's instances are estimated at its nearest point. So it is also split while its size exceeds this fraction of
 * its range, unless it has at most MIN_SPLIT_INSTANCES. */
static constexpr float MAX_SIZE_PER_RANGE = 0.5f;
static constexpr float MIN_SPLIT_INSTANCES = 32;

typedef struct CentredBox {
  float centre[3], half_extent[3];
} CentredBox;

static CentredBox centre_box(SwBox box, const float origin[3]) {
  CentredBox centred;
  for (int axis = 0; axis < 3; axis++) {
    centred.centre[axis] = (box.min[axis] + box.max[axis]) / 2 - origin[axis];
    centred.half_extent[axis] = (box.max[axis] - box.min[axis]) / 2;
  }
  return centred;
}

/* `positions` is relative to the eye. The dot products of the view ray are bounded by interval arithmetic. */
static SwViewBounds compute_view_bounds(const SwardFrameUniforms *frame, const CentredBox *positions,
                                        const CentredBox *normals) {
  const bool is_orthographic = frame->camera.pixel_slope == 0;
  const SwardSurfaceUniforms *surface = &frame->surface;
  const float *centre = positions->centre, *half_extent = positions->half_extent;
  float nearest_offset[3], from_origin[3];
  for (int axis = 0; axis < 3; axis++) from_origin[axis] = centre[axis] + surface->eye[axis];
  const float radius_m = sw_length(half_extent), origin_distance_m = sw_max(sw_length(from_origin), 1e-6f);
  const float up_error = surface->is_radial * sw_min(radius_m / origin_distance_m, 2);
  float depth_m = 0, above_ground = 0, above_horizontal = 0, above_horizontal_error = 0;
  for (int axis = 0; axis < 3; axis++) {
    nearest_offset[axis] = sw_max(fabsf(centre[axis]) - half_extent[axis], 0);
    depth_m += centre[axis] * frame->camera.to_camera[axis];
    const float ray = is_orthographic ? frame->camera.to_camera[axis] : -centre[axis];
    const float ray_error = is_orthographic ? 0 : half_extent[axis];
    const float up = surface->is_radial > 0 ? from_origin[axis] / origin_distance_m : (float)(axis == 1);
    above_ground += normals->centre[axis] * ray + fabsf(normals->centre[axis]) * ray_error +
                    normals->half_extent[axis] * (fabsf(ray) + ray_error);
    above_horizontal += up * ray;
    above_horizontal_error += fabsf(up) * ray_error + up_error * (fabsf(ray) + ray_error);
  }
  const float range_m = sw_length(nearest_offset), centre_distance_m = sw_length(centre);
  const float inverse_range = is_orthographic ? 1 : 1 / sw_max(range_m, 1e-4f);
  const float sin_elevation =
      sw_min(sward_get_sin_view_elevation(above_ground * inverse_range,
                                          (fabsf(above_horizontal) + above_horizontal_error) * inverse_range),
             1);
  if (!is_orthographic) return (SwViewBounds){range_m, sin_elevation, range_m, centre_distance_m + radius_m};
  const float axis_distance_m = sqrtf(sw_max(centre_distance_m * centre_distance_m - depth_m * depth_m, 0));
  return (SwViewBounds){range_m, sin_elevation, sw_max(axis_distance_m - radius_m, 0), axis_distance_m + radius_m};
}

/* Returns whether `second` is nearer to the view's camera than `first`. */
static bool is_second_nearer(const SwTileQuery *query, const SwBox *first, const SwBox *second) {
  const SwFrustum *frustum = query->frusta;
  float depth_difference = 0;
  for (int axis = 0; axis < 3; axis++) {
    const float a = (first->min[axis] + first->max[axis]) / 2, b = (second->min[axis] + second->max[axis]) / 2;
    const float camera = query->frame->surface.eye[axis] + frustum->position[axis];
    depth_difference += (b - a) * (sw_is_orthographic(frustum) ? frustum->forward[axis] : (a + b) / 2 - camera);
  }
  return depth_difference < 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most that of the tree plus 31 bisections. */
static void visit_node(SwTraversal *traversal, const SwSurfaceNode *node, SwFrustumTest visibility) {
  const SwTileQuery *query = traversal->query;
  const CentredBox box = centre_box(node->bounds.positions, query->frame->surface.eye);
  const CentredBox normals = centre_box(node->bounds.normals, (float[3]){});
  const SwViewBounds bounds = compute_view_bounds(query->frame, &box, &normals);
  if (traversal->has_overflowed || node->area.unit_count == 0 || bounds.min_distance_m >= traversal->draw_distance_m)
    return;
  const float size_m = 2 * sw_length(box.half_extent);
  if (visibility != SW_INSIDE)
    visibility = sw_test_root_box(traversal, box.centre, box.half_extent, bounds.min_range_m + size_m);
  const float max_rank = sw_get_max_rank(traversal, bounds) *
                         sw_get_max_surface_density(query, &traversal->layer->params.rules, &node->bounds.positions);
  if (visibility == SW_OUTSIDE || max_rank <= 0) return;

  uint32_t level = 0;
  while (level < SW_TOP_TILE_LEVEL && sw_level_contains_rank(level + 1, max_rank)) level++;
  const uint32_t first_unit = node->area.first_unit, last_unit = first_unit + node->area.unit_count - 1;
  const uint32_t units_per_cell = traversal->layer->area_units_per_cell;
  const uint32_t candidate_count =
      (last_unit / units_per_cell >> 2 * level) - (first_unit / units_per_cell >> 2 * level) + 1;
  const float instance_count = sw_min(max_rank, 1) * (float)node->area.unit_count / (float)units_per_cell;
  const bool is_estimate_loose = query->frame->camera.pixel_slope > 0 &&
                                 size_m > MAX_SIZE_PER_RANGE * bounds.min_range_m &&
                                 instance_count > MIN_SPLIT_INSTANCES && level > 0;
  if (candidate_count <= SWARD_TILE_NODES * SWARD_TILE_NODES && !is_estimate_loose) {
    sw_append_tile(traversal, (SwardTile){.origin = {first_unit, last_unit},
                                          .level = level,
                                          .layer_index = traversal->layer_index,
                                          .flip_bits = node->part_index,
                                          .max_rank = max_rank});
    sw_add_to_estimate(traversal, instance_count, bounds);
    return;
  }
  const SwSurfaceNode children[2] = {sw_get_surface_child(query->surface, node, false),
                                     sw_get_surface_child(query->surface, node, true)};
  const bool nearer_index = is_second_nearer(query, &children[0].bounds.positions, &children[1].bounds.positions);
  visit_node(traversal, &children[nearer_index], visibility);
  visit_node(traversal, &children[!nearer_index], visibility);
}

void sw_traverse_surface(SwTraversal *traversal) {
  const SwardSurface *surface = traversal->query->surface;
  for (uint32_t part_index = 0; part_index < surface->part_count; part_index++) {
    const SwSurfaceNode root = sw_get_surface_root(surface, part_index);
    visit_node(traversal, &root, SW_INTERSECTS);
  }
}
