/* The options that select and scale a terrain file or a model, shared by `render`, `view` and `info`. */
#ifndef SWARD_CLI_TERRAIN_OPTIONS_H
#define SWARD_CLI_TERRAIN_OPTIONS_H

#include "common/args.h"
#include "io/model/ground_loader.h"
#include "io/terrain/terrain.h"

typedef struct TerrainSource {
  const char *path; /* the TERRAIN operand, or null for the procedural terrain */
  TerrainOptions heightfield;
  ModelOptions model; /* its path is null unless the terrain is a model */
} TerrainSource;

/* Option tables that fill a TerrainSource. */
extern const ArgsOption TERRAIN_MAP_OPTIONS[], TERRAIN_SCALE_OPTIONS[], UP_AXIS_OPTIONS[], MODEL_OPTIONS[];

/* Returns the values that apply when no option is given. */
TerrainSource get_default_terrain_source(void);

/* Takes the terrain's path from the first operand, and fails if an option does not apply to that kind of terrain. */
[[nodiscard]] bool resolve_terrain_source(TerrainSource *source, const Args *args);

#endif
