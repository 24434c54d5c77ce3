/* Scalar arithmetic, colour conversion and coordinate checks. Functions named after WGSL's behave like them. */
#ifndef SWARD_CORE_BASE_MATH_H
#define SWARD_CORE_BASE_MATH_H

#include "sward/base.h"

#include <math.h>

#define SW_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static constexpr double SW_PI = 3.14159265358979323846;

/* The largest absolute value of any coordinate in field space. */
static constexpr double SW_MAX_COORDINATE_M = 1e8;

static inline float sw_min(float a, float b) { return a < b ? a : b; }
static inline float sw_max(float a, float b) { return a > b ? a : b; }

/* Returns `min` if `x` is NaN. */
static inline float sw_clamp(float x, float min, float max) { return sw_min(sw_max(x, min), max); }
static inline float sw_saturate(float x) { return sw_clamp(x, 0.0f, 1.0f); }
static inline float sw_mix(float a, float b, float t) { return a + (b - a) * t; }

static inline float sw_smoothstep(float edge0, float edge1, float x) {
  const float t = sw_saturate((x - edge0) / (edge1 - edge0));
  return t * t * (3.0f - 2.0f * t);
}

static inline float sw_length(const float v[3]) { return sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }
static inline double sw_dot(SwardPoint a, SwardPoint b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline SwardPoint sw_cross(SwardPoint a, SwardPoint b) {
  return (SwardPoint){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Returns whether each coordinate is finite and within SW_MAX_COORDINATE_M of zero. */
static inline bool sw_is_point_valid(SwardPoint point) {
  return fabs(point.x) <= SW_MAX_COORDINATE_M && fabs(point.y) <= SW_MAX_COORDINATE_M &&
         fabs(point.z) <= SW_MAX_COORDINATE_M;
}

/* Clamps `value` to [0, 1] and rounds it to 8 bits. */
static inline uint8_t sw_pack_unorm8(float value) { return (uint8_t)(sw_saturate(value) * 255.0f + 0.5f); }

/* Returns the Rec. 709 luminance of a linear colour. */
static inline float sw_luminance(const float rgb[3]) { return 0.2126f * rgb[0] + 0.7152f * rgb[1] + 0.0722f * rgb[2]; }

static inline float sw_linear_from_srgb(float value) {
  return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

#endif
