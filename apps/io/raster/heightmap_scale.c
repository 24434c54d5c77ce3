/* Converts samples and cells to metres. The options take precedence over the file's metadata, and that over the
 * defaults. */
#include "io/raster/heightmap.h"

#include "io/log.h"

#include <gdal.h>
#include <math.h>
#include <string.h>

/* If the heights or the cells have no scale, the relief is this fraction of the longer side. */
constexpr double DEFAULT_RELIEF_FRACTION = 0.1;
constexpr double DEFAULT_CELL_M = 1.0;
/* Bounds the default height scale of an image that uses only a small fraction of its range. */
constexpr double MIN_USED_RANGE_FRACTION = 0.05;

static Scaling multiply_scaling(Scaling scaling, double factor) {
  return (Scaling){scaling.scale * factor, scaling.offset * factor};
}

static double get_longer_side(const Heightmap *heightmap, double cell_x, double cell_z) {
  return fmax(heightmap->raster.columns * cell_x, heightmap->raster.rows * cell_z);
}

static double get_relief(const Heightmap *heightmap, Scaling scaling) {
  return heightmap->max_sample > heightmap->min_sample
             ? fabs(scaling.scale) * ((double)heightmap->max_sample - heightmap->min_sample)
             : 0;
}

/* Rounds to two significant digits, so that a printed default can be passed back as an option. */
static double round_to_two_digits(double value) {
  const double unit = pow(10, floor(log10(value)) - 1);
  return value > 0 ? round(value / unit) * unit : 0;
}

/* Returns the sample value of white if the file is a normalised height image, or 0 if it contains measurements. */
static double get_image_white_level(const Heightmap *heightmap) {
  const Raster *raster = &heightmap->raster;
  if (heightmap->options.encoding != ENCODING_PLAIN || raster->georeference.has_transform ||
      raster->metres_per_value > 0 || raster->scales[0] != 1 || raster->offsets[0] != 0)
    return 0;
  /* Resampling leaves a floating-point image slightly outside [0, 1]. */
  return raster->white_level > 0                                             ? raster->white_level
         : heightmap->min_sample >= -0.05f && heightmap->max_sample <= 1.05f ? 1
                                                                             : 0;
}

static void resolve_declared_scaling(Heightmap *heightmap) {
  const Raster *raster = &heightmap->raster;
  const double *range_m = heightmap->options.height_range_m, white_level = get_image_white_level(heightmap);
  heightmap->is_in_metres = true;
  if (range_m[0] != range_m[1]) {
    const double range_start = white_level > 0 ? 0 : heightmap->min_sample,
                 range_length = white_level > 0 ? white_level : (double)heightmap->max_sample - heightmap->min_sample;
    const double scale = range_length > 0 ? (range_m[1] - range_m[0]) / range_length : 0;
    heightmap->declared_scaling = (Scaling){scale, range_m[0] - (range_length > 0 ? range_start * scale : 0)};
  } else if (heightmap->options.encoding == ENCODING_TERRAIN_RGB) {
    heightmap->declared_scaling = (Scaling){0.1, -10000};
  } else if (heightmap->options.encoding == ENCODING_TERRARIUM) {
    heightmap->declared_scaling = (Scaling){1.0 / 256, -32768};
  } else {
    heightmap->is_in_metres = raster->metres_per_value > 0;
    heightmap->declared_scaling = multiply_scaling((Scaling){raster->scales[0], raster->offsets[0]},
                                                   heightmap->is_in_metres ? raster->metres_per_value : 1);
  }
}

/* Writes the rotation and the ground size of the cells to the linear part of `world_from_pixel`. */
static void apply_georeference(Heightmap *heightmap) {
  const Raster *raster = &heightmap->raster;
  double transform[6], centre[2], ground_from_map[2][2];
  memcpy(transform, raster->georeference.map_from_pixel, sizeof transform);
  GDALApplyGeoTransform(transform, raster->columns / 2.0, raster->rows / 2.0, &centre[0], &centre[1]);
  if (!georeference_get_ground_from_map(&raster->georeference, centre, ground_from_map) &&
      heightmap->options.cell_m[0] == 0)
    log_note("%s: its centre cannot be unprojected; assuming that its map units are true on the ground", raster->path);
  for (int i = 1; i <= 2; i++) {
    heightmap->world_from_pixel[i] = ground_from_map[0][0] * transform[i] + ground_from_map[0][1] * transform[3 + i];
    heightmap->world_from_pixel[3 + i] =
        -(ground_from_map[1][0] * transform[i] + ground_from_map[1][1] * transform[3 + i]);
  }
}

static void resolve_cell_size(Heightmap *heightmap) {
  const Raster *raster = &heightmap->raster;
  double *world_from_pixel = heightmap->world_from_pixel;
  const bool has_cell_option = heightmap->options.cell_m[0] > 0;
  heightmap->has_cell_size = has_cell_option || raster->georeference.has_transform;
  world_from_pixel[1] = world_from_pixel[5] = DEFAULT_CELL_M;
  if (raster->georeference.has_transform)
    apply_georeference(heightmap);
  else if (get_image_white_level(heightmap) == 0 || heightmap->is_in_metres)
    world_from_pixel[1] = world_from_pixel[5] =
        fmax(DEFAULT_CELL_M, round_to_two_digits(get_relief(heightmap, heightmap->declared_scaling) /
                                                 DEFAULT_RELIEF_FRACTION / get_longer_side(heightmap, 1, 1)));

  for (int i = 0; i < 2; i++) {
    const double current_cell_m = hypot(world_from_pixel[1 + i], world_from_pixel[4 + i]);
    heightmap->cell_m[i] = has_cell_option ? heightmap->options.cell_m[i] : current_cell_m;
    world_from_pixel[1 + i] *= heightmap->cell_m[i] / current_cell_m;
    world_from_pixel[4 + i] *= heightmap->cell_m[i] / current_cell_m;
  }
  world_from_pixel[0] = -(world_from_pixel[1] * raster->columns + world_from_pixel[2] * raster->rows) / 2;
  world_from_pixel[3] = -(world_from_pixel[4] * raster->columns + world_from_pixel[5] * raster->rows) / 2;

  if (!heightmap->has_cell_size)
    log_note("%s has no cell size; using --cell %g", raster->path, heightmap->cell_m[0]);
  else if (!has_cell_option && !raster->georeference.crs)
    log_note("%s declares no unit; assuming that its cells are in %s, which is --cell %.4g,%.4g", raster->path,
             georeference_is_in_degrees(&raster->georeference) ? "degrees" : "metres", heightmap->cell_m[0],
             heightmap->cell_m[1]);
}

static Scaling choose_default_scaling(const Heightmap *heightmap) {
  const char *path = heightmap->raster.path;
  const double white_level = get_image_white_level(heightmap),
               unit_m = georeference_get_unit_m(&heightmap->raster.georeference);
  if (white_level > 0) {
    const double relief_m =
        DEFAULT_RELIEF_FRACTION * get_longer_side(heightmap, heightmap->cell_m[0], heightmap->cell_m[1]);

    const double white_m = round_to_two_digits(
        relief_m / fmax(get_relief(heightmap, heightmap->declared_scaling) / white_level, MIN_USED_RANGE_FRACTION));
    log_note("%s has no height scale; using --height-range 0,%g for black and white", path, white_m);
    return (Scaling){white_m / white_level, 0};
  }
  if (unit_m != 1 || !heightmap->raster.georeference.has_transform)
    log_note("%s declares no height unit; assuming %.4g m (override with --height-range)", path, unit_m);
  return multiply_scaling(heightmap->declared_scaling, unit_m);
}

bool heightmap_resolve_scale(Heightmap *heightmap) {
  const char *path = heightmap->raster.path;
  resolve_declared_scaling(heightmap);
  resolve_cell_size(heightmap);
  const double *world_from_pixel = heightmap->world_from_pixel, *cell_m = heightmap->cell_m;
  if (!(fabs(world_from_pixel[1] * world_from_pixel[5] - world_from_pixel[2] * world_from_pixel[4]) >
        0.01 * cell_m[0] * cell_m[1]))
    return FAIL("%s: the geotransform is degenerate: its cells have no area", path);
  if (fmin(cell_m[0], cell_m[1]) < HEIGHTMAP_MIN_CELL_M || fmax(cell_m[0], cell_m[1]) > HEIGHTMAP_MAX_CELL_M)
    return FAIL("%s: cells of %g x %g m are outside %g to %g m; specify their size with --cell", path, cell_m[0],
                cell_m[1], HEIGHTMAP_MIN_CELL_M, HEIGHTMAP_MAX_CELL_M);
  heightmap->metres_from_sample =
      heightmap->is_in_metres ? heightmap->declared_scaling : choose_default_scaling(heightmap);
  const double min_height_m = apply_scaling(heightmap->metres_from_sample, heightmap->min_sample),
               max_height_m = apply_scaling(heightmap->metres_from_sample, heightmap->max_sample);
  if (heightmap->min_sample <= heightmap->max_sample &&
      !(fabs(min_height_m) <= HEIGHTMAP_MAX_HEIGHT_M && fabs(max_height_m) <= HEIGHTMAP_MAX_HEIGHT_M))
    return FAIL("%s: heights of %g to %g m exceed the limit of %g m; specify them with --height-range", path,
                min_height_m, max_height_m, HEIGHTMAP_MAX_HEIGHT_M);
  return true;
}
