/* Samples the ground at a point of a tile, on terrain or on a surface, at the resolution that the GPU has there. */
#ifndef SWARD_CORE_VISIBILITY_TILE_SAMPLE_H
#define SWARD_CORE_VISIBILITY_TILE_SAMPLE_H

#include "core/terrain/clipmap_query.h"
#include "core/visibility/traversal.h"

typedef struct SwTileSample {
  float position[3]; /* relative to the eye */
  float normal[3];
  SwViewBounds view; /* exact, as the region is a point */
  struct {
    float altitude_m, normal_y, mask, winter, splat[4]; /* `normal_y` is along the direction of growth */
  } ground;
  float tile_cell_count; /* the area of the whole tile, in cells of its layer */
} SwTileSample;

/* Samples `tile` at `uv`, which is in [0, 1) and maps to its area uniformly. Returns false where there is no ground. */
bool sw_sample_tile(const SwTileQuery *query, const SwardViewUniforms *view, const SwardTile *tile, const float uv[2],
                    SwTileSample *out_sample);

/* Adds the noise and the edits to a sample's ground. An exclusion counts as a removal. */
SwardEnvironmentSample sw_get_tile_sample_environment(const SwTileQuery *query, const SwTileSample *sample);

#endif
