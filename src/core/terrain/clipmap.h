/* The terrain's heights and maps around the main camera, cached on the CPU and mirrored in textures. */
#ifndef SWARD_CORE_TERRAIN_CLIPMAP_H
#define SWARD_CORE_TERRAIN_CLIPMAP_H

#include "core/terrain/clipmap_grid.h"

enum : int {
  SW_MAX_LEVELS = 15,
  SW_BLOCK_TEXELS = 8, /* the width of the blocks for which height bounds are stored */
  SW_PATCH_BLOCKS = SW_PATCH_TEXELS / SW_BLOCK_TEXELS,
  SW_FLOATS_PER_SAMPLE = 10, /* height, mask, winter, three of colour and four of splat */
  SW_FULLY_FADED_IN = 255,
};

/* Bounds on the ground in a region. They are empty if `min_m` exceeds `max_m`. */
typedef struct SwHeightBounds {
  float min_m, max_m;
  float max_slopes[4]; /* towards +x, +z, -x and -z; negative if the ground descends everywhere */
  uint8_t max_splat[4], max_mask;
} SwHeightBounds;

static const SwHeightBounds SW_EMPTY_HEIGHT_BOUNDS = {INFINITY, -INFINITY, {-1e9f, -1e9f, -1e9f, -1e9f}, {}, 0};

static inline SwHeightBounds sw_merge_height_bounds(SwHeightBounds a, SwHeightBounds b) {
  SwHeightBounds merged = {
      sw_min(a.min_m, b.min_m), sw_max(a.max_m, b.max_m), {}, {}, a.max_mask > b.max_mask ? a.max_mask : b.max_mask};
  for (int i = 0; i < 4; i++) merged.max_slopes[i] = sw_max(a.max_slopes[i], b.max_slopes[i]);
  for (int i = 0; i < 4; i++) merged.max_splat[i] = a.max_splat[i] > b.max_splat[i] ? a.max_splat[i] : b.max_splat[i];
  return merged;
}

typedef enum SwPatchState : uint8_t {
  SW_PATCH_UNUSED,
  SW_PATCH_PENDING, /* the terrain's callback had no data yet; the patch is all nodata */
  SW_PATCH_STALE,   /* the host has changed the terrain; the previous samples are still shown */
  SW_PATCH_LOADED,
} SwPatchState;

typedef struct SwPatch {
  int64_t x, z;
  SwHeightBounds bounds;
  SwPatchState state;
  uint8_t fade_in; /* rises to SW_FULLY_FADED_IN after a pending patch is loaded */
  bool is_uploaded;
} SwPatch;

typedef struct SwMaskTexel {
  uint8_t mask, winter, unused, fade_in;
} SwMaskTexel;

/* The members that every frame reads come first, apart from the texels, for cache locality. */
typedef struct SwClipmapLevel {
  double checked_centre_m[2]; /* the centre when the patches were last checked */
  bool is_up_to_date;         /* whether all of them were loaded, faded in and uploaded then */
  SwHeightBounds bounds;
  SwPatch patches[SW_LEVEL_SLOTS];
  SwHeightBounds block_bounds[SW_LEVEL_SLOTS][SW_PATCH_BLOCKS * SW_PATCH_BLOCKS];
  float heights_m[SW_LEVEL_SLOTS][SW_PATCH_AREA];
  SwMaskTexel masks[SW_LEVEL_SLOTS][SW_PATCH_AREA];
  /* The square roots of the colours for every slot, then the splats. Each is present only if the terrain has that map.
   */
  uint8_t optional_maps[][SW_PATCH_AREA][4];
} SwClipmapLevel;

/* Returns whether the slot of patch (`x`, `z`) holds that patch, which may be pending or stale. */
static inline bool sw_is_patch_resident(const SwClipmapLevel *level, int64_t x, int64_t z) {
  const SwPatch *patch = &level->patches[sw_get_patch_slot(x, z)];
  return patch->state != SW_PATCH_UNUSED && patch->x == x && patch->z == z;
}

/* Valid when zeroed, with no levels. */
typedef struct SwTerrainClipmap {
  SwardTerrain terrain;
  uint32_t map_flags; /* SwardMap bits */
  SwClipmapGrid grid;
  SwClipmapLevel *levels[SW_MAX_LEVELS];
  uint32_t level_count;
  uint32_t height_level_count; /* the levels whose heights are uploaded; the others serve only the turf's maps */
  SwHeightBounds bounds;       /* of those levels */
  float scratch_samples[SW_PATCH_AREA * SW_FLOATS_PER_SAMPLE];
} SwTerrainClipmap;

typedef struct SwClipmapRequirements {
  const SwardTerrain *new_terrain; /* null keeps the terrain and its samples */
  double draw_distance_m;
  bool has_turf;
  bool is_unused; /* a surface replaces the terrain, so there are no levels */
} SwClipmapRequirements;

/* Allocates the levels that `requirements` needs. Fails only with SWARD_ERROR_MEMORY, and then changes nothing. */
[[nodiscard]] SwardResult sw_resize_terrain_clipmap(SwTerrainClipmap *clipmap, const SwardAllocator *allocator,
                                                    SwClipmapRequirements requirements);
void sw_free_terrain_clipmap(SwTerrainClipmap *clipmap, const SwardAllocator *allocator);

/* Loads and uploads the patches that are missing around `centre`, and returns the number loaded. It may call the
 * terrain's callback. */
uint32_t sw_update_terrain_clipmap(SwTerrainClipmap *clipmap, SwardPoint centre, SwCommandRecorder *commands);

/* Marks the patches that overlap `area` as stale. */
void sw_invalidate_terrain_area(SwTerrainClipmap *clipmap, SwardRect area);

SwardClipmap sw_compute_terrain_uniforms(const SwTerrainClipmap *clipmap, SwardPoint eye);

/* Returns the request for patch (`x`, `z`) of `level`. Its arrays point into `clipmap->scratch_samples`. */
SwardPatch sw_make_patch_request(SwTerrainClipmap *clipmap, uint32_t level, int64_t x, int64_t z);

/* Returns the RGBA8 texels of a patch's colour or splat map, or null if the terrain does not have `map`. */
uint8_t *sw_get_optional_map(const SwTerrainClipmap *clipmap, uint32_t level, uint32_t slot, SwardMap map);

#endif
