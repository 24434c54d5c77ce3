/* A C interface to Draco's mesh decoder, which has only a C++ one. */
#ifndef SWARD_IO_MODEL_GLTF_DRACO_H
#define SWARD_IO_MODEL_GLTF_DRACO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh {
  void *decoded; /* a draco::Mesh */
  uint32_t vertex_count, triangle_count;
} DracoMesh;

/* Returns false if the data is corrupt or too large. Release `*out_mesh` with draco_release_mesh(). */
[[nodiscard]] bool draco_decode_mesh(const uint8_t *bytes, size_t size, DracoMesh *out_mesh);

/* Accepts a zeroed mesh. */
void draco_release_mesh(DracoMesh *mesh);

/* Writes three indices per triangle. */
void draco_copy_indices(const DracoMesh *mesh, uint32_t *out_indices);

/* Writes `component_count` floats per vertex, with 1 for a component that the attribute lacks. Integers that Draco does
 * not normalise itself are multiplied by `integer_scale`. Returns false if no attribute has `unique_id`. */
[[nodiscard]] bool draco_copy_attribute(const DracoMesh *mesh, uint32_t unique_id, uint32_t component_count,
                                        float integer_scale, float *out_values);

#ifdef __cplusplus
}
#endif

#endif
