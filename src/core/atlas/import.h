/* Imports an atlas from an image, for the modules above this one. */
#ifndef SWARD_CORE_ATLAS_IMPORT_H
#define SWARD_CORE_ATLAS_IMPORT_H

#include "sward/atlas.h"

/* sward_atlas_load() for a non-null `image` and `atlas`, without a function name in the error message. */
[[nodiscard]] SwardResult sw_import_atlas_grid(const SwardImage *image, uint32_t column_count, uint32_t row_count,
                                               const SwardAllocator *allocator, SwardAtlas **atlas,
                                               SwardMessage *error);

#endif
