/* Records WebGPU passes. */
#include "gpu/webgpu/compat.h"
#include "gpu/webgpu/webgpu.h"

/* Initialises either type of timestamp writes with the next two queries of `timer`. */
#define TIMESTAMP_WRITES(timer)                                                                                        \
  {.querySet = (timer)->webgpu.query_set,                                                                              \
   .beginningOfPassWriteIndex = (timer)->timestamp_count,                                                              \
   .endOfPassWriteIndex = (timer)->timestamp_count + 1}

void webgpu_begin_compute_pass(Gpu *gpu, GpuTimer *timer) {
  const WGPUComputePassDescriptor descriptor = {
      .timestampWrites = timer ? &(GpuComputeTimestampWrites)TIMESTAMP_WRITES(timer) : nullptr};
  gpu->webgpu.compute_pass = wgpuCommandEncoderBeginComputePass(webgpu_get_encoder(gpu), &descriptor);
  if (timer) timer->timestamp_count += 2;
}

static WGPUTextureView create_layer_view(const GpuTexture *texture, uint32_t layer) {
  const WGPUTextureViewDescriptor descriptor = {
      .dimension = WGPUTextureViewDimension_2D, .mipLevelCount = 1, .baseArrayLayer = layer, .arrayLayerCount = 1};
  return wgpuTextureCreateView(texture->webgpu.texture, &descriptor);
}

void webgpu_begin_render_pass(Gpu *gpu, const GpuPassDesc *desc) {
  const GpuTarget *target = desc->target;
  WGPUTextureView multisampled_view = target->multisampled_colour.webgpu.view;
  WGPUTextureView layer_view =
      target->depth.desc.layer_count ? create_layer_view(&target->depth, desc->depth_layer) : nullptr;
  const WGPURenderPassColorAttachment colour = {
      .view = multisampled_view ? multisampled_view : target->colour.webgpu.view,
      .resolveTarget = multisampled_view ? target->colour.webgpu.view : nullptr,
      .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
      .loadOp = desc->loads_colour ? WGPULoadOp_Load : WGPULoadOp_Clear,
      .storeOp = WGPUStoreOp_Store,
      .clearValue = {GPU_XYZ(desc->clear_colour), desc->clear_colour[3]},
  };
  const WGPURenderPassDepthStencilAttachment depth = {
      .view = layer_view ? layer_view : target->depth.webgpu.view,
      .depthLoadOp = desc->loads_depth ? WGPULoadOp_Load : WGPULoadOp_Clear,
      .depthStoreOp = WGPUStoreOp_Store,
      .depthClearValue = desc->clear_depth,
  };
  const WGPURenderPassDescriptor descriptor = {
      .colorAttachmentCount = colour.view ? 1 : 0,
      .colorAttachments = &colour,
      .depthStencilAttachment = depth.view ? &depth : nullptr,
      .timestampWrites = desc->timer ? &(GpuRenderTimestampWrites)TIMESTAMP_WRITES(desc->timer) : nullptr,
  };
  gpu->webgpu.render_pass = wgpuCommandEncoderBeginRenderPass(webgpu_get_encoder(gpu), &descriptor);
  if (desc->timer) desc->timer->timestamp_count += 2;
  WEBGPU_RELEASE(TextureView, layer_view);
}

void webgpu_end_pass(Gpu *gpu) {
  if (gpu->webgpu.compute_pass) wgpuComputePassEncoderEnd(gpu->webgpu.compute_pass);
  if (gpu->webgpu.render_pass) wgpuRenderPassEncoderEnd(gpu->webgpu.render_pass);
  WEBGPU_RELEASE(ComputePassEncoder, gpu->webgpu.compute_pass);
  WEBGPU_RELEASE(RenderPassEncoder, gpu->webgpu.render_pass);
}

void webgpu_set_pipeline(Gpu *gpu, const GpuPipeline *pipeline) {
  wgpuRenderPassEncoderSetPipeline(gpu->webgpu.render_pass, pipeline->webgpu);
  if (pipeline->desc.turf)
    wgpuRenderPassEncoderSetBindGroup(gpu->webgpu.render_pass, webgpu_get_turf_group_index(&pipeline->desc),
                                      sward_wgpu_turf_group(pipeline->desc.turf->webgpu), 0, nullptr);
}

void webgpu_set_bind_group(Gpu *gpu, uint32_t group_index, const GpuBindGroup *group) {
  wgpuRenderPassEncoderSetBindGroup(gpu->webgpu.render_pass, group_index, group->webgpu, 0, nullptr);
}

void webgpu_set_vertex_buffer(Gpu *gpu, uint32_t slot, const GpuBuffer *buffer) {
  wgpuRenderPassEncoderSetVertexBuffer(gpu->webgpu.render_pass, slot, buffer->webgpu, 0, WGPU_WHOLE_SIZE);
}

void webgpu_set_index_buffer(Gpu *gpu, const GpuBuffer *buffer, WGPUIndexFormat format) {
  wgpuRenderPassEncoderSetIndexBuffer(gpu->webgpu.render_pass, buffer->webgpu, format, 0, WGPU_WHOLE_SIZE);
}

void webgpu_draw(Gpu *gpu, const GpuDraw *draw) {
  if (draw->is_indexed)
    wgpuRenderPassEncoderDrawIndexed(gpu->webgpu.render_pass, draw->count, draw->instance_count, draw->first_index,
                                     draw->base_vertex, draw->first_instance);
  else
    wgpuRenderPassEncoderDraw(gpu->webgpu.render_pass, draw->count, draw->instance_count, 0, draw->first_instance);
}
