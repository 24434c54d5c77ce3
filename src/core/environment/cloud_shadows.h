/* Cloud shadows, from the noise texture moving with the wind or from the host's map. */
#ifndef SWARD_CORE_ENVIRONMENT_CLOUD_SHADOWS_H
#define SWARD_CORE_ENVIRONMENT_CLOUD_SHADOWS_H

#include "core/environment/noise_texture.h"
#include "core/look/param_table.h"
#include "sward/atlas.h"

/* Valid when zeroed. */
typedef struct SwClouds {
  SwNoiseTexture *map;                 /* the host's map, with four blurs of it as channels; null for the noise */
  double map_x_m, map_z_m, map_size_m; /* a size of 0 selects the look's cloud size */
  double offset_m[2], seconds;         /* how far the wind has moved the noise, and until when */
  bool has_map_changed;
} SwClouds;

/* Copies the red channel of `map`, whose `rgba` is not null. A null `map` frees the copy. Failure changes nothing. */
[[nodiscard]] SwardResult sw_set_cloud_map(SwClouds *clouds, const SwardImage *map, const SwardAllocator *allocator,
                                           SwardMessage *out_error);

/* Sets the position of the map's corner and its width. Failure changes nothing. */
[[nodiscard]] SwardResult sw_move_cloud_map(SwClouds *clouds, double x_m, double z_m, double size_m,
                                            SwardMessage *out_error);

/* Moves the clouds along `wind`, which is the wind at `seconds`, and returns their uniforms relative to `eye`. */
SwardCloudUniforms sw_advance_clouds(SwClouds *clouds, const SwParams *look, const SwardWind *wind, SwardPoint eye,
                                     double seconds);

#endif
