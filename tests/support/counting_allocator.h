/* An allocator that counts live allocations, and fails after a given number. */
#ifndef SWARD_TESTS_SUPPORT_COUNTING_ALLOCATOR_H
#define SWARD_TESTS_SUPPORT_COUNTING_ALLOCATOR_H

#include <stdlib.h>
#include <sward/base.h>

typedef struct AllocationCounter {
  int remaining_count; /* allocations that will succeed; negative once one has failed */
  int live_count;
} AllocationCounter;

static inline void *allocate_counted(void *user, size_t bytes) {
  AllocationCounter *counter = user;
  if (counter->remaining_count-- <= 0) return nullptr;
  counter->live_count++;
  return malloc(bytes);
}

static inline void release_counted(void *user, void *memory) {
  ((AllocationCounter *)user)->live_count--;
  free(memory);
}

#define COUNTING_ALLOCATOR(counter) (&(SwardAllocator){allocate_counted, release_counted, counter})

#endif
