/* Creates a surface from a host's mesh. */
#include "core/surface/surface.h"

#include "core/base/allocator.h"
#include "core/base/error.h"
#include "core/base/validation.h"
#include "core/surface/maps.h"
#include "core/terrain/triangle_list.h"

#include <string.h>

/* The most units that a part's area is divided into. It leaves one spare bit in 32. */
static constexpr double AREA_UNIT_COUNT = 0x1p31;

/* The area unit of a surface with parts. It is constant, so that no part affects another, unless a part needs more. */
static constexpr double PART_AREA_UNIT_M2 = 0x1p-12;

/* The square of an attribute below this is finite as a float. */
static constexpr float MAX_ATTRIBUTE = 1e18f;

static SwardPoint subtract(SwardPoint a, SwardPoint b) { return (SwardPoint){a.x - b.x, a.y - b.y, a.z - b.z}; }
static SwardPoint to_point(const float v[3]) { return (SwardPoint){v[0], v[1], v[2]}; }

static SwardPoint get_matrix_column(const SwardTriangles *mesh, size_t column_index) {
  const double *column = mesh->world_from_mesh + 4 * column_index;
  return (SwardPoint){column[0], column[1], column[2]};
}

static SwardResult validate_parts(const SwardSurfaceDesc *desc, SwardMessage *out_error) {
  if (desc->part_count == 0) return SWARD_OK;
  if (!desc->part_triangle_counts) return sw_set_error(out_error, SWARD_ERROR_NULL, "part_triangle_counts is null");
  if (desc->part_count > SWARD_MAX_SURFACE_PARTS)
    return sw_set_error(out_error, SWARD_ERROR_LIMIT, "part_count must be at most %d, got %u", SWARD_MAX_SURFACE_PARTS,
                        desc->part_count);
  double sum = 0;
  for (uint32_t i = 0; i < desc->part_count; i++) sum += desc->part_triangle_counts[i];
  const uint32_t triangle_count = sw_get_index_count(&desc->mesh) / 3;
  if (sum == triangle_count) return SWARD_OK;
  return sw_set_error(out_error, SWARD_ERROR_RANGE,
                      "part_triangle_counts must sum to the mesh's %u triangles, got %.0f", triangle_count, sum);
}

static SwardResult validate_desc(const SwardSurfaceDesc *desc, SwardMessage *out_error) {
  const size_t vertex_count = desc->mesh.vertex_count;
  if (vertex_count > SWARD_MAX_SURFACE_VERTICES)
    return sw_set_error(out_error, SWARD_ERROR_LIMIT, "mesh.vertex_count must be at most %d, got %u",
                        SWARD_MAX_SURFACE_VERTICES, desc->mesh.vertex_count);
  SwardResult result = sw_validate_triangles(&desc->mesh, SWARD_MAX_SURFACE_TRIANGLES, out_error);
  if (!result) result = validate_parts(desc, out_error);
  if (!result) result = sw_validate_range(desc->align, 0, 1, "align", out_error);
  if (!result) result = sw_validate_surface_maps(desc, out_error);
  if (!result) result = sw_validate_floats(desc->colour, 3 * vertex_count, MAX_ATTRIBUTE, "colour", out_error);
  if (!result) result = sw_validate_floats(desc->splat, 4 * vertex_count, MAX_ATTRIBUTE, "splat", out_error);
  if (!result) result = sw_validate_floats(desc->winter, vertex_count, MAX_ATTRIBUTE, "winter", out_error);
  if (!result) result = sw_validate_floats(desc->normals, 3 * vertex_count, MAX_ATTRIBUTE, "normals", out_error);
  if (!result) result = sw_validate_floats(desc->density, vertex_count, MAX_ATTRIBUTE, "density", out_error);
  if (!result) result = sw_validate_floats(desc->uvs, 2 * vertex_count, MAX_ATTRIBUTE, "uvs", out_error);
  if (!result)
    result = sw_validate_point(get_matrix_column(&desc->mesh, 3), "the translation of mesh.world_from_mesh", out_error);
  return result;
}

/* Returns the triangle's normal, with a length of twice its area. */
static SwardPoint compute_face_normal(const float *a, const float *b, const float *c) {
  return sw_cross(subtract(to_point(b), to_point(a)), subtract(to_point(c), to_point(a)));
}

/* Adds each face's area-weighted normal to its vertices in `normals`, which starts zeroed. */
static void accumulate_normals(const SwardTriangles *mesh, float *normals) {
  for (uint32_t first = 0; first < sw_get_index_count(mesh); first += 3) {
    size_t offsets[3];
    for (uint32_t i = 0; i < 3; i++) offsets[i] = 3 * (size_t)sw_get_vertex_index(mesh, first + i);
    const SwardPoint normal =
        compute_face_normal(mesh->positions + offsets[0], mesh->positions + offsets[1], mesh->positions + offsets[2]);
    for (uint32_t i = 0; i < 3; i++) {
      normals[offsets[i]] += (float)normal.x;
      normals[offsets[i] + 1] += (float)normal.y;
      normals[offsets[i] + 2] += (float)normal.z;
    }
  }
}

/* Transforms by the cofactor matrix, negated if the transform is a reflection. The result is not normalised. */
static SwardPoint transform_normal(const SwardTriangles *mesh, const float normal[3]) {
  SwardPoint sum = {};
  for (size_t i = 0; i < 3; i++) {
    const SwardPoint cofactors = sw_cross(get_matrix_column(mesh, (i + 1) % 3), get_matrix_column(mesh, (i + 2) % 3));
    const double weight = sw_dot(cofactors, get_matrix_column(mesh, i)) < 0 ? -normal[i] : normal[i];
    sum = (SwardPoint){sum.x + cofactors.x * weight, sum.y + cofactors.y * weight, sum.z + cofactors.z * weight};
  }
  return sum;
}

static SwSurfaceVertex convert_vertex(const SwardSurfaceDesc *desc, const float *normals, size_t index,
                                      SwardPoint origin) {
  const SwardPoint position = subtract(sw_get_vertex_position(&desc->mesh, index), origin);
  const SwardPoint normal = transform_normal(&desc->mesh, normals + 3 * index);
  const double scale = INT8_MAX / fmax(sqrt(sw_dot(normal, normal)), 1e-300);
  SwSurfaceVertex vertex = {.position = {(float)position.x, (float)position.y, (float)position.z},
                            .normal = {(int8_t)floor(normal.x * scale + 0.5), (int8_t)floor(normal.y * scale + 0.5),
                                       (int8_t)floor(normal.z * scale + 0.5)},
                            .sqrt_colour = {UINT8_MAX, UINT8_MAX, UINT8_MAX},
                            .density = desc->density ? sw_pack_unorm8(desc->density[index]) : UINT8_MAX};
  if (desc->winter) vertex.winter = (int8_t)floorf(sw_saturate(desc->winter[index]) * INT8_MAX + 0.5f);
  for (size_t i = 0; desc->colour && i < 3; i++)
    vertex.sqrt_colour[i] = sw_pack_unorm8(sqrtf(sw_saturate(desc->colour[3 * index + i])));
  for (size_t i = 0; desc->splat && i < 4; i++) vertex.splat[i] = sw_pack_unorm8(desc->splat[4 * index + i]);
  if (desc->uvs) memcpy(vertex.uv, desc->uvs + 2 * index, sizeof vertex.uv);
  return vertex;
}

static double compute_area_m2(const SwardSurface *surface, const SwSurfaceTriangle *triangle) {
  const SwSurfaceVertex *vertices = surface->vertices;
  const uint32_t *indices = triangle->vertex_indices;
  const SwardPoint normal =
      compute_face_normal(vertices[indices[0]].position, vertices[indices[1]].position, vertices[indices[2]].position);
  return sqrt(sw_dot(normal, normal)) / 2;
}

/* Returns the area on which plants can grow. */
static double compute_covered_area_m2(const SwardSurface *surface, const SwSurfaceTriangle *triangle) {
  const SwSurfaceVertex *vertices = surface->vertices;
  const uint32_t *indices = triangle->vertex_indices;
  const bool has_density = vertices[indices[0]].density || vertices[indices[1]].density || vertices[indices[2]].density;
  return has_density ? compute_area_m2(surface, triangle) : 0;
}

/* Returns triangle `index` of `mesh`, rotated to start with its longest edge. */
static SwSurfaceTriangle read_triangle(const SwardTriangles *mesh, const SwSurfaceVertex *vertices, size_t index) {
  SwSurfaceTriangle triangle = {};
  double max_squared_length = -1;
  for (uint32_t rotation = 0; rotation < 3; rotation++) {
    SwSurfaceTriangle rotated = {};
    for (uint32_t i = 0; i < 3; i++)
      rotated.vertex_indices[i] = sw_get_vertex_index(mesh, 3 * index + (rotation + i) % 3);
    const SwardPoint edge = subtract(to_point(vertices[rotated.vertex_indices[0]].position),
                                     to_point(vertices[rotated.vertex_indices[1]].position));
    if (sw_dot(edge, edge) > max_squared_length) triangle = rotated;
    max_squared_length = fmax(max_squared_length, sw_dot(edge, edge));
  }
  return triangle;
}

/* Copies the triangles that have an area, and the parts that have such a triangle. Returns the largest covered area of
 * any part. */
static double copy_triangles(const SwardSurfaceDesc *desc, SwardSurface *surface) {
  const uint32_t total_count = sw_get_index_count(&desc->mesh) / 3;
  const uint32_t *counts = desc->part_count ? desc->part_triangle_counts : &total_count;
  double max_area_m2 = 0;
  for (uint32_t index = 0; index < total_count; counts++) {
    SwardSurfacePart part = {.first_triangle = surface->triangle_count};
    double area_m2 = 0;
    for (const uint32_t end = index + *counts; index < end; index++) {
      const SwSurfaceTriangle triangle = read_triangle(&desc->mesh, surface->vertices, index);
      if (!(compute_area_m2(surface, &triangle) > 0)) continue;
      surface->triangles[surface->triangle_count++] = triangle;
      area_m2 += compute_covered_area_m2(surface, &triangle);
    }
    part.end_triangle = surface->triangle_count;
    if (part.end_triangle > part.first_triangle) surface->parts[surface->part_count++] = part;
    max_area_m2 = fmax(max_area_m2, area_m2);
  }
  return max_area_m2;
}

static double choose_area_unit_m2(double max_part_area_m2, bool has_parts) {
  const double min_unit_m2 = max_part_area_m2 / AREA_UNIT_COUNT;
  if (!has_parts && min_unit_m2 > 0) return min_unit_m2;
  double unit_m2 = PART_AREA_UNIT_M2;
  while (unit_m2 < min_unit_m2) unit_m2 *= 2;
  return unit_m2;
}

/* Hashes the position of the part's first triangle, so that congruent parts have different plants. */
static uint32_t compute_part_salt(const SwardSurface *surface, const SwardSurfacePart *part) {
  uint32_t salt = 0;
  for (int corner = 0; corner < 3; corner++) {
    uint32_t bits[3];
    memcpy(bits, surface->vertices[surface->triangles[part->first_triangle].vertex_indices[corner]].position,
           sizeof bits);
    salt = sward_hash_2d(bits[0], bits[2], sward_mix_bits(salt + bits[1]));
  }
  return salt;
}

static void assign_area_units(SwardSurface *surface, SwardSurfacePart *part) {
  double area_m2 = 0;
  for (uint32_t i = part->first_triangle; i < part->end_triangle; i++) {
    surface->triangles[i].first_area_unit = (uint32_t)(area_m2 / surface->area_unit_m2);
    area_m2 += compute_covered_area_m2(surface, &surface->triangles[i]);
  }
  part->unit_count = (uint32_t)(area_m2 / surface->area_unit_m2);
}

/* Allocates the surface and all its arrays in one block, and fills the vertices and the maps. Returns null if an
 * allocation fails. */
static SwardSurface *allocate_surface(const SwardSurfaceDesc *desc, SwardAllocator allocator) {
  const size_t triangle_capacity = sw_get_index_count(&desc->mesh) / 3, vertex_count = desc->mesh.vertex_count;
  const size_t part_capacity = desc->part_count ? desc->part_count : 1;
  SwardSurface *surface = sw_allocate(
      &allocator, sizeof *surface + triangle_capacity * (sizeof(SwSurfaceTriangle) + sizeof(SwSurfaceBounds)) +
                      vertex_count * sizeof(SwSurfaceVertex) + part_capacity * sizeof(SwardSurfacePart) +
                      sw_get_surface_map_bytes(desc));
  float *computed_normals = desc->normals ? nullptr : sw_allocate(&allocator, 3 * vertex_count * sizeof(float));
  if (!surface || !(desc->normals || computed_normals)) {
    sw_release(&allocator, surface);
    sw_release(&allocator, computed_normals);
    return nullptr;
  }
  *surface = (SwardSurface){.allocator = allocator,
                            .origin = get_matrix_column(&desc->mesh, 3),
                            .triangles = (SwSurfaceTriangle *)(surface + 1),
                            .vertex_count = desc->mesh.vertex_count,
                            .normal_alignment = desc->align,
                            .is_radial = desc->radial};
  surface->vertices = (SwSurfaceVertex *)(surface->triangles + triangle_capacity);
  surface->parts = (SwardSurfacePart *)(surface->vertices + vertex_count);
  surface->node_bounds = (SwSurfaceBounds *)(surface->parts + part_capacity);
  sw_copy_surface_maps(desc, surface, (uint8_t *)(surface->node_bounds + triangle_capacity));
  if (computed_normals) accumulate_normals(&desc->mesh, computed_normals);
  for (size_t i = 0; i < vertex_count; i++)
    surface->vertices[i] =
        convert_vertex(desc, computed_normals ? computed_normals : desc->normals, i, surface->origin);
  sw_release(&allocator, computed_normals);
  return surface;
}

static SwardResult create_surface(const SwardSurfaceDesc *desc, SwardAllocator allocator, SwardSurface **out_surface,
                                  SwardMessage *out_error) {
  if (!desc || !out_surface || !desc->mesh.positions)
    return sw_set_error(out_error, SWARD_ERROR_NULL, "%s is null",
                        !desc         ? "desc"
                        : out_surface ? "mesh.positions"
                                      : "out_surface");
  const SwardResult result = validate_desc(desc, out_error);
  if (result) return result;
  SwardSurface *surface = allocate_surface(desc, allocator);
  if (!surface)
    return sw_set_error(out_error, SWARD_ERROR_MEMORY, "out of memory for %u vertices", desc->mesh.vertex_count);
  surface->area_unit_m2 = choose_area_unit_m2(copy_triangles(desc, surface), desc->part_count > 0);
  if (surface->triangle_count == 0) {
    sward_surface_destroy(surface);
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "mesh has no area: all %u triangles are degenerate",
                        sw_get_index_count(&desc->mesh) / 3);
  }
  surface->vertices =
      memmove(surface->triangles + surface->triangle_count, surface->vertices,
              surface->vertex_count * sizeof(SwSurfaceVertex) + surface->part_count * sizeof(SwardSurfacePart));
  surface->parts = (SwardSurfacePart *)(surface->vertices + surface->vertex_count);
  for (SwardSurfacePart *part = surface->parts; part < surface->parts + surface->part_count; part++) {
    part->salt = desc->part_count ? compute_part_salt(surface, part) : 0;
    sw_build_surface_tree(surface, part);
    assign_area_units(surface, part);
  }
  *out_surface = surface;
  return SWARD_OK;
}

SwardResult sward_surface_create(const SwardSurfaceDesc *desc, const SwardAllocator *allocator,
                                 SwardSurface **out_surface, SwardMessage *out_error) {
  return sw_prefix_error(out_error, __func__,
                         create_surface(desc, sw_resolve_allocator(allocator), out_surface, out_error));
}

void sward_surface_destroy(SwardSurface *surface) {
  if (!surface) return;
  const SwardAllocator allocator = surface->allocator;
  sw_release(&allocator, surface);
}

void sw_fit_layer_to_surface(const SwardSurface *surface, SwardLayer *layer, SwardMaterialUniforms *material) {
  /* A cell is a whole number of area units, and `max_density_scale` compensates for the rounding. */
  const double cell_m2 = (double)layer->spacing_m * layer->spacing_m;
  layer->area_units_per_cell = (uint32_t)fmin(fmax(cell_m2 / surface->area_unit_m2, 1), AREA_UNIT_COUNT);
  const float density_ratio = (float)(cell_m2 / (layer->area_units_per_cell * surface->area_unit_m2));
  layer->max_density_scale *= density_ratio;
  /* If one unit is larger than a cell, the instances are widened to preserve coverage. */
  SwardLodParams *lod = &layer->params.lod;
  if (density_ratio < 1) lod->max_keep_fraction = sw_min(lod->max_keep_fraction, density_ratio / SWARD_FADE_MARGIN);
  material->has_up_vectors = 1;
}
