/* Fuzzes ESRI ASCII grids: a file either fails with a message, or yields finite or NaN samples and a positive cell
 * size. */
#include "fuzz/fuzz.h"
#include "io/raster/esri_ascii.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  AsciiGrid grid;
  if (!ascii_is_grid(data, size)) return 0;
  if (!ascii_read_header(&grid, data, size)) {
    REQUIRE(grid.error_message[0]);
    return 0;
  }
  REQUIRE(grid.columns > 0 && grid.rows > 0 && grid.map_from_pixel[1] > 0 && grid.map_from_pixel[5] < 0);
  /* A row has at most `size` tokens, so parsing fails before it can overflow this buffer. */
  float *values = calloc(grid.columns < size ? grid.columns : size, sizeof *values);
  REQUIRE(values);
  uint32_t row = 0;
  for (; row < grid.rows && ascii_read_row(&grid, row, values); row++)
    for (uint32_t column = 0; column < grid.columns; column++) REQUIRE(!isinf(values[column]));
  REQUIRE((row == grid.rows) == (grid.error_message[0] == 0));
  free(values);
  return 0;
}
