/* The library's backend for the API of a Gpu. Each function wraps the sward_wgpu_* or sward_gl_* function of the same
 * purpose, so sward_error() of the field explains a failed SwardResult. */
#ifndef SWARD_APPS_GPU_GRASS_H
#define SWARD_APPS_GPU_GRASS_H

#include "gpu/gpu.h"

struct GpuGrass {
  Gpu *gpu; /* null if there is no backend */
  SwardWgpu *webgpu;
  struct SwardGl *gl;
};

typedef struct GpuViewDesc {
  SwardViewKind kind;
  WGPUTextureFormat colour_format, depth_format; /* the former is Undefined for depth only */
  WGPUCompareFunction depth_compare;
  uint32_t sample_count; /* 0 means 1 */
} GpuViewDesc;

typedef struct GpuView {
  Gpu *gpu; /* null if there is no view */
  SwardWgpuView *webgpu;
  struct SwardGlView *gl;
} GpuView;

/* A copy of what a view generated, on its way to the CPU. Do not move it while it is in flight. */
typedef struct GpuReadback {
  size_t bytes; /* 0 unless it is in flight */
  struct {
    GpuBuffer buffer;
    WGPUMapAsyncStatus status; /* 0 until the map request completes */
  } webgpu;
  struct {
    GpuBuffer buffer;
    void *fence;
  } gl;
} GpuReadback;

/* Creates the backend of `field`. */
[[nodiscard]] SwardResult gpu_create_grass(Gpu *gpu, SwardField *field, GpuGrass *out_grass);

/* Destroys the backend and its remaining views, and clears `grass`, which may be zeroed. */
void gpu_destroy_grass(GpuGrass *grass);

/* `shadow_maps` is a depth array with one layer for each cascade. */
[[nodiscard]] SwardResult gpu_set_shadow_maps(const GpuGrass *grass, const GpuTexture *shadow_maps);

[[nodiscard]] SwardResult gpu_create_view(const GpuGrass *grass, const GpuViewDesc *desc, GpuView *out_view);
void gpu_destroy_view(GpuView *view);

/* These record into the current compute pass. */
[[nodiscard]] SwardResult gpu_update_grass(const GpuGrass *grass, const SwardFrame *frame);
[[nodiscard]] SwardResult gpu_prepare_view(const GpuView *view, const SwardCamera *camera);

/* Draws into the current render pass. The caller sets its pipeline, bind groups and buffers again afterwards. */
[[nodiscard]] SwardResult gpu_draw_view(const GpuView *view);

/* Reads what `view` generated in the last submitted frame, and blocks. Unless `out_plants` is null, it receives an
 * array of `out_counts->plants` instances, to be freed with free(). */
[[nodiscard]] bool gpu_read_plants(const GpuView *view, SwardCounts *out_counts, SwardPlant **out_plants,
                                   SwardMessage *out_error);

/* Reads the counts without blocking. Call it after each frame with the same `readback`, which starts zeroed: it sets
 * `out_counts` whenever a recent frame's have arrived. */
[[nodiscard]] bool gpu_poll_counts(const GpuView *view, GpuReadback *readback, SwardCounts *out_counts,
                                   SwardMessage *out_error);

/* Waits for `readback` if it is in flight, and releases it. */
void gpu_end_readback(Gpu *gpu, GpuReadback *readback);

#endif
