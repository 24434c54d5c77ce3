#include "cli/viewer/window.h"

#include "common/error.h"
#include "io/log.h"
#include "renderer/renderer.h"

#include <math.h>

static bool get_glfw_error(SwardMessage *out_error) {
  const char *description = nullptr;
  (void)glfwGetError(&description);
  return FAIL_WITH_MESSAGE(out_error, "cannot open a window (%s); `sward render` needs no display",
                           description ? description : "GLFW gave no description");
}

static bool choose_surface_config(ViewerWindow *window) {
  WGPUSurfaceCapabilities capabilities = {0};
  const bool has_capabilities = wgpuSurfaceGetCapabilities(window->gpu.webgpu.surface, window->gpu.webgpu.adapter,
                                                           &capabilities) == WGPUStatus_Success;
  window->config = (WGPUSurfaceConfiguration){.device = window->gpu.webgpu.device,
                                              .usage = WGPUTextureUsage_RenderAttachment,
                                              .presentMode = WGPUPresentMode_Fifo};
  for (size_t i = 0; i < capabilities.formatCount && !window->config.format; i++)
    if (renderer_supports_format(capabilities.formats[i])) window->config.format = capabilities.formats[i];
  window->no_vsync_mode = WGPUPresentMode_Fifo;
  for (size_t i = 0; i < capabilities.presentModeCount; i++)
    if (capabilities.presentModes[i] == WGPUPresentMode_Immediate ||
        capabilities.presentModes[i] == WGPUPresentMode_Mailbox)
      window->no_vsync_mode = capabilities.presentModes[i];
  if (has_capabilities) wgpuSurfaceCapabilitiesFreeMembers(capabilities);
  return window->config.format ||
         FAIL("adapter %s supports no 8-bit colour format for this window", window->gpu.adapter_name);
}

static bool create_window(ViewerWindow *window, GpuApi api, uint32_t width, uint32_t height, SwardMessage *out_error) {
  glfwDestroyWindow(window->handle);
  glfwWindowHint(GLFW_CLIENT_API, api == GPU_API_GL ? GLFW_OPENGL_API : GLFW_NO_API);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window->handle = glfwCreateWindow((int)width, (int)height, "Sward", nullptr, nullptr);
  if (!window->handle) return get_glfw_error(out_error);
  if (api == GPU_API_WEBGPU) return open_webgpu_for_window(&window->gpu, window->handle, out_error);
  glfwMakeContextCurrent(window->handle);
  window->config =
      (WGPUSurfaceConfiguration){.format = WGPUTextureFormat_RGBA8Unorm, .presentMode = WGPUPresentMode_Fifo};
  window->no_vsync_mode = WGPUPresentMode_Immediate;
  return gpu_open(&window->gpu, &(GpuOptions){.api = GPU_API_GL, .gl_loader = glfwGetProcAddress}, out_error);
}

bool window_open(ViewerWindow *window, GpuApi api, uint32_t width, uint32_t height) {
  *window = (ViewerWindow){0};
  SwardMessage error = {}, gl_error = {};
  if ((api == GPU_API_AUTOMATIC && !gpu_get_default_api(&api, &error)) || !(glfwInit() || get_glfw_error(&error)))
    return FAIL("%s", error.text);
  /* A window's API is fixed when it is created, so the fallback to OpenGL replaces the window. */
  if (api != GPU_API_GL && create_window(window, GPU_API_WEBGPU, width, height, &error))
    return choose_surface_config(window);
  if (api != GPU_API_WEBGPU && create_window(window, GPU_API_GL, width, height, &gl_error)) return true;
  return FAIL("%s%s%s", error.text, api == GPU_API_AUTOMATIC ? "; " : "", gl_error.text);
}

void window_close(ViewerWindow *window) {
  if (window->gpu.backend) gpu_wait_until_idle(&window->gpu);
  gpu_close(&window->gpu);
  glfwTerminate();
}

bool window_update_size(ViewerWindow *window) {
  int width, height;
  glfwGetFramebufferSize(window->handle, &width, &height);
  if (width < 1 || height < 1 || glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED)) return false;
  WGPUSurfaceConfiguration *config = &window->config;
  const uint32_t previous_width = config->width, previous_height = config->height;
  config->width = (uint32_t)fmin(width, RENDERER_MAX_SIZE_PX);
  config->height = (uint32_t)fmin(height, RENDERER_MAX_SIZE_PX);
  window->needs_configure |= config->width != previous_width || config->height != previous_height;
  return true;
}

float window_get_content_scale(const ViewerWindow *window) {
  float content_scale;
  glfwGetWindowContentScale(window->handle, nullptr, &content_scale);
  return content_scale;
}

bool window_has_vsync(const ViewerWindow *window) { return window->config.presentMode == WGPUPresentMode_Fifo; }

void window_toggle_vsync(ViewerWindow *window) {
  window->config.presentMode = window_has_vsync(window) ? window->no_vsync_mode : WGPUPresentMode_Fifo;
  window->needs_configure = true;
}

static void apply_config(ViewerWindow *window) {
  if (window->gpu.api == GPU_API_GL)
    glfwSwapInterval(window_has_vsync(window));
  else
    wgpuSurfaceConfigure(window->gpu.webgpu.surface, &window->config);
  window->needs_configure = false;
}

bool window_acquire_frame(ViewerWindow *window, GpuTexture *frame) {
  if (window->needs_configure) apply_config(window);
  const WGPUSurfaceConfiguration *config = &window->config;
  *frame = (GpuTexture){.desc = {.format = config->format, .width = config->width, .height = config->height}};
  if (window->gpu.api == GPU_API_GL) return true;
  WGPUSurfaceTexture surface_texture = {0};
  wgpuSurfaceGetCurrentTexture(window->gpu.webgpu.surface, &surface_texture);
  switch (surface_texture.status) {
  case WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal:
  case WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal:
    frame->webgpu.texture = surface_texture.texture;
    frame->webgpu.view = wgpuTextureCreateView(surface_texture.texture, nullptr);
    return true;
  case WGPUSurfaceGetCurrentTextureStatus_Timeout:
  case WGPUSurfaceGetCurrentTextureStatus_Outdated:
  case WGPUSurfaceGetCurrentTextureStatus_Lost:
    if (surface_texture.texture) wgpuTextureRelease(surface_texture.texture);
    *frame = (GpuTexture){};
    window->needs_configure = true;
    return true;
  default:
    return FAIL("adapter %s cannot acquire a surface texture (status %d)", window->gpu.adapter_name,
                (int)surface_texture.status);
  }
}

void window_present_frame(ViewerWindow *window, GpuTexture *frame) {
  if (window->gpu.api == GPU_API_GL)
    glfwSwapBuffers(window->handle);
  else if (!window->gpu.error[0])
    (void)wgpuSurfacePresent(window->gpu.webgpu.surface);
  gpu_release_texture(&window->gpu, frame);
}
