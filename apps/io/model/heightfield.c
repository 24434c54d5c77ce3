/* Builds a heightfield and its density mask from a surface mesh. */
#include "io/model/heightfield.h"

#include <cglm/cglm.h>

enum { MASK_CELL_COUNT = HEIGHTFIELD_MASK_SIZE * HEIGHTFIELD_MASK_SIZE, SCATTER_POINT_COUNT = 16 * MASK_CELL_COUNT };

/* Roberts's R2 sequence, from "The Unreasonable Effectiveness of Quasirandom Sequences" (2018). */
static const double R2_INCREMENTS[2] = {0.7548776662466927, 0.5698402909980532};

typedef struct SurfacePoint {
  float position[3], density;
} SurfacePoint;

/* Returns twice the area of the projection of a triangle onto the xz plane. */
static double get_projected_double_area(const SwardTriangles *mesh, uint32_t first_index) {
  const float *a = mesh->positions + 3 * mesh->indices[first_index],
              *b = mesh->positions + 3 * mesh->indices[first_index + 1],
              *c = mesh->positions + 3 * mesh->indices[first_index + 2];
  return fabs(((double)b[0] - a[0]) * (c[2] - a[2]) - ((double)c[0] - a[0]) * (b[2] - a[2]));
}

static size_t get_cell_index(double fraction, uint32_t count) {
  return (size_t)fmin(fmax(fraction * count, 0), count - 1);
}

static SurfacePoint sample_triangle(const SwardSurfaceDesc *surface, uint32_t first_index, uint32_t sequence_index) {
  float b = (float)fmod(0.3 + sequence_index * R2_INCREMENTS[0], 1),
        c = (float)fmod(0.3 + sequence_index * R2_INCREMENTS[1], 1);
  const bool is_reflected = b + c > 1;
  const float weights[3] = {fabsf(1 - b - c), is_reflected ? 1 - b : b, is_reflected ? 1 - c : c};
  SurfacePoint point = {};
  double uv[2] = {};
  for (uint32_t i = 0; i < 3; i++) {
    const size_t vertex = surface->mesh.indices[first_index + i];
    for (int axis = 0; axis < 3; axis++)
      point.position[axis] += surface->mesh.positions[3 * vertex + axis] * weights[i];
    for (int axis = 0; axis < 2; axis++) uv[axis] += surface->uvs[2 * vertex + axis] * weights[i];
    point.density += surface->density[vertex] * weights[i];
  }
  const SwardImage *map = &surface->density_map;
  if (map->rgba) {
    const size_t texel = get_cell_index(uv[1] - floor(uv[1]), map->height) * map->width +
                         get_cell_index(uv[0] - floor(uv[0]), map->width);
    point.density *= (float)map->rgba[4 * texel] / UINT8_MAX;
  }
  return point;
}

/* Scatters points over the triangles. Each mask cell takes the density of its highest point. */
static void rasterize_mask(ModelHeightfield *heightfield, const SwardSurfaceDesc *surface) {
  const SwardTriangles *mesh = &surface->mesh;
  const SwardRect bounds = heightfield->masked_terrain.bounds;
  const double size_x_m = bounds.max_x_m - bounds.min_x_m, size_z_m = bounds.max_z_m - bounds.min_z_m;
  float max_heights[MASK_CELL_COUNT];
  for (size_t i = 0; i < MASK_CELL_COUNT; i++) max_heights[i] = -INFINITY;
  double total_area = DBL_MIN;
  for (uint32_t first_index = 0; first_index < mesh->index_count; first_index += 3)
    total_area += get_projected_double_area(mesh, first_index);
  for (uint32_t first_index = 0; first_index < mesh->index_count; first_index += 3) {
    const uint32_t count =
        (uint32_t)ceil(get_projected_double_area(mesh, first_index) / total_area * SCATTER_POINT_COUNT);
    for (uint32_t i = 0; i < count; i++) {
      const SurfacePoint point = sample_triangle(surface, first_index, i);
      const size_t cell = get_cell_index((point.position[2] - bounds.min_z_m) / size_z_m, HEIGHTFIELD_MASK_SIZE) *
                              HEIGHTFIELD_MASK_SIZE +
                          get_cell_index((point.position[0] - bounds.min_x_m) / size_x_m, HEIGHTFIELD_MASK_SIZE);
      if (point.position[1] < max_heights[cell]) continue;
      max_heights[cell] = point.position[1];
      heightfield->mask[cell] = point.density;
    }
  }
  SwardRaster *mask = &heightfield->masked_terrain.mask;
  mask->step_x_m = size_x_m / HEIGHTFIELD_MASK_SIZE;
  mask->step_z_m = size_z_m / HEIGHTFIELD_MASK_SIZE;
  mask->x_m = bounds.min_x_m + mask->step_x_m / 2;
  mask->z_m = bounds.min_z_m + mask->step_z_m / 2;
  mask->columns = mask->rows = HEIGHTFIELD_MASK_SIZE;
  mask->data = heightfield->mask;
}

static bool sample_patch(void *masked_terrain, const SwardPatch *patch) {
  return sward_terrain_sample(masked_terrain, patch);
}

bool model_heightfield_create(ModelHeightfield *heightfield, const SwardSurfaceDesc *surface, SwardMessage *error) {
  if (sward_mesh_terrain_create(&surface->mesh, nullptr, &heightfield->mesh_terrain, error) != SWARD_OK) return false;
  heightfield->masked_terrain = sward_mesh_terrain(heightfield->mesh_terrain);
  rasterize_mask(heightfield, surface);
  heightfield->terrain = sward_terrain_default();
  heightfield->terrain.bounds = heightfield->masked_terrain.bounds;
  heightfield->terrain.sample = sample_patch;
  heightfield->terrain.user = &heightfield->masked_terrain;
  heightfield->terrain.maps = SWARD_MAP_MASK;
  return true;
}

void model_heightfield_destroy(ModelHeightfield *heightfield) { sward_mesh_terrain_destroy(heightfield->mesh_terrain); }
