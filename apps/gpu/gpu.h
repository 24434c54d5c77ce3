/* The graphics interface of the programs, implemented on WebGPU and on OpenGL 3.3.
 *
 * It uses WebGPU's enums and its clip space. Commands belong to one implicit command buffer, until gpu_submit(). Write
 * to a buffer or a texture only before the first pass that reads it in that submission, because WebGPU orders the write
 * before all of them. A function that returns false has written the cause to `out_error`, which may be null. */
#ifndef SWARD_APPS_GPU_GPU_H
#define SWARD_APPS_GPU_GPU_H

#include "common/image.h"
#include "gpu/objects.h"

/* Expands to the first three elements of `vector`, for an initialiser. */
#define GPU_XYZ(vector) (vector)[0], (vector)[1], (vector)[2]

/* The values of --backend, in the order of GpuApi. */
constexpr char GPU_API_NAMES[] = "webgpu|gl";
constexpr char GPU_API_HELP[] = "graphics API (webgpu if it has an adapter, else gl)";

typedef struct GpuOptions {
  GpuApi api;
  const WGPUChainedStruct *surface_source; /* WebGPU: the window to create a surface for, or null */
  GpuGlLoader *gl_loader;                  /* OpenGL: loads the caller's current context; null creates an EGL one */
  bool requires_timestamps;                /* enables timers, and fails if there are none */
} GpuOptions;

/* Returns the API that the environment variable SWARD_BACKEND names, or GPU_API_AUTOMATIC if it is unset. */
[[nodiscard]] bool gpu_get_default_api(GpuApi *out_api, SwardMessage *out_error);

/* Opens the high-performance device. Null `options` select GPU_API_AUTOMATIC. */
[[nodiscard]] bool gpu_open(Gpu *gpu, const GpuOptions *options, SwardMessage *out_error);

/* Releases the device. `gpu` may be zeroed or already closed. */
void gpu_close(Gpu *gpu);

/* Returns the value of --backend that selects the API of an open device. */
const char *gpu_get_api_name(const Gpu *gpu);

/* Returns true if the device has reported no error since it was opened. */
bool gpu_check_errors(Gpu *gpu, SwardMessage *out_error);

/* Submits the recorded commands. After any device error it returns false. */
bool gpu_submit(Gpu *gpu, SwardMessage *out_error);

/* Drops the commands that have not been executed. OpenGL executes each command as it is recorded. */
void gpu_discard_commands(Gpu *gpu);

/* Blocks until every submitted command has completed. */
void gpu_wait_until_idle(Gpu *gpu);

/* Resources. Each release function clears its object, and accepts a zeroed one. */

/* Creates a buffer of one `usage`, and uploads `data` unless that is null. `bytes` is a multiple of 4. */
GpuBuffer gpu_create_buffer(Gpu *gpu, WGPUBufferUsage usage, const void *data, size_t bytes);
void gpu_write_buffer(Gpu *gpu, const GpuBuffer *buffer, size_t offset, const void *data, size_t bytes);
void gpu_release_buffer(Gpu *gpu, GpuBuffer *buffer);

GpuTexture gpu_create_texture(Gpu *gpu, const GpuTextureDesc *desc);
void gpu_release_texture(Gpu *gpu, GpuTexture *texture);

/* Uploads a whole mip level of a texture that has `upload_level_count`. Its first row has the coordinate 0. */
void gpu_write_texture(Gpu *gpu, const GpuTexture *texture, uint32_t level, const void *texels);

GpuTarget gpu_create_target(Gpu *gpu, const GpuTargetDesc *desc);
void gpu_release_target(Gpu *gpu, GpuTarget *target);

/* `resources` has one element for each item of `layout`. They must outlive the bind group. */
GpuBindGroup gpu_create_bind_group(Gpu *gpu, const GpuLayout *layout, const GpuResource *resources);
void gpu_release_bind_group(Gpu *gpu, GpuBindGroup *group);

GpuPipeline gpu_create_pipeline(Gpu *gpu, const GpuPipelineDesc *desc);
void gpu_release_pipeline(Gpu *gpu, GpuPipeline *pipeline);

/* Passes. They do not nest. */

/* Begins the pass in which the grass is updated and prepared. `timer` may be null. */
void gpu_begin_compute_pass(Gpu *gpu, GpuTimer *timer);
void gpu_begin_render_pass(Gpu *gpu, const GpuPassDesc *desc);
void gpu_end_pass(Gpu *gpu);

/* Sets a pipeline, and binds its turf if it has one. Set the bind groups and buffers after it. */
void gpu_set_pipeline(Gpu *gpu, const GpuPipeline *pipeline);
void gpu_set_bind_group(Gpu *gpu, uint32_t group_index, const GpuBindGroup *group);
void gpu_set_vertex_buffer(Gpu *gpu, uint32_t slot, const GpuBuffer *buffer);
void gpu_set_index_buffer(Gpu *gpu, const GpuBuffer *buffer, WGPUIndexFormat format);
void gpu_draw(Gpu *gpu, const GpuDraw *draw);

/* Readback. These submit, and block until the GPU is done. */

/* Reads a single-sampled colour attachment, top row first and without row padding. */
[[nodiscard]] bool gpu_read_texture(Gpu *gpu, const GpuTexture *texture, void *out_texels, SwardMessage *out_error);

/* Reads an 8-bit attachment into a new image, to be freed with image_free(). */
[[nodiscard]] bool gpu_read_image(Gpu *gpu, const GpuTexture *texture, Image *out_image, SwardMessage *out_error);

/* Timers. They need `GpuOptions.requires_timestamps`. */

/* Creates a timer for `frame_count` frames. Returns false if allocation fails. */
[[nodiscard]] bool gpu_create_timer(Gpu *gpu, uint32_t frame_count, GpuTimer *out_timer);
void gpu_release_timer(Gpu *gpu, GpuTimer *timer);

/* Ends a frame of `timer`, after that frame was submitted. */
[[nodiscard]] bool gpu_end_timer_frame(Gpu *gpu, GpuTimer *timer, SwardMessage *out_error);

/* Fills `timer->frames`, after the last frame has ended. */
[[nodiscard]] bool gpu_read_timer(Gpu *gpu, GpuTimer *timer, SwardMessage *out_error);

#endif
