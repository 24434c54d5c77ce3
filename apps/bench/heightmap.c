#include "bench/heightmap.h"

#include "common/args.h"
#include "common/error.h"
#include "common/input_files.h"
#include "common/raw_heightmap.h"

#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

constexpr uint32_t MAX_HEIGHTMAP_SIZE = 4097;

/* `height_range_m` is 0 for a file of floats. */
static bool read_heights(FILE *file, const char *path, double height_range_m, SwardRaster *raster,
                         SwardMessage *out_error) {
  struct stat status;
  if (fstat(fileno(file), &status) != 0)
    return FAIL_WITH_MESSAGE(out_error, "cannot read %s: %s", path, strerror(errno));
  RawLayout layout = {.sample_bytes = height_range_m == 0 ? sizeof(float) : sizeof(uint16_t)};
  if (!raw_fit_dimensions((size_t)status.st_size, &layout) || layout.columns < 2 || layout.columns > MAX_HEIGHTMAP_SIZE)
    return FAIL_WITH_MESSAGE(out_error, "%s (%lld bytes) is not a square of %u-bit samples with 2 to %u per side", path,
                             (long long)status.st_size, 8 * layout.sample_bytes, MAX_HEIGHTMAP_SIZE);
  const size_t size = layout.columns;
  float *heights_m = malloc(size * size * sizeof *heights_m);
  if (!heights_m) return FAIL_WITH_MESSAGE(out_error, "out of memory");
  raster->data = heights_m;
  raster->columns = raster->rows = layout.columns;
  for (size_t row = 0; row < size; row++) {
    uint8_t row_bytes[MAX_HEIGHTMAP_SIZE * sizeof(float)];
    if (fread(row_bytes, layout.sample_bytes, size, file) != size)
      return FAIL_WITH_MESSAGE(out_error, "cannot read row %zu of %s", row, path);
    raw_read_row(row_bytes, &layout, 0, heights_m + row * size);
  }
  for (size_t i = 0; i < size * size; i++) {
    if (!isfinite(heights_m[i])) return FAIL_WITH_MESSAGE(out_error, "%s: sample %zu is not finite", path, i);
    if (height_range_m > 0) heights_m[i] = (float)(heights_m[i] * height_range_m / UINT16_MAX);
  }
  return true;
}

bool bench_heightmap_load(const char *argument, SwardRaster *raster, SwardMessage *out_error) {
  *raster = sward_terrain_default().height;
  const int path_length = (int)strcspn(argument, ",");
  double lengths_m[2] = {};
  if (!argument[path_length] || !args_split_numbers(argument + path_length + 1, ",", DBL_MIN, DBL_MAX, 2, lengths_m))
    return FAIL_WITH_MESSAGE(out_error, "--heightmap cannot be \"%s\"; expected FILE,CELL[,HEIGHT] with lengths > 0",
                             argument);
  const double cell_m = lengths_m[0], height_range_m = lengths_m[1];

  char path[PATH_MAX];
  (void)snprintf(path, sizeof path, "%.*s", path_length, argument);
  if (!record_input_file(path)) return FAIL_WITH_MESSAGE(out_error, "out of memory");
  FILE *file = fopen(path, "rb");
  if (!file) return FAIL_WITH_MESSAGE(out_error, "cannot read %s: %s", path, strerror(errno));
  const bool succeeded = read_heights(file, path, height_range_m, raster, out_error);
  (void)fclose(file);
  raster->step_x_m = raster->step_z_m = cell_m;
  raster->x_m = raster->z_m = -floor(raster->columns / 2.0) * cell_m;
  return succeeded;
}

void bench_heightmap_free(SwardRaster *raster) {
  free((void *)raster->data);
  raster->data = nullptr;
}

double bench_heightmap_sample(const SwardRaster *raster, double x_m, double z_m) {
  SwardTerrain terrain = sward_terrain_default();
  terrain.height = *raster;
  terrain.split = SWARD_SPLIT_RISING;
  const double extent_m = (raster->columns - 1) * raster->step_x_m;
  float height_m = 0;
  const SwardPatch patch = {.x_m = fmin(fmax(x_m, raster->x_m), raster->x_m + extent_m),
                            .z_m = fmin(fmax(z_m, raster->z_m), raster->z_m + extent_m),
                            .step_x_m = 1,
                            .step_z_m = 1,
                            .height_m = &height_m,
                            .size = 1};
  (void)sward_terrain_sample(&terrain, &patch);
  return height_m;
}
