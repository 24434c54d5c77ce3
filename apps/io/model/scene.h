/* A model's nodes, triangles and materials, independent of its file format. */
#ifndef SWARD_IO_MODEL_SCENE_H
#define SWARD_IO_MODEL_SCENE_H

#include "io/model/texture_atlas.h"

#include <cglm/types.h>
#include <stddef.h>

/* The fixed alpha test threshold of props. */
constexpr float LIBRARY_ALPHA_CUTOFF = 0.5f;

/* An encoded image. Materials that share an image point to the same ModelImage. */
typedef struct ModelImage {
  const char *name;     /* without `bytes`, a path that is relative to the model's directory */
  const uint8_t *bytes; /* of an embedded image, or null */
  size_t byte_count;
} ModelImage;

typedef struct ModelMaterial {
  const char *name;
  float colour[3];               /* linear */
  const ModelImage *image;       /* multiplies `colour`; may be null */
  const ModelImage *alpha_image; /* replaces the alpha of `image`; may be null */
  TextureWrap wrap[2];
  float uv_scale[2], uv_offset[2]; /* of an OBJ or FBX texture; a primitive's `uvs` include them */
  float alpha_cutoff;              /* 0 is opaque */
  bool uses_alpha, is_double_sided;
  bool detects_cutout; /* the format has no alpha mode, so `image` is a cutout if it is partly transparent */
} ModelMaterial;

/* Indexed triangles with one material. Every array except `positions` and `triangles` may be null. */
typedef struct ModelPrimitive {
  ModelMaterial material;
  float (*positions)[3], (*normals)[3], (*colours)[4];
  float (*uvs)[2];      /* of the material's image, from its top left */
  float (*mask_uvs)[2]; /* the first UV set, regardless of the material */
  uint32_t (*triangles)[3];
  uint32_t vertex_count, triangle_count;
} ModelPrimitive;

typedef struct ModelMesh {
  ModelPrimitive *primitives; /* each has at least one triangle */
  uint32_t primitive_count;
} ModelMesh;

typedef struct SceneNode SceneNode;

/* Nodes are stored in depth-first order, so a node's descendants follow it. */
struct SceneNode {
  const char *name;
  const SceneNode *parent; /* null for a root */
  uint32_t descendant_count;
  ModelMesh mesh;
  mat4 *model_from_mesh; /* one for each instance, in metres with y up */
  uint32_t instance_count;
};

#endif
