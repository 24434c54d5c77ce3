/* Removes quantisation steps from heights that were rounded to integers. */
#ifndef SWARD_IO_TERRAIN_DEQUANTIZE_H
#define SWARD_IO_TERRAIN_DEQUANTIZE_H

#include "io/terrain/sample_grid.h"

/* Smooths steps that are `quantization_step` high and up to about 30 samples wide, in place. Cliffs, nodata and
 * features larger than a few steps are preserved. Logs an error on failure. */
[[nodiscard]] bool dequantize_level(GridLevel *level, float quantization_step);

#endif
