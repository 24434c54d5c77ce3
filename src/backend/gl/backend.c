/* The backend's lifetime, the per-frame update, and the turf bindings for the host's shaders. */
#include "backend.h"

#include <string.h>

[[nodiscard]] static SwardResult compile_common_programs(SwardGl *backend) {
  SwglState state;
  swgl_save_state(&backend->context, (SwglScope){.groups = SWGL_STATE_PROGRAM}, &state);
  SwardResult result = SWARD_OK;
  for (uint32_t program = 0; !result && sward_get_program(program); program++) {
    const SwardProgram *desc = sward_get_program(program);
    if (desc->kind == SWARD_PROGRAM_FULL_SCREEN && desc->is_always_used)
      result = swgl_use_program("sward_gl_create", backend, nullptr, program, nullptr);
  }
  swgl_restore_state(&backend->context, &state);
  return result;
}

SwardResult sward_gl_create(SwardField *field, const SwardGlDesc *desc, SwardGl **out_backend) {
  if (!field) return SWARD_ERROR_NULL;
  if (!desc) return swgl_set_null_error(field, __func__, "desc");
  if (!desc->load) return swgl_set_null_error(field, __func__, "desc.load");
  if (!out_backend) return swgl_set_null_error(field, __func__, "out_backend");
  SwglContext context;
  SwardResult result = swgl_load_context(field, desc, &context);
  if (result) return result;

  const SwardAllocator allocator = sward_get_allocator(field);
  const size_t bytes = sizeof(SwardGl) + swgl_write_host_api_source(nullptr) + 1;
  SwardGl *backend = allocator.allocate(allocator.user, bytes);
  if (!backend) return swgl_set_error(field, SWARD_ERROR_MEMORY, "%s: out of memory for %zu bytes", __func__, bytes);
  result = sward_attach_backend(
      field, &(SwardBackendDesc){.has_gl_conventions = true, .has_zero_to_one_depth = desc->has_zero_to_one_depth});
  if (result) {
    allocator.release(allocator.user, backend);
    return sward_forward_error(field, __func__, result);
  }
  memset(backend, 0, sizeof *backend);
  backend->field = field;
  backend->context = context;
  swgl_write_host_api_source(backend->turf_source);
  swgl_create_fixed_objects(backend);
  result = compile_common_programs(backend);
  if (result)
    sward_gl_destroy(backend);
  else
    *out_backend = backend;
  return result;
}

void sward_gl_abandon(SwardGl *backend) {
  if (!backend) return;
  for (uint32_t i = 0; i < SWARD_MAX_VIEWS; i++) {
    if (backend->views[i].backend) swgl_close_view(&backend->views[i]);
  }
  sward_detach_backend(backend->field);
  const SwardAllocator allocator = sward_get_allocator(backend->field);
  allocator.release(allocator.user, backend);
}

void sward_gl_destroy(SwardGl *backend) {
  if (!backend) return;
  for (uint32_t i = 0; i < SWARD_MAX_VIEWS; i++) sward_gl_view_destroy(&backend->views[i]);
  swgl_delete_programs(backend, &backend->programs);
  swgl_delete_reads(backend);
  swgl_delete_objects(backend);
  sward_gl_abandon(backend);
}

SwardResult sward_gl_set_shadow_maps(SwardGl *backend, const SwardGlShadowMaps *shadow_maps) {
  if (!backend) return SWARD_ERROR_NULL;
  const SwardGlShadowMaps maps = shadow_maps ? *shadow_maps : (SwardGlShadowMaps){};
  for (uint32_t i = 0; i < SWARD_MAX_CASCADES; i++) {
    if (maps.textures[i] && maps.array_texture)
      return swgl_set_error(backend->field, SWARD_ERROR_RANGE,
                            "%s: shadow_maps.textures[%u] (%u) must be 0 when array_texture is set", __func__, i,
                            maps.textures[i]);
    if (maps.textures[i] && i > 0 && !maps.textures[i - 1])
      return swgl_set_error(backend->field, SWARD_ERROR_RANGE,
                            "%s: shadow_maps.textures[%u] is 0, but textures[%u] is set", __func__, i - 1, i);
  }
  backend->next_shadow_maps = maps;
  sward_set_shadow_maps_present(backend->field, maps.array_texture || maps.textures[0]);
  return SWARD_OK;
}

SwardResult sward_gl_update(SwardGl *backend, const SwardFrame *frame) {
  if (!backend) return SWARD_ERROR_NULL;
  if (!frame) return swgl_set_null_error(backend->field, __func__, "frame");
  swgl_complete_reads(backend);
  SwardCommandList commands;
  const SwardResult result = sward_record_update(backend->field, frame, &commands);
  if (result) return sward_forward_error(backend->field, __func__, result);
  backend->shadow_maps = backend->next_shadow_maps;
  backend->has_updated = true;
  return swgl_execute_commands(__func__, backend, commands);
}

const char *sward_gl_turf_source(SwardGl *backend) { return backend ? backend->turf_source : nullptr; }

[[nodiscard]] static SwardResult validate_slots(const char *function, const SwardGl *backend, SwardGlTurfSlots slots) {
  const SwglSlots counts = swgl_skip_slots(backend, SWARD_LAYOUT_HOST_API, (SwglSlots){});
  const uint32_t max_unit = backend->context.texture_unit_count - counts.texture_unit;
  const uint32_t max_binding = backend->context.uniform_binding_count - counts.uniform_binding;
  if (slots.first_texture_unit > max_unit)
    return swgl_set_error(backend->field, SWARD_ERROR_RANGE, "%s: slots.first_texture_unit (%u) must be <= %u",
                          function, slots.first_texture_unit, max_unit);
  if (slots.first_uniform_binding > max_binding)
    return swgl_set_error(backend->field, SWARD_ERROR_RANGE, "%s: slots.first_uniform_binding (%u) must be <= %u",
                          function, slots.first_uniform_binding, max_binding);
  return SWARD_OK;
}

SwardResult sward_gl_set_turf_slots(SwardGl *backend, uint32_t program, SwardGlTurfSlots slots) {
  if (!backend) return SWARD_ERROR_NULL;
  const SwardResult result = validate_slots(__func__, backend, slots);
  if (result) return result;
  const SwglFunctions *gl = &backend->context.gl;
  int32_t is_linked = 0;
  if (gl->IsProgram(program)) gl->GetProgramiv(program, GL_LINK_STATUS, &is_linked);
  if (!is_linked)
    return swgl_set_error(backend->field, SWARD_ERROR_RANGE, "%s: program (%u) must be a linked program", __func__,
                          program);
  SwglState state;
  swgl_save_state(&backend->context, (SwglScope){.groups = SWGL_STATE_PROGRAM}, &state);
  gl->UseProgram(program);
  swgl_assign_slots(backend, program, SWARD_LAYOUT_HOST_API,
                    (SwglSlots){slots.first_texture_unit, slots.first_uniform_binding});
  swgl_restore_state(&backend->context, &state);
  return SWARD_OK;
}

SwardResult sward_gl_bind_turf(SwardGl *backend, SwardGlTurfSlots slots) {
  if (!backend) return SWARD_ERROR_NULL;
  const SwardResult result = validate_slots(__func__, backend, slots);
  if (result) return result;
  if (!backend->has_updated)
    return swgl_set_error(backend->field, SWARD_ERROR_ORDER, "%s: call sward_gl_update() first", __func__);
  SwglState state;
  swgl_save_state(&backend->context, (SwglScope){.groups = SWGL_STATE_OBJECTS}, &state);
  swgl_bind_group(backend, SWARD_BIND_GROUP_HOST_API,
                  (SwglSlots){slots.first_texture_unit, slots.first_uniform_binding});
  swgl_restore_state(&backend->context, &state);
  return SWARD_OK;
}
