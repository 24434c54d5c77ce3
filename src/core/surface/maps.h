/* A surface's density, splat, winter and colour images: their validation, their layout in textures, and their sampling
 * on the CPU. */
#ifndef SWARD_CORE_SURFACE_MAPS_H
#define SWARD_CORE_SURFACE_MAPS_H

#include "core/surface/surface.h"

/* Fails if a map has an invalid size or no uvs, or if the maps that share a texture do not fit in it. */
[[nodiscard]] SwardResult sw_validate_surface_maps(const SwardSurfaceDesc *desc, SwardMessage *out_error);

size_t sw_get_surface_map_bytes(const SwardSurfaceDesc *desc);

/* Copies the images to `storage`, which has sw_get_surface_map_bytes(), and fills `maps` and `map_flags`. */
void sw_copy_surface_maps(const SwardSurfaceDesc *desc, SwardSurface *surface, uint8_t *storage);

/* The counterpart of sward_sample_surface_map(). Every channel of an absent map is `default_value`. */
void sw_sample_surface_map(const SwSurfaceMap *map, const float uv[2], float default_value, float out_channels[4]);

#endif
