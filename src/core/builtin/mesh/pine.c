/* A conifer. Branches spiral up the trunk, sag, and curve upwards at their tips; only their sprays of needles, one
 * triangle each, are emitted. A dark inner cone occludes the background. */
#include "core/builtin/meshes.h"

#include "core/base/math.h"
#include "core/base/vector.h"
#include "core/builtin/mesh/procedural.h"

enum : uint32_t { SEED = 700, BRANCH_COUNT = 76 };
enum : uint32_t { NEEDLE_SRGB = 0x2e4a2a, YOUNG_NEEDLE_SRGB = 0x527040, BARK_SRGB = 0x5c4a3c };

constexpr float CROWN_BASE_Y = 0.19f;
constexpr float MAX_BRANCH_LENGTH = 0.26f;
constexpr float MIN_BRANCH_LENGTH = 0.03f;
constexpr float BRANCH_LENGTH_JITTER = 0.22f;
constexpr float SPRAY_OFFSET = 0.1f; /* lateral distance of the sprays from the longest branch */
constexpr float TRUNK_RADIUS = 0.016f;
constexpr float INTERIOR_BRIGHTNESS = 0.3f;

typedef struct PineLod {
  uint8_t spray_count;                  /* on a branch of medium length */
  uint8_t side_count, segment_count;    /* of the trunk and the inner cone */
  float spray_length, spray_half_width; /* on the longest branch */
  float brightness;
} PineLod;

static const PineLod LODS[] = {{1, 4, 1, 0.27f, 0.072f, 1.2f},
                               {5, 5, 1, 0.14f, 0.037f, 1.04f},
                               {23, 6, 3, 0.09f, 0.018f, 1},
                               {77, 8, 5, 0.055f, 0.01f, 1}};

/* Emits one spray at parameter `t` of `branch`. */
static void emit_spray(SwMeshBuilder *builder, const SwTube *branch, float t, float scale, uint32_t seed) {
  const PineLod *lod = &LODS[builder->lod];
  SwardMeshVertex *vertex = &builder->vertex;
  float origin[3], length_axis[3], width_axis[3], young_colour[3];
  sw_evaluate_tube(branch, t, origin);
  sw_vec_subtract(length_axis, branch->tip, branch->root);
  sw_vec_normalise(length_axis);
  sw_vec_copy(vertex->normal, length_axis);
  vertex->normal[1] = 0.7f;
  sw_jitter_vector(vertex->normal, seed, 0.35f);
  /* Sprays spread to both sides and droop, less so near the tip. */
  const float spread = builder->lod ? 1.25f - 0.7f * t : 0.2f, lateral = spread * sw_hash_to_signed(seed, 0);
  const float droop = spread * (0.5f + 0.6f * sw_hash_to_signed(seed, 1));
  const float deflection[3] = {-length_axis[2] * lateral, -0.6f * droop, length_axis[0] * lateral};
  sw_vec_add_scaled(origin, deflection, scale * (SPRAY_OFFSET - 0.5f * sw_min(lod->spray_length, 2 * SPRAY_OFFSET)));
  sw_vec_add_scaled(length_axis, deflection, 1.6f);
  sw_vec_normalise(length_axis);
  sw_vec_set_perpendicular(width_axis, length_axis, sw_hash_to_signed(seed, 2));
  sw_decode_hex_colour(young_colour, YOUNG_NEEDLE_SRGB);
  for (uint32_t i = 0; i < 3; i++) {
    const bool is_tip = i == 2;
    sw_vec_copy(vertex->position, origin);
    sw_vec_add_scaled(vertex->position, length_axis, scale * lod->spray_length * (is_tip ? 1 - 0.3f * t : -0.3f * t));
    sw_vec_add_scaled(vertex->position, width_axis, is_tip ? 0 : scale * lod->spray_half_width * (i ? 1.0f : -1.0f));
    sw_decode_hex_colour(vertex->colour, NEEDLE_SRGB);
    sw_vec_mix(vertex->colour, vertex->colour, young_colour, is_tip ? t : 0.3f * t);
    sw_emit_vertex(builder, lod->brightness * sw_mix(INTERIOR_BRIGHTNESS, 1.15f, t) * (1 - 0.35f * droop));
  }
  sw_emit_fan(builder, 3);
}

/* Emits the sprays of one branch. Branch 0 is the lowest. */
static void emit_branch(SwMeshBuilder *builder, uint32_t index) {
  const float uniform_t = (float)index / (BRANCH_COUNT - 1), t = uniform_t * (1.15f - 0.15f * uniform_t);
  const float length =
      sw_mix(MAX_BRANCH_LENGTH, MIN_BRANCH_LENGTH, t) * (1 + BRANCH_LENGTH_JITTER * sw_hash_to_signed(SEED, index));
  const float relative_length = length / MAX_BRANCH_LENGTH, root_y = sw_mix(CROWN_BASE_Y + 0.03f, 0.97f, t);
  SwTube branch = {.root = {0, root_y, 0}};
  sw_vec_set_direction(branch.tip, (float)index * SW_GOLDEN_TURNS + 0.05f * sw_hash_to_signed(index, SEED), 0);
  sw_vec_scale(branch.tip, branch.tip, length);
  sw_vec_scale(branch.control, branch.tip, 0.6f);
  branch.tip[1] = root_y + length * sw_mix(-0.3f, 0.4f, t * t);
  branch.control[1] = branch.tip[1] - 0.15f * length;
  const uint32_t spray_count =
      builder->lod ? (uint32_t)((float)LODS[builder->lod].spray_count * (0.35f + 1.15f * relative_length) + 0.5f) : 1;
  for (uint32_t i = 0; i < spray_count; i++)
    emit_spray(builder, &branch, sqrtf(((float)i + 0.3f) / (float)spray_count), 0.35f + 0.65f * relative_length,
               index << 8u | i);
}

void sw_generate_pine_mesh(SwMeshBuilder *builder) {
  const PineLod *lod = &LODS[builder->lod];
  const SwTube trunk = {.control = {0, 0.5f, 0},
                        .tip = {0, 1, 0},
                        .radius = TRUNK_RADIUS,
                        .flare = 0.5f,
                        .brightness = 0.9f,
                        .side_count = lod->side_count,
                        .segment_count = lod->segment_count};
  builder->vertex.leaf = 0;
  sw_decode_hex_colour(builder->vertex.colour, BARK_SRGB);
  sw_emit_tube(builder, &trunk);

  const SwTube inner_cone = {.root = {0, CROWN_BASE_Y, 0},
                             .control = {0, 0.5f, 0},
                             .tip = {0, 1.04f, 0},
                             .radius = 0.22f * MAX_BRANCH_LENGTH,
                             .brightness = INTERIOR_BRIGHTNESS,
                             .tip_brightness = 0.8f,
                             .side_count = lod->side_count,
                             .segment_count = lod->segment_count};
  builder->vertex.leaf = 1;
  sw_decode_hex_colour(builder->vertex.colour, NEEDLE_SRGB);
  sw_emit_tube(builder, &inner_cone);

  for (uint32_t i = 0; i < BRANCH_COUNT; i++) emit_branch(builder, i);
}
