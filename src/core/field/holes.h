/* Resolves a field's holes to boxes with a height range. */
#ifndef SWARD_CORE_FIELD_HOLES_H
#define SWARD_CORE_FIELD_HOLES_H

#include "core/base/shader_types.h"
#include "sward/sward.h"

/* Returns the box of `hole`, relative to `origin`. Both are in field space. `surface` is null on terrain. */
SwardExclusionBox sw_compute_hole_box(const SwardHole *hole, const SwardSurface *surface, SwardPoint origin);

#endif
