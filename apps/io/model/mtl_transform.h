/* Reads the texture scale and offset of OBJ materials, which Assimp skips. */
#ifndef SWARD_IO_MODEL_MTL_TRANSFORM_H
#define SWARD_IO_MODEL_MTL_TRANSFORM_H

#include "io/model/importer.h"

/* Sets `uv_scale` and `uv_offset` of each of `materials` from the options -s and -o of its map_Kd in the material
 * library at `path`. */
[[nodiscard]] bool mtl_read_uv_transforms(ModelSource *source, const char *path, ModelMaterial *materials,
                                          uint32_t material_count);

#endif
