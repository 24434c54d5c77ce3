/* Single scattering in a spherical atmosphere, after Nishita et al., "Display of the Earth Taking into Account
 * Atmospheric Scattering" (1993). An isotropic term approximates multiple scattering. */
#include "renderer/sky.h"

#include <cglm/cglm.h>

constexpr float EARTH_RADIUS_KM = 6360.0f;
constexpr float ATMOSPHERE_HEIGHT_KM = 60.0f;
constexpr float RAYLEIGH_SCALE_HEIGHT_KM = 8.0f;
constexpr float MIE_SCALE_HEIGHT_KM = 1.2f;
constexpr float MIE_ANISOTROPY = 0.76f; /* Henyey-Greenstein's g */
constexpr float CAMERA_HEIGHT_KM = 0.1f;
constexpr float CLOUD_HEIGHT_KM = 1.5f;
constexpr int STEP_COUNT = 20;

constexpr float SUN_IRRADIANCE = 4.6f;
constexpr float SKY_GAIN = 2.1f; /* photographs show the sky brighter, relative to the ground, than it is */
constexpr float MAX_SKY_RADIANCE = 1.15f;
constexpr float MULTIPLE_SCATTERING_PHASE = 0.035f; /* the phase value of the isotropic term */
constexpr float AMBIENT_GAIN = 1.15f;
constexpr float AMBIENT_DESATURATION = 0.45f; /* clouds and ground desaturate the blue sky's light */
constexpr float NOON_LUMINANCE = 3.9f;
constexpr float EXPOSURE_ADAPTATION = 0.62f; /* 1 would make every time of day equally bright */
constexpr float MAX_EXPOSURE = 10.0f;

static const float rayleigh_per_km[3] = {0.0058f, 0.0135f, 0.0331f};
static const float mie_per_km[3] = {0.009f, 0.0125f, 0.017f};
static const float ozone_per_km[3] = {0.0019f, 0.0036f, 0.0002f}; /* with the Rayleigh scale height */
static const float night_radiance[3] = {0.0012f, 0.0019f, 0.0040f};
static const float ground_albedo[3] = {0.13f, 0.16f, 0.07f};

/* Returns the path to space in kilometres at sea-level density, by Schüler's fit to the Chapman function (GPU Pro 3).
 */
static float get_optical_path_km(float height_km, float cos_zenith, float scale_km) {
  const float radius_km = EARTH_RADIUS_KM + height_km, horizontal_air_mass = sqrtf(GLM_PI_2f * radius_km / scale_km);
  const float upward_air_mass =
      horizontal_air_mass / ((horizontal_air_mass - 1) * fabsf(cos_zenith) + 1) * expf(-height_km / scale_km);
  if (cos_zenith >= 0) return scale_km * upward_air_mass;
  const float min_height_km = radius_km * sqrtf(1 - cos_zenith * cos_zenith) - EARTH_RADIUS_KM;
  return scale_km * (2 * horizontal_air_mass * expf(glm_min(-min_height_km / scale_km, 20)) - upward_air_mass);
}

static void compute_transmittance(float rayleigh_path_km, float mie_path_km, float out_transmittance[3]) {
  for (int i = 0; i < 3; i++)
    out_transmittance[i] =
        expf(-(rayleigh_per_km[i] + ozone_per_km[i]) * rayleigh_path_km - mie_per_km[i] * mie_path_km);
}

static void compute_sun_irradiance(float height_km, float cos_zenith, float irradiance[3]) {
  cos_zenith = glm_clamp(cos_zenith, -1, 1);
  compute_transmittance(get_optical_path_km(height_km, cos_zenith, RAYLEIGH_SCALE_HEIGHT_KM),
                        get_optical_path_km(height_km, cos_zenith, MIE_SCALE_HEIGHT_KM), irradiance);
  glm_vec3_scale(irradiance, SUN_IRRADIANCE, irradiance);
}

static void integrate_scattering(vec3 ray, vec3 to_sun, float radiance[3]) {
  const float cos_sun_angle = glm_vec3_dot(ray, to_sun), g = MIE_ANISOTROPY;
  const float rayleigh_phase = 3 / (16 * GLM_PIf) * (1 + cos_sun_angle * cos_sun_angle);
  const float mie_phase = (1 - g * g) / (4 * GLM_PIf * powf(1 + g * g - 2 * g * cos_sun_angle, 1.5f));
  const float camera_radius_km = EARTH_RADIUS_KM + CAMERA_HEIGHT_KM,
              top_radius_km = EARTH_RADIUS_KM + ATMOSPHERE_HEIGHT_KM, projected_radius_km = camera_radius_km * ray[1];
  const float length_km = sqrtf(projected_radius_km * projected_radius_km + top_radius_km * top_radius_km -
                                camera_radius_km * camera_radius_km) -
                          projected_radius_km;
  vec3 high_altitude_irradiance, sum = {0};
  compute_sun_irradiance(2 * RAYLEIGH_SCALE_HEIGHT_KM, to_sun[1], high_altitude_irradiance);
  const float multiple_scattering = MULTIPLE_SCATTERING_PHASE * glm_luminance(high_altitude_irradiance) *
                                    (0.3f + 0.7f * glm_smoothstep(0, 0.5f, to_sun[1]));

  float rayleigh_path_km = 0, mie_path_km = 0;
  for (int step = 0; step < STEP_COUNT; step++) {
    /* Steps get longer with distance, as the density falls. */
    const float fraction = ((float)step + 0.5f) / STEP_COUNT, step_km = 2 * fraction * length_km / STEP_COUNT;
    vec3 point = {0, camera_radius_km, 0}, sun, transmittance;
    glm_vec3_muladds(ray, fraction * fraction * length_km, point);
    const float radius_km = glm_vec3_norm(point), height_km = radius_km - EARTH_RADIUS_KM;
    const float rayleigh_step_km = expf(-height_km / RAYLEIGH_SCALE_HEIGHT_KM) * step_km;
    const float mie_step_km = expf(-height_km / MIE_SCALE_HEIGHT_KM) * step_km;
    compute_sun_irradiance(height_km, glm_vec3_dot(point, to_sun) / radius_km, sun);
    compute_transmittance(rayleigh_path_km + rayleigh_step_km / 2, mie_path_km + mie_step_km / 2, transmittance);
    for (int i = 0; i < 3; i++) {
      const float rayleigh = rayleigh_per_km[i] * rayleigh_step_km, mie = mie_per_km[i] * mie_step_km;
      sum[i] += transmittance[i] *
                (sun[i] * (rayleigh * rayleigh_phase + mie * mie_phase) + multiple_scattering * (rayleigh + mie));
    }
    rayleigh_path_km += rayleigh_step_km;
    mie_path_km += mie_step_km;
  }
  for (int i = 0; i < 3; i++) radiance[i] = sum[i] * SKY_GAIN + night_radiance[i];
}

static float get_row_elevation_rad(int row) { return GLM_PI_2f * glm_pow2((float)row / (SKY_ROWS - 1)); }

static void compute_direction(float azimuth_rad, float elevation_rad, vec3 ray) {
  ray[0] = sinf(azimuth_rad) * cosf(elevation_rad);
  ray[1] = sinf(elevation_rad);
  ray[2] = -cosf(azimuth_rad) * cosf(elevation_rad);
}

/* Fills `sky->radiance`, and adds its irradiance on horizontal ground to `irradiance`. */
static void fill_radiance_table(Sky *sky, float sun_elevation_rad, vec3 irradiance) {
  vec3 to_sun, ray;
  compute_direction(0, sun_elevation_rad, to_sun);
  for (int row = 0; row < SKY_ROWS; row++) {
    const float elevation_rad = get_row_elevation_rad(row);
    const float row_weight = glm_pow2(sinf(elevation_rad)) - glm_pow2(sinf(get_row_elevation_rad(row ? row - 1 : 0)));
    for (int column = 0; column < SKY_COLUMNS; column++) {
      compute_direction(GLM_PIf * (float)column / (SKY_COLUMNS - 1), elevation_rad, ray);
      integrate_scattering(ray, to_sun, sky->radiance[row][column]);
      glm_vec3_muladds(sky->radiance[row][column], GLM_PIf * row_weight / SKY_COLUMNS, irradiance);
    }
  }
}

/* The fog takes the sky's colour a few degrees above the horizon. The horizon itself is too yellow, because its
 * optical path is far longer than that to any terrain. */
static void derive_fog_colours(Sky *sky) {
  enum { FOG_ROW = 7, GLOW_ROW = 5, GLOW_COLUMN = 1 };
  SwardLight *light = &sky->light;
  for (int i = 0; i < 3; i++) {
    const float radiance_towards_sun = sky->radiance[GLOW_ROW][GLOW_COLUMN][i];
    light->fog[i] = glm_min(sky->radiance[FOG_ROW][SKY_COLUMNS / 2][i], radiance_towards_sun);
    light->fog_glow[i] = radiance_towards_sun - light->fog[i];
  }
}

/* Applies `exposure` and compresses the brightness towards `limit`, keeping the hue. Otherwise a sunset clips to white.
 */
static void expose_with_soft_limit(float colour[3], float exposure, float limit) {
  const float brightness = glm_vec3_max(colour) * exposure / limit;
  glm_vec3_scale(colour, exposure / sqrtf(1 + brightness * brightness), colour);
}

static void apply_exposure(Sky *sky, float exposure_ev) {
  SwardLight *light = &sky->light;
  /* Blades are vertical, so even a low sun lights much of their area. */
  const float sun_weight = 0.3f + 0.7f * glm_max(light->to_sun[1], 0);
  const float luminance = glm_luminance(light->sun) * sun_weight + glm_luminance(light->sky);
  const float bias = exp2f(exposure_ev);
  const float exposure = glm_min(powf(NOON_LUMINANCE / luminance, EXPOSURE_ADAPTATION), MAX_EXPOSURE) * bias;
  glm_vec3_scale(light->sun, exposure, light->sun);
  glm_vec3_scale(light->sky, exposure, light->sky);
  glm_vec3_scale(light->ground, exposure, light->ground);
  expose_with_soft_limit(sky->cloud_sun_irradiance, exposure, SUN_IRRADIANCE * bias);
  for (int row = 0; row < SKY_ROWS; row++)
    for (int column = 0; column < SKY_COLUMNS; column++)
      expose_with_soft_limit(sky->radiance[row][column], exposure, MAX_SKY_RADIANCE * bias);
}

void sky_compute(Sky *sky, float sun_azimuth_deg, float sun_elevation_deg, float exposure_ev) {
  SwardLight *light = &sky->light;
  *light = (SwardLight){0};
  compute_direction(glm_rad(fmodf(sun_azimuth_deg, 360)), glm_rad(sun_elevation_deg), light->to_sun);
  compute_sun_irradiance(CLOUD_HEIGHT_KM, light->to_sun[1], sky->cloud_sun_irradiance);
  compute_sun_irradiance(CAMERA_HEIGHT_KM, light->to_sun[1], light->sun);
  glm_vec3_scale(light->sun, glm_smoothstep(-0.5f, 0.5f, sun_elevation_deg), light->sun);

  vec3 sky_irradiance = {0};
  fill_radiance_table(sky, glm_rad(sun_elevation_deg), sky_irradiance);
  for (int i = 0; i < 3; i++) {
    light->sky[i] = AMBIENT_GAIN * glm_lerp(sky_irradiance[i], glm_luminance(sky_irradiance), AMBIENT_DESATURATION);
    light->ground[i] = ground_albedo[i] * (light->sun[i] * glm_max(light->to_sun[1], 0) + light->sky[i]);
  }
  apply_exposure(sky, exposure_ev);
  derive_fog_colours(sky);
}
