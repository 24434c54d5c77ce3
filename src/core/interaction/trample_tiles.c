#include "core/interaction/trample_tiles.h"

#include "core/terrain/clipmap_query.h"

/* A segment acts fully within the first multiple of its radius, and fades out one step beyond the second. */
static constexpr float INNER_RADIUS_SCALE = 0.7f;
static constexpr float OUTER_RADIUS_SCALE = 1.25f;

/* The weight of a segment's motion against the radial direction. */
static constexpr float MOTION_WEIGHT = 0.9f;

/* The terrain is approximated by its tangent plane within this distance of a sample. */
static constexpr double GROUND_PLANE_RADIUS_M = 1.5;

/* Every slot is checked for recovery once in this many updates. */
static constexpr uint32_t SWEEP_PERIOD_UPDATES = 64;

/* While the map is nearly full, tracks lose this fraction of full strength at each update, which frees the oldest. */
static constexpr uint32_t CROWDED_TILE_COUNT = SW_SPARSE_MAX_SLOTS / 8 * 7;
static constexpr double CROWDED_DECAY = 1.0 / 256;

static constexpr float TILE_RADIUS_M = 0.7072f * SWARD_SPARSE_TILE_M;

static bool has_recovered(SwardTrampleClock tile_clock, SwardTrampleClock clock) {
  return sward_decay_trample_bits(UINT32_MAX, tile_clock, clock) == 0;
}

static void advance_clock(SwTrampleTiles *tiles, const SwTrampleFrame *frame) {
  SwardTrampleClock *clock = &tiles->clock;
  const double elapsed_s = fabs(frame->seconds - tiles->seconds),
               durations_s[2] = {frame->recovery_s, frame->discolouration_s},
               maxima[2] = {SWARD_FLATNESS_MAX, SWARD_DISCOLOURATION_MAX},
               min_decay = frame->map->tile_count > CROWDED_TILE_COUNT ? CROWDED_DECAY : 0;
  uint32_t *const values[2] = {&clock->flatness, &clock->discolouration};
  tiles->seconds = frame->seconds;
  clock->previous_flatness = clock->flatness;
  clock->update_index++;
  for (int i = 0; i < 2; i++) {
    const double decay = fmin(fmax(elapsed_s / durations_s[i], min_decay), 1) * maxima[i] + tiles->decay_remainders[i];
    *values[i] += (uint32_t)decay;
    tiles->decay_remainders[i] = decay - floor(decay);
  }
}

void sw_advance_trample_tiles(SwTrampleTiles *tiles, const SwTrampleFrame *frame) {
  advance_clock(tiles, frame);
  SwSparseMap *map = frame->map;
  const bool is_full_sweep = has_recovered(tiles->last_press_clock, tiles->clock);
  const uint32_t slot_count = is_full_sweep ? map->capacity : map->capacity / SWEEP_PERIOD_UPDATES;
  for (uint32_t i = 0; i < slot_count && tiles->tile_count > 0; i++) {
    /* Sweeping downwards makes the free list ascend, so that consecutive tiles share an upload. */
    SwSparseTile *tile = sw_get_sparse_tile(map, tiles->next_swept_slot-- & (map->capacity - 1));
    if (!tile || tile->key.tag < SWARD_TERRAIN_TRAMPLE_TAG || !has_recovered(tile->trample_clock, tiles->clock))
      continue;
    sw_remove_sparse_tile(map, tile);
    tiles->tile_count--;
  }
}

typedef struct GroundPlane {
  double x_m, z_m;
  float altitude_m, slope_x, slope_z; /* the altitude is NaN where the terrain has no data */
} GroundPlane;

/* The state of sw_press_segment(). Vectors are relative to the segment's start. */
typedef struct Press {
  const SwTrampleSegment *segment;
  float axis[3], inverse_squared_length, inner_radius_m, outer_radius_m;
  GroundPlane ground;
} Press;

static GroundPlane sample_ground_plane(SwTerrainClipmap *terrain, double x_m, double z_m) {
  const SwGroundSample ground = sw_sample_ground(terrain, x_m, z_m);
  return (GroundPlane){x_m, z_m, ground.altitude_m, -ground.normal[0] / ground.normal[1],
                       -ground.normal[2] / ground.normal[1]};
}

/* Returns the fraction of the axis at which it is horizontally nearest to (`x`, `z`). */
static inline float project_on_axis(const Press *press, float x, float z) {
  return sw_saturate((x * press->axis[0] + z * press->axis[2]) * press->inverse_squared_length);
}

/* The samples of one tile under a segment. */
typedef struct PressSamples {
  float strengths[SW_SPARSE_AREA], offsets_x[SW_SPARSE_AREA], offsets_z[SW_SPARSE_AREA], heights_m[SW_SPARSE_AREA];
} PressSamples;

/* (`x`, `z`) is the tile's first sample. The heights are those of the axis. This loop is written to be vectorised. */
static void compute_samples(const Press *press, float x, float z, PressSamples *restrict out_samples) {
  const float inverse_width = 1 / (press->outer_radius_m - press->inner_radius_m);
  for (int i = 0; i < (int)SW_SPARSE_AREA; i++) {
    const int column = i % (int)SWARD_SPARSE_SAMPLES, row = i / (int)SWARD_SPARSE_SAMPLES;
    const float sample_x = x + (float)column * SWARD_SPARSE_STEP_M, sample_z = z + (float)row * SWARD_SPARSE_STEP_M;
    const float t = project_on_axis(press, sample_x, sample_z);
    const float offset_x = sample_x - t * press->axis[0], offset_z = sample_z - t * press->axis[2];
    const float weight =
        sw_saturate((press->outer_radius_m - sqrtf(offset_x * offset_x + offset_z * offset_z)) * inverse_width);
    out_samples->strengths[i] = weight * weight * (3 - 2 * weight);
    out_samples->offsets_x[i] = offset_x;
    out_samples->offsets_z[i] = offset_z;
    out_samples->heights_m[i] = t * press->axis[1];
  }
}

/* Weakens the samples by the capsule's height above the terrain, and returns whether any has an effect. */
static bool apply_ground_clearance(Press *press, const SwTrampleFrame *frame, double x_m, double z_m,
                                   PressSamples *restrict samples) {
  const SwTrampleSegment *segment = press->segment;
  const double centre_x_m = x_m + SWARD_SPARSE_TILE_M / 2, centre_z_m = z_m + SWARD_SPARSE_TILE_M / 2;
  if (fabs(centre_x_m - press->ground.x_m) > GROUND_PLANE_RADIUS_M ||
      fabs(centre_z_m - press->ground.z_m) > GROUND_PLANE_RADIUS_M)
    press->ground = sample_ground_plane(frame->terrain, centre_x_m, centre_z_m);
  const GroundPlane ground = press->ground;
  /* Terrain that is still streaming in keeps the track. */
  if (isnan(ground.altitude_m)) return true;
  const float start_height_m = (float)(segment->start.y - ground.altitude_m - (x_m - ground.x_m) * ground.slope_x -
                                       (z_m - ground.z_m) * ground.slope_z);
  const float radius_m = segment->radius_m, max_height_m = frame->max_height_m;
  int has_effect = 0;
  for (int i = 0; i < (int)SW_SPARSE_AREA; i++) {
    const int column = i % (int)SWARD_SPARSE_SAMPLES, row = i / (int)SWARD_SPARSE_SAMPLES;
    const float height_m = start_height_m + samples->heights_m[i] -
                           ((float)column * ground.slope_x + (float)row * ground.slope_z) * SWARD_SPARSE_STEP_M;
    const float weight = sward_get_trample_height_weight(height_m - radius_m, max_height_m);
    samples->strengths[i] *= height_m + radius_m < -SWARD_MAX_TRAMPLE_DEPTH_M ? 0 : weight;
    has_effect |= samples->strengths[i] > 0;
  }
  return has_effect;
}

/* Returns the tile with `key`, with its values decayed to the current clock, or null if it cannot be added. */
static SwSparseTile *open_tile(SwTrampleTiles *tiles, const SwTrampleFrame *frame, SwSparseKey key) {
  SwSparseTile *tile = sw_find_sparse_tile(frame->map, key);
  const SwardTrampleClock clock = tiles->clock;
  if (!tile) {
    tile = sw_add_sparse_tile(frame->map, key, frame->allocator);
    if (!tile) return nullptr;
    tiles->tile_count++;
  } else if (tile->trample_clock.update_index != clock.update_index) {
    const SwardTrampleClock tile_clock = tile->trample_clock;
    for (uint32_t i = 0; i < SW_SPARSE_AREA; i++)
      tile->words[i][0] = sward_decay_trample_bits(tile->words[i][0], tile_clock, clock);
    sw_mark_sparse_tile_dirty(frame->map, tile);
  }
  tile->trample_clock = tiles->last_press_clock = clock;
  return tile;
}

static inline uint32_t pack_direction(float x, float z) {
  const float scale = 127 / sqrtf(x * x + z * z + 1e-12f);
  return ((uint32_t)(int32_t)(x * scale + 256.5f) & 255u) | ((uint32_t)(int32_t)(z * scale + 256.5f) & 255u) << 8u;
}

/* Plants that are already bent turn only in proportion to the additional flattening. This loop is written to be
 * vectorised. */
static void flatten_tile(const SwTrampleSegment *segment, const PressSamples *restrict samples, SwSparseTile *tile) {
  const float bias_x = segment->direction[0] * MOTION_WEIGHT + 1e-4f, bias_z = segment->direction[1] * MOTION_WEIGHT;
  const float inverse_radius = 1 / sw_max(segment->radius_m, 1e-3f);
  for (uint32_t i = 0; i < SW_SPARSE_AREA; i++) {
    const uint32_t values = tile->words[i][0], pose = tile->words[i][1];
    const int32_t flatness = (int32_t)(values & SWARD_FLATNESS_MAX), discolouration = (int32_t)(values >> 22u);
    const int32_t strength = (int32_t)(samples->strengths[i] * SWARD_FLATNESS_MAX + 0.5f);
    const int32_t new_flatness = strength > flatness ? strength : flatness,
                  new_discolouration = strength / 2 > discolouration ? strength / 2 : discolouration;
    const float x = samples->offsets_x[i] * inverse_radius + bias_x,
                z = samples->offsets_z[i] * inverse_radius + bias_z;
    const float weight = (float)(new_flatness - flatness) * 127 / sqrtf(x * x + z * z + 1e-12f);
    const uint32_t direction = pack_direction((float)((int8_t)pose * flatness) + x * weight,
                                              (float)((int8_t)(pose >> 8u) * flatness) + z * weight);
    tile->words[i][0] =
        (uint32_t)new_flatness | (values & SWARD_FLATNESS_MAX << 11u) | (uint32_t)new_discolouration << 22u;
    const uint32_t direction_mask = (uint32_t)(flatness - new_flatness) >> 16u;
    tile->words[i][1] = (pose & ~direction_mask) | (direction & direction_mask);
  }
}

/* Stores the capsule's height range in each sample that it touches. The range of a sample that is still flat only
 * grows, so that a track up a wall is continuous. `start_height_m` is relative to the tile's band. */
static void store_height_ranges(const PressSamples *samples, float start_height_m, float radius_m, SwSparseTile *tile) {
  constexpr float RANGE_M = SWARD_TRAMPLE_BAND_M + 2 * SWARD_TRAMPLE_BAND_MARGIN_M;
  for (uint32_t i = 0; i < SW_SPARSE_AREA; i++) {
    if (samples->strengths[i] == 0) continue;
    const float height_m = start_height_m + samples->heights_m[i] + SWARD_TRAMPLE_BAND_MARGIN_M;
    uint32_t *words = tile->words[i], min = sw_pack_unorm8((height_m - radius_m) / RANGE_M),
             max = sw_pack_unorm8((height_m + radius_m) / RANGE_M);
    if (words[0] & SWARD_FLATNESS_MAX) {
      if ((words[1] >> 16u & 255u) < min) min = words[1] >> 16u & 255u;
      if (words[1] >> 24u > max) max = words[1] >> 24u;
    }
    words[1] = (words[1] & 0xffffu) | min << 16u | max << 24u;
  }
}

static void press_surface_tiles(SwTrampleTiles *tiles, const SwTrampleFrame *frame, const SwTrampleSegment *segment,
                                const PressSamples *samples, SwSparseKey key) {
  const double reach_m = segment->radius_m + sw_min(1.2f * frame->max_height_m, SWARD_TRAMPLE_BAND_MARGIN_M);
  /* The axis is taken at the middle of the tile, so that a steep segment fills no more bands than a level one. */
  const double y_m = segment->start.y + samples->heights_m[(SW_SPARSE_AREA + SWARD_SPARSE_SAMPLES) / 2];
  const int64_t last_band = (int64_t)floor((y_m + reach_m) / SWARD_TRAMPLE_BAND_M);
  for (int64_t band = (int64_t)floor((y_m - reach_m) / SWARD_TRAMPLE_BAND_M); band <= last_band; band++) {
    key.tag = sward_get_band_tag((uint32_t)band);
    SwSparseTile *tile = open_tile(tiles, frame, key);
    if (!tile) return;
    store_height_ranges(samples, (float)(segment->start.y - (double)band * SWARD_TRAMPLE_BAND_M), segment->radius_m,
                        tile);
    flatten_tile(segment, samples, tile);
  }
}

/* Returns whether this update has already flattened the whole of `tile`, which may be null. */
static bool is_saturated(const SwSparseTile *tile, SwardTrampleClock clock) {
  if (!tile || tile->trample_clock.update_index != clock.update_index) return false;
  uint32_t bits = UINT32_MAX;
  for (uint32_t i = 0; i < SW_SPARSE_AREA; i++) bits &= tile->words[i][0];
  return (bits & SWARD_FLATNESS_MAX) == SWARD_FLATNESS_MAX && bits >> 22u == SWARD_DISCOLOURATION_MAX;
}

static void press_tile(SwTrampleTiles *tiles, const SwTrampleFrame *frame, Press *press, SwSparseKey key) {
  const SwTrampleSegment *segment = press->segment;
  const double x_m = sw_get_sparse_position(key.x, 0), z_m = sw_get_sparse_position(key.z, 0);
  const float x = (float)(x_m - segment->start.x), z = (float)(z_m - segment->start.z);
  const float centre_x = x + SWARD_SPARSE_TILE_M / 2, centre_z = z + SWARD_SPARSE_TILE_M / 2;
  const float t = project_on_axis(press, centre_x, centre_z), reach_m = press->outer_radius_m + TILE_RADIUS_M;
  const float offset_x = centre_x - t * press->axis[0], offset_z = centre_z - t * press->axis[2];
  if (offset_x * offset_x + offset_z * offset_z > reach_m * reach_m) return;
  if (frame->terrain && is_saturated(sw_find_sparse_tile(frame->map, key), tiles->clock)) return;
  PressSamples samples;
  compute_samples(press, x, z, &samples);
  if (!frame->terrain) {
    press_surface_tiles(tiles, frame, segment, &samples, key);
  } else if (segment->is_stamp || apply_ground_clearance(press, frame, x_m, z_m, &samples)) {
    SwSparseTile *tile = open_tile(tiles, frame, key);
    if (tile) flatten_tile(segment, &samples, tile);
  }
}

void sw_press_segment(SwTrampleTiles *tiles, const SwTrampleFrame *frame, const SwTrampleSegment *segment) {
  const SwardPoint start = segment->start, end = segment->end;
  Press press = {.segment = segment,
                 .axis = {(float)(end.x - start.x), (float)(end.y - start.y), (float)(end.z - start.z)},
                 .inner_radius_m = INNER_RADIUS_SCALE * segment->radius_m,
                 .outer_radius_m = OUTER_RADIUS_SCALE * segment->radius_m + SWARD_SPARSE_STEP_M};
  press.inverse_squared_length = 1 / sw_max(press.axis[0] * press.axis[0] + press.axis[2] * press.axis[2], 1e-8f);
  if (frame->terrain && !segment->is_stamp) press.ground = sample_ground_plane(frame->terrain, end.x, end.z);
  const uint32_t first_x = sw_get_sparse_coordinate(start.x + sw_min(press.axis[0], 0) - press.outer_radius_m, 0),
                 last_x = sw_get_sparse_coordinate(start.x + sw_max(press.axis[0], 0) + press.outer_radius_m, 0),
                 first_z = sw_get_sparse_coordinate(start.z + sw_min(press.axis[2], 0) - press.outer_radius_m, 0),
                 last_z = sw_get_sparse_coordinate(start.z + sw_max(press.axis[2], 0) + press.outer_radius_m, 0);
  for (uint32_t z = first_z; z <= last_z; z++) {
    for (uint32_t x = first_x; x <= last_x; x++)
      press_tile(tiles, frame, &press, (SwSparseKey){x, z, SWARD_TERRAIN_TRAMPLE_TAG});
  }
}

SwTrampleSample sw_sample_trampling(const SwTrampleTiles *tiles, const SwSparseMap *map, SwardPoint point,
                                    float normal_y, float max_height_m, bool is_on_surface) {
  const double band = is_on_surface ? floor(point.y / SWARD_TRAMPLE_BAND_M) : 0;
  const SwSparseKey key = {sw_get_sparse_coordinate(point.x, 0), sw_get_sparse_coordinate(point.z, 0),
                           is_on_surface ? sward_get_band_tag((uint32_t)(int64_t)band) : SWARD_TERRAIN_TRAMPLE_TAG};
  const SwSparseTile *tile = sw_find_sparse_tile(map, key);
  SwTrampleSample sample = {};
  if (!tile) return sample;
  constexpr float MAX_POSITION = SWARD_SPARSE_SAMPLES - 1.0001f;
  const float u = sw_clamp((float)(point.x - sw_get_sparse_position(key.x, 0)) / SWARD_SPARSE_STEP_M, 0, MAX_POSITION),
              v = sw_clamp((float)(point.z - sw_get_sparse_position(key.z, 0)) / SWARD_SPARSE_STEP_M, 0, MAX_POSITION);
  for (uint32_t corner = 0; corner < 4; corner++) {
    const uint32_t column = (uint32_t)u + corner % 2, row = (uint32_t)v + corner / 2;
    const uint32_t *words = tile->words[row * SWARD_SPARSE_SAMPLES + column];
    const SwardTrampleValues values =
        sward_unpack_trample_values(sward_decay_trample_bits(words[0], tile->trample_clock, tiles->clock));
    float weight = (1 - fabsf(u - (float)column)) * (1 - fabsf(v - (float)row));
    if (is_on_surface)
      weight *= sward_get_trample_floor_weight(words[1], (float)(point.y - band * SWARD_TRAMPLE_BAND_M), normal_y,
                                               max_height_m);
    sample.flatness += values.flatness * weight;
    sample.discolouration += values.discolouration * weight;
  }
  sample.flatness = sw_smoothstep(0, 1, sample.flatness);
  return sample;
}
