/* Fuzzes raw heightmaps: a detected layout preserves the requested members and covers the file exactly.
 *
 * The input is one byte that selects the sample size, the requested columns and rows (4 bytes each), then the file. */
#include "common/raw_heightmap.h"
#include "fuzz/fuzz.h"

enum { HEADER_BYTES = 9 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < HEADER_BYTES) return 0;
  RawLayout requested = {.sample_bytes = (uint32_t[]){0, 1, 2, 4}[data[0] % 4]};
  memcpy(&requested.columns, data + 1, 4);
  memcpy(&requested.rows, data + 5, 4);
  RawLayout detected = requested;
  if (!raw_detect_layout(data + HEADER_BYTES, size - HEADER_BYTES, &detected)) {
    REQUIRE(detected.columns == requested.columns && detected.rows == requested.rows &&
            detected.sample_bytes == requested.sample_bytes);
    return 0;
  }
  REQUIRE(detected.columns > 0 &&
          (uint64_t)detected.columns * detected.rows * detected.sample_bytes == size - HEADER_BYTES);
  REQUIRE(requested.columns ? detected.columns == requested.columns && detected.rows == requested.rows
                            : detected.columns == detected.rows);
  REQUIRE(!requested.sample_bytes || detected.sample_bytes == requested.sample_bytes);
  float *values = malloc(detected.columns * sizeof *values);
  REQUIRE(values);
  for (uint32_t row = 0; row < detected.rows; row++) raw_read_row(data + HEADER_BYTES, &detected, row, values);
  free(values);
  return 0;
}
