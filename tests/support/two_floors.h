/* A surface of two horizontal floors of 40 x 40 m, centred on the y axis. */
#ifndef SWARD_TESTS_SUPPORT_TWO_FLOORS_H
#define SWARD_TESTS_SUPPORT_TWO_FLOORS_H

#include "support/assertions.h"

#include <sward/surface.h>

static constexpr float LOWER_FLOOR_Y_M = 5;
static constexpr float UPPER_FLOOR_Y_M = 8;

static inline SwardSurface *create_two_floors(void) {
  float positions[8][3];
  for (int i = 0; i < 8; i++) {
    positions[i][0] = i & 1 ? 20 : -20;
    positions[i][1] = i & 4 ? UPPER_FLOOR_Y_M : LOWER_FLOOR_Y_M;
    positions[i][2] = i & 2 ? 20 : -20;
  }
  const uint32_t indices[] = {0, 2, 1, 1, 2, 3, 4, 6, 5, 5, 6, 7};
  const SwardSurfaceDesc desc = {.mesh = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, positions[0], indices, 8, 12}};
  SwardSurface *surface;
  assert_ok(sward_surface_create(&desc, nullptr, &surface, nullptr));
  return surface;
}

#endif
