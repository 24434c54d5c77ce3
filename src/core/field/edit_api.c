/* The public functions for edits. */
#include "core/field/cut_volume.h"
#include "core/field/edit_surface.h"
#include "core/field/query_scene.h"
#include "core/interaction/edit_serialization.h"

typedef struct Staging {
  SwEditBatch batch;
  const SwEditBrush *brush;
  const SwardSurface *surface;
} Staging;

static bool stage_channel(Staging *staging, int32_t x, int32_t z, SwardEditKind kind) {
  sw_select_batch_edit(&staging->batch, &staging->brush->edit, kind);
  return staging->surface ? sw_stage_surface_tile(&staging->batch, staging->brush, staging->surface, x, z)
                          : sw_stage_brush_tile(&staging->batch, staging->brush, x, z, SW_ALL_BANDS);
}

/* A mower also lays the grass the way that it went. */
static bool stage_tile(void *user, int32_t x, int32_t z) {
  Staging *staging = user;
  const SwardEdit *edit = &staging->brush->edit;
  const bool is_mowing = edit->kind == SWARD_EDIT_CUT && edit->lay > 0 && sw_has_edit_direction(edit);
  return (!is_mowing || stage_channel(staging, x, z, SWARD_EDIT_LAY)) && stage_channel(staging, x, z, edit->kind);
}

static SwardResult apply_brush(SwardField *field, const SwEditBrush *brush, float *out_cut_m3) {
  SwardResult result = sw_validate_edit(&brush->edit, &field->error);
  if (!result && out_cut_m3) result = sw_prepare_query(field);
  if (result) return result;
  Staging staging = {sw_begin_edit_batch(&field->edits, &brush->edit, &field->allocator), brush,
                     field->settings.surface};
  result = sw_visit_brush_tiles(brush, stage_tile, &staging, &field->error);
  if (!result && out_cut_m3) *out_cut_m3 = (float)sw_measure_cut_volume(field, &staging.batch, brush);
  sw_end_edit_batch(&staging.batch, result == SWARD_OK);
  if (result || staging.batch.staged_count == 0) return result;
  sw_invalidate_edit_area(field->edit_clipmap, sw_get_brush_bounds(brush));
  field->content_version++;
  return SWARD_OK;
}

SwardResult sward_edit(SwardField *field, const SwardEdit *edit, float *out_cut_m3) {
  const SwardResult result = SW_VALIDATE_CALL(field, edit);
  if (result) return SW_FINISH_CALL(field, result);
  SwEditBrush brush = {.edit = *edit};
  brush.edit.from = sward_to_field(&field->settings.space, edit->from);
  brush.edit.to = sward_to_field(&field->settings.space, edit->to);
  return SW_FINISH_CALL(field, apply_brush(field, &brush, out_cut_m3));
}

SwardResult sward_edit_shape(SwardField *field, const SwardEdit *edit, const SwardGroundShape *shape,
                             float *out_cut_m3) {
  SwardResult result = SW_VALIDATE_CALL(field, edit);
  if (!result) result = SW_VALIDATE_CALL(field, shape);
  SwShape field_shape;
  if (!result) result = sw_create_shape(shape, &field->settings.space, &field->allocator, &field_shape, &field->error);
  if (result) return SW_FINISH_CALL(field, result);
  SwEditBrush brush = {*edit, &field_shape};
  brush.edit.from = brush.edit.to = (SwardPoint){};
  result = apply_brush(field, &brush, out_cut_m3);
  sw_free_shape(&field_shape, &field->allocator);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_clear_edits(SwardField *field) {
  const SwardResult result = SW_VALIDATE_CALL(field, field);
  if (result) return SW_FINISH_CALL(field, result);
  sw_clear_edit_store(&field->edits, &field->allocator);
  sw_invalidate_all_edits(field->edit_clipmap);
  field->content_version++;
  return SWARD_OK;
}

SwardResult sward_save_edits(SwardField *field, void *buffer, size_t capacity, size_t *out_bytes) {
  SwardResult result = SW_VALIDATE_CALL(field, out_bytes);
  if (result) return SW_FINISH_CALL(field, result);
  *out_bytes = sw_serialize_edits(&field->edits, nullptr);
  if (buffer && capacity < *out_bytes)
    result = sw_set_error(&field->error, SWARD_ERROR_LIMIT, "capacity must be at least %lu bytes, got %lu",
                          (unsigned long)*out_bytes, (unsigned long)capacity);
  if (!result && buffer) sw_serialize_edits(&field->edits, buffer);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_load_edits(SwardField *field, const void *buffer, size_t bytes) {
  SwardResult result = SW_VALIDATE_CALL(field, buffer);
  if (result) return SW_FINISH_CALL(field, result);
  SwEditStore store = {.clock = field->edits.clock, .is_on_surface = field->edits.is_on_surface};
  result = sw_deserialize_edits(&store, buffer, bytes, &field->allocator, &field->error);
  if (result) return SW_FINISH_CALL(field, result);
  sw_clear_edit_store(&field->edits, &field->allocator);
  field->edits = store;
  sw_invalidate_all_edits(field->edit_clipmap);
  field->content_version++;
  return SWARD_OK;
}
