/* Converts the materials of an OBJ or FBX file. */
#ifndef SWARD_IO_MODEL_ASSIMP_MATERIALS_H
#define SWARD_IO_MODEL_ASSIMP_MATERIALS_H

#include "io/model/importer.h"

#include <assimp/scene.h>

/* Returns one material for each of the scene's, in memory from model_allocate(), or null on failure. */
[[nodiscard]] ModelMaterial *assimp_convert_materials(ModelSource *source, const struct aiScene *scene);

#endif
