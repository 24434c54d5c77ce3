/* Describes a view's draws and a field's bind groups to a backend. */
#include "core/base/validation.h"
#include "core/field/field.h"
#include "core/gpu/bind_groups.h"
#include "core/gpu/passes.h"

static_assert(SWARD_DRAWS_PER_OBJECT == SWARD_LOD_COUNT, "an object is a layer, with one draw for each LOD");

uint32_t sward_get_bind_group(const SwardField *field, uint32_t bind_group,
                              uint32_t out_resources[SWARD_MAX_BINDINGS]) {
  if (!field || !out_resources) return 0;
  const SwBindGroupState state = {.layers = field->look.layers,
                                  .asset_owner_indices = field->assets.owner_layer_indices,
                                  .is_on_surface = field->frame.surface != nullptr};
  return sw_resolve_bind_group(&state, bind_group, out_resources);
}

/* Lists a program for each SwardShading. */
#define FOR_EACH_SHADING(prefix) {SW_PROGRAM_##prefix##_DEPTH, SW_PROGRAM_##prefix, SW_PROGRAM_##prefix##_CUSTOM}

/* Custom shading stays alpha-tested, because the alpha of its first output may hold anything. */
#define WITH_ALPHA_TO_COVERAGE(prefix)                                                                                 \
  {SW_PROGRAM_##prefix##_ALPHA_TO_COVERAGE_DEPTH, SW_PROGRAM_##prefix##_ALPHA_TO_COVERAGE,                             \
   SW_PROGRAM_##prefix##_ALPHA_TESTED_CUSTOM}

static SwProgramId select_draw_program(SwPipelineVariant variant, const SwardDrawOptions *options,
                                       bool has_sample_mask) {
  enum { ALPHA_TEST, SAMPLE_MASK, ALPHA_TO_COVERAGE, COVERAGE_MODE_COUNT };
  /* By variant, by coverage mode, and by shading. */
  static const SwProgramId PROGRAMS[][COVERAGE_MODE_COUNT][3] = {
      [SW_VARIANT_BLADE] = {FOR_EACH_SHADING(BLADE), FOR_EACH_SHADING(BLADE), FOR_EACH_SHADING(BLADE)},
      [SW_VARIANT_CARD] = {FOR_EACH_SHADING(CARD_ALPHA_TESTED), FOR_EACH_SHADING(CARD_MULTISAMPLED),
                           WITH_ALPHA_TO_COVERAGE(CARD)},
      [SW_VARIANT_PROP] = {FOR_EACH_SHADING(PROP), FOR_EACH_SHADING(PROP), FOR_EACH_SHADING(PROP)},
      [SW_VARIANT_TEXTURED_PROP] = {FOR_EACH_SHADING(TEXTURED_PROP_ALPHA_TESTED),
                                    FOR_EACH_SHADING(TEXTURED_PROP_MULTISAMPLED),
                                    WITH_ALPHA_TO_COVERAGE(TEXTURED_PROP)}};
  const int multisampled_mode = has_sample_mask ? SAMPLE_MASK : ALPHA_TO_COVERAGE;
  return PROGRAMS[variant][options->sample_count > 1 ? multisampled_mode : ALPHA_TEST][options->shading];
}

static SwardDraw describe_draw(const SwardField *field, uint32_t view_index, uint32_t layer_index, uint32_t lod,
                               SwProgramId program) {
  const SwView *view = &field->views[view_index];
  const SwardLayer *layer = &field->look.layers[layer_index];
  const bool has_props = layer->form == SWARD_FORM_PROPS;
  SwardDraw draw = {
      .program = program,
      .bind_groups = {sw_get_bind_group_id(program, 0, view_index), sw_get_bind_group_id(program, 1, layer_index)},
      .index_buffer = has_props ? SW_RESOURCE_PROP_INDICES + field->assets.owner_layer_indices[layer_index]
                                : SW_RESOURCE_BLADE_INDICES,
      .index_bits = has_props ? 32 : 16,
      .is_empty =
          !sward_is_view_prepared(field, view_index) || view->uniforms.layer_ranges[layer_index].tile_count == 0,
      .object_index = layer_index,
      .casts_shadows = layer->shadow_distance_m > 0};
  if (field->commands.backend.has_compute) {
    draw.indirect_buffer = SW_RESOURCE_DRAW_ARGUMENTS;
    draw.indirect_offset =
        ((view_index * SWARD_MAX_LAYERS + layer_index) * SWARD_LOD_COUNT + lod) * SW_DRAW_ARGUMENT_BYTES;
    return draw;
  }
  const uint32_t bound = draw.is_empty ? 0 : view->draw_bounds.bounds.layers[layer_index][lod];
  draw.first_index = layer->first_indices[lod];
  draw.index_count = 3 * layer->triangle_counts[lod] * (bound < layer->batch_size ? bound : layer->batch_size);
  draw.instance_count = bound ? sw_divide_rounding_up(bound, layer->batch_size) : 0;
  draw.is_empty = draw.index_count == 0;
  return draw;
}

SwardResult sward_get_draws(SwardField *field, uint32_t view, const SwardDrawOptions *options,
                            SwardDrawList *out_draws) {
  SwardResult result = SW_VALIDATE_CALL(field, options);
  if (!result) result = SW_VALIDATE_CALL(field, out_draws);
  if (!result) result = sw_validate_range(view, 0, SWARD_MAX_VIEWS - 1, "view", &field->error);
  if (!result)
    result = sw_validate_range((uint32_t)options->shading, 0, SWARD_SHADING_CUSTOM, "options.shading", &field->error);
  if (result) return SW_FINISH_CALL(field, result);
  uint32_t count = 0;
  for (uint32_t i = 0; i < field->look.layer_count; i++) {
    const SwProgramId program =
        select_draw_program(field->look.shapes[i], options, field->commands.backend.has_compute);
    /* The finest LOD, which is the nearest, is drawn first. */
    for (uint32_t lod = SWARD_LOD_COUNT; lod-- > 0;)
      field->draws[count++] = describe_draw(field, view, i, lod, program);
  }
  *out_draws = (SwardDrawList){field->draws, count};
  return SWARD_OK;
}
