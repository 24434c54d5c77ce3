/* The state and the functions that the parts of the glTF 2.0 reader share. Jansson parses the document, and
 * meshoptimizer and Draco decode compressed data. Every function that fails sets the source's error. */
#ifndef SWARD_IO_MODEL_GLTF_GLTF_H
#define SWARD_IO_MODEL_GLTF_GLTF_H

#include "io/model/importer.h"

#include <jansson.h>
#include <string.h>

typedef struct ByteRange {
  uint8_t *bytes;
  size_t size;
} ByteRange;

typedef struct Gltf {
  ModelSource *source;
  json_t *root;
  ByteRange binary_chunk; /* of a .glb file */
  /* One entry for each item of the document's array. An entry is zeroed until its first use. */
  ByteRange *buffers, *views;
  ModelImage *images;
  ModelMesh *meshes;
  uint32_t *parents; /* a node's parent's index plus one, or 0 for a root */
  bool has_points_or_lines;
} Gltf;

/* An item of one of the document's top-level arrays. */
typedef struct GltfItem {
  const json_t *json;
  size_t index;
} GltfItem;

static inline const json_t *gltf_get_extension(const json_t *object, const char *name) {
  return json_object_get(json_object_get(object, "extensions"), name);
}

static inline bool gltf_is_string(const json_t *value, const char *expected) {
  return json_is_string(value) && strcmp(json_string_value(value), expected) == 0;
}

/* Returns the member `key`, which is 0 if absent. Any value other than an integer of 32 bits gives UINT32_MAX, which
 * fails every range check. */
size_t gltf_get_size(const json_t *object, const char *key);

/* Overwrites `values` with up to `count` numbers of the array `key`, if it is present. */
void gltf_get_floats(const json_t *object, const char *key, float *values, size_t count);

/* Finds the item at `index` in the top-level array `array_name`. */
[[nodiscard]] bool gltf_find_item(const Gltf *gltf, const char *array_name, const json_t *index, GltfItem *out_item);

/* Parses the file at `path`, and checks its version and extensions. Release `gltf->root` even if this fails. */
[[nodiscard]] bool gltf_open_document(Gltf *gltf, const char *path);

/* Returns whether `uri` is a data URI. */
bool gltf_is_data_uri(const char *uri);

/* Decodes a data URI, or reads the file that a relative URI names. */
[[nodiscard]] bool gltf_read_uri(const Gltf *gltf, const char *uri, ByteRange *out_range);

/* Returns the path that a relative URI names, or null. */
[[nodiscard]] const char *gltf_decode_uri_path(const Gltf *gltf, const char *uri);

/* Returns the decompressed bytes of the buffer view at `index`. */
[[nodiscard]] bool gltf_read_view(const Gltf *gltf, const json_t *index, ByteRange *out_range);

/* Returns the factor that converts the integers of `accessor` to their normalised values, or 1. */
double gltf_get_normalization_scale(const json_t *accessor);

/* Reads an accessor as `component_count` floats per element. With 4, a VEC3 gets a fourth component of 1. If
 * `*element_count` is 0 it is set, and otherwise the accessor must have that count. Returns null on failure. */
[[nodiscard]] void *gltf_read_floats(const Gltf *gltf, const json_t *index, uint32_t component_count,
                                     uint32_t *element_count);

/* As gltf_read_floats(), for an accessor of scalar integers. */
[[nodiscard]] uint32_t *gltf_read_indices(const Gltf *gltf, const json_t *index, uint32_t *element_count);

typedef struct GltfMaterial {
  ModelMaterial material;
  size_t uv_set;
  mat3 texture_from_uv; /* KHR_texture_transform */
} GltfMaterial;

/* A null `index` gives the default material. */
[[nodiscard]] bool gltf_read_material(const Gltf *gltf, const json_t *index, GltfMaterial *out_material);

/* Writes the transform from the node at `node_index` to the scene. */
[[nodiscard]] bool gltf_get_scene_from_node(const Gltf *gltf, size_t node_index, mat4 out_matrix);

/* Reads the mesh of `node` with its default morph weights. A skinned mesh is posed, in the scene's space. */
[[nodiscard]] bool gltf_read_mesh(Gltf *gltf, const json_t *node, ModelMesh *out_mesh);

#endif
