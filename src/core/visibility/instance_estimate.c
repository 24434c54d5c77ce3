#include "core/visibility/instance_estimate.h"

#include "core/visibility/tile_sample.h"

#include <string.h>

/* The samples in each tile. A small budget has few tiles, and so has a layer whose grid is sparse. */
static constexpr uint32_t SAMPLES_PER_TILE = 2;
static constexpr float SMALL_BUDGET = 250000;
static constexpr uint32_t SMALL_BUDGET_SAMPLES_PER_TILE = 4;
static constexpr float SPARSE_SPACING_M = 0.25f;
static constexpr uint32_t SPARSE_SAMPLES_PER_TILE = 16;

/* Limits how far a plant on a wall reaches along it, as a multiple of its width. */
static constexpr float MIN_NORMAL_Y = 0.1f;

static constexpr float GOLDEN_RATIO_CONJUGATE = 0.618034f;

/* The highest normalised rank that is drawn, over the keep fraction. The most faded instances are culled. */
static constexpr float DRAWN_RANK_SCALE = SWARD_FADE_MARGIN * (1 - SWARD_MIN_FADE * (1 - SWARD_FADE_START));

static uint32_t get_samples_per_tile(const SwTraversal *traversal) {
  if (traversal->layer->spacing_m >= SPARSE_SPACING_M) return SPARSE_SAMPLES_PER_TILE;
  return traversal->query->look->instance_budget < SMALL_BUDGET ? SMALL_BUDGET_SAMPLES_PER_TILE : SAMPLES_PER_TILE;
}

/* Returns how far `position` is outside the view's side planes, which are zero if the GPU culls only tiles. */
static float get_distance_outside_view(const SwardViewUniforms *view, const float position[3]) {
  float planes[4][4], distance_m = 0;
  memcpy(planes, view->planes, sizeof planes);
  for (int i = 0; i < 4; i++) {
    const float *plane = planes[i];
    distance_m =
        sw_max(distance_m, -(plane[0] * position[0] + plane[1] * position[1] + plane[2] * position[2] + plane[3]));
  }
  return distance_m;
}

/* Adds `plant_count` existing plants, of which `keep_fraction` are kept at a budget fraction of 1. */
static void add_to_curve(SwCostCurve *curve, const SwardLayer *layer, float plant_count, float keep_fraction) {
  for (uint32_t i = 0; i < SW_COST_CURVE_KNOTS; i++) {
    const float layer_fraction = sw_min(layer->budget_priority / (float)(1u << i), 1);
    curve->knots[i] += plant_count * sw_min(keep_fraction * DRAWN_RANK_SCALE * layer_fraction, 1);
  }
}

/* Returns what one instance costs of the budget, where it is `height_px` tall. */
static float get_instance_cost(const SwardLayer *layer, float height_px) {
  if (layer->form != SWARD_FORM_PROPS) return 1;
  uint32_t lod = 0;
  while (lod + 1 < SWARD_LOD_COUNT && height_px >= layer->lod_thresholds_px[lod]) lod++;
  return 1 + (float)layer->triangle_counts[lod] / SW_TRIANGLES_PER_INSTANCE;
}

/* Applies the tests of the cull pass to a sample, in order of their cost. */
static void add_sample(const SwTraversal *traversal, const SwardViewUniforms *view, const SwTileSample *sample,
                       float cell_count, SwHorizonEstimate *horizon, SwInstanceEstimate *estimate) {
  const SwTileQuery *query = traversal->query;
  const SwardLayer *layer = traversal->layer;
  const float width_m = layer->width_m * (1 + layer->width_jitter) / sw_max(sample->ground.normal_y, MIN_NORMAL_Y);
  const float outside_m = get_distance_outside_view(view, sample->position);
  if (outside_m >= traversal->max_height_m + width_m * layer->params.lod.max_width_scale) return;
  const SwardDecimation decimation = sw_compute_view_decimation(traversal, sample->view, 1);
  if (decimation.keep_fraction <= 0) return;
  if (query->receiver_frustum &&
      sw_test_root_box(traversal, sample->position, (float[3]){}, sample->view.min_range_m) == SW_OUTSIDE)
    return;

  SwardEnvironmentSample environment = sw_get_tile_sample_environment(query, sample);
  float splat = 0;
  for (int i = 0; i < 4; i++) splat += sample->ground.splat[i] * layer->params.rules.splat_selector[i];
  const SwardLocalDensity local = sward_compute_local_density(layer->params.rules, environment, splat, 0);
  float max_density = local.density;
  if (environment.edits.removed + environment.edits.cut > 0) {
    environment.edits.removed = environment.edits.cut = 0;
    max_density = sward_compute_local_density(layer->params.rules, environment, splat, 0).density;
  }
  const float plant_count = cell_count / layer->max_density_scale;
  add_to_curve(&estimate->max_instances, layer, plant_count * max_density, decimation.keep_fraction);

  const float height_m = layer->max_height_m * local.height_scale;
  if (local.density <= 0 || outside_m >= height_m + width_m * decimation.width_scale) return;
  if (sw_is_below_horizon(horizon, query, view, sample->position, height_m)) return;
  const float pixel_m = sw_max(sw_get_pixel_size(traversal, sample->view.min_range_m), 0.3f * query->shadow_texel_m);
  const float cost = get_instance_cost(layer, layer->height_m * local.height_scale / pixel_m);
  add_to_curve(&estimate->cost, layer, plant_count * local.density * cost, decimation.keep_fraction);
}

SwInstanceEstimate sw_estimate_instances(const SwTraversal *traversal, const SwardViewUniforms *view,
                                         const SwardLayerRange *range, SwHorizonEstimate *horizon) {
  const uint32_t sample_count = get_samples_per_tile(traversal);
  SwInstanceEstimate estimate = {.sample_count = sample_count * range->tile_count};
  for (uint32_t tile_index = range->first_tile; tile_index < range->first_tile + range->tile_count; tile_index++) {
    const SwardTile *tile = &traversal->tiles[tile_index];
    /* A randomly shifted lattice, which is stratified and has no bias. */
    const uint32_t hash = sward_hash_2d(tile->origin[0], tile->origin[1], traversal->layer->seed + tile->level);
    for (uint32_t i = 0; i < sample_count; i++) {
      const float v = sward_get_random(hash, 1) + (float)i * GOLDEN_RATIO_CONJUGATE;
      const float uv[2] = {((float)i + sward_get_random(hash, 0)) / (float)sample_count, v - (float)(uint32_t)v};
      SwTileSample sample;
      if (sw_sample_tile(traversal->query, view, tile, uv, &sample))
        add_sample(traversal, view, &sample, sample.tile_cell_count / (float)sample_count, horizon, &estimate);
    }
  }
  return estimate;
}

/* The curve is linear between knots, and from the last knot to 0. */
static float get_knot(const SwCostCurve *curve, uint32_t index) {
  return index < SW_COST_CURVE_KNOTS ? curve->knots[index] : 0;
}
static float get_knot_fraction(uint32_t index) { return index < SW_COST_CURVE_KNOTS ? 1 / (float)(1u << index) : 0; }

float sw_evaluate_cost_curve(const SwCostCurve *curve, float fraction) {
  uint32_t i = 1;
  while (get_knot_fraction(i) > fraction) i++;
  return sw_mix(get_knot(curve, i), get_knot(curve, i - 1),
                (fraction - get_knot_fraction(i)) / (get_knot_fraction(i - 1) - get_knot_fraction(i)));
}

float sw_invert_cost_curve(const SwCostCurve *curve, float limit) {
  uint32_t i = 0;
  while (get_knot(curve, i) > limit) i++;
  if (i == 0) return 1;
  return sw_mix(get_knot_fraction(i), get_knot_fraction(i - 1),
                (limit - get_knot(curve, i)) / (get_knot(curve, i - 1) - get_knot(curve, i)));
}
