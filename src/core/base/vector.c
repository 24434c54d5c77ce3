/* Three-component float vectors. */
#include "core/base/vector.h"

#include "core/base/math.h"

constexpr float RAD_PER_TURN = (float)(2 * SW_PI);

void sw_vec_copy(float out[3], const float v[3]) {
  for (int i = 0; i < 3; i++) out[i] = v[i];
}

void sw_vec_scale(float out[3], const float v[3], float scale) {
  for (int i = 0; i < 3; i++) out[i] = v[i] * scale;
}

void sw_vec_add_scaled(float out[3], const float v[3], float scale) {
  for (int i = 0; i < 3; i++) out[i] += v[i] * scale;
}

void sw_vec_subtract(float out[3], const float a[3], const float b[3]) {
  for (int i = 0; i < 3; i++) out[i] = a[i] - b[i];
}

void sw_vec_mix(float out[3], const float a[3], const float b[3], float t) {
  for (int i = 0; i < 3; i++) out[i] = sw_mix(a[i], b[i], t);
}

float sw_vec_dot(const float a[3], const float b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

void sw_vec_cross(float out[3], const float a[3], const float b[3]) {
  out[0] = a[1] * b[2] - a[2] * b[1];
  out[1] = a[2] * b[0] - a[0] * b[2];
  out[2] = a[0] * b[1] - a[1] * b[0];
}

float sw_vec_normalise(float v[3]) {
  static const float up[3] = {0, 1, 0};
  const float length = sw_length(v);
  sw_vec_scale(v, length > 0 ? v : up, length > 0 ? 1 / length : 1);
  return length;
}

void sw_vec_set_direction(float out[3], float azimuth_turns, float y) {
  const float horizontal_length = sqrtf(sw_max(1 - y * y, 0));
  out[0] = horizontal_length * cosf(azimuth_turns * RAD_PER_TURN);
  out[1] = y;
  out[2] = horizontal_length * sinf(azimuth_turns * RAD_PER_TURN);
}

void sw_vec_set_perpendicular(float out[3], const float axis[3], float angle_turns) {
  /* The basis flips where `axis` is parallel to this. Few stems point down and sideways, so tubes rarely twist. */
  static const float reference[3] = {0.8f, -0.6f, 0};
  float tangent[3], bitangent[3], circle_point[3];
  sw_vec_cross(tangent, axis, reference);
  sw_vec_normalise(tangent);
  sw_vec_cross(bitangent, tangent, axis);
  sw_vec_normalise(bitangent);
  sw_vec_set_direction(circle_point, angle_turns, 0);
  sw_vec_scale(out, tangent, circle_point[0]);
  sw_vec_add_scaled(out, bitangent, circle_point[2]);
}
