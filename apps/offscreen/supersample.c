/* Splits a supersampled frame into regions recursively, and averages their samples. */
#include "offscreen/supersample.h"

#include <stdlib.h>

#include "common/error.h"

/* Limits the image of one region to a few tens of megabytes. */
static constexpr int MAX_REGION_SIDE_SAMPLES = 2048;

OffscreenFrame offscreen_crop_frame(const OffscreenFrame *full_frame, PixelRegion region, uint32_t samples_per_axis) {
  OffscreenFrame params = *full_frame;
  const uint32_t size[2] = {full_frame->width, full_frame->frame.eye.height_px};
  float *clip_from_view = params.frame.eye.clip_from_view;
  for (size_t axis = 0; axis < 2; axis++) {
    const float centre_offset = (float)(2 * region.offset[axis] + region.size[axis]) - (float)size[axis];
    clip_from_view[5 * axis] *= (float)size[axis] / (float)region.size[axis];
    clip_from_view[8 + axis] = (axis ? -centre_offset : centre_offset) / (float)region.size[axis];
  }
  params.width = region.size[0] * samples_per_axis;
  params.frame.eye.height_px = region.size[1] * samples_per_axis;
  return params;
}

static void accumulate_samples(const LinearImage *samples, PixelRegion region, uint32_t samples_per_axis,
                               LinearImage *image) {
  for (uint32_t y = 0; y < samples->height; y++) {
    for (uint32_t x = 0; x < samples->width; x++) {
      float *pixel = image->pixels[(region.offset[1] + y / samples_per_axis) * image->width + region.offset[0] +
                                   x / samples_per_axis];
      for (int i = 0; i < 4; i++)
        pixel[i] += samples->pixels[y * samples->width + x][i] / (float)(samples_per_axis * samples_per_axis);
    }
  }
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves one side of `region`. */
static bool render_region(OffscreenRenderer *renderer, const OffscreenFrame *full_frame, PixelRegion region,
                          uint32_t samples_per_axis, LinearImage *image, SwardMessage *error) {
  const OffscreenFrame params = offscreen_crop_frame(full_frame, region, samples_per_axis);
  if (!offscreen_record_frame(renderer, &params, error)) return false;
  const bool exceeds_height = params.frame.eye.height_px > MAX_REGION_SIDE_SAMPLES;
  if (!exceeds_height && params.width <= MAX_REGION_SIDE_SAMPLES &&
      sward_stats(offscreen_get_field(renderer)).kept_share == 1) {
    LinearImage samples;
    if (!offscreen_render(renderer, &params, &samples, error)) return false;
    accumulate_samples(&samples, region, samples_per_axis, image);
    free(samples.pixels);
    return true;
  }

  /* Prefers to split the columns: at a grazing angle a plant spans many rows but few columns. */
  const int axis = exceeds_height || region.size[0] == 1;
  if (region.size[axis] == 1)
    return FAIL_WITH_MESSAGE(error, "pixel (%u, %u) of the reference exceeds the instance budget", region.offset[0],
                             region.offset[1]);
  PixelRegion second_half = region;
  region.size[axis] /= 2;
  second_half.offset[axis] += region.size[axis];
  second_half.size[axis] -= region.size[axis];
  return render_region(renderer, full_frame, region, samples_per_axis, image, error) &&
         render_region(renderer, full_frame, second_half, samples_per_axis, image, error);
}

bool offscreen_render_supersampled(OffscreenRenderer *renderer, const OffscreenFrame *params, uint32_t samples_per_axis,
                                   LinearImage *image, SwardMessage *error) {
  *image = (LinearImage){.width = params->width, .height = params->frame.eye.height_px};
  image->pixels = calloc((size_t)image->width * image->height, sizeof *image->pixels);
  if (!image->pixels)
    return FAIL_WITH_MESSAGE(error, "out of memory for an image of %u x %u pixels", image->width, image->height);
  if (render_region(renderer, params, (PixelRegion){.size = {image->width, image->height}}, samples_per_axis, image,
                    error))
    return true;
  free(image->pixels);
  image->pixels = nullptr;
  return false;
}
