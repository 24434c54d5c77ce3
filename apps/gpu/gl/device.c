/* Opens an OpenGL device: loads the functions of a context, and collects its errors. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/error.h"
#include "gpu/gl/gl.h"

struct GlFunctions gl;

/* The driver's description of the first error since the last poll. Devices can share a context, so it is not theirs. */
static char debug_message[512];

static void APIENTRY store_debug_message(GLenum source, GLenum type, GLuint, GLenum, GLsizei, const GLchar *message,
                                         const void *) {
  if (source == GL_DEBUG_SOURCE_API && type == GL_DEBUG_TYPE_ERROR && !debug_message[0])
    (void)snprintf(debug_message, sizeof debug_message, "%s", message);
}

static void poll_errors(Gpu *gpu) {
  const GLenum error = gl.GetError();
  if (debug_message[0]) gpu_store_error(gpu, "%s", debug_message);
  if (error != GL_NO_ERROR) gpu_store_error(gpu, "glGetError() returned 0x%04x", error);
  debug_message[0] = '\0';
}

static bool has_extension(const char *name) {
  GLint count = 0;
  gl.GetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint i = 0; i < count; i++)
    if (strcmp((const char *)gl.GetStringi(GL_EXTENSIONS, (GLuint)i), name) == 0) return true;
  return false;
}

static void load_functions(GpuGlLoader *loader) {
#define LOAD_FUNCTION(name, upper_case_name) gl.name = (PFNGL##upper_case_name##PROC)loader("gl" #name);
  GL_FUNCTIONS(LOAD_FUNCTION)
}

static bool open_gl(Gpu *gpu, const GpuOptions *options, SwardMessage *out_error) {
  GlContext *context = gpu->gl = calloc(1, sizeof *context);
  if (!context) return FAIL_WITH_MESSAGE(out_error, "out of memory for the OpenGL context");
  context->loader = options->gl_loader ? options->gl_loader : egl_acquire_context(out_error);
  if (!context->loader) return false;
  context->is_headless = !options->gl_loader;
  load_functions(context->loader);
  (void)snprintf(gpu->adapter_name, sizeof gpu->adapter_name, "%s (%s)", (const char *)gl.GetString(GL_RENDERER),
                 (const char *)gl.GetString(GL_VERSION));
  if (!has_extension("GL_ARB_clip_control"))
    return FAIL_WITH_MESSAGE(out_error, "the OpenGL driver %s lacks GL_ARB_clip_control", gpu->adapter_name);
  gl.ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  /* Debug output can slow a driver down, so it is off when times are measured. */
  if (!options->requires_timestamps && has_extension("GL_KHR_debug")) {
    gl.DebugMessageCallback(store_debug_message, nullptr);
    gl.Enable(GL_DEBUG_OUTPUT);
    gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  }
  gl.GenVertexArrays(1, &context->vertex_array);
  gl.GenFramebuffers(1, &context->framebuffer);
  gl.GenFramebuffers(1, &context->resolve_framebuffer);
  return gpu_check_errors(gpu, out_error);
}

static void close_gl(Gpu *gpu) {
  GlContext *context = gpu->gl;
  if (context && context->vertex_array) {
    gl.DeleteVertexArrays(1, &context->vertex_array);
    gl.DeleteFramebuffers(1, &context->framebuffer);
    gl.DeleteFramebuffers(1, &context->resolve_framebuffer);
  }
  if (context && context->is_headless) egl_release_context();
  free(context);
  gpu->gl = nullptr;
}

static void submit_commands(Gpu *) { gl.Flush(); }

static void wait_until_idle(Gpu *) { gl.Finish(); }

const GpuBackend GL_BACKEND = {
    .option_name = "gl",
    .display_name = "OpenGL",
    .open = open_gl,
    .close = close_gl,
    .poll_errors = poll_errors,
    .submit = submit_commands,
    .discard_commands = submit_commands,
    .wait_until_idle = wait_until_idle,
    .create_buffer = gl_create_buffer,
    .write_buffer = gl_write_buffer,
    .release_buffer = gl_release_buffer,
    .create_texture = gl_create_texture,
    .write_texture = gl_write_texture,
    .read_texture = gl_read_texture,
    .release_texture = gl_release_texture,
    .create_bind_group = gl_create_bind_group,
    .create_pipeline = gl_create_pipeline,
    .release_pipeline = gl_release_pipeline,
    .begin_compute_pass = gl_begin_compute_pass,
    .begin_render_pass = gl_begin_render_pass,
    .end_pass = gl_end_pass,
    .set_pipeline = gl_set_pipeline,
    .set_bind_group = gl_set_bind_group,
    .set_vertex_buffer = gl_set_vertex_buffer,
    .set_index_buffer = gl_set_index_buffer,
    .draw = gl_draw,
    .create_timer = gl_create_timer,
    .end_timer_frame = gl_end_timer_frame,
    .release_timer = gl_release_timer,
    .create_grass = gl_create_grass,
    .destroy_grass = gl_destroy_grass,
    .set_shadow_maps = gl_set_shadow_maps,
    .update_grass = gl_update_grass,
    .create_view = gl_create_view,
    .destroy_view = gl_destroy_view,
    .prepare_view = gl_prepare_view,
    .draw_view = gl_draw_view,
    .begin_readback = gl_begin_readback,
    .is_readback_ready = gl_is_readback_ready,
    .map_readback = gl_map_readback,
    .end_readback = gl_end_readback,
};
