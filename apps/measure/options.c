#include "measure/options.h"

#include "common/enum_names.h"

#include <stdio.h>
#include <sward/sward.h>

static bool parse_number_list(const ArgsOption *option, const char *text, void *member) {
  NumberList *list = member;
  list->count = (uint32_t)args_split_numbers(text, ",", option->min, option->max, NUMBER_LIST_CAPACITY, list->values);
  return list->count > 0;
}

static bool parse_increasing_list(const ArgsOption *option, const char *text, void *member) {
  if (!parse_number_list(option, text, member)) return false;
  const NumberList *list = member;
  for (uint32_t i = 1; i < list->count; i++)
    if (list->values[i] <= list->values[i - 1]) return false;
  return true;
}

#define MEMBER(name) .offset = offsetof(MeasureOptions, name)

static const ArgsOption MEASURE_OPTIONS[] = {
    {"--look", "NAME|FILE", "a preset or a look file (the default preset)", MEMBER(look), args_parse_any_string},
    {"--set", "PATH=VALUE", "override a look parameter; may be repeated", MEMBER(overrides), args_parse_any_string,
     .is_repeatable = true},
    {"--quality", QUALITY_NAMES, "quality level, or a number from 0 to 3 (high)", MEMBER(quality), args_parse_quality},
    {"--seed", "N", "integer random seed of the field (1)", MEMBER(seed), args_parse_integer, 0, UINT32_MAX},
    {"--eye", "M,M", "camera heights in metres (1.7,8,40)", MEMBER(eye_heights_m), parse_number_list, 0.1, 1000},
    {"--sun", "DEG,DEG", "sun azimuths: 0 in front, 90 at the side, 180 behind (180,90,0)", MEMBER(sun_azimuths_deg),
     parse_number_list, -360, 360},
    {"--elevation", "DEG", "sun elevation (30)", MEMBER(sun_elevation_deg), args_parse_number, 0, 90},
    {"--bands", "M,M", "increasing edges of the distance ranges\n(0,5,10,20,40,80,160,320,500)", MEMBER(band_edges_m),
     parse_increasing_list, 0, 1000},
    {"--reach", "M", "skip the ranges that end beyond this distance (500)", MEMBER(max_distance_m), args_parse_number,
     1, 1000},
    {"--height", "PX", "integer height of the simulated screen (1080),\nwhose field of view is 60 degrees",
     MEMBER(screen_height_px), args_parse_integer, 16, 4320},
    {"--width", "PX", "integer width of the rendered strip of that screen (128)", MEMBER(strip_width_px),
     args_parse_integer, 1, 2048},
    {"--samples", "N", "the reference has N x N samples per pixel (4)", MEMBER(samples_per_axis), args_parse_integer, 1,
     32},
    {"--spots", "N", "number of camera positions to average over (1)", MEMBER(position_count), args_parse_integer, 1,
     1000},
    {"--frames", "N", "number of frames per position; flicker needs 3 (3)", MEMBER(frame_count), args_parse_integer, 1,
     1000},
    {"--png", "FILE", "write the normal and reference strips of each height and sun", MEMBER(png_path),
     args_parse_any_string},
    {},
};

static const ArgsSchema MEASURE_SCHEMA = {
    .command = "sward-measure", .groups = {{.options = MEASURE_OPTIONS}}, .follows_getopt = true};

bool parse_measure_options(MeasureOptions *options, int argc, char **argv, SwardMessage *out_error) {
  *options = (MeasureOptions){
      .look = sward_preset_name(0),
      .eye_heights_m = {.values = {1.7, 8, 40}, .count = 3},
      .sun_azimuths_deg = {.values = {180, 90, 0}, .count = 3},
      .band_edges_m = {.values = {0, 5, 10, 20, 40, 80, 160, 320, 500}, .count = 9},
      .sun_elevation_deg = 30,
      .max_distance_m = 500,
      .screen_height_px = 1080,
      .strip_width_px = 128,
      .samples_per_axis = 4,
      .position_count = 1,
      .frame_count = 3,
      .seed = 1,
      .quality = SWARD_QUALITY_HIGH,
  };
  const bool is_valid = args_parse(&MEASURE_SCHEMA, argc - 1, argv + 1, options, &options->args, out_error);
  options->show_help = options->args.show_help;
  return is_valid;
}

void free_measure_options(MeasureOptions *options) { args_free(&options->args); }

void print_measure_help(void) {
  puts("Usage: sward-measure [OPTION]...\n"
       "Compares a look with its reference (every instance, supersampled) on flat ground. Prints one line of JSON for\n"
       "each camera height, distance range and sun azimuth. In each pair, the normal render precedes the reference.\n");
  args_print_options(&MEASURE_SCHEMA);
  puts(
      "\ndeltaE is the CIELAB distance between the mean colours, and deltaLab is normal minus reference. cover is the\n"
      "fraction of the soil that plants and turf hide. flicker is the RMS second difference over time of a pixel's\n"
      "luminance, divided by the mean luminance, while the camera moves 0.25 pixels per frame with the wind frozen.\n\n"
      "Without a GPU: sward-measure --height 360 --width 32 --samples 2 --frames 1 --reach 80\n"
      "With a GPU:    sward-measure --width 256 --samples 8 --spots 4");
}
