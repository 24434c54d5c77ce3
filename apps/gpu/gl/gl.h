/* The OpenGL implementation of gpu.h. It needs OpenGL 3.3 and ARB_clip_control, which gives it WebGPU's depth range.
 * Render targets keep OpenGL's orientation, with the bottom row first. */
#ifndef SWARD_APPS_GPU_GL_GL_H
#define SWARD_APPS_GPU_GL_GL_H

#include <GL/glcorearb.h>
#include <sward/gl.h>

#include "gpu/backend.h"

/* clang-format off */
#define GL_FUNCTIONS(X) \
  X(ActiveTexture, ACTIVETEXTURE) X(AttachShader, ATTACHSHADER) X(BindBuffer, BINDBUFFER) \
  X(BindBufferBase, BINDBUFFERBASE) X(BindFramebuffer, BINDFRAMEBUFFER) X(BindTexture, BINDTEXTURE) \
  X(BindVertexArray, BINDVERTEXARRAY) X(BlendFunc, BLENDFUNC) X(BlitFramebuffer, BLITFRAMEBUFFER) \
  X(BufferData, BUFFERDATA) X(BufferSubData, BUFFERSUBDATA) \
  X(Clear, CLEAR) X(ClearColor, CLEARCOLOR) X(ClearDepth, CLEARDEPTH) X(ClientWaitSync, CLIENTWAITSYNC) \
  X(ClipControl, CLIPCONTROL) X(CompileShader, COMPILESHADER) X(CreateProgram, CREATEPROGRAM) \
  X(CreateShader, CREATESHADER) X(CullFace, CULLFACE) X(DebugMessageCallback, DEBUGMESSAGECALLBACK) \
  X(DeleteBuffers, DELETEBUFFERS) X(DeleteFramebuffers, DELETEFRAMEBUFFERS) X(DeleteProgram, DELETEPROGRAM) \
  X(DeleteQueries, DELETEQUERIES) X(DeleteShader, DELETESHADER) X(DeleteSync, DELETESYNC) \
  X(DeleteTextures, DELETETEXTURES) X(DeleteVertexArrays, DELETEVERTEXARRAYS) X(DepthFunc, DEPTHFUNC) \
  X(DepthMask, DEPTHMASK) X(Disable, DISABLE) X(DisableVertexAttribArray, DISABLEVERTEXATTRIBARRAY) \
  X(DrawArraysInstanced, DRAWARRAYSINSTANCED) X(DrawBuffer, DRAWBUFFER) \
  X(DrawElementsInstancedBaseVertex, DRAWELEMENTSINSTANCEDBASEVERTEX) X(Enable, ENABLE) \
  X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) X(FenceSync, FENCESYNC) X(Finish, FINISH) X(Flush, FLUSH) \
  X(FramebufferTexture, FRAMEBUFFERTEXTURE) X(FramebufferTextureLayer, FRAMEBUFFERTEXTURELAYER) \
  X(GenBuffers, GENBUFFERS) X(GenFramebuffers, GENFRAMEBUFFERS) X(GenQueries, GENQUERIES) \
  X(GenTextures, GENTEXTURES) X(GenVertexArrays, GENVERTEXARRAYS) X(GetError, GETERROR) X(GetIntegerv, GETINTEGERV) \
  X(GetProgramInfoLog, GETPROGRAMINFOLOG) X(GetProgramiv, GETPROGRAMIV) X(GetQueryObjectui64v, GETQUERYOBJECTUI64V) \
  X(GetShaderInfoLog, GETSHADERINFOLOG) X(GetShaderiv, GETSHADERIV) X(GetString, GETSTRING) \
  X(GetStringi, GETSTRINGI) X(GetUniformBlockIndex, GETUNIFORMBLOCKINDEX) X(GetUniformLocation, GETUNIFORMLOCATION) \
  X(LinkProgram, LINKPROGRAM) X(MapBufferRange, MAPBUFFERRANGE) X(PolygonOffset, POLYGONOFFSET) \
  X(QueryCounter, QUERYCOUNTER) X(ReadBuffer, READBUFFER) X(ReadPixels, READPIXELS) X(ShaderSource, SHADERSOURCE) \
  X(TexImage2D, TEXIMAGE2D) X(TexImage2DMultisample, TEXIMAGE2DMULTISAMPLE) X(TexImage3D, TEXIMAGE3D) \
  X(TexParameteri, TEXPARAMETERI) X(TexSubImage2D, TEXSUBIMAGE2D) X(Uniform1i, UNIFORM1I) \
  X(UniformBlockBinding, UNIFORMBLOCKBINDING) X(UseProgram, USEPROGRAM) X(VertexAttribDivisor, VERTEXATTRIBDIVISOR) \
  X(VertexAttribPointer, VERTEXATTRIBPOINTER) X(Viewport, VIEWPORT)
/* clang-format on */

#define GL_FUNCTION_MEMBER(name, upper_case_name) PFNGL##upper_case_name##PROC name;

/* glName() is gl.Name(), once a device is open. */
extern struct GlFunctions {
  GL_FUNCTIONS(GL_FUNCTION_MEMBER)
} gl;

struct GlContext {
  GpuGlLoader *loader;
  bool is_headless;
  GLuint vertex_array, framebuffer, resolve_framebuffer;
  /* The state of the current pass. */
  GpuPassDesc pass;
  const GpuPipeline *pipeline;
  GLuint vertex_buffers[2];
  WGPUIndexFormat index_format;
};

/* Makes the process's one headless context current, creating it for its first user. Returns its loader, or null. */
GpuGlLoader *egl_acquire_context(SwardMessage *out_error);

/* Destroys that context after its last user. */
void egl_release_context(void);

/* The arguments of glTexImage2D() for a format. */
typedef struct GlFormat {
  GLenum internal_format, format, type;
} GlFormat;

GlFormat gl_get_format(WGPUTextureFormat format);
GLenum gl_get_compare_function(WGPUCompareFunction compare);

/* Returns both the texture unit and the uniform buffer binding of a WGSL binding. */
static inline GLuint gl_get_slot(uint32_t group_index, uint32_t binding_index) {
  return group_index * 2 * GPU_MAX_GROUP_RESOURCES + binding_index;
}

/* These follow the slots of the pipeline's own bind groups. */
constexpr SwardGlTurfSlots GL_TURF_SLOTS = {.first_texture_unit = 16, .first_uniform_binding = 16};

/* Declares gl_NAME() with the type of the member NAME of GpuBackend. */
#define GL_DECLARE(name) typeof(*GL_BACKEND.name) gl_##name

/* resources.c */
GL_DECLARE(create_buffer);
GL_DECLARE(write_buffer);
GL_DECLARE(release_buffer);
GL_DECLARE(create_texture);
GL_DECLARE(write_texture);
GL_DECLARE(release_texture);
GL_DECLARE(create_bind_group);
GL_DECLARE(create_pipeline);
GL_DECLARE(release_pipeline);

/* passes.c */
GL_DECLARE(begin_compute_pass);
GL_DECLARE(begin_render_pass);
GL_DECLARE(end_pass);
GL_DECLARE(set_pipeline);
GL_DECLARE(set_bind_group);
GL_DECLARE(set_vertex_buffer);
GL_DECLARE(set_index_buffer);
GL_DECLARE(draw);

/* readback.c */
GL_DECLARE(read_texture);
GL_DECLARE(create_timer);
GL_DECLARE(end_timer_frame);
GL_DECLARE(release_timer);
GL_DECLARE(begin_readback);
GL_DECLARE(is_readback_ready);
GL_DECLARE(map_readback);
GL_DECLARE(end_readback);

/* grass.c */
GL_DECLARE(create_grass);
GL_DECLARE(destroy_grass);
GL_DECLARE(set_shadow_maps);
GL_DECLARE(update_grass);
GL_DECLARE(create_view);
GL_DECLARE(destroy_view);
GL_DECLARE(prepare_view);
GL_DECLARE(draw_view);

#endif
