/* The public functions for exclusions. */
#include "core/field/field.h"

static SwardResult add_exclusion(SwardField *field, const SwardGroundShape *source, uint32_t *out_id) {
  SwShape shape;
  const SwardResult result = sw_create_shape(source, &field->settings.space, &field->allocator, &shape, &field->error);
  if (result) return result;
  const uint32_t id = sw_add_exclusion(&field->exclusions, &shape, &field->allocator);
  if (id == 0) {
    sw_free_shape(&shape, &field->allocator);
    return sw_set_error(&field->error, SWARD_ERROR_MEMORY, "out of memory for %u exclusions",
                        field->exclusions.count + 1);
  }
  sw_invalidate_exclusion_tiles(&field->exclusion_tiles, &shape);
  if (out_id) *out_id = id;
  return SWARD_OK;
}

SwardResult sward_add_exclusion(SwardField *field, const SwardGroundShape *shape, uint32_t *out_id) {
  SwardResult result = SW_VALIDATE_CALL(field, shape);
  if (!result) result = add_exclusion(field, shape, out_id);
  return SW_FINISH_CALL(field, result);
}

static SwardResult remove_exclusion(SwardField *field, uint32_t id) {
  SwExclusion *exclusion = sw_find_exclusion(&field->exclusions, id);
  if (!exclusion) return sw_set_error(&field->error, SWARD_ERROR_NAME, "id must be that of an exclusion, got %u", id);
  sw_invalidate_exclusion_tiles(&field->exclusion_tiles, &exclusion->shape);
  sw_remove_exclusion(&field->exclusions, exclusion, &field->allocator);
  field->content_version++;
  return SWARD_OK;
}

SwardResult sward_remove_exclusion(SwardField *field, uint32_t id) {
  SwardResult result = SW_VALIDATE_CALL(field, field);
  if (!result) result = remove_exclusion(field, id);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_clear_exclusions(SwardField *field) {
  const SwardResult result = SW_VALIDATE_CALL(field, field);
  if (result) return SW_FINISH_CALL(field, result);
  const SwExclusionStore *store = &field->exclusions;
  for (uint32_t i = 0; i < store->count; i++)
    sw_invalidate_exclusion_tiles(&field->exclusion_tiles, &store->entries[i].shape);
  field->content_version += store->count > 0;
  sw_free_exclusions(&field->exclusions, &field->allocator);
  return SWARD_OK;
}
