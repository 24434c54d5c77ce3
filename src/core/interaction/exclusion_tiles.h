/* The signed distance to the exclusions, as tiles of the sparse map in nested windows around the main camera. Only
 * tiles that enter a window, or whose shapes change, are rasterised. */
#ifndef SWARD_CORE_INTERACTION_EXCLUSION_TILES_H
#define SWARD_CORE_INTERACTION_EXCLUSION_TILES_H

#include "core/interaction/exclusion_store.h"
#include "core/interaction/sparse_map.h"

enum : uint32_t { SW_EXCLUSION_WINDOW_TILES = 32 };

typedef struct SwExclusionWindow {
  uint32_t first_x, first_z;
  /* Bit `x % 32` of row `z % 32` is set if that tile is up to date. */
  uint32_t valid_rows[SW_EXCLUSION_WINDOW_TILES];
} SwExclusionWindow;

/* Valid when zeroed. */
typedef struct SwExclusionTiles {
  SwExclusionWindow windows[SWARD_EXCLUSION_LEVELS];
  bool is_active, is_on_surface;
} SwExclusionTiles;

/* Marks the tiles that `shape` affects to be rasterised again. */
void sw_invalidate_exclusion_tiles(SwExclusionTiles *tiles, const SwShape *shape);

/* Centres the windows on the x and z in `centre_m`, and rasterises what is missing. Returns the number of levels that
 * the shaders must sample. A tile that cannot be allocated is tried again at the next update. */
uint32_t sw_update_exclusion_tiles(SwExclusionTiles *tiles, const SwExclusionStore *store, const double centre_m[2],
                                   bool is_on_surface, SwSparseMap *map, const SwardAllocator *allocator);

#endif
