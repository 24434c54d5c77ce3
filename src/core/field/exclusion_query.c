#include "core/field/exclusion_query.h"

#include "core/base/rect.h"
#include "core/base/vector.h"
#include "core/field/holes.h"
#include "core/field/surface_query.h"
#include "core/surface/search.h"

void sw_add_exclusions_to_sample(const SwardField *field, SwPointSample *sample) {
  const SwardPoint position = sample->position;
  if (isnan(position.y)) return;
  const SwardSurface *surface = field->query.surface;
  sample->excluded_depth_m =
      SWARD_EXCLUSION_FADE_M -
      sw_get_exclusion_distance(&field->exclusions, position, surface != nullptr, SWARD_EXCLUSION_FADE_M);
  sample->hole_count = 0;
  const SwCompiledLook *look = field->query.look;
  float margin_m = 0;
  for (uint32_t i = 0; i < look->layer_count && field->settings.hole_count; i++)
    margin_m = sw_max(margin_m, sward_get_hole_margin(look->layers[i]));
  for (const SwardHole *hole = field->settings.holes; hole < field->settings.holes + field->settings.hole_count;
       hole++) {
    const double reach_m = (double)hole->half_x_m + hole->half_z_m + 2 * margin_m;
    if (fabs(hole->centre.x - position.x) < reach_m && fabs(hole->centre.z - position.z) < reach_m)
      sample->holes[sample->hole_count++] = sw_compute_hole_box(hole, surface, position);
  }
}

float sw_get_exclusion_factor(const SwardLayer *layer, const SwPointSample *sample) {
  return sward_get_exclusion_factor(SWARD_EXCLUSION_FADE_M - sample->excluded_depth_m, layer->form);
}

float sw_get_hole_fade(const SwardLayer *layer, const SwPointSample *sample) {
  float fade = 1;
  for (uint32_t i = 0; i < sample->hole_count; i++)
    fade = sw_min(fade, sward_get_hole_fade(sample->holes[i], *layer, 0, 0, 0));
  return fade;
}

/* Searches the four nearest cells, as the cull pass does. */
static bool is_in_terrain_footprint(SwardField *field, uint32_t layer_index, SwardPoint position, float max_radius_m) {
  const double spacing_m = field->query.look->layers[layer_index].spacing_m;
  const int64_t first_x = (int64_t)floor(position.x / spacing_m - 0.5),
                first_z = (int64_t)floor(position.z / spacing_m - 0.5);
  const SwardRect area = sw_pad_rect((SwardRect){position.x, position.z, position.x, position.z}, max_radius_m);
  for (int64_t corner = 0; corner < 4; corner++) {
    SwardProp prop;
    if (sw_find_prop_in_cell(field, layer_index, first_x + corner % 2, first_z + corner / 2, area, &prop) &&
        hypot(prop.root.x - position.x, prop.root.z - position.z) < prop.footprint_m)
      return true;
  }
  return false;
}

typedef struct FootprintSearch {
  SwardField *field;
  uint32_t layer_index;
  float position[3]; /* relative to the surface's origin */
  SwBox box;
} FootprintSearch;

static bool test_search_overlap(void *user, const SwBox *box) {
  return sw_test_box_overlap(&((const FootprintSearch *)user)->box, box);
}

static bool is_outside_footprint(void *user, const SwSurfaceCandidate *candidate) {
  const FootprintSearch *search = user;
  SwardField *field = search->field;
  const SwSurfacePoint point = sw_evaluate_surface_point(field->query.surface, candidate->location);
  const SwPointSample sample = sw_add_edits_to_sample(field, sw_sample_surface_point(field, &point));
  float offset[3];
  sw_vec_subtract(offset, candidate->position, search->position);
  SwardProp prop;
  return !sw_evaluate_prop(field->query.look, search->layer_index, candidate->cell, &sample, &prop) ||
         sw_length(offset) >= prop.footprint_m;
}

static bool is_in_surface_footprint(SwardField *field, uint32_t layer_index, SwardPoint position, float max_radius_m) {
  const SwardSurface *surface = field->query.surface;
  const SwardLayer *layer = &field->query.look->layers[layer_index];
  FootprintSearch search = {.field = field,
                            .layer_index = layer_index,
                            .position = {(float)(position.x - surface->origin.x),
                                         (float)(position.y - surface->origin.y),
                                         (float)(position.z - surface->origin.z)}};
  for (int axis = 0; axis < 3; axis++) {
    search.box.min[axis] = search.position[axis] - max_radius_m;
    search.box.max[axis] = search.position[axis] + max_radius_m;
  }
  return !sw_visit_surface_candidates(surface, layer->area_units_per_cell, layer->seed,
                                      &(SwCandidateVisitor){test_search_overlap, is_outside_footprint, &search});
}

bool sw_is_in_prop_footprint(SwardField *field, SwardPoint position) {
  const SwCompiledLook *look = field->query.look;
  for (uint32_t i = 0; i < look->layer_count && !isnan(position.y); i++) {
    const SwardLayer *layer = &look->layers[i];
    if (layer->exclusion_radius == 0 || layer->params.lod.draw_distance_m < SW_MIN_DRAW_DISTANCE_M) continue;
    const float max_radius_m = sward_get_max_footprint_radius(*layer);
    if ((field->query.surface ? is_in_surface_footprint : is_in_terrain_footprint)(field, i, position, max_radius_m))
      return true;
  }
  return false;
}

SwTrampleSample sw_get_sample_trampling(const SwardField *field, const SwPointSample *sample) {
  if (isnan(sample->position.y)) return (SwTrampleSample){};
  return sw_sample_trampling(&field->trample.tiles, &field->sparse_map, sample->position, sample->up_y,
                             field->query.look->trample.max_height_m, field->query.surface != nullptr);
}
