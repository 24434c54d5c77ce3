/* Constructors for SwardCamera. The matrices transform camera-relative positions. */
#ifndef SWARD_COMMON_CAMERA_H
#define SWARD_COMMON_CAMERA_H

#include <sward/sward.h>

/* At zero pitch the view direction is (sin heading, 0, -cos heading). A positive pitch looks up. */
typedef struct CameraPose {
  SwardPoint position;
  float heading_deg, pitch_deg, fov_y_deg;
} CameraPose;

/* Returns a perspective camera with depth 0 at `near_m` and 1 at `far_m`. If `far_m` is infinite, depth is reversed:
 * 1 at `near_m` and 0 at infinity. */
SwardCamera camera_create_perspective(const CameraPose *pose, uint32_t width_px, uint32_t height_px, float near_m,
                                      float far_m);

/* Returns an orthographic camera that looks along -`to_sun` and covers a square of side `width_m` with `size_px`
 * pixels per side. Depth is 0 at `near_m` and 1 at `far_m`; either may be negative. */
SwardCamera camera_create_sun_orthographic(SwardPoint position, const float to_sun[3], float width_m, float near_m,
                                           float far_m, uint32_t size_px);

/* Writes the column-major matrix that transforms positions relative to `origin` into the clip space of `camera`. */
void camera_get_clip_from_local(const SwardCamera *camera, SwardPoint origin, float clip_from_local[16]);

#endif
