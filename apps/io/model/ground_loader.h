/* Loads a model as the ground of a scene. The bounding box of the grass nodes is centred on x = z = 0. */
#ifndef SWARD_IO_MODEL_GROUND_LOADER_H
#define SWARD_IO_MODEL_GROUND_LOADER_H

#include "common/ground_mesh.h"
#include "common/string_list.h"
#include "io/model/heightfield.h"
#include "io/model/importer.h"
#include "io/terrain/overlay_map.h"

#include <sward/shape.h>

enum { NO_CHANNEL = 4 };

typedef struct ModelOptions {
  const char *path;
  MapOptions maps; /* mapped to the grass nodes by UV set 0 */
  UpAxis up_axis;
  StringList nodes, scenery; /* names of grass nodes (guessed if empty) and of nodes without grass */
  double scale, align;
  uint32_t vertex_mask_channel; /* RGBA channel of the vertex colours, or NO_CHANNEL */
  bool radial;
} ModelOptions;

typedef struct ModelGround {
  GroundMesh mesh;
  ModelHeightfield heightfield;
  SwardGroundShape *footprints; /* of the scenery, where no grass grows */
  uint32_t footprint_count;
  /* The storage that the members above point to. */
  float (*footprint_vertices)[3];
  SwardSurface *surface;
  GroundMeshVertex *vertices;
  uint32_t *indices;
  SwardAtlas *textures[GROUND_MESH_MAX_PARTS];
} ModelGround;

/* Allocates `*ground` and loads `options->path`. Logs an error on failure. Call model_ground_destroy() even if this
 * fails. */
[[nodiscard]] bool model_ground_load(const ModelOptions *options, ModelGround **ground);

/* Accepts null. */
void model_ground_destroy(ModelGround *ground);

#endif
