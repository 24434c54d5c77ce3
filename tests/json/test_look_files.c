/* sward::json: reading and writing look files, and assignments. */
#include "support/cli/files.h"

#include <math.h>
#include <sward/json.h>

static SwardLook *look;
static SwardMessage error;

static SwardResult read_look(const char *text) { return sward_json_read(look, text, strlen(text), "my.json", &error); }

static SwardValue get_value(const SwardLook *source, const char *path) {
  SwardValue value;
  assert_ok(sward_look_get(source, path, &value));
  return value;
}

static void assert_same_param(const SwardLook *reloaded, const char *path) {
  SwardValue expected, actual;
  const SwardResult result = sward_look_get(look, path, &expected);
  assert_int_equal(sward_look_get(reloaded, path, &actual), result);
  if (result != SWARD_OK) return;
  if (expected.kind == SWARD_VALUE_TEXT)
    assert_string_equal(expected.text, actual.text);
  else
    assert_memory_equal(expected.numbers, actual.numbers, expected.count * sizeof(double));
}

static void assert_round_trip(void) {
  char *text;
  SwardLook *reloaded;
  assert_ok(sward_json_write(look, &text));
  assert_ok(sward_look_create(nullptr, &reloaded));
  assert_ok(sward_json_read(reloaded, text, strlen(text), nullptr, nullptr));
  const SwardParam *param;
  for (uint32_t i = 0; (param = sward_param(i)); i++) {
    assert_same_param(reloaded, param->name);
    for (int layer = 0; layer < SWARD_MAX_LAYERS; layer++) {
      char path[128];
      (void)snprintf(path, sizeof path, "layers.%d.%s", layer, param->name);
      assert_same_param(reloaded, path);
    }
  }
  sward_look_destroy(reloaded);
  free(text);
}

TEST(test_saved_look_round_trips) {
  assert_ok(sward_json_load(look, "none", nullptr));
  assert_round_trip();
  for (uint32_t i = 0; sward_preset_name(i); i++) {
    assert_ok(sward_json_load(look, sward_preset_name(i), nullptr));
    assert_round_trip();
  }
  assert_ok(sward_look_set_number(look, "wind.strength", 0.1f));
  assert_ok(sward_look_set_number(look, "wind.gust", 1e-7));
  assert_ok(sward_look_set_number(look, "wind.speed", nextafter(30, 0)));
  assert_ok(sward_look_set_text(look, "layers.0.name", "Pré \"d'été\" \\ 100%s\n"));
  assert_round_trip();
}

TEST(test_saved_text_uses_shortest_numbers_and_inline_arrays) {
  assert_ok(read_look("{\"wind\": {\"gust\": 0.3, \"size\": 100.0},"
                      " \"layers\": [{\"form\": \"blades\", \"colour\": {\"tip\": [0.1, 1, 0.25]}}]}"));
  char *text;
  assert_ok(sward_json_write(look, &text));
  assert_contains(text, "{\n  \"version\": 1,\n");
  assert_contains(text, "\n    \"gust\": 0.3,\n    \"size\": 100,\n");
  assert_contains(text, "  \"layers\": [\n    {\n      \"form\": \"blades\",\n");
  assert_contains(text, "\"tip\": [0.1, 1, 0.25],\n");
  free(text);
}

TEST(test_file_with_bom_crlf_and_any_key_order_loads) {
  write_text("Mön look.JSON",
             "\xef\xbb\xbf{\r\n\t\"layers\": [{\"height\": 2, \"atlas\": {\"rows\": 2.0}, \"colour\": {},"
             "\r\n\"form\": \"cards\"}],\r\n\"version\": 1.0}\r\n");
  assert_ok(sward_json_load(look, "Mön look.JSON", &error));
  assert_int_equal(sward_look_layer_form(look, 0), SWARD_FORM_CARDS);
  assert_near(get_value(look, "layers.0.height").numbers[0], 2, 0);
  assert_near(get_value(look, "layers.0.atlas.rows").numbers[0], 2, 0);
}

TEST(test_invalid_file_reports_the_path_and_changes_nothing) {
  static const struct {
    const char *text, *cause;
    SwardResult result;
  } cases[] = {
      {"{\"wind\": {\"gust\": 1, \"strenth\": 1}}", "wind.strength", SWARD_ERROR_NAME},
      {"{\"wnid\": {}}", "wnid", SWARD_ERROR_NAME},
      {"{\"wind\": {\"gust\": 99}}", "wind.gust", SWARD_ERROR_RANGE},
      {"{\"wind\": {\"gust\": \"1\"}}", "wind.gust", SWARD_ERROR_TYPE},
      {"{\"wind\": {\"gust\": null}}", "wind.gust", SWARD_ERROR_TYPE},
      {"{\"wind\": {\"gust\": true}}", "wind.gust", SWARD_ERROR_TYPE},
      {"{\"shadow\": {\"tint\": [0, 0, 0, 0, 0]}}", "shadow.tint", SWARD_ERROR_TYPE},
      {"{\"shadow\": {\"tint\": [0, 0, \"0\"]}}", "shadow.tint", SWARD_ERROR_TYPE},
      {"{\"wind.gust\": 1}", "nested objects", SWARD_ERROR_NAME},
      {"{\"wind\": {\"gust\": 1,\n\"gust\": 0}}", "line 2, column 6: duplicate", SWARD_ERROR_FORMAT},
      {"{\"future\": 1, \"layers\": 5, \"version\": 7}", "version 7", SWARD_ERROR_FORMAT},
      {"{\"layers\": {}}", "array", SWARD_ERROR_TYPE},
      {"{\"layers\": [{\"form\": \"blades\"}, {\"height\": 1}]}", "layers.1", SWARD_ERROR_FORMAT},
      {"{\"a\":{\"a\":{\"a\":{\"a\":{\"a\":{\"a\":{\"a\":{\"a\":{\"a\":1}}}}}}}}}", "8 deep", SWARD_ERROR_LIMIT},
      {"{\"a\\nb\": 1}", "a?b", SWARD_ERROR_NAME},
      {"{\"name\": \"pr\xe9\"}", "UTF-8", SWARD_ERROR_FORMAT},
      {"[]", "object", SWARD_ERROR_FORMAT},
      {"", "line 1", SWARD_ERROR_FORMAT},
  };
  assert_ok(read_look("{\"wind\": {\"gust\": 0.125}, \"layers\": [{\"form\": \"tufts\"}]}"));
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const SwardResult result = read_look(cases[i].text);
    assert_contains(error.text, "my.json: ");
    assert_contains(error.text, cases[i].cause);
    assert_int_equal(result, cases[i].result);
    assert_near(get_value(look, "wind.gust").numbers[0], 0.125, 0);
    assert_int_equal(sward_look_layer_form(look, 0), SWARD_FORM_TUFTS);
  }
}

TEST(test_missing_files_presets_and_arguments_are_rejected) {
  assert_int_equal(sward_json_load(look, "gone.json", &error), SWARD_ERROR_NAME);
  assert_contains(error.text, "gone.json: No such file");
  assert_int_equal(sward_json_load(look, "blaeds", &error), SWARD_ERROR_NAME);
  assert_contains(error.text, "blades");
  assert_int_equal(sward_json_load(nullptr, "blades", nullptr), SWARD_ERROR_NULL);
  assert_int_equal(sward_json_read(look, nullptr, 0, nullptr, nullptr), SWARD_ERROR_NULL);
  assert_int_equal(sward_json_assign(look, nullptr, nullptr), SWARD_ERROR_NULL);
  assert_int_equal(sward_json_write(look, nullptr), SWARD_ERROR_NULL);
}

TEST(test_assignments_accept_numbers_lists_strings_and_colours) {
  assert_ok(sward_json_load(look, "none", nullptr));
  const char *const valid[] = {
      "layers.0.form=tufts",     "wind.gust=.5",       "shadow.tint=0,.25,1",        "layers.*.rules.slope=[5, 2e1]",
      "season.snow_tip=#ff0000", "layers.0.name=1.50", "layers.0.atlas.name=a=b.png"};
  for (size_t i = 0; i < sizeof valid / sizeof *valid; i++) assert_ok(sward_json_assign(look, valid[i], &error));
  assert_near(get_value(look, "wind.gust").numbers[0], 0.5, 0);
  assert_near(get_value(look, "shadow.tint").numbers[1], 0.25, 0);
  assert_near(get_value(look, "layers.0.rules.slope").numbers[1], 20, 0);
  assert_near(get_value(look, "season.snow_tip").numbers[0], 1, 0);
  assert_string_equal(get_value(look, "layers.0.name").text, "1.50");
  assert_string_equal(get_value(look, "layers.0.atlas.name").text, "a=b.png");

  const char *const invalid[] = {"wind.gust",       "wind.gust=",    "wind.gust=nan",
                                 "wind.gust=1e999", "wind.gust=0,7", "wind.gust=9"};
  for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++) {
    assert_int_not_equal(sward_json_assign(look, invalid[i], &error), SWARD_OK);
    assert_contains(error.text, "wind.gust");
  }
  assert_near(get_value(look, "wind.gust").numbers[0], 0.5, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_saved_look_round_trips),
      cmocka_unit_test(test_saved_text_uses_shortest_numbers_and_inline_arrays),
      cmocka_unit_test(test_file_with_bom_crlf_and_any_key_order_loads),
      cmocka_unit_test(test_invalid_file_reports_the_path_and_changes_nothing),
      cmocka_unit_test(test_missing_files_presets_and_arguments_are_rejected),
      cmocka_unit_test(test_assignments_accept_numbers_lists_strings_and_colours),
  };
  if (sward_look_create(nullptr, &look) != SWARD_OK) return 1;
  const int failure_count = RUN_IN_TEMPORARY_DIRECTORY(tests);
  sward_look_destroy(look);
  return failure_count;
}
