/* Error reporting through a SwardMessage, shared by all programs. */
#ifndef SWARD_COMMON_ERROR_H
#define SWARD_COMMON_ERROR_H

#include <sward/base.h>

/* Formats a message into `error`, truncating it to fit. Does nothing if `error` is null. */
[[gnu::format(printf, 2, 3)]] void set_error_message(SwardMessage *error, const char *format, ...);

/* Calls set_error_message() and evaluates to false, for `return FAIL_WITH_MESSAGE(error, ...)`. */
#define FAIL_WITH_MESSAGE(...) (set_error_message(__VA_ARGS__), false)

#endif
