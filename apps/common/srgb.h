/* The sRGB transfer function (IEC 61966-2-1), for one channel whose nominal range is [0, 1]. */
#ifndef SWARD_COMMON_SRGB_H
#define SWARD_COMMON_SRGB_H

#include <math.h>

/* Decodes an sRGB value. The result is not clamped. */
static inline float linear_from_srgb(float srgb) {
  return srgb <= 0.04045f ? srgb / 12.92f : powf((srgb + 0.055f) / 1.055f, 2.4f);
}

/* Encodes a linear value. The result is not clamped. */
static inline float srgb_from_linear(float linear) {
  return linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

#endif
