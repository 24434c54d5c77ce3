/* Parameter paths and values: a rejected one changes nothing, and an accepted one leaves every number within its range.
 *
 * Each line is "PATH=VALUE" as on the command line, or a path, a tab and a raw value: a byte for its kind, and then
 * its string, or a byte for its count and the bytes of its numbers. */
#include "core/look/look.h"
#include "fuzz/fuzz.h"

#include <sward/json.h>

static SwardResult set_raw_value(SwardLook *look, const char *path, const char *raw, size_t size) {
  SwardValue value = {.kind = (SwardValueKind)((uint8_t)raw[0] % 4), .text = raw + (size > 0)};
  if (size > 2) {
    value.count = (uint8_t)raw[1] % 8;
    memcpy(value.numbers, raw + 2, size - 2 < sizeof value.numbers ? size - 2 : sizeof value.numbers);
  }
  return sward_look_set(look, path, &value);
}

static void check_stored_value(const SwardLook *look, const char *path) {
  SwardValue value;
  if (sward_look_get(look, path, &value)) return;
  const bool is_layer_param = strncmp(path, "layers.", 7) == 0;
  const SwardParam *param = &sw_find_param(is_layer_param ? strchr(path + 7, '.') + 1 : path, is_layer_param)->info;
  if (value.kind == SWARD_VALUE_TEXT) REQUIRE(strlen(value.text) < SWARD_MAX_TEXT);
  for (uint32_t i = 0; value.kind == SWARD_VALUE_NUMBERS && i < value.count; i++)
    REQUIRE(value.numbers[i] >= param->min && value.numbers[i] <= param->max);
}

static void apply_line(SwardLook *look, char *line, size_t size) {
  static uint8_t previous_params[sizeof(SwParams)];
  memcpy(previous_params, &look->params, sizeof previous_params);
  char *tab = strchr(line, '\t');
  if (tab) *tab = 0;
  SwardMessage error = {{0}};
  const SwardResult result =
      tab ? set_raw_value(look, line, tab + 1, size - (size_t)(tab + 1 - line)) : sward_json_assign(look, line, &error);
  if (result) {
    REQUIRE((tab ? sward_look_error(look) : error.text)[0]);
    REQUIRE(memcmp(previous_params, (const uint8_t *)&look->params, sizeof previous_params) == 0);
  }
  REQUIRE(sward_look_layer_count(look) <= SWARD_MAX_LAYERS);
  line[strcspn(line, "=")] = 0;
  check_stored_value(look, line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  SwardLook *look = nullptr;
  REQUIRE(sward_look_create(nullptr, &look) == SWARD_OK);
  for (size_t offset = 0; offset < size;) {
    const uint8_t *end = memchr(data + offset, '\n', size - offset);
    const size_t length = end ? (size_t)(end - data) - offset : size - offset;
    char *line = copy_of(data + offset, length, 1);
    apply_line(look, line, length);
    free(line);
    offset += length + 1;
  }
  sward_look_destroy(look);
  return 0;
}
