#include "core/visibility/tile_sample.h"

#include "core/base/vector.h"
#include "core/environment/environment.h"
#include "core/surface/placement.h"

#include <string.h>

/* `vertical` is the unit vector against gravity, and `distance_m` is measured as draw distances are. */
static SwViewBounds compute_point_view(const SwardMainCamera *camera, const SwTileSample *sample,
                                       const float vertical[3], float distance_m) {
  const float range_m = sw_max(sw_length(sample->position), 1e-4f);
  float above_ground = 0, above_horizontal = 0;
  for (int axis = 0; axis < 3; axis++) {
    const float to_eye = camera->pixel_slope > 0 ? sample->position[axis] / -range_m : camera->to_camera[axis];
    above_ground += to_eye * sample->normal[axis];
    above_horizontal += to_eye * vertical[axis];
  }
  return (SwViewBounds){range_m, sward_get_sin_view_elevation(above_ground, fabsf(above_horizontal)), distance_m,
                        distance_m};
}

static bool sample_terrain_tile(const SwTileQuery *query, const SwardViewUniforms *view, const SwardTile *tile,
                                const float uv[2], SwTileSample *out_sample) {
  const SwardLayerGrid *grid = &view->layer_grids[tile->layer_index];
  const float size_cells = (float)(SWARD_TILE_NODES << tile->level);
  float position[2], squared_distance = 0;
  for (int axis = 0; axis < 2; axis++) {
    const float first_cell = (float)(int32_t)((tile->origin[axis] << tile->level) - grid->eye_cell[axis]);
    position[axis] = (first_cell - grid->eye_fraction[axis] + uv[axis] * size_cells) *
                     query->look->layers[tile->layer_index].spacing_m;
    const float offset_m = position[axis] - query->frame->terrain_clipmap.centre[axis];
    squared_distance += offset_m * offset_m;
  }
  const float distance_m = sqrtf(squared_distance);
  const SwGroundSample ground =
      sw_sample_resident_ground(query->terrain, query->eye.x + position[0], query->eye.z + position[1], distance_m);
  if (isnan(ground.altitude_m)) return false;
  *out_sample =
      (SwTileSample){.position = {position[0], ground.altitude_m - query->frame->camera.altitude_m, position[1]},
                     .ground = {.altitude_m = ground.altitude_m,
                                .normal_y = ground.normal[1],
                                .mask = ground.mask,
                                .winter = ground.winter},
                     .tile_cell_count = size_cells * size_cells};
  memcpy(out_sample->normal, ground.normal, sizeof ground.normal);
  memcpy(out_sample->ground.splat, ground.splat, sizeof ground.splat);
  out_sample->view = compute_point_view(&query->frame->camera, out_sample, (float[]){0, 1, 0}, distance_m);
  return true;
}

static void sample_surface_tile(const SwTileQuery *query, const SwardTile *tile, const float uv[2],
                                SwTileSample *out_sample) {
  const SwardSurface *surface = query->surface;
  const SwardMainCamera *camera = &query->frame->camera;
  const uint32_t unit_count = tile->origin[1] - tile->origin[0] + 1;
  const uint32_t unit = tile->origin[0] + (uint32_t)((double)uv[0] * (unit_count - 1));
  const SwSurfaceNode root = sw_get_surface_root(surface, tile->flip_bits);
  /* The point needs no more precision than the tile has. */
  const SwSurfacePoint point =
      sw_evaluate_surface_point(surface, sw_locate_area_unit(surface, &root, unit, unit_count / 4, unit));
  *out_sample = (SwTileSample){
      .ground = {.altitude_m =
                     surface->is_radial ? sw_length(point.position) : (float)(surface->origin.y + point.position[1]),
                 .mask = point.density,
                 .winter = point.winter},
      .tile_cell_count = (float)unit_count / (float)query->look->layers[tile->layer_index].area_units_per_cell};
  memcpy(out_sample->ground.splat, point.splat, sizeof point.splat);
  sw_vec_copy(out_sample->normal, point.normal);
  for (int axis = 0; axis < 3; axis++) out_sample->ground.normal_y += point.normal[axis] * point.up[axis];
  sw_vec_subtract(out_sample->position, point.position, query->frame->surface.eye);
  float vertical[3], from_axis[3];
  sw_get_surface_vertical(surface, point.position, vertical);
  sw_vec_cross(from_axis, out_sample->position, camera->to_camera);
  out_sample->view = compute_point_view(camera, out_sample, vertical,
                                        sw_length(camera->pixel_slope > 0 ? out_sample->position : from_axis));
}

static SwardEnvironmentSample sample_noise(const SwTileQuery *query, const SwTileSample *sample) {
  const SwardFrameUniforms *frame = query->frame;
  if (!query->surface) return sw_sample_base_environment(query->noise, frame, sample->position[0], sample->position[2]);
  float from_origin[3];
  sw_vec_copy(from_origin, sample->position);
  sw_vec_add_scaled(from_origin, frame->surface.eye, 1);
  return sw_sample_triplanar_environment(query->noise, frame, from_origin, sample->normal, frame->surface.eye[0],
                                         frame->surface.eye[2]);
}

bool sw_sample_tile(const SwTileQuery *query, const SwardViewUniforms *view, const SwardTile *tile, const float uv[2],
                    SwTileSample *out_sample) {
  if (!query->surface) return sample_terrain_tile(query, view, tile, uv, out_sample);
  sample_surface_tile(query, tile, uv, out_sample);
  return true;
}

SwardEnvironmentSample sw_get_tile_sample_environment(const SwTileQuery *query, const SwTileSample *sample) {
  const float *position = sample->position;
  SwardEnvironmentSample environment = sample_noise(query, sample);
  environment.altitude_m = sample->ground.altitude_m;
  environment.normal_y = sample->ground.normal_y;
  environment.mask = sample->ground.mask;
  environment.winter = sw_max(environment.winter, sample->ground.winter);
  const SwardPoint point = {query->eye.x + position[0], query->eye.y + position[1], query->eye.z + position[2]};
  environment.edits = sw_sample_edits_at(query->edits, point).values;
  if (query->exclusions->count &&
      sw_get_exclusion_distance(query->exclusions, point, query->surface, SW_EDIT_STEP_M) < 0)
    environment.edits.removed = 1;
  return environment;
}
