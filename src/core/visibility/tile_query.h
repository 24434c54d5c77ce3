/* The input of tile selection: the frame, the ground, and the frusta of one view. */
#ifndef SWARD_CORE_VISIBILITY_TILE_QUERY_H
#define SWARD_CORE_VISIBILITY_TILE_QUERY_H

#include "core/environment/noise_texture.h"
#include "core/interaction/edit_store.h"
#include "core/interaction/exclusion_store.h"
#include "core/layer/compiled_look.h"
#include "core/scene/frustum.h"
#include "core/surface/surface.h"
#include "core/terrain/clipmap.h"

static constexpr uint32_t SW_MAX_TILES = 16384;

/* Added to a layer's cell coordinates, so that they are unsigned in the shaders' shifts. */
static constexpr uint32_t SW_CELL_BIAS = 0x80000000u;

/* An instance count for each layer and LOD. */
typedef struct SwLodCounts {
  uint32_t layers[SWARD_MAX_LAYERS][SWARD_LOD_COUNT];
} SwLodCounts;

typedef struct SwTileQuery {
  const SwardFrameUniforms *frame;
  const SwCompiledLook *look;
  const SwTerrainClipmap *terrain;
  const SwardSurface *surface; /* replaces `terrain` if it is not null */
  const SwEditStore *edits;
  const SwExclusionStore *exclusions;
  const SwNoiseTexture *noise;
  SwardPoint eye;
  const SwFrustum *frusta; /* a tile is selected if it intersects any of them */
  uint32_t frustum_count;
  float shadow_texel_m;              /* 0 unless this is a shadow view */
  const SwFrustum *receiver_frustum; /* if not null, casters whose shadows fall outside it are culled */
  SwLodCounts *out_lod_bounds;       /* if not null, receives an upper bound on each count */
} SwTileQuery;

#endif
