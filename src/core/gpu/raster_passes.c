/* A view's passes as the full-screen passes of shaders/entry/raster_*.wgsl, whose bindings describe the layouts. */
#include "core/gpu/passes.h"

static_assert(sizeof(SwardTile) == 2 * sizeof(uint32_t[4]), "a tile is two texels");

/* The staging textures are filled in bands of 8 rows. */
static constexpr uint32_t BAND_ROWS = 8;
static constexpr uint32_t INSTANCES_PER_BAND = BAND_ROWS * SWARD_STAGING_WIDTH;

/* The draw ranges and the SwardInstanceHeader. */
static constexpr uint32_t FIRST_ROW_TEXELS =
    SWARD_INSTANCE_HEADER_TEXEL + sizeof(SwardInstanceHeader) / sizeof(uint32_t[4]);

/* A texture with a rectangle of `width` x `height` texels for each item, SWARD_TILES_PER_ROW items to a row. */
typedef struct ItemTexture {
  uint32_t id;
  SwardResourceKind kind;
  uint32_t width, height;
} ItemTexture;

/* Grows a texture to at least `height` rows, and never shrinks it. */
static void reserve_rows(SwCommandRecorder *commands, uint32_t id, SwardResourceKind kind, uint32_t width,
                         uint32_t height) {
  if (commands->resources[id].kind == kind && commands->resources[id].height >= height) return;
  sw_recreate_resource(commands, id, (SwardResource){.kind = kind, .width = width, .height = height, .mips = 1});
}

static void reserve_items(SwCommandRecorder *commands, ItemTexture texture, uint32_t item_count) {
  const uint32_t row_count = item_count ? sw_divide_rounding_up(item_count, SWARD_TILES_PER_ROW) : 1;
  reserve_rows(commands, texture.id, texture.kind, SWARD_TILES_PER_ROW * texture.width, row_count * texture.height);
}

/* Renders exactly `item_count` items: the whole rows, and then the rest of the last. */
static void render_items(SwCommandRecorder *commands, SwProgramId program, uint32_t view_index, ItemTexture target,
                         uint32_t item_count) {
  reserve_items(commands, target, item_count);
  const uint32_t whole_rows_height = item_count / SWARD_TILES_PER_ROW * target.height;
  sw_record_render(commands, program, view_index, target.id, 1,
                   (SwTextureRegion){.width = SWARD_TILES_PER_ROW * target.width, .height = whole_rows_height});
  sw_record_render(commands, program, view_index, target.id, 1,
                   (SwTextureRegion){.y = whole_rows_height,
                                     .width = item_count % SWARD_TILES_PER_ROW * target.width,
                                     .height = target.height});
}

static void record_horizon_map(SwCommandRecorder *commands, uint32_t view_index) {
  const SwTextureRegion region = {.width = SWARD_HORIZON_STEPS, .height = SWARD_HORIZON_RAYS};
  reserve_rows(commands, SW_RESOURCE_TERRAIN_SLOPES, SWARD_RESOURCE_R32_UINT, region.width, region.height);
  sw_record_render(commands, SW_PROGRAM_RENDER_TERRAIN_SLOPES, view_index, SW_RESOURCE_TERRAIN_SLOPES, 1, region);
  sw_record_render(commands, SW_PROGRAM_RENDER_HORIZON_MAP, view_index, SW_RESOURCE_HORIZON_MAP, 1, region);
}

static void record_cull_and_scan(SwCommandRecorder *commands, const SwViewPasses *view) {
  const uint32_t index = view->view_index, tile_count = view->tile_count;
  const SwardResourceKind counts = SWARD_RESOURCE_RGBA32_UINT;
  const ItemTexture tiles = {SW_RESOURCE_TILES + index, SWARD_RESOURCE_RGBA32_UINT, 2, 1};
  reserve_items(commands, tiles, tile_count);
  if (tile_count) {
    const SwTextureRegion region = {.width = SWARD_TILES_PER_ROW * tiles.width,
                                    .height = sw_divide_rounding_up(tile_count, SWARD_TILES_PER_ROW)};
    sw_record_texture_write(commands, tiles.id, region, view->tiles);
    if (view->uniforms->horizon_steps_per_octave > 0) record_horizon_map(commands, index);
  }
  const SwProgramId cull = view->uniforms->header.is_on_surface ? SW_PROGRAM_RENDER_SURFACE_CANDIDATE_LODS
                                                                : SW_PROGRAM_RENDER_CANDIDATE_LODS;
  render_items(commands, cull, index,
               (ItemTexture){SW_RESOURCE_CANDIDATE_LODS, SWARD_RESOURCE_R32_UINT, SWARD_TILE_NODES, SWARD_TILE_NODES},
               tile_count);
  render_items(commands, SW_PROGRAM_RENDER_VISIBILITY_MASKS, index,
               (ItemTexture){SW_RESOURCE_VISIBILITY_MASKS, counts, 8, 4}, tile_count);
  render_items(commands, SW_PROGRAM_RENDER_BLOCK_OFFSETS, index, (ItemTexture){SW_RESOURCE_BLOCK_OFFSETS, counts, 4, 4},
               tile_count);
  render_items(commands, SW_PROGRAM_RENDER_GROUP_COUNTS, index, (ItemTexture){SW_RESOURCE_GROUP_COUNTS, counts, 1, 1},
               tile_count / SWARD_TILES_PER_GROUP);
  render_items(commands, SW_PROGRAM_RENDER_TILE_OFFSETS, index, (ItemTexture){SW_RESOURCE_TILE_OFFSETS, counts, 1, 1},
               tile_count + 1);
}

/* The targets of one pass must have the same size. The motion texture is a placeholder until a view needs it. */
static void reserve_staging_textures(SwCommandRecorder *commands, uint32_t instance_capacity, bool has_motion_data) {
  const uint32_t min_height = sw_divide_rounding_up(instance_capacity, INSTANCES_PER_BAND) * BAND_ROWS;
  reserve_rows(commands, SW_RESOURCE_STAGED_TRANSFORMS, SWARD_RESOURCE_RGBA32_UINT, SWARD_STAGING_WIDTH, min_height);
  const uint32_t height = commands->resources[SW_RESOURCE_STAGED_TRANSFORMS].height;
  reserve_rows(commands, SW_RESOURCE_STAGED_MATERIALS, SWARD_RESOURCE_RGBA32_UINT, SWARD_STAGING_WIDTH, height);
  reserve_rows(commands, SW_RESOURCE_STAGED_MOTION, SWARD_RESOURCE_RGBA32_UINT, SWARD_STAGING_WIDTH,
               has_motion_data ? height : 1);
}

void sw_record_raster_passes(SwCommandRecorder *commands, const SwViewPasses *view) {
  record_cull_and_scan(commands, view);

  const uint32_t index = view->view_index, motion_row = view->uniforms->header.motion_row;
  reserve_staging_textures(commands, view->instance_capacity, motion_row != 0);
  const SwProgramId generate = view->uniforms->header.is_on_surface ? SW_PROGRAM_RENDER_STAGED_SURFACE_INSTANCES
                                                                    : SW_PROGRAM_RENDER_STAGED_INSTANCES;
  const uint32_t staged_height = sw_divide_rounding_up(view->instance_count, INSTANCES_PER_BAND) * BAND_ROWS;
  sw_record_render(commands, generate, index, SW_RESOURCE_STAGED_TRANSFORMS, motion_row ? 3 : 2,
                   (SwTextureRegion){.width = SWARD_STAGING_WIDTH, .height = staged_height});

  const uint32_t motion_height = motion_row ? sw_divide_rounding_up(view->instance_count, SWARD_DATA_TEXTURE_WIDTH) : 0;
  const SwTextureRegion regions[] = {
      {.width = FIRST_ROW_TEXELS, .height = 1},
      {.y = 1, .width = SWARD_DATA_TEXTURE_WIDTH, .height = sw_count_instance_rows(view->instance_count)},
      {.y = motion_row, .width = SWARD_DATA_TEXTURE_WIDTH, .height = motion_height}};
  for (size_t i = 0; i < SW_COUNT(regions); i++)
    sw_record_render(commands, SW_PROGRAM_RENDER_INSTANCES, index, SW_RESOURCE_INSTANCES + index, 1, regions[i]);
}
