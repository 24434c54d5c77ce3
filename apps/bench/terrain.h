/* The benchmark's terrain: sine waves and an optional cliff, or a heightmap, with a mask for rocks and streets. */
#ifndef SWARD_BENCH_TERRAIN_H
#define SWARD_BENCH_TERRAIN_H

#include "bench/scene.h"

/* Returns the terrain height in metres. */
double get_scene_height(const Scene *scene, const SceneView *view, double x_m, double z_m);

/* Completes `patch`, whose mask must be initialised to 1, and whose heights to the heightmap's or, without one, to 0.
 */
void fill_scene_patch(const Scene *scene, const SceneView *view, const SwardPatch *patch);

#endif
