/* A headless WebGPU device that renders one frame to a file. */
#include "canvas.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ROW_BYTES (4 * CANVAS_WIDTH)
#define IMAGE_BYTES ((size_t)ROW_BYTES * CANVAS_HEIGHT)

static void exit_unless(bool condition, WGPUStringView message) {
  if (condition) return;
  fprintf(stderr, "WebGPU: %.*s\n", (int)message.length, message.data ? message.data : "");
  exit(EXIT_FAILURE);
}

static void handle_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message, void *userdata1,
                         void *userdata2) {
  (void)device, (void)type, (void)userdata1, (void)userdata2;
  exit_unless(false, message);
}

static void handle_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message, void *result,
                           void *userdata2) {
  (void)userdata2;
  exit_unless(status == WGPURequestAdapterStatus_Success, message);
  *(WGPUAdapter *)result = adapter;
}

static void handle_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *result,
                          void *userdata2) {
  (void)userdata2;
  exit_unless(status == WGPURequestDeviceStatus_Success, message);
  *(WGPUDevice *)result = device;
}

static void handle_buffer_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *result, void *userdata2) {
  (void)userdata2;
  exit_unless(status == WGPUMapAsyncStatus_Success, message);
  *(bool *)result = true;
}

static WGPUTexture create_target(WGPUDevice device, WGPUTextureFormat format) {
  return wgpuDeviceCreateTexture(device, &(WGPUTextureDescriptor){.usage = WGPUTextureUsage_RenderAttachment |
                                                                           WGPUTextureUsage_TextureBinding |
                                                                           WGPUTextureUsage_CopySrc,
                                                                  .dimension = WGPUTextureDimension_2D,
                                                                  .size = {CANVAS_WIDTH, CANVAS_HEIGHT, 1},
                                                                  .format = format,
                                                                  .mipLevelCount = 1,
                                                                  .sampleCount = 1});
}

Canvas canvas_open(void) {
  const WGPUCallbackMode mode = WGPUCallbackMode_AllowProcessEvents;
  Canvas canvas = {.instance = wgpuCreateInstance(NULL)};
  wgpuInstanceRequestAdapter(
      canvas.instance, NULL,
      (WGPURequestAdapterCallbackInfo){.mode = mode, .callback = handle_adapter, .userdata1 = &canvas.adapter});
  while (!canvas.adapter) wgpuInstanceProcessEvents(canvas.instance);
  wgpuAdapterRequestDevice(
      canvas.adapter, &(WGPUDeviceDescriptor){.uncapturedErrorCallbackInfo.callback = handle_error},
      (WGPURequestDeviceCallbackInfo){.mode = mode, .callback = handle_device, .userdata1 = &canvas.device});
  while (!canvas.device) wgpuInstanceProcessEvents(canvas.instance);
  canvas.colour = create_target(canvas.device, CANVAS_COLOUR_FORMAT);
  canvas.depth = create_target(canvas.device, CANVAS_DEPTH_FORMAT);
  canvas.encoder = wgpuDeviceCreateCommandEncoder(canvas.device, NULL);
  return canvas;
}

WGPUTextureView canvas_create_target(const Canvas *canvas, WGPUTextureFormat format) {
  WGPUTexture texture = create_target(canvas->device, format);
  WGPUTextureView view = wgpuTextureCreateView(texture, NULL);
  wgpuTextureRelease(texture);
  return view;
}

WGPURenderPassEncoder canvas_begin_pass_with_targets(const Canvas *canvas, const WGPUTextureView *targets,
                                                     size_t count) {
  WGPURenderPassColorAttachment colours[CANVAS_MAX_TARGETS];
  for (size_t i = 0; i < count; i++)
    colours[i] = (WGPURenderPassColorAttachment){.view = targets[i],
                                                 .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                 .loadOp = WGPULoadOp_Clear,
                                                 .storeOp = WGPUStoreOp_Store,
                                                 .clearValue = {0.03, 0.024, 0.012, 1}};
  const WGPURenderPassDepthStencilAttachment depth = {.view = wgpuTextureCreateView(canvas->depth, NULL),
                                                      .depthLoadOp = WGPULoadOp_Clear,
                                                      .depthStoreOp = WGPUStoreOp_Store,
                                                      .depthClearValue = 1};
  WGPURenderPassEncoder pass =
      wgpuCommandEncoderBeginRenderPass(canvas->encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = count,
                                                                                     .colorAttachments = colours,
                                                                                     .depthStencilAttachment = &depth});
  wgpuTextureViewRelease(depth.view);
  return pass;
}

WGPURenderPassEncoder canvas_begin_pass(const Canvas *canvas) {
  WGPUTextureView colour = wgpuTextureCreateView(canvas->colour, NULL);
  WGPURenderPassEncoder pass = canvas_begin_pass_with_targets(canvas, &colour, 1);
  wgpuTextureViewRelease(colour);
  return pass;
}

static void write_ppm(const char *path, const uint8_t *rgba) {
  FILE *file = fopen(path, "wb");
  bool is_written = file && fprintf(file, "P6 %d %d 255\n", CANVAS_WIDTH, CANVAS_HEIGHT) > 0;
  for (size_t i = 0; is_written && i < IMAGE_BYTES; i += 4) is_written = fwrite(rgba + i, 3, 1, file) == 1;
  if (file && fclose(file) == 0 && is_written) return;
  perror(path);
  if (file) remove(path);
  exit(EXIT_FAILURE);
}

void canvas_finish(Canvas *canvas, const char *path) {
  WGPUBuffer readback_buffer = wgpuDeviceCreateBuffer(
      canvas->device,
      &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, .size = IMAGE_BYTES});
  wgpuCommandEncoderCopyTextureToBuffer(
      canvas->encoder, &(WGPUTexelCopyTextureInfo){.texture = canvas->colour},
      &(WGPUTexelCopyBufferInfo){.layout = {.bytesPerRow = ROW_BYTES, .rowsPerImage = CANVAS_HEIGHT},
                                 .buffer = readback_buffer},
      &(WGPUExtent3D){CANVAS_WIDTH, CANVAS_HEIGHT, 1});
  WGPUCommandBuffer commands = wgpuCommandEncoderFinish(canvas->encoder, NULL);
  WGPUQueue queue = wgpuDeviceGetQueue(canvas->device);
  wgpuQueueSubmit(queue, 1, &commands);

  bool is_mapped = false;
  wgpuBufferMapAsync(readback_buffer, WGPUMapMode_Read, 0, IMAGE_BYTES,
                     (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowProcessEvents,
                                                 .callback = handle_buffer_mapped,
                                                 .userdata1 = &is_mapped});
  while (!is_mapped) wgpuInstanceProcessEvents(canvas->instance);
  write_ppm(path, wgpuBufferGetConstMappedRange(readback_buffer, 0, IMAGE_BYTES));

  wgpuBufferRelease(readback_buffer);
  wgpuQueueRelease(queue);
  wgpuCommandBufferRelease(commands);
  wgpuCommandEncoderRelease(canvas->encoder);
  wgpuTextureRelease(canvas->depth);
  wgpuTextureRelease(canvas->colour);
  wgpuDeviceRelease(canvas->device);
  wgpuAdapterRelease(canvas->adapter);
  wgpuInstanceRelease(canvas->instance);
}

SwardCamera canvas_make_camera(SwardPoint position, float pitch_down_rad, uint32_t width_px) {
  const float cos_pitch = cosf(pitch_down_rad), sin_pitch = sinf(pitch_down_rad), focal_length = 2.4f, near_m = 0.1f,
              far_m = 500;
  const float depth_scale = far_m / (near_m - far_m);
  return (SwardCamera){
      .position = position,
      .view_from_world = {1, 0, 0, 0, 0, cos_pitch, sin_pitch, 0, 0, -sin_pitch, cos_pitch, 0, 0, 0, 0, 1},
      .clip_from_view = {[0] = focal_length * CANVAS_HEIGHT / (float)width_px,
                         [5] = focal_length,
                         [10] = depth_scale,
                         [11] = -1,
                         [14] = near_m * depth_scale},
      .height_px = CANVAS_HEIGHT,
  };
}
