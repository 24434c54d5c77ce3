#include "core/base/allocator.h"

#include <stdlib.h>
#include <string.h>

static void *allocate_with_malloc(void *, size_t bytes) { return malloc(bytes); }

static void release_with_free(void *, void *memory) { free(memory); }

SwardAllocator sw_resolve_allocator(const SwardAllocator *allocator) {
  if (allocator && allocator->allocate && allocator->release) return *allocator;
  return (SwardAllocator){.allocate = allocate_with_malloc, .release = release_with_free};
}

void *sw_allocate(const SwardAllocator *allocator, size_t bytes) {
  void *memory = allocator->allocate(allocator->user, bytes);
  return memory ? memset(memory, 0, bytes) : nullptr;
}

void sw_release(const SwardAllocator *allocator, void *memory) {
  if (memory) allocator->release(allocator->user, memory);
}
