/* Finds triangles of a surface by position. Positions are relative to the surface's origin. */
#ifndef SWARD_CORE_SURFACE_SEARCH_H
#define SWARD_CORE_SURFACE_SEARCH_H

#include "core/surface/placement.h"

/* Calls `visit` for each triangle whose bounding box overlaps `box`. */
void sw_visit_surface_triangles(const SwardSurface *surface, const SwBox *box,
                                void (*visit)(void *user, uint32_t triangle_index), void *user);

/* Returns whether `a` and `b` have a point in common. */
bool sw_test_box_overlap(const SwBox *a, const SwBox *b);

/* Finds the highest point of the surface over (`x`, `z`). Returns false if there is none. */
bool sw_find_top_floor(const SwardSurface *surface, float x, float z, SwSurfaceLocation *out_location);

/* Finds the floor that `position` belongs to, or returns false. In order of preference, that is the nearest one within
 * 0.5 m vertically; the nearest wall within 0.5 m, if plants follow the normal; the first one below; the first one
 * above. On a radial surface, below is towards the origin. */
bool sw_find_surface_floor(const SwardSurface *surface, const float position[3], SwSurfaceLocation *out_location);

/* Measures the distances along y from `location` to the next floors below and above it, which are infinite where there
 * is none. Writes nothing if `location` is on a wall, or on the side of a planet. */
void sw_measure_floor_gaps(const SwardSurface *surface, SwSurfaceLocation location, float out_gaps_m[2]);

#endif
