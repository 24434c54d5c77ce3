#include "core/environment/markings.h"

#include "core/base/error.h"
#include "core/base/validation.h"

static constexpr uint32_t MARKINGS_PER_TURF_LAYER = 2;
static_assert(SWARD_MAX_MARKINGS == MARKINGS_PER_TURF_LAYER * SWARD_MAX_LAYERS);

/* 2 pi, rounded up. */
static constexpr double MAX_ARC_RAD = 6.2832;

static SwardResult validate_marking(const SwardMarking *marking, SwardMessage *out_error) {
  SwardResult result = sw_validate_point(marking->from, "from", out_error);
  if (!result) result = sw_validate_point(marking->to, "to", out_error);
  if (!result) result = sw_validate_range(marking->arc_rad, 0, MAX_ARC_RAD, "arc_rad", out_error);
  if (!result) result = sw_validate_range(marking->width_m, 0.001f, 100, "width_m", out_error);
  for (int i = 0; i < 3 && !result; i++) result = sw_validate_range(marking->colour[i], 0, 1, "colour", out_error);
  return result;
}

static SwardMarkingData convert_marking(const SwardMarking *marking, SwardPoint origin) {
  const double x_m = marking->to.x - marking->from.x, z_m = marking->to.z - marking->from.z, length_m = hypot(x_m, z_m);
  const bool is_arc = marking->arc_rad > 0;
  const double centre_fraction = is_arc ? 0 : 0.5;
  SwardMarkingData data = {
      .half_width_m = marking->width_m / 2,
      .centre = {(float)(marking->from.x - origin.x + x_m * centre_fraction),
                 (float)(marking->from.z - origin.z + z_m * centre_fraction)},
      .axis = {length_m > 0 ? (float)(x_m / length_m) : 1, length_m > 0 ? (float)(z_m / length_m) : 0},
      .radius_m = is_arc ? (float)fmax(length_m, 1e-6) : 0,
      /* A full circle must not depend on the rounding of a cosine of -1. */
      .extent = is_arc ? 1.0001f * cosf(marking->arc_rad / 2) : (float)(length_m + marking->width_m) / 2};
  for (int i = 0; i < 3; i++) data.colour[i] = sqrtf(marking->colour[i]);
  return data;
}

SwardResult sw_set_markings(SwMarkings *out_markings, const SwardSpace *space, const SwardMarking *markings,
                            uint32_t count, SwardMessage *out_error) {
  if (count > SWARD_MAX_MARKINGS)
    return sw_set_error(out_error, SWARD_ERROR_LIMIT, "count must be at most %d, got %u", SWARD_MAX_MARKINGS, count);
  SwMarkings updated = {.count = count};
  for (uint32_t i = 0; i < count; i++) {
    SwardMarking marking = markings[i];
    marking.from = sward_to_field(space, marking.from);
    marking.to = sward_to_field(space, marking.to);
    SwardMessage error;
    const SwardResult result = validate_marking(&marking, &error);
    if (result) return sw_set_error(out_error, result, "markings[%u].%s", i, error.text);
    if (i == 0) updated.origin = marking.from;
    updated.items[i] = convert_marking(&marking, updated.origin);
  }
  *out_markings = updated;
  return SWARD_OK;
}

void sw_copy_markings(const SwMarkings *markings, SwardTurfLayer turf_layers[SWARD_MAX_LAYERS]) {
  for (uint32_t i = 0; i < markings->count; i++)
    turf_layers[i / MARKINGS_PER_TURF_LAYER].markings[i % MARKINGS_PER_TURF_LAYER] = markings->items[i];
}

void sw_add_marking_uniforms(const SwMarkings *markings, SwardPoint eye, SwardPatternUniforms *patterns) {
  if (markings->count == 0) return;
  patterns->flags |= SWARD_HAS_MARKINGS;
  patterns->marking_count = markings->count;
  patterns->marking_origin[0] = (float)(markings->origin.x - eye.x);
  patterns->marking_origin[1] = (float)(markings->origin.z - eye.z);
}
