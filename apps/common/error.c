/* Formats error messages. */
#include "common/error.h"

#include <stdarg.h>
#include <stdio.h>

void set_error_message(SwardMessage *error, const char *format, ...) {
  if (!error) return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->text, sizeof error->text, format, arguments);
  va_end(arguments);
}
