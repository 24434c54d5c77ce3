/* Reads the terrain clipmap on the CPU. */
#ifndef SWARD_CORE_TERRAIN_CLIPMAP_QUERY_H
#define SWARD_CORE_TERRAIN_CLIPMAP_QUERY_H

#include "core/terrain/clipmap.h"

typedef struct SwGroundSample {
  float altitude_m; /* NaN over nodata */
  float normal[3], mask, winter, splat[4];
} SwGroundSample;

/* Interpolates the finest level as the shaders do. If that level does not contain the point, it samples the terrain
 * itself, which may call its callback. */
SwGroundSample sw_sample_ground(SwTerrainClipmap *clipmap, double x_m, double z_m);

/* Interpolates the level that the shaders read at `distance_m` from the centre, and never calls the callback. It is for
 * estimates: it does not blend levels, and a cell between two patches takes the values at the edge of the first. */
SwGroundSample sw_sample_resident_ground(const SwTerrainClipmap *clipmap, double x_m, double z_m, double distance_m);

/* Returns the finest level that the shaders read at `distance_m` from the centre. */
uint32_t sw_get_finest_level(const SwTerrainClipmap *clipmap, double distance_m);

/* Returns bounds on the ground in `area`, over every level that the shaders read between two distances from the centre.
 */
SwHeightBounds sw_get_height_bounds(const SwTerrainClipmap *clipmap, SwardRect area, double min_distance_m,
                                    double max_distance_m);

#endif
