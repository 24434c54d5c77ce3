/* Chooses a camera position on a model too small for the distant views that find_terrain_viewpoint() needs. */
#ifndef SWARD_CLI_AUTO_CAMERA_MODEL_H
#define SWARD_CLI_AUTO_CAMERA_MODEL_H

#include "cli/auto_camera/terrain.h"

/* Searches for flat, sunlit grass from which the whole summit is in view. `terrain` must have a mask. `sun_angles_deg`
 * holds the azimuth and elevation. Returns false if the terrain is over 400 m wide or has no such position. */
[[nodiscard]] bool find_model_viewpoint(const SwardTerrain *terrain, const double sun_angles_deg[2],
                                        Viewpoint *out_viewpoint);

#endif
