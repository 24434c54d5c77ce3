/* Meshes for the tests of surfaces. */
#ifndef SWARD_TESTS_SUPPORT_SURFACE_FIXTURES_H
#define SWARD_TESTS_SUPPORT_SURFACE_FIXTURES_H

#include <math.h>
#include <string.h>
#include <sward/surface.h>

static constexpr int RING_COUNT = 24;
static constexpr int SECTOR_COUNT = 48;
static constexpr int SPHERE_VERTEX_COUNT = (RING_COUNT + 1) * (SECTOR_COUNT + 1);

/* Two floors of 20 x 20 m, 3 m apart, and a wall of 20 x 3 m that faces +z. */
static constexpr float BUILDING_POSITIONS[12][3] = {{-10, 0, -10}, {-10, 0, 10},  {10, 0, 10},  {10, 0, -10},
                                                    {-10, 3, -10}, {-10, 3, 10},  {10, 3, 10},  {10, 3, -10},
                                                    {-10, 3, -12}, {-10, 0, -12}, {10, 0, -12}, {10, 3, -12}};
static const uint32_t BUILDING_INDICES[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7, 8, 9, 10, 8, 10, 11};
/* Each of the three quads spans the unit square. On the floors, u follows x and v follows z. */
static constexpr float BUILDING_UVS[12][2] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}, {0, 0}, {0, 1},
                                              {1, 1}, {1, 0}, {0, 0}, {0, 1}, {1, 1}, {1, 0}};

static inline SwardSurfaceDesc make_surface_desc(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                                                 uint32_t index_count) {
  return (SwardSurfaceDesc){
      .mesh = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, positions, indices, vertex_count, index_count}};
}

static inline SwardSurfaceDesc make_building_desc(void) {
  return make_surface_desc(BUILDING_POSITIONS[0], 12, BUILDING_INDICES, 18);
}

static inline SwardSurfaceDesc make_sphere_desc(float radius_m) {
  static float positions[SPHERE_VERTEX_COUNT][3];
  static uint32_t indices[RING_COUNT * SECTOR_COUNT][6];
  for (uint32_t i = 0; i < SPHERE_VERTEX_COUNT; i++) {
    const uint32_t ring = i / (SECTOR_COUNT + 1), sector = i % (SECTOR_COUNT + 1),
                   next_ring_index = i + SECTOR_COUNT + 1;
    const float polar_rad = 3.14159265f * (float)ring / RING_COUNT,
                azimuth_rad = 2 * 3.14159265f * (float)sector / SECTOR_COUNT;
    memcpy(positions[i],
           (float[]){sinf(polar_rad) * cosf(azimuth_rad), cosf(polar_rad), sinf(polar_rad) * sinf(azimuth_rad)},
           sizeof *positions);
    if (ring < RING_COUNT && sector < SECTOR_COUNT)
      memcpy(indices[ring * SECTOR_COUNT + sector],
             (uint32_t[]){i, i + 1, next_ring_index, i + 1, next_ring_index + 1, next_ring_index}, sizeof *indices);
  }
  SwardSurfaceDesc desc =
      make_surface_desc(positions[0], SPHERE_VERTEX_COUNT, indices[0], RING_COUNT * SECTOR_COUNT * 6);
  desc.mesh.world_from_mesh[0] = desc.mesh.world_from_mesh[5] = desc.mesh.world_from_mesh[10] = radius_m;
  desc.radial = true;
  return desc;
}

#endif
