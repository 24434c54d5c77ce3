/* Painted lines and arcs, which the shaders evaluate analytically. */
#ifndef SWARD_CORE_ENVIRONMENT_MARKINGS_H
#define SWARD_CORE_ENVIRONMENT_MARKINGS_H

#include "core/base/shader_types.h"
#include "sward/play.h"

/* Valid when zeroed. */
typedef struct SwMarkings {
  SwardPoint origin; /* in field space; `items` are relative to it */
  SwardMarkingData items[SWARD_MAX_MARKINGS];
  uint32_t count;
} SwMarkings;

/* Validates and converts the host's `markings`. A failure changes nothing. */
[[nodiscard]] SwardResult sw_set_markings(SwMarkings *out_markings, const SwardSpace *space,
                                          const SwardMarking *markings, uint32_t count, SwardMessage *out_error);

/* Writes the markings into the uniform block that holds them. */
void sw_copy_markings(const SwMarkings *markings, SwardTurfLayer turf_layers[SWARD_MAX_LAYERS]);

void sw_add_marking_uniforms(const SwMarkings *markings, SwardPoint eye, SwardPatternUniforms *patterns);

#endif
