/* Tokenises and validates ESRI ASCII grids. */
#include "io/raster/esri_ascii.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PARSE_ERROR(grid, ...) ((void)snprintf((grid)->error_message, sizeof(grid)->error_message, __VA_ARGS__), false)
/* The arguments for "%.*s", truncated to 40 characters. */
#define TOKEN_FORMAT_ARGUMENTS(token) (int)((token).length < 40 ? (token).length : 40), (token).text

enum { COLUMNS, ROWS, X_CORNER, Y_CORNER, X_CENTRE, Y_CENTRE, CELL, CELL_X, CELL_Y, NODATA_VALUE, NODATA, KEY_COUNT };

static const char *const key_names[KEY_COUNT] = {"ncols",     "nrows",        "xllcorner", "yllcorner",
                                                 "xllcenter", "yllcenter",    "cellsize",  "dx",
                                                 "dy",        "NODATA_value", "NODATA"};

static AsciiGrid create_parser(const uint8_t *bytes, size_t byte_count) {
  const size_t bom_bytes = byte_count >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  return (AsciiGrid){.nodata = NAN, .cursor = (const char *)bytes + bom_bytes, .end = (const char *)bytes + byte_count};
}

static AsciiToken read_token(AsciiGrid *grid) {
  while (grid->cursor < grid->end && (uint8_t)*grid->cursor <= ' ') grid->cursor++;
  const char *text = grid->cursor;
  while (grid->cursor < grid->end && (uint8_t)*grid->cursor > ' ') grid->cursor++;
  return (AsciiToken){text, (size_t)(grid->cursor - text)};
}

static bool are_tokens_equal(AsciiToken a, AsciiToken b) {
  return a.length == b.length && a.length > 0 && strncasecmp(a.text, b.text, a.length) == 0;
}

static bool token_equals(AsciiToken token, const char *text) {
  return are_tokens_equal(token, (AsciiToken){text, strlen(text)});
}

static int find_key(AsciiToken token) {
  int key = 0;
  while (key < KEY_COUNT && !token_equals(token, key_names[key])) key++;
  return key;
}

/* Accepts a decimal point or a decimal comma. Returns false unless the entire token is a number. */
static bool parse_number(AsciiToken token, double *number) {
  char text[400], *end; /* fits DBL_MAX in fixed-point notation */
  if (token.length == 0 || token.length >= sizeof text) return false;
  memcpy(text, token.text, token.length);
  text[token.length] = '\0';
  char *comma = strchr(text, ',');
  if (comma) *comma = '.';
  *number = strtod(text, &end);
  return *end == '\0';
}

bool ascii_is_grid(const uint8_t *bytes, size_t byte_count) {
  AsciiGrid grid = create_parser(bytes, byte_count < 4096 ? byte_count : 4096);
  return find_key(read_token(&grid)) < KEY_COUNT;
}

/* Parses the key-value pairs of the header, and leaves the cursor at the first sample. */
static bool read_keys(AsciiGrid *grid, double values[KEY_COUNT]) {
  for (;;) {
    const AsciiToken name = read_token(grid);
    const int key = find_key(name);
    if (key == KEY_COUNT) {
      grid->cursor = name.text;
      return true;
    }
    const AsciiToken value = read_token(grid);
    if (key >= NODATA_VALUE) {
      grid->nodata_token = value;
      if (!parse_number(value, &grid->nodata)) grid->nodata = NAN;
    } else if (!parse_number(value, &values[key]) || !isfinite(values[key])) {
      return PARSE_ERROR(grid, "header key %s must be a finite number, got \"%.*s\"", key_names[key],
                         TOKEN_FORMAT_ARGUMENTS(value));
    }
  }
}

bool ascii_read_header(AsciiGrid *grid, const uint8_t *bytes, size_t byte_count) {
  *grid = create_parser(bytes, byte_count);
  double values[KEY_COUNT] = {[X_CENTRE] = NAN, [Y_CENTRE] = NAN};
  if (!read_keys(grid, values)) return false;
  double cell[2], corner[2];
  for (int i = 0; i < 2; i++) {
    const double count = values[COLUMNS + i];
    if (count < 1 || count > UINT32_MAX || count != floor(count))
      return PARSE_ERROR(grid, "header key %s is required and must be an integer >= 1, got %g", key_names[COLUMNS + i],
                         count);
    cell[i] = values[CELL_X + i] != 0 ? values[CELL_X + i] : values[CELL];
    if (cell[i] <= 0)
      return PARSE_ERROR(grid, "header key cellsize (or dx and dy) is required and must be > 0, got %g", cell[i]);
    corner[i] = isnan(values[X_CENTRE + i]) ? values[X_CORNER + i] : values[X_CENTRE + i] - cell[i] / 2;
  }
  grid->columns = (uint32_t)values[COLUMNS];
  grid->rows = (uint32_t)values[ROWS];
  memcpy(grid->map_from_pixel, (double[]){corner[0], cell[0], 0, corner[1] + grid->rows * cell[1], 0, -cell[1]},
         sizeof grid->map_from_pixel);
  return true;
}

bool ascii_read_row(AsciiGrid *grid, uint32_t row, float *values) {
  for (uint32_t column = 0; column < grid->columns; column++) {
    const AsciiToken token = read_token(grid);
    double number = NAN;
    if (token.length == 0)
      return PARSE_ERROR(grid, "the file is corrupt or truncated (at column %u, row %u)", column, row);
    /* GRASS writes "null". */
    if (!are_tokens_equal(token, grid->nodata_token) && !token_equals(token, "null") && !parse_number(token, &number))
      return PARSE_ERROR(grid,
                         "\"%.*s\" at column %u, row %u is not a number; write a missing sample as the NODATA_value",
                         TOKEN_FORMAT_ARGUMENTS(token), column, row);
    grid->has_decimal_commas |= memchr(token.text, ',', token.length) != nullptr;
    /* Compared as floats, because a header often gives nodata with more digits than the samples. */
    const bool is_nodata = !(fabs(number) <= FLT_MAX) || (float)number == (float)grid->nodata;
    values[column] = is_nodata ? NAN : (float)number;
  }
  return row + 1 < grid->rows || read_token(grid).length == 0 ||
         PARSE_ERROR(grid, "the file contains more than the %u x %u values that its header declares", grid->columns,
                     grid->rows);
}
