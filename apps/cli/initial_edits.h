/* Applies the circles of --stamp and --cut. */
#ifndef SWARD_CLI_INITIAL_EDITS_H
#define SWARD_CLI_INITIAL_EDITS_H

#include "cli/scene.h"

/* Applies the circles to the field of `scene`, so that its first frame shows them. */
[[nodiscard]] bool apply_initial_edits(const Scene *scene, const SceneOptions *options);

#endif
