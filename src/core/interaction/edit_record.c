#include "core/interaction/edit_record.h"

#include "core/base/allocator.h"

#include <string.h>

/* Beyond this many cut heights at one texel, the highest are combined. */
enum : int { MAX_CUT_HEIGHTS = 16 };

static bool is_plane_uniform(const uint16_t plane[SW_EDIT_AREA]) {
  return memcmp(plane, plane + 1, (SW_EDIT_AREA - 1) * sizeof *plane) == 0;
}

bool sw_is_edit_plane_empty(const uint16_t plane[SW_EDIT_AREA]) { return plane[0] == 0 && is_plane_uniform(plane); }

SwEditRecord *sw_pack_edit_record(const SwEditHeader *header, SwEditPlanes planes, const SwardAllocator *allocator) {
  uint8_t plane_count = (uint8_t)(1 + header->value_count);
  while (plane_count > 0 && is_plane_uniform(planes[plane_count - 1])) plane_count--;
  SwEditRecord *record = sw_allocate(allocator, sizeof *record + plane_count * sizeof planes[0]);
  if (!record) return nullptr;
  record->header = *header;
  record->plane_count = plane_count;
  for (int plane = 0; plane <= header->value_count; plane++) record->constants[plane] = planes[plane][0];
  memcpy(record->planes, planes, plane_count * sizeof planes[0]);
  return record;
}

void sw_unpack_edit_record(const SwEditRecord *record, SwEditPlanes out_planes) {
  memcpy(out_planes, record->planes, record->plane_count * sizeof out_planes[0]);
  for (int plane = record->plane_count; plane <= record->header.value_count; plane++) {
    for (int i = 0; i < SW_EDIT_AREA; i++) out_planes[plane][i] = record->constants[plane];
  }
}

static float get_texel(const SwEditRecord *record, int plane, uint32_t index) {
  return (float)(plane < record->plane_count ? record->planes[plane][index] : record->constants[plane]) / UINT16_MAX;
}

/* Cuts in order of height. */
typedef struct CutList {
  float heights[MAX_CUT_HEIGHTS], weights[MAX_CUT_HEIGHTS];
  int count;
} CutList;

static void insert_cut(CutList *cuts, float height, float weight) {
  int position = 0;
  for (; position < cuts->count && cuts->heights[position] <= height; position++) {
    if (cuts->weights[position] >= weight) return;
  }
  if (position > 0 && (cuts->heights[position - 1] == height || position == MAX_CUT_HEIGHTS)) {
    cuts->weights[position - 1] = weight;
    return;
  }
  if (cuts->count == MAX_CUT_HEIGHTS) {
    cuts->count--;
    float *highest = position == cuts->count ? &weight : &cuts->weights[cuts->count - 1];
    *highest = sw_max(*highest, cuts->weights[cuts->count]);
  }
  for (int i = cuts->count++; i > position; i--) {
    cuts->heights[i] = cuts->heights[i - 1];
    cuts->weights[i] = cuts->weights[i - 1];
  }
  cuts->heights[position] = height;
  cuts->weights[position] = weight;
}

/* Sets the fraction of plants that are cut, and their mean height. */
static void resolve_cuts(const CutList *cuts, SwardEditValues *values) {
  float height_sum = 0;
  for (int i = 0; i < cuts->count; i++) {
    height_sum += sw_max(cuts->weights[i] - values->cut, 0) * cuts->heights[i];
    values->cut = sw_max(values->cut, cuts->weights[i]);
  }
  if (cuts->count) values->cut_height_m = height_sum / values->cut * SWARD_CUT_HEIGHT_RANGE_M;
}

/* Composites a record's texel under `premultiplied`, which has its values and then its weight. */
static void composite_under(const SwEditRecord *record, uint32_t index, float weight, float *transmittance,
                            float *premultiplied) {
  const int count = record->header.value_count;
  for (int i = 0; i < count; i++) premultiplied[i] += weight * *transmittance * get_texel(record, 1 + i, index);
  premultiplied[count] += weight * *transmittance;
  *transmittance *= 1 - weight;
}

SwEditSample sw_compose_edits(SwEditRange band, SwEditRange all_bands, uint32_t index, double seconds) {
  SwEditSample sample = {.min_regrow_s = INFINITY};
  SwardEditValues *values = &sample.values;
  CutList cuts;
  cuts.count = 0;
  float unrestored = 1, tint_transmittance = 1, lay_transmittance = 1, wetness_transmittance = 1;
  for (int pass = 0; pass < 2; pass++) {
    const SwEditRange range = pass == 0 ? band : all_bands;
    for (SwEditRecord *const *entry = range.first; entry != range.end; entry++) {
      const SwEditRecord *record = *entry;
      float weight = get_texel(record, 0, index);
      if (weight > 0) weight *= sw_get_remaining_fraction(&record->header, seconds);
      if (weight <= 0) continue;
      if (record->header.regrow_s > 0) sample.min_regrow_s = sw_min(sample.min_regrow_s, record->header.regrow_s);
      if (record->header.channel == SW_EDIT_RESTORE) {
        unrestored *= 1 - weight;
        tint_transmittance *= 1 - weight;
        lay_transmittance *= 1 - weight;
        wetness_transmittance *= 1 - weight;
      } else if (record->header.channel == SW_EDIT_CUT && weight * unrestored > 0) {
        insert_cut(&cuts, get_texel(record, 1, index), weight * unrestored);
      } else if (record->header.channel == SW_EDIT_DENSITY) {
        *(record->constants[1] ? &values->planted : &values->removed) +=
            sw_max(weight * unrestored - values->planted - values->removed, 0);
      } else if (record->header.channel == SW_EDIT_TINT) {
        composite_under(record, index, weight, &tint_transmittance, sample.tint);
      } else if (record->header.channel == SW_EDIT_LAY) {
        composite_under(record, index, weight, &lay_transmittance, sample.lay);
      } else if (record->header.channel == SW_EDIT_WETNESS) {
        composite_under(record, index, weight, &wetness_transmittance, &sample.wetness);
      }
    }
  }
  resolve_cuts(&cuts, values);
  /* The density rules apply `removed` after `planted`, so that is a fraction of what is not removed. */
  values->removed = sw_min(values->removed, 1);
  if (values->planted > 0) values->planted = sw_saturate(values->planted / (1 - values->removed));
  return sample;
}
