/* The static exclusions of a field, with a spatial index. */
#ifndef SWARD_CORE_INTERACTION_EXCLUSION_STORE_H
#define SWARD_CORE_INTERACTION_EXCLUSION_STORE_H

#include "core/interaction/shape.h"

typedef struct SwExclusion {
  SwShape shape;
  uint32_t id;
  bool is_removed; /* its shape is freed, and the entry goes when the index is rebuilt */
} SwExclusion;

/* Valid when zeroed. */
typedef struct SwExclusionStore {
  SwExclusion *entries; /* in ascending order of id */
  uint32_t count, capacity, removed_count, last_id;
  SwShapeTree index; /* over the bounds of the first `index.count` entries; the others are searched linearly */
  SwardRect bounds;  /* contains every shape */
} SwExclusionStore;

typedef struct SwExclusionIterator {
  const SwExclusionStore *store;
  SwShapeIterator indexed;
  uint32_t next_unindexed;
} SwExclusionIterator;

/* Takes ownership of `shape`, and returns its id. Returns 0, and leaves `shape` to the caller, if an allocation fails.
 */
[[nodiscard]] uint32_t sw_add_exclusion(SwExclusionStore *store, const SwShape *shape, const SwardAllocator *allocator);

/* Returns the exclusion with `id`, or null. */
SwExclusion *sw_find_exclusion(const SwExclusionStore *store, uint32_t id);
void sw_remove_exclusion(SwExclusionStore *store, SwExclusion *exclusion, const SwardAllocator *allocator);
void sw_free_exclusions(SwExclusionStore *store, const SwardAllocator *allocator);

/* Rebuilds the index if more than a few entries have changed. If an allocation fails, searches are only slower. */
void sw_refresh_exclusion_index(SwExclusionStore *store, const SwardAllocator *allocator);

/* Iterates over the shapes whose bounds overlap `area`. The second function returns null after the last. */
void sw_start_exclusion_iterator(SwExclusionIterator *iterator, const SwExclusionStore *store, SwardRect area);
const SwShape *sw_get_next_exclusion(SwExclusionIterator *iterator);

/* Returns the signed distance to the nearest exclusion, clamped to ±`limit_m`. `point.y` matters only on a surface. */
float sw_get_exclusion_distance(const SwExclusionStore *store, SwardPoint point, bool is_on_surface, float limit_m);

#endif
