/* The WebGPU backend's state and internal functions. It executes the core's command lists (sward/backend.h). */
#ifndef SWARD_BACKEND_WGPU_BACKEND_H
#define SWARD_BACKEND_WGPU_BACKEND_H

#include "compat.h"
#include "sward/backend.h"

constexpr uint32_t SWG_BIND_GROUP_COUNT = SWARD_MAX_LAYOUTS * SWARD_BIND_GROUPS_PER_LAYOUT;

/* The WebGPU objects of one SwardResource: a buffer, a texture with its view, or a sampler. */
typedef struct SwgResource {
  uint32_t generation; /* the SwardResource.generation that they were created for */
  WGPUBuffer buffer;
  WGPUTexture texture;
  WGPUTextureView view;
  WGPUSampler sampler;
} SwgResource;

/* A bind group, which is valid while its resources have these generations. */
typedef struct SwgCachedBindGroup {
  WGPUBindGroup handle;
  uint32_t generations[SWARD_MAX_BINDINGS];
} SwgCachedBindGroup;

struct SwardWgpuView {
  SwardWgpu *backend;     /* null while this entry of SwardWgpu.views is unused */
  SwardWgpuViewDesc desc; /* `shading.wgsl` is not retained, so must not be dereferenced */
  SwardShading shading;
  WGPUShaderModule custom_shading_module;
  WGPUBindGroupLayout custom_shading_groups[2]; /* references to `desc.shading.groups` */
  WGPURenderPipeline pipelines[SWARD_MAX_PROGRAMS];
};

struct SwardWgpu {
  SwardField *field;
  WGPUDevice device;
  WGPUQueue queue;
  WGPUTextureView shadow_maps; /* the host's, or null */
  SwgResource resources[SWARD_MAX_RESOURCES];
  WGPUBindGroupLayout layouts[SWARD_MAX_LAYOUTS];
  SwgCachedBindGroup bind_groups[SWG_BIND_GROUP_COUNT];
  WGPUShaderModule modules[SWARD_MAX_MODULES];
  WGPUComputePipeline compute_pipelines[SWARD_MAX_PROGRAMS];
  SwardWgpuView views[SWARD_MAX_VIEWS];
  char *turf_source;    /* the string that sward_wgpu_turf_source() returns */
  char source_buffer[]; /* scratch space for the longest module, followed by the storage of `turf_source` */
};

static inline WGPUStringView swg_make_string_view(const char *string) { return (WGPUStringView){string, WGPU_STRLEN}; }

/* backend.c */

/* Sets the message of sward_error() from a printf format, and returns `result`. `field` may be null. */
[[nodiscard]] SwardResult swg_set_error(SwardField *field, SwardResult result, const char *format, ...);

/* Reports that `argument` of the public function `function` is null, and returns SWARD_ERROR_NULL. */
[[nodiscard]] SwardResult swg_set_null_error(SwardField *field, const char *function, const char *argument);

/* Updates the resources, then writes the uploads of `commands` to the queue and records its dispatches in `pass`. */
void swg_execute_commands(SwardWgpu *backend, SwardCommandList commands, WGPUComputePassEncoder pass);

/* resources.c */

/* Recreates or releases the objects of each resource whose generation has changed. */
void swg_sync_resources(SwardWgpu *backend);

/* Releases every resource, bind group and bind group layout. */
void swg_release_resources(SwardWgpu *backend);

/* Returns a layout that the backend owns. It is created on first use. */
WGPUBindGroupLayout swg_get_layout(SwardWgpu *backend, uint32_t layout_id);

/* Returns a bind group that the backend owns, or null if one of its resources does not exist. */
WGPUBindGroup swg_get_bind_group(SwardWgpu *backend, uint32_t bind_group_id);

/* pipelines.c */

/* Returns the length in bytes of the longest module's source, without its terminator. */
size_t swg_get_max_source_length();

/* Writes the WGSL of `module` to `buffer`, which holds swg_get_max_source_length() + 1 bytes, and returns `buffer`. */
char *swg_write_module_source(uint32_t module, char *buffer);

/* These return a pipeline that the backend owns. They compile it on first use. */
WGPUComputePipeline swg_get_compute_pipeline(SwardWgpu *backend, uint32_t program_id);
WGPURenderPipeline swg_get_render_pipeline(SwardWgpuView *view, uint32_t program_id, SwardShading shading);

/* Compiles the host's fragment shading for `view`. Returns false, having created nothing, if allocation fails. */
[[nodiscard]] bool swg_compile_custom_shading(SwardWgpuView *view, const SwardWgpuShading *shading);

/* Releases the pipelines and the custom shading objects of `view`. */
void swg_release_pipelines(SwardWgpuView *view);

#endif
