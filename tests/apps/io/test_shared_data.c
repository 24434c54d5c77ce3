/* Tests third-party files. Skipped if SWARD_SHARED_DATA does not exist. */
#include "io/raster/image.h"
#include "support/cli/process.h"

#include <glob.h>
#include <math.h>
#include <png.h>
#include <unistd.h>

static void skip_without_shared_data(void) {
  if (access(SWARD_SHARED_DATA, R_OK) != 0) skip();
}

static double get_number_member(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

static void assert_cell_size(const ProcessResult *result, const json_t *expected) {
  const json_t *cell = json_object_get(expected, "cell_size");
  if (json_is_null(cell)) {
    assert_true(isnan(get_json_number(result, "cellMetres")));
    return;
  }
  const json_t *ground_cell = json_object_get(expected, "approx_ground_cell_m");
  for (size_t i = 0; i < 2; i++) {
    const double cell_m = json_number_value(json_array_get(ground_cell ? ground_cell : cell, i));
    assert_near(get_json_number(result, i ? "cellMetres.1" : "cellMetres.0"), cell_m, ground_cell ? 0.2 : 1e-9);
  }
}

static void check_heightmap(const char *name, const json_t *expected) {
  enum { PROBE_COUNT = 5 };
  char path[4096], probe_arguments[PROBE_COUNT][48];
  (void)snprintf(path, sizeof path, SWARD_SHARED_DATA "/heightmaps/%s", name);
  const json_t *probes = json_object_get(expected, "probes");
  for (size_t i = 0; i < PROBE_COUNT; i++)
    (void)snprintf(probe_arguments[i], sizeof probe_arguments[i], "--probe=%g,%g",
                   get_number_member(json_array_get(probes, i), "col"),
                   get_number_member(json_array_get(probes, i), "row"));
  const char *encoding = strstr(name, "terrarium")     ? "--encoding=terrarium"
                         : strstr(name, "terrain_rgb") ? "--encoding=terrain-rgb"
                                                       : nullptr;
  const ProcessResult *result = RUN_SWARD("info", path, "--json", probe_arguments[0], probe_arguments[1],
                                          probe_arguments[2], probe_arguments[3], probe_arguments[4], encoding);
  const char *const keys[] = {"width", "height", "min", "max"};
  for (size_t i = 0; i < 4; i++)
    assert_near(get_json_number(result, keys[i]), get_number_member(expected, keys[i]), 1e-5);
  assert_near(get_json_number(result, "voids"), get_number_member(expected, "nodata_count"), 0);
  for (size_t i = 0; i < PROBE_COUNT; i++)
    assert_near(json_number_value(json_array_get(json_object_get(result->json, "probes"), i)),
                get_number_member(json_array_get(probes, i), "value"), 1e-5);
  assert_cell_size(result, expected);

  result = RUN_SWARD("render", path, "--look=blades", "--quality=low", "--size=64x36", "--msaa=1", "--json", "-o",
                     "out.png", encoding);
  assert_between(get_json_number(result, "plants"), 20, INFINITY);
  assert_between(get_json_number(result, "camera.pitch"), -15, 2);
}

TEST(test_heightmaps_match_expected_values_and_render) {
  skip_without_shared_data();
  json_t *expected = json_load_file(SWARD_SHARED_DATA "/heightmaps/expected.json", 0, nullptr);
  json_t *files = json_object_get(expected, "files"), *file;
  assert_true(json_object_size(files) > 0);
  const char *name;
  json_object_foreach(files, name, file) check_heightmap(name, file);
  json_decref(expected);
}

static void assert_matches_libpng(const char *path) {
  FILE *file = open_file_or_fail(path, "rb");
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file);
  png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_SCALE_16 | PNG_TRANSFORM_GRAY_TO_RGB, nullptr);
  Image image;
  assert_true(image_read(path, 4096, &image));
  assert_int_equal(image.width, png_get_image_width(png, info));
  assert_int_equal(image.height, png_get_image_height(png, info));
  const size_t channels = png_get_channels(png, info);
  for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
    const uint8_t *expected = png_get_rows(png, info)[i / image.width] + i % image.width * channels;
    const uint8_t *actual = image.rgba + 4 * i, alpha = channels == 4 ? expected[3] : UINT8_MAX;
    if (actual[3] != alpha || (alpha > 0 && memcmp(actual, expected, 3) != 0))
      fail_msg("%s differs at pixel %zu", path, i);
  }
  image_free(&image);
  png_destroy_read_struct(&png, &info, nullptr);
  (void)fclose(file);
}

TEST(test_pngsuite_and_cutouts_match_libpng) {
  skip_without_shared_data();
  glob_t matches;
  assert_int_equal(glob(SWARD_SHARED_DATA "/{pngsuite,cutouts}/*.png", GLOB_BRACE, nullptr, &matches), 0);
  for (size_t i = 0; i < matches.gl_pathc; i++) assert_matches_libpng(matches.gl_pathv[i]);
  globfree(&matches);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_heightmaps_match_expected_values_and_render),
      cmocka_unit_test(test_pngsuite_and_cutouts_match_libpng),
  };
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
