/* Properties of the command list that backends rely on. */
#include "support/assertions.h"
#include "support/null_backend.h"

static uint32_t get_shadow_maps_generation(const SwardField *field) {
  const SwardResource *resource = sward_get_resources(field);
  while (resource->kind != SWARD_RESOURCE_SHADOW_MAPS) resource++;
  return resource->generation;
}

TEST(test_shadow_map_resource_is_recreated_at_the_next_update) {
  NullBackend backend = null_backend_create(nullptr);
  const SwardFrame frame = make_frame_at(0, 0, 0);
  sward_set_shadow_maps_present(backend.field, true);
  assert_ok(null_backend_run_frame(&backend, &frame));
  const uint32_t previous_generation = get_shadow_maps_generation(backend.field);
  sward_set_shadow_maps_present(backend.field, false);
  assert_int_equal(get_shadow_maps_generation(backend.field), previous_generation);
  assert_ok(null_backend_run_frame(&backend, &frame));
  assert_int_not_equal(get_shadow_maps_generation(backend.field), previous_generation);
  sward_destroy(backend.field);
}

TEST(test_props_that_cannot_be_simplified_are_thinned_but_not_removed) {
  enum { TRIANGLE_COUNT = 25000 };
  static uint32_t indices[3 * TRIANGLE_COUNT];
  for (uint32_t i = 0; i < 3 * TRIANGLE_COUNT; i++) indices[i] = i % 3;
  const SwardMeshDesc desc = {.positions = (float[]){-1, 0, 0, 1, 0, 0, 0, 1, 0},
                              .indices = indices,
                              .vertex_count = 3,
                              .triangle_count = TRIANGLE_COUNT};
  SwardMesh *mesh = nullptr;
  assert_ok(sward_mesh_create(&desc, &mesh, nullptr));
  assert_int_equal(sward_mesh_info(mesh)->triangles[0], TRIANGLE_COUNT);
  SwardLook *look = nullptr;
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_load_preset(look, "none"));
  assert_ok(sward_look_set_text(look, "layers.0.form", "props"));
  assert_ok(sward_look_set_text(look, "layers.0.mesh.name", "heavy"));
  assert_ok(sward_look_set_number(look, "layers.0.reach", 30));
  assert_ok(sward_look_set_number(look, "layers.0.density", 2));

  NullBackend backend = null_backend_create(nullptr);
  assert_ok(sward_set_mesh(backend.field, "heavy", mesh));
  assert_ok(sward_set_look(backend.field, look));
  assert_ok(sward_set_quality(backend.field, SWARD_QUALITY_LOW));
  const SwardFrame frame = make_frame_at(0, 0, 0);
  assert_ok(null_backend_run_frame(&backend, &frame));
  assert_true(sward_stats(backend.field).tiles > 0);
  assert_between(sward_stats(backend.field).kept_share, 1e-3, 0.5);
  sward_destroy(backend.field);
  sward_look_destroy(look);
  sward_mesh_destroy(mesh);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_shadow_map_resource_is_recreated_at_the_next_update),
      cmocka_unit_test(test_props_that_cannot_be_simplified_are_thinned_but_not_removed),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
