/* Bushes and oaks. Boughs extend into a dome-shaped crown, and each carries clumps: a dark octahedral core inside a
 * shell of leaves. Coarser LODs have larger cores and fewer, larger leaves; the coarsest has one core per bough. */
#include "core/builtin/meshes.h"

#include "core/base/math.h"
#include "core/base/vector.h"
#include "core/builtin/mesh/procedural.h"

constexpr float CLUMP_Y_SCALE = 0.72f;
constexpr float BOUGH_LENGTH = 0.68f; /* as a fraction of the crown's radius */
constexpr float INTERIOR_BRIGHTNESS = 0.25f;
constexpr float UNDERSIDE_BRIGHTNESS = 0.5f;
constexpr float LEAF_BRIGHTNESS_JITTER = 0.25f;

typedef struct BroadleafLod {
  uint8_t leaves_per_clump;
  uint8_t trunk_side_count, bough_side_count, twig_side_count, segment_count;
  float core_radius; /* as a fraction of the clump's radius */
  float core_brightness;
  float leaf_size; /* as a fraction of the clump's radius */
} BroadleafLod;

typedef struct Broadleaf {
  uint32_t seed, bough_count, clumps_per_bough;
  uint32_t shade_srgb, sun_srgb, bark_srgb;
  float crown_centre_y, crown_radius_xz, crown_radius_y;
  float min_bough_y;                /* the y component of the lowest bough's direction */
  float clump_radius, clump_offset; /* the offset is from the bough's tip */
  float fork_height, trunk_radius;
  BroadleafLod lods[SWARD_MESH_DETAILS];
} Broadleaf;

static const Broadleaf BROADLEAVES[] = {
    [SW_BROADLEAF_BUSH] = {.seed = 5,
                           .bough_count = 5,
                           .clumps_per_bough = 4,
                           .shade_srgb = 0x40602a,
                           .sun_srgb = 0x628034,
                           .bark_srgb = 0x4c4032,
                           .crown_centre_y = 0.26f,
                           .crown_radius_xz = 0.56f,
                           .crown_radius_y = 0.66f,
                           .min_bough_y = -0.1f,
                           .clump_radius = 0.25f,
                           .clump_offset = 0.24f,
                           .fork_height = 0,
                           .trunk_radius = 0.03f,
                           .lods = {{0, 0, 0, 0, 0, 2.28f, 0.95f, 0},
                                    {2, 0, 0, 0, 0, 1.2f, 0.93f, 0.7f},
                                    {31, 0, 3, 0, 1, 0.88f, 0.68f, 0.36f},
                                    {180, 0, 3, 0, 2, 0.72f, 0.5f, 0.185f}}},
    [SW_BROADLEAF_OAK] = {.seed = 2,
                          .bough_count = 9,
                          .clumps_per_bough = 5,
                          .shade_srgb = 0x3c5826,
                          .sun_srgb = 0x607a30,
                          .bark_srgb = 0x62564a,
                          .crown_centre_y = 0.47f,
                          .crown_radius_xz = 0.54f,
                          .crown_radius_y = 0.5f,
                          .min_bough_y = -0.4f,
                          .clump_radius = 0.115f,
                          .clump_offset = 0.165f,
                          .fork_height = 0.26f,
                          .trunk_radius = 0.042f,
                          .lods = {{0, 4, 0, 0, 1, 2.62f, 1.06f, 0},
                                   {0, 4, 3, 0, 1, 1.35f, 1.03f, 0},
                                   {44, 6, 4, 3, 2, 0.88f, 0.72f, 0.32f},
                                   {220, 10, 6, 3, 3, 0.66f, 0.45f, 0.175f}}},
};

typedef struct Clump {
  const Broadleaf *plant;
  float centre[3], radius;
  uint32_t seed;
} Clump;

/* Sets the current vertex to the point at `radius_fraction` of the clump's radius along `direction`, and returns its
 * baked ambient occlusion. The normal blends those of the clump and the crown, so that both shade as smooth volumes. */
static float set_clump_vertex(SwMeshBuilder *builder, const Clump *clump, const float direction[3],
                              float radius_fraction) {
  const Broadleaf *plant = clump->plant;
  SwardMeshVertex *vertex = &builder->vertex;
  sw_vec_scale(vertex->position, direction, radius_fraction * clump->radius);
  vertex->position[1] *= CLUMP_Y_SCALE;
  sw_vec_add_scaled(vertex->position, clump->centre, 1);
  sw_vec_scale(vertex->normal, vertex->position, 1 / plant->crown_radius_xz);
  vertex->normal[1] = (vertex->position[1] - plant->crown_centre_y) / plant->crown_radius_y;
  const float exterior_weight = sw_smoothstep(0.35f, 1, sw_vec_normalise(vertex->normal));
  const float sky_visibility = sw_saturate(0.5f + 0.5f * direction[1] + 0.25f * vertex->normal[1]);
  sw_vec_add_scaled(vertex->normal, direction, 0.8f);
  vertex->normal[1] += 0.5f;

  float sun_colour[3];
  sw_decode_hex_colour(sun_colour, plant->sun_srgb);
  sw_decode_hex_colour(vertex->colour, plant->shade_srgb);
  sw_vec_mix(vertex->colour, vertex->colour, sun_colour,
             sky_visibility * (0.65f + 0.35f * sw_hash_to_signed(clump->seed, 0)));
  return sw_mix(INTERIOR_BRIGHTNESS, 1, exterior_weight) * sw_mix(UNDERSIDE_BRIGHTNESS, 1, sky_visibility);
}

/* Emits a pointed leaf of two triangles that are folded along its midrib. */
static void emit_folded_leaf(SwMeshBuilder *builder, const float face[3], float angle_turns, float half_length,
                             float brightness) {
  /* The stalk, a side, the tip and the other side: the angle in turns, the radius, the height and the brightness. */
  static const float corners[4][4] = {
      {0, 1, 0, 0.8f}, {0.22f, 0.56f, 0.2f, 1.12f}, {0.5f, 1, 0, 1.1f}, {0.78f, 0.56f, 0.2f, 0.9f}};
  SwardMeshVertex *vertex = &builder->vertex;
  float centre[3];
  sw_vec_copy(centre, vertex->position);
  for (size_t i = 0; i < SW_COUNT(corners); i++) {
    sw_vec_set_perpendicular(vertex->position, face, angle_turns + corners[i][0]);
    sw_vec_scale(vertex->position, vertex->position, corners[i][1] * half_length);
    sw_vec_add_scaled(vertex->position, face, corners[i][2] * half_length);
    sw_vec_add_scaled(vertex->position, centre, 1);
    sw_emit_vertex(builder, brightness * corners[i][3]);
  }
  sw_emit_fan(builder, SW_COUNT(corners));
}

/* Emits a leaf on the clump's shell, near `direction`, which it modifies. Below the finest LOD it is one triangle. */
static void emit_leaf(SwMeshBuilder *builder, const Clump *clump, float size, float direction[3], uint32_t seed) {
  SwardMeshVertex *vertex = &builder->vertex;
  sw_jitter_vector(direction, seed, 0.2f);
  const float radial_jitter = sw_hash_to_signed(seed, 0);
  const float brightness = set_clump_vertex(builder, clump, direction, 0.92f + 0.22f * radial_jitter) *
                           (1 + LEAF_BRIGHTNESS_JITTER * (radial_jitter + sw_hash_to_signed(seed, 1)));
  sw_jitter_vector(direction, ~seed, 0.9f);
  sw_vec_add_scaled(vertex->normal, direction, 0.45f);
  if (builder->lod == SW_FINEST_LOD) {
    sw_vec_normalise(direction);
    emit_folded_leaf(builder, direction, radial_jitter * 9, size * clump->radius, brightness);
    return;
  }
  float centre[3];
  sw_vec_copy(centre, vertex->position);
  for (uint32_t i = 0; i < 3; i++) {
    sw_vec_set_perpendicular(vertex->position, direction, radial_jitter * 9 + 0.37f * (float)i);
    sw_vec_scale(vertex->position, vertex->position, size * clump->radius);
    sw_vec_add_scaled(vertex->position, centre, 1);
    sw_emit_vertex(builder, brightness * (i == 1 ? 1.2f : 0.9f));
  }
  sw_emit_fan(builder, 3);
}

static void emit_clump(SwMeshBuilder *builder, const Clump *clump, const BroadleafLod *lod) {
  const float phase_turns = sw_hash_to_signed(clump->seed, 1);
  float direction[3];
  builder->vertex.leaf = 1;
  for (uint32_t ring = 0; ring < 3; ring++) {
    const uint32_t side_count = ring == 1 ? 4 : 1;
    for (uint32_t side = 0; side < side_count; side++) {
      sw_vec_set_direction(direction, phase_turns + (float)side / (float)side_count, (float)ring - 1);
      sw_jitter_vector(direction, clump->seed + side + ring, 0.2f);
      sw_emit_vertex(builder, lod->core_brightness * set_clump_vertex(builder, clump, direction, lod->core_radius));
    }
    sw_emit_ring(builder, side_count, ring > 0);
  }
  /* The leaves follow a Fibonacci spiral from the top, and are denser there. */
  for (uint32_t i = 0; i < lod->leaves_per_clump; i++) {
    const float t = ((float)i + 0.5f) / (float)lod->leaves_per_clump;
    sw_vec_set_direction(direction, phase_turns + (float)i * SW_GOLDEN_TURNS, 1 - t * (1.2f + 0.7f * t));
    emit_leaf(builder, clump, lod->leaf_size, direction, clump->seed << 8u | i);
  }
}

/* Gives `tube`, whose ends are set, a random bend and a taper, and emits it in the bark's colour. */
static void emit_branch(SwMeshBuilder *builder, const Broadleaf *plant, SwTube *tube, uint32_t seed) {
  float chord[3];
  sw_vec_subtract(chord, tube->tip, tube->root);
  sw_vec_mix(tube->control, tube->root, tube->tip, 0.5f);
  sw_jitter_vector(tube->control, seed, (tube->flare > 0 ? 0.08f : 0.25f) * sw_length(chord));
  tube->tip_radius = 0.4f * tube->radius;
  tube->tip_brightness = 0.4f;
  builder->vertex.leaf = 0;
  sw_decode_hex_colour(builder->vertex.colour, plant->bark_srgb);
  sw_emit_tube(builder, tube);
}

/* Emits a bough with its clumps and their twigs. Bough 0 is the highest. */
static void emit_bough(SwMeshBuilder *builder, const Broadleaf *plant, const SwTube *trunk, uint32_t bough_index) {
  const BroadleafLod *lod = &plant->lods[builder->lod];
  const uint32_t seed = (plant->seed * 16 + bough_index) * 16;
  const float t = ((float)bough_index + 0.3f) / (float)plant->bough_count;
  SwTube bough = {.radius = 0.52f * plant->trunk_radius,
                  .brightness = 0.75f,
                  .side_count = lod->bough_side_count,
                  .segment_count = lod->segment_count};
  float direction[3];
  sw_vec_set_direction(direction, (float)bough_index * SW_GOLDEN_TURNS, sw_mix(1, plant->min_bough_y, t));
  sw_vec_scale(bough.tip, direction, BOUGH_LENGTH * plant->crown_radius_xz);
  bough.tip[1] = plant->crown_centre_y + direction[1] * BOUGH_LENGTH * plant->crown_radius_y;
  sw_evaluate_tube(trunk, 0.55f - 0.25f * t, bough.root);
  emit_branch(builder, plant, &bough, seed);

  for (uint32_t i = 0; i < (builder->lod ? plant->clumps_per_bough : 1); i++) {
    Clump clump = {.plant = plant, .radius = plant->clump_radius, .seed = seed + i};
    if (builder->lod) {
      /* Clump 0 is beyond the bough's tip, and the others form a ring around the tip. */
      sw_vec_set_perpendicular(clump.centre, direction, (float)i / (float)(plant->clumps_per_bough - 1) + t);
      sw_vec_mix(clump.centre, clump.centre, direction, i ? 0.1f : 1);
      sw_jitter_vector(clump.centre, clump.seed, 0.35f);
      clump.radius *= 1 + 0.2f * sw_hash_to_signed(clump.seed, 2);
    }
    sw_vec_scale(clump.centre, clump.centre, plant->clump_offset);
    sw_vec_add_scaled(clump.centre, bough.tip, 1);
    emit_clump(builder, &clump, lod);

    SwTube twig = {.radius = 0.35f * bough.radius,
                   .brightness = 0.55f,
                   .side_count = lod->twig_side_count,
                   .segment_count = lod->segment_count - 1u};
    sw_evaluate_tube(&bough, 0.6f, twig.root);
    sw_vec_copy(twig.tip, clump.centre);
    emit_branch(builder, plant, &twig, clump.seed);
  }
}

void sw_generate_broadleaf_mesh(SwMeshBuilder *builder, SwBroadleafType type) {
  const Broadleaf *plant = &BROADLEAVES[type];
  const BroadleafLod *lod = &plant->lods[builder->lod];
  SwTube trunk = {.tip = {0, 2.4f * plant->fork_height, 0},
                  .radius = plant->trunk_radius,
                  .flare = builder->lod > 1 ? 0.7f : 0.3f,
                  .brightness = 1,
                  .side_count = lod->trunk_side_count,
                  .segment_count = lod->segment_count > 1 ? 2u * lod->segment_count : 1};
  emit_branch(builder, plant, &trunk, plant->seed);
  for (uint32_t i = 0; i < plant->bough_count; i++) emit_bough(builder, plant, &trunk, i);
}
