/* Synthetic gameplay for timing: tramplers that orbit the camera, and edits scattered along its path. */
#ifndef SWARD_BENCH_GAMEPLAY_LOAD_H
#define SWARD_BENCH_GAMEPLAY_LOAD_H

#include "bench/scene.h"

#include <sward/play.h>

constexpr uint32_t GAMEPLAY_MAX_EDIT_COUNT = 100000;
constexpr double GAMEPLAY_MAX_EDIT_DISTANCE_M = 200.0;    /* from the camera path */
constexpr double GAMEPLAY_MAX_TRAMPLER_DISTANCE_M = 20.0; /* from the camera */

/* Writes `count` spheres on the ground, evenly distributed over a disc around the camera. Each has its own orbit. */
void generate_tramplers(const Scene *scene, const SceneView *view, const SwardFrame *frame, SwardTrampler *tramplers,
                        uint32_t count);

/* Returns a circular edit near the path of `view`, determined by `seed` and `index`. The four edit kinds alternate. */
SwardEdit generate_edit(const Scene *scene, const SceneView *view, uint32_t seed, uint32_t index);

#endif
