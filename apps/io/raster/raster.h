/* Reads a raster file of any supported format, one row at a time. Only the file and its sidecars are opened. */
#ifndef SWARD_IO_RASTER_RASTER_H
#define SWARD_IO_RASTER_RASTER_H

#include "io/raster/georeference.h"

#include <stddef.h>
#include <stdint.h>

constexpr uint32_t RASTER_MAX_SIDE = 65536;
constexpr uint32_t RASTER_MAX_SAMPLES = 600000000;
constexpr int RASTER_MAX_STRIP_MB = 512;

/* The keyword of the PNG text chunk in which an atlas records its grid, as "COLUMNSxROWS". */
constexpr char ATLAS_GRID_KEYWORD[] = "SwardAtlasGrid";

/* The layout of a headerless file. Zeroed members are detected. */
typedef struct RawOptions {
  uint32_t size[2]; /* --raw-size: columns and rows */
  const char *type; /* --raw-type: one of RAW_TYPE_NAMES */
} RawOptions;

typedef struct Raster Raster;

struct Raster {
  const char *path;
  uint32_t columns, rows;
  uint32_t channels; /* 1 (grey), 2 (grey and a second), 3 (red, green and blue) or 4; palettes are expanded */
  bool is_colour;    /* the first three channels are RGB, not independent measurements */
  bool has_alpha;    /* the last channel is alpha */
  bool has_nodata;   /* the file declares a nodata value */
  float white_level; /* maximum of an unsigned sample of up to 16 bits, otherwise 0 */
  double scales[4], offsets[4]; /* for each channel: value = sample * scale + offset */
  float sidecar_nodata[4];      /* for each channel, or NaN */
  uint32_t atlas_grid[2];       /* the columns and rows that `sward atlas` recorded, or zeros */
  double metres_per_value;      /* 0 if the file declares no unit */
  Georeference georeference;
  float *row[4]; /* the current row, indexed by channel; NaN is nodata */

  /* State of the format-specific reader. `bytes` is the whole file. */
  uint8_t *bytes;
  size_t byte_count;
  bool is_mapped;
  void *reader;
  bool (*read_row)(Raster *raster, uint32_t row);
  void (*close)(void *reader);
};

/* Opens `path`, which must outlive the raster. `raw_options` may be null. Logs an error on failure. Call raster_close()
 * even if this fails. */
[[nodiscard]] bool raster_open(Raster *raster, const char *path, const RawOptions *raw_options);

/* As raster_open(), for a file that is embedded in another. `bytes` must outlive the raster. */
[[nodiscard]] bool raster_open_memory(Raster *raster, const char *name, const uint8_t *bytes, size_t byte_count);

/* Compares case-insensitively. `extension` includes the dot. */
bool path_has_extension(const char *path, const char *extension);

/* Releases all resources and zeroes `raster`. */
void raster_close(Raster *raster);

/* Decodes `row` into `raster->row`. Rows must be read in order, starting at 0. Logs an error on failure. */
[[nodiscard]] bool raster_read_row(Raster *raster, uint32_t row);

/* Returns the value of a channel at `column` in the current row, normalised so that white is 1. A band's scale and
 * offset replace that normalisation. */
static inline float raster_get_value(const Raster *raster, uint32_t channel, uint32_t column) {
  const float sample = raster->row[channel][column];
  if (raster->scales[channel] != 1 || raster->offsets[channel] != 0)
    return (float)(sample * raster->scales[channel] + raster->offsets[channel]);
  return raster->white_level > 0 ? sample / raster->white_level : sample;
}

/* Writes the RGBA of `column` in the current row, normalised so that white is 1. Nodata is transparent black. */
void raster_get_pixel(const Raster *raster, uint32_t column, float rgba[4]);

/* The remaining functions are for the format-specific readers. Those that can fail log an error. */

/* Sets the dimensions and allocates the row buffer. Fails if the dimensions exceed the limits. */
[[nodiscard]] bool raster_set_dimensions(Raster *raster, int64_t columns, int64_t rows, uint32_t channels);

/* Fails, with `advice` in the message, if the rows that are decoded together need more than RASTER_MAX_STRIP_MB. */
[[nodiscard]] bool raster_check_strip_size(const Raster *raster, double strip_bytes, const char *advice);

/* Fails if the whole image, which some decoders need in memory, is larger than RASTER_MAX_STRIP_MB. */
[[nodiscard]] bool raster_check_image_size(const Raster *raster, size_t pixel_bytes);

bool raster_starts_with(const Raster *raster, const char *signature);

/* Returns the length of `unit` in metres, or 0 if the unit is unknown. */
double raster_parse_unit_m(const char *unit);

/* Registers GDAL's drivers, and disables its sidecars, plugins and network access. */
void raster_initialize_gdal(void);

/* These identify and open a headerless file. */
bool raster_is_raw(const Raster *raster);
[[nodiscard]] bool raster_open_raw(Raster *raster, const RawOptions *options);

/* These identify and open TGA, BMP and Radiance HDR. */
bool raster_is_stb_image(const Raster *raster);
[[nodiscard]] bool raster_open_with_stb(Raster *raster);

/* Creates the reader for DDS. */
[[nodiscard]] bool raster_open_dds(Raster *raster);

/* Creates the reader for GeoTIFF, SRTM, PNG, JPEG, WebP and run-length encoded BMP. */
[[nodiscard]] bool raster_open_with_gdal(Raster *raster);

/* Returns whether the file starts with the OpenEXR magic number. */
bool raster_is_exr(const Raster *raster);

/* Creates the reader for OpenEXR. */
[[nodiscard]] bool raster_open_exr(Raster *raster);

#endif
