/* The built-in atlases. */
#include "core/builtin/atlases.h"
#include "support/atlas_fixtures.h"

#include <string.h>

/* The alpha coverage of the cards and tufts in the benchmark's baselines. */
constexpr double BASELINE_CARD_COVER = 0.465;
constexpr double BASELINE_TUFT_COVER = 0.275;

enum { CARDS, TUFTS, FLOWERS, ATLAS_COUNT };

static const SwTuftShape default_shape = {
    .blade_count = 22, .root_half_width = 0.0145f, .width_jitter = 0.25f, .taper = 0.7f};
static SwardAtlas *atlases[ATLAS_COUNT];

static SwardAtlas *generate_default_tufts(const SwardAllocator *allocator) {
  return sw_generate_tuft_atlas(allocator, default_shape);
}

static SwardAtlas *(*const generators[ATLAS_COUNT])(const SwardAllocator *) = {
    sw_generate_card_atlas, generate_default_tufts, sw_generate_flower_atlas};

static int generate_atlases([[maybe_unused]] void **state) {
  const SwardAllocator allocator = sw_resolve_allocator(nullptr);
  for (int atlas_index = 0; atlas_index < ATLAS_COUNT; atlas_index++)
    atlases[atlas_index] = generators[atlas_index](&allocator);
  return !(atlases[CARDS] && atlases[TUFTS] && atlases[FLOWERS]);
}

static int destroy_atlases([[maybe_unused]] void **state) {
  for (int atlas_index = 0; atlas_index < ATLAS_COUNT; atlas_index++) sward_atlas_destroy(atlases[atlas_index]);
  return 0;
}

/* Returns the fraction of the cell that is opaque and close to the colour `srgb`. */
static float measure_colour_coverage(Cell cell, const uint8_t srgb[3]) {
  int count = 0;
  for (int y = 0; y < cell.height; y++) {
    for (int x = 0; x < cell.width; x++) {
      const uint8_t *texel = get_texel(cell, x, y);
      count += texel[3] >= ALPHA_THRESHOLD &&
               abs(texel[0] - srgb[0]) + abs(texel[1] - srgb[1]) + abs(texel[2] - srgb[2]) < 90;
    }
  }
  return (float)count / (float)(cell.width * cell.height);
}

TEST(test_cells_are_valid_rooted_and_inside_their_margins) {
  const uint32_t cell_counts[ATLAS_COUNT] = {16, 4, 8};
  for (int atlas_index = 0; atlas_index < ATLAS_COUNT; atlas_index++) {
    const SwardAtlasInfo *info = sward_atlas_info(atlases[atlas_index]);
    assert_int_equal(info->cell_count, cell_counts[atlas_index]);
    assert_int_equal(info->mips[0].width, 1024);
    assert_int_equal(info->mips[0].height, 64 * cell_counts[atlas_index]);
    assert_atlas_valid(atlases[atlas_index]);
    for (uint32_t i = 0; i < info->cell_count; i++) {
      const CellStats stats = measure_cell(get_cell(atlases[atlas_index], i, 0));
      assert_int_equal(stats.bottom, 0);
      assert_between(stats.top, 220, 253);
      assert_true(stats.left >= 2 && stats.right <= 253);
    }
  }
}

TEST(test_coverage_is_preserved_under_bilinear_filtering) {
  const int samples_per_axis = 100;
  for (int atlas_index = 0; atlas_index < ATLAS_COUNT; atlas_index++) {
    const SwardAtlasInfo *info = sward_atlas_info(atlases[atlas_index]);
    for (uint32_t level = 0; level < info->mip_count; level++) {
      float ratio = 0.0f;
      for (uint32_t i = 0; i < info->cell_count; i++) {
        const Cell cell = get_cell(atlases[atlas_index], i, level);
        int passing_count = 0;
        for (int y = 0; y < samples_per_axis; y++)
          for (int x = 0; x < samples_per_axis; x++)
            passing_count +=
                sample_alpha(cell, ((float)x + 0.5f) / samples_per_axis, ((float)y + 0.5f) / samples_per_axis) >= 0.5f;
        ratio += (float)passing_count / (float)(samples_per_axis * samples_per_axis * info->cell_count) /
                 info->cells[i].cover;
      }
      const float tolerance = level <= 4 ? 0.08f : 0.25f;
      assert_between(ratio, 1.0f - tolerance, 1.0f + tolerance);
    }
  }
}

TEST(test_cards_have_expected_coverage_and_luminance) {
  for (uint32_t i = 0; i < 16; i++) {
    const CellStats stats = measure_cell(get_cell(atlases[CARDS], i, 0));
    const bool is_dry = i >= 8 && i < 14;
    assert_between(stats.cover, BASELINE_CARD_COVER, 0.56);
    assert_between(stats.right - stats.left, 225, 252);
    assert_between(sw_luminance(stats.colour) / (is_dry ? 0.21 : 0.18), 0.97, 1.03);
    assert_between(stats.colour[0] / stats.colour[1], is_dry ? 0.95 : 0.45, is_dry ? 1.4 : 0.85);
  }
}

TEST(test_only_the_flower_card_has_white_texels) {
  for (uint32_t i = 0; i < 15; i++) {
    const float white = measure_colour_coverage(get_cell(atlases[CARDS], i, 0), (uint8_t[]){235, 235, 235});
    assert_between(white, i == 14 ? 0.005 : 0.0, i == 14 ? 0.05 : 0.0005);
  }
}

TEST(test_tufts_are_near_white_with_contrast_between_blades) {
  float cover = 0.0f;
  for (uint32_t i = 0; i < 4; i++) {
    const Cell cell = get_cell(atlases[TUFTS], i, 0);
    const CellStats stats = measure_cell(cell);
    cover += stats.cover / 4;
    for (int c = 0; c < 3; c++) assert_between(stats.colour[c], 0.78, 0.82);
    float min_value = 255.0f, max_value = 0.0f;
    for (int x = 0; x < cell.width; x++) {
      const uint8_t *texel = get_texel(cell, x, 80);
      if (texel[3] < ALPHA_THRESHOLD) continue;
      min_value = sw_min(min_value, texel[0]);
      max_value = sw_max(max_value, texel[0]);
    }
    assert_between(max_value - min_value, 25, 90);
  }
  assert_between(cover, BASELINE_TUFT_COVER, 0.33);
}

static float measure_tuft_coverage(SwTuftShape shape) {
  const SwardAllocator allocator = sw_resolve_allocator(nullptr);
  SwardAtlas *atlas = sw_generate_tuft_atlas(&allocator, shape);
  assert_atlas_valid(atlas);
  const float cover = sward_atlas_info(atlas)->cells[0].cover;
  sward_atlas_destroy(atlas);
  return cover;
}

TEST(test_each_tuft_parameter_changes_coverage) {
  const float default_coverage = measure_tuft_coverage(default_shape);
  assert_true(measure_tuft_coverage((SwTuftShape){40, 0.0145f, 0.25f, 0.7f}) > 1.2f * default_coverage);
  assert_true(measure_tuft_coverage((SwTuftShape){22, 0.025f, 0.25f, 0.7f}) > 1.2f * default_coverage);
  assert_true(measure_tuft_coverage((SwTuftShape){22, 0.0145f, 0.25f, 0.3f}) < 0.8f * default_coverage);
  assert_true(measure_tuft_coverage((SwTuftShape){22, 0.0145f, 0.9f, 0.7f}) != default_coverage);
  assert_between(measure_tuft_coverage((SwTuftShape){4, 0.0f, 0.0f, 0.0f}), 0.005, 0.03);
  assert_between(measure_tuft_coverage((SwTuftShape){64, 0.2f, 1.0f, 1.0f}), 0.7, 1.0);
}

TEST(test_flower_heads_keep_their_colour_in_mips) {
  const uint8_t head_colours[8][3] = {{220, 220, 205}, {220, 190, 30}, {175, 85, 145},  {75, 100, 205},
                                      {185, 45, 25},   {150, 95, 145}, {185, 170, 140}, {190, 160, 100}};
  for (uint32_t i = 0; i < 8; i++) {
    const float base_coverage = measure_colour_coverage(get_cell(atlases[FLOWERS], i, 0), head_colours[i]);
    assert_between(base_coverage, 0.025, 0.15);
    for (uint32_t level = 1; level <= 5; level++)
      assert_between(measure_colour_coverage(get_cell(atlases[FLOWERS], i, level), head_colours[i]) / base_coverage,
                     0.7, 2.2);
  }
}

TEST(test_generation_is_deterministic) {
  const SwardAllocator allocator = sw_resolve_allocator(nullptr);
  for (int atlas_index = 0; atlas_index < ATLAS_COUNT; atlas_index++) {
    SwardAtlas *regenerated = generators[atlas_index](&allocator);
    const SwardAtlasInfo *first = sward_atlas_info(atlases[atlas_index]), *second = sward_atlas_info(regenerated);
    for (uint32_t level = 0; level < first->mip_count; level++) {
      const SwardImage mip = first->mips[level];
      assert_int_equal(memcmp(mip.rgba, second->mips[level].rgba, (size_t)4 * mip.width * mip.height), 0);
    }
    sward_atlas_destroy(regenerated);
  }
}

TEST(test_allocation_failure_does_not_leak) {
  for (int atlas_index = 0; atlas_index < ATLAS_COUNT; atlas_index++)
    assert_survives_failing_allocations(generators[atlas_index]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_cells_are_valid_rooted_and_inside_their_margins),
      cmocka_unit_test(test_coverage_is_preserved_under_bilinear_filtering),
      cmocka_unit_test(test_cards_have_expected_coverage_and_luminance),
      cmocka_unit_test(test_only_the_flower_card_has_white_texels),
      cmocka_unit_test(test_tufts_are_near_white_with_contrast_between_blades),
      cmocka_unit_test(test_each_tuft_parameter_changes_coverage),
      cmocka_unit_test(test_flower_heads_keep_their_colour_in_mips),
      cmocka_unit_test(test_generation_is_deterministic),
      cmocka_unit_test(test_allocation_failure_does_not_leak),
  };
  return cmocka_run_group_tests(tests, generate_atlases, destroy_atlases);
}
