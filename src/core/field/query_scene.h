/* Selects the look and the ground that queries read. */
#ifndef SWARD_CORE_FIELD_QUERY_SCENE_H
#define SWARD_CORE_FIELD_QUERY_SCENE_H

#include "core/field/field.h"

/* Sets `field->query` to the state of the last update. If there was none, or the ground has been replaced since, it
 * compiles the current settings into a separate scene, so that the views of the current frame are unaffected. */
[[nodiscard]] SwardResult sw_prepare_query(SwardField *field);

/* Frees that separate scene, if it exists. Call it when the look, an asset or the ground changes. */
void sw_free_pending_scene(SwardField *field);

/* Returns the inputs for compiling the current settings. */
SwLookInputs sw_get_look_inputs(const SwardField *field);

/* Returns the patterns of the current settings, at the frame's eye and time, to which it advances `local_wind`. */
SwardPatternUniforms sw_get_field_patterns(const SwardField *field, SwLocalWind *local_wind);

#endif
