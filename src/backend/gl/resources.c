/* The buffers, textures and framebuffers that mirror the core's resources. */
#include "backend.h"

#include <string.h>

typedef struct TextureFormat {
  uint32_t internal_format, format, type, texel_bytes;
} TextureFormat;

/* Returns zeros unless `kind` is a texture. */
static TextureFormat get_texture_format(SwardResourceKind kind) {
  switch (kind) {
  case SWARD_RESOURCE_RGBA8:
  case SWARD_RESOURCE_RGBA8_WRITTEN: return (TextureFormat){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};
  case SWARD_RESOURCE_RGBA8_SRGB: return (TextureFormat){GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};
  case SWARD_RESOURCE_R32_FLOAT: return (TextureFormat){GL_R32F, GL_RED, GL_FLOAT, 4};
  case SWARD_RESOURCE_R32_UINT: return (TextureFormat){GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 4};
  case SWARD_RESOURCE_RGBA32_UINT: return (TextureFormat){GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16};
  default: return (TextureFormat){};
  }
}

/* WebGL forbids using an index buffer with any other target. */
static uint32_t get_buffer_target(SwardResourceKind kind) {
  return kind == SWARD_RESOURCE_INDICES ? GL_ELEMENT_ARRAY_BUFFER : GL_UNIFORM_BUFFER;
}

static uint32_t get_min(uint32_t first, uint32_t second) { return first < second ? first : second; }

static uint32_t get_mip_size(uint32_t size, uint32_t mip) { return size >> mip ? size >> mip : 1; }

void swgl_create_fixed_objects(SwardGl *backend) {
  static const int32_t SAMPLER_PARAMETERS[][2] = {{GL_TEXTURE_MIN_FILTER, GL_LINEAR},
                                                  {GL_TEXTURE_MAG_FILTER, GL_LINEAR},
                                                  {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
                                                  {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE},
                                                  {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
                                                  {GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL}};
  const SwglFunctions *gl = &backend->context.gl;
  gl->GenVertexArrays(1, &backend->vertex_array);
  gl->GenSamplers(1, &backend->shadow_sampler);
  for (size_t i = 0; i < SWGL_COUNT(SAMPLER_PARAMETERS); i++)
    gl->SamplerParameteri(backend->shadow_sampler, (uint32_t)SAMPLER_PARAMETERS[i][0], SAMPLER_PARAMETERS[i][1]);

  SwglState state;
  const uint32_t groups = SWGL_STATE_OBJECTS | SWGL_STATE_UNPACK | SWGL_STATE_ARRAY_TEXTURES;
  swgl_save_state(&backend->context, (SwglScope){.groups = groups, .texture_unit_count = 1}, &state);
  gl->ActiveTexture(GL_TEXTURE0 + SWARD_GL_FIRST_DRAW_TEXTURE_UNIT);
  gl->GenTextures(1, &backend->placeholder_shadow_maps);
  gl->BindTexture(GL_TEXTURE_2D_ARRAY, backend->placeholder_shadow_maps);
  gl->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT16, 1, 1, 1, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
                 nullptr);
  swgl_restore_state(&backend->context, &state);
}

static void delete_resource(const SwglFunctions *gl, SwglResource *resource) {
  if (resource->framebuffer) gl->DeleteFramebuffers(1, &resource->framebuffer);
  if (resource->texture) gl->DeleteTextures(1, &resource->texture);
  if (resource->buffer) gl->DeleteBuffers(1, &resource->buffer);
  *resource = (SwglResource){};
}

void swgl_delete_objects(SwardGl *backend) {
  const SwglFunctions *gl = &backend->context.gl;
  for (uint32_t i = 0; i < SWARD_MAX_RESOURCES; i++) delete_resource(gl, &backend->resources[i]);
  gl->DeleteTextures(1, &backend->placeholder_shadow_maps);
  gl->DeleteSamplers(1, &backend->shadow_sampler);
  gl->DeleteVertexArrays(1, &backend->vertex_array);
}

void swgl_delete_stale_resources(SwardGl *backend) {
  const SwardResource *descs = sward_get_resources(backend->field);
  for (uint32_t i = 0; i < SWARD_MAX_RESOURCES; i++) {
    if (backend->resources[i].generation != descs[i].generation)
      delete_resource(&backend->context.gl, &backend->resources[i]);
  }
}

static uint32_t create_buffer(const SwardGl *backend, const SwardResource *desc) {
  const SwglFunctions *gl = &backend->context.gl;
  const uint32_t target = get_buffer_target(desc->kind);
  uint32_t buffer = 0;
  gl->GenBuffers(1, &buffer);
  gl->BindBuffer(target, buffer);
  gl->BufferData(target, desc->width, nullptr, target == GL_UNIFORM_BUFFER ? GL_DYNAMIC_DRAW : GL_STATIC_DRAW);
  for (uint32_t offset = 0; offset < desc->width; offset += sizeof backend->zeros)
    gl->BufferSubData(target, offset, get_min(desc->width - offset, sizeof backend->zeros), backend->zeros);
  return buffer;
}

static void create_mip(const SwardGl *backend, TextureFormat format, uint32_t mip, uint32_t width, uint32_t height) {
  const SwglFunctions *gl = &backend->context.gl;
  gl->TexImage2D(GL_TEXTURE_2D, (int32_t)mip, (int32_t)format.internal_format, (int32_t)width, (int32_t)height, 0,
                 format.format, format.type, nullptr);
  const uint32_t strip_rows = (uint32_t)sizeof backend->zeros / (width * format.texel_bytes);
  for (uint32_t row = 0; row < height; row += strip_rows)
    gl->TexSubImage2D(GL_TEXTURE_2D, (int32_t)mip, 0, (int32_t)row, (int32_t)width,
                      (int32_t)get_min(height - row, strip_rows), format.format, format.type, backend->zeros);
}

static uint32_t create_texture(const SwardGl *backend, const SwardResource *desc, TextureFormat format) {
  const SwglFunctions *gl = &backend->context.gl;
  const bool is_filtered = format.type == GL_UNSIGNED_BYTE;
  const int32_t filter = is_filtered ? GL_LINEAR : GL_NEAREST;
  const int32_t wrap = desc->is_clamped ? GL_CLAMP_TO_EDGE : GL_REPEAT;
  const uint32_t mip_count = desc->mips ? desc->mips : 1;
  uint32_t texture = 0;
  gl->GenTextures(1, &texture);
  gl->ActiveTexture(GL_TEXTURE0 + SWARD_GL_FIRST_DRAW_TEXTURE_UNIT);
  gl->BindTexture(GL_TEXTURE_2D, texture);
  gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    is_filtered && mip_count > 1 ? GL_LINEAR_MIPMAP_LINEAR : filter);
  gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
  gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
  gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, (int32_t)mip_count - 1);
  for (uint32_t mip = 0; mip < mip_count; mip++)
    create_mip(backend, format, mip, get_mip_size(desc->width, mip), get_mip_size(desc->height, mip));
  return texture;
}

void swgl_create_missing_resources(SwardGl *backend) {
  const SwardResource *descs = sward_get_resources(backend->field);
  for (uint32_t i = 0; i < SWARD_MAX_RESOURCES; i++) {
    const SwardResource *desc = &descs[i];
    SwglResource *resource = &backend->resources[i];
    if (resource->generation == desc->generation) continue;
    resource->generation = desc->generation;
    const TextureFormat format = get_texture_format(desc->kind);
    if (format.texel_bytes)
      resource->texture = create_texture(backend, desc, format);
    else if (desc->kind == SWARD_RESOURCE_UNIFORMS || desc->kind == SWARD_RESOURCE_INDICES)
      resource->buffer = create_buffer(backend, desc);
  }
}

void swgl_write_buffer(const SwardGl *backend, const SwardCommand *command) {
  const SwglFunctions *gl = &backend->context.gl;
  const uint32_t target = get_buffer_target(sward_get_resources(backend->field)[command->resource].kind);
  gl->BindBuffer(target, backend->resources[command->resource].buffer);
  gl->BufferSubData(target, 0, command->bytes, command->data);
}

void swgl_write_texture(const SwardGl *backend, const SwardCommand *command) {
  const SwglFunctions *gl = &backend->context.gl;
  const TextureFormat format = get_texture_format(sward_get_resources(backend->field)[command->resource].kind);
  gl->ActiveTexture(GL_TEXTURE0 + SWARD_GL_FIRST_DRAW_TEXTURE_UNIT);
  gl->BindTexture(GL_TEXTURE_2D, backend->resources[command->resource].texture);
  gl->TexSubImage2D(GL_TEXTURE_2D, (int32_t)command->mip, (int32_t)command->x, (int32_t)command->y,
                    (int32_t)command->width, (int32_t)command->height, format.format, format.type, command->data);
}

static void bind_framebuffer(const SwglFunctions *gl, uint32_t target, SwglResource *resource) {
  const bool is_new = !resource->framebuffer;
  if (is_new) gl->GenFramebuffers(1, &resource->framebuffer);
  gl->BindFramebuffer(target, resource->framebuffer);
  if (is_new) gl->FramebufferTexture2D(target, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, resource->texture, 0);
}

void swgl_bind_targets(SwardGl *backend, const uint32_t *targets, uint32_t count) {
  const SwglFunctions *gl = &backend->context.gl;
  SwglResource *owner = &backend->resources[targets[0]];
  bind_framebuffer(gl, GL_DRAW_FRAMEBUFFER, owner);
  uint32_t generations[SWARD_MAX_PASS_TARGETS] = {};
  for (uint32_t i = 0; i < count; i++) generations[i] = backend->resources[targets[i]].generation;
  /* A change of attachments makes the driver validate the framebuffer again. */
  if (memcmp(generations, owner->attached_generations, sizeof generations) == 0) return;
  memcpy(owner->attached_generations, generations, sizeof generations);
  uint32_t attachments[SWARD_MAX_PASS_TARGETS];
  for (uint32_t i = 0; i < SWARD_MAX_PASS_TARGETS; i++) {
    attachments[i] = GL_COLOR_ATTACHMENT0 + i;
    const uint32_t texture = i < count ? backend->resources[targets[i]].texture : 0;
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D, texture, 0);
  }
  gl->DrawBuffers((int32_t)count, attachments);
}

void swgl_bind_read_source(SwardGl *backend, uint32_t resource) {
  bind_framebuffer(&backend->context.gl, GL_READ_FRAMEBUFFER, &backend->resources[resource]);
}
