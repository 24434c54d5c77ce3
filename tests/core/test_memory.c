/* Memory and work stay bounded: when allocations fail, over a long run, and for any valid input. */
#include "support/assertions.h"
#include "support/counting_allocator.h"
#include "support/null_backend.h"
#include "support/random_interaction.h"

#include <limits.h>

/* If `call` fails because an allocation did, it must succeed when retried with unlimited memory. */
#define RETRY_IF_OUT_OF_MEMORY(counter, call)                                                                          \
  do {                                                                                                                 \
    const SwardResult result = call;                                                                                   \
    assert_int_equal(result, (counter)->remaining_count < 0 ? SWARD_ERROR_MEMORY : SWARD_OK);                          \
    if (result) (counter)->remaining_count = INT_MAX;                                                                  \
    if (result) assert_ok(call);                                                                                       \
  } while (0)

/* Creates, changes and destroys a field, and returns the hash of its commands. */
static uint64_t run_field_lifecycle(AllocationCounter *counter) {
  const SwardAllocator allocator = *COUNTING_ALLOCATOR(counter);
  SwardLook *look = nullptr;
  SwardField *field = nullptr;
  RETRY_IF_OUT_OF_MEMORY(counter, sward_look_create(&allocator, &look));
  RETRY_IF_OUT_OF_MEMORY(counter, sward_create(&allocator, 1, &field));
  NullBackend backend = null_backend_attach(field);
  backend.hash = 1;
  const SwardFrame frame = make_frame_at(0, 0, 0);
  RETRY_IF_OUT_OF_MEMORY(counter, sward_set_preset(field, "blades"));
  RETRY_IF_OUT_OF_MEMORY(counter, null_backend_run_frame(&backend, &frame));

  assert_ok(sward_look_set_text(look, "layers.0.form", "tufts"));
  assert_ok(sward_look_set_number(look, "layers.0.tuft.blades", 4));
  assert_ok(sward_look_set_number(look, "layers.0.reach", 400));
  RETRY_IF_OUT_OF_MEMORY(counter, sward_set_look(field, look));
  RETRY_IF_OUT_OF_MEMORY(counter, null_backend_run_frame(&backend, &frame));

  SwardTerrain terrain = sward_terrain_default();
  terrain.step_m = 2;
  assert_ok(sward_set_terrain(field, &terrain));
  RETRY_IF_OUT_OF_MEMORY(counter, null_backend_run_frame(&backend, &frame));
  sward_destroy(field);
  sward_look_destroy(look);
  assert_int_equal(counter->live_count, 0);
  return backend.hash;
}

TEST(test_failed_allocation_does_not_change_the_commands) {
  AllocationCounter unlimited = {.remaining_count = INT_MAX};
  const uint64_t hash = run_field_lifecycle(&unlimited);
  assert_between(INT_MAX - unlimited.remaining_count, 5, 100);
  for (int remaining_count = 0; remaining_count < INT_MAX - unlimited.remaining_count; remaining_count++)
    assert_int_equal(run_field_lifecycle(&(AllocationCounter){.remaining_count = remaining_count}), hash);
}

TEST(test_drive_of_100_km_allocates_nothing_and_keeps_gpu_memory_constant) {
  enum { FRAME_COUNT = 2500, STEP_M = 40 };
  AllocationCounter counter = {.remaining_count = INT_MAX};
  const SwardAllocator allocator = *COUNTING_ALLOCATOR(&counter);
  NullBackend backend = null_backend_create(&allocator);
  uint64_t early_bytes = 0;
  for (int i = 0; i < FRAME_COUNT; i++) {
    const SwardFrame frame = make_frame_at(i * STEP_M, 300 * sin(i / 50.0), i);
    const SwardHole hole = {frame.eye.position, 2, 1, 0};
    assert_ok(sward_set_holes(backend.field, &hole, 1));
    assert_ok(null_backend_run_frame(&backend, &frame));
    if (i == 0) counter.remaining_count = 0;
    if (i == FRAME_COUNT / 50) early_bytes = sward_stats(backend.field).gpu_bytes;
  }
  assert_int_equal(counter.remaining_count, 0);
  assert_between(sward_stats(backend.field).gpu_bytes, 1, 1.05 * (double)early_bytes);
  sward_destroy(backend.field);
}

TEST(test_steady_frame_loads_no_patch_and_recreates_no_resource) {
  NullBackend backend = null_backend_create(nullptr);
  uint64_t generations[2] = {0};
  for (int i = 0; i < 200; i++) {
    const SwardFrame frame = make_frame_at(3, 4, i / 60.0);
    assert_ok(null_backend_run_frame(&backend, &frame));
    for (int id = 0; i % 199 == 0 && id < SWARD_MAX_RESOURCES; id++)
      generations[i > 0] += sward_get_resources(backend.field)[id].generation;
  }
  assert_int_equal(sward_stats(backend.field).patches_baked, 0);
  assert_int_equal(generations[0], generations[1]);
  sward_destroy(backend.field);
}

TEST(test_recreating_fields_views_backends_and_looks_leaks_nothing) {
  AllocationCounter counter = {.remaining_count = INT_MAX};
  const SwardAllocator allocator = *COUNTING_ALLOCATOR(&counter);
  const SwardFrame frame = make_frame_at(0, 0, 0);
  NullBackend backend = null_backend_create(&allocator);
  int live_count = 0;
  uint64_t gpu_bytes = 0;
  for (int cycle = 0; cycle < 1000; cycle++) {
    if (cycle % 100 == 50) {
      sward_destroy(backend.field);
      assert_int_equal(counter.live_count, 0);
      backend = null_backend_create(&allocator);
    } else if (cycle % 100 == 99) {
      assert_ok(sward_set_preset(backend.field, "tufts"));
      assert_ok(null_backend_run_frame(&backend, &frame));
      assert_ok(sward_set_preset(backend.field, sward_preset_name(0)));
    } else if (cycle % 2) {
      sward_close_view(backend.field, backend.view);
      assert_ok(sward_open_view(backend.field, SWARD_VIEW_COLOUR, true, &backend.view));
    } else {
      sward_detach_backend(backend.field);
      assert_int_equal(sward_stats(backend.field).gpu_bytes, 0);
      backend = null_backend_attach(backend.field);
    }
    assert_ok(null_backend_run_frame(&backend, &frame));
    if (cycle == 0) live_count = counter.live_count, gpu_bytes = sward_stats(backend.field).gpu_bytes;
    assert_int_equal(counter.live_count, live_count);
    if (cycle % 2 == 0) assert_int_equal(sward_stats(backend.field).gpu_bytes, gpu_bytes);
  }
  sward_destroy(backend.field);
}

/* Checks the limits of WebGPU's compatibility mode that are below the defaults, which the null backend checks. */
static void assert_fits_compatibility_mode(const SwardField *field) {
  for (int id = 0; id < SWARD_MAX_RESOURCES; id++) {
    const SwardResource resource = sward_get_resources(field)[id];
    if (resource.kind == SWARD_RESOURCE_UNIFORMS) assert_between(resource.width, 16, 16384);
    if (resource.mips) assert_between(fmax(resource.width, resource.height), 1, 4096);
  }
}

TEST(test_work_is_bounded_for_random_looks_terrains_edits_and_cameras) {
  Random random = {2}, interaction_random = {3};
  SwardLook *look = nullptr;
  assert_ok(sward_look_create(nullptr, &look));
  NullBackend backend = null_backend_create(nullptr);
  for (int iteration = 0; iteration < 100; iteration++) {
    randomize_look(&random, look);
    const SwardTerrain terrain = make_random_terrain(&random);
    if (iteration == 50) {
      sward_detach_backend(backend.field);
      backend = null_backend_attach_as(backend.field, false);
    }
    assert_ok(sward_set_look(backend.field, look));
    assert_ok(sward_set_terrain(backend.field, &terrain));
    assert_ok(sward_clear_edits(backend.field));
    SwardPoint eye = {0};
    for (int i = 0; i < 4; i++) {
      const SwardFrame frame = make_random_frame(&random, &eye);
      assert_ok(sward_set_quality(backend.field, (float)fmin(random_between(&random, 0, 4), SWARD_QUALITY_ULTRA)));
      apply_random_interaction(&interaction_random, backend.field, eye);
      assert_ok(null_backend_run_frame(&backend, &frame));
      assert_fits_compatibility_mode(backend.field);
      const SwardStats stats = sward_stats(backend.field);
      assert_between(stats.kept_share, 1e-12, 1);
      assert_between(stats.tiles, 0, 40000);
      /* Without compute, both views and the staging textures may each hold 2.7 million instances of 48 bytes. */
      assert_between(stats.gpu_bytes, 1, iteration < 50 ? 256e6 : 3 * 2.7e6 * 48 + 64e6);
    }
  }
  sward_destroy(backend.field);
  sward_look_destroy(look);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_failed_allocation_does_not_change_the_commands),
      cmocka_unit_test(test_drive_of_100_km_allocates_nothing_and_keeps_gpu_memory_constant),
      cmocka_unit_test(test_steady_frame_loads_no_patch_and_recreates_no_resource),
      cmocka_unit_test(test_recreating_fields_views_backends_and_looks_leaks_nothing),
      cmocka_unit_test(test_work_is_bounded_for_random_looks_terrains_edits_and_cameras),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
