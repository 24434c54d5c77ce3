/* Three octaves of gradient noise, after Perlin, "Improving Noise" (2002). */
#include "core/environment/noise_texture.h"

#include <string.h>

enum { SIZE = SW_NOISE_TEXELS, OCTAVE_COUNT = 3, MAX_CELL_COUNT = SW_NOISE_FEATURES << (OCTAVE_COUNT - 1) };

static constexpr float OCTAVE_WEIGHTS[OCTAVE_COUNT] = {1, 0.42f, 0.18f};
/* The standard deviation of the weighted sum of the octaves. */
static constexpr float SUM_DEVIATION = 0.172f;
/* The amplitude of the value noise that is added to hide the lattice. */
static constexpr float VALUE_NOISE_WEIGHT = 0.4f;

static float apply_quintic_fade(float t) { return t * t * t * (t * (t * 6 - 15) + 10); }

/* Returns a lattice point's contribution at a vertical offset of `offset` cells. */
static float evaluate_lattice_point(uint32_t hash, float offset) {
  return (sward_get_random(hash, 1) - 0.5f) * offset + VALUE_NOISE_WEIGHT * (sward_get_random(hash, 2) - 0.5f);
}

static void add_octave(float row[SIZE], uint32_t y, uint32_t cell_count, uint32_t seed, float weight) {
  /* Gradient noise is zero on its lattice, so each octave's lattice has a different offset. */
  const uint32_t cell_texels = SIZE / cell_count, offset = sward_mix_bits(seed), offset_y = y + (offset >> 8u);
  const float v = ((float)(offset_y % cell_texels) + 0.5f) / (float)cell_texels, weight_y = apply_quintic_fade(v);
  float slopes[MAX_CELL_COUNT], intercepts[MAX_CELL_COUNT];
  for (uint32_t cell = 0; cell < cell_count; cell++) {
    const uint32_t hash = sward_hash_2d(cell, offset_y / cell_texels % cell_count, seed);
    const uint32_t next_hash = sward_hash_2d(cell, (offset_y / cell_texels + 1) % cell_count, seed);
    slopes[cell] = sw_mix(sward_get_random(hash, 0), sward_get_random(next_hash, 0), weight_y) - 0.5f;
    intercepts[cell] = sw_mix(evaluate_lattice_point(hash, v), evaluate_lattice_point(next_hash, v - 1), weight_y);
  }
  for (uint32_t texel = 0; texel < cell_texels; texel++) {
    const float u = ((float)texel + 0.5f) / (float)cell_texels, weight_x = apply_quintic_fade(u);
    for (uint32_t cell = 0; cell < cell_count; cell++) {
      const uint32_t next = (cell + 1) & (cell_count - 1);
      row[(cell * cell_texels + texel + offset) % SIZE] +=
          weight * sw_mix(intercepts[cell] + slopes[cell] * u, intercepts[next] + slopes[next] * (u - 1), weight_x);
    }
  }
}

/* The sum is nearly normal, so this approximation of the normal distribution function makes it uniform. */
static float map_to_uniform(float sum) {
  const float x = sum / SUM_DEVIATION, cubic = x * (0.8f + 0.2f * x * x);
  return 0.5f + 0.5f * cubic / sqrtf(1 + cubic * cubic);
}

void sw_generate_noise(SwNoiseTexture *noise, uint32_t seed) {
  for (uint32_t channel = 0; channel < 4; channel++) {
    for (uint32_t y = 0; y < SIZE; y++) {
      float row[SIZE] = {};
      for (uint32_t octave = 0; octave < OCTAVE_COUNT; octave++)
        add_octave(row, y, SW_NOISE_FEATURES << octave, sward_hash_2d(channel, octave, seed), OCTAVE_WEIGHTS[octave]);
      for (uint32_t x = 0; x < SIZE; x++)
        noise->texels[(y * SIZE + x) * 4 + channel] = sw_pack_unorm8(map_to_uniform(row[x]));
    }
  }
  sw_generate_noise_mipmaps(noise);
}

void sw_generate_noise_mipmaps(SwNoiseTexture *noise) {
  uint8_t *source = noise->texels;
  for (size_t size = SIZE; size > 1; size /= 2) {
    uint8_t *destination = source + size * size * 4;
    for (size_t i = 0; i < size * size; i++) {
      const size_t texel = i / 4, half_size = size / 2;
      const uint8_t *corner = source + ((texel / half_size * size + texel % half_size) * 2) * 4 + i % 4;
      /* The rounding alternates, so that the mean does not drift. */
      destination[i] =
          (uint8_t)((corner[0] + corner[4] + corner[size * 4] + corner[size * 4 + 4] + 1 + (texel & 1)) / 4);
    }
    source = destination;
  }
}

void sw_sample_noise(const SwNoiseTexture *noise, double u, double v, float out_channels[4]) {
  const double x = (u - floor(u)) * SIZE + (SIZE - 0.5), y = (v - floor(v)) * SIZE + (SIZE - 0.5);
  const float fraction_x = (float)(x - floor(x)), fraction_y = (float)(y - floor(y));
  memset(out_channels, 0, 4 * sizeof(float));
  for (size_t corner = 0; corner < 4; corner++) {
    const uint8_t *texel =
        noise->texels + (((size_t)y + corner / 2) % SIZE * SIZE + ((size_t)x + corner % 2) % SIZE) * 4;
    const float weight = (corner % 2 ? fraction_x : 1 - fraction_x) * (corner / 2 ? fraction_y : 1 - fraction_y) / 255;
    for (int i = 0; i < 4; i++) out_channels[i] += weight * (float)texel[i];
  }
}

bool sw_get_noise_range(const SwNoiseTexture *noise, const double centre[2], const double half_extent[2],
                        uint32_t max_texel_count, float out_min[4], float out_max[4]) {
  if ((2 * half_extent[0] * SIZE + 2) * (2 * half_extent[1] * SIZE + 2) > max_texel_count) return false;
  uint32_t first[2], last[2];
  for (int axis = 0; axis < 2; axis++) {
    const double texel = (centre[axis] - floor(centre[axis]) + 1) * SIZE - 0.5;
    first[axis] = (uint32_t)(texel - half_extent[axis] * SIZE);
    last[axis] = (uint32_t)(texel + half_extent[axis] * SIZE) + 1;
  }
  uint8_t min[4] = {255, 255, 255, 255}, max[4] = {};
  for (size_t y = first[1]; y <= last[1]; y++) {
    for (size_t x = first[0]; x <= last[0]; x++) {
      const uint8_t *texel = noise->texels + (y % SIZE * SIZE + x % SIZE) * 4;
      for (int i = 0; i < 4; i++) {
        min[i] = texel[i] < min[i] ? texel[i] : min[i];
        max[i] = texel[i] > max[i] ? texel[i] : max[i];
      }
    }
  }
  for (int i = 0; i < 4; i++) {
    out_min[i] = (float)min[i] / 255;
    out_max[i] = (float)max[i] / 255;
  }
  return true;
}

float sw_compute_noise_transform(double feature_size_m, double rotation_rad, SwardPoint eye,
                                 SwardNoiseTransform *out_transform) {
  const double uv_per_m = 1 / (feature_size_m * SW_NOISE_FEATURES);
  const double real = cos(rotation_rad) * uv_per_m, imaginary = sin(rotation_rad) * uv_per_m;
  const double u = real * eye.x - imaginary * eye.z, v = imaginary * eye.x + real * eye.z;
  *out_transform = (SwardNoiseTransform){.rotation_scale = {(float)real, (float)imaginary},
                                         .offset = {(float)(u - floor(u)), (float)(v - floor(v))}};
  return (float)log2(uv_per_m * SIZE);
}
