/* Views: records the passes that generate each camera's instances. */
#include "core/base/validation.h"
#include "core/field/view_uniforms.h"
#include "core/gpu/passes.h"
#include "core/layer/turf.h"
#include "core/scene/coordinate_space.h"

#include <string.h>

static constexpr uint32_t MAX_CAMERAS = 16;

/* Capacities are multiples of this. */
static constexpr uint32_t INSTANCE_GRANULARITY = 2048;

/* A view whose planes differ from the main camera's by less than this in total is the main view. It allows for jitter.
 */
static constexpr float MAIN_VIEW_TOLERANCE = 0.1f;

SwardResult sward_open_view(SwardField *field, SwardViewKind kind, bool has_motion, uint32_t *out_view) {
  SwardResult result = SW_VALIDATE_CALL(field, out_view);
  if (!result) result = sw_validate_range((uint32_t)kind, 0, SWARD_VIEW_SHADOW, "kind", &field->error);
  if (result) return SW_FINISH_CALL(field, result);
  for (uint32_t i = 0; i < SWARD_MAX_VIEWS; i++) {
    if (field->views[i].is_open) continue;
    field->views[i] = (SwView){.is_open = true, .kind = kind, .has_motion = has_motion};
    *out_view = i;
    return SWARD_OK;
  }
  return SW_FINISH_CALL(
      field, sw_set_error(&field->error, SWARD_ERROR_LIMIT, "a field has at most %d views", SWARD_MAX_VIEWS));
}

void sward_close_view(SwardField *field, uint32_t view) {
  if (!field || view >= SWARD_MAX_VIEWS) return;
  field->views[view] = (SwView){};
  sw_ensure_resource(&field->commands, SW_RESOURCE_VIEW_UNIFORMS + view, (SwardResource){});
  sw_ensure_resource(&field->commands, SW_RESOURCE_TILES + view, (SwardResource){});
  sw_ensure_resource(&field->commands, SW_RESOURCE_INSTANCES + view, (SwardResource){});
}

static SwardResult validate_view_index(SwardField *field, uint32_t view_index) {
  if (view_index < SWARD_MAX_VIEWS && field->views[view_index].is_open) return SWARD_OK;
  return sw_set_error(&field->error, SWARD_ERROR_ORDER, "view %u is not open", view_index);
}

static uint32_t get_tile_count(const SwView *view) {
  const SwardLayerRange *last_range = &view->uniforms.layer_ranges[SWARD_MAX_LAYERS - 1];
  return last_range->first_tile + last_range->tile_count;
}

static uint32_t get_max_instance_count(const SwView *view) {
  const SwardLayerRange *last_range = &view->uniforms.layer_ranges[SWARD_MAX_LAYERS - 1];
  return last_range->first_instance + last_range->instance_capacity;
}

/* Grows the instance texture to the view's need plus 12.5 %, clamped to the limit for the budget. It never shrinks
 * unless the budget does. */
static void reserve_instance_texture(SwardField *field, uint32_t view_index) {
  SwView *view = &field->views[view_index];
  const uint32_t instance_count = get_max_instance_count(view),
                 budget = sw_round_up(sw_get_max_instance_capacity(&field->look), INSTANCE_GRANULARITY);
  if (instance_count > view->instance_capacity || view->instance_capacity == 0)
    view->instance_capacity = sw_round_up(instance_count + instance_count / 8 + 1, INSTANCE_GRANULARITY);
  if (view->instance_capacity > budget) view->instance_capacity = budget;
  /* One header row, the instances, and then one texel of motion data for each instance if needed. */
  const uint32_t row_count = 1 + sw_count_instance_rows(view->instance_capacity);
  const bool has_motion_data = view->has_motion || field->frame.surface;
  view->uniforms.header.motion_row = has_motion_data ? row_count : 0;
  sw_ensure_resource(&field->commands, SW_RESOURCE_INSTANCES + view_index,
                     (SwardResource){.kind = SWARD_RESOURCE_RGBA32_UINT,
                                     .width = SWARD_DATA_TEXTURE_WIDTH,
                                     .height = row_count + (has_motion_data ? row_count / 2 : 0),
                                     .mips = 1});
}

static bool is_main_view(const SwFrameState *frame, const SwFrustum *frusta, uint32_t frustum_count) {
  float difference = 0;
  for (int i = 0; i < 16; i++)
    difference += fabsf(frusta->planes[i / 4][i % 4] - frame->main_frustum.planes[i / 4][i % 4]);
  return frustum_count == 1 && difference < MAIN_VIEW_TOLERANCE;
}

static SwTileQuery make_tile_query(const SwardField *field, SwardViewKind kind, const SwFrustum *frusta,
                                   uint32_t frustum_count) {
  const SwFrameState *frame = &field->frame;
  SwTileQuery query = {.frame = &frame->uniforms,
                       .look = &field->look,
                       .terrain = &field->terrain,
                       .surface = frame->surface,
                       .edits = &field->edits,
                       .exclusions = &field->exclusions,
                       .noise = &field->noise,
                       .eye = frame->eye,
                       .frusta = frusta,
                       .frustum_count = frustum_count};
  if (kind != SWARD_VIEW_SHADOW) return query;
  /* The texel's size at the eye. */
  query.shadow_texel_m = sw_max(frusta->pixel_m + sw_length(frusta->position) * frusta->pixel_slope, 1e-4f);
  /* Shadows outside the main camera's frustum matter only while other cameras are drawn. */
  const bool has_secondary_view =
      field->secondary_view_frame_index > 0 && field->secondary_view_frame_index + 1 >= frame->index;
  if (!has_secondary_view) query.receiver_frustum = &frame->main_frustum;
  return query;
}

/* Records the turf bake with the first view of the frame, because it uses a view's bind group. */
static void record_frame_passes(SwardField *field, uint32_t view_index) {
  SwFrameState *frame = &field->frame;
  frame->are_frame_passes_recorded = true;
  sw_record_turf_bake(&frame->uniforms.turf_bake, frame->turf_bake_level_count, view_index, &field->commands);
}

/* Without compute, bounds the view's draws and returns the ticket for reading its counts back. */
static uint32_t bound_draws(SwardField *field, SwView *view, const SwTileQuery *query) {
  if (++field->last_read_ticket == 0) field->last_read_ticket = 1;
  const SwDrawSnapshot snapshot = {.ticket = field->last_read_ticket,
                                   .content_version = field->content_version,
                                   .seconds = field->frame.seconds,
                                   .eye = field->frame.eye,
                                   .view_frustum = query->frusta[0],
                                   .main_frustum = field->frame.main_frustum,
                                   .estimates = *query->out_lod_bounds};
  sw_update_draw_bounds(&view->draw_bounds, &field->look, &snapshot, &view->uniforms);
  return snapshot.ticket;
}

static void record_view_passes(SwardField *field, uint32_t view_index, const SwTileQuery *query) {
  SwCommandRecorder *commands = &field->commands;
  SwView *view = &field->views[view_index];
  const uint32_t read_ticket = query->out_lod_bounds ? bound_draws(field, view, query) : 0;
  sw_record_uniform_write(commands, SW_RESOURCE_VIEW_UNIFORMS + view_index, &view->uniforms, sizeof view->uniforms);
  if (!field->frame.are_frame_passes_recorded) record_frame_passes(field, view_index);
  const SwViewPasses passes = {.view_index = view_index,
                               .uniforms = &view->uniforms,
                               .tiles = field->tiles,
                               .tile_count = get_tile_count(view),
                               .instance_count = get_max_instance_count(view),
                               .instance_capacity = view->instance_capacity};
  if (commands->backend.has_compute) {
    sw_record_compute_passes(commands, &passes);
    return;
  }
  sw_record_raster_passes(commands, &passes);
  const SwTextureRegion draw_ranges = {.width = SWARD_MAX_LAYERS * SWARD_LOD_COUNT, .height = 1};
  if (passes.tile_count) sw_record_read(commands, SW_RESOURCE_INSTANCES + view_index, draw_ranges, read_ticket);
}

static SwardResult validate_view_order(SwardField *field) {
  if (field->frame.index == 0)
    return sw_set_error(&field->error, SWARD_ERROR_ORDER, "update the field before preparing a view");
  /* The host may have freed the surface that it replaced. */
  if (field->frame.surface && field->settings.is_terrain_dirty)
    return sw_set_error(&field->error, SWARD_ERROR_ORDER, "update the field after replacing its surface");
  return SWARD_OK;
}

static SwardResult prepare_view(SwardField *field, uint32_t view_index, const SwardCamera *cameras,
                                uint32_t camera_count) {
  if (camera_count < 1 || camera_count > MAX_CAMERAS)
    return sw_set_error(&field->error, SWARD_ERROR_LIMIT, "count must be 1 to %u cameras, got %u", MAX_CAMERAS,
                        camera_count);
  const SwFrameState *frame = &field->frame;
  SwFrustum frusta[MAX_CAMERAS];
  SwardCamera field_cameras[MAX_CAMERAS];
  for (uint32_t i = 0; i < camera_count; i++) {
    field_cameras[i] = sw_transform_camera_to_field(&field->settings.space, &cameras[i]);
    const SwardResult result = sw_validate_camera(&field_cameras[i], "camera", &field->error);
    if (result) return result;
    frusta[i] = sw_compute_frustum(&field_cameras[i], frame->eye);
  }
  SwView *view = &field->views[view_index];
  if (view->kind == SWARD_VIEW_COLOUR && !is_main_view(frame, frusta, camera_count))
    field->secondary_view_frame_index = frame->index;
  SwTileQuery query = make_tile_query(field, view->kind, frusta, camera_count);
  SwLodCounts lod_bounds;
  if (!field->commands.backend.has_compute) query.out_lod_bounds = &lod_bounds;
  sw_compute_view_uniforms(frame, &query, &field_cameras[0], view_index, view);
  sw_select_tiles(&query, field->tiles, &view->uniforms);
  reserve_instance_texture(field, view_index);
  view->prepared_frame_index = frame->index;
  field->stats.tiles += get_tile_count(view);
  field->stats.kept_share = sw_min(field->stats.kept_share, view->uniforms.budget_fraction);
  record_view_passes(field, view_index, &query);
  return SWARD_OK;
}

SwardResult sward_record_view(SwardField *field, uint32_t view, const SwardCamera *cameras, uint32_t count,
                              SwardCommandList *out_commands) {
  SwardResult result = SW_VALIDATE_CALL(field, cameras);
  if (!result) result = SW_VALIDATE_CALL(field, out_commands);
  if (!result) result = validate_view_index(field, view);
  if (!result) result = validate_view_order(field);
  if (!result) result = prepare_view(field, view, cameras, count);
  if (!result) *out_commands = sw_take_commands(&field->commands);
  return SW_FINISH_CALL(field, result);
}

bool sward_is_view_prepared(const SwardField *field, uint32_t view) {
  return field && view < SWARD_MAX_VIEWS && field->frame.index > 0 &&
         field->views[view].prepared_frame_index == field->frame.index;
}

void sward_complete_read(SwardField *field, uint32_t ticket, const void *texels, size_t bytes) {
  SwardDrawRange ranges[SWARD_MAX_LAYERS * SWARD_LOD_COUNT];
  if (!field || !texels || ticket == 0 || bytes != sizeof ranges) return;
  memcpy(ranges, texels, sizeof ranges);
  for (uint32_t i = 0; i < SWARD_MAX_VIEWS; i++) sw_set_measured_counts(&field->views[i].draw_bounds, ticket, ranges);
}

SwardResult sward_describe_readback(SwardField *field, uint32_t view, bool with_plants, uint32_t *out_resource,
                                    uint32_t *out_row_count) {
  SwardResult result = SW_VALIDATE_CALL(field, out_resource);
  if (!result) result = SW_VALIDATE_CALL(field, out_row_count);
  if (!result) result = validate_view_index(field, view);
  if (!result && !sward_is_view_prepared(field, view))
    result = sw_set_error(&field->error, SWARD_ERROR_ORDER, "prepare view %u before reading it back", view);
  if (result) return SW_FINISH_CALL(field, result);
  *out_resource = SW_RESOURCE_INSTANCES + view;
  *out_row_count = 1 + (with_plants ? sw_count_instance_rows(get_max_instance_count(&field->views[view])) : 0);
  /* On a surface, the up vectors are in the motion data at the end of the texture. */
  if (with_plants && field->frame.surface) *out_row_count = field->commands.resources[*out_resource].height;
  return SWARD_OK;
}
