/* A minimal host for measurements and tests: renders a field and a ground plane to a linear floating-point image.
 *
 * This header has no backend types. A function that returns false has written the cause to `error`, which may be null.
 */
#ifndef SWARD_OFFSCREEN_RENDERER_H
#define SWARD_OFFSCREEN_RENDERER_H

#include "offscreen/frame.h"

/* Owns a device, a field, the field's backend, a colour view and a shadow view. */
typedef struct OffscreenRenderer OffscreenRenderer;

/* Linear RGBA, top row first. Alpha is 1 on plants and 0 elsewhere, and the sky is black. */
typedef struct LinearImage {
  float (*pixels)[4];
  uint32_t width, height;
} LinearImage;

/* Returns the Rec. 709 luminance of a linear colour. */
static inline float compute_luminance(const float rgb[3]) {
  return 0.2126f * rgb[0] + 0.7152f * rgb[1] + 0.0722f * rgb[2];
}

/* Opens a device of the default API, and creates a field with `seed` on it. Returns null on failure. */
[[nodiscard]] OffscreenRenderer *offscreen_create(uint32_t seed, SwardMessage *error);

/* Destroys the renderer and its field. Accepts null. */
void offscreen_destroy(OffscreenRenderer *renderer);

/* Returns the field, which the renderer owns. */
SwardField *offscreen_get_field(const OffscreenRenderer *renderer);

/* Destroys the field's backend and views, and creates new ones on the same device. */
[[nodiscard]] bool offscreen_recreate_backend(OffscreenRenderer *renderer, SwardMessage *error);

/* Moves the field to a new device, as a host does after a device loss. */
[[nodiscard]] bool offscreen_recreate_device(OffscreenRenderer *renderer, SwardMessage *error);

/* Returns false if the device has reported any error since it was opened. */
[[nodiscard]] bool offscreen_check_device(OffscreenRenderer *renderer, SwardMessage *error);

/* Runs the CPU side of a frame, which is sufficient for sward_stats(). On WebGPU it submits nothing. */
[[nodiscard]] bool offscreen_record_frame(OffscreenRenderer *renderer, const OffscreenFrame *params,
                                          SwardMessage *error);

/* Generates the instances of a frame for offscreen_read_plants(), and draws nothing. */
[[nodiscard]] bool offscreen_generate_plants(OffscreenRenderer *renderer, const OffscreenFrame *params,
                                             SwardMessage *error);

/* Generates and draws a frame, and reads it back. On success the caller frees `image->pixels`. */
[[nodiscard]] bool offscreen_render(OffscreenRenderer *renderer, const OffscreenFrame *params, LinearImage *image,
                                    SwardMessage *error);

/* Reads back what the view of `view_kind` generated in the last submitted frame. Unless `plants` is null, `*plants`
 * receives an array of `counts->plants` elements, which the caller frees. */
[[nodiscard]] bool offscreen_read_plants(OffscreenRenderer *renderer, SwardViewKind view_kind, SwardCounts *counts,
                                         SwardPlant **plants, SwardMessage *error);

#endif
