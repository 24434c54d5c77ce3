/* An a-trous blur (Holschneider et al. 1989) that removes only what quantisation can explain: the second difference of
 * a quantised slope never exceeds one quantisation step. */
#include "io/terrain/dequantize.h"

#include "io/log.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_STRIDE = 16 };

/* Adds a quarter of the second difference if that is at most one step. The correction falls to 0 at three steps, and is
 * 0 next to nodata. */
static float smooth_sample(float previous, float value, float next, float quantization_step) {
  const float second_difference = previous + next - 2 * value, magnitude = fabsf(second_difference),
              limit = 1.5f * quantization_step - 0.5f * magnitude;
  const float correction = magnitude < limit ? magnitude : limit;
  return value + 0.25f * copysignf(correction > 0 ? correction : 0, second_difference);
}

/* `ring_buffer` holds the last 2 * `stride` + 1 unfiltered rows, followed by two scratch rows. */
static void run_blur_pass(GridLevel *level, float quantization_step, uint32_t stride, float *ring_buffer) {
  const size_t columns = level->columns, ring_rows = 2 * stride + 1;
  float *vertical_result = ring_buffer + ring_rows * columns, *horizontal_result = vertical_result + columns;
  for (uint32_t input_row = 0; input_row < level->rows + stride; input_row++) {
    if (input_row < level->rows) grid_read_row(level, input_row, ring_buffer + input_row % ring_rows * columns);
    if (input_row < stride) continue;
    const uint32_t row = input_row - stride, row_offset = row >= stride && input_row < level->rows ? stride : 0;
    const float *above = ring_buffer + (row - row_offset) % ring_rows * columns,
                *centre = ring_buffer + row % ring_rows * columns,
                *below = ring_buffer + (row + row_offset) % ring_rows * columns;
    for (size_t i = 0; i < columns; i++)
      horizontal_result[i] = vertical_result[i] = smooth_sample(above[i], centre[i], below[i], quantization_step);
    for (size_t i = stride; i + stride < columns; i++)
      horizontal_result[i] = smooth_sample(vertical_result[i - stride], vertical_result[i], vertical_result[i + stride],
                                           quantization_step);
    grid_write_row(level, row, horizontal_result);
  }
}

bool dequantize_level(GridLevel *level, float quantization_step) {
  float *ring_buffer = calloc(level->columns, (2 * MAX_STRIDE + 3) * sizeof *ring_buffer);
  if (!ring_buffer) return FAIL_OUT_OF_MEMORY();
  /* Large strides run first, so that the small strides remove the artefacts that they leave. */
  for (uint32_t stride = MAX_STRIDE; stride > 0; stride /= 2)
    run_blur_pass(level, quantization_step, stride, ring_buffer);
  free(ring_buffer);
  return true;
}
