#include "core/base/validation.h"

#include "core/base/error.h"
#include "core/base/math.h"

SwardResult sw_validate_range(double value, double min, double max, const char *name, SwardMessage *out_error) {
  if (value >= min && value <= max) return SWARD_OK;
  return sw_set_error(out_error, SWARD_ERROR_RANGE, "%s must be in [%g, %g], got %g", name, min, max, value);
}

SwardResult sw_validate_point(SwardPoint point, const char *name, SwardMessage *out_error) {
  if (sw_is_point_valid(point)) return SWARD_OK;
  return sw_set_error(out_error, SWARD_ERROR_RANGE,
                      "%s must be finite and within %g m of the field's origin, got (%g, %g, %g)", name,
                      SW_MAX_COORDINATE_M, point.x, point.y, point.z);
}

SwardResult sw_validate_rect(SwardRect area, const char *name, SwardMessage *out_error) {
  const double minima_m[] = {area.min_x_m, area.min_z_m}, maxima_m[] = {area.max_x_m, area.max_z_m};
  for (int axis = 0; axis < 2; axis++) {
    if (minima_m[axis] <= maxima_m[axis]) continue;
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "%s.min_%c_m (%g) must be <= %s.max_%c_m (%g)", name, "xz"[axis],
                        minima_m[axis], name, "xz"[axis], maxima_m[axis]);
  }
  return SWARD_OK;
}

SwardResult sw_validate_floats(const float *values, size_t count, float limit, const char *name,
                               SwardMessage *out_error) {
  for (size_t i = 0; values && i < count; i++) {
    if (fabsf(values[i]) < limit) continue;
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "%s[%lu] must be finite and within %g of zero, got %g", name,
                        (unsigned long)i, limit, values[i]);
  }
  return SWARD_OK;
}
