/* The atlases and meshes that a field's layers use: those that the host registers, which the registry borrows, and
 * built-in ones, which it creates on demand. */
#ifndef SWARD_CORE_LAYER_ASSET_REGISTRY_H
#define SWARD_CORE_LAYER_ASSET_REGISTRY_H

#include "core/builtin/atlases.h"
#include "core/gpu/command_list.h"
#include "core/look/param_table.h"

typedef struct SwAsset {
  char name[SWARD_MAX_TEXT];
  /* Exactly one of these is set, unless the entry is free. */
  const SwardAtlas *atlas;
  const SwardMesh *mesh;
  /* The same pointers, for an asset that the registry must destroy. */
  SwardAtlas *builtin_atlas;
  SwardMesh *builtin_mesh;
  uint32_t *packed_geometry; /* from sw_pack_outlines() or sw_pack_mesh() */
  SwTuftShape tuft_shape;    /* of the built-in "tufts" atlas */
  uint32_t serial_number;    /* unique, and not 0 */
} SwAsset;

/* Valid when zeroed. */
typedef struct SwAssetRegistry {
  /* The host's assets, then the built-in ones of two looks: the new look's exist before the old one's are freed. */
  SwAsset entries[SWARD_MAX_ATLASES + 2 * SWARD_MAX_LAYERS];
  uint32_t last_serial_number;
  uint32_t owner_layer_indices[SWARD_MAX_LAYERS];     /* for each layer, the layer whose resources hold its asset */
  uint32_t uploaded_serial_numbers[SWARD_MAX_LAYERS]; /* of the asset in each layer's resources, or 0 */
  bool were_mipmaps_omitted;
} SwAssetRegistry;

/* Adds the host's `asset`, which has only `atlas` or `mesh` set, or replaces the one of the same name and kind. */
[[nodiscard]] SwardResult sw_register_asset(SwAssetRegistry *registry, const char *name, SwAsset asset,
                                            const SwardAllocator *allocator, SwardMessage *out_error);

/* Removes the host's asset. If `look` uses it, a built-in asset of that name replaces it, or else this fails. */
[[nodiscard]] SwardResult sw_unregister_asset(SwAssetRegistry *registry, const char *name, bool is_mesh,
                                              const SwParams *look, const SwardAllocator *allocator,
                                              SwardMessage *out_error);

/* Creates the built-in assets that `look` needs. sw_free_unused_assets() must follow, even after a failure. */
[[nodiscard]] SwardResult sw_create_missing_assets(SwAssetRegistry *registry, const SwParams *look,
                                                   const SwardAllocator *allocator, SwardMessage *out_error);

/* Frees the built-in assets that `look` does not use. A null `look` frees every entry. */
void sw_free_unused_assets(SwAssetRegistry *registry, const SwParams *look, const SwardAllocator *allocator);

/* Returns null for a layer of blades, and for an asset that does not exist yet. */
const SwAsset *sw_find_layer_asset(const SwAssetRegistry *registry, const SwLayerParams *layer);

/* Brings every layer's atlas, geometry and index resources up to date. Layers that share an asset share its resources.
 */
void sw_upload_assets(SwAssetRegistry *registry, const SwParams *look, bool omit_mipmaps, SwCommandRecorder *commands);

#endif
