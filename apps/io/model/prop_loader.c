/* Converts a merged model to a SwardMesh with a single texture. */
#include "io/model/prop_loader.h"

#include "io/log.h"
#include "io/model/merge.h"

#include <stdlib.h>
#include <string.h>

/* The nodes of each LOD in turn, finest first. A node outside any LOD is repeated in each. */
typedef struct PropLods {
  ModelNodes nodes;
  uint32_t triangle_counts[SWARD_MESH_DETAILS];
} PropLods;

static bool group_by_lod(const ModelSource *source, const ModelNodes *nodes, PropLods *lods) {
  lods->nodes.items = calloc(nodes->count, SWARD_MESH_DETAILS * sizeof(ModelNode));
  if (!lods->nodes.items) return MODEL_FAIL(source, "out of memory");
  int lod = model_nodes_find_next_lod(nodes, NO_LOD);
  for (uint32_t lod_index = 0; lod_index < SWARD_MESH_DETAILS && (lod_index == 0 || lod != NO_LOD); lod_index++) {
    for (const ModelNode *node = nodes->items; node < nodes->items + nodes->count; node++) {
      if (node->lod != lod && node->lod != NO_LOD) continue;
      lods->nodes.items[lods->nodes.count++] = *node;
      lods->triangle_counts[lod_index] += (uint32_t)node->triangle_count;
    }
    lod = model_nodes_find_next_lod(nodes, lod);
  }
  if (lod != NO_LOD)
    log_note("%s: a prop has %d LODs, so _LOD%d and later are not used", source->path, SWARD_MESH_DETAILS, lod);
  return true;
}

static bool create_mesh(MergedModel *model, const PropLods *lods, SwardMesh **mesh) {
  const ModelVertices *vertices = &model->vertices;
  const bool needs_atlas = model->atlas.tile_count > 1;
  Image image = needs_atlas ? texture_atlas_render(&model->atlas) : model->atlas.tiles[0].image;
  if (needs_atlas && !image.rgba) return MODEL_FAIL(model->source, "out of memory");
  for (uint32_t i = 0; i < model->vertex_count; i++) {
    if (needs_atlas) texture_atlas_remap_uv(&model->atlas, vertices->tile_indices[i], vertices->uvs[i]);
    for (int channel = 0; channel < 3; channel++)
      vertices->material_colours[i][channel] *= vertices->vertex_colours[i][channel];
  }
  SwardMeshDesc desc = {.positions = vertices->positions[0],
                        .normals = vertices->normals[0],
                        .colours = vertices->material_colours[0],
                        .uvs = vertices->uvs[0],
                        .leaves = vertices->leaf_flags,
                        .indices = model->triangles[0],
                        .vertex_count = model->vertex_count,
                        .triangle_count = model->triangle_count,
                        .image = {image.rgba, image.width, image.height}};
  memcpy(desc.lod_triangle_counts, lods->triangle_counts, sizeof desc.lod_triangle_counts);
  SwardMessage error;
  const bool succeeded =
      sward_mesh_create(&desc, mesh, &error) == SWARD_OK || MODEL_FAIL(model->source, "%s", error.text);
  if (needs_atlas) image_free(&image);
  return succeeded;
}

bool model_load_prop(const char *path, const char *node_name, SwardMesh **mesh, SwardMessage *error) {
  ModelSource source = {.path = path, .error = error};
  ModelNodes nodes = {};
  PropLods lods = {};
  MergedModel model = {
      .source = &source, .max_vertices = SWARD_MAX_MESH_VERTICES, .max_triangles = SWARD_MAX_MESH_TRIANGLES};
  const bool succeeded = model_source_open(&source) && model_nodes_list(&source, node_name, &nodes) &&
                         group_by_lod(&source, &nodes, &lods) &&
                         model_merge_nodes(&model, lods.nodes.items, lods.nodes.count) &&
                         create_mesh(&model, &lods, mesh);
  merged_model_release(&model);
  free(lods.nodes.items);
  free(nodes.items);
  model_source_close(&source);
  return succeeded;
}
