/* `sward atlas`: packs cutout images into one atlas. */
#include "cli/commands/commands.h"

#include "cli/output.h"
#include "io/log.h"
#include "io/raster/image.h"

#include <limits.h>
#include <stdio.h>
#include <sward/atlas.h>

/* Limits memory use, because all cutouts are decoded at the same time. */
constexpr uint64_t MAX_TOTAL_PIXEL_COUNT = (uint64_t)SWARD_MAX_CUTOUT_PX * SWARD_MAX_CUTOUT_PX;

typedef struct AtlasCommandOptions {
  StringList cutout_paths, alpha_paths;
  const char *output_path;
  double luminance;
  uint32_t cell_px;
  bool prints_json;
} AtlasCommandOptions;

static bool parse_power_of_two(const ArgsOption *option, const char *text, void *member) {
  uint32_t *value = member;
  return args_parse_integer(option, text, value) && (*value & (*value - 1)) == 0;
}

#define MEMBER(name) .offset = offsetof(AtlasCommandOptions, name)

static const ArgsOption ATLAS_OPTIONS[] = {
    {"--alpha", "IMAGE", "the alpha of a cutout, with white for the plant; once for each cutout", MEMBER(alpha_paths),
     args_parse_string, .is_repeatable = true},
    {"--cell-px", "N", "cell size in pixels, a power of two (256)", MEMBER(cell_px), parse_power_of_two, 16, 1024},
    {"--luminance", "L", "mean luminance; 0 leaves each cutout's unchanged (0.18)", MEMBER(luminance),
     args_parse_number, 0, 1},
    {},
};

static void set_atlas_defaults(void *options) {
  const SwardAtlasOptions defaults = sward_atlas_options();
  *(AtlasCommandOptions *)options = (AtlasCommandOptions){.luminance = defaults.luminance, .cell_px = defaults.cell_px};
}

static bool resolve_atlas_options(void *command_options, const Args *args) {
  AtlasCommandOptions *options = command_options;
  options->cutout_paths = args->operands;
  if (options->cutout_paths.count == 0) return report_missing_argument(&ATLAS_COMMAND, "IMAGE");
  if (options->alpha_paths.count && options->alpha_paths.count != options->cutout_paths.count)
    return FAIL("--alpha is given %d times; it must be given once for each of the %d cutouts, in the same order",
                options->alpha_paths.count, options->cutout_paths.count);
  return options->output_path || report_missing_argument(&ATLAS_COMMAND, "--output");
}

static json_t *create_cell_json(const SwardAtlasCell *cell) {
  const SwardOutline *outline = &cell->outline;
  const float (*quad)[2] = outline->quad, (*strip)[2] = outline->strip;
  return json_pack("{s:f, s:[fff], s:f, s:[[ff][ff]], s:[[ff][ff][ff]]}", "cover", cell->cover, "colour",
                   cell->colour[0], cell->colour[1], cell->colour[2], "top", outline->top, "quad", quad[0][0],
                   quad[0][1], quad[1][0], quad[1][1], "strip", strip[0][0], strip[0][1], strip[1][0], strip[1][1],
                   strip[2][0], strip[2][1]);
}

static bool print_atlas_info(const AtlasCommandOptions *options, const SwardAtlasInfo *atlas) {
  if (!options->prints_json) {
    printf("%u cells; a layer uses them with \"atlas\": {\"name\": FILE, \"columns\": %u, \"rows\": %u}\n",
           atlas->cell_count, atlas->columns, atlas->rows);
    return true;
  }
  json_t *cells = json_array();
  for (uint32_t i = 0; i < atlas->cell_count; i++)
    (void)json_array_append_new(cells, create_cell_json(&atlas->cells[i]));
  return print_json(json_pack("{s:i, s:i, s:i, s:i, s:o}", "width", (int)atlas->mips[0].width, "height",
                              (int)atlas->mips[0].height, "columns", (int)atlas->columns, "rows", (int)atlas->rows,
                              "cells", cells));
}

static bool read_alpha(const char *path, const Image *cutout) {
  Image alpha;
  if (!image_read(path, SWARD_MAX_CUTOUT_PX, &alpha)) return false;
  image_replace_alpha(cutout, &alpha);
  image_free(&alpha);
  return true;
}

static bool read_cutouts(const AtlasCommandOptions *options, Image *images, SwardImage *cutouts) {
  const StringList *paths = &options->cutout_paths;
  PixelBudget set = {.max_pixels = MAX_TOTAL_PIXEL_COUNT};
  for (int i = 0; i < paths->count; i++) {
    if (!image_read_within_budget(&set, paths->items[i], SWARD_MAX_CUTOUT_PX, &images[i])) return false;
    if (options->alpha_paths.count && !read_alpha(options->alpha_paths.items[i], &images[i])) return false;
    if (image_is_opaque_colour(&images[i]))
      return FAIL("%s has no transparency, so it would be an opaque rectangle; give its alpha with --alpha IMAGE",
                  paths->items[i]);
    cutouts[i] = (SwardImage){images[i].rgba, images[i].width, images[i].height};
  }
  return true;
}

/* The library's error has no file name, so this finds the invalid cutout by building each one separately. */
static bool report_build_error(const StringList *paths, const SwardImage *cutouts,
                               const SwardAtlasOptions *build_options, const SwardMessage *error) {
  for (int i = 0; i < paths->count; i++) {
    SwardAtlas *single_cell_atlas = nullptr;
    if (sward_atlas_build(&cutouts[i], 1, build_options, &single_cell_atlas, nullptr) != SWARD_OK)
      return FAIL("%s: %s", paths->items[i], error->text);
    sward_atlas_destroy(single_cell_atlas);
  }
  return FAIL("%s", error->text);
}

static bool write_atlas(const char *path, const SwardAtlasInfo *atlas) {
  char grid[32];
  (void)snprintf(grid, sizeof grid, "%ux%u", atlas->columns, atlas->rows);
  const Image image = {(uint8_t *)atlas->mips[0].rgba, atlas->mips[0].width, atlas->mips[0].height};
  SwardMessage error;
  return image_write_png_with_text(path, &image, ATLAS_GRID_KEYWORD, grid, &error) || FAIL("%s", error.text);
}

static bool build_and_write_atlas(const AtlasCommandOptions *options, const SwardImage *cutouts) {
  SwardAtlasOptions build_options = sward_atlas_options();
  build_options.cell_px = options->cell_px;
  build_options.luminance = (float)options->luminance;
  SwardAtlas *atlas;
  SwardMessage error;
  if (sward_atlas_build(cutouts, (uint32_t)options->cutout_paths.count, &build_options, &atlas, &error) != SWARD_OK)
    return report_build_error(&options->cutout_paths, cutouts, &build_options, &error);
  const SwardAtlasInfo *info = sward_atlas_info(atlas);
  const bool succeeded = write_atlas(options->output_path, info) && print_atlas_info(options, info);
  sward_atlas_destroy(atlas);
  return succeeded;
}

static bool run_atlas(const void *command_options) {
  const AtlasCommandOptions *options = command_options;
  const StringList *paths = &options->cutout_paths;
  if (paths->count > SWARD_MAX_ATLAS_CELLS)
    return FAIL("%d cutouts exceed the limit of %d per atlas", paths->count, SWARD_MAX_ATLAS_CELLS);
  Image images[SWARD_MAX_ATLAS_CELLS] = {0};
  SwardImage cutouts[SWARD_MAX_ATLAS_CELLS];
  const bool succeeded = check_output_path(options->output_path) && read_cutouts(options, images, cutouts) &&
                         build_and_write_atlas(options, cutouts);
  for (int i = 0; i < paths->count; i++) image_free(&images[i]);
  return succeeded;
}

const Command ATLAS_COMMAND = {
    .name = "atlas",
    .synopsis = "IMAGE... -o OUT.png",
    .summary = "Pack cutouts of plants into an atlas for cards and tufts.",
    .help_footer = "A cutout is an image with transparency, or a grey mask with white for the plant.\n\n"
                   "Examples:\n"
                   "  sward atlas sedge.png rush.webp -o marsh.png\n"
                   "  sward atlas fern_colour.jpg --alpha fern_opacity.tga -o fern.png\n"
                   "  sward atlas flowers/*.png --cell-px 128 --luminance 0 --json -o flowers.png\n",
    .schema = {.command = "sward atlas",
               .groups = {{OUTPUT_OPTIONS, MEMBER(output_path)},
                          {.options = ATLAS_OPTIONS},
                          {JSON_OPTIONS, MEMBER(prints_json)}},
               .max_operand_count = INT_MAX},
    .options_size = sizeof(AtlasCommandOptions),
    .set_defaults = set_atlas_defaults,
    .resolve_options = resolve_atlas_options,
    .run = run_atlas,
};
