/* Maps a raster file into memory and dispatches to the reader for its format. */
#include "io/raster/raster.h"

#include "common/input_files.h"
#include "io/log.h"
#include "io/raster/esri_ascii.h"
#include "io/raster/sidecars.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PAGE_RELEASE_INTERVAL_ROWS = 128 };

/* Decoders receive the mapped bytes and never the path, so they cannot open sidecar files or interpret the path as a
 * URL. */
static bool map_file(Raster *raster) {
  if (!record_input_file(raster->path)) return FAIL_OUT_OF_MEMORY();
  const int descriptor = open(raster->path, O_RDONLY | O_NONBLOCK);
  if (descriptor < 0) return FAIL("%s: %s", raster->path, strerror(errno));
  struct stat status;
  const char *error_message = fstat(descriptor, &status) != 0 ? strerror(errno)
                              : S_ISDIR(status.st_mode)       ? "this is a directory, not a file"
                              : !S_ISREG(status.st_mode)      ? "this is not a regular file"
                              : status.st_size == 0           ? "the file is empty"
                                                              : nullptr;
  if (!error_message) {
    void *bytes = mmap(nullptr, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) {
      error_message = strerror(errno);
    } else {
      raster->bytes = bytes;
      raster->is_mapped = true;
      raster->byte_count = (size_t)status.st_size;
    }
  }
  (void)close(descriptor);
  return !error_message || FAIL("%s: %s", raster->path, error_message);
}

bool raster_starts_with(const Raster *raster, const char *signature) {
  return raster->byte_count >= strlen(signature) && memcmp(raster->bytes, signature, strlen(signature)) == 0;
}

bool path_has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && strcasecmp(dot, extension) == 0;
}

bool raster_set_dimensions(Raster *raster, int64_t columns, int64_t rows, uint32_t channels) {
  if (columns < 1 || rows < 1 || channels < 1) return FAIL("%s: the file contains no samples", raster->path);
  if (columns > RASTER_MAX_SIDE || rows > RASTER_MAX_SIDE || columns * rows > RASTER_MAX_SAMPLES)
    return FAIL(
        "%s: %lld x %lld samples exceeds the limit of %u per side and %u million in total; crop or downsample the file",
        raster->path, (long long)columns, (long long)rows, RASTER_MAX_SIDE, RASTER_MAX_SAMPLES / 1000000);
  raster->columns = (uint32_t)columns;
  raster->rows = (uint32_t)rows;
  raster->channels = channels;
  raster->row[0] = calloc((size_t)columns * channels, sizeof(float));
  if (!raster->row[0]) return FAIL_OUT_OF_MEMORY();
  for (uint32_t i = 1; i < channels; i++) raster->row[i] = raster->row[i - 1] + columns;
  return true;
}

bool raster_check_strip_size(const Raster *raster, double strip_bytes, const char *advice) {
  return strip_bytes <= RASTER_MAX_STRIP_MB << 20 ||
         FAIL("%s: one strip or row of tiles exceeds the limit of %d MB (it needs %.0f MB); %s", raster->path,
              RASTER_MAX_STRIP_MB, ceil(strip_bytes / (1 << 20)), advice);
}

bool raster_check_image_size(const Raster *raster, size_t pixel_bytes) {
  return (size_t)raster->columns * raster->rows * pixel_bytes <= (size_t)RASTER_MAX_STRIP_MB << 20 ||
         FAIL("%s: %u x %u pixels exceeds the limit of %d MB for a format that is decoded whole; save it as a PNG or "
              "EXR",
              raster->path, raster->columns, raster->rows, RASTER_MAX_STRIP_MB);
}

static bool read_ascii_row(Raster *raster, uint32_t row) {
  AsciiGrid *grid = raster->reader;
  if (!ascii_read_row(grid, row, raster->row[0])) return FAIL("%s: %s", raster->path, grid->error_message);
  if (row + 1 == raster->rows && grid->has_decimal_commas)
    log_note("%s: commas are read as decimal points", raster->path);
  return true;
}

static bool open_ascii(Raster *raster) {
  AsciiGrid *grid = raster->reader = malloc(sizeof *grid);
  if (!grid) return FAIL_OUT_OF_MEMORY();
  raster->read_row = read_ascii_row;
  raster->close = free;
  if (!ascii_read_header(grid, raster->bytes, raster->byte_count))
    return FAIL("%s: %s", raster->path, grid->error_message);
  raster->has_nodata = grid->nodata_token.length > 0;
  raster->georeference.has_transform = true;
  memcpy(raster->georeference.map_from_pixel, grid->map_from_pixel, sizeof grid->map_from_pixel);
  return raster_set_dimensions(raster, grid->columns, grid->rows, 1);
}

static bool open_format(Raster *raster, const RawOptions *raw_options) {
  if (raster_is_raw(raster)) return raster_open_raw(raster, raw_options);
  if (raw_options->size[0] || raw_options->type)
    return FAIL("%s: --raw-size is only for .raw, .r8, .r16 and .r32 files, as is --raw-type", raster->path);
  if (ascii_is_grid(raster->bytes, raster->byte_count)) return open_ascii(raster);
  if (raster_starts_with(raster, "DDS ")) return raster_open_dds(raster);
  if (raster_starts_with(raster, "\xabKTX")) return FAIL("%s: KTX is not supported; save it as a PNG", raster->path);
  if (raster_is_stb_image(raster)) return raster_open_with_stb(raster);
  return raster_is_exr(raster) ? raster_open_exr(raster) : raster_open_with_gdal(raster);
}

static Raster create_empty_raster(const char *path) {
  return (Raster){.path = path, .scales = {1, 1, 1, 1}, .sidecar_nodata = {NAN, NAN, NAN, NAN}};
}

bool raster_open(Raster *raster, const char *path, const RawOptions *raw_options) {
  *raster = create_empty_raster(path);
  return map_file(raster) && open_format(raster, raw_options ? raw_options : &(RawOptions){}) &&
         raster_apply_sidecars(raster);
}

bool raster_open_memory(Raster *raster, const char *name, const uint8_t *bytes, size_t byte_count) {
  *raster = create_empty_raster(name);
  raster->bytes = (uint8_t *)bytes;
  raster->byte_count = byte_count;
  return byte_count ? open_format(raster, &(RawOptions){}) : FAIL("%s: the file is empty", name);
}

void raster_close(Raster *raster) {
  if (raster->reader) raster->close(raster->reader);
  if (raster->is_mapped) (void)munmap(raster->bytes, raster->byte_count);
  georeference_release(&raster->georeference);
  free(raster->row[0]);
  *raster = (Raster){};
}

/* An RGB pixel is nodata only if all three channels match. */
static void mark_sidecar_nodata(Raster *raster) {
  const int channels = raster->is_colour ? 3 : 1;
  for (uint32_t column = 0; column < raster->columns; column++) {
    bool matches = true;
    for (int i = 0; i < channels; i++) matches &= raster->row[i][column] == raster->sidecar_nodata[i];
    if (matches) raster->row[0][column] = NAN;
  }
}

bool raster_read_row(Raster *raster, uint32_t row) {
  /* Without this, decoded pages stay resident until the whole file is in memory. */
  if (raster->is_mapped && row % PAGE_RELEASE_INTERVAL_ROWS == 0)
    (void)madvise(raster->bytes, raster->byte_count, MADV_DONTNEED);
  if (!raster->read_row(raster, row)) return false;
  if (!isnan(raster->sidecar_nodata[0])) mark_sidecar_nodata(raster);
  return true;
}

void raster_get_pixel(const Raster *raster, uint32_t column, float rgba[4]) {
  for (uint32_t i = 0; i < 3; i++) rgba[i] = raster_get_value(raster, raster->channels < 3 ? 0 : i, column);
  rgba[3] = raster->has_alpha ? raster_get_value(raster, raster->channels - 1, column) : 1;
  if (!isfinite(rgba[0] + rgba[1] + rgba[2] + rgba[3])) memset(rgba, 0, 4 * sizeof *rgba);
}
