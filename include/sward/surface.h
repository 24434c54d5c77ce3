/* Grass on any triangle mesh: overhangs, stacked floors, a small planet. */
#ifndef SWARD_SURFACE_H
#define SWARD_SURFACE_H

#include "atlas.h"
#include "terrain.h"

#define SWARD_MAX_SURFACE_TRIANGLES 4000000
#define SWARD_MAX_SURFACE_VERTICES 6300000
#define SWARD_MAX_SURFACE_PARTS 1024
#define SWARD_MAX_DENSITY_PX 4096 /* on each side of any of a surface's maps */

typedef struct SwardSurface SwardSurface;

/* The description of a surface. sward_surface_create() copies all arrays. */
typedef struct SwardSurfaceDesc {
  SwardTriangles mesh;
  /* Three for each vertex, in mesh space. If null they are computed, with anticlockwise triangles facing the front. */
  const float *normals;
  const float *density;   /* one for each vertex, from 0 (bare) to 1; null means 1 */
  const float *uvs;       /* two for each vertex, with the origin at the top left of the maps, which repeat */
  SwardImage density_map; /* its red channel, read as linear, multiplies the density; `rgba` may be null */
  /* Blends the growth direction from up (0) to the normal (1). A layer's slope rule uses the angle between the normal
   * and that direction, so at 1 plants also grow on walls and ceilings. */
  float align;
  bool radial; /* up points away from the mesh's origin, and altitude is the distance from it */
  /* The equivalents of a terrain's colour, splat and winter maps. Each may be given for each vertex, as an image at
   * `uvs`, as both, or not at all. Two colours are multiplied; of two splat weights or winters, the greater counts.
   * `density_map`, `splat_map` and `winter_map` must fit together in a square of SWARD_MAX_DENSITY_PX, which they do if
   * none exceeds half of that. */
  const float *colour;   /* three for each vertex: linear RGB, 0 to 1 */
  const float *splat;    /* four for each vertex, 0 to 1 */
  const float *winter;   /* one for each vertex, 0 to 1 */
  SwardImage colour_map; /* sRGB; alpha is ignored */
  SwardImage splat_map;  /* its four channels, read as linear */
  SwardImage winter_map; /* its red channel, read as linear */
  /* Optionally divides the triangles into consecutive parts, such as the chunks of a streamed level. A part has the
   * same plants in every surface that contains it, provided that `mesh.world_from_mesh` is the same and that no part is
   * larger than 0.5 square kilometres. The counts must sum to the number of triangles. */
  const uint32_t *part_triangle_counts;
  uint32_t part_count;
} SwardSurfaceDesc;

/* Creates a surface. Fails with SWARD_ERROR_RANGE for a non-finite value, an index out of range, a mesh with no area or
 * a map without `uvs`, and with SWARD_ERROR_LIMIT above the limits in this header. `allocator` and `out_error`
 * may be null. */
SWARD_API SwardResult sward_surface_create(const SwardSurfaceDesc *desc, const SwardAllocator *allocator,
                                           SwardSurface **out_surface, SwardMessage *out_error);
SWARD_API void sward_surface_destroy(SwardSurface *surface);

#endif
