/* Tile selection on a height field. */
#ifndef SWARD_CORE_VISIBILITY_TERRAIN_TRAVERSAL_H
#define SWARD_CORE_VISIBILITY_TERRAIN_TRAVERSAL_H

#include "core/visibility/traversal.h"

/* Appends the tiles of `traversal->layer` on the query's terrain. */
void sw_traverse_terrain(SwTraversal *traversal);

#endif
