/* Atlases from the host's images: one cutout for each cell, or one image that is already a grid of cells. */
#include "core/atlas/import.h"

#include "core/atlas/builder.h"
#include "core/base/allocator.h"
#include "core/base/error.h"
#include "core/base/math.h"

constexpr uint32_t MIN_CUTOUT_CELL_PX = 16;
constexpr uint32_t CELL_PX_PER_MARGIN_PX = 64;
constexpr int GREYSCALE_TOLERANCE = 2; /* in 8-bit levels; lossy formats leave grey channels slightly unequal */

typedef struct Rect {
  uint32_t x, y, width, height;
} Rect;

typedef struct SourceImage {
  SwardImage image;
  bool is_alpha_mask; /* greyscale and fully opaque: its brightness is alpha, and its colour is white */
} SourceImage;

static SourceImage classify_image(SwardImage image) {
  const uint8_t *end = image.rgba + (size_t)image.width * image.height * 4;
  for (const uint8_t *pixel = image.rgba; pixel < end; pixel += 4) {
    const int red_chroma = pixel[0] - pixel[1], blue_chroma = pixel[2] - pixel[1];
    if (pixel[3] < 255 ||
        red_chroma * red_chroma + blue_chroma * blue_chroma > 2 * GREYSCALE_TOLERANCE * GREYSCALE_TOLERANCE)
      return (SourceImage){image, false};
  }
  return (SourceImage){image, true};
}

static const uint8_t *get_pixel(const SourceImage *source, uint32_t x, uint32_t y) {
  return source->image.rgba + ((size_t)y * source->image.width + x) * 4;
}

static uint8_t get_alpha(const SourceImage *source, const uint8_t *pixel) {
  return pixel[source->is_alpha_mask ? 1 : 3];
}

/* Shrinks `rect` to the pixels that pass the alpha test, which excludes faint noise, and returns their count. */
static uint32_t trim_to_opaque(const SourceImage *source, Rect *rect) {
  uint32_t left = UINT32_MAX, right = 0, top = 0, bottom = 0, opaque_count = 0;
  for (uint32_t y = rect->y; y < rect->y + rect->height; y++) {
    for (uint32_t x = rect->x; x < rect->x + rect->width; x++) {
      if (get_alpha(source, get_pixel(source, x, y)) < SW_ALPHA_THRESHOLD) continue;
      if (opaque_count++ == 0) top = y;
      if (x < left) left = x;
      if (x > right) right = x;
      bottom = y;
    }
  }
  if (opaque_count > 0) *rect = (Rect){left, top, right + 1 - left, bottom + 1 - top};
  return opaque_count;
}

/* The interval of source pixels that one texel covers along one axis. */
typedef struct Footprint {
  float min, max;
} Footprint;

/* The footprint is at least one pixel wide, which makes magnification bilinear. */
static Footprint compute_footprint(uint32_t texel_index, uint32_t texel_count, uint32_t pixel_count) {
  const float scale = (float)pixel_count / (float)texel_count, centre = ((float)texel_index + 0.5f) * scale;
  const float half_width = 0.5f * sw_max(scale, 1.0f);
  return (Footprint){sw_max(centre - half_width, 0.0f), sw_min(centre + half_width, (float)pixel_count)};
}

static float compute_overlap(Footprint footprint, uint32_t pixel_index) {
  return sw_min(footprint.max, (float)pixel_index + 1.0f) - sw_max(footprint.min, (float)pixel_index);
}

/* Averages the pixels under two footprints, which are relative to `source_rect`, in premultiplied linear colour. */
static SwTexel sample_box_filter(const SwAtlasBuilder *builder, const SourceImage *source, Rect source_rect,
                                 Footprint horizontal, Footprint vertical) {
  const float normalisation = 1.0f / (255.0f * (horizontal.max - horizontal.min) * (vertical.max - vertical.min));
  SwTexel mean = {};
  for (uint32_t y = (uint32_t)vertical.min; (float)y < vertical.max; y++) {
    for (uint32_t x = (uint32_t)horizontal.min; (float)x < horizontal.max; x++) {
      const uint8_t *pixel = get_pixel(source, source_rect.x + x, source_rect.y + y);
      const float weight = normalisation * compute_overlap(horizontal, x) * compute_overlap(vertical, y) *
                           (float)get_alpha(source, pixel);
      for (int c = 0; c < 3; c++)
        mean.rgb[c] += weight * (source->is_alpha_mask ? 1.0f : builder->linear_from_srgb[pixel[c]]);
      mean.alpha += weight;
    }
  }
  mean.alpha = sw_min(mean.alpha, 1.0f); /* rounding error accumulates in a long sum */
  return mean;
}

/* Resamples `source_rect`, in which `opaque_count` pixels pass the alpha test, into `canvas_rect` and appends the cell.
 * Minification would erode thin blades as a plain mip does, so it preserves alpha coverage in the same way. */
static void append_resampled_cell(SwAtlasBuilder *builder, const SourceImage *source, Rect source_rect,
                                  Rect canvas_rect, uint32_t opaque_count, float luminance) {
  for (uint32_t y = 0; y < canvas_rect.height; y++) {
    SwTexel *row = builder->canvas + (size_t)(canvas_rect.y + y) * builder->grid.cell_width + canvas_rect.x;
    const Footprint vertical = compute_footprint(y, canvas_rect.height, source_rect.height);
    for (uint32_t x = 0; x < canvas_rect.width; x++) {
      const Footprint horizontal = compute_footprint(x, canvas_rect.width, source_rect.width);
      row[x] = sample_box_filter(builder, source, source_rect, horizontal, vertical);
    }
  }
  const bool is_minified = canvas_rect.width < source_rect.width || canvas_rect.height < source_rect.height;
  const float texels_per_pixel =
      (float)(canvas_rect.width * canvas_rect.height) / (float)(source_rect.width * source_rect.height);
  sw_append_atlas_cell(builder, luminance, is_minified ? (float)opaque_count * texels_per_pixel : 0.0f);
}

/* Returns the largest rectangle with the aspect ratio of `plant` that is centred on the cell's bottom edge and leaves a
 * margin at the sides and the top. */
static Rect fit_in_cell(Rect plant, uint32_t cell_px) {
  const uint32_t margin = (cell_px + CELL_PX_PER_MARGIN_PX - 1) / CELL_PX_PER_MARGIN_PX;
  const float scale =
      sw_min((float)(cell_px - 2 * margin) / (float)plant.width, (float)(cell_px - margin) / (float)plant.height);
  const uint32_t width = (uint32_t)sw_max((float)plant.width * scale + 0.5f, 1.0f);
  const uint32_t height = (uint32_t)sw_max((float)plant.height * scale + 0.5f, 1.0f);
  return (Rect){(cell_px - width) / 2, cell_px - height, width, height};
}

static bool has_valid_size(const SwardImage *image) {
  return image->width > 0 && image->height > 0 && image->width <= SWARD_MAX_CUTOUT_PX &&
         image->height <= SWARD_MAX_CUTOUT_PX;
}

static SwardResult validate_cutouts(const SwardImage *cutouts, uint32_t count, SwardMessage *error) {
  if (count == 0 || count > SWARD_MAX_ATLAS_CELLS)
    return sw_set_error(error, count ? SWARD_ERROR_LIMIT : SWARD_ERROR_RANGE, "count must be 1 to %u cutouts, got %u",
                        SWARD_MAX_ATLAS_CELLS, count);
  for (uint32_t i = 0; i < count; i++) {
    if (!has_valid_size(&cutouts[i]))
      return sw_set_error(error, SWARD_ERROR_RANGE, "cutouts[%u] must be 1 to %u pixels per side, got %u x %u", i,
                          SWARD_MAX_CUTOUT_PX, cutouts[i].width, cutouts[i].height);
    if (!cutouts[i].rgba) return sw_set_error(error, SWARD_ERROR_NULL, "cutouts[%u].rgba is null", i);
  }
  return SWARD_OK;
}

static SwardResult validate_options(const SwardAtlasOptions *options, uint32_t column_count, SwardMessage *error) {
  const uint32_t cell_px = options->cell_px;
  if (cell_px < MIN_CUTOUT_CELL_PX || cell_px > SW_MAX_CELL_PX || (cell_px & (cell_px - 1)))
    return sw_set_error(error, SWARD_ERROR_RANGE, "options.cell_px must be a power of two from %u to %d, got %u",
                        MIN_CUTOUT_CELL_PX, SW_MAX_CELL_PX, cell_px);
  if (!(options->luminance >= 0.0f && options->luminance <= 1.0f))
    return sw_set_error(error, SWARD_ERROR_RANGE, "options.luminance must be 0 to 1, got %g",
                        (double)options->luminance);
  if (column_count * cell_px > SWARD_MAX_ATLAS_PX)
    return sw_set_error(error, SWARD_ERROR_LIMIT, "%u columns of options.cell_px (%u) exceed the width of %u pixels",
                        column_count, cell_px, SWARD_MAX_ATLAS_PX);
  return SWARD_OK;
}

static SwardResult import_cutouts(const SwardImage *cutouts, uint32_t count, const SwardAtlasOptions *options,
                                  SwardAtlas **atlas, SwardMessage *error) {
  SwardResult result = validate_cutouts(cutouts, count, error);
  if (result != SWARD_OK) return result;
  uint32_t column_count = 1;
  while (column_count * column_count < count) column_count++;
  result = validate_options(options, column_count, error);
  if (result != SWARD_OK) return result;

  const SwardAllocator allocator = sw_resolve_allocator(&options->allocator);
  const uint32_t cell_px = options->cell_px, row_count = (count + column_count - 1) / column_count;
  SwAtlasBuilder *builder = sw_begin_atlas(&allocator, (SwAtlasGrid){column_count, row_count, cell_px, cell_px});
  if (!builder) return sw_set_error(error, SWARD_ERROR_MEMORY, "out of memory for the atlas");
  for (uint32_t i = 0; i < count; i++) {
    const SourceImage source = classify_image(cutouts[i]);
    Rect plant = {0, 0, cutouts[i].width, cutouts[i].height};
    const uint32_t opaque_count = trim_to_opaque(&source, &plant);
    if (opaque_count == 0) {
      sward_atlas_destroy(sw_finish_atlas(builder));
      return sw_set_error(error, SWARD_ERROR_RANGE, "cutouts[%u] is empty: no pixel has an alpha of at least 0.5", i);
    }
    append_resampled_cell(builder, &source, plant, fit_in_cell(plant, cell_px), opaque_count, options->luminance);
  }
  *atlas = sw_finish_atlas(builder);
  return SWARD_OK;
}

SwardAtlasOptions sward_atlas_options(void) { return (SwardAtlasOptions){.cell_px = 256, .luminance = 0.18f}; }

SwardResult sward_atlas_build(const SwardImage *cutouts, uint32_t count, const SwardAtlasOptions *options,
                              SwardAtlas **atlas, SwardMessage *error) {
  if (!cutouts || !options || !atlas)
    return sw_set_error(error, SWARD_ERROR_NULL, "%s: %s is null", __func__,
                        !cutouts   ? "cutouts"
                        : !options ? "options"
                                   : "atlas");
  return sw_prefix_error(error, __func__, import_cutouts(cutouts, count, options, atlas, error));
}

/* Returns the smallest power of two that is at least `source_px`, within the limits for `cell_count` cells in a row. */
static uint32_t choose_cell_px(uint32_t source_px, uint32_t cell_count) {
  uint32_t cell_px = SW_MIN_CELL_PX;
  while (cell_px < source_px && cell_px < SW_MAX_CELL_PX && 2 * cell_px * cell_count <= SWARD_MAX_ATLAS_PX)
    cell_px *= 2;
  return cell_px;
}

static SwardResult validate_grid(const SwardImage *image, uint32_t column_count, uint32_t row_count,
                                 SwardMessage *error) {
  if (!has_valid_size(image))
    return sw_set_error(error, SWARD_ERROR_RANGE, "image must be 1 to %u pixels per side, got %u x %u pixels",
                        SWARD_MAX_CUTOUT_PX, image->width, image->height);
  if (!image->rgba) return sw_set_error(error, SWARD_ERROR_NULL, "image.rgba is null");
  const uint64_t cell_count = (uint64_t)column_count * row_count;
  if (cell_count == 0 || cell_count > SWARD_MAX_ATLAS_CELLS)
    return sw_set_error(error, cell_count ? SWARD_ERROR_LIMIT : SWARD_ERROR_RANGE,
                        "columns x rows must be 1 to %u cells, got %u x %u", SWARD_MAX_ATLAS_CELLS, column_count,
                        row_count);
  if (image->width % column_count || image->height % row_count)
    return sw_set_error(error, SWARD_ERROR_RANGE, "image (%u x %u pixels) does not divide into %u columns and %u rows",
                        image->width, image->height, column_count, row_count);
  return SWARD_OK;
}

SwardResult sw_import_atlas_grid(const SwardImage *image, uint32_t column_count, uint32_t row_count,
                                 const SwardAllocator *allocator, SwardAtlas **atlas, SwardMessage *error) {
  const SwardResult result = validate_grid(image, column_count, row_count, error);
  if (result != SWARD_OK) return result;

  const uint32_t width = image->width / column_count, height = image->height / row_count;
  const Rect cell = {0, 0, choose_cell_px(width, column_count), choose_cell_px(height, row_count)};
  const SwardAllocator resolved_allocator = sw_resolve_allocator(allocator);
  SwAtlasBuilder *builder =
      sw_begin_atlas(&resolved_allocator, (SwAtlasGrid){column_count, row_count, cell.width, cell.height});
  if (!builder) return sw_set_error(error, SWARD_ERROR_MEMORY, "out of memory for the atlas");
  const SourceImage source = classify_image(*image);
  for (uint32_t i = 0; i < column_count * row_count; i++) {
    const Rect source_rect = {i % column_count * width, i / column_count * height, width, height};
    Rect trimmed_rect = source_rect;
    append_resampled_cell(builder, &source, source_rect, cell, trim_to_opaque(&source, &trimmed_rect), 0.0f);
  }
  SwardAtlas *imported = sw_finish_atlas(builder);
  if (sward_atlas_info(imported)->cell_count == 0) {
    sward_atlas_destroy(imported);
    return sw_set_error(error, SWARD_ERROR_RANGE, "image is empty: no pixel has an alpha of at least 0.5");
  }
  *atlas = imported;
  return SWARD_OK;
}

SwardResult sward_atlas_load(const SwardImage *image, uint32_t columns, uint32_t rows, const SwardAllocator *allocator,
                             SwardAtlas **atlas, SwardMessage *error) {
  if (!image || !atlas)
    return sw_set_error(error, SWARD_ERROR_NULL, "%s: %s is null", __func__, image ? "atlas" : "image");
  return sw_prefix_error(error, __func__, sw_import_atlas_grid(image, columns, rows, allocator, atlas, error));
}
