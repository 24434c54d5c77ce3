/* Flattens the node hierarchy of a glTF file's default scene. */
#include "io/model/gltf/gltf.h"

#include "io/log.h"

#include <cglm/cglm.h>
#include <stdio.h>

static void compose_transform(float *translation, const float *rotation, float *scale, mat4 out_matrix) {
  versor quaternion = {rotation[0], rotation[1], rotation[2], rotation[3]};
  glm_quat_normalize(quaternion);
  glm_quat_mat4(quaternion, out_matrix);
  glm_scale(out_matrix, scale);
  glm_vec3_copy(translation, out_matrix[3]);
}

static void get_parent_from_node(const json_t *node, mat4 out_matrix) {
  float translation[3] = {}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1}, elements[16];
  gltf_get_floats(node, "translation", translation, 3);
  gltf_get_floats(node, "rotation", rotation, 4);
  gltf_get_floats(node, "scale", scale, 3);
  compose_transform(translation, rotation, scale, out_matrix);
  memcpy(elements, out_matrix, sizeof elements);
  gltf_get_floats(node, "matrix", elements, 16);
  memcpy(out_matrix, elements, sizeof elements);
}

bool gltf_get_scene_from_node(const Gltf *gltf, size_t node_index, mat4 out_matrix) {
  glm_mat4_identity(out_matrix);
  size_t index_plus_one = node_index + 1;
  for (uint32_t depth = 0; index_plus_one && depth < MODEL_MAX_NODE_DEPTH; depth++) {
    mat4 parent_from_node;
    get_parent_from_node(json_array_get(json_object_get(gltf->root, "nodes"), index_plus_one - 1), parent_from_node);
    glm_mat4_mul(parent_from_node, out_matrix, out_matrix);
    index_plus_one = gltf->parents[index_plus_one - 1];
  }
  return !index_plus_one || MODEL_FAIL(gltf->source, "nodes[%zu] is in a cycle, or nested more than %u deep",
                                       node_index, MODEL_MAX_NODE_DEPTH);
}

static bool link_parents(const Gltf *gltf) {
  size_t parent_index, i;
  const json_t *parent, *child_index;
  json_array_foreach(json_object_get(gltf->root, "nodes"), parent_index, parent) {
    json_array_foreach(json_object_get(parent, "children"), i, child_index) {
      GltfItem child;
      if (!gltf_find_item(gltf, "nodes", child_index, &child)) return false;
      if (gltf->parents[child.index]) return MODEL_FAIL(gltf->source, "nodes[%zu] has two parents", child.index);
      gltf->parents[child.index] = (uint32_t)parent_index + 1;
    }
  }
  return true;
}

/* `attributes` is that member of EXT_mesh_gpu_instancing, or null for a single instance. */
static bool read_instances(const Gltf *gltf, const json_t *attributes, mat4 model_from_node, SceneNode *node) {
  const json_t *translation = json_object_get(attributes, "TRANSLATION"),
               *rotation = json_object_get(attributes, "ROTATION"), *scale = json_object_get(attributes, "SCALE");
  uint32_t count = 0;
  vec3 *translations = translation ? gltf_read_floats(gltf, translation, 3, &count) : nullptr;
  float (*rotations)[4] = rotation ? gltf_read_floats(gltf, rotation, 4, &count) : nullptr;
  vec3 *scales = scale ? gltf_read_floats(gltf, scale, 3, &count) : nullptr;
  if ((translation && !translations) || (rotation && !rotations) || (scale && !scales)) return false;
  node->instance_count = count ? count : 1;
  node->model_from_mesh = model_allocate(gltf->source, node->instance_count, sizeof(mat4));
  if (!node->model_from_mesh) return false;
  glm_mat4_copy(model_from_node, node->model_from_mesh[0]);
  for (uint32_t i = 0; i < count; i++) {
    mat4 node_from_mesh;
    compose_transform(translations ? translations[i] : GLM_VEC3_ZERO, rotations ? rotations[i] : GLM_QUAT_IDENTITY,
                      scales ? scales[i] : GLM_VEC3_ONE, node_from_mesh);
    glm_mat4_mul(model_from_node, node_from_mesh, node->model_from_mesh[i]);
  }
  return true;
}

static bool append_node(Gltf *gltf, GltfItem item, const SceneNode *parent) {
  ModelSource *source = gltf->source;
  if (json_is_false(json_object_get(gltf_get_extension(item.json, "KHR_node_visibility"), "visible"))) return true;
  if (source->node_count == json_array_size(json_object_get(gltf->root, "nodes")))
    return MODEL_FAIL(source, "the scene contains a node more than once");
  mat4 scene_from_node, model_from_node;
  if (!gltf_get_scene_from_node(gltf, item.index, scene_from_node)) return false;
  model_get_up_rotation(source, model_from_node);
  /* The joints of a skin replace the transform of its node. */
  if (!json_object_get(item.json, "skin")) glm_mat4_mul(model_from_node, scene_from_node, model_from_node);

  char default_name[32];
  (void)snprintf(default_name, sizeof default_name, "nodes[%zu]", item.index);
  const char *name = json_string_value(json_object_get(item.json, "name"));
  SceneNode *node = &source->nodes[source->node_count++];
  *node = (SceneNode){.name = model_copy_string(source, name && *name ? name : default_name), .parent = parent};
  if (!node->name) return false;
  const json_t *instances = json_object_get(gltf_get_extension(item.json, "EXT_mesh_gpu_instancing"), "attributes");
  if (json_object_get(item.json, "mesh") &&
      !(gltf_read_mesh(gltf, item.json, &node->mesh) && read_instances(gltf, instances, model_from_node, node)))
    return false;

  const json_t *children = json_object_get(item.json, "children");
  for (size_t i = 0; i < json_array_size(children); i++) {
    GltfItem child;
    if (!gltf_find_item(gltf, "nodes", json_array_get(children, i), &child) || !append_node(gltf, child, node))
      return false;
  }
  node->descendant_count = source->node_count - (uint32_t)(node + 1 - source->nodes);
  return true;
}

/* A file without scenes is a library, of which every root node is read. */
static bool append_root_nodes(Gltf *gltf) {
  const json_t *nodes = json_object_get(gltf->root, "nodes"), *scenes = json_object_get(gltf->root, "scenes"),
               *scene_index = json_object_get(gltf->root, "scene");
  GltfItem scene = {.json = json_array_get(scenes, 0)};
  if (scene_index && !gltf_find_item(gltf, "scenes", scene_index, &scene)) return false;
  if (json_array_size(scenes) > 1)
    log_note("%s: only scene %zu of its %zu scenes is read", gltf->source->path, scene.index, json_array_size(scenes));
  gltf->source->nodes = model_allocate(gltf->source, json_array_size(nodes), sizeof(SceneNode));
  if (!gltf->source->nodes) return false;
  const json_t *roots = json_object_get(scene.json, "nodes");
  for (size_t i = 0; i < json_array_size(scene.json ? roots : nodes); i++) {
    GltfItem root = {json_array_get(nodes, i), i};
    if (scene.json && !gltf_find_item(gltf, "nodes", json_array_get(roots, i), &root)) return false;
    if ((scene.json || !gltf->parents[i]) && !append_node(gltf, root, nullptr)) return false;
  }
  return true;
}

bool model_import_gltf(ModelSource *source, const char *path) {
  Gltf gltf = {.source = source};
  const bool succeeded = gltf_open_document(&gltf, path) && link_parents(&gltf) && append_root_nodes(&gltf);
  if (gltf.has_points_or_lines) log_note("%s: points and lines are ignored", source->path);
  if (json_array_size(json_object_get(gltf.root, "animations"))) log_note("%s: animations are ignored", source->path);
  json_decref(gltf.root);
  return succeeded;
}
