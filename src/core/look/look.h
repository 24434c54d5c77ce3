/* A look's state, and the operations on its parameters that the rest of the core uses. */
#ifndef SWARD_CORE_LOOK_LOOK_H
#define SWARD_CORE_LOOK_LOOK_H

#include "core/look/param_table.h"

struct SwardLook {
  SwParams params;
  SwardAllocator allocator;
  SwardMessage error;
};

/* Sets the parameter at `path`, as sward_look_set() describes. On failure `params` is unchanged. */
[[nodiscard]] SwardResult sw_set_param(SwParams *params, const char *path, const SwardValue *value,
                                       SwardMessage *error);

/* Replaces `params` with the built-in look called `name`. If there is none, `params` is unchanged. */
[[nodiscard]] SwardResult sw_load_preset(SwParams *params, const char *name, SwardMessage *error);

/* Returns the look file of the default built-in look. */
const SwardLookNode *sw_get_default_look_nodes(uint32_t *out_node_count);

/* Replaces `params` with the look file in `nodes`, of which there is at least one. On failure `params` is partly
 * written. */
[[nodiscard]] SwardResult sw_read_look_nodes(SwParams *params, const SwardLookNode *nodes, uint32_t node_count,
                                             SwardMessage *error);

/* Returns SWARD_ERROR_NULL, and records in `look`, unless that is null, that `argument` of `function` is null. */
SwardResult sw_report_null_look_argument(SwardLook *look, const char *function, const char *argument);

#endif
