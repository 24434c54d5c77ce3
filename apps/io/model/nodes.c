/* Selects and measures the nodes of a model. */
#include "io/model/nodes.h"

#include <cglm/cglm.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A small file can instance one large mesh many times. */
constexpr uint32_t MAX_MEASURED_TRIANGLES = 100000000;

/* Returns n if `text` is "_LODn", optionally followed by a suffix that starts with a dot or an underscore, as Blender
 * appends to a duplicate name. Otherwise returns NO_LOD. */
static int parse_lod_suffix(const char *text) {
  if (strncasecmp(text, "_LOD", strlen("_LOD")) != 0) return NO_LOD;
  const char *digits = text + strlen("_LOD");
  const size_t digit_count = strspn(digits, "0123456789");
  return digit_count >= 1 && digit_count <= 2 && strchr("._", digits[digit_count]) ? (int)strtol(digits, nullptr, 10)
                                                                                   : NO_LOD;
}

static int find_lod(const SceneNode *node) {
  for (; node; node = node->parent)
    for (const char *suffix = node->name; *suffix; suffix++)
      if (parse_lod_suffix(suffix) != NO_LOD) return parse_lod_suffix(suffix);
  return NO_LOD;
}

static ModelNode describe_node(const SceneNode *node) {
  ModelNode description = {node, .lod = find_lod(node), .has_uvs = true, .is_double_sided = true};
  for (uint32_t i = 0; i < node->mesh.primitive_count; i++) {
    const ModelPrimitive *primitive = &node->mesh.primitives[i];
    description.vertex_count += (uint64_t)primitive->vertex_count * node->instance_count;
    description.triangle_count += (uint64_t)primitive->triangle_count * node->instance_count;
    description.has_uvs &= primitive->mask_uvs != nullptr;
    description.has_vertex_colours |= primitive->colours != nullptr;
    description.is_double_sided &= primitive->material.is_double_sided;
  }
  return description;
}

static void append_nodes(const SceneNode *first, uint32_t count, ModelNodes *nodes) {
  for (const SceneNode *node = first; node < first + count; node++)
    if (node->mesh.primitive_count) nodes->items[nodes->count++] = describe_node(node);
}

/* Returns whether any node matches `name`. */
static bool append_named_nodes(const ModelSource *source, const char *name, ModelNodes *nodes) {
  const SceneNode *end = source->nodes + source->node_count;
  for (const SceneNode *node = source->nodes; node < end; node++) {
    if (strcmp(node->name, name) != 0) continue;
    append_nodes(node, 1 + node->descendant_count, nodes);
    return true;
  }
  for (const SceneNode *node = source->nodes; node < end; node++) {
    if (strncmp(node->name, name, strlen(name)) != 0 || parse_lod_suffix(node->name + strlen(name)) == NO_LOD) continue;
    append_nodes(node, 1 + node->descendant_count, nodes);
    node += node->descendant_count;
  }
  return nodes->count > 0;
}

bool model_nodes_list(const ModelSource *source, const char *name, ModelNodes *nodes) {
  *nodes = (ModelNodes){calloc(source->node_count + 1, sizeof(ModelNode)), 0};
  if (!nodes->items) return MODEL_FAIL(source, "out of memory");
  if (name && append_named_nodes(source, name, nodes))
    return nodes->count || MODEL_FAIL(source, "%s contains no triangles", name);
  append_nodes(source->nodes, source->node_count, nodes);
  if (!nodes->count) return MODEL_FAIL(source, "the model contains no triangles");
  return !name || MODEL_FAIL(source, "there is no node named \"%s\"; the nodes are %s", name,
                             model_nodes_format_names(nodes->items, nodes->count).text);
}

int model_nodes_find_next_lod(const ModelNodes *nodes, int lod) {
  int next_lod = NO_LOD;
  for (const ModelNode *node = nodes->items; node < nodes->items + nodes->count; node++)
    if (node->lod > lod && (next_lod == NO_LOD || node->lod < next_lod)) next_lod = node->lod;
  return next_lod;
}

static void measure_primitive(const ModelPrimitive *primitive, mat4 model_from_mesh, ModelNode *node) {
  const double signed_half = glm_mat4_det(model_from_mesh) < 0 ? -0.5 : 0.5;
  for (uint32_t i = 0; i < primitive->triangle_count; i++) {
    vec3 vertices[3], face_normal;
    for (int k = 0; k < 3; k++) {
      glm_mat4_mulv3(model_from_mesh, primitive->positions[primitive->triangles[i][k]], 1, vertices[k]);
      glm_vec3_minv(node->bounds_min, vertices[k], node->bounds_min);
      glm_vec3_maxv(node->bounds_max, vertices[k], node->bounds_max);
      if (k > 0) glm_vec3_sub(vertices[k], vertices[0], vertices[k]);
    }
    glm_vec3_cross(vertices[1], vertices[2], face_normal);
    node->area += glm_vec3_norm(face_normal) / 2;
    for (int axis = 0; axis < 3; axis++) node->vector_area[axis] += signed_half * face_normal[axis];
    node->top_area += fmax(signed_half * face_normal[1], 0);
  }
}

static void measure_node(ModelNode *node) {
  glm_vec3_broadcast(INFINITY, node->bounds_min);
  glm_vec3_broadcast(-INFINITY, node->bounds_max);
  for (uint32_t instance_index = 0; instance_index < node->node->instance_count; instance_index++)
    for (uint32_t i = 0; i < node->node->mesh.primitive_count; i++)
      measure_primitive(&node->node->mesh.primitives[i], node->node->model_from_mesh[instance_index], node);
  node->top_area -= fmin(node->vector_area[1], 0);
}

bool model_nodes_measure(const ModelSource *source, ModelNodes *nodes) {
  uint64_t triangle_count = 0;
  for (uint32_t i = 0; i < nodes->count; i++) triangle_count += nodes->items[i].triangle_count;
  if (triangle_count > MAX_MEASURED_TRIANGLES)
    return MODEL_FAIL(source, "the nodes have %" PRIu64 " triangles, which exceeds the limit of %u", triangle_count,
                      MAX_MEASURED_TRIANGLES);
  for (ModelNode *node = nodes->items; node < nodes->items + nodes->count; node++) {
    measure_node(node);
    if (!isfinite(node->area + glm_vec3_distance(node->bounds_min, node->bounds_max)))
      return MODEL_FAIL(source, "node \"%s\" has a vertex that is not finite, or too large", node->node->name);
  }
  return true;
}

ModelNodeNames model_nodes_format_names(const ModelNode *nodes, uint32_t count) {
  ModelNodeNames names = {""};
  const size_t capacity = sizeof names.text - sizeof " and 4294967295 more";
  size_t length = 0;
  uint32_t i = 0;
  for (; i < count && (i == 0 || length + strlen(", ") + strlen(nodes[i].node->name) < capacity); i++) {
    /* Only the first name can be too long, and it is truncated. */
    const int max_name_length = (int)capacity - 1;
    length += (size_t)snprintf(names.text + length, sizeof names.text - length, "%s%.*s", i ? ", " : "",
                               max_name_length, nodes[i].node->name);
  }
  if (i < count) (void)snprintf(names.text + length, sizeof names.text - length, " and %u more", count - i);
  return names;
}
