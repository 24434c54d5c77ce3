/* A boulder: the intersection of random half-spaces, displaced and coloured with noise. */
#include "core/builtin/meshes.h"

#include "core/base/math.h"
#include "core/base/vector.h"
#include "core/builtin/mesh/procedural.h"

enum : uint32_t { SEED = 3, FACET_COUNT = 22, MAX_RING_VERTICES = 48 };
enum : uint32_t { STONE_SRGB = 0x7c7872, LICHEN_SRGB = 0x929484, MOSS_SRGB = 0x525834 };

constexpr float CENTRE_Y = 0.34f;
constexpr float FACET_DISTANCE = 0.66f;
constexpr float FACET_DISTANCE_JITTER = 0.09f;
constexpr float MIN_FACET_NORMAL_Y = -0.4f;
constexpr float TOP_FACET_Y_BIAS = 1.0f; /* rotates the first facet upwards, so that the top is not a peak */
constexpr float DISPLACEMENT_AMPLITUDE = 0.02f;
constexpr float BUMP_AMPLITUDE = 0.16f;
constexpr float GROUND_BRIGHTNESS = 0.5f;

typedef struct RockLod {
  uint8_t ring_count, max_side_count;
  float scale;        /* compensates for the volume that a coarse mesh loses */
  float noise_weight; /* of the high-frequency bump and speckle */
} RockLod;

static const RockLod LODS[] = {{2, 6, 1.12f, 0}, {3, 13, 1.04f, 0.3f}, {7, 24, 1.01f, 0.7f}, {13, 46, 1, 1}};

typedef struct Polyhedron {
  float planes[FACET_COUNT][3]; /* each is normal / distance, so its dot product with a point on the plane is 1 */
} Polyhedron;

static void generate_planes(Polyhedron *polyhedron, float scale) {
  for (uint32_t i = 0; i < FACET_COUNT; i++) {
    float *plane = polyhedron->planes[i];
    sw_vec_set_direction(plane, (float)i * SW_GOLDEN_TURNS,
                         sw_mix(1, MIN_FACET_NORMAL_Y, ((float)i + 0.5f) / FACET_COUNT));
    sw_jitter_vector(plane, SEED * FACET_COUNT + i, 0.25f);
    if (i == 0) plane[1] += TOP_FACET_Y_BIAS;
    sw_vec_normalise(plane);
    sw_vec_scale(plane, plane, 1 / (FACET_DISTANCE + FACET_DISTANCE_JITTER * sw_hash_to_signed(SEED, i)) / scale);
    /* Elongates the boulder along x. */
    plane[0] *= 0.88f;
    plane[2] *= 1.08f;
  }
}

/* Returns the first plane, other than `excluded`, that a ray from the centre intersects. */
static const float *find_nearest_plane(const Polyhedron *polyhedron, const float ray[3], const float *excluded) {
  const float *nearest = nullptr;
  float max_inverse_distance = -1;
  for (uint32_t i = 0; i < FACET_COUNT; i++) {
    const float inverse_distance = sw_vec_dot(polyhedron->planes[i], ray);
    if (inverse_distance <= max_inverse_distance || polyhedron->planes[i] == excluded) continue;
    max_inverse_distance = inverse_distance;
    nearest = polyhedron->planes[i];
  }
  return nearest;
}

/* Intersects a ray from the centre with the displaced surface. A ray within `snap_distance` of an edge is moved onto
 * it, so that edges are straight. */
static void find_surface_point(const Polyhedron *polyhedron, float azimuth_turns, float latitude_turns,
                               float snap_distance, float point[3]) {
  float latitude[3], edge_normal[3];
  sw_vec_set_direction(latitude, latitude_turns, 0);
  sw_vec_set_direction(point, azimuth_turns, latitude[2]);
  const float *nearest = find_nearest_plane(polyhedron, point, nullptr);
  sw_vec_subtract(edge_normal, find_nearest_plane(polyhedron, point, nearest), nearest);
  sw_vec_normalise(edge_normal);
  const float edge_distance = -sw_vec_dot(edge_normal, point);
  if (edge_distance < snap_distance) sw_vec_add_scaled(point, edge_normal, edge_distance);
  const float displacement = 1 + DISPLACEMENT_AMPLITUDE * sw_sample_value_noise(point, 5, SEED);
  sw_vec_scale(point, point, displacement / sw_vec_dot(find_nearest_plane(polyhedron, point, nullptr), point));
}

static void blend_colour(SwardMeshVertex *vertex, uint32_t srgb, float weight) {
  float colour[3];
  sw_decode_hex_colour(colour, srgb);
  sw_vec_mix(vertex->colour, vertex->colour, colour, sw_saturate(weight));
}

/* Emits a triangle with unshared vertices, each with the normal of the facet just inside the triangle. */
static void emit_face(SwMeshBuilder *builder, const Polyhedron *polyhedron, const float *const points[3]) {
  SwardMeshVertex *vertex = &builder->vertex;
  const float noise_weight = LODS[builder->lod].noise_weight;
  for (int i = 0; i < 3; i++) {
    float interior_ray[3];
    sw_vec_scale(interior_ray, points[i], 2);
    for (int k = 0; k < 3; k++) sw_vec_add_scaled(interior_ray, points[k], 1);
    sw_vec_copy(vertex->normal, find_nearest_plane(polyhedron, interior_ray, nullptr));
    sw_vec_add_scaled(vertex->normal, points[i], 1.6f - 1.2f * noise_weight);
    sw_vec_normalise(vertex->normal);
    for (uint32_t axis = 0; axis < 3; axis++)
      vertex->normal[axis] += noise_weight * BUMP_AMPLITUDE * sw_sample_value_noise(points[i], 9, axis);
    sw_vec_copy(vertex->position, points[i]);
    vertex->position[1] += CENTRE_Y;

    const float height = vertex->position[1], coarse_noise = sw_sample_value_noise(points[i], 3, SEED);
    const float fine_noise = noise_weight * sw_sample_value_noise(points[i], 31, SEED);
    sw_decode_hex_colour(vertex->colour, STONE_SRGB);
    blend_colour(vertex, LICHEN_SRGB, 2 * (fine_noise - coarse_noise) + height - 0.5f);
    blend_colour(vertex, MOSS_SRGB, 0.7f + coarse_noise + 0.8f * fine_noise - 1.3f * height);
    sw_emit_vertex(builder, sw_mix(GROUND_BRIGHTNESS, 1, sw_saturate(2.5f * height)) *
                                (1 + 0.25f * fine_noise + 0.25f * coarse_noise));
  }
  sw_emit_fan(builder, 3);
}

void sw_generate_rock_mesh(SwMeshBuilder *builder) {
  const RockLod *lod = &LODS[builder->lod];
  Polyhedron polyhedron;
  generate_planes(&polyhedron, lod->scale);

  /* A scratch builder holds two rings and triangulates the band between them; its triangles are then emitted. */
  SwardMeshVertex vertices[2 * MAX_RING_VERTICES];
  uint32_t indices[2 * MAX_RING_VERTICES * 3];
  SwMeshBuilder band = {.vertices = vertices, .indices = indices};
  builder->vertex.leaf = 0;
  for (uint32_t ring = 0; ring <= lod->ring_count; ring++) {
    const float t = (float)ring / (float)lod->ring_count;
    const uint32_t side_count =
        ring ? (uint32_t)((float)lod->max_side_count * sw_min(t * (2.4f - 1.4f * t), 1) + 0.5f) : 1;
    band.vertex_count = ring % 2 * MAX_RING_VERTICES;
    band.index_count = 0;
    for (uint32_t side = 0; side < side_count; side++) {
      find_surface_point(&polyhedron, -(float)side / (float)side_count, 0.25f - 0.32f * t,
                         1.0f / (float)lod->ring_count, band.vertex.position);
      if (ring == lod->ring_count) band.vertex.position[1] = -CENTRE_Y;
      sw_emit_vertex(&band, 1);
    }
    sw_emit_ring(&band, side_count, ring > 0);
    for (const uint32_t *index = indices; index < indices + band.index_count; index += 3) {
      const float *const points[] = {vertices[index[0]].position, vertices[index[1]].position,
                                     vertices[index[2]].position};
      emit_face(builder, &polyhedron, points);
    }
  }
}
