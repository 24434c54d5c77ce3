/* Terrain from triangle meshes. */
#include "support/assertions.h"
#include "support/counting_allocator.h"
#include "support/random_input.h"

#include <math.h>
#include <sward/terrain.h>

/* Two cells along x, with a peak in the middle of the low edge. */
static const float POSITIONS[] = {0, 0, 0, 1, 4, 0, 2, 0, 0, 0, 0, 1, 1, 0, 1, 2, 0, 1};
static const uint32_t RISING[] = {0, 3, 1, 1, 3, 4, 1, 4, 2, 2, 4, 5};
static const uint32_t FALLING[] = {5, 2, 1, 0, 4, 1, 1, 4, 5, 0, 3, 4};
static const uint32_t MIXED[] = {0, 3, 1, 1, 3, 4, 1, 4, 5, 5, 2, 1};

static SwardTriangles make_strip(const uint32_t indices[12]) {
  return (SwardTriangles){{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, POSITIONS, indices, 6, 12};
}

static float sample_height(const SwardTriangles *mesh, double x_m, double z_m, bool is_raster) {
  SwardMeshTerrain *ground = nullptr;
  assert_ok(sward_mesh_terrain_create(mesh, nullptr, &ground, nullptr));
  const SwardTerrain terrain = sward_mesh_terrain(ground);
  assert_int_equal(terrain.height.data != nullptr, is_raster);
  float height_m = 0;
  assert_true(sward_terrain_sample(&terrain, &(SwardPatch){x_m, z_m, 1, 1, &height_m, .size = 1}));
  sward_mesh_terrain_destroy(ground);
  return height_m;
}

TEST(test_regular_grid_becomes_a_raster_with_the_same_split) {
  const SwardTriangles rising = make_strip(RISING), falling = make_strip(FALLING);
  assert_between(sample_height(&rising, 0.5, 0.5, true), 2, 2);
  assert_between(sample_height(&rising, 1.5, 0.5, true), 0, 0);
  assert_between(sample_height(&falling, 0.5, 0.5, true), 0, 0);
  assert_between(sample_height(&falling, 1.5, 0.5, true), 2, 2);
}

TEST(test_irregular_mesh_is_sampled_precisely_far_from_the_origin) {
  SwardTriangles mesh = make_strip(MIXED);
  mesh.world_from_mesh[12] = 1e7;
  assert_between(sample_height(&mesh, 1e7 + 0.5, 0.5, false), 1.999, 2.001);
  assert_between(sample_height(&mesh, 1e7 + 1.5, 0.5, false), 1.999, 2.001);
  assert_true(isnan(sample_height(&mesh, 1e7 + 2.5, 0.5, false)));
}

TEST(test_top_surface_is_used_and_gaps_are_nodata) {
  static const float floors[] = {0, 1, 0, 0, 1, 4, 4, 1, 0, 0, 3, 0, 0, 3, 1, 1, 3, 0, 0, 0, 0, 0, 9, 0, 4, 0, 0};
  SwardTriangles mesh = make_strip(nullptr);
  mesh.positions = floors;
  mesh.vertex_count = 9;
  assert_between(sample_height(&mesh, 0.25, 0.25, false), 3, 3);
  assert_between(sample_height(&mesh, 2, 1, false), 1, 1);
  assert_true(isnan(sample_height(&mesh, 3, 3, false)));
}

/* Returns the height of the highest triangle over a point. `out_edge_distance` receives the least barycentric distance
 * from any triangle's outline. */
static double find_top_height(const float (*corners)[3], size_t corner_count, double x, double z,
                              double *out_edge_distance) {
  double height_m = NAN;
  *out_edge_distance = INFINITY;
  for (const float (*p)[3] = corners; p < corners + corner_count; p += 3) {
    double weights[3], sum = 0, min_weight = INFINITY, y = 0;
    for (int i = 0; i < 3; i++) {
      const float *a = p[(i + 1) % 3], *b = p[(i + 2) % 3];
      sum += weights[i] = (a[0] - x) * (b[2] - z) - (b[0] - x) * (a[2] - z);
    }
    for (int i = 0; i < 3; i++) {
      min_weight = fmin(min_weight, weights[i] / sum);
      y += weights[i] / sum * p[i][1];
    }
    *out_edge_distance = fmin(*out_edge_distance, fabs(min_weight));
    if (min_weight >= 0) height_m = fmax(height_m, y);
  }
  return height_m;
}

TEST(test_mixed_sizes_slivers_and_fans_match_an_exhaustive_search) {
  enum { CORNER_COUNT = 1800, SIZE = 16 };
  static float corners[CORNER_COUNT][3];
  Random random = {5};
  for (size_t i = 0; i < CORNER_COUNT; i += 3) {
    const bool is_fan = i % 4 == 0;
    const double length_m = pow(10, random_between(&random, -0.5, 3)), angle_rad = random_between(&random, 0, 6.3);
    const double x_m = is_fan ? 3 : random_between(&random, -40, 40),
                 z_m = is_fan ? 5 : random_between(&random, -40, 40);
    for (size_t k = 0; k < 3; k++) {
      const double corner_rad = angle_rad + (k == 2 ? fmin(1, 1 / length_m) : 0), radius_m = k ? length_m : 0;
      corners[i + k][0] = (float)(x_m + radius_m * cos(corner_rad));
      corners[i + k][1] = (float)random_between(&random, 0, 5);
      corners[i + k][2] = (float)(z_m + radius_m * sin(corner_rad));
    }
  }
  const SwardTriangles mesh = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, corners[0], nullptr, CORNER_COUNT, 0};
  SwardMeshTerrain *ground = nullptr;
  assert_ok(sward_mesh_terrain_create(&mesh, nullptr, &ground, nullptr));
  const SwardTerrain terrain = sward_mesh_terrain(ground);
  uint32_t hit_count = 0, miss_count = 0;
  for (int level = 0; level < 8; level++) {
    const double step_m = 0.13 * (1 << level);
    float heights_m[SIZE][SIZE];
    assert_true(sward_terrain_sample(
        &terrain, &(SwardPatch){-7 * step_m, -9 * step_m, step_m, step_m, heights_m[0], .size = SIZE}));
    for (int i = 0; i < SIZE * SIZE; i++) {
      const int column = i % SIZE, row = i / SIZE;
      double edge_distance;
      const double expected_m =
          find_top_height(corners, CORNER_COUNT, (column - 7) * step_m, (row - 9) * step_m, &edge_distance);
      if (edge_distance < 1e-3) continue;
      assert_int_equal(isnan(heights_m[row][column]) != 0, isnan(expected_m) != 0);
      if (!isnan(expected_m)) assert_between(heights_m[row][column] - expected_m, -0.01, 0.01);
      ++*(isnan(expected_m) ? &miss_count : &hit_count);
    }
  }
  assert_true(hit_count > 200 && miss_count > 200);
  sward_mesh_terrain_destroy(ground);
}

TEST(test_invalid_mesh_is_rejected_with_its_cause) {
  SwardTriangles meshes[] = {make_strip(RISING), make_strip(RISING), make_strip(RISING), make_strip(RISING)};
  const char *const causes[] = {"multiple of 3, got 11", "(5) must be < mesh.vertex_count (5)", "must be finite",
                                "covers no ground"};
  meshes[0].index_count = 11;
  meshes[1].vertex_count = 5;
  meshes[2].world_from_mesh[13] = NAN;
  meshes[3].world_from_mesh[10] = 0;
  for (size_t i = 0; i < 4; i++) {
    SwardMeshTerrain *ground = nullptr;
    SwardMessage error;
    assert_int_equal(sward_mesh_terrain_create(&meshes[i], nullptr, &ground, &error), SWARD_ERROR_RANGE);
    assert_contains(error.text, causes[i]);
    assert_null(ground);
  }
}

TEST(test_failed_allocation_leaks_nothing) {
  const SwardTriangles mesh = make_strip(MIXED);
  SwardMeshTerrain *ground = nullptr;
  AllocationCounter counter = {};
  int failure_count = 0;
  while (sward_mesh_terrain_create(&mesh, COUNTING_ALLOCATOR(&counter), &ground, nullptr) == SWARD_ERROR_MEMORY) {
    assert_int_equal(counter.live_count, 0);
    counter.remaining_count = ++failure_count;
  }
  assert_non_null(ground);
  assert_true(counter.remaining_count >= 0 && failure_count > 3);
  sward_mesh_terrain_destroy(ground);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_regular_grid_becomes_a_raster_with_the_same_split),
      cmocka_unit_test(test_irregular_mesh_is_sampled_precisely_far_from_the_origin),
      cmocka_unit_test(test_top_surface_is_used_and_gaps_are_nodata),
      cmocka_unit_test(test_mixed_sizes_slivers_and_fans_match_an_exhaustive_search),
      cmocka_unit_test(test_invalid_mesh_is_rejected_with_its_cause),
      cmocka_unit_test(test_failed_allocation_leaks_nothing),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
