/* Merges the triangles of selected nodes into one mesh in model space. */
#ifndef SWARD_IO_MODEL_MERGE_H
#define SWARD_IO_MODEL_MERGE_H

#include "io/model/nodes.h"
#include "io/model/texture_atlas.h"

typedef struct ModelVertices {
  float (*positions)[3], (*normals)[3];
  float (*material_colours)[3]; /* base colour factor */
  float (*vertex_colours)[4];   /* COLOR_0, or white */
  float (*uvs)[2];              /* the UV set of the material's texture */
  float (*mask_uvs)[2];         /* UV set 0, regardless of the material */
  float *leaf_flags;            /* 1 for a leaf material, otherwise 0 */
  uint8_t *tile_indices;        /* into `atlas.tiles` */
} ModelVertices;

/* Vertices and triangles are in node order. */
typedef struct MergedModel {
  ModelSource *source;
  uint32_t max_vertices, max_triangles;
  uint32_t vertex_count, triangle_count;
  ModelVertices vertices;
  uint32_t (*triangles)[3];
  TextureAtlas atlas;
  ModelMaterial tile_materials[TEXTURE_ATLAS_MAX_TILES];
  bool is_tile_cutout[TEXTURE_ATLAS_MAX_TILES]; /* detected from the image, in a format without alpha modes */
} MergedModel;

/* `model` must be zeroed except for `source` and the two limits, and `node_count` must be at least 1. Call
 * merged_model_release() even if this fails. */
[[nodiscard]] bool model_merge_nodes(MergedModel *model, const ModelNode *nodes, uint32_t node_count);
void merged_model_release(MergedModel *model);

static inline bool model_is_tile_alpha_tested(const MergedModel *model, uint32_t tile_index) {
  const ModelMaterial *material = &model->tile_materials[tile_index];
  return material->detects_cutout ? model->is_tile_cutout[tile_index] : material->alpha_cutoff > 0;
}

#endif
