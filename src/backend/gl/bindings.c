/* Maps bind groups to texture units and uniform buffer bindings. A program's bindings take consecutive slots, in the
 * order of its layouts. Textures have their own sampler state, so sampler bindings take none. */
#include "backend.h"

static constexpr uint32_t INVALID_BLOCK_INDEX = 0xffffffff;

static uint32_t get_texture_count(const SwardGl *backend, SwardAccess access) {
  if (access == SWARD_ACCESS_DEPTH_ARRAY) return swgl_has_2d_shadow_maps(backend) ? SWARD_MAX_CASCADES : 1;
  return access == SWARD_ACCESS_FILTERED || access == SWARD_ACCESS_UNFILTERED || access == SWARD_ACCESS_UINT;
}

static SwglSlots skip_binding(const SwardGl *backend, SwardAccess access, SwglSlots slots) {
  return (SwglSlots){slots.texture_unit + get_texture_count(backend, access),
                     slots.uniform_binding + (access == SWARD_ACCESS_UNIFORM)};
}

SwglSlots swgl_skip_slots(const SwardGl *backend, uint32_t layout, SwglSlots slots) {
  const SwardLayout *desc = sward_get_layout(layout);
  for (uint32_t i = 0; i < desc->binding_count; i++) slots = skip_binding(backend, desc->bindings[i].access, slots);
  return slots;
}

void swgl_extend_scope(const SwardGl *backend, uint32_t program, SwglScope *scope) {
  const SwardProgram *desc = sward_get_program(program);
  SwglSlots counts = {};
  for (uint32_t i = 0; i < desc->layout_count; i++) counts = swgl_skip_slots(backend, desc->layouts[i], counts);
  if (counts.texture_unit > scope->texture_unit_count) scope->texture_unit_count = counts.texture_unit;
  if (counts.uniform_binding > scope->uniform_block_count) scope->uniform_block_count = counts.uniform_binding;
}

void swgl_assign_slots(const SwardGl *backend, uint32_t gl_program, uint32_t layout, SwglSlots slots) {
  const SwglFunctions *gl = &backend->context.gl;
  const SwardLayout *desc = sward_get_layout(layout);
  for (uint32_t i = 0; i < desc->binding_count; i++) {
    const SwardBinding *binding = &desc->bindings[i];
    const uint32_t texture_count = get_texture_count(backend, binding->access);
    if (binding->access == SWARD_ACCESS_UNIFORM) {
      const uint32_t block = gl->GetUniformBlockIndex(gl_program, binding->name);
      if (block != INVALID_BLOCK_INDEX) gl->UniformBlockBinding(gl_program, block, slots.uniform_binding);
    } else if (texture_count) {
      int32_t units[SWARD_MAX_CASCADES];
      for (uint32_t j = 0; j < texture_count; j++) units[j] = (int32_t)(slots.texture_unit + j);
      /* OpenGL ignores the location -1, of a sampler that the program does not use. */
      gl->Uniform1iv(gl->GetUniformLocation(gl_program, binding->name), (int32_t)texture_count, units);
    }
    slots = skip_binding(backend, binding->access, slots);
  }
}

static void bind_texture(const SwglFunctions *gl, uint32_t unit, uint32_t target, uint32_t texture, uint32_t sampler) {
  gl->ActiveTexture(GL_TEXTURE0 + unit);
  gl->BindTexture(target, texture);
  gl->BindSampler(unit, sampler);
}

static void bind_shadow_maps(const SwardGl *backend, uint32_t first_unit) {
  const SwglFunctions *gl = &backend->context.gl;
  const SwardGlShadowMaps *maps = &backend->shadow_maps;
  if (!swgl_has_2d_shadow_maps(backend)) {
    const uint32_t texture = maps->array_texture ? maps->array_texture : backend->placeholder_shadow_maps;
    bind_texture(gl, first_unit, GL_TEXTURE_2D_ARRAY, texture, backend->shadow_sampler);
    return;
  }
  /* A shadow sampler needs a depth texture even if no vertex samples it. */
  for (uint32_t i = 0; i < SWARD_MAX_CASCADES; i++)
    bind_texture(gl, first_unit + i, GL_TEXTURE_2D, maps->textures[maps->textures[i] ? i : 0], backend->shadow_sampler);
}

SwglSlots swgl_bind_group(const SwardGl *backend, uint32_t bind_group, SwglSlots slots) {
  const SwglFunctions *gl = &backend->context.gl;
  const SwardLayout *layout = sward_get_layout(bind_group / SWARD_BIND_GROUPS_PER_LAYOUT);
  uint32_t resources[SWARD_MAX_BINDINGS];
  const uint32_t count = sward_get_bind_group(backend->field, bind_group, resources);
  for (uint32_t i = 0; i < count; i++) {
    const SwardAccess access = layout->bindings[i].access;
    const SwglResource *resource = &backend->resources[resources[i]];
    if (access == SWARD_ACCESS_UNIFORM)
      gl->BindBufferBase(GL_UNIFORM_BUFFER, slots.uniform_binding, resource->buffer);
    else if (access == SWARD_ACCESS_DEPTH_ARRAY)
      bind_shadow_maps(backend, slots.texture_unit);
    else if (get_texture_count(backend, access))
      bind_texture(gl, slots.texture_unit, GL_TEXTURE_2D, resource->texture, 0);
    slots = skip_binding(backend, access, slots);
  }
  return slots;
}
