/* Generates the triangles of blades, heads and cards at each LOD, in the vertex order that their shaders decode. */
#include "core/mesh/blade_indices.h"

enum { FINEST_LOD = SWARD_LOD_COUNT - 1, MAX_PLANT_VERTICES = (1 << SWARD_BATCH_LOD_SHIFT) / SWARD_BATCH_SIZE - 1 };
static_assert((2 << FINEST_LOD) + 1 + SWARD_FLORET_VERTICES * (1 + SW_FEATHERY_HEAD_FLORETS) <= MAX_PLANT_VERTICES,
              "a batch's indices must stay below the next LOD's, and below the primitive restart index");

typedef struct PlantTriangles {
  uint8_t vertex_ids[3 * MAX_PLANT_VERTICES];
  uint32_t index_count, vertex_count;
} PlantTriangles;

/* Appends a triangle strip of `vertex_count` new vertices. */
static void append_strip(PlantTriangles *plant, uint32_t vertex_count) {
  for (uint32_t i = 0; i < (vertex_count - 2) * 3; i++)
    plant->vertex_ids[plant->index_count++] = (uint8_t)(plant->vertex_count + i / 3 + i % 3);
  plant->vertex_count += vertex_count;
}

/* A card is one quad, or two at the finest LOD. */
static void append_cards(PlantTriangles *plant, uint32_t card_count, uint32_t lod) {
  static const uint8_t max_card_counts[SWARD_LOD_COUNT] = {1, 3, SW_MAX_CARDS, SW_MAX_CARDS};
  for (uint32_t i = 0; i < card_count && i < max_card_counts[lod]; i++) append_strip(plant, lod == FINEST_LOD ? 6 : 4);
}

/* A head is a core and florets, each a strip that is pointed at both ends. */
static void append_head(PlantTriangles *plant, uint32_t floret_count, uint32_t lod) {
  append_strip(plant, lod == 0 ? 4 : SWARD_FLORET_VERTICES);
  for (uint32_t i = 0; lod >= 2 && i < floret_count >> (FINEST_LOD - lod); i++)
    append_strip(plant, SWARD_FLORET_VERTICES);
}

static PlantTriangles list_triangles(SwPlantGeometry geometry, uint32_t lod) {
  PlantTriangles plant = {};
  if (geometry >= 1 && geometry <= SW_MAX_CARDS) {
    append_cards(&plant, geometry, lod);
  } else if (geometry == SW_GEOMETRY_FOLDED_BLADE && lod == FINEST_LOD) {
    for (int half = 0; half < 2; half++) append_strip(&plant, 2 * SWARD_FOLDED_BLADE_SEGMENTS + 1);
  } else {
    append_strip(&plant, (2u << lod) + 1);
  }
  if (geometry == SW_GEOMETRY_COMPACT_HEAD) append_head(&plant, SW_COMPACT_HEAD_FLORETS, lod);
  if (geometry == SW_GEOMETRY_FEATHERY_HEAD) append_head(&plant, SW_FEATHERY_HEAD_FLORETS, lod);
  return plant;
}

void sw_build_blade_indices(SwBladeIndices *buffer) {
  uint32_t index_count = 0;
  for (uint32_t geometry = 0; geometry < SW_GEOMETRY_COUNT; geometry++) {
    for (uint32_t lod = 0; lod < SWARD_LOD_COUNT; lod++) {
      const PlantTriangles triangles = list_triangles((SwPlantGeometry)geometry, lod);
      buffer->first_index[geometry][lod] = index_count;
      buffer->triangle_count[geometry][lod] = triangles.index_count / 3;
      buffer->vertex_count[geometry][lod] = triangles.vertex_count;
      for (uint32_t plant = 0; plant < SWARD_BATCH_SIZE; plant++) {
        for (uint32_t i = 0; i < triangles.index_count; i++)
          buffer->indices[index_count++] =
              (uint16_t)(lod << SWARD_BATCH_LOD_SHIFT | (plant * triangles.vertex_count + triangles.vertex_ids[i]));
      }
    }
  }
}
