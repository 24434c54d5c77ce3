/* A mask, colour, splat or winter map that is overlaid on the terrain. */
#ifndef SWARD_IO_TERRAIN_OVERLAY_MAP_H
#define SWARD_IO_TERRAIN_OVERLAY_MAP_H

#include "common/image.h"
#include "io/raster/heightmap.h"
#include "io/terrain/sample_grid.h"

#include <sward/terrain.h>

enum { TERRAIN_MAP_MASK, TERRAIN_MAP_COLOUR, TERRAIN_MAP_SPLAT, TERRAIN_MAP_WINTER, TERRAIN_MAP_COUNT };

/* Returns the kind of the map at an index in [0, TERRAIN_MAP_COUNT). */
static inline SwardMap get_map_kind(int map_index) {
  return (const SwardMap[]){SWARD_MAP_MASK, SWARD_MAP_COLOUR, SWARD_MAP_SPLAT, SWARD_MAP_WINTER}[map_index];
}

typedef struct MapOptions {
  const char *paths[TERRAIN_MAP_COUNT]; /* null if absent */
  const char *mask_channel;             /* one of COLOUR_CHANNEL_NAMES, or null for grey times alpha */
} MapOptions;

/* The affine transform from world x and z to the pixel coordinates of a raster, and the size of that raster. */
typedef struct RasterPlacement {
  double pixel_from_world[6];
  double columns, rows;
} RasterPlacement;

typedef struct OverlayMap {
  SampleGrid channels[4];
  uint32_t channel_count; /* 0 if there is no map */
  RasterPlacement placement;
  float default_values[4]; /* for nodata and beyond the edges */
  SwardMap kind;
  int source_channel; /* the RGBA channel that a mask is read from, or -1 */
  float gain;         /* scales a map of the integers 0 and 1 to the full range */
} OverlayMap;

/* Writes the pixel coordinates of a world position. Returns false if they are outside the raster. */
[[nodiscard]] bool placement_get_pixel(const RasterPlacement *placement, double x_m, double z_m, double pixel[2]);

/* Returns the sample spacing of `patch` in raster cells, as the geometric mean of both axes. */
double placement_get_cells_per_step(const RasterPlacement *placement, const SwardPatch *patch);

/* Positions the map by its georeference if both it and `heightmap` have one, and otherwise stretches it over
 * `heightmap`. If `heightmap` is null, the map is centred on the origin at one pixel per metre. Logs an error on
 * failure. Call overlay_map_destroy() even if this fails. */
[[nodiscard]] bool overlay_map_load(OverlayMap *map, const MapOptions *options, int map_index,
                                    const Heightmap *heightmap);
void overlay_map_destroy(OverlayMap *map);

/* Reads the same values as overlay_map_load(), into an image of at most `max_px` pixels per side: sRGB for a colour
 * map, and otherwise linear, with one value in red. Logs an error on failure. Call image_free() even if this fails. */
[[nodiscard]] bool overlay_map_read_image(const MapOptions *options, int map_index, uint32_t max_px, Image *out_image);

/* Writes `channel_count` interleaved values in [0, 1] for each sample of `patch`. */
void overlay_map_sample(const OverlayMap *map, const SwardPatch *patch, float *values);

#endif
