#include "core/scene/coordinate_space.h"

#include "core/base/error.h"
#include "core/base/math.h"

/* The rounding error that is accepted in axes taken from a float matrix, relative to their squared length. */
static constexpr double ORTHOGONALITY_TOLERANCE = 1e-4;

SwardSpace sward_space(SwardUp up, double units_per_metre) {
  SwardSpace space = {.axes[0].x = units_per_metre};
  space.axes[up == SWARD_UP_Z ? 2 : 1].y = space.axes[up == SWARD_UP_Z ? 1 : 2].z = units_per_metre;
  return space;
}

double sw_get_units_per_metre(const SwardSpace *space) { return sqrt(sw_dot(space->axes[0], space->axes[0])); }

SwardResult sw_validate_space(const SwardSpace *space, SwardMessage *out_error) {
  const SwardPoint origin = space->origin;
  if (!isfinite(sw_dot(origin, origin)))
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "space.origin must be finite, got (%g, %g, %g)", origin.x,
                        origin.y, origin.z);
  const double squared_scale = sw_dot(space->axes[0], space->axes[0]);
  if (!(squared_scale > 0.99e-12 && squared_scale < 1.01e12))
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "the scale of space.axes[0] must be in [1e-6, 1e6], got %g",
                        sqrt(squared_scale));
  for (int i = 0; i < 3; i++) {
    for (int j = i; j < 3; j++) {
      const double product = sw_dot(space->axes[i], space->axes[j]) / squared_scale;
      if (fabs(product - (i == j)) < ORTHOGONALITY_TOLERANCE) continue;
      return sw_set_error(out_error, SWARD_ERROR_RANGE,
                          "space.axes must be at right angles and of one scale: the dot product of axes[%d] and "
                          "axes[%d] is %g times the squared length of axes[0]",
                          i, j, product);
    }
  }
  return SWARD_OK;
}

static SwardPoint transform_vector_to_field(const SwardSpace *space, SwardPoint vector) {
  double components[3];
  for (int i = 0; i < 3; i++) components[i] = sw_dot(vector, space->axes[i]) / sw_dot(space->axes[i], space->axes[i]);
  return (SwardPoint){components[0], components[1], components[2]};
}

static SwardPoint transform_vector_to_host(const SwardSpace *space, SwardPoint vector) {
  const SwardPoint *axes = space->axes;
  return (SwardPoint){sw_dot(vector, (SwardPoint){axes[0].x, axes[1].x, axes[2].x}),
                      sw_dot(vector, (SwardPoint){axes[0].y, axes[1].y, axes[2].y}),
                      sw_dot(vector, (SwardPoint){axes[0].z, axes[1].z, axes[2].z})};
}

SwardPoint sward_to_field(const SwardSpace *space, SwardPoint point) {
  if (!space) return point;
  const SwardPoint origin = space->origin;
  return transform_vector_to_field(space, (SwardPoint){point.x - origin.x, point.y - origin.y, point.z - origin.z});
}

SwardPoint sward_to_host(const SwardSpace *space, SwardPoint point_m) {
  if (!space) return point_m;
  const SwardPoint origin = space->origin, offset = transform_vector_to_host(space, point_m);
  return (SwardPoint){origin.x + offset.x, origin.y + offset.y, origin.z + offset.z};
}

static void store_scaled(float out[3], SwardPoint vector, double scale) {
  out[0] = (float)(vector.x * scale);
  out[1] = (float)(vector.y * scale);
  out[2] = (float)(vector.z * scale);
}

void sw_rotate_to_field(const SwardSpace *space, float direction[3]) {
  store_scaled(direction, transform_vector_to_field(space, (SwardPoint){direction[0], direction[1], direction[2]}),
               sw_get_units_per_metre(space));
}

void sw_rotate_to_host(const SwardSpace *space, float direction[3]) {
  store_scaled(direction, transform_vector_to_host(space, (SwardPoint){direction[0], direction[1], direction[2]}),
               1 / sw_get_units_per_metre(space));
}

void sw_get_host_from_field(const SwardSpace *space, float host_from_field[16]) {
  const double scale = sw_get_units_per_metre(space);
  for (size_t i = 0; i < 3; i++) store_scaled(host_from_field + 4 * i, space->axes[i], 1 / scale);
  host_from_field[15] = (float)scale;
}

SwardCamera sw_transform_camera_to_field(const SwardSpace *space, const SwardCamera *camera) {
  SwardCamera field_camera = *camera;
  field_camera.position = sward_to_field(space, camera->position);
  for (size_t row = 0; row < 3; row++) {
    const float *view = camera->view_from_world + row;
    /* Negating view-space z in both matrices keeps their product, and makes the camera face -z. */
    const float sign = row == 2 && space->left_handed ? -1 : 1;
    for (size_t column = 0; column < 3; column++)
      field_camera.view_from_world[4 * column + row] =
          sign * (float)sw_dot((SwardPoint){view[0], view[4], view[8]}, space->axes[column]);
    for (size_t i = 0; i < 4; i++) field_camera.clip_from_view[4 * row + i] *= sign;
  }
  return field_camera;
}
