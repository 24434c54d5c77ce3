/* Derives the camera, the light and the ground uniforms of an offscreen frame. */
#include "offscreen/frame.h"

#include <cglm/cglm.h>
#include <string.h>

static constexpr float NEAR_PLANE_M = 0.05f;
/* The shadow map's depth range extends this far on each side of its centre. */
static constexpr float SHADOW_HALF_DEPTH_M = 100;

OffscreenFrame offscreen_make_frame(const CameraPose *pose, uint32_t width, uint32_t height) {
  return (OffscreenFrame){.frame.eye = camera_create_perspective(pose, width, height, NEAR_PLANE_M, INFINITY),
                          .width = width,
                          .light = sward_light_default(),
                          .ground_albedo = {0.13f, 0.1f, 0.06f},
                          .has_ground = true};
}

void offscreen_set_sun_direction(OffscreenFrame *params, double heading_deg, double elevation_deg) {
  const float heading = glm_rad((float)heading_deg), elevation = glm_rad((float)elevation_deg);
  glm_vec3_copy((vec3){sinf(heading) * cosf(elevation), sinf(elevation), -cosf(heading) * cosf(elevation)},
                params->light.to_sun);
}

const SwardCamera *offscreen_get_camera(const OffscreenFrame *params) {
  return params->camera ? params->camera : &params->frame.eye;
}

SwardLight offscreen_get_light(const OffscreenFrame *params) {
  SwardLight light = params->light;
  glm_vec3_normalize(light.to_sun);
  light.cascade_count = params->shadow.width_m > 0;
  if (light.cascade_count)
    light.cascades[0] = (SwardCascade){
        .camera = camera_create_sun_orthographic(params->shadow.centre, light.to_sun, params->shadow.width_m,
                                                 -SHADOW_HALF_DEPTH_M, SHADOW_HALF_DEPTH_M, OFFSCREEN_SHADOW_MAP_PX)};
  return light;
}

float offscreen_get_shadow_clear_depth(const OffscreenShadow *shadow) {
  return shadow->occluder_distance_m > 0 ? 0.5f - 0.5f * shadow->occluder_distance_m / SHADOW_HALF_DEPTH_M : 1;
}

/* Inverts the homography from the ground's (x, z, 1) to clip (x, y, w) by cofactors, and adds a fourth row for depth.
 * `ground_from_ndc` must be zero on entry, and stays zero if the ground is edge-on. */
static void invert_ground_homography(const float clip_from_eye[16], double height_m, float ground_from_ndc[4][4]) {
  static const int CLIP_ROWS_XYWZ[] = {0, 1, 3, 2};
  double clip_from_ground[4][3], cofactors[3][3], determinant = 0;
  for (int i = 0; i < 4; i++) {
    const float *row = clip_from_eye + CLIP_ROWS_XYWZ[i];
    memcpy(clip_from_ground[i], (double[]){row[0], row[8], row[4] * height_m + row[12]}, sizeof clip_from_ground[i]);
  }
  for (int i = 0; i < 3; i++) {
    const double *a = clip_from_ground[(i + 1) % 3], *b = clip_from_ground[(i + 2) % 3];
    for (int j = 0; j < 3; j++) cofactors[i][j] = a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3];
    determinant += clip_from_ground[i][0] * cofactors[i][0];
  }
  for (int i = 0; i < 9 && determinant != 0; i++) {
    const double element = cofactors[i / 3][i % 3] / determinant;
    ground_from_ndc[i / 3][i % 3] = (float)element;
    ground_from_ndc[i / 3][3] += (float)(element * clip_from_ground[3][i % 3]);
  }
}

OffscreenGroundUniforms offscreen_compute_ground_uniforms(const OffscreenFrame *params) {
  const SwardLight light = offscreen_get_light(params);
  const SwardCamera *camera = offscreen_get_camera(params);
  const SwardPoint eye = params->frame.eye.position, position = camera->position;
  OffscreenGroundUniforms uniforms = {
      .camera = {(float)(position.x - eye.x), (float)(position.y - eye.y), (float)(position.z - eye.z), 1},
      .height_m = (float)-eye.y,
      .has_shadow_map = (float)light.cascade_count};
  memcpy(uniforms.to_sun, light.to_sun, sizeof light.to_sun);
  memcpy(uniforms.sun_irradiance, light.sun, sizeof light.sun);
  memcpy(uniforms.sky_irradiance, light.sky, sizeof light.sky);
  memcpy(uniforms.albedo, params->ground_albedo, sizeof params->ground_albedo);

  const float *view_from_world = camera->view_from_world;
  const bool is_orthographic = camera->clip_from_view[11] == 0;
  if (is_orthographic)
    memcpy(uniforms.camera, (float[]){view_from_world[2], view_from_world[6], view_from_world[10], 0},
           sizeof uniforms.camera);
  float clip_from_eye[16];
  camera_get_clip_from_local(camera, eye, clip_from_eye);
  invert_ground_homography(clip_from_eye, -eye.y, uniforms.ground_from_ndc);
  if (light.cascade_count) camera_get_clip_from_local(&light.cascades[0].camera, eye, uniforms.shadow_clip_from_eye);
  return uniforms;
}
