/* Evaluates points of a surface, and places a layer's candidates on it, as shaders/passes/place_on_surface.wgsl does.
 * Positions are relative to the surface's origin. */
#ifndef SWARD_CORE_SURFACE_PLACEMENT_H
#define SWARD_CORE_SURFACE_PLACEMENT_H

#include "core/surface/surface.h"

typedef struct SwSurfaceLocation {
  uint32_t triangle_index;
  float weights[3]; /* barycentric */
} SwSurfaceLocation;

/* The values of the vertices, combined with the maps. */
typedef struct SwSurfacePoint {
  float position[3], normal[3];
  float up[3]; /* the direction of growth */
  float density, winter, splat[4];
  bool can_grow; /* false on a triangle that has no density, and therefore no candidates */
} SwSurfacePoint;

typedef struct SwSurfaceCandidate {
  SwardCell cell;
  uint32_t part_index, area_unit;
  SwSurfaceLocation location;
  float position[3];
} SwSurfaceCandidate;

/* Selects a region of space, and receives the candidates in it. */
typedef struct SwCandidateVisitor {
  /* Returns whether `box` may overlap the region. It is called with an empty box for a candidate's position. */
  bool (*overlaps_box)(void *user, const SwBox *box);
  /* Returns false to stop. */
  bool (*visit)(void *user, const SwSurfaceCandidate *candidate);
  void *user;
} SwCandidateVisitor;

void sw_get_surface_position(const SwardSurface *surface, SwSurfaceLocation location, float out_position[3]);

/* Sets `out_vertical` to the unit vector against gravity at `position`. */
void sw_get_surface_vertical(const SwardSurface *surface, const float position[3], float out_vertical[3]);

SwSurfacePoint sw_evaluate_surface_point(const SwardSurface *surface, SwSurfaceLocation location);

/* Returns a point within an eighth of a cell of area unit `unit` of `node`. `position_hash` selects it. */
SwSurfaceLocation sw_locate_area_unit(const SwardSurface *surface, const SwSurfaceNode *node, uint32_t unit,
                                      uint32_t units_per_cell, uint32_t position_hash);

/* Visits the candidates of a grid with `units_per_cell` area units in each cell. Returns false if it was stopped. */
bool sw_visit_surface_candidates(const SwardSurface *surface, uint32_t units_per_cell, uint32_t seed,
                                 const SwCandidateVisitor *visitor);

#endif
