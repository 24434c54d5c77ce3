/* The invariants of every mesh, imported or procedural, and a software rasteriser that measures an LOD. */
#ifndef SWARD_TESTS_SUPPORT_MESH_FIXTURES_H
#define SWARD_TESTS_SUPPORT_MESH_FIXTURES_H

#include "support/atlas_fixtures.h"
#include "sward/mesh.h"

#include <string.h>

enum { FINEST_LOD = SWARD_MESH_DETAILS - 1 };

static inline const SwardMeshVertex *get_lod_vertex(const SwardMeshInfo *info, int lod, uint32_t offset) {
  return &info->vertices[info->indices[info->first_index[lod] + offset]];
}

static inline void assert_mesh_valid(const SwardMeshInfo *info) {
  for (uint32_t i = 0; i < info->index_count; i++) assert_true(info->indices[i] < info->vertex_count);
  float radius = 0;
  for (uint32_t i = 0; i < info->vertex_count; i++) {
    const SwardMeshVertex *vertex = &info->vertices[i];
    assert_between(hypotf(hypotf(vertex->normal[0], vertex->normal[1]), vertex->normal[2]), 0.999, 1.001);
    assert_between(vertex->position[1], 0, 1);
    assert_between(vertex->leaf, 0, 1);
    for (int c = 0; c < 3; c++) assert_between(vertex->colour[c], 0, 1);
    radius = sw_max(radius, hypotf(vertex->position[0], vertex->position[2]));
  }
  assert_between(info->radius, radius * 0.9999, radius * 1.0001);
  assert_between(info->footprint, 0, info->radius);
  for (int lod = 0; lod < FINEST_LOD; lod++) {
    assert_in_range(info->triangles[lod], 1, info->triangles[lod + 1]);
    assert_int_equal(info->first_index[lod] + 3 * info->triangles[lod], info->first_index[lod + 1]);
    assert_true(info->error[lod] >= info->error[lod + 1]);
  }
  assert_int_equal(info->first_index[FINEST_LOD] + 3 * info->triangles[FINEST_LOD], info->index_count);
  assert_true(info->error[FINEST_LOD] == 0);
  float min = 1, max = 0;
  for (uint32_t offset = 0; offset < 3 * info->triangles[FINEST_LOD]; offset++) {
    min = sw_min(min, get_lod_vertex(info, FINEST_LOD, offset)->position[1]);
    max = sw_max(max, get_lod_vertex(info, FINEST_LOD, offset)->position[1]);
  }
  assert_true(min == 0 && max == 1);
}

static inline void assert_meshes_equal(const SwardMeshInfo *a, const SwardMeshInfo *b) {
  assert_int_equal(a->vertex_count, b->vertex_count);
  assert_int_equal(a->index_count, b->index_count);
  assert_memory_equal(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices);
  assert_memory_equal(a->indices, b->indices, a->index_count * sizeof *a->indices);
}

/* An LOD's projected area and mean colour, averaged over views from all sides and slightly above. */
typedef struct Appearance {
  float area, colour[3];
} Appearance;

enum { VIEW_SIZE_PX = 256, VIEW_COUNT = 6 };

typedef struct ViewPixel {
  float reversed_depth, colour[3];
} ViewPixel;

static inline void rasterise_triangle(ViewPixel *pixels, float projected[3][3],
                                      const SwardMeshVertex *const vertices[3]) {
  const float area = (projected[1][0] - projected[0][0]) * (projected[2][1] - projected[0][1]) -
                     (projected[2][0] - projected[0][0]) * (projected[1][1] - projected[0][1]);
  int min[2], max[2];
  for (int i = 0; i < 2; i++) {
    min[i] = (int)sw_max(sw_min(projected[0][i], sw_min(projected[1][i], projected[2][i])), 0);
    max[i] = (int)sw_min(sw_max(projected[0][i], sw_max(projected[1][i], projected[2][i])), VIEW_SIZE_PX - 1);
  }
  for (int y = min[1]; area != 0 && y <= max[1]; y++) {
    for (int x = min[0]; x <= max[0]; x++) {
      ViewPixel pixel = {0};
      bool is_inside = true;
      for (int k = 0; k < 3; k++) {
        const float *a = projected[(k + 1) % 3], *b = projected[(k + 2) % 3];
        const float weight = ((a[0] - (float)x) * (b[1] - (float)y) - (b[0] - (float)x) * (a[1] - (float)y)) / area;
        is_inside &= weight >= 0;
        pixel.reversed_depth += weight * projected[k][2];
        for (int c = 0; c < 3; c++) pixel.colour[c] += weight * vertices[k]->colour[c];
      }
      if (is_inside && pixel.reversed_depth > pixels[y * VIEW_SIZE_PX + x].reversed_depth)
        pixels[y * VIEW_SIZE_PX + x] = pixel;
    }
  }
}

/* Measures the triangles whose first vertex passes `filter`, or all of them if it is null. */
static inline Appearance measure_appearance(const SwardMeshInfo *info, int lod,
                                            bool (*filter)(const SwardMeshVertex *)) {
  static ViewPixel pixels[VIEW_SIZE_PX * VIEW_SIZE_PX];
  const float pitch = 0.25f, scale = VIEW_SIZE_PX / (2 * sw_max(info->radius, 0.6f));
  Appearance appearance = {0};
  for (int view = 0; view < VIEW_COUNT; view++) {
    const float yaw = (float)view * (float)(2 * SW_PI / VIEW_COUNT);
    memset(pixels, 0, sizeof pixels);
    for (uint32_t offset = 0; offset < 3 * info->triangles[lod]; offset += 3) {
      const SwardMeshVertex *vertices[3];
      float projected[3][3];
      for (uint32_t k = 0; k < 3; k++) {
        vertices[k] = get_lod_vertex(info, lod, offset + k);
        const float *p = vertices[k]->position, view_y = p[1] - 0.5f, view_z = p[2] * cosf(yaw) - p[0] * sinf(yaw);
        projected[k][0] = 0.5f * VIEW_SIZE_PX + scale * (p[0] * cosf(yaw) + p[2] * sinf(yaw));
        projected[k][1] = 0.5f * VIEW_SIZE_PX + scale * (view_y * cosf(pitch) - view_z * sinf(pitch));
        projected[k][2] = 1 + info->radius + view_z * cosf(pitch) + view_y * sinf(pitch);
      }
      if (!filter || filter(vertices[0])) rasterise_triangle(pixels, projected, vertices);
    }
    for (size_t i = 0; i < SW_COUNT(pixels); i++) {
      appearance.area += (float)(pixels[i].reversed_depth > 0);
      for (int c = 0; c < 3; c++) appearance.colour[c] += pixels[i].colour[c];
    }
  }
  for (int c = 0; c < 3; c++) appearance.colour[c] /= appearance.area;
  appearance.area /= scale * scale * VIEW_COUNT;
  return appearance;
}

/* Fails each allocation of `create` in turn, until it succeeds, and asserts that nothing leaks. */
static inline void assert_mesh_survives_failing_allocations(SwardResult (*create)(const SwardAllocator *, SwardMesh **,
                                                                                  SwardMessage *)) {
  for (int allowed_count = 0; allowed_count < 100; allowed_count++) {
    AllocationCounter counter = {.remaining_count = allowed_count};
    SwardMesh *mesh = nullptr;
    SwardMessage error = {""};
    const SwardResult result = create(COUNTING_ALLOCATOR(&counter), &mesh, &error);
    assert_int_equal(result, counter.remaining_count >= 0 ? SWARD_OK : SWARD_ERROR_MEMORY);
    assert_int_equal(mesh != nullptr, result == SWARD_OK);
    sward_mesh_destroy(mesh);
    assert_int_equal(counter.live_count, 0);
    if (result == SWARD_OK) {
      assert_true(allowed_count > 0);
      return;
    }
    assert_non_null(strstr(error.text, "out of memory"));
  }
  fail_msg("%s", "creation still fails with 100 allocations allowed");
}

#endif
