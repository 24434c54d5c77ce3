/* Writes raster fixtures with GDAL and OpenEXR. */
#include "support/cli/files.h"

#include "io/raster/image.h"

#include <cpl_conv.h>
#include <errno.h>
#include <ogr_srs_api.h>
#include <unistd.h>

static char temporary_directory[4096];

int enter_temporary_directory(void **state) {
  (void)state;
  const char *parent = getenv("TMPDIR");
  (void)snprintf(temporary_directory, sizeof temporary_directory, "%s/sward-test-XXXXXX", parent ? parent : "/tmp");
  return mkdtemp(temporary_directory) ? chdir(temporary_directory) : -1;
}

int remove_temporary_directory(void **state) {
  (void)state;
  return chdir("/") == 0 ? VSIRmdirRecursive(temporary_directory) : -1;
}

FILE *open_file_or_fail(const char *path, const char *mode) {
  FILE *file = fopen(path, mode);
  if (file) return file;
  fail_msg("cannot open %s: %s", path, strerror(errno));
  abort(); /* fail_msg() does not return, but cmocka does not declare that */
}

void write_bytes(const char *path, const void *bytes, size_t size) {
  FILE *file = open_file_or_fail(path, "wb");
  assert_int_equal(fwrite(bytes, 1, size, file), size);
  assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) { write_bytes(path, text, strlen(text)); }

double get_ramp_value(int column, int row, int band) {
  (void)band;
  return 10 + column + 2 * row;
}

static void set_band_metadata(GDALRasterBandH band, const RasterFixture *fixture) {
  if (fixture->nodata) GDALSetRasterNoDataValue(band, *fixture->nodata);
  if (fixture->unit) GDALSetRasterUnitType(band, fixture->unit);
  if (fixture->scale != 0) {
    GDALSetRasterScale(band, fixture->scale);
    GDALSetRasterOffset(band, fixture->offset);
  }
  if (!fixture->grey_palette) return;
  GDALColorTableH palette = GDALCreateColorTable(GPI_RGB);
  GDALCreateColorRamp(palette, 0, &(GDALColorEntry){255, 255, 255, 255}, 255, &(GDALColorEntry){0, 0, 0, 255});
  GDALSetRasterColorTable(band, palette);
  GDALDestroyColorTable(palette);
}

static void fill_dataset(GDALDatasetH dataset, const RasterFixture *fixture) {
  double transform[6];
  memcpy(transform, fixture->transform, sizeof transform);
  if (transform[1] != 0 || transform[2] != 0) GDALSetGeoTransform(dataset, transform);
  if (fixture->crs) {
    OGRSpatialReferenceH crs = OSRNewSpatialReference(nullptr);
    assert_int_equal(OSRSetFromUserInput(crs, fixture->crs), OGRERR_NONE);
    GDALSetSpatialRef(dataset, crs);
    OSRRelease(crs);
  }
  const int columns = GDALGetRasterXSize(dataset);
  double *values = calloc((size_t)columns, sizeof *values);
  assert_non_null(values);
  for (int index = 0; index < GDALGetRasterCount(dataset); index++) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, index + 1);
    set_band_metadata(band, fixture);
    for (int row = 0; fixture->value && row < GDALGetRasterYSize(dataset); row++) {
      for (int column = 0; column < columns; column++) values[column] = fixture->value(column, row, index);
      assert_int_equal(GDALRasterIO(band, GF_Write, 0, row, columns, 1, values, columns, 1, GDT_Float64, 0, 0),
                       CE_None);
    }
  }
  free(values);
}

void write_raster(const char *path, const RasterFixture *fixture) {
  if (GDALGetDriverCount() == 0) GDALAllRegister();
  /* GDAL writes a GeoTIFF incrementally, but the other formats only through GDALCreateCopy(). */
  GDALDatasetH dataset =
      GDALCreate(GDALGetDriverByName(fixture->driver ? "MEM" : "GTiff"), path, fixture->columns ? fixture->columns : 16,
                 fixture->rows ? fixture->rows : 12, fixture->bands ? fixture->bands : 1,
                 fixture->type ? fixture->type : GDT_Float32, fixture->driver ? nullptr : (char **)fixture->options);
  assert_non_null(dataset);
  fill_dataset(dataset, fixture);
  if (fixture->driver) {
    GDALDatasetH copy = GDALCreateCopy(GDALGetDriverByName(fixture->driver), path, dataset, FALSE,
                                       (char **)fixture->options, nullptr, nullptr);
    assert_non_null(copy);
    GDALClose(copy);
  }
  GDALClose(dataset);
}

static void write_exr_chunk(exr_context_t file, const ExrFixture *fixture, int left, int top) {
  exr_chunk_info_t chunk;
  const int tile_side = fixture->tile_side;
  assert_false(tile_side ? exr_write_tile_chunk_info(file, 0, left / tile_side, top / tile_side, 0, 0, &chunk)
                         : exr_write_scanline_chunk_info(file, 0, fixture->origin + top, &chunk));
  exr_encode_pipeline_t encoder;
  assert_false(exr_encoding_initialize(file, 0, &chunk, &encoder));
  const int count = chunk.width * chunk.height;
  float *values = calloc((size_t)count, 2 * sizeof *values);
  assert_non_null(values);
  for (int i = 0; i < count; i++) values[i] = (float)fixture->value(left + i % chunk.width, top + i / chunk.width, 0);
  for (exr_coding_channel_info_t *channel = encoder.channels; channel < encoder.channels + encoder.channel_count;
       channel++) {
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_bytes_per_element = sizeof(float);
    channel->user_pixel_stride = sizeof(float);
    channel->user_line_stride = chunk.width * channel->user_pixel_stride;
    channel->encode_from_ptr = (const uint8_t *)(values + (channel->channel_name[0] == 'Z' ? count : 0));
  }
  assert_false(exr_encoding_choose_default_routines(file, 0, &encoder));
  assert_false(exr_encoding_run(file, 0, &encoder));
  assert_false(exr_encoding_destroy(file, &encoder));
  free(values);
}

void write_exr(const char *path, ExrFixture fixture) {
  const int columns = fixture.columns ? fixture.columns : 16, rows = fixture.rows ? fixture.rows : 12;
  const int origin = fixture.origin, tile_side = fixture.tile_side;
  if (!fixture.value) fixture.value = get_ramp_value;
  exr_context_t file;
  int part, strip_rows = tile_side;
  assert_false(exr_start_write(&file, path, EXR_WRITE_FILE_DIRECTLY, nullptr));
  assert_false(exr_add_part(file, nullptr, tile_side ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part));
  assert_false(exr_initialize_required_attr_simple(file, part, columns, rows, fixture.compression));
  const exr_attr_box2i_t window = {{.x = origin, .y = origin}, {.x = origin + columns - 1, .y = origin + rows - 1}};
  assert_false(exr_set_data_window(file, part, &window));
  if (tile_side)
    assert_false(exr_set_tile_descriptor(file, part, (uint32_t)tile_side, (uint32_t)tile_side, EXR_TILE_ONE_LEVEL,
                                         EXR_TILE_ROUND_DOWN));
  for (const char *name = fixture.channels; *name; name++)
    assert_false(exr_add_channel(file, part, (char[]){*name, 0}, fixture.type, EXR_PERCEPTUALLY_LINEAR, 1, 1));
  assert_false(exr_write_header(file));
  if (!tile_side) assert_false(exr_get_scanlines_per_chunk(file, part, &strip_rows));
  for (int top = 0; !fixture.header_only && top < rows; top += strip_rows)
    for (int left = 0; left < columns; left += tile_side ? tile_side : columns)
      write_exr_chunk(file, &fixture, left, top);
  /* OpenEXR deletes an incomplete file, so a hard link preserves it. */
  assert_int_equal(link(path, "kept.exr"), 0);
  assert_true(exr_finish(&file) == EXR_ERR_SUCCESS || fixture.header_only);
  (void)unlink(path);
  assert_int_equal(rename("kept.exr", path), 0);
}

Image read_image(const char *path) {
  Image image;
  assert_true(image_read(path, 4096, &image));
  return image;
}

bool are_images_equal(const char *first_path, const char *second_path) {
  Image first = read_image(first_path), second = read_image(second_path);
  const bool are_equal = memcmp(first.rgba, second.rgba, (size_t)4 * first.width * first.height) == 0;
  image_free(&first);
  image_free(&second);
  return are_equal;
}
