/* Packs an atlas's outlines and a mesh's vertices into texels. */
#include "core/layer/geometry_packing.h"

#include "core/base/allocator.h"
#include "core/base/shader_types.h"

static_assert(SWARD_LOD_COUNT * SWARD_MAX_MESH_VERTICES <= 1 << SWARD_PROP_LOD_SHIFT,
              "an index must hold every LOD's vertices");

SwTextureRegion sw_get_packed_region(uint32_t texel_count) {
  const uint32_t width = texel_count < SWARD_DATA_TEXTURE_WIDTH ? texel_count : SWARD_DATA_TEXTURE_WIDTH;
  return (SwTextureRegion){.width = width, .height = (texel_count + width - 1) / width};
}

size_t sw_count_mesh_indices(const SwardMeshInfo *mesh) {
  size_t index_count = 0;
  for (uint32_t lod = 0; lod < SWARD_LOD_COUNT; lod++) index_count += (size_t)mesh->triangles[lod] * 3;
  return index_count;
}

/* Returns the left and right edge as two unorm bytes, rounded outwards. */
static uint32_t pack_edges(const float edges[2]) {
  return (uint32_t)floorf(sw_saturate(edges[0]) * 255) | (uint32_t)ceilf(sw_saturate(edges[1]) * 255) << 8u;
}

/* Returns the square roots of the channels as three unorm bytes. */
static uint32_t pack_colour(const float colour[3]) {
  uint32_t bits = 0;
  for (uint32_t i = 0; i < 3; i++) bits |= (uint32_t)sw_pack_unorm8(sqrtf(sw_saturate(colour[i]))) << (8 * i);
  return bits;
}

uint32_t *sw_pack_outlines(const SwardAtlasInfo *atlas, const SwardAllocator *allocator) {
  uint32_t *words = sw_allocate(allocator, atlas->cell_count * sizeof(uint32_t[4]));
  if (!words) return nullptr;
  for (size_t cell = 0; cell < atlas->cell_count; cell++) {
    const SwardOutline *outline = &atlas->cells[cell].outline;
    uint32_t *texel = words + cell * 4;
    texel[0] = pack_edges(outline->quad[0]) | pack_edges(outline->quad[1]) << 16u;
    texel[1] = pack_edges(outline->strip[0]) | pack_edges(outline->strip[1]) << 16u;
    texel[2] = pack_edges(outline->strip[2]) | (uint32_t)ceilf(sw_saturate(outline->top) * 255) << 16u;
    texel[3] = pack_colour(atlas->cells[cell].colour);
  }
  return words;
}

/* Clamps the magnitude to 60000, and flushes subnormal results to zero. */
static uint32_t pack_half(float value) {
  int exponent = 0;
  const float mantissa = frexpf(sw_min(fabsf(value), 60000), &exponent);
  if (mantissa == 0 || exponent < -13) return 0;
  return (value < 0 ? 0x8000u : 0) | (((uint32_t)(exponent + 13) << 10u) + (uint32_t)(mantissa * 2048 + 0.5f));
}

/* Returns two snorm bytes for sward_decode_octahedral(). */
static uint32_t pack_octahedral(const float normal[3]) {
  const float l1_norm = fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2]) + 1e-9f;
  uint32_t bits = 0;
  for (size_t i = 0; i < 2; i++) {
    const float encoded = normal[2 * i] / l1_norm + copysignf(sw_max(-normal[1] / l1_norm, 0), normal[2 * i]);
    bits |= ((uint32_t)(int32_t)floorf(encoded * 127 + 0.5f) & 255u) << (8 * i);
  }
  return bits;
}

uint32_t *sw_pack_mesh(const SwardMeshInfo *mesh, const SwardAllocator *allocator) {
  const SwTextureRegion region = sw_get_packed_region(mesh->vertex_count);
  const size_t vertex_words = (size_t)region.width * region.height * 4;
  uint32_t *words = sw_allocate(allocator, (vertex_words + sw_count_mesh_indices(mesh)) * sizeof(uint32_t));
  if (!words) return nullptr;
  for (size_t i = 0; i < mesh->vertex_count; i++) {
    const SwardMeshVertex *vertex = &mesh->vertices[i];
    uint32_t *texel = words + i * 4;
    texel[0] = pack_half(vertex->position[0]) | pack_half(vertex->position[1]) << 16u;
    texel[1] = pack_half(vertex->position[2]) | pack_octahedral(vertex->normal) << 16u;
    texel[2] = pack_half(vertex->uv[0]) | pack_half(vertex->uv[1]) << 16u;
    texel[3] = pack_colour(vertex->colour) | (uint32_t)sw_pack_unorm8(vertex->leaf) << 24u;
  }
  uint32_t *next_index = words + vertex_words;
  for (uint32_t lod = 0; lod < SWARD_LOD_COUNT; lod++) {
    for (uint32_t i = 0; i < mesh->triangles[lod] * 3; i++)
      *next_index++ = lod << SWARD_PROP_LOD_SHIFT | mesh->indices[mesh->first_index[lod] + i];
  }
  return words;
}
