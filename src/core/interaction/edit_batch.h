/* Applies one edit to the store as a transaction: its tiles are staged, and then committed or discarded together. */
#ifndef SWARD_CORE_INTERACTION_EDIT_BATCH_H
#define SWARD_CORE_INTERACTION_EDIT_BATCH_H

#include "core/interaction/edit_store.h"

typedef struct SwEditBatch {
  SwEditStore *store;
  const SwardAllocator *allocator;
  SwEditHeader header;
  uint16_t values[SW_MAX_EDIT_VALUES];
  SwEditTile *first_staged;
  uint32_t staged_count;
  int32_t min_band, max_band; /* of those that were staged */
} SwEditBatch;

/* `edit` is valid. Only its kind, its values and its regrow time are read. */
SwEditBatch sw_begin_edit_batch(SwEditStore *store, const SwardEdit *edit, const SwardAllocator *allocator);

/* Stages the edit with `weights` in a band of tile (`x`, `z`), at most once for each. Returns false if an allocation
 * fails; the batch must then be discarded. */
[[nodiscard]] bool sw_stage_edit(SwEditBatch *batch, int32_t x, int32_t z, int32_t band,
                                 const uint16_t weights[SW_EDIT_AREA]);

/* Commits the staged tiles, or discards them. */
void sw_end_edit_batch(SwEditBatch *batch, bool is_committed);

/* Makes the batch stage `edit` as one of `kind`. A batch stages each channel of a tile's band at most once. */
void sw_select_batch_edit(SwEditBatch *batch, const SwardEdit *edit, SwardEditKind kind);

/* Returns whether `edit` is a stroke with a horizontal direction. */
static inline bool sw_has_edit_direction(const SwardEdit *edit) {
  return edit->from.x != edit->to.x || edit->from.z != edit->to.z;
}

#endif
