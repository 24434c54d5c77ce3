#include "cli/viewer/player.h"

#include "common/math.h"

constexpr double LOOK_SPEED_DEG_PER_S = 90.0;
constexpr double MAX_PITCH_DEG = 89.0;
constexpr double SPRINT_SPEED_SCALE = 3.0;
constexpr double WALK_SPEED_M_PER_S = 2.0;
constexpr double MAX_WALKING_EYE_HEIGHT_M = 3.0;
constexpr double EYE_HEIGHT_RESPONSE_S = 0.15; /* the time constant after a change of mode */
constexpr double FLY_SPEED_M_PER_S = 8.0;
constexpr double MIN_FLYING_HEIGHT_M = 0.1;
constexpr double MAX_FLYING_HEIGHT_M = 1e5;
constexpr double DRIVING_EYE_HEIGHT_M = 1.4;
constexpr double CAR_SPEED_M_PER_S = 12.0;
constexpr double CAR_RESPONSE_S = 1.5; /* the time constant of the car's speed */
constexpr double BRAKE_RESPONSE_S = 0.25;
constexpr double MIN_TURN_RADIUS_M = 5.0;
constexpr double MAX_LATERAL_ACCELERATION_M_PER_S2 = 12.0;

static double clamp(double value, double min, double max) { return fmin(fmax(value, min), max); }

/* Exponential smoothing, which is independent of the frame rate. */
static double smooth_towards(double value, double target, double delta_time_s, double time_constant_s) {
  return target + (value - target) * exp(-delta_time_s / time_constant_s);
}

Player player_create(const SwardTerrain *terrain, CameraPose pose, MovementMode mode) {
  Player player = {
      .terrain = terrain, .pose = pose, .ground_y_m = sample_terrain_height(terrain, pose.position.x, pose.position.z)};
  player.eye_height_m = pose.position.y - player.ground_y_m;
  player.walking_eye_height_m = mode == MOVEMENT_WALK || player.eye_height_m <= MAX_WALKING_EYE_HEIGHT_M
                                    ? player.eye_height_m
                                    : renderer_get_default_frame().pose.position.y;
  player_set_mode(&player, mode);
  return player;
}

void player_set_mode(Player *player, MovementMode mode) {
  player->mode = mode;
  player->car_heading_deg = player->pose.heading_deg;
  player->car_speed_m_per_s = 0;
}

static void rotate_camera(CameraPose *pose, double right_deg, double up_deg) {
  pose->heading_deg = (float)fmod(pose->heading_deg + right_deg + 720, 360);
  if (up_deg != 0) pose->pitch_deg = (float)clamp(pose->pitch_deg + up_deg, -MAX_PITCH_DEG, MAX_PITCH_DEG);
}

/* Returns false if the terrain's bounds or nodata blocked the movement. */
static bool move_horizontally(Player *player, double heading_deg, double forward_m, double right_m) {
  const SwardRect *bounds = &player->terrain->bounds;
  SwardPoint *position = &player->pose.position;
  const SwardPoint target = offset_along_heading(*position, heading_deg, forward_m, right_m);
  const double x_m = clamp(target.x, bounds->min_x_m, bounds->max_x_m);
  const double z_m = clamp(target.z, bounds->min_z_m, bounds->max_z_m);
  const double ground_y_m = sample_terrain_height(player->terrain, x_m, z_m);
  /* A player who stopped flying over nodata must be able to move out of it. */
  if (isnan(ground_y_m) && player->mode != MOVEMENT_FLY &&
      !isnan(sample_terrain_height(player->terrain, position->x, position->z)))
    return false;
  if (!isnan(ground_y_m)) player->ground_y_m = ground_y_m;
  position->x = x_m;
  position->z = z_m;
  return x_m == target.x && z_m == target.z;
}

static void update_walking(Player *player, const Controls *controls, double delta_time_s) {
  const double distance_m = WALK_SPEED_M_PER_S * (controls->is_sprinting ? SPRINT_SPEED_SCALE : 1) * delta_time_s /
                            fmaxf(1, hypotf(controls->forward, controls->right));
  (void)move_horizontally(player, player->pose.heading_deg, controls->forward * distance_m,
                          controls->right * distance_m);
  player->eye_height_m =
      smooth_towards(player->eye_height_m, player->walking_eye_height_m, delta_time_s, EYE_HEIGHT_RESPONSE_S);
}

/* The speed grows with height, so that the ground moves across the screen at a similar rate from any height. */
static void update_flying(Player *player, const Controls *controls, double delta_time_s) {
  const double distance_m =
      (FLY_SPEED_M_PER_S + player->eye_height_m / 2) * (controls->is_sprinting ? SPRINT_SPEED_SCALE : 1) * delta_time_s;
  const double pitch_rad = player->pose.pitch_deg * RADIANS_PER_DEGREE;
  const double y_m = player->pose.position.y + (controls->up + controls->forward * sin(pitch_rad)) * distance_m;
  (void)move_horizontally(player, player->pose.heading_deg, controls->forward * cos(pitch_rad) * distance_m,
                          controls->right * distance_m);
  player->eye_height_m = clamp(y_m - player->ground_y_m, MIN_FLYING_HEIGHT_M, MAX_FLYING_HEIGHT_M);
}

static void update_driving(Player *player, const Controls *controls, double delta_time_s) {
  const bool is_braking = controls->up > 0;
  const double target_speed_m_per_s =
      is_braking ? 0 : controls->forward * CAR_SPEED_M_PER_S * (controls->is_sprinting ? SPRINT_SPEED_SCALE : 1);
  const double speed_m_per_s = smooth_towards(player->car_speed_m_per_s, target_speed_m_per_s, delta_time_s,
                                              is_braking ? BRAKE_RESPONSE_S : CAR_RESPONSE_S);
  const double radius_m = fmax(MIN_TURN_RADIUS_M, speed_m_per_s * speed_m_per_s / MAX_LATERAL_ACCELERATION_M_PER_S2);
  const double turn_deg = controls->right * speed_m_per_s * delta_time_s / radius_m / RADIANS_PER_DEGREE;
  player->car_heading_deg += turn_deg;
  rotate_camera(&player->pose, turn_deg, 0);
  player->car_speed_m_per_s =
      move_horizontally(player, player->car_heading_deg, speed_m_per_s * delta_time_s, 0) ? speed_m_per_s : 0;
  player->eye_height_m =
      smooth_towards(player->eye_height_m, DRIVING_EYE_HEIGHT_M, delta_time_s, EYE_HEIGHT_RESPONSE_S);
}

void player_move(Player *player, const Controls *controls, double delta_time_s) {
  static void (*const update_functions[])(Player *, const Controls *, double) = {
      [MOVEMENT_WALK] = update_walking, [MOVEMENT_FLY] = update_flying, [MOVEMENT_DRIVE] = update_driving};
  rotate_camera(&player->pose, controls->dragged_right_deg + controls->look_right * LOOK_SPEED_DEG_PER_S * delta_time_s,
                controls->dragged_up_deg + controls->look_up * LOOK_SPEED_DEG_PER_S * delta_time_s);
  update_functions[player->mode](player, controls, delta_time_s);
  player->pose.position.y = player->ground_y_m + player->eye_height_m;
}

SwardPoint offset_along_heading(SwardPoint origin, double heading_deg, double forward_m, double right_m) {
  const double east = sin(heading_deg * RADIANS_PER_DEGREE), north = cos(heading_deg * RADIANS_PER_DEGREE);
  return (SwardPoint){origin.x + east * forward_m + north * right_m, origin.y,
                      origin.z - north * forward_m + east * right_m};
}
