/* The part of an update that writes trampling and exclusions to the sparse map. */
#ifndef SWARD_CORE_FIELD_SPARSE_MAP_UPDATE_H
#define SWARD_CORE_FIELD_SPARSE_MAP_UPDATE_H

#include "core/field/field.h"

/* Advances the sparse map to `field->frame`, uploads it, and returns its uniforms. The terrain must be up to date. */
SwardSparseMapUniforms sw_update_sparse_map(SwardField *field);

#endif
