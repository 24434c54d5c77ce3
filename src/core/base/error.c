#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>

const char *sward_result_text(SwardResult result) {
#define RESULT_TEXT(id, text) text,
  static const char *const texts[] = {SWARD_RESULTS(RESULT_TEXT)};
#undef RESULT_TEXT
  return (uint32_t)result < SWARD_RESULT_COUNT ? texts[result] : "unknown result";
}

SwardResult sw_set_error(SwardMessage *out_error, SwardResult result, const char *format, ...) {
  if (!out_error) return result;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(out_error->text, sizeof out_error->text, format, arguments);
  va_end(arguments);
  return result;
}

SwardResult sw_prefix_error(SwardMessage *error, const char *function_name, SwardResult result) {
  if (result == SWARD_OK || !error) return result;
  const SwardMessage cause = *error;
  return sw_set_error(error, result, "%s: %s", function_name, cause.text);
}
