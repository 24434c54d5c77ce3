/* Validates the host's light, and converts it to the uniforms of the built-in lighting. */
#ifndef SWARD_CORE_SCENE_LIGHTING_H
#define SWARD_CORE_SCENE_LIGHTING_H

#include "core/base/shader_types.h"
#include "sward/backend.h"

/* On failure, `out_error` names the invalid member of `light` and its value. */
[[nodiscard]] SwardResult sw_validate_light(const SwardLight *light, SwardMessage *out_error);

/* `light` is valid and in the field's space. Without `has_shadow_maps` its cascades are ignored. */
SwardLightUniforms sw_compute_light_uniforms(const SwardLight *light, SwardPoint eye, bool has_shadow_maps,
                                             const SwardBackendDesc *backend);

#endif
