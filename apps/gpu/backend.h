/* What each API implements. A member has the contract of the function with its name in gpu.h or grass.h. */
#ifndef SWARD_APPS_GPU_BACKEND_H
#define SWARD_APPS_GPU_BACKEND_H

#include "gpu/grass.h"

/* Errors are reported through gpu_store_error(), and the callers of these functions check for them. */
typedef struct GpuBackend {
  const char *option_name, *display_name;
  bool (*open)(Gpu *gpu, const GpuOptions *options, SwardMessage *out_error);
  void (*close)(Gpu *gpu);       /* also after a failed open() */
  void (*poll_errors)(Gpu *gpu); /* may be null */
  void (*submit)(Gpu *gpu);
  void (*discard_commands)(Gpu *gpu);
  void (*wait_until_idle)(Gpu *gpu);

  /* The create functions receive an object whose API-independent members are set. */
  void (*create_buffer)(Gpu *gpu, GpuBuffer *buffer, WGPUBufferUsage usage);
  void (*write_buffer)(Gpu *gpu, const GpuBuffer *buffer, size_t offset, const void *data, size_t bytes);
  void (*release_buffer)(Gpu *gpu, GpuBuffer *buffer);
  void (*create_texture)(Gpu *gpu, GpuTexture *texture);
  void (*write_texture)(Gpu *gpu, const GpuTexture *texture, uint32_t level, const void *texels);
  void (*read_texture)(Gpu *gpu, const GpuTexture *texture, void *out_texels);
  void (*release_texture)(Gpu *gpu, GpuTexture *texture);
  GpuBindGroup (*create_bind_group)(Gpu *gpu, const GpuLayout *layout, const GpuResource *resources);
  void (*release_bind_group)(Gpu *gpu, GpuBindGroup *group); /* may be null */
  void (*create_pipeline)(Gpu *gpu, GpuPipeline *pipeline);
  void (*release_pipeline)(Gpu *gpu, GpuPipeline *pipeline);

  void (*begin_compute_pass)(Gpu *gpu, GpuTimer *timer);
  void (*begin_render_pass)(Gpu *gpu, const GpuPassDesc *desc);
  void (*end_pass)(Gpu *gpu);
  void (*set_pipeline)(Gpu *gpu, const GpuPipeline *pipeline);
  void (*set_bind_group)(Gpu *gpu, uint32_t group_index, const GpuBindGroup *group);
  void (*set_vertex_buffer)(Gpu *gpu, uint32_t slot, const GpuBuffer *buffer);
  void (*set_index_buffer)(Gpu *gpu, const GpuBuffer *buffer, WGPUIndexFormat format);
  void (*draw)(Gpu *gpu, const GpuDraw *draw);

  void (*create_timer)(Gpu *gpu, GpuTimer *timer);
  void (*end_timer_frame)(Gpu *gpu, GpuTimer *timer);
  void (*read_timer)(Gpu *gpu, GpuTimer *timer); /* null if end_timer_frame() fills the frame */
  void (*release_timer)(Gpu *gpu, GpuTimer *timer);

  SwardResult (*create_grass)(GpuGrass *grass, SwardField *field);
  void (*destroy_grass)(GpuGrass *grass);
  SwardResult (*set_shadow_maps)(const GpuGrass *grass, const GpuTexture *shadow_maps);
  SwardResult (*update_grass)(const GpuGrass *grass, const SwardFrame *frame);
  SwardResult (*create_view)(const GpuGrass *grass, const GpuViewDesc *desc, GpuView *view);
  void (*destroy_view)(GpuView *view);
  SwardResult (*prepare_view)(const GpuView *view, const SwardCamera *camera);
  SwardResult (*draw_view)(const GpuView *view);
  SwardResult (*begin_readback)(const GpuView *view, bool with_plants, GpuReadback *readback);
  bool (*is_readback_ready)(Gpu *gpu, const GpuReadback *readback);
  const void *(*map_readback)(Gpu *gpu, GpuReadback *readback); /* blocks; returns null after an error */
  void (*end_readback)(Gpu *gpu, GpuReadback *readback);
} GpuBackend;

extern const GpuBackend WEBGPU_BACKEND, GL_BACKEND;

/* Formats `gpu->error`, unless it already holds an error. */
[[gnu::format(printf, 2, 3)]] void gpu_store_error(Gpu *gpu, const char *format, ...);

/* Returns the size of one texel of a colour format. */
uint32_t gpu_get_texel_bytes(WGPUTextureFormat format);

/* Returns the binding number of the resource at `resource_index`. One past the last gives the number of bindings. */
uint32_t gpu_get_binding_index(const GpuLayout *layout, uint32_t resource_index);

/* Returns the size of mip `level` along an axis of `size` texels. */
static inline uint32_t gpu_get_level_size(uint32_t size, uint32_t level) { return size >> level ? size >> level : 1; }

#endif
