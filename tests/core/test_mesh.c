/* Meshes from the host's arrays. */
#include "support/mesh_fixtures.h"

enum { COLUMN_COUNT = 64, ROW_COUNT = 32, LEAF_COUNT = 2000, MAX_VERTICES = 12000 };

typedef struct Model {
  float positions[MAX_VERTICES][3], uvs[MAX_VERTICES][2], leaves[MAX_VERTICES];
  uint32_t indices[6 * MAX_VERTICES];
  SwardMeshDesc desc;
} Model;

static Model model;

static void clear_model(void) {
  memset(&model, 0, sizeof model);
  model.desc = (SwardMeshDesc){
      .positions = model.positions[0], .uvs = model.uvs[0], .leaves = model.leaves, .indices = model.indices};
}

static uint32_t add_vertex(float x, float y, float z) {
  memcpy(model.positions[model.desc.vertex_count], (float[]){x, y, z}, sizeof model.positions[0]);
  return model.desc.vertex_count++;
}

static void add_triangle(uint32_t a, uint32_t b, uint32_t c) {
  memcpy(&model.indices[(size_t)3 * model.desc.triangle_count++], (uint32_t[]){a, b, c}, 3 * sizeof a);
}

/* A unit sphere at the origin, whose u wraps once around it. */
static void make_sphere(float leaf) {
  clear_model();
  for (uint32_t row = 0; row <= ROW_COUNT; row++) {
    for (uint32_t column = 0; column <= COLUMN_COUNT; column++) {
      const float polar_angle = (float)SW_PI * (float)row / ROW_COUNT,
                  azimuth = 2 * (float)SW_PI * (float)(column % COLUMN_COUNT) / COLUMN_COUNT;
      const uint32_t i =
          add_vertex(sinf(polar_angle) * cosf(azimuth), cosf(polar_angle), sinf(polar_angle) * sinf(azimuth));
      model.uvs[i][0] = (float)column / COLUMN_COUNT;
      model.uvs[i][1] = (float)row / ROW_COUNT;
      model.leaves[i] = leaf;
      if (row > 1 && column) add_triangle(i - COLUMN_COUNT - 2, i - COLUMN_COUNT - 1, i);
      if (row && row < ROW_COUNT && column) add_triangle(i - COLUMN_COUNT - 2, i, i - 1);
    }
  }
}

static float next_signed_random(uint32_t *state) {
  *state = *state * 1664525u + 1013904223u;
  return (float)(*state >> 8u) * 0x1p-23f - 1;
}

/* A trunk 0.2 wide under separate leaves that are offset to one side, 4 high in total. */
static void make_sapling(void) {
  clear_model();
  add_triangle(add_vertex(4.9f, 7, 0), 1, 2);
  add_vertex(5.1f, 7, 0);
  add_vertex(5, 11, 0);
  uint32_t state = 1;
  for (int leaf = 0; leaf < LEAF_COUNT; leaf++) {
    const float x = 6 + next_signed_random(&state), y = 9.5f + next_signed_random(&state),
                z = next_signed_random(&state);
    const uint32_t first = model.desc.vertex_count;
    for (int i = 0; i < 4; i++) model.leaves[add_vertex(x + (i & 1 ? 0.03f : 0), y + (i & 2 ? 0.03f : 0), z)] = 1;
    add_triangle(first, first + 1, first + 2);
    add_triangle(first + 1, first + 3, first + 2);
  }
}

static SwardMesh *create_mesh(void) {
  SwardMesh *mesh = nullptr;
  assert_ok(sward_mesh_create(&model.desc, &mesh, nullptr));
  assert_mesh_valid(sward_mesh_info(mesh));
  assert_int_equal(sward_mesh_info(mesh)->triangles[FINEST_LOD], model.desc.triangle_count);
  return mesh;
}

static void assert_rejected(SwardResult expected, const char *expected_message) {
  SwardMesh *mesh = nullptr;
  SwardMessage error;
  assert_int_equal(sward_mesh_create(&model.desc, &mesh, &error), expected);
  assert_int_equal(sward_mesh_create(&model.desc, &mesh, nullptr), expected);
  assert_null(mesh);
  if (!strstr(error.text, expected_message)) fail_msg("\"%s\" is not in \"%s\"", expected_message, error.text);
  make_sphere(0);
}

TEST(test_invalid_meshes_are_rejected_with_the_cause) {
  SwardMesh *mesh = nullptr;
  make_sphere(0);
  assert_int_equal(sward_mesh_create(nullptr, &mesh, nullptr), SWARD_ERROR_NULL);
  assert_int_equal(sward_mesh_create(&model.desc, nullptr, nullptr), SWARD_ERROR_NULL);
  assert_null(sward_mesh_info(nullptr));
  model.desc.positions = nullptr;
  assert_rejected(SWARD_ERROR_NULL, "positions");
  model.desc.triangle_count = 0;
  assert_rejected(SWARD_ERROR_RANGE, "sward_mesh_create: desc.triangle_count");
  model.desc.triangle_count = SWARD_MAX_MESH_TRIANGLES + 1;
  assert_rejected(SWARD_ERROR_LIMIT, "1000001");
  model.desc.vertex_count = SWARD_MAX_MESH_VERTICES + 1;
  assert_rejected(SWARD_ERROR_LIMIT, "1000001");
  model.indices[22] = model.desc.vertex_count;
  assert_rejected(SWARD_ERROR_RANGE, "triangle 7 uses");
  model.desc.indices = nullptr;
  assert_rejected(SWARD_ERROR_RANGE, "uses vertex");
  model.positions[5][2] = NAN;
  assert_rejected(SWARD_ERROR_RANGE, "desc.positions of vertex 5");
  model.uvs[9][1] = INFINITY;
  assert_rejected(SWARD_ERROR_RANGE, "desc.uvs of vertex 9");
  for (uint32_t i = 0; i < model.desc.vertex_count; i++) model.positions[i][1] *= 1e-5f;
  assert_rejected(SWARD_ERROR_RANGE, "flat");
  for (uint32_t i = 0; i < model.desc.vertex_count; i++) model.positions[i][0] = model.positions[i][2] = 0;
  assert_rejected(SWARD_ERROR_RANGE, "area");
  model.desc.image = (SwardImage){(const uint8_t[]){0, 0, 0, 255}, 0, 1};
  assert_rejected(SWARD_ERROR_RANGE, "0 x 1 pixels");
}

TEST(test_origin_is_the_centre_of_the_base) {
  make_sapling();
  add_vertex(1e9f, -1e9f, 0); /* unreferenced */
  SwardMesh *mesh = create_mesh();
  const SwardMeshInfo *info = sward_mesh_info(mesh);
  const float trunk[3][3] = {{-0.025f, 0, 0}, {0.025f, 0, 0}, {0, 1, 0}};
  for (uint32_t i = 0; i < 9; i++)
    assert_between(get_lod_vertex(info, FINEST_LOD, i / 3)->position[i % 3] - trunk[i / 3][i % 3], -1e-5, 1e-5);
  assert_between(info->footprint, 0.0249, 0.0251);
  assert_between(info->radius, 0.5, 0.65);
  assert_null(info->atlas);
  sward_mesh_destroy(mesh);
}

TEST(test_single_triangle_is_unchanged_at_every_lod) {
  clear_model();
  model.desc = (SwardMeshDesc){.positions = (const float[]){-1e-9f, 0, 0, 1e-9f, 0, 0, 0, 1e-9f, 0},
                               .normals = (const float[]){5, 0, 0, 5, 0, 0, 0, 0, 0},
                               .colours = (const float[]){0.25f, 2, -1, 0, 0, 0, 0, 0, 0},
                               .vertex_count = 3,
                               .triangle_count = 1};
  SwardMesh *mesh = create_mesh();
  const SwardMeshInfo *info = sward_mesh_info(mesh);
  const SwardMeshVertex expected = {{-1, 0, 0}, {1, 0, 0}, {0.25f, 1, 0}, {0, 0}, 0};
  for (int lod = 0; lod <= FINEST_LOD; lod++)
    assert_memory_equal(get_lod_vertex(info, lod, 0), &expected, sizeof expected);
  assert_true(info->error[0] == 0);
  sward_mesh_destroy(mesh);
}

TEST(test_default_normals_face_outwards_and_default_colour_is_white) {
  make_sphere(0);
  SwardMesh *mesh = create_mesh();
  const SwardMeshInfo *info = sward_mesh_info(mesh);
  for (uint32_t i = 0; i < 3 * info->triangles[FINEST_LOD]; i++) {
    const SwardMeshVertex *vertex = get_lod_vertex(info, FINEST_LOD, i);
    const float *p = vertex->position, *n = vertex->normal;
    assert_between(p[0] * n[0] + (p[1] - 0.5f) * n[1] + p[2] * n[2], 0.49, 0.501);
    assert_between(vertex->colour[1], 0.999, 1);
  }
  sward_mesh_destroy(mesh);
}

/* One large component is simplified as a solid, even if its leaf weight is 1. */
TEST(test_solids_simplify_within_their_error_and_keep_seams) {
  for (int leaf = 0; leaf < 2; leaf++) {
    make_sphere((float)leaf);
    SwardMesh *mesh = create_mesh();
    const SwardMeshInfo *info = sward_mesh_info(mesh);
    assert_in_range(info->triangles[0], 12, 60);
    for (int lod = 0; lod < FINEST_LOD; lod++) {
      assert_in_range(info->triangles[lod + 1] / info->triangles[lod], 2, 8);
      assert_between(info->error[lod], 1.2 * info->error[lod + 1] + 0.001, 0.25);
      assert_between(measure_appearance(info, lod, nullptr).area / (0.25 * SW_PI), 1 - 2 * info->error[lod], 1.01);
      float min_y = 1;
      for (uint32_t offset = 0; offset < 3 * info->triangles[lod]; offset++) {
        const SwardMeshVertex *vertex = get_lod_vertex(info, lod, offset);
        const float *p = vertex->position, horizontal_radius = hypotf(p[0], p[2]),
                    azimuth = 2 * (float)SW_PI * vertex->uv[0];
        min_y = sw_min(min_y, p[1]);
        assert_between(hypotf(horizontal_radius, p[1] - 0.5f), 0.5 - info->error[lod], 0.5 + info->error[lod]);
        /* A u averaged across the seam would map to the opposite side. */
        if (horizontal_radius > 0.3f)
          assert_between((p[0] * cosf(azimuth) + p[2] * sinf(azimuth)) / horizontal_radius, 0.8, 1.001);
      }
      assert_between(min_y, 0, 0.01);
    }
    sward_mesh_destroy(mesh);
  }
}

static bool is_leaf(const SwardMeshVertex *vertex) { return vertex->leaf == 1; }

TEST(test_leaf_thinning_preserves_projected_area) {
  make_sapling();
  SwardMesh *mesh = create_mesh();
  const SwardMeshInfo *info = sward_mesh_info(mesh);
  const float area = measure_appearance(info, FINEST_LOD, is_leaf).area;
  assert_in_range(info->triangles[0], 24, 60);
  for (int lod = 0; lod < FINEST_LOD; lod++) {
    assert_in_range(info->triangles[lod + 1] / info->triangles[lod], 2, 8);
    assert_between(measure_appearance(info, lod, is_leaf).area / area, 0.8, 1.25);
    assert_true(info->error[lod] > info->error[lod + 1]);
    assert_false(is_leaf(get_lod_vertex(info, lod, 0)));
  }
  sward_mesh_destroy(mesh);
}

static const uint8_t grey[] = {60, 60, 60, 255, 60, 60, 60, 255};

TEST(test_greyscale_image_is_not_an_alpha_mask) {
  make_sphere(0);
  model.desc.image = (SwardImage){grey, 2, 1};
  SwardMesh *mesh = create_mesh();
  const SwardAtlasInfo *atlas = sward_atlas_info(sward_mesh_info(mesh)->atlas);
  assert_int_equal(atlas->cell_count, 1);
  assert_true(atlas->cells[0].cover == 1);
  assert_memory_equal(atlas->mips[0].rgba, grey, 3);
  sward_mesh_destroy(mesh);
}

TEST(test_creation_is_deterministic) {
  make_sapling();
  SwardMesh *first = create_mesh(), *second = create_mesh();
  assert_meshes_equal(sward_mesh_info(first), sward_mesh_info(second));
  sward_mesh_destroy(first);
  sward_mesh_destroy(second);
}

static SwardResult create_with_allocator(const SwardAllocator *allocator, SwardMesh **mesh, SwardMessage *error) {
  model.desc.allocator = *allocator;
  return sward_mesh_create(&model.desc, mesh, error);
}

TEST(test_allocation_failure_does_not_leak) {
  make_sphere(0);
  model.desc.image = (SwardImage){grey, 2, 1};
  assert_mesh_survives_failing_allocations(create_with_allocator);
}

TEST(test_invalid_lod_counts_are_rejected) {
  make_sphere(0);
  model.desc.lod_triangle_counts[0] = 5;
  assert_rejected(SWARD_ERROR_RANGE, "desc.lod_triangle_counts must sum to desc.triangle_count");
  model.desc.lod_triangle_counts[1] = model.desc.triangle_count;
  assert_rejected(SWARD_ERROR_RANGE, "desc.lod_triangle_counts[1]");
}

/* The second LOD is the upper half of the sphere. */
TEST(test_host_lods_are_kept_and_the_last_is_simplified) {
  make_sphere(0);
  const uint32_t sphere_count = model.desc.triangle_count;
  for (size_t i = 0; i < sphere_count / 2; i++)
    add_triangle(model.indices[3 * i], model.indices[3 * i + 1], model.indices[3 * i + 2]);
  model.desc.lod_triangle_counts[0] = sphere_count;
  model.desc.lod_triangle_counts[1] = sphere_count / 2;
  SwardMesh *mesh = nullptr;
  assert_ok(sward_mesh_create(&model.desc, &mesh, nullptr));
  const SwardMeshInfo *info = sward_mesh_info(mesh);
  assert_int_equal(info->triangles[FINEST_LOD], sphere_count);
  assert_int_equal(info->triangles[FINEST_LOD - 1], sphere_count / 2);
  assert_between(get_lod_vertex(info, FINEST_LOD - 1, 0)->position[1], 0.99, 1);
  for (uint32_t lod = 0; lod < FINEST_LOD; lod++) {
    assert_true(info->triangles[lod] < info->triangles[lod + 1]);
    assert_true(info->error[lod] > info->error[lod + 1]);
  }
  sward_mesh_destroy(mesh);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_invalid_meshes_are_rejected_with_the_cause),
      cmocka_unit_test(test_origin_is_the_centre_of_the_base),
      cmocka_unit_test(test_single_triangle_is_unchanged_at_every_lod),
      cmocka_unit_test(test_default_normals_face_outwards_and_default_colour_is_white),
      cmocka_unit_test(test_solids_simplify_within_their_error_and_keep_seams),
      cmocka_unit_test(test_leaf_thinning_preserves_projected_area),
      cmocka_unit_test(test_greyscale_image_is_not_an_alpha_mask),
      cmocka_unit_test(test_creation_is_deterministic),
      cmocka_unit_test(test_allocation_failure_does_not_leak),
      cmocka_unit_test(test_invalid_lod_counts_are_rejected),
      cmocka_unit_test(test_host_lods_are_kept_and_the_last_is_simplified),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
