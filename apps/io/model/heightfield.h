/* The upper envelope of a surface as a terrain, with a coarse density mask. Cameras are positioned on it. */
#ifndef SWARD_IO_MODEL_HEIGHTFIELD_H
#define SWARD_IO_MODEL_HEIGHTFIELD_H

#include <sward/surface.h>

enum { HEIGHTFIELD_MASK_SIZE = 128 };

/* `terrain.user` points into this struct, so it must not be moved. */
typedef struct ModelHeightfield {
  SwardTerrain terrain; /* has a callback and no rasters, which automatic camera placement requires */
  SwardMeshTerrain *mesh_terrain;
  SwardTerrain masked_terrain; /* `mesh_terrain`, with `mask` as its mask raster */
  float mask[HEIGHTFIELD_MASK_SIZE * HEIGHTFIELD_MASK_SIZE];
} ModelHeightfield;

/* `surface` must have indices, densities and UVs, and its matrix must be a translation along y. Call
 * model_heightfield_destroy() even if this fails. */
[[nodiscard]] bool model_heightfield_create(ModelHeightfield *heightfield, const SwardSurfaceDesc *surface,
                                            SwardMessage *error);
void model_heightfield_destroy(ModelHeightfield *heightfield);

#endif
