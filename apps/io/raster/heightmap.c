/* Converts raster rows to height samples and gathers their statistics. */
#include "io/raster/heightmap.h"

#include "io/log.h"

#include <math.h>

/* Lossy compression separates the channels of a grey image by up to this fraction of the white level. */
constexpr float GREY_TOLERANCE = 0.012f;
/* Exceeds any height in any unit, so a larger sample is nodata. */
constexpr float MAX_SAMPLE_MAGNITUDE = 1e9f;

bool heightmap_open(Heightmap *heightmap, const HeightmapOptions *options) {
  *heightmap = (Heightmap){.options = *options, .min_sample = INFINITY, .max_sample = -INFINITY};
  if (!raster_open(&heightmap->raster, options->path, &options->raw)) return false;
  if (options->encoding != ENCODING_PLAIN &&
      !(heightmap->raster.is_colour && heightmap->raster.white_level == UINT8_MAX))
    return FAIL("%s: --encoding requires an 8-bit colour image", options->path);
  return true;
}

void heightmap_close(Heightmap *heightmap) { raster_close(&heightmap->raster); }

/* Reduces RGB to one sample per pixel, in channel 0. Both encodings are 24-bit integers, which are exact in a float. */
static bool decode_colour_row(Heightmap *heightmap, uint32_t row) {
  const Raster *raster = &heightmap->raster;
  const float tolerance = GREY_TOLERANCE * (raster->white_level > 0 ? raster->white_level : 1);
  for (uint32_t i = 0; i < raster->columns; i++) {
    const float red = raster->row[0][i], green = raster->row[1][i], blue = raster->row[2][i];
    if (heightmap->options.encoding != ENCODING_PLAIN)
      raster->row[0][i] = red * 65536 + green * 256 + blue;
    else if (fabsf(red - green) > tolerance || fabsf(red - blue) > tolerance)
      return FAIL(
          "%s: the image is not greyscale (at column %u, row %u); for an elevation tile add --encoding terrain-rgb "
          "or --encoding terrarium, otherwise save it as greyscale",
          raster->path, i, row);
  }
  return true;
}

static void mark_nodata(const Raster *raster) {
  float *samples = raster->row[0];
  const float *alpha = raster->row[raster->channels - 1];
  for (uint32_t i = 0; raster->has_alpha && i < raster->columns; i++) samples[i] = alpha[i] == 0 ? NAN : samples[i];
  for (uint32_t i = 0; raster->white_level == 0 && i < raster->columns; i++) {
    const float sample = samples[i];
    /* Converters often keep the conventional sentinel values and drop the tag that declares them. */
    const bool is_sentinel = sample == -9999 || sample == -32767 || sample == -32768 || sample == -99999;
    if (fabsf(sample) > MAX_SAMPLE_MAGNITUDE || (is_sentinel && !raster->has_nodata)) samples[i] = NAN;
  }
}

/* Flags for the possible quantisation steps: 8 bits expanded to 16 by replication (257) or by a shift (256), or plain
 * integers (1). */
enum { STEP_257 = 1, STEP_256 = 2, STEP_1 = 4 };

/* Updates the range and the nodata count, and clears each flag in `candidate_steps` that the row contradicts. */
static void accumulate_row_statistics(Heightmap *heightmap, unsigned *candidate_steps) {
  const float *samples = heightmap->raster.row[0];
  float min_sample = heightmap->min_sample, max_sample = heightmap->max_sample;
  uint32_t nodata_count = 0;
  for (uint32_t i = 0; i < heightmap->raster.columns; i++) {
    min_sample = samples[i] < min_sample ? samples[i] : min_sample;
    max_sample = samples[i] > max_sample ? samples[i] : max_sample;
    nodata_count += isnan(samples[i]) != 0;
  }
  heightmap->min_sample = min_sample;
  heightmap->max_sample = max_sample;
  heightmap->nodata_count += nodata_count;
  for (uint32_t i = 0; *candidate_steps && i < heightmap->raster.columns; i++) {
    if (isnan(samples[i])) continue;
    const int32_t integer = (int32_t)samples[i];
    if ((float)integer != samples[i]) *candidate_steps = 0;
    if (*candidate_steps > STEP_1)
      *candidate_steps &= STEP_1 | (integer % 257 ? 0u : STEP_257) | (integer % 256 ? 0u : STEP_256);
  }
}

bool heightmap_read(Heightmap *heightmap, HeightRowCallback row_callback, void *user) {
  Raster *raster = &heightmap->raster;
  const bool may_be_expanded_8_bit =
      raster->white_level == UINT16_MAX || heightmap->options.encoding == ENCODING_TERRARIUM;
  unsigned candidate_steps = STEP_1 | (may_be_expanded_8_bit ? STEP_256 | STEP_257 : 0);
  for (uint32_t row = 0; row < raster->rows; row++) {
    if (!raster_read_row(raster, row)) return false;
    mark_nodata(raster);
    if (raster->is_colour && !decode_colour_row(heightmap, row)) return false;
    accumulate_row_statistics(heightmap, &candidate_steps);
    row_callback(user, row, raster->row[0]);
  }
  heightmap->quantization_step = candidate_steps & STEP_257   ? 257.0f
                                 : candidate_steps & STEP_256 ? 256.0f
                                 : candidate_steps & STEP_1   ? 1.0f
                                                              : 0.0f;
  return heightmap_resolve_scale(heightmap);
}
