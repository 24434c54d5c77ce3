/* The parameters of one offscreen frame, and the ground uniforms derived from them. Independent of the backend.
 *
 * Depth is reversed: cameras map the near plane to 1 and the far plane to 0. */
#ifndef SWARD_OFFSCREEN_FRAME_H
#define SWARD_OFFSCREEN_FRAME_H

#include "common/camera.h"

constexpr uint32_t OFFSCREEN_SHADOW_MAP_PX = 512;

/* A square orthographic shadow map along the sun direction. */
typedef struct OffscreenShadow {
  SwardPoint centre;
  float width_m;             /* 0 disables the shadow map */
  float occluder_distance_m; /* if > 0, an invisible plane fills the map at this distance sunwards of `centre` */
} OffscreenShadow;

typedef struct OffscreenFrame {
  SwardFrame frame;
  const SwardCamera *camera; /* the view's camera; null uses `frame.eye` */
  uint32_t width;            /* in pixels; the height is the camera's `height_px` */
  SwardLight light;          /* `shadow` replaces its cascades; its fog does not apply to the ground */
  OffscreenShadow shadow;
  float ground_albedo[3];
  bool has_ground; /* draws the plane y = 0, regardless of the field's terrain */
} OffscreenFrame;

/* Has the layout of `GroundUniforms` in ground.wgsl, which describes the members. */
typedef struct OffscreenGroundUniforms {
  float ground_from_ndc[4][4], shadow_clip_from_eye[16];
  float camera[4];
  float to_sun[3], height_m;
  float sun_irradiance[3], has_shadow_map;
  float sky_irradiance[4], albedo[4];
} OffscreenGroundUniforms;

/* Returns a frame with a perspective camera, the default light and brown ground. */
OffscreenFrame offscreen_make_frame(const CameraPose *pose, uint32_t width, uint32_t height);

/* Sets `params->light.to_sun`. `heading_deg` has the convention of CameraPose. */
void offscreen_set_sun_direction(OffscreenFrame *params, double heading_deg, double elevation_deg);

/* Returns the camera that the colour view is rendered from. */
const SwardCamera *offscreen_get_camera(const OffscreenFrame *params);

/* Returns `params->light` with a unit sun direction, and with one cascade if the frame has a shadow map. */
SwardLight offscreen_get_light(const OffscreenFrame *params);

/* Returns the depth that the shadow map is cleared to: that of the occluder plane, or 1 without one. */
float offscreen_get_shadow_clear_depth(const OffscreenShadow *shadow);

/* Returns the uniforms that draw the ground plane of the frame. */
OffscreenGroundUniforms offscreen_compute_ground_uniforms(const OffscreenFrame *params);

#endif
