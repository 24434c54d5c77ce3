/* Searches and statistics over plants that were read back from the GPU. */
#ifndef SWARD_TESTS_SUPPORT_GPU_INSTANCE_CHECKS_H
#define SWARD_TESTS_SUPPORT_GPU_INSTANCE_CHECKS_H

#include <sward/sward.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `plant` is a declarator. */
#define FOR_EACH_PLANT(plant, plants)                                                                                  \
  for (const SwardPlant *plant = (plants).items; plant < (plants).items + (plants).count; plant++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Plants sorted by root x, then by root z. */
typedef struct PlantList {
  const SwardPlant *items;
  uint32_t count;
  SwardPoint eye; /* of the frame that generated them */
} PlantList;

/* Sorts `plants` in place, and returns a list that aliases them. */
PlantList make_plant_list(SwardPlant *plants, uint32_t count, SwardPoint eye);

/* Returns the plant of `candidates` with the layer and the horizontal root position of `plant`, or null. The tolerance
 * is the read-back precision, so both eyes must be at a similar distance. */
const SwardPlant *find_matching_plant(const SwardPlant *plant, PlantList candidates);

/* Returns whether the root is in `area`, which includes its minimum edges and excludes its maximum edges. */
bool is_plant_in(const SwardPlant *plant, SwardRect area);
uint32_t count_plants_in(PlantList plants, SwardRect area);

/* Returns the number of plants per square metre in `area`. */
double get_density_in(PlantList plants, SwardRect area);

/* Returns the heading, as in CameraPose, of the direction that `plant` bends in. */
float get_bend_heading_rad(const SwardPlant *plant);

/* Returns the Euclidean distance in three dimensions. */
double get_distance_m(SwardPoint a, SwardPoint b);

/* Returns the maximum horizontal distance from the eye to a root. */
double get_max_root_distance_m(PlantList plants);

/* Fails unless both lists have the same plants, more than 100, with identical attributes. */
void assert_same_plants(PlantList expected, PlantList actual);

#endif
