/* The rules for reading a look file, applied to the nodes that a JSON parser supplies. */
#include "core/base/allocator.h"
#include "core/base/error.h"
#include "core/base/math.h"
#include "core/look/look.h"

#include <stdio.h>
#include <string.h>

constexpr size_t PATH_CAPACITY = 160;

typedef struct Reader {
  SwParams *params;
  const SwardLookNode *end; /* one past the last node */
  SwardMessage *error;
  char path[PATH_CAPACITY + 1]; /* of the node being read, with one spare byte for the dot that follows a group */
  size_t layer_prefix_length;   /* of the "layers.N." at the start of `path`, or 0 outside a layer */
} Reader;

/* Returns the first child of `parent` after the node `previous`, or null. Pass `parent` itself for its first child. */
static const SwardLookNode *find_next_child(const SwardLookNode *parent, const SwardLookNode *previous,
                                            const SwardLookNode *end) {
  for (const SwardLookNode *node = previous + 1; node < end && node->depth > parent->depth; node++) {
    if (node->depth == parent->depth + 1) return node;
  }
  return nullptr;
}

static bool has_key(const SwardLookNode *node, const char *key) {
  return node->key && node->key_length == strlen(key) && memcmp(node->key, key, node->key_length) == 0;
}

/* Returns null if `object` is not an object or has no such member. */
static const SwardLookNode *find_member(const Reader *reader, const SwardLookNode *object, const char *key) {
  if (object->type != SWARD_LOOK_NODE_OBJECT) return nullptr;
  for (const SwardLookNode *member = object; (member = find_next_child(object, member, reader->end));) {
    if (has_key(member, key)) return member;
  }
  return nullptr;
}

/* A JSON value that no parameter accepts becomes zero numbers, so that validation reports the expected type. */
static SwardValue convert_to_value(const SwardLookNode *node, const SwardLookNode *end) {
  if (node->type == SWARD_LOOK_NODE_STRING) return (SwardValue){.kind = SWARD_VALUE_TEXT, .text = node->string};
  if (node->type == SWARD_LOOK_NODE_BOOL)
    return (SwardValue){.kind = SWARD_VALUE_BOOL, .count = 1, .numbers = {node->number}};
  if (node->type == SWARD_LOOK_NODE_NUMBER)
    return (SwardValue){.kind = SWARD_VALUE_NUMBERS, .count = 1, .numbers = {node->number}};
  SwardValue value = {.kind = SWARD_VALUE_NUMBERS};
  if (node->type != SWARD_LOOK_NODE_ARRAY) return value;
  for (const SwardLookNode *element = node; (element = find_next_child(node, element, end)); value.count++) {
    if (element->type != SWARD_LOOK_NODE_NUMBER) return (SwardValue){.kind = SWARD_VALUE_NUMBERS};
    if (value.count < SW_COUNT(value.numbers)) value.numbers[value.count] = element->number;
  }
  return value;
}

static SwardResult read_value(const Reader *reader, const char *path, const SwardLookNode *node) {
  const SwardValue value = convert_to_value(node, reader->end);
  return sw_set_param(reader->params, path, &value, reader->error);
}

/* Returns whether `name`, without any "layers.N.", is a group of parameters such as "wind". */
static bool is_group_name(const char *name) {
  const size_t length = strlen(name);
  const SwardParam *param;
  for (uint32_t i = 0; (param = sward_param(i)); i++) {
    if (strncmp(param->name, name, length) == 0 && param->name[length] == '.') return true;
  }
  return false;
}

/* Replaces everything after the first `prefix_length` bytes of the path with the key of `member`. */
static SwardResult append_key(Reader *reader, size_t prefix_length, const SwardLookNode *member) {
  char *path = reader->path;
  const size_t max_length = PATH_CAPACITY - prefix_length, key_length = member->key ? member->key_length : 0;
  const size_t copied_length = key_length < max_length ? key_length : max_length;
  if (copied_length > 0) memcpy(path + prefix_length, member->key, copied_length);
  /* Control characters are in no parameter's name, and would break the one-line error message. */
  for (size_t i = prefix_length; i < prefix_length + copied_length; i++) {
    if ((unsigned char)path[i] < ' ') path[i] = '?';
  }
  path[prefix_length + copied_length] = '\0';
  if (key_length >= max_length)
    return sw_set_error(reader->error, SWARD_ERROR_NAME, "%.60s...: the path is longer than any parameter's", path);
  if (strchr(path + prefix_length, '.'))
    return sw_set_error(reader->error, SWARD_ERROR_NAME,
                        "%s: a key must not contain dots; write the path as nested objects", path);
  return SWARD_OK;
}

/* Reads every member of `object` except `skipped`. The path's first `prefix_length` bytes name the object. */
static SwardResult read_members(Reader *reader, const SwardLookNode *object, size_t prefix_length,
                                const SwardLookNode *skipped) {
  char *path = reader->path;
  for (const SwardLookNode *member = object; (member = find_next_child(object, member, reader->end));) {
    if (member == skipped) continue;
    SwardResult result = append_key(reader, prefix_length, member);
    if (result) return result;
    const bool is_object = member->type == SWARD_LOOK_NODE_OBJECT;
    if (is_object && member->depth >= SWARD_LOOK_MAX_DEPTH)
      return sw_set_error(reader->error, SWARD_ERROR_LIMIT, "%s: objects are nested more than %d deep", path,
                          SWARD_LOOK_MAX_DEPTH);
    /* An empty object is valid only as a group; under any other key it is reported as a value. */
    if (is_object &&
        (find_next_child(member, member, reader->end) || is_group_name(path + reader->layer_prefix_length))) {
      const size_t length = strlen(path);
      path[length] = '.';
      result = read_members(reader, member, length + 1, nullptr);
    } else {
      result = read_value(reader, path, member);
    }
    if (result) return result;
  }
  return SWARD_OK;
}

/* Appends a layer. "form" is read first, because it determines the layer's parameters and their defaults. */
static SwardResult read_layer(Reader *reader, const SwardLookNode *layer) {
  const uint32_t index = reader->params->layer_count;
  const SwardLookNode *form = find_member(reader, layer, "form");
  if (!form)
    return sw_set_error(reader->error, SWARD_ERROR_FORMAT, "layers.%u: a layer must be an object with a \"form\"",
                        index);
  const int length = snprintf(reader->path, sizeof reader->path, "layers.%u.form", index);
  reader->layer_prefix_length = (size_t)length - strlen("form");
  const SwardResult result = read_value(reader, reader->path, form);
  return result ? result : read_members(reader, layer, reader->layer_prefix_length, form);
}

static SwardResult read_layers(Reader *reader, const SwardLookNode *layers) {
  if (layers->type != SWARD_LOOK_NODE_ARRAY)
    return sw_set_error(reader->error, SWARD_ERROR_TYPE, "layers must be an array, in [ and ]");
  for (const SwardLookNode *layer = layers; (layer = find_next_child(layers, layer, reader->end));) {
    const SwardResult result = read_layer(reader, layer);
    if (result) return result;
  }
  reader->layer_prefix_length = 0;
  return SWARD_OK;
}

/* Appends the layers of the default look. */
static SwardResult read_default_layers(SwParams *params, SwardMessage *error) {
  uint32_t node_count;
  const SwardLookNode *root = sw_get_default_look_nodes(&node_count);
  Reader reader = {.params = params, .end = root + node_count, .error = error};
  const SwardLookNode *layers = find_member(&reader, root, "layers");
  return layers ? read_layers(&reader, layers) : SWARD_OK;
}

SwardResult sw_read_look_nodes(SwParams *params, const SwardLookNode *nodes, uint32_t node_count, SwardMessage *error) {
  const SwardLookNode *root = nodes;
  if (root->type != SWARD_LOOK_NODE_OBJECT)
    return sw_set_error(error, SWARD_ERROR_FORMAT, "a look must be a JSON object, in { and }");
  sw_reset_params(params);
  Reader reader = {.params = params, .end = nodes + node_count, .error = error};
  /* The version is checked first, so that a file of a later version is not reported for its unknown keys. */
  const SwardLookNode *version = find_member(&reader, root, "version"), *layers = find_member(&reader, root, "layers");
  SwardResult result = version ? read_value(&reader, "version", version) : SWARD_OK;
  if (!result) result = layers ? read_layers(&reader, layers) : read_default_layers(params, error);
  return result ? result : read_members(&reader, root, 0, layers);
}

static SwardResult validate_nodes(SwardLook *look, const char *function, const SwardLookNode *nodes,
                                  uint32_t node_count) {
  if (!look || !nodes) return sw_report_null_look_argument(look, function, "nodes");
  if (node_count == 0)
    return sw_set_error(&look->error, SWARD_ERROR_RANGE, "%s: node_count must be > 0, got 0", function);
  return SWARD_OK;
}

SwardResult sward_look_read_nodes(SwardLook *look, const SwardLookNode *nodes, uint32_t node_count) {
  SwardResult result = validate_nodes(look, __func__, nodes, node_count);
  if (result) return result;
  SwParams *pending = sw_allocate(&look->allocator, sizeof *pending);
  if (!pending) return sw_set_error(&look->error, SWARD_ERROR_MEMORY, "%s: out of memory", __func__);
  result = sw_read_look_nodes(pending, nodes, node_count, &look->error);
  if (!result) look->params = *pending;
  sw_release(&look->allocator, pending);
  return result;
}

SwardResult sward_look_set_nodes(SwardLook *look, const char *path, const SwardLookNode *nodes, uint32_t node_count) {
  if (!path) return sw_report_null_look_argument(look, __func__, "path");
  const SwardResult result = validate_nodes(look, __func__, nodes, node_count);
  if (result) return result;
  const SwardValue value = convert_to_value(nodes, nodes + node_count);
  return sw_set_param(&look->params, path, &value, &look->error);
}
