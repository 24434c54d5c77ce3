#include "core/interaction/trample.h"

#include "core/base/error.h"
#include "core/base/validation.h"

#include <string.h>

static constexpr uint32_t MAX_SEGMENTS_PER_UPDATE = 8192;
static constexpr uint32_t MAX_SEGMENTS_PER_TRAMPLER = 24;

/* Of a longer segment, only this much is pressed: the part nearest to the main camera. */
static constexpr double MAX_SEGMENT_LENGTH_M = 64;

/* A trampler that has moved farther has teleported, and leaves no track. */
static constexpr float MAX_SWEEP_M = 20;

/* If there are too few segments to overlap, their radius is this fraction of their spacing. */
static constexpr float MIN_RADIUS_PER_SPACING = 0.8f;

static SwardTrampler transform_to_field(const SwardSpace *space, SwardTrampler trampler) {
  trampler.a = sward_to_field(space, trampler.a);
  trampler.b = sward_to_field(space, trampler.b);
  return trampler;
}

static SwardResult validate_radius(float radius_m, SwardMessage *out_error) {
  if (radius_m > 0 && radius_m <= SWARD_MAX_TRAMPLE_RADIUS_M) return SWARD_OK;
  return sw_set_error(out_error, SWARD_ERROR_RANGE, "radius_m must be > 0 and <= %g, got %g",
                      SWARD_MAX_TRAMPLE_RADIUS_M, radius_m);
}

SwardResult sw_set_tramplers(SwTrample *trample, const SwardSpace *space, const SwardTrampler *tramplers,
                             uint32_t count, SwardMessage *out_error) {
  if (count > SWARD_MAX_TRAMPLERS)
    return sw_set_error(out_error, SWARD_ERROR_LIMIT, "count must be at most %d tramplers, got %u", SWARD_MAX_TRAMPLERS,
                        count);
  for (uint32_t i = 0; i < count; i++) {
    const SwardTrampler trampler = transform_to_field(space, tramplers[i]);
    SwardMessage cause;
    SwardResult result = sw_validate_point(trampler.a, "a", &cause);
    if (!result) result = sw_validate_point(trampler.b, "b", &cause);
    if (!result) result = validate_radius(trampler.radius_m, &cause);
    if (result) return sw_set_error(out_error, result, "tramplers[%u].%s", i, cause.text);
  }
  /* An insertion sort is stable for equal ids, and linear for the usual sorted input. */
  SwardTrampler *sorted = trample->tramplers;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t index = i;
    for (; index > 0 && sorted[index - 1].id > tramplers[i].id; index--) sorted[index] = sorted[index - 1];
    sorted[index] = transform_to_field(space, tramplers[i]);
  }
  trample->trampler_count = count;
  return SWARD_OK;
}

SwardResult sw_add_stamp(SwTrample *trample, const SwardSpace *space, SwardPoint centre, float radius_m,
                         SwardMessage *out_error) {
  centre = sward_to_field(space, centre);
  SwardResult result = sw_validate_point(centre, "centre", out_error);
  if (!result) result = validate_radius(radius_m, out_error);
  if (result) return result;
  if (trample->stamp_count == SWARD_MAX_STAMPS)
    return sw_set_error(out_error, SWARD_ERROR_LIMIT, "at most %d stamps are allowed between two updates",
                        SWARD_MAX_STAMPS);
  trample->stamps[trample->stamp_count++] = (SwardTrampler){.a = centre, .b = centre, .radius_m = radius_m};
  return SWARD_OK;
}

static SwardPoint mix_points(SwardPoint a, SwardPoint b, double t) {
  return (SwardPoint){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
}

/* Interpolates the quad that a capsule's axis swept, at `axis_fraction` from `a` to `b` and `time_fraction` from
 * `previous` to `current`. */
static SwardPoint interpolate_sweep(const SwardTrampler *previous, const SwardTrampler *current, double axis_fraction,
                                    double time_fraction) {
  return mix_points(mix_points(previous->a, previous->b, axis_fraction),
                    mix_points(current->a, current->b, axis_fraction), time_fraction);
}

static float get_horizontal_distance(SwardPoint a, SwardPoint b) {
  return (float)sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static void limit_segment_length(SwTrampleSegment *segment, SwardPoint eye) {
  const SwardPoint start = segment->start, end = segment->end;
  const double length_m = get_horizontal_distance(start, end);
  if (length_m <= MAX_SEGMENT_LENGTH_M) return;
  const double nearest_m = ((eye.x - start.x) * (end.x - start.x) + (eye.z - start.z) * (end.z - start.z)) / length_m;
  const double first_m = fmin(fmax(nearest_m - MAX_SEGMENT_LENGTH_M / 2, 0), length_m - MAX_SEGMENT_LENGTH_M);
  segment->start = mix_points(start, end, first_m / length_m);
  segment->end = mix_points(start, end, (first_m + MAX_SEGMENT_LENGTH_M) / length_m);
}

/* Covers the swept area with at most `max_count` segments: along the motion or along the capsule, whichever needs
 * fewer. Returns their number. */
static uint32_t press_sweep(SwTrampleTiles *tiles, const SwTrampleFrame *frame, SwardTrampler previous,
                            SwardTrampler current, uint32_t max_count) {
  const bool is_vertical = get_horizontal_distance(current.a, current.b) < current.radius_m / 2;
  if (is_vertical) {
    const bool is_a_lower = current.a.y < current.b.y;
    current.a = current.b = is_a_lower ? current.a : current.b;
    previous.a = previous.b = is_a_lower ? previous.a : previous.b;
  }
  float motion_m =
      sw_max(get_horizontal_distance(previous.a, current.a), get_horizontal_distance(previous.b, current.b));
  if (motion_m > MAX_SWEEP_M) {
    previous = current;
    motion_m = 0;
  }
  const float length_m = get_horizontal_distance(current.a, current.b), width_m = sw_min(length_m, motion_m);
  const bool is_along_motion = length_m < motion_m;
  const uint32_t count =
      (uint32_t)sw_min(1 + ceilf(width_m / current.radius_m), sw_min((float)max_count, MAX_SEGMENTS_PER_TRAMPLER));
  const float motion[2] = {(float)(current.a.x + current.b.x - previous.a.x - previous.b.x),
                           (float)(current.a.z + current.b.z - previous.a.z - previous.b.z)};
  const float inverse_length = 1 / sw_max(sqrtf(motion[0] * motion[0] + motion[1] * motion[1]), 1e-4f);
  /* Enlarged segments are raised by the same amount, so that they reach no lower. */
  const float radius_m = sw_clamp(MIN_RADIUS_PER_SPACING * width_m / sw_max((float)count - 1, 1), current.radius_m,
                                  SWARD_MAX_TRAMPLE_RADIUS_M);
  for (uint32_t i = 0; i < count; i++) {
    const double fraction = count > 1 ? (double)i / (count - 1) : 1;
    SwTrampleSegment segment = {
        .start = interpolate_sweep(&previous, &current, is_along_motion ? fraction : 0, is_along_motion ? 0 : fraction),
        .end = interpolate_sweep(&previous, &current, is_along_motion ? fraction : 1, is_along_motion ? 1 : fraction),
        .radius_m = radius_m,
        .direction = {motion[0] * inverse_length, motion[1] * inverse_length}};
    segment.start.y += radius_m - current.radius_m;
    segment.end.y += radius_m - current.radius_m;
    limit_segment_length(&segment, frame->eye);
    sw_press_segment(tiles, frame, &segment);
  }
  return count;
}

void sw_update_trampling(SwTrample *trample, const SwTrampleFrame *frame) {
  sw_advance_trample_tiles(&trample->tiles, frame);
  for (const SwardTrampler *stamp = trample->stamps; stamp < trample->stamps + trample->stamp_count; stamp++) {
    const SwTrampleSegment segment = {
        .start = stamp->a, .end = stamp->a, .radius_m = stamp->radius_m, .is_stamp = true};
    sw_press_segment(&trample->tiles, frame, &segment);
  }
  const SwardTrampler *previous = trample->previous_tramplers, *previous_end = previous + trample->previous_count;
  uint32_t remaining_count = MAX_SEGMENTS_PER_UPDATE;
  for (uint32_t i = 0; i < trample->trampler_count; i++) {
    const SwardTrampler *current = &trample->tramplers[i];
    while (previous < previous_end && previous->id < current->id) previous++;
    const bool has_previous = previous < previous_end && previous->id == current->id;
    remaining_count -= press_sweep(&trample->tiles, frame, has_previous ? *previous++ : *current, *current,
                                   remaining_count / (trample->trampler_count - i));
  }
  if (frame->map->is_out_of_memory) return;
  memcpy(trample->previous_tramplers, trample->tramplers, trample->trampler_count * sizeof(SwardTrampler));
  trample->previous_count = trample->trampler_count;
  trample->stamp_count = 0;
}
