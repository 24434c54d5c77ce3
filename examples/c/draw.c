/* Builds a pipeline and a bind group for each draw. */
#include "draw.h"

#include <stdio.h>
#include <stdlib.h>

static const char fullscreen_wgsl[] = "struct Fullscreen { @builtin(position) pixel: vec4f, @location(0) ndc: vec2f }\n"
                                      "@vertex fn fullscreen(@builtin(vertex_index) index: u32) -> Fullscreen {\n"
                                      "  let ndc = vec2f(f32(index & 1u), f32(index >> 1u)) * 4 - 1;\n"
                                      "  return Fullscreen(vec4f(ndc, 1, 1), ndc);\n"
                                      "}\n";

static WGPUStringView make_string_view(const char *string) { return (WGPUStringView){string, WGPU_STRLEN}; }

static WGPUShaderModule create_shader(WGPUDevice device, const char *const sources[3]) {
  const char *second = sources[1] ? sources[1] : "", *third = sources[2] ? sources[2] : "";
  const size_t bytes = (size_t)snprintf(NULL, 0, "%s%s\n%s\n%s", fullscreen_wgsl, sources[0], second, third) + 1;
  char *code = malloc(bytes);
  if (!code) abort();
  snprintf(code, bytes, "%s%s\n%s\n%s", fullscreen_wgsl, sources[0], second, third);
  WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = make_string_view(code)};
  WGPUShaderModule shader =
      wgpuDeviceCreateShaderModule(device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
  free(code);
  return shader;
}

static WGPUBuffer create_buffer(WGPUDevice device, WGPUBufferUsage usage, const float *data, size_t count) {
  WGPUBuffer buffer = wgpuDeviceCreateBuffer(
      device, &(WGPUBufferDescriptor){.usage = usage | WGPUBufferUsage_CopyDst, .size = count * sizeof *data});
  WGPUQueue queue = wgpuDeviceGetQueue(device);
  if (data) wgpuQueueWriteBuffer(queue, buffer, 0, data, count * sizeof *data);
  wgpuQueueRelease(queue);
  return buffer;
}

/* Sets bind group 0, and returns its layout. */
static WGPUBindGroupLayout set_bind_group(WGPUDevice device, WGPURenderPassEncoder pass, const DrawDesc *desc) {
  WGPUBindGroupLayoutEntry layout_entries[1 + CANVAS_MAX_TARGETS] = {
      {.visibility = WGPUShaderStage_Vertex, .buffer.type = WGPUBufferBindingType_Uniform}};
  WGPUBindGroupEntry entries[1 + CANVAS_MAX_TARGETS] = {
      {.buffer = create_buffer(device, WGPUBufferUsage_Uniform, desc->matrix, 16), .size = WGPU_WHOLE_SIZE}};
  uint32_t count = 1;
  for (; count <= CANVAS_MAX_TARGETS && desc->textures[count - 1]; count++) {
    layout_entries[count] = (WGPUBindGroupLayoutEntry){
        .binding = count,
        .visibility = WGPUShaderStage_Fragment,
        .texture = {.sampleType = WGPUTextureSampleType_Float, .viewDimension = WGPUTextureViewDimension_2D}};
    entries[count] = (WGPUBindGroupEntry){.binding = count, .textureView = desc->textures[count - 1]};
  }
  WGPUBindGroupLayout layout = wgpuDeviceCreateBindGroupLayout(
      device, &(WGPUBindGroupLayoutDescriptor){.entryCount = count, .entries = layout_entries});
  WGPUBindGroup group = wgpuDeviceCreateBindGroup(
      device, &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = count, .entries = entries});
  wgpuRenderPassEncoderSetBindGroup(pass, 0, group, 0, NULL);
  wgpuBindGroupRelease(group);
  wgpuBufferRelease(entries[0].buffer);
  return layout;
}

static WGPURenderPipeline create_pipeline(WGPUDevice device, const DrawDesc *desc, WGPUBindGroupLayout first_layout) {
  WGPUColorTargetState targets[CANVAS_MAX_TARGETS];
  size_t count = 0;
  for (; count < CANVAS_MAX_TARGETS && desc->formats[count]; count++)
    targets[count] = (WGPUColorTargetState){.format = desc->formats[count], .writeMask = WGPUColorWriteMask_All};
  WGPUShaderModule shader = create_shader(device, desc->wgsl);
  const WGPUVertexBufferLayout buffer = {.stepMode = WGPUVertexStepMode_Vertex,
                                         .arrayStride = sizeof(float[4]),
                                         .attributeCount = 1,
                                         .attributes = &(WGPUVertexAttribute){.format = WGPUVertexFormat_Float32x4}};
  const WGPURenderPipelineDescriptor descriptor = {
      .layout = wgpuDeviceCreatePipelineLayout(
          device,
          &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = desc->layout ? 2 : 1,
                                          .bindGroupLayouts = (WGPUBindGroupLayout[]){first_layout, desc->layout}}),
      .vertex = {.module = shader,
                 .entryPoint = make_string_view(desc->vertices ? "vertex" : "fullscreen"),
                 .bufferCount = desc->vertices ? 1 : 0,
                 .buffers = &buffer},
      .primitive.topology = WGPUPrimitiveTopology_TriangleList,
      .depthStencil = &(WGPUDepthStencilState){.format = CANVAS_DEPTH_FORMAT,
                                               .depthWriteEnabled = WGPUOptionalBool_True,
                                               .depthCompare = WGPUCompareFunction_LessEqual},
      .multisample = {.count = 1, .mask = UINT32_MAX},
      .fragment =
          &(WGPUFragmentState){
              .module = shader, .entryPoint = make_string_view("fragment"), .targetCount = count, .targets = targets},
  };
  WGPURenderPipeline pipeline = wgpuDeviceCreateRenderPipeline(device, &descriptor);
  wgpuPipelineLayoutRelease(descriptor.layout);
  wgpuShaderModuleRelease(shader);
  return pipeline;
}

void record_draw(const Canvas *canvas, WGPURenderPassEncoder pass, const DrawDesc *desc) {
  WGPUBindGroupLayout first_layout = set_bind_group(canvas->device, pass, desc);
  WGPURenderPipeline pipeline = create_pipeline(canvas->device, desc, first_layout);
  wgpuRenderPassEncoderSetPipeline(pass, pipeline);
  if (desc->group) wgpuRenderPassEncoderSetBindGroup(pass, 1, desc->group, 0, NULL);
  if (desc->vertices) {
    WGPUBuffer vertices =
        create_buffer(canvas->device, WGPUBufferUsage_Vertex, desc->vertices, (size_t)4 * desc->vertex_count);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, vertices, 0, WGPU_WHOLE_SIZE);
    wgpuBufferRelease(vertices);
  }
  wgpuRenderPassEncoderDraw(pass, desc->vertices ? desc->vertex_count : 3, 1, 0, 0);
  wgpuRenderPipelineRelease(pipeline);
  wgpuBindGroupLayoutRelease(first_layout);
}
