/* A flowering plant with three stems. The two finer LODs have petals; the others have a flat-coloured head. */
#include "core/builtin/meshes.h"

#include "core/base/math.h"
#include "core/base/vector.h"
#include "core/builtin/mesh/procedural.h"

enum : uint32_t { STEM_COUNT = 3, LEAVES_PER_STEM = 2, STEM_SRGB = 0x5a7a34, MIN_CUPPED_VERTICES = 6 };

constexpr float STEM_RADIUS = 0.0034f;
constexpr float STEM_HEIGHT_STEP = 0.15f; /* each stem is this much shorter than the previous one */
constexpr float STEM_OFFSET_STEP = 0.07f; /* and its head is this much further from the y axis */
constexpr float HEAD_TILT = 0.55f;        /* the tangent of the head's angle from vertical */
constexpr float ROOT_BRIGHTNESS = 0.45f;
constexpr float PETAL_JITTER = 0.12f;
constexpr float TRIANGLE_PETAL_SCALE = 1.12f; /* compensates for the gaps between one-triangle petals */
constexpr float COARSE_PETAL_SCALE = 1.06f;   /* compensates for the area that few vertices cut off an ellipse */

/* The shape of a petal or a leaf, in units of its length. */
typedef struct Lamina {
  float width;
  float cup, curl; /* linear and quadratic coefficients of its height against the distance from its root */
  float notch;     /* inset of every second vertex of the outline */
  uint32_t root_srgb, tip_srgb;
} Lamina;

typedef struct Flower {
  Lamina petal;
  float head_radius;
  float eye_radius, eye_height; /* of the central cone, as fractions of `head_radius` */
  float proxy_radius;           /* of the disc with the head's area, as a fraction of `head_radius` */
  uint32_t eye_srgb, proxy_srgb;
  uint8_t petal_count, petal_vertex_counts[2]; /* at the two finer LODs */
} Flower;

static const Flower FLOWERS[] = {
    [SW_FLOWER_MESH_DAISY] = {.petal = {0.165f, 0.35f, -0.3f, 0, 0xd4d8bc, 0xeeeee8},
                              .head_radius = 0.064f,
                              .eye_radius = 0.3f,
                              .eye_height = 0.24f,
                              .proxy_radius = 0.96f,
                              .eye_srgb = 0xe8b414,
                              .proxy_srgb = 0xe6e2cc,
                              .petal_count = 14,
                              .petal_vertex_counts = {3, 5}},
    [SW_FLOWER_MESH_POPPY] = {.petal = {0.72f, 0.1f, 0.7f, 0.07f, 0x70100a, 0xdc2c14},
                              .head_radius = 0.075f,
                              .eye_radius = 0.2f,
                              .eye_height = 0.3f,
                              .proxy_radius = 1,
                              .eye_srgb = 0x242a1c,
                              .proxy_srgb = 0xc82812,
                              .petal_count = 5,
                              .petal_vertex_counts = {5, 9}},
    [SW_FLOWER_MESH_CORNFLOWER] = {.petal = {0.3f, 0.55f, -0.2f, 0.26f, 0x4838a8, 0x4c70e4},
                                   .head_radius = 0.06f,
                                   .eye_radius = 0.28f,
                                   .eye_height = 0.5f,
                                   .proxy_radius = 0.73f,
                                   .eye_srgb = 0x50288c,
                                   .proxy_srgb = 0x4a5ed0,
                                   .petal_count = 7,
                                   .petal_vertex_counts = {4, 7}},
    [SW_FLOWER_MESH_BUTTERCUP] = {.petal = {0.5f, 0.15f, 0.45f, 0, 0xc89808, 0xf4cc10},
                                  .head_radius = 0.044f,
                                  .eye_radius = 0.24f,
                                  .eye_height = 0.25f,
                                  .proxy_radius = 0.95f,
                                  .eye_srgb = 0xb0ac20,
                                  .proxy_srgb = 0xecc410,
                                  .petal_count = 5,
                                  .petal_vertex_counts = {5, 8}},
};

static const Lamina STEM_LEAF = {0.11f, 1.3f, -0.6f, 0, 0x3c5824, 0x527432};

/* The cylindrical coordinate frame of a head or a leaf. */
typedef struct Frame {
  float origin[3], axis[3];
  float scale;
} Frame;

/* Sets the current vertex's position and normal from cylindrical coordinates in `frame`. */
static void set_vertex_in_frame(SwMeshBuilder *builder, const Frame *frame, float angle_turns, float radius,
                                float height) {
  SwardMeshVertex *vertex = &builder->vertex;
  float radial[3];
  sw_vec_set_perpendicular(radial, frame->axis, angle_turns);
  sw_vec_copy(vertex->position, frame->origin);
  sw_vec_add_scaled(vertex->position, radial, radius * frame->scale);
  sw_vec_add_scaled(vertex->position, frame->axis, height * frame->scale);
  sw_vec_copy(vertex->normal, frame->axis);
  sw_vec_add_scaled(vertex->normal, radial, -0.6f * height);
  vertex->normal[1] += 1;
}

typedef struct PolarPoint {
  float radius, angle_turns;
} PolarPoint;

/* Returns outline vertex `index`, from 1 to `vertex_count` - 1, on an ellipse around the lamina's outer end. */
static PolarPoint get_outline_point(const Lamina *lamina, uint32_t index, uint32_t vertex_count, float length_jitter) {
  const bool is_coarse = vertex_count < MIN_CUPPED_VERTICES;
  float ellipse[3];
  sw_vec_set_direction(ellipse, 0.64f * ((float)index / (float)vertex_count - 0.5f) * (vertex_count > 4 ? 1.3f : 1.7f),
                       0);
  const float length =
      vertex_count == 3 ? TRIANGLE_PETAL_SCALE : (0.62f + 0.38f * ellipse[0]) * (is_coarse ? COARSE_PETAL_SCALE : 1);
  return (PolarPoint){length * (1 + length_jitter - (index % 2 || is_coarse ? 0 : lamina->notch)),
                      ellipse[2] * lamina->width / (float)(2 * SW_PI) / length};
}

/* Vertex 0 is the root and the others are the outline. A cupped lamina has one more vertex, at its centre. */
static void emit_lamina(SwMeshBuilder *builder, const Frame *frame, const Lamina *lamina, float angle_turns,
                        uint32_t vertex_count) {
  const uint32_t seed = (uint32_t)(angle_turns * 100);
  const float length_jitter = PETAL_JITTER * sw_hash_to_signed(seed, 0);
  const float slope_jitter = PETAL_JITTER * sw_hash_to_signed(seed, 1);
  const bool is_cupped = vertex_count >= MIN_CUPPED_VERTICES && lamina->notch < 0.2f;
  for (uint32_t i = 0; i < vertex_count + is_cupped; i++) {
    const bool is_centre = i == vertex_count;
    const PolarPoint point = i > 0 && !is_centre ? get_outline_point(lamina, i, vertex_count, length_jitter)
                                                 : (PolarPoint){is_centre ? 0.45f : 0, 0};
    const float height = point.radius * (lamina->cup + slope_jitter + point.angle_turns + point.radius * lamina->curl);
    set_vertex_in_frame(builder, frame, angle_turns + point.angle_turns, point.radius, height);
    float root_colour[3], tip_colour[3];
    sw_decode_hex_colour(root_colour, lamina->root_srgb);
    sw_decode_hex_colour(tip_colour, lamina->tip_srgb);
    sw_vec_mix(builder->vertex.colour, root_colour, tip_colour, sw_saturate(1.4f * point.radius));
    sw_emit_vertex(builder, 1 + slope_jitter);
    if (is_cupped && i + 1 >= vertex_count) sw_emit_ring(builder, is_centre ? 1 : vertex_count, is_centre);
  }
  if (!is_cupped) sw_emit_fan(builder, vertex_count);
}

/* Emits a cone around the frame's axis. With three sides it is one triangle, tilted to be visible from the side. */
static void emit_cone(SwMeshBuilder *builder, const Frame *frame, uint32_t side_count, float radius, float base_height,
                      float apex_height) {
  for (uint32_t side = 0; side < side_count; side++) {
    set_vertex_in_frame(builder, frame, (float)side / (float)side_count, radius,
                        side_count == 3 && side == 0 ? apex_height : base_height);
    sw_emit_vertex(builder, 0.97f);
  }
  if (side_count == 3) {
    sw_emit_fan(builder, side_count);
    return;
  }
  sw_emit_ring(builder, side_count, false);
  set_vertex_in_frame(builder, frame, 0, 0, apex_height);
  sw_emit_vertex(builder, 1.1f);
  sw_emit_ring(builder, 1, true);
}

static void emit_head(SwMeshBuilder *builder, const Flower *flower, const Frame *frame, uint32_t stem_index) {
  /* The circumradius of a triangle and of a square, relative to the radius of a disc with the same coverage. */
  static const float proxy_scales[] = {1.58f, 1.18f};
  const uint32_t lod = builder->lod;
  const Lamina *petal = &flower->petal;
  if (lod < SW_COUNT(proxy_scales)) {
    sw_decode_hex_colour(builder->vertex.colour, flower->proxy_srgb);
    emit_cone(builder, frame, 3 + lod, flower->proxy_radius * proxy_scales[lod], petal->cup + petal->curl, -0.2f);
    return;
  }
  for (uint32_t i = 0; i < flower->petal_count; i++)
    emit_lamina(builder, frame, petal, (float)i / (float)flower->petal_count + (float)stem_index,
                flower->petal_vertex_counts[lod - SW_COUNT(proxy_scales)]);
  sw_decode_hex_colour(builder->vertex.colour, flower->eye_srgb);
  emit_cone(builder, frame, lod == SW_FINEST_LOD ? 7 : 4, flower->eye_radius, 0.5f * flower->eye_height,
            flower->eye_height);
}

void sw_generate_flower_mesh(SwMeshBuilder *builder, SwFlowerMeshType type) {
  static const uint8_t side_counts[] = {0, 2, 3, 3}, segment_counts[] = {0, 1, 1, 3};
  const Flower *flower = &FLOWERS[type];
  const uint32_t lod = builder->lod;
  builder->vertex.leaf = 1;
  for (uint32_t i = 0; i < STEM_COUNT; i++) {
    const float angle_turns = (float)i * SW_GOLDEN_TURNS + 0.3f * (float)type;
    /* The tube runs from the head down to the ground, so that the grass hides its pointed end. */
    SwTube stem = {.radius = STEM_RADIUS * (lod == SW_FINEST_LOD ? 1 : 1.25f),
                   .tip_radius = 1.4f * STEM_RADIUS,
                   .brightness = 1,
                   .tip_brightness = ROOT_BRIGHTNESS,
                   .side_count = side_counts[lod],
                   .segment_count = segment_counts[lod]};
    Frame head = {.scale = flower->head_radius * (1 - 0.09f * (float)i)};
    sw_vec_set_direction(head.axis, angle_turns, 0);
    sw_vec_scale(stem.root, head.axis, STEM_OFFSET_STEP * (1 + (float)i));
    stem.root[1] = 1 - STEM_HEIGHT_STEP * (float)i;
    sw_vec_scale(stem.control, stem.root, 0.25f);
    stem.control[1] = 0.6f * stem.root[1];
    sw_decode_hex_colour(builder->vertex.colour, STEM_SRGB);
    sw_emit_tube(builder, &stem);

    sw_vec_copy(head.origin, stem.root);
    head.origin[1] += STEM_RADIUS;
    head.axis[1] = 1 / HEAD_TILT;
    sw_vec_normalise(head.axis);
    emit_head(builder, flower, &head, i);

    for (uint32_t leaf = 0; lod == SW_FINEST_LOD && leaf < LEAVES_PER_STEM; leaf++) {
      Frame frame = {.axis = {0, 1, 0}, .scale = 0.17f - 0.05f * (float)leaf};
      sw_evaluate_tube(&stem, (float)(LEAVES_PER_STEM - leaf) / (float)stem.segment_count, frame.origin);
      emit_lamina(builder, &frame, &STEM_LEAF, angle_turns + 0.45f * (float)leaf, 4);
    }
  }
}
