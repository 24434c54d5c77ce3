/* Loads the terrain of a scene: a heightmap file or the built-in terrain, and its overlay maps. */
#ifndef SWARD_IO_TERRAIN_TERRAIN_H
#define SWARD_IO_TERRAIN_TERRAIN_H

#include "io/terrain/overlay_map.h"

typedef struct TerrainOptions {
  HeightmapOptions heightmap; /* a null path selects the built-in terrain */
  MapOptions maps;
} TerrainOptions;

/* `terrain.user` points to this struct, so it must not be moved. */
typedef struct LoadedTerrain {
  SwardTerrain terrain;
  SampleGrid heights; /* in sample units; has no levels for the built-in terrain */
  Scaling metres_from_sample;
  RasterPlacement placement;
  OverlayMap maps[TERRAIN_MAP_COUNT];
} LoadedTerrain;

/* Logs an error on failure. Call terrain_destroy() even if this fails. */
[[nodiscard]] bool terrain_load(LoadedTerrain *loaded, const TerrainOptions *options);
void terrain_destroy(LoadedTerrain *loaded);

#endif
