/* Compares normal rendering with reference mode over one range of distances.
 *
 * Each comparison renders a narrow strip of pixels that shows flat ground between two distances, with the time fixed.
 */
#ifndef SWARD_OFFSCREEN_COMPARE_H
#define SWARD_OFFSCREEN_COMPARE_H

#include "offscreen/renderer.h"

typedef enum RenderMode { RENDER_MODE_NORMAL, RENDER_MODE_REFERENCE, RENDER_MODE_COUNT } RenderMode;

typedef struct StripParams {
  double eye_height_m, near_m, far_m;
  double sun_azimuth_deg; /* relative to the view direction */
  double sun_elevation_deg;
  uint32_t screen_height_px; /* a pixel subtends the same angle as on this screen with a 60 degree field of view */
  uint32_t width_px;
  uint32_t samples_per_axis; /* of each pixel in reference mode */
  uint32_t position_count;   /* camera positions to average over */
  uint32_t frame_count;      /* at each position; flicker requires 3 */
} StripParams;

typedef struct StripAppearance {
  double mean_rgb[3];
  /* The RMS second temporal difference of a pixel's luminance, divided by the mean luminance. Between frames the eye
   * moves right and forwards, each by a quarter of a pixel at the strip's centre. Smooth motion gives a low value and
   * aliasing a high one. NaN if `frame_count` < 3. */
  double flicker;
  LinearImage first_frame;
} StripAppearance;

/* Returns the strip's height, rounded: 0 if the distance range spans less than half a pixel. */
uint32_t strip_get_height_px(const StripParams *strip);

/* Measures colour and flicker in each mode. Sets `look` on the renderer's field and leaves it in normal mode. The
 * caller frees both `first_frame.pixels`, also after a failure. */
[[nodiscard]] bool strip_measure_appearance(OffscreenRenderer *renderer, const SwardLook *look,
                                            const StripParams *strip, StripAppearance appearances[RENDER_MODE_COUNT],
                                            SwardMessage *error);

/* Measures the fraction of the ground that plants and turf occlude in each mode, as 1 minus the difference between
 * renders on white and on black ground. Sets `look` on the renderer's field and leaves it in normal mode. */
[[nodiscard]] bool strip_measure_coverage(OffscreenRenderer *renderer, const SwardLook *look, const StripParams *strip,
                                          double coverages[RENDER_MODE_COUNT], SwardMessage *error);

/* Converts a linear colour to CIELAB, with (1, 1, 1) as the white point. */
void convert_rgb_to_lab(const double rgb[3], double lab[3]);

/* Returns the CIELAB distance between the mean colours of the two modes. */
double strip_compute_delta_e(const StripAppearance appearances[RENDER_MODE_COUNT]);

#endif
