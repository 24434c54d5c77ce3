/* Reads RGBA images (cutouts, atlases and textures) from any raster format. */
#ifndef SWARD_IO_RASTER_IMAGE_H
#define SWARD_IO_RASTER_IMAGE_H

#include "common/image.h"
#include "io/raster/raster.h"

/* Reads an image of at most `max_px` pixels per side, without applying gamma or a colour profile. On failure, logs an
 * error and zeroes `image`. */
[[nodiscard]] bool image_read(const char *path, uint32_t max_px, Image *image);

/* Limits the total pixel count of images that are in memory at the same time. */
typedef struct PixelBudget {
  uint64_t used_pixels, max_pixels;
} PixelBudget;

/* Like image_read(), and adds the pixel count to `budget`. Fails before decoding if that exceeds `budget->max_pixels`.
 */
[[nodiscard]] bool image_read_within_budget(PixelBudget *budget, const char *path, uint32_t max_px, Image *image);

/* As image_read_within_budget(), from a raster that was just opened. */
[[nodiscard]] bool image_read_raster(PixelBudget *budget, Raster *raster, uint32_t max_px, Image *image);

#endif
