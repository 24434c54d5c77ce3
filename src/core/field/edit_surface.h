/* Finds the bands of height in which a brush meets a surface. */
#ifndef SWARD_CORE_FIELD_EDIT_SURFACE_H
#define SWARD_CORE_FIELD_EDIT_SURFACE_H

#include "core/interaction/edit_stroke.h"
#include "sward/surface.h"

/* Stages `brush` in the bands of tile (`x`, `z`) that hold its part of `surface`. Returns false if an allocation fails.
 */
[[nodiscard]] bool sw_stage_surface_tile(SwEditBatch *batch, const SwEditBrush *brush, const SwardSurface *surface,
                                         int32_t x, int32_t z);

#endif
