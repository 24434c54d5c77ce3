/* Converts rasters to 8-bit RGBA. */
#include "io/raster/image.h"

#include "common/math.h"
#include "common/srgb.h"
#include "io/log.h"

#include <math.h>
#include <stdlib.h>

bool image_read_raster(PixelBudget *budget, Raster *raster, uint32_t max_px, Image *image) {
  if (raster->columns > max_px || raster->rows > max_px)
    return FAIL("%s: %u x %u pixels exceeds the limit of %u per side", raster->path, raster->columns, raster->rows,
                max_px);
  budget->used_pixels += (uint64_t)raster->columns * raster->rows;
  if (budget->used_pixels > budget->max_pixels)
    return FAIL("%s: with this file the images exceed the limit of %u million pixels in total; downsample them",
                raster->path, (unsigned)(budget->max_pixels / 1000000));
  *image = (Image){calloc((size_t)raster->columns * raster->rows, 4), raster->columns, raster->rows};
  if (!image->rgba) return FAIL_OUT_OF_MEMORY();
  uint8_t *output = image->rgba;
  for (uint32_t row = 0; row < raster->rows; row++) {
    if (!raster_read_row(raster, row)) {
      image_free(image);
      return false;
    }
    for (uint32_t column = 0; column < raster->columns; column++) {
      float rgba[4];
      raster_get_pixel(raster, column, rgba);
      /* Floating-point images are linear. */
      for (int i = 0; i < 3 && raster->white_level == 0; i++) rgba[i] = srgb_from_linear(rgba[i]);
      for (int i = 0; i < 4; i++) *output++ = (uint8_t)lrintf(saturate(rgba[i]) * UINT8_MAX);
    }
  }
  return true;
}

bool image_read(const char *path, uint32_t max_px, Image *image) {
  return image_read_within_budget(&(PixelBudget){.max_pixels = UINT64_MAX}, path, max_px, image);
}

bool image_read_within_budget(PixelBudget *budget, const char *path, uint32_t max_px, Image *image) {
  Raster raster;
  *image = (Image){};
  const bool succeeded = raster_open(&raster, path, nullptr) && image_read_raster(budget, &raster, max_px, image);
  raster_close(&raster);
  return succeeded;
}
