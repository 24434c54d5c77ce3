/* Looks: their lifetime, and access to their parameters by path. */
#include "core/look/look.h"

#include "core/base/allocator.h"
#include "core/base/error.h"
#include "core/base/math.h"

#include <string.h>

enum { NO_LAYER = -1, ALL_LAYERS = -2, MAX_INDEX_DIGITS = 4 };

typedef struct ResolvedPath {
  const SwParamRow *row;
  int layer_index; /* NO_LAYER for a parameter of the whole look, and ALL_LAYERS for "layers.*" */
} ResolvedPath;

/* `name` is the end of `path`, after any "layers.N.". */
static SwardResult report_unknown_param(const char *path, const char *name, bool is_layer_param, SwardMessage *error) {
  if (sw_find_param(name, !is_layer_param))
    return sw_set_error(error, SWARD_ERROR_NAME, "there is no parameter \"%.80s\"; did you mean %s%s?", path,
                        is_layer_param ? "" : "layers.0.", name);
  return sw_set_error(error, SWARD_ERROR_NAME, "there is no parameter \"%.80s\"; did you mean %.*s%s?", path,
                      (int)(name - path), path, sw_find_nearest_param(name, is_layer_param)->name);
}

/* Finds the layer with the longest name that, with a dot, starts `selector`: the end of `path`, after "layers.". */
static SwardResult find_named_layer(const SwParams *params, const char *path, const char *selector, int *out_index,
                                    size_t *out_length, SwardMessage *error) {
  uint32_t match_count = 0;
  *out_length = 0;
  for (uint32_t i = 0; i < params->layer_count; i++) {
    const char *name = params->layers[i].name;
    const size_t length = strlen(name);
    if (length < *out_length || strncmp(selector, name, length) != 0 || selector[length] != '.') continue;
    match_count = length == *out_length ? match_count + 1 : 1;
    *out_length = length;
    *out_index = (int)i;
  }
  if (match_count == 1) return SWARD_OK;
  if (match_count > 1)
    return sw_set_error(error, SWARD_ERROR_NAME, "\"%.80s\": %u layers have that name; use an index", path,
                        match_count);
  return sw_set_error(
      error, SWARD_ERROR_NAME,
      "\"%.80s\" names no layer; it must have the form layers.0.height, layers.NAME.height or layers.*.height", path);
}

static SwardResult resolve_path(const SwParams *params, const char *path, ResolvedPath *resolved, SwardMessage *error) {
  static const char prefix[] = "layers.";
  const char *name = path;
  resolved->layer_index = NO_LAYER;
  if (strncmp(path, prefix, strlen(prefix)) == 0) {
    name += strlen(prefix);
    const bool is_wildcard = *name == '*';
    size_t length = is_wildcard ? 1 : strspn(name, "0123456789");
    if (length == 0 || length > MAX_INDEX_DIGITS || name[length] != '.') {
      const SwardResult result = find_named_layer(params, path, name, &resolved->layer_index, &length, error);
      if (result) return result;
    } else {
      resolved->layer_index = is_wildcard ? ALL_LAYERS : 0;
      for (size_t i = 0; i < length && !is_wildcard; i++)
        resolved->layer_index = resolved->layer_index * 10 + name[i] - '0';
    }
    name += length + 1;
  }
  const bool is_layer_param = resolved->layer_index != NO_LAYER;
  resolved->row = sw_find_param(name, is_layer_param);
  return resolved->row ? SWARD_OK : report_unknown_param(path, name, is_layer_param, error);
}

static bool has_param(const SwLayerParams *layer, const SwParamRow *row) {
  return (row->info.forms & (1u << layer->form.index)) != 0;
}

static bool is_form_param(const SwParamRow *row) {
  return row->info.forms && row->offset == offsetof(SwLayerParams, form);
}

/* Fails unless the layer exists and its form has the parameter. */
static SwardResult validate_layer(const SwParams *params, ResolvedPath resolved, const char *path,
                                  SwardMessage *error) {
  if (resolved.layer_index < 0 || (uint32_t)resolved.layer_index >= params->layer_count)
    return sw_set_error(error, SWARD_ERROR_NAME, "%s: the look has %u layers; set layers.%u.form to add one", path,
                        params->layer_count, params->layer_count);
  const SwLayerParams *layer = &params->layers[resolved.layer_index];
  if (has_param(layer, resolved.row)) return SWARD_OK;
  return sw_set_error(error, SWARD_ERROR_NAME, "%s: a layer of %s has no %s", path, layer->form.name,
                      resolved.row->info.name);
}

static SwardResult validate_version(const SwardValue *value, SwardMessage *error) {
  const bool is_number = value->kind == SWARD_VALUE_NUMBERS && value->count == 1;
  if (!is_number) return sw_set_error(error, SWARD_ERROR_TYPE, "version takes the number %d", SWARD_LOOK_VERSION);
  const double version = value->numbers[0];
  if (version == SWARD_LOOK_VERSION) return SWARD_OK;
  if (version > SWARD_LOOK_VERSION)
    return sw_set_error(error, SWARD_ERROR_FORMAT,
                        "look format version %g needs a later Sward; this one reads version %d", version,
                        SWARD_LOOK_VERSION);
  return sw_set_error(error, SWARD_ERROR_TYPE, "version takes the number %d, not %g", SWARD_LOOK_VERSION, version);
}

/* Stores a value that has been validated. A new layer, or one whose form changes, takes that form's defaults. */
static void store_in_layer(SwLayerParams *layer, const SwParamRow *row, const SwardValue *value, bool is_new_layer) {
  const uint32_t previous_form = layer->form.index;
  (void)sw_store_param(row, layer, "", value, nullptr);
  if (is_new_layer || layer->form.index != previous_form) sw_reset_layer_params(layer, (SwardForm)layer->form.index);
}

static SwardResult store_in_all_layers(SwParams *params, const SwParamRow *row, const char *path,
                                       const SwardValue *value, SwardMessage *error) {
  bool is_stored = false;
  for (uint32_t i = 0; i < params->layer_count; i++) {
    if (!has_param(&params->layers[i], row)) continue;
    store_in_layer(&params->layers[i], row, value, false);
    is_stored = true;
  }
  return is_stored ? SWARD_OK
                   : sw_set_error(error, SWARD_ERROR_NAME, "%s: no layer of this look has this parameter", path);
}

SwardResult sw_set_param(SwParams *params, const char *path, const SwardValue *value, SwardMessage *error) {
  if (strcmp(path, "version") == 0) return validate_version(value, error);
  ResolvedPath resolved = {};
  SwardResult result = resolve_path(params, path, &resolved, error);
  if (result) return result;
  result = sw_store_param(resolved.row, resolved.layer_index == NO_LAYER ? params : nullptr, path, value, error);
  if (result || resolved.layer_index == NO_LAYER) return result;
  if (resolved.layer_index == ALL_LAYERS) return store_in_all_layers(params, resolved.row, path, value, error);

  const bool is_new_layer = is_form_param(resolved.row) && (uint32_t)resolved.layer_index == params->layer_count;
  if (is_new_layer && params->layer_count == SWARD_MAX_LAYERS)
    return sw_set_error(error, SWARD_ERROR_LIMIT, "%s: a look has at most %d layers", path, SWARD_MAX_LAYERS);
  result = is_new_layer ? SWARD_OK : validate_layer(params, resolved, path, error);
  if (result) return result;
  store_in_layer(&params->layers[resolved.layer_index], resolved.row, value, is_new_layer);
  params->layer_count += is_new_layer;
  return SWARD_OK;
}

SwardResult sward_look_create(const SwardAllocator *allocator, SwardLook **look) {
  if (!look) return SWARD_ERROR_NULL;
  const SwardAllocator resolved_allocator = sw_resolve_allocator(allocator);
  SwardLook *created = sw_allocate(&resolved_allocator, sizeof *created);
  if (!created) return SWARD_ERROR_MEMORY;
  created->allocator = resolved_allocator;
  sw_reset_params(&created->params);
  *look = created;
  return SWARD_OK;
}

void sward_look_destroy(SwardLook *look) {
  if (look) sw_release(&look->allocator, look);
}

const char *sward_look_error(const SwardLook *look) {
  return look ? look->error.text : "sward_look_error: look is null";
}

SwardResult sw_report_null_look_argument(SwardLook *look, const char *function, const char *argument) {
  return sw_set_error(look ? &look->error : nullptr, SWARD_ERROR_NULL, "%s: %s is null", function, argument);
}

SwardResult sward_look_load_preset(SwardLook *look, const char *name) {
  if (!look || !name) return sw_report_null_look_argument(look, __func__, "name");
  return sw_load_preset(&look->params, name, &look->error);
}

SwardResult sward_look_copy(SwardLook *look, const SwardLook *source) {
  if (!look || !source) return sw_report_null_look_argument(look, __func__, "source");
  look->params = source->params;
  return SWARD_OK;
}

SwardResult sward_look_set(SwardLook *look, const char *path, const SwardValue *value) {
  if (!look || !path || !value) return sw_report_null_look_argument(look, __func__, path ? "value" : "path");
  return sw_set_param(&look->params, path, value, &look->error);
}

SwardResult sward_look_set_number(SwardLook *look, const char *path, double number) {
  return sward_look_set(look, path, &(SwardValue){.kind = SWARD_VALUE_NUMBERS, .count = 1, .numbers = {number}});
}

SwardResult sward_look_set_text(SwardLook *look, const char *path, const char *text) {
  return sward_look_set(look, path, &(SwardValue){.kind = SWARD_VALUE_TEXT, .text = text});
}

SwardResult sward_look_get(const SwardLook *look, const char *path, SwardValue *value) {
  if (!look || !path || !value) return SWARD_ERROR_NULL;
  const SwParams *params = &look->params;
  ResolvedPath resolved = {};
  SwardResult result = resolve_path(params, path, &resolved, nullptr);
  const bool is_layer_param = resolved.layer_index != NO_LAYER;
  if (!result && is_layer_param) result = validate_layer(params, resolved, path, nullptr);
  if (result) return result;
  *value = sw_read_param(resolved.row, is_layer_param ? &params->layers[resolved.layer_index] : (const void *)params);
  return SWARD_OK;
}

uint32_t sward_look_layer_count(const SwardLook *look) { return look ? look->params.layer_count : 0; }

SwardForm sward_look_layer_form(const SwardLook *look, uint32_t layer_index) {
  if (layer_index >= sward_look_layer_count(look)) return SWARD_FORM_COUNT;
  return (SwardForm)look->params.layers[layer_index].form.index;
}

SwardResult sward_look_remove_layer(SwardLook *look, uint32_t layer_index) {
  if (!look) return SWARD_ERROR_NULL;
  SwParams *params = &look->params;
  if (layer_index >= params->layer_count)
    return sw_set_error(&look->error, SWARD_ERROR_RANGE, "%s: there is no layer %u; the layer count is %u", __func__,
                        layer_index, params->layer_count);
  params->layer_count--;
  SwLayerParams *removed = &params->layers[layer_index];
  memmove(removed, removed + 1, (params->layer_count - layer_index) * sizeof *removed);
  return SWARD_OK;
}
