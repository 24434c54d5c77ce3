/* A chained hash table of world-space tiles, in one array of slots that is uploaded as a texture. The first slots hold
 * the buckets, so slot 0 ends a chain. shaders/shared/sparse_map.wgsl defines the keys and the samples. */
#ifndef SWARD_CORE_INTERACTION_SPARSE_MAP_H
#define SWARD_CORE_INTERACTION_SPARSE_MAP_H

#include "core/base/shader_types.h"
#include "core/gpu/command_list.h"

enum : uint32_t {
  SW_SPARSE_AREA = SWARD_SPARSE_SAMPLES * SWARD_SPARSE_SAMPLES,
  SW_SPARSE_MAX_ROWS = 4096,
  SW_SPARSE_MAX_SLOTS = SW_SPARSE_MAX_ROWS * SWARD_SPARSE_ROW_SLOTS,
  SW_SPARSE_MAX_UPLOADS = 128, /* in one update */
};

/* `x` and `z` are in tiles of the key's level, and biased so that they are never negative. */
typedef struct SwSparseKey {
  uint32_t x, z, tag;
} SwSparseKey;

typedef struct SwSparseTile {
  SwSparseKey key;
  uint32_t next_slot; /* in its bucket's chain, or in the free list */
  union {
    SwardTrampleClock trample_clock;
    float height_range_m[2]; /* of exclusions */
  };
  union {
    uint32_t words[SW_SPARSE_AREA][2];
    float distances_m[SW_SPARSE_AREA][2]; /* only the first of each pair is used */
    uint32_t buckets[SWARD_SPARSE_SLOT_BUCKETS];
  };
} SwSparseTile;

/* Valid when zeroed. */
typedef struct SwSparseMap {
  SwSparseTile *slots;
  uint32_t capacity, tile_count, first_free_slot;
  struct {
    uint8_t first, end;
  } dirty_columns[SW_SPARSE_MAX_ROWS];
  bool is_out_of_memory; /* the map could not grow; sw_recover_sparse_map() clears it */
} SwSparseMap;

/* Returns the key coordinate of the tile of `level` that contains `position_m`, and the position of a tile's first
 * sample. */
uint32_t sw_get_sparse_coordinate(double position_m, uint32_t level);
double sw_get_sparse_position(uint32_t coordinate, uint32_t level);

/* Returns a tile with `key`, or null. */
SwSparseTile *sw_find_sparse_tile(const SwSparseMap *map, SwSparseKey key);

/* Adds a zeroed tile, even if one with `key` exists, and invalidates all pointers to other tiles. Returns null if the
 * map is full or out of memory. */
SwSparseTile *sw_add_sparse_tile(SwSparseMap *map, SwSparseKey key, const SwardAllocator *allocator);
void sw_remove_sparse_tile(SwSparseMap *map, SwSparseTile *tile);

/* Returns the tile in `slot`, which is below the capacity, or null if the slot is free or holds buckets. */
SwSparseTile *sw_get_sparse_tile(const SwSparseMap *map, uint32_t slot);

/* Schedules the upload of a tile that the caller changes. */
void sw_mark_sparse_tile_dirty(SwSparseMap *map, const SwSparseTile *tile);

/* Retries the allocation that failed in the last update, if any. Returns false if it fails again. */
[[nodiscard]] bool sw_recover_sparse_map(SwSparseMap *map, const SwardAllocator *allocator);

/* Shrinks a map that is mostly empty. */
void sw_trim_sparse_map(SwSparseMap *map, const SwardAllocator *allocator);

/* Uploads what changed, and returns the uniforms that describe addressing. The others are zero. */
SwardSparseMapUniforms sw_upload_sparse_map(SwSparseMap *map, SwardPoint eye, SwCommandRecorder *commands);

#endif
