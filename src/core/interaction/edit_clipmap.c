#include "core/interaction/edit_clipmap.h"

#include "core/base/allocator.h"

#include <string.h>

static constexpr uint32_t MAX_PREFETCHES_PER_UPDATE = 2;
enum : int {
  PATCH_COUNT = SWARD_EDIT_LEVELS * SW_LEVEL_SLOTS,
  SURFACE_TEXEL_WIDTH = SWARD_EDIT_SPANS * SWARD_EDIT_SPAN_TEXELS
};
static_assert(sizeof(SwEditSpan) == 4 * (size_t)SWARD_EDIT_SPAN_TEXELS);

/* A regrowing patch of level 0 may be refreshed once this fraction of its shortest regrow time has passed. Each coarser
 * level waits longer. */
static constexpr double MIN_REFRESH_FRACTION = 0.004;

/* An update refreshes the most overdue patches until their REFRESH_COSTS, which follow the measured time of each level,
 * reach this. */
static constexpr int REFRESH_BUDGET = 16;
static const int REFRESH_COSTS[SWARD_EDIT_LEVELS] = {1, 3, 3, 4, 6, 8, 8};

/* A patch is refreshed regardless of that budget if a single update spans this fraction of its regrow time. */
static constexpr double MAX_STEP_FRACTION = 0.05;

/* A patch that had too many floors is refreshed once the eye has risen or fallen by this many bands. */
static constexpr int MAX_EYE_BAND_CHANGE = 6;

static constexpr SwTexelRange ALL_TEXELS = {{0, 0}, {SW_PATCH_TEXELS, SW_PATCH_TEXELS}};

static size_t get_patch_bytes(bool is_on_surface) {
  return SW_PATCH_AREA * (is_on_surface ? SWARD_EDIT_SPANS * sizeof(SwEditSpan) : SW_EDIT_TEXEL_BYTES);
}

bool sw_ensure_edit_clipmap(SwEditClipmap **clipmap, const SwEditStore *store, const SwardAllocator *allocator) {
  if (*clipmap ? (*clipmap)->is_on_surface == store->is_on_surface : store->tile_count == 0) return true;
  SwEditClipmap *created =
      sw_allocate(allocator, sizeof *created + PATCH_COUNT * get_patch_bytes(store->is_on_surface));
  if (!created) return false;
  created->is_on_surface = store->is_on_surface;
  sw_release(allocator, *clipmap);
  *clipmap = created;
  return true;
}

static bool is_range_empty(SwTexelRange range) { return range.min[0] >= range.end[0] || range.min[1] >= range.end[1]; }

static uint8_t clamp_to_patch(double position_m, uint32_t level, int64_t patch, float margin_texels) {
  const double texel = position_m / (SW_EDIT_STEP_M * (1u << level)) - (double)patch * SW_PATCH_TEXELS;
  return (uint8_t)sw_clamp((float)texel + margin_texels, 0, SW_PATCH_TEXELS);
}

void sw_invalidate_edit_area(SwEditClipmap *clipmap, SwardRect area) {
  for (uint32_t i = 0; clipmap && i < SWARD_EDIT_LEVELS * SW_LEVEL_SLOTS; i++) {
    const uint32_t level = i / SW_LEVEL_SLOTS;
    SwEditPatch *patch = &clipmap->patches[level][i % SW_LEVEL_SLOTS];
    const SwTexelRange range = {
        {clamp_to_patch(area.min_x_m, level, patch->x, -1), clamp_to_patch(area.min_z_m, level, patch->z, -1)},
        {clamp_to_patch(area.max_x_m, level, patch->x, 2), clamp_to_patch(area.max_z_m, level, patch->z, 2)}};
    if (!patch->is_used || is_range_empty(range)) continue;
    if (is_range_empty(patch->dirty)) patch->dirty = range;
    for (int axis = 0; axis < 2; axis++) {
      if (range.min[axis] < patch->dirty.min[axis]) patch->dirty.min[axis] = range.min[axis];
      if (range.end[axis] > patch->dirty.end[axis]) patch->dirty.end[axis] = range.end[axis];
    }
  }
}

void sw_invalidate_all_edits(SwEditClipmap *clipmap) {
  for (uint32_t i = 0; clipmap && i < PATCH_COUNT; i++)
    clipmap->patches[i / SW_LEVEL_SLOTS][i % SW_LEVEL_SLOTS].dirty = ALL_TEXELS;
}

/* The state of one update. */
typedef struct Update {
  SwEditClipmap *clipmap;
  const SwEditStore *store;
  SwCommandRecorder *commands;
  int32_t eye_band;
} Update;

static void rasterize_texels(const Update *update, SwEditPatch *patch, uint32_t level, uint8_t *texels) {
  SwEditCursor cursor = {.store = update->store, .level = level, .min_regrow_s = patch->min_regrow_s};
  for (size_t row = patch->dirty.min[1]; row < patch->dirty.end[1]; row++) {
    for (size_t column = patch->dirty.min[0]; column < patch->dirty.end[0]; column++) {
      const int64_t x = patch->x * SW_PATCH_TEXELS + (int64_t)column, z = patch->z * SW_PATCH_TEXELS + (int64_t)row;
      const size_t index = row * SW_PATCH_TEXELS + column;
      if (update->clipmap->is_on_surface) {
        sw_read_edit_spans(&cursor, x, z, update->eye_band, (SwEditSpan *)texels + index * SWARD_EDIT_SPANS);
        continue;
      }
      uint8_t bytes[SW_EDIT_TEXEL_BYTES];
      sw_read_edit_texel(&cursor, x, z, bytes);
      for (size_t page = 0; page < SW_EDIT_PAGE_COUNT; page++)
        memcpy(texels + (page * SW_PATCH_AREA + index) * 4, bytes + page * 4, 4);
    }
  }
  patch->min_regrow_s = cursor.min_regrow_s;
  patch->has_dropped_spans |= cursor.has_dropped_spans;
}

static bool has_span_grooming(const SwEditSpan *spans) {
  for (const SwEditSpan *span = spans; span < spans + (size_t)SW_PATCH_AREA * SWARD_EDIT_SPANS; span++) {
    if (memcmp(span->bytes + (size_t)4 * SW_EDIT_GROOMING_PAGE, (uint8_t[4]){}, 4) != 0) return true;
  }
  return false;
}

/* Uploads each page unless it was and still is empty. On a surface there is one wide page. */
static void upload_patch(const Update *update, uint32_t level, uint32_t slot, const uint8_t *texels) {
  SwEditPatch *patch = &update->clipmap->patches[level][slot];
  const bool is_on_surface = update->clipmap->is_on_surface;
  const uint32_t page_count = is_on_surface ? 1 : SW_EDIT_PAGE_COUNT;
  const size_t page_bytes = get_patch_bytes(is_on_surface) / page_count;
  if (is_on_surface) patch->has_uploaded_edits[SW_EDIT_GROOMING_PAGE] = has_span_grooming((const SwEditSpan *)texels);
  for (uint32_t page = 0; page < page_count; page++, texels += page_bytes) {
    const bool was_empty = !patch->has_uploaded_edits[page];
    patch->has_uploaded_edits[page] = texels[0] != 0 || memcmp(texels, texels + 1, page_bytes - 1) != 0;
    if (was_empty && !patch->has_uploaded_edits[page]) continue;
    SwTextureRegion region = sw_get_patch_region(level, slot);
    if (is_on_surface) {
      region.x *= SURFACE_TEXEL_WIDTH;
      region.width *= SURFACE_TEXEL_WIDTH;
      sw_record_texture_write(update->commands, SW_RESOURCE_EDIT_CLIPMAP, region, texels);
    } else {
      for (uint32_t x = region.x; x < SWARD_CLIPMAP_PAGE_TEXELS; x += SWARD_CLIPMAP_TEXELS) {
        region.x = page * SWARD_CLIPMAP_PAGE_TEXELS + x;
        sw_upload_filtered_patch(update->commands, SW_RESOURCE_EDIT_CLIPMAP, region, texels);
      }
    }
  }
}

/* Rasterises and uploads the dirty texels. */
static void rasterize_patch(const Update *update, uint32_t level, uint32_t slot) {
  SwEditPatch *patch = &update->clipmap->patches[level][slot];
  const size_t patch_bytes = get_patch_bytes(update->clipmap->is_on_surface);
  uint8_t *texels = update->clipmap->texels + (level * SW_LEVEL_SLOTS + slot) * patch_bytes;
  const double size_m = SW_EDIT_STEP_M * (SW_PATCH_TEXELS << level), texel_m = size_m / SW_PATCH_TEXELS;
  const double x_m = (double)patch->x * size_m, z_m = (double)patch->z * size_m;
  const bool is_all_dirty = memcmp(&patch->dirty, &ALL_TEXELS, sizeof ALL_TEXELS) == 0;
  if (is_all_dirty || isinf(patch->min_regrow_s)) patch->forward_s = update->store->clock.forward_s;
  if (is_all_dirty || !patch->has_dropped_spans) patch->eye_band = update->eye_band;
  if (is_all_dirty) {
    patch->min_regrow_s = INFINITY;
    patch->has_dropped_spans = false;
  }
  if (sw_has_edits_near(update->store, (SwardRect){x_m - texel_m, z_m - texel_m, x_m + size_m, z_m + size_m}, false))
    rasterize_texels(update, patch, level, texels);
  else
    memset(texels, 0, patch_bytes);
  patch->dirty = (SwTexelRange){};
  upload_patch(update, level, slot, texels);
}

/* Returns how overdue the refresh of a resident patch is. It is due above 1, and cannot wait if this is infinite. */
static float get_refresh_urgency(const Update *update, const SwEditPatch *patch, uint32_t level) {
  const SwEditClock *clock = &update->store->clock;
  if (patch->has_dropped_spans && fabs((double)update->eye_band - patch->eye_band) > MAX_EYE_BAND_CHANGE) return 1e9f;
  if (clock->last_step_s > MAX_STEP_FRACTION * patch->min_regrow_s) return INFINITY;
  return (float)((clock->forward_s - patch->forward_s) / (patch->min_regrow_s * MIN_REFRESH_FRACTION * (1 + level)));
}

static void refresh_overdue_patches(const Update *update, float urgencies[PATCH_COUNT]) {
  for (int cost = 0; cost < REFRESH_BUDGET;) {
    uint32_t index = 0;
    for (uint32_t i = 1; i < PATCH_COUNT; i++) index = urgencies[i] > urgencies[index] ? i : index;
    if (urgencies[index] <= 1) return;
    const uint32_t level = index / SW_LEVEL_SLOTS, slot = index % SW_LEVEL_SLOTS;
    urgencies[index] = 0;
    update->clipmap->patches[level][slot].dirty = ALL_TEXELS;
    rasterize_patch(update, level, slot);
    cost += REFRESH_COSTS[level];
  }
}

/* Returns whether the texture was recreated. */
static bool ensure_texture(const SwEditClipmap *clipmap, SwCommandRecorder *commands) {
  if (!clipmap) return sw_ensure_clipmap_texture(commands, SW_RESOURCE_EDIT_CLIPMAP, SWARD_RESOURCE_RGBA8, 0);
  return sw_ensure_resource(commands, SW_RESOURCE_EDIT_CLIPMAP,
                            (SwardResource){.kind = SWARD_RESOURCE_RGBA8,
                                            .width = clipmap->is_on_surface
                                                         ? SWARD_CLIPMAP_TEXELS * SURFACE_TEXEL_WIDTH
                                                         : SW_EDIT_PAGE_COUNT * SWARD_CLIPMAP_PAGE_TEXELS,
                                            .height = SWARD_EDIT_LEVELS * SWARD_CLIPMAP_ROWS,
                                            .mips = 1});
}

SwardClipmap sw_update_edit_clipmap(SwEditClipmap *clipmap, const SwEditStore *store, const double centre_m[2],
                                    SwardPoint eye, SwCommandRecorder *commands) {
  const bool is_recreated = ensure_texture(clipmap, commands);
  if (!clipmap) return (SwardClipmap){};
  if (is_recreated) memset(clipmap->patches, 0, sizeof clipmap->patches);
  const Update update = {clipmap, store, commands, sw_get_edit_band(eye.y)};
  const SwClipmapGrid grid = {.step_m = {SW_EDIT_STEP_M, SW_EDIT_STEP_M}, .centre_m = {centre_m[0], centre_m[1]}};
  uint32_t prefetch_count = 0;
  float urgencies[PATCH_COUNT] = {};
  bool has_grooming = false;
  for (uint32_t level = 0; level < SWARD_EDIT_LEVELS; level++) {
    SwPatchLocation locations[SW_LEVEL_SLOTS];
    const uint32_t location_count = sw_list_level_patches(&grid, level, locations);
    for (const SwPatchLocation *location = locations; location < locations + location_count; location++) {
      SwEditPatch *patch = &clipmap->patches[level][location->slot];
      if (!patch->is_used || patch->x != location->x || patch->z != location->z) {
        if (!location->is_required && prefetch_count++ >= MAX_PREFETCHES_PER_UPDATE) continue;
        patch->x = location->x;
        patch->z = location->z;
        patch->is_used = true;
        patch->dirty = ALL_TEXELS;
      } else if (isinf(get_refresh_urgency(&update, patch, level))) {
        patch->dirty = ALL_TEXELS;
      }
      if (!is_range_empty(patch->dirty)) rasterize_patch(&update, level, location->slot);
      has_grooming |= patch->has_uploaded_edits[SW_EDIT_GROOMING_PAGE];
      const float urgency = get_refresh_urgency(&update, patch, level);
      if (!isinf(urgency)) urgencies[level * SW_LEVEL_SLOTS + location->slot] = urgency;
    }
  }
  refresh_overdue_patches(&update, urgencies);
  SwardClipmap uniforms = sw_compute_grid_uniforms(&grid, SWARD_EDIT_LEVELS, eye);
  uniforms.map_flags = has_grooming ? SWARD_CLIPMAP_HAS_GROOMING : 0;
  uniforms.mask_u_scale = (float)SWARD_CLIPMAP_TEXELS / (SW_EDIT_PAGE_COUNT * SWARD_CLIPMAP_PAGE_TEXELS);
  return uniforms;
}
