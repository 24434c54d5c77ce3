/* Registering and unregistering a host's atlases and meshes. */
#include "support/assertions.h"
#include "support/null_backend.h"

#include <stdio.h>
#include <string.h>

TEST(test_removed_names_free_their_entries) {
  NullBackend backend = null_backend_create(nullptr);
  SwardField *field = backend.field;
  SwardMesh *mesh = nullptr;
  SwardAtlas *atlas = nullptr;
  static uint8_t pixels[16 * 16 * 4];
  memset(pixels, 255, sizeof pixels);
  assert_ok(sward_mesh_builtin("rock", nullptr, &mesh, nullptr));
  assert_ok(sward_atlas_load(&(SwardImage){pixels, 16, 16}, 1, 1, nullptr, &atlas, nullptr));
  for (int i = 0; i < 3 * SWARD_MAX_ATLASES; i++) {
    char name[32];
    (void)snprintf(name, sizeof name, "asset %d", i);
    assert_ok(sward_set_atlas(field, name, atlas));
    assert_ok(sward_set_mesh(field, name, mesh));
    assert_ok(sward_remove_atlas(field, name));
    assert_int_equal(sward_remove_atlas(field, name), SWARD_ERROR_NAME);
    /* This replaces the mesh, although an earlier entry is now free. */
    assert_ok(sward_set_mesh(field, name, mesh));
    assert_ok(sward_remove_mesh(field, name));
    assert_int_equal(sward_remove_mesh(field, name), SWARD_ERROR_NAME);
  }
  sward_destroy(field);
  sward_mesh_destroy(mesh);
  sward_atlas_destroy(atlas);
}

TEST(test_mesh_in_use_is_removed_only_if_a_builtin_one_replaces_it) {
  NullBackend backend = null_backend_create(nullptr);
  const SwardFrame frame = make_frame_at(0, 0, 0);
  SwardMesh *mesh = nullptr;
  SwardLook *look = nullptr;
  assert_ok(sward_mesh_builtin("daisy", nullptr, &mesh, nullptr));
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_set_text(look, "layers.0.form", "props"));
  const char *names[] = {"stump", "rock"};
  for (int i = 0; i < 2; i++) {
    assert_ok(sward_set_mesh(backend.field, names[i], mesh));
    assert_ok(sward_look_set_text(look, "layers.0.mesh.name", names[i]));
    assert_ok(sward_set_look(backend.field, look));
    assert_ok(null_backend_run_frame(&backend, &frame));
    assert_int_equal(sward_remove_mesh(backend.field, names[i]), i == 0 ? SWARD_ERROR_ORDER : SWARD_OK);
  }
  assert_ok(sward_remove_mesh(backend.field, "stump"));
  sward_mesh_destroy(mesh);
  assert_ok(null_backend_run_frame(&backend, &frame));
  sward_look_destroy(look);
  sward_destroy(backend.field);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_removed_names_free_their_entries),
                                     cmocka_unit_test(test_mesh_in_use_is_removed_only_if_a_builtin_one_replaces_it)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
