#include "core/gpu/bind_groups.h"

static_assert(SWARD_MAX_LAYERS == SWARD_BIND_GROUPS_PER_LAYOUT && SWARD_MAX_VIEWS == SWARD_BIND_GROUPS_PER_LAYOUT,
              "a bind group's index is that of a layer or of a view");

static uint32_t resolve_resource(const SwBindGroupState *state, SwResourceId resource, uint32_t index) {
  switch (resource) {
  case SW_RESOURCE_ATLAS:
  case SW_RESOURCE_GEOMETRY_DATA: return resource + state->asset_owner_indices[index];
  case SW_RESOURCE_CLAMP_SAMPLER:
    return state->layers[index].form == SWARD_FORM_PROPS ? SW_RESOURCE_REPEAT_SAMPLER : resource;
  case SW_RESOURCE_COLOUR_CLIPMAP: return state->is_on_surface ? SW_RESOURCE_SURFACE_COLOUR : resource;
  case SW_RESOURCE_MASK_CLIPMAP: return state->is_on_surface ? SW_RESOURCE_SURFACE_DENSITY : resource;
  default: return resource >= SW_RESOURCE_MATERIAL_UNIFORMS ? resource + index : resource;
  }
}

uint32_t sw_resolve_bind_group(const SwBindGroupState *state, uint32_t bind_group,
                               uint32_t out_resources[SWARD_MAX_BINDINGS]) {
  const uint32_t layout_id = bind_group / SWARD_BIND_GROUPS_PER_LAYOUT;
  const SwardLayout *layout = sward_get_layout(layout_id);
  if (!layout) return 0;
  for (uint32_t i = 0; i < layout->binding_count; i++)
    out_resources[i] =
        resolve_resource(state, sw_get_layout_resources(layout_id)[i], bind_group % SWARD_BIND_GROUPS_PER_LAYOUT);
  return layout->binding_count;
}
