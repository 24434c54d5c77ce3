/* RGBA images in memory, and PNG output. */
#ifndef SWARD_COMMON_IMAGE_H
#define SWARD_COMMON_IMAGE_H

#include <sward/base.h>

/* 8-bit sRGB with straight alpha, four bytes per pixel, top row first. */
typedef struct Image {
  uint8_t *rgba;
  uint32_t width, height;
} Image;

/* Frees the pixels and zeroes `image`. */
void image_free(Image *image);

/* Returns whether any pixel's alpha is below 255. */
bool image_has_transparency(const Image *image);

/* Returns whether `image` is neither partly transparent nor greyscale, so that it cannot serve as a cutout. */
bool image_is_opaque_colour(const Image *image);

/* Replaces the alpha of `image` with `mask`, which may have another size or be the same image. The mask is its alpha if
 * it has transparency, and otherwise its brightness. */
void image_replace_alpha(const Image *image, const Image *mask);

/* Writes `rgba`, which has the layout of Image.rgba, as a PNG file. An existing regular file is replaced atomically,
 * unless it is a recorded input file. On failure, returns false and writes the path and the cause to `error`, which may
 * be null. */
bool image_write_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height, SwardMessage *error);

/* As image_write_png(), and adds a text chunk unless `keyword` is null. */
bool image_write_png_with_text(const char *path, const Image *image, const char *keyword, const char *text,
                               SwardMessage *error);

#endif
