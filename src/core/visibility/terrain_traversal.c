/* Traverses a layer's quadtree from near to far. A node is split until 32 x 32 candidates cover its drawn ranks. */
#include "core/visibility/terrain_traversal.h"

#include "core/terrain/clipmap_query.h"
#include "core/visibility/density_bounds.h"

/* A node inherits its parent's bounds on the ground and on the density. They are refined at the first node of at most
 * REFINE_TEXELS clipmap texels, and again just above the tiles, unless they were already computed for at most
 * FINAL_BOUNDS_TEXELS. */
static constexpr float REFINE_TEXELS = 48;
static constexpr float FINAL_BOUNDS_TEXELS = 20;

/* The instances of a layer with at least this spacing are estimated on a grid of this many squares in each tile. */
static constexpr float SPARSE_SPACING_M = 0.25f;
static constexpr int ESTIMATE_GRID_SIZE = 4;

typedef struct Node {
  int64_t x, z; /* in tiles of its level */
  uint32_t level;
  SwHeightBounds bounds;
  float max_density;        /* from sw_get_max_density() */
  float bounds_size_texels; /* the size of the node that `bounds` was computed for; 0 once they are final */
  bool is_inside_frustum;
} Node;

/* A square of ground, relative to the eye. */
typedef struct Square {
  float min[2], size_m;
  float min_distance_m, max_distance_m; /* from the clipmap's centre */
  float eye_distance_m;                 /* the least horizontal distance */
} Square;

static float get_distance_to_interval(float min, float max, float value) {
  return sw_max(sw_max(min - value, value - max), 0);
}
static float get_length(float x, float y) { return sqrtf(x * x + y * y); }

static inline Square make_square(const SwTraversal *traversal, float x, float z, float size_m) {
  const float *centre = traversal->query->frame->terrain_clipmap.centre;
  return (Square){.min = {x, z},
                  .size_m = size_m,
                  .min_distance_m = get_length(get_distance_to_interval(x, x + size_m, centre[0]),
                                               get_distance_to_interval(z, z + size_m, centre[1])),
                  .max_distance_m = get_length(sw_max(centre[0] - x, x + size_m - centre[0]),
                                               sw_max(centre[1] - z, z + size_m - centre[1])),
                  .eye_distance_m = get_length(get_distance_to_interval(x, x + size_m, 0),
                                               get_distance_to_interval(z, z + size_m, 0))};
}

static Square get_node_square(const SwTraversal *traversal, Node node) {
  const SwardPoint eye = traversal->query->eye;
  const double size_m = (double)traversal->layer->spacing_m * (SWARD_TILE_NODES << node.level);
  return make_square(traversal, (float)((double)node.x * size_m - eye.x), (float)((double)node.z * size_m - eye.z),
                     (float)size_m);
}

/* Bit 0 of `child_index` selects the half along x, and bit 1 the half along z. */
static inline Node get_child(Node node, uint32_t child_index) {
  node.x = node.x * 2 + (child_index & 1u);
  node.z = node.z * 2 + (child_index >> 1u);
  node.level--;
  return node;
}

static SwFrustumTest test_square(const SwTraversal *traversal, const Square *square, SwHeightBounds bounds) {
  const float eye_altitude_m = traversal->query->frame->camera.altitude_m;
  const float min_y = bounds.min_m - eye_altitude_m, max_y = bounds.max_m - eye_altitude_m,
              half_size = square->size_m / 2;
  return sw_test_root_box(traversal,
                          (float[]){square->min[0] + half_size, (min_y + max_y) / 2, square->min[1] + half_size},
                          (float[]){half_size, (max_y - min_y) / 2, half_size},
                          square->eye_distance_m + 3 * half_size + sw_max(-min_y, max_y));
}

/* Returns the maximum of slope times offset along `axis`, for offsets from `min_offset` to `max_offset`. */
static inline float get_max_ascent(const SwHeightBounds *bounds, int axis, float min_offset, float max_offset) {
  const float max_slope = bounds->max_slopes[axis], min_slope = -bounds->max_slopes[axis + 2];
  return sw_max(sw_max(max_slope * min_offset, max_slope * max_offset),
                sw_max(min_slope * min_offset, min_slope * max_offset));
}

static inline SwViewBounds get_view_bounds(const SwTraversal *traversal, const Square *square, SwHeightBounds bounds) {
  const SwardMainCamera *camera = &traversal->query->frame->camera;
  const float min_y = bounds.min_m - camera->altitude_m, max_y = bounds.max_m - camera->altitude_m;
  const float range_m = get_length(square->eye_distance_m, get_distance_to_interval(min_y, max_y, 0));
  /* The eye's height above the ground's tangent plane and above the horizontal. An orthographic eye is at a range of 1.
   */
  const bool is_orthographic = camera->pixel_slope == 0;
  const float above_horizontal = is_orthographic ? fabsf(camera->to_camera[1]) : sw_max(-min_y, max_y);
  float above_ground = is_orthographic ? camera->to_camera[1] : -min_y;
  for (int axis = 0; axis < 2; axis++) {
    const float min_offset = is_orthographic ? -camera->to_camera[2 * axis] : square->min[axis];
    above_ground +=
        get_max_ascent(&bounds, axis, min_offset, is_orthographic ? min_offset : min_offset + square->size_m);
  }
  const float inverse_range = is_orthographic ? 1 : 1 / sw_max(range_m, 1e-4f);
  const float sin_elevation =
      sward_get_sin_view_elevation(above_ground * inverse_range, above_horizontal * inverse_range);
  return (SwViewBounds){range_m, sw_min(sin_elevation, 1), square->min_distance_m, square->max_distance_m};
}

static inline float get_square_max_rank(const SwTraversal *traversal, const Square *square, const Node *node) {
  return node->max_density * sw_get_max_rank(traversal, get_view_bounds(traversal, square, node->bounds));
}

/* Returns the child index of the quadrant that is nearest to the view's camera. */
static uint32_t get_nearest_quadrant(const SwTraversal *traversal, const Square *square) {
  const SwFrustum *frustum = traversal->query->frusta;
  if (sw_is_orthographic(frustum)) return (frustum->forward[0] < 0 ? 1u : 0) | (frustum->forward[2] < 0 ? 2u : 0);
  return (frustum->position[0] > square->min[0] + square->size_m / 2 ? 1u : 0) |
         (frustum->position[2] > square->min[1] + square->size_m / 2 ? 2u : 0);
}

static inline void estimate_square(SwTraversal *traversal, const Node *node, const Square *square, float max_rank) {
  const float spacing_m = traversal->layer->spacing_m;
  sw_add_to_estimate(traversal, max_rank * square->size_m * square->size_m / (spacing_m * spacing_m),
                     sw_needs_lod_estimates(traversal) ? get_view_bounds(traversal, square, node->bounds)
                                                       : (SwViewBounds){});
}

/* A sparse layer's tiles are so large that much of each is beyond the draw distance or outside the frustum. */
static void estimate_subdivided(SwTraversal *traversal, const Node *node, const Square *square) {
  const float size_m = square->size_m / ESTIMATE_GRID_SIZE;
  for (int i = 0; i < ESTIMATE_GRID_SIZE * ESTIMATE_GRID_SIZE; i++) {
    const int column = i % ESTIMATE_GRID_SIZE, row = i / ESTIMATE_GRID_SIZE;
    const Square part =
        make_square(traversal, square->min[0] + (float)column * size_m, square->min[1] + (float)row * size_m, size_m);
    if (part.min_distance_m >= traversal->draw_distance_m) continue;
    if (node->is_inside_frustum || test_square(traversal, &part, node->bounds) != SW_OUTSIDE)
      estimate_square(traversal, node, &part, get_square_max_rank(traversal, &part, node));
  }
}

static inline void emit_tile(SwTraversal *traversal, const Node *node, const Square *square, float max_rank) {
  const uint32_t size_cells = SWARD_TILE_NODES << node->level;
  sw_append_tile(traversal, (SwardTile){.origin = {((uint32_t)node->x * size_cells + SW_CELL_BIAS) >> node->level,
                                                   ((uint32_t)node->z * size_cells + SW_CELL_BIAS) >> node->level},
                                        .level = node->level,
                                        .layer_index = traversal->layer_index,
                                        .flip_bits = get_nearest_quadrant(traversal, square),
                                        .max_rank = max_rank});
  if (traversal->layer->spacing_m >= SPARSE_SPACING_M && square->size_m >= square->eye_distance_m / 4)
    estimate_subdivided(traversal, node, square);
  else
    estimate_square(traversal, node, square, max_rank);
}

/* Emits the four children of `node` as tiles. Most tiles come from here, so each step has its own loop, which
 * vectorises. */
static void emit_child_tiles(SwTraversal *traversal, Node node, const Square *square, uint32_t nearest_quadrant) {
  const float half_size = square->size_m / 2;
  Square quadrants[4];
  float max_ranks[4];
  for (uint32_t i = 0; i < 4; i++)
    quadrants[i] = make_square(traversal, square->min[0] + (float)(i & 1u) * half_size,
                               square->min[1] + (float)(i >> 1u) * half_size, half_size);
  for (uint32_t i = 0; i < 4; i++) max_ranks[i] = get_square_max_rank(traversal, &quadrants[i], &node);
  for (uint32_t order = 0; order < 4; order++) {
    const uint32_t i = order ^ nearest_quadrant;
    if (max_ranks[i] <= 0) continue;
    if (!node.is_inside_frustum && test_square(traversal, &quadrants[i], node.bounds) == SW_OUTSIDE) continue;
    const Node child = get_child(node, i);
    emit_tile(traversal, &child, &quadrants[i], max_ranks[i]);
  }
}

/* Replaces the inherited bounds with the node's own if it has the right size, and returns whether it did. */
static bool refine_bounds(const SwTraversal *traversal, Node *node, const Square *square, float max_rank) {
  const SwTileQuery *query = traversal->query;
  const float texel_m = (float)query->terrain->grid.step_m[0] *
                        (float)(1u << sw_get_finest_level(query->terrain, square->min_distance_m));
  const float size_texels = square->size_m / texel_m;
  const bool is_last_split = node->level == 0 || sw_level_contains_rank(node->level - 1, max_rank);
  if (!is_last_split && !(size_texels <= REFINE_TEXELS && node->bounds_size_texels > REFINE_TEXELS)) return false;
  const double x_m = query->eye.x + square->min[0], z_m = query->eye.z + square->min[1];
  const SwardRect area = {x_m, z_m, x_m + square->size_m, z_m + square->size_m};
  node->bounds = sw_get_height_bounds(query->terrain, area, square->min_distance_m, square->max_distance_m);
  node->max_density = sw_get_max_density(query, &traversal->layer->params.rules, &node->bounds, area);
  node->bounds_size_texels = is_last_split || size_texels <= FINAL_BOUNDS_TEXELS ? 0 : size_texels;
  return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most SWARD_TOP_LEVEL. */
static void visit_node(SwTraversal *traversal, Node node) {
  const Square square = get_node_square(traversal, node);
  if (traversal->has_overflowed || square.min_distance_m >= traversal->draw_distance_m || node.max_density <= 0) return;
  SwFrustumTest visibility = node.is_inside_frustum ? SW_INSIDE : test_square(traversal, &square, node.bounds);
  if (visibility == SW_OUTSIDE) return;
  float max_rank = get_square_max_rank(traversal, &square, &node);
  if (node.bounds_size_texels > 0 && refine_bounds(traversal, &node, &square, max_rank)) {
    if (node.max_density <= 0) return;
    if (visibility != SW_INSIDE) visibility = test_square(traversal, &square, node.bounds);
    max_rank = get_square_max_rank(traversal, &square, &node);
  }
  node.is_inside_frustum = visibility == SW_INSIDE;
  if (max_rank <= 0 || visibility == SW_OUTSIDE) return;
  if (sw_level_contains_rank(node.level, max_rank)) {
    emit_tile(traversal, &node, &square, max_rank);
    return;
  }
  const uint32_t nearest_quadrant = get_nearest_quadrant(traversal, &square);
  if (node.bounds_size_texels == 0 && sw_level_contains_rank(node.level - 1, max_rank)) {
    emit_child_tiles(traversal, node, &square, nearest_quadrant);
    return;
  }
  for (uint32_t order = 0; order < 4; order++) visit_node(traversal, get_child(node, order ^ nearest_quadrant));
}

void sw_traverse_terrain(SwTraversal *traversal) {
  const SwTerrainClipmap *terrain = traversal->query->terrain;
  const float spacing_m = traversal->layer->spacing_m, distance_m = traversal->draw_distance_m;
  /* 2 x 2 roots cover the draw distance, except for the densest layers, whose top level needs a few more. */
  Node root = {.bounds = terrain->bounds, .bounds_size_texels = INFINITY};
  const double *centre_m = terrain->grid.centre_m;
  root.max_density = sw_get_max_density(traversal->query, &traversal->layer->params.rules, &root.bounds,
                                        (SwardRect){centre_m[0] - distance_m, centre_m[1] - distance_m,
                                                    centre_m[0] + distance_m, centre_m[1] + distance_m});
  if (root.max_density <= 0) return;
  while (root.level < SW_TOP_TILE_LEVEL && spacing_m * (float)(SWARD_TILE_NODES << root.level) < 2 * distance_m)
    root.level++;
  const double size_m = (double)spacing_m * (SWARD_TILE_NODES << root.level);
  const int64_t column_count = (int64_t)ceil(2 * distance_m / size_m) + 1;
  root.x = (int64_t)floor((centre_m[0] - distance_m) / size_m);
  root.z = (int64_t)floor((centre_m[1] - distance_m) / size_m);
  Square all_roots = get_node_square(traversal, root);
  all_roots.size_m *= (float)column_count;
  const uint32_t nearest_quadrant = get_nearest_quadrant(traversal, &all_roots);
  for (int64_t i = 0; i < column_count * column_count; i++) {
    Node node = root;
    node.x += nearest_quadrant & 1u ? column_count - 1 - i % column_count : i % column_count;
    node.z += nearest_quadrant & 2u ? column_count - 1 - i / column_count : i / column_count;
    visit_node(traversal, node);
  }
}
