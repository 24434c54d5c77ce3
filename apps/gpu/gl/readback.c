/* Reads textures, timestamps and views back from OpenGL. */
#include <stdlib.h>
#include <string.h>

#include "gpu/gl/gl.h"

void gl_read_texture(Gpu *gpu, const GpuTexture *texture, void *out_texels) {
  const GlFormat format = gl_get_format(texture->desc.format);
  const uint32_t width = texture->desc.width, height = texture->desc.height;
  const size_t row_bytes = (size_t)width * gpu_get_texel_bytes(texture->desc.format);
  uint8_t *bottom_up_rows = malloc(row_bytes * height);
  if (!bottom_up_rows) {
    gpu_store_error(gpu, "out of memory for a readback of %u x %u texels", width, height);
    return;
  }
  gl.BindFramebuffer(GL_READ_FRAMEBUFFER, gpu->gl->resolve_framebuffer);
  gl.FramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture->gl, 0);
  /* With this enabled, a driver may decode sRGB texels. */
  gl.Disable(GL_FRAMEBUFFER_SRGB);
  gl.ReadPixels(0, 0, (GLsizei)width, (GLsizei)height, format.format, format.type, bottom_up_rows);
  for (uint32_t row = 0; row < height; row++)
    memcpy((uint8_t *)out_texels + row * row_bytes, bottom_up_rows + (height - 1 - row) * row_bytes, row_bytes);
  free(bottom_up_rows);
}

void gl_create_timer(Gpu *, GpuTimer *timer) { gl.GenQueries(GPU_MAX_FRAME_TIMESTAMPS, timer->gl); }

void gl_end_timer_frame(Gpu *, GpuTimer *timer) {
  GLuint64 times_ns[GPU_MAX_FRAME_TIMESTAMPS];
  for (uint32_t i = 0; i < timer->timestamp_count; i++) {
    gl.GetQueryObjectui64v(timer->gl[i], GL_QUERY_RESULT, &times_ns[i]);
    timer->frames[timer->frame_index].times_ms[i] = (double)(int64_t)(times_ns[i] - times_ns[0]) / 1e6;
  }
}

void gl_release_timer(Gpu *, GpuTimer *timer) { gl.DeleteQueries(GPU_MAX_FRAME_TIMESTAMPS, timer->gl); }

SwardResult gl_begin_readback(const GpuView *view, bool with_plants, GpuReadback *readback) {
  readback->bytes = sward_gl_readback_bytes(view->gl, with_plants);
  if (!readback->bytes) return SWARD_ERROR_ORDER;
  readback->gl.buffer = gpu_create_buffer(view->gpu, WGPUBufferUsage_MapRead, nullptr, readback->bytes);
  const SwardResult result = sward_gl_readback(view->gl, with_plants, readback->gl.buffer.gl);
  readback->gl.fence = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  return result;
}

bool gl_is_readback_ready(Gpu *, const GpuReadback *readback) {
  return gl.ClientWaitSync(readback->gl.fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) != GL_TIMEOUT_EXPIRED;
}

const void *gl_map_readback(Gpu *gpu, GpuReadback *readback) {
  gl.BindBuffer(GL_COPY_READ_BUFFER, readback->gl.buffer.gl);
  const void *mapped = gl.MapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)readback->bytes, GL_MAP_READ_BIT);
  if (!mapped) gpu_store_error(gpu, "mapping a readback buffer of %zu bytes failed", readback->bytes);
  return mapped;
}

/* Deleting a buffer unmaps it. */
void gl_end_readback(Gpu *gpu, GpuReadback *readback) {
  gl.DeleteSync(readback->gl.fence);
  gpu_release_buffer(gpu, &readback->gl.buffer);
}
