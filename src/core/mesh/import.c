/* Creates a mesh from the host's arrays: validation, normalisation, normals and the image. */
#include "core/atlas/import.h"
#include "core/base/allocator.h"
#include "core/base/error.h"
#include "core/base/math.h"
#include "core/base/vector.h"
#include "core/mesh/simplify.h"

#include <string.h>

constexpr float MAX_ATTRIBUTE_MAGNITUDE = 1e18f; /* its square is still a finite float */
constexpr float MIN_HEIGHT_PER_WIDTH = 1e-3f;

static SwardResult validate_count(const char *name, uint32_t count, uint32_t max, SwardMessage *error) {
  if (count > 0 && count <= max) return SWARD_OK;
  return sw_set_error(error, count ? SWARD_ERROR_LIMIT : SWARD_ERROR_RANGE, "desc.%s must be 1 to %u, got %u", name,
                      max, count);
}

static SwardResult validate_lods(const SwardMeshDesc *desc, SwardMessage *error) {
  const uint32_t *counts = desc->lod_triangle_counts;
  uint64_t sum = counts[0];
  for (uint32_t i = 1; i < SWARD_MESH_DETAILS; sum += counts[i++])
    if (counts[i] && !counts[i - 1])
      return sw_set_error(error, SWARD_ERROR_RANGE,
                          "desc.lod_triangle_counts[%u] is %u, but the finer LOD's count is 0", i, counts[i]);
  if (sum == 0 || sum == desc->triangle_count) return SWARD_OK;
  return sw_set_error(error, SWARD_ERROR_RANGE,
                      "desc.lod_triangle_counts must sum to desc.triangle_count (%u), got %u, %u, %u, %u",
                      desc->triangle_count, counts[0], counts[1], counts[2], counts[3]);
}

static SwardResult validate_topology(const SwardMeshDesc *desc, SwardMessage *error) {
  SwardResult result = validate_count("vertex_count", desc->vertex_count, SWARD_MAX_MESH_VERTICES, error);
  if (!result) result = validate_count("triangle_count", desc->triangle_count, SWARD_MAX_MESH_TRIANGLES, error);
  if (!result) result = validate_lods(desc, error);
  if (result) return result;
  if (!desc->positions) return sw_set_error(error, SWARD_ERROR_NULL, "desc.positions is null");
  for (uint32_t i = 0; i < 3 * desc->triangle_count; i++) {
    const uint32_t index = desc->indices ? desc->indices[i] : i;
    if (index >= desc->vertex_count)
      return sw_set_error(error, SWARD_ERROR_RANGE, "triangle %u uses vertex %u, but desc.vertex_count is %u", i / 3,
                          index, desc->vertex_count);
  }
  return SWARD_OK;
}

/* Validates the attribute arrays of `desc` and interleaves them into `vertices`. */
static SwardResult copy_attributes(const SwardMeshDesc *desc, SwardMeshVertex *vertices, SwardMessage *error) {
  const struct Attribute {
    const char *name;
    const float *values;
    size_t offset;
    uint32_t component_count;
    float default_value;
  } attributes[] = {{"positions", desc->positions, offsetof(SwardMeshVertex, position), 3, 0},
                    {"normals", desc->normals, offsetof(SwardMeshVertex, normal), 3, 0},
                    {"colours", desc->colours, offsetof(SwardMeshVertex, colour), 3, 1},
                    {"uvs", desc->uvs, offsetof(SwardMeshVertex, uv), 2, 0},
                    {"leaves", desc->leaves, offsetof(SwardMeshVertex, leaf), 1, 0}};
  for (const struct Attribute *attribute = attributes; attribute < attributes + SW_COUNT(attributes); attribute++) {
    const uint32_t stride = attribute->component_count;
    for (uint32_t i = 0; i < desc->vertex_count * stride; i++) {
      const float value = attribute->values ? attribute->values[i] : attribute->default_value;
      if (!(fabsf(value) <= MAX_ATTRIBUTE_MAGNITUDE))
        return sw_set_error(error, SWARD_ERROR_RANGE, "desc.%s of vertex %u must be finite and within +/-%g, got %g",
                            attribute->name, i / stride, (double)MAX_ATTRIBUTE_MAGNITUDE, (double)value);
      memcpy((char *)&vertices[i / stride] + attribute->offset + i % stride * sizeof value, &value, sizeof value);
    }
  }
  return SWARD_OK;
}

/* Computes the bounding box of the referenced vertices whose y is at most `max_y`. */
static void compute_bounds(const SwSourceMesh *source, float max_y, float min[3], float max[3]) {
  for (int axis = 0; axis < 3; axis++) {
    min[axis] = MAX_ATTRIBUTE_MAGNITUDE;
    max[axis] = -MAX_ATTRIBUTE_MAGNITUDE;
    for (uint32_t i = 0; i < source->index_count; i++) {
      const float *position = source->vertices[sw_get_vertex_index(source, i)].position;
      if (position[1] > max_y) continue;
      min[axis] = sw_min(min[axis], position[axis]);
      max[axis] = sw_max(max[axis], position[axis]);
    }
  }
}

/* Moves the centre of the mesh's base to the origin, scales its height to 1, and clamps its leaf weights. */
static SwardResult normalise_vertices(SwSourceMesh *source, SwardMessage *error) {
  float min[3], max[3], size[3], origin[3];
  const SwSourceMesh finest_lod = sw_get_source_lod(source, 0);
  compute_bounds(&finest_lod, MAX_ATTRIBUTE_MAGNITUDE, min, max);
  sw_vec_subtract(size, max, min);
  const float width = sw_max(size[0], size[2]), height = size[1];
  if (height <= MIN_HEIGHT_PER_WIDTH * width)
    return sw_set_error(error, SWARD_ERROR_RANGE,
                        "the mesh is flat: its height along y (%g) must be more than %g times its width (%g)",
                        (double)height, (double)MIN_HEIGHT_PER_WIDTH, (double)width);
  source->extent = sw_max(width / height, 1);

  compute_bounds(&finest_lod, min[1] + SW_BASE_HEIGHT_FRACTION * height, min, max);
  sw_vec_mix(origin, min, max, 0.5f);
  origin[1] = min[1];
  for (uint32_t i = 0; i < source->vertex_count; i++) {
    SwardMeshVertex *vertex = &source->vertices[i];
    for (int axis = 0; axis < 3; axis++) vertex->position[axis] = (vertex->position[axis] - origin[axis]) / height;
    vertex->leaf = sw_saturate(vertex->leaf);
  }
  return SWARD_OK;
}

/* Adds each triangle's area-weighted normal, times `weight`, to its vertices. Returns whether any area is non-zero. */
static bool accumulate_face_normals(const SwSourceMesh *source, float weight) {
  bool has_area = false;
  for (uint32_t first_index = 0; first_index < source->index_count; first_index += 3) {
    SwardMeshVertex *vertices[3];
    for (uint32_t i = 0; i < 3; i++) vertices[i] = &source->vertices[sw_get_vertex_index(source, first_index + i)];
    float first_edge[3], second_edge[3], normal[3];
    sw_vec_subtract(first_edge, vertices[1]->position, vertices[0]->position);
    sw_vec_subtract(second_edge, vertices[2]->position, vertices[0]->position);
    sw_vec_cross(normal, first_edge, second_edge);
    has_area |= sw_vec_dot(normal, normal) > 0;
    for (uint32_t i = 0; i < 3; i++) sw_vec_add_scaled(vertices[i]->normal, normal, weight);
  }
  return has_area;
}

static SwardResult import_image(const SwardAllocator *allocator, SwardImage image, SwardAtlas **atlas,
                                SwardMessage *error) {
  uint8_t *copy = nullptr;
  /* An atlas reads a fully opaque greyscale image as an alpha mask, so one pixel's alpha is lowered to 254. */
  if (image.width - 1 < SWARD_MAX_CUTOUT_PX && image.height - 1 < SWARD_MAX_CUTOUT_PX && image.rgba[3] == UINT8_MAX) {
    const size_t size = (size_t)image.width * image.height * 4;
    copy = sw_allocate(allocator, size);
    if (!copy) return SWARD_ERROR_MEMORY;
    image.rgba = memcpy(copy, image.rgba, size);
    copy[3]--;
  }
  const SwardResult result = sw_import_atlas_grid(&image, 1, 1, allocator, atlas, error);
  sw_release(allocator, copy);
  return result;
}

/* `source->vertices` is scratch memory. The caller writes the message for SWARD_ERROR_MEMORY. */
static SwardResult convert_mesh(const SwardMeshDesc *desc, const SwardAllocator *allocator, SwSourceMesh *source,
                                SwardMesh **mesh, SwardMessage *error) {
  SwardResult result = copy_attributes(desc, source->vertices, error);
  if (result == SWARD_OK) result = normalise_vertices(source, error);
  if (result != SWARD_OK) return result;
  if (!accumulate_face_normals(source, desc->normals ? 0.0f : 1.0f))
    return sw_set_error(error, SWARD_ERROR_RANGE, "the mesh is empty: every triangle has zero area");
  SwardAtlas *atlas = nullptr;
  if (desc->image.rgba) result = import_image(allocator, desc->image, &atlas, error);
  if (result != SWARD_OK) return result;
  SwardMesh *created = sw_build_mesh_lods(allocator, source);
  if (!created) {
    sward_atlas_destroy(atlas);
    return SWARD_ERROR_MEMORY;
  }
  created->info.atlas = created->atlas = atlas;
  *mesh = created;
  return SWARD_OK;
}

SwardResult sward_mesh_create(const SwardMeshDesc *desc, SwardMesh **mesh, SwardMessage *error) {
  if (!desc || !mesh) return sw_set_error(error, SWARD_ERROR_NULL, "%s: %s is null", __func__, desc ? "mesh" : "desc");
  SwardResult result = validate_topology(desc, error);
  if (result != SWARD_OK) return sw_prefix_error(error, __func__, result);
  const SwardAllocator allocator = sw_resolve_allocator(&desc->allocator);
  SwSourceMesh source = {.vertices = sw_allocate(&allocator, desc->vertex_count * sizeof(SwardMeshVertex)),
                         .indices = desc->indices,
                         .vertex_count = desc->vertex_count,
                         .index_count = 3 * desc->triangle_count};
  do {
    const uint32_t count = desc->lod_triangle_counts[source.lod_count], offset = source.lod_offsets[source.lod_count];
    source.lod_offsets[++source.lod_count] = count ? offset + 3 * count : source.index_count;
  } while (source.lod_offsets[source.lod_count] < source.index_count);
  result = source.vertices ? convert_mesh(desc, &allocator, &source, mesh, error) : SWARD_ERROR_MEMORY;
  sw_release(&allocator, source.vertices);
  if (result == SWARD_ERROR_MEMORY) return sw_set_error(error, result, "%s: out of memory for the mesh", __func__);
  return sw_prefix_error(error, __func__, result);
}
