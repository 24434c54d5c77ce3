/* Uploads the atlases and meshes that a look uses. */
#include "core/layer/asset_registry.h"
#include "core/layer/geometry_packing.h"

/* Every layer has the same bind group layout, so one without an atlas or geometry binds these. */
static constexpr SwardResource PLACEHOLDER_ATLAS = {.kind = SWARD_RESOURCE_RGBA8, .width = 1, .height = 1, .mips = 1};
static constexpr SwardResource PLACEHOLDER_GEOMETRY = {
    .kind = SWARD_RESOURCE_RGBA32_UINT, .width = 1, .height = 1, .mips = 1};

/* `atlas` is null for an untextured mesh. */
static void upload_atlas(const SwardAtlasInfo *atlas, uint32_t id, bool is_clamped, bool omit_mipmaps,
                         SwCommandRecorder *commands) {
  if (!atlas) {
    sw_recreate_resource(commands, id, PLACEHOLDER_ATLAS);
    return;
  }
  const uint32_t mip_count = omit_mipmaps ? 1 : atlas->mip_count;
  sw_recreate_resource(commands, id,
                       (SwardResource){.kind = SWARD_RESOURCE_RGBA8_SRGB,
                                       .width = atlas->mips[0].width,
                                       .height = atlas->mips[0].height,
                                       .mips = mip_count,
                                       .is_clamped = is_clamped});
  for (uint32_t mip = 0; mip < mip_count; mip++) {
    const SwardImage *image = &atlas->mips[mip];
    sw_record_texture_write(commands, id, (SwTextureRegion){0, 0, image->width, image->height, mip}, image->rgba);
  }
}

static void upload_asset(const SwAsset *asset, uint32_t layer_index, bool omit_mipmaps, SwCommandRecorder *commands) {
  const SwardMeshInfo *mesh = asset->mesh ? sward_mesh_info(asset->mesh) : nullptr;
  const SwardAtlasInfo *atlas = sward_atlas_info(mesh ? mesh->atlas : asset->atlas);
  upload_atlas(atlas, SW_RESOURCE_ATLAS + layer_index, mesh == nullptr, omit_mipmaps, commands);

  const SwTextureRegion region = sw_get_packed_region(mesh ? mesh->vertex_count : atlas ? atlas->cell_count : 1);
  sw_recreate_resource(
      commands, SW_RESOURCE_GEOMETRY_DATA + layer_index,
      (SwardResource){.kind = SWARD_RESOURCE_RGBA32_UINT, .width = region.width, .height = region.height, .mips = 1});
  sw_record_texture_write(commands, SW_RESOURCE_GEOMETRY_DATA + layer_index, region, asset->packed_geometry);

  const uint32_t index_bytes = mesh ? (uint32_t)(sw_count_mesh_indices(mesh) * sizeof(uint32_t)) : 0;
  sw_recreate_resource(
      commands, SW_RESOURCE_PROP_INDICES + layer_index,
      (SwardResource){.kind = mesh ? SWARD_RESOURCE_INDICES : SWARD_RESOURCE_NONE, .width = index_bytes});
  if (mesh)
    sw_record_buffer_write(commands, SW_RESOURCE_PROP_INDICES + layer_index,
                           asset->packed_geometry + (size_t)region.width * region.height * 4, index_bytes);
}

/* Frees a layer's resources, or with `is_bound` replaces them with placeholders. */
static void clear_layer_resources(uint32_t layer_index, bool is_bound, SwCommandRecorder *commands) {
  sw_ensure_resource(commands, SW_RESOURCE_ATLAS + layer_index, is_bound ? PLACEHOLDER_ATLAS : (SwardResource){});
  sw_ensure_resource(commands, SW_RESOURCE_GEOMETRY_DATA + layer_index,
                     is_bound ? PLACEHOLDER_GEOMETRY : (SwardResource){});
  sw_ensure_resource(commands, SW_RESOURCE_PROP_INDICES + layer_index, (SwardResource){});
}

void sw_upload_assets(SwAssetRegistry *registry, const SwParams *look, bool omit_mipmaps, SwCommandRecorder *commands) {
  const SwAsset *assets[SWARD_MAX_LAYERS] = {};
  for (uint32_t i = 0; i < SWARD_MAX_LAYERS; i++) {
    const bool layer_exists = i < look->layer_count;
    assets[i] = layer_exists ? sw_find_layer_asset(registry, &look->layers[i]) : nullptr;
    uint32_t owner_index = 0;
    while (assets[owner_index] != assets[i]) owner_index++;
    registry->owner_layer_indices[i] = owner_index;

    if (owner_index != i || !assets[i]) {
      clear_layer_resources(i, layer_exists && owner_index == i, commands);
      registry->uploaded_serial_numbers[i] = 0;
      continue;
    }
    const bool is_up_to_date = commands->resources[SW_RESOURCE_ATLAS + i].kind != SWARD_RESOURCE_NONE &&
                               omit_mipmaps == registry->were_mipmaps_omitted &&
                               registry->uploaded_serial_numbers[i] == assets[i]->serial_number;
    if (!is_up_to_date) upload_asset(assets[i], i, omit_mipmaps, commands);
    registry->uploaded_serial_numbers[i] = assets[i]->serial_number;
  }
  registry->were_mipmaps_omitted = omit_mipmaps;
}
