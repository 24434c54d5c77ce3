/* Searches and statistics over plants that were read back from the GPU. */
#include "support/gpu/instance_checks.h"

#include "support/assertions.h"

#include <math.h>
#include <stdlib.h>

/* A packed root is relative to the eye and has a 16-bit significand. */
static constexpr double ROOT_RELATIVE_TOLERANCE = 0x1p-14;
static constexpr double ROOT_ABSOLUTE_TOLERANCE_M = 1e-4;

static int compare_roots(const void *a, const void *b) {
  const SwardPoint root_a = ((const SwardPlant *)a)->root, root_b = ((const SwardPlant *)b)->root;
  return root_a.x != root_b.x ? (root_a.x > root_b.x) - (root_a.x < root_b.x)
                              : (root_a.z > root_b.z) - (root_a.z < root_b.z);
}

PlantList make_plant_list(SwardPlant *plants, uint32_t count, SwardPoint eye) {
  qsort(plants, count, sizeof *plants, compare_roots);
  return (PlantList){plants, count, eye};
}

static double get_horizontal_eye_distance_m(PlantList plants, const SwardPlant *plant) {
  return hypot(plant->root.x - plants.eye.x, plant->root.z - plants.eye.z);
}

const SwardPlant *find_matching_plant(const SwardPlant *plant, PlantList candidates) {
  const double tolerance_m =
      ROOT_ABSOLUTE_TOLERANCE_M + ROOT_RELATIVE_TOLERANCE * get_horizontal_eye_distance_m(candidates, plant);
  uint32_t first = 0;
  for (uint32_t end = candidates.count; first < end;) {
    const uint32_t middle = (first + end) / 2;
    if (candidates.items[middle].root.x < plant->root.x - tolerance_m)
      first = middle + 1;
    else
      end = middle;
  }
  const SwardPlant *nearest = nullptr;
  double min_distance_m = tolerance_m;
  for (uint32_t i = first; i < candidates.count && candidates.items[i].root.x <= plant->root.x + tolerance_m; i++) {
    const SwardPlant *candidate = &candidates.items[i];
    const double distance_m = fmax(fabs(candidate->root.x - plant->root.x), fabs(candidate->root.z - plant->root.z));
    if (candidate->layer != plant->layer || distance_m > min_distance_m) continue;
    nearest = candidate;
    min_distance_m = distance_m;
  }
  return nearest;
}

bool is_plant_in(const SwardPlant *plant, SwardRect area) {
  const SwardPoint root = plant->root;
  return root.x >= area.min_x_m && root.x < area.max_x_m && root.z >= area.min_z_m && root.z < area.max_z_m;
}

uint32_t count_plants_in(PlantList plants, SwardRect area) {
  uint32_t count = 0;
  FOR_EACH_PLANT(plant, plants) { count += is_plant_in(plant, area); }
  return count;
}

double get_density_in(PlantList plants, SwardRect area) {
  return count_plants_in(plants, area) / ((area.max_x_m - area.min_x_m) * (area.max_z_m - area.min_z_m));
}

float get_bend_heading_rad(const SwardPlant *plant) { return atan2f(plant->bend_rad[0], -plant->bend_rad[1]); }

double get_distance_m(SwardPoint a, SwardPoint b) { return hypot(hypot(a.x - b.x, a.z - b.z), a.y - b.y); }

double get_max_root_distance_m(PlantList plants) {
  double max_distance_m = 0;
  FOR_EACH_PLANT(plant, plants) { max_distance_m = fmax(max_distance_m, get_horizontal_eye_distance_m(plants, plant)); }
  return max_distance_m;
}

void assert_same_plants(PlantList expected, PlantList actual) {
  assert_true(expected.count > 100);
  assert_int_equal(expected.count, actual.count);
  for (uint32_t i = 0; i < expected.count; i++) {
    const SwardPlant *a = &expected.items[i], *b = &actual.items[i];
    assert_between(get_distance_m(a->root, b->root), 0, 0);
    assert_true(a->height_m == b->height_m && a->width_m == b->width_m && a->detail == b->detail);
    assert_true(a->layer == b->layer && a->cell == b->cell);
    assert_memory_equal(a->bend_rad, b->bend_rad, sizeof a->bend_rad);
    assert_memory_equal(a->tip_colour, b->tip_colour, sizeof a->tip_colour);
  }
}
