/* Invalid calls for trampling, edits, queries, meshes and clouds return an error and change nothing. */
#include "support/assertions.h"
#include "support/counting_allocator.h"
#include "support/rejected_calls.h"

#include <limits.h>
#include <math.h>
#include <sward/play.h>

#define FIELD_TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

static const float INVALID_VALUES[] = {NAN, INFINITY, -INFINITY, 1e9f, -1e9f};
static const SwardRect AREA = {-50, -50, 50, 50};
static const SwardTrampler SPHERE = {.radius_m = 1};
static const SwardImage CLOUD = {(const uint8_t[]){255, 0, 0, 0}, 1, 1};

static AllocationCounter counter;
static NullBackend tested, control;
static SwardField *field;
static SwardGrassAt grass;
static uint32_t count;

static void run_frame(NullBackend *backend, double seconds) {
  const SwardFrame frame = make_frame_at(0, 0, seconds);
  assert_ok(null_backend_run_frame(backend, &frame));
}

static NullBackend create_backend(const SwardAllocator *allocator) {
  NullBackend backend = null_backend_create(allocator);
  SwardLook *look = nullptr;
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_set_text(look, "layers.0.form", "blades"));
  assert_ok(sward_look_set_text(look, "layers.1.form", "props"));
  assert_ok(sward_look_set_text(look, "layers.2.form", "props"));
  assert_ok(sward_set_look(backend.field, look));
  sward_look_destroy(look);
  assert_ok(sward_set_tramplers(backend.field, &SPHERE, 1));
  run_frame(&backend, 0);
  return backend;
}

static int setup(void **) {
  counter = (AllocationCounter){.remaining_count = INT_MAX};
  tested = create_backend(COUNTING_ALLOCATOR(&counter));
  control = create_backend(nullptr);
  field = tested.field;
  return 0;
}

static int teardown(void **) {
  return !finish_and_compare(&tested, &control, make_frame_at(0, 0, 1)) || counter.live_count;
}

static void assert_every_call_fails(SwardField *target, SwardResult expected) {
  const SwardEdit edit = sward_edit_default(SWARD_EDIT_CUT);
  size_t bytes;
  const SwardResult results[] = {
      sward_set_tramplers(target, nullptr, 0),      sward_stamp(target, SPHERE.a, 1),
      sward_edit(target, &edit, nullptr),           sward_clear_edits(target),
      sward_save_edits(target, nullptr, 0, &bytes), sward_load_edits(target, "", 0),
      sward_grass_at(target, 0, 0, &grass),         sward_list_props(target, AREA, ~0u, nullptr, 0, &count),
      sward_set_cloud_map(target, &CLOUD),          sward_move_cloud_map(target, 0, 0, 10),
  };
  for (size_t i = 0; i < sizeof results / sizeof *results; i++) assert_int_equal(results[i], expected);
}

TEST(test_null_arguments_are_rejected) {
  assert_every_call_fails(nullptr, SWARD_ERROR_NULL);
  assert_int_equal(sward_set_mesh(nullptr, "rock", nullptr), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_set_tramplers(field, nullptr, 1), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_edit(field, nullptr, nullptr), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_save_edits(field, nullptr, 0, nullptr), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_load_edits(field, nullptr, 16), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_grass_at(field, 0, 0, nullptr), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_list_props(field, AREA, ~0u, nullptr, 1, &count), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_list_props(field, AREA, ~0u, nullptr, 0, nullptr), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_set_cloud_map(field, &(SwardImage){nullptr, 1, 1}), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_set_mesh(field, "rock", nullptr), SWARD_ERROR_NULL);
}

TEST(test_out_of_range_values_are_rejected) {
  for (const float *invalid = INVALID_VALUES; invalid < INVALID_VALUES + sizeof INVALID_VALUES / sizeof *INVALID_VALUES;
       invalid++) {
    const SwardTrampler tramplers[][2] = {{{.radius_m = 2}, {.a.x = *invalid, .radius_m = 1}},
                                          {{.radius_m = 2}, {.b.y = *invalid, .radius_m = 1}},
                                          {{.radius_m = 2}, {.radius_m = *invalid}},
                                          {{.radius_m = 2}, {.radius_m = 0}}};
    for (size_t i = 0; i < 4; i++)
      ASSERT_REJECTED(field, sward_set_tramplers(field, tramplers[i], 2), SWARD_ERROR_RANGE);
    ASSERT_REJECTED(field, sward_stamp(field, (SwardPoint){0, 0, *invalid}, 1), SWARD_ERROR_RANGE);
    ASSERT_REJECTED(field, sward_stamp(field, SPHERE.a, *invalid), SWARD_ERROR_RANGE);
    const SwardEdit edits[] = {{.from.x = *invalid},    {.to.z = *invalid},     {.radius_m = *invalid},
                               {.softness = *invalid},  {.strength = *invalid}, {.height_m = *invalid},
                               {.colour[2] = *invalid}, {.regrow_s = *invalid}, {.kind = SWARD_EDIT_WET + 1}};
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++)
      ASSERT_REJECTED(field, sward_edit(field, &edits[i], nullptr), SWARD_ERROR_RANGE);
    ASSERT_REJECTED(field, sward_grass_at(field, *invalid, 0, &grass), SWARD_ERROR_RANGE);
    ASSERT_REJECTED(field, sward_list_props(field, (SwardRect){0, 0, 1, *invalid}, ~0u, nullptr, 0, &count),
                    SWARD_ERROR_RANGE);
    ASSERT_REJECTED(field, sward_move_cloud_map(field, *invalid, 0, 10), SWARD_ERROR_RANGE);
    ASSERT_REJECTED(field, sward_move_cloud_map(field, 0, 0, *invalid), SWARD_ERROR_RANGE);
  }
  ASSERT_REJECTED(field, sward_list_props(field, (SwardRect){1, 0, 0, 1}, ~0u, nullptr, 0, &count), SWARD_ERROR_RANGE);
  ASSERT_REJECTED(field, sward_move_cloud_map(field, 0, 0, 0), SWARD_ERROR_RANGE);
  ASSERT_REJECTED(field, sward_set_cloud_map(field, &(SwardImage){CLOUD.rgba, 0, 1}), SWARD_ERROR_RANGE);
  ASSERT_REJECTED(field, sward_set_cloud_map(field, &(SwardImage){CLOUD.rgba, 1, ~0u}), SWARD_ERROR_RANGE);
}

TEST(test_limits_can_be_reached_but_not_exceeded) {
  static SwardTrampler tramplers[SWARD_MAX_TRAMPLERS + 1];
  for (int frame = 0; frame < 2; frame++) {
    for (uint32_t i = 0; i <= SWARD_MAX_TRAMPLERS; i++)
      tramplers[i] = (SwardTrampler){{19.0 * frame, 0, -1e8}, {19.0 * frame, 0, 1e8}, 1e-30f, i / 2};
    for (int i = 0; i < 2; i++) {
      NullBackend *backend = i ? &tested : &control;
      assert_ok(sward_set_tramplers(backend->field, tramplers, SWARD_MAX_TRAMPLERS));
      for (int stamp = 0; stamp < SWARD_MAX_STAMPS; stamp++) assert_ok(sward_stamp(backend->field, SPHERE.a, 16));
      if (i) ASSERT_REJECTED(field, sward_stamp(field, SPHERE.a, 1), SWARD_ERROR_LIMIT);
      run_frame(backend, 0);
    }
  }
  ASSERT_REJECTED(field, sward_set_tramplers(field, tramplers, SWARD_MAX_TRAMPLERS + 1), SWARD_ERROR_LIMIT);
  ASSERT_REJECTED(field, sward_edit(field, &(SwardEdit){.to.x = 2001, .radius_m = 1}, nullptr), SWARD_ERROR_LIMIT);
  ASSERT_REJECTED(field, sward_edit(field, &(SwardEdit){.to.x = 501, .radius_m = 100}, nullptr), SWARD_ERROR_LIMIT);
  ASSERT_REJECTED(field, sward_list_props(field, (SwardRect){0, 0, 1e5, 1e5}, ~0u, nullptr, 0, &count),
                  SWARD_ERROR_LIMIT);
  uint8_t buffer[15];
  size_t bytes = 0;
  ASSERT_REJECTED(field, sward_save_edits(field, buffer, sizeof buffer, &bytes), SWARD_ERROR_LIMIT);
  assert_int_equal(bytes, 16);
}

TEST(test_prop_list_respects_layers_area_and_capacity) {
  uint32_t counts[4];
  for (uint32_t layer = 0; layer < 4; layer++)
    assert_ok(sward_list_props(field, AREA, 1u << layer, nullptr, 0, &counts[layer]));
  assert_true(counts[0] == 0 && counts[1] > 80 && counts[2] > 80 && counts[3] == 0);
  SwardProp props[3];
  assert_ok(sward_list_props(field, (SwardRect){-50, -50, 3.3, 50}, ~0u, props, 3, &counts[0]));
  assert_ok(sward_list_props(field, (SwardRect){3.3, -50, 50, 50}, ~0u, props, 3, &counts[3]));
  assert_int_equal(counts[0] + counts[3], counts[1] + counts[2]);
  assert_true(props[2].layer == 1 && props[2].root.x >= 3.3);
}

static bool sample_and_call_field(void *user, const SwardPatch *patch) {
  assert_every_call_fails(user, SWARD_ERROR_ORDER);
  return patch->x_m < 5000;
}

TEST(test_queries_need_no_update_and_fail_inside_the_terrain_callback) {
  SwardField *new_field = nullptr;
  assert_ok(sward_create(nullptr, 1, &new_field));
  const SwardEdit edit = sward_edit_default(SWARD_EDIT_CUT);
  float cut_m3;
  assert_ok(sward_edit(new_field, &edit, &cut_m3));
  assert_true(cut_m3 > 0);
  assert_ok(sward_list_props(new_field, AREA, ~0u, nullptr, 0, &count));
  assert_ok(sward_set_preset(new_field, "blades"));
  NullBackend backend = null_backend_attach(new_field);
  run_frame(&backend, 0);

  SwardTerrain terrain = sward_terrain_default();
  terrain.sample = sample_and_call_field;
  terrain.user = new_field;
  assert_ok(sward_set_terrain(new_field, &terrain));
  assert_ok(sward_grass_at(new_field, 6000, 0, &grass));
  assert_true(isnan(grass.ground_m));
  run_frame(&backend, 0);
  assert_ok(sward_grass_at(new_field, 4000, 0, &grass));
  assert_true(grass.ground_m == 0 && grass.density > 0);
  assert_ok(sward_grass_at(new_field, 6000, 0, &grass));
  assert_true(isnan(grass.ground_m) && grass.density == 0 && grass.height_m == 0);
  sward_destroy(new_field);
}

TEST(test_cloud_map_and_mesh_report_out_of_memory) {
  SwardMesh *mesh = nullptr;
  assert_ok(sward_mesh_builtin("daisy", nullptr, &mesh, nullptr));
  counter.remaining_count = 0;
  ASSERT_REJECTED(field, sward_set_cloud_map(field, &CLOUD), SWARD_ERROR_MEMORY);
  ASSERT_REJECTED(field, sward_set_mesh(field, "rock", mesh), SWARD_ERROR_MEMORY);
  sward_mesh_destroy(mesh);
}

TEST(test_failed_allocation_in_a_look_with_a_new_mesh_is_reported) {
  SwardLook *look = nullptr;
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_set_text(look, "layers.0.form", "props"));
  assert_ok(sward_look_set_text(look, "layers.0.mesh.name", "daisy"));
  int remaining_count = 0;
  for (SwardResult result = SWARD_ERROR_MEMORY; result; remaining_count++) {
    assert_int_equal(result, SWARD_ERROR_MEMORY);
    counter.remaining_count = remaining_count;
    result = sward_set_look(field, look);
  }
  assert_between(remaining_count, 2, 100);
  assert_ok(sward_set_look(control.field, look));
  sward_look_destroy(look);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIELD_TEST(test_null_arguments_are_rejected),
      FIELD_TEST(test_out_of_range_values_are_rejected),
      FIELD_TEST(test_limits_can_be_reached_but_not_exceeded),
      FIELD_TEST(test_prop_list_respects_layers_area_and_capacity),
      FIELD_TEST(test_queries_need_no_update_and_fail_inside_the_terrain_callback),
      FIELD_TEST(test_cloud_map_and_mesh_report_out_of_memory),
      FIELD_TEST(test_failed_allocation_in_a_look_with_a_new_mesh_is_reported),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
