#include "cli/auto_camera/model.h"

#include "common/math.h"

constexpr int GRID_SIZE = 48;
constexpr int SHADOW_RAY_STEP_COUNT = 32;
constexpr int FOREGROUND_SAMPLE_COUNT = 12;

constexpr double MAX_MODEL_SIZE_M = 400.0;
constexpr double FOREGROUND_DISTANCE_M = 9.0;
constexpr double FOREGROUND_HALF_ANGLE_RAD = 0.5;
constexpr float IDEAL_SUMMIT_ELEVATION_DEG = 22.0f; /* the summit fills the image and leaves some sky */
constexpr float MIN_SUMMIT_ELEVATION_DEG = 5.0f;
constexpr float FLAT_SLOPE = 0.1f;
constexpr float STEEP_SLOPE = 0.35f;
constexpr double SHADOWED_SCORE_SCALE = 0.6;
constexpr double MIN_SCORE = 0.1;

typedef struct GroundPoint {
  double x_m, z_m;
  float y_m, mask; /* NaN and 0 outside the model */
} GroundPoint;

static GroundPoint sample_point(const SwardTerrain *terrain, double x_m, double z_m) {
  GroundPoint point = {x_m, z_m, NAN, 0};
  const SwardPatch patch = {.x_m = x_m,
                            .z_m = z_m,
                            .step_x_m = terrain->step_m,
                            .step_z_m = terrain->step_m,
                            .height_m = &point.y_m,
                            .mask = &point.mask,
                            .size = 1};
  if (!sward_terrain_sample(terrain, &patch) || isnan(point.y_m)) point.mask = 0;
  return point;
}

static GroundPoint sample_along_heading(const SwardTerrain *terrain, GroundPoint origin, double heading_rad,
                                        double distance_m) {
  return sample_point(terrain, origin.x_m + sin(heading_rad) * distance_m, origin.z_m - cos(heading_rad) * distance_m);
}

/* Coordinates are multiples of 0.1 m, which survive a round trip through --json and --at. */
static GroundPoint sample_grid_point(const SwardTerrain *terrain, int index) {
  const int row = index / GRID_SIZE, column = index % GRID_SIZE;
  return sample_point(terrain, round(10 * terrain->bounds.max_x_m * ((2.0 * column + 1) / GRID_SIZE - 1)) / 10,
                      round(10 * terrain->bounds.max_z_m * ((2.0 * row + 1) / GRID_SIZE - 1)) / 10);
}

static bool is_sunlit(const SwardTerrain *terrain, GroundPoint origin, const double sun_angles_deg[2], double size_m) {
  for (int i = 1; i <= SHADOW_RAY_STEP_COUNT; i++) {
    const double distance_m = size_m * i * i / (SHADOW_RAY_STEP_COUNT * SHADOW_RAY_STEP_COUNT);
    const GroundPoint occluder =
        sample_along_heading(terrain, origin, sun_angles_deg[0] * RADIANS_PER_DEGREE, distance_m);
    if (atan2(occluder.y_m - origin.y_m, distance_m) > sun_angles_deg[1] * RADIANS_PER_DEGREE) return false;
  }
  return true;
}

/* Returns the fraction of the foreground that is flat, sunlit grass. */
static double score_foreground(const SwardTerrain *terrain, GroundPoint origin, double heading_rad,
                               const double sun_angles_deg[2], double size_m) {
  double sum = 0;
  for (int i = 0; i < FOREGROUND_SAMPLE_COUNT; i++) {
    const double distance_m = FOREGROUND_DISTANCE_M * (i + 1) / FOREGROUND_SAMPLE_COUNT;
    const GroundPoint ahead =
        sample_along_heading(terrain, origin, heading_rad + (i % 3 - 1) * FOREGROUND_HALF_ANGLE_RAD, distance_m);
    const float flatness = smoothstep(STEEP_SLOPE, FLAT_SLOPE, (float)(fabsf(ahead.y_m - origin.y_m) / distance_m));
    if (flatness > 0)
      sum += ahead.mask * flatness * (is_sunlit(terrain, ahead, sun_angles_deg, size_m) ? 1 : SHADOWED_SCORE_SCALE);
  }
  return sum / FOREGROUND_SAMPLE_COUNT;
}

bool find_model_viewpoint(const SwardTerrain *terrain, const double sun_angles_deg[2], Viewpoint *out_viewpoint) {
  const double size_m = 2 * fmax(terrain->bounds.max_x_m, terrain->bounds.max_z_m);
  if (size_m > MAX_MODEL_SIZE_M) return false;
  GroundPoint summit = {.y_m = -INFINITY};
  for (int i = 0; i < GRID_SIZE * GRID_SIZE; i++) {
    const GroundPoint point = sample_grid_point(terrain, i);
    if (point.y_m > summit.y_m) summit = point;
  }
  double best_score = MIN_SCORE;
  for (int i = 0; i < GRID_SIZE * GRID_SIZE; i++) {
    const GroundPoint origin = sample_grid_point(terrain, i);
    const double east_m = summit.x_m - origin.x_m, north_m = origin.z_m - summit.z_m,
                 heading_rad = atan2(east_m, north_m);
    const double summit_elevation_deg =
        atan2(summit.y_m - origin.y_m - AUTO_CAMERA_EYE_HEIGHT_M, hypot(east_m, north_m)) / RADIANS_PER_DEGREE;
    const double framing_score =
        smoothstep(MIN_SUMMIT_ELEVATION_DEG, IDEAL_SUMMIT_ELEVATION_DEG, (float)summit_elevation_deg) *
        smoothstep(1.5f * IDEAL_SUMMIT_ELEVATION_DEG, IDEAL_SUMMIT_ELEVATION_DEG, (float)summit_elevation_deg);
    const double lighting_score = 0.75 - 0.25 * cos(heading_rad - sun_angles_deg[0] * RADIANS_PER_DEGREE);
    double score = origin.mask * framing_score * lighting_score;
    if (score > best_score) score *= pow(score_foreground(terrain, origin, heading_rad, sun_angles_deg, size_m), 3);
    if (score <= best_score) continue;
    best_score = score;
    *out_viewpoint = (Viewpoint){origin.x_m, origin.z_m, round(heading_rad / RADIANS_PER_DEGREE)};
  }
  return best_score > MIN_SCORE;
}
