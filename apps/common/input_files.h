/* The set of files that the program has read, so that no output replaces one. A file is identified by its device and
 * inode, which also matches links and other spellings of its path. */
#ifndef SWARD_COMMON_INPUT_FILES_H
#define SWARD_COMMON_INPUT_FILES_H

#include <sward/base.h>

/* Adds the regular file at `path` to the set, if there is one. Returns false only if out of memory. */
[[nodiscard]] bool record_input_file(const char *path);

/* As record_input_file() for the value of --look, unless that names a preset. */
[[nodiscard]] bool record_input_look(const char *name);

/* Fails if `path` is in the set. `error` may be null. */
[[nodiscard]] bool check_not_input_file(const char *path, SwardMessage *error);

#endif
