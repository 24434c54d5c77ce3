#include "core/terrain/grid_detection.h"

#include "core/base/allocator.h"
#include "core/terrain/triangle_list.h"

#include <math.h>

/* The distance that a vertex may have from its grid point, in cells. It allows for positions rounded to floats. */
static constexpr double GRID_TOLERANCE = 2e-3;

/* One bit for each corner of a cell. A triangle is identified by the corner that it omits. */
enum : uint8_t {
  CORNER_00 = 1,
  CORNER_10 = 2,
  CORNER_01 = 4,
  CORNER_11 = 8,
  ALL_CORNERS = CORNER_00 | CORNER_10 | CORNER_01 | CORNER_11,
  OMITTED_BY_RISING_SPLIT = CORNER_00 | CORNER_11,
  OMITTED_BY_FALLING_SPLIT = CORNER_10 | CORNER_01,
};

typedef struct HeightGrid {
  SwardRaster raster;
  float *heights;
  uint8_t *omitted_corners; /* for each cell, the corners that its triangles omit */
} HeightGrid;

/* Assumes that the first triangle is half of a cell, and returns whether the triangle count agrees. */
static bool infer_raster_layout(const SwardTriangles *mesh, SwardRect bounds, SwardRaster *raster) {
  const SwardPoint a = sw_get_indexed_position(mesh, 0), b = sw_get_indexed_position(mesh, 1),
                   c = sw_get_indexed_position(mesh, 2);
  const double size_x_m = bounds.max_x_m - bounds.min_x_m, size_z_m = bounds.max_z_m - bounds.min_z_m;
  const double cell_columns = round(size_x_m / (fmax(a.x, fmax(b.x, c.x)) - fmin(a.x, fmin(b.x, c.x))));
  const double cell_rows = round(size_z_m / (fmax(a.z, fmax(b.z, c.z)) - fmin(a.z, fmin(b.z, c.z))));
  if (6 * cell_columns * cell_rows != sw_get_index_count(mesh)) return false;
  raster->x_m = bounds.min_x_m;
  raster->z_m = bounds.min_z_m;
  raster->step_x_m = size_x_m / cell_columns;
  raster->step_z_m = size_z_m / cell_rows;
  raster->columns = (uint32_t)cell_columns + 1;
  raster->rows = (uint32_t)cell_rows + 1;
  return true;
}

/* Returns false unless the triangle is half of a cell, and agrees with the heights recorded so far. */
static bool add_triangle(HeightGrid *grid, const SwardTriangles *mesh, size_t triangle_index) {
  const SwardRaster *raster = &grid->raster;
  size_t columns[3], rows[3], min_column = SIZE_MAX, min_row = SIZE_MAX;
  for (size_t i = 0; i < 3; i++) {
    const SwardPoint position = sw_get_indexed_position(mesh, triangle_index * 3 + i);
    const double u = (position.x - raster->x_m) / raster->step_x_m, v = (position.z - raster->z_m) / raster->step_z_m;
    if (fabs(u - round(u)) > GRID_TOLERANCE || fabs(v - round(v)) > GRID_TOLERANCE) return false;
    columns[i] = (size_t)round(u);
    rows[i] = (size_t)round(v);
    float *height = &grid->heights[rows[i] * raster->columns + columns[i]];
    if (!isnan(*height) && *height != (float)position.y) return false;
    *height = (float)position.y;
    if (columns[i] < min_column) min_column = columns[i];
    if (rows[i] < min_row) min_row = rows[i];
  }
  uint32_t omitted = ALL_CORNERS;
  for (size_t i = 0; i < 3; i++) {
    const size_t offset_x = columns[i] - min_column, offset_z = rows[i] - min_row;
    if (offset_x > 1 || offset_z > 1) return false;
    const uint32_t corner = 1u << (offset_z * 2 + offset_x);
    if (!(omitted & corner)) return false;
    omitted &= ~corner;
  }
  grid->omitted_corners[min_row * (raster->columns - 1) + min_column] |= (uint8_t)omitted;
  return true;
}

/* Returns whether the triangles cover every cell, and all cells are split along the same diagonal. */
static bool fill_grid(HeightGrid *grid, const SwardTriangles *mesh) {
  const size_t triangle_count = sw_get_index_count(mesh) / 3;
  for (size_t i = 0; i < (size_t)grid->raster.columns * grid->raster.rows; i++) grid->heights[i] = NAN;
  for (size_t i = 0; i < triangle_count; i++) {
    if (!add_triangle(grid, mesh, i)) return false;
  }
  const uint8_t omitted = grid->omitted_corners[0];
  for (size_t cell = 1; cell < triangle_count / 2; cell++) {
    if (grid->omitted_corners[cell] != omitted) return false;
  }
  return omitted == OMITTED_BY_RISING_SPLIT || omitted == OMITTED_BY_FALLING_SPLIT;
}

SwardResult sw_detect_height_grid(const SwardTriangles *mesh, const SwardAllocator *allocator, SwardTerrain *terrain,
                                  float **out_heights) {
  HeightGrid grid = {.raster = terrain->height};
  if (!infer_raster_layout(mesh, terrain->bounds, &grid.raster)) return SWARD_OK;
  grid.heights = sw_allocate(allocator, (size_t)grid.raster.columns * grid.raster.rows * sizeof(float));
  grid.omitted_corners = sw_allocate(allocator, sw_get_index_count(mesh) / 6);
  const SwardResult result = grid.heights && grid.omitted_corners ? SWARD_OK : SWARD_ERROR_MEMORY;
  if (!result && fill_grid(&grid, mesh)) {
    terrain->height = grid.raster;
    terrain->height.data = *out_heights = grid.heights;
    terrain->split = grid.omitted_corners[0] == OMITTED_BY_RISING_SPLIT ? SWARD_SPLIT_RISING : SWARD_SPLIT_FALLING;
  } else {
    sw_release(allocator, grid.heights);
  }
  sw_release(allocator, grid.omitted_corners);
  return result;
}
