/* Tests the layout detection of headerless heightmaps. */
#include "common/math.h"
#include "common/raw_heightmap.h"
#include "support/assertions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 32 };

static float get_hill_sample(uint32_t index, uint32_t sample_bytes) {
  const uint32_t column = index % SIDE, row = index / SIDE;
  const float fraction = 0.5f + 0.4f * sinf(0.2f * (float)column) * cosf(0.15f * (float)row);
  return sample_bytes == 4 ? fraction : floorf(fraction * (sample_bytes == 1 ? 255.0f : 65535.0f));
}

TEST(test_detects_sample_size_and_byte_order) {
  const RawLayout layouts[] = {{SIDE, SIDE, 1, false, false},
                               {SIDE, SIDE, 2, false, false},
                               {SIDE, SIDE, 2, true, false},
                               {SIDE, SIDE, 4, false, false},
                               {SIDE, SIDE, 4, true, false}};
  for (const RawLayout *expected = layouts; expected < layouts + ARRAY_LENGTH(layouts); expected++) {
    const uint32_t size = expected->sample_bytes;
    uint8_t bytes[SIDE * SIDE * 4];
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
      const float value = get_hill_sample(i, size);
      uint32_t bits = (uint32_t)value;
      if (size == 4) memcpy(&bits, &value, sizeof bits);
      for (uint32_t byte_index = 0; byte_index < size; byte_index++)
        bytes[i * size + (expected->big_endian ? size - 1 - byte_index : byte_index)] =
            (uint8_t)(bits >> 8 * byte_index);
    }
    RawLayout actual = {};
    assert_true(raw_detect_layout(bytes, (size_t)SIDE * SIDE * size, &actual));
    assert_int_equal(actual.columns, SIDE);
    assert_int_equal(actual.sample_bytes, size);
    assert_int_equal(actual.big_endian, expected->big_endian);
    float row[SIDE];
    raw_read_row(bytes, &actual, 7, row);
    assert_true(row[5] == get_hill_sample(7 * SIDE + 5, size));
  }
}

TEST(test_detected_layout_matches_byte_count) {
  uint32_t random_state = 1, accepted_count = 0;
  for (size_t size = 1; size <= 1000; size++) {
    uint8_t *bytes = malloc(size);
    assert_non_null(bytes);
    for (size_t i = 0; i < size; i++)
      bytes[i] = (uint8_t)((random_state = random_state * 1664525u + 1013904223u) >> 24);
    RawLayout layout = {};
    if (raw_detect_layout(bytes, size, &layout)) {
      assert_int_equal(layout.columns * layout.rows * layout.sample_bytes, size);
      float row[32];
      raw_read_row(bytes, &layout, layout.rows - 1, row);
      accepted_count++;
    }
    free(bytes);
  }
  assert_int_equal(accepted_count, 31 + 22); /* the square numbers up to 1000, and twice the squares */
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_detects_sample_size_and_byte_order),
      cmocka_unit_test(test_detected_layout_matches_byte_count),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
