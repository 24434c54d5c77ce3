/* Memory allocation through the host's SwardAllocator. */
#ifndef SWARD_CORE_BASE_ALLOCATOR_H
#define SWARD_CORE_BASE_ALLOCATOR_H

#include "sward/base.h"

/* Returns a copy of `allocator`, or one that calls malloc and free if it is null or lacks either callback. */
SwardAllocator sw_resolve_allocator(const SwardAllocator *allocator);

/* Returns `bytes` of zeroed memory, or null if the allocator fails. */
[[nodiscard]] void *sw_allocate(const SwardAllocator *allocator, size_t bytes);

/* Frees memory from sw_allocate(). `memory` may be null. */
void sw_release(const SwardAllocator *allocator, void *memory);

#endif
