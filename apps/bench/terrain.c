#include "bench/terrain.h"

#include <math.h>
#include <string.h>

#include "bench/heightmap.h"

constexpr uint32_t COLUMNS_PER_BATCH = 64;

static double evaluate_wave_x(const SceneWave *wave, double x_m) {
  return wave->amplitude_m * sin(x_m / wave->x_scale_m + wave->x_phase_rad);
}

static double evaluate_wave_z(const SceneWave *wave, double z_m) {
  return sin(z_m / wave->z_scale_m + wave->z_phase_rad);
}

static double get_cliff_drop_m(const SceneCliff *cliff, double x_m) {
  return cliff->drop_m * fmin(fmax((x_m - cliff->x_m) / cliff->run_m, 0), 1);
}

double get_scene_height(const Scene *scene, const SceneView *view, double x_m, double z_m) {
  if (scene->heightmap.data) return bench_heightmap_sample(&scene->heightmap, x_m, z_m);
  double height_m = -get_cliff_drop_m(&view->cliff, x_m);
  for (uint32_t i = 0; i < scene->wave_count; i++)
    height_m += evaluate_wave_x(&scene->waves[i], x_m) * evaluate_wave_z(&scene->waves[i], z_m);
  return height_m;
}

/* A wave is separable in x and z, so this evaluates one sine per row and column instead of two per sample. */
static void add_wave(const SceneWave *wave, const SwardPatch *patch) {
  for (uint32_t first = 0; first < patch->size; first += COLUMNS_PER_BATCH) {
    const uint32_t column_count = patch->size - first < COLUMNS_PER_BATCH ? patch->size - first : COLUMNS_PER_BATCH;
    float profile_m[COLUMNS_PER_BATCH];
    for (uint32_t i = 0; i < column_count; i++)
      profile_m[i] = (float)evaluate_wave_x(wave, patch->x_m + (first + i) * patch->step_x_m);
    for (uint32_t row = 0; row < patch->size; row++) {
      const float row_factor = (float)evaluate_wave_z(wave, patch->z_m + row * patch->step_z_m);
      float *height_m = patch->height_m + (size_t)row * patch->size + first;
      for (uint32_t i = 0; i < column_count; i++) height_m[i] += profile_m[i] * row_factor;
    }
  }
}

static void add_cliff(const SceneCliff *cliff, const SwardPatch *patch) {
  for (uint32_t column = 0; column < patch->size; column++) {
    const float drop_m = (float)get_cliff_drop_m(cliff, patch->x_m + column * patch->step_x_m);
    for (uint32_t row = 0; row < patch->size; row++) patch->height_m[row * patch->size + column] -= drop_m;
  }
}

/* Finds the rows or columns [`first`, `end`) of a patch that are within `radius_m` of `offset_m`. */
static void find_index_range(double offset_m, double radius_m, double step_m, uint32_t size, uint32_t *first,
                             uint32_t *end) {
  *first = (uint32_t)fmin(fmax(ceil((offset_m - radius_m) / step_m), 0), size);
  *end = (uint32_t)fmin(fmax(floor((offset_m + radius_m) / step_m) + 1, 0), size);
}

static void mask_rock(const SceneRock *rock, const SwardPatch *patch) {
  const double half_x_m = rock->size_m[0] / 2, half_z_m = rock->size_m[2] / 2;
  uint32_t first_column, end_column, first_row, end_row;
  find_index_range(rock->x_m - patch->x_m, half_x_m + half_z_m, patch->step_x_m, patch->size, &first_column,
                   &end_column);
  find_index_range(rock->z_m - patch->z_m, half_x_m + half_z_m, patch->step_z_m, patch->size, &first_row, &end_row);
  for (uint32_t row = first_row; row < end_row; row++) {
    for (uint32_t column = first_column; column < end_column; column++) {
      const double dx_m = patch->x_m + column * patch->step_x_m - rock->x_m;
      const double dz_m = patch->z_m + row * patch->step_z_m - rock->z_m;
      if (fabs(dx_m * rock->cos_yaw - dz_m * rock->sin_yaw) < half_x_m &&
          fabs(dx_m * rock->sin_yaw + dz_m * rock->cos_yaw) < half_z_m)
        patch->mask[row * patch->size + column] = 0;
    }
  }
}

static bool is_within_lawn(const SceneLawns *lawns, double coordinate_m) {
  return coordinate_m - floor(coordinate_m / lawns->spacing_m) * lawns->spacing_m < lawns->size_m;
}

static void mask_streets(const SceneLawns *lawns, const SwardPatch *patch) {
  for (uint32_t index = 0; index < patch->size; index++) {
    if (!is_within_lawn(lawns, patch->z_m + index * patch->step_z_m))
      memset(patch->mask + (size_t)index * patch->size, 0, patch->size * sizeof *patch->mask);
    if (!is_within_lawn(lawns, patch->x_m + index * patch->step_x_m))
      for (uint32_t row = 0; row < patch->size; row++) patch->mask[row * patch->size + index] = 0;
  }
}

void fill_scene_patch(const Scene *scene, const SceneView *view, const SwardPatch *patch) {
  if (patch->height_m && !scene->heightmap.data) {
    for (uint32_t i = 0; i < scene->wave_count; i++) add_wave(&scene->waves[i], patch);
    if (view->cliff.drop_m > 0) add_cliff(&view->cliff, patch);
  }
  for (uint32_t i = 0; patch->mask && i < scene->rock_count; i++) mask_rock(&scene->rocks[i], patch);
  if (patch->mask && view->lawns.spacing_m > 0) mask_streets(&view->lawns, patch);
  for (size_t i = 0; patch->colour && i < (size_t)patch->size * patch->size; i++)
    memcpy(patch->colour + 3 * i, scene->ground_albedo, sizeof scene->ground_albedo);
}
