/* The built-in looks: the files of looks/, which cmake/GeneratePresets.cmake converts to arrays of nodes. */
#include "core/base/allocator.h"
#include "core/base/error.h"
#include "core/base/math.h"
#include "core/look/look.h"

#include <stdio.h>
#include <string.h>

typedef struct Preset {
  const char *name;
  const SwardLookNode *nodes;
  uint32_t node_count;
} Preset;

#include "presets.inc"

const char *sward_preset_name(uint32_t index) { return index < SW_COUNT(PRESETS) ? PRESETS[index].name : nullptr; }

const SwardLookNode *sw_get_default_look_nodes(uint32_t *out_node_count) {
  *out_node_count = PRESETS[0].node_count;
  return PRESETS[0].nodes;
}

SwardResult sw_load_preset(SwParams *params, const char *name, SwardMessage *error) {
  if (strcmp(name, "none") == 0) {
    sw_reset_params(params);
    return SWARD_OK;
  }
  char names[256] = "";
  for (const Preset *preset = PRESETS; preset < PRESETS + SW_COUNT(PRESETS); preset++) {
    if (strcmp(preset->name, name) == 0) return sw_read_look_nodes(params, preset->nodes, preset->node_count, error);
    (void)snprintf(names + strlen(names), sizeof names - strlen(names), "%s, ", preset->name);
  }
  return sw_set_error(error, SWARD_ERROR_NAME, "there is no look \"%.80s\"; the looks are %sand none", name, names);
}
