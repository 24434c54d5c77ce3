/* Sward: real-time grass for any terrain. This header has no GPU types; sward/wgpu.h draws a field. */
#ifndef SWARD_H
#define SWARD_H

#include "atlas.h"
#include "base.h"
#include "look.h"
#include "mesh.h"
#include "space.h"
#include "surface.h"
#include "terrain.h"

#define SWARD_MAX_VIEWS 16
#define SWARD_MAX_CASCADES 4
#define SWARD_MAX_HOLES 8
#define SWARD_MAX_ATLASES 32 /* atlases and meshes that a host registers */

/* Quality is a continuous value from 0 to 3. These are its named levels. */
#define SWARD_QUALITY_LOW 0.0f
#define SWARD_QUALITY_MEDIUM 1.0f
#define SWARD_QUALITY_HIGH 2.0f
#define SWARD_QUALITY_ULTRA 3.0f

typedef struct SwardField SwardField;

typedef struct SwardCamera {
  SwardPoint position;
  float view_from_world[16]; /* only the rotation is read; `position` gives the translation in double precision */
  float clip_from_view[16];  /* perspective or orthographic, with any depth range */
  uint32_t height_px;        /* of the viewport */
  float jitter[2]; /* the offset that the projection adds to clip x / w and y / w; motion vectors exclude it */
} SwardCamera;

/* One frame. `eye` is the main camera: it selects LOD and fading in every view, so that shadows and mirrors show the
 * same plants. */
typedef struct SwardFrame {
  SwardCamera eye;
  double seconds;
} SwardFrame;

/* One shadow map of the sun: a layer of the host's depth texture. */
typedef struct SwardCascade {
  SwardCamera camera; /* that rendered the map; `height_px` is the map's size */
  float bias;         /* added to a point's depth before the comparison */
} SwardCascade;

/* The built-in lighting. A matt surface shows `albedo / pi * (sun * max(n . l, 0) * shadow + ambient)`, where ambient
 * runs from `ground` to `sky` as the normal turns upwards. Fog then mixes in its colour, by
 * `1 - (1 - saturate((depth - fog_start_m) / (fog_end_m - fog_start_m))) * exp(-fog_density * distance)`.
 * The fog's colour is `fog + fog_glow * max(l . ray, 0)^8`. */
typedef struct SwardLight {
  SwardCascade cascades[SWARD_MAX_CASCADES]; /* finest first; a point uses the first that contains it */
  uint32_t cascade_count;
  bool reversed_depth; /* the shadow maps have 1 nearest the sun */
  float to_sun[3];
  float sun[3], sky[3], ground[3]; /* irradiance */
  float fog[3], fog_glow[3];
  float fog_start_m, fog_end_m; /* linear fog is off unless `fog_end_m` > `fog_start_m` */
  float fog_density;            /* per metre */
} SwardLight;

/* A box on the ground in which no plant or prop is drawn, such as the inside of a vehicle. The turf stays. On a surface
 * it covers the floor that `centre` belongs to, as in sward_query_grass(), up to halfway to the floors above and below.
 */
typedef struct SwardHole {
  SwardPoint centre;
  float half_x_m, half_z_m;
  float yaw_rad; /* about the field's y, from its z towards its x */
} SwardHole;

typedef enum SwardViewKind {
  SWARD_VIEW_COLOUR, /* what a camera sees */
  SWARD_VIEW_SHADOW, /* the layers that cast shadows, at a lower LOD, for a light's depth map */
} SwardViewKind;

typedef struct SwardStats {
  uint64_t gpu_bytes;     /* the size of the buffers and textures of the field and its views */
  uint32_t patches_baked; /* terrain patches loaded by the last update */
  uint32_t tiles;         /* sent to the GPU for the views prepared since the last update */
  float kept_share;       /* 1, or the smallest fraction of plants kept by a view that was thinned to its budget */
} SwardStats;

/* The instances that a view drew, decoded from a read-back. */
typedef struct SwardCounts {
  uint32_t plants, triangles;
  uint32_t layer_plants[SWARD_MAX_LAYERS];
} SwardCounts;

typedef struct SwardPlant {
  SwardPoint root;         /* in field space */
  float height_m, width_m; /* after width compensation and fading */
  float bend_rad[2];       /* towards x and z */
  float up[3];             /* the growth direction */
  float detail;            /* the LOD, 0 (coarsest) to 3; a fraction is the morph from the coarser LOD */
  float tip_colour[3];
  float sun; /* the fraction of sunlight that passes the clouds */
  uint32_t layer;
  uint32_t cell; /* the atlas cell of a card */
} SwardPlant;

/* Creates a field with the default look, flat terrain and high quality. The same `seed` always gives the same plants.
 */
SWARD_API SwardResult sward_create(const SwardAllocator *allocator, uint32_t seed, SwardField **out_field);

/* Destroys `field`, which may be null. Destroy its backend first. */
SWARD_API void sward_destroy(SwardField *field);

/* Returns the one-line message of the last call that failed on this field or on its backend. */
SWARD_API const char *sward_error(const SwardField *field);

/* Advances a field that has no backend, such as a server's, and applies its settings. Of `frame->eye` only `position`
 * is read, and the whole camera may be zero. Fails with SWARD_ERROR_ORDER on a field that has a backend, whose own
 * update does this. */
SWARD_API SwardResult sward_update(SwardField *field, const SwardFrame *frame);

/* Returns a one-line message if the field's current settings are valid but do not fit together, and otherwise "". That
 * is the case while a layer selects a splat channel that the ground does not have. The string is valid until the next
 * call of this function. */
SWARD_API const char *sward_get_warning(SwardField *field);

/* Copies `look` into the field. Like every setter, it takes effect at the next update. The wind eases into its new
 * state. Fails with SWARD_ERROR_NAME if a layer names an atlas or a mesh that is neither built in nor registered. */
SWARD_API SwardResult sward_set_look(SwardField *field, const SwardLook *look);
SWARD_API SwardResult sward_set_preset(SwardField *field, const char *name);

/* Copies `terrain`, but not the data of its rasters, and discards all cached terrain samples. */
SWARD_API SwardResult sward_set_terrain(SwardField *field, const SwardTerrain *terrain);

/* Places the plants on `surface`, until a terrain or another surface is set. `surface` must stay alive until then. */
SWARD_API SwardResult sward_set_surface(SwardField *field, const SwardSurface *surface);

/* Sets the field's transform, with immediate effect. Points that were passed earlier keep their positions in field
 * space. Use it to follow a floating origin, or a vehicle that carries the field. No terrain is sampled again. */
SWARD_API SwardResult sward_set_space(SwardField *field, const SwardSpace *space);

/* Marks `area` of the terrain to be sampled again, after the host has changed it. */
SWARD_API SwardResult sward_refresh_terrain(SwardField *field, SwardRect area);

/* Sets the quality, from 0 to 3. Small changes cause no popping, so a host may drive it from its frame time. */
SWARD_API SwardResult sward_set_quality(SwardField *field, float quality);

/* A positive `reach_m` selects the reference mode, the ground truth that normal drawing approximates. It draws every
 * plant within that distance, with no thinning or turf blending, and a budget of four million plants for each view. 0
 * turns it off. */
SWARD_API SwardResult sward_set_reference(SwardField *field, float reach_m);

/* Sets the built-in lighting. The default is a clear day with no shadow map and no fog. */
SWARD_API SwardResult sward_set_light(SwardField *field, const SwardLight *light);
SWARD_API SwardLight sward_light_default(void);

/* Registers `atlas`, which layers select by `name` in their `atlas.name`. It replaces any atlas of that name, including
 * a built-in one. The field does not copy it, so it must outlive the field, or be replaced or removed. */
SWARD_API SwardResult sward_set_atlas(SwardField *field, const char *name, const SwardAtlas *atlas);

/* Like sward_set_atlas(), for a mesh that layers of props select in their `mesh.name`. */
SWARD_API SwardResult sward_set_mesh(SwardField *field, const char *name, const SwardMesh *mesh);

/* Unregister an atlas or a mesh, which the host may then destroy. If the field's look uses `name`, the built-in asset
 * of that name replaces it; if there is none, they fail with SWARD_ERROR_ORDER. An unregistered `name` fails with
 * SWARD_ERROR_NAME. */
SWARD_API SwardResult sward_remove_atlas(SwardField *field, const char *name);
SWARD_API SwardResult sward_remove_mesh(SwardField *field, const char *name);

/* Copies a cloud shadow map, which replaces the look's procedural clouds; null restores those. The red channel is the
 * cloud's thickness, and `clouds.darkness` is the fraction of sunlight that the thickest cloud blocks. */
SWARD_API SwardResult sward_set_cloud_map(SwardField *field, const SwardImage *map);

/* Positions the cloud map on the ground, with its top left corner at (`x_m`, `z_m`). It repeats every `size_m`. */
SWARD_API SwardResult sward_move_cloud_map(SwardField *field, double x_m, double z_m, double size_m);

/* Replaces the holes. They may move in every frame. For static shapes, use sward_add_exclusion(). */
SWARD_API SwardResult sward_set_holes(SwardField *field, const SwardHole *holes, uint32_t count);

/* Returns whether any layer of the field's look casts shadows. If none does, shadow views are empty and may be skipped.
 */
SWARD_API bool sward_casts_shadows(const SwardField *field);

/* Returns the statistics of the last update, and of the views prepared since. */
SWARD_API SwardStats sward_stats(const SwardField *field);

/* Decodes the header of a view's read-back, which the backend provides. */
SWARD_API SwardResult sward_read_counts(const void *readback, size_t bytes, SwardCounts *out_counts);

/* Decodes the first `capacity` plants of a view's full read-back, in draw order. */
SWARD_API SwardResult sward_read_plants(const void *readback, size_t bytes, SwardPlant *out_plants, uint32_t capacity);

#endif
