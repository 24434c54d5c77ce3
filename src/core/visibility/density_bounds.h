/* Bounds a layer's placement rules over a region of the ground. */
#ifndef SWARD_CORE_VISIBILITY_DENSITY_BOUNDS_H
#define SWARD_CORE_VISIBILITY_DENSITY_BOUNDS_H

#include "core/visibility/tile_query.h"

/* Returns an upper bound in [0, 1] on the density factor of `rules` in `area`, apart from snow clusters. `ground`
 * bounds the terrain there. */
float sw_get_max_density(const SwTileQuery *query, const SwardPlacementRules *rules, const SwHeightBounds *ground,
                         SwardRect area);

/* The same for the part of the query's surface in `box`, by its altitude and by whether it has a splat map. */
float sw_get_max_surface_density(const SwTileQuery *query, const SwardPlacementRules *rules, const SwBox *box);

#endif
