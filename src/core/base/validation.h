/* Argument checks. Each fails with SWARD_ERROR_RANGE, and a message that has `name` and the rejected value. */
#ifndef SWARD_CORE_BASE_VALIDATION_H
#define SWARD_CORE_BASE_VALIDATION_H

#include "sward/base.h"

/* Fails unless `value` is in [`min`, `max`]. NaN fails. */
[[nodiscard]] SwardResult sw_validate_range(double value, double min, double max, const char *name,
                                            SwardMessage *out_error);

/* Fails unless sw_is_point_valid() accepts `point`, which is in field space. */
[[nodiscard]] SwardResult sw_validate_point(SwardPoint point, const char *name, SwardMessage *out_error);

/* Fails unless each minimum of `area` is at most its maximum. Edges may be infinite. */
[[nodiscard]] SwardResult sw_validate_rect(SwardRect area, const char *name, SwardMessage *out_error);

/* Fails unless each of `count` values has an absolute value below `limit`. `values` may be null. */
[[nodiscard]] SwardResult sw_validate_floats(const float *values, size_t count, float limit, const char *name,
                                             SwardMessage *out_error);

#endif
