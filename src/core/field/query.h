/* Evaluates the field at a point on the CPU, with the same density rules and noise as the GPU. */
#ifndef SWARD_CORE_FIELD_QUERY_H
#define SWARD_CORE_FIELD_QUERY_H

#include "core/field/query_scene.h"
#include "core/terrain/clipmap_query.h"

typedef struct SwPointSample {
  SwGroundSample ground; /* on a surface, its normal is in the local space whose y axis is the growth direction */
  SwardEnvironmentSample environment;
  SwardPoint position;    /* on the ground, in field space */
  bool has_no_candidates; /* true on a surface's triangle that has no density */
  float up_y;             /* of the growth direction */
  /* These are zero until sw_add_exclusions_to_sample(). */
  float excluded_depth_m; /* how far the point is past the outer edge of an exclusion's fade */
  uint32_t hole_count;
  SwardExclusionBox holes[SWARD_MAX_HOLES]; /* relative to `position` */
  bool is_in_footprint;                     /* of a prop; only sward_query_grass() and sward_grass_at() test it */
  float row_gap;                            /* 1 between rows and in tramlines */
} SwPointSample;

/* Samples the ground and the noise, and leaves `environment.edits` zero. sw_prepare_query() must have succeeded. */
SwPointSample sw_sample_unedited_point(SwardField *field, double x_m, double z_m);

/* Completes an unedited sample with the edits, the exclusions and the holes. */
SwPointSample sw_add_edits_to_sample(SwardField *field, SwPointSample sample);

/* Returns whether the candidate in `cell` of a layer is a prop, given the sample at its root. `out_prop` is then in
 * field space, as if the growth direction were y. */
bool sw_evaluate_prop(const SwCompiledLook *look, uint32_t layer_index, SwardCell cell, const SwPointSample *sample,
                      SwardProp *out_prop);

/* Returns whether cell (`x`, `z`) of a layer on terrain has a prop whose root is in `area`. It is in field space. */
bool sw_find_prop_in_cell(SwardField *field, uint32_t layer_index, int64_t x, int64_t z, SwardRect area,
                          SwardProp *out_prop);

/* The output of sward_list_props(). */
typedef struct SwPropList {
  SwardProp *props;
  uint32_t capacity, count;
} SwPropList;

/* Converts `prop` from field space to the host's, and counts it even if `list` is full. */
void sw_append_prop(const SwardField *field, SwPropList *list, SwardProp prop);

/* Returns the mean height of the grass times its density as a fraction of full, in metres. Props are excluded. */
float sw_get_canopy_depth(const SwCompiledLook *look, const SwPointSample *sample);

#endif
