#include "core/field/query.h"

#include "core/base/validation.h"
#include "core/environment/patterns.h"
#include "core/field/exclusion_query.h"
#include "core/field/surface_query.h"
#include "core/scene/coordinate_space.h"

static constexpr double MAX_LISTED_CELLS = 4e6;

SwPointSample sw_sample_unedited_point(SwardField *field, double x_m, double z_m) {
  if (field->query.surface) return sw_sample_top_floor(field, x_m, z_m);
  field->is_in_terrain_callback = true;
  const SwGroundSample ground = sw_sample_ground(field->query.terrain, x_m, z_m);
  field->is_in_terrain_callback = false;
  const SwFrameState *frame = &field->frame;
  SwardEnvironmentSample environment =
      sw_sample_base_environment(&field->noise, field->query.uniforms, x_m - frame->eye.x, z_m - frame->eye.z);
  environment.mask = ground.mask;
  if (!isnan(ground.altitude_m)) {
    environment.altitude_m = ground.altitude_m;
    environment.normal_y = ground.normal[1];
    environment.winter = sw_max(environment.winter, ground.winter);
  }
  return (SwPointSample){ground, environment, .position = {x_m, ground.altitude_m, z_m}};
}

SwPointSample sw_add_edits_to_sample(SwardField *field, SwPointSample sample) {
  sample.environment.edits = sw_sample_edits_at(&field->edits, sample.position).values;
  const SwardPatternUniforms *patterns = &field->query.uniforms->patterns;
  sample.environment.height_reduction = sward_get_painted_value(patterns->height_reduction, sample.ground.splat);
  if (patterns->flags & SWARD_HAS_ROWS) sample.row_gap = sw_get_row_gap(patterns, field->frame.eye, sample.position);
  sw_add_exclusions_to_sample(field, &sample);
  return sample;
}

static SwPointSample sample_point(SwardField *field, double x_m, double z_m) {
  return sw_add_edits_to_sample(field, sw_sample_unedited_point(field, x_m, z_m));
}

static SwardLocalDensity get_local_density(const SwardLayer *layer, const SwPointSample *sample) {
  if (isnan(sample->ground.altitude_m) || sample->has_no_candidates) return (SwardLocalDensity){};
  const SwardPlacementRules *rules = &layer->params.rules;
  float splat = 0, dry_splat = 0;
  for (int i = 0; i < 4; i++) {
    splat += sample->ground.splat[i] * rules->splat_selector[i];
    dry_splat += sample->ground.splat[i] * rules->dry_splat_selector[i];
  }
  SwardLocalDensity local = sward_compute_local_density(*rules, sample->environment, splat, dry_splat);
  local.density *= sw_get_exclusion_factor(layer, sample) * (1 - sample->row_gap * rules->interaction_weight);
  const bool is_cleared = sample->is_in_footprint && rules->interaction_weight >= 0.5f;
  if (is_cleared || sw_get_hole_fade(layer, sample) <= SWARD_MIN_FADE) local.density = 0;
  return local;
}

/* Totals for one square metre. */
typedef struct GrassTotals {
  float plant_count, height_sum_m;
  float max_full_density; /* of any one layer */
  float dominant_count;
  int32_t dominant_layer; /* the one with the most plants, or -1 */
} GrassTotals;

/* Sums the layers that are drawn next to the main camera, except props. */
static GrassTotals sum_grass_layers(const SwCompiledLook *look, const SwPointSample *sample) {
  GrassTotals totals = {.dominant_layer = -1};
  for (const SwardLayer *layer = look->layers; layer < look->layers + look->layer_count; layer++) {
    const SwardLodParams *lod = &layer->params.lod;
    if (layer->form == SWARD_FORM_PROPS || lod->start_distance_m > 1e-3f ||
        lod->draw_distance_m < SW_MIN_DRAW_DISTANCE_M)
      continue;
    const SwardLocalDensity local = get_local_density(layer, sample);
    const float full_density = 1 / (layer->spacing_m * layer->spacing_m * layer->max_density_scale);
    totals.plant_count += full_density * local.density;
    totals.height_sum_m += full_density * local.density * local.height_scale * layer->height_m;
    totals.max_full_density = sw_max(totals.max_full_density, full_density);
    if (full_density * local.density <= totals.dominant_count) continue;
    totals.dominant_count = full_density * local.density;
    totals.dominant_layer = (int32_t)(layer - look->layers);
  }
  return totals;
}

float sw_get_canopy_depth(const SwCompiledLook *look, const SwPointSample *sample) {
  const GrassTotals totals = sum_grass_layers(look, sample);
  return totals.height_sum_m / sw_max(totals.max_full_density, 1e-9f);
}

static SwardGrassAt summarize_sample(SwardField *field, SwPointSample sample) {
  sample.is_in_footprint = sw_is_in_prop_footprint(field, sample.position);
  const SwTrampleSample trample = sw_get_sample_trampling(field, &sample);
  const GrassTotals totals = sum_grass_layers(field->query.look, &sample);
  SwardWind wind = field->query.uniforms->wind.current;
  wind.flutter_rad = 0;
  const float bend_rad = sward_get_wind_bend(wind, sample.environment.gust, 0);
  float bend[2] = {wind.direction[0] * bend_rad, wind.direction[1] * bend_rad};
  sw_add_local_wind(&field->query.uniforms->patterns, field->frame.eye, sample.position,
                    sample.environment.fine_brightness_noise, bend);
  const float limit_scale = sward_get_bend_limit_scale(bend[0] * bend[0] + bend[1] * bend[1]);
  return (SwardGrassAt){.ground_m = sample.ground.altitude_m,
                        .height_m = totals.height_sum_m / sw_max(totals.plant_count, 1e-9f),
                        .density = totals.plant_count,
                        .wind_rad = {bend[0] * limit_scale, bend[1] * limit_scale},
                        .gust = sample.environment.gust,
                        .layer = totals.dominant_layer,
                        .trampled = trample.flatness,
                        .trample_mark = trample.discolouration};
}

SwardResult sward_grass_at(SwardField *field, double x_m, double z_m, SwardGrassAt *out_grass) {
  SwardResult result = SW_VALIDATE_CALL(field, out_grass);
  if (!result) result = sw_prepare_query(field);
  if (!result) result = sw_validate_point((SwardPoint){x_m, 0, z_m}, "(x_m, 0, z_m)", &field->error);
  if (result) return SW_FINISH_CALL(field, result);
  *out_grass = summarize_sample(field, sample_point(field, x_m, z_m));
  return SWARD_OK;
}

SwardResult sward_query_grass(SwardField *field, SwardPoint point, SwardGrassAt *out_grass) {
  SwardResult result = SW_VALIDATE_CALL(field, out_grass);
  if (result) return SW_FINISH_CALL(field, result);
  const SwardPoint position = sward_to_field(&field->settings.space, point);
  result = sw_validate_point(position, "point", &field->error);
  if (!result) result = sw_prepare_query(field);
  if (result) return SW_FINISH_CALL(field, result);
  const SwPointSample sample =
      field->query.surface ? sw_sample_floor(field, position) : sw_sample_unedited_point(field, position.x, position.z);
  *out_grass = summarize_sample(field, sw_add_edits_to_sample(field, sample));
  return SWARD_OK;
}

bool sw_evaluate_prop(const SwCompiledLook *look, uint32_t layer_index, SwardCell cell, const SwPointSample *sample,
                      SwardProp *out_prop) {
  const SwardLayer *layer = &look->layers[layer_index];
  const SwardLocalDensity local = get_local_density(layer, sample);
  const float fade =
      sward_get_density_fade(sward_get_normalized_rank(*layer, sward_get_rank(cell, 0, layer->seed), local)) *
      sw_get_hole_fade(layer, sample);
  if (fade <= SWARD_MIN_FADE) return false;
  const SwardPropPose pose = sward_compute_prop_pose(*layer, local, sward_get_shape_hash(cell, layer->seed),
                                                     sample->ground.normal[0], sample->ground.normal[2]);
  *out_prop = (SwardProp){.root = {sample->position.x, sample->position.y - layer->root_depth_m, sample->position.z},
                          .up = {pose.up_x, sqrtf(1 - pose.up_x * pose.up_x - pose.up_z * pose.up_z), pose.up_z},
                          .yaw_rad = pose.yaw_rad,
                          .height_m = pose.height_m * sward_get_fade_height_scale(fade),
                          .girth_m = pose.scale_xz * fade,
                          .footprint_m = layer->exclusion_radius * pose.scale_xz * fade,
                          .layer = layer_index};
  return true;
}

void sw_append_prop(const SwardField *field, SwPropList *list, SwardProp prop) {
  prop.root = sward_to_host(&field->settings.space, prop.root);
  sw_rotate_to_host(&field->settings.space, prop.up);
  if (list->count < list->capacity) list->props[list->count] = prop;
  list->count++;
}

bool sw_find_prop_in_cell(SwardField *field, uint32_t layer_index, int64_t x, int64_t z, SwardRect area,
                          SwardProp *out_prop) {
  const SwardLayer *layer = &field->query.look->layers[layer_index];
  const SwardCell cell = {(uint32_t)x + SW_CELL_BIAS, (uint32_t)z + SW_CELL_BIAS};
  const uint32_t position_hash = sward_get_position_hash(cell, layer->seed);
  const double x_m = ((double)x + (position_hash & 0xffffu) / 65535.0) * layer->spacing_m;
  const double z_m = ((double)z + (position_hash >> 16u) / 65535.0) * layer->spacing_m;
  if (x_m < area.min_x_m || x_m >= area.max_x_m || z_m < area.min_z_m || z_m >= area.max_z_m) return false;
  const SwPointSample sample = sample_point(field, x_m, z_m);
  return sw_evaluate_prop(field->query.look, layer_index, cell, &sample, out_prop);
}

/* Returns the spacing of a layer if it is selected by `layer_mask` and has props, and otherwise 0. */
static double get_listed_spacing(const SwCompiledLook *look, uint32_t layer_mask, uint32_t layer_index) {
  const SwardLayer *layer = &look->layers[layer_index];
  const bool has_props = layer->form == SWARD_FORM_PROPS && layer->params.lod.draw_distance_m >= SW_MIN_DRAW_DISTANCE_M;
  return has_props && (layer_mask & (1u << layer_index)) ? layer->spacing_m : 0;
}

static SwardResult validate_prop_area(const SwQueryScene *scene, SwardRect area, uint32_t layer_mask,
                                      SwardMessage *out_error) {
  const SwCompiledLook *look = scene->look;
  SwardResult result = sw_validate_point((SwardPoint){area.min_x_m, 0, area.min_z_m}, "area's minimum", out_error);
  if (!result) result = sw_validate_point((SwardPoint){area.max_x_m, 0, area.max_z_m}, "area's maximum", out_error);
  if (!result) result = sw_validate_rect(area, "area", out_error);
  if (result) return result;
  double cell_count = 0;
  for (uint32_t i = 0; i < look->layer_count; i++) {
    const double spacing_m = get_listed_spacing(look, layer_mask, i);
    if (spacing_m > 0 && scene->surface)
      cell_count += sw_estimate_surface_candidates(scene->surface, &look->layers[i], area);
    else if (spacing_m > 0)
      cell_count += ((area.max_x_m - area.min_x_m) / spacing_m + 2) * ((area.max_z_m - area.min_z_m) / spacing_m + 2);
  }
  if (cell_count <= MAX_LISTED_CELLS) return SWARD_OK;
  return sw_set_error(out_error, SWARD_ERROR_LIMIT, "area could contain %.0f props, and the limit is %.0f", cell_count,
                      MAX_LISTED_CELLS);
}

SwardResult sward_list_props(SwardField *field, SwardRect area, uint32_t layers, SwardProp *out_props,
                             uint32_t capacity, uint32_t *out_count) {
  SwardResult result = SW_VALIDATE_CALL(field, out_count);
  if (!result && capacity) result = SW_VALIDATE_CALL(field, out_props);
  if (!result) result = sw_prepare_query(field);
  if (!result) result = validate_prop_area(&field->query, area, layers, &field->error);
  if (result) return SW_FINISH_CALL(field, result);
  SwPropList list = {.props = out_props, .capacity = capacity};
  for (uint32_t i = 0; i < field->query.look->layer_count; i++) {
    const double spacing_m = get_listed_spacing(field->query.look, layers, i);
    if (spacing_m == 0) continue;
    if (field->query.surface) {
      sw_list_surface_props(field, i, area, &list);
      continue;
    }
    for (int64_t z = (int64_t)floor(area.min_z_m / spacing_m); (double)z * spacing_m < area.max_z_m; z++) {
      for (int64_t x = (int64_t)floor(area.min_x_m / spacing_m); (double)x * spacing_m < area.max_x_m; x++) {
        SwardProp prop;
        if (sw_find_prop_in_cell(field, i, x, z, area, &prop)) sw_append_prop(field, &list, prop);
      }
    }
  }
  *out_count = list.count;
  return SWARD_OK;
}
