#include "cli/auto_camera/terrain.h"

#include "common/math.h"

constexpr int CANDIDATE_COUNT = 4000;
constexpr int SHORTLIST_SIZE = 96; /* the candidates from which rays are traced */
constexpr int HEADING_COUNT = 16;
constexpr int RAYS_PER_SIDE = 1; /* the neighbouring headings that count towards a view's score */

constexpr double FOREGROUND_DISTANCE_M = 25.0;
constexpr double BACKGROUND_DISTANCE_M = 80.0;
constexpr double RAY_START_M = 2.0;
constexpr double RAY_END_M = 20000.0;
constexpr double RAY_STEP_RATIO = 1.2;
constexpr double UNBOUNDED_SEARCH_RADIUS_M = 400.0;
constexpr double GOLDEN_ANGLE_RAD = 2.399963229728653;

/* A position is sunlit if the horizon is below this fraction of the sun's elevation. The margin rejects positions at
 * the edge of a shadow, which would look into it. */
constexpr double MAX_HORIZON_TO_SUN_RATIO = 0.7;
constexpr double SHADOWED_SCORE_SCALE = 0.3;
constexpr double HALF_SCORE_SLOPE = 0.22;
constexpr double IDEAL_FOREGROUND_ANGLE_DEG = -5.0;
constexpr double SKYLINE_OFFSET_PER_FOV = 0.2; /* from the image's centre up to the skyline */

typedef struct GroundSample {
  float height_m, mask;
} GroundSample;

typedef struct Candidate {
  double x_m, z_m, score;
} Candidate;

/* The terrain that is visible along one heading. Angles are elevations from the camera. */
typedef struct RayProfile {
  double grass_fraction;         /* of the foreground that is visible and unmasked */
  double visible_depth;          /* the distance-weighted fraction of the rest that is visible, 0 to 1 */
  double background_angle_rad;   /* the distance-weighted angle that the background covers */
  double skyline_rad;            /* of the highest ground */
  double foreground_skyline_rad; /* of the highest ground in the foreground */
} RayProfile;

/* The height is NaN outside the terrain's bounds. */
static GroundSample sample_ground(const SwardTerrain *terrain, double x_m, double z_m, double step_m) {
  const SwardRect *bounds = &terrain->bounds;
  GroundSample sample = {.height_m = NAN, .mask = 1};
  const SwardPatch patch = {.x_m = x_m,
                            .z_m = z_m,
                            .step_x_m = step_m,
                            .step_z_m = step_m,
                            .height_m = &sample.height_m,
                            .mask = terrain->maps & SWARD_MAP_MASK ? &sample.mask : nullptr,
                            .size = 1};
  if (x_m >= bounds->min_x_m && x_m <= bounds->max_x_m && z_m >= bounds->min_z_m && z_m <= bounds->max_z_m)
    (void)terrain->sample(terrain->user, &patch);
  return sample;
}

static RayProfile trace_ray(const SwardTerrain *terrain, double x_m, double z_m, double eye_height_m,
                            double heading_deg) {
  const double eye_y_m = sample_ground(terrain, x_m, z_m, terrain->step_m).height_m + eye_height_m;
  const double direction_x = sin(heading_deg * RADIANS_PER_DEGREE),
               direction_z = -cos(heading_deg * RADIANS_PER_DEGREE);
  const int step_count = (int)(log(RAY_END_M / RAY_START_M) / log(RAY_STEP_RATIO));
  const int foreground_step_count = (int)(log(FOREGROUND_DISTANCE_M / RAY_START_M) / log(RAY_STEP_RATIO));
  RayProfile profile = {.skyline_rad = -M_PI / 2};
  for (int i = 0; i < step_count; i++) {
    const double distance_m = RAY_START_M * pow(RAY_STEP_RATIO, i);
    const GroundSample ground = sample_ground(terrain, x_m + direction_x * distance_m, z_m + direction_z * distance_m,
                                              fmax(terrain->step_m, distance_m / 50));
    const double elevation_rad = atan2(ground.height_m - eye_y_m, distance_m);
    if (elevation_rad > profile.skyline_rad) {
      if (distance_m > BACKGROUND_DISTANCE_M && profile.visible_depth > 0)
        profile.background_angle_rad += (elevation_rad - profile.skyline_rad) * i / step_count;
      profile.skyline_rad = elevation_rad;
      if (i < foreground_step_count)
        profile.grass_fraction += ground.mask / (double)foreground_step_count;
      else
        profile.visible_depth += (double)i / step_count / step_count * 2;
    }
    if (i < foreground_step_count) profile.foreground_skyline_rad = profile.skyline_rad;
  }
  return profile;
}

static double score_ray(RayProfile profile) {
  const double slope_error_deg = fabs(profile.foreground_skyline_rad / RADIANS_PER_DEGREE - IDEAL_FOREGROUND_ANGLE_DEG);
  const float skyline_deg = (float)(profile.skyline_rad / RADIANS_PER_DEGREE);
  const double obstruction_penalty = 0.9 * smoothstep(7, 22, skyline_deg);
  /* A skyline well below the horizon is the edge of the terrain file. */
  const double edge_penalty = 0.7 * smoothstep(0.5f, -4, skyline_deg);
  const double background_score = 0.25 + fmin(profile.background_angle_rad / RADIANS_PER_DEGREE / 4, 1);
  const double grass_score = 0.02 + profile.grass_fraction * profile.grass_fraction;
  const double depth_score = 0.1 + profile.visible_depth;
  return background_score * grass_score * depth_score * (1 - obstruction_penalty) * (1 - edge_penalty) /
         (1 + slope_error_deg * slope_error_deg / 60);
}

/* Favours flat, unmasked ground. Returns 0 for nodata, and a positive score elsewhere. */
static double score_position(const SwardTerrain *terrain, double x_m, double z_m) {
  const GroundSample centre = sample_ground(terrain, x_m, z_m, terrain->step_m);
  if (isnan(centre.height_m)) return 0;
  constexpr double RADIUS_M = 3.0;
  double max_slope = 0, mask_sum = centre.mask;
  for (int i = 0; i < 4; i++) {
    const GroundSample neighbour =
        sample_ground(terrain, x_m + RADIUS_M * cos(i * M_PI / 2), z_m + RADIUS_M * sin(i * M_PI / 2), terrain->step_m);
    max_slope = fmax(max_slope, isnan(neighbour.height_m) ? 1 : fabsf(neighbour.height_m - centre.height_m) / RADIUS_M);
    mask_sum += neighbour.mask;
  }
  return (1e-4 + centre.mask * mask_sum / 5) / (1 + pow(max_slope / HALF_SCORE_SLOPE, 4));
}

/* Keeps the best candidate of each section of a Vogel spiral, so that the shortlist covers every distance from the
 * centre. `shortlist` must be zeroed. */
static void build_shortlist(const SwardTerrain *terrain, Candidate shortlist[SHORTLIST_SIZE]) {
  const double half_x_m = isinf(terrain->bounds.max_x_m) ? UNBOUNDED_SEARCH_RADIUS_M : terrain->bounds.max_x_m;
  const double half_z_m = isinf(terrain->bounds.max_z_m) ? UNBOUNDED_SEARCH_RADIUS_M : terrain->bounds.max_z_m;
  for (int i = 0; i < CANDIDATE_COUNT; i++) {
    /* The exponent concentrates candidates near the centre, and the factor lets the last ones reach the corners. */
    const double radius = M_SQRT2 * pow((double)i / CANDIDATE_COUNT, 0.75), angle_rad = i * GOLDEN_ANGLE_RAD;
    /* Multiples of 0.1 m survive a round trip through --json and --at. */
    Candidate candidate = {.x_m = round(10 * half_x_m * radius * cos(angle_rad)) / 10,
                           .z_m = round(10 * half_z_m * radius * sin(angle_rad)) / 10};
    candidate.score = score_position(terrain, candidate.x_m, candidate.z_m) / (1 + 3 * radius * radius);
    Candidate *best = &shortlist[i * SHORTLIST_SIZE / CANDIDATE_COUNT];
    if (candidate.score > best->score) *best = candidate;
  }
}

/* A geometric mean, so that an open view on one side of the image cannot offset an obstruction on the other. */
static double score_view(const double ray_scores[HEADING_COUNT], int heading_index) {
  double product = 1;
  for (int offset = -RAYS_PER_SIDE; offset <= RAYS_PER_SIDE; offset++)
    product *= ray_scores[(heading_index + offset + HEADING_COUNT) % HEADING_COUNT];
  return pow(product, 1.0 / (2 * RAYS_PER_SIDE + 1));
}

bool find_terrain_viewpoint(const SwardTerrain *terrain, double heading_deg, const double sun_angles_deg[2],
                            Viewpoint *out_viewpoint) {
  Candidate shortlist[SHORTLIST_SIZE] = {};
  build_shortlist(terrain, shortlist);
  const double first_heading_deg = isnan(heading_deg) ? 0 : heading_deg, heading_step_deg = 360.0 / HEADING_COUNT;
  double best_score = 0;
  for (const Candidate *candidate = shortlist; candidate < shortlist + SHORTLIST_SIZE; candidate++) {
    if (candidate->score == 0) continue;
    const double x_m = candidate->x_m, z_m = candidate->z_m;
    const double horizon_rad = trace_ray(terrain, x_m, z_m, 0, sun_angles_deg[0]).skyline_rad;
    const bool is_sunlit = horizon_rad < MAX_HORIZON_TO_SUN_RATIO * sun_angles_deg[1] * RADIANS_PER_DEGREE;
    double ray_scores[HEADING_COUNT];
    for (int i = 0; i < HEADING_COUNT; i++)
      ray_scores[i] =
          score_ray(trace_ray(terrain, x_m, z_m, AUTO_CAMERA_EYE_HEIGHT_M, first_heading_deg + i * heading_step_deg));
    for (int i = 0; i < (isnan(heading_deg) ? HEADING_COUNT : 1); i++) {
      const double score = candidate->score * (is_sunlit ? 1 : SHADOWED_SCORE_SCALE) * score_view(ray_scores, i);
      if (score <= best_score) continue;
      best_score = score;
      *out_viewpoint = (Viewpoint){x_m, z_m, first_heading_deg + i * heading_step_deg};
    }
  }
  return best_score > 0;
}

double choose_pitch_deg(const SwardTerrain *terrain, const Viewpoint *viewpoint, double eye_height_m,
                        double fov_y_deg) {
  const RayProfile profile = trace_ray(terrain, viewpoint->x_m, viewpoint->z_m, eye_height_m, viewpoint->heading_deg);
  const double skyline_deg =
      fmax(profile.foreground_skyline_rad, 0.5 * fmax(profile.skyline_rad, 0)) / RADIANS_PER_DEGREE;
  return round(skyline_deg - SKYLINE_OFFSET_PER_FOV * fov_y_deg);
}
