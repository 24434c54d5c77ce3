/* The WebGPU implementation of gpu.h, and helpers for code that records WebGPU commands itself. */
#ifndef SWARD_APPS_GPU_WEBGPU_WEBGPU_H
#define SWARD_APPS_GPU_WEBGPU_WEBGPU_H

#include "gpu/backend.h"

/* Releases a handle, which may be null, and sets it to null: WEBGPU_RELEASE(Buffer, vertices). */
#define WEBGPU_RELEASE(Type, handle)                                                                                   \
  do {                                                                                                                 \
    if (handle) wgpu##Type##Release(handle);                                                                           \
    (handle) = nullptr;                                                                                                \
  } while (0)

/* Returns the encoder of the next submission. */
WGPUCommandEncoder webgpu_get_encoder(Gpu *gpu);

/* Compiles the concatenation of `sources` as one WGSL module. Null elements are skipped. */
WGPUShaderModule webgpu_create_shader(Gpu *gpu, const char *label, const char *const *sources, uint32_t source_count);

/* The caller releases the result. */
WGPUBindGroupLayout webgpu_create_layout(Gpu *gpu, const GpuLayout *layout);

/* Returns the index of the turf's bind group, which follows the pipeline's own. */
uint32_t webgpu_get_turf_group_index(const GpuPipelineDesc *desc);

/* Declares webgpu_NAME() with the type of the member NAME of GpuBackend. */
#define WEBGPU_DECLARE(name) typeof(*WEBGPU_BACKEND.name) webgpu_##name

/* resources.c */
WEBGPU_DECLARE(create_buffer);
WEBGPU_DECLARE(write_buffer);
WEBGPU_DECLARE(release_buffer);
WEBGPU_DECLARE(create_texture);
WEBGPU_DECLARE(write_texture);
WEBGPU_DECLARE(release_texture);
WEBGPU_DECLARE(create_bind_group);
WEBGPU_DECLARE(release_bind_group);
WEBGPU_DECLARE(create_pipeline);
WEBGPU_DECLARE(release_pipeline);

/* passes.c */
WEBGPU_DECLARE(begin_compute_pass);
WEBGPU_DECLARE(begin_render_pass);
WEBGPU_DECLARE(end_pass);
WEBGPU_DECLARE(set_pipeline);
WEBGPU_DECLARE(set_bind_group);
WEBGPU_DECLARE(set_vertex_buffer);
WEBGPU_DECLARE(set_index_buffer);
WEBGPU_DECLARE(draw);

/* readback.c */
WEBGPU_DECLARE(read_texture);
WEBGPU_DECLARE(create_timer);
WEBGPU_DECLARE(end_timer_frame);
WEBGPU_DECLARE(read_timer);
WEBGPU_DECLARE(release_timer);
WEBGPU_DECLARE(begin_readback);
WEBGPU_DECLARE(is_readback_ready);
WEBGPU_DECLARE(map_readback);
WEBGPU_DECLARE(end_readback);

/* grass.c */
WEBGPU_DECLARE(create_grass);
WEBGPU_DECLARE(destroy_grass);
WEBGPU_DECLARE(set_shadow_maps);
WEBGPU_DECLARE(update_grass);
WEBGPU_DECLARE(create_view);
WEBGPU_DECLARE(destroy_view);
WEBGPU_DECLARE(prepare_view);
WEBGPU_DECLARE(draw_view);

#endif
