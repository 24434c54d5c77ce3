/* Reads TGA, BMP and Radiance HDR images through stb_image, which decodes the whole image. */
#include "io/log.h"
#include "io/raster/raster.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

enum { TGA_HEADER_BYTES = 18, TGA_DESCRIPTOR_OFFSET = 17, TGA_ALPHA_BITS_MASK = 0x0f, TGA_RIGHT_TO_LEFT = 0x10 };
enum { BMP_INFO_SIZE_OFFSET = 14, BMP_INFO_HEADER_BYTES = 40, BMP_COMPRESSION_OFFSET = 30 };
enum { BMP_RLE8 = 1, BMP_RLE4 = 2 };

/* The size of stb_image's own buffer. It may be left partly filled, but any other short read is a truncated file. */
constexpr int STB_BUFFER_BYTES = 128;

typedef struct StbReader {
  void *pixels; /* interleaved: floats for HDR, otherwise bytes */
  uint32_t stored_channels;
  bool is_right_to_left;
} StbReader;

/* stb_image reads zeros past the end of its input without failing, so the input is a stream that detects that. */
typedef struct ByteStream {
  const Raster *raster;
  size_t offset;
  bool is_truncated;
} ByteStream;

static void skip_bytes(void *user, int count) {
  ByteStream *stream = user;
  const size_t remaining = stream->raster->byte_count - stream->offset;
  stream->offset += count < 0 ? 0 : (size_t)count < remaining ? (size_t)count : remaining;
}

static int read_bytes(void *user, char *output, int count) {
  ByteStream *stream = user;
  const size_t start = stream->offset;
  skip_bytes(stream, count);
  const int read_count = (int)(stream->offset - start);
  memcpy(output, stream->raster->bytes + start, (size_t)read_count);
  stream->is_truncated |= read_count < count && (read_count == 0 || count != STB_BUFFER_BYTES);
  /* Zeros would make the run-length decoder of HDR loop forever. */
  if (read_count > 0 || count != STB_BUFFER_BYTES) return read_count;
  memset(output, 1, (size_t)count);
  return count;
}

static int is_at_end(void *user) {
  const ByteStream *stream = user;
  return stream->offset == stream->raster->byte_count;
}

static bool is_hdr(const Raster *raster) {
  return raster_starts_with(raster, "#?RADIANCE") || raster_starts_with(raster, "#?RGBE");
}

/* GDAL reads the run-length encoded BMPs, which stb_image does not. */
static bool is_uncompressed_bmp(const Raster *raster) {
  if (!raster_starts_with(raster, "BM") || raster->byte_count <= BMP_COMPRESSION_OFFSET) return false;
  const uint8_t compression = raster->bytes[BMP_COMPRESSION_OFFSET];
  return raster->bytes[BMP_INFO_SIZE_OFFSET] < BMP_INFO_HEADER_BYTES ||
         (compression != BMP_RLE8 && compression != BMP_RLE4);
}

/* TGA has no signature. Its second byte is 0 or 1, which is true of no other supported format. */
static bool is_tga(const Raster *raster) {
  return path_has_extension(raster->path, ".tga") && raster->byte_count > TGA_HEADER_BYTES && raster->bytes[1] <= 1;
}

bool raster_is_stb_image(const Raster *raster) {
  return is_hdr(raster) || is_uncompressed_bmp(raster) || is_tga(raster);
}

static bool read_row(Raster *raster, uint32_t row) {
  const StbReader *reader = raster->reader;
  for (uint32_t column = 0; column < raster->columns; column++) {
    const size_t pixel =
        (size_t)row * raster->columns + (reader->is_right_to_left ? raster->columns - 1 - column : column);
    for (uint32_t i = 0; i < raster->channels; i++) {
      const size_t index = pixel * reader->stored_channels + i;
      raster->row[i][column] =
          raster->white_level > 0 ? ((const uint8_t *)reader->pixels)[index] : ((const float *)reader->pixels)[index];
    }
  }
  return true;
}

static void close_reader(void *user) {
  stbi_image_free(((StbReader *)user)->pixels);
  free(user);
}

/* A 32-bit TGA that declares no alpha bits may have zeros in the fourth byte. */
static bool has_unused_alpha(const Raster *raster, const uint8_t *pixels, size_t pixel_count) {
  if (raster->bytes[TGA_DESCRIPTOR_OFFSET] & TGA_ALPHA_BITS_MASK) return false;
  for (size_t i = 0; i < pixel_count; i++)
    if (pixels[4 * i + 3]) return false;
  return true;
}

bool raster_open_with_stb(Raster *raster) {
  static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
  StbReader *reader = raster->reader = calloc(1, sizeof *reader);
  if (!reader) return FAIL_OUT_OF_MEMORY();
  raster->read_row = read_row;
  raster->close = close_reader;
  int columns, rows, channels;
  const int size = raster->byte_count < INT32_MAX ? (int)raster->byte_count : INT32_MAX;
  if (!stbi_info_from_memory(raster->bytes, size, &columns, &rows, &channels))
    return FAIL("%s: the header is corrupt, or describes an unsupported pixel format or orientation", raster->path);
  const bool has_floats = is_hdr(raster);
  if (!raster_set_dimensions(raster, columns, llabs(rows), 4) ||
      !raster_check_image_size(raster, has_floats ? 3 * sizeof(float) : (size_t)channels))
    return false;

  ByteStream stream = {.raster = raster};
  reader->pixels = has_floats ? (void *)stbi_loadf_from_callbacks(&callbacks, &stream, &columns, &rows, &channels, 0)
                              : (void *)stbi_load_from_callbacks(&callbacks, &stream, &columns, &rows, &channels, 0);
  if (stream.is_truncated) return FAIL("%s: the file is truncated", raster->path);
  if (!reader->pixels || (uint32_t)columns != raster->columns || (uint32_t)rows != raster->rows)
    return FAIL("%s: the file is corrupt or unsupported (%s)", raster->path, stbi_failure_reason());
  raster->channels = reader->stored_channels = (uint32_t)channels;
  if (is_tga(raster)) {
    reader->is_right_to_left = raster->bytes[TGA_DESCRIPTOR_OFFSET] & TGA_RIGHT_TO_LEFT;
    if (channels == 4 && has_unused_alpha(raster, reader->pixels, (size_t)columns * (size_t)rows)) raster->channels = 3;
  }
  raster->is_colour = raster->channels >= 3;
  raster->has_alpha = raster->channels % 2 == 0;
  raster->white_level = has_floats ? 0 : UINT8_MAX;
  return true;
}
