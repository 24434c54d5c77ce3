/* Decodes headerless heightmaps, as Unity, Unreal and World Machine save them. */
#ifndef SWARD_COMMON_RAW_HEIGHTMAP_H
#define SWARD_COMMON_RAW_HEIGHTMAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct RawLayout {
  uint32_t columns, rows;
  uint32_t sample_bytes; /* 1 or 2 for integers, 4 for floats */
  bool big_endian, is_signed;
} RawLayout;

/* Checks that `byte_count` bytes hold exactly the samples of `layout`, whose `sample_bytes` must be set. If its
 * `columns` is 0, the dimensions are first set to those of a square. The byte order is not changed. */
[[nodiscard]] bool raw_fit_dimensions(size_t byte_count, RawLayout *layout);

/* Completes `layout`, in which 0 means unknown, from a file's length and contents. Unknown dimensions are assumed to be
 * square, and the byte order is the one that gives the smoother terrain. Returns false if no layout fits. */
[[nodiscard]] bool raw_detect_layout(const uint8_t *bytes, size_t byte_count, RawLayout *layout);

/* Finds another layout of the same bytes in which the samples are much smoother than in `layout`. Its sample size is
 * the same unless `is_type_unknown`. */
[[nodiscard]] bool raw_find_smoother_layout(const uint8_t *bytes, const RawLayout *layout, bool is_type_unknown,
                                            RawLayout *out_layout);

/* Writes the `layout->columns` unscaled samples of `row` to `values`. `bytes` is the start of the first row. */
void raw_read_row(const uint8_t *bytes, const RawLayout *layout, uint32_t row, float *values);

#endif
