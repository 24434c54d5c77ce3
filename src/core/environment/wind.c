/* Integrates the wind over time. */
#include "core/environment/wind.h"

#include "core/environment/noise_texture.h"

static constexpr double SMOOTHING_TIME_S = 0.8;
/* The gust noise rotates and scales about the eye, so a fast change would sweep gusts through distant grass within a
 * frame or two. This limits both rates, in radians and e-folds per second. */
static constexpr double MAX_GUST_CHANGE_PER_S = 0.15;
/* A gust's width over its length. */
static constexpr double GUST_ASPECT_RATIO = 2;
/* The gusts' lateral speed over their forward speed, which keeps the tiling noise from repeating. */
static constexpr double LATERAL_SPEED_RATIO = 0.09;

static double wrap_to_period(double value, double period) { return value - floor(value / period) * period; }
static double clamp_magnitude(double value, double limit) { return fmin(fmax(value, -limit), limit); }

/* Returns `target_rad` - `start_rad`, wrapped to [-pi, pi). */
static double get_angle_difference(double target_rad, double start_rad) {
  return wrap_to_period(target_rad - start_rad + SW_PI, 2 * SW_PI) - SW_PI;
}

/* Moves the origin of `uv_offset` to `eye`, and returns the wind relative to it. */
static SwardWind rebase_wind(SwWind *wind, SwardPoint eye) {
  const double x = sin(wind->gust_direction_rad), z = -cos(wind->gust_direction_rad);
  const double u_per_m = 1 / (wind->gust_size_m * SW_NOISE_FEATURES), v_per_m = u_per_m / GUST_ASPECT_RATIO;
  const double delta_x_m = eye.x - wind->eye.x, delta_z_m = eye.z - wind->eye.z;
  wind->uv_offset[0] = wrap_to_period(wind->uv_offset[0] + (delta_x_m * x + delta_z_m * z) * u_per_m, 1);
  wind->uv_offset[1] = wrap_to_period(wind->uv_offset[1] + (delta_z_m * x - delta_x_m * z) * v_per_m, 1);
  wind->eye = eye;
  return (SwardWind){.u_axis = {(float)(x * u_per_m), (float)(z * u_per_m)},
                     .v_axis = {(float)(-z * v_per_m), (float)(x * v_per_m)},
                     .uv_offset = {(float)wind->uv_offset[0], (float)wind->uv_offset[1]},
                     .direction = {(float)sin(wind->direction_rad), (float)-cos(wind->direction_rad)},
                     .steady_bend_rad = (float)wind->steady_bend_rad,
                     .gust_bend_rad = (float)wind->gust_bend_rad,
                     .flutter_rad = (float)wind->flutter_rad,
                     .sway_phase_rad = (float)wind->sway_phase_rad};
}

static void smooth_parameters(SwWind *wind, const SwParams *look, double elapsed_s) {
  const double weight = 1 - exp(-elapsed_s / SMOOTHING_TIME_S), max_change = elapsed_s * MAX_GUST_CHANGE_PER_S;
  wind->direction_rad += get_angle_difference(look->wind_direction * SW_PI / 180, wind->direction_rad) * weight;
  wind->gust_direction_rad +=
      clamp_magnitude(get_angle_difference(wind->direction_rad, wind->gust_direction_rad), max_change);
  wind->gust_size_m *= exp(clamp_magnitude(log(look->wind_size / wind->gust_size_m) * weight, max_change));
  wind->steady_bend_rad += (look->wind_steady * look->wind_strength - wind->steady_bend_rad) * weight;
  wind->gust_bend_rad += (look->wind_gust * look->wind_strength - wind->gust_bend_rad) * weight;
  wind->flutter_rad += (look->wind_flutter * look->wind_strength - wind->flutter_rad) * weight;
  wind->gust_speed_m_per_s += (look->wind_speed - wind->gust_speed_m_per_s) * weight;
  wind->sway_rad_per_s += (look->wind_rate - wind->sway_rad_per_s) * weight;
}

SwardWindUniforms sw_advance_wind(SwWind *wind, const SwParams *look, SwardPoint eye, double seconds) {
  if (!wind->is_initialized) {
    wind->gust_size_m = look->wind_size;
    smooth_parameters(wind, look, INFINITY);
  }
  SwardWindUniforms uniforms = {.previous = rebase_wind(wind, eye)};

  const double elapsed_s = seconds - wind->seconds;
  smooth_parameters(wind, look, fabs(elapsed_s));
  const double delta_u = elapsed_s * wind->gust_speed_m_per_s / (wind->gust_size_m * SW_NOISE_FEATURES);
  wind->uv_offset[0] -= delta_u;
  wind->uv_offset[1] += delta_u * LATERAL_SPEED_RATIO;
  wind->sway_phase_rad = wrap_to_period(wind->sway_phase_rad + elapsed_s * wind->sway_rad_per_s, 2 * SW_PI);
  wind->seconds = seconds;
  uniforms.current = rebase_wind(wind, eye);

  if (!wind->is_initialized) uniforms.previous = uniforms.current;
  wind->is_initialized = true;
  uniforms.gust_mip_level = (float)log2(SW_NOISE_TEXELS / (wind->gust_size_m * SW_NOISE_FEATURES));
  uniforms.gust_sheen = (float)look->wind_sheen * sw_saturate((float)wind->gust_bend_rad * 2);
  return uniforms;
}
