/* Tests each terrain file format through `sward info`. */
#include "common/math.h"
#include "support/cli/process.h"

#include <cpl_conv.h>
#include <math.h>
#include <png.h>
#include <unistd.h>

#define RUN_INFO(...) RUN_SWARD("info", __VA_ARGS__, "--json", "--probe", "3,2")

static void assert_reads_as_ramp(const char *path) {
  const ProcessResult *result = RUN_INFO(path);
  assert_near(get_json_number(result, "width"), 16, 0);
  assert_near(get_json_number(result, "height"), 12, 0);
  assert_near(get_json_number(result, "min"), get_ramp_value(0, 0, 0), 0);
  assert_near(get_json_number(result, "max"), get_ramp_value(15, 11, 0), 0);
  assert_near(get_json_number(result, "probes.0"), get_ramp_value(3, 2, 0), 0);
  assert_near(get_json_number(result, "voids"), 0, 0);
}

static double get_inverted_ramp_value(int column, int row, int band) { return 255 - get_ramp_value(column, row, band); }

TEST(test_reads_every_sample_type_and_layout) {
  const RasterFixture fixtures[] = {
      {.type = GDT_Int16, .options = {"COMPRESS=DEFLATE", "PREDICTOR=2", "TILED=YES"}},
      {.type = GDT_UInt32, .options = {"ENDIANNESS=BIG", "BIGTIFF=YES"}},
      {.type = GDT_Float64, .options = {"COMPRESS=ZSTD"}},
      {.type = GDT_Float32, .options = {"NBITS=16", "COMPRESS=LZW"}, .bands = 3},
      {.type = GDT_UInt16, .options = {"PHOTOMETRIC=MINISWHITE"}},
      {.driver = "AAIGrid"},
      {.driver = "PNG", .type = GDT_UInt16},
      {.driver = "PNG", .type = GDT_Byte, .bands = 2},
      {.driver = "PNG", .type = GDT_Byte, .bands = 3},
      {.driver = "PNG", .type = GDT_UInt16, .bands = 4},
      {.driver = "PNG", .type = GDT_Byte, .grey_palette = true},
      {.driver = "WEBP", .type = GDT_Byte, .bands = 3, .options = {"LOSSLESS=YES"}},
  };
  for (size_t i = 0; i < ARRAY_LENGTH(fixtures); i++) {
    RasterFixture fixture = fixtures[i];
    fixture.value = fixture.grey_palette ? get_inverted_ramp_value : get_ramp_value;
    write_raster("Prés du Léman.DAT", &fixture);
    assert_reads_as_ramp("Prés du Léman.DAT");
    assert_int_equal(unlink("Prés du Léman.DAT"), 0);
  }
}

TEST(test_reads_interlaced_16_bit_png_in_correct_byte_order) {
  uint8_t bytes[12][16][2] = {}, *rows[12];
  for (int i = 0; i < 12 * 16; i++) bytes[i / 16][i % 16][1] = (uint8_t)get_ramp_value(i % 16, i / 16, 0);
  for (int row = 0; row < 12; row++) rows[row] = bytes[row][0];
  FILE *file = open_file_or_fail("interlaced.png", "wb");
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file);
  png_set_IHDR(png, info, 16, 12, 16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_ADAM7, 0, 0);
  png_set_rows(png, info, rows);
  png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  png_destroy_write_struct(&png, &info);
  assert_int_equal(fclose(file), 0);
  assert_reads_as_ramp("interlaced.png");
}

TEST(test_reads_every_lossless_exr_variant) {
  const ExrFixture fixtures[] = {
      {.channels = "Y", .type = EXR_PIXEL_FLOAT},
      {.channels = "H", .type = EXR_PIXEL_UINT, .compression = EXR_COMPRESSION_RLE},
      {.channels = "AYZ", .type = EXR_PIXEL_HALF, .compression = EXR_COMPRESSION_ZIP, .origin = -5},
      {.channels = "RGBZ", .type = EXR_PIXEL_FLOAT, .compression = EXR_COMPRESSION_PIZ},
      {.channels = "RGB", .type = EXR_PIXEL_FLOAT, .compression = EXR_COMPRESSION_ZIP, .tile_side = 5, .origin = 3},
      {.channels = "Y", .type = EXR_PIXEL_HALF, .tile_side = 64},
  };
  for (size_t i = 0; i < ARRAY_LENGTH(fixtures); i++) {
    write_exr("ramp.exr", fixtures[i]);
    assert_reads_as_ramp("ramp.exr");
  }
}

TEST(test_rejects_truncated_exr) {
  write_exr("ramp.exr", (ExrFixture){.channels = "Y", .type = EXR_PIXEL_HALF, .tile_side = 64});
  assert_int_equal(truncate("ramp.exr", 500), 0);
  ASSERT_COMMAND_FAILS(1, "ramp.exr: the EXR is corrupt", "info", "ramp.exr");
}

TEST(test_rejects_lossy_exr) {
  write_exr("lossy.exr", (ExrFixture){.channels = "Y", .compression = EXR_COMPRESSION_B44});
  ASSERT_COMMAND_FAILS(1, "save it with ZIP or PIZ", "info", "lossy.exr");
}

TEST(test_rejects_exr_with_ambiguous_channels) {
  write_exr("ambiguous.exr", (ExrFixture){.channels = "UV"});
  ASSERT_COMMAND_FAILS(1, "none is named Y or R", "info", "ambiguous.exr");
}

static double get_half_edge_case(int column, int row, int band) {
  return (double[]){-0x3p-24, 65504, NAN, INFINITY}[2 * row + column + band];
}

TEST(test_decodes_half_float_edge_cases) {
  write_exr(
      "half.exr",
      (ExrFixture){.channels = "Y", .value = get_half_edge_case, .type = EXR_PIXEL_HALF, .columns = 2, .rows = 2});
  const ProcessResult *result = RUN_SWARD("info", "half.exr", "--cell=1", "--json");
  assert_near(get_json_number(result, "min"), -0x3p-24, 1e-14);
  assert_near(get_json_number(result, "max"), 65504, 0);
  assert_near(get_json_number(result, "voids"), 2, 0);
}

TEST(test_non_square_raw_file_requires_raw_size) {
  uint8_t bytes[12 * 16][2] = {};
  for (int i = 0; i < 12 * 16; i++) bytes[i][0] = (uint8_t)get_ramp_value(i % 16, i / 16, 0);
  write_bytes("Terrain.R16", bytes, sizeof bytes);
  ASSERT_COMMAND_FAILS(1, "--raw-size", "info", "Terrain.R16");
  ASSERT_COMMAND_FAILS(1, "384 bytes are not 16 x 13", "info", "Terrain.R16", "--raw-size", "16x13");
  assert_near(get_json_number(RUN_INFO("Terrain.R16", "--raw-size", "16x12"), "probes.0"), get_ramp_value(3, 2, 0), 0);
}

TEST(test_georeferences_srtm_tile_from_file_name) {
  static uint8_t tile[1201 * 1201][2];
  tile[2 * 1201 + 3][0] = 1;
  tile[0][0] = 0x80;
  write_bytes("S60E010.HGT", tile, sizeof tile);
  const ProcessResult *result = RUN_INFO("S60E010.HGT");
  assert_near(get_json_number(result, "probes.0"), 256, 0);
  assert_near(get_json_number(result, "voids"), 1, 0);
  assert_near(get_json_number(result, "cellMetres.0"), 47.2, 0.1);
  assert_int_equal(rename("S60E010.HGT", "Île s60e010 (1).hgt"), 0);
  assert_near(get_json_number(RUN_INFO("Île s60e010 (1).hgt"), "cellMetres.0"), 47.2, 0.1);
  assert_int_equal(rename("Île s60e010 (1).hgt", "renamed.hgt"), 0);
  ASSERT_COMMAND_FAILS(1, "its position in its name", "info", "renamed.hgt");
}

TEST(test_reads_ascii_grid_with_bom_crlf_and_decimal_commas) {
  write_text("grid.asc", "\xef\xbb\xbfNCOLS 2\r\nNROWS 2\r\nXLLCENTER 500000\r\nYLLCENTER 4000000\r\nCELLSIZE 2,5\r\n"
                         "NODATA_VALUE -1\r\n1,5 2\r\n-1 4\r\n");
  const ProcessResult *result = RUN_SWARD("info", "grid.asc", "--json");
  assert_near(get_json_number(result, "min"), 1.5, 0);
  assert_near(get_json_number(result, "voids"), 1, 0);
  assert_near(get_json_number(result, "cellMetres.1"), 2.5, 0);
  assert_contains(result->stderr_text, "commas are read as decimal points");
}

TEST(test_reads_ascii_grid_with_non_numeric_nodata) {
  write_text("numpy.asc", "\n  ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ndx 2\ndy 3\nnan 6\nnan 8\n");
  const ProcessResult *result = RUN_SWARD("info", "numpy.asc", "--json", "--probe=1,0");
  assert_near(get_json_number(result, "probes.0"), 6, 0);
  assert_near(get_json_number(result, "voids"), 2, 0);
  assert_near(get_json_number(result, "cellMetres.1"), 3, 0);
  write_text("r.asc", "NODATA_value NA\nncols 3\nnrows 1\ncellsize 1\nNA 0 8\n");
  result = RUN_SWARD("info", "r.asc", "--json");
  assert_near(get_json_number(result, "min"), 0, 0);
  assert_near(get_json_number(result, "voids"), 1, 0);
}

#define ASCII_HEADER "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n"

TEST(test_rejects_malformed_ascii_grid) {
  write_text("grid.asc", ASCII_HEADER "5 6\n7 NA\n");
  ASSERT_COMMAND_FAILS(1, "\"NA\" at column 1, row 1", "info", "grid.asc");
  write_text("grid.asc", ASCII_HEADER "5 1,010.5\n7 8\n");
  ASSERT_COMMAND_FAILS(1, "\"1,010.5\" at column 1, row 0", "info", "grid.asc");
  write_text("grid.asc", "ncols 1\nnrows 1\ncellsize 2m\n5\n");
  ASSERT_COMMAND_FAILS(1, "cellsize must be a finite number, got \"2m\"", "info", "grid.asc");
  write_text("grid.asc", "ncols 1\ncellsize 2\n5\n");
  ASSERT_COMMAND_FAILS(1, "nrows is required", "info", "grid.asc");
  write_text("grid.asc", ASCII_HEADER "5 6 1\n7 8 1\n");
  ASSERT_COMMAND_FAILS(1, "more than the 2 x 2 values", "info", "grid.asc");
}

TEST(test_reads_ascii_grid_without_final_newline) {
  write_text("grid.asc", ASCII_HEADER "5 nan\n-7e1 8");
  assert_near(get_json_number(RUN_SWARD("info", "grid.asc", "--json"), "voids"), 1, 0);
}

static double get_tile_colour(int column, int row, int band) { return (double[]){128, row, 64 * (column % 4)}[band]; }

TEST(test_rgb_tile_requires_encoding) {
  write_raster("tile.png", &(RasterFixture){.driver = "PNG", .type = GDT_Byte, .bands = 3, .value = get_tile_colour});
  ASSERT_COMMAND_FAILS(1, "--encoding", "info", "tile.png");
  assert_near(get_json_number(RUN_INFO("tile.png", "--encoding", "terrarium"), "probes.0"), 2.75, 0);
  assert_near(get_json_number(RUN_INFO("tile.png", "--encoding", "terrain-rgb"), "probes.0"),
              -10000 + 0.1 * (128 * 65536 + 2 * 256 + 192), 1e-3);
  write_raster("floats.tif", &(RasterFixture){.value = get_ramp_value});
  ASSERT_COMMAND_FAILS(1, "8-bit colour", "info", "floats.tif", "--encoding", "terrarium");
}

TEST(test_converts_cell_size_to_ground_metres) {
  static const struct {
    const char *crs;
    double x, y, step_x, step_y, cell_m[2];
  } cases[] = {
      {"EPSG:32633", 5e5, 5e6, 2, -5, {2, 5}},
      {"EPSG:2227", 6e6, 2e6, 10, -10, {3.048, 3.048}},
      {"EPSG:4326", 10, 60, 0.001, -0.001, {55.81, 111.41}},
      {nullptr, 10, -60, 0.001, 0.001, {55.81, 111.41}},
      {"EPSG:3857", 0, 8399737.89, 10, -10, {5, 5}},
      {"+proj=eqc +R=1737400 +lat_ts=0", 0, 1819401, 10, -10, {5, 10}},
  };
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
    write_raster("georeferenced.tif",
                 &(RasterFixture){.value = get_ramp_value,
                                  .crs = cases[i].crs,
                                  .transform = {cases[i].x, cases[i].step_x, 0, cases[i].y, 0, cases[i].step_y}});
    const ProcessResult *result = RUN_INFO("georeferenced.tif");
    assert_near(get_json_number(result, "cellMetres.0"), cases[i].cell_m[0], 0.02);
    assert_near(get_json_number(result, "cellMetres.1"), cases[i].cell_m[1], 0.02);
  }
}

TEST(test_applies_height_scale_offset_and_unit) {
  write_raster(
      "scaled.tif",
      &(RasterFixture){.type = GDT_Int16, .value = get_ramp_value, .scale = -0.5, .offset = 100, .unit = "ft"});
  const ProcessResult *result = RUN_INFO("scaled.tif");
  assert_near(get_json_number(result, "probes.0"), 0.3048 * (100 - 0.5 * get_ramp_value(3, 2, 0)), 1e-5);
  assert_near(get_json_number(result, "max"), 0.3048 * (100 - 0.5 * get_ramp_value(0, 0, 0)), 1e-5);
  write_raster(
      "datum.tif",
      &(RasterFixture){.value = get_ramp_value, .crs = "EPSG:2227+6360", .transform = {6e6, 3, 0, 2e6, 0, -3}});
  assert_near(get_json_number(RUN_INFO("datum.tif"), "probes.0"), 0.3048006 * get_ramp_value(3, 2, 0), 1e-5);
}

TEST(test_reports_default_image_scale_unless_overridden) {
  write_raster("grey.png", &(RasterFixture){.driver = "PNG", .type = GDT_Byte, .value = get_ramp_value});
  const ProcessResult *result = RUN_INFO("grey.png");
  assert_true(isnan(get_json_number(result, "cellMetres")));
  assert_contains(result->stderr_text, "--cell 1");
  assert_contains(result->stderr_text, "--height-range 0,11 ");
  result = RUN_INFO("grey.png", "--cell", "2,3", "--height-range", "-100,410");
  assert_near(get_json_number(result, "cellMetres.1"), 3, 0);
  assert_near(get_json_number(result, "probes.0"), -100 + 2 * get_ramp_value(3, 2, 0), 1e-6);
  assert_string_equal(result->stderr_text, "");
}

static double sentinel;
static double get_ramp_value_with_sentinel(int column, int row, int band) {
  return column == 3 && row == 2 ? sentinel : get_ramp_value(column, row, band);
}

TEST(test_detects_declared_and_undeclared_nodata) {
  const double sentinels[] = {0, -1.7976931348623157e308, NAN, INFINITY, -9999, -3.4e38};
  for (size_t i = 0; i < ARRAY_LENGTH(sentinels); i++) {
    sentinel = sentinels[i];
    write_raster("nodata.tif", &(RasterFixture){.type = GDT_Float64,
                                                .value = get_ramp_value_with_sentinel,
                                                .nodata = i < 2 ? &sentinel : nullptr});
    const ProcessResult *result = RUN_INFO("nodata.tif");
    assert_true(isnan(get_json_number(result, "probes.0")));
    assert_near(get_json_number(result, "voids"), 1, 0);
    assert_near(get_json_number(result, "min"), get_ramp_value(0, 0, 0), 0);
  }
}

TEST(test_internal_mask_band_marks_nodata) {
  sentinel = 0;
  write_raster("masked.tif",
               &(RasterFixture){.value = get_ramp_value_with_sentinel, .options = {"TILED=YES", "COMPRESS=DEFLATE"}});
  uint8_t mask[12][16];
  memset(mask, UINT8_MAX, sizeof mask);
  mask[2][3] = 0;
  CPLSetConfigOption("GDAL_TIFF_INTERNAL_MASK", "YES");
  GDALDatasetH dataset = GDALOpen("masked.tif", GA_Update);
  assert_int_equal(GDALCreateDatasetMaskBand(dataset, GMF_PER_DATASET), CE_None);
  GDALRasterBandH band = GDALGetMaskBand(GDALGetRasterBand(dataset, 1));
  assert_int_equal(GDALRasterIO(band, GF_Write, 0, 0, 16, 12, mask, 16, 12, GDT_Byte, 0, 0), CE_None);
  GDALClose(dataset);
  const ProcessResult *result = RUN_INFO("masked.tif");
  assert_true(isnan(get_json_number(result, "probes.0")));
  assert_near(get_json_number(result, "voids"), 1, 0);
  assert_near(get_json_number(result, "min"), get_ramp_value(0, 0, 0), 0);
}

TEST(test_unreadable_file_error_names_path) {
  write_raster("short.tif", &(RasterFixture){.columns = 64, .rows = 64, .value = get_ramp_value});
  write_raster("short.png", &(RasterFixture){.driver = "PNG", .type = GDT_Byte, .value = get_ramp_value});
  assert_int_equal(truncate("short.tif", 9000) | truncate("short.png", 50), 0);
  write_text("short.asc", ASCII_HEADER "1 2\n");
  write_text("empty.tif", "");
  write_text("text.png", "not an image\n");
  ASSERT_COMMAND_FAILS(1, "short.tif: the file is corrupt", "info", "short.tif");
  ASSERT_COMMAND_FAILS(1, "short.png: the file is corrupt", "info", "short.png");
  ASSERT_COMMAND_FAILS(1, "short.asc: the file is corrupt", "info", "short.asc");
  ASSERT_COMMAND_FAILS(1, "empty.tif: the file is empty", "info", "empty.tif");
  ASSERT_COMMAND_FAILS(1, "text.png: not a GeoTIFF", "info", "text.png");
  ASSERT_COMMAND_FAILS(1, "missing .tif: No such file", "info", "missing\n.tif");
  ASSERT_COMMAND_FAILS(1, "directory", "info", ".");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_reads_every_sample_type_and_layout),
      cmocka_unit_test(test_reads_interlaced_16_bit_png_in_correct_byte_order),
      cmocka_unit_test(test_reads_every_lossless_exr_variant),
      cmocka_unit_test(test_rejects_truncated_exr),
      cmocka_unit_test(test_rejects_lossy_exr),
      cmocka_unit_test(test_rejects_exr_with_ambiguous_channels),
      cmocka_unit_test(test_decodes_half_float_edge_cases),
      cmocka_unit_test(test_non_square_raw_file_requires_raw_size),
      cmocka_unit_test(test_georeferences_srtm_tile_from_file_name),
      cmocka_unit_test(test_reads_ascii_grid_with_bom_crlf_and_decimal_commas),
      cmocka_unit_test(test_reads_ascii_grid_with_non_numeric_nodata),
      cmocka_unit_test(test_rejects_malformed_ascii_grid),
      cmocka_unit_test(test_reads_ascii_grid_without_final_newline),
      cmocka_unit_test(test_rgb_tile_requires_encoding),
      cmocka_unit_test(test_converts_cell_size_to_ground_metres),
      cmocka_unit_test(test_applies_height_scale_offset_and_unit),
      cmocka_unit_test(test_reports_default_image_scale_unless_overridden),
      cmocka_unit_test(test_detects_declared_and_undeclared_nodata),
      cmocka_unit_test(test_internal_mask_band_marks_nodata),
      cmocka_unit_test(test_unreadable_file_error_names_path),
  };
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
