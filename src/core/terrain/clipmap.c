#include "core/terrain/clipmap.h"

#include "core/base/allocator.h"
#include "core/base/rect.h"
#include "core/terrain/block_bounds.h"
#include "core/terrain/sampler.h"

#include <string.h>

static constexpr uint32_t MAX_PREFETCHES_PER_UPDATE = 2;
static constexpr int FADE_IN_PER_UPDATE = 12;
static constexpr double MIN_STEP_M = 0.01;

/* The distance to which the turf bake reads heights. The turf reads the maps from every level. */
static constexpr double TURF_HEIGHT_DISTANCE_M = 190;

/* A level that is up to date is not checked again until the centre has moved by this many of its texels. */
static constexpr double RECHECK_DISTANCE_TEXELS = 2;

/* With a height raster, the step is its cell size times a power of two, so that the two grids share their lines. */
static SwClipmapGrid choose_grid(const SwardTerrain *terrain) {
  const SwardRaster *raster = &terrain->height;
  if (!raster->data) return (SwClipmapGrid){.step_m = {terrain->step_m, terrain->step_m}};
  const double cell_m = sqrt(raster->step_x_m * raster->step_z_m);
  const double subdivisions = fmax(round(log2(cell_m / terrain->step_m)), fmin(floor(log2(cell_m / MIN_STEP_M)), 0));
  return (SwClipmapGrid){.origin_m = {raster->x_m, raster->z_m},
                         .step_m = {raster->step_x_m * exp2(-subdivisions), raster->step_z_m * exp2(-subdivisions)}};
}

static uint32_t count_levels(const SwClipmapGrid *grid, double distance_m) {
  const double first_radius_m = SWARD_CLIPMAP_RADIUS * fmin(grid->step_m[0], grid->step_m[1]);
  uint32_t count = 1;
  while (count < SW_MAX_LEVELS && first_radius_m * (1u << (count - 1)) < distance_m) count++;
  return count;
}

SwardResult sw_resize_terrain_clipmap(SwTerrainClipmap *clipmap, const SwardAllocator *allocator,
                                      SwClipmapRequirements requirements) {
  const SwardTerrain *terrain = requirements.new_terrain ? requirements.new_terrain : &clipmap->terrain;
  const uint32_t map_flags = sw_get_terrain_maps(terrain);
  SwClipmapGrid grid = choose_grid(terrain);
  const double distance_m = requirements.draw_distance_m;
  uint32_t height_level_count =
      count_levels(&grid, fmax(distance_m, requirements.has_turf ? TURF_HEIGHT_DISTANCE_M : 0));
  const bool turf_reads_maps = requirements.has_turf && (map_flags & ~(uint32_t)SWARD_MAP_COLOUR) != 0;
  uint32_t level_count = turf_reads_maps ? SW_MAX_LEVELS : height_level_count;
  if (requirements.is_unused) level_count = height_level_count = 0;

  const size_t optional_map_count = ((map_flags & SWARD_MAP_COLOUR) != 0) + ((map_flags & SWARD_MAP_SPLAT) != 0);
  const size_t level_bytes = sizeof(SwClipmapLevel) + optional_map_count * SW_LEVEL_SLOTS * SW_PATCH_AREA * 4;
  const uint32_t reused_count = requirements.new_terrain ? 0 : clipmap->level_count;
  SwClipmapLevel *levels[SW_MAX_LEVELS] = {};
  for (uint32_t level = 0; level < level_count; level++) {
    levels[level] = level < reused_count ? clipmap->levels[level] : sw_allocate(allocator, level_bytes);
    if (levels[level]) continue;
    while (level-- > reused_count) sw_release(allocator, levels[level]);
    return SWARD_ERROR_MEMORY;
  }
  for (uint32_t level = 0; level < SW_MAX_LEVELS; level++) {
    if (clipmap->levels[level] != levels[level]) sw_release(allocator, clipmap->levels[level]);
    clipmap->levels[level] = levels[level];
  }
  memcpy(grid.centre_m, clipmap->grid.centre_m, sizeof grid.centre_m);
  clipmap->grid = grid;
  clipmap->terrain = *terrain;
  clipmap->map_flags = map_flags;
  clipmap->level_count = level_count;
  clipmap->height_level_count = height_level_count;
  return SWARD_OK;
}

void sw_free_terrain_clipmap(SwTerrainClipmap *clipmap, const SwardAllocator *allocator) {
  for (uint32_t level = 0; level < SW_MAX_LEVELS; level++) sw_release(allocator, clipmap->levels[level]);
}

uint8_t *sw_get_optional_map(const SwTerrainClipmap *clipmap, uint32_t level, uint32_t slot, SwardMap map) {
  if (!(clipmap->map_flags & map)) return nullptr;
  const uint32_t first_slot = map == SWARD_MAP_SPLAT && (clipmap->map_flags & SWARD_MAP_COLOUR) ? SW_LEVEL_SLOTS : 0;
  return clipmap->levels[level]->optional_maps[first_slot + slot][0];
}

SwardPatch sw_make_patch_request(SwTerrainClipmap *clipmap, uint32_t level, int64_t x, int64_t z) {
  const double step_x_m = clipmap->grid.step_m[0] * (1u << level), step_z_m = clipmap->grid.step_m[1] * (1u << level);
  float *samples = clipmap->scratch_samples;
  const size_t area = SW_PATCH_AREA;
  return (SwardPatch){.x_m = clipmap->grid.origin_m[0] + (double)x * SW_PATCH_TEXELS * step_x_m,
                      .z_m = clipmap->grid.origin_m[1] + (double)z * SW_PATCH_TEXELS * step_z_m,
                      .step_x_m = step_x_m,
                      .step_z_m = step_z_m,
                      .height_m = samples,
                      .mask = clipmap->map_flags & SWARD_MAP_MASK ? samples + area : nullptr,
                      .winter = clipmap->map_flags & SWARD_MAP_WINTER ? samples + 2 * area : nullptr,
                      .colour = clipmap->map_flags & SWARD_MAP_COLOUR ? samples + 3 * area : nullptr,
                      .splat = clipmap->map_flags & SWARD_MAP_SPLAT ? samples + 6 * area : nullptr,
                      .size = SW_PATCH_TEXELS};
}

/* Stores heights and masks, and computes their bounds. If `samples` is null, the patch is all nodata. */
static void store_ground(SwClipmapLevel *level, uint32_t slot, const SwardPatch *samples) {
  SwPatch *patch = &level->patches[slot];
  float *heights_m = level->heights_m[slot];
  SwMaskTexel *masks = level->masks[slot];
  for (uint32_t i = 0; i < SW_PATCH_AREA; i++) {
    const bool is_valid = samples && sw_is_height_valid(samples->height_m[i]);
    heights_m[i] = is_valid ? samples->height_m[i] : SWARD_NODATA_HEIGHT;
    masks[i].mask = !is_valid ? 0 : samples->mask ? sw_pack_unorm8(samples->mask[i]) : 255;
    masks[i].winter = is_valid && samples->winter ? sw_pack_unorm8(samples->winter[i]) : 0;
    masks[i].fade_in = patch->fade_in;
  }
  patch->bounds = SW_EMPTY_HEIGHT_BOUNDS;
  for (uint32_t block = 0; block < SW_PATCH_BLOCKS * SW_PATCH_BLOCKS; block++) {
    const SwHeightBounds bounds =
        samples ? sw_compute_block_bounds(samples, heights_m, masks, block) : SW_EMPTY_HEIGHT_BOUNDS;
    level->block_bounds[slot][block] = bounds;
    patch->bounds = sw_merge_height_bounds(patch->bounds, bounds);
  }
  patch->is_uploaded = false;
}

/* Samples the terrain into a patch, and returns whether the data was available. If it was not, a required patch that
 * replaces another becomes pending, and any other is left as it is. */
static bool load_patch(SwTerrainClipmap *clipmap, uint32_t level, SwPatchLocation location) {
  SwPatch *patch = &clipmap->levels[level]->patches[location.slot];
  const bool is_resident = sw_is_patch_resident(clipmap->levels[level], location.x, location.z);
  SwardPatch request = sw_make_patch_request(clipmap, level, location.x, location.z);
  request.urgent = location.is_required && !(is_resident && patch->state == SW_PATCH_STALE);
  const bool is_available = sward_terrain_sample(&clipmap->terrain, &request);
  if (!is_available && (is_resident || !location.is_required)) return false;

  patch->x = location.x;
  patch->z = location.z;
  if (!is_resident) patch->fade_in = is_available ? SW_FULLY_FADED_IN : 0;
  patch->state = is_available ? SW_PATCH_LOADED : SW_PATCH_PENDING;
  store_ground(clipmap->levels[level], location.slot, is_available ? &request : nullptr);
  if (!is_available) return false;
  for (int axis = 0; axis < 2; axis++) {
    sw_bound_seam_slopes(clipmap, level, location.x, location.z, axis);
    sw_bound_seam_slopes(clipmap, level, location.x - (axis == 0), location.z - (axis == 1), axis);
  }
  uint8_t *colours = sw_get_optional_map(clipmap, level, location.slot, SWARD_MAP_COLOUR);
  uint8_t *splats = sw_get_optional_map(clipmap, level, location.slot, SWARD_MAP_SPLAT);
  for (uint32_t i = 0; colours && i < SW_PATCH_AREA * 3; i++)
    colours[i / 3 * 4 + i % 3] = sw_pack_unorm8(sqrtf(sw_saturate(request.colour[i])));
  for (uint32_t i = 0; splats && i < SW_PATCH_AREA * 4; i++) splats[i] = sw_pack_unorm8(request.splat[i]);
  return true;
}

static void advance_fade_in(SwClipmapLevel *level, uint32_t slot) {
  SwPatch *patch = &level->patches[slot];
  if (patch->state == SW_PATCH_PENDING || patch->fade_in == SW_FULLY_FADED_IN) return;
  const int fade_in = patch->fade_in + FADE_IN_PER_UPDATE;
  patch->fade_in = (uint8_t)(fade_in < SW_FULLY_FADED_IN ? fade_in : SW_FULLY_FADED_IN);
  for (uint32_t i = 0; i < SW_PATCH_AREA; i++) level->masks[slot][i].fade_in = patch->fade_in;
  patch->is_uploaded = false;
}

/* Uploads a patch to the page of a two-page mask clipmap that starts at column `page_x`. */
static void upload_paged_patch(SwCommandRecorder *commands, SwTextureRegion region, uint32_t page_x,
                               const void *texels) {
  for (uint32_t x = region.x; x < SWARD_CLIPMAP_PAGE_TEXELS; x += SWARD_CLIPMAP_TEXELS) {
    region.x = page_x + x;
    sw_upload_filtered_patch(commands, SW_RESOURCE_MASK_CLIPMAP, region, texels);
  }
}

static uint32_t get_mask_texture_width(const SwTerrainClipmap *clipmap) {
  return clipmap->map_flags & SWARD_MAP_SPLAT ? 2 * SWARD_CLIPMAP_PAGE_TEXELS : SWARD_CLIPMAP_TEXELS;
}

static void upload_patch(SwTerrainClipmap *clipmap, uint32_t level, uint32_t slot, SwCommandRecorder *commands) {
  clipmap->levels[level]->patches[slot].is_uploaded = true;
  const SwTextureRegion region = sw_get_patch_region(level, slot);
  if (level < clipmap->height_level_count)
    sw_record_texture_write(commands, SW_RESOURCE_HEIGHT_CLIPMAP, region, clipmap->levels[level]->heights_m[slot]);
  sw_upload_filtered_patch(commands, SW_RESOURCE_COLOUR_CLIPMAP, region,
                           sw_get_optional_map(clipmap, level, slot, SWARD_MAP_COLOUR));
  const uint8_t *splats = sw_get_optional_map(clipmap, level, slot, SWARD_MAP_SPLAT);
  if (splats) {
    upload_paged_patch(commands, region, 0, clipmap->levels[level]->masks[slot]);
    upload_paged_patch(commands, region, SWARD_CLIPMAP_PAGE_TEXELS, splats);
  } else {
    sw_upload_filtered_patch(commands, SW_RESOURCE_MASK_CLIPMAP, region, clipmap->levels[level]->masks[slot]);
  }
}

/* Returns whether any texture was recreated, so that every patch must be uploaded again. */
static bool ensure_textures(const SwTerrainClipmap *clipmap, SwCommandRecorder *commands) {
  const uint32_t count = clipmap->level_count;
  bool is_recreated = sw_ensure_clipmap_texture(commands, SW_RESOURCE_HEIGHT_CLIPMAP, SWARD_RESOURCE_R32_FLOAT,
                                                clipmap->height_level_count);
  is_recreated |= sw_ensure_resource(commands, SW_RESOURCE_MASK_CLIPMAP,
                                     (SwardResource){.kind = SWARD_RESOURCE_RGBA8,
                                                     .width = get_mask_texture_width(clipmap),
                                                     .height = count ? count * SWARD_CLIPMAP_ROWS : 1,
                                                     .mips = 1});
  is_recreated |= sw_ensure_clipmap_texture(commands, SW_RESOURCE_COLOUR_CLIPMAP, SWARD_RESOURCE_RGBA8,
                                            clipmap->map_flags & SWARD_MAP_COLOUR ? count : 0);
  return is_recreated;
}

static bool is_level_up_to_date(const SwTerrainClipmap *clipmap, uint32_t level_index) {
  const SwClipmapLevel *level = clipmap->levels[level_index];
  const SwClipmapGrid *grid = &clipmap->grid;
  const double moved_texels = fabs(grid->centre_m[0] - level->checked_centre_m[0]) / grid->step_m[0] +
                              fabs(grid->centre_m[1] - level->checked_centre_m[1]) / grid->step_m[1];
  return level->is_up_to_date && moved_texels < RECHECK_DISTANCE_TEXELS * (1u << level_index);
}

/* Returns the number of patches loaded, and adds the prefetches that it attempted or deferred to `*prefetch_count`. */
static uint32_t load_missing_patches(SwTerrainClipmap *clipmap, uint32_t level_index, uint32_t *prefetch_count) {
  SwClipmapLevel *level = clipmap->levels[level_index];
  SwPatchLocation locations[SW_LEVEL_SLOTS];
  const uint32_t location_count = sw_list_level_patches(&clipmap->grid, level_index, locations);
  level->is_up_to_date = true;
  memcpy(level->checked_centre_m, clipmap->grid.centre_m, sizeof level->checked_centre_m);
  uint32_t loaded_count = 0;
  for (const SwPatchLocation *location = locations; location < locations + location_count; location++) {
    const SwPatch *patch = &level->patches[location->slot];
    if (patch->state == SW_PATCH_LOADED && patch->x == location->x && patch->z == location->z) continue;
    const bool is_loaded = (location->is_required || (*prefetch_count)++ < MAX_PREFETCHES_PER_UPDATE) &&
                           load_patch(clipmap, level_index, *location);
    loaded_count += is_loaded;
    level->is_up_to_date &= is_loaded;
  }
  return loaded_count;
}

static void upload_level(SwTerrainClipmap *clipmap, uint32_t level_index, bool upload_all,
                         SwCommandRecorder *commands) {
  SwClipmapLevel *level = clipmap->levels[level_index];
  level->bounds = SW_EMPTY_HEIGHT_BOUNDS;
  for (uint32_t slot = 0; slot < SW_LEVEL_SLOTS; slot++) {
    const SwPatch *patch = &level->patches[slot];
    if (patch->state == SW_PATCH_UNUSED) continue;
    advance_fade_in(level, slot);
    if (upload_all || !patch->is_uploaded) upload_patch(clipmap, level_index, slot, commands);
    level->bounds = sw_merge_height_bounds(level->bounds, patch->bounds);
    level->is_up_to_date &= patch->fade_in == SW_FULLY_FADED_IN;
  }
}

uint32_t sw_update_terrain_clipmap(SwTerrainClipmap *clipmap, SwardPoint centre, SwCommandRecorder *commands) {
  clipmap->grid.centre_m[0] = centre.x;
  clipmap->grid.centre_m[1] = centre.z;
  const bool upload_all = ensure_textures(clipmap, commands);
  uint32_t loaded_count = 0, prefetch_count = 0;
  clipmap->bounds = SW_EMPTY_HEIGHT_BOUNDS;
  for (uint32_t level = 0; level < clipmap->level_count; level++) {
    if (upload_all || !is_level_up_to_date(clipmap, level)) {
      loaded_count += load_missing_patches(clipmap, level, &prefetch_count);
      upload_level(clipmap, level, upload_all, commands);
    }
    if (level < clipmap->height_level_count)
      clipmap->bounds = sw_merge_height_bounds(clipmap->bounds, clipmap->levels[level]->bounds);
  }
  return loaded_count;
}

void sw_invalidate_terrain_area(SwTerrainClipmap *clipmap, SwardRect area) {
  for (uint32_t level = 0; level < clipmap->level_count; level++) {
    clipmap->levels[level]->is_up_to_date = false;
    for (uint32_t slot = 0; slot < SW_LEVEL_SLOTS; slot++) {
      SwPatch *patch = &clipmap->levels[level]->patches[slot];
      if (patch->state != SW_PATCH_LOADED) continue;
      /* A sample influences the cells on both of its sides. */
      const SwardPatch request = sw_make_patch_request(clipmap, level, patch->x, patch->z);
      const SwardRect extent = {request.x_m - request.step_x_m, request.z_m - request.step_z_m,
                                request.x_m + request.size * request.step_x_m,
                                request.z_m + request.size * request.step_z_m};
      if (sw_rects_overlap(extent, area)) patch->state = SW_PATCH_STALE;
    }
  }
}

/* Converts a coordinate that may be infinite to a finite float. */
static float clamp_to_float(double coordinate_m) { return (float)fmin(fmax(coordinate_m, -1e30), 1e30); }

SwardClipmap sw_compute_terrain_uniforms(const SwTerrainClipmap *clipmap, SwardPoint eye) {
  SwardClipmap uniforms = sw_compute_grid_uniforms(&clipmap->grid, clipmap->level_count, eye);
  uniforms.height_level_count = clipmap->height_level_count;
  uniforms.cell_split = clipmap->terrain.split;
  uniforms.map_flags = clipmap->map_flags;
  uniforms.mask_u_scale = SWARD_CLIPMAP_TEXELS / (float)get_mask_texture_width(clipmap);
  const SwardRect *bounds = &clipmap->terrain.bounds;
  uniforms.bounds_min[0] = clamp_to_float(bounds->min_x_m - eye.x);
  uniforms.bounds_min[1] = clamp_to_float(bounds->min_z_m - eye.z);
  uniforms.bounds_max[0] = clamp_to_float(bounds->max_x_m - eye.x);
  uniforms.bounds_max[1] = clamp_to_float(bounds->max_z_m - eye.z);
  return uniforms;
}
