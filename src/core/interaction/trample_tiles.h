/* The tracks that tramplers leave, as tiles of the sparse map. A tile is written only while it is pressed: its values
 * decay by the difference between its clock and the field's. */
#ifndef SWARD_CORE_INTERACTION_TRAMPLE_TILES_H
#define SWARD_CORE_INTERACTION_TRAMPLE_TILES_H

#include "core/interaction/sparse_map.h"
#include "core/terrain/clipmap.h"

/* Valid when zeroed. */
typedef struct SwTrampleTiles {
  SwardTrampleClock clock;
  SwardTrampleClock last_press_clock;
  double seconds;
  double decay_remainders[2]; /* the fractions of a unit by which the flatness and discolouration clocks are behind */
  uint32_t tile_count, next_swept_slot;
} SwTrampleTiles;

/* The inputs of one update. */
typedef struct SwTrampleFrame {
  SwSparseMap *map;
  const SwardAllocator *allocator;
  SwTerrainClipmap *terrain; /* null on a surface */
  SwardPoint eye;
  double seconds, recovery_s, discolouration_s;
  float max_height_m; /* of the plants that can be trampled */
} SwTrampleFrame;

/* A capsule that a trampler swept, or a stamp, in field space. */
typedef struct SwTrampleSegment {
  SwardPoint start, end;
  float radius_m;
  float direction[2]; /* of the horizontal motion: a unit vector or zero */
  bool is_stamp;      /* on terrain, it applies at any height */
} SwTrampleSegment;

typedef struct SwTrampleSample {
  float flatness, discolouration;
} SwTrampleSample;

/* Advances the clock to `frame->seconds`, and frees tiles that have recovered. */
void sw_advance_trample_tiles(SwTrampleTiles *tiles, const SwTrampleFrame *frame);

/* Flattens the grass that `segment` touches. It may call the terrain's callback. */
void sw_press_segment(SwTrampleTiles *tiles, const SwTrampleFrame *frame, const SwTrampleSegment *segment);

/* Returns what sward_sample_trampling() does in the shaders. `point.y` and `normal_y` matter only on a surface. */
SwTrampleSample sw_sample_trampling(const SwTrampleTiles *tiles, const SwSparseMap *map, SwardPoint point,
                                    float normal_y, float max_height_m, bool is_on_surface);

#endif
