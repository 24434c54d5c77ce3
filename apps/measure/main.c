/* sward-measure: reports the difference between a look's normal and reference renders for each range of distances. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sward/json.h>

#include "common/error.h"
#include "common/input_files.h"
#include "measure/contact_sheet.h"
#include "measure/options.h"
#include "offscreen/compare.h"

static constexpr int EXIT_USAGE = 2;
/* Strips with fewer pixels over all camera positions are skipped. */
static constexpr uint32_t MIN_PIXEL_COUNT = 100;
/* The gap between the column pairs of the contact sheet. */
static constexpr uint32_t GUTTER_PX = 8;

typedef struct Measurement {
  MeasureOptions options;
  OffscreenRenderer *renderer;
  SwardLook *look;
  Image contact_sheet; /* allocated only with --png */
} Measurement;

static uint64_t count_strip_pixels(const StripParams *strip) {
  return (uint64_t)strip_get_height_px(strip) * strip->width_px * strip->position_count;
}

/* Fills `strip` for one eye height and distance range. Returns false if that strip is to be skipped. */
static bool get_strip_params(const MeasureOptions *options, uint32_t eye_index, uint32_t range_index,
                             StripParams *strip) {
  *strip = (StripParams){.eye_height_m = options->eye_heights_m.values[eye_index],
                         .near_m = options->band_edges_m.values[range_index],
                         .far_m = options->band_edges_m.values[range_index + 1],
                         .sun_elevation_deg = options->sun_elevation_deg,
                         .screen_height_px = options->screen_height_px,
                         .width_px = options->strip_width_px,
                         .samples_per_axis = options->samples_per_axis,
                         .position_count = options->position_count,
                         .frame_count = options->frame_count};
  return strip->far_m <= options->max_distance_m && count_strip_pixels(strip) >= MIN_PIXEL_COUNT;
}

/* Returns the total height of the strips from `first_range_index` outwards. Farther strips are above nearer ones. */
static uint32_t sum_strip_heights_px(const MeasureOptions *options, uint32_t eye_index, uint32_t first_range_index) {
  uint32_t height_px = 0;
  StripParams strip;
  for (uint32_t i = first_range_index; i + 1 < options->band_edges_m.count; i++)
    if (get_strip_params(options, eye_index, i, &strip)) height_px += strip_get_height_px(&strip);
  return height_px;
}

/* Returns the contact sheet's x coordinate of the column pair for one eye height and sun azimuth. */
static uint32_t get_column_x_px(const MeasureOptions *options, uint32_t eye_index, uint32_t sun_index) {
  return (eye_index * options->sun_azimuths_deg.count + sun_index) *
         (RENDER_MODE_COUNT * options->strip_width_px + GUTTER_PX);
}

static void print_json_line(const StripParams *strip, const StripAppearance appearances[RENDER_MODE_COUNT],
                            const double coverages[RENDER_MODE_COUNT]) {
  const StripAppearance *normal = &appearances[RENDER_MODE_NORMAL], *reference = &appearances[RENDER_MODE_REFERENCE];
  double normal_lab[3], reference_lab[3];
  convert_rgb_to_lab(normal->mean_rgb, normal_lab);
  convert_rgb_to_lab(reference->mean_rgb, reference_lab);
  printf("{\"eye\":%g,\"band\":[%g,%g],\"sun\":%g,\"deltaE\":%.2f,\"deltaLab\":[%.2f,%.2f,%.2f],\"cover\":[%.3f,%.3f],",
         strip->eye_height_m, strip->near_m, strip->far_m, strip->sun_azimuth_deg, strip_compute_delta_e(appearances),
         normal_lab[0] - reference_lab[0], normal_lab[1] - reference_lab[1], normal_lab[2] - reference_lab[2],
         coverages[RENDER_MODE_NORMAL], coverages[RENDER_MODE_REFERENCE]);
  if (isfinite(normal->flicker + reference->flicker))
    printf("\"flicker\":[%.3f,%.3f],", normal->flicker, reference->flicker);
  printf("\"colour\":[[%.4f,%.4f,%.4f],[%.4f,%.4f,%.4f]],\"pixels\":%.0f}\n", normal->mean_rgb[0], normal->mean_rgb[1],
         normal->mean_rgb[2], reference->mean_rgb[0], reference->mean_rgb[1], reference->mean_rgb[2],
         (double)count_strip_pixels(strip));
  fflush(stdout);
}

/* Measures and prints one eye height and distance range at every sun azimuth. */
static bool measure_distance_range(Measurement *measurement, uint32_t eye_index, uint32_t range_index,
                                   SwardMessage *error) {
  const MeasureOptions *options = &measurement->options;
  StripParams strip;
  if (!get_strip_params(options, eye_index, range_index, &strip)) return true;
  double coverages[RENDER_MODE_COUNT];
  bool succeeded = strip_measure_coverage(measurement->renderer, measurement->look, &strip, coverages, error);
  for (uint32_t sun_index = 0; succeeded && sun_index < options->sun_azimuths_deg.count; sun_index++) {
    strip.sun_azimuth_deg = options->sun_azimuths_deg.values[sun_index];
    StripAppearance appearances[RENDER_MODE_COUNT];
    succeeded = strip_measure_appearance(measurement->renderer, measurement->look, &strip, appearances, error);
    if (succeeded) print_json_line(&strip, appearances, coverages);
    for (uint32_t mode = 0; mode < RENDER_MODE_COUNT; mode++) {
      if (succeeded && options->png_path)
        contact_sheet_add_strip(&measurement->contact_sheet, &appearances[mode].first_frame,
                                get_column_x_px(options, eye_index, sun_index) + mode * strip.width_px,
                                sum_strip_heights_px(options, eye_index, range_index + 1));
      free(appearances[mode].first_frame.pixels);
    }
  }
  return succeeded;
}

static bool load_look(Measurement *measurement, SwardMessage *error) {
  const MeasureOptions *options = &measurement->options;
  if (!record_input_look(options->look) || sward_look_create(nullptr, &measurement->look))
    return FAIL_WITH_MESSAGE(error, "out of memory for the look");
  SwardResult result = sward_json_load(measurement->look, options->look, error);
  for (int i = 0; !result && i < options->overrides.count; i++)
    result = sward_json_assign(measurement->look, options->overrides.items[i], error);
  return result == SWARD_OK;
}

static bool run_measurement(Measurement *measurement, SwardMessage *error) {
  const MeasureOptions *options = &measurement->options;
  const uint32_t eye_count = options->eye_heights_m.count, range_count = options->band_edges_m.count - 1;
  uint32_t sheet_height_px = 0;
  for (uint32_t eye_index = 0; eye_index < eye_count; eye_index++) {
    const uint32_t height_px = sum_strip_heights_px(options, eye_index, 0);
    if (height_px > sheet_height_px) sheet_height_px = height_px;
  }
  if (sheet_height_px == 0)
    return FAIL_WITH_MESSAGE(error, "no range of --bands within --reach (%g m) covers at least %u pixels",
                             options->max_distance_m, MIN_PIXEL_COUNT);
  Image *sheet = &measurement->contact_sheet;
  if (options->png_path &&
      !contact_sheet_create(sheet, get_column_x_px(options, eye_count, 0) - GUTTER_PX, sheet_height_px, error))
    return false;
  if (!load_look(measurement, error)) return false;
  measurement->renderer = offscreen_create(options->seed, error);
  if (!measurement->renderer) return false;
  /* The option parser has validated the quality. */
  (void)sward_set_quality(offscreen_get_field(measurement->renderer), options->quality);
  for (uint32_t i = 0; i < eye_count * range_count; i++)
    if (!measure_distance_range(measurement, i / range_count, i % range_count, error)) return false;
  return !options->png_path || image_write_png(options->png_path, sheet->rgba, sheet->width, sheet->height, error);
}

int main(int argc, char **argv) {
  SwardMessage error = {};
  Measurement measurement = {};
  int status = parse_measure_options(&measurement.options, argc, argv, &error) ? EXIT_SUCCESS : EXIT_USAGE;
  if (status == EXIT_SUCCESS && measurement.options.show_help)
    print_measure_help();
  else if (status == EXIT_SUCCESS && !run_measurement(&measurement, &error))
    status = EXIT_FAILURE;
  offscreen_destroy(measurement.renderer);
  sward_look_destroy(measurement.look);
  image_free(&measurement.contact_sheet);
  free_measure_options(&measurement.options);
  if (status != EXIT_SUCCESS) fprintf(stderr, "sward-measure: %s\n", error.text);
  return status;
}
