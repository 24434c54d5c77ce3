/* A file system for Assimp that is restricted to the directory of the model. */
#ifndef SWARD_IO_MODEL_ASSIMP_FILES_H
#define SWARD_IO_MODEL_ASSIMP_FILES_H

#include "io/model/importer.h"

#include <assimp/scene.h>

/* Imports the file at the canonical `path` with Assimp's post-processing `flags`. Release the result with
 * aiReleaseImport(). Sets the source's error and returns null on failure. Writes the path of the last material
 * library that it read to `out_library_path`, which must be empty. */
[[nodiscard]] const struct aiScene *assimp_import_file(ModelSource *source, const char *path, unsigned flags,
                                                       char out_library_path[PATH_MAX]);

#endif
