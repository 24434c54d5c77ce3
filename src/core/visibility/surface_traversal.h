/* Tile selection on a triangle mesh. */
#ifndef SWARD_CORE_VISIBILITY_SURFACE_TRAVERSAL_H
#define SWARD_CORE_VISIBILITY_SURFACE_TRAVERSAL_H

#include "core/visibility/traversal.h"

/* Appends the tiles of `traversal->layer` on the query's surface. */
void sw_traverse_surface(SwTraversal *traversal);

#endif
