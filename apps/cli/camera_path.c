#include "cli/camera_path.h"

#include "cli/auto_camera/terrain.h"
#include "common/math.h"
#include "io/log.h"

#include <stdlib.h>

constexpr double MAX_SMOOTHING_RADIUS_M = 20.0;

bool parse_waypoint(const char *text, double out_position_m[2]) {
  return args_parse_tuple(text, -MAX_COORDINATE_M, MAX_COORDINATE_M, 2, out_position_m);
}

bool camera_path_create(CameraPath *path, const Scene *scene, const SceneOptions *options,
                        const StringList *waypoint_values) {
  *path = (CameraPath){.options = options,
                       .terrain = &scene->terrain,
                       .waypoints = calloc((size_t)waypoint_values->count + 1, sizeof(Waypoint)),
                       .waypoint_count = 1,
                       .smoothing_radius_m = MAX_SMOOTHING_RADIUS_M};
  if (!path->waypoints) return FAIL_OUT_OF_MEMORY();
  path->waypoints[0] = (Waypoint){.x_m = scene->frame.pose.position.x, .z_m = scene->frame.pose.position.z};
  for (int i = 0; i < waypoint_values->count; i++) {
    double position_m[2];
    if (!parse_waypoint(waypoint_values->items[i], position_m) ||
        !scene_check_position(scene, "--to", position_m[0], position_m[1]))
      return false;
    const Waypoint *previous = &path->waypoints[path->waypoint_count - 1];
    const double distance_m =
        previous->distance_m + hypot(position_m[0] - previous->x_m, position_m[1] - previous->z_m);
    if (distance_m == previous->distance_m) continue;
    path->smoothing_radius_m = fmin(path->smoothing_radius_m, (distance_m - previous->distance_m) / 2);
    path->waypoints[path->waypoint_count++] = (Waypoint){position_m[0], position_m[1], distance_m};
  }
  return true;
}

void camera_path_destroy(CameraPath *path) { free(path->waypoints); }

/* Returns the point at `distance_m` along the polyline. The first and last segments are extrapolated. */
static Waypoint sample_polyline(const CameraPath *path, double distance_m) {
  const Waypoint *end = path->waypoints + 1;
  while (end < path->waypoints + path->waypoint_count - 1 && end->distance_m < distance_m) end++;
  const Waypoint *start = end - 1;
  const double fraction = (distance_m - start->distance_m) / (end->distance_m - start->distance_m);
  return (Waypoint){start->x_m + fraction * (end->x_m - start->x_m), start->z_m + fraction * (end->z_m - start->z_m),
                    distance_m};
}

/* Returns a moving average of the polyline, which stays within the convex hull of the waypoints. */
static Viewpoint sample_smoothed_path(const CameraPath *path, double distance_m) {
  constexpr int SAMPLES_PER_SIDE = 32;
  constexpr int SAMPLE_COUNT = 2 * SAMPLES_PER_SIDE + 1;
  const double radius_m = path->smoothing_radius_m;
  const Waypoint centre = sample_polyline(path, distance_m), behind = sample_polyline(path, distance_m - radius_m),
                 ahead = sample_polyline(path, distance_m + radius_m);
  double x_m = centre.x_m, z_m = centre.z_m;
  for (int i = -SAMPLES_PER_SIDE; i <= SAMPLES_PER_SIDE; i++) {
    const Waypoint sample = sample_polyline(path, distance_m + radius_m * i / SAMPLES_PER_SIDE);
    x_m += (sample.x_m - centre.x_m) / SAMPLE_COUNT;
    z_m += (sample.z_m - centre.z_m) / SAMPLE_COUNT;
  }
  /* Rounding to micrometres removes the summation error, so that the path ends exactly at the given positions. */
  return (Viewpoint){.x_m = round(1e6 * x_m) / 1e6,
                     .z_m = round(1e6 * z_m) / 1e6,
                     .heading_deg = atan2(ahead.x_m - behind.x_m, behind.z_m - ahead.z_m) / RADIANS_PER_DEGREE};
}

void camera_path_update_pose(const CameraPath *path, uint32_t frame_index, uint32_t frame_count, CameraPose *pose) {
  if (path->waypoint_count < 2) return;
  const SceneOptions *options = path->options;
  const double length_m = path->waypoints[path->waypoint_count - 1].distance_m;
  Viewpoint viewpoint = sample_smoothed_path(path, length_m * frame_index / (frame_count - 1));
  if (!isnan(options->heading_deg)) viewpoint.heading_deg = options->heading_deg;
  const double ground_y_m = sample_terrain_height(path->terrain, viewpoint.x_m, viewpoint.z_m);
  const double y_m = isnan(ground_y_m) ? pose->position.y : ground_y_m + options->eye_height_m;
  pose->position = (SwardPoint){viewpoint.x_m, y_m, viewpoint.z_m};
  pose->heading_deg = (float)viewpoint.heading_deg;
  if (frame_index == 0 && isnan(options->pitch_deg) && !options->terrain.model.radial)
    pose->pitch_deg = (float)choose_pitch_deg(path->terrain, &viewpoint, options->eye_height_m, options->fov_y_deg);
}
