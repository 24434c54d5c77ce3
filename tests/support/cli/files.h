/* Writes input files for tests, in a temporary directory that is the working directory while they run. */
#ifndef SWARD_TESTS_SUPPORT_CLI_FILES_H
#define SWARD_TESTS_SUPPORT_CLI_FILES_H

#include "common/image.h"
#include "support/assertions.h"

#include <gdal.h>
#include <openexr.h>
#include <stdio.h>

#define RUN_IN_TEMPORARY_DIRECTORY(tests)                                                                              \
  cmocka_run_group_tests(tests, enter_temporary_directory, remove_temporary_directory)
#define assert_near(value, expected, tolerance)                                                                        \
  assert_between(value, (expected) - (tolerance), (expected) + (tolerance))
/* cmocka group setup and teardown. The teardown removes the directory recursively. */
int enter_temporary_directory(void **state);
int remove_temporary_directory(void **state);

/* Every function below fails the current test on an I/O error. */
FILE *open_file_or_fail(const char *path, const char *mode);
void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

/* The caller frees the result with image_free(). */
Image read_image(const char *path);

/* Compares the pixels of two image files of the same size. */
bool are_images_equal(const char *first_path, const char *second_path);

/* Zeroed members default to a GeoTIFF with one band of 16 x 12 floats and no georeference. */
typedef struct RasterFixture {
  const char *driver, *crs, *unit;
  const char *options[5];
  double (*value)(int column, int row, int band); /* null leaves the samples unwritten */
  const double *nodata;
  double transform[6], scale, offset;
  int columns, rows, bands;
  GDALDataType type;
  bool grey_palette; /* palette index i maps to grey 255 - i */
} RasterFixture;

void write_raster(const char *path, const RasterFixture *fixture);

/* Defaults to 16 x 12 samples of get_ramp_value(). Channel Z is always 0. */
typedef struct ExrFixture {
  const char *channels; /* one letter per channel */
  double (*value)(int column, int row, int band);
  exr_pixel_type_t type;
  exr_compression_t compression;
  int tile_side, origin, columns, rows;
  bool header_only;
} ExrFixture;

void write_exr(const char *path, ExrFixture fixture);

/* Returns 10 + `column` + 2 * `row` for every band. */
double get_ramp_value(int column, int row, int band);

#endif
