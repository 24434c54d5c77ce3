/* Tests TGA, DDS, BMP and HDR images, ambiguous raw files, and atlases with a separate alpha or a recorded grid. */
#include "common/math.h"
#include "io/log.h"
#include "io/raster/image.h"
#include "support/cli/process.h"

#include <math.h>
#include <stdlib.h>

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})
#define TGA_HEADER(type, bits, descriptor) 0, 0, type, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, bits, descriptor

static Image decode_image(const char *path, const uint8_t *bytes, size_t size) {
  write_bytes(path, bytes, size);
  return read_image(path);
}

static void assert_pixels(Image image, const uint8_t *expected, size_t size) {
  assert_memory_equal(image.rgba, expected, size);
  image_free(&image);
}

static void assert_rejected(const char *path, const char *expected_message) {
  Image image;
  log_set_errors_suppressed(true);
  assert_false(image_read(path, 4096, &image));
  log_set_errors_suppressed(false);
  assert_contains(log_get_last_error(), expected_message);
}

/* `format` is the flags, the four-character code, the bit count and four masks. The image has 4 x 4 pixels. */
static void write_dds(const uint32_t format[7], const uint8_t *data, size_t size) {
  uint32_t words[64] = {[1] = 124, [3] = 4, [4] = 4, [19] = 32};
  memcpy(words, "DDS ", 4);
  memcpy(words + 20, format, 7 * sizeof *format);
  memcpy(words + 32, data, size);
  write_bytes("a.dds", words, 128 + size);
}

static void write_four_cc_dds(const char code[4], const uint8_t *data, size_t size) {
  uint32_t format[7] = {4};
  memcpy(format + 1, code, 4);
  write_dds(format, data, size);
}

TEST(test_reads_tga) {
  assert_pixels(decode_image("a.tga", BYTES(TGA_HEADER(2, 32, 8), 1, 2, 3, 4, 5, 6, 7, 8)),
                BYTES(3, 2, 1, 4, 7, 6, 5, 8));
  assert_pixels(decode_image("a.tga", BYTES(TGA_HEADER(10, 24, 0), 0x81, 1, 2, 3)), BYTES(3, 2, 1, 255, 3, 2, 1, 255));
  assert_pixels(decode_image("a.tga", BYTES(TGA_HEADER(3, 8, 0x10), 1, 2)), BYTES(2, 2, 2, 255, 1, 1, 1, 255));
  assert_pixels(decode_image("a.tga", BYTES(TGA_HEADER(2, 32, 0), 1, 2, 3, 0, 5, 6, 7, 0)), BYTES(3, 2, 1, 255));
  write_bytes("a.tga", BYTES(TGA_HEADER(2, 32, 8), 1, 2, 3, 4, 5));
  assert_rejected("a.tga", "truncated");
}

TEST(test_reads_dds) {
  write_four_cc_dds("DXT1", BYTES(0x1f, 0, 0, 0xf8, 0x34, 0, 0, 0));
  assert_pixels(read_image("a.dds"), BYTES(0, 0, 255, 255, 255, 0, 0, 255, 0, 0, 0, 0));
  write_four_cc_dds("DXT5", BYTES(200, 10, 8, 0, 0, 0, 0, 0, 0xe0, 0x07, 0, 0, 0, 0, 0, 0));
  assert_pixels(read_image("a.dds"), BYTES(0, 255, 0, 200, 0, 255, 0, 10));
  write_four_cc_dds("DX10", BYTES(80, [20] = 200, 10, 8, 0, 0, 0, 0, 0));
  assert_pixels(read_image("a.dds"), BYTES(200, 200, 200, 255, 10, 10, 10, 255));
  write_dds((uint32_t[7]){0x41, 0, 32, 0xff0000, 0xff00, 0xff, 0xff000000}, BYTES(1, 2, 3, 4, [63] = 0));
  assert_pixels(read_image("a.dds"), BYTES(3, 2, 1, 4));
  write_dds((uint32_t[7]){0x20000, 0, 16, 0xffff}, BYTES(0x39, 0x30, [31] = 0));
  assert_near(get_json_number(RUN_SWARD("info", "a.dds", "--json"), "max"), 12345, 0);
  write_four_cc_dds("DX10", BYTES(98, [35] = 0));
  assert_rejected("a.dds", "BC7 is not supported");
  write_four_cc_dds("DXT5", BYTES([7] = 0));
  assert_rejected("a.dds", "truncated");
}

TEST(test_reads_bmp) {
  write_raster("a.bmp", &(RasterFixture){.driver = "BMP", .value = get_ramp_value, .bands = 3, .type = GDT_Byte});
  assert_pixels(read_image("a.bmp"), BYTES(10, 10, 10, 255, 11, 11, 11, 255));
  /* One row of 3 pixels with a version 4 header, run-length encoded with its padding, as ImageMagick writes it. */
  const Image image = decode_image(
      "a.bmp",
      BYTES(
          'B', 'M',
          138, [10] = 130, [14] = 108, [18] = 3, [22] = 1, [26] = 1, [28] = 8, [30] = 1, [34] = 8, [46] = 2, [126] = 1,
          2, 3, 0, 3, 1, 1, 0, 0, 0, 0, 1));
  assert_int_equal(image.width, 3);
  assert_pixels(image, BYTES(3, 2, 1, 255, 3, 2, 1, 255, 3, 2, 1, 255));
}

TEST(test_reads_radiance_hdr) {
  static const char file[] =
      "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08\x88\xc8\x88\xc8\x88\xc8\x88\x88";
  write_bytes("a.hdr", file, sizeof file - 1);
  assert_near(get_json_number(RUN_SWARD("info", "a.hdr", "--json"), "max"), 200, 0.5);
  write_bytes("a.hdr", file, sizeof file - 5);
  assert_rejected("a.hdr", "truncated");
}

TEST(test_reports_layout_of_raw_file) {
  enum { COLUMNS = 256, ROWS = 64 };
  static uint16_t samples[ROWS][COLUMNS];
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++)
      samples[row][column] = (uint16_t)(30000 + 25000 * sin(column / 50.0 + row / 40.0));
  write_bytes("wide.raw", samples, sizeof samples);
  ASSERT_COMMAND_FAILS(1, "much smoother as --raw-size 256x64 --raw-type u16", "info", "wide.raw");
  assert_contains(RUN_SWARD("info", "wide.raw", "--raw-size=128x128")->stderr_text, "--raw-type u16");
  write_bytes("half.raw", samples, sizeof samples / 2);
  ASSERT_COMMAND_FAILS(1, "could be --raw-size 128x128 --raw-type u8", "info", "half.raw");
  const ProcessResult *result =
      RUN_SWARD("info", "wide.raw", "--raw-size=256x64", "--raw-type=i16", "--probe=70,0", "--json");
  assert_near(get_json_number(result, "probes.0"), (int16_t)samples[0][70], 0);
}

static double get_green(int, int, int band) { return band == 1 ? 200 : 20; }
static double get_triangle(int column, int row, int) { return column <= row ? 255 : 0; }

TEST(test_cutout_takes_alpha_from_second_image) {
  write_raster(
      "colour.png",
      &(RasterFixture){.driver = "PNG", .value = get_green, .bands = 3, .columns = 64, .rows = 48, .type = GDT_Byte});
  write_raster("alpha.png", &(RasterFixture){.driver = "PNG", .value = get_triangle, .type = GDT_Byte});
  ASSERT_COMMAND_FAILS(1, "colour.png has no transparency", "atlas", "colour.png", "-o", "out.png");
  ASSERT_COMMAND_FAILS(1, "also an input", "atlas", "colour.png", "--alpha=alpha.png", "-o", "alpha.png");
  ASSERT_COMMAND_FAILS(2, "once for each", "atlas", "colour.png", "colour.png", "--alpha=alpha.png", "-o", "out.png");
  const ProcessResult *result = RUN_SWARD("atlas", "colour.png", "--alpha=alpha.png", "--json", "-o", "out.png");
  assert_near(get_json_number(result, "cells.0.cover"), 0.52, 0.03);
  assert_true(get_json_number(result, "cells.0.colour.1") > 10 * get_json_number(result, "cells.0.colour.0"));
}

TEST(test_look_uses_grid_that_atlas_records) {
  write_raster("plant.png", &(RasterFixture){.driver = "PNG", .value = get_triangle, .type = GDT_Byte});
  RUN_SWARD("atlas", "plant.png", "plant.png", "plant.png", "--cell-px=32", "-o", "sheet.png");
  write_text("look.json", "{\"layers\": [{\"form\": \"cards\", \"reach\": 10, \"atlas\": {\"name\": \"sheet.png\"}}]}");
  RUN_RENDER("--look=look.json", "--pitch=-30", "-o", "recorded.png");
  RUN_RENDER("--look=look.json", "--pitch=-30", "--set=layers.0.atlas.columns=2", "--set=layers.0.atlas.rows=2", "-o",
             "given.png");
  assert_true(are_images_equal("recorded.png", "given.png"));
}

TEST(test_looks_command_names_cause) {
  const char *const cases[][2] = {
      {"{\"layers\": [{\"form\": \"props\", \"mesh\": {\"name\": \"oak\"}}]}", "\"oak\" is neither"},
      {"{\n// calm\n}", "line 2, column 1: JSON does not allow comments"},
      {"{\"version\": 1 /* a */}", "does not allow comments"},
      {"{\"version\": 1,\n}", "trailing comma"},
      {"{\"layers\": [{\"form\": \"blades\"}, ]}", "trailing comma"}};
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
    write_text("look.json", cases[i][0]);
    ASSERT_COMMAND_FAILS(1, cases[i][1], "looks", "look.json");
  }
  ASSERT_COMMAND_FAILS(1, "a model is a glTF (.gltf, .glb), OBJ or FBX file", "info", "look.json");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_reads_tga),
      cmocka_unit_test(test_reads_dds),
      cmocka_unit_test(test_reads_bmp),
      cmocka_unit_test(test_reads_radiance_hdr),
      cmocka_unit_test(test_reports_layout_of_raw_file),
      cmocka_unit_test(test_cutout_takes_alpha_from_second_image),
      cmocka_unit_test(test_look_uses_grid_that_atlas_records),
      cmocka_unit_test(test_looks_command_names_cause),
  };
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
