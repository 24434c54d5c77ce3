/* Resamples textures into a square grid of tiles, with alpha-weighted supersampling. */
#include "io/model/texture_atlas.h"

#include <math.h>
#include <stdlib.h>

enum { ATLAS_SIZE_PX = 1024, SAMPLES_PER_AXIS = 3 };

constexpr float TILE_MARGIN = 0.03f; /* fraction of a tile on each side, so that mips do not blend adjacent tiles */
constexpr float MIN_UV_EXTENT = 1e-6f;

static uint32_t get_tiles_per_side(const TextureAtlas *atlas) {
  return (uint32_t)ceilf(sqrtf((float)atlas->tile_count));
}
static float get_uv_extent(const TextureAtlasTile *tile, int axis) {
  return fmaxf(tile->uv_max[axis] - tile->uv_min[axis], MIN_UV_EXTENT);
}

void texture_atlas_remap_uv(const TextureAtlas *atlas, uint32_t tile_index, float uv[2]) {
  const uint32_t tiles_per_side = get_tiles_per_side(atlas),
                 tile_origin[2] = {tile_index % tiles_per_side, tile_index / tiles_per_side};
  for (int axis = 0; axis < 2; axis++) {
    const float fraction =
        (uv[axis] - atlas->tiles[tile_index].uv_min[axis]) / get_uv_extent(&atlas->tiles[tile_index], axis);
    uv[axis] = ((float)tile_origin[axis] + TILE_MARGIN + fraction * (1 - 2 * TILE_MARGIN)) / (float)tiles_per_side;
  }
}

static float wrap_coordinate(float coordinate, TextureWrap wrap) {
  if (wrap == TEXTURE_WRAP_MIRROR) return fabsf(coordinate - 2 * roundf(coordinate / 2));
  return wrap == TEXTURE_WRAP_CLAMP ? coordinate : coordinate - floorf(coordinate);
}

/* Returns the nearest source pixel for an atlas `position` in units of tiles. */
static const uint8_t *sample_atlas(const TextureAtlas *atlas, uint32_t tiles_per_side, const float position[2]) {
  static const uint8_t white[4] = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
  const uint32_t index = (uint32_t)position[1] * tiles_per_side + (uint32_t)position[0];
  if (index >= atlas->tile_count || !atlas->tiles[index].image.rgba) return white;
  const TextureAtlasTile *tile = &atlas->tiles[index];
  const uint32_t size[2] = {tile->image.width, tile->image.height};
  size_t pixel[2];
  for (int axis = 0; axis < 2; axis++) {
    const float fraction = (position[axis] - floorf(position[axis]) - TILE_MARGIN) / (1 - 2 * TILE_MARGIN);
    const float uv = tile->uv_min[axis] + fraction * get_uv_extent(tile, axis);
    pixel[axis] =
        (size_t)fminf(fmaxf(wrap_coordinate(uv, tile->wrap[axis]) * (float)size[axis], 0), (float)size[axis] - 1);
  }
  return tile->image.rgba + 4 * (pixel[1] * size[0] + pixel[0]);
}

Image texture_atlas_render(const TextureAtlas *atlas) {
  const Image image = {malloc((size_t)ATLAS_SIZE_PX * ATLAS_SIZE_PX * 4), ATLAS_SIZE_PX, ATLAS_SIZE_PX};
  const uint32_t tiles_per_side = get_tiles_per_side(atlas), sample_count = SAMPLES_PER_AXIS * SAMPLES_PER_AXIS;
  const float step = (float)tiles_per_side / (ATLAS_SIZE_PX * SAMPLES_PER_AXIS);
  for (uint32_t i = 0; image.rgba && i < ATLAS_SIZE_PX * ATLAS_SIZE_PX; i++) {
    uint32_t sum[4] = {};
    for (uint32_t sample_index = 0; sample_index < sample_count; sample_index++) {
      const uint32_t x = i % ATLAS_SIZE_PX * SAMPLES_PER_AXIS + sample_index % SAMPLES_PER_AXIS;
      const uint32_t y = i / ATLAS_SIZE_PX * SAMPLES_PER_AXIS + sample_index / SAMPLES_PER_AXIS;
      const uint8_t *pixel =
          sample_atlas(atlas, tiles_per_side, (float[]){((float)x + 0.5f) * step, ((float)y + 0.5f) * step});
      for (int channel = 0; channel < 3; channel++) sum[channel] += (uint32_t)pixel[channel] * pixel[3];
      sum[3] += pixel[3];
    }
    for (int channel = 0; channel < 3; channel++)
      image.rgba[4 * i + channel] = (uint8_t)(sum[3] ? sum[channel] / sum[3] : 0);
    image.rgba[4 * i + 3] = (uint8_t)(sum[3] / sample_count);
  }
  return image;
}
