/* A ground mesh of arbitrary shape: the plain data that the model loader produces and the renderer draws. */
#ifndef SWARD_COMMON_GROUND_MESH_H
#define SWARD_COMMON_GROUND_MESH_H

#include <sward/sward.h>

constexpr uint32_t GROUND_MESH_MAX_PARTS = 80;

typedef struct GroundMeshVertex {
  float position[3], normal[3];
  float colour[4];           /* linear albedo, then its blend weight over the renderer's soil material */
  float uv[2];               /* coordinates in the part's texture */
  float mask_uv[2], density; /* the same values as in the SwardSurfaceDesc */
} GroundMeshVertex;

/* A range of indices that is drawn with one texture. */
typedef struct GroundMeshPart {
  uint32_t first_index, index_count;
  const SwardAtlas *texture; /* one cell, or null; it multiplies the vertex colour and is alpha-tested */
} GroundMeshPart;

/* The renderer copies everything except `surface`, which must outlive the renderer. */
typedef struct GroundMesh {
  const SwardSurface *surface;
  const GroundMeshVertex *vertices;
  const uint32_t *indices;
  uint32_t vertex_count, index_count;
  GroundMeshPart parts[GROUND_MESH_MAX_PARTS];
  uint32_t part_count; /* at least 1 */
  float origin[3];     /* world-space origin of the vertex positions */
  float align;         /* the same value as in the SwardSurfaceDesc */
  bool radial;         /* the same value as in the SwardSurfaceDesc */
} GroundMesh;

#endif
