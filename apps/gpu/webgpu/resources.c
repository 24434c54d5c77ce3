/* Creates WebGPU buffers, textures, bind groups and pipelines. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/math.h"
#include "gpu/webgpu/webgpu.h"
#include "gpu_text.h"

constexpr uint32_t MAX_BINDINGS = 2 * GPU_MAX_GROUP_RESOURCES;

static WGPUStringView make_string_view(const char *string) { return (WGPUStringView){string, WGPU_STRLEN}; }

void webgpu_create_buffer(Gpu *gpu, GpuBuffer *buffer, WGPUBufferUsage usage) {
  buffer->webgpu = wgpuDeviceCreateBuffer(
      gpu->webgpu.device, &(WGPUBufferDescriptor){.usage = usage | WGPUBufferUsage_CopyDst, .size = buffer->bytes});
}

void webgpu_write_buffer(Gpu *gpu, const GpuBuffer *buffer, size_t offset, const void *data, size_t bytes) {
  wgpuQueueWriteBuffer(gpu->webgpu.queue, buffer->webgpu, offset, data, bytes);
}

void webgpu_release_buffer(Gpu *, GpuBuffer *buffer) { wgpuBufferRelease(buffer->webgpu); }

static WGPUTextureUsage get_texture_usage(const GpuTextureDesc *desc) {
  if (desc->upload_level_count) return WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst;
  if (desc->sample_count > 1) return WGPUTextureUsage_RenderAttachment;
  return WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopySrc;
}

void webgpu_create_texture(Gpu *gpu, GpuTexture *texture) {
  const GpuTextureDesc *desc = &texture->desc;
  const WGPUTextureDescriptor descriptor = {
      .usage = get_texture_usage(desc),
      .dimension = WGPUTextureDimension_2D,
      .size = {desc->width, desc->height, desc->layer_count ? desc->layer_count : 1},
      .format = desc->format,
      .mipLevelCount = desc->upload_level_count ? desc->upload_level_count : 1,
      .sampleCount = desc->sample_count ? desc->sample_count : 1,
  };
  const WGPUTextureViewDescriptor view_descriptor = {
      .dimension = desc->layer_count ? WGPUTextureViewDimension_2DArray : WGPUTextureViewDimension_2D,
      .mipLevelCount = descriptor.mipLevelCount,
      .arrayLayerCount = descriptor.size.depthOrArrayLayers,
  };
  texture->webgpu.texture = wgpuDeviceCreateTexture(gpu->webgpu.device, &descriptor);
  texture->webgpu.view = wgpuTextureCreateView(texture->webgpu.texture, &view_descriptor);
}

void webgpu_write_texture(Gpu *gpu, const GpuTexture *texture, uint32_t level, const void *texels) {
  const WGPUExtent3D size = {gpu_get_level_size(texture->desc.width, level),
                             gpu_get_level_size(texture->desc.height, level), 1};
  const uint32_t row_bytes = size.width * gpu_get_texel_bytes(texture->desc.format);
  wgpuQueueWriteTexture(gpu->webgpu.queue,
                        &(WGPUTexelCopyTextureInfo){.texture = texture->webgpu.texture, .mipLevel = level}, texels,
                        (size_t)row_bytes * size.height,
                        &(WGPUTexelCopyBufferLayout){.bytesPerRow = row_bytes, .rowsPerImage = size.height}, &size);
}

void webgpu_release_texture(Gpu *, GpuTexture *texture) {
  WEBGPU_RELEASE(TextureView, texture->webgpu.view);
  WEBGPU_RELEASE(Texture, texture->webgpu.texture);
}

WGPUBindGroupLayout webgpu_create_layout(Gpu *gpu, const GpuLayout *layout) {
  WGPUBindGroupLayoutEntry entries[MAX_BINDINGS] = {};
  for (uint32_t i = 0; i < MAX_BINDINGS; i++)
    entries[i] =
        (WGPUBindGroupLayoutEntry){.binding = i, .visibility = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment};
  for (uint32_t i = 0; i < GPU_MAX_GROUP_RESOURCES; i++) {
    WGPUBindGroupLayoutEntry *entry = &entries[gpu_get_binding_index(layout, i)];
    switch (layout->types[i]) {
    case GPU_RESOURCE_NONE: break;
    case GPU_RESOURCE_UNIFORMS: entry->buffer.type = WGPUBufferBindingType_Uniform; break;
    case GPU_RESOURCE_LOADED_TEXTURE:
      entry->texture.sampleType = WGPUTextureSampleType_UnfilterableFloat;
      entry->texture.viewDimension = WGPUTextureViewDimension_2D;
      break;
    case GPU_RESOURCE_FILTERED_TEXTURE:
      entry->texture.sampleType = WGPUTextureSampleType_Float;
      entry->texture.viewDimension = WGPUTextureViewDimension_2D;
      entry[1].sampler.type = WGPUSamplerBindingType_Filtering;
      break;
    case GPU_RESOURCE_SHADOW_MAPS:
      entry->texture.sampleType = WGPUTextureSampleType_Depth;
      entry->texture.viewDimension = WGPUTextureViewDimension_2DArray;
      entry[1].sampler.type = WGPUSamplerBindingType_Comparison;
      break;
    }
  }
  const WGPUBindGroupLayoutDescriptor descriptor = {
      .entryCount = gpu_get_binding_index(layout, GPU_MAX_GROUP_RESOURCES), .entries = entries};
  return wgpuDeviceCreateBindGroupLayout(gpu->webgpu.device, &descriptor);
}

static WGPUSampler create_sampler(Gpu *gpu, GpuResourceType type, const GpuTextureDesc *desc) {
  const WGPUAddressMode address_mode = desc->repeats ? WGPUAddressMode_Repeat : WGPUAddressMode_ClampToEdge;
  const WGPUSamplerDescriptor descriptor = {
      .addressModeU = address_mode,
      .addressModeV = address_mode,
      .magFilter = WGPUFilterMode_Linear,
      .minFilter = WGPUFilterMode_Linear,
      .mipmapFilter = desc->upload_level_count > 1 ? WGPUMipmapFilterMode_Linear : WGPUMipmapFilterMode_Nearest,
      .lodMaxClamp = desc->upload_level_count > 1 ? 32 : 0,
      .compare = type == GPU_RESOURCE_SHADOW_MAPS ? WGPUCompareFunction_LessEqual : WGPUCompareFunction_Undefined,
      .maxAnisotropy = 1,
  };
  return wgpuDeviceCreateSampler(gpu->webgpu.device, &descriptor);
}

GpuBindGroup webgpu_create_bind_group(Gpu *gpu, const GpuLayout *layout, const GpuResource *resources) {
  WGPUBindGroupEntry entries[MAX_BINDINGS] = {};
  uint32_t count = 0;
  for (uint32_t i = 0; i < GPU_MAX_GROUP_RESOURCES && layout->types[i]; i++) {
    const GpuTexture *texture = resources[i].texture;
    if (texture)
      entries[count++].textureView = texture->webgpu.view;
    else
      entries[count++] = (WGPUBindGroupEntry){.buffer = resources[i].buffer->webgpu, .size = WGPU_WHOLE_SIZE};
    if (texture && count < gpu_get_binding_index(layout, i + 1))
      entries[count++].sampler = create_sampler(gpu, layout->types[i], &texture->desc);
  }
  for (uint32_t i = 0; i < count; i++) entries[i].binding = i;
  const WGPUBindGroupDescriptor descriptor = {
      .layout = webgpu_create_layout(gpu, layout), .entryCount = count, .entries = entries};
  const GpuBindGroup group = {.webgpu = wgpuDeviceCreateBindGroup(gpu->webgpu.device, &descriptor)};
  wgpuBindGroupLayoutRelease(descriptor.layout);
  for (uint32_t i = 0; i < count; i++) WEBGPU_RELEASE(Sampler, entries[i].sampler);
  return group;
}

void webgpu_release_bind_group(Gpu *, GpuBindGroup *group) { wgpuBindGroupRelease(group->webgpu); }

WGPUShaderModule webgpu_create_shader(Gpu *gpu, const char *label, const char *const *sources, uint32_t source_count) {
  char *code = nullptr;
  size_t length = 0;
  FILE *stream = open_memstream(&code, &length);
  for (uint32_t i = 0; stream && i < source_count; i++)
    if (sources[i]) (void)fputs(sources[i], stream);
  if (stream) (void)fclose(stream);

  /* If allocation failed, the module is empty, and the device reports an error for the first pipeline that uses it. */
  WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = make_string_view(code ? code : "")};
  WGPUShaderModule shader =
      wgpuDeviceCreateShaderModule(gpu->webgpu.device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain,
                                                                                     .label = make_string_view(label)});
  free(code);
  return shader;
}

uint32_t webgpu_get_turf_group_index(const GpuPipelineDesc *desc) {
  uint32_t group_count = 0;
  while (group_count < GPU_MAX_GROUPS && desc->groups[group_count]) group_count++;
  return group_count;
}

static WGPUShaderModule compile_program(Gpu *gpu, const GpuPipelineDesc *desc) {
  const char *sources[2 + GPU_MAX_PROGRAM_SOURCES] = {
      gpu_conventions_wgsl,
      desc->turf ? sward_wgpu_turf_source(desc->turf->webgpu, webgpu_get_turf_group_index(desc)) : nullptr};
  memcpy((void *)(sources + 2), (const void *)desc->program->wgsl, sizeof desc->program->wgsl);
  return webgpu_create_shader(gpu, desc->program->vertex_entry, sources, ARRAY_LENGTH(sources));
}

static WGPUPipelineLayout create_pipeline_layout(Gpu *gpu, const GpuPipelineDesc *desc) {
  const uint32_t group_count = webgpu_get_turf_group_index(desc);
  WGPUBindGroupLayout groups[GPU_MAX_GROUPS + 1] = {};
  for (uint32_t i = 0; i < group_count; i++) groups[i] = webgpu_create_layout(gpu, desc->groups[i]);
  if (desc->turf) groups[group_count] = sward_wgpu_turf_layout(desc->turf->webgpu);
  const WGPUPipelineLayoutDescriptor descriptor = {.bindGroupLayoutCount = group_count + (desc->turf != nullptr),
                                                   .bindGroupLayouts = groups};
  WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(gpu->webgpu.device, &descriptor);
  for (uint32_t i = 0; i < group_count; i++) wgpuBindGroupLayoutRelease(groups[i]);
  return layout;
}

void webgpu_create_pipeline(Gpu *gpu, GpuPipeline *pipeline) {
  const GpuPipelineDesc *desc = &pipeline->desc;
  const GpuProgram *program = desc->program;
  WGPUShaderModule shader = compile_program(gpu, desc);
  const WGPUDepthStencilState depth = {
      .format = desc->depth_format,
      .depthWriteEnabled = WGPUOptionalBool_True,
      .depthCompare = desc->depth_compare,
      .depthBiasSlopeScale = desc->depth_slope_bias,
  };
  const WGPUBlendComponent source_over = {.operation = WGPUBlendOperation_Add,
                                          .srcFactor = WGPUBlendFactor_One,
                                          .dstFactor = WGPUBlendFactor_OneMinusSrcAlpha};
  const WGPUBlendState blend = {.color = source_over, .alpha = source_over};
  const WGPUFragmentState fragment = {
      .module = shader,
      .entryPoint = make_string_view(program->fragment_entry),
      .targetCount = desc->colour_format ? 1 : 0,
      .targets = &(WGPUColorTargetState){.format = desc->colour_format,
                                         .blend = desc->is_blended ? &blend : nullptr,
                                         .writeMask = WGPUColorWriteMask_All},
  };
  const WGPURenderPipelineDescriptor descriptor = {
      .label = make_string_view(program->fragment_entry ? program->fragment_entry : program->vertex_entry),
      .layout = create_pipeline_layout(gpu, desc),
      .vertex = {.module = shader,
                 .entryPoint = make_string_view(program->vertex_entry),
                 .bufferCount = desc->buffer_count,
                 .buffers = desc->buffers},
      .primitive = {.topology = WGPUPrimitiveTopology_TriangleList, .cullMode = desc->cull_mode},
      .depthStencil = desc->depth_format ? &depth : nullptr,
      .multisample = {.count = desc->sample_count ? desc->sample_count : 1, .mask = UINT32_MAX},
      .fragment = program->fragment_entry ? &fragment : nullptr,
  };
  pipeline->webgpu = wgpuDeviceCreateRenderPipeline(gpu->webgpu.device, &descriptor);
  wgpuPipelineLayoutRelease(descriptor.layout);
  wgpuShaderModuleRelease(shader);
}

void webgpu_release_pipeline(Gpu *, GpuPipeline *pipeline) { WEBGPU_RELEASE(RenderPipeline, pipeline->webgpu); }
