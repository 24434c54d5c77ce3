/* The OpenGL functions that the backend calls. Each row holds the result type, the name and the parameter types. */
#ifndef SWARD_BACKEND_GL_FUNCTIONS_H
#define SWARD_BACKEND_GL_FUNCTIONS_H

#include <stdint.h>

#ifdef _WIN32
#define SWGL_CALL __stdcall
#else
#define SWGL_CALL
#endif

#define SWGL_COMMON_FUNCTIONS(X)                                                                                       \
  X(void, ActiveTexture, uint32_t)                                                                                     \
  X(void, AttachShader, uint32_t, uint32_t)                                                                            \
  X(void, BindBuffer, uint32_t, uint32_t)                                                                              \
  X(void, BindBufferBase, uint32_t, uint32_t, uint32_t)                                                                \
  X(void, BindBufferRange, uint32_t, uint32_t, uint32_t, intptr_t, intptr_t)                                           \
  X(void, BindFramebuffer, uint32_t, uint32_t)                                                                         \
  X(void, BindSampler, uint32_t, uint32_t)                                                                             \
  X(void, BindTexture, uint32_t, uint32_t)                                                                             \
  X(void, BindVertexArray, uint32_t)                                                                                   \
  X(void, BlendEquationSeparate, uint32_t, uint32_t)                                                                   \
  X(void, BlendFuncSeparate, uint32_t, uint32_t, uint32_t, uint32_t)                                                   \
  X(void, BufferData, uint32_t, intptr_t, const void *, uint32_t)                                                      \
  X(void, BufferSubData, uint32_t, intptr_t, intptr_t, const void *)                                                   \
  X(uint32_t, ClientWaitSync, void *, uint32_t, uint64_t)                                                              \
  X(void, ColorMask, uint8_t, uint8_t, uint8_t, uint8_t)                                                               \
  X(void, CompileShader, uint32_t)                                                                                     \
  X(uint32_t, CreateProgram, void)                                                                                     \
  X(uint32_t, CreateShader, uint32_t)                                                                                  \
  X(void, DeleteBuffers, int32_t, const uint32_t *)                                                                    \
  X(void, DeleteFramebuffers, int32_t, const uint32_t *)                                                               \
  X(void, DeleteProgram, uint32_t)                                                                                     \
  X(void, DeleteSamplers, int32_t, const uint32_t *)                                                                   \
  X(void, DeleteShader, uint32_t)                                                                                      \
  X(void, DeleteSync, void *)                                                                                          \
  X(void, DeleteTextures, int32_t, const uint32_t *)                                                                   \
  X(void, DeleteVertexArrays, int32_t, const uint32_t *)                                                               \
  X(void, DepthFunc, uint32_t)                                                                                         \
  X(void, DepthMask, uint8_t)                                                                                          \
  X(void, Disable, uint32_t)                                                                                           \
  X(void, DrawArrays, uint32_t, int32_t, int32_t)                                                                      \
  X(void, DrawBuffers, int32_t, const uint32_t *)                                                                      \
  X(void, DrawElementsInstanced, uint32_t, int32_t, uint32_t, const void *, int32_t)                                   \
  X(void, Enable, uint32_t)                                                                                            \
  X(void *, FenceSync, uint32_t, uint32_t)                                                                             \
  X(void, FramebufferTexture2D, uint32_t, uint32_t, uint32_t, uint32_t, int32_t)                                       \
  X(void, GenBuffers, int32_t, uint32_t *)                                                                             \
  X(void, GenFramebuffers, int32_t, uint32_t *)                                                                        \
  X(void, GenSamplers, int32_t, uint32_t *)                                                                            \
  X(void, GenTextures, int32_t, uint32_t *)                                                                            \
  X(void, GenVertexArrays, int32_t, uint32_t *)                                                                        \
  X(void, GetBufferParameteri64v, uint32_t, uint32_t, int64_t *)                                                       \
  X(void, GetInteger64i_v, uint32_t, uint32_t, int64_t *)                                                              \
  X(void, GetIntegeri_v, uint32_t, uint32_t, int32_t *)                                                                \
  X(void, GetIntegerv, uint32_t, int32_t *)                                                                            \
  X(void, GetProgramInfoLog, uint32_t, int32_t, int32_t *, char *)                                                     \
  X(void, GetProgramiv, uint32_t, uint32_t, int32_t *)                                                                 \
  X(void, GetShaderInfoLog, uint32_t, int32_t, int32_t *, char *)                                                      \
  X(void, GetShaderiv, uint32_t, uint32_t, int32_t *)                                                                  \
  X(const char *, GetString, uint32_t)                                                                                 \
  X(uint32_t, GetUniformBlockIndex, uint32_t, const char *)                                                            \
  X(int32_t, GetUniformLocation, uint32_t, const char *)                                                               \
  X(uint8_t, IsBuffer, uint32_t)                                                                                       \
  X(uint8_t, IsEnabled, uint32_t)                                                                                      \
  X(uint8_t, IsProgram, uint32_t)                                                                                      \
  X(void, LinkProgram, uint32_t)                                                                                       \
  X(void *, MapBufferRange, uint32_t, intptr_t, intptr_t, uint32_t)                                                    \
  X(void, PixelStorei, uint32_t, int32_t)                                                                              \
  X(void, ReadPixels, int32_t, int32_t, int32_t, int32_t, uint32_t, uint32_t, void *)                                  \
  X(void, SamplerParameteri, uint32_t, uint32_t, int32_t)                                                              \
  X(void, Scissor, int32_t, int32_t, int32_t, int32_t)                                                                 \
  X(void, ShaderSource, uint32_t, int32_t, const char *const *, const int32_t *)                                       \
  X(void, TexImage2D, uint32_t, int32_t, int32_t, int32_t, int32_t, int32_t, uint32_t, uint32_t, const void *)         \
  X(void, TexImage3D, uint32_t, int32_t, int32_t, int32_t, int32_t, int32_t, int32_t, uint32_t, uint32_t,              \
    const void *)                                                                                                      \
  X(void, TexParameteri, uint32_t, uint32_t, int32_t)                                                                  \
  X(void, TexSubImage2D, uint32_t, int32_t, int32_t, int32_t, int32_t, int32_t, uint32_t, uint32_t, const void *)      \
  X(void, Uniform1iv, int32_t, int32_t, const int32_t *)                                                               \
  X(void, UniformBlockBinding, uint32_t, uint32_t, uint32_t)                                                           \
  X(uint8_t, UnmapBuffer, uint32_t)                                                                                    \
  X(void, UseProgram, uint32_t)                                                                                        \
  X(void, Viewport, int32_t, int32_t, int32_t, int32_t)

/* In OpenGL and in OpenGL ES 3.2. */
#define SWGL_INDEXED_FUNCTIONS(X)                                                                                      \
  X(void, ColorMaski, uint32_t, uint8_t, uint8_t, uint8_t, uint8_t)                                                    \
  X(void, Enablei, uint32_t, uint32_t)                                                                                 \
  X(void, GetBooleani_v, uint32_t, uint32_t, uint8_t *)                                                                \
  X(uint8_t, IsEnabledi, uint32_t, uint32_t)

#define SWGL_DESKTOP_FUNCTIONS(X) X(void, PolygonMode, uint32_t, uint32_t)

typedef struct SwglFunctions {
#define SWGL_DECLARE(result, name, ...) result(SWGL_CALL *name)(__VA_ARGS__);
  SWGL_COMMON_FUNCTIONS(SWGL_DECLARE)
  SWGL_INDEXED_FUNCTIONS(SWGL_DECLARE)
  SWGL_DESKTOP_FUNCTIONS(SWGL_DECLARE)
#undef SWGL_DECLARE
} SwglFunctions;

#endif
