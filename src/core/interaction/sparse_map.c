#include "core/interaction/sparse_map.h"

#include "core/base/allocator.h"

static_assert(sizeof(SwSparseTile) == sizeof(uint32_t[SWARD_SPARSE_SLOT_TEXELS][4]), "a tile must fill a slot");

static constexpr uint32_t MIN_CAPACITY = 1024;
static constexpr uint32_t COORDINATE_BIAS = 1u << 31u;
static constexpr uint32_t FREE_TAG = UINT32_MAX;

uint32_t sw_get_sparse_coordinate(double position_m, uint32_t level) {
  return (uint32_t)(int64_t)(position_m / SWARD_SPARSE_TILE_M + COORDINATE_BIAS) >> level;
}

double sw_get_sparse_position(uint32_t coordinate, uint32_t level) {
  return ((double)(coordinate << level) - COORDINATE_BIAS) * SWARD_SPARSE_TILE_M;
}

static uint32_t get_first_tile_slot(const SwSparseMap *map) { return map->capacity / SWARD_SPARSE_SLOT_BUCKETS; }

/* Returns the bucket of `key`, and sets `*out_owner` to the slot that holds it. */
static uint32_t *get_bucket(const SwSparseMap *map, SwSparseKey key, SwSparseTile **out_owner) {
  const uint32_t bucket = sward_hash_sparse_key(key.x, key.z, key.tag) & (map->capacity - 1);
  *out_owner = &map->slots[bucket / SWARD_SPARSE_SLOT_BUCKETS];
  return &(*out_owner)->buckets[bucket % SWARD_SPARSE_SLOT_BUCKETS];
}

SwSparseTile *sw_find_sparse_tile(const SwSparseMap *map, SwSparseKey key) {
  if (map->tile_count == 0) return nullptr;
  SwSparseTile *tile;
  for (uint32_t slot = *get_bucket(map, key, &tile); slot; slot = tile->next_slot) {
    tile = &map->slots[slot];
    if (tile->key.x == key.x && tile->key.z == key.z && tile->key.tag == key.tag) return tile;
  }
  return nullptr;
}

SwSparseTile *sw_get_sparse_tile(const SwSparseMap *map, uint32_t slot) {
  return slot < get_first_tile_slot(map) || map->slots[slot].key.tag == FREE_TAG ? nullptr : &map->slots[slot];
}

void sw_mark_sparse_tile_dirty(SwSparseMap *map, const SwSparseTile *tile) {
  const size_t slot = (size_t)(tile - map->slots);
  const uint8_t column = slot % SWARD_SPARSE_ROW_SLOTS;
  typeof(*map->dirty_columns) *dirty = &map->dirty_columns[slot / SWARD_SPARSE_ROW_SLOTS];
  if (dirty->end == 0 || column < dirty->first) dirty->first = column;
  if (column >= dirty->end) dirty->end = column + 1;
}

/* Copies `source` to a free slot, which must exist, and links it. */
static SwSparseTile *insert_tile(SwSparseMap *map, const SwSparseTile *source) {
  const uint32_t slot = map->first_free_slot;
  SwSparseTile *tile = &map->slots[slot], *owner;
  uint32_t *bucket = get_bucket(map, source->key, &owner);
  map->first_free_slot = tile->next_slot;
  *tile = *source;
  tile->next_slot = *bucket;
  *bucket = slot;
  map->tile_count++;
  sw_mark_sparse_tile_dirty(map, owner);
  sw_mark_sparse_tile_dirty(map, tile);
  return tile;
}

static void free_slot(SwSparseMap *map, uint32_t slot) {
  map->slots[slot].key.tag = FREE_TAG;
  map->slots[slot].next_slot = map->first_free_slot;
  map->first_free_slot = slot;
}

static bool resize_map(SwSparseMap *map, uint32_t capacity, const SwardAllocator *allocator) {
  SwSparseTile *previous_slots = map->slots, *slots = sw_allocate(allocator, capacity * sizeof *slots);
  if (!slots) return false;
  const uint32_t previous_first = get_first_tile_slot(map), previous_capacity = map->capacity;
  *map = (SwSparseMap){.slots = slots, .capacity = capacity};
  for (uint32_t slot = capacity; slot-- > 0;) {
    if (slot >= get_first_tile_slot(map))
      free_slot(map, slot);
    else
      sw_mark_sparse_tile_dirty(map, &slots[slot]);
  }
  for (uint32_t slot = previous_first; slot < previous_capacity; slot++) {
    if (previous_slots[slot].key.tag != FREE_TAG) insert_tile(map, &previous_slots[slot]);
  }
  sw_release(allocator, previous_slots);
  return true;
}

static bool grow_map(SwSparseMap *map, const SwardAllocator *allocator) {
  map->is_out_of_memory = !resize_map(map, map->capacity ? 2 * map->capacity : MIN_CAPACITY, allocator);
  return !map->is_out_of_memory;
}

SwSparseTile *sw_add_sparse_tile(SwSparseMap *map, SwSparseKey key, const SwardAllocator *allocator) {
  if (!map->first_free_slot &&
      (map->capacity == SW_SPARSE_MAX_SLOTS || map->is_out_of_memory || !grow_map(map, allocator)))
    return nullptr;
  return insert_tile(map, &(SwSparseTile){.key = key});
}

void sw_remove_sparse_tile(SwSparseMap *map, SwSparseTile *tile) {
  const uint32_t slot = (uint32_t)(tile - map->slots);
  SwSparseTile *owner;
  uint32_t *link = get_bucket(map, tile->key, &owner);
  for (; *link != slot; link = &owner->next_slot) owner = &map->slots[*link];
  *link = tile->next_slot;
  sw_mark_sparse_tile_dirty(map, owner);
  free_slot(map, slot);
  map->tile_count--;
}

bool sw_recover_sparse_map(SwSparseMap *map, const SwardAllocator *allocator) {
  return !map->is_out_of_memory || grow_map(map, allocator);
}

/* If the allocation fails, the map keeps its size. */
void sw_trim_sparse_map(SwSparseMap *map, const SwardAllocator *allocator) {
  uint32_t capacity = map->capacity;
  while (capacity > MIN_CAPACITY && map->tile_count < capacity / 8) capacity /= 2;
  if (capacity < map->capacity) resize_map(map, capacity, allocator);
}

static void upload_slots(const SwSparseMap *map, uint32_t first_row, uint32_t row_count, uint32_t first_column,
                         uint32_t end_column, SwCommandRecorder *commands) {
  sw_record_texture_write(commands, SW_RESOURCE_SPARSE_MAP,
                          (SwTextureRegion){.x = first_column * SWARD_SPARSE_SLOT_TEXELS,
                                            .y = first_row,
                                            .width = (end_column - first_column) * SWARD_SPARSE_SLOT_TEXELS,
                                            .height = row_count},
                          &map->slots[first_row * SWARD_SPARSE_ROW_SLOTS + first_column]);
}

/* Each group of rows is one upload. Groups are single rows, unless that would take too many commands. */
static void upload_dirty_rows(const SwSparseMap *map, uint32_t row_count, SwCommandRecorder *commands) {
  uint32_t dirty_count = 0;
  for (uint32_t row = 0; row < row_count; row++) dirty_count += map->dirty_columns[row].end > 0;
  const uint32_t group_size = dirty_count > SW_SPARSE_MAX_UPLOADS ? row_count / SW_SPARSE_MAX_UPLOADS : 1;
  for (uint32_t group_start = 0; dirty_count && group_start < row_count; group_start += group_size) {
    uint32_t first = group_start, end = group_start + group_size;
    while (first < end && map->dirty_columns[first].end == 0) first++;
    while (first < end && map->dirty_columns[end - 1].end == 0) end--;
    if (end - first == 1)
      upload_slots(map, first, 1, map->dirty_columns[first].first, map->dirty_columns[first].end, commands);
    else if (first < end)
      upload_slots(map, first, end - first, 0, SWARD_SPARSE_ROW_SLOTS, commands);
  }
}

SwardSparseMapUniforms sw_upload_sparse_map(SwSparseMap *map, SwardPoint eye, SwCommandRecorder *commands) {
  const uint32_t row_count = map->capacity / SWARD_SPARSE_ROW_SLOTS;
  const SwardResource texture = {.kind = SWARD_RESOURCE_RGBA32_UINT,
                                 .width = row_count ? SWARD_SPARSE_ROW_SLOTS * SWARD_SPARSE_SLOT_TEXELS : 1,
                                 .height = row_count ? row_count : 1,
                                 .mips = 1};
  if (sw_ensure_resource(commands, SW_RESOURCE_SPARSE_MAP, texture) && row_count)
    upload_slots(map, 0, row_count, 0, SWARD_SPARSE_ROW_SLOTS, commands);
  else
    upload_dirty_rows(map, row_count, commands);
  memset(map->dirty_columns, 0, row_count * sizeof *map->dirty_columns);

  const double band = floor(eye.y / SWARD_TRAMPLE_BAND_M), eye_m[2] = {eye.x, eye.z};
  SwardSparseMapUniforms uniforms = {.eye_band = (uint32_t)(int64_t)band,
                                     .eye_band_fraction = (float)(eye.y / SWARD_TRAMPLE_BAND_M - band),
                                     .bucket_mask = map->capacity ? map->capacity - 1 : 0};
  for (int axis = 0; axis < 2; axis++) {
    uniforms.eye_tile[axis] = sw_get_sparse_coordinate(eye_m[axis], 0);
    uniforms.eye_fraction[axis] =
        (float)((eye_m[axis] - sw_get_sparse_position(uniforms.eye_tile[axis], 0)) / SWARD_SPARSE_TILE_M);
  }
  return uniforms;
}
