#include "bench/image_metrics.h"

#include <math.h>
#include <string.h>

/* The relief's blocks are 32 pixels wide at 1080p, and scale with the image's height. They fill its bottom 14 rows. */
constexpr double RELIEF_BLOCK_FRACTION = 32.0 / 1080;
constexpr uint32_t RELIEF_ROW_COUNT = 14;

static bool is_pixel_different(const Image *a, const Image *b, size_t pixel_index) {
  return memcmp(a->rgba + 4 * pixel_index, b->rgba + 4 * pixel_index, 4) != 0;
}

/* Rec. 709 weights, applied to the encoded values. */
static double get_luma(const Image *image, size_t pixel_index) {
  const uint8_t *rgb = image->rgba + 4 * pixel_index;
  return 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
}

ImageMetrics compute_image_metrics(const Image *image, const Image *background) {
  const size_t pixel_count = (size_t)image->width * image->height;
  size_t covered_count = 0;
  for (size_t i = 0; i + 1 < pixel_count; i++) covered_count += is_pixel_different(image, background, i);

  double difference_sums[3] = {0}, luma_sums[3] = {0};
  for (size_t i = 0, covered_index = 0; covered_index < covered_count; i++) {
    if (!is_pixel_different(image, background, i)) continue;
    const int third_index = (covered_index >= covered_count / 3) + (covered_index >= 2 * covered_count / 3);
    difference_sums[third_index] += fabs(get_luma(image, i + 1) - get_luma(image, i));
    luma_sums[third_index] += get_luma(image, i);
    covered_index++;
  }
  ImageMetrics metrics = {.coverage = (double)covered_count / (double)pixel_count};
  for (int i = 0; i < 3; i++) metrics.detail[i] = difference_sums[i] / fmax(1, luma_sums[i]);
  return metrics;
}

static double get_block_luma(const Image *image, uint32_t left, uint32_t top, uint32_t size_px) {
  double sum = 0;
  for (size_t y = top; y < top + size_px; y++)
    for (size_t x = left; x < left + size_px; x++) sum += get_luma(image, y * image->width + x);
  return sum / (size_px * size_px);
}

double compute_relief(const Image *image) {
  const uint32_t size_px = (uint32_t)fmax(1, round(image->height * RELIEF_BLOCK_FRACTION));
  const uint32_t column_count = image->width / size_px;
  if (column_count < 2) return 0;
  double difference_sum = 0, luma_sum = 0;
  for (uint32_t row = 1; row <= RELIEF_ROW_COUNT && row * size_px <= image->height; row++) {
    double previous_luma = 0;
    for (uint32_t column = 0; column < column_count; column++) {
      const double luma = get_block_luma(image, column * size_px, image->height - row * size_px, size_px);
      if (column > 0) difference_sum += fabs(luma - previous_luma);
      luma_sum += luma;
      previous_luma = luma;
    }
  }
  return difference_sum / (column_count - 1) / (fmax(1, luma_sum) / column_count);
}
