/* Chooses a camera position and direction on a terrain when the command line gives none. */
#ifndef SWARD_CLI_AUTO_CAMERA_TERRAIN_H
#define SWARD_CLI_AUTO_CAMERA_TERRAIN_H

#include <sward/terrain.h>

/* The camera height that the searches assume. */
constexpr double AUTO_CAMERA_EYE_HEIGHT_M = 1.7;

typedef struct Viewpoint {
  double x_m, z_m, heading_deg;
} Viewpoint;

/* Searches for flat, unmasked, sunlit ground near the centre, with grass in the foreground and a distant view. The
 * heading is searched too if `heading_deg` is NaN. `sun_angles_deg` holds the azimuth and elevation. Returns false if
 * every candidate position is nodata. */
[[nodiscard]] bool find_terrain_viewpoint(const SwardTerrain *terrain, double heading_deg,
                                          const double sun_angles_deg[2], Viewpoint *out_viewpoint);

/* Returns the pitch, in integer degrees, that puts the horizon or the top of the slope ahead in the upper image. */
double choose_pitch_deg(const SwardTerrain *terrain, const Viewpoint *viewpoint, double eye_height_m, double fov_y_deg);

#endif
