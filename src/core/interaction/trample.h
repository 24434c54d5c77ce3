/* Sweeps tramplers and stamps into segments, and presses those into the trample tiles. */
#ifndef SWARD_CORE_INTERACTION_TRAMPLE_H
#define SWARD_CORE_INTERACTION_TRAMPLE_H

#include "core/interaction/trample_tiles.h"
#include "sward/play.h"

/* Valid when zeroed. Positions are in field space. */
typedef struct SwTrample {
  SwardTrampler tramplers[SWARD_MAX_TRAMPLERS];          /* sorted by id */
  SwardTrampler previous_tramplers[SWARD_MAX_TRAMPLERS]; /* at the last update */
  SwardTrampler stamps[SWARD_MAX_STAMPS];
  uint32_t trampler_count, previous_count, stamp_count;
  SwTrampleTiles tiles;
} SwTrample;

/* Replace the tramplers, and queue a stamp. Positions are in the host's coordinates. Failure changes nothing. */
[[nodiscard]] SwardResult sw_set_tramplers(SwTrample *trample, const SwardSpace *space, const SwardTrampler *tramplers,
                                           uint32_t count, SwardMessage *out_error);
[[nodiscard]] SwardResult sw_add_stamp(SwTrample *trample, const SwardSpace *space, SwardPoint centre, float radius_m,
                                       SwardMessage *out_error);

/* Advances the recovery, consumes the stamps, and sweeps each trampler from its position at the last update. It may
 * call the terrain's callback. If the sparse map runs out of memory, the next update repeats this one's presses. */
void sw_update_trampling(SwTrample *trample, const SwTrampleFrame *frame);

#endif
