/* Cloud shadows, from the noise texture moving with the wind or from the host's map. */
#include "core/environment/cloud_shadows.h"

#include "core/base/allocator.h"
#include "core/base/error.h"

/* The range of noise values over which a cloud's opacity rises from 0 to 1. */
static constexpr float EDGE_WIDTH = 0.3f;
static constexpr double NOISE_ROTATION_RAD = 2.6;

/* Returns the mean red value of the pixels under a texel, or that of the one pixel that contains the texel. */
static uint8_t resample_texel(const SwardImage *map, size_t column, size_t row) {
  const size_t left = column * map->width / SW_NOISE_TEXELS, top = row * map->height / SW_NOISE_TEXELS;
  size_t sum = 0, count = 0;
  for (size_t y = top; y == top || y < (row + 1) * map->height / SW_NOISE_TEXELS; y++) {
    for (size_t x = left; x == left || x < (column + 1) * map->width / SW_NOISE_TEXELS; x++, count++)
      sum += map->rgba[(y * map->width + x) * 4];
  }
  return (uint8_t)(sum / count);
}

/* Magnifies the red channel of mip levels 2, 4 and 6 into the other channels of level 0. The map shares the noise's
 * texture, whose other levels are taken, so the shaders interpolate between channels instead. */
static void store_mips_in_channels(SwNoiseTexture *map) {
  const uint8_t *mip = map->texels;
  for (size_t channel = 1, size = SW_NOISE_TEXELS; channel < 4; channel++) {
    mip += size * size * 5;
    size /= 4;
    const float scale = (float)size / SW_NOISE_TEXELS, offset = scale / 2 - 0.5f + (float)size;
    for (size_t i = 0; i < (size_t)SW_NOISE_TEXELS * SW_NOISE_TEXELS; i++) {
      const size_t column = i % SW_NOISE_TEXELS, row = i / SW_NOISE_TEXELS;
      const float x = (float)column * scale + offset, y = (float)row * scale + offset;
      const size_t left = (size_t)x, top = (size_t)y, mask = size - 1;
      float rows[2];
      for (size_t j = 0; j < 2; j++) {
        const uint8_t *texels = mip + ((top + j) & mask) * size * 4;
        rows[j] = sw_mix(texels[(left & mask) * 4], texels[((left + 1) & mask) * 4], x - (float)left);
      }
      map->texels[i * 4 + channel] = sw_pack_unorm8(sw_mix(rows[0], rows[1], y - (float)top) / 255);
    }
  }
}

SwardResult sw_set_cloud_map(SwClouds *clouds, const SwardImage *map, const SwardAllocator *allocator,
                             SwardMessage *out_error) {
  if (!map) {
    sw_release(allocator, clouds->map);
    clouds->map = nullptr;
    return SWARD_OK;
  }
  if (map->width - 1 >= SWARD_MAX_CUTOUT_PX || map->height - 1 >= SWARD_MAX_CUTOUT_PX)
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "map.width and map.height must be in [1, %d], got %u x %u",
                        SWARD_MAX_CUTOUT_PX, map->width, map->height);
  if (!clouds->map) clouds->map = sw_allocate(allocator, sizeof *clouds->map);
  if (!clouds->map) return sw_set_error(out_error, SWARD_ERROR_MEMORY, "out of memory for the cloud map");
  for (size_t i = 0; i < (size_t)SW_NOISE_TEXELS * SW_NOISE_TEXELS; i++)
    clouds->map->texels[i * 4] = resample_texel(map, i % SW_NOISE_TEXELS, i / SW_NOISE_TEXELS);
  sw_generate_noise_mipmaps(clouds->map);
  store_mips_in_channels(clouds->map);
  clouds->has_map_changed = true;
  return SWARD_OK;
}

SwardResult sw_move_cloud_map(SwClouds *clouds, double x_m, double z_m, double size_m, SwardMessage *out_error) {
  if (!sw_is_point_valid((SwardPoint){x_m, 0, z_m}))
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "x_m and z_m must be within %g of 0, got (%g, %g)",
                        SW_MAX_COORDINATE_M, x_m, z_m);
  if (!(size_m >= 1 && size_m <= SW_MAX_COORDINATE_M))
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "size_m must be in [1, %g], got %g", SW_MAX_COORDINATE_M, size_m);
  clouds->map_x_m = x_m;
  clouds->map_z_m = z_m;
  clouds->map_size_m = size_m;
  return SWARD_OK;
}

/* Returns the bias for which the mean opacity over a uniform noise equals `cover`. */
static float get_opacity_bias(float cover) {
  const float minority = sw_min(cover, 1 - cover);
  const float noise_range = minority < EDGE_WIDTH / 2 ? sqrtf(2 * EDGE_WIDTH * minority) : minority + EDGE_WIDTH / 2;
  return (cover < 0.5f ? noise_range - 1 : EDGE_WIDTH - noise_range) / EDGE_WIDTH;
}

SwardCloudUniforms sw_advance_clouds(SwClouds *clouds, const SwParams *look, const SwardWind *wind, SwardPoint eye,
                                     double seconds) {
  for (int axis = 0; axis < 2; axis++)
    clouds->offset_m[axis] += (seconds - clouds->seconds) * look->cloud_speed * wind->direction[axis];
  clouds->seconds = seconds;

  SwardCloudUniforms uniforms = {.darkness = clouds->map || look->cloud_cover > 0 ? (float)look->cloud_darkness : 0};
  if (clouds->map) {
    const double size_m = clouds->map_size_m > 0 ? clouds->map_size_m : look->cloud_size * SW_NOISE_FEATURES;
    const SwardPoint eye_on_map = {eye.x - clouds->map_x_m, 0, eye.z - clouds->map_z_m};
    uniforms.has_map = true;
    uniforms.opacity_scale = 1;
    uniforms.mip_level = sw_compute_noise_transform(size_m / SW_NOISE_FEATURES, 0, eye_on_map, &uniforms.transform);
    return uniforms;
  }
  const SwardPoint eye_on_noise = {eye.x - clouds->offset_m[0], 0, eye.z - clouds->offset_m[1]};
  uniforms.opacity_bias = get_opacity_bias((float)look->cloud_cover);
  uniforms.opacity_scale = 1 / EDGE_WIDTH;
  uniforms.mip_level =
      sw_compute_noise_transform(look->cloud_size, NOISE_ROTATION_RAD, eye_on_noise, &uniforms.transform);
  return uniforms;
}
