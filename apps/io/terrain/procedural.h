/* The unbounded built-in terrain: meadows and a footpath at the origin, ridges farther out, then mountains. */
#ifndef SWARD_IO_TERRAIN_PROCEDURAL_H
#define SWARD_IO_TERRAIN_PROCEDURAL_H

#include <sward/terrain.h>

constexpr uint32_t PROCEDURAL_TERRAIN_MAPS = SWARD_MAP_MASK | SWARD_MAP_WINTER;

/* Fills the height, mask and winter arrays of `patch` that are not null. Wavelengths that would alias at the step of
 * `patch` are omitted. */
void procedural_terrain_sample(const SwardPatch *patch);

#endif
