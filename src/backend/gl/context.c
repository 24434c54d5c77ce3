#include "context.h"

#include "sward/backend.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SwardResult swgl_set_error(SwardField *field, SwardResult result, const char *format, ...) {
  SwardMessage message;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message.text, sizeof message.text, format, arguments);
  va_end(arguments);
  /* A compiler's log has several lines. */
  for (char *end = strchr(message.text, '\n'); end; end = strchr(end, '\n')) *end = ' ';
  return sward_set_error(field, result, message.text);
}

SwardResult swgl_set_null_error(SwardField *field, const char *function, const char *argument) {
  return swgl_set_error(field, SWARD_ERROR_NULL, "%s: %s is null", function, argument);
}

/* Sets `*missing_name` if the function is null and no earlier one was. */
static SwardGlFunction load_function(SwardGlLoader load, const char *name, const char **missing_name) {
  const SwardGlFunction function = load(name);
  if (!function && !*missing_name) *missing_name = name;
  return function;
}

#define LOAD(result, name, ...) gl->name = (typeof(gl->name))load_function(desc->load, "gl" #name, &missing_name);

/* Returns 10 * major + minor. Every version of OpenGL has the string, but not GL_MAJOR_VERSION. */
static long parse_version(const char *version) {
  char *end = nullptr;
  const long major = strtol(version + strcspn(version, "0123456789"), &end, 10);
  return *end == '.' ? 10 * major + strtol(end + 1, nullptr, 10) : 0;
}

SwardResult swgl_load_context(SwardField *field, const SwardGlDesc *desc, SwglContext *out_context) {
  *out_context = (SwglContext){.skips_state_queries = desc->skips_state_queries};
  SwglFunctions *gl = &out_context->gl;
  const char *missing_name = nullptr;
  SWGL_COMMON_FUNCTIONS(LOAD)
  if (gl->GetString) {
    const char *version = gl->GetString(GL_VERSION);
    if (!version) return swgl_set_error(field, SWARD_ERROR_ORDER, "sward_gl_create: no OpenGL context is current");
    const bool is_es = strstr(version, "OpenGL ES") == version;
    if (parse_version(version) < (is_es ? 30 : 33))
      return swgl_set_error(field, SWARD_ERROR_GPU,
                            "sward_gl_create: GL_VERSION (%s) must be at least OpenGL 3.3 or OpenGL ES 3.0", version);
    out_context->is_es = is_es;
    if (!is_es || parse_version(version) >= 32) {
      SWGL_INDEXED_FUNCTIONS(LOAD)
    }
    if (!is_es) {
      SWGL_DESKTOP_FUNCTIONS(LOAD)
    }
  }
  if (missing_name)
    return swgl_set_error(field, SWARD_ERROR_GPU, "sward_gl_create: desc.load returned null for %s", missing_name);

  const uint32_t buffer_count = gl->ColorMaski ? swgl_get_integer(out_context, GL_MAX_DRAW_BUFFERS) : 0;
  out_context->indexed_buffer_count = buffer_count < SWGL_MAX_DRAW_BUFFERS ? buffer_count : SWGL_MAX_DRAW_BUFFERS;
  out_context->texture_unit_count = swgl_get_integer(out_context, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
  out_context->uniform_binding_count = swgl_get_integer(out_context, GL_MAX_UNIFORM_BUFFER_BINDINGS);
  return SWARD_OK;
}
