/* Atlases: the alpha-tested textures of cards and tufts. */
#ifndef SWARD_ATLAS_H
#define SWARD_ATLAS_H

#include "base.h"

#define SWARD_MAX_ATLAS_CELLS 64
#define SWARD_MAX_ATLAS_PX 4096
#define SWARD_MAX_CUTOUT_PX 16384 /* the maximum width and height of a source image */

typedef struct SwardAtlas SwardAtlas;

/* 8-bit sRGB with straight alpha, four bytes per pixel, top row first. */
typedef struct SwardImage {
  const uint8_t *rgba;
  uint32_t width, height;
} SwardImage;

/* Bounding polygons of a cell's plant, as fractions of the cell: x from its left edge and y from its bottom edge. Each
 * of the two polygons encloses the whole plant. */
typedef struct SwardOutline {
  float top;
  float quad[2][2];  /* left and right x at y = 0 and y = `top` */
  float strip[3][2]; /* left and right x at y = 0, y = `top` / 2 and y = `top` */
} SwardOutline;

typedef struct SwardAtlasCell {
  SwardOutline outline;
  float colour[3]; /* the plant's mean linear colour */
  float cover;     /* alpha coverage: the fraction of the cell's texels that pass the alpha test */
} SwardAtlasCell;

/* An atlas's contents, valid until it is destroyed. Cells are in row-major order from the top left. */
typedef struct SwardAtlasInfo {
  uint32_t columns, rows, cell_count, mip_count;
  SwardImage mips[13];
  const SwardAtlasCell *cells;
} SwardAtlasInfo;

typedef struct SwardAtlasOptions {
  SwardAllocator allocator;
  uint32_t cell_px; /* the width and height of a cell: a power of two from 16 to 1024 */
  float luminance;  /* the mean luminance that each cutout is normalised to; 0 leaves it unchanged */
} SwardAtlasOptions;

/* Returns the default options: cells of 256 pixels and a luminance of 0.18. */
SWARD_API SwardAtlasOptions sward_atlas_options(void);

/* Builds an atlas with one cell for each cutout (an alpha-masked image of a plant), in a square grid. Each is trimmed,
 * scaled to fit, aligned to the cell's bottom edge and normalised in luminance. An image that is greyscale and fully
 * opaque is read as an alpha mask, with white for the plant. `error` may be null. */
SWARD_API SwardResult sward_atlas_build(const SwardImage *cutouts, uint32_t count, const SwardAtlasOptions *options,
                                        SwardAtlas **atlas, SwardMessage *error);

/* Imports an image that is already a grid of `columns` by `rows` cells, and generates mips and outlines. Cells are
 * resampled to a power of two of at most 1024, and trailing empty cells are not counted. `allocator` and `error` may be
 * null. */
SWARD_API SwardResult sward_atlas_load(const SwardImage *image, uint32_t columns, uint32_t rows,
                                       const SwardAllocator *allocator, SwardAtlas **atlas, SwardMessage *error);

/* Returns null if `atlas` is null. */
SWARD_API const SwardAtlasInfo *sward_atlas_info(const SwardAtlas *atlas);
SWARD_API void sward_atlas_destroy(SwardAtlas *atlas);

#endif
