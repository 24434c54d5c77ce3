/* The state and tests that the terrain and surface traversals share. Each finds one layer's tiles, from near to far. */
#ifndef SWARD_CORE_VISIBILITY_TRAVERSAL_H
#define SWARD_CORE_VISIBILITY_TRAVERSAL_H

#include "core/visibility/tile_query.h"

static constexpr uint32_t SW_TOP_TILE_LEVEL = SWARD_TOP_LEVEL - 1;

/* Covers the differences in rounding between the CPU and the GPU. */
static constexpr float SW_ROUNDING_MARGIN = 1.001f;

typedef struct SwTraversal {
  const SwTileQuery *query;
  /* The current layer. */
  const SwardLayer *layer;
  uint32_t layer_index;
  float budget_fraction, max_caster_fraction;
  float max_density_fraction; /* of the layer's grid */
  float draw_distance_m, max_height_m;
  /* The output, as upper bounds. `instance_estimate` is for the current layer, and the rest for all layers so far. */
  SwardTile *tiles;
  uint32_t tile_count, tile_capacity;
  float instance_estimate, prop_triangle_estimate;
  float lod_estimates[SWARD_LOD_COUNT]; /* the current layer's instances, by the finest LOD that they can have */
  bool has_overflowed;
} SwTraversal;

/* Bounds on how the main camera sees a region of ground. */
typedef struct SwViewBounds {
  float min_range_m; /* from the eye */
  float max_sin_view_elevation;
  float min_distance_m, max_distance_m; /* as draw distances are measured */
} SwViewBounds;

/* Tests the instances rooted in a box against the view. No part of the box is farther than `max_range_m` from the eye.
 */
SwFrustumTest sw_test_root_box(const SwTraversal *traversal, const float centre[3], const float half_extent[3],
                               float max_range_m);

static inline float sw_get_pixel_size(const SwTraversal *traversal, float range_m) {
  const SwardMainCamera *camera = &traversal->query->frame->camera;
  return camera->pixel_m + range_m * camera->pixel_slope;
}

/* Returns the decimation in a region. Its `keep_fraction` is an upper bound, which includes the distance fades. */
static inline SwardDecimation sw_compute_view_decimation(const SwTraversal *traversal, SwViewBounds bounds,
                                                         float budget_fraction) {
  const SwardLodParams *lod = &traversal->layer->params.lod;
  const float pixel_m = sw_get_pixel_size(traversal, sw_max(bounds.min_range_m, 1e-4f));
  SwardDecimation decimation = sward_compute_decimation(*lod, pixel_m, bounds.max_sin_view_elevation,
                                                        traversal->max_caster_fraction, budget_fraction);
  decimation.keep_fraction =
      sward_apply_distance_fade(*lod, decimation.keep_fraction, bounds.min_distance_m, bounds.max_distance_m);
  if (traversal->query->shadow_texel_m > 0)
    decimation.keep_fraction *=
        sward_get_distance_fade(traversal->layer->shadow_distance_m, lod->fade_fraction, bounds.min_distance_m);
  return decimation;
}

/* Returns an upper bound on the rank of the instances that are drawn in a region, if it has the full density. */
static inline float sw_get_max_rank(const SwTraversal *traversal, SwViewBounds bounds) {
  const float keep_fraction = sw_compute_view_decimation(traversal, bounds, traversal->budget_fraction).keep_fraction;
  return sw_min(keep_fraction * SWARD_FADE_MARGIN * SW_ROUNDING_MARGIN, 1) * traversal->max_density_fraction;
}

/* Returns whether the nodes of `level` represent every candidate whose rank is below `max_rank`. */
static inline bool sw_level_contains_rank(uint32_t level, float max_rank) {
  return level == 0 || max_rank * (float)(1u << (2 * level)) <= 1;
}

/* Returns whether sw_add_to_estimate() needs the view bounds of its instances. */
static inline bool sw_needs_lod_estimates(const SwTraversal *traversal) {
  return traversal->layer->form == SWARD_FORM_PROPS || traversal->query->out_lod_bounds;
}

/* Adds an upper bound on a region's instances, at the finest LOD that they can have within `bounds`. */
static inline void sw_add_to_estimate(SwTraversal *traversal, float instance_count, SwViewBounds bounds) {
  const SwardLayer *layer = traversal->layer;
  traversal->instance_estimate += instance_count;
  if (!sw_needs_lod_estimates(traversal)) return;
  const float pixel_m = sw_get_pixel_size(traversal, bounds.min_range_m);
  const float height_m = SW_ROUNDING_MARGIN * layer->height_m * (1 + layer->params.rules.growth_height_variation) *
                         sward_get_grazing_lod_scale(bounds.max_sin_view_elevation, layer->grazing_lod_scale);
  uint32_t lod = 0;
  while (lod + 1 < SWARD_LOD_COUNT && height_m >= layer->lod_thresholds_px[lod] * pixel_m) lod++;
  traversal->lod_estimates[lod] += instance_count;
  if (layer->form == SWARD_FORM_PROPS)
    traversal->prop_triangle_estimate += instance_count * (float)layer->triangle_counts[lod];
}

static inline void sw_append_tile(SwTraversal *traversal, SwardTile tile) {
  traversal->has_overflowed |= traversal->tile_count == traversal->tile_capacity;
  if (!traversal->has_overflowed) traversal->tiles[traversal->tile_count++] = tile;
}

#endif
