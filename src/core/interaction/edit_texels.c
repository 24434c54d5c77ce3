#include "core/interaction/edit_texels.h"

#include <stdlib.h>
#include <string.h>

enum : int { MAX_PENDING_SPANS = 24 };

static void compose_bytes(SwEditCursor *cursor, const SwCachedEditTile *cached, SwEditRange band, uint32_t index,
                          uint8_t out_bytes[SW_EDIT_TEXEL_BYTES]) {
  const SwEditSample sample = sw_compose_edits(band, cached->all_bands, index, cursor->store->clock.seconds);
  const SwardEditValues *values = &sample.values;
  cursor->min_regrow_s = sw_min(cursor->min_regrow_s, sample.min_regrow_s);
  out_bytes[0] = sw_pack_unorm8(values->cut);
  out_bytes[1] = sw_pack_unorm8(values->cut * sqrtf(values->cut_height_m / SWARD_CUT_HEIGHT_RANGE_M));
  out_bytes[2] = sw_pack_unorm8(values->removed);
  out_bytes[3] = sw_pack_unorm8(values->planted);
  for (int i = 0; i < 4; i++) out_bytes[4 + i] = sw_pack_unorm8(sample.tint[i]);
  for (int i = 0; i < 3; i++) out_bytes[8 + i] = sw_pack_unorm8(sample.lay[i]);
  out_bytes[11] = sw_pack_unorm8(sample.wetness);
}

static void load_tile(SwEditCursor *cursor, SwCachedEditTile *cached, int64_t tile_x, int64_t tile_z) {
  const SwEditTile *tile = sw_find_edit_tile(cursor->store, tile_x, tile_z);
  cached->x = tile_x;
  cached->z = tile_z;
  cached->list = tile ? tile->list : (SwEditList){};
  cached->all_bands = sw_find_edit_band(cached->list, SW_ALL_BANDS);
  cached->is_valid = cached->is_uniform = true;
  for (SwEditRecord *const *entry = cached->all_bands.first; entry != cached->all_bands.end; entry++)
    cached->is_uniform &= (*entry)->plane_count == 0;
  if (!tile)
    memset(cached->uniform_bytes, 0, SW_EDIT_TEXEL_BYTES);
  else if (cached->is_uniform)
    compose_bytes(cursor, cached, (SwEditRange){}, 0, cached->uniform_bytes);
}

static inline uint32_t get_texel_index(int64_t x, int64_t z) {
  return (uint32_t)((z & (SW_EDIT_TEXELS - 1)) * SW_EDIT_TEXELS + (x & (SW_EDIT_TEXELS - 1)));
}

/* Writes the edits of all bands at the store's texel (`x`, `z`), and returns its tile. */
static inline const SwCachedEditTile *read_store_texel(SwEditCursor *cursor, int64_t x, int64_t z,
                                                       uint8_t out_bytes[SW_EDIT_TEXEL_BYTES]) {
  static_assert(SW_EDIT_TEXELS == 1 << 4);
  const int64_t tile_x = x >> 4, tile_z = z >> 4;
  SwCachedEditTile *cached = &cursor->tiles[tile_z & 1][tile_x & (SW_CACHED_EDIT_COLUMNS - 1)];
  if (!cached->is_valid || cached->x != tile_x || cached->z != tile_z) load_tile(cursor, cached, tile_x, tile_z);
  if (cached->is_uniform)
    memcpy(out_bytes, cached->uniform_bytes, SW_EDIT_TEXEL_BYTES);
  else
    compose_bytes(cursor, cached, (SwEditRange){}, get_texel_index(x, z), out_bytes);
  return cached;
}

/* A texel of a coarse level is the mean of four samples of the store. */
void sw_read_edit_texel(SwEditCursor *cursor, int64_t x, int64_t z, uint8_t out_bytes[SW_EDIT_TEXEL_BYTES]) {
  const int64_t scale = 1 << cursor->level, offsets[2] = {-(scale / 4), scale > 2 ? scale / 4 : 1};
  if (scale == 1) {
    read_store_texel(cursor, x, z, out_bytes);
    return;
  }
  uint8_t taps[4][SW_EDIT_TEXEL_BYTES];
  for (int i = 0; i < 4; i++) read_store_texel(cursor, x * scale + offsets[i % 2], z * scale + offsets[i / 2], taps[i]);
  memcpy(out_bytes, taps[0], SW_EDIT_TEXEL_BYTES);
  if (memcmp(taps, taps + 1, 3 * sizeof *taps) == 0) return;
  for (int i = 0; i < SW_EDIT_TEXEL_BYTES; i++)
    out_bytes[i] = (uint8_t)((taps[0][i] + taps[1][i] + taps[2][i] + taps[3][i] + 2) / 4);
}

typedef struct Span {
  int64_t first, end; /* in bands */
  uint8_t bytes[SW_EDIT_TEXEL_BYTES];
} Span;

typedef struct SpanList {
  Span spans[MAX_PENDING_SPANS];
  int count;
} SpanList;

static int64_t get_merge_error(const Span *a, const Span *b) {
  int64_t difference = 0;
  for (int i = 0; i < SW_EDIT_TEXEL_BYTES; i++) difference += abs(a->bytes[i] - b->bytes[i]);
  const int64_t length_a = a->end - a->first, length_b = b->end - b->first;
  return difference * difference * length_a * length_b / (length_a + length_b);
}

/* Merges the two most similar spans that touch or, if none do, drops the one that is farthest from the eye. */
static void remove_span(SpanList *list, SwEditCursor *cursor, int32_t eye_band) {
  Span *removed = nullptr, *last = &list->spans[list->count - 1];
  int64_t min_error = INT64_MAX;
  for (Span *span = list->spans + 1; span <= last; span++) {
    const int64_t error = span[-1].end == span->first ? get_merge_error(span - 1, span) : INT64_MAX;
    if (error < min_error) removed = span;
    if (error < min_error) min_error = error;
  }
  if (removed) {
    Span *kept = removed - 1;
    const float fraction = (float)(removed->end - removed->first) / (float)(removed->end - kept->first);
    for (int i = 0; i < SW_EDIT_TEXEL_BYTES; i++)
      kept->bytes[i] = (uint8_t)(sw_mix(kept->bytes[i], removed->bytes[i], fraction) + 0.5f);
    kept->end = removed->end;
  } else {
    removed = eye_band - list->spans[0].end > last->first - eye_band ? list->spans : last;
    cursor->has_dropped_spans = true;
  }
  memmove(removed, removed + 1, (size_t)(last - removed) * sizeof *removed);
  list->count--;
}

/* A tile has only the bands in which the surface crosses it, but a coarse texel also serves the ground around the tile.
 * This extends the spans at the ends of a run of bands, by the slope that the run's length implies. */
static void extend_run(SpanList *list, int64_t first, int64_t end, uint32_t level) {
  const double texel_m = SW_EDIT_STEP_M * (1u << level);
  const int64_t margin = level < 2 ? 0 : (int64_t)ceil(fmin((double)(end - first), 16) * texel_m / SW_EDIT_TILE_M);
  for (Span *span = list->spans; span < list->spans + list->count; span++) {
    if (span->first == first) span->first -= margin;
    if (span->end == end) span->end += margin;
  }
}

static SwEditSpan pack_span(int64_t first, int64_t count, const uint8_t bytes[SW_EDIT_TEXEL_BYTES]) {
  if (count > UINT16_MAX) count = UINT16_MAX;
  SwEditSpan span = {.first_band = {(uint8_t)first, (uint8_t)(first >> 8)},
                     .band_count = {(uint8_t)count, (uint8_t)(count >> 8)}};
  memcpy(span.bytes, bytes, SW_EDIT_TEXEL_BYTES);
  return span;
}

void sw_read_edit_spans(SwEditCursor *cursor, int64_t x, int64_t z, int32_t eye_band,
                        SwEditSpan out_spans[SWARD_EDIT_SPANS]) {
  uint8_t fallback[SW_EDIT_TEXEL_BYTES];
  const int64_t scale = 1 << cursor->level;
  const SwCachedEditTile *cached = read_store_texel(cursor, x * scale, z * scale, fallback);
  const uint32_t index = get_texel_index(x * scale, z * scale);
  SpanList list;
  list.count = 0;
  int64_t run_first = 0, run_end = INT64_MIN;
  for (SwEditRange range = {.end = cached->list.records}; range.end != cached->all_bands.first;) {
    range.first = range.end;
    const int64_t band = (*range.first)->header.band;
    while (range.end != cached->all_bands.first && (*range.end)->header.band == band) range.end++;
    if (band != run_end) {
      if (list.count) extend_run(&list, run_first, run_end, cursor->level);
      run_first = band;
    }
    run_end = band + 1;
    Span span = {.first = band, .end = band + 1};
    compose_bytes(cursor, cached, range, index, span.bytes);
    if (memcmp(span.bytes, fallback, sizeof fallback) == 0) continue;
    if (list.count == MAX_PENDING_SPANS) remove_span(&list, cursor, eye_band);
    list.spans[list.count++] = span;
  }
  if (list.count) extend_run(&list, run_first, run_end, cursor->level);

  const bool has_fallback = memcmp(fallback, (uint8_t[SW_EDIT_TEXEL_BYTES]){}, sizeof fallback) != 0;
  while (list.count + has_fallback > (int)SWARD_EDIT_SPANS) remove_span(&list, cursor, eye_band);
  memset(out_spans, 0, SWARD_EDIT_SPANS * sizeof *out_spans);
  for (int i = 0; i < list.count; i++)
    out_spans[i] = pack_span(list.spans[i].first, list.spans[i].end - list.spans[i].first, list.spans[i].bytes);
  if (has_fallback) out_spans[list.count] = pack_span(0, UINT16_MAX, fallback);
}
