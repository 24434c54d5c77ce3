/* Registers, creates, finds and frees a field's atlases and meshes. */
#include "core/layer/asset_registry.h"

#include "core/base/allocator.h"
#include "core/base/error.h"
#include "core/base/math.h"
#include "core/layer/geometry_packing.h"

#include <string.h>

/* A layer of cards that uses the "tufts" atlas gets the default shape. */
static SwTuftShape get_tuft_shape(const SwLayerParams *layer) {
  SwLayerParams defaults;
  if (layer->form.index != SWARD_FORM_TUFTS) {
    sw_reset_layer_params(&defaults, SWARD_FORM_TUFTS);
    layer = &defaults;
  }
  return (SwTuftShape){(uint32_t)layer->tuft_blade_count, (float)layer->tuft_base, (float)layer->tuft_jitter,
                       (float)layer->tuft_taper};
}

static bool are_shapes_equal(SwTuftShape a, SwTuftShape b) {
  return a.blade_count == b.blade_count && a.root_half_width == b.root_half_width && a.width_jitter == b.width_jitter &&
         a.taper == b.taper;
}

static bool is_prop_layer(const SwLayerParams *layer) { return layer->form.index == SWARD_FORM_PROPS; }
static const char *get_asset_name(const SwLayerParams *layer) {
  return is_prop_layer(layer) ? layer->mesh : layer->atlas;
}
static bool is_entry_free(const SwAsset *entry) { return !entry->atlas && !entry->mesh; }

const SwAsset *sw_find_layer_asset(const SwAssetRegistry *registry, const SwLayerParams *layer) {
  if (layer->form.index == SWARD_FORM_BLADES) return nullptr;
  for (const SwAsset *entry = registry->entries; entry < registry->entries + SW_COUNT(registry->entries); entry++) {
    if (is_prop_layer(layer) ? !entry->mesh : !entry->atlas) continue;
    if (strcmp(entry->name, get_asset_name(layer)) != 0) continue;
    const bool depends_on_shape = entry->builtin_atlas && strcmp(entry->name, "tufts") == 0;
    if (!depends_on_shape || are_shapes_equal(entry->tuft_shape, get_tuft_shape(layer))) return entry;
  }
  return nullptr;
}

static void free_entry(SwAsset *entry, const SwardAllocator *allocator) {
  sward_atlas_destroy(entry->builtin_atlas);
  sward_mesh_destroy(entry->builtin_mesh);
  sw_release(allocator, entry->packed_geometry);
  *entry = (SwAsset){};
}

/* Replaces `entry` with `asset`. If `asset` is empty or cannot be packed, frees it and leaves `entry` unchanged. */
static SwardResult replace_entry(SwAssetRegistry *registry, SwAsset *entry, SwAsset asset, const char *name,
                                 const SwardAllocator *allocator, SwardMessage *out_error) {
  if (asset.mesh) asset.packed_geometry = sw_pack_mesh(sward_mesh_info(asset.mesh), allocator);
  if (asset.atlas) asset.packed_geometry = sw_pack_outlines(sward_atlas_info(asset.atlas), allocator);
  if (!asset.packed_geometry) {
    free_entry(&asset, allocator);
    return sw_set_error(out_error, SWARD_ERROR_MEMORY, "out of memory for the asset \"%.120s\"", name);
  }
  memcpy(asset.name, name, strlen(name) + 1);
  asset.serial_number = ++registry->last_serial_number;
  free_entry(entry, allocator);
  *entry = asset;
  return SWARD_OK;
}

static SwAsset *find_host_entry(SwAssetRegistry *registry, const char *name, bool is_mesh) {
  for (SwAsset *entry = registry->entries; entry < registry->entries + SWARD_MAX_ATLASES; entry++) {
    if ((is_mesh ? entry->mesh != nullptr : entry->atlas != nullptr) && strcmp(entry->name, name) == 0) return entry;
  }
  return nullptr;
}

SwardResult sw_register_asset(SwAssetRegistry *registry, const char *name, SwAsset asset,
                              const SwardAllocator *allocator, SwardMessage *out_error) {
  if (strlen(name) >= SWARD_MAX_TEXT)
    return sw_set_error(out_error, SWARD_ERROR_RANGE, "name must have at most %d bytes, got %u", SWARD_MAX_TEXT - 1,
                        (unsigned)strlen(name));
  SwAsset *entry = find_host_entry(registry, name, asset.mesh != nullptr);
  for (size_t i = 0; !entry && i < SWARD_MAX_ATLASES; i++) {
    if (is_entry_free(&registry->entries[i])) entry = &registry->entries[i];
  }
  if (entry) return replace_entry(registry, entry, asset, name, allocator, out_error);
  return sw_set_error(out_error, SWARD_ERROR_LIMIT,
                      "cannot add \"%.120s\": a field holds at most %d atlases and meshes", name, SWARD_MAX_ATLASES);
}

/* Returns false if no built-in asset has the layer's name. If allocation fails, `out_asset` stays empty. */
static bool create_builtin_asset(const SwLayerParams *layer, const SwardAllocator *allocator, SwAsset *out_asset) {
  if (is_prop_layer(layer)) {
    const SwardResult result = sward_mesh_builtin(layer->mesh, allocator, &out_asset->builtin_mesh, nullptr);
    out_asset->mesh = out_asset->builtin_mesh;
    return result != SWARD_ERROR_NAME;
  }
  out_asset->tuft_shape = get_tuft_shape(layer);
  if (strcmp(layer->atlas, "cards") == 0)
    out_asset->builtin_atlas = sw_generate_card_atlas(allocator);
  else if (strcmp(layer->atlas, "flowers") == 0)
    out_asset->builtin_atlas = sw_generate_flower_atlas(allocator);
  else if (strcmp(layer->atlas, "tufts") == 0)
    out_asset->builtin_atlas = sw_generate_tuft_atlas(allocator, out_asset->tuft_shape);
  else
    return false;
  out_asset->atlas = out_asset->builtin_atlas;
  return true;
}

SwardResult sw_create_missing_assets(SwAssetRegistry *registry, const SwParams *look, const SwardAllocator *allocator,
                                     SwardMessage *out_error) {
  for (uint32_t layer_index = 0; layer_index < look->layer_count; layer_index++) {
    const SwLayerParams *layer = &look->layers[layer_index];
    if (layer->form.index == SWARD_FORM_BLADES || sw_find_layer_asset(registry, layer)) continue;
    const char *path = is_prop_layer(layer) ? "mesh.name" : "atlas.name";
    SwAsset asset = {};
    if (!create_builtin_asset(layer, allocator, &asset))
      return sw_set_error(out_error, SWARD_ERROR_NAME,
                          "layers.%u.%s: \"%.120s\" is not one of %s, or one given to the field", layer_index, path,
                          get_asset_name(layer), sw_find_param(path, true)->info.choices);
    SwAsset *entry = &registry->entries[SWARD_MAX_ATLASES];
    while (!is_entry_free(entry)) entry++;
    const SwardResult result = replace_entry(registry, entry, asset, get_asset_name(layer), allocator, out_error);
    if (result) return result;
  }
  return SWARD_OK;
}

SwardResult sw_unregister_asset(SwAssetRegistry *registry, const char *name, bool is_mesh, const SwParams *look,
                                const SwardAllocator *allocator, SwardMessage *out_error) {
  const char *kind = is_mesh ? "mesh" : "atlas";
  SwAsset *entry = find_host_entry(registry, name, is_mesh);
  if (!entry) return sw_set_error(out_error, SWARD_ERROR_NAME, "name \"%.120s\" is not a registered %s", name, kind);
  SwAsset removed = *entry;
  *entry = (SwAsset){};
  const SwardResult result = sw_create_missing_assets(registry, look, allocator, out_error);
  if (result)
    *entry = removed;
  else
    free_entry(&removed, allocator);
  sw_free_unused_assets(registry, look, allocator);
  if (result != SWARD_ERROR_NAME) return result;
  return sw_set_error(out_error, SWARD_ERROR_ORDER, "the look uses the %s \"%.120s\"; set another look first", kind,
                      name);
}

void sw_free_unused_assets(SwAssetRegistry *registry, const SwParams *look, const SwardAllocator *allocator) {
  for (size_t i = look ? SWARD_MAX_ATLASES : 0; i < SW_COUNT(registry->entries); i++) {
    SwAsset *entry = &registry->entries[i];
    if (is_entry_free(entry)) continue;
    bool is_used = false;
    for (uint32_t layer_index = 0; look && !is_used && layer_index < look->layer_count; layer_index++)
      is_used = sw_find_layer_asset(registry, &look->layers[layer_index]) == entry;
    if (!is_used) free_entry(entry, allocator);
  }
}
