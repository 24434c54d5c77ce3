/* A mesh's memory layout and lifetime, and the emission of its vertices and triangles. */
#include "core/mesh/builder.h"

#include "core/base/allocator.h"
#include "core/base/math.h"
#include "core/base/vector.h"

uint32_t sw_emit_vertex(SwMeshBuilder *builder, float brightness) {
  if (builder->vertices) {
    SwardMeshVertex *vertex = &builder->vertices[builder->vertex_count];
    *vertex = builder->vertex;
    sw_vec_normalise(vertex->normal);
    for (int c = 0; c < 3; c++) vertex->colour[c] = sw_saturate(vertex->colour[c] * brightness);
  }
  return builder->vertex_count++;
}

void sw_emit_triangle(SwMeshBuilder *builder, uint32_t a, uint32_t b, uint32_t c) {
  if (builder->indices) {
    uint32_t *triangle = builder->indices + builder->index_count;
    triangle[0] = a;
    triangle[1] = b;
    triangle[2] = c;
  }
  builder->index_count += 3;
}

void sw_emit_ring(SwMeshBuilder *builder, uint32_t vertex_count, bool joins_previous) {
  const uint32_t previous_first = builder->ring_first_vertex, previous_count = builder->ring_vertex_count;
  const uint32_t first = builder->vertex_count - vertex_count;
  builder->ring_first_vertex = first;
  builder->ring_vertex_count = vertex_count;
  if (!joins_previous) return;
  /* Each triangle advances along the ring whose next edge has the smaller angle at its midpoint. */
  for (uint32_t previous_step = 0, step = 0; previous_step + step < previous_count + vertex_count;) {
    const uint32_t a = previous_first + previous_step % previous_count, b = first + step % vertex_count;
    const bool advances_previous = (2 * previous_step + 1) * vertex_count < (2 * step + 1) * previous_count;
    const uint32_t c =
        advances_previous ? previous_first + ++previous_step % previous_count : first + ++step % vertex_count;
    if (c != a && c != b) sw_emit_triangle(builder, a, b, c);
  }
}

void sw_emit_fan(SwMeshBuilder *builder, uint32_t vertex_count) {
  const uint32_t first = builder->vertex_count - vertex_count;
  for (uint32_t i = 2; i < vertex_count; i++) sw_emit_triangle(builder, first, first + i - 1, first + i);
}

/* Runs one pass. No LOD's error is less than that of a finer LOD. */
static void generate_all_lods(SwMeshBuilder *builder, SwLodGenerator *generate_lod, const void *user,
                              SwardMeshInfo *info) {
  for (uint32_t lod = 0; lod < SWARD_MESH_DETAILS; lod++) {
    info->first_index[lod] = builder->index_count;
    builder->lod = lod;
    builder->lod_error = 0;
    generate_lod(builder, user);
    info->triangles[lod] = (builder->index_count - info->first_index[lod]) / 3;
    for (uint32_t coarser = 0; coarser <= lod; coarser++)
      info->error[coarser] = sw_max(info->error[coarser], builder->lod_error);
  }
  info->vertex_count = builder->vertex_count;
  info->index_count = builder->index_count;
}

static void scale_to_unit_height(SwardMesh *mesh) {
  const SwardMeshInfo *info = &mesh->info;
  float height = 0;
  for (uint32_t i = info->first_index[SW_FINEST_LOD]; i < info->index_count; i++)
    height = sw_max(height, mesh->vertices[info->indices[i]].position[1]);
  for (uint32_t i = 0; i < info->vertex_count; i++) {
    float *position = mesh->vertices[i].position;
    for (int axis = 0; axis < 3; axis++) position[axis] /= height;
    position[1] = sw_saturate(position[1]);
  }
}

static void compute_radii(SwardMeshInfo *info) {
  for (uint32_t i = 0; i < info->index_count; i++) {
    const SwardMeshVertex *vertex = &info->vertices[info->indices[i]];
    const float *position = vertex->position, radius = sqrtf(position[0] * position[0] + position[2] * position[2]);
    info->radius = sw_max(info->radius, radius);
    if (i >= info->first_index[SW_FINEST_LOD] && vertex->leaf < 0.5f && position[1] < SW_BASE_HEIGHT_FRACTION)
      info->footprint = sw_max(info->footprint, radius);
  }
}

SwardMesh *sw_build_mesh(const SwardAllocator *allocator, SwLodGenerator *generate_lod, const void *user) {
  SwMeshBuilder builder = {};
  SwardMeshInfo counts = {};
  generate_all_lods(&builder, generate_lod, user, &counts);
  SwardMesh *mesh = sw_allocate(allocator, sizeof *mesh + counts.vertex_count * sizeof(SwardMeshVertex) +
                                               counts.index_count * sizeof(uint32_t));
  if (!mesh) return nullptr;
  builder = (SwMeshBuilder){.vertices = mesh->vertices, .indices = (uint32_t *)(mesh->vertices + counts.vertex_count)};
  mesh->allocator = *allocator;
  mesh->info.vertices = builder.vertices;
  mesh->info.indices = builder.indices;
  generate_all_lods(&builder, generate_lod, user, &mesh->info);
  scale_to_unit_height(mesh);
  compute_radii(&mesh->info);
  return mesh;
}

const SwardMeshInfo *sward_mesh_info(const SwardMesh *mesh) { return mesh ? &mesh->info : nullptr; }

void sward_mesh_destroy(SwardMesh *mesh) {
  if (!mesh) return;
  const SwardAllocator allocator = mesh->allocator;
  sward_atlas_destroy(mesh->atlas);
  sw_release(&allocator, mesh);
}
