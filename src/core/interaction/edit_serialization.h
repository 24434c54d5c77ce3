/* Saves and loads edits. docs/play.md specifies the format. */
#ifndef SWARD_CORE_INTERACTION_EDIT_SERIALIZATION_H
#define SWARD_CORE_INTERACTION_EDIT_SERIALIZATION_H

#include "core/interaction/edit_store.h"

/* Returns the size of the serialised edits, and writes them to `buffer` unless that is null. */
size_t sw_serialize_edits(const SwEditStore *store, void *buffer);

/* Reads `buffer` into `store`, which is empty. After a failure it is empty again. */
[[nodiscard]] SwardResult sw_deserialize_edits(SwEditStore *store, const void *buffer, size_t bytes,
                                               const SwardAllocator *allocator, SwardMessage *out_error);

#endif
