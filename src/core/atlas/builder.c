/* An atlas's memory layout and lifetime, and the appending of its cells. */
#include "core/atlas/builder.h"

#include "core/base/allocator.h"
#include "core/base/math.h"

#include <string.h>

constexpr uint8_t MID_GREY_SRGB = 118;

struct SwardAtlas {
  SwardAllocator allocator;
  SwardAtlasInfo info;
  SwardAtlasCell cells[SWARD_MAX_ATLAS_CELLS];
  uint8_t rgba[]; /* every mip, largest first */
};

static void fill_srgb_tables(SwAtlasBuilder *builder) {
  float *linear = builder->linear_from_srgb;
  for (uint32_t srgb = 0; srgb < 256; srgb++) linear[srgb] = sw_linear_from_srgb((float)srgb / 255.0f);
  for (uint32_t i = 0, srgb = 0; i < SW_SRGB_TABLE_SIZE; i++) {
    while (srgb < 255 && (float)i / (SW_SRGB_TABLE_SIZE - 1) > 0.5f * (linear[srgb] + linear[srgb + 1])) srgb++;
    builder->srgb_from_linear[i] = (uint8_t)srgb;
  }
}

SwAtlasBuilder *sw_begin_atlas(const SwardAllocator *allocator, SwAtlasGrid grid) {
  uint32_t mip_count = 0;
  size_t texels_per_cell = 0;
  for (size_t width = grid.cell_width, height = grid.cell_height; width >= SW_MIN_CELL_PX && height >= SW_MIN_CELL_PX;
       width /= 2, height /= 2) {
    texels_per_cell += width * height;
    mip_count++;
  }
  SwardAtlas *atlas = sw_allocate(allocator, sizeof *atlas + texels_per_cell * grid.column_count * grid.row_count * 4);
  if (!atlas) return nullptr;
  SwAtlasBuilder *builder = sw_allocate(allocator, sizeof *builder + texels_per_cell * sizeof(SwTexel));
  if (!builder) {
    sw_release(allocator, atlas);
    return nullptr;
  }

  atlas->allocator = *allocator;
  atlas->info = (SwardAtlasInfo){
      .columns = grid.column_count, .rows = grid.row_count, .mip_count = mip_count, .cells = atlas->cells};
  const uint8_t *rgba = atlas->rgba;
  for (uint32_t level = 0; level < mip_count; level++) {
    const SwardImage mip = {rgba, grid.column_count * grid.cell_width >> level,
                            grid.row_count * grid.cell_height >> level};
    atlas->info.mips[level] = mip;
    rgba += (size_t)mip.width * mip.height * 4;
  }
  builder->atlas = atlas;
  builder->grid = grid;
  memset(builder->fill_colour, MID_GREY_SRGB, sizeof builder->fill_colour);
  fill_srgb_tables(builder);
  return builder;
}

static SwCellView get_cell_view(SwardAtlas *atlas, uint32_t cell_index, uint32_t level) {
  const SwardAtlasInfo *info = &atlas->info;
  const SwardImage *mip = &info->mips[level];
  SwCellView view = {.rgba = atlas->rgba + (mip->rgba - atlas->rgba), /* `mip->rgba` without its const */
                     .width = mip->width / info->columns,
                     .height = mip->height / info->rows,
                     .row_bytes = (size_t)mip->width * 4};
  const size_t row = cell_index / info->columns, column = cell_index % info->columns;
  view.rgba += row * view.height * view.row_bytes + column * view.width * 4;
  return view;
}

void sw_append_atlas_cell(SwAtlasBuilder *builder, float luminance, float opaque_count) {
  SwardAtlas *atlas = builder->atlas;
  const uint32_t index = builder->appended_count++;
  SwCellView mips[SW_MAX_CELL_MIPS] = {};
  for (uint32_t level = 0; level < atlas->info.mip_count; level++) mips[level] = get_cell_view(atlas, index, level);

  SwardAtlasCell *cell = &atlas->cells[index];
  *cell = sw_generate_cell_mips(builder, mips, atlas->info.mip_count, luminance, opaque_count);
  cell->outline = sw_compute_outline(&mips[0], builder->outline_scratch);
  if (cell->cover > 0.0f) atlas->info.cell_count = index + 1;
  memset(builder->canvas, 0, sizeof(SwTexel) * mips[0].width * mips[0].height);
}

SwardAtlas *sw_finish_atlas(SwAtlasBuilder *builder) {
  SwardAtlas *atlas = builder->atlas;
  while (builder->appended_count < builder->grid.column_count * builder->grid.row_count)
    sw_append_atlas_cell(builder, 0.0f, 0.0f);
  sw_release(&atlas->allocator, builder);
  return atlas;
}

const SwardAtlasInfo *sward_atlas_info(const SwardAtlas *atlas) { return atlas ? &atlas->info : nullptr; }

void sward_atlas_destroy(SwardAtlas *atlas) {
  if (!atlas) return;
  const SwardAllocator allocator = atlas->allocator;
  sw_release(&allocator, atlas);
}
