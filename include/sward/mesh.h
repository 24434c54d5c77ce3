/* Meshes for layers of props: built-in flowers, rocks, bushes and trees, or the host's. */
#ifndef SWARD_MESH_H
#define SWARD_MESH_H

#include "atlas.h"

#define SWARD_MESH_DETAILS 4 /* the number of levels of detail (LODs) */
#define SWARD_MAX_MESH_VERTICES 1000000
#define SWARD_MAX_MESH_TRIANGLES 1000000

typedef struct SwardMesh SwardMesh;

/* Triangles with y up, at any scale. The mesh is translated so that its lowest point is at y = 0 and the lowest tenth
 * of its height is centred on the y axis. The arrays are copied, and unreferenced vertices are dropped. */
typedef struct SwardMeshDesc {
  SwardAllocator allocator;
  const float *positions;  /* three per vertex */
  const float *normals;    /* three per vertex; null computes them, with anticlockwise front faces */
  const float *colours;    /* linear albedo, three per vertex; null is white */
  const float *uvs;        /* two per vertex, from the image's top left, repeating; may be null */
  const float *leaves;     /* one weight per vertex: 1 flutters and is translucent, 0 is solid; null is solid */
  const uint32_t *indices; /* three per triangle; null for non-indexed triangles */
  uint32_t vertex_count, triangle_count;
  SwardImage image; /* multiplies the colours, and is alpha-tested; null `rgba` means no image */
  /* The host's own LODs, finest first, as consecutive runs of triangles. The counts must sum to `triangle_count`, and
   * unused ones are 0. Any coarser LODs are generated from the last one given; with all zeros, from the whole mesh. */
  uint32_t lod_triangle_counts[SWARD_MESH_DETAILS];
} SwardMeshDesc;

/* One vertex, in units of the mesh's height, so y is in [0, 1]. */
typedef struct SwardMeshVertex {
  float position[3], normal[3], colour[3], uv[2];
  float leaf;
} SwardMeshVertex;

/* A mesh's contents, valid until it is destroyed. LOD 0 is the coarsest, and the last is the original mesh. */
typedef struct SwardMeshInfo {
  const SwardMeshVertex *vertices;
  const uint32_t *indices;
  const SwardAtlas *atlas; /* the image as one cell, or null */
  uint32_t vertex_count, index_count;
  uint32_t first_index[SWARD_MESH_DETAILS], triangles[SWARD_MESH_DETAILS];
  /* The remaining members are in units of the mesh's height. */
  float error[SWARD_MESH_DETAILS]; /* each LOD's approximate visible deviation from the last, whose error is 0 */
  float radius;                    /* of the whole mesh, around the y axis */
  float footprint;                 /* the radius of the solid vertices in the lowest tenth, or 0 */
} SwardMeshInfo;

/* Builds a mesh and its coarser LODs: solid parts are simplified, and small separate leaves are thinned while the
 * remaining ones are enlarged. A mesh that cannot be simplified repeats a finer LOD. The image is reduced to at most
 * 1024 pixels per side. Fails with SWARD_ERROR_RANGE for a value that is not finite, an index out of range, or a mesh
 * with zero area or height, and with SWARD_ERROR_LIMIT above the limits in this header. `error` may be null. */
SWARD_API SwardResult sward_mesh_create(const SwardMeshDesc *desc, SwardMesh **mesh, SwardMessage *error);

/* Builds one of the meshes that a look can name without the host supplying it: daisy, poppy, cornflower, buttercup,
 * rock, bush, tree or pine. They have no image, and should be drawn two-sided with the same normal on both sides. Fails
 * with SWARD_ERROR_NAME for any other name. `allocator` and `error` may be null. */
SWARD_API SwardResult sward_mesh_builtin(const char *name, const SwardAllocator *allocator, SwardMesh **mesh,
                                         SwardMessage *error);

/* Returns the name of built-in mesh `index`, or null past the last. */
SWARD_API const char *sward_mesh_builtin_name(uint32_t index);

/* Returns null if `mesh` is null. */
SWARD_API const SwardMeshInfo *sward_mesh_info(const SwardMesh *mesh);
SWARD_API void sward_mesh_destroy(SwardMesh *mesh);

#endif
