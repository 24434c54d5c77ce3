#include "cli/viewer/surface.h"

#include "common/error.h"

static bool open_gpu_with_surface(Gpu *gpu, const WGPUChainedStruct *source, SwardMessage *out_error) {
  return gpu_open(gpu, &(GpuOptions){.api = GPU_API_WEBGPU, .surface_source = source}, out_error);
}

#ifdef __APPLE__

#define GLFW_EXPOSE_NATIVE_COCOA
#include <GLFW/glfw3native.h>
#include <objc/message.h>

bool open_webgpu_for_window(Gpu *gpu, GLFWwindow *window, SwardMessage *out_error) {
  id (*const send_message)(id, SEL) = (id (*)(id, SEL))objc_msgSend;
  id view = send_message(glfwGetCocoaWindow(window), sel_registerName("contentView"));
  id layer = send_message((id)objc_getClass("CAMetalLayer"), sel_registerName("layer"));
  ((void (*)(id, SEL, id))objc_msgSend)(view, sel_registerName("setLayer:"), layer);
  ((void (*)(id, SEL, BOOL))objc_msgSend)(view, sel_registerName("setWantsLayer:"), YES);
  const WGPUSurfaceSourceMetalLayer source = {.chain.sType = WGPUSType_SurfaceSourceMetalLayer, .layer = layer};
  return open_gpu_with_surface(gpu, &source.chain, out_error);
}

#else

/* GLFW 3.3 is built for X11 or for Wayland, under one name, and later versions for both. Weak symbols let one program
 * run with any of them. The display of a system that is not in use is null. */
__attribute__((weak)) void *glfwGetX11Display(void);
__attribute__((weak)) unsigned long glfwGetX11Window(GLFWwindow *window);
__attribute__((weak)) void *glfwGetWaylandDisplay(void);
__attribute__((weak)) void *glfwGetWaylandWindow(GLFWwindow *window);

bool open_webgpu_for_window(Gpu *gpu, GLFWwindow *window, SwardMessage *out_error) {
  if (glfwGetWaylandDisplay && glfwGetWaylandDisplay()) {
    const WGPUSurfaceSourceWaylandSurface source = {.chain.sType = WGPUSType_SurfaceSourceWaylandSurface,
                                                    .display = glfwGetWaylandDisplay(),
                                                    .surface = glfwGetWaylandWindow(window)};
    return open_gpu_with_surface(gpu, &source.chain, out_error);
  }
  if (glfwGetX11Display && glfwGetX11Display()) {
    const WGPUSurfaceSourceXlibWindow source = {.chain.sType = WGPUSType_SurfaceSourceXlibWindow,
                                                .display = glfwGetX11Display(),
                                                .window = glfwGetX11Window(window)};
    return open_gpu_with_surface(gpu, &source.chain, out_error);
  }
  return FAIL_WITH_MESSAGE(out_error, "GLFW found neither X11 nor Wayland; `sward render` needs no display");
}

#endif
