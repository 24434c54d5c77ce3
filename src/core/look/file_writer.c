/* The rules for writing a look file: its keys, their order and their nesting, as nodes for a JSON writer. */
#include "core/look/look.h"

#include <string.h>

typedef struct Writer {
  SwardLookNode *nodes;
  uint32_t capacity;
  uint32_t node_count; /* keeps counting past `capacity` */
} Writer;

static void append_node(Writer *writer, SwardLookNode node) {
  if (writer->node_count < writer->capacity) writer->nodes[writer->node_count] = node;
  writer->node_count++;
}

/* Returns a node whose key is `name` up to its first dot. */
static SwardLookNode make_member(SwardLookNodeType type, const char *name, uint32_t depth) {
  return (SwardLookNode){.type = type, .key = name, .key_length = (uint32_t)strcspn(name, "."), .depth = depth};
}

static void append_value(Writer *writer, const char *key, SwardValue value, uint32_t depth) {
  const bool is_string = value.kind == SWARD_VALUE_TEXT;
  if (is_string || value.count == 1) {
    SwardLookNode node = make_member(is_string ? SWARD_LOOK_NODE_STRING : SWARD_LOOK_NODE_NUMBER, key, depth);
    node.string = value.text;
    node.number = value.numbers[0];
    append_node(writer, node);
    return;
  }
  append_node(writer, make_member(SWARD_LOOK_NODE_ARRAY, key, depth));
  for (uint32_t i = 0; i < value.count; i++)
    append_node(writer,
                (SwardLookNode){.type = SWARD_LOOK_NODE_NUMBER, .number = value.numbers[i], .depth = depth + 1});
}

/* Appends, in the table's order, the parameters of a layer whose form has the bit `form_mask`, or with 0 those of the
 * whole look. `owner` is the struct that holds them. */
static void append_params(Writer *writer, const void *owner, uint32_t form_mask, uint32_t depth) {
  const char *previous_name = "";
  const SwParamRow *row;
  for (uint32_t i = 0; (row = sw_get_param_row(i)); i++) {
    if (form_mask ? !(row->info.forms & form_mask) : row->info.forms != 0) continue;
    const char *name = row->info.name, *dot = strchr(name, '.');
    const bool starts_group = dot && strncmp(name, previous_name, (size_t)(dot + 1 - name)) != 0;
    if (starts_group) append_node(writer, make_member(SWARD_LOOK_NODE_OBJECT, name, depth));
    append_value(writer, dot ? dot + 1 : name, sw_read_param(row, owner), dot ? depth + 1 : depth);
    previous_name = name;
  }
}

uint32_t sward_look_write_nodes(const SwardLook *look, SwardLookNode *nodes, uint32_t capacity) {
  if (!look) return 0;
  const SwParams *params = &look->params;
  Writer writer = {.nodes = nodes, .capacity = nodes ? capacity : 0};
  append_node(&writer, (SwardLookNode){.type = SWARD_LOOK_NODE_OBJECT});
  append_value(&writer, "version", (SwardValue){.count = 1, .numbers = {SWARD_LOOK_VERSION}}, 1);
  append_params(&writer, params, 0, 1);
  append_node(&writer, make_member(SWARD_LOOK_NODE_ARRAY, "layers", 1));
  for (uint32_t i = 0; i < params->layer_count; i++) {
    append_node(&writer, (SwardLookNode){.type = SWARD_LOOK_NODE_OBJECT, .depth = 2});
    append_params(&writer, &params->layers[i], 1u << params->layers[i].form.index, 3);
  }
  return writer.node_count;
}
