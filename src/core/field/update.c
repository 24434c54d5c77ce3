/* Advances a field to a new frame, and applies its settings. */
#include "core/atlas/builder.h"
#include "core/base/allocator.h"
#include "core/base/validation.h"
#include "core/field/holes.h"
#include "core/field/query_scene.h"
#include "core/field/sparse_map_update.h"
#include "core/layer/relief.h"
#include "core/layer/turf.h"
#include "core/scene/coordinate_space.h"
#include "core/scene/lighting.h"
#include "core/terrain/sampler.h"

static constexpr double MAX_TIME_S = 1e15;

/* An orthographic camera's ray is intersected with the terrain by this many fixed-point iterations, if the sine of its
 * downward pitch exceeds the minimum. */
static constexpr int CENTRE_ITERATIONS = 4;
static constexpr float MIN_SIN_CENTRE_PITCH = 0.05f;

/* The longest update writes every patch and repeated row of four terrain maps and the edit pages; the repeated columns
 * of two maps and those pages; each layer's mips and three buffers; the noise and the clouds; the sparse map; four more
 * buffers; and a surface. */
static_assert((4 * SW_MAX_LEVELS + SW_EDIT_PAGE_COUNT * SWARD_EDIT_LEVELS) * (SW_LEVEL_SLOTS + SW_LEVEL_PATCHES) +
                      (2 * SW_MAX_LEVELS + SW_EDIT_PAGE_COUNT * SWARD_EDIT_LEVELS) * (SW_LEVEL_PATCHES + 1) +
                      SWARD_MAX_LAYERS * (SW_MAX_CELL_MIPS + 3) + 2 * SW_NOISE_MIPS + SW_SPARSE_MAX_UPLOADS + 4 +
                      SW_MAX_SURFACE_COMMANDS <=
                  SW_MAX_COMMANDS,
              "SW_MAX_COMMANDS must cover the longest update");

/* Describes and uploads the resources that do not depend on the settings. */
static void create_constant_resources(SwardField *field) {
  SwCommandRecorder *commands = &field->commands;
  sw_upload_noise_texture(&field->noise, &field->clouds, commands);
  sw_ensure_resource(commands, SW_RESOURCE_REPEAT_SAMPLER, (SwardResource){.kind = SWARD_RESOURCE_REPEAT_SAMPLER});
  sw_ensure_resource(commands, SW_RESOURCE_CLAMP_SAMPLER, (SwardResource){.kind = SWARD_RESOURCE_CLAMP_SAMPLER});
  sw_ensure_resource(commands, SW_RESOURCE_SHADOW_SAMPLER, (SwardResource){.kind = SWARD_RESOURCE_SHADOW_SAMPLER});
  sw_ensure_resource(commands, SW_RESOURCE_SHADOW_MAPS, (SwardResource){.kind = SWARD_RESOURCE_SHADOW_MAPS});
  sw_ensure_resource(
      commands, SW_RESOURCE_HORIZON_MAP,
      (SwardResource){
          .kind = SWARD_RESOURCE_R32_UINT, .width = SWARD_HORIZON_STEPS, .height = SWARD_HORIZON_RAYS, .mips = 1});
  if (commands->backend.has_compute)
    sw_ensure_resource(
        commands, SW_RESOURCE_DRAW_ARGUMENTS,
        (SwardResource){.kind = SWARD_RESOURCE_INDIRECT,
                        .width = SWARD_MAX_VIEWS * SWARD_MAX_LAYERS * SWARD_LOD_COUNT * SW_DRAW_ARGUMENT_BYTES});
  sw_ensure_resource(commands, SW_RESOURCE_BLADE_INDICES,
                     (SwardResource){.kind = SWARD_RESOURCE_INDICES, .width = sizeof field->blade_indices.indices});
  sw_record_buffer_write(commands, SW_RESOURCE_BLADE_INDICES, field->blade_indices.indices,
                         sizeof field->blade_indices.indices);
}

/* Allocates the table if the look has props on a surface, and marks it as outdated. Returns false if that fails. */
static bool ensure_footprint_table(SwardField *field) {
  const SwSettings *settings = &field->settings;
  for (uint32_t i = 0; i < settings->look.layer_count && settings->surface && !field->footprint_table; i++) {
    if (settings->look.layers[i].form.index != SWARD_FORM_PROPS) continue;
    field->footprint_table = sw_allocate(&field->allocator, sizeof(SwFootprintTable));
    if (!field->footprint_table) return false;
  }
  if (field->footprint_table) field->footprint_table->is_up_to_date = false;
  return true;
}

/* Allocates what the changed settings need. This is the only step of an update that can fail. */
static SwardResult allocate_pending_resources(SwardField *field) {
  SwSettings *settings = &field->settings;
  if (!sw_recover_sparse_map(&field->sparse_map, &field->allocator))
    return sw_set_error(&field->error, SWARD_ERROR_MEMORY, "out of memory for trampling and exclusions");
  if (field->has_backend && !sw_ensure_edit_clipmap(&field->edit_clipmap, &field->edits, &field->allocator))
    return sw_set_error(&field->error, SWARD_ERROR_MEMORY, "out of memory for the edit clipmap");
  if (!settings->is_look_dirty) return SWARD_OK;
  const SwardResult result =
      sw_create_missing_assets(&field->assets, &settings->look, &field->allocator, &field->error);
  if (result) return result;
  if (!ensure_footprint_table(field))
    return sw_set_error(&field->error, SWARD_ERROR_MEMORY, "out of memory for the footprints of props");
  float draw_distance_m = 0;
  for (uint32_t i = 0; i < settings->look.layer_count; i++)
    draw_distance_m =
        sw_max(draw_distance_m, sw_get_layer_draw_distance(&settings->look.layers[i], settings->reference_distance_m));
  const SwClipmapRequirements requirements = {.new_terrain = settings->is_terrain_dirty ? &settings->terrain : nullptr,
                                              .draw_distance_m = field->has_backend ? draw_distance_m : 0,
                                              .is_unused = settings->surface != nullptr,
                                              .has_turf = field->has_backend && settings->look.turf_amount > 0 &&
                                                          draw_distance_m > 0};
  if (sw_resize_terrain_clipmap(&field->terrain, &field->allocator, requirements))
    return sw_set_error(&field->error, SWARD_ERROR_MEMORY, "out of memory for the terrain clipmap");
  if (settings->is_terrain_dirty || field->frame.index == 0) sw_upload_surface(settings->surface, &field->commands);
  settings->is_terrain_dirty = false;
  field->frame.surface = settings->surface;
  field->frame.draw_distance_m = draw_distance_m;
  return SWARD_OK;
}

static void compile_look(SwardField *field) {
  const SwSettings *settings = &field->settings;
  const SwLookInputs inputs = sw_get_look_inputs(field);
  field->content_version++;
  sw_compile_look(&inputs, &field->look);
  sw_copy_markings(&settings->markings, field->look.turf_layers);
  sw_upload_compiled_look(&field->look, &field->commands);
  sw_upload_assets(&field->assets, &settings->look, settings->reference_distance_m > 0, &field->commands);
  field->frame.uniforms.season = field->look.season;
  field->frame.uniforms.turf = field->look.turf;
  field->frame.uniforms.trample = field->look.trample;
}

/* Returns the eye or, for an orthographic main camera that looks down, the ground on its axis. */
static SwardPoint find_clipmap_centre(const SwFrameState *frame, const SwardTerrain *terrain) {
  const float *forward = frame->main_frustum.forward;
  SwardPoint centre = frame->eye;
  if (!sw_is_orthographic(&frame->main_frustum) || forward[1] >= -MIN_SIN_CENTRE_PITCH) return centre;
  for (int iteration = 0; iteration < CENTRE_ITERATIONS; iteration++) {
    float height_m, mask, colour[3], splat[4], winter;
    const SwardPatch patch = {.x_m = centre.x,
                              .z_m = centre.z,
                              .step_x_m = 1,
                              .step_z_m = 1,
                              .height_m = &height_m,
                              .mask = &mask,
                              .colour = colour,
                              .splat = splat,
                              .winter = &winter,
                              .size = 1};
    if (!sward_terrain_sample(terrain, &patch) || !sw_is_height_valid(height_m)) height_m = 0;
    const double distance_m = (height_m - frame->eye.y) / forward[1];
    centre = (SwardPoint){frame->eye.x + forward[0] * distance_m, 0, frame->eye.z + forward[2] * distance_m};
  }
  return centre;
}

/* Advances the wind, the clouds and the edit clipmap, and uploads the frame's uniforms. */
static void update_frame_uniforms(SwardField *field) {
  const SwParams *look = &field->settings.look;
  SwFrameState *frame = &field->frame;
  SwardFrameUniforms *uniforms = &frame->uniforms;
  SwCommandRecorder *commands = &field->commands;
  const SwardPoint eye = frame->eye;
  const SwFrustum *frustum = &frame->main_frustum;
  uniforms->camera = (SwardMainCamera){.to_camera = {-frustum->forward[0], -frustum->forward[1], -frustum->forward[2]},
                                       .altitude_m = (float)eye.y,
                                       .pixel_m = frustum->pixel_m,
                                       .pixel_slope = frustum->pixel_slope};
  uniforms->noise = sw_compute_noise_uniforms(look, field->look.detail_noise_size_m, eye);
  uniforms->relief = sw_compute_relief_uniforms(&field->look, &field->settings.light, eye);
  uniforms->wind = sw_advance_wind(&field->wind, look, eye, frame->seconds);
  uniforms->clouds = sw_advance_clouds(&field->clouds, look, &uniforms->wind.current, eye, frame->seconds);
  sw_upload_cloud_map(&field->clouds, commands);
  uniforms->terrain_clipmap = sw_compute_terrain_uniforms(&field->terrain, eye);
  if (field->has_backend)
    uniforms->edit_clipmap =
        sw_update_edit_clipmap(field->edit_clipmap, &field->edits, field->terrain.grid.centre_m, eye, commands);
  uniforms->patterns = sw_get_field_patterns(field, &field->local_wind);
  uniforms->sparse_map = sw_update_sparse_map(field);
  uniforms->surface = sw_compute_surface_uniforms(frame->surface, eye);
  if (frame->surface && field->footprint_table && field->has_backend)
    sw_update_footprint_table(field->footprint_table, frame->surface, &field->look, uniforms, commands);
  float *matrix = uniforms->host_from_field;
  sw_get_host_from_field(&field->settings.space, matrix);
  uniforms->has_host_transform = matrix[0] != 1 || matrix[5] != 1 || matrix[10] != 1 || matrix[15] != 1;
  const SwTurfBakeInputs bake_inputs = {.look = &field->look,
                                        .terrain_grid = &field->terrain.grid,
                                        .main_frustum = frustum,
                                        .eye = eye,
                                        .is_enabled = !frame->surface && !field->is_turf_bake_disabled};
  frame->turf_bake_level_count = sw_prepare_turf_bake(&bake_inputs, &uniforms->turf_bake, commands);
  sw_record_uniform_write(commands, SW_RESOURCE_FRAME_UNIFORMS, uniforms, sizeof *uniforms);
}

/* Computes the data that every view of the frame copies into its uniforms. */
static void update_shared_view_data(SwFrameState *frame, const SwSettings *settings, const SwardBackendDesc *backend) {
  frame->light = sw_compute_light_uniforms(&settings->light, frame->eye, settings->has_shadow_maps, backend);
  frame->exclusion_box_count = settings->hole_count;
  for (uint32_t i = 0; i < settings->hole_count; i++)
    frame->exclusion_boxes[i] = sw_compute_hole_box(&settings->holes[i], frame->surface, frame->eye);
}

/* `main_camera` is valid and in field space, and allocate_pending_resources() has succeeded. */
static void advance_frame(SwardField *field, const SwardCamera *main_camera, double seconds) {
  SwSettings *settings = &field->settings;
  SwFrameState *frame = &field->frame;
  sw_advance_edits(&field->edits, seconds, &field->allocator);
  sw_free_pending_scene(field);
  frame->seconds = seconds;
  frame->are_frame_passes_recorded = false;
  if (frame->index++ == 0) create_constant_resources(field);
  if (settings->is_look_dirty) compile_look(field);
  if (settings->are_shadow_maps_dirty)
    sw_recreate_resource(&field->commands, SW_RESOURCE_SHADOW_MAPS,
                         (SwardResource){.kind = SWARD_RESOURCE_SHADOW_MAPS});
  settings->is_look_dirty = settings->are_shadow_maps_dirty = false;
  frame->eye = main_camera->position;
  frame->main_frustum = sw_compute_frustum(main_camera, frame->eye);
  field->is_in_terrain_callback = true;
  const SwardPoint centre = find_clipmap_centre(frame, &field->terrain.terrain);
  const uint32_t loaded_patch_count =
      field->has_backend ? sw_update_terrain_clipmap(&field->terrain, centre, &field->commands) : 0;
  field->is_in_terrain_callback = false;
  field->stats = (SwardStats){.patches_baked = loaded_patch_count, .kept_share = 1};
  update_frame_uniforms(field);
  update_shared_view_data(frame, settings, &field->commands.backend);
}

SwardResult sward_record_update(SwardField *field, const SwardFrame *frame, SwardCommandList *out_commands) {
  SwardResult result = SW_VALIDATE_CALL(field, frame);
  if (!result) result = SW_VALIDATE_CALL(field, out_commands);
  if (result) return SW_FINISH_CALL(field, result);
  const SwardCamera main_camera = sw_transform_camera_to_field(&field->settings.space, &frame->eye);
  result = sw_validate_camera(&main_camera, "frame.eye", &field->error);
  if (!result) result = sw_validate_range(frame->seconds, -MAX_TIME_S, MAX_TIME_S, "frame.seconds", &field->error);
  if (!result && !field->has_backend) result = sw_set_error(&field->error, SWARD_ERROR_ORDER, "field has no backend");
  if (!result) result = allocate_pending_resources(field);
  if (result) return SW_FINISH_CALL(field, result);
  advance_frame(field, &main_camera, frame->seconds);
  *out_commands = sw_take_commands(&field->commands);
  return SWARD_OK;
}

SwardResult sward_update(SwardField *field, const SwardFrame *frame) {
  SwardResult result = SW_VALIDATE_CALL(field, frame);
  if (result) return SW_FINISH_CALL(field, result);
  /* Nothing is drawn, so any valid projection serves. */
  const SwardCamera main_camera = {.position = sward_to_field(&field->settings.space, frame->eye.position),
                                   .view_from_world = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                                   .clip_from_view = {[0] = 1, [5] = 1, [11] = -1, [14] = 0.1f},
                                   .height_px = 1};
  result = sw_validate_point(main_camera.position, "frame.eye.position", &field->error);
  if (!result) result = sw_validate_range(frame->seconds, -MAX_TIME_S, MAX_TIME_S, "frame.seconds", &field->error);
  if (!result && field->has_backend)
    result = sw_set_error(&field->error, SWARD_ERROR_ORDER, "field has a backend; call the backend's update instead");
  if (!result) result = allocate_pending_resources(field);
  if (result) return SW_FINISH_CALL(field, result);
  advance_frame(field, &main_camera, frame->seconds);
  (void)sw_take_commands(&field->commands);
  return SWARD_OK;
}
