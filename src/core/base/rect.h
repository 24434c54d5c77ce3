/* Axis-aligned rectangles on the ground. One whose `min_x_m` is not below its `max_x_m` is empty. */
#ifndef SWARD_CORE_BASE_RECT_H
#define SWARD_CORE_BASE_RECT_H

#include "sward/base.h"

#include <math.h>

/* Returns whether `bounds` is not empty, and overlaps or touches `area`. */
static inline bool sw_rects_overlap(SwardRect bounds, SwardRect area) {
  return bounds.min_x_m < bounds.max_x_m && bounds.min_x_m <= area.max_x_m && area.min_x_m <= bounds.max_x_m &&
         bounds.min_z_m <= area.max_z_m && area.min_z_m <= bounds.max_z_m;
}

/* Expands `bounds`, which may be empty, to contain `area`. */
static inline void sw_expand_rect(SwardRect *bounds, SwardRect area) {
  if (bounds->min_x_m >= bounds->max_x_m) *bounds = area;
  *bounds = (SwardRect){fmin(bounds->min_x_m, area.min_x_m), fmin(bounds->min_z_m, area.min_z_m),
                        fmax(bounds->max_x_m, area.max_x_m), fmax(bounds->max_z_m, area.max_z_m)};
}

/* Returns `area` with each edge moved outwards by `margin_m`. */
static inline SwardRect sw_pad_rect(SwardRect area, double margin_m) {
  return (SwardRect){area.min_x_m - margin_m, area.min_z_m - margin_m, area.max_x_m + margin_m,
                     area.max_z_m + margin_m};
}

#endif
