/* Sparse storage for edits: a hash table of tiles, each with a list of records, and the clock on which they regrow. */
#ifndef SWARD_CORE_INTERACTION_EDIT_STORE_H
#define SWARD_CORE_INTERACTION_EDIT_STORE_H

#include "core/base/rect.h"
#include "core/interaction/edit_record.h"
#include "sward/play.h"

/* Sorted by band, and within a band from the newest to the oldest. */
typedef struct SwEditList {
  SwEditRecord **records;
  uint32_t count;
} SwEditList;

/* A tile of level 0 has records. One of a higher level summarises 8 x 8 tiles of the level below, for area tests. */
typedef struct SwEditTile {
  struct SwEditTile *next; /* in its bucket */
  struct SwEditTile *parent, *next_staged;
  SwEditList list, staged_list; /* the second has null `records` unless a batch has changed the tile */
  int32_t x, z;                 /* in tiles of its level */
  uint32_t planted_count;       /* of the tiles of level 0 within it that have a planting */
  uint8_t level, child_count;
} SwEditTile;

typedef struct SwEditClock {
  double seconds;                      /* follows the host's clock in both directions, but not across a restart */
  double forward_s, last_step_s;       /* the sum of all forward steps, and the last of them */
  double host_seconds, restart_from_s; /* the second is the time before a restart at the last update, or 0 */
  bool is_started;
} SwEditClock;

/* Valid when zeroed. */
typedef struct SwEditStore {
  SwEditTile **buckets;
  uint32_t bucket_count, tile_count, planted_count, next_bucket_to_collect;
  double collect_until_s; /* on the clock; after it, one more pass over the buckets frees every temporary record */
  uint32_t remaining_bucket_count; /* of that pass */
  SwEditClock clock;
  bool is_on_surface; /* on terrain, only the records of SW_ALL_BANDS apply */
} SwEditStore;

static inline int32_t sw_get_edit_band(double y_m) {
  return (int32_t)floor(fmin(fmax(y_m, -2 * SW_MAX_COORDINATE_M), 2 * SW_MAX_COORDINATE_M) / SWARD_EDIT_BAND_M + 0.5);
}

/* Returns the records of `band`. If there are none, the empty range is where they would be. */
SwEditRange sw_find_edit_band(SwEditList list, int32_t band);

/* Returns the edits of the texel nearest to `position`, which is in field space. */
SwEditSample sw_sample_edits_at(const SwEditStore *store, SwardPoint position);

/* The same, as it will be once the batch in progress is committed. */
SwEditSample sw_sample_pending_edits_at(const SwEditStore *store, SwardPoint position);

/* Returns the tile of level 0, or null if it does not exist. */
SwEditTile *sw_find_edit_tile(const SwEditStore *store, int64_t x, int64_t z);

/* Returns the tile of level 0, adding an empty one if it does not exist. Returns null if an allocation fails. */
[[nodiscard]] SwEditTile *sw_ensure_edit_tile(SwEditStore *store, int32_t x, int32_t z,
                                              const SwardAllocator *allocator);

/* Updates the store's summaries after `tile->list` has changed, and frees the tile if that is empty. */
void sw_finish_edit_tile(SwEditStore *store, SwEditTile *tile, const SwardAllocator *allocator);

/* Moves the clock to the host's `seconds`, and frees the regrown records of some buckets. */
void sw_advance_edits(SwEditStore *store, double seconds, const SwardAllocator *allocator);

/* Frees all tiles, and keeps the clock. */
void sw_clear_edit_store(SwEditStore *store, const SwardAllocator *allocator);

/* Returns false if there is no edit, or with `is_planting` no planting, within 16 m of `area`. It returns true if there
 * is one in `area`. */
bool sw_has_edits_near(const SwEditStore *store, SwardRect area, bool is_planting);

/* Returns false if no planting can affect `area`. The clipmap's coarse levels blur a planting by up to 8 m. */
static inline bool sw_may_have_planting(const SwEditStore *store, SwardRect area) {
  return store->planted_count > 0 && sw_has_edits_near(store, sw_pad_rect(area, 8), true);
}

#endif
