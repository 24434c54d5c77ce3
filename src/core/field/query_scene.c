#include "core/field/query_scene.h"

#include "core/base/allocator.h"
#include "core/environment/patterns.h"
#include "core/terrain/sampler.h"

typedef struct SwPendingScene {
  SwCompiledLook look;
  SwTerrainClipmap terrain; /* has no patches, so every sample reads the terrain itself */
  SwardFrameUniforms uniforms;
} SwPendingScene;

SwLookInputs sw_get_look_inputs(const SwardField *field) {
  const SwSettings *settings = &field->settings;
  return (SwLookInputs){.look = &settings->look,
                        .assets = &field->assets,
                        .blade_indices = &field->blade_indices,
                        .surface = settings->surface,
                        .quality = settings->quality,
                        .reference_distance_m = settings->reference_distance_m,
                        .seed = field->seed,
                        .has_ground_colour = (sw_get_terrain_maps(&settings->terrain) & SWARD_MAP_COLOUR) != 0};
}

SwardPatternUniforms sw_get_field_patterns(const SwardField *field, SwLocalWind *local_wind) {
  const SwSettings *settings = &field->settings;
  const SwFrameState *frame = &field->frame;
  const uint32_t maps = settings->surface ? settings->surface->map_flags : sw_get_terrain_maps(&settings->terrain);
  SwardPatternUniforms patterns = sw_compute_pattern_uniforms(&settings->look, maps, frame->eye);
  if (frame->uniforms.edit_clipmap.map_flags & SWARD_CLIPMAP_HAS_GROOMING) patterns.flags |= SWARD_HAS_GROOMING_EDITS;
  patterns.ring_height_weight = settings->surface != nullptr;
  sw_add_marking_uniforms(&settings->markings, frame->eye, &patterns);
  sw_advance_local_wind(local_wind, frame->eye, frame->seconds, &patterns);
  return patterns;
}

static SwardResult create_pending_scene(SwardField *field) {
  const SwSettings *settings = &field->settings;
  const SwardResult result =
      sw_create_missing_assets(&field->assets, &settings->look, &field->allocator, &field->error);
  if (result) return result;
  SwPendingScene *scene = sw_allocate(&field->allocator, sizeof *scene);
  if (!scene || sw_resize_terrain_clipmap(&scene->terrain, &field->allocator,
                                          (SwClipmapRequirements){.new_terrain = &settings->terrain})) {
    sw_release(&field->allocator, scene);
    return sw_set_error(&field->error, SWARD_ERROR_MEMORY, "out of memory for a query that precedes the update");
  }
  const SwLookInputs inputs = sw_get_look_inputs(field);
  sw_compile_look(&inputs, &scene->look);
  const SwardPoint eye = field->frame.eye;
  SwWind wind = field->wind;
  scene->uniforms = field->frame.uniforms;
  SwLocalWind local_wind = field->local_wind;
  scene->uniforms.patterns = sw_get_field_patterns(field, &local_wind);
  scene->uniforms.season = scene->look.season;
  scene->uniforms.noise = sw_compute_noise_uniforms(&settings->look, scene->look.detail_noise_size_m, eye);
  scene->uniforms.wind = sw_advance_wind(&wind, &settings->look, eye, field->frame.seconds);
  scene->uniforms.surface = sw_compute_surface_uniforms(settings->surface, eye);
  field->pending_scene = scene;
  return SWARD_OK;
}

SwardResult sw_prepare_query(SwardField *field) {
  if (field->frame.index > 0 && !field->settings.is_terrain_dirty) {
    field->query = (SwQueryScene){&field->look, &field->terrain, field->frame.surface, &field->frame.uniforms};
    return SWARD_OK;
  }
  const SwardResult result = field->pending_scene ? SWARD_OK : create_pending_scene(field);
  if (result) return result;
  SwPendingScene *scene = field->pending_scene;
  field->query = (SwQueryScene){&scene->look, &scene->terrain, field->settings.surface, &scene->uniforms};
  return SWARD_OK;
}

void sw_free_pending_scene(SwardField *field) {
  if (field->pending_scene) sw_free_terrain_clipmap(&field->pending_scene->terrain, &field->allocator);
  sw_release(&field->allocator, field->pending_scene);
  field->pending_scene = nullptr;
}
