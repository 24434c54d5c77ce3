/* Measurements of atlas cells, and the invariants of every atlas, imported or procedural. */
#ifndef SWARD_TESTS_SUPPORT_ATLAS_FIXTURES_H
#define SWARD_TESTS_SUPPORT_ATLAS_FIXTURES_H

#include "core/base/allocator.h"
#include "core/base/math.h"
#include "support/assertions.h"
#include "support/counting_allocator.h"
#include "sward/atlas.h"

#include <stdlib.h>

enum { ALPHA_THRESHOLD = 128 };

typedef struct Cell {
  const uint8_t *rgba;
  int width, height;
  size_t row_bytes;
} Cell;

/* The count, bounds, coverage and mean linear colour of the texels that pass the alpha test; y is from the bottom. */
typedef struct CellStats {
  int opaque_count, left, right, bottom, top;
  float cover, colour[3];
} CellStats;

static inline Cell get_cell(const SwardAtlas *atlas, uint32_t index, uint32_t level) {
  const SwardAtlasInfo *info = sward_atlas_info(atlas);
  const SwardImage mip = info->mips[level];
  const size_t width = mip.width / info->columns, height = mip.height / info->rows;
  const size_t first_texel = index / info->columns * height * mip.width + index % info->columns * width;
  return (Cell){mip.rgba + 4 * first_texel, (int)width, (int)height, (size_t)4 * mip.width};
}

static inline const uint8_t *get_texel(Cell cell, int x, int y) {
  return cell.rgba + (size_t)(cell.height - 1 - y) * cell.row_bytes + (size_t)4 * x;
}

static inline CellStats measure_cell(Cell cell) {
  CellStats stats = {.left = cell.width};
  for (int y = 0; y < cell.height; y++) {
    for (int x = 0; x < cell.width; x++) {
      const uint8_t *texel = get_texel(cell, x, y);
      if (texel[3] < ALPHA_THRESHOLD) continue;
      if (stats.opaque_count++ == 0) stats.bottom = y;
      if (x < stats.left) stats.left = x;
      if (x > stats.right) stats.right = x;
      stats.top = y;
      for (int c = 0; c < 3; c++) stats.colour[c] += sw_linear_from_srgb((float)texel[c] / 255.0f);
    }
  }
  for (int c = 0; c < 3; c++) stats.colour[c] /= sw_max((float)stats.opaque_count, 1.0f);
  stats.cover = (float)stats.opaque_count / (float)(cell.width * cell.height);
  return stats;
}

/* Returns the bilinearly filtered alpha at (u, v) in [0, 1], clamped to the cell. */
static inline float sample_alpha(Cell cell, float u, float v) {
  const float x = sw_clamp(u * (float)cell.width - 0.5f, 0.0f, (float)cell.width - 1.001f);
  const float y = sw_clamp(v * (float)cell.height - 0.5f, 0.0f, (float)cell.height - 1.001f);
  const uint8_t *lower = get_texel(cell, (int)x, (int)y), *upper = get_texel(cell, (int)x, (int)y + 1);
  const float fraction_x = x - floorf(x);
  return sw_mix(sw_mix(lower[3], lower[7], fraction_x), sw_mix(upper[3], upper[7], fraction_x), y - floorf(y)) / 255.0f;
}

static inline void assert_outline_encloses(const SwardOutline *outline, Cell cell) {
  const float tolerance = 1e-5f;
  assert_between(outline->top, 0.0, 1.0);
  for (int i = 0; i < 5; i++) {
    const float *sides = i < 2 ? outline->quad[i] : outline->strip[i - 2];
    assert_between(sides[0], 0.0, 1.0);
    assert_between(sides[1], sides[0] - tolerance, 1.0);
  }
  for (int y = 0; y <= 2 * cell.height; y++) {
    for (int x = 0; x <= 2 * cell.width; x++) {
      const float u = 0.5f * (float)x / (float)cell.width, v = 0.5f * (float)y / (float)cell.height;
      if (sample_alpha(cell, u, v) < 0.5f) continue;
      assert_between(v, 0.0, outline->top);
      const float t = v / outline->top, segment_t = t > 0.5f ? 2.0f * t - 1.0f : 2.0f * t;
      const float *lower = outline->strip[t > 0.5f], *upper = outline->strip[1 + (t > 0.5f)];
      assert_between(u, sw_mix(outline->quad[0][0], outline->quad[1][0], t) - tolerance,
                     sw_mix(outline->quad[0][1], outline->quad[1][1], t) + tolerance);
      assert_between(u, sw_mix(lower[0], upper[0], segment_t) - tolerance,
                     sw_mix(lower[1], upper[1], segment_t) + tolerance);
    }
  }
}

/* Asserts that each cell's coverage holds to the nearest texel in every mip, and that its outlines enclose it. */
static inline void assert_atlas_valid(const SwardAtlas *atlas) {
  const SwardAtlasInfo *info = sward_atlas_info(atlas);
  const Cell last = get_cell(atlas, 0, info->mip_count - 1);
  assert_int_equal(last.width < last.height ? last.width : last.height, 4);
  for (uint32_t i = 0; i < info->cell_count; i++) {
    assert_outline_encloses(&info->cells[i].outline, get_cell(atlas, i, 0));
    for (uint32_t level = 0; level < info->mip_count; level++) {
      const Cell cell = get_cell(atlas, i, level);
      const float expected_count = info->cells[i].cover * (float)(cell.width * cell.height);
      assert_between(measure_cell(cell).opaque_count,
                     expected_count > 0.0f ? sw_max(expected_count - 0.5f, 1.0f) : 0.0f,
                     expected_count > 0.0f ? sw_max(expected_count + 0.5f, 1.0f) : 0.0f);
    }
  }
}

/* Fails each allocation of `create` in turn, until it succeeds, and asserts that nothing leaks. */
static inline void assert_survives_failing_allocations(SwardAtlas *(*create)(const SwardAllocator *allocator)) {
  for (int allowed_count = 0; allowed_count < 100; allowed_count++) {
    AllocationCounter counter = {.remaining_count = allowed_count};
    SwardAtlas *atlas = create(COUNTING_ALLOCATOR(&counter));
    const bool is_created = atlas != nullptr;
    sward_atlas_destroy(atlas);
    assert_int_equal(counter.live_count, 0);
    assert_int_equal(is_created, counter.remaining_count >= 0);
    if (!is_created) continue;
    assert_true(allowed_count > 0);
    return;
  }
  fail_msg("%s", "creation still fails with 100 allocations allowed");
}

#endif
