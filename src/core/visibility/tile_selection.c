/* A traversal bounds the instances of each tile. That bound is cheap, and two to ten times too high, so it decides
 * nothing but that a view fits its budget. Otherwise the tiles are sampled, and their estimate decides the thinning. */
#include "core/visibility/tile_selection.h"

#include "core/visibility/instance_estimate.h"
#include "core/visibility/surface_traversal.h"
#include "core/visibility/terrain_traversal.h"

/* A layer's capacity is its bound times the scale plus the bias, which covers the randomness of ranks. */
static constexpr float CAPACITY_SCALE = 1.02f;
static constexpr float CAPACITY_BIAS = 128;

/* In a sampled view, a layer's capacity is also limited to its estimate times the scale, plus this many standard
 * deviations and this many samples' worth of instances. The scale covers the blending of clipmap levels. */
static constexpr float ESTIMATE_SCALE = 1.1f;
static constexpr float ESTIMATE_DEVIATIONS = 5;
static constexpr float ESTIMATE_MARGIN_SAMPLES = 16;

/* A view's capacity is at most this many budgets, and at most what fits 4096 rows of instances and motion data. */
static constexpr float MAX_CAPACITY_BUDGETS = 4;
static constexpr float MAX_CAPACITY = 2700000;

/* The tiles that are sampled are at most one for this many instances of the budget, or MIN_TILE_CAPACITY. */
static constexpr float INSTANCES_PER_TILE = 100;
static constexpr float MIN_TILE_CAPACITY = 2048;

static void begin_layer(SwTraversal *traversal, float budget_fraction) {
  const SwTileQuery *query = traversal->query;
  const SwardLayer *layer = traversal->layer = &query->look->layers[traversal->layer_index];
  const bool may_have_snow = query->frame->season.winter > 0 || (query->terrain->map_flags & SWARD_MAP_WINTER);
  traversal->budget_fraction = sw_min(budget_fraction * layer->budget_priority, 1);
  traversal->max_caster_fraction = sward_get_max_caster_fraction(layer->width_m, query->shadow_texel_m);
  traversal->max_density_fraction = sw_max(may_have_snow ? 1 : 0, 1 / layer->max_density_scale);
  traversal->max_height_m = layer->max_height_m * (1 + layer->params.rules.growth_height_variation);
  traversal->draw_distance_m =
      sw_min(layer->params.lod.draw_distance_m, query->shadow_texel_m > 0 ? layer->shadow_distance_m : INFINITY);
}

static void traverse_layer(SwTraversal *traversal, float budget_fraction) {
  begin_layer(traversal, budget_fraction);
  if (traversal->draw_distance_m >= SW_MIN_DRAW_DISTANCE_M)
    (traversal->query->surface ? sw_traverse_surface : sw_traverse_terrain)(traversal);
}

/* An instance may have any LOD up to the finest that its tile allows. This also resets the estimates. */
static void write_lod_bounds(SwTraversal *traversal, uint32_t out_bounds[SWARD_LOD_COUNT]) {
  float estimate = 0;
  for (uint32_t lod = SWARD_LOD_COUNT; lod-- > 0;) {
    estimate += traversal->lod_estimates[lod];
    traversal->lod_estimates[lod] = 0;
    out_bounds[lod] =
        estimate > 0 ? (uint32_t)(estimate * CAPACITY_SCALE + sw_min(CAPACITY_BIAS, 4 + 4 * sqrtf(estimate))) : 0;
  }
}

/* Returns a bound on the cost of the view at its `budget_fraction`, in instances, or infinity if there are too many
 * tiles. */
static float traverse_layers(const SwTileQuery *query, uint32_t tile_capacity, SwardTile *out_tiles,
                             SwardViewUniforms *view) {
  SwTraversal traversal = {.query = query, .tiles = out_tiles, .tile_capacity = tile_capacity};
  uint32_t total_capacity = 0;
  for (; traversal.layer_index < SWARD_MAX_LAYERS; traversal.layer_index++) {
    SwardLayerRange *range = &view->layer_ranges[traversal.layer_index];
    *range = (SwardLayerRange){.first_tile = traversal.tile_count, .first_instance = total_capacity};
    traversal.instance_estimate = 0;
    if (traversal.layer_index < query->look->layer_count) traverse_layer(&traversal, view->budget_fraction);
    range->tile_count = traversal.tile_count - range->first_tile;
    if (range->tile_count)
      range->instance_capacity = (uint32_t)(traversal.instance_estimate * CAPACITY_SCALE + CAPACITY_BIAS);
    total_capacity += range->instance_capacity;
    if (query->out_lod_bounds) write_lod_bounds(&traversal, query->out_lod_bounds->layers[traversal.layer_index]);
  }
  return traversal.has_overflowed
             ? INFINITY
             : (float)total_capacity + traversal.prop_triangle_estimate / SW_TRIANGLES_PER_INSTANCE;
}

/* Returns the budget fraction at which the expected cost fits the budget. */
static float estimate_layers(const SwTileQuery *query, SwardTile *tiles, const SwardViewUniforms *view,
                             SwInstanceEstimate out_estimates[SWARD_MAX_LAYERS]) {
  SwTraversal traversal = {.query = query, .tiles = tiles};
  SwHorizonEstimate horizon = {};
  SwCostCurve total_cost = {};
  for (uint32_t i = 0; i < query->look->layer_count; i++) {
    traversal.layer_index = i;
    begin_layer(&traversal, 1);
    out_estimates[i] = sw_estimate_instances(&traversal, view, &view->layer_ranges[i], &horizon);
    for (uint32_t knot = 0; knot < SW_COST_CURVE_KNOTS; knot++)
      total_cost.knots[knot] += out_estimates[i].cost.knots[knot];
  }
  return sw_invert_cost_curve(&total_cost, query->look->instance_budget);
}

/* Reduces each layer's range from its bound to what its estimate requires, and returns the total capacity. */
static uint32_t fit_ranges_to_estimates(const SwTileQuery *query, const SwInstanceEstimate estimates[SWARD_MAX_LAYERS],
                                        SwardViewUniforms *view) {
  uint32_t total_capacity = 0;
  for (uint32_t i = 0; i < SWARD_MAX_LAYERS; i++) {
    SwardLayerRange *range = &view->layer_ranges[i];
    if (estimates[i].sample_count) {
      const float mean = sw_evaluate_cost_curve(&estimates[i].max_instances, view->budget_fraction);
      const float bound = (float)range->instance_capacity, sample_weight = bound / (float)estimates[i].sample_count;
      const float capacity = ESTIMATE_SCALE * mean + ESTIMATE_DEVIATIONS * sqrtf(mean * (sample_weight + 1)) +
                             ESTIMATE_MARGIN_SAMPLES * sample_weight + CAPACITY_BIAS;
      range->instance_capacity = (uint32_t)sw_min(bound, capacity);
    }
    for (uint32_t lod = 0; query->out_lod_bounds && lod < SWARD_LOD_COUNT; lod++) {
      uint32_t *bound = &query->out_lod_bounds->layers[i][lod];
      if (*bound > range->instance_capacity) *bound = range->instance_capacity;
    }
    range->first_instance = total_capacity;
    total_capacity += range->instance_capacity;
  }
  return total_capacity;
}

uint32_t sw_get_max_instance_capacity(const SwCompiledLook *look) {
  return (uint32_t)sw_max(sw_min(MAX_CAPACITY_BUDGETS * look->instance_budget, MAX_CAPACITY), look->instance_budget);
}

void sw_select_tiles(const SwTileQuery *query, SwardTile out_tiles[SW_MAX_TILES], SwardViewUniforms *view) {
  const float budget = query->look->instance_budget;
  const uint32_t max_sampled_tiles = (uint32_t)sw_clamp(budget / INSTANCES_PER_TILE, MIN_TILE_CAPACITY, SW_MAX_TILES);
  view->budget_fraction = 1;
  float max_cost = traverse_layers(query, max_sampled_tiles, out_tiles, view);
  if (max_cost <= budget) return;
  /* A lower fraction covers the same ground with larger tiles. */
  while (isinf(max_cost)) {
    view->budget_fraction /= 4;
    max_cost = traverse_layers(query, max_sampled_tiles, out_tiles, view);
  }
  SwInstanceEstimate estimates[SWARD_MAX_LAYERS] = {};
  float fraction = estimate_layers(query, out_tiles, view, estimates);
  /* This repeats only if the tiles or the capacity reach their limits, when nearly all of a view's ground is empty. */
  for (const float max_capacity = (float)sw_get_max_instance_capacity(query->look);;) {
    if (fraction != view->budget_fraction) {
      view->budget_fraction = fraction;
      max_cost = traverse_layers(query, SW_MAX_TILES, out_tiles, view);
    }
    const float capacity = isinf(max_cost) ? INFINITY : (float)fit_ranges_to_estimates(query, estimates, view);
    if (capacity <= max_capacity) return;
    fraction *= isinf(capacity) ? 0.8f : 0.99f * max_capacity / capacity;
  }
}
