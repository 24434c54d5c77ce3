/* Draws one flowering stem, for the atlases "flowers" and "cards". */
#ifndef SWARD_CORE_BUILTIN_ATLAS_FLOWER_STEM_H
#define SWARD_CORE_BUILTIN_ATLAS_FLOWER_STEM_H

#include "core/builtin/atlas/flower_table.h"

/* Draws a stem along `curve` with its head, leaves and branches. At a `scale` of 1 the cell represents 0.6 m. */
void sw_draw_flower_stem(SwCanvas *canvas, SwFlowerType type, const SwCurve *curve, float scale);

#endif
