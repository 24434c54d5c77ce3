/* Simplifies solid parts by vertex clustering on a grid, after Rossignac and Borrel, "Multi-resolution 3D
 * approximations for rendering complex scenes" (1993). Separate leaves are thinned and the remaining ones enlarged,
 * after Cook, Halstead, Planck and Ryu, "Stochastic Simplification of Aggregate Detail" (2007). */
#include "core/mesh/simplify.h"

#include "core/base/allocator.h"
#include "core/base/math.h"
#include "core/base/vector.h"

#include <string.h>

constexpr float COARSEST_TRIANGLE_TARGET = 48.0f; /* independent of the source's triangle count */
constexpr float MAX_LOD_RATIO = 0.4f;             /* of an LOD's target triangle count to the next finer LOD's */
constexpr float MIN_SOLID_TRIANGLES = 12.0f;      /* a grid that leaves fewer is not used */
constexpr float MIN_KEPT_LEAVES = 12.0f;
constexpr uint32_t MIN_FOLIAGE_LEAVES = 36; /* fewer are treated as solid, because thinning them gains little */
constexpr float MAX_LEAF_RADIUS = 0.25f;    /* as a fraction of the extent; a larger component is treated as solid */
constexpr float MAX_GRID_CELLS = 500.0f;    /* across the extent, so that a cell coordinate fits in 10 bits */
constexpr float GRID_RESOLUTION_STEP = 0.87f;
constexpr float GROUND_HEIGHT = 0.01f; /* a cluster with a vertex below this keeps its lowest y */
/* An LOD's error as a fraction of its largest displacement, most of which is tangential and so invisible. */
constexpr float VISIBLE_ERROR_FRACTION = 0.5f;
/* The error of a host's LOD, as a fraction of its mean edge length, which approximates that of a generated LOD with as
 * many triangles. The limit, in mesh heights, lets a billboard of two triangles be used at a similar distance. */
constexpr float ERROR_PER_EDGE_LENGTH = 0.3f;
constexpr float MAX_HOST_LOD_ERROR = 0.1f;

/* Scratch data for one vertex. A cluster is the set of vertices with equal keys, and a component is a connected part of
 * the mesh without seams. Each is identified by the index of one representative vertex. */
typedef struct VertexState {
  uint64_t key;
  uint32_t component, cluster;
  float simplified_position[3];
  /* Valid in a cluster's representative. */
  uint32_t cluster_size;
  SwardMeshVertex cluster_mean;
  uint32_t output_index_plus_one; /* 0 until the cluster is emitted */
  /* Valid in a component's representative. */
  float component_centre[3], component_radius;
  float leaf_rank; /* in (0, 1], and drawn if at most the keep fraction; 0 if the component is solid */
} VertexState;

typedef struct LodSettings {
  float cells_per_unit; /* of the clustering grid; 0 leaves solid parts unchanged */
  float leaf_keep_fraction;
} LodSettings;

typedef struct Simplifier {
  const SwSourceMesh *all_lods;
  SwSourceMesh source; /* the coarsest of `all_lods` */
  LodSettings lods[SWARD_MESH_DETAILS];
  uint32_t *hash_table, hash_table_size; /* open addressing; an entry is a vertex index plus one, or 0 if empty */
  VertexState states[];
} Simplifier;

/* FNV-1a. Equal keys are taken to mean equal inputs, because a 64-bit collision is negligibly rare. */
static void hash_into_key(VertexState *state, const float *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    const float value = values[i] + 0.0f; /* converts -0 to 0 */
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    for (uint32_t shift = 0; shift < 32; shift += 8)
      state->key = (state->key ^ (bits >> shift & 255u)) * 0x100000001b3u;
  }
}

/* Returns the index of the first vertex inserted with the key of `vertex_index`, inserting this one if there is none.
 */
static uint32_t find_or_insert_cluster(Simplifier *simplifier, uint32_t vertex_index) {
  uint32_t *table = simplifier->hash_table;
  const uint64_t key = simplifier->states[vertex_index].key;
  uint32_t slot = (uint32_t)(key * 0x9e3779b97f4a7c15u >> 32u) % simplifier->hash_table_size;
  while (table[slot] && simplifier->states[table[slot] - 1].key != key) slot = (slot + 1) % simplifier->hash_table_size;
  if (!table[slot]) table[slot] = vertex_index + 1;
  return table[slot] - 1;
}

static void add_to_cluster_mean(VertexState *cluster, const SwardMeshVertex *vertex) {
  SwardMeshVertex *mean = &cluster->cluster_mean;
  if (cluster->cluster_size == 0) *mean = *vertex;
  const float weight = 1 / (float)++cluster->cluster_size, min_y = sw_min(mean->position[1], vertex->position[1]);
  sw_vec_mix(mean->position, mean->position, vertex->position, weight);
  sw_vec_mix(mean->normal, mean->normal, vertex->normal, weight);
  sw_vec_mix(mean->colour, mean->colour, vertex->colour, weight);
  for (int i = 0; i < 2; i++) mean->uv[i] = sw_mix(mean->uv[i], vertex->uv[i], weight);
  if (min_y < GROUND_HEIGHT) mean->position[1] = min_y;
}

static void cluster_by_key(Simplifier *simplifier) {
  const SwSourceMesh *source = &simplifier->source;
  VertexState *states = simplifier->states;
  memset(simplifier->hash_table, 0, simplifier->hash_table_size * sizeof *simplifier->hash_table);
  for (uint32_t i = 0; i < source->vertex_count; i++) states[i].cluster_size = states[i].output_index_plus_one = 0;
  for (uint32_t i = 0; i < source->index_count; i++) {
    const uint32_t index = sw_get_vertex_index(source, i);
    states[index].cluster = find_or_insert_cluster(simplifier, index);
    add_to_cluster_mean(&states[states[index].cluster], &source->vertices[index]);
  }
}

/* Union-find's "find", with path halving. */
static uint32_t find_component(VertexState *states, uint32_t index) {
  while (states[index].component != index) index = states[index].component = states[states[index].component].component;
  return index;
}

/* Welds identical vertices and labels the connected components, each of which is left as one cluster. */
static void label_components(Simplifier *simplifier) {
  const SwSourceMesh *source = &simplifier->source;
  VertexState *states = simplifier->states;
  for (uint32_t i = 0; i < source->vertex_count; i++) {
    states[i].cluster = i;
    hash_into_key(&states[i], source->vertices[i].position, 3);
    hash_into_key(&states[i], source->vertices[i].uv, 2);
    hash_into_key(&states[i], &source->vertices[i].leaf, 1);
  }
  cluster_by_key(simplifier);
  for (uint32_t i = 0; i < source->vertex_count; i++) states[i].component = states[i].cluster;
  for (uint32_t i = 0; i < source->index_count; i++) {
    const uint32_t triangle_component = find_component(states, sw_get_vertex_index(source, i - i % 3));
    states[find_component(states, sw_get_vertex_index(source, i))].component = triangle_component;
  }
  for (uint32_t i = 0; i < source->vertex_count; i++) states[i].key = states[i].component = find_component(states, i);
  cluster_by_key(simplifier);
}

/* Gives each component that is a small leaf a low-discrepancy rank, and returns the number of such components. */
static float rank_leaves(Simplifier *simplifier) {
  const SwSourceMesh *source = &simplifier->source;
  VertexState *states = simplifier->states;
  for (uint32_t i = 0; i < source->index_count; i++) {
    const uint32_t index = sw_get_vertex_index(source, i);
    VertexState *component = &states[states[index].component];
    float offset[3];
    sw_vec_copy(component->component_centre, states[states[index].cluster].cluster_mean.position);
    sw_vec_subtract(offset, source->vertices[index].position, component->component_centre);
    component->component_radius = sw_max(component->component_radius, sw_length(offset));
  }
  uint32_t leaf_count = 0;
  for (uint32_t i = 0; i < source->vertex_count; i++) {
    const float radius = states[i].component_radius;
    if (radius > 0 && radius < MAX_LEAF_RADIUS * source->extent && source->vertices[i].leaf >= 0.5f)
      states[i].leaf_rank = (float)(++leaf_count * 0x9e3779b9u) * 0x1p-32f;
  }
  for (uint32_t i = 0; leaf_count < MIN_FOLIAGE_LEAVES && i < source->vertex_count; i++) states[i].leaf_rank = 0;
  return (float)leaf_count;
}

static const VertexState *get_component(const Simplifier *simplifier, uint32_t vertex_index) {
  return &simplifier->states[simplifier->states[vertex_index].component];
}

/* Gives each solid vertex the key of its grid cell, and every other vertex a unique key. */
static void assign_cell_keys(Simplifier *simplifier, float cells_per_unit) {
  for (uint32_t i = 0; i < simplifier->source.vertex_count; i++) {
    uint32_t cell_key = 1;
    for (int axis = 0; axis < 3; axis++) {
      /* At least one cell along y keeps the top of a low, wide mesh separate from its underside. */
      const float scale = axis == 1 ? sw_max(cells_per_unit, 1) : cells_per_unit;
      const float coordinate = simplifier->source.vertices[i].position[axis] * scale + (MAX_GRID_CELLS + 0.5f);
      cell_key = cell_key << 10u | (uint32_t)sw_clamp(coordinate, 0, 2 * MAX_GRID_CELLS);
    }
    simplifier->states[i].key = cells_per_unit > 0 && get_component(simplifier, i)->leaf_rank == 0 ? cell_key : i;
  }
}

/* `first_index` is the triangle's offset in the index buffer, here and in get_triangle_rank(). */
static bool is_triangle_degenerate(const Simplifier *simplifier, uint32_t first_index) {
  uint64_t keys[3];
  for (uint32_t i = 0; i < 3; i++)
    keys[i] = simplifier->states[sw_get_vertex_index(&simplifier->source, first_index + i)].key;
  return keys[0] == keys[1] || keys[1] == keys[2] || keys[2] == keys[0];
}

static float get_triangle_rank(const Simplifier *simplifier, uint32_t first_index) {
  return get_component(simplifier, sw_get_vertex_index(&simplifier->source, first_index))->leaf_rank;
}

static float count_solid_triangles(Simplifier *simplifier, float cells_per_unit) {
  assign_cell_keys(simplifier, cells_per_unit);
  uint32_t count = 0;
  for (uint32_t i = 0; i < simplifier->source.index_count; i += 3)
    count += get_triangle_rank(simplifier, i) == 0 && !is_triangle_degenerate(simplifier, i);
  return (float)count;
}

/* From the finest LOD to the coarsest, coarsens the grid until the solid triangle count meets a geometric series. */
static void choose_lod_settings(Simplifier *simplifier, float leaf_count) {
  const SwSourceMesh *source = &simplifier->source;
  const float lod_ratio =
      sw_min(powf(3 * COARSEST_TRIANGLE_TARGET / (float)source->index_count, 1.0f / SW_FINEST_LOD), MAX_LOD_RATIO);
  const float min_keep_fraction = MIN_KEPT_LEAVES / sw_max(leaf_count, MIN_KEPT_LEAVES);
  float solid_count = count_solid_triangles(simplifier, 0), target_count = solid_count;
  float cells_per_unit = MAX_GRID_CELLS / source->extent;
  LodSettings settings = {.leaf_keep_fraction = 1};
  for (int lod = SW_FINEST_LOD; lod >= 0; lod--) {
    while (solid_count > target_count && cells_per_unit * source->extent > 1) {
      const float count = count_solid_triangles(simplifier, cells_per_unit);
      if (count < solid_count && count >= MIN_SOLID_TRIANGLES) {
        solid_count = count;
        settings.cells_per_unit = cells_per_unit;
      }
      cells_per_unit *= GRID_RESOLUTION_STEP;
    }
    simplifier->lods[lod] = settings;
    target_count *= lod_ratio;
    settings.leaf_keep_fraction = sw_max(settings.leaf_keep_fraction * lod_ratio, min_keep_fraction);
  }
}

/* Computes each vertex's simplified position, and clusters the vertices that merge. Vertices in one cell get the same
 * position, so that no crack opens, but are not merged across a seam. The two edges of a component that wraps around
 * are distinguished by their UVs. */
static void collapse_vertices(Simplifier *simplifier, const LodSettings *settings) {
  assign_cell_keys(simplifier, settings->cells_per_unit);
  cluster_by_key(simplifier);
  for (uint32_t i = 0; i < simplifier->source.vertex_count; i++) {
    VertexState *state = &simplifier->states[i];
    const VertexState *component = get_component(simplifier, i);
    const SwardMeshVertex *vertex = &simplifier->source.vertices[i];
    sw_vec_copy(state->simplified_position, simplifier->states[state->cluster].cluster_mean.position);
    /* Leaves are scaled about their centres to preserve their total area. */
    if (component->leaf_rank > 0)
      sw_vec_mix(state->simplified_position, vertex->position, component->component_centre,
                 1 - 1 / sqrtf(settings->leaf_keep_fraction));
    const float seam_side[] = {(float)state->component, floorf(2 * vertex->uv[0]), floorf(2 * vertex->uv[1])};
    state->key <<= 8u; /* so that the cell does not overlap the first hashed byte */
    hash_into_key(state, seam_side, SW_COUNT(seam_side));
  }
  cluster_by_key(simplifier);
  assign_cell_keys(simplifier, settings->cells_per_unit);
}

static void emit_simplified_lod(SwMeshBuilder *builder, Simplifier *simplifier, const LodSettings *settings) {
  const SwSourceMesh *source = &simplifier->source;
  collapse_vertices(simplifier, settings);
  for (uint32_t first_index = 0; first_index < source->index_count; first_index += 3) {
    const bool is_kept = get_triangle_rank(simplifier, first_index) <= settings->leaf_keep_fraction &&
                         !is_triangle_degenerate(simplifier, first_index);
    uint32_t triangle[3];
    for (uint32_t i = 0; i < 3; i++) {
      const uint32_t index = sw_get_vertex_index(source, first_index + i);
      VertexState *state = &simplifier->states[index], *cluster = &simplifier->states[state->cluster];
      float displacement[3];
      sw_vec_subtract(displacement, state->simplified_position, source->vertices[index].position);
      builder->lod_error = sw_max(builder->lod_error, VISIBLE_ERROR_FRACTION * sw_length(displacement));
      if (is_kept && !cluster->output_index_plus_one) {
        builder->vertex = cluster->cluster_mean;
        sw_vec_copy(builder->vertex.position, state->simplified_position);
        cluster->output_index_plus_one = sw_emit_vertex(builder, 1) + 1;
      }
      triangle[i] = cluster->output_index_plus_one - 1;
    }
    if (is_kept) sw_emit_triangle(builder, triangle[0], triangle[1], triangle[2]);
  }
}

static void emit_unchanged_lod(SwMeshBuilder *builder, VertexState *states, const SwSourceMesh *source) {
  for (uint32_t i = 0; i < source->vertex_count; i++) states[i].output_index_plus_one = 0;
  for (uint32_t first_index = 0; first_index < source->index_count; first_index += 3) {
    uint32_t triangle[3];
    for (uint32_t i = 0; i < 3; i++) {
      const uint32_t index = sw_get_vertex_index(source, first_index + i);
      builder->vertex = source->vertices[index];
      if (!states[index].output_index_plus_one) states[index].output_index_plus_one = sw_emit_vertex(builder, 1) + 1;
      triangle[i] = states[index].output_index_plus_one - 1;
    }
    sw_emit_triangle(builder, triangle[0], triangle[1], triangle[2]);
  }
}

static float estimate_host_lod_error(const SwSourceMesh *source) {
  double length_sum = 0;
  for (uint32_t i = 0; i < source->index_count; i++) {
    float edge[3];
    sw_vec_subtract(edge, source->vertices[sw_get_vertex_index(source, i)].position,
                    source->vertices[sw_get_vertex_index(source, i - i % 3 + (i + 1) % 3)].position);
    length_sum += sw_length(edge);
  }
  return sw_min(ERROR_PER_EDGE_LENGTH * (float)(length_sum / source->index_count), MAX_HOST_LOD_ERROR);
}

/* An SwLodGenerator. `user` points to a pointer to the Simplifier. */
static void generate_lod(SwMeshBuilder *builder, const void *user) {
  Simplifier *simplifier = *(Simplifier *const *)user;
  const uint32_t last_index = simplifier->all_lods->lod_count - 1, lod_index = SW_FINEST_LOD - builder->lod;
  const SwSourceMesh host_lod =
      sw_get_source_lod(simplifier->all_lods, lod_index < last_index ? lod_index : last_index);
  if (lod_index < last_index)
    emit_unchanged_lod(builder, simplifier->states, &host_lod);
  else
    emit_simplified_lod(builder, simplifier, &simplifier->lods[builder->lod + last_index]);
  /* The errors increase strictly, so that each LOD has a range of distances. */
  if (lod_index > 0 && last_index > 0)
    builder->lod_error += estimate_host_lod_error(&host_lod) * (float)(lod_index + 2) / (SW_FINEST_LOD + 2);
}

SwardMesh *sw_build_mesh_lods(const SwardAllocator *allocator, const SwSourceMesh *source) {
  const uint32_t hash_table_size = 2 * source->vertex_count + 1;
  Simplifier *simplifier = sw_allocate(allocator, sizeof *simplifier + source->vertex_count * sizeof(VertexState) +
                                                      hash_table_size * sizeof(uint32_t));
  if (!simplifier) return nullptr;
  simplifier->all_lods = source;
  simplifier->source = sw_get_source_lod(source, source->lod_count - 1);
  simplifier->hash_table = (uint32_t *)(simplifier->states + source->vertex_count);
  simplifier->hash_table_size = hash_table_size;
  label_components(simplifier);
  choose_lod_settings(simplifier, rank_leaves(simplifier));
  SwardMesh *mesh = sw_build_mesh(allocator, generate_lod, &simplifier);
  sw_release(allocator, simplifier);
  return mesh;
}
