/* A new record absorbs the older ones that it can, and erases the texels of those that it hides for all of their
 * remaining time. A tile's list therefore stays short however often it is edited. */
#include "core/interaction/edit_batch.h"

#include "core/base/allocator.h"

#include <string.h>

/* Equal edits that are made within this fraction of their regrow time share a record. */
static constexpr double MERGE_FRACTION = 1 / 256.0;

/* A smaller 16-bit weight rounds to 0 on the GPU. A restore erases it, so that weak restores converge. */
static constexpr float MIN_VISIBLE_WEIGHT = 128;

/* With more composited records than this in a band, those of equal regrow time merge even past other records. That
 * bounds the list, changes only the order of temporary edits, and keeps the permanent result. */
static constexpr uint32_t MAX_ORDERED_RECORDS = 48;

void sw_select_batch_edit(SwEditBatch *batch, const SwardEdit *edit, SwardEditKind kind) {
  static const SwEditChannel channels[] = {
      [SWARD_EDIT_CUT] = SW_EDIT_CUT,    [SWARD_EDIT_REMOVE] = SW_EDIT_DENSITY,  [SWARD_EDIT_PLANT] = SW_EDIT_DENSITY,
      [SWARD_EDIT_TINT] = SW_EDIT_TINT,  [SWARD_EDIT_RESTORE] = SW_EDIT_RESTORE, [SWARD_EDIT_LAY] = SW_EDIT_LAY,
      [SWARD_EDIT_WET] = SW_EDIT_WETNESS};
  batch->header.channel = channels[kind];
  batch->header.value_count = SW_EDIT_CHANNELS[channels[kind]].value_count;
  batch->values[0] = kind == SWARD_EDIT_PLANT ? UINT16_MAX : 0;
  if (kind == SWARD_EDIT_CUT) batch->values[0] = sw_pack_unorm16(edit->height_m / SWARD_CUT_HEIGHT_RANGE_M);
  for (int i = 0; i < 3 && kind == SWARD_EDIT_TINT; i++) batch->values[i] = sw_pack_unorm16(sqrtf(edit->colour[i]));
  if (kind != SWARD_EDIT_LAY) return;
  const float heading_rad = sw_has_edit_direction(edit)
                                ? (float)atan2(edit->to.x - edit->from.x, edit->from.z - edit->to.z)
                                : edit->heading_rad;
  batch->values[0] = sw_pack_unorm16(0.5f + 0.5f * edit->lay * sinf(heading_rad));
  batch->values[1] = sw_pack_unorm16(0.5f - 0.5f * edit->lay * cosf(heading_rad));
}

SwEditBatch sw_begin_edit_batch(SwEditStore *store, const SwardEdit *edit, const SwardAllocator *allocator) {
  SwEditBatch batch = {.store = store,
                       .allocator = allocator,
                       .min_band = INT32_MAX,
                       .max_band = INT32_MIN,
                       .header = {.end_s = edit->regrow_s > 0 ? store->clock.seconds + edit->regrow_s : INFINITY,
                                  .created_s = store->clock.seconds,
                                  .regrow_s = edit->regrow_s,
                                  .max_remaining = 1}};
  sw_select_batch_edit(&batch, edit, edit->kind);
  return batch;
}

/* The new record while it is compared with the older ones of its band, from the newest. */
typedef struct Merger {
  SwEditHeader header;
  SwEditPlanes planes;
  float coverages[SW_EDIT_CHANNEL_COUNT][SW_EDIT_AREA]; /* by the permanent composited records that have been passed */
  double seconds;
  bool can_absorb; /* false once a record has been passed whose order against older ones matters */
  bool ignores_order;
} Merger;

static bool is_permanent_restore(const SwEditHeader *header) {
  return header->channel == SW_EDIT_RESTORE && header->regrow_s == 0;
}

/* Permanent records that are composited are scaled as a whole, so that the result does not depend on whether a
 * temporary edit kept them from merging. */
static void scale_by_restore(Merger *merger, const SwEditHeader *old, uint16_t weights[SW_EDIT_AREA]) {
  const bool is_composited = old->regrow_s == 0 && old->channel < SW_EDIT_CHANNEL_COUNT &&
                             SW_EDIT_CHANNELS[old->channel].blend == SW_BLEND_OVER;
  for (int i = 0; i < SW_EDIT_AREA; i++) {
    if (merger->planes[0][i] == 0) continue;
    float scale = 1 - (float)merger->planes[0][i] / UINT16_MAX;
    if (is_composited) {
      float *coverage = &merger->coverages[old->channel][i];
      scale *= (1 - *coverage) / (1 - scale * *coverage);
      *coverage += (1 - *coverage) * (float)weights[i] / UINT16_MAX;
    }
    const float weight = (float)weights[i] * scale;
    weights[i] = weight < MIN_VISIBLE_WEIGHT ? 0 : (uint16_t)weight;
  }
}

/* Erases the texels that the new record and the permanent ones since have made opaque. */
static void erase_covered(Merger *merger, const SwEditHeader *old, uint16_t weights[SW_EDIT_AREA]) {
  for (int i = 0; i < SW_EDIT_AREA; i++) {
    float *coverage = &merger->coverages[old->channel][i];
    if ((1 - *coverage) * (float)(UINT16_MAX - merger->planes[0][i]) < MIN_VISIBLE_WEIGHT) weights[i] = 0;
    if (old->regrow_s == 0) *coverage += (1 - *coverage) * (float)weights[i] / UINT16_MAX;
  }
}

/* Composites the new record over the old texels that it touches, or with `absorbs_all` over all, and erases those. */
static void absorb_under(Merger *merger, SwEditPlanes old, float remaining, bool absorbs_all) {
  for (int i = 0; i < SW_EDIT_AREA; i++) {
    if (old[0][i] == 0 || (merger->planes[0][i] == 0 && !absorbs_all)) continue;
    const float weight = (float)merger->planes[0][i] / UINT16_MAX;
    const float old_weight = (float)old[0][i] / UINT16_MAX * remaining * (1 - weight);
    for (int plane = 1; plane <= merger->header.value_count && old_weight > 0; plane++)
      merger->planes[plane][i] =
          (uint16_t)(sw_mix(merger->planes[plane][i], old[plane][i], old_weight / (weight + old_weight)) + 0.5f);
    merger->planes[0][i] = sw_pack_unorm16(weight + old_weight);
    old[0][i] = 0;
  }
}

static void absorb_maximum(Merger *merger, uint16_t weights[SW_EDIT_AREA], float remaining) {
  for (int i = 0; i < SW_EDIT_AREA; i++) {
    const uint16_t weight = (uint16_t)((float)weights[i] * remaining + 0.5f);
    if (weight > merger->planes[0][i]) merger->planes[0][i] = weight;
    weights[i] = 0;
  }
}

/* Both weights fall linearly, so the new one stays above the old if it starts above it and ends no sooner. */
static void erase_hidden(const Merger *merger, const SwEditHeader *old, uint16_t weights[SW_EDIT_AREA]) {
  const float remaining = old->regrow_s > 0 ? (float)(old->end_s - merger->seconds) / old->regrow_s : 1;
  if (merger->header.end_s < old->end_s) return;
  for (int i = 0; i < SW_EDIT_AREA; i++) {
    if ((float)merger->planes[0][i] >= (float)weights[i] * remaining) weights[i] = 0;
  }
}

/* Applies the new record to `old`, the planes of `record`. It changes no plane of `old` but the weights. */
static void merge_record(Merger *merger, const SwEditRecord *record, SwEditPlanes old) {
  const SwEditHeader *header = &record->header;
  const SwEditBlend blend = SW_EDIT_CHANNELS[header->channel].blend;
  const float remaining = sw_get_remaining_fraction(header, merger->seconds);
  const double age_s = merger->seconds - header->created_s;
  const bool has_same_time =
      (merger->can_absorb || merger->ignores_order) && header->regrow_s == merger->header.regrow_s;
  const bool is_recent = header->regrow_s == 0 || (age_s >= 0 && age_s <= MERGE_FRACTION * header->regrow_s);
  const bool has_same_value = blend == SW_BLEND_OVER || record->constants[1] == merger->planes[1][0];
  if (has_same_time && is_recent && has_same_value)
    merger->header.created_s = fmin(merger->header.created_s, header->created_s);
  if (blend == SW_BLEND_OVER) {
    merger->can_absorb = has_same_time;
    if (has_same_time) absorb_under(merger, old, remaining, is_recent);
    if (!has_same_time && merger->header.regrow_s == 0 && !merger->ignores_order) erase_covered(merger, header, old[0]);
  } else if (has_same_time && is_recent && has_same_value) {
    absorb_maximum(merger, old[0], remaining);
  } else {
    if (blend == SW_BLEND_NEWEST || merger->planes[1][0] <= record->constants[1]) erase_hidden(merger, header, old[0]);
    merger->can_absorb &= has_same_value || blend == SW_BLEND_LOWEST;
  }
}

static bool append_new_record(SwEditList *list, const SwEditHeader *header, SwEditPlanes planes,
                              const SwardAllocator *allocator) {
  if (sw_is_edit_plane_empty(planes[0])) return true;
  SwEditRecord *record = sw_pack_edit_record(header, planes, allocator);
  if (!record) return false;
  record->is_staged = true;
  list->records[list->count++] = record;
  return true;
}

/* Appends what remains of `record` after the edit. */
static bool append_merged_record(SwEditList *list, Merger *merger, SwEditRecord *record,
                                 const SwardAllocator *allocator) {
  const SwEditChannel channel = record->header.channel;
  const bool is_restoring = is_permanent_restore(&merger->header);
  if (sw_get_remaining_fraction(&record->header, merger->seconds) <= 0) {
    record->is_replaced = true;
    return true;
  }
  if (is_restoring ? channel != SW_EDIT_RESTORE : channel == merger->header.channel) {
    SwEditPlanes planes;
    uint16_t previous_weights[SW_EDIT_AREA];
    sw_unpack_edit_record(record, planes);
    memcpy(previous_weights, planes[0], sizeof previous_weights);
    if (is_restoring)
      scale_by_restore(merger, &record->header, planes[0]);
    else
      merge_record(merger, record, planes);
    record->is_replaced = memcmp(previous_weights, planes[0], sizeof previous_weights) != 0;
    if (record->is_replaced) return append_new_record(list, &record->header, planes, allocator);
  } else if (channel == SW_EDIT_RESTORE || merger->header.channel == SW_EDIT_RESTORE) {
    merger->can_absorb = false;
  }
  list->records[list->count++] = record;
  return true;
}

static void start_merger(Merger *merger, const SwEditBatch *batch, SwEditList previous, int32_t band,
                         const uint16_t weights[SW_EDIT_AREA]) {
  merger->header = batch->header;
  merger->header.band = band;
  merger->seconds = batch->store->clock.seconds;
  merger->can_absorb = true;
  uint32_t peer_count = 0;
  for (uint32_t i = 0; i < previous.count; i++)
    peer_count +=
        previous.records[i]->header.band == band && previous.records[i]->header.channel == merger->header.channel;
  merger->ignores_order =
      peer_count > MAX_ORDERED_RECORDS && SW_EDIT_CHANNELS[merger->header.channel].blend == SW_BLEND_OVER;
  if (previous.count) memset(merger->coverages, 0, sizeof merger->coverages);
  memcpy(merger->planes[0], weights, sizeof merger->planes[0]);
  for (int plane = 1; plane <= merger->header.value_count; plane++) {
    for (int i = 0; i < SW_EDIT_AREA; i++) merger->planes[plane][i] = batch->values[plane - 1];
  }
}

bool sw_stage_edit(SwEditBatch *batch, int32_t x, int32_t z, int32_t band, const uint16_t weights[SW_EDIT_AREA]) {
  const bool is_restore = batch->header.channel == SW_EDIT_RESTORE;
  if (sw_is_edit_plane_empty(weights) || (is_restore && !sw_find_edit_tile(batch->store, x, z))) return true;
  SwEditTile *tile = sw_ensure_edit_tile(batch->store, x, z, batch->allocator);
  if (!tile) return false;
  const SwEditList previous = tile->staged_list.records ? tile->staged_list : tile->list;
  SwEditList list = {sw_allocate(batch->allocator, (previous.count + 1) * sizeof(void *)), 0};
  if (!list.records) {
    if (!tile->staged_list.records) sw_finish_edit_tile(batch->store, tile, batch->allocator);
    return false;
  }

  Merger merger;
  start_merger(&merger, batch, previous, band, weights);
  bool is_allocated = true;
  uint32_t position = 0;
  for (uint32_t i = 0; i < previous.count; i++) {
    SwEditRecord *record = previous.records[i];
    position += record->header.band < band;
    if (record->header.band == band)
      is_allocated &= append_merged_record(&list, &merger, record, batch->allocator);
    else
      list.records[list.count++] = record;
  }
  const uint32_t older_count = list.count;
  if (!is_permanent_restore(&merger.header))
    is_allocated &= append_new_record(&list, &merger.header, merger.planes, batch->allocator);
  if (list.count > older_count) {
    SwEditRecord *record = list.records[older_count];
    memmove(list.records + position + 1, list.records + position, (older_count - position) * sizeof(void *));
    list.records[position] = record;
  }

  if (!tile->staged_list.records) {
    tile->next_staged = batch->first_staged;
    batch->first_staged = tile;
    batch->staged_count++;
  }
  if (band < batch->min_band) batch->min_band = band;
  if (band > batch->max_band) batch->max_band = band;
  sw_release(batch->allocator, tile->staged_list.records);
  tile->staged_list = list;
  return is_allocated;
}

void sw_end_edit_batch(SwEditBatch *batch, bool is_committed) {
  for (SwEditTile *tile = batch->first_staged, *next; tile; tile = next) {
    next = tile->next_staged;
    const SwEditList dropped = is_committed ? tile->list : tile->staged_list;
    if (is_committed) tile->list = tile->staged_list;
    tile->staged_list = (SwEditList){};
    for (uint32_t i = 0; i < dropped.count; i++) {
      SwEditRecord *record = dropped.records[i];
      if (is_committed ? record->is_replaced : record->is_staged) sw_release(batch->allocator, record);
    }
    sw_release(batch->allocator, dropped.records);
    for (uint32_t i = 0; i < tile->list.count; i++)
      tile->list.records[i]->is_staged = tile->list.records[i]->is_replaced = false;
    sw_finish_edit_tile(batch->store, tile, batch->allocator);
  }
}
