/* The help, usage errors, and the `render`, `looks` and `atlas` commands. */
#include "support/cli/process.h"

#include <math.h>
#include <sward/look.h>
#include <unistd.h>

TEST(test_help_lists_commands_options_and_examples) {
  assert_contains(RUN_SWARD("--help")->stdout_text, "atlas");
  assert_contains(RUN_SWARD("--version")->stdout_text, sward_version());
  assert_contains(RUN_SWARD("help", "info")->stdout_text, "--probe COL,ROW");
  const ProcessResult *result = RUN_SWARD("render", "-h");
  assert_contains(result->stdout_text, "--sun AZIMUTH,ELEVATION");
  assert_contains(result->stdout_text, "Examples:");
  assert_null(strstr(result->stdout_text, "--probe"));
}

TEST(test_usage_error_exits_with_status_2) {
  ASSERT_COMMAND_FAILS(2, "missing COMMAND", nullptr);
  ASSERT_COMMAND_FAILS(2, "\"draw\" is not a command", "draw");
  ASSERT_COMMAND_FAILS(2, "-o OUT.png", "render");
  ASSERT_COMMAND_FAILS(2, "TERRAIN", "info");
  ASSERT_COMMAND_FAILS(2, "unexpected argument \"b.tif\"", "info", "a.tif", "b.tif");
  ASSERT_COMMAND_FAILS(2, "unknown option --look; see `sward info --help`", "info", "a.tif", "--look", "blades");
  ASSERT_COMMAND_FAILS(2, "--look requires a value", "render", "--look", "--json");
  ASSERT_COMMAND_FAILS(2, "need a TERRAIN", "render", "--cell", "2", "-o", "out.png");
  static const char *const invalid_values[][2] = {
      {"--size", "0x10"},   {"--size", "64"},   {"--size", "6.5x4"},   {"--msaa", "2"},           {"--at", "1,2,3"},
      {"--eye", "nan"},     {"--eye", "1,7"},   {"--seed", "-1"},      {"--quality", "best"},     {"--sun", "0,91"},
      {"--set", "density"}, {"--time", "soon"}, {"--encoding", "rgb"}, {"--height-range", "5,5"}, {"--cell", "0"}};
  for (size_t i = 0; i < sizeof invalid_values / sizeof *invalid_values; i++)
    ASSERT_COMMAND_FAILS(2, invalid_values[i][0], "render", "a.tif", invalid_values[i][0], invalid_values[i][1], "-o",
                         "out.png");
}

TEST(test_render_without_plants_prints_a_note) {
  const ProcessResult *result =
      RUN_SWARD("render", "--size=32x32", "--msaa=1", "--set=layers.*.rules.splat=r", "-o", "bare.png");
  assert_contains(result->stderr_text, "no plant is visible");
  assert_contains(result->stderr_text, "layers.0.rules.splat is \"r\", but the ground has no splat map");
}

TEST(test_invalid_input_exits_with_status_1_and_preserves_the_output) {
  write_raster("existing.png", &(RasterFixture){.driver = "PNG", .type = GDT_Byte, .value = get_ramp_value});
  write_raster("copy.png", &(RasterFixture){.driver = "PNG", .type = GDT_Byte, .value = get_ramp_value});
  write_raster("voids.tif", &(RasterFixture){.nodata = &(double){0}});
  ASSERT_COMMAND_FAILS(1, "missing.tif: No such file", "render", "missing.tif", "-o", "existing.png");
  ASSERT_COMMAND_FAILS(1, "every sample is a void", "render", "voids.tif", "-o", "existing.png");
  ASSERT_COMMAND_FAILS(1, "outside the terrain", "render", "copy.png", "--at", "-9,0", "-o", "existing.png");
  ASSERT_COMMAND_FAILS(1, "wind.strength", "render", "--set", "wind.strenght=1", "-o", "existing.png");
  ASSERT_COMMAND_FAILS(1, "blades", "render", "--look", "blads", "-o", "existing.png");
  ASSERT_COMMAND_FAILS(1, "also an input", "render", "./existing.png", "-o", "existing.png");
  ASSERT_COMMAND_FAILS(1, "last sample is 15,11", "info", "copy.png", "--probe", "16,0");
  assert_true(are_images_equal("existing.png", "copy.png"));
}

TEST(test_output_is_checked_before_input_is_read) {
  ASSERT_COMMAND_FAILS(1, "cannot write missing/out.png", "render", "missing.tif", "-o", "missing/out.png");
  ASSERT_COMMAND_FAILS(1, "it is a directory", "atlas", "missing.png", "-o", ".");
}

TEST(test_looks_lists_presets_and_parameters) {
  assert_memory_equal(RUN_SWARD("looks")->stdout_text, sward_preset_name(0), strlen(sward_preset_name(0)));
  const ProcessResult *result = RUN_SWARD("looks", "--parameters");
  for (uint32_t i = 0; sward_param(i); i++) assert_contains(result->stdout_text, sward_param(i)->meaning);
  assert_contains(result->stdout_text, "| `form` | blades | tufts | cards | props | blades, tufts, cards, props |");
}

TEST(test_saved_look_renders_the_same_image_as_its_preset) {
  write_text("saved.json", RUN_SWARD("looks", "blades")->stdout_text);
  const ProcessResult *result = RUN_RENDER("--look", "blades", "-o", "named.png");
  assert_between(get_json_number(result, "plants"), 20, INFINITY);
  assert_near(get_json_number(result, "layerPlants.0"), get_json_number(result, "plants"), 0);
  RUN_RENDER("--look", "saved.json", "-o", "saved.png");
  assert_true(are_images_equal("named.png", "saved.png"));
  RUN_RENDER("--look", "saved.json", "--seed", "2", "-o", "saved.png");
  assert_false(are_images_equal("named.png", "saved.png"));

  Image image = read_image("named.png");
  assert_int_equal(image.width, 64);
  assert_int_equal(image.height, 36);
  int channel_sums[3] = {0};
  for (int i = 64 * 24 * 4; i < 64 * 36 * 4; i++)
    if (i % 4 < 3) channel_sums[i % 4] += image.rgba[i];
  assert_true(channel_sums[1] > channel_sums[0] && channel_sums[1] > channel_sums[2]);
  image_free(&image);
}

TEST(test_camera_and_mask_options_apply) {
  write_raster("slope.tif",
               &(RasterFixture){.value = get_ramp_value, .crs = "EPSG:32633", .transform = {5e5, 20, 0, 5e6, 0, -20}});
  write_raster("black.png", &(RasterFixture){.driver = "PNG", .type = GDT_Byte});
  const ProcessResult *result = RUN_RENDER("slope.tif", "--mask", "black.png", "--at", "-90,-70", "--eye", "3",
                                           "--heading", "-45", "--pitch=-20", "--fov", "30", "-o", "bare.png");
  assert_near(get_json_number(result, "plants"), 0, 0);
  assert_near(get_json_number(result, "camera.position.1"), get_ramp_value(3, 2, 0) + 3, 0.01);
  assert_near(get_json_number(result, "camera.at.1"), -70, 0);
  assert_near(get_json_number(result, "camera.heading"), -45, 0);
  assert_near(get_json_number(result, "camera.pitch"), -20, 0);
  assert_near(get_json_number(result, "camera.fov"), 30, 0);
}

static double get_red_stem_value(int column, int row, int band) {
  return column >= 5 && column < 11 && row >= 2 && (band == 0 || band == 3) ? 255 : 0;
}

TEST(test_atlas_is_built_from_cutouts_and_loaded_relative_to_its_look) {
  write_raster("a.png", &(RasterFixture){.driver = "PNG", .type = GDT_Byte, .bands = 4, .value = get_red_stem_value});
  write_raster("b.webp", &(RasterFixture){.driver = "WEBP", .type = GDT_Byte, .bands = 4, .value = get_red_stem_value});
  write_raster("grey.png", &(RasterFixture){.driver = "PNG", .type = GDT_Byte, .value = get_red_stem_value});
  write_raster("clear.png", &(RasterFixture){.driver = "PNG", .type = GDT_Byte, .bands = 4});
  ASSERT_COMMAND_FAILS(1, "clear.png", "atlas", "a.png", "clear.png", "-o", "none.png");
  assert_int_not_equal(access("none.png", F_OK), 0);

  assert_int_equal(VSIMkdir("art", 0700), 0);
  const ProcessResult *result =
      RUN_SWARD("atlas", "a.png", "b.webp", "grey.png", "a.png", "--cell-px=32", "--json", "-o", "art/red.png");
  assert_near(get_json_number(result, "width"), 64, 0);
  assert_near(get_json_number(result, "cells.1.cover"), get_json_number(result, "cells.0.cover"), 0.02);
  assert_near(get_json_number(result, "cells.2.cover"), get_json_number(result, "cells.0.cover"), 0.02);
  assert_between(get_json_number(result, "cells.1.colour.0"), 5 * get_json_number(result, "cells.1.colour.1"), 1);

  write_text("art/look.json", "{\"layers\": [{\"form\": \"cards\", \"density\": 20, \"reach\": 20,"
                              " \"atlas\": {\"name\": \"red.png\", \"columns\": 2, \"rows\": 2},"
                              " \"cells\": {\"green\": [0, 1], \"dry\": [0, 1]}}]}");
  RUN_RENDER("--look", "art/look.json", "--pitch=-30", "-o", "red.png");
  Image image = read_image("red.png");
  int red_pixel_count = 0;
  for (int i = 0; i < 64 * 36 * 4; i += 4) red_pixel_count += image.rgba[i] > 2.5 * image.rgba[i + 1];
  assert_between(red_pixel_count, 500, 64 * 36);
  image_free(&image);
  ASSERT_COMMAND_FAILS(1, "sward: missing.png: No such file", "render", "--look", "art/look.json", "--set",
                       "layers.0.atlas.name=missing.png", "-o", "red.png");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_help_lists_commands_options_and_examples),
      cmocka_unit_test(test_usage_error_exits_with_status_2),
      cmocka_unit_test(test_render_without_plants_prints_a_note),
      cmocka_unit_test(test_invalid_input_exits_with_status_1_and_preserves_the_output),
      cmocka_unit_test(test_output_is_checked_before_input_is_read),
      cmocka_unit_test(test_looks_lists_presets_and_parameters),
      cmocka_unit_test(test_saved_look_renders_the_same_image_as_its_preset),
      cmocka_unit_test(test_camera_and_mask_options_apply),
      cmocka_unit_test(test_atlas_is_built_from_cutouts_and_loaded_relative_to_its_look),
  };
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
