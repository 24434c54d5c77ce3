/* The public functions for trampling, local wind and markings. */
#include "core/field/field.h"

SwardResult sward_set_tramplers(SwardField *field, const SwardTrampler *tramplers, uint32_t count) {
  SwardResult result = count ? SW_VALIDATE_CALL(field, tramplers) : SW_VALIDATE_CALL(field, field);
  if (!result) result = sw_set_tramplers(&field->trample, &field->settings.space, tramplers, count, &field->error);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_stamp(SwardField *field, SwardPoint centre, float radius_m) {
  SwardResult result = SW_VALIDATE_CALL(field, field);
  if (!result) result = sw_add_stamp(&field->trample, &field->settings.space, centre, radius_m, &field->error);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_set_wind_sources(SwardField *field, const SwardWindSource *sources, uint32_t count) {
  SwardResult result = count ? SW_VALIDATE_CALL(field, sources) : SW_VALIDATE_CALL(field, field);
  if (!result) result = sw_set_wind_sources(&field->local_wind, &field->settings.space, sources, count, &field->error);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_set_markings(SwardField *field, const SwardMarking *markings, uint32_t count) {
  SwardResult result = count ? SW_VALIDATE_CALL(field, markings) : SW_VALIDATE_CALL(field, field);
  if (!result)
    result = sw_set_markings(&field->settings.markings, &field->settings.space, markings, count, &field->error);
  if (!result) field->settings.is_look_dirty = true;
  return SW_FINISH_CALL(field, result);
}
