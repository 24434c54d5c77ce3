/* The rows of the parameter table: lookup by name, validation of values, and defaults. */
#include "core/look/param_table.h"

#include "core/base/allocator.h"
#include "core/base/error.h"
#include "core/base/math.h"

#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `defaults` is an initialiser list. */
#define ROW(owner, type, member, path, forms, unit, min, max, choices, description, ...)                               \
  {{min, max, __VA_ARGS__, path, unit, description, choices, SWARD_PARAM_##type, forms}, offsetof(owner, member)},
#define LOOK_ROW(type, member, path, forms, unit, min, max, defaults, choices, description)                            \
  ROW(SwParams, type, member, path, forms, unit, min, max, choices, description, defaults)
#define LAYER_ROW(type, member, path, forms, unit, min, max, defaults, choices, description)                           \
  ROW(SwLayerParams, type, member, path, forms, unit, min, max, choices, description, defaults)
/* NOLINTEND(bugprone-macro-parentheses) */

static const SwParamRow ROWS[] = {SW_LOOK_PARAMS(LOOK_ROW) SW_LAYER_PARAMS(LAYER_ROW)};

constexpr size_t MAX_NAME_LENGTH = 48;
/* A default colour that has been rounded to "#rrggbb" is within this of the original, in linear RGB. */
static constexpr double DEFAULT_COLOUR_TOLERANCE = 0.003;

const SwParamRow *sw_get_param_row(uint32_t index) { return index < SW_COUNT(ROWS) ? &ROWS[index] : nullptr; }

const SwardParam *sward_param(uint32_t index) { return index < SW_COUNT(ROWS) ? &ROWS[index].info : nullptr; }

const SwParamRow *sw_find_param(const char *name, bool is_layer_param) {
  for (size_t i = 0; i < SW_COUNT(ROWS); i++) {
    if ((ROWS[i].info.forms != 0) == is_layer_param && strcmp(ROWS[i].info.name, name) == 0) return &ROWS[i];
  }
  return nullptr;
}

/* Returns the Levenshtein distance between the first MAX_NAME_LENGTH bytes of `input` and `param_name`. */
static size_t compute_edit_distance(const char *input, const char *param_name) {
  size_t row[MAX_NAME_LENGTH + 1];
  const size_t length = strlen(param_name);
  for (size_t j = 0; j <= length; j++) row[j] = j;
  for (size_t i = 0; input[i] && i < MAX_NAME_LENGTH; i++) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= length; j++) {
      const size_t substitution_cost = diagonal + (input[i] != param_name[j - 1]);
      const size_t gap_cost = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
      diagonal = row[j];
      row[j] = substitution_cost < gap_cost ? substitution_cost : gap_cost;
    }
  }
  return row[length];
}

const SwardParam *sw_find_nearest_param(const char *name, bool is_layer_param) {
  const SwardParam *nearest = nullptr;
  size_t min_distance = SIZE_MAX;
  for (size_t i = 0; i < SW_COUNT(ROWS); i++) {
    const SwardParam *param = &ROWS[i].info;
    if ((param->forms != 0) != is_layer_param) continue;
    /* A substring, such as a name without its group or a group alone, counts as one edit. */
    const bool is_substring = strlen(name) > 2 && strstr(param->name, name);
    const size_t distance = is_substring ? 1 : compute_edit_distance(name, param->name);
    if (distance >= min_distance) continue;
    min_distance = distance;
    nearest = param;
  }
  return nearest;
}

/* Sets `choice->name` to entry `choice->index` of `choices`, a list separated by "|". Returns false past its end. */
static bool load_choice_name(const char *choices, SwChoice *choice) {
  for (uint32_t i = 0; i < choice->index; i++) {
    choices = strchr(choices, '|');
    if (!choices) return false;
    choices++;
  }
  const size_t length = strcspn(choices, "|");
  memcpy(choice->name, choices, length);
  choice->name[length] = '\0';
  return true;
}

static uint32_t get_component_count(SwardParamType type) {
  if (type == SWARD_PARAM_COLOUR) return 3;
  return type == SWARD_PARAM_RANGE ? 2 : 1;
}

/* Converts "#rrggbb" to linear RGB, rounded to five decimals so that it is short in a saved look file. */
static bool parse_hex_colour(const char *string, double rgb[3]) {
  if (string[0] != '#' || strlen(string) != 7 || strspn(string + 1, "0123456789abcdefABCDEF") != 6) return false;
  for (int channel = 0; channel < 3; channel++) {
    int byte = 0;
    for (int digit = 1; digit <= 2; digit++) {
      const char character = string[channel * 2 + digit];
      byte = byte * 16 + (character <= '9' ? character - '0' : (character | ' ') - 'a' + 10);
    }
    rgb[channel] = round(sw_linear_from_srgb((float)byte / 255.0f) * 1e5) / 1e5;
  }
  return true;
}

static SwardResult store_string(void *member, const char *path, const char *string, SwardMessage *error) {
  if (!string) return sw_set_error(error, SWARD_ERROR_TYPE, "%s takes a string", path);
  const size_t length = strlen(string);
  if (length >= SWARD_MAX_TEXT)
    return sw_set_error(error, SWARD_ERROR_RANGE, "%s takes a string of at most %d bytes, not %zu", path,
                        SWARD_MAX_TEXT - 1, length);
  if (member) memmove(member, string, length + 1);
  return SWARD_OK;
}

static SwardResult store_choice(const SwardParam *param, void *member, const char *path, const char *name,
                                SwardMessage *error) {
  if (!name) return sw_set_error(error, SWARD_ERROR_TYPE, "%s takes one of %s", path, param->choices);
  for (SwChoice choice = {}; load_choice_name(param->choices, &choice); choice.index++) {
    if (strcmp(choice.name, name) != 0) continue;
    if (member) memcpy(member, &choice, sizeof choice);
    return SWARD_OK;
  }
  return sw_set_error(error, SWARD_ERROR_RANGE, "%s takes one of %s, not \"%.40s\"", path, param->choices, name);
}

static SwardResult store_numbers(const SwardParam *param, void *member, const char *path, const SwardValue *value,
                                 SwardMessage *error) {
  static const char *const type_descriptions[] = {[SWARD_PARAM_NUMBER] = "a number",
                                                  [SWARD_PARAM_INTEGER] = "an integer",
                                                  [SWARD_PARAM_RANGE] = "two numbers, the lower first,",
                                                  [SWARD_PARAM_COLOUR] = "\"#rrggbb\" or three linear numbers"};
  const char *expected = type_descriptions[param->type];
  const uint32_t count = get_component_count(param->type);
  double numbers[SW_COUNT(value->numbers)];
  memcpy(numbers, value->numbers, sizeof numbers);
  const bool is_hex_colour = param->type == SWARD_PARAM_COLOUR && value->kind == SWARD_VALUE_TEXT && value->text &&
                             parse_hex_colour(value->text, numbers);
  if (!is_hex_colour && (value->kind != SWARD_VALUE_NUMBERS || value->count != count))
    return sw_set_error(error, SWARD_ERROR_TYPE, "%s takes %s from %g to %g", path, expected, param->min, param->max);

  for (uint32_t i = 0; i < count; i++) {
    const bool is_valid = numbers[i] >= param->min && numbers[i] <= param->max &&
                          (param->type != SWARD_PARAM_INTEGER || numbers[i] == floor(numbers[i])) &&
                          (param->type != SWARD_PARAM_RANGE || numbers[i] >= numbers[0]);
    if (!is_valid)
      return sw_set_error(error, SWARD_ERROR_RANGE, "%s takes %s from %g to %g%s%s, not %g", path, expected, param->min,
                          param->max, param->unit[0] ? " " : "", param->unit, numbers[i]);
  }
  if (member) memcpy(member, numbers, count * sizeof(double));
  return SWARD_OK;
}

SwardResult sw_store_param(const SwParamRow *row, void *owner, const char *path, const SwardValue *value,
                           SwardMessage *error) {
  const SwardParam *param = &row->info;
  void *member = owner ? (char *)owner + row->offset : nullptr;
  const char *string = value->kind == SWARD_VALUE_TEXT ? value->text : nullptr;
  if (param->type == SWARD_PARAM_TEXT) return store_string(member, path, string, error);
  if (param->choices) return store_choice(param, member, path, string, error);
  return store_numbers(param, member, path, value, error);
}

SwardValue sw_read_param(const SwParamRow *row, const void *owner) {
  const char *member = (const char *)owner + row->offset;
  if (row->info.type == SWARD_PARAM_TEXT) return (SwardValue){.kind = SWARD_VALUE_TEXT, .text = member};
  if (row->info.choices) return (SwardValue){.kind = SWARD_VALUE_TEXT, .text = member + offsetof(SwChoice, name)};
  SwardValue value = {.kind = SWARD_VALUE_NUMBERS, .count = get_component_count(row->info.type)};
  memcpy(value.numbers, member, value.count * sizeof(double));
  return value;
}

static void store_default(const SwParamRow *row, void *owner, SwardForm form) {
  const SwardParam *param = &row->info;
  SwardValue value = {.kind = SWARD_VALUE_NUMBERS, .count = get_component_count(param->type)};
  memcpy(value.numbers, param->initial[form], sizeof param->initial[form]);
  SwChoice choice = {.index = param->choices ? (uint32_t)value.numbers[0] : 0};
  if (param->choices && load_choice_name(param->choices, &choice))
    value = (SwardValue){.kind = SWARD_VALUE_TEXT, .text = choice.name};
  (void)sw_store_param(row, owner, param->name, &value, nullptr);
}

void sw_reset_params(SwParams *params) {
  memset(params, 0, sizeof *params);
  for (size_t i = 0; i < SW_COUNT(ROWS); i++) {
    if (ROWS[i].info.forms == 0) store_default(&ROWS[i], params, 0);
  }
}

void sw_reset_layer_params(SwLayerParams *layer, SwardForm form) {
  memset(layer, 0, sizeof *layer);
  for (size_t i = 0; i < SW_COUNT(ROWS); i++) {
    if (ROWS[i].info.forms & (1u << form)) store_default(&ROWS[i], layer, form);
  }
}

double sw_get_atlas_colour_weight(const SwLayerParams *layer) {
  if (layer->atlas_colour_weight >= 0) return layer->atlas_colour_weight;
  for (const SwParamRow *row = ROWS; row < ROWS + SW_COUNT(ROWS); row++) {
    if (row->info.type != SWARD_PARAM_COLOUR || !(row->info.forms & (1u << layer->form.index))) continue;
    const SwardValue colour = sw_read_param(row, layer);
    for (int channel = 0; channel < 3; channel++) {
      if (fabs(colour.numbers[channel] - row->info.initial[layer->form.index][channel]) > DEFAULT_COLOUR_TOLERANCE)
        return 0;
    }
  }
  return 1;
}
