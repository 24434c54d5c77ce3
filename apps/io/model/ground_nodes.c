#include "io/model/ground_nodes.h"

#include "io/log.h"
#include "io/model/ground_guess.h"

#include <cglm/cglm.h>
#include <stdlib.h>

/* From this value of --align, plants also grow on walls and ceilings. */
constexpr double MIN_WALL_ALIGN = 0.5;
constexpr double MAX_CEILING_NORMAL_Y = -0.5;

static bool needs_level_ground(const ModelOptions *options) {
  return !options->radial && options->align < MIN_WALL_ALIGN;
}

/* Flags the finest LOD of each of `names`. */
static bool flag_named_nodes(const ModelSource *source, const ModelNodes *all_nodes, const StringList *names,
                             bool *flags) {
  for (int name_index = 0; name_index < names->count; name_index++) {
    ModelNodes named_nodes;
    const bool succeeded = model_nodes_list(source, names->items[name_index], &named_nodes);
    const int finest_lod = model_nodes_find_next_lod(&named_nodes, NO_LOD);
    /* Both lists are in depth-first order. */
    for (uint32_t i = 0, next = 0; succeeded && i < all_nodes->count && next < named_nodes.count; i++) {
      if (all_nodes->items[i].node != named_nodes.items[next].node) continue;
      flags[i] |= all_nodes->items[i].lod <= finest_lod;
      next++;
    }
    free(named_nodes.items);
    if (!succeeded) return false;
  }
  return true;
}

static bool partition_nodes(const ModelSource *source, const ModelOptions *options, const ModelNodes *all_nodes,
                            bool *has_grass, GroundNodes *nodes) {
  bool *is_scenery = has_grass + all_nodes->count;
  if (!flag_named_nodes(source, all_nodes, &options->nodes, has_grass) ||
      !flag_named_nodes(source, all_nodes, &options->scenery, is_scenery))
    return false;
  if (!options->nodes.count) model_guess_ground(all_nodes, is_scenery, options->scale, has_grass);
  for (uint32_t i = 0; i < all_nodes->count; i++)
    if (has_grass[i] && !is_scenery[i]) nodes->items[nodes->count++] = all_nodes->items[i];
  nodes->grass_count = nodes->count;
  for (uint32_t i = 0; i < all_nodes->count; i++)
    if (is_scenery[i]) nodes->items[nodes->count++] = all_nodes->items[i];
  if (!nodes->grass_count) return MODEL_FAIL(source, "--scenery leaves no node for the grass");
  if (!options->nodes.count)
    log_note("grass grows on %s%s", model_nodes_format_names(nodes->items, nodes->grass_count).text,
             nodes->count < all_nodes->count ? "; `sward info` lists the other nodes, for --node and --scenery" : "");
  return true;
}

static bool validate_orientation(const ModelSource *source, const ModelOptions *options, const ModelNodes *all_nodes,
                                 const GroundNodes *nodes) {
  if (!needs_level_ground(options) || options->up_axis == UP_AXIS_Y) return true;
  bool is_on_edge = true;
  for (uint32_t i = 0; i < nodes->grass_count; i++) is_on_edge &= model_is_on_edge(&nodes->items[i], 1);
  /* In a z-up level the guess selects the walls, which are not on edge. */
  if (!is_on_edge && options->up_axis == UP_AXIS_OF_FILE && model_is_on_edge(all_nodes->items, all_nodes->count))
    log_note("most of %s stands on edge; add --up z if its up axis is z", source->path);
  if (!is_on_edge) return true;
  return options->up_axis == UP_AXIS_Z
             ? MODEL_FAIL(source, "with --up z the model stands on edge, and so covers no ground; try --up y")
             : MODEL_FAIL(source, "the model stands on edge, and so covers no ground; add --up z if its up axis is z");
}

static bool validate_attributes(const ModelSource *source, const ModelOptions *options, const GroundNodes *nodes) {
  bool has_map = false, has_vertex_colours = false;
  for (int i = 0; i < TERRAIN_MAP_COUNT; i++) has_map |= options->maps.paths[i] != nullptr;
  for (const ModelNode *node = nodes->items; node < nodes->items + nodes->grass_count; node++) {
    if (has_map && !node->has_uvs)
      return MODEL_FAIL(source, "node \"%s\" has no UVs, which --mask, --colour, --splat and --winter require",
                        node->node->name);
    has_vertex_colours |= node->has_vertex_colours;
  }
  return has_vertex_colours || options->vertex_mask_channel == NO_CHANNEL ||
         MODEL_FAIL(source, "the grass nodes have no vertex colours, which --vertex-mask requires");
}

bool ground_nodes_select(const ModelSource *source, const ModelOptions *options, GroundNodes *out_nodes) {
  *out_nodes = (GroundNodes){.items = calloc(source->node_count + 1, sizeof(ModelNode))};
  bool *flags = calloc(source->node_count + 1, 2 * sizeof *flags);
  ModelNodes all_nodes = {};
  const bool succeeded = ((out_nodes->items && flags) || MODEL_FAIL(source, "out of memory")) &&
                         model_nodes_list(source, nullptr, &all_nodes) && model_nodes_measure(source, &all_nodes) &&
                         partition_nodes(source, options, &all_nodes, flags, out_nodes) &&
                         validate_orientation(source, options, &all_nodes, out_nodes) &&
                         validate_attributes(source, options, out_nodes);
  free(all_nodes.items);
  free(flags);
  return succeeded;
}

static bool is_facing_down(const ModelNode *node) {
  return model_node_get_mean_normal(node, 1) <= MAX_CEILING_NORMAL_Y;
}

static void turn_over(const ModelNode *node, uint32_t (*triangles)[3], vec3 *normals) {
  for (uint64_t i = 0; i < node->triangle_count; i++) {
    const uint32_t first_index = triangles[i][0];
    triangles[i][0] = triangles[i][2];
    triangles[i][2] = first_index;
  }
  /* An exporter may have reversed only the winding, and left the normals pointing up. */
  double normal_y_sum = 0;
  for (uint64_t i = 0; i < node->vertex_count; i++) normal_y_sum += normals[i][1];
  for (uint64_t i = 0; normal_y_sum < 0 && i < node->vertex_count; i++) glm_vec3_negate(normals[i]);
}

void ground_nodes_face_up(const GroundNodes *nodes, const ModelOptions *options, MergedModel *model) {
  if (!needs_level_ground(options)) return;
  uint64_t first_triangle = 0, first_vertex = 0;
  bool has_noted = false;
  for (const ModelNode *node = nodes->items; node < nodes->items + nodes->grass_count; node++) {
    if (is_facing_down(node)) {
      turn_over(node, model->triangles + first_triangle, model->vertices.normals + first_vertex);
      if (!node->is_double_sided && !has_noted)
        log_note("node \"%s\" faces down, so it is turned over; with --align 1 plants hang from it", node->node->name);
      has_noted |= !node->is_double_sided;
    }
    first_triangle += node->triangle_count;
    first_vertex += node->vertex_count;
  }
}
