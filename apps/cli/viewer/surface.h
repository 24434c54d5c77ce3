/* Creates a WebGPU device and a surface for a GLFW window on X11, Wayland or macOS. */
#ifndef SWARD_CLI_VIEWER_SURFACE_H
#define SWARD_CLI_VIEWER_SURFACE_H

#include "gpu/gpu.h"

#include <GLFW/glfw3.h>

/* Opens `gpu` with a surface that presents to `window`. */
[[nodiscard]] bool open_webgpu_for_window(Gpu *gpu, GLFWwindow *window, SwardMessage *out_error);

#endif
