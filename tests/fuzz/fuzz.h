/* libFuzzer's entry point, and helpers for the fuzz targets. */
#ifndef SWARD_TESTS_FUZZ_H
#define SWARD_TESTS_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts, so that libFuzzer saves the input, unless `condition` is true. */
#define REQUIRE(condition)                                                                                             \
  do {                                                                                                                 \
    if (!(condition)) {                                                                                                \
      (void)fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition);                                   \
      abort();                                                                                                         \
    }                                                                                                                  \
  } while (0)

/* Returns a heap copy of `data` followed by exactly `padding_bytes` zeros, so that ASan detects a read beyond them. */
static inline void *copy_of(const uint8_t *data, size_t size, size_t padding_bytes) {
  void *copy = calloc(size + padding_bytes, 1);
  REQUIRE(copy);
  return memcpy(copy, data, size);
}

#endif
