#include "core/environment/patterns.h"

#include "sward/terrain.h"

/* Indices of choices, after "none" and the four channels. */
enum : uint32_t { LAST_CHANNEL = 4, LAY_MAP_RG = 5, LAY_MAP_BA = 6, BRIGHTNESS_MAP_COLOUR = 5 };

/* Bands with a shorter period are not drawn. */
static constexpr double MIN_PERIOD_M = 0.01;

/* Returns bands `width_m` wide that run along `heading_deg`. One is centred `offset_m` to the right of the origin. */
static SwardBands create_bands(double heading_deg, double period_m, double width_m, double offset_m, SwardPoint eye) {
  if (period_m < MIN_PERIOD_M) return (SwardBands){};
  const double heading_rad = heading_deg * SW_PI / 180, duty = fmin(width_m / period_m, 1);
  /* The phase uses the rounded axis, so that the bands do not move with the eye. */
  const float x_per_m = (float)(cos(heading_rad) / period_m), z_per_m = (float)(sin(heading_rad) / period_m);
  const double phase = eye.x * x_per_m + eye.z * z_per_m - offset_m / period_m + duty / 2;
  return (SwardBands){.periods_per_m = {x_per_m, z_per_m}, .phase = (float)(phase - floor(phase)), .duty = (float)duty};
}

/* Adds to `value` the linear map of a splat `channel`, from 1 to 4, on to [`at_zero`, `at_one`]. */
static void add_channel(SwardPaintedValue *value, uint32_t channel, double at_zero, double at_one) {
  value->weights[channel - 1] += (float)(at_one - at_zero);
  value->bias += (float)at_zero;
}

static void compile_lay(const SwParams *look, uint32_t maps, SwardPoint eye, SwardPatternUniforms *patterns) {
  patterns->lay_bend_rad = (float)look->lay_bend;
  patterns->lay_contrast = (float)look->lay_contrast;
  if (look->lay_amount == 0) return;
  const double heading_rad = look->lay_heading * SW_PI / 180;
  const double x = look->lay_amount * sin(heading_rad), z = -look->lay_amount * cos(heading_rad);
  const uint32_t choice = look->lay_map.index;
  if (choice && (maps & SWARD_MAP_SPLAT)) {
    patterns->flags |= SWARD_HAS_WEATHER;
    const uint32_t channel = choice == LAY_MAP_RG ? 1 : choice == LAY_MAP_BA ? 3 : choice;
    add_channel(&patterns->painted_lay_x, channel, -x, x);
    add_channel(&patterns->painted_lay_z, channel, -z, z);
    if (choice <= LAST_CHANNEL) return;
    add_channel(&patterns->painted_lay_x, channel + 1, z, -z);
    add_channel(&patterns->painted_lay_z, channel + 1, -x, x);
    return;
  }
  patterns->flags |= SWARD_HAS_LAY;
  patterns->stripe_lay[0] = (float)x;
  patterns->stripe_lay[1] = (float)z;
  const double width_m = look->lay_stripe_m;
  patterns->stripes.duty = 1;
  if (2 * width_m < MIN_PERIOD_M) return;
  patterns->stripes = create_bands(look->lay_heading, 2 * width_m, width_m, width_m / 2, eye);
  patterns->cross_stripes = create_bands(look->lay_heading + 90, 2 * width_m, width_m, width_m / 2, eye);
  patterns->cross_stripe_lay[0] = (float)(-z * look->lay_cross);
  patterns->cross_stripe_lay[1] = (float)(x * look->lay_cross);
}

static void compile_rows(const SwParams *look, SwardPoint eye, SwardPatternUniforms *patterns) {
  const double spacing_m = look->row_spacing_m, heading_deg = look->row_heading;
  if (spacing_m == 0 && look->tramline_spacing_m == 0) return;
  patterns->flags |= SWARD_HAS_ROWS;
  patterns->gap_shade = (float)look->gap_shade;
  patterns->row_gaps = create_bands(heading_deg, spacing_m, spacing_m * (1 - look->row_fill), spacing_m / 2, eye);
  patterns->left_tramlines =
      create_bands(heading_deg, look->tramline_spacing_m, look->tramline_width_m, -look->tramline_gauge_m / 2, eye);
  patterns->right_tramlines =
      create_bands(heading_deg, look->tramline_spacing_m, look->tramline_width_m, look->tramline_gauge_m / 2, eye);
  for (const SwLayerParams *layer = look->layers; layer < look->layers + look->layer_count; layer++) {
    if (layer->form.index != SWARD_FORM_PROPS)
      patterns->row_height_m = sw_max(patterns->row_height_m, (float)(layer->height * layer->interaction_weight));
  }
}

static void compile_painted_values(const SwParams *look, uint32_t maps, SwardPatternUniforms *patterns) {
  const double *heights = look->height_map_range, *brightnesses = look->brightness_map_range;
  const uint32_t brightness_choice = look->brightness_map.index;
  if (brightness_choice == BRIGHTNESS_MAP_COLOUR && (maps & SWARD_MAP_COLOUR)) {
    patterns->flags |= SWARD_HAS_WEATHER;
    patterns->brightness_offset.bias = (float)(brightnesses[0] - 1);
    patterns->brightness_offset.ground_weight = (float)(brightnesses[1] - brightnesses[0]);
  }
  if (!(maps & SWARD_MAP_SPLAT)) return;
  if (look->height_map.index || brightness_choice || look->wetness_map.index) patterns->flags |= SWARD_HAS_WEATHER;
  if (look->height_map.index)
    add_channel(&patterns->height_reduction, look->height_map.index, 1 - heights[0], 1 - heights[1]);
  if (brightness_choice && brightness_choice <= LAST_CHANNEL)
    add_channel(&patterns->brightness_offset, brightness_choice, brightnesses[0] - 1, brightnesses[1] - 1);
  if (look->wetness_map.index) add_channel(&patterns->wetness, look->wetness_map.index, 0, 1 - look->wetness);
}

SwardPatternUniforms sw_compute_pattern_uniforms(const SwParams *look, uint32_t maps, SwardPoint eye) {
  SwardPatternUniforms patterns = {.stubble = (float)look->turf_stubble,
                                   .frost = (float)look->frost,
                                   .snow_load = (float)look->snow_load,
                                   .wetness.bias = (float)look->wetness};
  for (int i = 0; i < 3; i++) patterns.frost_colour[i] = (float)look->frost_colour[i];
  if (look->turf_stubble > 0) patterns.flags |= SWARD_HAS_STUBBLE;
  if (look->frost + look->snow_load + look->wetness > 0) patterns.flags |= SWARD_HAS_WEATHER;
  compile_lay(look, maps, eye, &patterns);
  compile_rows(look, eye, &patterns);
  compile_painted_values(look, maps, &patterns);
  return patterns;
}

/* Moves the origin of `bands` by (`x_m`, `z_m`) in double precision, because a query may be far from the eye. */
static SwardBands rebase_bands(SwardBands bands, double x_m, double z_m) {
  const double phase = bands.phase + x_m * bands.periods_per_m[0] + z_m * bands.periods_per_m[1];
  bands.phase = (float)(phase - floor(phase));
  return bands;
}

float sw_get_row_gap(const SwardPatternUniforms *patterns, SwardPoint eye, SwardPoint position) {
  const double x_m = position.x - eye.x, z_m = position.z - eye.z;
  return 1 - sward_get_row_density(rebase_bands(patterns->row_gaps, x_m, z_m),
                                   rebase_bands(patterns->left_tramlines, x_m, z_m),
                                   rebase_bands(patterns->right_tramlines, x_m, z_m), (float[2]){}, 1);
}
