/* Guesses which nodes of a level are its ground. */
#ifndef SWARD_IO_MODEL_GROUND_GUESS_H
#define SWARD_IO_MODEL_GROUND_GUESS_H

#include "io/model/nodes.h"

/* Sets `is_ground` for each measured node that is probably ground, which is at least one unless all are excluded.
 * `is_excluded` may be null. `scale` is in metres per model unit. */
void model_guess_ground(const ModelNodes *nodes, const bool *is_excluded, double scale, bool *is_ground);

/* Returns whether the measured nodes are a sheet that faces along z, as the ground of a z-up model does. */
bool model_is_on_edge(const ModelNode *nodes, uint32_t count);

#endif
