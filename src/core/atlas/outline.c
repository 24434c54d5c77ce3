/* Fits the smallest bounding polygons to a cell's opaque texels, to reduce the overdraw of its card.
 *
 * A polygon's area is the sum of its two sides' mean extents, so each side is fitted independently. Fixing one knot of
 * a side determines the others, and the area is convex in that knot, so bisection finds the minimum.
 *
 * A "line" is a horizontal boundary between texel rows, counted from the bottom of the cell. `extents[side][line]` is
 * how far the plant extends towards that side there, as a fraction of the cell's width from the opposite edge. */
#include "core/atlas/builder.h"

#include "core/base/math.h"

constexpr int KNOT_RESOLUTION = 4096;
/* How far outside its square a texel can make a bilinear sample pass the alpha test. */
constexpr float FILTER_MARGIN_PX = 0.5f;

enum { LEFT, RIGHT };

/* Fills `extents`, and returns the top line rounded up to an even number, or 0 for an empty cell. */
static int measure_extents(const SwCellView *cell, float extents[2][SW_MAX_CELL_PX + 1]) {
  const int width = (int)cell->width, height = (int)cell->height;
  for (int line = 0; line <= height; line++) extents[LEFT][line] = extents[RIGHT][line] = 0.0f;
  int top_line = 0;
  for (int row = 0; row < height; row++) {
    const uint8_t *alpha = cell->rgba + (size_t)(height - 1 - row) * cell->row_bytes + 3;
    ptrdiff_t first = 0, last = width - 1;
    while (first < width && alpha[4 * first] < SW_ALPHA_THRESHOLD) first++;
    if (first == width) continue;
    while (alpha[4 * last] < SW_ALPHA_THRESHOLD) last--;

    const float extent_px[2] = {[LEFT] = (float)(width - first), [RIGHT] = (float)(last + 1)};
    for (int line = row > 0 ? row - 1 : 0; line <= row + 2 && line <= height; line++) {
      for (int side = LEFT; side <= RIGHT; side++)
        extents[side][line] = sw_clamp((extent_px[side] + FILTER_MARGIN_PX) / (float)width, extents[side][line], 1.0f);
      top_line = line;
    }
  }
  return top_line + top_line % 2;
}

/* If `line` is empty, gives it the midpoint of the nearest non-empty line in the direction `step`, so that the two
 * sides cannot cross there. */
static void constrain_empty_line(float extents[2][SW_MAX_CELL_PX + 1], int line, int step) {
  int source_line = line;
  while (extents[RIGHT][source_line] == 0.0f) source_line += step;
  if (source_line == line) return;
  extents[RIGHT][line] = 0.5f * (extents[RIGHT][source_line] + 1.0f - extents[LEFT][source_line]);
  extents[LEFT][line] = 1.0f - extents[RIGHT][line];
}

/* Returns the smallest extent at `end_line` for which a straight edge from `start_knot` encloses the plant. */
static float find_end_knot(const float *extents, int start_line, int end_line, float start_knot) {
  const int step = end_line > start_line ? 1 : -1, line_count = (end_line - start_line) * step;
  float slope = -1.0f;
  for (int i = 1; i <= line_count; i++) slope = sw_max(slope, (extents[start_line + i * step] - start_knot) / (float)i);
  return line_count > 0 ? start_knot + slope * (float)line_count : start_knot;
}

/* Sets the knots at lines 0, `pivot_line` and `top_line` from the quantised knot at `pivot_line`, and returns twice the
 * area that they enclose. */
static float solve_knots(const float *extents, int pivot_line, int top_line, int quantised_knot, float knots[3]) {
  knots[1] = (float)quantised_knot / KNOT_RESOLUTION;
  knots[0] = find_end_knot(extents, pivot_line, 0, knots[1]);
  knots[2] = find_end_knot(extents, pivot_line, top_line, knots[1]);
  return (knots[0] + knots[1]) * (float)pivot_line + (knots[1] + knots[2]) * (float)(top_line - pivot_line);
}

static void fit_side(const float *extents, int pivot_line, int top_line, float knots[3]) {
  int min = (int)ceilf(extents[pivot_line] * KNOT_RESOLUTION), max = KNOT_RESOLUTION;
  while (min < max) {
    const int midpoint = (min + max) / 2;
    const float next_area = solve_knots(extents, pivot_line, top_line, midpoint + 1, knots);
    const float area = solve_knots(extents, pivot_line, top_line, midpoint, knots);
    if (knots[0] > 1.0f || knots[2] > 1.0f || next_area < area)
      min = midpoint + 1;
    else
      max = midpoint;
  }
  solve_knots(extents, pivot_line, top_line, min, knots);
}

SwardOutline sw_compute_outline(const SwCellView *cell, float extents[2][SW_MAX_CELL_PX + 1]) {
  const int top_line = measure_extents(cell, extents);
  SwardOutline outline = {.top = (float)top_line / (float)cell->height};
  if (top_line == 0) return outline;
  constrain_empty_line(extents, top_line, -1);
  constrain_empty_line(extents, 0, 1);
  constrain_empty_line(extents, top_line / 2, 1);

  for (int side = LEFT; side <= RIGHT; side++) {
    float quad[3], strip[3];
    fit_side(extents[side], 0, top_line, quad);
    fit_side(extents[side], top_line / 2, top_line, strip);
    for (int i = 0; i < 2; i++) outline.quad[i][side] = sw_saturate(side == LEFT ? 1.0f - quad[i + 1] : quad[i + 1]);
    for (int i = 0; i < 3; i++) outline.strip[i][side] = sw_saturate(side == LEFT ? 1.0f - strip[i] : strip[i]);
  }
  return outline;
}
