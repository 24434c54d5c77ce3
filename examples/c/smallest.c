/* The smallest host: one frame of the default look on flat terrain, written to smallest.ppm. */
#include "canvas.h"

#include <stdio.h>
#include <stdlib.h>

static SwardField *field;

static void check_result(SwardResult result) {
  if (result == SWARD_OK) return;
  fprintf(stderr, "Sward: %s\n", field ? sward_error(field) : sward_result_text(result));
  exit(EXIT_FAILURE);
}

int main(void) {
  Canvas canvas = canvas_open();

  /* Setup, once. */
  SwardWgpu *grass;
  SwardWgpuView *view;
  const SwardWgpuViewDesc view_desc = {.colour_format = CANVAS_COLOUR_FORMAT, .depth_format = CANVAS_DEPTH_FORMAT};
  check_result(sward_create(NULL, 1, &field));
  check_result(sward_wgpu_create(field, canvas.device, &grass));
  check_result(sward_wgpu_view_create(grass, &view_desc, &view));

  /* Each frame: update, prepare and draw. */
  const SwardFrame frame = {.eye = canvas_make_camera((SwardPoint){0, 1.5, 0}, 0.55f, CANVAS_WIDTH), .seconds = 0};
  WGPUComputePassEncoder compute_pass = wgpuCommandEncoderBeginComputePass(canvas.encoder, NULL);
  check_result(sward_wgpu_update(grass, &frame, compute_pass));
  check_result(sward_wgpu_prepare(view, &frame.eye, compute_pass));
  wgpuComputePassEncoderEnd(compute_pass);
  wgpuComputePassEncoderRelease(compute_pass);
  WGPURenderPassEncoder render_pass = canvas_begin_pass(&canvas);
  check_result(sward_wgpu_draw(view, render_pass));
  wgpuRenderPassEncoderEnd(render_pass);
  wgpuRenderPassEncoderRelease(render_pass);

  sward_wgpu_destroy(grass);
  sward_destroy(field);
  canvas_finish(&canvas, "smallest.ppm");
  return 0;
}
