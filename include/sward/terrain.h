/* Height-field terrain, as the host describes it: with rasters, a callback, or both. */
#ifndef SWARD_TERRAIN_H
#define SWARD_TERRAIN_H

#include "base.h"

/* The maps that a terrain may provide in addition to its height. */
typedef enum SwardMap {
  SWARD_MAP_MASK = 1,   /* one value, 0 (bare) to 1 (full growth) */
  SWARD_MAP_COLOUR = 2, /* the ground's linear RGB colour, for layers that are tinted by it */
  SWARD_MAP_SPLAT = 4,  /* four weights, 0 to 1, that a layer's rules can select */
  SWARD_MAP_WINTER = 8, /* one value, 0 to 1: local snow */
} SwardMap;

/* A square of samples that Sward requests. Sample `row * size + column` is at
 * (x_m + column * step_x_m, z_m + row * step_z_m). The arrays of maps that the terrain does not declare are null. */
typedef struct SwardPatch {
  double x_m, z_m, step_x_m, step_z_m;
  float *height_m; /* NaN marks nodata: there is no ground */
  float *mask;
  float *colour; /* three values for each sample */
  float *splat;  /* four values for each sample */
  float *winter;
  uint32_t size;
  bool urgent; /* the current frame needs the patch; false for a prefetch or a refresh */
} SwardPatch;

/* Fills `patch` and returns true, or returns false if the data is not available yet. The patch is then requested again
 * at the next update, and its grass fades in when it arrives. On entry the arrays hold the values of the terrain's
 * rasters, or else height 0 and mask 1. The callback must not call any function on the field. */
typedef bool (*SwardPatchFn)(void *user, const SwardPatch *patch);

typedef enum SwardSampleType {
  SWARD_SAMPLE_F32,
  SWARD_SAMPLE_U8,      /* normalised to [0, 1] */
  SWARD_SAMPLE_U16,     /* normalised to [0, 1] */
  SWARD_SAMPLE_U8_SRGB, /* normalised to [0, 1], and converted to linear */
} SwardSampleType;

/* The diagonal along which the host splits each cell of its ground mesh into two triangles. */
typedef enum SwardSplit {
  SWARD_SPLIT_RISING,  /* from (min x, max z) to (max x, min z), as in three.js's PlaneGeometry rotated flat */
  SWARD_SPLIT_FALLING, /* from (min x, min z) to (max x, max z) */
  SWARD_SPLIT_NONE,    /* bilinear */
} SwardSplit;

/* A row-major grid of samples. The host keeps `data` alive; null means that the raster is absent. */
typedef struct SwardRaster {
  double x_m, z_m;           /* the position of the first sample */
  double step_x_m, step_z_m; /* positive */
  const void *data;
  uint32_t columns, rows;
  uint32_t channels; /* values for each sample, 1 to 4; a map reads the first ones */
  SwardSampleType type;
  float scale, offset; /* a value is `sample * scale + offset` */
} SwardRaster;

typedef struct SwardTerrain {
  SwardRect bounds; /* nothing grows outside it, or outside the height raster */
  SwardRaster height, mask, colour, splat, winter;
  SwardPatchFn sample; /* may be null */
  void *user;
  uint32_t maps; /* the SwardMap bits that `sample` fills */
  SwardSplit split;
  /* The finest sample spacing of the clipmap, 0.01 to 64. It doubles with each doubling of distance beyond 96 steps.
   * With a height raster it is rounded to the raster's cell size times a power of two, so that roots are exactly on its
   * triangles. */
  float step_m;
  bool occludes; /* the host draws this ground opaque, so grass behind a hill may be culled */
} SwardTerrain;

/* Returns unbounded flat ground at height 0, with a step of 0.25 m. Its rasters have one float channel and a scale
 * of 1. */
SWARD_API SwardTerrain sward_terrain_default(void);

/* Fills `patch` as a field would, so that a host can draw the same ground. Maps whose array is null are skipped.
 * Returns false if the callback does, or if an argument is invalid. */
SWARD_API bool sward_terrain_sample(const SwardTerrain *terrain, const SwardPatch *patch);

/* A triangle list. */
typedef struct SwardTriangles {
  double world_from_mesh[16]; /* affine */
  const float *positions;     /* x, y and z of each vertex */
  const uint32_t *indices;    /* null means that the vertices are in triangle order */
  uint32_t vertex_count, index_count;
} SwardTriangles;

/* The top surface of a mesh, as seen from above. */
typedef struct SwardMeshTerrain SwardMeshTerrain;

/* Copies `mesh`, whose vertices must be finite. `allocator` and `out_error` may be null. */
SWARD_API SwardResult sward_mesh_terrain_create(const SwardTriangles *mesh, const SwardAllocator *allocator,
                                                SwardMeshTerrain **out_ground, SwardMessage *out_error);
SWARD_API void sward_mesh_terrain_destroy(SwardMeshTerrain *ground);

/* Returns the terrain to pass to sward_set_terrain(). `ground` must outlive its use by the field. Nothing grows where
 * there is no triangle.
 *
 * A regular grid along x and z, with every cell split along the same diagonal, becomes the height raster, so roots are
 * exactly on its triangles. Any other mesh is read by the callback, exactly at each sample; between samples the error
 * of a root is at most `step_m` times the change of slope. A host that adds a callback of its own calls this one first.
 */
SWARD_API SwardTerrain sward_mesh_terrain(const SwardMeshTerrain *ground);

#endif
