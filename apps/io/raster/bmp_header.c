#include "io/raster/bmp_header.h"

#include <cpl_vsi.h>
#include <string.h>

enum { PIXELS_OFFSET = 10, INFO_OFFSET = 14, WIDTH_OFFSET = 18, VERSION_3_END = INFO_OFFSET + 40 };

uint8_t *bmp_copy_with_short_header(const uint8_t *bytes, size_t byte_count) {
  if (byte_count < VERSION_3_END || memcmp(bytes, "BM", 2) != 0) return nullptr;
  const size_t palette_start = INFO_OFFSET + bytes[INFO_OFFSET],
               palette_end = bytes[PIXELS_OFFSET] | (size_t)bytes[PIXELS_OFFSET + 1] << 8;
  if (palette_start < VERSION_3_END || palette_end < palette_start || palette_end > byte_count) return nullptr;
  uint8_t *copy = VSIMalloc(byte_count);
  if (!copy) return nullptr;
  memcpy(copy, bytes, byte_count);
  memcpy(copy + VERSION_3_END, bytes + palette_start, palette_end - palette_start);
  copy[INFO_OFFSET] = VERSION_3_END - INFO_OFFSET;
  return copy;
}

int bmp_widen_to_padding(uint8_t *bytes) {
  const int width = bytes[WIDTH_OFFSET] | bytes[WIDTH_OFFSET + 1] << 8, padded_width = (width + 3) / 4 * 4;
  if (padded_width > UINT16_MAX) return 0;
  bytes[WIDTH_OFFSET] = (uint8_t)padded_width;
  bytes[WIDTH_OFFSET + 1] = (uint8_t)(padded_width >> 8);
  return padded_width - width;
}
