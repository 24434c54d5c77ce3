/* Samples a terrain into the vertices and indices of one chunk. */
#include "renderer/terrain_chunk.h"

#include <cglm/cglm.h>

#include "common/math.h"
#include "renderer/renderer.h"

constexpr int PADDED_LINES = (CHUNK_LINES + 2); /* with a border, for the normals */
constexpr int PADDED_SAMPLE_COUNT = (PADDED_LINES * PADDED_LINES);
constexpr int COARSER_LINES = (CHUNK_CELLS / 2 + 1);
constexpr int SCAN_LINES = 64;
constexpr double SCAN_RADIUS_M = 5e4;

typedef struct PatchSamples {
  float height_m[PADDED_SAMPLE_COUNT], mask[PADDED_SAMPLE_COUNT], winter[PADDED_SAMPLE_COUNT],
      colour[PADDED_SAMPLE_COUNT * 3];
  bool is_plain[PADDED_SAMPLE_COUNT];
} PatchSamples;

float sample_terrain_height(const SwardTerrain *terrain, double x_m, double z_m) {
  float height_m;
  const SwardPatch patch = {.x_m = x_m,
                            .z_m = z_m,
                            .step_x_m = terrain->step_m,
                            .step_z_m = terrain->step_m,
                            .height_m = &height_m,
                            .size = 1,
                            .urgent = true};
  return sward_terrain_sample(terrain, &patch) ? height_m : NAN;
}

/* Returns a height slightly below the minimum of a coarse scan of the terrain. */
static float find_plain_height_m(const SwardTerrain *terrain, SwardRect extent) {
  const double x_m = isinf(extent.min_x_m) ? fmin(extent.max_x_m, 0) - SCAN_RADIUS_M : extent.min_x_m;
  const double z_m = isinf(extent.min_z_m) ? fmin(extent.max_z_m, 0) - SCAN_RADIUS_M : extent.min_z_m;
  const double width_m = isinf(extent.max_x_m) ? 2 * SCAN_RADIUS_M : extent.max_x_m - x_m;
  const double depth_m = isinf(extent.max_z_m) ? 2 * SCAN_RADIUS_M : extent.max_z_m - z_m;
  float heights_m[SCAN_LINES * SCAN_LINES];
  const SwardPatch patch = {.x_m = x_m,
                            .z_m = z_m,
                            .step_x_m = width_m / (SCAN_LINES - 1),
                            .step_z_m = depth_m / (SCAN_LINES - 1),
                            .height_m = heights_m,
                            .size = SCAN_LINES,
                            .urgent = true};
  if (!sward_terrain_sample(terrain, &patch)) return 0;
  float min_height_m = INFINITY, max_height_m = -INFINITY;
  for (uint32_t i = 0; i < ARRAY_LENGTH(heights_m); i++) {
    min_height_m = fminf(min_height_m, heights_m[i]);
    max_height_m = fmaxf(max_height_m, heights_m[i]);
  }
  return isfinite(max_height_m - min_height_m) ? min_height_m - 0.02f * (max_height_m - min_height_m) : 0;
}

TerrainGrid terrain_grid_create(const SwardTerrain *terrain) {
  TerrainGrid grid = {.terrain = *terrain, .extent = terrain->bounds, .step_m = {terrain->step_m, terrain->step_m}};
  SwardRect *extent = &grid.extent;
  const SwardRaster *raster = &terrain->height;
  if (raster->data) {
    const double scale = exp2(round(log2(terrain->step_m / sqrt(raster->step_x_m * raster->step_z_m))));
    grid.origin_m[0] = raster->x_m;
    grid.origin_m[1] = raster->z_m;
    grid.step_m[0] = raster->step_x_m * scale;
    grid.step_m[1] = raster->step_z_m * scale;
    *extent = (SwardRect){fmax(extent->min_x_m, raster->x_m), fmax(extent->min_z_m, raster->z_m),
                          fmin(extent->max_x_m, raster->x_m + (raster->columns - 1) * raster->step_x_m),
                          fmin(extent->max_z_m, raster->z_m + (raster->rows - 1) * raster->step_z_m)};
  }
  if (isfinite(extent->min_x_m) || isfinite(extent->min_z_m) || isfinite(extent->max_x_m) || isfinite(extent->max_z_m))
    grid.plain_height_m = find_plain_height_m(terrain, *extent);
  return grid;
}

static bool has_map(const SwardTerrain *terrain, SwardMap map, const SwardRaster *raster) {
  return raster->data || (terrain->sample && terrain->maps & map);
}

/* Replaces missing heights on or outside the extent's edge with the plain. Those inside it remain holes. */
static void fill_plain(const TerrainGrid *grid, const SwardPatch *patch, PatchSamples *samples) {
  const SwardRect *extent = &grid->extent;
  for (uint32_t row = 0, i = 0; row < patch->size; row++) {
    for (uint32_t column = 0; column < patch->size; column++, i++) {
      const double x_m = patch->x_m + column * patch->step_x_m, z_m = patch->z_m + row * patch->step_z_m;
      const bool is_inside =
          x_m > extent->min_x_m && x_m < extent->max_x_m && z_m > extent->min_z_m && z_m < extent->max_z_m;
      if (isfinite(samples->height_m[i])) continue;
      samples->is_plain[i] = !is_inside;
      samples->height_m[i] = is_inside ? NAN : grid->plain_height_m;
    }
  }
}

/* The step down to the plain must not tilt the normals of the terrain's last row. */
static bool contributes_to_normal(const PatchSamples *samples, size_t i, size_t neighbour) {
  return !isnan(samples->height_m[neighbour]) && (samples->is_plain[i] || !samples->is_plain[neighbour]);
}

static float compute_slope(const PatchSamples *samples, size_t i, size_t stride, double step_m) {
  const bool has_previous = contributes_to_normal(samples, i, i - stride),
             has_next = contributes_to_normal(samples, i, i + stride);
  if (!has_previous && !has_next) return 0;
  const float height_difference_m =
      samples->height_m[has_next ? i + stride : i] - samples->height_m[has_previous ? i - stride : i];
  return height_difference_m / ((float)step_m * (float)(has_previous + has_next));
}

static uint8_t encode_unorm8(float value) { return value > 0 ? (uint8_t)lroundf(glm_min(value, 1) * UINT8_MAX) : 0; }
static int16_t encode_snorm16(float value) { return (int16_t)(fabsf(value) <= 1 ? value * INT16_MAX : 0); }

static TerrainSample encode_sample(const PatchSamples *samples, const SwardPatch *patch, size_t i) {
  if (isnan(samples->height_m[i])) return (TerrainSample){0};
  vec3 normal = {-compute_slope(samples, i, 1, patch->step_x_m), 1,
                 -compute_slope(samples, i, patch->size, patch->step_z_m)};
  glm_vec3_normalize(normal);
  const float *colour = samples->colour + 3 * i;
  const bool is_plain = samples->is_plain[i];
  return (TerrainSample){
      .height_m = samples->height_m[i],
      .normal_xz = {encode_snorm16(normal[0]), encode_snorm16(normal[2])},
      .sqrt_colour = {encode_unorm8(sqrtf(colour[0])), encode_unorm8(sqrtf(colour[1])), encode_unorm8(sqrtf(colour[2])),
                      encode_unorm8(patch->colour && !is_plain)},
      .weights = {.snow_cover = is_plain ? 0 : encode_unorm8(samples->winter[i]),
                  .is_plain = encode_unorm8(is_plain),
                  .has_data = UINT8_MAX,
                  .mask = patch->mask ? encode_unorm8(samples->mask[i]) : UINT8_MAX},
  };
}

/* Writes `line_count` x `line_count` samples of `level`, starting at the grid line (`column`, `row`). */
static bool sample_level(const TerrainGrid *grid, uint32_t level, int64_t column, int64_t row, uint32_t line_count,
                         TerrainSample *out_samples) {
  const SwardTerrain *terrain = &grid->terrain;
  const double step_x_m = ldexp(grid->step_m[0], (int)level), step_z_m = ldexp(grid->step_m[1], (int)level);
  PatchSamples samples = {0};
  const SwardPatch patch = {
      .x_m = grid->origin_m[0] + (double)(column - 1) * step_x_m,
      .z_m = grid->origin_m[1] + (double)(row - 1) * step_z_m,
      .step_x_m = step_x_m,
      .step_z_m = step_z_m,
      .height_m = samples.height_m,
      .mask = has_map(terrain, SWARD_MAP_MASK, &terrain->mask) ? samples.mask : nullptr,
      .colour = has_map(terrain, SWARD_MAP_COLOUR, &terrain->colour) ? samples.colour : nullptr,
      .winter = has_map(terrain, SWARD_MAP_WINTER, &terrain->winter) ? samples.winter : nullptr,
      .size = line_count + 2,
      .urgent = true,
  };
  if (!sward_terrain_sample(terrain, &patch)) return false;
  fill_plain(grid, &patch, &samples);
  for (size_t z = 1; z <= line_count; z++)
    for (size_t x = 1; x <= line_count; x++) *out_samples++ = encode_sample(&samples, &patch, z * patch.size + x);
  return true;
}

static bool has_data(const TerrainSample *sample) { return sample->weights.has_data != 0; }

/* Returns the largest height difference between neighbours along x, or along z. */
static float find_max_height_difference_m(const TerrainSample samples[CHUNK_VERTEX_COUNT], bool along_z) {
  const uint32_t stride = along_z ? CHUNK_LINES : 1;
  float height_difference_m = 0;
  for (uint32_t i = 0; i + stride < CHUNK_VERTEX_COUNT; i++)
    if ((along_z || i % CHUNK_LINES < CHUNK_CELLS) && has_data(samples + i) && has_data(samples + i + stride))
      height_difference_m = glm_max(height_difference_m, fabsf(samples[i + stride].height_m - samples[i].height_m));
  return height_difference_m;
}

bool terrain_chunk_build(const TerrainGrid *grid, uint32_t level, int64_t column, int64_t row,
                         TerrainVertex vertices[CHUNK_VERTEX_COUNT], ChunkBounds *bounds) {
  TerrainSample samples[CHUNK_VERTEX_COUNT], coarser[COARSER_LINES * COARSER_LINES];
  if (!sample_level(grid, level, column * CHUNK_CELLS, row * CHUNK_CELLS, CHUNK_LINES, samples) ||
      !sample_level(grid, level + 1, column * CHUNK_CELLS / 2, row * CHUNK_CELLS / 2, COARSER_LINES, coarser))
    return false;

  const double max_slope = hypot(find_max_height_difference_m(samples, false) / grid->step_m[0],
                                 find_max_height_difference_m(samples, true) / grid->step_m[1]);
  *bounds = (ChunkBounds){
      .min_height_m = INFINITY, .max_height_m = -INFINITY, .max_slope = (float)ldexp(max_slope, -(int)level)};
  for (uint32_t i = 0; i < CHUNK_VERTEX_COUNT; i++) {
    /* Odd vertices morph along the cells' diagonal, towards -x and +z, as terrain_grid.wgsl moves them. */
    const TerrainSample *target = &coarser[(i / CHUNK_LINES + 1) / 2 * COARSER_LINES + i % CHUNK_LINES / 2];
    vertices[i] = (TerrainVertex){samples[i], has_data(target) ? *target : samples[i]};
    bounds->has_holes |= !has_data(&samples[i]);
    if (!has_data(&samples[i])) continue;
    bounds->min_height_m = glm_min(bounds->min_height_m, glm_min(samples[i].height_m, vertices[i].coarser.height_m));
    bounds->max_height_m = glm_max(bounds->max_height_m, glm_max(samples[i].height_m, vertices[i].coarser.height_m));
  }
  return true;
}

uint32_t terrain_chunk_build_indices(const TerrainVertex *vertices, uint16_t indices[CHUNK_MAX_INDICES]) {
  static const uint16_t triangles[2][3] = {{0, CHUNK_LINES, 1}, {CHUNK_LINES, CHUNK_LINES + 1, 1}};
  uint32_t count = 0;
  for (uint32_t i = 0; i < CHUNK_CELLS * CHUNK_CELLS * 2; i++) {
    const uint32_t cell = i / 2, first = cell / CHUNK_CELLS * CHUNK_LINES + cell % CHUNK_CELLS;
    bool is_complete = true;
    for (uint32_t corner = 0; corner < 3; corner++) {
      indices[count + corner] = (uint16_t)(first + triangles[i % 2][corner]);
      is_complete &= !vertices || has_data(&vertices[indices[count + corner]].sample);
    }
    if (is_complete) count += 3;
  }
  return count;
}
