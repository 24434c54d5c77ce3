/* Three-component float vectors. Unless stated otherwise, `out` may alias an input. Angles are in turns (1 = 360°). */
#ifndef SWARD_CORE_BASE_VECTOR_H
#define SWARD_CORE_BASE_VECTOR_H

/* out = v */
void sw_vec_copy(float out[3], const float v[3]);

/* out = v * scale */
void sw_vec_scale(float out[3], const float v[3], float scale);

/* out += v * scale */
void sw_vec_add_scaled(float out[3], const float v[3], float scale);

/* out = a - b */
void sw_vec_subtract(float out[3], const float a[3], const float b[3]);

/* out = a + (b - a) * t */
void sw_vec_mix(float out[3], const float a[3], const float b[3], float t);

/* Returns a · b. */
float sw_vec_dot(const float a[3], const float b[3]);

/* out = a × b. `out` must not alias `a` or `b`. */
void sw_vec_cross(float out[3], const float a[3], const float b[3]);

/* Scales `v` to unit length and returns its previous length. A zero vector becomes +y. */
float sw_vec_normalise(float v[3]);

/* Sets `out` to the unit vector with the component `y`, at `azimuth_turns` from +x towards +z. */
void sw_vec_set_direction(float out[3], float azimuth_turns, float y);

/* Sets `out` to the unit vector perpendicular to `axis` at `angle_turns` around it. */
void sw_vec_set_perpendicular(float out[3], const float axis[3], float angle_turns);

#endif
