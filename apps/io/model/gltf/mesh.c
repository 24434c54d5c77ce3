/* Reads glTF meshes: attributes, topology, Draco compression, morph targets and skins. */
#include "io/model/gltf/gltf.h"

#include "io/model/gltf/draco.h"

#include <cglm/cglm.h>
#include <stdio.h>

enum { MODE_TRIANGLES = 4, MODE_TRIANGLE_STRIP = 5, MODE_TRIANGLE_FAN = 6 };

typedef struct Skin {
  mat4 *scene_from_mesh; /* one for each joint */
  uint32_t joint_count;
} Skin;

typedef struct PrimitiveReader {
  const Gltf *gltf;
  const json_t *json, *morph_weights;
  const Skin *skin;
  const json_t *draco_json;
  DracoMesh draco;
  ModelPrimitive *output;
} PrimitiveReader;

static const json_t *find_attribute(const PrimitiveReader *reader, const char *name) {
  return json_object_get(json_object_get(reader->json, "attributes"), name);
}

static float *read_draco_attribute(const PrimitiveReader *reader, const char *name, uint32_t component_count) {
  ModelSource *source = reader->gltf->source;
  GltfItem accessor;
  if (!gltf_find_item(reader->gltf, "accessors", find_attribute(reader, name), &accessor)) return nullptr;
  float *values = model_allocate(source, reader->draco.vertex_count, component_count * sizeof *values);
  const size_t unique_id = gltf_get_size(json_object_get(reader->draco_json, "attributes"), name);
  if (!values || draco_copy_attribute(&reader->draco, (uint32_t)unique_id, component_count,
                                      (float)gltf_get_normalization_scale(accessor.json), values))
    return values;
  model_source_set_error(source, "the KHR_draco_mesh_compression data lacks the attribute %s", name);
  return nullptr;
}

static bool add_morph_targets(const PrimitiveReader *reader, const char *name, uint32_t component_count,
                              float *values) {
  size_t target_index;
  const json_t *target;
  json_array_foreach(json_object_get(reader->json, "targets"), target_index, target) {
    const float weight = (float)json_number_value(json_array_get(reader->morph_weights, target_index));
    const json_t *accessor = json_object_get(target, name);
    if (weight == 0 || !accessor) continue;
    const float *offsets = gltf_read_floats(reader->gltf, accessor, component_count, &reader->output->vertex_count);
    if (!offsets) return false;
    for (size_t i = 0; i < (size_t)reader->output->vertex_count * component_count; i++)
      values[i] += weight * offsets[i];
  }
  return true;
}

/* Returns `component_count` floats per vertex, or null on failure. */
static void *read_attribute(const PrimitiveReader *reader, const char *name, uint32_t component_count) {
  const json_t *accessor = find_attribute(reader, name);
  if (!accessor) {
    model_source_set_error(reader->gltf->source, "a primitive lacks the attribute %s", name);
    return nullptr;
  }
  float *values = json_object_get(json_object_get(reader->draco_json, "attributes"), name)
                      ? read_draco_attribute(reader, name, component_count)
                      : gltf_read_floats(reader->gltf, accessor, component_count, &reader->output->vertex_count);
  return values && add_morph_targets(reader, name, component_count, values) ? values : nullptr;
}

static void transform_uvs(const ModelPrimitive *primitive, mat3 texture_from_uv, float (*uvs)[2]) {
  for (uint32_t i = 0; i < primitive->vertex_count; i++) {
    vec3 uv = {uvs[i][0], uvs[i][1], 1};
    glm_mat3_mulv(texture_from_uv, uv, uv);
    glm_vec2_copy(uv, uvs[i]);
  }
}

/* A quantiser rescales UVs to [0, 1], and undoes that in the texture's transform. Maps need the original UVs too. */
static bool are_uvs_quantized(const PrimitiveReader *reader) {
  constexpr size_t float_component_type = 5126;
  GltfItem accessor;
  return gltf_find_item(reader->gltf, "accessors", find_attribute(reader, "TEXCOORD_0"), &accessor) &&
         gltf_get_size(accessor.json, "componentType") != float_component_type;
}

static bool read_uvs(const PrimitiveReader *reader, GltfMaterial *material) {
  ModelPrimitive *output = reader->output;
  if (find_attribute(reader, "TEXCOORD_0")) {
    output->mask_uvs = read_attribute(reader, "TEXCOORD_0", 2);
    if (!output->mask_uvs) return false;
  }
  char name[32];
  (void)snprintf(name, sizeof name, "TEXCOORD_%zu", material->uv_set);
  if (!material->material.image || !find_attribute(reader, name)) return true;
  output->uvs = read_attribute(reader, name, 2);
  if (!output->uvs) return false;
  transform_uvs(output, material->texture_from_uv, output->uvs);
  if (material->uv_set == 0 && are_uvs_quantized(reader)) output->mask_uvs = output->uvs;
  return true;
}

/* Adds the weighted matrices of the joints in set `set_index` to each vertex's entry of `matrices`. */
static bool accumulate_joint_set(const PrimitiveReader *reader, const char *joints_name, int set_index,
                                 mat4 *matrices) {
  char weights_name[32];
  (void)snprintf(weights_name, sizeof weights_name, "WEIGHTS_%d", set_index);
  const float *joints = read_attribute(reader, joints_name, 4),
              *weights = joints ? read_attribute(reader, weights_name, 4) : nullptr;
  for (size_t i = 0; weights && i < 4 * (size_t)reader->output->vertex_count; i++) {
    if (weights[i] == 0) continue;
    if (!(joints[i] >= 0 && joints[i] < (float)reader->skin->joint_count))
      return MODEL_FAIL(reader->gltf->source, "a vertex uses joint %g of a skin with %u joints", joints[i],
                        reader->skin->joint_count);
    for (int column = 0; column < 4; column++)
      glm_vec4_muladds(reader->skin->scene_from_mesh[(size_t)joints[i]][column], weights[i], matrices[i / 4][column]);
  }
  return weights != nullptr;
}

static bool apply_skin(const PrimitiveReader *reader) {
  const ModelPrimitive *output = reader->output;
  if (!reader->skin->joint_count || !find_attribute(reader, "JOINTS_0")) return true;
  mat4 *matrices = model_allocate(reader->gltf->source, output->vertex_count, sizeof *matrices);
  if (!matrices) return false;
  for (int set_index = 0;; set_index++) {
    char name[32];
    (void)snprintf(name, sizeof name, "JOINTS_%d", set_index);
    if (!find_attribute(reader, name)) break;
    if (!accumulate_joint_set(reader, name, set_index, matrices)) return false;
  }
  for (uint32_t i = 0; i < output->vertex_count; i++) {
    glm_mat4_mulv3(matrices[i], output->positions[i], 1, output->positions[i]);
    if (output->normals) glm_mat4_mulv3(matrices[i], output->normals[i], 0, output->normals[i]);
  }
  return true;
}

static bool read_triangles(const PrimitiveReader *reader, size_t mode) {
  ModelPrimitive *output = reader->output;
  const json_t *accessor = reader->draco_json ? nullptr : json_object_get(reader->json, "indices");
  uint32_t index_count = accessor ? 0 : output->vertex_count;
  uint32_t *indices = accessor ? gltf_read_indices(reader->gltf, accessor, &index_count) : nullptr;
  if (accessor && !indices) return false;
  output->triangle_count = reader->draco_json       ? reader->draco.triangle_count
                           : mode == MODE_TRIANGLES ? index_count / 3
                           : index_count > 2        ? index_count - 2
                                                    : 0;
  output->triangles = indices && mode == MODE_TRIANGLES
                          ? (void *)indices
                          : model_allocate(reader->gltf->source, output->triangle_count, sizeof *output->triangles);
  if (!output->triangles) return false;
  if (reader->draco_json) draco_copy_indices(&reader->draco, output->triangles[0]);
  for (uint32_t i = 0; i < output->triangle_count; i++) {
    const uint32_t strip[3] = {i, i + 1 + i % 2, i + 2 - i % 2}, fan[3] = {i + 1, i + 2, 0};
    for (uint32_t k = 0; k < 3; k++) {
      const uint32_t element = mode == MODE_TRIANGLES ? 3 * i + k : mode == MODE_TRIANGLE_STRIP ? strip[k] : fan[k];
      if (!reader->draco_json) output->triangles[i][k] = indices ? indices[element] : element;
      if (output->triangles[i][k] >= output->vertex_count)
        return MODEL_FAIL(reader->gltf->source, "a triangle uses vertex %u of a primitive with %u vertices",
                          output->triangles[i][k], output->vertex_count);
    }
  }
  return true;
}

static bool decode_draco(PrimitiveReader *reader) {
  reader->draco_json = gltf_get_extension(reader->json, "KHR_draco_mesh_compression");
  if (!reader->draco_json) return true;
  ByteRange range;
  if (!gltf_read_view(reader->gltf, json_object_get(reader->draco_json, "bufferView"), &range)) return false;
  if (!draco_decode_mesh(range.bytes, range.size, &reader->draco) || !reader->draco.vertex_count)
    return MODEL_FAIL(reader->gltf->source, "the KHR_draco_mesh_compression data is corrupt");
  reader->output->vertex_count = reader->draco.vertex_count;
  return true;
}

static bool read_primitive(PrimitiveReader *reader, size_t mode) {
  ModelPrimitive *output = reader->output;
  GltfMaterial material;
  if (!gltf_read_material(reader->gltf, json_object_get(reader->json, "material"), &material)) return false;
  *output = (ModelPrimitive){.material = material.material};
  if (!decode_draco(reader)) return false;
  output->positions = read_attribute(reader, "POSITION", 3);
  if (!output->positions) return false;
  return !output->vertex_count ||
         ((!find_attribute(reader, "NORMAL") || (output->normals = read_attribute(reader, "NORMAL", 3))) &&
          (!find_attribute(reader, "COLOR_0") || (output->colours = read_attribute(reader, "COLOR_0", 4))) &&
          read_uvs(reader, &material) && apply_skin(reader) && read_triangles(reader, mode));
}

static bool read_skin(const Gltf *gltf, const json_t *index, Skin *skin) {
  GltfItem item;
  if (!gltf_find_item(gltf, "skins", index, &item)) return false;
  const json_t *joints = json_object_get(item.json, "joints"),
               *accessor = json_object_get(item.json, "inverseBindMatrices");
  skin->joint_count = (uint32_t)json_array_size(joints);
  uint32_t matrix_count = 0;
  mat4 *joint_from_mesh = accessor ? gltf_read_floats(gltf, accessor, 16, &matrix_count) : nullptr;
  if (accessor && !joint_from_mesh) return false;
  if (accessor && matrix_count < skin->joint_count)
    return MODEL_FAIL(gltf->source, "skins[%zu] has %u joints, but %u inverseBindMatrices", item.index,
                      skin->joint_count, matrix_count);
  skin->scene_from_mesh = model_allocate(gltf->source, skin->joint_count, sizeof(mat4));
  if (!skin->scene_from_mesh) return false;
  for (uint32_t i = 0; i < skin->joint_count; i++) {
    GltfItem joint;
    if (!gltf_find_item(gltf, "nodes", json_array_get(joints, i), &joint) ||
        !gltf_get_scene_from_node(gltf, joint.index, skin->scene_from_mesh[i]))
      return false;
    if (joint_from_mesh) glm_mat4_mul(skin->scene_from_mesh[i], joint_from_mesh[i], skin->scene_from_mesh[i]);
  }
  return true;
}

static bool read_primitives(Gltf *gltf, const json_t *primitives, PrimitiveReader reader, ModelMesh *mesh) {
  *mesh = (ModelMesh){.primitives = model_allocate(gltf->source, json_array_size(primitives), sizeof(ModelPrimitive))};
  if (!mesh->primitives) return false;
  for (size_t i = 0; i < json_array_size(primitives); i++) {
    reader.json = json_array_get(primitives, i);
    reader.output = &mesh->primitives[mesh->primitive_count];
    const size_t mode = json_object_get(reader.json, "mode") ? gltf_get_size(reader.json, "mode") : MODE_TRIANGLES;
    if (mode > MODE_TRIANGLE_FAN) return MODEL_FAIL(gltf->source, "a primitive has the invalid mode %zu", mode);
    gltf->has_points_or_lines |= mode < MODE_TRIANGLES;
    if (mode < MODE_TRIANGLES || !find_attribute(&reader, "POSITION")) continue;
    const bool succeeded = read_primitive(&reader, mode);
    draco_release_mesh(&reader.draco);
    if (!succeeded) return false;
    mesh->primitive_count += reader.output->triangle_count > 0;
  }
  return true;
}

bool gltf_read_mesh(Gltf *gltf, const json_t *node, ModelMesh *out_mesh) {
  GltfItem item;
  if (!gltf_find_item(gltf, "meshes", json_object_get(node, "mesh"), &item)) return false;
  const json_t *node_weights = json_object_get(node, "weights"), *skin_index = json_object_get(node, "skin");
  Skin skin = {};
  if (skin_index && !read_skin(gltf, skin_index, &skin)) return false;
  const PrimitiveReader reader = {.gltf = gltf,
                                  .morph_weights = node_weights ? node_weights : json_object_get(item.json, "weights"),
                                  .skin = &skin};
  const json_t *primitives = json_object_get(item.json, "primitives");
  if (node_weights || skin_index) return read_primitives(gltf, primitives, reader, out_mesh);
  ModelMesh *shared_mesh = &gltf->meshes[item.index];
  if (!shared_mesh->primitives && !read_primitives(gltf, primitives, reader, shared_mesh)) return false;
  *out_mesh = *shared_mesh;
  return true;
}
