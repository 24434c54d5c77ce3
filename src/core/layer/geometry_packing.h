/* Packs an atlas's outlines and a mesh's vertices into the texels that shaders/lib/card_vertex.wgsl and
 * prop_vertex.wgsl decode. */
#ifndef SWARD_CORE_LAYER_GEOMETRY_PACKING_H
#define SWARD_CORE_LAYER_GEOMETRY_PACKING_H

#include "core/gpu/command_list.h"

/* Returns one RGBA32 texel for each cell, or null if allocation fails. The caller frees it. */
[[nodiscard]] uint32_t *sw_pack_outlines(const SwardAtlasInfo *atlas, const SwardAllocator *allocator);

/* Returns the region of one texel for each vertex, followed by the indices of every LOD, or null if allocation fails.
 * The caller frees it. */
[[nodiscard]] uint32_t *sw_pack_mesh(const SwardMeshInfo *mesh, const SwardAllocator *allocator);

/* Returns the region of whole rows that holds `texel_count` texels, which is at least 1. */
SwTextureRegion sw_get_packed_region(uint32_t texel_count);

/* Returns the number of indices in all LODs of `mesh`. */
size_t sw_count_mesh_indices(const SwardMeshInfo *mesh);

#endif
