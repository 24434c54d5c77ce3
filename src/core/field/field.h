/* SwardField, which owns the state of every subsystem. Only this directory includes this header. */
#ifndef SWARD_CORE_FIELD_FIELD_H
#define SWARD_CORE_FIELD_FIELD_H

#include "core/base/error.h"
#include "core/environment/environment.h"
#include "core/environment/local_wind.h"
#include "core/environment/markings.h"
#include "core/environment/wind.h"
#include "core/interaction/edit_clipmap.h"
#include "core/interaction/exclusion_tiles.h"
#include "core/interaction/trample.h"
#include "core/layer/compiler.h"
#include "core/layer/footprint_table.h"
#include "core/visibility/draw_bounds.h"
#include "core/visibility/tile_selection.h"

/* What the host has set, in field space. The next update applies it. */
typedef struct SwSettings {
  SwParams look;
  SwardTerrain terrain;
  const SwardSurface *surface; /* null on terrain */
  SwardSpace space;
  SwardLight light;
  SwardHole holes[SWARD_MAX_HOLES];
  uint32_t hole_count;
  SwMarkings markings;
  float quality, reference_distance_m;
  bool has_shadow_maps;
  bool is_look_dirty, is_terrain_dirty, are_shadow_maps_dirty;
} SwSettings;

/* The state that the last update computed. */
typedef struct SwFrameState {
  uint64_t index; /* counts updates since the backend was attached; 0 before the first */
  double seconds;
  SwardPoint eye; /* the main camera's position */
  SwFrustum main_frustum;
  SwardFrameUniforms uniforms;
  SwardLightUniforms light;
  SwardExclusionBox exclusion_boxes[SWARD_MAX_HOLES];
  uint32_t exclusion_box_count;
  const SwardSurface *surface;
  float draw_distance_m; /* the largest of any layer */
  uint32_t turf_bake_level_count;
  bool are_frame_passes_recorded;
} SwFrameState;

typedef struct SwView {
  SwardViewUniforms uniforms;
  SwardCamera camera, previous_camera; /* when it was last prepared, and in the frame before that */
  SwardViewKind kind;
  uint32_t instance_capacity;
  SwDrawBounds draw_bounds; /* only without compute */
  uint64_t prepared_frame_index;
  bool is_open, has_motion;
} SwView;

/* What queries read. sw_prepare_query() sets it. */
typedef struct SwQueryScene {
  const SwCompiledLook *look;
  SwTerrainClipmap *terrain;
  const SwardSurface *surface;        /* null on terrain */
  const SwardFrameUniforms *uniforms; /* relative to the frame's `eye` */
} SwQueryScene;

struct SwardField {
  SwardAllocator allocator;
  SwardMessage error, warning;
  uint32_t seed;
  bool has_backend, is_in_terrain_callback, is_turf_bake_disabled;
  SwSettings settings;
  SwCompiledLook look;
  SwFrameState frame;
  SwView views[SWARD_MAX_VIEWS];
  uint64_t secondary_view_frame_index; /* the last frame with a colour view that was not the main camera's */
  /* Incremented by any change that can add many instances at once, which invalidates the counts that were read back. */
  uint32_t content_version;
  uint32_t last_read_ticket;
  SwardStats stats;
  SwWind wind;
  SwLocalWind local_wind;
  SwClouds clouds;
  SwNoiseTexture noise;
  SwTerrainClipmap terrain;
  SwAssetRegistry assets;
  SwBladeIndices blade_indices;
  SwSparseMap sparse_map;
  SwTrample trample;
  SwExclusionStore exclusions;
  SwExclusionTiles exclusion_tiles;
  SwEditStore edits;
  SwEditClipmap *edit_clipmap; /* null until an update with a backend finds edits */
  SwQueryScene query;
  struct SwPendingScene *pending_scene; /* null unless a query has preceded the update of the current ground */
  SwFootprintTable *footprint_table;    /* null until a look with props is on a surface */
  SwCommandRecorder commands;
  SwardTile tiles[SW_MAX_TILES]; /* of the view that was prepared last */
  SwardDraw draws[SWARD_MAX_LAYERS * SWARD_LOD_COUNT];
};

/* Fails if `field` or `argument` is null, or if the caller is the terrain's callback. `name` is the argument's. */
[[nodiscard]] static inline SwardResult sw_validate_call(SwardField *field, const void *argument, const char *name) {
  if (!field) return SWARD_ERROR_NULL;
  if (!argument) {
    sw_set_error(&field->error, SWARD_ERROR_NULL, "%s is null", name);
    return SWARD_ERROR_NULL;
  }
  if (!field->is_in_terrain_callback) return SWARD_OK;
  sw_set_error(&field->error, SWARD_ERROR_ORDER, "must not be called from the terrain's callback");
  return SWARD_ERROR_ORDER;
}

/* A public function starts with this for each required pointer, or with `field` itself if it has no other. */
#define SW_VALIDATE_CALL(field, argument) sw_validate_call(field, argument, #argument)

static inline SwardResult sw_finish_call(SwardField *field, const char *function_name, SwardResult result) {
  return sw_prefix_error(field ? &field->error : nullptr, function_name, result);
}

/* A public function returns through this, which puts its name before the message of a failure. */
#define SW_FINISH_CALL(field, result) sw_finish_call(field, __func__, result)

#endif
