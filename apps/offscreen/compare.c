/* Measures the colour, flicker and ground coverage of a strip in normal and reference mode. */
#include "offscreen/compare.h"

#include <math.h>
#include <stdlib.h>

#include "common/error.h"
#include "common/math.h"
#include "offscreen/supersample.h"

/* Not aligned with the placement grid. */
static constexpr double HEADING_DEG = 23;
/* The x and z offset between consecutive camera positions. */
static constexpr double POSITION_STEP_M[2] = {137, 59};
/* The eye's motion per frame along each axis. */
static constexpr double FRAME_STEP_PX = 0.25;

static double get_focal_length_px(const StripParams *strip) {
  return strip->screen_height_px / (2 * tan(30 * RADIANS_PER_DEGREE));
}
static double get_depression_rad(const StripParams *strip, double distance_m) {
  return atan2(strip->eye_height_m, distance_m);
}

uint32_t strip_get_height_px(const StripParams *strip) {
  return (uint32_t)lround(
      2 * get_focal_length_px(strip) *
      tan((get_depression_rad(strip, strip->near_m) - get_depression_rad(strip, strip->far_m)) / 2));
}

static OffscreenFrame make_strip_frame(const StripParams *strip, uint32_t position_index, uint32_t frame_index) {
  const double depression_rad =
      (get_depression_rad(strip, strip->near_m) + get_depression_rad(strip, strip->far_m)) / 2;
  const double heading_rad = HEADING_DEG * RADIANS_PER_DEGREE,
               offset_m =
                   frame_index * FRAME_STEP_PX / get_focal_length_px(strip) * strip->eye_height_m / sin(depression_rad);
  const uint32_t height_px = strip_get_height_px(strip);
  const CameraPose pose = {{position_index * POSITION_STEP_M[0] + offset_m * (cos(heading_rad) + sin(heading_rad)),
                            strip->eye_height_m,
                            position_index * POSITION_STEP_M[1] + offset_m * (sin(heading_rad) - cos(heading_rad))},
                           (float)HEADING_DEG,
                           (float)(-depression_rad / RADIANS_PER_DEGREE),
                           (float)(2 * atan(height_px / (2 * get_focal_length_px(strip))) / RADIANS_PER_DEGREE)};
  OffscreenFrame params = offscreen_make_frame(&pose, strip->width_px, height_px);
  offscreen_set_sun_direction(&params, HEADING_DEG + strip->sun_azimuth_deg, strip->sun_elevation_deg);
  return params;
}

static bool render_in_mode(OffscreenRenderer *renderer, const StripParams *strip, RenderMode mode,
                           const OffscreenFrame *params, LinearImage *image, SwardMessage *error) {
  if (mode == RENDER_MODE_NORMAL) return offscreen_render(renderer, params, image, error);
  /* Includes the strip's corners, and plants that bend into it from beyond `far_m`. */
  const double draw_distance_m =
      1.25 * strip->far_m + 5 +
      hypot(strip->far_m, strip->eye_height_m) * strip->width_px / 2 / get_focal_length_px(strip);
  if (sward_set_reference(offscreen_get_field(renderer), (float)draw_distance_m))
    return FAIL_WITH_MESSAGE(error, "%s", sward_error(offscreen_get_field(renderer)));
  const bool succeeded = offscreen_render_supersampled(renderer, params, strip->samples_per_axis, image, error);
  (void)sward_set_reference(offscreen_get_field(renderer), 0);
  return succeeded;
}

static double compute_channel_mean(const LinearImage *image, int channel) {
  const size_t count = (size_t)image->width * image->height;
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += image->pixels[i][channel];
  return sum / (double)count;
}

static double compute_mean_square_second_difference(const LinearImage frames[3]) {
  const size_t count = (size_t)frames->width * frames->height;
  double sum = 0;
  for (size_t i = 0; i < count; i++) {
    const double second_difference = compute_luminance(frames[0].pixels[i]) -
                                     2 * compute_luminance(frames[1].pixels[i]) +
                                     compute_luminance(frames[2].pixels[i]);
    sum += second_difference * second_difference;
  }
  return sum / (double)count;
}

static bool measure_appearance(OffscreenRenderer *renderer, const StripParams *strip, RenderMode mode,
                               StripAppearance *appearance, SwardMessage *error) {
  const uint32_t total_frame_count = strip->position_count * strip->frame_count;
  LinearImage recent_frames[3] = {};
  double mean_square = 0;
  bool succeeded = true;
  for (uint32_t i = 0; succeeded && i < total_frame_count; i++) {
    if (recent_frames[0].pixels != appearance->first_frame.pixels) free(recent_frames[0].pixels);
    recent_frames[0] = recent_frames[1];
    recent_frames[1] = recent_frames[2];
    recent_frames[2] = (LinearImage){};
    const OffscreenFrame params = make_strip_frame(strip, i / strip->frame_count, i % strip->frame_count);
    succeeded = render_in_mode(renderer, strip, mode, &params, &recent_frames[2], error);
    if (i == 0) appearance->first_frame = recent_frames[2];
    for (int channel = 0; succeeded && channel < 3; channel++)
      appearance->mean_rgb[channel] += compute_channel_mean(&recent_frames[2], channel) / total_frame_count;
    if (succeeded && i % strip->frame_count >= 2)
      mean_square +=
          compute_mean_square_second_difference(recent_frames) / (strip->position_count * (strip->frame_count - 2));
  }
  for (int i = 0; i < 3; i++)
    if (recent_frames[i].pixels != appearance->first_frame.pixels) free(recent_frames[i].pixels);
  const float mean_rgb[3] = {(float)appearance->mean_rgb[0], (float)appearance->mean_rgb[1],
                             (float)appearance->mean_rgb[2]};
  appearance->flicker = strip->frame_count < 3 ? NAN : sqrt(mean_square) / compute_luminance(mean_rgb);
  return succeeded;
}

static bool set_field_look(OffscreenRenderer *renderer, const SwardLook *look, SwardMessage *error) {
  return sward_set_look(offscreen_get_field(renderer), look) == SWARD_OK ||
         FAIL_WITH_MESSAGE(error, "%s", sward_error(offscreen_get_field(renderer)));
}

bool strip_measure_appearance(OffscreenRenderer *renderer, const SwardLook *look, const StripParams *strip,
                              StripAppearance appearances[RENDER_MODE_COUNT], SwardMessage *error) {
  appearances[RENDER_MODE_NORMAL] = appearances[RENDER_MODE_REFERENCE] = (StripAppearance){};
  return set_field_look(renderer, look, error) &&
         measure_appearance(renderer, strip, RENDER_MODE_NORMAL, &appearances[RENDER_MODE_NORMAL], error) &&
         measure_appearance(renderer, strip, RENDER_MODE_REFERENCE, &appearances[RENDER_MODE_REFERENCE], error);
}

static bool measure_coverage(OffscreenRenderer *renderer, const StripParams *strip, RenderMode mode, double *coverage,
                             SwardMessage *error) {
  *coverage = 1;
  for (uint32_t i = 0; i < 2 * strip->position_count; i++) {
    const bool is_ground_white = i % 2;
    /* In this light a pixel's value equals its albedo. */
    const float pi = (float)(180 * RADIANS_PER_DEGREE);
    OffscreenFrame params = make_strip_frame(strip, i / 2, 0);
    params.light = (SwardLight){.to_sun = {0, 1, 0}, .sky = {pi, pi, pi}, .ground = {pi, pi, pi}};
    params.ground_albedo[0] = params.ground_albedo[1] = params.ground_albedo[2] = is_ground_white;
    LinearImage image;
    if (!render_in_mode(renderer, strip, mode, &params, &image, error)) return false;
    *coverage += (is_ground_white ? -1 : 1) * compute_channel_mean(&image, 1) / strip->position_count;
    free(image.pixels);
  }
  return true;
}

bool strip_measure_coverage(OffscreenRenderer *renderer, const SwardLook *look, const StripParams *strip,
                            double coverages[RENDER_MODE_COUNT], SwardMessage *error) {
  SwardLook *unshaded_look = nullptr;
  const bool is_copied = !sward_look_create(nullptr, &unshaded_look) && !sward_look_copy(unshaded_look, look) &&
                         !sward_look_set_number(unshaded_look, "turf.shade", 0);
  const bool succeeded =
      (is_copied || FAIL_WITH_MESSAGE(error, "out of memory for a copy of the look")) &&
      set_field_look(renderer, unshaded_look, error) &&
      measure_coverage(renderer, strip, RENDER_MODE_NORMAL, &coverages[RENDER_MODE_NORMAL], error) &&
      measure_coverage(renderer, strip, RENDER_MODE_REFERENCE, &coverages[RENDER_MODE_REFERENCE], error);
  sward_look_destroy(unshaded_look);
  return succeeded && set_field_look(renderer, look, error);
}

void convert_rgb_to_lab(const double rgb[3], double lab[3]) {
  static const double xyz_from_rgb[3][3] = {
      {0.4124, 0.3576, 0.1805}, {0.2126, 0.7152, 0.0722}, {0.0193, 0.1192, 0.9505}};
  double compressed[3];
  for (int i = 0; i < 3; i++) {
    const double *row = xyz_from_rgb[i];
    const double relative = (row[0] * rgb[0] + row[1] * rgb[1] + row[2] * rgb[2]) / (row[0] + row[1] + row[2]);
    compressed[i] = relative > 216.0 / 24389 ? cbrt(relative) : (24389.0 / 27 * relative + 16) / 116;
  }
  lab[0] = 116 * compressed[1] - 16;
  lab[1] = 500 * (compressed[0] - compressed[1]);
  lab[2] = 200 * (compressed[1] - compressed[2]);
}

double strip_compute_delta_e(const StripAppearance appearances[RENDER_MODE_COUNT]) {
  double normal_lab[3], reference_lab[3];
  convert_rgb_to_lab(appearances[RENDER_MODE_NORMAL].mean_rgb, normal_lab);
  convert_rgb_to_lab(appearances[RENDER_MODE_REFERENCE].mean_rgb, reference_lab);
  return hypot(hypot(normal_lab[0] - reference_lab[0], normal_lab[1] - reference_lab[1]),
               normal_lab[2] - reference_lab[2]);
}
