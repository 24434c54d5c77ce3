#include "core/field/cut_volume.h"

#include "core/field/exclusion_query.h"
#include "core/field/surface_query.h"

/* A larger edit is measured on a coarser, jittered grid. */
static constexpr uint32_t MAX_SAMPLES = 1u << 15;

typedef struct Measurement {
  SwardField *field;
  const SwEditBrush *brush;
  SwardEditValues previous, current; /* at the current sample */
  double min_y_m, max_y_m;           /* of the staged bands */
  double depth_sum_m;
} Measurement;

/* Reads the edits at `position`, and returns whether the batch changes them. */
static bool read_change(Measurement *measurement, SwardPoint position) {
  const SwardEditValues a = sw_sample_edits_at(&measurement->field->edits, position).values,
                        b = sw_sample_pending_edits_at(&measurement->field->edits, position).values;
  measurement->previous = a;
  measurement->current = b;
  return a.cut != b.cut || a.cut_height_m != b.cut_height_m || a.removed != b.removed || a.planted != b.planted;
}

static void add_lost_depth(Measurement *measurement, SwPointSample sample) {
  const SwCompiledLook *look = measurement->field->query.look;
  sw_add_exclusions_to_sample(measurement->field, &sample);
  sample.environment.edits = measurement->previous;
  const float previous_depth_m = sw_get_canopy_depth(look, &sample);
  sample.environment.edits = measurement->current;
  measurement->depth_sum_m += sw_max(previous_depth_m - sw_get_canopy_depth(look, &sample), 0);
}

static double measure_on_terrain(Measurement *measurement, const SwEditBatch *batch) {
  uint32_t stride = 1;
  while (stride < SW_EDIT_TEXELS && batch->staged_count * SW_EDIT_AREA > MAX_SAMPLES * stride * stride) stride *= 2;
  for (const SwEditTile *tile = batch->first_staged; tile; tile = tile->next_staged) {
    for (uint32_t row = 0; row < SW_EDIT_TEXELS; row += stride) {
      for (uint32_t column = 0; column < SW_EDIT_TEXELS; column += stride) {
        const uint32_t hash = sward_hash_2d((uint32_t)tile->x, (uint32_t)tile->z, row * SW_EDIT_TEXELS + column);
        const double x_m = tile->x * SW_EDIT_TILE_M + (column + hash % stride) * SW_EDIT_STEP_M,
                     z_m = tile->z * SW_EDIT_TILE_M + (row + (hash >> 16u) % stride) * SW_EDIT_STEP_M;
        if (read_change(measurement, (SwardPoint){x_m, 0, z_m}))
          add_lost_depth(measurement, sw_sample_unedited_point(measurement->field, x_m, z_m));
      }
    }
  }
  return measurement->depth_sum_m * stride * stride * SW_EDIT_STEP_M * SW_EDIT_STEP_M;
}

static bool test_brush_overlap(void *user, const SwBox *box) {
  const Measurement *measurement = user;
  const SwardPoint *origin = &measurement->field->query.surface->origin;
  if (origin->y + box->min[1] > measurement->max_y_m || origin->y + box->max[1] < measurement->min_y_m) return false;
  const SwardPoint centre = {origin->x + (box->min[0] + box->max[0]) / 2, NAN,
                             origin->z + (box->min[2] + box->max[2]) / 2};
  const float radius_m = hypotf(box->max[0] - box->min[0], box->max[2] - box->min[2]) / 2 + 2 * (float)SW_EDIT_STEP_M;
  return sw_get_brush_distance(measurement->brush, centre, 2 * radius_m) <= radius_m;
}

static bool add_candidate(void *user, const SwSurfaceCandidate *candidate) {
  Measurement *measurement = user;
  const SwardSurface *surface = measurement->field->query.surface;
  const float *offset = candidate->position;
  if (!read_change(measurement, (SwardPoint){surface->origin.x + offset[0], surface->origin.y + offset[1],
                                             surface->origin.z + offset[2]}))
    return true;
  const SwSurfacePoint point = sw_evaluate_surface_point(surface, candidate->location);
  add_lost_depth(measurement, sw_sample_surface_point(measurement->field, &point));
  return true;
}

/* Samples the surface evenly by area, so that walls count in full. */
static double measure_on_surface(Measurement *measurement, const SwEditBatch *batch) {
  double band_count = 0;
  for (const SwEditTile *tile = batch->first_staged; tile; tile = tile->next_staged) {
    for (uint32_t i = 0; i < tile->staged_list.count; i++) band_count += tile->staged_list.records[i]->is_staged;
  }
  measurement->min_y_m = (batch->min_band - 1.0) * SWARD_EDIT_BAND_M;
  measurement->max_y_m = (batch->max_band + 1.0) * SWARD_EDIT_BAND_M;
  const SwardSurface *surface = measurement->field->query.surface;
  const double area_m2 = SW_EDIT_TILE_M * fmax(batch->staged_count * SW_EDIT_TILE_M, band_count * SWARD_EDIT_BAND_M);
  const double cell_m2 = fmax(area_m2 / MAX_SAMPLES, SW_EDIT_STEP_M * SW_EDIT_STEP_M / 4);
  const uint32_t units_per_cell = (uint32_t)fmin(ceil(cell_m2 / surface->area_unit_m2), 1u << 30);
  sw_visit_surface_candidates(surface, units_per_cell, 0,
                              &(SwCandidateVisitor){test_brush_overlap, add_candidate, measurement});
  return measurement->depth_sum_m * units_per_cell * surface->area_unit_m2;
}

double sw_measure_cut_volume(SwardField *field, const SwEditBatch *batch, const SwEditBrush *brush) {
  Measurement measurement = {.field = field, .brush = brush};
  if (batch->staged_count == 0) return 0;
  return field->query.surface ? measure_on_surface(&measurement, batch) : measure_on_terrain(&measurement, batch);
}
