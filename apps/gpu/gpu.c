/* Selects the API, and dispatches gpu.h to it. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/enum_names.h"
#include "common/error.h"
#include "gpu/backend.h"

static const GpuBackend *const BACKENDS[GPU_API_AUTOMATIC] = {
    [GPU_API_WEBGPU] = &WEBGPU_BACKEND,
#ifdef SWARD_APPS_HAVE_GL
    [GPU_API_GL] = &GL_BACKEND,
#endif
};

bool gpu_get_default_api(GpuApi *out_api, SwardMessage *out_error) {
  const char *name = getenv("SWARD_BACKEND");
  const int index = name && *name ? find_enum_index(GPU_API_NAMES, name) : (int)GPU_API_AUTOMATIC;
  if (index < 0)
    return FAIL_WITH_MESSAGE(out_error, "SWARD_BACKEND cannot be \"%.100s\"; expected %s", name, GPU_API_NAMES);
  *out_api = (GpuApi)index;
  return true;
}

static bool open_api(Gpu *gpu, GpuApi api, const GpuOptions *options, SwardMessage *out_error) {
  *gpu = (Gpu){.backend = BACKENDS[api], .api = api};
  if (!gpu->backend) return FAIL_WITH_MESSAGE(out_error, "this program was built without OpenGL");
  if (gpu->backend->open(gpu, options, out_error)) return true;
  gpu_close(gpu);
  return false;
}

bool gpu_open(Gpu *gpu, const GpuOptions *options, SwardMessage *out_error) {
  static const GpuOptions DEFAULT_OPTIONS = {.api = GPU_API_AUTOMATIC};
  if (!options) options = &DEFAULT_OPTIONS;
  *gpu = (Gpu){};
  GpuApi api = options->api;
  if (api == GPU_API_AUTOMATIC && !gpu_get_default_api(&api, out_error)) return false;
  if (api != GPU_API_AUTOMATIC) return open_api(gpu, api, options, out_error);
  SwardMessage webgpu_error, gl_error;
  return open_api(gpu, GPU_API_WEBGPU, options, &webgpu_error) || open_api(gpu, GPU_API_GL, options, &gl_error) ||
         FAIL_WITH_MESSAGE(out_error, "%s; %s", webgpu_error.text, gl_error.text);
}

void gpu_close(Gpu *gpu) {
  if (gpu->backend) gpu->backend->close(gpu);
  gpu->backend = nullptr;
}

const char *gpu_get_api_name(const Gpu *gpu) { return gpu->backend->option_name; }

void gpu_store_error(Gpu *gpu, const char *format, ...) {
  if (gpu->error[0]) return;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(gpu->error, sizeof gpu->error, format, arguments);
  va_end(arguments);
}

bool gpu_check_errors(Gpu *gpu, SwardMessage *out_error) {
  if (gpu->backend->poll_errors) gpu->backend->poll_errors(gpu);
  if (!gpu->error[0]) return true;
  char single_line[sizeof gpu->error];
  size_t length = 0;
  for (const char *character = gpu->error; *character; character++) {
    if (!isspace((unsigned char)*character))
      single_line[length++] = *character;
    else if (length && single_line[length - 1] != ' ')
      single_line[length++] = ' ';
  }
  return FAIL_WITH_MESSAGE(out_error, "%s: %.*s", gpu->backend->display_name, (int)length, single_line);
}

bool gpu_submit(Gpu *gpu, SwardMessage *out_error) {
  gpu->backend->submit(gpu);
  return gpu_check_errors(gpu, out_error);
}

void gpu_discard_commands(Gpu *gpu) { gpu->backend->discard_commands(gpu); }

void gpu_wait_until_idle(Gpu *gpu) { gpu->backend->wait_until_idle(gpu); }

GpuBuffer gpu_create_buffer(Gpu *gpu, WGPUBufferUsage usage, const void *data, size_t bytes) {
  GpuBuffer buffer = {.bytes = bytes};
  gpu->backend->create_buffer(gpu, &buffer, usage);
  if (data) gpu_write_buffer(gpu, &buffer, 0, data, bytes);
  return buffer;
}

void gpu_write_buffer(Gpu *gpu, const GpuBuffer *buffer, size_t offset, const void *data, size_t bytes) {
  gpu->backend->write_buffer(gpu, buffer, offset, data, bytes);
}

void gpu_release_buffer(Gpu *gpu, GpuBuffer *buffer) {
  if (buffer->webgpu || buffer->gl) gpu->backend->release_buffer(gpu, buffer);
  *buffer = (GpuBuffer){};
}

uint32_t gpu_get_texel_bytes(WGPUTextureFormat format) {
  switch (format) {
  case WGPUTextureFormat_RGBA32Float: return 16;
  case WGPUTextureFormat_RGBA16Float: return 8;
  default: return 4;
  }
}

GpuTexture gpu_create_texture(Gpu *gpu, const GpuTextureDesc *desc) {
  GpuTexture texture = {.desc = *desc};
  gpu->backend->create_texture(gpu, &texture);
  return texture;
}

void gpu_write_texture(Gpu *gpu, const GpuTexture *texture, uint32_t level, const void *texels) {
  gpu->backend->write_texture(gpu, texture, level, texels);
}

void gpu_release_texture(Gpu *gpu, GpuTexture *texture) {
  if (texture->desc.width) gpu->backend->release_texture(gpu, texture);
  *texture = (GpuTexture){};
}

GpuTarget gpu_create_target(Gpu *gpu, const GpuTargetDesc *desc) {
  GpuTextureDesc texture = {.format = desc->colour_format, .width = desc->width, .height = desc->height};
  GpuTarget target = {.colour = gpu_create_texture(gpu, &texture)};
  texture.sample_count = desc->sample_count;
  if (desc->sample_count > 1) target.multisampled_colour = gpu_create_texture(gpu, &texture);
  texture.format = desc->depth_format;
  target.depth = gpu_create_texture(gpu, &texture);
  return target;
}

void gpu_release_target(Gpu *gpu, GpuTarget *target) {
  gpu_release_texture(gpu, &target->colour);
  gpu_release_texture(gpu, &target->multisampled_colour);
  gpu_release_texture(gpu, &target->depth);
}

uint32_t gpu_get_binding_index(const GpuLayout *layout, uint32_t resource_index) {
  uint32_t binding_index = 0;
  for (uint32_t i = 0; i < resource_index && layout->types[i]; i++) {
    const bool has_sampler =
        layout->types[i] == GPU_RESOURCE_FILTERED_TEXTURE || layout->types[i] == GPU_RESOURCE_SHADOW_MAPS;
    binding_index += has_sampler ? 2 : 1;
  }
  return binding_index;
}

GpuBindGroup gpu_create_bind_group(Gpu *gpu, const GpuLayout *layout, const GpuResource *resources) {
  return gpu->backend->create_bind_group(gpu, layout, resources);
}

void gpu_release_bind_group(Gpu *gpu, GpuBindGroup *group) {
  if (group->webgpu && gpu->backend->release_bind_group) gpu->backend->release_bind_group(gpu, group);
  *group = (GpuBindGroup){};
}

GpuPipeline gpu_create_pipeline(Gpu *gpu, const GpuPipelineDesc *desc) {
  GpuPipeline pipeline = {.desc = *desc};
  gpu->backend->create_pipeline(gpu, &pipeline);
  return pipeline;
}

void gpu_release_pipeline(Gpu *gpu, GpuPipeline *pipeline) {
  if (pipeline->desc.program) gpu->backend->release_pipeline(gpu, pipeline);
  *pipeline = (GpuPipeline){};
}

void gpu_begin_compute_pass(Gpu *gpu, GpuTimer *timer) { gpu->backend->begin_compute_pass(gpu, timer); }

void gpu_begin_render_pass(Gpu *gpu, const GpuPassDesc *desc) { gpu->backend->begin_render_pass(gpu, desc); }

void gpu_end_pass(Gpu *gpu) { gpu->backend->end_pass(gpu); }

void gpu_set_pipeline(Gpu *gpu, const GpuPipeline *pipeline) { gpu->backend->set_pipeline(gpu, pipeline); }

void gpu_set_bind_group(Gpu *gpu, uint32_t group_index, const GpuBindGroup *group) {
  gpu->backend->set_bind_group(gpu, group_index, group);
}

void gpu_set_vertex_buffer(Gpu *gpu, uint32_t slot, const GpuBuffer *buffer) {
  gpu->backend->set_vertex_buffer(gpu, slot, buffer);
}

void gpu_set_index_buffer(Gpu *gpu, const GpuBuffer *buffer, WGPUIndexFormat format) {
  gpu->backend->set_index_buffer(gpu, buffer, format);
}

void gpu_draw(Gpu *gpu, const GpuDraw *draw) {
  GpuDraw complete_draw = *draw;
  if (!draw->instance_count) complete_draw.instance_count = 1;
  gpu->backend->draw(gpu, &complete_draw);
}

bool gpu_read_texture(Gpu *gpu, const GpuTexture *texture, void *out_texels, SwardMessage *out_error) {
  gpu->backend->read_texture(gpu, texture, out_texels);
  return gpu_check_errors(gpu, out_error);
}

bool gpu_read_image(Gpu *gpu, const GpuTexture *texture, Image *out_image, SwardMessage *out_error) {
  *out_image = (Image){.width = texture->desc.width, .height = texture->desc.height};
  out_image->rgba = malloc((size_t)out_image->width * out_image->height * 4);
  if (!out_image->rgba)
    return FAIL_WITH_MESSAGE(out_error, "out of memory for an image of %u x %u pixels", out_image->width,
                             out_image->height);
  if (gpu_read_texture(gpu, texture, out_image->rgba, out_error)) return true;
  image_free(out_image);
  return false;
}

bool gpu_create_timer(Gpu *gpu, uint32_t frame_count, GpuTimer *out_timer) {
  *out_timer = (GpuTimer){.frames = calloc(frame_count, sizeof *out_timer->frames), .frame_count = frame_count};
  if (out_timer->frames) gpu->backend->create_timer(gpu, out_timer);
  return out_timer->frames != nullptr;
}

void gpu_release_timer(Gpu *gpu, GpuTimer *timer) {
  if (timer->frames) gpu->backend->release_timer(gpu, timer);
  free(timer->frames);
  *timer = (GpuTimer){};
}

bool gpu_end_timer_frame(Gpu *gpu, GpuTimer *timer, SwardMessage *out_error) {
  gpu->backend->end_timer_frame(gpu, timer);
  timer->frame_index++;
  timer->timestamp_count = 0;
  return gpu_check_errors(gpu, out_error);
}

bool gpu_read_timer(Gpu *gpu, GpuTimer *timer, SwardMessage *out_error) {
  if (gpu->backend->read_timer) gpu->backend->read_timer(gpu, timer);
  return gpu_check_errors(gpu, out_error);
}

#if SWARD_SANITIZE
/* Lavapipe leaks a few bytes itself. An unreleased WebGPU object is still reported, through its handle. */
const char *__lsan_default_suppressions(void) { return "leak:libvulkan_lvp.so\n"; }
const char *__lsan_default_options(void) { return "print_suppressions=0"; }
#endif
