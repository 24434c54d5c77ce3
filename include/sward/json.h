/* Look files as JSON text. This is the optional library sward::json, which needs Jansson; the core has no parser.
 *
 * In every call `error` may be null, and a failure leaves the look unchanged. */
#ifndef SWARD_JSON_H
#define SWARD_JSON_H

#include "look.h"

#define SWARD_JSON_MAX_BYTES 1048576
#define SWARD_JSON_MAX_DEPTH SWARD_LOOK_MAX_DEPTH

/* Replaces the look with the one in `size` bytes of UTF-8 `text`. Omitted parameters take their defaults. Error
 * messages start with `source_name`, which may be null. */
SWARD_API SwardResult sward_json_read(SwardLook *look, const char *text, size_t size, const char *source_name,
                                      SwardMessage *error);

/* Replaces the look with the look file at `name`, if that contains a dot or a slash, and otherwise with the preset of
 * that name. A file that cannot be read fails with SWARD_ERROR_NAME. */
SWARD_API SwardResult sward_json_load(SwardLook *look, const char *name, SwardMessage *error);

/* Applies one "PATH=VALUE". The value is a number, numbers as "1,2,3" or "[1,2,3]", a string or "#rrggbb". */
SWARD_API SwardResult sward_json_assign(SwardLook *look, const char *assignment, SwardMessage *error);

/* Writes every parameter as indented JSON that reads back to the same look. Release `*text` with free().
 * Fails with SWARD_ERROR_FORMAT if a string parameter is not UTF-8. */
SWARD_API SwardResult sward_json_write(const SwardLook *look, char **text);

#endif
