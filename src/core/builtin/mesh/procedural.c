/* Deterministic random numbers and noise, colours, and tubes for the mesh generators. */
#include "core/builtin/mesh/procedural.h"

#include "core/base/math.h"
#include "core/base/shader_types.h"
#include "core/base/vector.h"

constexpr float NOISE_OFFSET = 256.0f;    /* keeps lattice coordinates positive */
constexpr float FLARE_EXPONENT = 8.0f;    /* of the flare's falloff from the root */
constexpr float FURROW_AMPLITUDE = 0.22f; /* variation of brightness, and twice that of radius, around a tube */

float sw_hash_to_signed(uint32_t seed, uint32_t index) {
  return (float)(int32_t)sward_hash_2d(seed, index, 1) * 0x1p-31f;
}

void sw_jitter_vector(float v[3], uint32_t seed, float amplitude) {
  for (uint32_t axis = 0; axis < 3; axis++) v[axis] += amplitude * sw_hash_to_signed(seed, ~axis);
}

float sw_sample_value_noise(const float position[3], float frequency, uint32_t seed) {
  float sum = 0;
  for (uint32_t corner = 0; corner < 8; corner++) {
    uint32_t node_key = 0;
    float weight = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
      const float coordinate = position[axis] * frequency + NOISE_OFFSET;
      const uint32_t node = (uint32_t)coordinate + (corner >> axis & 1u);
      weight *= sw_smoothstep(1, 0, fabsf(coordinate - (float)node));
      node_key = node_key << 10u | node;
    }
    sum += weight * sw_hash_to_signed(seed, node_key);
  }
  return sum;
}

void sw_decode_hex_colour(float out[3], uint32_t srgb) {
  for (uint32_t c = 0; c < 3; c++) out[c] = sw_linear_from_srgb((float)(srgb >> (16 - 8 * c) & 255u) / 255.0f);
}

void sw_evaluate_tube(const SwTube *tube, float t, float point[3]) {
  sw_vec_scale(point, tube->root, (1 - t) * (1 - t));
  sw_vec_add_scaled(point, tube->control, 2 * t * (1 - t));
  sw_vec_add_scaled(point, tube->tip, t * t);
}

void sw_emit_tube(SwMeshBuilder *builder, const SwTube *tube) {
  SwardMeshVertex *vertex = &builder->vertex;
  float axis[3];
  sw_vec_subtract(axis, tube->tip, tube->root);
  for (uint32_t ring = 0; tube->side_count && ring <= tube->segment_count; ring++) {
    /* A flared tube has its rings closer together near the root, where it is visible and its radius changes. */
    const float uniform_t = (float)ring / (float)tube->segment_count;
    const float t = uniform_t * sw_mix(1, uniform_t, sw_saturate(tube->flare));
    const bool is_tip = ring == tube->segment_count;
    const float radius = sw_mix(tube->radius, tube->tip_radius, t) * (1 + tube->flare * powf(1 - t, FLARE_EXPONENT));
    const uint32_t side_count = is_tip ? 1 : tube->side_count;
    for (uint32_t side = 0; side < side_count; side++) {
      const float furrow = FURROW_AMPLITUDE * (sw_hash_to_signed(side, 0) + 0.5f * sw_hash_to_signed(side, ring));
      sw_vec_set_perpendicular(vertex->normal, axis, (float)side / (float)side_count);
      sw_evaluate_tube(tube, t, vertex->position);
      sw_vec_add_scaled(vertex->position, vertex->normal, is_tip ? 0 : radius * (1 + 0.5f * furrow));
      /* A tube that starts on the ground has its whole first ring on it, whatever its lean. */
      if (ring == 0 && tube->root[1] == 0) vertex->position[1] = 0;
      vertex->normal[1] += vertex->leaf;
      sw_emit_vertex(builder, sw_mix(tube->brightness, tube->tip_brightness, t) * (1 + furrow));
    }
    /* With two sides the front and back faces coincide, so one triangle is enough. */
    if (tube->side_count == 2 && is_tip) sw_emit_fan(builder, 3);
    sw_emit_ring(builder, side_count, ring > 0 && tube->side_count > 2);
  }
}
