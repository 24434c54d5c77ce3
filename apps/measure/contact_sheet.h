/* Composes rendered strips into one sRGB image. */
#ifndef SWARD_MEASURE_CONTACT_SHEET_H
#define SWARD_MEASURE_CONTACT_SHEET_H

#include "common/image.h"
#include "offscreen/renderer.h"

/* Allocates a transparent image. Returns false and sets `error` if out of memory. */
[[nodiscard]] bool contact_sheet_create(Image *sheet, uint32_t width, uint32_t height, SwardMessage *error);

/* Encodes `strip` as opaque sRGB with its top left corner at pixel (`x`, `y`). It must fit inside `sheet`. */
void contact_sheet_add_strip(Image *sheet, const LinearImage *strip, uint32_t x, uint32_t y);

#endif
