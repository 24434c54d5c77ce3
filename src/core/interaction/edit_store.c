#include "core/interaction/edit_store.h"

#include "core/base/allocator.h"

static constexpr uint32_t MIN_BUCKET_COUNT = 256;
static constexpr uint8_t TOP_LEVEL = 4;
static constexpr int LOG2_LEVEL_RATIO = 3;

/* Regrown records are freed within this time, or sooner in a small store. */
static constexpr double COLLECTION_PERIOD_S = 1;
static constexpr double MIN_BUCKETS_COLLECTED = 16;

/* The host's clock has restarted if one step takes it back by at least this long, to under half of its value. */
static constexpr double MIN_RESTART_STEP_S = 1;

static SwEditTile **get_bucket(const SwEditStore *store, int64_t x, int64_t z, uint8_t level) {
  return &store->buckets[sward_hash_2d((uint32_t)x, (uint32_t)z, level) & (store->bucket_count - 1)];
}

static SwEditTile *find_tile(const SwEditStore *store, int64_t x, int64_t z, uint8_t level) {
  SwEditTile *tile = store->buckets ? *get_bucket(store, x, z, level) : nullptr;
  while (tile && (tile->x != x || tile->z != z || tile->level != level)) tile = tile->next;
  return tile;
}

SwEditTile *sw_find_edit_tile(const SwEditStore *store, int64_t x, int64_t z) { return find_tile(store, x, z, 0); }

static void insert_tile(SwEditStore *store, SwEditTile *tile) {
  SwEditTile **bucket = get_bucket(store, tile->x, tile->z, tile->level);
  tile->next = *bucket;
  *bucket = tile;
}

static bool resize_buckets(SwEditStore *store, uint32_t count, const SwardAllocator *allocator) {
  const uint32_t old_count = store->bucket_count;
  SwEditTile **old_buckets = store->buckets, **buckets = sw_allocate(allocator, count * sizeof(void *));
  if (!buckets) return false;
  store->buckets = buckets;
  store->bucket_count = store->remaining_bucket_count = count;
  for (uint32_t i = 0; i < old_count; i++) {
    for (SwEditTile *tile = old_buckets[i], *next; tile; tile = next) {
      next = tile->next;
      insert_tile(store, tile);
    }
  }
  sw_release(allocator, old_buckets);
  return true;
}

/* Frees `tile`, which may be null, and its ancestors, as long as they are empty. */
static void free_empty_tiles(SwEditStore *store, SwEditTile *tile, const SwardAllocator *allocator) {
  while (tile && tile->list.count == 0 && tile->child_count == 0) {
    SwEditTile **link = get_bucket(store, tile->x, tile->z, tile->level), *parent = tile->parent;
    while (*link != tile) link = &(*link)->next;
    *link = tile->next;
    store->tile_count--;
    sw_release(allocator, tile->list.records);
    sw_release(allocator, tile);
    if (parent) parent->child_count--;
    tile = parent;
  }
}

static SwEditTile *ensure_tile(SwEditStore *store, int32_t x, int32_t z, uint8_t level,
                               const SwardAllocator *allocator) {
  SwEditTile *tile = find_tile(store, x, z, level), *parent = nullptr;
  if (tile) return tile;
  if (level < TOP_LEVEL) {
    parent = ensure_tile(store, x >> LOG2_LEVEL_RATIO, z >> LOG2_LEVEL_RATIO, level + 1, allocator);
    if (!parent) return nullptr;
  }
  if (store->tile_count < store->bucket_count ||
      resize_buckets(store, store->bucket_count ? 4 * store->bucket_count : MIN_BUCKET_COUNT, allocator))
    tile = sw_allocate(allocator, sizeof *tile);
  if (!tile) {
    free_empty_tiles(store, parent, allocator);
    return nullptr;
  }
  *tile = (SwEditTile){.parent = parent, .x = x, .z = z, .level = level};
  if (parent) parent->child_count++;
  insert_tile(store, tile);
  store->tile_count++;
  return tile;
}

SwEditTile *sw_ensure_edit_tile(SwEditStore *store, int32_t x, int32_t z, const SwardAllocator *allocator) {
  return ensure_tile(store, x, z, 0, allocator);
}

void sw_finish_edit_tile(SwEditStore *store, SwEditTile *tile, const SwardAllocator *allocator) {
  uint32_t planted_count = 0;
  for (uint32_t i = 0; i < tile->list.count; i++) {
    const SwEditRecord *record = tile->list.records[i];
    planted_count |= record->header.channel == SW_EDIT_DENSITY && record->constants[1] > 0;
    if (record->header.regrow_s == 0) continue;
    store->collect_until_s = fmax(store->collect_until_s, record->header.end_s);
    store->remaining_bucket_count = store->bucket_count;
  }
  const uint32_t change = planted_count - tile->planted_count;
  for (SwEditTile *node = tile; node && change; node = node->parent) node->planted_count += change;
  store->planted_count += change;
  free_empty_tiles(store, tile, allocator);
}

SwEditRange sw_find_edit_band(SwEditList list, int32_t band) {
  if (!list.records) return (SwEditRange){};
  uint32_t first = 0;
  while (first < list.count && list.records[first]->header.band < band) first++;
  uint32_t end = first;
  while (end < list.count && list.records[end]->header.band == band) end++;
  return (SwEditRange){list.records + first, list.records + end};
}

static SwEditSample sample_position(const SwEditStore *store, SwardPoint position, bool is_pending) {
  const int64_t x = (int64_t)floor(position.x / SW_EDIT_STEP_M + 0.5),
                z = (int64_t)floor(position.z / SW_EDIT_STEP_M + 0.5);
  const int64_t column = x & (SW_EDIT_TEXELS - 1), row = z & (SW_EDIT_TEXELS - 1);
  const SwEditTile *tile = sw_find_edit_tile(store, (x - column) / SW_EDIT_TEXELS, (z - row) / SW_EDIT_TEXELS);
  if (!tile) return (SwEditSample){.min_regrow_s = INFINITY};
  const SwEditList list = is_pending && tile->staged_list.records ? tile->staged_list : tile->list;
  return sw_compose_edits(
      store->is_on_surface ? sw_find_edit_band(list, sw_get_edit_band(position.y)) : (SwEditRange){},
      sw_find_edit_band(list, SW_ALL_BANDS), (uint32_t)(row * SW_EDIT_TEXELS + column), store->clock.seconds);
}

SwEditSample sw_sample_edits_at(const SwEditStore *store, SwardPoint position) {
  return sample_position(store, position, false);
}

SwEditSample sw_sample_pending_edits_at(const SwEditStore *store, SwardPoint position) {
  return sample_position(store, position, true);
}

/* An inclusive range of tiles of level 0, in x and z. */
typedef struct TileRange {
  int64_t min[2], max[2];
} TileRange;

static bool has_edits_in(const SwEditStore *store, TileRange range, uint8_t level, bool is_planting) {
  const int shift = level * LOG2_LEVEL_RATIO;
  for (int64_t z = range.min[1] >> shift; z <= range.max[1] >> shift; z++) {
    for (int64_t x = range.min[0] >> shift; x <= range.max[0] >> shift; x++) {
      const SwEditTile *tile = find_tile(store, x, z, level);
      if (!tile || (is_planting && tile->planted_count == 0)) continue;
      TileRange overlap = range;
      int contained_count = 0;
      for (int axis = 0; axis < 2; axis++) {
        const int64_t first = (axis ? z : x) * (1 << shift), last = first + (1 << shift) - 1;
        contained_count += first >= range.min[axis] && last <= range.max[axis];
        if (first > range.min[axis]) overlap.min[axis] = first;
        if (last < range.max[axis]) overlap.max[axis] = last;
      }
      if (level == 1 || contained_count == 2 || has_edits_in(store, overlap, level - 1, is_planting)) return true;
    }
  }
  return false;
}

bool sw_has_edits_near(const SwEditStore *store, SwardRect area, bool is_planting) {
  const double size_m = fmax(area.max_x_m - area.min_x_m, area.max_z_m - area.min_z_m);
  uint8_t level = 1;
  while (level <= TOP_LEVEL && size_m > 2 * SW_EDIT_TILE_M * (1 << level * LOG2_LEVEL_RATIO)) level++;
  if (level > TOP_LEVEL || store->tile_count == 0) return (is_planting ? store->planted_count : store->tile_count) > 0;
  const TileRange range = {
      {(int64_t)floor(area.min_x_m / SW_EDIT_TILE_M), (int64_t)floor(area.min_z_m / SW_EDIT_TILE_M)},
      {(int64_t)floor(area.max_x_m / SW_EDIT_TILE_M), (int64_t)floor(area.max_z_m / SW_EDIT_TILE_M)}};
  return has_edits_in(store, range, level, is_planting);
}

/* Frees the regrown records of a bucket. With `is_rewinding`, it also keeps the others at their current weights until
 * the clock returns to its current time. */
static void collect_bucket(SwEditStore *store, uint32_t bucket_index, bool is_rewinding,
                           const SwardAllocator *allocator) {
  for (SwEditTile *tile = store->buckets[bucket_index]; tile;) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < tile->list.count; i++) {
      SwEditRecord *record = tile->list.records[i];
      const float remaining = sw_get_remaining_fraction(&record->header, store->clock.seconds);
      if (is_rewinding) record->header.max_remaining = remaining;
      if (remaining > 0)
        tile->list.records[count++] = record;
      else
        sw_release(allocator, record);
    }
    if (count == tile->list.count) {
      tile = tile->next;
      continue;
    }
    tile->list.count = count;
    sw_finish_edit_tile(store, tile, allocator);
    /* That may have freed any tile of this bucket. */
    tile = store->buckets[bucket_index];
  }
}

/* Returns the step of the edits' clock. */
static double follow_host_clock(SwEditClock *clock, double seconds) {
  const double previous_s = clock->host_seconds, restart_from_s = clock->restart_from_s;
  const bool was_started = clock->is_started;
  clock->host_seconds = seconds;
  clock->restart_from_s = 0;
  clock->is_started = true;
  if (!was_started) return 0;
  if (seconds <= previous_s - MIN_RESTART_STEP_S && seconds < previous_s / 2) {
    clock->restart_from_s = previous_s;
    return 0;
  }
  /* A clock that jumps straight back to where it was has not restarted. */
  return seconds - (restart_from_s != 0 && seconds >= restart_from_s ? restart_from_s : previous_s);
}

void sw_advance_edits(SwEditStore *store, double seconds, const SwardAllocator *allocator) {
  SwEditClock *clock = &store->clock;
  const double step_s = follow_host_clock(clock, seconds);
  for (uint32_t i = 0; step_s < 0 && store->remaining_bucket_count && i < store->bucket_count; i++)
    collect_bucket(store, i, true, allocator);
  clock->seconds += step_s;
  clock->last_step_s = fmax(step_s, 0);
  clock->forward_s += clock->last_step_s;

  uint32_t count = (uint32_t)fmin(
      fmax(clock->last_step_s / COLLECTION_PERIOD_S * store->bucket_count, MIN_BUCKETS_COLLECTED), store->bucket_count);
  for (; count > 0 && store->remaining_bucket_count > 0; count--) {
    collect_bucket(store, store->next_bucket_to_collect++ & (store->bucket_count - 1), false, allocator);
    if (clock->seconds >= store->collect_until_s) store->remaining_bucket_count--;
  }
  /* A failure to shrink the table is harmless. */
  if (store->bucket_count > MIN_BUCKET_COUNT && store->tile_count < store->bucket_count / 16)
    (void)resize_buckets(store, store->bucket_count / 4, allocator);
}

void sw_clear_edit_store(SwEditStore *store, const SwardAllocator *allocator) {
  for (uint32_t i = 0; i < store->bucket_count; i++) {
    for (SwEditTile *tile = store->buckets[i], *next; tile; tile = next) {
      next = tile->next;
      for (uint32_t j = 0; j < tile->list.count; j++) sw_release(allocator, tile->list.records[j]);
      sw_release(allocator, tile->list.records);
      sw_release(allocator, tile);
    }
  }
  sw_release(allocator, store->buckets);
  *store = (SwEditStore){.clock = store->clock, .is_on_surface = store->is_on_surface};
}
