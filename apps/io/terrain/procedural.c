/* Generates the built-in terrain from gradient noise (Perlin 2002), with ridges after Musgrave's multifractal. */
#include "io/terrain/procedural.h"

#include "common/math.h"

typedef struct Octave {
  float wavelength_m, height_m;
} Octave;

static const Octave meadow_octaves[] = {{260, 11}, {95, 4}, {34, 0.9f}, {11, 0.16f}};
static const Octave ridge_octaves[] = {{1500, 130}, {620, 55}};

typedef struct Hill {
  float x_m, z_m, radius_m, height_m;
} Hill;

/* The origin is on the concave slope of the first hill, so the terrain to the north is visible as far as the others. */
static const Hill hills[] = {{10, 42, 60, 13}, {-75, -150, 75, 15}, {230, -420, 170, 30}};

constexpr float MOUNTAIN_HEIGHT_M = 1600.0f;
constexpr float MOUNTAIN_WAVELENGTH_M = 5200.0f;
constexpr uint32_t MOUNTAIN_OCTAVES = 6;
constexpr double RANGE_WAVELENGTH_M = 21000.0;
constexpr float GRASS_LINE_M = 700.0f;
constexpr float SNOW_LINE_M = 1000.0f;
constexpr float PATH_HALF_WIDTH_M = 0.62f;
constexpr float PATH_VERGE_M = 0.55f;
constexpr float PATH_DEPTH_M = 0.05f;
constexpr float PATH_WIDTH_VARIATION = 0.35f;
constexpr float MOUNTAIN_GAIN = 0.45f; /* amplitude ratio of successive octaves */
constexpr float MOUNTAIN_WAVELENGTH_RATIO = 0.47f;
constexpr float RIDGE_BASE_HEIGHT_M = 50;
constexpr float GRASS_LINE_BLEND_M = 160; /* half of the transition */
constexpr float SNOW_LINE_BLEND_M = 70;
constexpr float ALTITUDE_NOISE_M = 110; /* makes the grass line and the snow line irregular */
constexpr double ALTITUDE_NOISE_WAVELENGTH_M = 700;

/* The first noise seed of each feature. Octaves use consecutive seeds. */
enum : uint32_t {
  MEADOW_SEED = 1,
  RIDGE_SEED = 10,
  MOUNTAIN_SEED = 20,
  RANGE_SEED = 30,
  PATH_SEED = 40,
  ALTITUDE_SEED = 50
};

static uint32_t hash_cell(uint32_t x, uint32_t z, uint32_t seed) {
  uint32_t hash = x * 0x8da6b343u + z * 0xd8163841u + seed * 0xcb1ab31fu;
  hash = (hash ^ hash >> 16) * 0x7feb352du;
  return (hash ^ hash >> 15) * 0x846ca68bu;
}

static float dot_gradient(uint32_t x, uint32_t z, uint32_t seed, float dx, float dz) {
  const uint32_t hash = hash_cell(x, z, seed);
  return ((float)(hash >> 24) - 127.5f) * dx + ((float)(hash >> 16 & 255) - 127.5f) * dz;
}

static float apply_quintic_fade(float t) { return t * t * t * (t * (t * 6 - 15) + 10); }

/* Returns noise in about [-1, 1]. Each `seed` has a different rotation and offset, so that lattices do not align. */
static float sample_gradient_noise(double x_m, double z_m, double wavelength_m, uint32_t seed) {
  static const double rotations[][2] = {{0.8, 0.6}, {0.28, 0.96}, {0.96, 0.28}, {0.6, -0.8}};
  const double *rotation = rotations[seed % ARRAY_LENGTH(rotations)];
  const double u = (rotation[0] * x_m - rotation[1] * z_m) / wavelength_m + 0.37 * seed;
  const double v = (rotation[1] * x_m + rotation[0] * z_m) / wavelength_m + 0.61 * seed;
  const double cell_u = floor(u), cell_v = floor(v);
  const uint32_t x = (uint32_t)(int64_t)cell_u, z = (uint32_t)(int64_t)cell_v;
  const float dx = (float)(u - cell_u), dz = (float)(v - cell_v), tx = apply_quintic_fade(dx),
              tz = apply_quintic_fade(dz);
  const float row0 = dot_gradient(x, z, seed, dx, dz) * (1 - tx) + dot_gradient(x + 1, z, seed, dx - 1, dz) * tx;
  const float row1 =
      dot_gradient(x, z + 1, seed, dx, dz - 1) * (1 - tx) + dot_gradient(x + 1, z + 1, seed, dx - 1, dz - 1) * tx;
  return (row0 + (row1 - row0) * tz) / 80;
}

/* Returns 1 if `wavelength_m` spans at least 3 steps, falling to 0 at 1.5 steps. */
static float get_antialiasing_weight(float wavelength_m, float step_m) {
  return smoothstep(1.5f, 3, wavelength_m / step_m);
}

static float sum_octaves(const Octave *octaves, uint32_t count, uint32_t seed, double x_m, double z_m, float step_m) {
  float height_m = 0;
  for (uint32_t i = 0; i < count; i++) {
    const float blend = get_antialiasing_weight(octaves[i].wavelength_m, step_m);
    if (blend > 0)
      height_m += blend * octaves[i].height_m * sample_gradient_noise(x_m, z_m, octaves[i].wavelength_m, seed + i);
  }
  return height_m;
}

/* Each octave is weighted by the previous one, which makes valleys smooth and crests rough. */
static float get_mountain_height_m(double x_m, double z_m, float step_m) {
  const float mean_crest = 0.5f;
  float height = 0, amplitude = 1, weight = 1, wavelength_m = MOUNTAIN_WAVELENGTH_M;
  for (uint32_t i = 0; i < MOUNTAIN_OCTAVES; i++) {
    const float blend = get_antialiasing_weight(wavelength_m, step_m);
    const float ridge = blend > 0 ? 1 - fabsf(sample_gradient_noise(x_m, z_m, wavelength_m, MOUNTAIN_SEED + i)) : 0;
    const float crest = mean_crest + blend * (ridge * ridge - mean_crest);
    height += amplitude * weight * crest;
    weight = saturate(weight * crest * 1.7f);
    amplitude *= MOUNTAIN_GAIN;
    wavelength_m *= MOUNTAIN_WAVELENGTH_RATIO;
  }
  return MOUNTAIN_HEIGHT_M * height / 1.4f;
}

static float get_height_m(double x_m, double z_m, float step_m) {
  const float distance_m = (float)sqrt(x_m * x_m + z_m * z_m);
  float height_m = sum_octaves(meadow_octaves, ARRAY_LENGTH(meadow_octaves), MEADOW_SEED, x_m, z_m, step_m);
  for (const Hill *hill = hills; hill < hills + ARRAY_LENGTH(hills); hill++) {
    const float x = (float)(x_m - hill->x_m) / hill->radius_m, z = (float)(z_m - hill->z_m) / hill->radius_m;
    height_m += hill->height_m / (1 + x * x + z * z);
  }
  const float ridge_weight = smoothstep(250, 1900, distance_m);
  if (ridge_weight > 0)
    height_m += ridge_weight * (RIDGE_BASE_HEIGHT_M +
                                sum_octaves(ridge_octaves, ARRAY_LENGTH(ridge_octaves), RIDGE_SEED, x_m, z_m, step_m));
  /* A ring of mountains forms the horizon in every direction from the origin. Farther out, noise groups them into
   * ranges. */
  const float ring_weight = smoothstep(2200, 7500, distance_m);
  if (ring_weight == 0) return height_m;
  const float range_weight = smoothstep(-0.3f, 0.4f, sample_gradient_noise(x_m, z_m, RANGE_WAVELENGTH_M, RANGE_SEED));
  const float blend = ring_weight * fmaxf(range_weight, 0.75f * smoothstep(16000, 9000, distance_m));
  return blend > 0 ? height_m + blend * get_mountain_height_m(x_m, z_m, step_m) : height_m;
}

/* Returns the centre line of the footpath, which runs north-south and passes just east of the origin. */
static double get_path_x_m(double z_m) {
  return 1.6 + 2.4 * sin(z_m / 7.3) + 11 * (cos(z_m / 23) - 1) - 34 * sin(z_m / 83) + 90 * (1 - cos(z_m / 310));
}

/* Returns the fraction of the cell of a sample that the footpath covers. */
static float get_path_coverage(double x_m, double z_m, float distance_to_path_m, float step_m) {
  const float verge_m = fmaxf(PATH_VERGE_M, step_m);
  if (distance_to_path_m > 2 * PATH_HALF_WIDTH_M + verge_m) return 0;
  const float half_width_m = PATH_HALF_WIDTH_M * (1 + PATH_WIDTH_VARIATION * get_antialiasing_weight(2.3f, step_m) *
                                                          sample_gradient_noise(x_m, z_m, 2.3, PATH_SEED));
  return smoothstep(-verge_m, verge_m, distance_to_path_m + half_width_m) -
         smoothstep(-verge_m, verge_m, distance_to_path_m - half_width_m);
}

void procedural_terrain_sample(const SwardPatch *patch) {
  const float step_m = (float)fmax(patch->step_x_m, patch->step_z_m);
  for (uint32_t row = 0, index = 0; row < patch->size; row++) {
    const double z_m = patch->z_m + row * patch->step_z_m, path_centre_m = get_path_x_m(z_m);
    const double path_length_per_z = hypot(1, get_path_x_m(z_m + 0.5) - get_path_x_m(z_m - 0.5));
    for (uint32_t column = 0; column < patch->size; column++, index++) {
      const double x_m = patch->x_m + column * patch->step_x_m;
      const float height_m = get_height_m(x_m, z_m, step_m);
      const float path_coverage =
          get_path_coverage(x_m, z_m, (float)(fabs(x_m - path_centre_m) / path_length_per_z), step_m);
      const float perturbed_height_m =
          height_m > GRASS_LINE_M / 2
              ? height_m +
                    ALTITUDE_NOISE_M * sample_gradient_noise(x_m, z_m, ALTITUDE_NOISE_WAVELENGTH_M, ALTITUDE_SEED)
              : height_m;
      if (patch->height_m) patch->height_m[index] = height_m - PATH_DEPTH_M * path_coverage;
      if (patch->mask)
        patch->mask[index] = (1 - path_coverage) * smoothstep(GRASS_LINE_M + GRASS_LINE_BLEND_M,
                                                              GRASS_LINE_M - GRASS_LINE_BLEND_M, perturbed_height_m);
      if (patch->winter)
        patch->winter[index] =
            smoothstep(SNOW_LINE_M - SNOW_LINE_BLEND_M, SNOW_LINE_M + SNOW_LINE_BLEND_M, perturbed_height_m);
    }
  }
}
