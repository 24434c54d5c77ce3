#include "core/interaction/exclusion_store.h"

#include "core/base/allocator.h"
#include "core/base/math.h"
#include "core/base/rect.h"

#include <stdlib.h>
#include <string.h>

/* The index is rebuilt after this many changes at an update. Between updates it also waits for a fraction of the
 * entries to change, so that adding many in a row takes O(n log n) time. */
static constexpr uint32_t MAX_UNINDEXED_CHANGES = 32;
static constexpr uint32_t MAX_UNINDEXED_DIVISOR = 4;

static uint32_t get_change_count(const SwExclusionStore *store) {
  return store->count - store->index.count + store->removed_count;
}

static bool build_index(const SwExclusionStore *store, SwShapeTree *index, const SwardAllocator *allocator) {
  for (const SwExclusion *entry = store->entries; entry < store->entries + store->count; entry++) {
    if (entry->is_removed) continue;
    const SwardRect bounds = entry->shape.bounds;
    const SwVec2 min = {bounds.min_x_m, bounds.min_z_m}, max = {bounds.max_x_m, bounds.max_z_m};
    if (!sw_append_shape_primitive(index, min, max, max, allocator)) return false;
  }
  return sw_build_shape_tree(index, allocator);
}

void sw_refresh_exclusion_index(SwExclusionStore *store, const SwardAllocator *allocator) {
  if (get_change_count(store) <= MAX_UNINDEXED_CHANGES) return;
  SwShapeTree index = {};
  if (!build_index(store, &index, allocator)) {
    sw_free_shape_tree(&index, allocator);
    return;
  }
  sw_free_shape_tree(&store->index, allocator);
  store->index = index;
  uint32_t count = 0;
  for (uint32_t i = 0; i < store->count; i++) {
    if (!store->entries[i].is_removed) store->entries[count++] = store->entries[i];
  }
  store->count = count;
  store->removed_count = 0;
}

uint32_t sw_add_exclusion(SwExclusionStore *store, const SwShape *shape, const SwardAllocator *allocator) {
  if (get_change_count(store) > store->count / MAX_UNINDEXED_DIVISOR) sw_refresh_exclusion_index(store, allocator);
  if (store->last_id == UINT32_MAX || store->count > UINT32_MAX / 2 / sizeof(SwExclusion)) return 0;
  if (store->count == store->capacity) {
    const uint32_t capacity = store->capacity ? 2 * store->capacity : 16;
    SwExclusion *entries = sw_allocate(allocator, capacity * sizeof *entries);
    if (!entries) return 0;
    if (store->count) memcpy(entries, store->entries, store->count * sizeof *entries);
    sw_release(allocator, store->entries);
    store->entries = entries;
    store->capacity = capacity;
  }
  store->entries[store->count++] = (SwExclusion){.shape = *shape, .id = ++store->last_id};
  sw_expand_rect(&store->bounds, shape->bounds);
  return store->last_id;
}

static int compare_id(const void *id, const void *entry) {
  const uint32_t a = *(const uint32_t *)id, b = ((const SwExclusion *)entry)->id;
  return (a > b) - (a < b);
}

SwExclusion *sw_find_exclusion(const SwExclusionStore *store, uint32_t id) {
  SwExclusion *entry = store->count ? bsearch(&id, store->entries, store->count, sizeof *entry, compare_id) : nullptr;
  return entry && !entry->is_removed ? entry : nullptr;
}

void sw_remove_exclusion(SwExclusionStore *store, SwExclusion *exclusion, const SwardAllocator *allocator) {
  sw_free_shape(&exclusion->shape, allocator);
  exclusion->is_removed = true;
  if (++store->removed_count == store->count) sw_free_exclusions(store, allocator);
}

void sw_free_exclusions(SwExclusionStore *store, const SwardAllocator *allocator) {
  for (uint32_t i = 0; i < store->count; i++) sw_free_shape(&store->entries[i].shape, allocator);
  sw_free_shape_tree(&store->index, allocator);
  sw_release(allocator, store->entries);
  *store = (SwExclusionStore){.last_id = store->last_id};
}

void sw_start_exclusion_iterator(SwExclusionIterator *iterator, const SwExclusionStore *store, SwardRect area) {
  iterator->store = store;
  iterator->next_unindexed = store->index.count;
  sw_start_shape_iterator(&iterator->indexed, &store->index, area);
}

const SwShape *sw_get_next_exclusion(SwExclusionIterator *iterator) {
  const SwExclusionStore *store = iterator->store;
  for (;;) {
    const SwShapePrimitive *primitive = sw_get_next_shape_primitive(&iterator->indexed);
    if (!primitive && iterator->next_unindexed == store->count) return nullptr;
    const SwExclusion *entry = &store->entries[primitive ? primitive->append_index : iterator->next_unindexed++];
    if (!entry->is_removed && sw_rects_overlap(entry->shape.bounds, iterator->indexed.area)) return &entry->shape;
  }
}

float sw_get_exclusion_distance(const SwExclusionStore *store, SwardPoint point, bool is_on_surface, float limit_m) {
  SwExclusionIterator iterator;
  sw_start_exclusion_iterator(&iterator, store, sw_pad_rect((SwardRect){point.x, point.z, point.x, point.z}, limit_m));
  float distance_m = limit_m;
  for (const SwShape *shape; distance_m > -limit_m && (shape = sw_get_next_exclusion(&iterator));) {
    const float vertical_m = is_on_surface ? (float)fmax(shape->min_y_m - point.y, point.y - shape->max_y_m) : -limit_m;
    if (vertical_m < distance_m)
      distance_m = sw_min(distance_m, sw_max(sw_get_shape_distance(shape, point.x, point.z, limit_m), vertical_m));
  }
  return distance_m;
}
