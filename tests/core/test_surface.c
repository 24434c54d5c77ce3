/* Surfaces and spaces reject invalid input, handle failed allocations, and give bounded work for any mesh. */
#include "support/assertions.h"
#include "support/counting_allocator.h"
#include "support/null_backend.h"
#include "support/random_input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float SQUARE_POSITIONS[] = {0, 0, 0, 0, 0, 9, 9, 0, 9, 9, 0, 0};
static const uint32_t SQUARE_INDICES[] = {0, 1, 2, 0, 2, 3};

static SwardSurfaceDesc make_square_desc(void) {
  return (SwardSurfaceDesc){.mesh = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, SQUARE_POSITIONS, SQUARE_INDICES, 4, 6}};
}

static void assert_surface_rejected(SwardSurfaceDesc desc, SwardResult result, const char *expected_text) {
  SwardSurface *surface = nullptr;
  SwardMessage error = {0};
  assert_int_equal(sward_surface_create(&desc, nullptr, &surface, &error), result);
  assert_null(surface);
  assert_contains(error.text, expected_text);
}

#define ASSERT_REJECTED_WITH(change, result, expected_text)                                                            \
  do {                                                                                                                 \
    SwardSurfaceDesc desc = make_square_desc();                                                                        \
    desc.change;                                                                                                       \
    assert_surface_rejected(desc, result, expected_text);                                                              \
  } while (0)

TEST(test_invalid_surface_is_rejected_with_its_cause) {
  static const float not_finite[12] = {[3] = NAN};
  static const uint8_t pixel[4] = {0};
  const SwardImage map = {pixel, 1, 1}, oversized_map = {pixel, SWARD_MAX_DENSITY_PX + 1, 1};
  ASSERT_REJECTED_WITH(mesh.positions = nullptr, SWARD_ERROR_NULL, "null");
  ASSERT_REJECTED_WITH(mesh.positions = not_finite, SWARD_ERROR_RANGE, "finite");
  ASSERT_REJECTED_WITH(mesh.index_count = 5, SWARD_ERROR_RANGE,
                       "mesh.index_count must be a positive multiple of 3, got 5");
  ASSERT_REJECTED_WITH(mesh.vertex_count = 3, SWARD_ERROR_RANGE, "mesh.indices[5] (3)");
  ASSERT_REJECTED_WITH(mesh.world_from_mesh[0] = 0, SWARD_ERROR_RANGE, "no area");
  ASSERT_REJECTED_WITH(mesh.vertex_count = SWARD_MAX_SURFACE_VERTICES + 1, SWARD_ERROR_LIMIT, "mesh.vertex_count");
  ASSERT_REJECTED_WITH(mesh.index_count = 3 * SWARD_MAX_SURFACE_TRIANGLES + 3, SWARD_ERROR_LIMIT, "triangles");
  ASSERT_REJECTED_WITH(normals = not_finite, SWARD_ERROR_RANGE, "normals");
  ASSERT_REJECTED_WITH(density = not_finite, SWARD_ERROR_RANGE, "density[3]");
  ASSERT_REJECTED_WITH(align = NAN, SWARD_ERROR_RANGE, "align");
  ASSERT_REJECTED_WITH(density_map = map, SWARD_ERROR_RANGE, "uvs");
  ASSERT_REJECTED_WITH(density_map = oversized_map, SWARD_ERROR_LIMIT, "density_map");
  ASSERT_REJECTED_WITH(splat_map = map, SWARD_ERROR_RANGE, "splat_map requires uvs");
  ASSERT_REJECTED_WITH(winter = not_finite, SWARD_ERROR_RANGE, "winter[3]");
  ASSERT_REJECTED_WITH(part_count = 1, SWARD_ERROR_NULL, "part_triangle_counts");
  SwardSurfaceDesc invalid = make_square_desc();
  invalid.part_triangle_counts = (uint32_t[]){1, 2};
  invalid.part_count = 2;
  assert_surface_rejected(invalid, SWARD_ERROR_RANGE, "must sum to the mesh's 2 triangles, got 3");
  invalid = make_square_desc();
  invalid.uvs = SQUARE_POSITIONS;
  invalid.density_map = invalid.winter_map = (SwardImage){pixel, 3000, 3000};
  assert_surface_rejected(invalid, SWARD_ERROR_LIMIT, "must fit together");
}

TEST(test_failed_allocation_in_a_surface_leaks_nothing) {
  const SwardSurfaceDesc desc = make_square_desc();
  for (int remaining_count = 0; remaining_count < 3; remaining_count++) {
    AllocationCounter counter = {.remaining_count = remaining_count};
    SwardSurface *surface = nullptr;
    assert_int_equal(sward_surface_create(&desc, COUNTING_ALLOCATOR(&counter), &surface, nullptr),
                     remaining_count < 2 ? SWARD_ERROR_MEMORY : SWARD_OK);
    sward_surface_destroy(surface);
    assert_int_equal(counter.live_count, 0);
  }
}

TEST(test_grid_of_1025_by_1025_vertices_is_accepted) {
  enum { SIDE = 1025, VERTEX_COUNT = SIDE * SIDE, INDEX_COUNT = 6 * (SIDE - 1) * (SIDE - 1) };
  static_assert(INDEX_COUNT <= SWARD_MAX_SURFACE_VERTICES, "the grid must also fit without indices");
  float *positions = calloc(VERTEX_COUNT, sizeof(float[3]));
  uint32_t *indices = calloc(INDEX_COUNT, sizeof(uint32_t)), *next = indices;
  for (uint32_t i = 0; i < VERTEX_COUNT; i++) {
    const uint32_t column = i % SIDE, row = i / SIDE;
    positions[3 * (size_t)i] = (float)column;
    positions[3 * (size_t)i + 2] = fminf((float)row, 16); /* degenerate triangles are not sorted, which saves time */
    if (column == SIDE - 1 || row == SIDE - 1) continue;
    memcpy(next, (uint32_t[]){i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1}, sizeof(uint32_t[6]));
    next += 6;
  }
  const SwardSurfaceDesc desc = {
      .mesh = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, positions, indices, VERTEX_COUNT, INDEX_COUNT}};
  SwardSurface *surface = nullptr;
  assert_ok(sward_surface_create(&desc, nullptr, &surface, nullptr));
  NullBackend backend = null_backend_create(nullptr);
  const SwardFrame frame = make_frame_at(500, 8, 0);
  assert_ok(sward_set_surface(backend.field, surface));
  assert_ok(null_backend_run_frame(&backend, &frame));
  assert_true(sward_stats(backend.field).tiles > 0);
  sward_destroy(backend.field);
  sward_surface_destroy(surface);
  free(positions);
  free(indices);
}

TEST(test_replaced_surface_is_not_read_again) {
  NullBackend backend = null_backend_create(nullptr);
  const SwardSurfaceDesc desc = make_square_desc();
  const SwardFrame frame = make_frame_at(4, 8, 0);
  const SwardTerrain flat = sward_terrain_default();
  SwardSurface *surface = nullptr;
  assert_ok(sward_surface_create(&desc, nullptr, &surface, nullptr));
  assert_int_equal(sward_set_surface(backend.field, nullptr), SWARD_ERROR_NULL);
  assert_ok(sward_set_surface(backend.field, surface));
  assert_ok(null_backend_run_frame(&backend, &frame));
  assert_true(sward_stats(backend.field).tiles > 0);
  assert_ok(sward_set_terrain(backend.field, &flat));
  sward_surface_destroy(surface);
  assert_int_equal(sward_record_view(backend.field, backend.view, &frame.eye, 1, &(SwardCommandList){0}),
                   SWARD_ERROR_ORDER);
  assert_ok(null_backend_run_frame(&backend, &frame));
  sward_destroy(backend.field);
}

TEST(test_work_is_bounded_for_random_meshes_looks_and_cameras) {
  enum { VERTEX_COUNT = 90 };
  Random random = {11};
  NullBackend backend = null_backend_create(nullptr);
  SwardLook *look = nullptr;
  assert_ok(sward_look_create(nullptr, &look));
  uint32_t tiles = 0;
  for (int iteration = 0; iteration < 40; iteration++) {
    /* From 1 cm to 100 km, with sliver triangles and repeated vertices. */
    const double size_m = pow(10, random_between(&random, -2, 5));
    float positions[VERTEX_COUNT * 3];
    for (int i = 0; i < VERTEX_COUNT * 3; i++)
      positions[i] = i > 3 && i % 7 == 0 ? positions[i - 3]
                                         : (float)(iteration % 2 ? random_between(&random, -1, 1)
                                                                 : floor(random_between(&random, -2, 2)));
    const SwardSurfaceDesc desc = {
        .mesh = {{[0] = size_m, [5] = -size_m / 9, [10] = size_m}, positions, nullptr, VERTEX_COUNT, 0},
        .align = (float)random_between(&random, 0, 1),
        .radial = iteration % 3 == 0};
    SwardSurface *surface = nullptr;
    assert_ok(sward_surface_create(&desc, nullptr, &surface, nullptr));
    assert_ok(sward_set_surface(backend.field, surface));
    randomize_look(&random, look);
    assert_ok(sward_set_look(backend.field, look));
    SwardPoint eye = {0};
    for (int i = 0; i < 3; i++) {
      const SwardFrame frame = i ? make_random_frame(&random, &eye) : make_frame_at(0, 0, 0);
      assert_ok(null_backend_run_frame(&backend, &frame));
      tiles += sward_stats(backend.field).tiles;
    }
    sward_surface_destroy(surface);
  }
  assert_true(tiles > 1000);
  sward_look_destroy(look);
  sward_destroy(backend.field);
}

TEST(test_non_orthogonal_or_non_uniform_space_is_rejected) {
  SwardField *field = nullptr;
  assert_ok(sward_create(nullptr, 1, &field));
  SwardSpace invalid[] = {sward_space(SWARD_UP_Y, 0), sward_space(SWARD_UP_Z, NAN), sward_space(SWARD_UP_Y, 1e7),
                          sward_space(SWARD_UP_Y, 1), sward_space(SWARD_UP_Y, 1),   sward_space(SWARD_UP_Y, 1)};
  invalid[3].axes[1].y = 2;
  invalid[4].axes[0] = (SwardPoint){0.8, 0.6, 0};
  invalid[5].origin.z = INFINITY;
  for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
    assert_int_equal(sward_set_space(field, &invalid[i]), SWARD_ERROR_RANGE);
  assert_int_equal(sward_set_space(field, nullptr), SWARD_ERROR_NULL);
  const SwardSpace space = sward_space(SWARD_UP_Z, 100);
  const SwardPoint point = sward_to_field(&space, (SwardPoint){100, 200, 300});
  assert_true(point.x == 1 && point.y == 3 && point.z == 2);
  sward_destroy(field);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_invalid_surface_is_rejected_with_its_cause),
      cmocka_unit_test(test_failed_allocation_in_a_surface_leaks_nothing),
      cmocka_unit_test(test_grid_of_1025_by_1025_vertices_is_accepted),
      cmocka_unit_test(test_replaced_surface_is_not_read_again),
      cmocka_unit_test(test_work_is_bounded_for_random_meshes_looks_and_cameras),
      cmocka_unit_test(test_non_orthogonal_or_non_uniform_space_is_rejected),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
