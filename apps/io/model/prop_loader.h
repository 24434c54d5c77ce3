/* Loads prop meshes from model files. */
#ifndef SWARD_IO_MODEL_PROP_LOADER_H
#define SWARD_IO_MODEL_PROP_LOADER_H

#include <sward/mesh.h>

/* Creates one mesh from the node `node_name` and its descendants in a model, or from all nodes if
 * `node_name` is null. Primitives that use alpha become leaves, and nodes named NAME_LODn
 * are its LODs. No file outside the directory of
 * the model is read. On failure, writes the path and the cause to `error`, which may be null. */
[[nodiscard]] bool model_load_prop(const char *path, const char *node_name, SwardMesh **mesh, SwardMessage *error);

#endif
