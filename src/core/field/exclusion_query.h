/* Applies exclusions, holes, the footprints of props and trampling to queries, as the shaders do to plants. The query
 * scene must be prepared, and positions are on the ground, in field space. */
#ifndef SWARD_CORE_FIELD_EXCLUSION_QUERY_H
#define SWARD_CORE_FIELD_EXCLUSION_QUERY_H

#include "core/field/query.h"

/* Sets `sample->excluded_depth_m`, `sample->holes` and `sample->hole_count`. */
void sw_add_exclusions_to_sample(const SwardField *field, SwPointSample *sample);

/* Returns the factor on a layer's density from the sample's exclusions, and that on its plants' size from its holes. */
float sw_get_exclusion_factor(const SwardLayer *layer, const SwPointSample *sample);
float sw_get_hole_fade(const SwardLayer *layer, const SwPointSample *sample);

/* Returns whether `position` is in the footprint of a prop. It may call the terrain's callback. */
bool sw_is_in_prop_footprint(SwardField *field, SwardPoint position);

/* Returns the trampling at the sample, as of the last update. */
SwTrampleSample sw_get_sample_trampling(const SwardField *field, const SwPointSample *sample);

#endif
