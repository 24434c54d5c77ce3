/* Fits the sun's cascaded shadow maps around the camera. */
#include "renderer/shadow_cascades.h"

#include <cglm/cglm.h>

#include "common/camera.h"

constexpr float CENTRE_OFFSET = 0.6f;       /* from the camera to a cascade's centre, as a fraction of its radius */
constexpr int MAX_CASTER_DISTANCE_M = 5000; /* towards the sun, beyond a cascade's radius */
constexpr float BIAS_TEXELS = 2.0f;

static const float radii_m[SWARD_MAX_CASCADES] = {9, 40, 320, 4000};

float shadow_cascade_get_texel_size_m(const SwardCascade *cascade) {
  return 2 / (cascade->camera.clip_from_view[0] * (float)cascade->camera.height_px);
}

/* Snaps the cascade's position to its texel grid, so that shadows do not shimmer as the camera moves. */
static void snap_to_texels(SwardCascade *cascade) {
  const double texel_m = shadow_cascade_get_texel_size_m(cascade);
  SwardPoint *position = &cascade->camera.position;
  for (int axis = 0; axis < 2; axis++) {
    const float *row = cascade->camera.view_from_world + axis;
    const double offset_m = remainder(row[0] * position->x + row[4] * position->y + row[8] * position->z, texel_m);
    *position =
        (SwardPoint){position->x - row[0] * offset_m, position->y - row[4] * offset_m, position->z - row[8] * offset_m};
  }
}

void shadow_cascades_fit(SwardLight *light, const SwardCamera *camera, float above_ground_m, uint32_t size_px) {
  light->cascade_count = glm_vec3_max(light->sun) > 0 ? SWARD_MAX_CASCADES : 0;
  /* A high camera sees nothing close, so the cascades grow. They do so in powers of two, because any change of size
   * moves every texel. */
  const float extra_radius_m =
      radii_m[0] * (exp2f(floorf(log2f(1 + glm_max(above_ground_m, 0) * 1.5f / radii_m[0]))) - 1);
  const float *backward = camera->view_from_world + 2;
  for (uint32_t i = 0; i < light->cascade_count; i++) {
    const float radius_m = radii_m[i] + extra_radius_m * (float)(i + 1), centre_offset_m = radius_m * CENTRE_OFFSET;
    const SwardPoint centre = {camera->position.x - backward[0] * centre_offset_m,
                               camera->position.y - backward[4] * centre_offset_m,
                               camera->position.z - backward[8] * centre_offset_m};
    const float near_m = -radius_m - MAX_CASTER_DISTANCE_M;
    SwardCascade *cascade = &light->cascades[i];
    cascade->camera = camera_create_sun_orthographic(centre, light->to_sun, 2 * radius_m, near_m, radius_m, size_px);
    cascade->bias = -BIAS_TEXELS * shadow_cascade_get_texel_size_m(cascade) / (radius_m - near_m);
    snap_to_texels(cascade);
  }
}
