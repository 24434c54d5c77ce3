/* Reads the first image of a DirectDraw Surface: uncompressed, or BC1 to BC5 through libsquish. */
#include "common/math.h"
#include "io/log.h"
#include "io/raster/block_compression.h"
#include "io/raster/raster.h"

#include <cpl_string.h>
#include <stdlib.h>
#include <string.h>

enum {
  HEIGHT_OFFSET = 12,
  WIDTH_OFFSET = 16,
  FORMAT_FLAGS_OFFSET = 80,
  FOUR_CC_OFFSET = 84,
  BIT_COUNT_OFFSET = 88,
  MASKS_OFFSET = 92,
  CAPS2_OFFSET = 112,
  HEADER_BYTES = 128,
  DX10_ALPHA_MODE_OFFSET = 144,
  DX10_HEADER_BYTES = 148
};
enum { FLAG_ALPHA_PIXELS = 0x1, FLAG_ALPHA = 0x2, FLAG_FOUR_CC = 0x4, FLAG_RGB = 0x40, FLAG_LUMINANCE = 0x20000 };
enum { CAPS2_CUBE_OR_VOLUME = 0x200200, ALPHA_MODE_MASK = 7, ALPHA_MODE_PREMULTIPLIED = 2 };
enum { DXGI_FIRST_BC6H = 94, DXGI_FIRST_BC7 = 97, DXGI_LAST_BC7 = 99 };
enum { BLOCK_PX = 4 };

typedef struct DdsFormat {
  char four_cc[2][5];             /* legacy codes; a single byte is a D3DFORMAT */
  uint32_t first_dxgi, last_dxgi; /* the range of DXGI_FORMAT values */
  uint32_t channels;
  uint32_t unit_bytes; /* of a block or a pixel */
  int bc_number;       /* 0 if uncompressed */
  bool is_float;
  uint64_t masks[4]; /* of each integer channel within a pixel */
} DdsFormat;

static const DdsFormat FORMATS[] = {
    {{"DXT1"}, 70, 72, 4, 8, .bc_number = 1},
    {{"DXT3"}, 73, 75, 4, 16, .bc_number = 2},
    {{"DXT5"}, 76, 78, 4, 16, .bc_number = 3},
    {{"ATI1", "BC4U"}, 79, 80, 1, 8, .bc_number = 4},
    {{"ATI2", "BC5U"}, 82, 83, 3, 16, .bc_number = 5},
    {{"\x74"}, 2, 2, 4, 16, .is_float = true},
    {{"\x72"}, 41, 41, 1, 4, .is_float = true},
    {{"\x24"}, 11, 11, 4, 8, .masks = {0xffff, 0xffff0000, 0xffff00000000, 0xffff000000000000}},
    {{""}, 27, 29, 4, 4, .masks = {0xff, 0xff00, 0xff0000, 0xff000000}},
    {{""}, 87, 87, 4, 4, .masks = {0xff0000, 0xff00, 0xff, 0xff000000}},
    {{""}, 90, 91, 4, 4, .masks = {0xff0000, 0xff00, 0xff, 0xff000000}},
    {{""}, 88, 88, 3, 4, .masks = {0xff0000, 0xff00, 0xff}},
    {{""}, 92, 93, 3, 4, .masks = {0xff0000, 0xff00, 0xff}},
    {{""}, 56, 56, 1, 2, .masks = {0xffff}},
    {{""}, 61, 61, 1, 1, .masks = {0xff}},
    {{""}, 65, 65, 1, 1, .masks = {0xff}},
};

typedef struct DdsReader {
  DdsFormat format;
  size_t data_offset, row_bytes;             /* a row of blocks or of pixels */
  uint8_t blocks[][BLOCK_PX * BLOCK_PX * 4]; /* the current row of blocks, decoded */
} DdsReader;

static uint64_t read_little_endian(const uint8_t *bytes, uint32_t byte_count) {
  uint64_t value = 0;
  while (byte_count--) value = value << 8 | bytes[byte_count];
  return value;
}

static uint32_t read_header_word(const Raster *raster, size_t offset) {
  return (uint32_t)read_little_endian(raster->bytes + offset, 4);
}

/* Each channel of BC4 and BC5 is encoded as the alpha of BC3 is. */
static void decode_block(const DdsFormat *format, const uint8_t *block, uint8_t *out_rgba) {
  if (format->bc_number <= 3) {
    decode_bc_block(format->bc_number, block, out_rgba);
    return;
  }
  for (size_t channel = 0; channel < format->unit_bytes / 8; channel++) {
    uint8_t bc3_block[16] = {}, rgba[BLOCK_PX * BLOCK_PX * 4];
    decode_bc_block(3, memcpy(bc3_block, block + 8 * channel, 8), rgba);
    for (size_t i = 0; i < sizeof rgba; i += 4) out_rgba[i + channel] = rgba[i + 3];
  }
}

static bool read_compressed_row(Raster *raster, uint32_t row) {
  DdsReader *reader = raster->reader;
  const uint8_t *blocks = raster->bytes + reader->data_offset + row / BLOCK_PX * reader->row_bytes;
  for (size_t i = 0; row % BLOCK_PX == 0 && i * BLOCK_PX < raster->columns; i++)
    decode_block(&reader->format, blocks + i * reader->format.unit_bytes, reader->blocks[i]);
  for (size_t column = 0; column < raster->columns; column++) {
    const uint8_t *pixel =
        reader->blocks[column / BLOCK_PX] + 4 * ((size_t)row % BLOCK_PX * BLOCK_PX + column % BLOCK_PX);
    for (uint32_t i = 0; i < raster->channels; i++) raster->row[i][column] = pixel[i];
  }
  return true;
}

static bool read_uncompressed_row(Raster *raster, uint32_t row) {
  const DdsReader *reader = raster->reader;
  const DdsFormat *format = &reader->format;
  for (uint32_t i = 0; i < raster->channels; i++) {
    const uint8_t *pixel = raster->bytes + reader->data_offset + row * reader->row_bytes;
    const double scale = format->masks[i] ? raster->white_level / (double)format->masks[i] : 0;
    for (uint32_t column = 0; column < raster->columns; column++, pixel += format->unit_bytes) {
      if (format->is_float)
        memcpy(&raster->row[i][column], pixel + i * sizeof(float), sizeof(float));
      else
        raster->row[i][column] =
            (float)rint((double)(read_little_endian(pixel, format->unit_bytes) & format->masks[i]) * scale);
    }
  }
  return true;
}

static bool read_masked_format(const Raster *raster, uint32_t flags, DdsFormat *format) {
  const uint32_t bit_count = read_header_word(raster, BIT_COUNT_OFFSET);
  if (!(flags & (FLAG_RGB | FLAG_LUMINANCE | FLAG_ALPHA)) || bit_count % 8 || bit_count < 8 || bit_count > 32)
    return FAIL("%s: the DDS pixel format (flags 0x%x, %u bits) is not supported", raster->path, flags, bit_count);
  *format = (DdsFormat){.unit_bytes = bit_count / 8};
  const bool is_colour = flags & FLAG_RGB && read_header_word(raster, MASKS_OFFSET + 4);
  const uint32_t colour_count = is_colour ? 3 : flags & FLAG_ALPHA ? 0 : 1;
  for (; format->channels < colour_count; format->channels++)
    format->masks[format->channels] = read_header_word(raster, MASKS_OFFSET + 4 * format->channels);
  if (flags & (FLAG_ALPHA_PIXELS | FLAG_ALPHA))
    format->masks[format->channels++] = read_header_word(raster, MASKS_OFFSET + 12);
  return true;
}

static bool read_format(const Raster *raster, bool is_dx10, DdsFormat *format) {
  const uint32_t flags = read_header_word(raster, FORMAT_FLAGS_OFFSET);
  if (!(flags & FLAG_FOUR_CC)) return read_masked_format(raster, flags, format);
  const uint8_t *four_cc = raster->bytes + FOUR_CC_OFFSET;
  const uint32_t dxgi = is_dx10 ? read_header_word(raster, HEADER_BYTES) : 0;
  if (is_dx10 && (read_header_word(raster, DX10_ALPHA_MODE_OFFSET) & ALPHA_MODE_MASK) == ALPHA_MODE_PREMULTIPLIED)
    return FAIL("%s: premultiplied alpha is not supported; save it with straight alpha", raster->path);
  for (size_t i = 0; i < ARRAY_LENGTH(FORMATS); i++) {
    *format = FORMATS[i];
    if ((dxgi >= format->first_dxgi && dxgi <= format->last_dxgi) ||
        (four_cc[0] && (!memcmp(four_cc, format->four_cc[0], 4) || !memcmp(four_cc, format->four_cc[1], 4))))
      return true;
  }
  const char *name = dxgi >= DXGI_FIRST_BC7 && dxgi <= DXGI_LAST_BC7    ? "BC7"
                     : dxgi >= DXGI_FIRST_BC6H && dxgi < DXGI_FIRST_BC7 ? "BC6H"
                     : is_dx10                                          ? CPLSPrintf("DXGI_FORMAT %u", dxgi)
                     : four_cc[1]                                       ? CPLSPrintf("%.4s", (const char *)four_cc)
                                                                        : CPLSPrintf("D3DFORMAT %u", four_cc[0]);
  return FAIL("%s: the DDS format %s is not supported; save it as BC1 to BC5, uncompressed, or as a PNG", raster->path,
              name);
}

bool raster_open_dds(Raster *raster) {
  const bool is_dx10 = raster->byte_count >= HEADER_BYTES && memcmp(raster->bytes + FOUR_CC_OFFSET, "DX10", 4) == 0;
  const size_t data_offset = is_dx10 ? DX10_HEADER_BYTES : HEADER_BYTES;
  if (raster->byte_count < data_offset) return FAIL("%s: the file is truncated", raster->path);
  if (read_header_word(raster, CAPS2_OFFSET) & CAPS2_CUBE_OR_VOLUME)
    return FAIL("%s: this is a cube map or a volume, not a 2D image", raster->path);
  DdsFormat format;
  if (!read_format(raster, is_dx10, &format) ||
      !raster_set_dimensions(raster, read_header_word(raster, WIDTH_OFFSET), read_header_word(raster, HEIGHT_OFFSET),
                             format.channels))
    return false;
  const size_t unit_px = format.bc_number ? BLOCK_PX : 1, unit_columns = (raster->columns + unit_px - 1) / unit_px,
               row_bytes = unit_columns * format.unit_bytes,
               expected_bytes = data_offset + (raster->rows + unit_px - 1) / unit_px * row_bytes;
  if (raster->byte_count < expected_bytes)
    return FAIL("%s: the file is truncated: it has %zu of %zu bytes", raster->path, raster->byte_count, expected_bytes);
  DdsReader *reader = raster->reader = calloc(1, sizeof *reader + unit_columns * sizeof *reader->blocks);
  if (!reader) return FAIL_OUT_OF_MEMORY();
  *reader = (DdsReader){format, data_offset, row_bytes};
  raster->read_row = format.bc_number ? read_compressed_row : read_uncompressed_row;
  raster->close = free;
  raster->is_colour = format.channels >= 3;
  raster->has_alpha = format.channels % 2 == 0;
  raster->white_level = format.is_float ? 0 : __builtin_popcountll(format.masks[0]) > 8 ? UINT16_MAX : UINT8_MAX;
  return true;
}
