/* Adapts the header of a run-length encoded BMP to what GDAL accepts. */
#ifndef SWARD_IO_RASTER_BMP_HEADER_H
#define SWARD_IO_RASTER_BMP_HEADER_H

#include <stddef.h>
#include <stdint.h>

/* Returns a copy of a BMP file, from VSIMalloc(), without the colour space that versions 4 and 5 add to its header.
 * Returns null for any other file. */
[[nodiscard]] uint8_t *bmp_copy_with_short_header(const uint8_t *bytes, size_t byte_count);

/* Rounds the width in such a copy up to a multiple of 4, because ImageMagick encodes the padding of each row too.
 * Returns the number of added columns. */
int bmp_widen_to_padding(uint8_t *bytes);

#endif
