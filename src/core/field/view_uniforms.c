#include "core/field/view_uniforms.h"

#include <string.h>

/* The horizon map is built from the eye, so it is valid for a camera within this distance of the eye. */
static constexpr float MAX_HORIZON_OFFSET_M = 0.05f;

/* Horizon culling does not pay for itself at a shorter draw distance. */
static constexpr float MIN_HORIZON_DRAW_DISTANCE_M = 30;

static bool can_use_horizon_culling(const SwFrameState *frame, const SwTileQuery *query) {
  const SwFrustum *frustum = query->frusta;
  const float eye_offset_m = fabsf(frustum->position[0]) + fabsf(frustum->position[1]) + fabsf(frustum->position[2]);
  return query->frustum_count == 1 && query->shadow_texel_m == 0 && !sw_is_orthographic(frustum) &&
         !sw_is_orthographic(&frame->main_frustum) && eye_offset_m < MAX_HORIZON_OFFSET_M &&
         query->terrain->terrain.occludes && frame->draw_distance_m > MIN_HORIZON_DRAW_DISTANCE_M;
}

static void set_layer_uniforms(const SwCompiledLook *look, SwardPoint eye, SwardViewUniforms *uniforms) {
  const double eye_m[2] = {eye.x, eye.z};
  for (uint32_t i = 0; i < look->layer_count; i++) {
    const SwardLayer *layer = &look->layers[i];
    if (layer->exclusion_radius > 0 && layer->params.lod.draw_distance_m >= SW_MIN_DRAW_DISTANCE_M)
      uniforms->footprint_layer_mask |= 1u << i;
    for (int axis = 0; axis < 2; axis++) {
      const double cell = eye_m[axis] / layer->spacing_m;
      uniforms->layer_grids[i].eye_cell[axis] = (uint32_t)(int64_t)floor(cell) + SW_CELL_BIAS;
      uniforms->layer_grids[i].eye_fraction[axis] = (float)(cell - floor(cell));
    }
  }
}

/* The previous frame's matrix gets this frame's jitter, so that the two differ only by motion. */
static void set_motion_uniforms(const SwFrameState *frame, const SwardCamera *camera, SwView *view) {
  if (view->prepared_frame_index != frame->index) {
    const bool has_previous_frame = view->prepared_frame_index && view->prepared_frame_index + 1 == frame->index;
    view->previous_camera = has_previous_frame ? view->camera : *camera;
  }
  view->camera = *camera;
  float *matrix = view->uniforms.previous_clip_from_eye;
  memcpy(matrix, sw_compute_frustum(&view->previous_camera, frame->eye).clip_from_eye,
         sizeof view->uniforms.previous_clip_from_eye);
  for (size_t column = 0; column < 4; column++) {
    for (size_t row = 0; row < 2; row++)
      matrix[column * 4 + row] += (camera->jitter[row] - view->previous_camera.jitter[row]) * matrix[column * 4 + 3];
  }
}

void sw_compute_view_uniforms(const SwFrameState *frame, const SwTileQuery *query, const SwardCamera *camera,
                              uint32_t view_index, SwView *view) {
  const SwFrustum *frustum = query->frusta;
  SwardViewUniforms *uniforms = &view->uniforms;
  *uniforms = (SwardViewUniforms){
      .is_orthographic = sw_is_orthographic(frustum),
      .shadow_texel_m = query->shadow_texel_m,
      .first_draw = view_index * SWARD_MAX_LAYERS * SWARD_LOD_COUNT,
      .exclusion_box_count = frame->exclusion_box_count,
      .header = {.layer_count = query->look->layer_count, .is_on_surface = frame->surface != nullptr},
      .light = frame->light};
  memcpy(uniforms->clip_from_eye, frustum->clip_from_eye, sizeof frustum->clip_from_eye);
  memcpy(uniforms->host_from_field, frame->uniforms.host_from_field, sizeof uniforms->host_from_field);
  memcpy(uniforms->camera_position, frustum->position, sizeof frustum->position);
  memcpy(uniforms->forward, frustum->forward, sizeof frustum->forward);
  memcpy(uniforms->exclusion_boxes, frame->exclusion_boxes, sizeof frame->exclusion_boxes);
  memcpy(uniforms->header.eye_bits, &frame->eye, sizeof frame->eye);
  /* With several cameras the planes stay zero, so only tiles are culled. */
  if (query->frustum_count == 1) memcpy(uniforms->planes, frustum->planes, sizeof frustum->planes);
  if (query->receiver_frustum)
    memcpy((char *)uniforms->planes + sizeof frustum->planes, query->receiver_frustum->planes, sizeof frustum->planes);
  if (can_use_horizon_culling(frame, query))
    uniforms->horizon_steps_per_octave =
        (SWARD_HORIZON_STEPS - 1) / log2f(frame->draw_distance_m / SWARD_HORIZON_MIN_DISTANCE_M);
  set_layer_uniforms(query->look, frame->eye, uniforms);
  set_motion_uniforms(frame, camera, view);
}
