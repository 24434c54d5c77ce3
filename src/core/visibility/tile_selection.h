/* Selects the tiles whose candidates the GPU evaluates for a view. */
#ifndef SWARD_CORE_VISIBILITY_TILE_SELECTION_H
#define SWARD_CORE_VISIBILITY_TILE_SELECTION_H

#include "core/visibility/tile_query.h"

/* Returns the limit on the sum of a view's `instance_capacity`. The budget limits the expected number of instances, and
 * the capacity is a bound on it, so it may be larger. */
uint32_t sw_get_max_instance_capacity(const SwCompiledLook *look);

/* Writes the tiles, from near to far within each layer, and sets `layer_ranges` and `budget_fraction` in `view`. If the
 * expected instances would exceed the budget, the whole view is thinned. */
void sw_select_tiles(const SwTileQuery *query, SwardTile out_tiles[SW_MAX_TILES], SwardViewUniforms *view);

#endif
