#include "common/input_files.h"

#include "common/error.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct InputFile {
  dev_t device;
  ino_t inode;
  char *path; /* canonical */
} InputFile;

static InputFile *input_files;
static size_t input_file_count;

static bool is_same_file(const InputFile *file, const struct stat *status) {
  return file->device == status->st_dev && file->inode == status->st_ino;
}

/* An inode is reused after its file is deleted, so a match must still be at its recorded path. */
static bool is_input_file(const struct stat *status) {
  struct stat current_status;
  for (size_t i = 0; i < input_file_count; i++)
    if (is_same_file(&input_files[i], status) && stat(input_files[i].path, &current_status) == 0 &&
        is_same_file(&input_files[i], &current_status))
      return true;
  return false;
}

bool record_input_file(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || is_input_file(&status)) return true;
  InputFile *grown = realloc(input_files, (input_file_count + 1) * sizeof *grown);
  if (!grown) return false;
  input_files = grown;
  char *canonical_path = realpath(path, nullptr);
  if (!canonical_path) canonical_path = strdup(path);
  if (canonical_path) input_files[input_file_count++] = (InputFile){status.st_dev, status.st_ino, canonical_path};
  return canonical_path != nullptr;
}

bool record_input_look(const char *name) { return !strpbrk(name, "./\\") || record_input_file(name); }

bool check_not_input_file(const char *path, SwardMessage *error) {
  struct stat status;
  return stat(path, &status) != 0 || !is_input_file(&status) ||
         FAIL_WITH_MESSAGE(error, "cannot write %s: it is also an input", path);
}
