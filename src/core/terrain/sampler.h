/* Validates and samples a host's SwardTerrain. */
#ifndef SWARD_CORE_TERRAIN_SAMPLER_H
#define SWARD_CORE_TERRAIN_SAMPLER_H

#include "sward/terrain.h"

#include <math.h>

/* Returns false for a nodata sample: NaN, or a height of 10,000 km or more. */
static inline bool sw_is_height_valid(float height_m) { return fabsf(height_m) < 1e7f; }

[[nodiscard]] SwardResult sw_validate_terrain(const SwardTerrain *terrain, SwardMessage *out_error);

/* Returns the SwardMap bits that the terrain's rasters or its callback provide. */
uint32_t sw_get_terrain_maps(const SwardTerrain *terrain);

/* Computes the interpolation weights at (`u`, `v`) in a cell, for the corners (0, 0), (1, 0), (0, 1) and (1, 1). */
void sw_get_corner_weights(SwardSplit split, float u, float v, float out_weights[4]);

#endif
