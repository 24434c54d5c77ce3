/* Opens a wgpu-native device. Its adapter and device requests invoke their callbacks before they return. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wgpu.h>

#include "common/error.h"
#include "gpu/webgpu/webgpu.h"

static void store_first_error(Gpu *gpu, WGPUStringView message) {
  if (!message.length) message = (WGPUStringView){"no reason given", sizeof "no reason given"};
  gpu_store_error(gpu, "%.*s", (int)message.length, message.data);
}

static void handle_uncaptured_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message, void *gpu,
                                    void *unused_userdata) {
  (void)device, (void)type, (void)unused_userdata;
  store_first_error(gpu, message);
}

static void handle_device_lost(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message, void *gpu,
                               void *unused_userdata) {
  (void)device, (void)unused_userdata;
  if (reason != WGPUDeviceLostReason_Destroyed) store_first_error(gpu, message);
}

static void handle_adapter_request(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                                   void *gpu, void *unused_userdata) {
  (void)message, (void)unused_userdata;
  if (status == WGPURequestAdapterStatus_Success) ((Gpu *)gpu)->webgpu.adapter = adapter;
}

static void handle_device_request(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *gpu,
                                  void *unused_userdata) {
  (void)unused_userdata;
  if (status == WGPURequestDeviceStatus_Success)
    ((Gpu *)gpu)->webgpu.device = device;
  else
    store_first_error(gpu, message);
}

/* Mesa's device-selection layer warns if there is no desktop session, and lavapipe warns that it is not conformant. */
static void suppress_mesa_warnings() {
  if (!getenv("XDG_RUNTIME_DIR")) setenv("NODEVICE_SELECT", "1", 0);
  setenv("MESA_VK_IGNORE_CONFORMANCE_WARNING", "true", 0);
}

/* When a driver is unloaded its globals disappear, and LeakSanitizer reports their allocations without a module name
 * to suppress. An instance that is never released keeps the drivers loaded. */
static void keep_drivers_loaded(const WGPUInstanceDescriptor *descriptor) {
  static WGPUInstance retained_instance;
  if (SWARD_SANITIZE && !retained_instance) retained_instance = wgpuCreateInstance(descriptor);
}

/* Replaces the adapter with one that is compatible with the surface, if there is a surface. */
static void request_adapter(Gpu *gpu) {
  WEBGPU_RELEASE(Adapter, gpu->webgpu.adapter);
  const WGPURequestAdapterOptions options = {.powerPreference = WGPUPowerPreference_HighPerformance,
                                             .compatibleSurface = gpu->webgpu.surface};
  wgpuInstanceRequestAdapter(gpu->webgpu.instance, &options,
                             (WGPURequestAdapterCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                              .callback = handle_adapter_request,
                                                              .userdata1 = gpu});
}

static bool open_adapter(Gpu *gpu, const WGPUChainedStruct *surface_source, SwardMessage *out_error) {
  suppress_mesa_warnings();
  WGPUInstanceExtras extras = {
      .chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
      .backends = WGPUInstanceBackend_Primary,
  };
  const WGPUInstanceDescriptor descriptor = {.nextInChain = &extras.chain};
  keep_drivers_loaded(&descriptor);
  gpu->webgpu.instance = wgpuCreateInstance(&descriptor);
  if (gpu->webgpu.instance) request_adapter(gpu);
  /* wgpu-native aborts the process if a surface is created without a driver, so an adapter is requested first. */
  if (gpu->webgpu.adapter && surface_source) {
    gpu->webgpu.surface = wgpuInstanceCreateSurface(
        gpu->webgpu.instance, &(WGPUSurfaceDescriptor){.nextInChain = (WGPUChainedStruct *)surface_source});
    request_adapter(gpu);
  }
  if (!gpu->webgpu.adapter)
    return FAIL_WITH_MESSAGE(out_error,
                             "no WebGPU adapter was found: install the GPU's Vulkan driver, or a software one "
                             "(on Debian: apt install libvulkan1 mesa-vulkan-drivers)");

  WGPUAdapterInfo info = {0};
  wgpuAdapterGetInfo(gpu->webgpu.adapter, &info);
  (void)snprintf(gpu->adapter_name, sizeof gpu->adapter_name, "%.*s (%.*s)", (int)info.device.length,
                 info.device.length ? info.device.data : "", (int)info.description.length,
                 info.description.length ? info.description.data : "");
  /* This version of lavapipe specialises a shader for its uniforms' values whenever it is bound, and frees no variant.
   */
  gpu->leaks_shader_copies = info.adapterType == WGPUAdapterType_CPU && strstr(gpu->adapter_name, "Mesa 22.");
  wgpuAdapterInfoFreeMembers(info);
  return true;
}

static bool open_device(Gpu *gpu, bool requires_timestamps, SwardMessage *out_error) {
  const WGPUFeatureName feature = WGPUFeatureName_TimestampQuery;
  if (requires_timestamps && !wgpuAdapterHasFeature(gpu->webgpu.adapter, feature))
    return FAIL_WITH_MESSAGE(out_error, "the adapter %s does not support timestamp queries", gpu->adapter_name);

  const WGPUDeviceDescriptor descriptor = {
      .requiredFeatureCount = requires_timestamps ? 1 : 0,
      .requiredFeatures = &feature,
      .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = handle_device_lost,
                                 .userdata1 = gpu},
      .uncapturedErrorCallbackInfo = {.callback = handle_uncaptured_error, .userdata1 = gpu},
  };
  wgpuAdapterRequestDevice(gpu->webgpu.adapter, &descriptor,
                           (WGPURequestDeviceCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                           .callback = handle_device_request,
                                                           .userdata1 = gpu});
  if (!gpu->webgpu.device)
    return gpu_check_errors(gpu, out_error) &&
           FAIL_WITH_MESSAGE(out_error, "the adapter %s failed to create a device", gpu->adapter_name);
  gpu->webgpu.queue = wgpuDeviceGetQueue(gpu->webgpu.device);
  return true;
}

static bool open_webgpu(Gpu *gpu, const GpuOptions *options, SwardMessage *out_error) {
  return open_adapter(gpu, options->surface_source, out_error) &&
         open_device(gpu, options->requires_timestamps, out_error);
}

static void discard_commands(Gpu *gpu) { WEBGPU_RELEASE(CommandEncoder, gpu->webgpu.encoder); }

static void close_webgpu(Gpu *gpu) {
  discard_commands(gpu);
  WEBGPU_RELEASE(Surface, gpu->webgpu.surface);
  WEBGPU_RELEASE(Queue, gpu->webgpu.queue);
  WEBGPU_RELEASE(Device, gpu->webgpu.device);
  WEBGPU_RELEASE(Adapter, gpu->webgpu.adapter);
  WEBGPU_RELEASE(Instance, gpu->webgpu.instance);
}

WGPUCommandEncoder webgpu_get_encoder(Gpu *gpu) {
  if (!gpu->webgpu.encoder) gpu->webgpu.encoder = wgpuDeviceCreateCommandEncoder(gpu->webgpu.device, nullptr);
  return gpu->webgpu.encoder;
}

static void submit_commands(Gpu *gpu) {
  WGPUCommandBuffer commands = wgpuCommandEncoderFinish(webgpu_get_encoder(gpu), nullptr);
  /* wgpu-native aborts the process if invalid commands are submitted. */
  if (!gpu->error[0]) wgpuQueueSubmit(gpu->webgpu.queue, 1, &commands);
  WEBGPU_RELEASE(CommandBuffer, commands);
  discard_commands(gpu);
}

static void wait_until_idle(Gpu *gpu) { wgpuDevicePoll(gpu->webgpu.device, true, nullptr); }

const GpuBackend WEBGPU_BACKEND = {
    .option_name = "webgpu",
    .display_name = "WebGPU",
    .open = open_webgpu,
    .close = close_webgpu,
    .submit = submit_commands,
    .discard_commands = discard_commands,
    .wait_until_idle = wait_until_idle,
    .create_buffer = webgpu_create_buffer,
    .write_buffer = webgpu_write_buffer,
    .release_buffer = webgpu_release_buffer,
    .create_texture = webgpu_create_texture,
    .write_texture = webgpu_write_texture,
    .read_texture = webgpu_read_texture,
    .release_texture = webgpu_release_texture,
    .create_bind_group = webgpu_create_bind_group,
    .release_bind_group = webgpu_release_bind_group,
    .create_pipeline = webgpu_create_pipeline,
    .release_pipeline = webgpu_release_pipeline,
    .begin_compute_pass = webgpu_begin_compute_pass,
    .begin_render_pass = webgpu_begin_render_pass,
    .end_pass = webgpu_end_pass,
    .set_pipeline = webgpu_set_pipeline,
    .set_bind_group = webgpu_set_bind_group,
    .set_vertex_buffer = webgpu_set_vertex_buffer,
    .set_index_buffer = webgpu_set_index_buffer,
    .draw = webgpu_draw,
    .create_timer = webgpu_create_timer,
    .end_timer_frame = webgpu_end_timer_frame,
    .read_timer = webgpu_read_timer,
    .release_timer = webgpu_release_timer,
    .create_grass = webgpu_create_grass,
    .destroy_grass = webgpu_destroy_grass,
    .set_shadow_maps = webgpu_set_shadow_maps,
    .update_grass = webgpu_update_grass,
    .create_view = webgpu_create_view,
    .destroy_view = webgpu_destroy_view,
    .prepare_view = webgpu_prepare_view,
    .draw_view = webgpu_draw_view,
    .begin_readback = webgpu_begin_readback,
    .is_readback_ready = webgpu_is_readback_ready,
    .map_readback = webgpu_map_readback,
    .end_readback = webgpu_end_readback,
};
