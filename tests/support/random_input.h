/* Seeded random input for property tests. All of it is valid, and the ends of each range are frequent. */
#ifndef SWARD_TESTS_SUPPORT_RANDOM_INPUT_H
#define SWARD_TESTS_SUPPORT_RANDOM_INPUT_H

#include <sward/sward.h>

typedef struct Random {
  uint64_t state;
} Random;

/* Returns a uniformly distributed value in [`min`, `max`). */
double random_between(Random *random, double min, double max);

/* Replaces `look` with one of random layers and parameters. */
void randomize_look(Random *random, SwardLook *look);

/* Returns hills within 20 m of height 0, with nodata and a random subset of the maps. */
SwardTerrain make_random_terrain(Random *random);

/* Moves or teleports `eye`, and returns a frame with a random camera there. Depth is reversed. */
SwardFrame make_random_frame(Random *random, SwardPoint *eye);

#endif
