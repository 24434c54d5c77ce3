/* Creates a WebGPU object for each of the core's resources, and caches the bind groups that use them. Objects are
 * released and never destroyed, so that commands already recorded keep them alive. */
#include "backend.h"

#include <string.h>

/* The default of GPUSamplerDescriptor.lodMaxClamp. */
constexpr float DEFAULT_MAX_LOD = 32;

static void release_resource(SwgResource *resource) {
  if (resource->buffer) wgpuBufferRelease(resource->buffer);
  if (resource->view) wgpuTextureViewRelease(resource->view);
  if (resource->texture) wgpuTextureRelease(resource->texture);
  if (resource->sampler) wgpuSamplerRelease(resource->sampler);
  *resource = (SwgResource){};
}

static WGPUBuffer create_buffer(const SwardWgpu *backend, const SwardResource *desc) {
  WGPUBufferUsage usage = WGPUBufferUsage_Storage;
  if (desc->kind == SWARD_RESOURCE_UNIFORMS) usage = WGPUBufferUsage_Uniform;
  if (desc->kind == SWARD_RESOURCE_INDIRECT) usage |= WGPUBufferUsage_Indirect;
  if (desc->kind == SWARD_RESOURCE_INDICES) usage = WGPUBufferUsage_Index;
  return wgpuDeviceCreateBuffer(backend->device, &(WGPUBufferDescriptor){.label = swg_make_string_view("sward"),
                                                                         .usage = usage | WGPUBufferUsage_CopyDst,
                                                                         .size = desc->width});
}

static void create_texture(const SwardWgpu *backend, const SwardResource *desc, SwgResource *out_resource) {
  WGPUTextureDescriptor texture = {.label = swg_make_string_view("sward"),
                                   .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
                                   .dimension = WGPUTextureDimension_2D,
                                   .size = {desc->width, desc->height, 1},
                                   .format = WGPUTextureFormat_RGBA8Unorm,
                                   .mipLevelCount = desc->mips,
                                   .sampleCount = 1};
  WGPUTextureViewDimension dimension = WGPUTextureViewDimension_2D;
  if (desc->kind == SWARD_RESOURCE_RGBA8_SRGB) texture.format = WGPUTextureFormat_RGBA8UnormSrgb;
  if (desc->kind == SWARD_RESOURCE_RGBA8_WRITTEN) texture.usage |= WGPUTextureUsage_StorageBinding;
  if (desc->kind == SWARD_RESOURCE_R32_FLOAT) texture.format = WGPUTextureFormat_R32Float;
  if (desc->kind == SWARD_RESOURCE_R32_UINT || desc->kind == SWARD_RESOURCE_RGBA32_UINT) {
    texture.format = desc->kind == SWARD_RESOURCE_R32_UINT ? WGPUTextureFormat_R32Uint : WGPUTextureFormat_RGBA32Uint;
    texture.usage |= WGPUTextureUsage_StorageBinding | WGPUTextureUsage_CopySrc;
  }
  if (desc->kind == SWARD_RESOURCE_SHADOW_MAPS) {
    /* A placeholder, bound while the host has set no shadow maps. */
    texture.format = WGPUTextureFormat_Depth16Unorm;
    texture.size = (WGPUExtent3D){1, 1, 2};
    texture.mipLevelCount = 1;
    dimension = WGPUTextureViewDimension_2DArray;
  }
  out_resource->texture = wgpuDeviceCreateTexture(backend->device, &texture);
  out_resource->view = wgpuTextureCreateView(
      out_resource->texture, &(WGPUTextureViewDescriptor){.dimension = dimension,
                                                          .mipLevelCount = texture.mipLevelCount,
                                                          .arrayLayerCount = texture.size.depthOrArrayLayers});
}

static WGPUSampler create_sampler(const SwardWgpu *backend, const SwardResource *desc) {
  const WGPUAddressMode address_mode =
      desc->kind == SWARD_RESOURCE_REPEAT_SAMPLER ? WGPUAddressMode_Repeat : WGPUAddressMode_ClampToEdge;
  const bool is_comparison = desc->kind == SWARD_RESOURCE_SHADOW_SAMPLER;
  return wgpuDeviceCreateSampler(
      backend->device, &(WGPUSamplerDescriptor){
                           .addressModeU = address_mode,
                           .addressModeV = address_mode,
                           .addressModeW = address_mode,
                           .magFilter = WGPUFilterMode_Linear,
                           .minFilter = WGPUFilterMode_Linear,
                           .mipmapFilter = is_comparison ? WGPUMipmapFilterMode_Nearest : WGPUMipmapFilterMode_Linear,
                           .lodMaxClamp = DEFAULT_MAX_LOD,
                           .compare = is_comparison ? WGPUCompareFunction_LessEqual : WGPUCompareFunction_Undefined,
                           .maxAnisotropy = 1});
}

static void release_bind_group(SwgCachedBindGroup *group) {
  if (group->handle) wgpuBindGroupRelease(group->handle);
  *group = (SwgCachedBindGroup){};
}

/* Releases each bind group that holds the resource with `generation`, which is unique among the resources. */
static void release_bind_groups_using(SwardWgpu *backend, uint32_t generation) {
  for (uint32_t i = 0; generation && i < SWG_BIND_GROUP_COUNT; i++) {
    SwgCachedBindGroup *group = &backend->bind_groups[i];
    for (uint32_t binding = 0; group->handle && binding < SWARD_MAX_BINDINGS; binding++) {
      if (group->generations[binding] == generation) release_bind_group(group);
    }
  }
}

void swg_sync_resources(SwardWgpu *backend) {
  const SwardResource *desc = sward_get_resources(backend->field);
  for (SwgResource *cached = backend->resources; cached < backend->resources + SWARD_MAX_RESOURCES; cached++, desc++) {
    if (cached->generation == desc->generation) continue;
    release_bind_groups_using(backend, cached->generation);
    release_resource(cached);
    cached->generation = desc->generation;
    if (desc->kind == SWARD_RESOURCE_NONE) continue;
    if (desc->kind <= SWARD_RESOURCE_INDICES) {
      cached->buffer = create_buffer(backend, desc);
    } else if (desc->kind == SWARD_RESOURCE_SHADOW_MAPS && backend->shadow_maps) {
      cached->view = backend->shadow_maps;
      wgpuTextureViewAddRef(cached->view);
    } else if (desc->kind <= SWARD_RESOURCE_RGBA32_UINT || desc->kind == SWARD_RESOURCE_SHADOW_MAPS) {
      create_texture(backend, desc, cached);
    } else {
      cached->sampler = create_sampler(backend, desc);
    }
  }
}

void swg_release_resources(SwardWgpu *backend) {
  for (uint32_t i = 0; i < SWG_BIND_GROUP_COUNT; i++) release_bind_group(&backend->bind_groups[i]);
  for (uint32_t i = 0; i < SWARD_MAX_LAYOUTS; i++) {
    if (backend->layouts[i]) wgpuBindGroupLayoutRelease(backend->layouts[i]);
  }
  for (uint32_t i = 0; i < SWARD_MAX_RESOURCES; i++) release_resource(&backend->resources[i]);
}

/* Returns an entry whose `binding` and `visibility` are still to be set. */
static WGPUBindGroupLayoutEntry make_layout_entry(SwardAccess access) {
  const WGPUTextureViewDimension dimension_2d = WGPUTextureViewDimension_2D;
  const WGPUBindGroupLayoutEntry entries[] = {
      [SWARD_ACCESS_UNIFORM] = {.buffer.type = WGPUBufferBindingType_Uniform},
      [SWARD_ACCESS_READ] = {.buffer.type = WGPUBufferBindingType_ReadOnlyStorage},
      [SWARD_ACCESS_READ_WRITE] = {.buffer.type = WGPUBufferBindingType_Storage},
      [SWARD_ACCESS_FILTERED] = {.texture = {.sampleType = WGPUTextureSampleType_Float, .viewDimension = dimension_2d}},
      [SWARD_ACCESS_UNFILTERED] = {.texture = {.sampleType = WGPUTextureSampleType_UnfilterableFloat,
                                               .viewDimension = dimension_2d}},
      [SWARD_ACCESS_UINT] = {.texture = {.sampleType = WGPUTextureSampleType_Uint, .viewDimension = dimension_2d}},
      [SWARD_ACCESS_WRITE_R32_UINT] = {.storageTexture = {.access = WGPUStorageTextureAccess_WriteOnly,
                                                          .format = WGPUTextureFormat_R32Uint,
                                                          .viewDimension = dimension_2d}},
      [SWARD_ACCESS_WRITE_RGBA32_UINT] = {.storageTexture = {.access = WGPUStorageTextureAccess_WriteOnly,
                                                             .format = WGPUTextureFormat_RGBA32Uint,
                                                             .viewDimension = dimension_2d}},
      [SWARD_ACCESS_WRITE_RGBA8] = {.storageTexture = {.access = WGPUStorageTextureAccess_WriteOnly,
                                                       .format = WGPUTextureFormat_RGBA8Unorm,
                                                       .viewDimension = dimension_2d}},
      [SWARD_ACCESS_DEPTH_ARRAY] = {.texture = {.sampleType = WGPUTextureSampleType_Depth,
                                                .viewDimension = WGPUTextureViewDimension_2DArray}},
      [SWARD_ACCESS_SAMPLER] = {.sampler.type = WGPUSamplerBindingType_Filtering},
      [SWARD_ACCESS_COMPARISON] = {.sampler.type = WGPUSamplerBindingType_Comparison},
  };
  return entries[access];
}

WGPUBindGroupLayout swg_get_layout(SwardWgpu *backend, uint32_t layout_id) {
  if (backend->layouts[layout_id]) return backend->layouts[layout_id];
  const SwardLayout *layout = sward_get_layout(layout_id);
  WGPUBindGroupLayoutEntry entries[SWARD_MAX_BINDINGS];
  for (uint32_t i = 0; i < layout->binding_count; i++) {
    entries[i] = make_layout_entry(layout->bindings[i].access);
    entries[i].binding = layout->bindings[i].binding;
    entries[i].visibility =
        layout->is_compute ? WGPUShaderStage_Compute : WGPUShaderStage_Vertex | WGPUShaderStage_Fragment;
  }
  backend->layouts[layout_id] = wgpuDeviceCreateBindGroupLayout(
      backend->device, &(WGPUBindGroupLayoutDescriptor){.label = swg_make_string_view("sward"),
                                                        .entryCount = layout->binding_count,
                                                        .entries = entries});
  return backend->layouts[layout_id];
}

WGPUBindGroup swg_get_bind_group(SwardWgpu *backend, uint32_t bind_group_id) {
  uint32_t resource_ids[SWARD_MAX_BINDINGS];
  const uint32_t count = sward_get_bind_group(backend->field, bind_group_id, resource_ids);
  const uint32_t layout_id = bind_group_id / SWARD_BIND_GROUPS_PER_LAYOUT;
  SwgCachedBindGroup created = {}, *cached = &backend->bind_groups[bind_group_id];
  for (uint32_t i = 0; i < count; i++) created.generations[i] = backend->resources[resource_ids[i]].generation;
  if (memcmp(created.generations, cached->generations, sizeof created.generations) == 0) return cached->handle;

  WGPUBindGroupEntry entries[SWARD_MAX_BINDINGS];
  for (uint32_t i = 0; i < count; i++) {
    const SwgResource *resource = &backend->resources[resource_ids[i]];
    if (!resource->buffer && !resource->view && !resource->sampler) return nullptr;
    entries[i] = (WGPUBindGroupEntry){.binding = sward_get_layout(layout_id)->bindings[i].binding,
                                      .buffer = resource->buffer,
                                      .size = WGPU_WHOLE_SIZE,
                                      .sampler = resource->sampler,
                                      .textureView = resource->view};
  }
  created.handle = wgpuDeviceCreateBindGroup(backend->device,
                                             &(WGPUBindGroupDescriptor){.label = swg_make_string_view("sward"),
                                                                        .layout = swg_get_layout(backend, layout_id),
                                                                        .entryCount = count,
                                                                        .entries = entries});
  release_bind_group(cached);
  *cached = created;
  return created.handle;
}
