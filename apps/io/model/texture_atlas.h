/* Packs the textures of a model into one atlas, because a SwardMesh has a single image. Each tile covers the UV range
 * that the mesh uses, with texture repeats unrolled. */
#ifndef SWARD_IO_MODEL_TEXTURE_ATLAS_H
#define SWARD_IO_MODEL_TEXTURE_ATLAS_H

#include "common/image.h"

constexpr uint32_t TEXTURE_ATLAS_MAX_TILES = 64;

typedef enum TextureWrap { TEXTURE_WRAP_REPEAT, TEXTURE_WRAP_CLAMP, TEXTURE_WRAP_MIRROR } TextureWrap;

typedef struct TextureAtlasTile {
  Image image;                /* treated as white if `rgba` is null */
  float uv_min[2], uv_max[2]; /* the UV range that the mesh uses */
  TextureWrap wrap[2];
} TextureAtlasTile;

typedef struct TextureAtlas {
  TextureAtlasTile tiles[TEXTURE_ATLAS_MAX_TILES];
  uint32_t tile_count;
} TextureAtlas;

/* Converts `uv` in place from the texture of tile `tile_index` to the atlas. */
void texture_atlas_remap_uv(const TextureAtlas *atlas, uint32_t tile_index, float uv[2]);

/* Returns a newly allocated image of the atlas. Its `rgba` is null if allocation fails. */
Image texture_atlas_render(const TextureAtlas *atlas);

#endif
