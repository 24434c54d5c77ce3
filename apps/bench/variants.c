#include "bench/variants.h"

#include "common/error.h"
#include "common/input_files.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sward/json.h>

typedef struct ParameterPath {
  char text[64];
} ParameterPath;

static ParameterPath format_layer_path(uint32_t layer_index, const char *parameter_name) {
  ParameterPath path;
  (void)snprintf(path.text, sizeof path.text, "layers.%u.%s", layer_index, parameter_name);
  return path;
}

static SwardResult scale_layer_density(SwardLook *look, uint32_t layer_index, double factor) {
  const ParameterPath path = format_layer_path(layer_index, "density");
  SwardValue density;
  const SwardResult result = sward_look_get(look, path.text, &density);
  return result ? result : sward_look_set_number(look, path.text, density.numbers[0] * factor);
}

static bool scale_density(SwardLook *look, double factor, SwardMessage *out_error) {
  for (uint32_t i = 0; i < sward_look_layer_count(look); i++)
    if (scale_layer_density(look, i, factor) != SWARD_OK)
      return FAIL_WITH_MESSAGE(out_error, "+denser=%g: %s", factor, sward_look_error(look));
  return true;
}

/* The first layer parameter is `form`, and setting it creates the layer. */
static SwardResult append_layer_copy(SwardLook *look, const SwardLook *source, uint32_t source_index) {
  const uint32_t new_index = sward_look_layer_count(look);
  SwardResult result = SWARD_OK;
  for (uint32_t i = 0; !result && sward_param(i); i++) {
    const char *name = sward_param(i)->name;
    SwardValue value;
    if (sward_look_get(source, format_layer_path(source_index, name).text, &value) == SWARD_OK)
      result = sward_look_set(look, format_layer_path(new_index, name).text, &value);
  }
  return result;
}

/* Repeats the layers cyclically until there are `layer_count`, and divides each density among its copies. */
static bool repeat_layers(SwardLook *target, uint32_t layer_count, SwardMessage *out_error) {
  const uint32_t original_count = sward_look_layer_count(target);
  if (original_count == 0 || original_count > layer_count)
    return FAIL_WITH_MESSAGE(out_error, "+layers=%u needs a look with 1 to %u layers, but this one has %u layers",
                             layer_count, layer_count, original_count);
  SwardLook *original;
  if (sward_look_create(nullptr, &original) != SWARD_OK) return FAIL_WITH_MESSAGE(out_error, "out of memory");
  SwardResult result = sward_look_copy(original, target);
  for (uint32_t i = 0; !result && i < layer_count; i++) {
    const uint32_t source_index = i % original_count;
    const uint32_t copy_count = layer_count / original_count + (source_index < layer_count % original_count);
    if (i >= original_count) result = append_layer_copy(target, original, source_index);
    if (!result) result = scale_layer_density(target, i, 1.0 / copy_count);
  }
  sward_look_destroy(original);
  return !result || FAIL_WITH_MESSAGE(out_error, "+layers=%u: %s", layer_count, sward_look_error(target));
}

/* Distinguishes "+KEY=" from a "+" in a number or a file name. */
static bool starts_with_override(const char *text) {
  return text[0] == '+' && isalpha((unsigned char)text[1]) && text[1 + strcspn(text + 1, "+,=")] == '=';
}

static bool starts_with_number(const char *text) {
  char *end;
  (void)strtod(text, &end);
  return end != text && strchr(",+]", *end);
}

/* A comma ends the first entry of `list` unless it separates the numbers of an override's value. */
static size_t get_entry_length(const char *list) {
  bool has_override = false;
  size_t length = 0;
  for (; list[length]; length++) {
    has_override |= starts_with_override(list + length);
    if (list[length] == ',' && !(has_override && starts_with_number(list + length + 1))) break;
  }
  return length;
}

/* Terminates `text` at its next override. Returns that override, or null if there is none. */
static char *split_at_override(char *text) {
  for (; *text; text++) {
    if (!starts_with_override(text)) continue;
    *text = '\0';
    return text + 1;
  }
  return nullptr;
}

/* Returns the VALUE of the assignment "KEY=VALUE" if its KEY is `key`, and otherwise null. */
static const char *get_assigned_value(const char *assignment, const char *key) {
  const size_t length = strlen(key);
  return strncmp(assignment, key, length) == 0 && assignment[length] == '=' ? assignment + length + 1 : nullptr;
}

static bool apply_override(Variant *variant, const char *assignment, SwardMessage *out_error) {
  static const ArgsOption LAYERS_OVERRIDE = {"+layers",       "N", "the layer count", .parse = args_parse_integer, 1,
                                             SWARD_MAX_LAYERS};
  static const ArgsOption DENSER_OVERRIDE = {"+denser", "N", "an integer density factor", .parse = args_parse_integer,
                                             1,         100};
  uint32_t integer;
  const char *value = get_assigned_value(assignment, "layers");
  if (value)
    return args_parse_value(&LAYERS_OVERRIDE, value, &integer, out_error) &&
           repeat_layers(variant->look, integer, out_error);
  value = get_assigned_value(assignment, "denser");
  if (value)
    return args_parse_value(&DENSER_OVERRIDE, value, &integer, out_error) &&
           scale_density(variant->look, integer, out_error);
  for (const ArgsOption *option = VARIANT_OPTIONS; option->name; option++) {
    value = get_assigned_value(assignment, option->name + strlen("--"));
    if (value) return args_parse_value(option, value, (char *)&variant->settings + option->offset, out_error);
  }
  return sward_json_assign(variant->look, assignment, out_error) == SWARD_OK;
}

/* Modifies `entry`. */
static bool build_look(Variant *variant, char *entry, const BenchOptions *options, SwardMessage *out_error) {
  char *next_override = split_at_override(entry);
  variant->settings = options->settings;
  if (!record_input_look(entry) || sward_look_create(nullptr, &variant->look) != SWARD_OK)
    return FAIL_WITH_MESSAGE(out_error, "out of memory");
  if (sward_json_load(variant->look, entry, out_error) != SWARD_OK) return false;
  for (int i = 0; i < options->overrides.count; i++)
    if (sward_json_assign(variant->look, options->overrides.items[i], out_error) != SWARD_OK) return false;
  while (next_override) {
    char *assignment = next_override;
    next_override = split_at_override(assignment);
    if (!apply_override(variant, assignment, out_error)) return false;
  }
  return true;
}

static bool append_variant(VariantList *variants, const char *entry, size_t length, const BenchOptions *options,
                           SwardMessage *out_error) {
  if (variants->count == MAX_VARIANT_COUNT)
    return FAIL_WITH_MESSAGE(out_error, "--look has more than %u entries", MAX_VARIANT_COUNT);
  Variant *variant = &variants->items[variants->count++];
  *variant = (Variant){.name = strndup(entry, length), .settings.quality = options->settings.quality};
  char *entry_copy = strndup(entry, length);
  const bool succeeded = variant->name && entry_copy
                             ? strcmp(entry_copy, "none") == 0 || build_look(variant, entry_copy, options, out_error)
                             : FAIL_WITH_MESSAGE(out_error, "out of memory");
  free(entry_copy);
  return succeeded;
}

static bool append_all_presets(VariantList *variants, const BenchOptions *options, SwardMessage *out_error) {
  if (!append_variant(variants, "none", strlen("none"), options, out_error)) return false;
  for (uint32_t i = 0; sward_preset_name(i); i++) {
    const char *name = sward_preset_name(i);
    if (strcmp(name, "none") != 0 && !append_variant(variants, name, strlen(name), options, out_error)) return false;
  }
  return true;
}

bool variants_load(VariantList *variants, const BenchOptions *options, SwardMessage *out_error) {
  variants->count = 0;
  if (strcmp(options->looks, "all") == 0) return append_all_presets(variants, options, out_error);
  for (const char *entry = options->looks;; entry++) {
    const size_t length = get_entry_length(entry);
    if (!append_variant(variants, entry, length, options, out_error)) return false;
    entry += length;
    if (!*entry) return true;
  }
}

void variants_free(VariantList *variants) {
  for (uint32_t i = 0; i < variants->count; i++) {
    free(variants->items[i].name);
    sward_look_destroy(variants->items[i].look);
  }
  variants->count = 0;
}
