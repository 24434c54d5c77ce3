#include "cli/commands/info_model.h"

#include "io/log.h"
#include "io/model/ground_guess.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Replaces control characters, which a terminal would interpret, with spaces. */
static void print_name(const char *name) {
  for (; *name; name++) (void)putchar((unsigned char)*name < ' ' ? ' ' : *name);
  (void)putchar('\n');
}

/* A name in an OBJ or FBX file may be in a legacy encoding, whose other bytes become question marks. */
static json_t *create_name_json(const char *name) {
  json_t *text = json_string(name);
  if (text) return text;
  char *ascii_name = strdup(name);
  for (char *character = ascii_name; character && *character; character++)
    if ((unsigned char)*character > 127) *character = '?';
  text = json_string(ascii_name);
  free(ascii_name);
  return text;
}

static bool print_nodes_json(const ModelNodes *nodes, const bool *is_ground) {
  json_t *nodes_json = json_array();
  for (uint32_t i = 0; i < nodes->count; i++) {
    const ModelNode *node = &nodes->items[i];
    const float *min = node->bounds_min, *max = node->bounds_max;
    (void)json_array_append_new(nodes_json, json_pack("{s:o?, s:I, s:[fff], s:[fff], s:b, s:b, s:b}", "name",
                                                      create_name_json(node->node->name), "triangles",
                                                      (json_int_t)node->triangle_count, "min", min[0], min[1], min[2],
                                                      "max", max[0], max[1], max[2], "uvs", node->has_uvs, "colours",
                                                      node->has_vertex_colours, "grows", is_ground[i]));
  }
  return print_json(json_pack("{s:o}", "nodes", nodes_json));
}

static bool print_nodes_text(const ModelNodes *nodes, const bool *is_ground) {
  printf("triangles  %-26s %-4s %-8s %-6s node\n", "size (x, y, z)", "uvs", "colours", "grows");
  for (uint32_t i = 0; i < nodes->count; i++) {
    const ModelNode *node = &nodes->items[i];
    char size[64];
    (void)snprintf(size, sizeof size, "%.4g x %.4g x %.4g", node->bounds_max[0] - node->bounds_min[0],
                   node->bounds_max[1] - node->bounds_min[1], node->bounds_max[2] - node->bounds_min[2]);
    printf("%9llu  %-26s %-4s %-8s %-6s ", (unsigned long long)node->triangle_count, size, node->has_uvs ? "yes" : "-",
           node->has_vertex_colours ? "yes" : "-", is_ground[i] ? "yes" : "-");
    print_name(node->node->name);
  }
  return true;
}

static bool print_nodes(const ModelNodes *nodes, bool prints_json) {
  bool *is_ground = calloc(nodes->count, sizeof *is_ground);
  if (!is_ground) return FAIL_OUT_OF_MEMORY();
  model_guess_ground(nodes, nullptr, 1, is_ground);
  const bool succeeded = (prints_json ? print_nodes_json : print_nodes_text)(nodes, is_ground);
  free(is_ground);
  return succeeded;
}

bool print_model_info(const ModelOptions *options, bool prints_json) {
  SwardMessage error;
  ModelSource source = {.path = options->path, .up_axis = options->up_axis, .error = &error};
  ModelNodes nodes = {0};
  const bool is_loaded =
      model_source_open(&source) && model_nodes_list(&source, nullptr, &nodes) && model_nodes_measure(&source, &nodes);
  if (is_loaded && options->up_axis == UP_AXIS_OF_FILE && model_is_on_edge(nodes.items, nodes.count))
    log_note("%s stands on edge; add --up z if its up axis is z", options->path);
  const bool succeeded = is_loaded ? print_nodes(&nodes, prints_json) : FAIL("%s", error.text);
  free(nodes.items);
  model_source_close(&source);
  return succeeded;
}
