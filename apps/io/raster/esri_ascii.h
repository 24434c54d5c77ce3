/* Parses ESRI ASCII grids. GDAL's parser is not used because it reads "1,010.5" as 1.01, a non-numeric token as 0, and
 * a first row that starts with "nan" as part of the header. */
#ifndef SWARD_IO_RASTER_ESRI_ASCII_H
#define SWARD_IO_RASTER_ESRI_ASCII_H

#include <stddef.h>
#include <stdint.h>

typedef struct AsciiToken {
  const char *text;
  size_t length; /* 0 at the end of the file */
} AsciiToken;

typedef struct AsciiGrid {
  uint32_t columns, rows;
  double map_from_pixel[6]; /* in the order of a GDAL geotransform */
  AsciiToken nodata_token;  /* its length is 0 if the file declares no nodata value */
  double nodata;
  bool has_decimal_commas; /* in the samples parsed so far */
  const char *cursor, *end;
  char error_message[160]; /* set when a function returns false */
} AsciiGrid;

/* Returns whether the first token of `bytes` is an ESRI ASCII header key. */
bool ascii_is_grid(const uint8_t *bytes, size_t byte_count);

/* Initialises `grid` from the header. `bytes` is borrowed and must outlive `grid`. */
[[nodiscard]] bool ascii_read_header(AsciiGrid *grid, const uint8_t *bytes, size_t byte_count);

/* Parses `row` into `values`, which has `grid->columns` elements. Rows must be read in order. Nodata becomes NaN, and
 * every other value is finite. */
[[nodiscard]] bool ascii_read_row(AsciiGrid *grid, uint32_t row, float *values);

#endif
