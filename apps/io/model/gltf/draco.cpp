#include "io/model/gltf/draco.h"

#include <algorithm>
#include <draco/compression/decode.h>
#include <exception>

bool draco_decode_mesh(const uint8_t *bytes, size_t size, DracoMesh *out_mesh) try {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char *>(bytes), size);
  auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!result.ok()) return false;
  draco::Mesh *mesh = std::move(result).value().release();
  *out_mesh = {.decoded = mesh, .vertex_count = mesh->num_points(), .triangle_count = mesh->num_faces()};
  return true;
} catch (const std::exception &) {
  return false;
}

void draco_release_mesh(DracoMesh *mesh) {
  delete static_cast<draco::Mesh *>(mesh->decoded);
  *mesh = {};
}

void draco_copy_indices(const DracoMesh *mesh, uint32_t *out_indices) {
  for (uint32_t i = 0; i < mesh->triangle_count; i++)
    for (const draco::PointIndex index : static_cast<draco::Mesh *>(mesh->decoded)->face(draco::FaceIndex(i)))
      *out_indices++ = index.value();
}

bool draco_copy_attribute(const DracoMesh *mesh, uint32_t unique_id, uint32_t component_count, float integer_scale,
                          float *out_values) {
  const draco::PointAttribute *attribute = static_cast<draco::Mesh *>(mesh->decoded)->GetAttributeByUniqueId(unique_id);
  if (!attribute) return false;
  const float scale = draco::IsDataTypeIntegral(attribute->data_type()) && !attribute->normalized() ? integer_scale : 1;
  const uint32_t stored_count = std::min<uint32_t>(component_count, attribute->num_components());
  for (uint32_t i = 0; i < mesh->vertex_count; i++, out_values += component_count) {
    const draco::AttributeValueIndex index = attribute->mapped_index(draco::PointIndex(i));
    if (index.value() >= attribute->size() ||
        !attribute->ConvertValue(index, static_cast<int8_t>(stored_count), out_values))
      return false;
    for (uint32_t k = 0; k < component_count; k++) out_values[k] = k < stored_count ? out_values[k] * scale : 1;
  }
  return true;
}
