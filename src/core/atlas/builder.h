/* Builds an atlas, imported or procedural, one cell at a time: the caller draws on the canvas, and then appends it as
 * the next cell, which generates that cell's mips and outline. */
#ifndef SWARD_CORE_ATLAS_BUILDER_H
#define SWARD_CORE_ATLAS_BUILDER_H

#include "sward/atlas.h"

#include <string.h>

enum {
  SW_ALPHA_THRESHOLD = 128, /* the smallest 8-bit alpha that passes an alpha test of 0.5 */
  SW_MIN_CELL_PX = 4,       /* the size of a cell in the last mip */
  SW_MAX_CELL_PX = 1024,
  SW_MAX_CELL_MIPS = 9,
  SW_SRGB_TABLE_SIZE = 4096, /* large enough for every 8-bit sRGB value to round-trip through linear */
};

/* Linear colour, premultiplied by alpha. */
typedef struct SwTexel {
  float rgb[3], alpha;
} SwTexel;

/* The 8-bit texels of one cell in one mip. */
typedef struct SwCellView {
  uint8_t *rgba;
  uint32_t width, height;
  size_t row_bytes;
} SwCellView;

/* A cell's width and height are powers of two from SW_MIN_CELL_PX to SW_MAX_CELL_PX. */
typedef struct SwAtlasGrid {
  uint32_t column_count, row_count, cell_width, cell_height;
} SwAtlasGrid;

typedef struct SwAtlasBuilder {
  SwardAtlas *atlas;
  SwAtlasGrid grid;
  uint32_t appended_count;
  uint8_t fill_colour[3]; /* sRGB of empty cells, which filtering blends into the edges of their neighbours */
  float linear_from_srgb[256];
  uint8_t srgb_from_linear[SW_SRGB_TABLE_SIZE];
  float outline_scratch[2][SW_MAX_CELL_PX + 1];
  SwTexel canvas[]; /* one cell, top row first, followed by its mips; cleared by each append */
} SwAtlasBuilder;

/* Rounds `x` to the nearest integer if |x| < 2^22; a larger `x` gives a larger result. In wasm a cast checks its range,
 * which is too slow in a loop over texels; adding 1.5 * 2^23 leaves the result in the mantissa instead. */
static inline int32_t sw_round_to_int(float x) {
  const float shifted = x + 0x1.8p23f;
  int32_t bits;
  memcpy(&bits, &shifted, sizeof bits);
  return bits - 0x4b400000;
}

static inline int32_t sw_min_int(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t sw_max_int(int32_t a, int32_t b) { return a > b ? a : b; }

/* Allocates an atlas and its builder, or returns null if out of memory. No later step can fail. */
[[nodiscard]] SwAtlasBuilder *sw_begin_atlas(const SwardAllocator *allocator, SwAtlasGrid grid);

/* Appends the canvas as the next cell, normalised to a mean of `luminance` and with alpha rescaled so that
 * `opaque_count` texels pass the alpha test. Zero disables either adjustment. */
void sw_append_atlas_cell(SwAtlasBuilder *builder, float luminance, float opaque_count);

/* Leaves the remaining cells empty, frees `builder` and returns the atlas. */
[[nodiscard]] SwardAtlas *sw_finish_atlas(SwAtlasBuilder *builder);

/* Fills the `mip_count` views in `mips` from the canvas, with the adjustments of sw_append_atlas_cell(). Returns the
 * cell's mean colour and coverage. */
SwardAtlasCell sw_generate_cell_mips(SwAtlasBuilder *builder, const SwCellView *mips, uint32_t mip_count,
                                     float luminance, float opaque_count);

/* Returns the smallest polygons around all that passes the alpha test under bilinear filtering, or zeros if nothing
 * does. `extents` is scratch memory. */
SwardOutline sw_compute_outline(const SwCellView *cell, float extents[2][SW_MAX_CELL_PX + 1]);

#endif
