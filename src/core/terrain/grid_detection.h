/* Recognises a triangle mesh that is a regular height grid, in any order of vertices and triangles. */
#ifndef SWARD_CORE_TERRAIN_GRID_DETECTION_H
#define SWARD_CORE_TERRAIN_GRID_DETECTION_H

#include "sward/terrain.h"

/* If the validated `mesh` is a regular grid over `terrain->bounds`, sets `terrain->height` and `terrain->split`, and
 * stores the raster's data in `*out_heights`, which the caller releases. Otherwise changes nothing. Fails only with
 * SWARD_ERROR_MEMORY. */
[[nodiscard]] SwardResult sw_detect_height_grid(const SwardTriangles *mesh, const SwardAllocator *allocator,
                                                SwardTerrain *terrain, float **out_heights);

#endif
