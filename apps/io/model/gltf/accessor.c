/* Reads glTF buffers, buffer views (with EXT_meshopt_compression) and accessors. */
#include "io/model/gltf/gltf.h"

#include <math.h>
#include <meshoptimizer.h>

typedef enum ComponentType {
  COMPONENT_INT8 = 5120,
  COMPONENT_UINT8 = 5121,
  COMPONENT_INT16 = 5122,
  COMPONENT_UINT16 = 5123,
  COMPONENT_UINT32 = 5125,
  COMPONENT_FLOAT = 5126
} ComponentType;

constexpr size_t MAX_VERTEX_STRIDE = 256;

/* `range_json` has the members buffer, byteOffset and byteLength. */
static bool read_buffer_range(const Gltf *gltf, const json_t *range_json, ByteRange *out_range) {
  GltfItem item;
  if (!gltf_find_item(gltf, "buffers", json_object_get(range_json, "buffer"), &item)) return false;
  ByteRange *buffer = &gltf->buffers[item.index];
  const char *uri = json_string_value(json_object_get(item.json, "uri"));
  if (!buffer->bytes && uri && !gltf_read_uri(gltf, uri, buffer)) return false;
  if (!uri && item.index == 0) *buffer = gltf->binary_chunk;
  if (!buffer->bytes) return MODEL_FAIL(gltf->source, "buffers[%zu] has no uri and no binary chunk", item.index);
  const size_t offset = gltf_get_size(range_json, "byteOffset"), size = gltf_get_size(range_json, "byteLength");
  if (offset + size > buffer->size)
    return MODEL_FAIL(gltf->source, "buffers[%zu] is truncated: it has %zu bytes, but a view ends at byte %zu",
                      item.index, buffer->size, offset + size);
  *out_range = (ByteRange){buffer->bytes + offset, size};
  return true;
}

/* The conditions on `count` and `stride`, here and in apply_meshopt_filter(), are preconditions of meshoptimizer. */
static bool decode_meshopt(const json_t *mode, ByteRange encoded, size_t count, size_t stride, uint8_t *output) {
  if (gltf_is_string(mode, "ATTRIBUTES"))
    return stride > 0 && stride % 4 == 0 && stride <= MAX_VERTEX_STRIDE &&
           meshopt_decodeVertexBuffer(output, count, stride, encoded.bytes, encoded.size) == 0;
  if (stride != 2 && stride != 4) return false;
  if (gltf_is_string(mode, "TRIANGLES"))
    return count % 3 == 0 && meshopt_decodeIndexBuffer(output, count, stride, encoded.bytes, encoded.size) == 0;
  return gltf_is_string(mode, "INDICES") &&
         meshopt_decodeIndexSequence(output, count, stride, encoded.bytes, encoded.size) == 0;
}

static bool apply_meshopt_filter(const json_t *filter, size_t count, size_t stride, uint8_t *data) {
  if (gltf_is_string(filter, "OCTAHEDRAL") && (stride == 4 || stride == 8))
    meshopt_decodeFilterOct(data, count, stride);
  else if (gltf_is_string(filter, "QUATERNION") && stride == 8)
    meshopt_decodeFilterQuat(data, count, stride);
  else if (gltf_is_string(filter, "EXPONENTIAL") && stride % 4 == 0)
    meshopt_decodeFilterExp(data, count, stride);
  else
    return !filter || gltf_is_string(filter, "NONE");
  return true;
}

static bool read_compressed_view(const Gltf *gltf, size_t view_index, const json_t *compression, ByteRange *out_range) {
  const size_t count = gltf_get_size(compression, "count"), stride = gltf_get_size(compression, "byteStride");
  ByteRange encoded;
  if (!read_buffer_range(gltf, compression, &encoded)) return false;
  *out_range = (ByteRange){model_allocate(gltf->source, count, stride), count * stride};
  return out_range->bytes &&
         ((decode_meshopt(json_object_get(compression, "mode"), encoded, count, stride, out_range->bytes) &&
           apply_meshopt_filter(json_object_get(compression, "filter"), count, stride, out_range->bytes)) ||
          MODEL_FAIL(gltf->source, "the EXT_meshopt_compression data of bufferViews[%zu] is corrupt", view_index));
}

bool gltf_read_view(const Gltf *gltf, const json_t *index, ByteRange *out_range) {
  GltfItem item;
  if (!gltf_find_item(gltf, "bufferViews", index, &item)) return false;
  ByteRange *view = &gltf->views[item.index];
  const json_t *compression = gltf_get_extension(item.json, "EXT_meshopt_compression");
  const bool succeeded = view->bytes || (compression ? read_compressed_view(gltf, item.index, compression, view)
                                                     : read_buffer_range(gltf, item.json, view));
  *out_range = *view;
  return succeeded;
}

/* Returns 0 for an invalid type. */
static size_t get_component_bytes(size_t type) {
  switch (type) {
  case COMPONENT_INT8:
  case COMPONENT_UINT8: return 1;
  case COMPONENT_INT16:
  case COMPONENT_UINT16: return 2;
  case COMPONENT_UINT32:
  case COMPONENT_FLOAT: return 4;
  default: return 0;
  }
}

double gltf_get_normalization_scale(const json_t *accessor) {
  if (!json_is_true(json_object_get(accessor, "normalized"))) return 1;
  switch (gltf_get_size(accessor, "componentType")) {
  case COMPONENT_INT8: return 1.0 / INT8_MAX;
  case COMPONENT_UINT8: return 1.0 / UINT8_MAX;
  case COMPONENT_INT16: return 1.0 / INT16_MAX;
  case COMPONENT_UINT16: return 1.0 / UINT16_MAX;
  default: return 1;
  }
}

static uint32_t get_component_count(const json_t *accessor) {
  const json_t *type = json_object_get(accessor, "type");
  return gltf_is_string(type, "SCALAR") ? 1
         : gltf_is_string(type, "VEC2") ? 2
         : gltf_is_string(type, "VEC3") ? 3
         : gltf_is_string(type, "VEC4") ? 4
         : gltf_is_string(type, "MAT4") ? 16
                                        : 0;
}

/* A strided array within a buffer view. */
typedef struct ElementArray {
  const uint8_t *bytes;
  size_t count, stride, component_type;
  uint32_t component_count;
} ElementArray;

static double read_component(const ElementArray *array, size_t element_index, uint32_t component_index) {
  const uint8_t *bytes =
      array->bytes + element_index * array->stride + component_index * get_component_bytes(array->component_type);
  switch (array->component_type) {
  case COMPONENT_INT8: return (int8_t)bytes[0];
  case COMPONENT_UINT8: return bytes[0];
  case COMPONENT_INT16: return (int16_t)(bytes[0] | bytes[1] << 8);
  case COMPONENT_UINT16: return bytes[0] | bytes[1] << 8;
  default: break;
  }
  const uint32_t bits = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
  if (array->component_type == COMPONENT_UINT32) return bits;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Sets the bytes and the stride of `array` from the members bufferView and byteOffset of `location`. */
static bool locate_elements(const Gltf *gltf, size_t accessor_index, const json_t *location, ElementArray *array) {
  const json_t *view_index = json_object_get(location, "bufferView");
  GltfItem view;
  ByteRange range;
  if (!gltf_find_item(gltf, "bufferViews", view_index, &view) || !gltf_read_view(gltf, view_index, &range))
    return false;
  const size_t element_bytes = array->component_count * get_component_bytes(array->component_type),
               offset = gltf_get_size(location, "byteOffset"), stride = gltf_get_size(view.json, "byteStride");
  array->stride = stride ? stride : element_bytes;
  if (!element_bytes || !array->count || stride > MAX_VERTEX_STRIDE)
    return MODEL_FAIL(gltf->source, "accessors[%zu] has an invalid componentType, count or byteStride", accessor_index);
  if (offset + (array->count - 1) * array->stride + element_bytes > range.size)
    return MODEL_FAIL(gltf->source, "accessors[%zu] extends past the end of bufferViews[%zu]", accessor_index,
                      view.index);
  array->bytes = range.bytes + offset;
  return true;
}

/* The destination of an accessor. One of the two arrays is null. */
typedef struct AccessorOutput {
  float *floats;
  uint32_t *integers;
  uint32_t component_count;
  double scale;
} AccessorOutput;

static void copy_element(const ElementArray *array, size_t index, const AccessorOutput *output, size_t output_index) {
  if (output->integers) output->integers[output_index] = (uint32_t)read_component(array, index, 0);
  for (uint32_t i = 0; output->floats && i < array->component_count; i++) {
    const double value = read_component(array, index, i) * output->scale;
    output->floats[output_index * output->component_count + i] = (float)(output->scale < 1 ? fmax(value, -1) : value);
  }
}

static bool apply_sparse_values(const Gltf *gltf, GltfItem accessor, ElementArray dense, const AccessorOutput *output) {
  const json_t *sparse = json_object_get(accessor.json, "sparse"), *indices_json = json_object_get(sparse, "indices");
  if (!sparse) return true;
  ElementArray values = dense;
  values.count = gltf_get_size(sparse, "count");
  ElementArray indices = {
      .count = values.count, .component_type = gltf_get_size(indices_json, "componentType"), .component_count = 1};
  if (!locate_elements(gltf, accessor.index, indices_json, &indices) ||
      !locate_elements(gltf, accessor.index, json_object_get(sparse, "values"), &values))
    return false;
  for (size_t i = 0; i < values.count; i++) {
    const double index = read_component(&indices, i, 0);
    if (!(index >= 0 && index < (double)dense.count))
      return MODEL_FAIL(gltf->source, "accessors[%zu] has %zu elements, but a sparse index of %g", accessor.index,
                        dense.count, index);
    copy_element(&values, i, output, (size_t)index);
  }
  return true;
}

static void *read_accessor(const Gltf *gltf, const json_t *index, uint32_t component_count, bool is_integer,
                           uint32_t *element_count) {
  GltfItem accessor;
  if (!gltf_find_item(gltf, "accessors", index, &accessor)) return nullptr;
  ElementArray array = {.count = gltf_get_size(accessor.json, "count"),
                        .component_type = gltf_get_size(accessor.json, "componentType"),
                        .component_count = get_component_count(accessor.json)};
  const bool needs_alpha = array.component_count == 3 && component_count == 4;
  const bool is_unsigned = array.component_type == COMPONENT_UINT8 || array.component_type == COMPONENT_UINT16 ||
                           array.component_type == COMPONENT_UINT32;
  if ((array.component_count != component_count && !needs_alpha) || (is_integer && !is_unsigned)) {
    model_source_set_error(gltf->source, "accessors[%zu] has the wrong type or componentType for its use",
                           accessor.index);
    return nullptr;
  }
  if (*element_count && *element_count != array.count) {
    model_source_set_error(gltf->source, "accessors[%zu] has %zu elements, expected %u", accessor.index, array.count,
                           *element_count);
    return nullptr;
  }
  *element_count = (uint32_t)array.count;
  /* An accessor without a buffer view contains zeros. */
  if (json_object_get(accessor.json, "bufferView") && !locate_elements(gltf, accessor.index, accessor.json, &array))
    return nullptr;
  void *values = model_allocate(gltf->source, array.count, component_count * sizeof(float));
  if (!values) return nullptr;
  const AccessorOutput output = {is_integer ? nullptr : values, is_integer ? values : nullptr, component_count,
                                 gltf_get_normalization_scale(accessor.json)};
  for (size_t i = 0; needs_alpha && output.floats && i < array.count; i++) output.floats[4 * i + 3] = 1;
  for (size_t i = 0; array.bytes && i < array.count; i++) copy_element(&array, i, &output, i);
  return apply_sparse_values(gltf, accessor, array, &output) ? values : nullptr;
}

void *gltf_read_floats(const Gltf *gltf, const json_t *index, uint32_t component_count, uint32_t *element_count) {
  return read_accessor(gltf, index, component_count, false, element_count);
}

uint32_t *gltf_read_indices(const Gltf *gltf, const json_t *index, uint32_t *element_count) {
  return read_accessor(gltf, index, 1, true, element_count);
}
