/* Resolves the resources of each bind group. */
#ifndef SWARD_CORE_GPU_BIND_GROUPS_H
#define SWARD_CORE_GPU_BIND_GROUPS_H

#include "core/base/shader_types.h"
#include "core/gpu/resource_ids.h"

/* The state that decides which resource fills a binding. Both arrays have SWARD_MAX_LAYERS elements. */
typedef struct SwBindGroupState {
  const SwardLayer *layers;
  const uint32_t *asset_owner_indices; /* for each layer, the layer whose resources hold its atlas or mesh */
  bool is_on_surface;
} SwBindGroupState;

/* See sward_get_bind_group(). */
uint32_t sw_resolve_bind_group(const SwBindGroupState *state, uint32_t bind_group,
                               uint32_t out_resources[SWARD_MAX_BINDINGS]);

/* Returns the resource that each binding of a valid `layout` names. */
const SwResourceId *sw_get_layout_resources(uint32_t layout);

#endif
