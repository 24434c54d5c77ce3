/* The modules, programs and bind group layouts, which tools/shadergen/programs.ts defines. */
#include "core/base/shader_types.h"
#include "core/gpu/bind_groups.h"

#include "shaders.inc"

static_assert(SWARD_LAYER_FORM_BLADES == SWARD_FORM_BLADES && SWARD_LAYER_FORM_PROPS == SWARD_FORM_PROPS,
              "the shaders' form constants must equal SwardForm's");
static_assert(SWARD_CELL_SPLIT_RISING == SWARD_SPLIT_RISING && SWARD_CELL_SPLIT_FALLING == SWARD_SPLIT_FALLING,
              "the shaders' split constants must equal SwardSplit's");
static_assert(SWARD_CLIPMAP_HAS_MASK_OR_WINTER == (SWARD_MAP_MASK | SWARD_MAP_WINTER) &&
                  SWARD_CLIPMAP_HAS_COLOUR == SWARD_MAP_COLOUR && SWARD_CLIPMAP_HAS_SPLAT == SWARD_MAP_SPLAT,
              "the shaders' map flags must equal SwardMap's");

typedef struct ModuleRow {
  const char *const *sources;
  uint32_t source_count;
} ModuleRow;

typedef struct LayoutRow {
  SwardLayout layout;
  const SwResourceId *resources; /* for each binding */
} LayoutRow;

#include "core/gpu/generated/program_tables.h"

static_assert(SW_COUNT(MODULES) <= SWARD_MAX_MODULES && SW_COUNT(LAYOUTS) <= SWARD_MAX_LAYOUTS &&
                  SW_COUNT(PROGRAMS) <= SWARD_MAX_PROGRAMS,
              "the limits in backend.h must cover the tables");

const SwardProgram *sward_get_program(uint32_t program) {
  return program < SW_COUNT(PROGRAMS) ? &PROGRAMS[program] : nullptr;
}

const SwardLayout *sward_get_layout(uint32_t layout) {
  return layout < SW_COUNT(LAYOUTS) ? &LAYOUTS[layout].layout : nullptr;
}

const SwResourceId *sw_get_layout_resources(uint32_t layout) { return LAYOUTS[layout].resources; }

const char *sward_get_module_source(uint32_t module, uint32_t index) {
  return module < SW_COUNT(MODULES) && index < MODULES[module].source_count ? MODULES[module].sources[index] : nullptr;
}
