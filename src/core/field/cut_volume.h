/* Measures the grass that an edit removes. */
#ifndef SWARD_CORE_FIELD_CUT_VOLUME_H
#define SWARD_CORE_FIELD_CUT_VOLUME_H

#include "core/field/field.h"
#include "core/interaction/edit_stroke.h"

/* Returns the volume, in cubic metres, that committing `batch` will remove. sw_prepare_query() must have succeeded. */
double sw_measure_cut_volume(SwardField *field, const SwEditBatch *batch, const SwEditBrush *brush);

#endif
