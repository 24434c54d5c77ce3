/* What any WebGPU program already has: a device, render targets and a camera. Any failure exits the program. */
#ifndef CANVAS_H
#define CANVAS_H

#include <sward/wgpu.h>

#define CANVAS_WIDTH 1024 /* readback needs rows that are multiples of 256 bytes */
#define CANVAS_HEIGHT 576
#define CANVAS_COLOUR_FORMAT WGPUTextureFormat_RGBA8UnormSrgb
#define CANVAS_DEPTH_FORMAT WGPUTextureFormat_Depth32Float
#define CANVAS_MAX_TARGETS 3

typedef struct Canvas {
  WGPUInstance instance;
  WGPUAdapter adapter;
  WGPUDevice device;
  WGPUTexture colour, depth;
  WGPUCommandEncoder encoder; /* records the only frame */
} Canvas;

/* Opens a device, and creates the targets and the encoder. */
Canvas canvas_open(void);

/* Begins a pass that clears the canvas to a soil colour. */
WGPURenderPassEncoder canvas_begin_pass(const Canvas *canvas);

/* Creates a texture of the canvas's size, which can be both rendered to and sampled. */
WGPUTextureView canvas_create_target(const Canvas *canvas, WGPUTextureFormat format);

/* Begins a pass that clears `count` colour targets and the depth buffer. */
WGPURenderPassEncoder canvas_begin_pass_with_targets(const Canvas *canvas, const WGPUTextureView *targets,
                                                     size_t count);

/* Submits the frame, writes it to `path` as a PPM image, and releases the canvas. */
void canvas_finish(Canvas *canvas, const char *path);

/* Returns a perspective camera that faces -z, for a viewport of `width_px` by CANVAS_HEIGHT. */
SwardCamera canvas_make_camera(SwardPoint position, float pitch_down_rad, uint32_t width_px);

#endif
