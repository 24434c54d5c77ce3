/* Quantises, downsamples and interpolates a grid of samples. */
#include "io/terrain/sample_grid.h"

#include "io/log.h"
#include "io/terrain/disk_cache.h"

#include <math.h>
#include <stdlib.h>

enum { RUN_LENGTH = 128, NODATA_CODE = UINT16_MAX };

typedef struct GridRun {
  float min, step;
  uint16_t codes[RUN_LENGTH];
} GridRun;

static uint32_t min_u32(uint32_t a, uint32_t b) { return a < b ? a : b; }

static size_t get_runs_per_row(const GridLevel *level) { return (level->columns + RUN_LENGTH - 1) / RUN_LENGTH; }

static const GridRun *get_run(const GridLevel *level, uint32_t column, uint32_t row) {
  const size_t index = row * get_runs_per_row(level) + column / RUN_LENGTH;
  return level->disk_cache ? disk_cache_get_record(level->disk_cache, index) : &level->runs[index];
}

static float decode_sample(const GridRun *run, uint32_t index) {
  return run->codes[index] == NODATA_CODE ? NAN : run->min + run->step * (float)run->codes[index];
}

static bool add_level(SampleGrid *grid, uint32_t columns, uint32_t rows) {
  GridLevel *level = &grid->levels[grid->level_count++];
  *level = (GridLevel){.columns = columns, .rows = rows};
  if (rows * get_runs_per_row(level) * sizeof(GridRun) > grid->max_level_bytes) {
    level->disk_cache = disk_cache_create(sizeof(GridRun), get_runs_per_row(level), rows);
    return level->disk_cache != nullptr;
  }
  level->runs = calloc(rows * get_runs_per_row(level), sizeof(GridRun));
  return level->runs || FAIL_OUT_OF_MEMORY();
}

bool grid_create(SampleGrid *grid, uint32_t columns, uint32_t rows, size_t max_level_bytes) {
  *grid = (SampleGrid){.max_level_bytes = max_level_bytes};
  return add_level(grid, columns, rows);
}

void grid_destroy(SampleGrid *grid) {
  for (uint32_t i = 0; i < grid->level_count; i++) {
    free(grid->levels[i].runs);
    disk_cache_destroy(grid->levels[i].disk_cache);
  }
  *grid = (SampleGrid){};
}

static void encode_run(GridRun *run, const float *values, uint32_t count) {
  float min = INFINITY, max = -INFINITY;
  for (uint32_t i = 0; i < count; i++) {
    min = values[i] < min ? values[i] : min;
    max = values[i] > max ? values[i] : max;
  }
  run->min = min;
  run->step = max - min > 1e-20f ? (max - min) / (NODATA_CODE - 1) : 0;
  const float codes_per_unit = run->step > 0 ? 1 / run->step : 0;
  for (uint32_t i = 0; i < count; i++) {
    const float code = (values[i] - min) * codes_per_unit + 0.5f;
    run->codes[i] = (uint16_t)(code < NODATA_CODE ? code : NODATA_CODE);
  }
}

void grid_write_row(GridLevel *level, uint32_t row, const float *values) {
  GridRun *runs =
      level->disk_cache ? disk_cache_get_row_buffer(level->disk_cache) : &level->runs[row * get_runs_per_row(level)];
  for (uint32_t column = 0; column < level->columns; column += RUN_LENGTH)
    encode_run(&runs[column / RUN_LENGTH], values + column, min_u32(RUN_LENGTH, level->columns - column));
  if (level->disk_cache) disk_cache_store_row(level->disk_cache, row);
}

void grid_read_row(const GridLevel *level, uint32_t row, float *values) {
  const GridRun *runs =
      level->disk_cache ? disk_cache_load_row(level->disk_cache, row) : &level->runs[row * get_runs_per_row(level)];
  for (uint32_t column = 0; column < level->columns; column += RUN_LENGTH) {
    const GridRun run = runs[column / RUN_LENGTH];
    const uint32_t count = min_u32(RUN_LENGTH, level->columns - column);
    float *run_values = values + column;
    for (uint32_t i = 0; i < count; i++) run_values[i] = decode_sample(&run, i);
  }
}

/* Returns the mean of the valid values, or NaN if fewer than two are valid. */
static float average_block(const float values[4]) {
  float sum = 0, count = 0;
  for (int i = 0; i < 4; i++) {
    if (isnan(values[i])) continue;
    sum += values[i];
    count++;
  }
  return count >= 2 ? sum / count : NAN;
}

static void downsample_level(const GridLevel *fine, GridLevel *coarse, float *scratch) {
  float *upper = scratch, *lower = upper + fine->columns, *coarse_row = lower + fine->columns;
  for (uint32_t row = 0; row < coarse->rows; row++) {
    grid_read_row(fine, 2 * row, upper);
    grid_read_row(fine, min_u32(2 * row + 1, fine->rows - 1), lower);
    for (uint32_t column = 0; column < coarse->columns; column++) {
      const uint32_t left = 2 * column, right = min_u32(left + 1, fine->columns - 1);
      coarse_row[column] = average_block((float[]){upper[left], upper[right], lower[left], lower[right]});
    }
    grid_write_row(coarse, row, coarse_row);
  }
}

bool grid_build_overviews(SampleGrid *grid) {
  float *scratch = calloc(grid->levels[0].columns, 3 * sizeof *scratch);
  bool succeeded = scratch || FAIL_OUT_OF_MEMORY();
  for (GridLevel *level = grid->levels; succeeded && (level->columns > 1 || level->rows > 1); level++) {
    succeeded = add_level(grid, (level->columns + 1) / 2, (level->rows + 1) / 2);
    if (succeeded) downsample_level(level, level + 1, scratch);
    succeeded = succeeded && (!level->disk_cache || disk_cache_check_errors(level->disk_cache));
  }
  free(scratch);
  return succeeded;
}

uint32_t grid_select_level(const SampleGrid *grid, double step_cells) {
  return (uint32_t)fmin(fmax(round(log2(step_cells)), 0), grid->level_count - 1);
}

typedef struct FilterTaps {
  uint32_t index[4];
  float cubic[4], linear[4];
} FilterTaps;

static FilterTaps compute_filter_taps(double pixel, uint32_t count) {
  /* An offset of one sample keeps the position positive, so that the cast rounds down. */
  const double position = (pixel > 0 ? (pixel < count ? pixel : count) : 0) + 0.5;
  const uint32_t next_index = (uint32_t)position;
  const float t = (float)(position - next_index), s = 1 - t;
  FilterTaps taps = {
      .cubic = {-0.5f * t * s * s, 1 + t * t * (1.5f * t - 2.5f), 1 + s * s * (1.5f * s - 2.5f), -0.5f * s * t * t},
      .linear = {0, s, t, 0}};
  for (uint32_t i = 0; i < 4; i++) taps.index[i] = next_index + i < 2 ? 0 : min_u32(next_index + i - 2, count - 1);
  return taps;
}

float grid_sample(const SampleGrid *grid, uint32_t level, double u, double v) {
  const GridLevel *samples = &grid->levels[level];
  const double level_scale = 1.0 / (1u << level);
  const FilterTaps x = compute_filter_taps(u * level_scale, samples->columns),
                   y = compute_filter_taps(v * level_scale, samples->rows);
  double cubic = 0, cubic_weight = 0, linear = 0, linear_weight = 0;
  for (int j = 0; j < 4; j++) {
    for (int i = 0; i < 4; i++) {
      const double value = decode_sample(get_run(samples, x.index[i], y.index[j]), x.index[i] % RUN_LENGTH);
      if (isnan(value)) continue;
      const double cubic_tap = x.cubic[i] * y.cubic[j], linear_tap = x.linear[i] * y.linear[j];
      cubic += cubic_tap * value;
      cubic_weight += cubic_tap;
      linear += linear_tap * value;
      linear_weight += linear_tap;
    }
  }
  /* Nodata taps are replaced by the bilinear mean of the valid samples, which keeps the surface continuous up to the
   * edge of a hole. */
  return linear_weight < 0.5 ? NAN : (float)(cubic + (1 - cubic_weight) * linear / linear_weight);
}
