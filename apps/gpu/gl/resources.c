/* Creates OpenGL buffers, textures and programs. */
#include "gpu/gl/gl.h"

/* Uploads use GL_COPY_WRITE_BUFFER, because binding it changes no draw state. */
void gl_create_buffer(Gpu *, GpuBuffer *buffer, WGPUBufferUsage usage) {
  const GLenum hint = usage == WGPUBufferUsage_MapRead   ? GL_STREAM_READ
                      : usage == WGPUBufferUsage_Uniform ? GL_DYNAMIC_DRAW
                                                         : GL_STATIC_DRAW;
  gl.GenBuffers(1, &buffer->gl);
  gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer->gl);
  gl.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)buffer->bytes, nullptr, hint);
}

void gl_write_buffer(Gpu *, const GpuBuffer *buffer, size_t offset, const void *data, size_t bytes) {
  gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer->gl);
  gl.BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes, data);
}

void gl_release_buffer(Gpu *, GpuBuffer *buffer) { gl.DeleteBuffers(1, &buffer->gl); }

GlFormat gl_get_format(WGPUTextureFormat format) {
  switch (format) {
  case WGPUTextureFormat_RGBA8Unorm: return (GlFormat){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
  case WGPUTextureFormat_BGRA8Unorm: return (GlFormat){GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE};
  case WGPUTextureFormat_RGBA8UnormSrgb: return (GlFormat){GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE};
  case WGPUTextureFormat_BGRA8UnormSrgb: return (GlFormat){GL_SRGB8_ALPHA8, GL_BGRA, GL_UNSIGNED_BYTE};
  case WGPUTextureFormat_RGBA16Float: return (GlFormat){GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
  case WGPUTextureFormat_RGBA32Float: return (GlFormat){GL_RGBA32F, GL_RGBA, GL_FLOAT};
  case WGPUTextureFormat_R32Float: return (GlFormat){GL_R32F, GL_RED, GL_FLOAT};
  case WGPUTextureFormat_Depth24Plus: return (GlFormat){GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT};
  case WGPUTextureFormat_Depth32Float: return (GlFormat){GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
  default: return (GlFormat){};
  }
}

GLenum gl_get_compare_function(WGPUCompareFunction compare) {
  switch (compare) {
  case WGPUCompareFunction_Less: return GL_LESS;
  case WGPUCompareFunction_LessEqual: return GL_LEQUAL;
  case WGPUCompareFunction_Greater: return GL_GREATER;
  case WGPUCompareFunction_GreaterEqual: return GL_GEQUAL;
  default: return GL_ALWAYS;
  }
}

static void set_sampler_state(GLenum target, const GpuTextureDesc *desc) {
  const GLint wrap_mode = desc->repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE;
  gl.TexParameteri(target, GL_TEXTURE_WRAP_S, wrap_mode);
  gl.TexParameteri(target, GL_TEXTURE_WRAP_T, wrap_mode);
  gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, desc->upload_level_count > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
  if (gl_get_format(desc->format).format != GL_DEPTH_COMPONENT) return;
  gl.TexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  gl.TexParameteri(target, GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL);
}

void gl_create_texture(Gpu *, GpuTexture *texture) {
  const GpuTextureDesc *desc = &texture->desc;
  const GlFormat format = gl_get_format(desc->format);
  gl.GenTextures(1, &texture->gl);
  if (desc->sample_count > 1) {
    gl.BindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture->gl);
    gl.TexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, (GLsizei)desc->sample_count, format.internal_format,
                             (GLsizei)desc->width, (GLsizei)desc->height, GL_TRUE);
    return;
  }
  const GLenum target = desc->layer_count ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
  const uint32_t last_level = desc->upload_level_count ? desc->upload_level_count - 1 : 0;
  gl.BindTexture(target, texture->gl);
  gl.TexParameteri(target, GL_TEXTURE_MAX_LEVEL, (GLint)last_level);
  set_sampler_state(target, desc);
  for (uint32_t level = 0; level <= last_level; level++) {
    const GLsizei width = (GLsizei)gpu_get_level_size(desc->width, level);
    const GLsizei height = (GLsizei)gpu_get_level_size(desc->height, level);
    if (desc->layer_count)
      gl.TexImage3D(target, (GLint)level, (GLint)format.internal_format, width, height, (GLsizei)desc->layer_count, 0,
                    format.format, format.type, nullptr);
    else
      gl.TexImage2D(target, (GLint)level, (GLint)format.internal_format, width, height, 0, format.format, format.type,
                    nullptr);
  }
}

void gl_write_texture(Gpu *, const GpuTexture *texture, uint32_t level, const void *texels) {
  const GlFormat format = gl_get_format(texture->desc.format);
  gl.BindTexture(GL_TEXTURE_2D, texture->gl);
  gl.TexSubImage2D(GL_TEXTURE_2D, (GLint)level, 0, 0, (GLsizei)gpu_get_level_size(texture->desc.width, level),
                   (GLsizei)gpu_get_level_size(texture->desc.height, level), format.format, format.type, texels);
}

void gl_release_texture(Gpu *, GpuTexture *texture) { gl.DeleteTextures(1, &texture->gl); }

GpuBindGroup gl_create_bind_group(Gpu *, const GpuLayout *layout, const GpuResource *resources) {
  GpuBindGroup group = {.gl.layout = *layout};
  for (uint32_t i = 0; i < GPU_MAX_GROUP_RESOURCES && layout->types[i]; i++)
    group.gl.names[i] = resources[i].buffer ? resources[i].buffer->gl : resources[i].texture->gl;
  return group;
}

static void attach_shader(Gpu *gpu, const GpuPipeline *pipeline, GLenum stage, const char *prelude, const char *glsl) {
  const GLuint shader = gl.CreateShader(stage);
  gl.ShaderSource(shader, 3, (const char *[]){"#version 330 core\n", prelude, glsl}, nullptr);
  gl.CompileShader(shader);
  GLint is_compiled = GL_FALSE;
  gl.GetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
  if (!is_compiled) {
    char log[sizeof gpu->error] = "";
    gl.GetShaderInfoLog(shader, sizeof log, nullptr, log);
    gpu_store_error(gpu, "a shader of %s does not compile: %s", pipeline->desc.program->vertex_entry, log);
  }
  gl.AttachShader(pipeline->gl, shader);
  gl.DeleteShader(shader);
}

/* A resource that the linker removed has neither a block index nor a location. */
static void assign_slots(const GpuPipeline *pipeline) {
  gl.UseProgram(pipeline->gl);
  for (const GpuProgramBinding *binding = pipeline->desc.program->bindings; binding && binding->name; binding++) {
    const GLuint slot = gl_get_slot(binding->group_index, binding->binding_index);
    const GLuint block_index = gl.GetUniformBlockIndex(pipeline->gl, binding->name);
    if (block_index != GL_INVALID_INDEX)
      gl.UniformBlockBinding(pipeline->gl, block_index, slot);
    else
      gl.Uniform1i(gl.GetUniformLocation(pipeline->gl, binding->name), (GLint)slot);
  }
  gl.UseProgram(0);
}

void gl_create_pipeline(Gpu *gpu, GpuPipeline *pipeline) {
  const GpuProgram *program = pipeline->desc.program;
  const GpuGrass *turf = pipeline->desc.turf;
  pipeline->gl = gl.CreateProgram();
  attach_shader(gpu, pipeline, GL_VERTEX_SHADER, "", program->vertex_glsl);
  attach_shader(gpu, pipeline, GL_FRAGMENT_SHADER, turf ? sward_gl_turf_source(turf->gl) : "", program->fragment_glsl);
  gl.LinkProgram(pipeline->gl);
  GLint is_linked = GL_FALSE;
  gl.GetProgramiv(pipeline->gl, GL_LINK_STATUS, &is_linked);
  if (!is_linked) {
    char log[sizeof gpu->error] = "";
    gl.GetProgramInfoLog(pipeline->gl, sizeof log, nullptr, log);
    gpu_store_error(gpu, "the program of %s does not link: %s", program->vertex_entry, log);
    return;
  }
  assign_slots(pipeline);
  if (turf && sward_gl_set_turf_slots(turf->gl, pipeline->gl, GL_TURF_SLOTS) != SWARD_OK)
    gpu_store_error(gpu, "sward_gl_set_turf_slots() failed for the program of %s", program->vertex_entry);
}

void gl_release_pipeline(Gpu *, GpuPipeline *pipeline) { gl.DeleteProgram(pipeline->gl); }
