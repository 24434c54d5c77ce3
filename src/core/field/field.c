/* A field's lifecycle, and its connection to a backend. */
#include "core/field/field.h"

#include "core/base/allocator.h"
#include "core/field/query_scene.h"
#include "core/look/look.h"

#include <string.h>

SwardResult sward_create(const SwardAllocator *allocator, uint32_t seed, SwardField **out_field) {
  if (!out_field) return SWARD_ERROR_NULL;
  const SwardAllocator resolved_allocator = sw_resolve_allocator(allocator);
  SwardField *field = sw_allocate(&resolved_allocator, sizeof *field);
  if (!field) return SWARD_ERROR_MEMORY;
  field->allocator = resolved_allocator;
  field->seed = seed;
  field->stats.kept_share = 1;
  SwSettings *settings = &field->settings;
  settings->terrain = sward_terrain_default();
  settings->space = sward_space(SWARD_UP_Y, 1);
  settings->light = sward_light_default();
  settings->quality = SWARD_QUALITY_HIGH;
  settings->is_terrain_dirty = settings->is_look_dirty = true;
  /* The default look's atlases are generated at the first update, so a host that sets another look does not pay for
   * them. */
  (void)sw_load_preset(&settings->look, sward_preset_name(0), nullptr);
  sw_generate_noise(&field->noise, seed);
  sw_build_blade_indices(&field->blade_indices);
  *out_field = field;
  return SWARD_OK;
}

void sward_destroy(SwardField *field) {
  if (!field) return;
  sw_free_unused_assets(&field->assets, nullptr, &field->allocator);
  sw_free_pending_scene(field);
  sw_clear_edit_store(&field->edits, &field->allocator);
  sw_release(&field->allocator, field->edit_clipmap);
  sw_free_exclusions(&field->exclusions, &field->allocator);
  sw_release(&field->allocator, field->sparse_map.slots);
  sw_release(&field->allocator, field->footprint_table);
  sw_release(&field->allocator, field->clouds.map);
  sw_free_terrain_clipmap(&field->terrain, &field->allocator);
  sw_release(&field->allocator, field);
}

const char *sward_error(const SwardField *field) { return field ? field->error.text : "field is null"; }

SwardResult sward_set_error(SwardField *field, SwardResult result, const char *message) {
  if (field && message) sw_set_error(&field->error, result, "%s", message);
  return result;
}

SwardResult sward_forward_error(SwardField *field, const char *function_name, SwardResult result) {
  if (!field || !function_name || result == SWARD_OK) return result;
  const SwardMessage message = field->error;
  const char *separator = strstr(message.text, ": ");
  return sw_set_error(&field->error, result, "%s: %s", function_name, separator ? separator + 2 : message.text);
}

SwardAllocator sward_get_allocator(const SwardField *field) {
  return sw_resolve_allocator(field ? &field->allocator : nullptr);
}

SwardStats sward_stats(const SwardField *field) {
  if (!field) return (SwardStats){};
  SwardStats stats = field->stats;
  stats.gpu_bytes = sw_get_resource_bytes(&field->commands);
  return stats;
}

SwardResult sward_attach_backend(SwardField *field, const SwardBackendDesc *desc) {
  SwardResult result = SW_VALIDATE_CALL(field, desc);
  if (!result && field->has_backend)
    result = sw_set_error(&field->error, SWARD_ERROR_ORDER, "field already has a backend");
  if (result) return SW_FINISH_CALL(field, result);
  /* No backend received the uploads of sward_update(). */
  if (field->frame.index > 0) sward_detach_backend(field);
  field->has_backend = true;
  field->commands.backend = *desc;
  return SWARD_OK;
}

void sward_enable_turf_bake(SwardField *field, bool is_enabled) {
  if (field) field->is_turf_bake_disabled = !is_enabled;
}

void sward_detach_backend(SwardField *field) {
  if (!field) return;
  memset(field->commands.resources, 0, sizeof field->commands.resources);
  memset(field->views, 0, sizeof field->views);
  field->has_backend = field->settings.has_shadow_maps = false;
  field->settings.is_look_dirty = true;
  field->frame.index = field->secondary_view_frame_index = 0;
}

void sward_set_shadow_maps_present(SwardField *field, bool is_present) {
  if (!field) return;
  field->settings.has_shadow_maps = is_present;
  field->settings.are_shadow_maps_dirty = true;
}

const SwardResource *sward_get_resources(const SwardField *field) {
  return field ? field->commands.resources : nullptr;
}
