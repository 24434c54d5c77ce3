/* Fits the sun's cascaded shadow maps around the camera. */
#ifndef SWARD_APPS_RENDERER_SHADOW_CASCADES_H
#define SWARD_APPS_RENDERER_SHADOW_CASCADES_H

#include <sward/sward.h>

constexpr uint32_t GRASS_CASCADE_COUNT = 3; /* in later cascades even a tree is smaller than a texel */

/* Sets the cascades of `light`, whose sun is already set, for maps of `size_px` and a camera `above_ground_m` above
 * the ground. A sun below the horizon gets no cascades. */
void shadow_cascades_fit(SwardLight *light, const SwardCamera *camera, float above_ground_m, uint32_t size_px);

/* Returns the width of one texel of the cascade's shadow map. */
float shadow_cascade_get_texel_size_m(const SwardCascade *cascade);

#endif
