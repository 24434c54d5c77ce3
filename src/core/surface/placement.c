#include "core/surface/placement.h"

#include "core/base/vector.h"
#include "core/surface/maps.h"

/* A node of at most this many cells is not split further. Its halves would still contain their candidates. */
static constexpr uint32_t MAX_LEAF_CELLS = 2;

static const SwSurfaceVertex *get_vertex(const SwardSurface *surface, SwSurfaceLocation location, int corner) {
  return &surface->vertices[surface->triangles[location.triangle_index].vertex_indices[corner]];
}

void sw_get_surface_position(const SwardSurface *surface, SwSurfaceLocation location, float out_position[3]) {
  sw_vec_scale(out_position, get_vertex(surface, location, 0)->position, location.weights[0]);
  for (int corner = 1; corner < 3; corner++)
    sw_vec_add_scaled(out_position, get_vertex(surface, location, corner)->position, location.weights[corner]);
}

void sw_get_surface_vertical(const SwardSurface *surface, const float position[3], float out_vertical[3]) {
  sw_vec_copy(out_vertical, surface->is_radial ? position : (float[]){0, 1, 0});
  sw_vec_normalise(out_vertical);
}

SwSurfacePoint sw_evaluate_surface_point(const SwardSurface *surface, SwSurfaceLocation location) {
  SwSurfacePoint point = {.normal = {0, 1e-6f, 0}};
  float uv[2] = {}, texel[4];
  sw_get_surface_position(surface, location, point.position);
  for (int corner = 0; corner < 3; corner++) {
    const SwSurfaceVertex *vertex = get_vertex(surface, location, corner);
    const float weight = location.weights[corner];
    for (int i = 0; i < 2; i++) uv[i] += vertex->uv[i] * weight;
    for (int i = 0; i < 3; i++) point.normal[i] += (float)vertex->normal[i] / INT8_MAX * weight;
    for (int i = 0; i < 4; i++) point.splat[i] += (float)vertex->splat[i] / UINT8_MAX * weight;
    point.density += (float)vertex->density / UINT8_MAX * weight;
    point.winter += (float)vertex->winter / INT8_MAX * weight;
    point.can_grow |= vertex->density > 0;
  }
  sw_vec_normalise(point.normal);
  sw_get_surface_vertical(surface, point.position, point.up);
  sw_vec_mix(point.up, point.up, point.normal, surface->normal_alignment);
  point.up[0] += SWARD_SURFACE_UP_OFFSET;
  sw_vec_normalise(point.up);
  sw_sample_surface_map(&surface->maps[SW_SURFACE_DENSITY_MAP], uv, 1, texel);
  point.density *= texel[0];
  sw_sample_surface_map(&surface->maps[SW_SURFACE_WINTER_MAP], uv, 0, texel);
  point.winter = sw_max(point.winter, texel[0]);
  sw_sample_surface_map(&surface->maps[SW_SURFACE_SPLAT_MAP], uv, 0, texel);
  for (int i = 0; i < 4; i++) point.splat[i] = sw_max(point.splat[i], texel[i]);
  return point;
}

typedef struct CandidateSearch {
  const SwardSurface *surface;
  uint32_t units_per_cell, seed;
  const SwCandidateVisitor *visitor;
} CandidateSearch;

/* Returns the triangle of `node` that has area unit `unit`. */
static uint32_t find_triangle(const SwardSurface *surface, const SwSurfaceNode *node, uint32_t unit) {
  uint32_t first = node->first_triangle;
  for (uint32_t end = node->end_triangle; end - first > 1;) {
    const uint32_t midpoint = (first + end) / 2;
    *(surface->triangles[midpoint].first_area_unit <= unit ? &first : &end) = midpoint;
  }
  return first;
}

SwSurfaceLocation sw_locate_area_unit(const SwardSurface *surface, const SwSurfaceNode *node, uint32_t unit,
                                      uint32_t units_per_cell, uint32_t position_hash) {
  const uint32_t index = find_triangle(surface, node, unit), first_unit = surface->triangles[index].first_area_unit;
  const uint32_t unit_count =
      sw_get_first_area_unit(surface, &surface->parts[node->part_index], index + 1) - first_unit;
  const SwardBarycentric barycentric =
      sward_place_in_triangle(unit - first_unit, unit_count, units_per_cell, position_hash);
  SwSurfaceLocation location = {.triangle_index = index};
  sw_vec_copy(location.weights, barycentric.weights);
  return location;
}

/* Visits the candidate of a cell if it is in `node` and in the visitor's region. */
static bool visit_cell(const CandidateSearch *search, const SwSurfaceNode *node, uint32_t morton_code) {
  const SwardSurface *surface = search->surface;
  const SwardSurfacePart *part = &surface->parts[node->part_index];
  const SwardCell cell = sward_get_part_node(*part, morton_code, 0);
  const uint32_t unit = sward_get_area_unit(*part, cell, search->units_per_cell, search->seed);
  if (unit < node->area.first_unit || unit - node->area.first_unit >= node->area.unit_count) return true;
  SwSurfaceCandidate candidate = {.cell = cell,
                                  .part_index = node->part_index,
                                  .area_unit = unit,
                                  .location = sw_locate_area_unit(surface, node, unit, search->units_per_cell,
                                                                  sward_get_position_hash(cell, search->seed))};
  sw_get_surface_position(surface, candidate.location, candidate.position);
  SwBox box;
  sw_vec_copy(box.min, candidate.position);
  sw_vec_copy(box.max, candidate.position);
  const SwCandidateVisitor *visitor = search->visitor;
  return !visitor->overlaps_box(visitor->user, &box) || visitor->visit(visitor->user, &candidate);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most that of the tree plus 31 bisections. */
static bool visit_node(const CandidateSearch *search, const SwSurfaceNode *node) {
  const uint32_t unit_count = node->area.unit_count, units_per_cell = search->units_per_cell;
  if (unit_count == 0 || !search->visitor->overlaps_box(search->visitor->user, &node->bounds.positions)) return true;
  if (unit_count > (uint64_t)MAX_LEAF_CELLS * units_per_cell) {
    for (int i = 0; i < 2; i++) {
      const SwSurfaceNode child = sw_get_surface_child(search->surface, node, i);
      if (!visit_node(search, &child)) return false;
    }
    return true;
  }
  const uint32_t last_code = (node->area.first_unit + unit_count - 1) / units_per_cell;
  for (uint32_t code = node->area.first_unit / units_per_cell; code <= last_code; code++) {
    if (!visit_cell(search, node, code)) return false;
  }
  return true;
}

bool sw_visit_surface_candidates(const SwardSurface *surface, uint32_t units_per_cell, uint32_t seed,
                                 const SwCandidateVisitor *visitor) {
  const CandidateSearch search = {surface, units_per_cell, seed, visitor};
  for (uint32_t part_index = 0; part_index < surface->part_count; part_index++) {
    const SwSurfaceNode root = sw_get_surface_root(surface, part_index);
    if (!visit_node(&search, &root)) return false;
  }
  return true;
}
