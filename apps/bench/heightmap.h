/* Loads the terrain of --heightmap: a square, little-endian raw file whose centre sample is at the origin. */
#ifndef SWARD_BENCH_HEIGHTMAP_H
#define SWARD_BENCH_HEIGHTMAP_H

#include <sward/terrain.h>

/* `argument` is "FILE,CELL" for 32-bit floats in metres, or "FILE,CELL,HEIGHT" for 16-bit samples that span HEIGHT
 * metres. `raster` receives floats in metres. Call bench_heightmap_free() even if this fails. */
[[nodiscard]] bool bench_heightmap_load(const char *argument, SwardRaster *raster, SwardMessage *out_error);

/* Frees the samples, if any. */
void bench_heightmap_free(SwardRaster *raster);

/* Returns the height in metres. Coordinates are clamped to the raster. */
double bench_heightmap_sample(const SwardRaster *raster, double x_m, double z_m);

#endif
