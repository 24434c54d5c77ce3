/* The backend's lifetime, the per-frame update, and the turf bindings for the host's shaders. */
#include "backend.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* WebGPU's default limit. */
constexpr uint32_t MAX_BIND_GROUPS = 4;

SwardResult swg_set_error(SwardField *field, SwardResult result, const char *format, ...) {
  SwardMessage message;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message.text, sizeof message.text, format, arguments);
  va_end(arguments);
  return sward_set_error(field, result, message.text);
}

SwardResult swg_set_null_error(SwardField *field, const char *function, const char *argument) {
  return swg_set_error(field, SWARD_ERROR_NULL, "%s: %s is null", function, argument);
}

SwardResult sward_wgpu_create(SwardField *field, WGPUDevice device, SwardWgpu **out_backend) {
  if (!field) return SWARD_ERROR_NULL;
  if (!device) return swg_set_null_error(field, __func__, "device");
  if (!out_backend) return swg_set_null_error(field, __func__, "out_backend");
  const SwardAllocator allocator = sward_get_allocator(field);
  const size_t source_bytes = swg_get_max_source_length() + 1;
  const size_t bytes = sizeof(SwardWgpu) + 2 * source_bytes;
  SwardWgpu *backend = allocator.allocate(allocator.user, bytes);
  if (!backend) return swg_set_error(field, SWARD_ERROR_MEMORY, "%s: out of memory for %zu bytes", __func__, bytes);
  const SwardResult result = sward_attach_backend(field, &(SwardBackendDesc){.has_compute = true});
  if (result) {
    allocator.release(allocator.user, backend);
    return sward_forward_error(field, __func__, result);
  }
  memset(backend, 0, sizeof *backend);
  backend->field = field;
  backend->device = device;
  backend->queue = wgpuDeviceGetQueue(device);
  backend->turf_source = backend->source_buffer + source_bytes;
  wgpuDeviceAddRef(device);
  for (uint32_t id = 0; sward_get_program(id); id++) {
    const SwardProgram *program = sward_get_program(id);
    if (program->kind == SWARD_PROGRAM_COMPUTE && program->is_always_used) swg_get_compute_pipeline(backend, id);
  }
  *out_backend = backend;
  return SWARD_OK;
}

void sward_wgpu_destroy(SwardWgpu *backend) {
  if (!backend) return;
  for (uint32_t i = 0; i < SWARD_MAX_VIEWS; i++) sward_wgpu_view_destroy(&backend->views[i]);
  for (uint32_t i = 0; i < SWARD_MAX_PROGRAMS; i++) {
    if (backend->compute_pipelines[i]) wgpuComputePipelineRelease(backend->compute_pipelines[i]);
  }
  for (uint32_t i = 0; i < SWARD_MAX_MODULES; i++) {
    if (backend->modules[i]) wgpuShaderModuleRelease(backend->modules[i]);
  }
  if (backend->shadow_maps) wgpuTextureViewRelease(backend->shadow_maps);
  swg_release_resources(backend);
  wgpuQueueRelease(backend->queue);
  wgpuDeviceRelease(backend->device);
  sward_detach_backend(backend->field);
  const SwardAllocator allocator = sward_get_allocator(backend->field);
  allocator.release(allocator.user, backend);
}

SwardResult sward_wgpu_set_shadow_maps(SwardWgpu *backend, WGPUTextureView shadow_maps) {
  if (!backend) return SWARD_ERROR_NULL;
  if (shadow_maps == backend->shadow_maps) return SWARD_OK;
  if (shadow_maps) wgpuTextureViewAddRef(shadow_maps);
  if (backend->shadow_maps) wgpuTextureViewRelease(backend->shadow_maps);
  backend->shadow_maps = shadow_maps;
  sward_set_shadow_maps_present(backend->field, shadow_maps != nullptr);
  return SWARD_OK;
}

static void write_texture(const SwardWgpu *backend, const SwardCommand *command) {
  const WGPUTexelCopyTextureInfo destination = {.texture = backend->resources[command->resource].texture,
                                                .mipLevel = command->mip,
                                                .origin = {.x = command->x, .y = command->y},
                                                .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferLayout layout = {.bytesPerRow = command->bytes / command->height,
                                            .rowsPerImage = command->height};
  wgpuQueueWriteTexture(backend->queue, &destination, command->data, command->bytes, &layout,
                        &(WGPUExtent3D){command->width, command->height, 1});
}

static void record_dispatch(SwardWgpu *backend, const SwardCommand *command, WGPUComputePassEncoder pass) {
  wgpuComputePassEncoderSetPipeline(pass, swg_get_compute_pipeline(backend, command->program));
  wgpuComputePassEncoderSetBindGroup(pass, 0, swg_get_bind_group(backend, command->bind_group), 0, nullptr);
  wgpuComputePassEncoderDispatchWorkgroups(pass, command->width, command->height, 1);
}

void swg_execute_commands(SwardWgpu *backend, SwardCommandList commands, WGPUComputePassEncoder pass) {
  swg_sync_resources(backend);
  for (uint32_t i = 0; i < commands.count; i++) {
    const SwardCommand *command = &commands.commands[i];
    switch (command->op) {
    case SWARD_OP_WRITE_BUFFER:
      wgpuQueueWriteBuffer(backend->queue, backend->resources[command->resource].buffer, 0, command->data,
                           command->bytes);
      break;
    case SWARD_OP_WRITE_TEXTURE: write_texture(backend, command); break;
    case SWARD_OP_DISPATCH: record_dispatch(backend, command, pass); break;
    case SWARD_OP_RENDER:
    case SWARD_OP_READ: break; /* not recorded for a backend with compute */
    }
  }
}

SwardResult sward_wgpu_update(SwardWgpu *backend, const SwardFrame *frame, WGPUComputePassEncoder pass) {
  if (!backend) return SWARD_ERROR_NULL;
  if (!frame) return swg_set_null_error(backend->field, __func__, "frame");
  if (!pass) return swg_set_null_error(backend->field, __func__, "pass");
  SwardCommandList commands;
  const SwardResult result = sward_record_update(backend->field, frame, &commands);
  if (!result) swg_execute_commands(backend, commands, pass);
  return sward_forward_error(backend->field, __func__, result);
}

const char *sward_wgpu_turf_source(SwardWgpu *backend, uint32_t group_index) {
  if (!backend) return nullptr;
  if (group_index >= MAX_BIND_GROUPS) {
    (void)swg_set_error(backend->field, SWARD_ERROR_RANGE, "%s: group_index (%u) must be < %u", __func__, group_index,
                        MAX_BIND_GROUPS);
    return nullptr;
  }
  char *source = swg_write_module_source(SWARD_MODULE_HOST_API, backend->turf_source);
  for (char *placeholder = strchr(source, '#'); placeholder; placeholder = strchr(placeholder, '#'))
    *placeholder = (char)('0' + group_index);
  return source;
}

WGPUBindGroupLayout sward_wgpu_turf_layout(SwardWgpu *backend) {
  return backend ? swg_get_layout(backend, SWARD_LAYOUT_HOST_API) : nullptr;
}

WGPUBindGroup sward_wgpu_turf_group(SwardWgpu *backend) {
  return backend ? swg_get_bind_group(backend, SWARD_BIND_GROUP_HOST_API) : nullptr;
}
