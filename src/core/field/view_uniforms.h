/* Computes a view's uniforms from its cameras and the frame. */
#ifndef SWARD_CORE_FIELD_VIEW_UNIFORMS_H
#define SWARD_CORE_FIELD_VIEW_UNIFORMS_H

#include "core/field/field.h"

/* Overwrites `view->uniforms`, except for the members that depend on tile selection, and records `camera`
 * for the next frame's motion vectors. `camera` is the one that `query->frusta[0]` was computed from. */
void sw_compute_view_uniforms(const SwFrameState *frame, const SwTileQuery *query, const SwardCamera *camera,
                              uint32_t view_index, SwView *view);

#endif
