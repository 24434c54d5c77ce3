/* `sward info`: prints the size, scale and height range of a terrain file. */
#include "cli/commands/commands.h"

#include "cli/commands/info_model.h"
#include "cli/terrain_options.h"
#include "io/log.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct InfoOptions {
  TerrainSource terrain;
  StringList probes; /* values for parse_probe() */
  bool prints_json;
} InfoOptions;

typedef struct Probe {
  uint32_t column, row;
  float sample; /* in the file's units; NaN for nodata */
} Probe;

typedef struct ProbeList {
  Probe *items;
  int count;
} ProbeList;

static bool parse_probe(const char *text, Probe *out_probe) {
  uint32_t indices[2];
  if (!args_parse_integer_pair(&(ArgsOption){.max = UINT32_MAX}, text, indices)) return false;
  *out_probe = (Probe){.column = indices[0], .row = indices[1]};
  return true;
}

static bool validate_probe(const ArgsOption *, const char *text, void *) { return parse_probe(text, &(Probe){}); }

static const ArgsOption PROBE_OPTIONS[] = {
    {"--probe", "COL,ROW", "print the sample at these 0-based indices; may be repeated", offsetof(InfoOptions, probes),
     validate_probe, .is_repeatable = true},
    {},
};

static bool resolve_info_options(void *command_options, const Args *args) {
  InfoOptions *options = command_options;
  if (args->operands.count == 0) return report_missing_argument(&INFO_COMMAND, "TERRAIN");
  if (!resolve_terrain_source(&options->terrain, args)) return false;
  return !options->terrain.model.path || options->probes.count == 0 ||
         FAIL("%s: --probe and the scale options do not apply to a model", options->terrain.path);
}

/* Called for each row of the raster. `user` is a ProbeList. */
static void record_probe_samples(void *user, uint32_t row, const float *samples) {
  const ProbeList *probes = user;
  for (Probe *probe = probes->items; probe < probes->items + probes->count; probe++)
    if (probe->row == row) probe->sample = samples[probe->column];
}

static bool locate_probes(const ProbeList *probes, const StringList *values, const Raster *raster) {
  for (int i = 0; i < probes->count; i++) {
    Probe *probe = &probes->items[i];
    if (!parse_probe(values->items[i], probe) || probe->column >= raster->columns || probe->row >= raster->rows)
      return FAIL("--probe %s is outside %s, whose last sample is %u,%u", values->items[i], raster->path,
                  raster->columns - 1, raster->rows - 1);
  }
  return true;
}

typedef struct ValueRange {
  double min, max; /* NaN if every sample is nodata */
} ValueRange;

static ValueRange get_value_range(const Heightmap *map) {
  if (map->min_sample > map->max_sample) return (ValueRange){.min = NAN, .max = NAN};
  const double first = apply_scaling(map->declared_scaling, map->min_sample),
               last = apply_scaling(map->declared_scaling, map->max_sample);
  return (ValueRange){.min = fmin(first, last), .max = fmax(first, last)};
}

static json_t *create_nullable_real(double value) { return isnan(value) ? json_null() : json_real(value); }

static bool print_heightmap_json(const Heightmap *map, const ProbeList *probes) {
  json_t *values = json_array();
  for (int i = 0; i < probes->count; i++)
    (void)json_array_append_new(values,
                                create_nullable_real(apply_scaling(map->declared_scaling, probes->items[i].sample)));
  const ValueRange range = get_value_range(map);
  return print_json(json_pack("{s:i, s:i, s:o, s:o, s:o, s:I, s:o}", "width", (int)map->raster.columns, "height",
                              (int)map->raster.rows, "cellMetres",
                              map->has_cell_size ? json_pack("[ff]", map->cell_m[0], map->cell_m[1]) : json_null(),
                              "min", create_nullable_real(range.min), "max", create_nullable_real(range.max), "voids",
                              (json_int_t)map->nodata_count, "probes", values));
}

static bool print_heightmap_text(const Heightmap *map, const ProbeList *probes) {
  const uint32_t column_count = map->raster.columns, row_count = map->raster.rows;
  const char *unit = map->is_in_metres ? " m" : "";
  printf("samples  %u x %u\n", column_count, row_count);
  if (map->has_cell_size)
    printf("cell     %.5g x %.5g m\nextent   %.6g x %.6g m\n", map->cell_m[0], map->cell_m[1],
           column_count * map->cell_m[0], row_count * map->cell_m[1]);
  else
    puts("cell     not in the file");
  const ValueRange range = get_value_range(map);
  if (!isnan(range.min)) printf("values   %.7g to %.7g%s\n", range.min, range.max, unit);
  printf("voids    %llu\n", (unsigned long long)map->nodata_count);
  for (const Probe *probe = probes->items; probe < probes->items + probes->count; probe++) {
    printf("probe    %u,%u: ", probe->column, probe->row);
    if (isnan(probe->sample))
      puts("void");
    else
      printf("%.7g%s\n", apply_scaling(map->declared_scaling, probe->sample), unit);
  }
  return true;
}

static bool run_info(const void *command_options) {
  const InfoOptions *options = command_options;
  if (options->terrain.model.path) return print_model_info(&options->terrain.model, options->prints_json);
  ProbeList probes = {.items = calloc((size_t)options->probes.count + 1, sizeof(Probe)),
                      .count = options->probes.count};
  if (!probes.items) return FAIL_OUT_OF_MEMORY();
  Heightmap map;
  const bool succeeded = heightmap_open(&map, &options->terrain.heightfield.heightmap) &&
                         locate_probes(&probes, &options->probes, &map.raster) &&
                         heightmap_read(&map, record_probe_samples, &probes) &&
                         (options->prints_json ? print_heightmap_json : print_heightmap_text)(&map, &probes);
  heightmap_close(&map);
  free(probes.items);
  return succeeded;
}

const Command INFO_COMMAND = {
    .name = "info",
    .synopsis = "TERRAIN",
    .summary = "Print a terrain file's size, scale and height range, or a model's nodes.",
    .help_footer = "Values are in metres if the file or an option gives the scale, and otherwise are raw samples.\n\n"
                   "Examples:\n"
                   "  sward info hills.tif\n"
                   "  sward info tile.png --encoding terrarium --probe 0,0 --probe 128,128 --json\n",
    .schema = {.command = "sward info",
               .groups = {{.options = PROBE_OPTIONS},
                          {TERRAIN_SCALE_OPTIONS, offsetof(InfoOptions, terrain)},
                          {UP_AXIS_OPTIONS, offsetof(InfoOptions, terrain)},
                          {JSON_OPTIONS, offsetof(InfoOptions, prints_json)}},
               .max_operand_count = 1},
    .options_size = sizeof(InfoOptions),
    .resolve_options = resolve_info_options,
    .run = run_info,
};
