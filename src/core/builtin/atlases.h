/* The built-in atlases. They are generated procedurally, so that there is no image to download.
 *
 * Each function returns null if out of memory. `allocator` is a result of sw_resolve_allocator(). */
#ifndef SWARD_CORE_BUILTIN_ATLASES_H
#define SWARD_CORE_BUILTIN_ATLASES_H

#include "sward/atlas.h"

/* The silhouettes of a tuft's blades. */
typedef struct SwTuftShape {
  uint32_t blade_count;  /* in each cell, 4 to 64 */
  float root_half_width; /* as a fraction of the cell */
  float width_jitter;    /* random variation of the width, as a fraction above and below it */
  float taper;           /* the fraction of the width that remains at half height */
} SwTuftShape;

/* Returns 4 x 4 coloured bunches of grass: cells 0-7 green, 8-13 dry, 14 with flowers and 15 with plumes. */
[[nodiscard]] SwardAtlas *sw_generate_card_atlas(const SwardAllocator *allocator);

/* Returns 4 x 1 cells of near-white blades, which their layer colours. */
[[nodiscard]] SwardAtlas *sw_generate_tuft_atlas(const SwardAllocator *allocator, SwTuftShape shape);

/* Returns 4 x 2 groups of thin stems without grass, to mix with a layer of blades: 0 ox-eye daisies, 1 buttercups,
 * 2 red clover and knapweed, 3 cornflowers, 4 poppies, 5 heather, 6 feathery grass plumes and 7 ears of wheat. */
[[nodiscard]] SwardAtlas *sw_generate_flower_atlas(const SwardAllocator *allocator);

#endif
