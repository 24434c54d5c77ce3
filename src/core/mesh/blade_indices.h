/* The index buffer that all blades, tufts and cards share: one batch of plants for each geometry and LOD. There are no
 * vertex buffers; sward_decode_batched_index() finds the LOD, the plant and the vertex from each index. */
#ifndef SWARD_CORE_MESH_BLADE_INDICES_H
#define SWARD_CORE_MESH_BLADE_INDICES_H

#include "core/base/shader_types.h"

/* The geometries from 1 to SW_MAX_CARDS are tufts of that many cards. */
typedef enum SwPlantGeometry {
  SW_GEOMETRY_FLAT_BLADE,
  SW_MAX_CARDS = 6,
  SW_GEOMETRY_FOLDED_BLADE,
  SW_GEOMETRY_COMPACT_HEAD,
  SW_GEOMETRY_FEATHERY_HEAD,
  SW_GEOMETRY_COUNT,
} SwPlantGeometry;

enum {
  /* Florets at LOD 3. LOD 2 has every second one. */
  SW_COMPACT_HEAD_FLORETS = 14,
  SW_FEATHERY_HEAD_FLORETS = 38,
  /* Triangles in one plant at every LOD: of the flat blade, 1 to 6 cards, the folded blade, and the two heads. */
  SW_TOTAL_PLANT_TRIANGLES = 26 + (2 * 6 + 2 * 15 + 2 * 21 + 4 * 21) + (11 + 4 * SWARD_FOLDED_BLADE_SEGMENTS - 2) +
                             2 * (26 + 14) + 6 * (SW_COMPACT_HEAD_FLORETS + SW_FEATHERY_HEAD_FLORETS),
};

typedef struct SwBladeIndices {
  uint16_t indices[SW_TOTAL_PLANT_TRIANGLES * 3 * SWARD_BATCH_SIZE];
  /* These are indexed by the SwPlantGeometry and then by the LOD. The counts are those of one plant. */
  uint32_t first_index[SW_GEOMETRY_COUNT][SWARD_LOD_COUNT];
  uint32_t triangle_count[SW_GEOMETRY_COUNT][SWARD_LOD_COUNT];
  uint32_t vertex_count[SW_GEOMETRY_COUNT][SWARD_LOD_COUNT];
} SwBladeIndices;

/* Fills every member of `buffer`. */
void sw_build_blade_indices(SwBladeIndices *buffer);

#endif
