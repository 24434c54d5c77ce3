#include "cli/terrain_options.h"

#include "common/enum_names.h"
#include "io/log.h"
#include "io/model/importer.h"

/* One number sets both axes. */
static bool parse_cell_size(const ArgsOption *option, const char *text, void *member) {
  double *cell_m = member;
  const int count = args_split_numbers(text, ",xX", option->min, option->max, 2, cell_m);
  if (count == 1) cell_m[1] = cell_m[0];
  return count > 0;
}

static bool parse_increasing_pair(const ArgsOption *option, const char *text, void *member) {
  double *range = member;
  return args_parse_number_pair(option, text, range) && range[0] < range[1];
}

static bool parse_height_encoding(const ArgsOption *option, const char *text, void *member) {
  const int index = find_enum_index(option->value_name, text);
  *(Encoding *)member = index == 0 ? ENCODING_TERRAIN_RGB : ENCODING_TERRARIUM;
  return index >= 0;
}

/* Stores the text itself, if it is one of the option's names. */
static bool parse_name(const ArgsOption *option, const char *text, void *member) {
  *(const char **)member = text;
  return find_enum_index(option->value_name, text) >= 0;
}

static bool parse_up_axis(const ArgsOption *option, const char *text, void *member) {
  const int index = find_enum_index(option->value_name, text);
  *(UpAxis *)member = index == 0 ? UP_AXIS_Y : UP_AXIS_Z;
  return index >= 0;
}

#define MEMBER(name) .offset = offsetof(TerrainSource, name)

const ArgsOption TERRAIN_MAP_OPTIONS[] = {
    {"--mask", "FILE", "density mask: white is full density, black is bare",
     MEMBER(heightfield.maps.paths[TERRAIN_MAP_MASK]), args_parse_string},
    {"--mask-channel", COLOUR_CHANNEL_NAMES, "channel of the mask to use (grey times alpha)",
     MEMBER(heightfield.maps.mask_channel), parse_name},
    {"--colour", "FILE", "ground colour map", MEMBER(heightfield.maps.paths[TERRAIN_MAP_COLOUR]), args_parse_string},
    {"--splat", "FILE", "splat map: four weights for the layers' rules",
     MEMBER(heightfield.maps.paths[TERRAIN_MAP_SPLAT]), args_parse_string},
    {"--winter", "FILE", "snow map: white is snow", MEMBER(heightfield.maps.paths[TERRAIN_MAP_WINTER]),
     args_parse_string},
    {},
};

const ArgsOption TERRAIN_SCALE_OPTIONS[] = {
    {"--cell", "M", "metres between samples; X,Z if the axes differ", MEMBER(heightfield.heightmap.cell_m),
     parse_cell_size, HEIGHTMAP_MIN_CELL_M, HEIGHTMAP_MAX_CELL_M},
    {"--height-range", "MIN,MAX", "metres of black and white, or of a survey's extremes",
     MEMBER(heightfield.heightmap.height_range_m), parse_increasing_pair, -HEIGHTMAP_MAX_HEIGHT_M,
     HEIGHTMAP_MAX_HEIGHT_M},
    {"--encoding", HEIGHT_ENCODING_NAMES, "height encoding of an RGB tile", MEMBER(heightfield.heightmap.encoding),
     parse_height_encoding},
    {"--raw-size", "WxH", "size in samples of a raw file that is not square", MEMBER(heightfield.heightmap.raw.size),
     args_parse_integer_pair, 1, RASTER_MAX_SIDE},
    {"--raw-type", RAW_TYPE_NAMES, "sample type of a raw file; be is big-endian (detected)",
     MEMBER(heightfield.heightmap.raw.type), parse_name},
    {},
};

const ArgsOption UP_AXIS_OPTIONS[] = {
    {"--up", "y|z", "up axis of a model (y, or the one that an FBX file declares)", MEMBER(model.up_axis),
     parse_up_axis},
    {},
};

const ArgsOption MODEL_OPTIONS[] = {
    {"--node", "NAME", "model node that grows grass; may be repeated (detected)", MEMBER(model.nodes),
     args_parse_string, .is_repeatable = true},
    {"--scenery", "NAME", "model node that is drawn without grass; may be repeated", MEMBER(model.scenery),
     args_parse_string, .is_repeatable = true},
    {"--scale", "M", "metres per model unit (1)", MEMBER(model.scale), args_parse_number, 1e-6, 1e6},
    {"--align", "WEIGHT", "plants on a model grow up at 0, along its normal at 1 (0.3)", MEMBER(model.align),
     args_parse_number, 0, 1},
    {"--radial", nullptr, "the model is a planet: up points away from its centre", MEMBER(model.radial)},
    {"--vertex-mask", COLOUR_CHANNEL_NAMES, "vertex colour channel to use as the density mask",
     MEMBER(model.vertex_mask_channel), args_parse_enum},
    {},
};

TerrainSource get_default_terrain_source(void) {
  return (TerrainSource){.model = {.scale = 1, .align = 0.3, .vertex_mask_channel = NO_CHANNEL}};
}

bool resolve_terrain_source(TerrainSource *source, const Args *args) {
  source->path = args->operands.items[0];
  const bool has_scale_options = args_is_group_given(args, TERRAIN_SCALE_OPTIONS);
  const MapOptions *maps = &source->heightfield.maps;
  if (maps->mask_channel && !maps->paths[TERRAIN_MAP_MASK]) return FAIL("--mask-channel needs --mask FILE");
  if (source->path && model_has_extension(source->path)) {
    source->model.path = source->path;
    source->model.maps = *maps;
    return !has_scale_options ||
           FAIL("%s: --cell, --height-range, --encoding, --raw-size and --raw-type do not apply to a model",
                source->path);
  }
  if (args_is_group_given(args, MODEL_OPTIONS) || args_is_group_given(args, UP_AXIS_OPTIONS))
    return FAIL("--node, --scenery, --up, --scale, --align, --radial and --vertex-mask need a .gltf, .glb, .obj or "
                ".fbx TERRAIN");
  source->heightfield.heightmap.path = source->path;
  return source->path || !has_scale_options ||
         FAIL("--cell, --height-range, --encoding, --raw-size and --raw-type need a TERRAIN");
}
