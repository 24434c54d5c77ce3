/* Validates a host's camera, and derives its frustum in coordinates relative to the main camera's position, the eye. */
#ifndef SWARD_CORE_SCENE_FRUSTUM_H
#define SWARD_CORE_SCENE_FRUSTUM_H

#include "sward/sward.h"

typedef struct SwFrustum {
  float clip_from_eye[16];
  float planes[4][4]; /* the side planes, with normals pointing inwards */
  float position[3], forward[3];
  /* A pixel covers `pixel_m + distance * pixel_slope` metres. The first is 0 for a perspective camera, and the second
   * for an orthographic one. */
  float pixel_m, pixel_slope;
} SwFrustum;

typedef enum SwFrustumTest : uint32_t { SW_OUTSIDE, SW_INTERSECTS, SW_INSIDE } SwFrustumTest;

static inline bool sw_is_orthographic(const SwFrustum *frustum) { return frustum->pixel_m > 0; }

/* `name` is the camera's name in the error message. */
[[nodiscard]] SwardResult sw_validate_camera(const SwardCamera *camera, const char *name, SwardMessage *out_error);

/* `camera` must be valid. */
SwFrustum sw_compute_frustum(const SwardCamera *camera, SwardPoint eye);

/* Tests an axis-aligned box against the side planes. The test is conservative: it may report SW_INTERSECTS for a box
 * outside a corner of the frustum. */
SwFrustumTest sw_frustum_test_box(const SwFrustum *frustum, const float centre[3], const float half_extent[3]);

#endif
