/* Views: their creation, preparation, draws and readback. */
#include "backend.h"

#include <string.h>

static uint32_t get_view_index(const SwardGlView *view) { return (uint32_t)(view - view->backend->views); }

/* Returns null if `view` is null or has been destroyed. */
static SwardField *get_field(const SwardGlView *view) { return view && view->backend ? view->backend->field : nullptr; }

/* Copies `glsl`, and links one program with it, so that its errors are reported now. */
[[nodiscard]] static SwardResult set_custom_shading(const char *function, SwardGlView *view, const char *glsl) {
  SwardGl *backend = view->backend;
  const SwardAllocator allocator = sward_get_allocator(backend->field);
  const size_t bytes = strlen(glsl) + 1;
  view->desc.shading.glsl = view->custom_glsl = allocator.allocate(allocator.user, bytes);
  if (!view->custom_glsl)
    return swgl_set_error(backend->field, SWARD_ERROR_MEMORY, "%s: out of memory for a copy of desc.shading.glsl",
                          function);
  memcpy(view->custom_glsl, glsl, bytes);

  uint32_t program = 0;
  while (sward_get_program(program)->module != SWARD_MODULE_CUSTOM_DRAW || !swgl_has_program(program)) program++;
  SwglState state;
  swgl_save_state(&backend->context, (SwglScope){.groups = SWGL_STATE_PROGRAM}, &state);
  const SwardResult result = swgl_use_program(function, backend, view, program, nullptr);
  swgl_restore_state(&backend->context, &state);
  return result;
}

SwardResult sward_gl_view_create(SwardGl *backend, const SwardGlViewDesc *desc, SwardGlView **out_view) {
  if (!backend) return SWARD_ERROR_NULL;
  SwardField *field = backend->field;
  if (!desc) return swgl_set_null_error(field, __func__, "desc");
  if (!out_view) return swgl_set_null_error(field, __func__, "out_view");
  if (desc->depth_func != 0 && (desc->depth_func < GL_NEVER || desc->depth_func > GL_ALWAYS))
    return swgl_set_error(field, SWARD_ERROR_RANGE, "%s: desc.depth_func (0x%x) must be 0 or a comparison function",
                          __func__, desc->depth_func);
  uint32_t view_index = 0;
  SwardResult result = sward_open_view(field, desc->kind, desc->shading.glsl && desc->shading.motion, &view_index);
  if (result) return sward_forward_error(field, __func__, result);

  SwardGlView *view = &backend->views[view_index];
  *view = (SwardGlView){.backend = backend, .desc = *desc};
  if (desc->depth_func == 0) view->desc.depth_func = GL_LEQUAL;
  if (desc->shading.glsl) result = set_custom_shading(__func__, view, desc->shading.glsl);
  if (result)
    sward_gl_view_destroy(view);
  else
    *out_view = view;
  return result;
}

void swgl_close_view(SwardGlView *view) {
  const SwardAllocator allocator = sward_get_allocator(view->backend->field);
  if (view->custom_glsl) allocator.release(allocator.user, view->custom_glsl);
  sward_close_view(view->backend->field, get_view_index(view));
  *view = (SwardGlView){};
}

void sward_gl_view_destroy(SwardGlView *view) {
  if (!get_field(view)) return;
  SwardGl *backend = view->backend;
  swgl_delete_programs(backend, &view->custom_programs);
  swgl_close_view(view);
  swgl_delete_stale_resources(backend);
}

SwardResult sward_gl_prepare(SwardGlView *view, const SwardCamera *camera) {
  SwardField *field = get_field(view);
  if (!field) return SWARD_ERROR_NULL;
  if (!camera) return swgl_set_null_error(field, __func__, "camera");
  SwardCommandList commands;
  const SwardResult result = sward_record_view(field, get_view_index(view), camera, 1, &commands);
  return result ? sward_forward_error(field, __func__, result)
                : swgl_execute_commands(__func__, view->backend, commands);
}

static SwglScope get_draw_scope(const SwardGl *backend, SwardDrawList draws) {
  SwglScope scope = {.groups = SWGL_STATE_PROGRAM | SWGL_STATE_OBJECTS | SWGL_STATE_RASTERIZER | SWGL_STATE_DEPTH};
  if (!swgl_has_2d_shadow_maps(backend)) scope.groups |= SWGL_STATE_ARRAY_TEXTURES;
  for (uint32_t i = 0; i < draws.count; i++) {
    const uint32_t program = draws.draws[i].program;
    swgl_extend_scope(backend, program, &scope);
    if (backend->context.is_es && sward_get_program(program)->uses_alpha_to_coverage)
      scope.groups |= SWGL_STATE_BLEND_FUNCTION;
  }
  return scope;
}

/* The coverage must not reach the target's alpha. OpenGL ES lacks GL_SAMPLE_ALPHA_TO_ONE, so there the target keeps the
 * greater of its own alpha and the coverage. */
static void set_alpha_to_coverage(const SwglContext *context, bool is_enabled) {
  swgl_set_capability(context, GL_SAMPLE_ALPHA_TO_COVERAGE, is_enabled);
  swgl_set_capability(context, context->is_es ? GL_BLEND : GL_SAMPLE_ALPHA_TO_ONE, is_enabled);
  if (!is_enabled || !context->is_es) return;
  context->gl.BlendFuncSeparate(GL_ONE, GL_ZERO, GL_ONE, GL_ZERO);
  context->gl.BlendEquationSeparate(GL_FUNC_ADD, GL_MAX);
}

/* Binds what `draw` needs and `previous`, which may be null, did not bind. */
[[nodiscard]] static SwardResult bind_draw(const char *function, SwardGlView *view, const SwardDraw *draw,
                                           const SwardDraw *previous) {
  SwardGl *backend = view->backend;
  const SwardProgram *program = sward_get_program(draw->program);
  const bool is_new_program = !previous || previous->program != draw->program;
  if (is_new_program) {
    uint32_t gl_program = 0;
    const SwardResult result = swgl_use_program(function, backend, view, draw->program, &gl_program);
    if (result) return result;
    set_alpha_to_coverage(&backend->context, program->uses_alpha_to_coverage);
    if (program->module == SWARD_MODULE_CUSTOM_DRAW && view->desc.shading.set_uniforms)
      view->desc.shading.set_uniforms(view->desc.shading.user, gl_program);
  }
  if (is_new_program || memcmp(previous->bind_groups, draw->bind_groups, sizeof draw->bind_groups) != 0) {
    SwglSlots slots = SWGL_FIRST_SLOTS;
    for (uint32_t i = 0; i < program->layout_count; i++) slots = swgl_bind_group(backend, draw->bind_groups[i], slots);
  }
  if (!previous || previous->index_buffer != draw->index_buffer)
    backend->context.gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, backend->resources[draw->index_buffer].buffer);
  return SWARD_OK;
}

[[nodiscard]] static SwardResult execute_draws(const char *function, SwardGlView *view, SwardDrawList draws) {
  /* Every program is linked, even for an empty draw, so that no later frame stalls when its plants appear. */
  for (uint32_t i = 0; i < draws.count; i++) {
    if (i > 0 && draws.draws[i].program == draws.draws[i - 1].program) continue;
    const SwardResult result = swgl_use_program(function, view->backend, view, draws.draws[i].program, nullptr);
    if (result) return result;
  }
  const SwardDraw *previous = nullptr;
  for (uint32_t i = 0; i < draws.count; i++) {
    const SwardDraw *draw = &draws.draws[i];
    if (draw->is_empty || draw->instance_count == 0) continue;
    const SwardResult result = bind_draw(function, view, draw, previous);
    if (result) return result;
    const uintptr_t offset = (uintptr_t)draw->first_index * (draw->index_bits / 8);
    view->backend->context.gl.DrawElementsInstanced(
        GL_TRIANGLES, (int32_t)draw->index_count, draw->index_bits == 16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
        (const void *)offset, (int32_t)draw->instance_count); /* NOLINT(performance-no-int-to-ptr): OpenGL's type */
    previous = draw;
  }
  return SWARD_OK;
}

[[nodiscard]] static SwardResult check_prepared(const char *function, const SwardGlView *view) {
  SwardField *field = get_field(view);
  if (!field) return SWARD_ERROR_NULL;
  if (sward_is_view_prepared(field, get_view_index(view))) return SWARD_OK;
  return swgl_set_error(field, SWARD_ERROR_ORDER,
                        "%s: view is not prepared; call sward_gl_prepare() after each sward_gl_update()", function);
}

[[nodiscard]] static SwardResult draw_view(const char *function, SwardGlView *view, bool is_depth_only) {
  SwardResult result = check_prepared(function, view);
  if (result) return result;
  SwardGl *backend = view->backend;
  /* Custom shading is alpha-tested for each pixel, so its depth prepass must be too. */
  SwardDrawOptions options = {.shading = SWARD_SHADING_BUILT_IN,
                              .sample_count = view->custom_glsl ? 1 : view->desc.sample_count};
  if (view->custom_glsl) options.shading = SWARD_SHADING_CUSTOM;
  if (is_depth_only || (view->desc.kind == SWARD_VIEW_SHADOW && !view->custom_glsl))
    options.shading = SWARD_SHADING_NONE;
  SwardDrawList draws;
  result = sward_get_draws(backend->field, get_view_index(view), &options, &draws);
  if (result) return sward_forward_error(backend->field, function, result);

  const SwglFunctions *gl = &backend->context.gl;
  SwglState state;
  swgl_save_state(&backend->context, get_draw_scope(backend, draws), &state);
  gl->BindVertexArray(backend->vertex_array);
  gl->Enable(GL_DEPTH_TEST);
  gl->DepthMask(true);
  gl->DepthFunc(view->desc.depth_func);
  if (options.shading == SWARD_SHADING_NONE) gl->ColorMask(false, false, false, false);
  result = execute_draws(function, view, draws);
  swgl_restore_state(&backend->context, &state);
  return result;
}

SwardResult sward_gl_draw(SwardGlView *view) { return draw_view(__func__, view, false); }

SwardResult sward_gl_draw_depth(SwardGlView *view) { return draw_view(__func__, view, true); }

uint64_t sward_gl_readback_bytes(const SwardGlView *view, bool with_plants) {
  SwardField *field = get_field(view);
  uint32_t resource = 0, row_count = 0;
  if (!field || sward_describe_readback(field, get_view_index(view), with_plants, &resource, &row_count)) return 0;
  return (uint64_t)sward_get_resources(field)[resource].width * SWGL_READ_TEXEL_BYTES * row_count;
}

SwardResult sward_gl_readback(SwardGlView *view, bool with_plants, uint32_t buffer) {
  SwardResult result = check_prepared(__func__, view);
  if (result) return result;
  SwardGl *backend = view->backend;
  const SwglFunctions *gl = &backend->context.gl;
  uint32_t resource = 0, row_count = 0;
  result = sward_describe_readback(backend->field, get_view_index(view), with_plants, &resource, &row_count);
  if (result) return sward_forward_error(backend->field, __func__, result);
  if (!gl->IsBuffer(buffer))
    return swgl_set_error(backend->field, SWARD_ERROR_RANGE, "%s: buffer (%u) must be a buffer object", __func__,
                          buffer);

  SwglState state;
  swgl_save_state(&backend->context, (SwglScope){.groups = SWGL_STATE_PACK | SWGL_STATE_READ_FRAMEBUFFER}, &state);
  gl->BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
  int64_t buffer_bytes = 0;
  gl->GetBufferParameteri64v(GL_PIXEL_PACK_BUFFER, GL_BUFFER_SIZE, &buffer_bytes);
  const long long required_bytes = (long long)sward_gl_readback_bytes(view, with_plants);
  if (buffer_bytes < required_bytes) {
    result = swgl_set_error(backend->field, SWARD_ERROR_RANGE, "%s: buffer has %lld bytes, but the readback needs %lld",
                            __func__, (long long)buffer_bytes, required_bytes);
  } else {
    swgl_bind_read_source(backend, resource);
    gl->ReadPixels(0, 0, (int32_t)sward_get_resources(backend->field)[resource].width, (int32_t)row_count,
                   GL_RGBA_INTEGER, GL_UNSIGNED_INT, nullptr);
  }
  swgl_restore_state(&backend->context, &state);
  return result;
}
