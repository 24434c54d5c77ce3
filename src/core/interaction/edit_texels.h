/* Converts the store's edits to the texels of the edit clipmap. shaders/lib/edit_sample.wgsl describes their layout. */
#ifndef SWARD_CORE_INTERACTION_EDIT_TEXELS_H
#define SWARD_CORE_INTERACTION_EDIT_TEXELS_H

#include "core/interaction/edit_store.h"

enum : int { SW_EDIT_GROOMING_PAGE = 2, SW_EDIT_PAGE_COUNT = 3, SW_EDIT_TEXEL_BYTES = 4 * SW_EDIT_PAGE_COUNT };

/* The edits of a range of bands at one texel. */
typedef struct SwEditSpan {
  uint8_t first_band[2], band_count[2]; /* little-endian, modulo 65,536 */
  uint8_t bytes[SW_EDIT_TEXEL_BYTES];
} SwEditSpan;

enum : int { SW_CACHED_EDIT_COLUMNS = 64 };

typedef struct SwCachedEditTile {
  int64_t x, z;
  SwEditList list;
  SwEditRange all_bands;
  uint8_t uniform_bytes[SW_EDIT_TEXEL_BYTES];
  bool is_valid, is_uniform;
} SwCachedEditTile;

/* Reads adjacent texels of one level. All but the first three members start as zero. */
typedef struct SwEditCursor {
  const SwEditStore *store;
  uint32_t level;
  float min_regrow_s; /* is lowered to the regrow time of each temporary edit that is read */
  bool has_dropped_spans;
  SwCachedEditTile tiles[2][SW_CACHED_EDIT_COLUMNS]; /* direct-mapped, by z and x */
} SwEditCursor;

/* Writes texel (`x`, `z`) of the cursor's level on terrain: four bytes for each page. */
void sw_read_edit_texel(SwEditCursor *cursor, int64_t x, int64_t z, uint8_t out_bytes[SW_EDIT_TEXEL_BYTES]);

/* The same on a surface. If the texel has too many floors with edits, those nearest to `eye_band` are kept. */
void sw_read_edit_spans(SwEditCursor *cursor, int64_t x, int64_t z, int32_t eye_band,
                        SwEditSpan out_spans[SWARD_EDIT_SPANS]);

#endif
