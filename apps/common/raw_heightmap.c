/* Detects the layout of a headerless heightmap and decodes its samples. */
#include "common/raw_heightmap.h"

#include "common/math.h"

#include <math.h>
#include <string.h>

/* This many rows are enough to distinguish layouts, and the rest of a large file is not paged in. */
constexpr uint32_t MAX_INSPECTED_ROWS = 64;
/* A nonzero sample whose magnitude is outside this range indicates a wrong sample type or byte order. */
constexpr double MIN_PLAUSIBLE_MAGNITUDE = 1e-20;
constexpr double MAX_PLAUSIBLE_MAGNITUDE = 1e6;
/* Little-endian files are far more common, so big-endian is chosen only below this ratio of roughness. */
constexpr double BIG_ENDIAN_ROUGHNESS_RATIO = 0.5;
/* Another layout is evidence against the assumed one below this ratio of roughness. A wrong width is up to this many
 * times too large or too small. */
constexpr double AMBIGUOUS_ROUGHNESS_RATIO = 0.25;
constexpr uint32_t MAX_WIDTH_RATIO = 4;
/* Samples are inspected in a few runs, so that the rest of a large file is not paged in. */
constexpr size_t INSPECTED_SAMPLE_COUNT = 4096;
constexpr size_t RUN_LENGTH = 128;

static float read_sample(const uint8_t *bytes, const RawLayout *layout, size_t index) {
  const uint8_t *sample = bytes + index * layout->sample_bytes;
  uint32_t bits = 0;
  for (uint32_t i = 0; i < layout->sample_bytes; i++)
    bits = bits << 8 | sample[layout->big_endian ? i : layout->sample_bytes - 1 - i];
  if (layout->is_signed) return (int16_t)bits;
  if (layout->sample_bytes < sizeof(float)) return (float)bits;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Returns the total variation along rows divided by the value range, or infinity if a sample is implausible. */
static double measure_roughness(const uint8_t *bytes, const RawLayout *layout) {
  double total_variation = 0, min = INFINITY, max = -INFINITY;
  for (size_t row = 0; row < layout->rows; row += layout->rows / MAX_INSPECTED_ROWS + 1) {
    double previous = NAN;
    for (size_t column = 0; column < layout->columns; column++) {
      const double value = read_sample(bytes, layout, row * layout->columns + column);
      if (!isfinite(value)) continue;
      if (fabs(value) > MAX_PLAUSIBLE_MAGNITUDE || (value != 0 && fabs(value) < MIN_PLAUSIBLE_MAGNITUDE))
        return INFINITY;
      if (!isnan(previous)) total_variation += fabs(value - previous);
      min = fmin(min, value);
      max = fmax(max, value);
      previous = value;
    }
  }
  return max > min ? total_variation / (max - min) : 0;
}

bool raw_fit_dimensions(size_t byte_count, RawLayout *layout) {
  const size_t sample_count = byte_count / layout->sample_bytes;
  if (layout->columns == 0) layout->columns = layout->rows = (uint32_t)sqrt((double)sample_count);
  return sample_count > 0 && byte_count % layout->sample_bytes == 0 &&
         (uint64_t)layout->columns * layout->rows == sample_count;
}

bool raw_detect_layout(const uint8_t *bytes, size_t byte_count, RawLayout *layout) {
  /* A square of floats has the length of a square of bytes, so floats are tried first and must be plausible heights. */
  static const uint32_t sample_sizes[] = {2, 4, 1};
  for (size_t i = 0; i < ARRAY_LENGTH(sample_sizes); i++) {
    if (layout->sample_bytes != 0 && layout->sample_bytes != sample_sizes[i]) continue;
    RawLayout little_endian = {layout->columns, layout->rows, sample_sizes[i], false, false};
    if (!raw_fit_dimensions(byte_count, &little_endian)) continue;
    RawLayout big_endian = little_endian;
    big_endian.big_endian = true;
    const double little_roughness = measure_roughness(bytes, &little_endian);
    const double big_roughness = measure_roughness(bytes, &big_endian);
    if (layout->sample_bytes == 0 && isinf(little_roughness) && isinf(big_roughness)) continue;
    *layout = big_roughness < BIG_ENDIAN_ROUGHNESS_RATIO * little_roughness ? big_endian : little_endian;
    return true;
  }
  return false;
}

/* Returns the mean difference of scattered samples from those `distance` later, as a fraction of the value range. It is
 * NaN for constant or non-finite samples. */
static double measure_mean_difference(const uint8_t *bytes, const RawLayout *layout, size_t distance) {
  constexpr double golden_fraction = 0.6180339887498949;
  const size_t pair_count = (size_t)layout->columns * layout->rows - distance;
  double sum = 0, min = INFINITY, max = -INFINITY;
  for (size_t i = 0; pair_count && i < INSPECTED_SAMPLE_COUNT; i++) {
    const size_t run_index = i / RUN_LENGTH,
                 index =
                     ((size_t)(fmod((double)run_index * golden_fraction, 1) * (double)pair_count) + i % RUN_LENGTH) %
                     pair_count;
    const double value = read_sample(bytes, layout, index);
    sum += fabs(read_sample(bytes, layout, index + distance) - value);
    min = fmin(min, value);
    max = fmax(max, value);
  }
  return max > min ? sum / INSPECTED_SAMPLE_COUNT / (max - min) : NAN;
}

bool raw_find_smoother_layout(const uint8_t *bytes, const RawLayout *layout, bool is_type_unknown,
                              RawLayout *out_layout) {
  const double along_rows = measure_mean_difference(bytes, layout, 1),
               across_rows = measure_mean_difference(bytes, layout, layout->columns);
  double best_roughness = AMBIGUOUS_ROUGHNESS_RATIO * (along_rows + across_rows);
  bool is_found = false;
  const size_t byte_count = (size_t)layout->columns * layout->rows * layout->sample_bytes;
  for (uint32_t sample_bytes = 1; sample_bytes <= 2 || sample_bytes == layout->sample_bytes; sample_bytes *= 2) {
    if (byte_count % sample_bytes || (sample_bytes != layout->sample_bytes && !is_type_unknown)) continue;
    const size_t sample_count = byte_count / sample_bytes;
    for (uint32_t columns = layout->columns / MAX_WIDTH_RATIO; columns <= layout->columns * MAX_WIDTH_RATIO;
         columns++) {
      if (columns < 2 || sample_count % columns || sample_count / columns < 2) continue;
      RawLayout other = sample_bytes == layout->sample_bytes ? *layout : (RawLayout){.sample_bytes = sample_bytes};
      other.columns = columns;
      other.rows = (uint32_t)(sample_count / columns);
      const double roughness =
          measure_mean_difference(bytes, &other, 1) + measure_mean_difference(bytes, &other, columns);
      /* A slope along the columns is smoother in any narrower layout, so a narrower one needs another sample size. */
      if (!(roughness < best_roughness) || (sample_bytes == layout->sample_bytes && columns < layout->columns))
        continue;
      best_roughness = roughness;
      *out_layout = other;
      is_found = true;
    }
  }
  return is_found;
}

void raw_read_row(const uint8_t *bytes, const RawLayout *layout, uint32_t row, float *values) {
  for (uint32_t column = 0; column < layout->columns; column++)
    values[column] = read_sample(bytes, layout, (size_t)row * layout->columns + column);
}
