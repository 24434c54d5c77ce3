#include "cli/output.h"

#include "common/input_files.h"
#include "io/log.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An existing file needs this too, because the PNG is written to a temporary file in the same directory. */
static bool is_parent_directory_writable(const char *path) {
  const char *last_slash = strrchr(path, '/');
  char directory[PATH_MAX];
  (void)snprintf(directory, sizeof directory, "%.*s.", last_slash ? (int)(last_slash + 1 - path) : 0, path);
  return access(directory, W_OK | X_OK) == 0;
}

bool check_output_path(const char *path) {
  struct stat file;
  bool is_writable;
  if (stat(path, &file) == 0) {
    if (S_ISDIR(file.st_mode)) return FAIL("cannot write %s: it is a directory", path);
    SwardMessage error;
    if (!check_not_input_file(path, &error)) return FAIL("%s", error.text);
    char resolved_path[PATH_MAX];
    is_writable =
        access(path, W_OK) == 0 &&
        (!S_ISREG(file.st_mode) || (realpath(path, resolved_path) && is_parent_directory_writable(resolved_path)));
  } else {
    is_writable = errno == ENOENT && is_parent_directory_writable(path);
  }
  return is_writable || FAIL("cannot write %s: %s", path, strerror(errno));
}

bool write_output_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height) {
  SwardMessage error;
  return image_write_png(path, rgba, width, height, &error) || FAIL("%s", error.text);
}

bool render_output_png(const char *path, Renderer *renderer, const FrameParams *frame) {
  Image image;
  SwardMessage error;
  const bool succeeded = (renderer_render_image(renderer, frame, &image, &error) || FAIL("%s", error.text)) &&
                         write_output_png(path, image.rgba, image.width, image.height);
  image_free(&image);
  return succeeded;
}
