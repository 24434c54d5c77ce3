/* The parts of queries that differ on a surface. sw_prepare_query() must have succeeded, with a surface. Samples are
 * unedited, and their altitude is NaN where there is no floor. */
#ifndef SWARD_CORE_FIELD_SURFACE_QUERY_H
#define SWARD_CORE_FIELD_SURFACE_QUERY_H

#include "core/field/query.h"
#include "core/surface/placement.h"

SwPointSample sw_sample_surface_point(const SwardField *field, const SwSurfacePoint *point);

SwPointSample sw_sample_top_floor(const SwardField *field, double x_m, double z_m);

/* Samples the floor that sw_find_surface_floor() selects for `position`, which is in field space. */
SwPointSample sw_sample_floor(const SwardField *field, SwardPoint position);

/* Returns about as many candidates as `layer` has over `area`, or more. */
double sw_estimate_surface_candidates(const SwardSurface *surface, const SwardLayer *layer, SwardRect area);

void sw_list_surface_props(SwardField *field, uint32_t layer_index, SwardRect area, SwPropList *list);

#endif
