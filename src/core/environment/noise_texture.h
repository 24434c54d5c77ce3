/* The tiling noise from which all spatial variation is sampled: four independent channels, each uniform in [0, 1]. */
#ifndef SWARD_CORE_ENVIRONMENT_NOISE_TEXTURE_H
#define SWARD_CORE_ENVIRONMENT_NOISE_TEXTURE_H

#include "core/base/shader_types.h"

static constexpr uint32_t SW_NOISE_TEXELS = 256;
static constexpr uint32_t SW_NOISE_MIPS = 9;
/* The texture's width, in features of its lowest octave. */
static constexpr uint32_t SW_NOISE_FEATURES = 16;

typedef struct SwNoiseTexture {
  uint8_t texels[SW_NOISE_TEXELS * SW_NOISE_TEXELS * 4 * 4 / 3]; /* RGBA8, with the mip levels in order */
} SwNoiseTexture;

/* Fills every mip level. */
void sw_generate_noise(SwNoiseTexture *noise, uint32_t seed);

/* Computes the other mip levels from level 0. */
void sw_generate_noise_mipmaps(SwNoiseTexture *noise);

/* Samples level 0 as a repeating, bilinear GPU sampler does. */
void sw_sample_noise(const SwNoiseTexture *noise, double u, double v, float out_channels[4]);

/* Writes the range of each channel of level 0 within `half_extent` of `centre`, in texture coordinates. Returns false
 * and writes nothing if that would read more than about `max_texel_count` texels. */
bool sw_get_noise_range(const SwNoiseTexture *noise, const double centre[2], const double half_extent[2],
                        uint32_t max_texel_count, float out_min[4], float out_max[4]);

/* Fills the transform from eye-relative positions for features of `feature_size_m`, rotated by `rotation_rad`. Returns
 * the mip level for a footprint of one metre. */
float sw_compute_noise_transform(double feature_size_m, double rotation_rad, SwardPoint eye,
                                 SwardNoiseTransform *out_transform);

#endif
