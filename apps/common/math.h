/* Scalar helpers shared by the programs and their tests. */
#ifndef SWARD_COMMON_MATH_H
#define SWARD_COMMON_MATH_H

#include <math.h>

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define RADIANS_PER_DEGREE (M_PI / 180)

/* Clamps `x` to [0, 1]. Returns 0 for NaN. */
static inline float saturate(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

/* Returns the Hermite interpolation from 0 at `x` = `edge0` to 1 at `x` = `edge1`, as in WGSL. */
static inline float smoothstep(float edge0, float edge1, float x) {
  const float t = saturate((x - edge0) / (edge1 - edge0));
  return t * t * (3 - 2 * t);
}

#endif
