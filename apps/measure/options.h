/* The command-line options of sward-measure. */
#ifndef SWARD_MEASURE_OPTIONS_H
#define SWARD_MEASURE_OPTIONS_H

#include "common/args.h"

constexpr int NUMBER_LIST_CAPACITY = 32;

typedef struct NumberList {
  double values[NUMBER_LIST_CAPACITY];
  uint32_t count;
} NumberList;

/* Strings point into `argv`. */
typedef struct MeasureOptions {
  Args args;
  const char *look;
  const char *png_path; /* may be null */
  StringList overrides; /* the PATH=VALUE assignments of --set */
  NumberList eye_heights_m;
  NumberList sun_azimuths_deg; /* relative to the view direction */
  NumberList band_edges_m;     /* strictly increasing */
  double sun_elevation_deg, max_distance_m;
  uint32_t screen_height_px, strip_width_px, samples_per_axis, position_count, frame_count, seed;
  float quality;
  bool show_help;
} MeasureOptions;

/* Parses the arguments of main(). Call free_measure_options() even if this fails. */
[[nodiscard]] bool parse_measure_options(MeasureOptions *options, int argc, char **argv, SwardMessage *out_error);

/* Frees the lists of `options`. */
void free_measure_options(MeasureOptions *options);

/* Prints the usage text on standard output. */
void print_measure_help(void);

#endif
