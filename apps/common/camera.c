/* Builds view and projection matrices with cglm. */
#include "common/camera.h"

#include <cglm/cglm.h>
#include <string.h>

SwardCamera camera_create_perspective(const CameraPose *pose, uint32_t width_px, uint32_t height_px, float near_m,
                                      float far_m) {
  mat4 view_from_world = GLM_MAT4_IDENTITY_INIT;
  glm_rotate_x(view_from_world, glm_rad(-pose->pitch_deg), view_from_world);
  glm_rotate_y(view_from_world, glm_rad(fmodf(pose->heading_deg, 360)), view_from_world);

  const float focal_length = 1 / tanf(glm_rad(pose->fov_y_deg) / 2);
  const float depth_scale = isinf(far_m) ? 0 : far_m / (near_m - far_m);
  const float depth_offset = isinf(far_m) ? near_m : near_m * depth_scale;
  SwardCamera camera = {
      .position = pose->position,
      .clip_from_view = {[0] = focal_length * (float)height_px / (float)width_px,
                         [5] = focal_length,
                         [10] = depth_scale,
                         [11] = -1,
                         [14] = depth_offset},
      .height_px = height_px,
  };
  memcpy(camera.view_from_world, view_from_world, sizeof view_from_world);
  return camera;
}

SwardCamera camera_create_sun_orthographic(SwardPoint position, const float to_sun[3], float width_m, float near_m,
                                           float far_m, uint32_t size_px) {
  const bool is_sun_vertical = hypotf(to_sun[0], to_sun[2]) < 1e-4f;
  mat4 view_from_world;
  glm_look(GLM_VEC3_ZERO, (vec3){-to_sun[0], -to_sun[1], -to_sun[2]}, is_sun_vertical ? GLM_ZUP : GLM_YUP,
           view_from_world);

  const float scale = 2 / width_m, depth_scale = 1 / (near_m - far_m);
  SwardCamera camera = {
      .position = position,
      .clip_from_view = {[0] = scale, [5] = scale, [10] = depth_scale, [14] = near_m * depth_scale, [15] = 1},
      .height_px = size_px,
  };
  memcpy(camera.view_from_world, view_from_world, sizeof view_from_world);
  return camera;
}

void camera_get_clip_from_local(const SwardCamera *camera, SwardPoint origin, float clip_from_local[16]) {
  mat4 view_from_local, clip_from_view, product;
  memcpy(view_from_local, camera->view_from_world, sizeof view_from_local);
  memcpy(clip_from_view, camera->clip_from_view, sizeof clip_from_view);
  const SwardPoint camera_position = camera->position;
  glm_translate(view_from_local, (vec3){(float)(origin.x - camera_position.x), (float)(origin.y - camera_position.y),
                                        (float)(origin.z - camera_position.z)});
  glm_mat4_mul(clip_from_view, view_from_local, product);
  memcpy(clip_from_local, product, sizeof product);
}
