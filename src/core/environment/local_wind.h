/* The wind of rotors and blasts, as rings around their centres. */
#ifndef SWARD_CORE_ENVIRONMENT_LOCAL_WIND_H
#define SWARD_CORE_ENVIRONMENT_LOCAL_WIND_H

#include "core/base/shader_types.h"
#include "sward/play.h"

/* Valid when zeroed. */
typedef struct SwLocalWind {
  SwardWindSource sources[SWARD_MAX_WIND_SOURCES]; /* in field space */
  uint32_t count;
  double start_s; /* the time of the first update after the sources were set */
  bool is_started;
} SwLocalWind;

/* Validates and copies the host's `sources`. A failure changes nothing. */
[[nodiscard]] SwardResult sw_set_wind_sources(SwLocalWind *wind, const SwardSpace *space,
                                              const SwardWindSource *sources, uint32_t count, SwardMessage *out_error);

/* Adds the rings at the time `seconds` to `patterns`. */
void sw_advance_local_wind(SwLocalWind *wind, SwardPoint eye, double seconds, SwardPatternUniforms *patterns);

/* Adds the rings' bend at `position` to `bend_rad`. It is the CPU's counterpart of sward_sample_local_wind(). */
void sw_add_local_wind(const SwardPatternUniforms *patterns, SwardPoint eye, SwardPoint position, float turbulence,
                       float bend_rad[2]);

#endif
