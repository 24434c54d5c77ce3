/* Renders a supersampled frame, split into regions small enough that the instance budget thins none of them. */
#ifndef SWARD_OFFSCREEN_SUPERSAMPLE_H
#define SWARD_OFFSCREEN_SUPERSAMPLE_H

#include "offscreen/renderer.h"

/* A rectangle of pixels. Index 0 is the column axis and index 1 the row axis. */
typedef struct PixelRegion {
  uint32_t offset[2], size[2];
} PixelRegion;

/* Returns the frame that shows `region` of `full_frame`, at `samples_per_axis` times the resolution. The eye of
 * `full_frame` must have a symmetric perspective projection. */
OffscreenFrame offscreen_crop_frame(const OffscreenFrame *full_frame, PixelRegion region, uint32_t samples_per_axis);

/* Renders `params` from its eye, which must have a symmetric perspective projection. Each pixel is the mean of
 * `samples_per_axis` squared samples. On success the caller frees `image->pixels`. */
[[nodiscard]] bool offscreen_render_supersampled(OffscreenRenderer *renderer, const OffscreenFrame *params,
                                                 uint32_t samples_per_axis, LinearImage *image, SwardMessage *error);

#endif
