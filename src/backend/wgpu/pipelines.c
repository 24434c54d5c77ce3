/* Compiles the core's WGSL into shader modules and pipelines. */
#include "backend.h"

#include <string.h>

size_t swg_get_max_source_length() {
  size_t max_length = 0;
  for (uint32_t module = 0; module < SWARD_MAX_MODULES; module++) {
    size_t length = 0;
    for (uint32_t i = 0; sward_get_module_source(module, i); i++) length += strlen(sward_get_module_source(module, i));
    if (length > max_length) max_length = length;
  }
  return max_length;
}

char *swg_write_module_source(uint32_t module, char *buffer) {
  size_t length = 0;
  for (uint32_t i = 0; sward_get_module_source(module, i); i++) {
    const char *source = sward_get_module_source(module, i);
    memcpy(buffer + length, source, strlen(source) + 1);
    length += strlen(source);
  }
  return buffer;
}

static WGPUShaderModule create_shader_module(const SwardWgpu *backend, const char *wgsl) {
  const WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = swg_make_string_view(wgsl)};
  return wgpuDeviceCreateShaderModule(
      backend->device,
      &(WGPUShaderModuleDescriptor){.nextInChain = SWG_GET_CHAIN(source), .label = swg_make_string_view("sward")});
}

static WGPUShaderModule get_shader_module(SwardWgpu *backend, uint32_t module) {
  if (!backend->modules[module])
    backend->modules[module] = create_shader_module(backend, swg_write_module_source(module, backend->source_buffer));
  return backend->modules[module];
}

/* `host_groups` is null, or the two layouts that follow the program's, which may be null. */
static WGPUPipelineLayout create_pipeline_layout(SwardWgpu *backend, const SwardProgram *program,
                                                 const WGPUBindGroupLayout *host_groups) {
  WGPUBindGroupLayout groups[SWARD_DRAW_BIND_GROUPS + 2];
  size_t count = 0;
  for (; count < program->layout_count; count++) groups[count] = swg_get_layout(backend, program->layouts[count]);
  for (size_t i = 0; host_groups && i < 2 && host_groups[i]; i++) groups[count++] = host_groups[i];
  return wgpuDeviceCreatePipelineLayout(
      backend->device, &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = count, .bindGroupLayouts = groups});
}

WGPUComputePipeline swg_get_compute_pipeline(SwardWgpu *backend, uint32_t program_id) {
  WGPUComputePipeline *pipeline = &backend->compute_pipelines[program_id];
  if (*pipeline) return *pipeline;
  const SwardProgram *program = sward_get_program(program_id);
  WGPUPipelineLayout layout = create_pipeline_layout(backend, program, nullptr);
  *pipeline = wgpuDeviceCreateComputePipeline(
      backend->device,
      &(WGPUComputePipelineDescriptor){.label = swg_make_string_view(program->name),
                                       .layout = layout,
                                       .compute = {.module = get_shader_module(backend, program->module),
                                                   .entryPoint = swg_make_string_view(program->entry_point)}});
  wgpuPipelineLayoutRelease(layout);
  return *pipeline;
}

bool swg_compile_custom_shading(SwardWgpuView *view, const SwardWgpuShading *shading) {
  SwardWgpu *backend = view->backend;
  const SwardAllocator allocator = sward_get_allocator(backend->field);
  const size_t length = strlen(shading->wgsl);
  char *buffer = allocator.allocate(allocator.user, length + 1 + swg_get_max_source_length() + 1);
  if (!buffer) return false;
  /* The host's source comes first, because WGSL directives must, and so that errors report its own line numbers. */
  memcpy(buffer, shading->wgsl, length + 1);
  buffer[length] = '\n';
  swg_write_module_source(SWARD_MODULE_CUSTOM_DRAW, buffer + length + 1);
  view->custom_shading_module = create_shader_module(backend, buffer);
  allocator.release(allocator.user, buffer);
  for (size_t i = 0; i < 2 && shading->groups[i]; i++) {
    wgpuBindGroupLayoutAddRef(shading->groups[i]);
    view->custom_shading_groups[i] = shading->groups[i];
  }
  return true;
}

/* Fills `targets`, which has SWARD_MAX_TARGETS elements, and returns the number in use. */
static size_t fill_colour_targets(const SwardWgpuViewDesc *desc, SwardShading shading, WGPUColorTargetState *targets) {
  size_t count = 0;
  for (size_t i = 0; i < SWARD_MAX_TARGETS && shading != SWARD_SHADING_NONE; i++) {
    const WGPUTextureFormat format =
        i == 0 && shading == SWARD_SHADING_BUILT_IN ? desc->colour_format : desc->shading.formats[i];
    targets[i] = (WGPUColorTargetState){.format = format, .writeMask = WGPUColorWriteMask_All};
    if (format != WGPUTextureFormat_Undefined) count = i + 1;
  }
  return count;
}

WGPURenderPipeline swg_get_render_pipeline(SwardWgpuView *view, uint32_t program_id, SwardShading shading) {
  WGPURenderPipeline *pipeline = &view->pipelines[program_id];
  if (*pipeline) return *pipeline;
  SwardWgpu *backend = view->backend;
  const SwardProgram *program = sward_get_program(program_id);
  /* The custom module has every draw entry point. Using it for depth too makes a prepass match it exactly. */
  WGPUShaderModule module =
      view->custom_shading_module ? view->custom_shading_module : get_shader_module(backend, program->module);
  const SwardWgpuViewDesc *desc = &view->desc;
  const WGPUStencilFaceState no_stencil_test = {.compare = WGPUCompareFunction_Always,
                                                .failOp = WGPUStencilOperation_Keep,
                                                .depthFailOp = WGPUStencilOperation_Keep,
                                                .passOp = WGPUStencilOperation_Keep};
  WGPUColorTargetState targets[SWARD_MAX_TARGETS];
  const WGPUFragmentState fragment = {.module = module,
                                      .entryPoint = swg_make_string_view(program->fragment_entry_point),
                                      .targetCount = fill_colour_targets(desc, shading, targets),
                                      .targets = targets};
  WGPUPipelineLayout layout =
      create_pipeline_layout(backend, program, shading == SWARD_SHADING_CUSTOM ? view->custom_shading_groups : nullptr);
  *pipeline = wgpuDeviceCreateRenderPipeline(
      backend->device, &(WGPURenderPipelineDescriptor){
                           .label = swg_make_string_view(program->name),
                           .layout = layout,
                           .vertex = {.module = module, .entryPoint = swg_make_string_view(program->entry_point)},
                           .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                                         .frontFace = WGPUFrontFace_CCW,
                                         .cullMode = WGPUCullMode_None},
                           .depthStencil = &(WGPUDepthStencilState){.format = desc->depth_format,
                                                                    .depthWriteEnabled = WGPUOptionalBool_True,
                                                                    .depthCompare = desc->depth_compare,
                                                                    .stencilFront = no_stencil_test,
                                                                    .stencilBack = no_stencil_test},
                           .multisample = {.count = desc->sample_count,
                                           .mask = UINT32_MAX,
                                           .alphaToCoverageEnabled = program->uses_alpha_to_coverage},
                           .fragment = program->fragment_entry_point ? &fragment : nullptr});
  wgpuPipelineLayoutRelease(layout);
  return *pipeline;
}

void swg_release_pipelines(SwardWgpuView *view) {
  for (uint32_t i = 0; i < SWARD_MAX_PROGRAMS; i++) {
    if (view->pipelines[i]) wgpuRenderPipelineRelease(view->pipelines[i]);
  }
  if (view->custom_shading_module) wgpuShaderModuleRelease(view->custom_shading_module);
  for (size_t i = 0; i < 2 && view->custom_shading_groups[i]; i++)
    wgpuBindGroupLayoutRelease(view->custom_shading_groups[i]);
}
