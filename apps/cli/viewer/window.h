/* The viewer's window, its swap chain, and the device that presents to it. */
#ifndef SWARD_CLI_VIEWER_WINDOW_H
#define SWARD_CLI_VIEWER_WINDOW_H

#include "cli/viewer/surface.h"

typedef struct ViewerWindow {
  GLFWwindow *handle;
  Gpu gpu;
  WGPUSurfaceConfiguration config; /* also describes an OpenGL window; its size is in physical pixels */
  WGPUPresentMode no_vsync_mode;   /* Fifo if the surface supports no other mode */
  bool needs_configure;            /* `config` has changed since it was applied */
} ViewerWindow;

/* Opens a window of `width` x `height` logical pixels. Call window_close() even if this fails. Do not move `window`. */
[[nodiscard]] bool window_open(ViewerWindow *window, GpuApi api, uint32_t width, uint32_t height);

/* Waits for the GPU, then releases the device and the window. */
void window_close(ViewerWindow *window);

/* Copies the current framebuffer size into `config`. Returns false while the window is minimised or empty. */
bool window_update_size(ViewerWindow *window);

/* Returns the number of physical pixels per logical pixel. */
float window_get_content_scale(const ViewerWindow *window);

/* Switches vertical sync on or off from the next frame, if the surface supports that. */
void window_toggle_vsync(ViewerWindow *window);

/* Returns whether presentation waits for vertical sync. */
bool window_has_vsync(const ViewerWindow *window);

/* Acquires the next swap chain texture. On success with a zeroed texture, the surface is outdated: skip this frame. */
[[nodiscard]] bool window_acquire_frame(ViewerWindow *window, GpuTexture *frame);

/* Presents `frame` and releases it. */
void window_present_frame(ViewerWindow *window, GpuTexture *frame);

#endif
