#include "core/scene/frustum.h"

#include "core/base/error.h"
#include "core/base/math.h"
#include "core/base/validation.h"

static constexpr uint32_t MAX_HEIGHT_PX = 65536;

/* A matrix with a smaller determinant is singular. */
static constexpr double MIN_DETERMINANT = 1e-24;

/* Returns the determinant of the first three columns of rows `a`, `b` and `c`. */
static double compute_minor(const float m[16], int a, int b, int c) {
  return (double)m[a] * ((double)m[4 + b] * m[8 + c] - (double)m[8 + b] * m[4 + c]) -
         (double)m[4 + a] * ((double)m[b] * m[8 + c] - (double)m[8 + b] * m[c]) +
         (double)m[8 + a] * ((double)m[b] * m[4 + c] - (double)m[4 + b] * m[c]);
}

static bool is_orthographic_projection(const float clip_from_view[16]) {
  return clip_from_view[3] == 0 && clip_from_view[7] == 0 && clip_from_view[11] == 0;
}

static SwardResult validate_camera_members(const SwardCamera *camera, SwardMessage *out_error) {
  const float *view = camera->view_from_world, *projection = camera->clip_from_view;
  SwardResult result = sw_validate_point(camera->position, "position", out_error);
  if (!result) result = sw_validate_range(camera->height_px, 1, MAX_HEIGHT_PX, "height_px", out_error);
  if (!result) result = sw_validate_floats(view, 12, 1e9f, "view_from_world", out_error);
  if (!result) result = sw_validate_floats(projection, 16, 1e12f, "clip_from_view", out_error);
  if (!result) result = sw_validate_range(camera->jitter[0], -1, 1, "jitter[0]", out_error);
  if (!result) result = sw_validate_range(camera->jitter[1], -1, 1, "jitter[1]", out_error);
  if (result) return result;
  if (fabs(compute_minor(view, 0, 1, 2)) < MIN_DETERMINANT)
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "view_from_world is singular");
  const bool is_orthographic = is_orthographic_projection(projection);
  if (fabs(compute_minor(projection, 0, 1, is_orthographic ? 2 : 3)) < MIN_DETERMINANT ||
      (is_orthographic && !(projection[15] > 0)))
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "clip_from_view is singular");
  return SWARD_OK;
}

SwardResult sw_validate_camera(const SwardCamera *camera, const char *name, SwardMessage *out_error) {
  SwardMessage cause;
  const SwardResult result = validate_camera_members(camera, &cause);
  return result ? sw_set_error(out_error, result, "%s.%s", name, cause.text) : SWARD_OK;
}

static double compute_length(const double v[3]) { return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

/* Computes the rows of clip_from_eye for a camera at `position` relative to the eye. */
static void compute_clip_rows(const SwardCamera *camera, const double position[3], double out_rows[4][4]) {
  const float *view = camera->view_from_world, *projection = camera->clip_from_view;
  for (int row = 0; row < 4; row++) {
    out_rows[row][3] = projection[12 + row];
    for (size_t column = 0; column < 3; column++) {
      out_rows[row][column] = (double)projection[row] * view[column * 4] +
                              (double)projection[4 + row] * view[column * 4 + 1] +
                              (double)projection[8 + row] * view[column * 4 + 2];
      out_rows[row][3] -= out_rows[row][column] * position[column];
    }
  }
}

SwFrustum sw_compute_frustum(const SwardCamera *camera, SwardPoint eye) {
  const double position[3] = {camera->position.x - eye.x, camera->position.y - eye.y, camera->position.z - eye.z};
  double rows[4][4];
  compute_clip_rows(camera, position, rows);
  SwFrustum frustum = {};
  for (int i = 0; i < 16; i++) frustum.clip_from_eye[i] = (float)rows[i % 4][i / 4];

  /* Gribb and Hartmann, "Fast Extraction of Viewing Frustum Planes" (2001). */
  for (int side = 0; side < 4; side++) {
    double plane[4];
    for (int i = 0; i < 4; i++) plane[i] = rows[3][i] + (side % 2 ? -1 : 1) * rows[side / 2][i];
    for (int i = 0; i < 4; i++) frustum.planes[side][i] = (float)(plane[i] / compute_length(plane));
  }

  const float *view = camera->view_from_world;
  const bool is_orthographic = is_orthographic_projection(camera->clip_from_view);
  const double negative_view_z[3] = {-view[2], -view[6], -view[10]},
               *forward = is_orthographic ? negative_view_z : rows[3];
  double y_along_forward = 0;
  for (int i = 0; i < 3; i++) {
    frustum.position[i] = (float)position[i];
    frustum.forward[i] = (float)(forward[i] / compute_length(forward));
    y_along_forward += rows[1][i] * frustum.forward[i];
  }
  /* Removing the forward component from clip y discards the offset of an off-centre projection. */
  double up[3];
  for (int i = 0; i < 3; i++) up[i] = rows[1][i] - y_along_forward * frustum.forward[i];
  const double w_scale = is_orthographic ? camera->clip_from_view[15] : compute_length(rows[3]);
  const double pixel_size = 2 * w_scale / (fmax(compute_length(up), 1e-12) * camera->height_px);
  *(is_orthographic ? &frustum.pixel_m : &frustum.pixel_slope) = sw_clamp((float)pixel_size, 1e-9f, 1e6f);
  return frustum;
}

SwFrustumTest sw_frustum_test_box(const SwFrustum *frustum, const float centre[3], const float half_extent[3]) {
  float min_inner_distance = INFINITY, min_outer_distance = INFINITY;
  for (int side = 0; side < 4; side++) {
    const float *plane = frustum->planes[side];
    const float distance = plane[0] * centre[0] + plane[1] * centre[1] + plane[2] * centre[2] + plane[3];
    const float radius =
        fabsf(plane[0]) * half_extent[0] + fabsf(plane[1]) * half_extent[1] + fabsf(plane[2]) * half_extent[2];
    min_inner_distance = sw_min(min_inner_distance, distance + radius);
    min_outer_distance = sw_min(min_outer_distance, distance - radius);
  }
  return (SwFrustumTest)((min_inner_distance >= 0) + (min_outer_distance >= 0));
}
