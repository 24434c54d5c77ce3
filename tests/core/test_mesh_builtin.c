/* The built-in meshes. */
#include "support/mesh_fixtures.h"

typedef struct ExpectedMesh {
  const char *name;
  uint32_t triangles[SWARD_MESH_DETAILS];
  float radius, footprint;
  float max_albedo[3]; /* of the visible surface, or for a flower of its heads */
  bool is_flower;
} ExpectedMesh;

static const ExpectedMesh meshes[] = {
    {"daisy", {4, 16, 60, 200}, 0.26f, 0, {0.85f, 0.85f, 0.75f}, true},
    {"poppy", {4, 16, 60, 200}, 0.26f, 0, {0.75f, 0.05f, 0.03f}, true},
    {"cornflower", {4, 16, 60, 200}, 0.26f, 0, {0.1f, 0.17f, 0.8f}, true},
    {"buttercup", {4, 16, 60, 200}, 0.26f, 0, {0.9f, 0.6f, 0.03f}, true},
    {"rock", {16, 60, 250, 900}, 0.8f, 0.8f, {0.2f, 0.2f, 0.18f}, false},
    {"bush", {40, 200, 800, 7500}, 0.8f, 0.02f, {0.07f, 0.13f, 0.03f}, false},
    {"tree", {80, 400, 2600, 21000}, 0.7f, 0.08f, {0.07f, 0.12f, 0.03f}, false},
    {"pine", {80, 400, 1800, 6000}, 0.35f, 0.03f, {0.05f, 0.09f, 0.03f}, false},
};

static SwardMesh *build_mesh(const char *name) {
  SwardMesh *mesh = nullptr;
  assert_ok(sward_mesh_builtin(name, nullptr, &mesh, nullptr));
  return mesh;
}

TEST(test_names_are_listed_and_unknown_names_rejected) {
  for (uint32_t i = 0; i < SW_COUNT(meshes); i++) assert_string_equal(sward_mesh_builtin_name(i), meshes[i].name);
  assert_null(sward_mesh_builtin_name(SW_COUNT(meshes)));
  SwardMesh *mesh = nullptr;
  SwardMessage error;
  assert_int_equal(sward_mesh_builtin("palm", nullptr, &mesh, &error), SWARD_ERROR_NAME);
  assert_non_null(strstr(error.text, "\"palm\""));
  assert_int_equal(sward_mesh_builtin(nullptr, nullptr, &mesh, nullptr), SWARD_ERROR_NULL);
  assert_int_equal(sward_mesh_builtin("rock", nullptr, nullptr, nullptr), SWARD_ERROR_NULL);
  assert_null(mesh);
}

TEST(test_meshes_are_valid_deterministic_and_within_budget) {
  for (const ExpectedMesh *expected = meshes; expected < meshes + SW_COUNT(meshes); expected++) {
    SwardMesh *mesh = build_mesh(expected->name), *rebuilt = build_mesh(expected->name);
    const SwardMeshInfo *info = sward_mesh_info(mesh);
    assert_mesh_valid(info);
    assert_meshes_equal(info, sward_mesh_info(rebuilt));
    assert_null(info->atlas);
    for (int lod = 0; lod <= FINEST_LOD; lod++) {
      assert_between((double)info->triangles[lod] / expected->triangles[lod], 0.75, 1.12);
      if (lod < FINEST_LOD) assert_true(info->error[lod] > 1.5f * info->error[lod + 1]);
    }
    assert_between(info->radius / expected->radius, 0.8, 1.2);
    assert_between(info->footprint, 0.6 * expected->footprint, 1.4 * expected->footprint);
    sward_mesh_destroy(mesh);
    sward_mesh_destroy(rebuilt);
  }
}

static bool is_not_green(const SwardMeshVertex *vertex) {
  return vertex->colour[1] < 1.3f * sw_max(vertex->colour[0], vertex->colour[2]);
}

TEST(test_lods_preserve_projected_area_and_colour) {
  for (const ExpectedMesh *expected = meshes; expected < meshes + SW_COUNT(meshes); expected++) {
    SwardMesh *mesh = build_mesh(expected->name);
    const Appearance finest =
        measure_appearance(sward_mesh_info(mesh), FINEST_LOD, expected->is_flower ? is_not_green : nullptr);
    for (int c = 0; c < 3; c++) assert_between(finest.colour[c], 0, expected->max_albedo[c]);
    assert_between(sw_luminance(finest.colour) / sw_luminance(expected->max_albedo), 0.5, 1);
    for (int lod = 0; lod < FINEST_LOD; lod++) {
      const Appearance appearance =
          measure_appearance(sward_mesh_info(mesh), lod, expected->is_flower ? is_not_green : nullptr);
      assert_between(appearance.area / finest.area, 0.85, 1.2);
      for (int c = 0; c < 3; c++)
        assert_between(fabsf(appearance.colour[c] - finest.colour[c]), 0, 0.12 * finest.colour[c] + 0.004);
    }
    sward_mesh_destroy(mesh);
  }
}

TEST(test_petal_normals_face_up_and_crown_normals_outwards) {
  for (const ExpectedMesh *expected = meshes; expected < meshes + SW_COUNT(meshes); expected++) {
    SwardMesh *mesh = build_mesh(expected->name);
    const SwardMeshInfo *info = sward_mesh_info(mesh);
    double radial_normal_sum = 0;
    for (const SwardMeshVertex *vertex = info->vertices; vertex < info->vertices + info->vertex_count; vertex++) {
      const float *p = vertex->position, *n = vertex->normal;
      if (expected->is_flower && is_not_green(vertex)) assert_between(n[1], 0.6, 1);
      radial_normal_sum += (p[0] * n[0] + p[2] * n[2]) / sw_max(hypotf(p[0], p[2]), 1e-6f);
    }
    if (!expected->is_flower) assert_between(radial_normal_sum / info->vertex_count, 0.35, 1);
    sward_mesh_destroy(mesh);
  }
}

static SwardResult build_bush(const SwardAllocator *allocator, SwardMesh **mesh, SwardMessage *error) {
  return sward_mesh_builtin("bush", allocator, mesh, error);
}

TEST(test_allocation_failure_does_not_leak) { assert_mesh_survives_failing_allocations(build_bush); }

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_names_are_listed_and_unknown_names_rejected),
      cmocka_unit_test(test_meshes_are_valid_deterministic_and_within_budget),
      cmocka_unit_test(test_lods_preserve_projected_area_and_colour),
      cmocka_unit_test(test_petal_normals_face_up_and_crown_normals_outwards),
      cmocka_unit_test(test_allocation_failure_does_not_leak),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
