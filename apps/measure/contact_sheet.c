/* Composes rendered strips into one sRGB image. */
#include "measure/contact_sheet.h"

#include <stdlib.h>

#include "common/error.h"
#include "common/math.h"
#include "common/srgb.h"

bool contact_sheet_create(Image *sheet, uint32_t width, uint32_t height, SwardMessage *error) {
  *sheet = (Image){.rgba = calloc((size_t)width * height, 4), .width = width, .height = height};
  return sheet->rgba || FAIL_WITH_MESSAGE(error, "--png: out of memory for an image of %u x %u pixels", width, height);
}

void contact_sheet_add_strip(Image *sheet, const LinearImage *strip, uint32_t x, uint32_t y) {
  for (size_t i = 0; i < (size_t)strip->width * strip->height; i++) {
    uint8_t *pixel = sheet->rgba + 4 * ((y + i / strip->width) * sheet->width + x + i % strip->width);
    for (int channel = 0; channel < 3; channel++)
      pixel[channel] = (uint8_t)lroundf(255 * srgb_from_linear(saturate(strip->pixels[i][channel])));
    pixel[3] = 255;
  }
}
