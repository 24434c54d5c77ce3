/* What the mesh generators share: deterministic random numbers and noise, colours, and tubes. */
#ifndef SWARD_CORE_BUILTIN_MESH_PROCEDURAL_H
#define SWARD_CORE_BUILTIN_MESH_PROCEDURAL_H

#include "core/mesh/builder.h"

/* The golden angle as a fraction of a turn: any number of its multiples are evenly distributed around the circle. */
static constexpr float SW_GOLDEN_TURNS = 0.618034f;

/* Returns element `index` of the random sequence of `seed`, in [-1, 1]. */
float sw_hash_to_signed(uint32_t seed, uint32_t index);

/* Adds a random offset in [-amplitude, amplitude] to each component of `v`. */
void sw_jitter_vector(float v[3], uint32_t seed, float amplitude);

/* Returns 3D value noise in [-1, 1], with `frequency` lattice cells per unit of `position`. */
float sw_sample_value_noise(const float position[3], float frequency, uint32_t seed);

/* Converts 0xRRGGBB in sRGB to linear RGB. */
void sw_decode_hex_colour(float out[3], uint32_t srgb);

/* A trunk, a branch or a stem: a tapered tube that ends in a point. */
typedef struct SwTube {
  float root[3], control[3], tip[3]; /* the centre line, a quadratic Bézier curve */
  float radius;
  float tip_radius; /* the radius that the taper would reach at the tip, where the last ring is a point instead */
  float flare;      /* extra radius at the root, as a fraction */
  float brightness, tip_brightness;
  uint32_t side_count, segment_count; /* 0 sides emit nothing, and 2 a flat triangle */
} SwTube;

/* Emits `tube` with the current vertex's colour and leaf weight. */
void sw_emit_tube(SwMeshBuilder *builder, const SwTube *tube);

/* Evaluates the centre line at `t` in [0, 1]. */
void sw_evaluate_tube(const SwTube *tube, float t, float point[3]);

#endif
