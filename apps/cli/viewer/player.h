/* Moves the camera by walking, flying or driving. */
#ifndef SWARD_CLI_VIEWER_PLAYER_H
#define SWARD_CLI_VIEWER_PLAYER_H

#include "renderer/renderer.h"

/* In the order of MOVEMENT_MODE_NAMES. */
typedef enum MovementMode : uint32_t { MOVEMENT_WALK, MOVEMENT_FLY, MOVEMENT_DRIVE } MovementMode;

typedef struct Controls {
  float forward, right, up, look_right, look_up; /* axes from -1 to 1 */
  float dragged_right_deg, dragged_up_deg;       /* mouse rotation since the previous frame */
  bool is_sprinting;
} Controls;

typedef struct Player {
  const SwardTerrain *terrain;
  MovementMode mode;
  CameraPose pose;
  double ground_y_m;   /* the last valid terrain height under the camera */
  double eye_height_m; /* above `ground_y_m` */
  double walking_eye_height_m;
  double car_heading_deg; /* independent of the camera's heading */
  double car_speed_m_per_s;
} Player;

/* `pose` must be above a valid terrain sample. `terrain` must outlive the player. */
Player player_create(const SwardTerrain *terrain, CameraPose pose, MovementMode mode);

/* Switches to `mode`, stops the car and aligns it with the camera. */
void player_set_mode(Player *player, MovementMode mode);

/* Advances by `delta_time_s`. The terrain's bounds block every mode, and nodata blocks walking and driving. */
void player_move(Player *player, const Controls *controls, double delta_time_s);

/* Returns `origin` moved horizontally, in the frame of an observer who faces `heading_deg`. */
SwardPoint offset_along_heading(SwardPoint origin, double heading_deg, double forward_m, double right_m);

#endif
