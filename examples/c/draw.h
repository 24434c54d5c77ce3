/* A renderer's own draws, one call each. A real renderer would cache its pipelines. */
#ifndef DRAW_H
#define DRAW_H

#include "canvas.h"

/* Turns WGSL into a string, with C macros expanded. */
#define WGSL(...) WGSL_STRINGIFY(__VA_ARGS__)
#define WGSL_STRINGIFY(...) #__VA_ARGS__

typedef struct DrawDesc {
  const char *wgsl[3]; /* concatenated; the entry points are `fragment` and, with `vertices`, `vertex` */
  WGPUTextureFormat formats[CANVAS_MAX_TARGETS];
  /* One vec4f per vertex. If null, a fullscreen triangle is drawn at the far plane, and `fragment` receives its
   * normalised device coordinates at location 0. */
  const float *vertices;
  uint32_t vertex_count;
  /* Bind group 0: a mat4x4f at binding 0, which may be null, and then the textures. */
  const float *matrix;
  WGPUTextureView textures[CANVAS_MAX_TARGETS];
  /* Bind group 1, or null. */
  WGPUBindGroupLayout layout;
  WGPUBindGroup group;
} DrawDesc;

/* Creates a pipeline for `desc` and records one draw in `pass`. */
void record_draw(const Canvas *canvas, WGPURenderPassEncoder pass, const DrawDesc *desc);

#endif
