/* A view's passes as the dispatches of shaders/entry/compute_*.wgsl. */
#include "core/gpu/passes.h"

static constexpr uint32_t TILE_GRANULARITY = 64;

/* Grows a buffer to `tile_count` plus 25 % if it is too small. */
static void reserve_tile_buffer(SwCommandRecorder *commands, uint32_t id, uint32_t tile_count,
                                uint32_t bytes_per_tile) {
  if (commands->resources[id].kind != SWARD_RESOURCE_NONE &&
      commands->resources[id].width >= tile_count * bytes_per_tile)
    return;
  const uint32_t capacity = sw_round_up(tile_count + tile_count / 4 + 1, TILE_GRANULARITY);
  sw_recreate_resource(commands, id,
                       (SwardResource){.kind = SWARD_RESOURCE_STORAGE, .width = capacity * bytes_per_tile});
}

/* The scan runs even with no tiles, because it clears the draws. */
void sw_record_compute_passes(SwCommandRecorder *commands, const SwViewPasses *view) {
  const uint32_t index = view->view_index, tile_count = view->tile_count,
                 layer_count = view->uniforms->header.layer_count;
  const bool is_on_surface = view->uniforms->header.is_on_surface;
  reserve_tile_buffer(commands, SW_RESOURCE_TILES + index, tile_count, sizeof(SwardTile));
  reserve_tile_buffer(commands, SW_RESOURCE_TILE_VISIBILITY, tile_count, sizeof(SwardTileVisibility));
  if (tile_count) {
    sw_record_buffer_write(commands, SW_RESOURCE_TILES + index, view->tiles, tile_count * sizeof(SwardTile));
    if (view->uniforms->horizon_steps_per_octave > 0)
      sw_record_dispatch(commands, SW_PROGRAM_BUILD_HORIZON_MAP, index, SWARD_HORIZON_RAYS, 1);
    sw_record_dispatch(commands, is_on_surface ? SW_PROGRAM_CULL_SURFACE_INSTANCES : SW_PROGRAM_CULL_INSTANCES, index,
                       SWARD_TILE_BLOCKS, tile_count);
  }
  sw_record_dispatch(commands, SW_PROGRAM_SCAN_INSTANCE_COUNTS, index, layer_count ? layer_count : 1, 1);
  if (tile_count)
    sw_record_dispatch(commands, is_on_surface ? SW_PROGRAM_GENERATE_SURFACE_INSTANCES : SW_PROGRAM_GENERATE_INSTANCES,
                       index, SWARD_TILE_BLOCKS, tile_count);
}
