#include "core/field/sparse_map_update.h"

SwardSparseMapUniforms sw_update_sparse_map(SwardField *field) {
  const SwFrameState *frame = &field->frame;
  SwSparseMap *map = &field->sparse_map;
  const double *centre_m = field->terrain.grid.centre_m;
  sw_refresh_exclusion_index(&field->exclusions, &field->allocator);
  /* Queries read the shapes themselves, so only drawing needs the tiles. */
  const uint32_t exclusion_level_count =
      field->has_backend ? sw_update_exclusion_tiles(&field->exclusion_tiles, &field->exclusions, centre_m,
                                                     frame->surface != nullptr, map, &field->allocator)
                         : 0;
  const SwTrampleFrame trample_frame = {.map = map,
                                        .allocator = &field->allocator,
                                        .terrain = frame->surface ? nullptr : &field->terrain,
                                        .eye = frame->eye,
                                        .seconds = frame->seconds,
                                        .recovery_s = field->look.trample_recovery_s,
                                        .discolouration_s = field->look.trample_discolouration_s,
                                        .max_height_m = field->look.trample.max_height_m};
  field->is_in_terrain_callback = true;
  sw_update_trampling(&field->trample, &trample_frame);
  field->is_in_terrain_callback = false;
  sw_trim_sparse_map(map, &field->allocator);
  SwardSparseMapUniforms uniforms = sw_upload_sparse_map(map, frame->eye, &field->commands);
  uniforms.trample_clock = field->trample.tiles.clock;
  uniforms.has_trampling = field->trample.tiles.tile_count > 0;
  uniforms.exclusion_level_count = exclusion_level_count;
  uniforms.centre[0] = (float)(centre_m[0] - frame->eye.x);
  uniforms.centre[1] = (float)(centre_m[1] - frame->eye.z);
  return uniforms;
}
