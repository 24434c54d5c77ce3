#include "core/environment/local_wind.h"

#include "core/base/error.h"
#include "core/base/validation.h"

static_assert(SWARD_MAX_WIND_SOURCES == SWARD_WIND_SOURCE_SLOTS);

/* The width of a downwash over its radius, and the weight and frequency of the waves that run out through it. */
static constexpr float DOWNWASH_WIDTH = 1;
static constexpr float DOWNWASH_WAVE_WEIGHT = 0.25f;
static constexpr double DOWNWASH_WAVES_PER_S = 2.5;
/* A blast's ring widens by a fraction of its radius. Its wave makes plants rebound behind the front. */
static constexpr double BLAST_SPEED_M_PER_S = 20;
static constexpr float BLAST_MIN_WIDTH_M = 0.8f;
static constexpr float BLAST_WIDTH = 0.15f;
static constexpr float BLAST_WAVE_WEIGHT = 0.35f;
static constexpr float BLAST_WAVE_PHASE_RAD = 0.6f;
/* A blast reaches its full strength at this radius. */
static constexpr float BLAST_ONSET_M = 0.5f;

static SwardResult validate_source(const SwardWindSource *source, SwardMessage *out_error) {
  SwardResult result = sw_validate_point(source->centre, "centre", out_error);
  if (!result) result = sw_validate_range((uint32_t)source->kind, 0, SWARD_WIND_BLAST, "kind", out_error);
  if (!result) result = sw_validate_range(source->radius_m, 0.1f, 1000, "radius_m", out_error);
  if (!result) result = sw_validate_range(source->bend_rad, 0, 4, "bend_rad", out_error);
  if (!result) result = sw_validate_range(source->age_s, -1e9, 1e9, "age_s", out_error);
  return result;
}

SwardResult sw_set_wind_sources(SwLocalWind *wind, const SwardSpace *space, const SwardWindSource *sources,
                                uint32_t count, SwardMessage *out_error) {
  if (count > SWARD_MAX_WIND_SOURCES)
    return sw_set_error(out_error, SWARD_ERROR_LIMIT, "count must be at most %d, got %u", SWARD_MAX_WIND_SOURCES,
                        count);
  SwLocalWind updated = {.count = count};
  for (uint32_t i = 0; i < count; i++) {
    updated.sources[i] = sources[i];
    updated.sources[i].centre = sward_to_field(space, sources[i].centre);
    SwardMessage error;
    const SwardResult result = validate_source(&updated.sources[i], &error);
    if (result) return sw_set_error(out_error, result, "sources[%u].%s", i, error.text);
  }
  *wind = updated;
  return SWARD_OK;
}

static SwardWindRing create_downwash_ring(const SwardWindSource *source, double seconds) {
  const double waves = seconds * DOWNWASH_WAVES_PER_S;
  return (SwardWindRing){.bend_rad = source->bend_rad,
                         .radius_m = source->radius_m,
                         .inverse_width = 1 / (DOWNWASH_WIDTH * source->radius_m),
                         .wave_weight = DOWNWASH_WAVE_WEIGHT,
                         .wave_phase_rad = (float)(2 * SW_PI * (waves - floor(waves)))};
}

static SwardWindRing create_blast_ring(const SwardWindSource *source, double age_s) {
  const float radius_m = (float)fmin(fmax(age_s * BLAST_SPEED_M_PER_S, 0), source->radius_m);
  const float progress = radius_m / source->radius_m;
  return (SwardWindRing){.bend_rad =
                             source->bend_rad * sw_saturate(radius_m / BLAST_ONSET_M) * (1 - progress * progress),
                         .radius_m = radius_m,
                         .inverse_width = 1 / (BLAST_MIN_WIDTH_M + BLAST_WIDTH * radius_m),
                         .wave_weight = BLAST_WAVE_WEIGHT,
                         .wave_phase_rad = BLAST_WAVE_PHASE_RAD};
}

void sw_advance_local_wind(SwLocalWind *wind, SwardPoint eye, double seconds, SwardPatternUniforms *patterns) {
  if (!wind->is_started) wind->start_s = seconds;
  wind->is_started = true;
  for (uint32_t i = 0; i < wind->count; i++) {
    const SwardWindSource *source = &wind->sources[i];
    SwardWindRing *ring = &patterns->wind_rings[i];
    *ring = source->kind == SWARD_WIND_BLAST ? create_blast_ring(source, seconds - wind->start_s + source->age_s)
                                             : create_downwash_ring(source, seconds);
    ring->centre[0] = (float)(source->centre.x - eye.x);
    ring->centre[1] = (float)(source->centre.y - eye.y);
    ring->centre[2] = (float)(source->centre.z - eye.z);
    if (ring->bend_rad > 0) patterns->flags |= SWARD_HAS_LOCAL_WIND;
  }
}

void sw_add_local_wind(const SwardPatternUniforms *patterns, SwardPoint eye, SwardPoint position, float turbulence,
                       float bend_rad[2]) {
  const bool has_height = patterns->ring_height_weight > 0 && !isnan(position.y);
  for (const SwardWindRing *ring = patterns->wind_rings; ring < patterns->wind_rings + SWARD_WIND_SOURCE_SLOTS;
       ring++) {
    if (ring->bend_rad == 0) continue;
    const float offset[3] = {(float)(position.x - eye.x) - ring->centre[0],
                             has_height ? (float)(position.y - eye.y) - ring->centre[1] : 0,
                             (float)(position.z - eye.z) - ring->centre[2]};
    const float bend_per_m = sward_get_ring_bend_per_m(*ring, offset, turbulence);
    bend_rad[0] += offset[0] * bend_per_m;
    bend_rad[1] += offset[2] * bend_per_m;
  }
}
