/* The options that describe a scene, shared by `render` and `view`. */
#ifndef SWARD_CLI_SCENE_OPTIONS_H
#define SWARD_CLI_SCENE_OPTIONS_H

#include "cli/terrain_options.h"
#include "gpu/gpu.h"

/* The largest magnitude of a coordinate on the command line. */
constexpr double MAX_COORDINATE_M = 1e7;

typedef struct SceneOptions {
  TerrainSource terrain;
  const char *look;                                   /* a preset name or a file path */
  StringList overrides;                               /* the PATH=VALUE assignments of --set */
  StringList stamps, cuts;                            /* values for parse_circle() */
  StringList wet_circles, downwashes, blasts;         /* the same */
  StringList mown_strokes, laid_strokes, lines, arcs; /* values for parse_stroke() */
  double position_m[2];                               /* x and z; NaN selects them automatically */
  double eye_height_m;
  double heading_deg, pitch_deg; /* NaN selects the angle automatically */
  double fov_y_deg;
  double sun_angles_deg[2]; /* azimuth and elevation */
  double time_s;
  double exposure_ev, visibility_m;
  double step_m; /* NaN selects it automatically */
  float quality;
  uint32_t size_px[2], sample_count, seed;
  GpuApi api;
} SceneOptions;

typedef struct Circle {
  double x_m, z_m, radius_m;
} Circle;

/* A line between two positions, and a positive size. */
typedef struct Stroke {
  SwardPoint from, to;
  double size;
} Stroke;

/* The option table that fills the members of a SceneOptions other than `terrain`. */
extern const ArgsOption SCENE_OPTIONS[];

/* Expands to the ArgsGroup initialisers of a SceneOptions that is located at `offset`. */
#define SCENE_OPTION_GROUPS(offset)                                                                                    \
  {SCENE_OPTIONS, (offset)}, {TERRAIN_MAP_OPTIONS, (offset) + offsetof(SceneOptions, terrain)},                        \
      {TERRAIN_SCALE_OPTIONS, (offset) + offsetof(SceneOptions, terrain)},                                             \
      {UP_AXIS_OPTIONS, (offset) + offsetof(SceneOptions, terrain)}, {                                                 \
    MODEL_OPTIONS, (offset) + offsetof(SceneOptions, terrain)                                                          \
  }

/* Returns the values that apply when no option is given. */
SceneOptions get_default_scene_options(void);

/* Returns whether the value of --look is a file path and not a preset name. */
bool is_look_file(const char *look);

/* Parses the X,Z,RADIUS of --stamp or --cut. */
[[nodiscard]] bool parse_circle(const char *text, Circle *out_circle);

/* Parses X1,Z1,X2,Z2,SIZE. */
[[nodiscard]] bool parse_stroke(const char *text, Stroke *out_stroke);

#endif
