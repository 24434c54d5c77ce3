/* Executes passes and draws in OpenGL. */
#include "gpu/gl/gl.h"

/* OpenGL 3.3 guarantees this many. */
constexpr GLuint MAX_ATTRIBUTE_COUNT = 16;

static void write_timestamp(GpuTimer *timer) {
  if (timer) gl.QueryCounter(timer->gl[timer->timestamp_count++], GL_TIMESTAMP);
}

static void set_enabled(GLenum capability, bool is_enabled) { (is_enabled ? gl.Enable : gl.Disable)(capability); }

void gl_begin_compute_pass(Gpu *gpu, GpuTimer *timer) {
  gpu->gl->pass = (GpuPassDesc){.timer = timer};
  write_timestamp(timer);
}

static void attach_textures(Gpu *gpu, const GpuTexture *colour, const GpuTexture *depth, uint32_t depth_layer) {
  gl.BindFramebuffer(GL_FRAMEBUFFER, gpu->gl->framebuffer);
  gl.FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, colour->gl, 0);
  if (depth->desc.layer_count)
    gl.FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth->gl, 0, (GLint)depth_layer);
  else
    gl.FramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth->gl, 0);
  gl.DrawBuffer(colour->gl ? GL_COLOR_ATTACHMENT0 : GL_NONE);
  gl.ReadBuffer(colour->gl ? GL_COLOR_ATTACHMENT0 : GL_NONE);
}

void gl_begin_render_pass(Gpu *gpu, const GpuPassDesc *desc) {
  const GpuTarget *target = desc->target;
  const GpuTexture *colour = target->multisampled_colour.gl ? &target->multisampled_colour : &target->colour;
  const GpuTextureDesc *size = colour->desc.width ? &colour->desc : &target->depth.desc;
  gpu->gl->pass = *desc;
  write_timestamp(desc->timer);
  if (colour->gl || target->depth.gl)
    attach_textures(gpu, colour, &target->depth, desc->depth_layer);
  else
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
  gl.Viewport(0, 0, (GLsizei)size->width, (GLsizei)size->height);
  set_enabled(GL_FRAMEBUFFER_SRGB, gl_get_format(colour->desc.format).internal_format == GL_SRGB8_ALPHA8);
  gl.DepthMask(GL_TRUE);
  gl.ClearColor(GPU_XYZ(desc->clear_colour), desc->clear_colour[3]);
  gl.ClearDepth(desc->clear_depth);
  gl.Clear((desc->loads_colour ? 0 : GL_COLOR_BUFFER_BIT) | (desc->loads_depth ? 0 : GL_DEPTH_BUFFER_BIT));
}

static void resolve_samples(Gpu *gpu, const GpuTexture *colour) {
  const GLint width = (GLint)colour->desc.width, height = (GLint)colour->desc.height;
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, gpu->gl->resolve_framebuffer);
  gl.FramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, colour->gl, 0);
  gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void gl_end_pass(Gpu *gpu) {
  const GpuPassDesc *pass = &gpu->gl->pass;
  if (pass->target && pass->target->multisampled_colour.gl) resolve_samples(gpu, &pass->target->colour);
  write_timestamp(pass->timer);
}

void gl_set_pipeline(Gpu *gpu, const GpuPipeline *pipeline) {
  const GpuPipelineDesc *desc = &pipeline->desc;
  gpu->gl->pipeline = pipeline;
  gl.UseProgram(pipeline->gl);
  gl.BindVertexArray(gpu->gl->vertex_array);
  for (GLuint i = 0; i < MAX_ATTRIBUTE_COUNT; i++) gl.DisableVertexAttribArray(i);
  set_enabled(GL_DEPTH_TEST, desc->depth_format != WGPUTextureFormat_Undefined);
  gl.DepthFunc(gl_get_compare_function(desc->depth_compare));
  set_enabled(GL_CULL_FACE, desc->cull_mode == WGPUCullMode_Front || desc->cull_mode == WGPUCullMode_Back);
  gl.CullFace(desc->cull_mode == WGPUCullMode_Front ? GL_FRONT : GL_BACK);
  set_enabled(GL_POLYGON_OFFSET_FILL, desc->depth_slope_bias != 0);
  gl.PolygonOffset(desc->depth_slope_bias, 0);
  set_enabled(GL_BLEND, desc->is_blended);
  gl.BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  if (desc->turf && sward_gl_bind_turf(desc->turf->gl, GL_TURF_SLOTS) != SWARD_OK)
    gpu_store_error(gpu, "sward_gl_bind_turf() failed for the program of %s", desc->program->vertex_entry);
}

void gl_set_bind_group(Gpu *, uint32_t group_index, const GpuBindGroup *group) {
  const GpuLayout *layout = &group->gl.layout;
  for (uint32_t i = 0; i < GPU_MAX_GROUP_RESOURCES && layout->types[i]; i++) {
    const GLuint slot = gl_get_slot(group_index, gpu_get_binding_index(layout, i));
    if (layout->types[i] == GPU_RESOURCE_UNIFORMS) {
      gl.BindBufferBase(GL_UNIFORM_BUFFER, slot, group->gl.names[i]);
    } else {
      gl.ActiveTexture(GL_TEXTURE0 + slot);
      gl.BindTexture(layout->types[i] == GPU_RESOURCE_SHADOW_MAPS ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D,
                     group->gl.names[i]);
    }
  }
}

typedef struct AttributeFormat {
  GLint component_count;
  GLenum type; /* integers are normalised */
} AttributeFormat;

static AttributeFormat get_attribute_format(WGPUVertexFormat format) {
  switch (format) {
  case WGPUVertexFormat_Float32: return (AttributeFormat){1, GL_FLOAT};
  case WGPUVertexFormat_Float32x2: return (AttributeFormat){2, GL_FLOAT};
  case WGPUVertexFormat_Float32x3: return (AttributeFormat){3, GL_FLOAT};
  case WGPUVertexFormat_Float32x4: return (AttributeFormat){4, GL_FLOAT};
  case WGPUVertexFormat_Snorm16x2: return (AttributeFormat){2, GL_SHORT};
  case WGPUVertexFormat_Unorm8x4: return (AttributeFormat){4, GL_UNSIGNED_BYTE};
  default: return (AttributeFormat){};
  }
}

/* OpenGL takes an offset into a buffer as a pointer. */
static const void *make_offset_pointer(uintptr_t offset) {
  return (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
}

static void set_attributes(const GlContext *context, uint32_t slot, uint32_t first_element) {
  const WGPUVertexBufferLayout *layout = &context->pipeline->desc.buffers[slot];
  gl.BindBuffer(GL_ARRAY_BUFFER, context->vertex_buffers[slot]);
  for (size_t i = 0; i < layout->attributeCount; i++) {
    const WGPUVertexAttribute *attribute = &layout->attributes[i];
    const AttributeFormat format = get_attribute_format(attribute->format);
    gl.EnableVertexAttribArray(attribute->shaderLocation);
    gl.VertexAttribDivisor(attribute->shaderLocation, layout->stepMode == WGPUVertexStepMode_Instance);
    gl.VertexAttribPointer(attribute->shaderLocation, format.component_count, format.type, format.type != GL_FLOAT,
                           (GLsizei)layout->arrayStride,
                           make_offset_pointer(attribute->offset + first_element * layout->arrayStride));
  }
}

void gl_set_vertex_buffer(Gpu *gpu, uint32_t slot, const GpuBuffer *buffer) {
  gpu->gl->vertex_buffers[slot] = buffer->gl;
  set_attributes(gpu->gl, slot, 0);
}

void gl_set_index_buffer(Gpu *gpu, const GpuBuffer *buffer, WGPUIndexFormat format) {
  gpu->gl->index_format = format;
  gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer->gl);
}

void gl_draw(Gpu *gpu, const GpuDraw *draw) {
  /* OpenGL 3.3 has no base instance, so the instance attributes start at an offset. */
  const GpuPipelineDesc *pipeline = &gpu->gl->pipeline->desc;
  for (uint32_t slot = 0; slot < pipeline->buffer_count; slot++)
    if (pipeline->buffers[slot].stepMode == WGPUVertexStepMode_Instance)
      set_attributes(gpu->gl, slot, draw->first_instance);
  if (!draw->is_indexed) {
    gl.DrawArraysInstanced(GL_TRIANGLES, 0, (GLsizei)draw->count, (GLsizei)draw->instance_count);
    return;
  }
  const bool is_16_bit = gpu->gl->index_format == WGPUIndexFormat_Uint16;
  gl.DrawElementsInstancedBaseVertex(
      GL_TRIANGLES, (GLsizei)draw->count, is_16_bit ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
      make_offset_pointer(draw->first_index * (is_16_bit ? sizeof(uint16_t) : sizeof(uint32_t))),
      (GLsizei)draw->instance_count, draw->base_vertex);
}
