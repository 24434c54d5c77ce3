/* Selects the nodes of a model that grow grass, and those that are scenery. */
#ifndef SWARD_IO_MODEL_GROUND_NODES_H
#define SWARD_IO_MODEL_GROUND_NODES_H

#include "io/model/ground_loader.h"
#include "io/model/merge.h"

typedef struct GroundNodes {
  ModelNode *items; /* the grass nodes, then the scenery nodes */
  uint32_t count, grass_count;
} GroundNodes;

/* Fails if the ground stands on edge, or lacks an attribute that an option needs. Call free() on `out_nodes->items`
 * even if this fails. */
[[nodiscard]] bool ground_nodes_select(const ModelSource *source, const ModelOptions *options, GroundNodes *out_nodes);

/* Turns over the triangles of `model`, which was merged from `nodes`, in each grass node that faces down. */
void ground_nodes_face_up(const GroundNodes *nodes, const ModelOptions *options, MergedModel *model);

#endif
