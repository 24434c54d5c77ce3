/* One channel of a raster in about two bytes per sample, with overviews (mip levels) and bicubic sampling.
 *
 * Each run of 128 samples is quantised to 1/65534 of its range. NaN is nodata. */
#ifndef SWARD_IO_TERRAIN_SAMPLE_GRID_H
#define SWARD_IO_TERRAIN_SAMPLE_GRID_H

#include <stddef.h>
#include <stdint.h>

constexpr size_t GRID_MAX_LEVEL_BYTES = (size_t)256 << 20;

typedef struct GridLevel {
  struct GridRun *runs; /* the samples, or null if they are in `disk_cache` */
  struct DiskCache *disk_cache;
  uint32_t columns, rows;
} GridLevel;

typedef struct SampleGrid {
  GridLevel levels[18]; /* each has half the dimensions of the previous one */
  size_t max_level_bytes;
  uint32_t level_count;
} SampleGrid;

/* Allocates level 0. Levels larger than `max_level_bytes` are stored on disk. Logs an error on failure. Call
 * grid_destroy() even if this fails. */
[[nodiscard]] bool grid_create(SampleGrid *grid, uint32_t columns, uint32_t rows, size_t max_level_bytes);

/* Accepts a zeroed grid. */
void grid_destroy(SampleGrid *grid);

/* Encodes `level->columns` values. Each must be NaN, or finite with a magnitude below 1e30. */
void grid_write_row(GridLevel *level, uint32_t row, const float *values);

/* Decodes `level->columns` values. */
void grid_read_row(const GridLevel *level, uint32_t row, float *values);

/* Builds the remaining levels. Every row of level 0 must be final. Logs an error on failure. */
[[nodiscard]] bool grid_build_overviews(SampleGrid *grid);

/* Returns the index of the level for a sample spacing of `step_cells` cells of level 0. */
uint32_t grid_select_level(const SampleGrid *grid, double step_cells);

/* Interpolates `level` with Catmull-Rom splines. `u` and `v` are pixel coordinates of level 0, whose first sample is at
 * (0.5, 0.5), and are clamped to the edges. Returns NaN only within the cell of a nodata sample. */
float grid_sample(const SampleGrid *grid, uint32_t level, double u, double v);

#endif
