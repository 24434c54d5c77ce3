/* Reads textures, timestamps and views back through WebGPU staging buffers. */
#include <string.h>
#include <wgpu.h>

#include "gpu/webgpu/webgpu.h"

/* WebGPU's alignment of `bytesPerRow` in a copy to a buffer, and of the offset of resolved queries. */
constexpr size_t COPY_ALIGNMENT_BYTES = 256;

typedef struct FrameTicks {
  int64_t ticks[GPU_MAX_FRAME_TIMESTAMPS];
} FrameTicks;

static_assert(sizeof(FrameTicks) % COPY_ALIGNMENT_BYTES == 0);

/* Returns the staging buffer, which the caller records a copy into. */
static WGPUBuffer create_staging_buffer(Gpu *gpu, size_t bytes, GpuReadback *readback) {
  *readback =
      (GpuReadback){.bytes = bytes, .webgpu.buffer = gpu_create_buffer(gpu, WGPUBufferUsage_MapRead, nullptr, bytes)};
  return readback->webgpu.buffer.webgpu;
}

static void store_map_status(WGPUMapAsyncStatus status, WGPUStringView, void *out_status, void *) {
  *(WGPUMapAsyncStatus *)out_status = status;
}

static void submit_and_request_mapping(Gpu *gpu, GpuReadback *readback) {
  if (gpu_submit(gpu, nullptr))
    wgpuBufferMapAsync(readback->webgpu.buffer.webgpu, WGPUMapMode_Read, 0, readback->bytes,
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = store_map_status,
                                                   .userdata1 = &readback->webgpu.status});
}

SwardResult webgpu_begin_readback(const GpuView *view, bool with_plants, GpuReadback *readback) {
  const size_t bytes = sward_wgpu_readback_bytes(view->webgpu, with_plants);
  if (!bytes) return SWARD_ERROR_ORDER;
  WGPUBuffer buffer = create_staging_buffer(view->gpu, bytes, readback);
  const SwardResult result = sward_wgpu_readback(view->webgpu, with_plants, webgpu_get_encoder(view->gpu), buffer);
  submit_and_request_mapping(view->gpu, readback);
  return result;
}

/* Each submission lets the device run the callbacks of completed map requests. */
bool webgpu_is_readback_ready(Gpu *, const GpuReadback *readback) { return readback->webgpu.status != 0; }

const void *webgpu_map_readback(Gpu *gpu, GpuReadback *readback) {
  while (!readback->webgpu.status && !gpu->error[0]) gpu_wait_until_idle(gpu);
  if (readback->webgpu.status == WGPUMapAsyncStatus_Success)
    return wgpuBufferGetConstMappedRange(readback->webgpu.buffer.webgpu, 0, readback->bytes);
  gpu_store_error(gpu, "mapping a readback buffer of %zu bytes failed with status %d", readback->bytes,
                  (int)readback->webgpu.status);
  return nullptr;
}

void webgpu_end_readback(Gpu *gpu, GpuReadback *readback) {
  /* A pending callback would write to `readback`. */
  if (!readback->webgpu.status) gpu_wait_until_idle(gpu);
  gpu_release_buffer(gpu, &readback->webgpu.buffer);
}

void webgpu_read_texture(Gpu *gpu, const GpuTexture *texture, void *out_texels) {
  const WGPUExtent3D size = {texture->desc.width, texture->desc.height, 1};
  const size_t row_bytes = (size_t)size.width * gpu_get_texel_bytes(texture->desc.format);
  const size_t padded_row_bytes = (row_bytes + COPY_ALIGNMENT_BYTES - 1) / COPY_ALIGNMENT_BYTES * COPY_ALIGNMENT_BYTES;
  GpuReadback readback;
  const WGPUTexelCopyBufferInfo destination = {
      .buffer = create_staging_buffer(gpu, padded_row_bytes * size.height, &readback),
      .layout = {.bytesPerRow = (uint32_t)padded_row_bytes, .rowsPerImage = size.height}};
  wgpuCommandEncoderCopyTextureToBuffer(
      webgpu_get_encoder(gpu), &(WGPUTexelCopyTextureInfo){.texture = texture->webgpu.texture}, &destination, &size);
  submit_and_request_mapping(gpu, &readback);
  const uint8_t *mapped = webgpu_map_readback(gpu, &readback);
  for (uint32_t row = 0; mapped && row < size.height; row++)
    memcpy((uint8_t *)out_texels + row * row_bytes, mapped + row * padded_row_bytes, row_bytes);
  webgpu_end_readback(gpu, &readback);
}

void webgpu_create_timer(Gpu *gpu, GpuTimer *timer) {
  timer->webgpu.query_set =
      wgpuDeviceCreateQuerySet(gpu->webgpu.device, &(WGPUQuerySetDescriptor){.type = WGPUQueryType_Timestamp,
                                                                             .count = GPU_MAX_FRAME_TIMESTAMPS});
  timer->webgpu.ticks = gpu_create_buffer(gpu, WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc, nullptr,
                                          timer->frame_count * sizeof(FrameTicks));
}

void webgpu_end_timer_frame(Gpu *gpu, GpuTimer *timer) {
  wgpuCommandEncoderResolveQuerySet(webgpu_get_encoder(gpu), timer->webgpu.query_set, 0, timer->timestamp_count,
                                    timer->webgpu.ticks.webgpu, timer->frame_index * sizeof(FrameTicks));
  (void)gpu_submit(gpu, nullptr);
}

void webgpu_read_timer(Gpu *gpu, GpuTimer *timer) {
  const GpuBuffer *ticks = &timer->webgpu.ticks;
  GpuReadback readback;
  WGPUBuffer staging_buffer = create_staging_buffer(gpu, ticks->bytes, &readback);
  wgpuCommandEncoderCopyBufferToBuffer(webgpu_get_encoder(gpu), ticks->webgpu, 0, staging_buffer, 0, ticks->bytes);
  submit_and_request_mapping(gpu, &readback);
  const FrameTicks *frames = webgpu_map_readback(gpu, &readback);
  const double tick_ms = wgpuQueueGetTimestampPeriod(gpu->webgpu.queue) / 1e6;
  for (uint32_t frame_index = 0; frames && frame_index < timer->frame_count; frame_index++) {
    const int64_t *frame_ticks = frames[frame_index].ticks;
    for (uint32_t i = 0; i < GPU_MAX_FRAME_TIMESTAMPS; i++)
      timer->frames[frame_index].times_ms[i] = (double)(frame_ticks[i] - frame_ticks[0]) * tick_ms;
  }
  webgpu_end_readback(gpu, &readback);
}

void webgpu_release_timer(Gpu *gpu, GpuTimer *timer) {
  WEBGPU_RELEASE(QuerySet, timer->webgpu.query_set);
  gpu_release_buffer(gpu, &timer->webgpu.ticks);
}
