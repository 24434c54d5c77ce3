/* The public setters. Each validates its arguments, and stores them for the next update. */
#include "core/base/allocator.h"
#include "core/base/validation.h"
#include "core/field/query_scene.h"
#include "core/look/look.h"
#include "core/scene/coordinate_space.h"
#include "core/scene/lighting.h"
#include "core/terrain/sampler.h"

#include <float.h>
#include <string.h>

static constexpr float MAX_REFERENCE_DISTANCE_M = 2000;

static SwardResult store_look(SwardField *field, const SwParams *look) {
  const SwardResult result = sw_create_missing_assets(&field->assets, look, &field->allocator, &field->error);
  if (!result) {
    sw_free_pending_scene(field);
    field->settings.look = *look;
    field->settings.is_look_dirty = true;
  }
  sw_free_unused_assets(&field->assets, &field->settings.look, &field->allocator);
  return result;
}

SwardResult sward_set_look(SwardField *field, const SwardLook *look) {
  SwardResult result = SW_VALIDATE_CALL(field, look);
  if (!result) result = store_look(field, &look->params);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_set_preset(SwardField *field, const char *name) {
  SwardResult result = SW_VALIDATE_CALL(field, name);
  if (result) return SW_FINISH_CALL(field, result);
  SwParams *look = sw_allocate(&field->allocator, sizeof *look);
  if (!look)
    return SW_FINISH_CALL(field, sw_set_error(&field->error, SWARD_ERROR_MEMORY, "out of memory for the look"));
  result = sw_load_preset(look, name, &field->error);
  if (!result) result = store_look(field, look);
  sw_release(&field->allocator, look);
  return SW_FINISH_CALL(field, result);
}

static SwardResult register_asset(SwardField *field, const char *name, SwAsset asset) {
  SwardResult result = SW_VALIDATE_CALL(field, name);
  if (!result) result = sw_register_asset(&field->assets, name, asset, &field->allocator, &field->error);
  if (result) return result;
  sw_free_pending_scene(field);
  field->settings.is_look_dirty = true;
  return SWARD_OK;
}

SwardResult sward_set_atlas(SwardField *field, const char *name, const SwardAtlas *atlas) {
  SwardResult result = SW_VALIDATE_CALL(field, atlas);
  if (!result) result = register_asset(field, name, (SwAsset){.atlas = atlas});
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_set_mesh(SwardField *field, const char *name, const SwardMesh *mesh) {
  SwardResult result = SW_VALIDATE_CALL(field, mesh);
  if (!result) result = register_asset(field, name, (SwAsset){.mesh = mesh});
  return SW_FINISH_CALL(field, result);
}

static SwardResult unregister_asset(SwardField *field, const char *name, bool is_mesh) {
  SwardResult result = SW_VALIDATE_CALL(field, name);
  if (!result)
    result =
        sw_unregister_asset(&field->assets, name, is_mesh, &field->settings.look, &field->allocator, &field->error);
  if (result) return result;
  sw_free_pending_scene(field);
  field->settings.is_look_dirty = true;
  return SWARD_OK;
}

SwardResult sward_remove_atlas(SwardField *field, const char *name) {
  return SW_FINISH_CALL(field, unregister_asset(field, name, false));
}

SwardResult sward_remove_mesh(SwardField *field, const char *name) {
  return SW_FINISH_CALL(field, unregister_asset(field, name, true));
}

static void store_ground(SwardField *field, const SwardTerrain *terrain, const SwardSurface *surface) {
  SwSettings *settings = &field->settings;
  sw_free_pending_scene(field);
  settings->terrain = *terrain;
  settings->surface = surface;
  field->edits.is_on_surface = surface != nullptr;
  settings->is_terrain_dirty = settings->is_look_dirty = true;
}

SwardResult sward_set_terrain(SwardField *field, const SwardTerrain *terrain) {
  SwardResult result = SW_VALIDATE_CALL(field, terrain);
  if (!result) result = sw_validate_terrain(terrain, &field->error);
  if (!result) store_ground(field, terrain, nullptr);
  return SW_FINISH_CALL(field, result);
}

static bool report_no_data(void *, const SwardPatch *) { return false; }

/* Returns the terrain of a field on `surface`. It has no ground, and only declares the surface's maps. */
static SwardTerrain make_placeholder_terrain(const SwardSurface *surface) {
  SwardTerrain terrain = sward_terrain_default();
  terrain.sample = report_no_data;
  terrain.maps = surface->map_flags;
  terrain.occludes = false;
  return terrain;
}

SwardResult sward_set_surface(SwardField *field, const SwardSurface *surface) {
  const SwardResult result = SW_VALIDATE_CALL(field, surface);
  if (result) return SW_FINISH_CALL(field, result);
  const SwardTerrain placeholder = make_placeholder_terrain(surface);
  store_ground(field, &placeholder, surface);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_set_space(SwardField *field, const SwardSpace *space) {
  SwardResult result = SW_VALIDATE_CALL(field, space);
  if (!result) result = sw_validate_space(space, &field->error);
  if (!result) field->settings.space = *space;
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_refresh_terrain(SwardField *field, SwardRect area) {
  SwardResult result = SW_VALIDATE_CALL(field, field);
  if (!result) result = sw_validate_rect(area, "area", &field->error);
  if (result) return SW_FINISH_CALL(field, result);
  sw_invalidate_terrain_area(&field->terrain, area);
  field->content_version++;
  return SWARD_OK;
}

/* Stores a value that the compiled look depends on. */
static void store_look_setting(SwSettings *settings, float *setting, float value) {
  settings->is_look_dirty |= *setting != value;
  *setting = value;
}

SwardResult sward_set_quality(SwardField *field, float quality) {
  SwardResult result = SW_VALIDATE_CALL(field, field);
  if (!result) result = sw_validate_range(quality, 0, SWARD_QUALITY_ULTRA, "quality", &field->error);
  if (!result) store_look_setting(&field->settings, &field->settings.quality, quality);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_set_reference(SwardField *field, float reach_m) {
  SwardResult result = SW_VALIDATE_CALL(field, field);
  if (!result) result = sw_validate_range(reach_m, 0, MAX_REFERENCE_DISTANCE_M, "reach_m", &field->error);
  if (!result) store_look_setting(&field->settings, &field->settings.reference_distance_m, reach_m);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_set_light(SwardField *field, const SwardLight *light) {
  SwardResult result = SW_VALIDATE_CALL(field, light);
  if (result) return SW_FINISH_CALL(field, result);
  SwardLight field_light = *light;
  sw_rotate_to_field(&field->settings.space, field_light.to_sun);
  for (uint32_t i = 0; i < light->cascade_count && i < SWARD_MAX_CASCADES; i++)
    field_light.cascades[i].camera = sw_transform_camera_to_field(&field->settings.space, &light->cascades[i].camera);
  result = sw_validate_light(&field_light, &field->error);
  if (!result) field->settings.light = field_light;
  return SW_FINISH_CALL(field, result);
}

/* Returns whether replacing `previous` by `current` may uncover many plants at once. */
static bool has_hole_jumped(const SwardHole *previous, const SwardHole *current) {
  const SwardPoint motion = {current->centre.x - previous->centre.x, current->centre.y - previous->centre.y,
                             current->centre.z - previous->centre.z};
  return sw_dot(motion, motion) > 1 || current->half_x_m < previous->half_x_m || current->half_z_m < previous->half_z_m;
}

static SwardResult store_holes(SwardField *field, const SwardHole *holes, uint32_t count) {
  SwSettings *settings = &field->settings;
  SwardMessage *out_error = &field->error;
  if (count > SWARD_MAX_HOLES)
    return sw_set_error(out_error, SWARD_ERROR_LIMIT, "count must be at most %d holes, got %u", SWARD_MAX_HOLES, count);
  SwardHole field_holes[SWARD_MAX_HOLES];
  for (uint32_t i = 0; i < count; i++) {
    SwardHole *hole = &field_holes[i];
    *hole = holes[i];
    hole->centre = sward_to_field(&settings->space, hole->centre);
    SwardMessage cause;
    SwardResult result = sw_validate_point(hole->centre, "centre", &cause);
    if (!result) result = sw_validate_range(hole->half_x_m, FLT_TRUE_MIN, FLT_MAX, "half_x_m", &cause);
    if (!result) result = sw_validate_range(hole->half_z_m, FLT_TRUE_MIN, FLT_MAX, "half_z_m", &cause);
    if (!result) result = sw_validate_range(hole->yaw_rad, -FLT_MAX, FLT_MAX, "yaw_rad", &cause);
    if (result) return sw_set_error(out_error, result, "holes[%u].%s", i, cause.text);
  }
  for (uint32_t i = 0; i < settings->hole_count; i++)
    field->content_version += i >= count || has_hole_jumped(&settings->holes[i], &field_holes[i]);
  memcpy(settings->holes, field_holes, count * sizeof *field_holes);
  settings->hole_count = count;
  return SWARD_OK;
}

SwardResult sward_set_holes(SwardField *field, const SwardHole *holes, uint32_t count) {
  SwardResult result = count ? SW_VALIDATE_CALL(field, holes) : SW_VALIDATE_CALL(field, field);
  if (!result) result = store_holes(field, holes, count);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_set_cloud_map(SwardField *field, const SwardImage *map) {
  SwardResult result = map ? SW_VALIDATE_CALL(field, map->rgba) : SW_VALIDATE_CALL(field, field);
  if (!result) result = sw_set_cloud_map(&field->clouds, map, &field->allocator, &field->error);
  return SW_FINISH_CALL(field, result);
}

SwardResult sward_move_cloud_map(SwardField *field, double x_m, double z_m, double size_m) {
  SwardResult result = SW_VALIDATE_CALL(field, field);
  if (!result) result = sw_move_cloud_map(&field->clouds, x_m, z_m, size_m, &field->error);
  return SW_FINISH_CALL(field, result);
}

bool sward_casts_shadows(const SwardField *field) {
  for (uint32_t i = 0; field && i < field->settings.look.layer_count; i++) {
    if (field->settings.look.layers[i].shadow_mode.index != SW_CAST_CONTACT) return true;
  }
  return false;
}
