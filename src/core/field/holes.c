#include "core/field/holes.h"

#include "core/surface/search.h"

static constexpr float UNBOUNDED_HEIGHT_M = 1e30f;

SwardExclusionBox sw_compute_hole_box(const SwardHole *hole, const SwardSurface *surface, SwardPoint origin) {
  const SwardPoint centre = hole->centre;
  SwardExclusionBox box = {.centre = {(float)(centre.x - origin.x), (float)(centre.z - origin.z)},
                           .cos_yaw = cosf(hole->yaw_rad),
                           .sin_yaw = sinf(hole->yaw_rad),
                           .half_extent = {hole->half_x_m, hole->half_z_m},
                           .min_y = -UNBOUNDED_HEIGHT_M,
                           .max_y = UNBOUNDED_HEIGHT_M};
  if (!surface) return box;
  const float position[3] = {(float)(centre.x - surface->origin.x), (float)(centre.y - surface->origin.y),
                             (float)(centre.z - surface->origin.z)};
  /* Where no floor is found, or the ground is a wall, the hole is as tall as it is wide. */
  const float size_m = 2 * sw_clamp(sw_max(hole->half_x_m, hole->half_z_m), 1, UNBOUNDED_HEIGHT_M);
  float floor_position[3] = {[1] = position[1]}, gaps_m[2] = {size_m, size_m};
  SwSurfaceLocation location;
  if (sw_find_surface_floor(surface, position, &location)) {
    sw_get_surface_position(surface, location, floor_position);
    sw_measure_floor_gaps(surface, location, gaps_m);
  }
  const double y_m = surface->origin.y + floor_position[1] - origin.y;
  box.min_y = (float)(y_m - sw_min(gaps_m[0] / 2, UNBOUNDED_HEIGHT_M));
  box.max_y = (float)(y_m + sw_min(gaps_m[1] / 2, UNBOUNDED_HEIGHT_M));
  return box;
}
