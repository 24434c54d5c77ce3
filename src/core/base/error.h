/* Error messages. One that reaches the host reads "function: argument must be ..., got value". */
#ifndef SWARD_CORE_BASE_ERROR_H
#define SWARD_CORE_BASE_ERROR_H

#include "sward/base.h"

/* Writes a printf-style message to `out_error`, which may be null, and returns `result`. */
SwardResult sw_set_error(SwardMessage *out_error, SwardResult result, const char *format, ...);

/* Unless `result` is SWARD_OK, prepends "function_name: " to `error`, which may be null. Returns `result`. A public
 * function passes __func__ and the result of an internal function, which does not know its caller. */
SwardResult sw_prefix_error(SwardMessage *error, const char *function_name, SwardResult result);

#endif
