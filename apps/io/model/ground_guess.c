/* A sequence of filters removes what is not ground. A filter that would remove every remaining node is skipped. */
#include "io/model/ground_guess.h"

#include "common/enum_names.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

constexpr char GROUND_WORDS[] = "terrain|ground|landscape|land|island|grass|meadow|field|floor|lawn|hill|hills";
constexpr char OTHER_WORDS[] = "water|ocean|sea|lake|river|pond|lava|sky|skybox|skydome|cloud|clouds|fog|collision|"
                               "collider|colonly|convcolonly|ucx|ubx|navmesh|trigger|occluder";

/* An open mesh is horizontal if the mean y of its normals is at least this. */
constexpr double MIN_OPEN_FLATNESS = 0.5;
/* A closed mesh is horizontal if this fraction of its area projects onto its top: 0.25 for a sphere, 0.5 for a slab. */
constexpr double MIN_CLOSED_TOP_FRACTION = 0.24;
/* A node whose height is less than this fraction of its width is a plane. */
constexpr double MAX_PLANE_HEIGHT_FRACTION = 0.005;
/* Land that rises out of a plane of water is this wide, or this fraction of the plane's width. */
constexpr double MIN_ISLAND_WIDTH_M = 20;
constexpr double MIN_ISLAND_WIDTH_FRACTION = 0.2;
/* An object that stands on other ground is closed or narrower than this, and at most half as wide as that ground. */
constexpr double MAX_OPEN_OBJECT_WIDTH_M = 5;
/* Relative to the node with the most. Backdrops and colliders have fewer triangles. */
constexpr double MIN_GROUND_TRIANGLE_FRACTION = 0.1;
/* Each node is compared with this many of the widest, so that the time is linear in the number of nodes. */
constexpr uint32_t MAX_COMPARED_NODES = 64;

/* The nodes that remain before a filter. */
typedef struct Candidates {
  const ModelNode *widest[MAX_COMPARED_NODES];
  uint32_t widest_count;
  uint64_t max_triangle_count;
  double scale;
} Candidates;

typedef bool NodeFilter(const Candidates *candidates, const ModelNode *node);

/* Words are separated by anything other than a letter, or by the capital of camel case. `words` is in lower case. */
static bool contains_word(const char *name, const char *words) {
  char word[16];
  size_t length = 0;
  for (const unsigned char *character = (const unsigned char *)name;; character++) {
    if (length && (!isalpha(*character) || (isupper(*character) && islower(character[-1])))) {
      word[length] = '\0';
      if (find_enum_index(words, word) >= 0) return true;
      length = 0;
    }
    if (!*character) return false;
    if (isalpha(*character) && length + 1 < sizeof word) word[length++] = (char)tolower(*character);
  }
}

static double get_width(const ModelNode *node) {
  return fmaxf(node->bounds_max[0] - node->bounds_min[0], node->bounds_max[2] - node->bounds_min[2]);
}

static bool is_open_and_horizontal(const ModelNode *node) {
  return fabs(model_node_get_mean_normal(node, 1)) >= MIN_OPEN_FLATNESS;
}

static bool is_plane(const ModelNode *node) {
  return node->bounds_max[1] - node->bounds_min[1] <= MAX_PLANE_HEIGHT_FRACTION * get_width(node);
}

static bool do_bounds_overlap(const ModelNode *a, const ModelNode *b, double margin) {
  for (int axis = 0; axis < 3; axis++)
    if (a->bounds_min[axis] > b->bounds_max[axis] + margin || b->bounds_min[axis] > a->bounds_max[axis] + margin)
      return false;
  return true;
}

static bool is_finest_lod(const Candidates *, const ModelNode *node) { return node->lod <= 0; }

/* A node that is named as ground is not judged by its ancestors or its materials. */
static bool has_plausible_name(const Candidates *, const ModelNode *node) {
  const char *name = node->node->name;
  if (contains_word(name, GROUND_WORDS)) return !contains_word(name, "collision|collider|colonly|ucx|water");
  if (contains_word(name, OTHER_WORDS)) return false;
  for (const SceneNode *ancestor = node->node->parent; ancestor; ancestor = ancestor->parent)
    if (contains_word(ancestor->name, OTHER_WORDS) && !contains_word(ancestor->name, GROUND_WORDS)) return false;
  for (uint32_t i = 0; i < node->node->mesh.primitive_count; i++)
    if (!contains_word(node->node->mesh.primitives[i].material.name, OTHER_WORDS)) return true;
  return false;
}

static bool is_horizontal(const Candidates *, const ModelNode *node) {
  const bool is_closed =
      hypot(hypot(node->vector_area[0], node->vector_area[2]), node->vector_area[1]) < MIN_OPEN_FLATNESS * node->area;
  return is_open_and_horizontal(node) || (is_closed && node->top_area >= MIN_CLOSED_TOP_FRACTION * node->area);
}

/* Water is a plane with land that extends both above and below it. */
static bool is_not_water(const Candidates *candidates, const ModelNode *node) {
  if (!is_plane(node) || contains_word(node->node->name, GROUND_WORDS)) return true;
  for (uint32_t i = 0; i < candidates->widest_count; i++) {
    const ModelNode *land = candidates->widest[i];
    const double width = get_width(land), margin = 0.02 * (land->bounds_max[1] - land->bounds_min[1]);
    /* Adjacent chunks of ground share only an edge, so the centre of one must be over the other. */
    bool is_concentric = true;
    for (int axis = 0; axis < 3; axis += 2) {
      const float centre = (land->bounds_min[axis] + land->bounds_max[axis]) / 2;
      is_concentric &= centre > node->bounds_min[axis] && centre < node->bounds_max[axis];
    }
    if (is_concentric && !is_plane(land) && land->bounds_min[1] + margin < node->bounds_min[1] &&
        land->bounds_max[1] - margin > node->bounds_max[1] &&
        (width * candidates->scale >= MIN_ISLAND_WIDTH_M || width >= MIN_ISLAND_WIDTH_FRACTION * get_width(node)))
      return false;
  }
  return true;
}

static bool is_not_object(const Candidates *candidates, const ModelNode *node) {
  const double width = get_width(node);
  const bool is_open = is_open_and_horizontal(node);
  if (contains_word(node->node->name, GROUND_WORDS) ||
      (is_open && width * candidates->scale >= MAX_OPEN_OBJECT_WIDTH_M))
    return true;
  for (uint32_t i = 0; i < candidates->widest_count; i++) {
    const ModelNode *ground = candidates->widest[i];
    if (get_width(ground) >= 2 * width && do_bounds_overlap(node, ground, 0.1 * width)) return false;
  }
  return true;
}

static bool is_densely_tessellated(const Candidates *candidates, const ModelNode *node) {
  return (double)node->triangle_count >= MIN_GROUND_TRIANGLE_FRACTION * (double)candidates->max_triangle_count;
}

static Candidates summarize_candidates(const ModelNodes *nodes, const bool *is_ground, double scale) {
  Candidates candidates = {.scale = scale};
  for (uint32_t i = 0; i < nodes->count; i++) {
    if (!is_ground[i]) continue;
    const ModelNode *node = &nodes->items[i];
    if (node->triangle_count > candidates.max_triangle_count) candidates.max_triangle_count = node->triangle_count;
    /* Insertion into the list, which is in descending order of width. */
    for (uint32_t k = 0; k < candidates.widest_count; k++) {
      const ModelNode *displaced = candidates.widest[k];
      if (get_width(node) <= get_width(displaced)) continue;
      candidates.widest[k] = node;
      node = displaced;
    }
    if (candidates.widest_count < MAX_COMPARED_NODES) candidates.widest[candidates.widest_count++] = node;
  }
  return candidates;
}

void model_guess_ground(const ModelNodes *nodes, const bool *is_excluded, double scale, bool *is_ground) {
  static NodeFilter *const filters[] = {is_finest_lod, has_plausible_name,     is_horizontal, is_not_water,
                                        is_not_object, is_densely_tessellated, nullptr};
  for (uint32_t i = 0; i < nodes->count; i++) is_ground[i] = !is_excluded || !is_excluded[i];
  for (NodeFilter *const *filter = filters; *filter; filter++) {
    const Candidates candidates = summarize_candidates(nodes, is_ground, scale);
    bool keeps_any = false;
    for (uint32_t i = 0; !keeps_any && i < nodes->count; i++)
      keeps_any = is_ground[i] && (*filter)(&candidates, &nodes->items[i]);
    for (uint32_t i = 0; keeps_any && i < nodes->count; i++)
      is_ground[i] = is_ground[i] && (*filter)(&candidates, &nodes->items[i]);
  }
}

bool model_is_on_edge(const ModelNode *nodes, uint32_t count) {
  double area = 0, area_along_y = 0, area_along_z = 0;
  for (const ModelNode *node = nodes; node < nodes + count; node++) {
    area += node->area;
    area_along_y += fabs(node->vector_area[1]);
    area_along_z += fabs(node->vector_area[2]);
  }
  return area_along_z > MIN_OPEN_FLATNESS * area && area_along_y < area_along_z / 4;
}
