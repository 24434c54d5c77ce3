/* Compiles a look's lay, rows, painted values and weather into SwardPatternUniforms. */
#ifndef SWARD_CORE_ENVIRONMENT_PATTERNS_H
#define SWARD_CORE_ENVIRONMENT_PATTERNS_H

#include "core/base/shader_types.h"
#include "core/look/param_table.h"

/* `maps` has the ground's SwardMap bits. A value that is painted by an absent map has no effect. */
SwardPatternUniforms sw_compute_pattern_uniforms(const SwParams *look, uint32_t maps, SwardPoint eye);

/* Returns 1 between rows and in tramlines, and 0 elsewhere. */
float sw_get_row_gap(const SwardPatternUniforms *patterns, SwardPoint eye, SwardPoint position);

#endif
