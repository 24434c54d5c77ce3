/* Loads a look together with the atlas and mesh files that its layers name. */
#ifndef SWARD_CLI_LOOK_LOADER_H
#define SWARD_CLI_LOOK_LOADER_H

#include "common/string_list.h"

#include <sward/mesh.h>
#include <sward/sward.h>

/* Zero-initialise it. A field cannot unregister an asset, so each file is registered under the index of the first layer
 * that names it, and stays allocated until a later look replaces the asset at that index. */
typedef struct LoadedLook {
  SwardLook *look; /* refers to its files by their registered names */
  SwardAtlas *atlases[SWARD_MAX_LAYERS];
  SwardMesh *meshes[SWARD_MAX_LAYERS];
} LoadedLook;

/* Loads the preset or look file `name`, applies the PATH=VALUE `overrides`, and sets the result on `field`. Invalid
 * input leaves `loaded_look` and `field` unchanged. */
[[nodiscard]] bool loaded_look_replace(LoadedLook *loaded_look, SwardField *field, const char *name,
                                       const StringList *overrides);

/* Loads the preset or look file `name` and its assets, without a field. Call loaded_look_destroy() even if this fails.
 */
[[nodiscard]] bool loaded_look_read(LoadedLook *out_look, const char *name);

/* Frees the look and its assets. Destroy the field first. */
void loaded_look_destroy(LoadedLook *loaded_look);

#endif
