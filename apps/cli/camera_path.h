/* The camera path of a sequence: a polyline with rounded corners, traversed at constant speed. */
#ifndef SWARD_CLI_CAMERA_PATH_H
#define SWARD_CLI_CAMERA_PATH_H

#include "cli/scene.h"

typedef struct Waypoint {
  double x_m, z_m;
  double distance_m; /* along the polyline from its start */
} Waypoint;

typedef struct CameraPath {
  const SceneOptions *options;
  const SwardTerrain *terrain;
  Waypoint *waypoints;
  int waypoint_count;
  double smoothing_radius_m; /* a turn starts this far before its corner, and ends this far after it */
} CameraPath;

/* Parses the X,Z of --to. */
[[nodiscard]] bool parse_waypoint(const char *text, double out_position_m[2]);

/* Builds the path from the scene's camera through each of `waypoint_values`. `scene` and `options` must outlive it.
 * Call camera_path_destroy() even if this fails. */
[[nodiscard]] bool camera_path_create(CameraPath *path, const Scene *scene, const SceneOptions *options,
                                      const StringList *waypoint_values);

/* Frees the waypoints. */
void camera_path_destroy(CameraPath *path);

/* Moves `pose` to frame `frame_index` of `frame_count`. Over nodata, `pose` keeps its previous height. */
void camera_path_update_pose(const CameraPath *path, uint32_t frame_index, uint32_t frame_count, CameraPose *pose);

#endif
