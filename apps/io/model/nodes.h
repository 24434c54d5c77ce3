/* Lists and measures the nodes of a model that directly contain triangles. */
#ifndef SWARD_IO_MODEL_NODES_H
#define SWARD_IO_MODEL_NODES_H

#include "io/model/importer.h"

constexpr int NO_LOD = -1;

typedef struct ModelNode {
  const SceneNode *node;
  uint64_t vertex_count, triangle_count; /* of all instances */
  int lod;                               /* n if the node or an ancestor is named NAME_LODn, otherwise NO_LOD */
  bool has_uvs, has_vertex_colours;      /* UVs in every primitive; vertex colours in any */
  bool is_double_sided;                  /* every primitive is */
  /* Set by model_nodes_measure(), in model space. */
  float bounds_min[3], bounds_max[3];
  double area;
  double vector_area[3]; /* the sum of the triangles' normals times their areas: 0 for a closed mesh */
  double top_area;       /* the projected area of the triangles that face up, or of those that face down if larger */
} ModelNode;

typedef struct ModelNodes {
  ModelNode *items;
  uint32_t count;
} ModelNodes;

/* Lists the node `name` and its descendants in depth-first order, or all nodes if `name` is null. If no node has that
 * name, lists those named `name`_LODn. Fails if none has triangles. Call free() on `nodes->items` even if this fails.
 */
[[nodiscard]] bool model_nodes_list(const ModelSource *source, const char *name, ModelNodes *nodes);

/* Returns the lowest `lod` of the nodes that is above `lod`, or NO_LOD if there is none. */
int model_nodes_find_next_lod(const ModelNodes *nodes, int lod);

/* Computes the bounds and areas of each node. Fails on a non-finite vertex or too many triangles. */
[[nodiscard]] bool model_nodes_measure(const ModelSource *source, ModelNodes *nodes);

/* Returns the area-weighted mean of the normals' component along `axis`. For y, it is 1 for a floor, -1 for a ceiling,
 * and 0 for a wall or a closed mesh. */
static inline double model_node_get_mean_normal(const ModelNode *node, int axis) {
  return node->area > 0 ? node->vector_area[axis] / node->area : 0;
}

typedef struct ModelNodeNames {
  char text[200];
} ModelNodeNames;

/* Returns as many comma-separated node names as fit, followed by the number of omitted nodes. */
ModelNodeNames model_nodes_format_names(const ModelNode *nodes, uint32_t count);

#endif
