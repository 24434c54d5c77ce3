/* Reads the samples of a terrain file, one row at a time, and determines their scale. */
#ifndef SWARD_IO_RASTER_HEIGHTMAP_H
#define SWARD_IO_RASTER_HEIGHTMAP_H

#include "io/raster/raster.h"

constexpr double HEIGHTMAP_MIN_CELL_M = 1e-3;
constexpr double HEIGHTMAP_MAX_CELL_M = 1e5;
constexpr double HEIGHTMAP_MAX_HEIGHT_M = 1e6;

/* How the pixels of an RGB image encode height. ENCODING_PLAIN is greyscale. */
typedef enum Encoding { ENCODING_PLAIN, ENCODING_TERRAIN_RGB, ENCODING_TERRARIUM } Encoding;

typedef struct HeightmapOptions {
  const char *path;
  double cell_m[2];         /* --cell; zeros if not specified */
  double height_range_m[2]; /* --height-range; equal values if not specified */
  RawOptions raw;
  Encoding encoding;
} HeightmapOptions;

/* A linear mapping: value = sample * scale + offset. */
typedef struct Scaling {
  double scale, offset;
} Scaling;

typedef struct Heightmap {
  Raster raster;
  HeightmapOptions options;
  float min_sample, max_sample; /* min_sample > max_sample if every sample is nodata */
  uint64_t nodata_count;
  float quantization_step;  /* in sample units; 0 if the samples are not integers */
  Scaling declared_scaling; /* to metres if `is_in_metres`, otherwise to the file's unit */
  bool is_in_metres;
  bool has_cell_size;         /* the file or the options specify the cell size */
  double cell_m[2];           /* between columns, then between rows */
  Scaling metres_from_sample; /* includes defaults for whatever is not declared */
  double world_from_pixel[6]; /* affine transform to world x and z; includes defaults */
} Heightmap;

typedef void (*HeightRowCallback)(void *user, uint32_t row, const float *samples);

/* Opens `options->path`. Logs an error on failure. Call heightmap_close() even if this fails. */
[[nodiscard]] bool heightmap_open(Heightmap *heightmap, const HeightmapOptions *options);
void heightmap_close(Heightmap *heightmap);

/* Passes each row to `row_callback`, with NaN for nodata, then fills in the remaining members of `heightmap`. Logs an
 * error on failure. */
[[nodiscard]] bool heightmap_read(Heightmap *heightmap, HeightRowCallback row_callback, void *user);

/* Computes the cell size and the height scale once the sample range is known, and logs a note for each default that it
 * uses. heightmap_read() calls this. */
[[nodiscard]] bool heightmap_resolve_scale(Heightmap *heightmap);

static inline double apply_scaling(Scaling scaling, double sample) { return sample * scaling.scale + scaling.offset; }

#endif
