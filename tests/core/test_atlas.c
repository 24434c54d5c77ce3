/* Atlases built from cutouts and loaded from a grid of cells. */
#include "support/atlas_fixtures.h"

#include <string.h>

static const uint8_t green[4] = {60, 140, 30, 255};
static const uint8_t red[4] = {200, 0, 0, 255};
static const uint8_t blue[4] = {0, 0, 200, 255};

static uint8_t pixels[512 * 512 * 4];

/* Returns a transparent black image. All images use the same buffer. */
static SwardImage make_blank_image(uint32_t width, uint32_t height) {
  memset(pixels, 0, sizeof pixels);
  return (SwardImage){pixels, width, height};
}

static void fill_rect(SwardImage image, int left, int top, int width, int height, const uint8_t rgba[4]) {
  for (int y = top; y < top + height; y++)
    for (int x = left; x < left + width; x++) memcpy(pixels + 4 * ((size_t)y * image.width + x), rgba, 4);
}

static SwardAtlas *build_atlas(SwardImage image, uint32_t cell_px, float luminance) {
  SwardAtlas *atlas = nullptr;
  assert_ok(
      sward_atlas_build(&image, 1, &(SwardAtlasOptions){.cell_px = cell_px, .luminance = luminance}, &atlas, nullptr));
  assert_atlas_valid(atlas);
  return atlas;
}

static SwardAtlas *load_atlas(SwardImage image, uint32_t columns, uint32_t rows) {
  SwardAtlas *atlas = nullptr;
  assert_ok(sward_atlas_load(&image, columns, rows, nullptr, &atlas, nullptr));
  assert_atlas_valid(atlas);
  return atlas;
}

static CellStats measure_cutout(SwardImage image, uint32_t cell_px, float luminance) {
  SwardAtlas *atlas = build_atlas(image, cell_px, luminance);
  const CellStats stats = measure_cell(get_cell(atlas, 0, 0));
  sward_atlas_destroy(atlas);
  return stats;
}

static void assert_uniform_colour(const SwardAtlas *atlas, uint32_t index, const uint8_t *rgb) {
  for (uint32_t level = 0; level < sward_atlas_info(atlas)->mip_count; level++) {
    const Cell cell = get_cell(atlas, index, level);
    for (int y = 0; y < cell.height; y++)
      for (int x = 0; x < cell.width; x++) assert_memory_equal(get_texel(cell, x, y), rgb, 3);
  }
}

TEST(test_cutout_is_trimmed_and_aligned_to_bottom_edge) {
  const SwardImage image = make_blank_image(300, 200);
  fill_rect(image, 30, 20, 50, 100, green);
  fill_rect(image, 290, 195, 3, 3, (uint8_t[]){255, 255, 255, 40});
  const CellStats tall = measure_cutout(image, 128, 0.0f);
  assert_int_equal(tall.bottom, 0);
  assert_int_equal(tall.top, 125);
  assert_int_equal(tall.right + 1 - tall.left, 63);
  assert_between(tall.left + tall.right, 126, 128);

  fill_rect(image, 30, 20, 200, 100, green);
  const CellStats wide = measure_cutout(image, 128, 0.0f);
  assert_int_equal(wide.bottom, 0);
  assert_int_equal(wide.top, 61);
  assert_int_equal(wide.left, 2);
  assert_int_equal(wide.right, 125);
}

TEST(test_one_pixel_wide_cutout_fills_a_cell) {
  SwardImage image = make_blank_image(1, 1);
  fill_rect(image, 0, 0, 1, 1, green);
  assert_int_equal(measure_cutout(image, 16, 0.18f).opaque_count, 14 * 14);
  image = make_blank_image(SWARD_MAX_CUTOUT_PX, 1);
  fill_rect(image, 0, 0, SWARD_MAX_CUTOUT_PX, 1, green);
  assert_int_equal(measure_cutout(image, 16, 0.18f).opaque_count, 14);
}

TEST(test_minification_averages_in_linear_colour) {
  const SwardImage image = make_blank_image(496, 496);
  fill_rect(image, 0, 0, 496, 496, (uint8_t[]){0, 0, 0, 255});
  for (int x = 0; x < 496; x += 2) fill_rect(image, x, 0, 1, 496, (uint8_t[]){255, 0, 0, 255});
  assert_between(measure_cutout(image, 64, 0.0f).colour[0], 0.49, 0.51);
}

TEST(test_minification_preserves_subtexel_coverage) {
  const SwardImage image = make_blank_image(497, 497);
  for (int x = 0; x < 497; x += 4) fill_rect(image, x, 0, 1, 497, green);
  assert_between(measure_cutout(image, 64, 0.0f).opaque_count / (62.0 * 62.0), 0.24, 0.26);
}

TEST(test_luminance_is_normalised) {
  const uint8_t colours[][4] = {{10, 30, 5, 255}, {200, 250, 150, 255}, {0, 0, 0, 255}};
  for (size_t i = 0; i < SW_COUNT(colours); i++) {
    const SwardImage image = make_blank_image(40, 40);
    fill_rect(image, 5, 5, 20, 30, colours[i]);
    const SwardAtlasOptions options = sward_atlas_options();
    SwardAtlas *atlas = build_atlas(image, options.cell_px, options.luminance);
    const CellStats stats = measure_cell(get_cell(atlas, 0, 0));
    assert_between(sw_luminance(stats.colour), 0.177, 0.183);
    for (int c = 0; c < 3; c++)
      assert_between(sward_atlas_info(atlas)->cells[0].colour[c] - stats.colour[c], -0.003, 0.003);
    sward_atlas_destroy(atlas);
  }
}

TEST(test_transparent_black_does_not_bleed) {
  const SwardImage image = make_blank_image(150, 150);
  for (int x = 0; x < 150; x += 13) fill_rect(image, x, x / 2, 3, 150 - x / 2, green);
  for (uint32_t cell_px = 32; cell_px <= 256; cell_px *= 8) {
    SwardAtlas *atlas = build_atlas(image, cell_px, 0.0f);
    assert_uniform_colour(atlas, 0, green);
    sward_atlas_destroy(atlas);
  }
}

TEST(test_low_alpha_black_fringe_does_not_bleed) {
  const SwardImage image = make_blank_image(64, 64);
  fill_rect(image, 10, 10, 40, 54, (uint8_t[]){0, 0, 0, 2});
  fill_rect(image, 16, 16, 32, 48, green);
  SwardAtlas *atlas = load_atlas(image, 1, 1);
  const Cell cell = get_cell(atlas, 0, 0);
  for (int x = 0; x < cell.width; x++) assert_between(get_texel(cell, x, 20)[1], green[1] - 1, green[1]);
  sward_atlas_destroy(atlas);
}

TEST(test_colour_is_dilated_into_transparent_texels) {
  const SwardImage image = make_blank_image(64, 64);
  fill_rect(image, 8, 0, 16, 64, blue);
  fill_rect(image, 24, 0, 8, 64, red);
  SwardAtlas *atlas = load_atlas(image, 1, 1);
  assert_memory_equal(get_texel(get_cell(atlas, 0, 0), 7, 30), blue, 3);
  assert_memory_equal(get_texel(get_cell(atlas, 0, 0), 32, 30), red, 3);
  sward_atlas_destroy(atlas);
}

TEST(test_opaque_greyscale_image_is_an_alpha_mask) {
  const SwardImage image = make_blank_image(64, 64);
  fill_rect(image, 0, 0, 64, 64, (uint8_t[]){0, 0, 0, 255});
  fill_rect(image, 16, 0, 16, 64, (uint8_t[]){255, 255, 255, 255});
  const CellStats built = measure_cutout(image, 64, 0.0f);
  assert_int_equal(built.opaque_count, 16 * 63);
  assert_between(sw_luminance(built.colour), 0.99, 1.01);
  SwardAtlas *atlas = load_atlas(image, 1, 1);
  assert_int_equal(measure_cell(get_cell(atlas, 0, 0)).opaque_count, 16 * 64);
  sward_atlas_destroy(atlas);

  fill_rect(image, 0, 0, 1, 1, red);
  assert_int_equal(measure_cutout(image, 64, 0.0f).opaque_count, 62 * 62);
}

TEST(test_cutouts_fill_a_square_grid_in_order) {
  const SwardImage cutouts[] = {{red, 1, 1}, {green, 1, 1}, {blue, 1, 1}, {red, 1, 1}, {green, 1, 1}};
  SwardAtlas *atlas = nullptr;
  assert_ok(sward_atlas_build(cutouts, 5, &(SwardAtlasOptions){.cell_px = 32}, &atlas, nullptr));
  const SwardAtlasInfo *info = sward_atlas_info(atlas);
  assert_int_equal(info->cell_count, 5);
  assert_int_equal(info->mips[0].width, 96);
  assert_int_equal(info->mips[0].height, 64);
  for (uint32_t i = 0; i < 5; i++) assert_uniform_colour(atlas, i, cutouts[i].rgba);
  assert_uniform_colour(atlas, 5, green);
  sward_atlas_destroy(atlas);
}

TEST(test_mips_do_not_bleed_between_cells) {
  const SwardImage image = make_blank_image(128, 128);
  fill_rect(image, 0, 0, 64, 64, red);
  fill_rect(image, 64, 0, 1, 64, blue);
  fill_rect(image, 0, 70, 64, 58, green);
  SwardAtlas *atlas = load_atlas(image, 2, 2);
  assert_uniform_colour(atlas, 0, red);
  assert_uniform_colour(atlas, 1, blue);
  assert_uniform_colour(atlas, 2, green);
  for (uint32_t level = 0; level < sward_atlas_info(atlas)->mip_count; level++) {
    assert_int_equal(measure_cell(get_cell(atlas, 3, level)).opaque_count, 0);
    const Cell cell = get_cell(atlas, 1, level);
    for (int y = 0; y < cell.height; y++)
      assert_true(get_texel(cell, 0, y)[3] == 0 || get_texel(cell, 0, y)[3] >= ALPHA_THRESHOLD);
  }
  sward_atlas_destroy(atlas);
}

TEST(test_outlines_are_tight) {
  const SwardImage image = make_blank_image(512, 256);
  for (int y = 0; y < 200; y++) {
    const int cone = 10 + y / 2, diamond = 10 + (y < 100 ? y : 199 - y);
    fill_rect(image, 128 - cone, 56 + y, 2 * cone, 1, green);
    fill_rect(image, 384 - diamond, 56 + y, 2 * diamond, 1, green);
  }
  SwardAtlas *atlas = load_atlas(image, 2, 1);
  for (int i = 0; i < 2; i++) {
    const SwardAtlasCell *cell = &sward_atlas_info(atlas)->cells[i];
    const float (*quad)[2] = cell->outline.quad, (*strip)[2] = cell->outline.strip;
    const float quad_width = (quad[0][1] - quad[0][0] + quad[1][1] - quad[1][0]) / 2;
    const float strip_width =
        (strip[0][1] - strip[0][0] + 2 * (strip[1][1] - strip[1][0]) + strip[2][1] - strip[2][0]) / 4;
    assert_between(strip_width * cell->outline.top / cell->cover, 1.0, 1.06);
    assert_between(quad_width * 256, i ? 218 : 119, i ? 222 : 124);
  }
  sward_atlas_destroy(atlas);
}

TEST(test_outlines_enclose_disconnected_texels) {
  uint32_t random_state = 1;
  for (int iteration = 0; iteration < 200; iteration++) {
    const SwardImage image = make_blank_image(32, 32);
    for (int i = 0; i <= iteration % 5; i++) {
      random_state = random_state * 1664525U + 1013904223U;
      fill_rect(image, (int)(random_state >> 27), (int)(random_state >> 22 & 31), 1, 1, green);
    }
    SwardAtlas *atlas = load_atlas(image, 1, 1);
    assert_int_equal(sward_atlas_info(atlas)->cell_count, 1);
    sward_atlas_destroy(atlas);
  }
}

TEST(test_power_of_two_grid_keeps_its_pixels) {
  const SwardImage image = make_blank_image(16, 16);
  for (int i = 0; i < 256; i++) fill_rect(image, i % 16, i / 16, 1, 1, (uint8_t[]){i, 255 - i, i * 7, i | 32});
  SwardAtlas *atlas = load_atlas(image, 1, 1);
  assert_memory_equal(sward_atlas_info(atlas)->mips[0].rgba, pixels, 1024);
  sward_atlas_destroy(atlas);
}

TEST(test_grid_is_resampled_and_drops_only_trailing_empty_cells) {
  const SwardImage image = make_blank_image(300, 100);
  fill_rect(image, 25, 0, 50, 50, red);
  fill_rect(image, 200, 25, 100, 25, blue);
  SwardAtlas *atlas = load_atlas(image, 3, 2);
  const SwardAtlasInfo *info = sward_atlas_info(atlas);
  assert_int_equal(info->mips[0].width, 3 * 128);
  assert_int_equal(info->mips[0].height, 2 * 64);
  assert_int_equal(info->cell_count, 3);
  assert_between(info->cells[0].cover, 0.49, 0.51);
  assert_between(info->cells[1].cover + info->cells[1].outline.top, 0.0, 0.0);
  assert_between(info->cells[2].cover, 0.49, 0.51);
  sward_atlas_destroy(atlas);
}

TEST(test_oversized_grid_is_reduced_to_the_limits) {
  const SwardImage image = make_blank_image(9000, 2);
  fill_rect(image, 0, 0, 9000, 2, green);
  SwardAtlas *atlas = load_atlas(image, 5, 1);
  assert_int_equal(sward_atlas_info(atlas)->mips[0].width, 5 * 512);
  assert_int_equal(sward_atlas_info(atlas)->mips[0].height, 4);
  sward_atlas_destroy(atlas);
}

#define assert_rejected(call, result, expected_message)                                                                \
  do {                                                                                                                 \
    SwardAtlas *atlas = nullptr;                                                                                       \
    SwardMessage error = {{0}};                                                                                        \
    assert_int_equal(call, result);                                                                                    \
    assert_null(atlas);                                                                                                \
    if (!strstr(error.text, expected_message))                                                                         \
      fail_msg("\"%s\" does not contain \"%s\"", error.text, expected_message);                                        \
  } while (0)

TEST(test_invalid_cutouts_are_rejected_by_name) {
  const SwardAtlasOptions options = sward_atlas_options();
  SwardImage cutouts[SWARD_MAX_ATLAS_CELLS + 1];
  for (size_t i = 0; i < SW_COUNT(cutouts); i++) cutouts[i] = (SwardImage){green, 1, 1};
  assert_rejected(sward_atlas_build(nullptr, 1, &options, &atlas, &error), SWARD_ERROR_NULL, "cutouts is null");
  assert_rejected(sward_atlas_build(cutouts, 1, nullptr, &atlas, &error), SWARD_ERROR_NULL, "options");
  assert_rejected(sward_atlas_build(cutouts, 1, &options, nullptr, &error), SWARD_ERROR_NULL, "atlas is null");
  assert_rejected(sward_atlas_build(cutouts, 0, &options, &atlas, &error), SWARD_ERROR_RANGE, "got 0");
  assert_rejected(sward_atlas_build(cutouts, 65, &options, &atlas, &error), SWARD_ERROR_LIMIT, "got 65");

  const SwardAtlasOptions invalid_options[] = {{.cell_px = 8}, {.cell_px = 100}, {.cell_px = 2048}};
  for (size_t i = 0; i < SW_COUNT(invalid_options); i++)
    assert_rejected(sward_atlas_build(cutouts, 1, &invalid_options[i], &atlas, &error), SWARD_ERROR_RANGE, "cell_px");
  const SwardAtlasOptions oversized = {.cell_px = 1024}, nan_luminance = {.cell_px = 16, .luminance = NAN};
  assert_rejected(sward_atlas_build(cutouts, 17, &oversized, &atlas, &error), SWARD_ERROR_LIMIT, "4096");
  assert_rejected(sward_atlas_build(cutouts, 1, &nan_luminance, &atlas, &error), SWARD_ERROR_RANGE, "luminance");

  cutouts[1] = make_blank_image(8, 8);
  assert_rejected(sward_atlas_build(cutouts, 2, &options, &atlas, &error), SWARD_ERROR_RANGE,
                  "sward_atlas_build: cutouts[1] is empty");
  cutouts[1].width = 0;
  assert_rejected(sward_atlas_build(cutouts, 2, &options, &atlas, &error), SWARD_ERROR_RANGE, "0 x 8");
  cutouts[1].width = SWARD_MAX_CUTOUT_PX + 1;
  assert_rejected(sward_atlas_build(cutouts, 2, &options, &atlas, &error), SWARD_ERROR_RANGE, "16385 x 8");
  cutouts[1] = (SwardImage){nullptr, 8, 8};
  assert_rejected(sward_atlas_build(cutouts, 2, &options, &atlas, &error), SWARD_ERROR_NULL, "cutouts[1].rgba");
}

TEST(test_invalid_grids_are_rejected_by_name) {
  const SwardImage image = make_blank_image(90, 90), no_pixels = {nullptr, 8, 8}, no_size = {pixels, 8, 0};
  assert_rejected(sward_atlas_load(nullptr, 1, 1, nullptr, &atlas, &error), SWARD_ERROR_NULL, "image");
  assert_rejected(sward_atlas_load(&image, 1, 1, nullptr, nullptr, &error), SWARD_ERROR_NULL, "atlas is null");
  assert_rejected(sward_atlas_load(&no_pixels, 1, 1, nullptr, &atlas, &error), SWARD_ERROR_NULL,
                  "sward_atlas_load: image.rgba");
  assert_rejected(sward_atlas_load(&no_size, 1, 1, nullptr, &atlas, &error), SWARD_ERROR_RANGE, "8 x 0");
  assert_rejected(sward_atlas_load(&image, 0, 1, nullptr, &atlas, &error), SWARD_ERROR_RANGE, "0 x 1");
  assert_rejected(sward_atlas_load(&image, 9, 9, nullptr, &atlas, &error), SWARD_ERROR_LIMIT, "9 x 9");
  assert_rejected(sward_atlas_load(&image, 65536, 65536, nullptr, &atlas, &error), SWARD_ERROR_LIMIT, "65536");
  assert_rejected(sward_atlas_load(&image, 4, 3, nullptr, &atlas, &error), SWARD_ERROR_RANGE, "divide");
  assert_rejected(sward_atlas_load(&image, 3, 3, nullptr, &atlas, &error), SWARD_ERROR_RANGE, "empty");
  assert_null(sward_atlas_info(nullptr));
}

static SwardAtlas *try_build(const SwardAllocator *allocator) {
  SwardAtlas *atlas = nullptr;
  const SwardAtlasOptions options = {.allocator = *allocator, .cell_px = 16};
  const SwardResult result = sward_atlas_build(&(SwardImage){green, 1, 1}, 1, &options, &atlas, nullptr);
  assert_int_equal(result, atlas ? SWARD_OK : SWARD_ERROR_MEMORY);
  return atlas;
}

static SwardAtlas *try_load(const SwardAllocator *allocator) {
  SwardAtlas *atlas = nullptr;
  const SwardResult result = sward_atlas_load(&(SwardImage){green, 1, 1}, 1, 1, allocator, &atlas, nullptr);
  assert_int_equal(result, atlas ? SWARD_OK : SWARD_ERROR_MEMORY);
  return atlas;
}

TEST(test_allocation_failure_does_not_leak) {
  assert_survives_failing_allocations(try_build);
  assert_survives_failing_allocations(try_load);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_cutout_is_trimmed_and_aligned_to_bottom_edge),
      cmocka_unit_test(test_one_pixel_wide_cutout_fills_a_cell),
      cmocka_unit_test(test_minification_averages_in_linear_colour),
      cmocka_unit_test(test_minification_preserves_subtexel_coverage),
      cmocka_unit_test(test_luminance_is_normalised),
      cmocka_unit_test(test_transparent_black_does_not_bleed),
      cmocka_unit_test(test_low_alpha_black_fringe_does_not_bleed),
      cmocka_unit_test(test_colour_is_dilated_into_transparent_texels),
      cmocka_unit_test(test_opaque_greyscale_image_is_an_alpha_mask),
      cmocka_unit_test(test_cutouts_fill_a_square_grid_in_order),
      cmocka_unit_test(test_mips_do_not_bleed_between_cells),
      cmocka_unit_test(test_outlines_are_tight),
      cmocka_unit_test(test_outlines_enclose_disconnected_texels),
      cmocka_unit_test(test_power_of_two_grid_keeps_its_pixels),
      cmocka_unit_test(test_grid_is_resampled_and_drops_only_trailing_empty_cells),
      cmocka_unit_test(test_oversized_grid_is_reduced_to_the_limits),
      cmocka_unit_test(test_invalid_cutouts_are_rejected_by_name),
      cmocka_unit_test(test_invalid_grids_are_rejected_by_name),
      cmocka_unit_test(test_allocation_failure_does_not_leak),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
