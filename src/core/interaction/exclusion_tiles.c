#include "core/interaction/exclusion_tiles.h"

#include "core/base/rect.h"

static constexpr uint32_t WINDOW_TILES = SW_EXCLUSION_WINDOW_TILES;
static_assert(SWARD_EXCLUSION_RADIUS_TILES < WINDOW_TILES / 2, "a window must contain the sampled radius");

/* A level omits shapes that are smaller than this fraction of its step, which bounds the work for a coarse tile. */
static constexpr double MIN_SHAPE_STEPS = 1.0 / 16;

/* On a surface, shapes whose height ranges are within a step of each other share a tile. Beyond this many ranges, a
 * shape joins the nearest. */
enum : uint32_t { MAX_FLOORS = 16 };

/* The height range of every shape on terrain. */
static constexpr float UNBOUNDED_HEIGHT_M = 1e30f;

static float get_step(uint32_t level) { return SWARD_SPARSE_STEP_M * (float)(1u << level); }

static bool is_shape_in_level(const SwShape *shape, uint32_t level) {
  const SwardRect *bounds = &shape->bounds;
  const double min_size_m = MIN_SHAPE_STEPS * get_step(level);
  return bounds->max_x_m - bounds->min_x_m >= min_size_m || bounds->max_z_m - bounds->min_z_m >= min_size_m;
}

/* Returns a mask with bit `coordinate % 32` set for each tile of a window that overlaps a range along one axis. */
static uint32_t get_overlap_mask(uint32_t first, uint32_t level, double min_m, double max_m) {
  uint32_t mask = 0;
  for (uint32_t coordinate = first; coordinate < first + WINDOW_TILES; coordinate++) {
    if (sw_get_sparse_position(coordinate, level) <= max_m && sw_get_sparse_position(coordinate + 1, level) >= min_m)
      mask |= 1u << coordinate % WINDOW_TILES;
  }
  return mask;
}

void sw_invalidate_exclusion_tiles(SwExclusionTiles *tiles, const SwShape *shape) {
  for (uint32_t level = 0; tiles->is_active && level < SWARD_EXCLUSION_LEVELS && is_shape_in_level(shape, level);
       level++) {
    SwExclusionWindow *window = &tiles->windows[level];
    const SwardRect area = sw_pad_rect(shape->bounds, SWARD_EXCLUSION_LIMIT_STEPS * get_step(level));
    const uint32_t columns = get_overlap_mask(window->first_x, level, area.min_x_m, area.max_x_m),
                   rows = get_overlap_mask(window->first_z, level, area.min_z_m, area.max_z_m);
    for (uint32_t row = 0; row < WINDOW_TILES; row++)
      window->valid_rows[row] &= rows >> row & 1 ? ~columns : UINT32_MAX;
  }
}

typedef struct Floor {
  float min_y_m, max_y_m, distances_m[SW_SPARSE_AREA];
} Floor;

/* One tile while it is rasterised. */
typedef struct TileRaster {
  SwardRect rect;
  float step_m, limit_m;
  Floor floors[MAX_FLOORS];
  uint32_t floor_count;
} TileRaster;

static Floor *select_floor(TileRaster *raster, float min_y_m, float max_y_m) {
  Floor *nearest = raster->floors;
  float nearest_difference_m = INFINITY;
  for (Floor *other = raster->floors; other < raster->floors + raster->floor_count; other++) {
    const float difference_m = sw_max(fabsf(other->min_y_m - min_y_m), fabsf(other->max_y_m - max_y_m));
    if (difference_m >= nearest_difference_m) continue;
    nearest_difference_m = difference_m;
    nearest = other;
  }
  if (nearest_difference_m <= raster->step_m || raster->floor_count == MAX_FLOORS) {
    nearest->min_y_m = sw_min(nearest->min_y_m, min_y_m);
    nearest->max_y_m = sw_max(nearest->max_y_m, max_y_m);
    return nearest;
  }
  Floor *added = &raster->floors[raster->floor_count++];
  added->min_y_m = min_y_m;
  added->max_y_m = max_y_m;
  for (uint32_t i = 0; i < SW_SPARSE_AREA; i++) added->distances_m[i] = raster->limit_m;
  return added;
}

static void rasterize_shape(TileRaster *raster, const SwShape *shape, bool is_on_surface) {
  const SwardRect rect = raster->rect, bounds = shape->bounds;
  /* Beyond this distance from the outline, every sample of the tile is clamped. */
  const float size_m = raster->step_m * (SWARD_SPARSE_SAMPLES - 1), uniform_m = 0.7072f * size_m + raster->limit_m;
  const bool is_large = bounds.max_x_m - bounds.min_x_m > size_m && bounds.max_z_m - bounds.min_z_m > size_m;
  const float centre_distance_m =
      is_large ? sw_get_shape_distance(shape, rect.min_x_m + size_m / 2, rect.min_z_m + size_m / 2, uniform_m) : 0;
  if (centre_distance_m >= uniform_m) return;
  float *distances_m = select_floor(raster, is_on_surface ? (float)shape->min_y_m : -UNBOUNDED_HEIGHT_M,
                                    is_on_surface ? (float)shape->max_y_m : UNBOUNDED_HEIGHT_M)
                           ->distances_m;
  for (uint32_t row = 0; row < SWARD_SPARSE_SAMPLES; row++) {
    const double z_m = rect.min_z_m + (double)row * raster->step_m;
    const float outside_z_m = sw_max(sw_max((float)(bounds.min_z_m - z_m), (float)(z_m - bounds.max_z_m)), 0);
    for (uint32_t column = 0; column < SWARD_SPARSE_SAMPLES && outside_z_m < raster->limit_m; column++) {
      const double x_m = rect.min_x_m + (double)column * raster->step_m;
      const float outside_x_m = sw_max(sw_max((float)(bounds.min_x_m - x_m), (float)(x_m - bounds.max_x_m)), 0);
      const float outside_m = sqrtf(outside_x_m * outside_x_m + outside_z_m * outside_z_m);
      float *distance_m = &distances_m[row * SWARD_SPARSE_SAMPLES + column];
      if (outside_m > 0 && outside_m >= *distance_m) continue;
      *distance_m = centre_distance_m <= -uniform_m
                        ? -raster->limit_m
                        : sw_min(*distance_m, sw_get_shape_distance(shape, x_m, z_m, raster->limit_m));
    }
  }
}

static void remove_tiles(SwSparseMap *map, SwSparseKey key) {
  for (SwSparseTile *tile; (tile = sw_find_sparse_tile(map, key));) sw_remove_sparse_tile(map, tile);
}

/* Replaces the tiles with `key`. Returns false if one cannot be allocated. */
static bool rasterize_tile(const SwExclusionStore *store, SwSparseKey key, bool is_on_surface, SwSparseMap *map,
                           const SwardAllocator *allocator) {
  const uint32_t level = key.tag;
  TileRaster raster;
  raster.rect = (SwardRect){sw_get_sparse_position(key.x, level), sw_get_sparse_position(key.z, level),
                            sw_get_sparse_position(key.x + 1, level), sw_get_sparse_position(key.z + 1, level)};
  raster.step_m = get_step(level);
  raster.limit_m = SWARD_EXCLUSION_LIMIT_STEPS * raster.step_m;
  raster.floor_count = 0;
  SwExclusionIterator iterator;
  sw_start_exclusion_iterator(&iterator, store, sw_pad_rect(raster.rect, raster.limit_m));
  for (const SwShape *shape; (shape = sw_get_next_exclusion(&iterator));) {
    if (is_shape_in_level(shape, level)) rasterize_shape(&raster, shape, is_on_surface);
  }
  remove_tiles(map, key);
  for (const Floor *source = raster.floors; source < raster.floors + raster.floor_count; source++) {
    SwSparseTile *tile = sw_add_sparse_tile(map, key, allocator);
    if (!tile) return false;
    tile->height_range_m[0] = source->min_y_m;
    tile->height_range_m[1] = source->max_y_m;
    for (uint32_t i = 0; i < SW_SPARSE_AREA; i++) tile->distances_m[i][0] = source->distances_m[i];
  }
  return true;
}

/* Removes the tiles that leave a window when it moves to (`first_x`, `first_z`). */
static void move_window(SwExclusionWindow *window, uint32_t level, uint32_t first_x, uint32_t first_z,
                        SwSparseMap *map) {
  if (window->first_x == first_x && window->first_z == first_z) return;
  for (uint32_t z = window->first_z; z < window->first_z + WINDOW_TILES; z++) {
    for (uint32_t x = window->first_x; x < window->first_x + WINDOW_TILES; x++) {
      if (x - first_x < WINDOW_TILES && z - first_z < WINDOW_TILES) continue;
      remove_tiles(map, (SwSparseKey){x, z, level});
      window->valid_rows[z % WINDOW_TILES] &= ~(1u << x % WINDOW_TILES);
    }
  }
  window->first_x = first_x;
  window->first_z = first_z;
}

/* Returns the number of levels that reach the farthest corner of `bounds`. */
static uint32_t count_levels(SwardRect bounds, const double centre_m[2]) {
  const double x_m = fmax(centre_m[0] - bounds.min_x_m, bounds.max_x_m - centre_m[0]),
               z_m = fmax(centre_m[1] - bounds.min_z_m, bounds.max_z_m - centre_m[1]);
  const double radii = sqrt(x_m * x_m + z_m * z_m) / ((double)SWARD_EXCLUSION_RADIUS_TILES * SWARD_SPARSE_TILE_M);
  uint32_t count = 1;
  while (count < SWARD_EXCLUSION_LEVELS && radii > SWARD_CLIPMAP_BLEND_START * (double)(1u << (count - 1))) count++;
  return count;
}

uint32_t sw_update_exclusion_tiles(SwExclusionTiles *tiles, const SwExclusionStore *store, const double centre_m[2],
                                   bool is_on_surface, SwSparseMap *map, const SwardAllocator *allocator) {
  if (tiles->is_active && (store->count == 0 || tiles->is_on_surface != is_on_surface)) {
    /* No valid coordinate is near 0, so every tile leaves its window. */
    for (uint32_t level = 0; level < SWARD_EXCLUSION_LEVELS; level++)
      move_window(&tiles->windows[level], level, 0, 0, map);
  }
  tiles->is_active = store->count > 0;
  tiles->is_on_surface = is_on_surface;
  if (!tiles->is_active) return 0;
  for (uint32_t level = 0; level < SWARD_EXCLUSION_LEVELS; level++) {
    SwExclusionWindow *window = &tiles->windows[level];
    move_window(window, level, sw_get_sparse_coordinate(centre_m[0], level) - WINDOW_TILES / 2,
                sw_get_sparse_coordinate(centre_m[1], level) - WINDOW_TILES / 2, map);
    for (uint32_t z = window->first_z; z < window->first_z + WINDOW_TILES; z++) {
      uint32_t *valid_bits = &window->valid_rows[z % WINDOW_TILES];
      for (uint32_t x = window->first_x; x < window->first_x + WINDOW_TILES && *valid_bits != UINT32_MAX; x++) {
        const uint32_t bit = 1u << x % WINDOW_TILES;
        if (!(*valid_bits & bit) && rasterize_tile(store, (SwSparseKey){x, z, level}, is_on_surface, map, allocator))
          *valid_bits |= bit;
      }
    }
  }
  return count_levels(store->bounds, centre_m);
}
