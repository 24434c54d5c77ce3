/* The functions and capabilities of the host's context. */
#ifndef SWARD_BACKEND_GL_CONTEXT_H
#define SWARD_BACKEND_GL_CONTEXT_H

#include "enums.h"
#include "functions.h"
#include "sward/gl.h"

#define SWGL_COUNT(array) (sizeof(array) / sizeof *(array))

constexpr uint32_t SWGL_MAX_DRAW_BUFFERS = 8;

typedef struct SwglContext {
  SwglFunctions gl;
  bool is_es;
  bool skips_state_queries;
  /* The number of draw buffers that each have their own colour mask and blending switch; 0 before OpenGL ES 3.2. */
  uint32_t indexed_buffer_count;
  uint32_t texture_unit_count, uniform_binding_count;
} SwglContext;

/* Loads the current context's functions and limits. Failures are reported to `field`. */
[[nodiscard]] SwardResult swgl_load_context(SwardField *field, const SwardGlDesc *desc, SwglContext *out_context);

/* Sets the message of sward_error() from a printf format, and returns `result`. */
[[nodiscard]] SwardResult swgl_set_error(SwardField *field, SwardResult result, const char *format, ...);

/* Reports that `argument` of the public function `function` is null, and returns SWARD_ERROR_NULL. */
[[nodiscard]] SwardResult swgl_set_null_error(SwardField *field, const char *function, const char *argument);

static inline uint32_t swgl_get_integer(const SwglContext *context, uint32_t name) {
  int32_t value = 0;
  context->gl.GetIntegerv(name, &value);
  return (uint32_t)value;
}

#endif
