/* The density is a product of factors that each depend on one input, and have one maximum. Its bound is therefore its
 * value at the best input of each range, which the shaders' own function computes. */
#include "core/visibility/density_bounds.h"

/* These cover the GPU's rounding of heights, slopes and filtered texels. */
static constexpr float ALTITUDE_MARGIN_M = 0.01f;
static constexpr float NORMAL_MARGIN = 0.001f;
static constexpr float NOISE_MARGIN = 1.0f / 255;

/* The noise is bounded only under an area of at most this many of its texels. A larger one spans most of its range. */
static constexpr uint32_t MAX_NOISE_TEXELS = 100;

typedef struct Range {
  float min, max;
} Range;

static float get_best_altitude(const SwardPlacementRules *rules, Range altitude_m) {
  return sw_clamp((rules->min_altitude_m + rules->max_altitude_m) / 2, altitude_m.min - ALTITUDE_MARGIN_M,
                  altitude_m.max + ALTITUDE_MARGIN_M);
}

/* Returns the end of the ramp at the maximum slope, which the ramp at the minimum slope does not overlap. */
static float get_best_normal_y(const SwardPlacementRules *rules) {
  return rules->min_normal_y + 1 / rules->min_normal_y_gain;
}

static Range get_normal_y_range(const SwHeightBounds *ground) {
  float min_squared_slope = 0, max_squared_slope = 0;
  for (int axis = 0; axis < 2; axis++) {
    const float ascent = ground->max_slopes[axis], descent = ground->max_slopes[axis + 2];
    const float least = sw_min(sw_min(ascent, descent), 0), greatest = sw_max(ascent, descent);
    min_squared_slope += least * least;
    max_squared_slope += greatest * greatest;
  }
  return (Range){1 / sqrtf(1 + max_squared_slope) - NORMAL_MARGIN, 1 / sqrtf(1 + min_squared_slope) + NORMAL_MARGIN};
}

/* Narrows `out_min` and `out_max` to the channels of a noise in `area`, if that is small enough. */
static void bound_noise(const SwTileQuery *query, SwardNoiseTransform transform, SwardRect area, float out_min[4],
                        float out_max[4]) {
  const double x_m = (area.min_x_m + area.max_x_m) / 2 - query->eye.x, half_x_m = (area.max_x_m - area.min_x_m) / 2;
  const double z_m = (area.min_z_m + area.max_z_m) / 2 - query->eye.z, half_z_m = (area.max_z_m - area.min_z_m) / 2;
  const double real = transform.rotation_scale[0], imaginary = transform.rotation_scale[1];
  const double centre[2] = {real * x_m - imaginary * z_m + transform.offset[0],
                            imaginary * x_m + real * z_m + transform.offset[1]};
  const double half_extent[2] = {fabs(real) * half_x_m + fabs(imaginary) * half_z_m,
                                 fabs(imaginary) * half_x_m + fabs(real) * half_z_m};
  if (!sw_get_noise_range(query->noise, centre, half_extent, MAX_NOISE_TEXELS, out_min, out_max)) return;
  for (int i = 0; i < 4; i++) {
    out_min[i] -= NOISE_MARGIN;
    out_max[i] += NOISE_MARGIN;
  }
}

/* Returns the best growth, dryness and macro noise in `area`. The fine noise may have any value in a tile. */
static SwardEnvironmentSample get_best_noise_environment(const SwTileQuery *query, const SwardPlacementRules *rules,
                                                         SwardRect area) {
  const SwardFrameUniforms *frame = query->frame;
  const bool has_dryness_rule = rules->min_dryness > -1 || rules->max_dryness < 2;
  float min_coarse[4] = {}, max_coarse[4] = {1, 1, 1, 1}, min_macro[4] = {}, max_macro[4] = {1, 1, 1, 1};
  if (has_dryness_rule || rules->min_macro_noise > -1 || rules->max_macro_noise < 2)
    bound_noise(query, frame->noise.coarse_transform, area, min_coarse, max_coarse);
  if (has_dryness_rule) bound_noise(query, frame->noise.macro_transform, area, min_macro, max_macro);
  const SwardEnvironmentSample min = sward_get_base_environment(
      frame->season, (SwardNoiseValues){0, 0, 0, 0, min_coarse[0], min_coarse[1], min_coarse[2], min_macro[0], 0});
  SwardEnvironmentSample best = sward_get_base_environment(
      frame->season, (SwardNoiseValues){1, 1, 1, 1, max_coarse[0], max_coarse[1], max_coarse[2], max_macro[0], 1});
  best.dryness = sw_clamp((rules->min_dryness + rules->max_dryness) / 2, min.dryness, best.dryness);
  best.macro_noise = sw_clamp((rules->min_macro_noise + rules->max_macro_noise) / 2, min.macro_noise, best.macro_noise);
  return best;
}

float sw_get_max_density(const SwTileQuery *query, const SwardPlacementRules *rules, const SwHeightBounds *ground,
                         SwardRect area) {
  if (ground->min_m > ground->max_m) return 0;
  SwardEnvironmentSample best = get_best_noise_environment(query, rules, area);
  best.winter = 0;
  best.mask = (float)ground->max_mask / 255;
  best.edits.planted = sw_may_have_planting(query->edits, area);
  best.altitude_m = get_best_altitude(rules, (Range){ground->min_m, ground->max_m});
  const Range normal_y = get_normal_y_range(ground);
  best.normal_y = sw_clamp(get_best_normal_y(rules), normal_y.min, normal_y.max);
  float splat = 0;
  for (int i = 0; i < 4; i++) splat += rules->splat_selector[i] * (float)ground->max_splat[i] / 255;
  return sw_min(sward_compute_local_density(*rules, best, splat, 0).density, 1);
}

static Range get_surface_altitude_range(const SwardSurface *surface, const SwBox *box) {
  if (!surface->is_radial)
    return (Range){(float)(surface->origin.y + box->min[1]), (float)(surface->origin.y + box->max[1])};
  float nearest[3], farthest[3];
  for (int axis = 0; axis < 3; axis++) {
    nearest[axis] = sw_clamp(0, box->min[axis], box->max[axis]);
    farthest[axis] = sw_max(-box->min[axis], box->max[axis]);
  }
  return (Range){sw_length(nearest), sw_length(farthest)};
}

float sw_get_max_surface_density(const SwTileQuery *query, const SwardPlacementRules *rules, const SwBox *box) {
  if (rules->has_optional_rules == 0) return 1;
  const SwardEnvironmentSample best = {.growth = 1,
                                       .mask = 1,
                                       .edits.planted = 1,
                                       .dryness = (rules->min_dryness + rules->max_dryness) / 2,
                                       .macro_noise = (rules->min_macro_noise + rules->max_macro_noise) / 2,
                                       .altitude_m =
                                           get_best_altitude(rules, get_surface_altitude_range(query->surface, box)),
                                       .normal_y = get_best_normal_y(rules)};
  const bool can_have_splat = rules->splat_bias == 0 && (query->surface->map_flags & SWARD_MAP_SPLAT);
  return sw_min(sward_compute_local_density(*rules, best, can_have_splat, 0).density, 1);
}
