/* The constants, structs and functions of shaders/shared/ in C, and the WGSL built-in functions that they call. */
#ifndef SWARD_CORE_BASE_SHADER_TYPES_H
#define SWARD_CORE_BASE_SHADER_TYPES_H

#include "core/base/math.h"

#include <stddef.h>
#include <string.h>

static inline float sw_float_from_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Each returns component `index` of the WGSL function of the same name. */
static inline float sw_unpack4x8unorm(uint32_t bits, uint32_t index) {
  return (float)(uint8_t)(bits >> (8 * index)) / 255;
}

static inline float sw_unpack4x8snorm(uint32_t bits, uint32_t index) {
  return sw_max((float)(int8_t)(bits >> (8 * index)) / 127, -1);
}

static inline float sw_unpack2x16snorm(uint32_t bits, uint32_t index) {
  return sw_max((float)(int16_t)(bits >> (16 * index)) / 32767, -1);
}

/* Infinities and NaNs, which the shaders never pack, become finite. */
static inline float sw_unpack2x16float(uint32_t bits, uint32_t index) {
  const uint32_t half = bits >> (16 * index);
  const int exponent = (int)(half >> 10u & 31u);
  const float magnitude = ldexpf((float)((half & 1023u) | (exponent ? 1024u : 0)), (exponent ? exponent : 1) - 25);
  return half & 0x8000u ? -magnitude : magnitude;
}

#include "core/base/generated/shared_shaders.h"

#endif
