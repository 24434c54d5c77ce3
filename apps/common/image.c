/* Writes PNG files through libpng, without ever leaving a partial file at the destination. */
#include "common/image.h"

#include <errno.h>
#include <limits.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/error.h"
#include "common/input_files.h"

void image_free(Image *image) {
  free(image->rgba);
  *image = (Image){};
}

bool image_has_transparency(const Image *image) {
  for (size_t i = 0; i < (size_t)image->width * image->height; i++)
    if (image->rgba[4 * i + 3] < UINT8_MAX) return true;
  return false;
}

bool image_is_opaque_colour(const Image *image) {
  constexpr int max_squared_chroma = 8; /* the tolerance with which sward_atlas_build() detects a grey mask */
  bool has_colour = false;
  for (size_t i = 0; !has_colour && i < (size_t)image->width * image->height; i++) {
    const uint8_t *pixel = &image->rgba[4 * i];
    const int red_chroma = pixel[0] - pixel[1], blue_chroma = pixel[2] - pixel[1];
    has_colour = red_chroma * red_chroma + blue_chroma * blue_chroma > max_squared_chroma;
  }
  return has_colour && !image_has_transparency(image);
}

void image_replace_alpha(const Image *image, const Image *mask) {
  const bool uses_alpha = image_has_transparency(mask);
  for (size_t y = 0; y < image->height; y++) {
    const uint8_t *mask_row = mask->rgba + 4 * ((2 * y + 1) * mask->height / image->height / 2 * mask->width);
    for (size_t x = 0; x < image->width; x++) {
      const uint8_t *pixel = mask_row + 4 * ((2 * x + 1) * mask->width / image->width / 2);
      image->rgba[4 * (y * image->width + x) + 3] = uses_alpha ? pixel[3] : (pixel[0] + pixel[1] + pixel[2]) / 3;
    }
  }
}

typedef struct PngContents {
  const Image *image;
  png_text text; /* absent if `key` is null */
} PngContents;

static void abort_encoding(png_structp png, png_const_charp) { png_longjmp(png, 1); }

/* Returns false if libpng fails. */
static bool encode_png(png_structp png, png_infop info, FILE *file, const PngContents *contents) {
  if (setjmp(png_jmpbuf(png))) return false;
  const Image *image = contents->image;
  png_init_io(png, file);
  png_set_IHDR(png, info, image->width, image->height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
  if (contents->text.key) png_set_text(png, info, &contents->text, 1);
  png_write_info(png, info);
  for (size_t y = 0; y < image->height; y++) png_write_row(png, image->rgba + 4 * y * image->width);
  png_write_end(png, info);
  return true;
}

/* Takes the result of fopen(), which may be null. Returns 0 or an errno value. */
static int write_and_close(FILE *file, const PngContents *contents) {
  if (!file) return errno;
  errno = 0;
  int error_code = 0;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, abort_encoding, nullptr);
  png_infop info = png_create_info_struct(png);
  if (!info || !encode_png(png, info, file, contents)) error_code = errno ? errno : EINVAL;
  png_destroy_write_struct(&png, &info);
  if (fclose(file) != 0 && !error_code) error_code = errno;
  return error_code;
}

/* Writes a temporary file and renames it to `path`, keeping the permissions in `existing_status` unless that is null.
 * The temporary file is in the same directory, because rename() is atomic only within one file system.
 * Returns 0 or an errno value. */
static int replace_file(const char *path, const struct stat *existing_status, const PngContents *contents) {
  const char *slash = strrchr(path, '/');
  const int directory_length = slash ? (int)(slash + 1 - path) : 0;
  char temporary_path[PATH_MAX];
  const int length =
      snprintf(temporary_path, sizeof temporary_path, "%.*s.sward-%ld.part", directory_length, path, (long)getpid());
  if (length >= (int)sizeof temporary_path) return ENAMETOOLONG;

  int error_code = write_and_close(fopen(temporary_path, "wbx"), contents);
  if (!error_code && existing_status && chmod(temporary_path, existing_status->st_mode & 0777) != 0) error_code = errno;
  if (!error_code && rename(temporary_path, path) != 0) error_code = errno;
  if (error_code) unlink(temporary_path);
  return error_code;
}

/* Follows symbolic links, and writes pipes and devices directly. Returns 0 or an errno value. */
static int write_to_path(const char *path, const PngContents *contents) {
  struct stat existing_status;
  if (stat(path, &existing_status) != 0) return replace_file(path, nullptr, contents);
  if (!S_ISREG(existing_status.st_mode)) return write_and_close(fopen(path, "wb"), contents);

  char resolved_path[PATH_MAX];
  if (access(path, W_OK) != 0 || !realpath(path, resolved_path)) return errno;
  return replace_file(resolved_path, &existing_status, contents);
}

bool image_write_png_with_text(const char *path, const Image *image, const char *keyword, const char *text,
                               SwardMessage *error) {
  if (!check_not_input_file(path, error)) return false;
  const PngContents contents = {
      image, {.compression = PNG_TEXT_COMPRESSION_NONE, .key = (char *)keyword, .text = (char *)text}};
  const int error_code = write_to_path(path, &contents);
  return !error_code || FAIL_WITH_MESSAGE(error, "cannot write %s: %s", path, strerror(error_code));
}

bool image_write_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height, SwardMessage *error) {
  return image_write_png_with_text(path, &(Image){(uint8_t *)rgba, width, height}, nullptr, nullptr, error);
}
