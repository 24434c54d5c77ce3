/* Interaction: trampling, exclusions, persistent edits, and queries that need no GPU. */
#ifndef SWARD_PLAY_H
#define SWARD_PLAY_H

#include "shape.h"
#include "sward.h"

#define SWARD_MAX_TRAMPLERS 1024
#define SWARD_MAX_STAMPS 1024 /* between two updates */
#define SWARD_MAX_TRAMPLE_RADIUS_M 16.0f
#define SWARD_MAX_EDIT_RADIUS_M 100.0f
#define SWARD_EDITS_VERSION 2

/* A capsule from `a` to `b`, or a sphere if they are equal. It flattens the grass that it touches, unless it is
 * entirely underground there. A vertical capsule is treated as a sphere at its lower end. */
typedef struct SwardTrampler {
  SwardPoint a, b;
  float radius_m;
  /* A trampler whose `id` existed at the last update is swept from its previous position, unless that is over 20 m
   * away. */
  uint32_t id;
} SwardTrampler;

/* Replaces the tramplers, which act at every update until they are replaced. Grass is trampled at any distance from the
 * main camera, and recovers over the look's `trample.recovery`. An update may call the terrain's callback for the
 * ground under a trampler. Fails with SWARD_ERROR_RANGE unless every position is finite and every radius is positive
 * and within the limit. */
SWARD_API SwardResult sward_set_tramplers(SwardField *field, const SwardTrampler *tramplers, uint32_t count);

/* Flattens the grass within `radius_m` of `centre` once, at the next update. On terrain, the height of `centre` is
 * ignored. */
SWARD_API SwardResult sward_stamp(SwardField *field, SwardPoint centre, float radius_m);

/* Keeps grass, props and turf out of `shape` until it is removed. Queries count it at once, and it is drawn from the
 * next update. Exclusions are not edits: planting does not override them, and they are not restored, cleared or saved.
 * `out_id`, which may be null, receives an id that is never 0 and is never reused. */
SWARD_API SwardResult sward_add_exclusion(SwardField *field, const SwardGroundShape *shape, uint32_t *out_id);

/* Fails with SWARD_ERROR_NAME if no exclusion has `id`. */
SWARD_API SwardResult sward_remove_exclusion(SwardField *field, uint32_t id);
SWARD_API SwardResult sward_clear_exclusions(SwardField *field);

typedef enum SwardEditKind {
  SWARD_EDIT_CUT,     /* to `height_m` */
  SWARD_EDIT_REMOVE,  /* leaves bare ground */
  SWARD_EDIT_PLANT,   /* grows grass at full density, including on masked ground */
  SWARD_EDIT_TINT,    /* towards `colour` */
  SWARD_EDIT_RESTORE, /* undoes all other kinds; with `regrow_s`, they return over that time */
  SWARD_EDIT_LAY,     /* lays grass over along the stroke, or towards `heading_rad` */
  SWARD_EDIT_WET,     /* soaks grass, which dries over `regrow_s` */
} SwardEditKind;

/* A stroke along the ground from `from` to `to`, or a circle if they are equal. On terrain, their heights are ignored.
 * On a surface, they select the floor or the part of a wall. */
typedef struct SwardEdit {
  SwardPoint from, to;
  SwardEditKind kind;
  float radius_m;
  float softness; /* the fraction of the radius over which the edit fades out, 0 to 1 */
  float strength; /* 0 to 1 */
  float height_m; /* of a cut, 0 to 2 */
  float colour[3];
  float regrow_s;    /* the time over which the edit fades, up to 1e7; 0 means permanent */
  float lay;         /* how far SWARD_EDIT_LAY, or a cut along a stroke, lays the grass over, 0 to 1 */
  float heading_rad; /* of the lay in a circle or a shape: 0 is the field's -z, and pi / 2 its +x */
} SwardEdit;

/* Returns a permanent circle of radius 1 m at full strength, with a cut height of 6 cm, a white tint and a
 * `lay` of 1. */
SWARD_API SwardEdit sward_edit_default(SwardEditKind kind);

/* Applies `edit`, which is visible from the next update. Edits are stored sparsely, on a grid of 12.5 cm.
 * `out_cut_m3`, which may be null, receives the volume of grass removed: the area, times the density as a fraction of
 * full, times the height lost. Requesting it may call the terrain's
 * callback. A stroke is at most 2 km long and 100,000 square metres in area. */
SWARD_API SwardResult sward_edit(SwardField *field, const SwardEdit *edit, float *out_cut_m3);

/* Like sward_edit(), with `shape` in place of the stroke; `from` and `to` are ignored. The edit fades out over
 * `radius_m * softness` inside the outline. Fails with SWARD_ERROR_LIMIT if the shape covers over half a square
 * kilometre. */
SWARD_API SwardResult sward_edit_shape(SwardField *field, const SwardEdit *edit, const SwardGroundShape *shape,
                                       float *out_cut_m3);
SWARD_API SwardResult sward_clear_edits(SwardField *field);

/* Sets `*out_bytes` to the size of the serialised edits, and writes them if `buffer` is not null. Fails with
 * SWARD_ERROR_LIMIT if `capacity` is too small. */
SWARD_API SwardResult sward_save_edits(SwardField *field, void *buffer, size_t capacity, size_t *out_bytes);

/* Replaces the edits with serialised ones. A corrupt buffer, or one of a later version, fails with SWARD_ERROR_FORMAT.
 */
SWARD_API SwardResult sward_load_edits(SwardField *field, const void *buffer, size_t bytes);

#define SWARD_MAX_WIND_SOURCES 8

typedef enum SwardWindKind {
  SWARD_WIND_DOWNWASH, /* a rotor's steady outward flow, which is strongest at `radius_m` */
  SWARD_WIND_BLAST,    /* a ring that expands at 20 m/s, and fades out at `radius_m` */
} SwardWindKind;

/* Wind that blows away from `centre`. On terrain, the height of `centre` is ignored. */
typedef struct SwardWindSource {
  SwardPoint centre;
  SwardWindKind kind;
  float radius_m; /* 0.1 to 1000 */
  float bend_rad; /* the strongest bend of a layer whose `sway` is 1, 0 to 4 */
  float age_s;    /* of a blast at the next update, from which it advances; negative delays it */
} SwardWindSource;

/* Replaces the local winds, which add to the look's wind from the next update until they are replaced. */
SWARD_API SwardResult sward_set_wind_sources(SwardField *field, const SwardWindSource *sources, uint32_t count);

#define SWARD_MAX_MARKINGS 32

/* A painted line with square ends, which is sharp at any distance. It applies to every floor of a surface. */
typedef struct SwardMarking {
  SwardPoint from, to; /* the ends of a straight line, or the centre and the midpoint of an arc */
  float arc_rad;       /* 0 for a straight line, or the angle of an arc, up to 2 pi for a circle */
  float width_m;       /* 0.001 to 100 */
  float colour[3];
} SwardMarking;

/* Replaces the markings, from the next update. Later ones are painted over earlier ones. They are not edits, so they
 * are not restored, cleared or saved. */
SWARD_API SwardResult sward_set_markings(SwardField *field, const SwardMarking *markings, uint32_t count);

/* The grass at a point, after edits, exclusions, holes and the footprints of props. Props are not counted as plants. */
typedef struct SwardGrassAt {
  float ground_m;     /* NaN over nodata, or where the terrain's data is not available yet */
  float height_m;     /* the mean plant height */
  float density;      /* plants per square metre */
  float wind_rad[2];  /* how far the wind bends a plant towards x and z */
  float gust;         /* 0 to 1 */
  int32_t layer;      /* the index of the layer with the most plants, or -1 if there are none */
  float trampled;     /* from 0 (upright) to 1 (flat); `height_m` does not include it */
  float trample_mark; /* the weight of the trampled colour, which outlasts the flattening, 0 to 1 */
} SwardGrassAt;

/* Queries any point of the world, with the look and time of the last update. Before the first update, and after the
 * ground is replaced, it uses the current look. It may call the terrain's callback. On a surface it answers for the top
 * floor. */
SWARD_API SwardResult sward_grass_at(SwardField *field, double x_m, double z_m, SwardGrassAt *out_grass);

/* The same for `point` in the host's coordinates, whose height is ignored on terrain. On a surface it selects a floor:
 * the nearest one within 0.5 m, which may be a wall if `align` is above 0; or else the first one below; or else the
 * first one above. On a radial surface, below is towards the origin. */
SWARD_API SwardResult sward_query_grass(SwardField *field, SwardPoint point, SwardGrassAt *out_grass);

typedef struct SwardProp {
  SwardPoint root; /* in the host's coordinates */
  float up[3];     /* its local y axis, in the host's axes */
  float yaw_rad;   /* about `up`, from the field's z towards its x, after the shortest rotation from y to `up` */
  float height_m;  /* the scale of its mesh along y */
  float girth_m;   /* the scale of its mesh along x and z */
  float footprint_m;
  uint32_t layer;
} SwardProp;

/* Lists the props whose roots are in `area`, on any floor, for colliders. Sets `*out_count` to their number, and writes
 * the first `capacity`. `layers` has bit `1 << layer` set for each layer to include. Fails with SWARD_ERROR_LIMIT if
 * the area could contain over four million props. It may call the terrain's callback. */
SWARD_API SwardResult sward_list_props(SwardField *field, SwardRect area, uint32_t layers, SwardProp *out_props,
                                       uint32_t capacity, uint32_t *out_count);

#endif
