/* The wind's state over time. Phases are integrated and wrapped, so that a change of speed causes no jump and a long
 * run loses no precision. */
#ifndef SWARD_CORE_ENVIRONMENT_WIND_H
#define SWARD_CORE_ENVIRONMENT_WIND_H

#include "core/base/shader_types.h"
#include "core/look/param_table.h"

/* Valid when zeroed. */
typedef struct SwWind {
  /* The look's parameters, smoothed. */
  double direction_rad, steady_bend_rad, gust_bend_rad, flutter_rad, gust_size_m, gust_speed_m_per_s, sway_rad_per_s;
  double gust_direction_rad; /* follows `direction_rad` at a limited rate */
  double uv_offset[2];       /* the gust noise's coordinates at `eye` */
  double sway_phase_rad, seconds;
  SwardPoint eye;
  bool is_initialized;
} SwWind;

/* Advances the wind to `seconds` while smoothing it towards the look's. Returns it before and after, relative to `eye`.
 */
SwardWindUniforms sw_advance_wind(SwWind *wind, const SwParams *look, SwardPoint eye, double seconds);

#endif
