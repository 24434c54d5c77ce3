/* The parameter table, access to a look's parameters by path, and look files as nodes. */
#include "support/assertions.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sward/sward.h>

static SwardLook *look;

static int create_look([[maybe_unused]] void **state) {
  return sward_look_create(nullptr, &look) || sward_look_set_text(look, "layers.0.form", "blades") ||
         sward_look_set_text(look, "layers.1.form", "cards");
}

static int destroy_look([[maybe_unused]] void **state) {
  sward_look_destroy(look);
  return 0;
}

static SwardValue get_value(const char *path) {
  SwardValue value;
  assert_ok(sward_look_get(look, path, &value));
  return value;
}

static double get_number(const char *path) { return get_value(path).numbers[0]; }

static void assert_rejected(SwardResult result, SwardResult expected, const char *cause) {
  assert_int_equal(result, expected);
  const char *error = sward_look_error(look);
  if (!strstr(error, cause) || strchr(error, '\n')) fail_msg("\"%s\" is not one line with \"%s\"", error, cause);
}

TEST(test_parameters_have_descriptions_and_unique_names) {
  const SwardParam *param;
  assert_non_null(sward_param(0));
  for (uint32_t i = 0; (param = sward_param(i)); i++) {
    assert_int_equal(strspn(param->name, "abcdefghijklmnopqrstuvwxyz_."), strlen(param->name));
    assert_int_equal(param->meaning[strlen(param->meaning) - 1], '.');
    assert_true(param->unit && param->forms < 1u << SWARD_FORM_COUNT);
    assert_true(param->choices || param->min < param->max);
    for (uint32_t k = 0; k < i; k++) {
      const SwardParam *other = sward_param(k);
      if (!param->forms != !other->forms) continue;
      /* In a look file, a name cannot be both a value and a group. */
      size_t prefix_length = 0;
      while (param->name[prefix_length] && param->name[prefix_length] == other->name[prefix_length]) prefix_length++;
      if (strchr(".", param->name[prefix_length]) && strchr(".", other->name[prefix_length]))
        fail_msg("%s clashes with %s", param->name, other->name);
    }
  }
}

static void assert_default_and_range(const char *path, const SwardParam *param, SwardForm form) {
  const SwardValue initial = get_value(path);
  for (uint32_t i = 0; i < initial.count; i++) {
    assert_between(param->initial[form][i], param->min, param->max);
    assert_true(initial.numbers[i] == param->initial[form][i]);
  }
  const double numbers[] = {param->min, param->max, param->min - 1, param->max + 1, NAN, INFINITY};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    const SwardValue value = {{numbers[i], numbers[i], numbers[i]}, SWARD_VALUE_NUMBERS, initial.count, nullptr};
    if (i < 2)
      assert_ok(sward_look_set(look, path, &value));
    else
      assert_rejected(sward_look_set(look, path, &value), SWARD_ERROR_RANGE, path);
    assert_true(get_number(path) == numbers[i > 0]);
  }
}

TEST(test_parameters_have_their_defaults_and_enforce_their_ranges) {
  const SwardParam *param = sward_param(0);
  for (uint32_t i = 1; strcmp(param->name, "form") != 0; i++) param = sward_param(i);
  const char *form_name = param->choices;
  for (SwardForm form = 0; form < SWARD_FORM_COUNT; form++) {
    char path[96];
    (void)snprintf(path, sizeof path, "%.*s", (int)strcspn(form_name, "|"), form_name);
    form_name += strlen(path) + 1;
    assert_ok(sward_look_load_preset(look, "none"));
    assert_ok(sward_look_set_text(look, "layers.0.form", path));
    assert_int_equal(sward_look_layer_form(look, 0), form);
    for (uint32_t i = 0; (param = sward_param(i)); i++) {
      (void)snprintf(path, sizeof path, "%s%s", param->forms ? "layers.0." : "", param->name);
      if (param->forms && !(param->forms & 1u << form))
        assert_int_equal(sward_look_get(look, path, &(SwardValue){0}), SWARD_ERROR_NAME);
      else if (param->choices)
        assert_non_null(strstr(param->choices, get_value(path).text));
      else
        assert_default_and_range(path, param, param->forms ? form : 0);
    }
  }
}

TEST(test_every_preset_loads_into_a_field) {
  SwardField *field = nullptr;
  assert_ok(sward_create(nullptr, 1, &field));
  assert_string_equal(sward_preset_name(0), "meadow");
  for (uint32_t i = 0; sward_preset_name(i); i++) {
    if (sward_look_load_preset(look, sward_preset_name(i))) fail_msg("%s", sward_look_error(look));
    assert_true(sward_look_layer_count(look) > 0);
    if (sward_set_look(field, look)) fail_msg("%s", sward_error(field));
  }
  sward_destroy(field);
}

TEST(test_unknown_preset_lists_the_presets_and_changes_nothing) {
  for (uint32_t i = 0; sward_preset_name(i); i++)
    assert_rejected(sward_look_load_preset(look, "medow"), SWARD_ERROR_NAME, sward_preset_name(i));
  assert_int_equal(sward_look_layer_count(look), 2);
}

TEST(test_unknown_path_suggests_the_nearest) {
  const char *cases[][2] = {
      {"wind.strenght", "wind.strength?"},
      {"strength", "wind.strength?"},
      {"layers.1.hieght", "layers.1.height?"},
      {"layers.*.color.tip", "layers.*.colour.tip?"},
      {"density", "layers.0.density?"},
      {"layers.0.wind.speed", "mean wind.speed?"},
      {"layers.height", "layers.0.height"},
      {"layers.-1.height", "layers.0.height"},
      {"layers.99999999999.height", "layers.0.height"},
      {"layers.5.height", "has 2 layers"},
      {"layers.1.fullness", "cards has no fullness"},
      {"", "no parameter"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    SwardValue value;
    assert_rejected(sward_look_set_number(look, cases[i][0], 1), SWARD_ERROR_NAME, cases[i][1]);
    assert_int_equal(sward_look_get(look, cases[i][0], &value), SWARD_ERROR_NAME);
  }
}

TEST(test_invalid_value_reports_what_is_allowed) {
  assert_rejected(sward_look_set_text(look, "wind.speed", "fast"), SWARD_ERROR_TYPE, "a number from");
  assert_rejected(sward_look_set_number(look, "layers.0.colour.tip", 1), SWARD_ERROR_TYPE, "#rrggbb");
  assert_rejected(sward_look_set_text(look, "layers.0.colour.tip", "#12345g"), SWARD_ERROR_TYPE, "#rrggbb");
  assert_rejected(sward_look_set_text(look, "layers.0.cast", "far"), SWARD_ERROR_RANGE, "contact|near|all");
  assert_rejected(sward_look_set_text(look, "layers.0.name", nullptr), SWARD_ERROR_TYPE, "string");
  assert_rejected(sward_look_set_number(look, "layers.1.atlas.rows", 1.5), SWARD_ERROR_RANGE, "an integer");
  assert_rejected(sward_look_set(look, "layers.0.rules.slope", &(SwardValue){.numbers = {40, 10}, .count = 2}),
                  SWARD_ERROR_RANGE, "lower first");
  assert_rejected(sward_look_set(look, "wind.speed", &(SwardValue){.numbers = {1}, SWARD_VALUE_BOOL, 1, nullptr}),
                  SWARD_ERROR_TYPE, "wind.speed");
  assert_rejected(sward_look_set_number(look, "version", SWARD_LOOK_VERSION + 1), SWARD_ERROR_FORMAT, "later");
  char text[SWARD_MAX_TEXT + 1] = {0};
  memset(text, 'a', SWARD_MAX_TEXT);
  assert_rejected(sward_look_set_text(look, "layers.0.name", text), SWARD_ERROR_RANGE, "bytes");
  assert_rejected(sward_look_set_number(look, text, 1), SWARD_ERROR_NAME, "no parameter");
  assert_ok(sward_look_set_text(look, "layers.0.name", text + 1));
}

TEST(test_hex_colour_is_converted_to_linear) {
  assert_ok(sward_look_set_text(look, "layers.0.colour.tip", "#Ff8000"));
  const SwardValue value = get_value("layers.0.colour.tip");
  assert_true(value.count == 3 && value.numbers[0] == 1 && value.numbers[2] == 0);
  assert_between(value.numbers[1], 0.2158, 0.2159);
}

TEST(test_wildcard_sets_every_layer_with_the_parameter) {
  assert_ok(sward_look_set_number(look, "layers.*.height", 1.25));
  assert_true(get_number("layers.0.height") == 1.25 && get_number("layers.1.height") == 1.25);
  assert_ok(sward_look_set_number(look, "layers.*.fullness", 0.125));
  assert_true(get_number("layers.0.fullness") == 0.125);
  assert_rejected(sward_look_set_number(look, "layers.*.tuft.cards", 2), SWARD_ERROR_NAME, "no layer");
}

TEST(test_path_selects_a_layer_by_its_name) {
  assert_ok(sward_look_set_text(look, "layers.blades.name", "v1"));
  assert_ok(sward_look_set_text(look, "layers.cards.name", "v1.2 reeds"));
  assert_ok(sward_look_set_number(look, "layers.v1.2 reeds.height", 2.5));
  assert_true(get_number("layers.1.height") == 2.5 && get_number("layers.v1.height") != 2.5);
  assert_rejected(sward_look_set_number(look, "layers.reeds.height", 1), SWARD_ERROR_NAME, "names no layer");
  assert_ok(sward_look_set_text(look, "layers.1.name", "v1"));
  assert_rejected(sward_look_set_number(look, "layers.v1.height", 1), SWARD_ERROR_NAME, "2 layers have that name");
}

TEST(test_only_omitted_layers_take_those_of_the_default_look) {
  const SwardLookNode nodes[] = {{.type = SWARD_LOOK_NODE_OBJECT},
                                 {.type = SWARD_LOOK_NODE_ARRAY, .key = "layers", .key_length = 6, .depth = 1}};
  assert_ok(sward_look_load_preset(look, sward_preset_name(0)));
  const uint32_t default_layer_count = sward_look_layer_count(look);
  assert_ok(sward_look_read_nodes(look, nodes, 2));
  assert_int_equal(sward_look_layer_count(look), 0);
  assert_ok(sward_look_read_nodes(look, nodes, 1));
  assert_int_equal(sward_look_layer_count(look), default_layer_count);
}

TEST(test_only_a_change_of_form_resets_a_layer) {
  assert_ok(sward_look_set_number(look, "layers.0.height", 4.5));
  assert_ok(sward_look_set_text(look, "layers.0.form", "blades"));
  assert_true(get_number("layers.0.height") == 4.5);
  assert_ok(sward_look_set_text(look, "layers.0.form", "cards"));
  assert_true(get_number("layers.0.height") == get_number("layers.1.height"));
}

TEST(test_layers_are_appended_up_to_the_limit_and_removed) {
  assert_rejected(sward_look_set_text(look, "layers.3.form", "tufts"), SWARD_ERROR_NAME, "layers.2.form");
  char path[32];
  for (int layer = 2; layer <= SWARD_MAX_LAYERS; layer++) {
    (void)snprintf(path, sizeof path, "layers.%d.form", layer);
    assert_int_equal(sward_look_set_text(look, path, "tufts"), layer < SWARD_MAX_LAYERS ? SWARD_OK : SWARD_ERROR_LIMIT);
  }
  assert_rejected(sward_look_remove_layer(look, SWARD_MAX_LAYERS), SWARD_ERROR_RANGE, "no layer");
  assert_ok(sward_look_remove_layer(look, 0));
  assert_int_equal(sward_look_layer_count(look), SWARD_MAX_LAYERS - 1);
  assert_int_equal(sward_look_layer_form(look, 0), SWARD_FORM_CARDS);
  assert_int_equal(sward_look_layer_form(look, SWARD_MAX_LAYERS - 1), SWARD_FORM_COUNT);
}

TEST(test_copy_is_independent_of_its_source) {
  SwardLook *source = nullptr;
  assert_ok(sward_look_create(nullptr, &source));
  assert_ok(sward_look_set_number(source, "wind.speed", 17));
  assert_ok(sward_look_copy(look, source));
  assert_ok(sward_look_set_number(source, "wind.speed", 1));
  sward_look_destroy(source);
  assert_true(get_number("wind.speed") == 17 && sward_look_layer_count(look) == 0);
}

TEST(test_null_arguments_are_rejected) {
  SwardValue value = {0};
  const SwardResult results[] = {
      sward_look_create(nullptr, nullptr),
      sward_look_load_preset(nullptr, "none"),
      sward_look_load_preset(look, nullptr),
      sward_look_copy(look, nullptr),
      sward_look_copy(nullptr, look),
      sward_look_set(look, nullptr, &value),
      sward_look_set(look, "version", nullptr),
      sward_look_set_number(nullptr, "version", 1),
      sward_look_get(look, "wind.rate", nullptr),
      sward_look_get(nullptr, "wind.rate", &value),
      sward_look_remove_layer(nullptr, 0),
  };
  for (size_t i = 0; i < sizeof results / sizeof *results; i++) assert_int_equal(results[i], SWARD_ERROR_NULL);
  assert_true(sward_look_layer_count(nullptr) == 0 && sward_look_error(nullptr)[0]);
}

TEST(test_write_nodes_respects_capacity) {
  const uint32_t count = sward_look_write_nodes(look, nullptr, 0);
  SwardLookNode nodes[3] = {[2] = {.depth = 99}};
  assert_int_equal(sward_look_write_nodes(look, nodes, 2), count);
  assert_true(count > 2 && nodes[0].type == SWARD_LOOK_NODE_OBJECT && nodes[1].number == SWARD_LOOK_VERSION);
  assert_int_equal(nodes[2].depth, 99);
}

TEST(test_written_nodes_read_back_into_the_same_look) {
  static SwardLookNode nodes[1024];
  assert_ok(sward_look_set_text(look, "layers.1.name", "far"));
  const uint32_t count = sward_look_write_nodes(look, nodes, 1024);
  assert_in_range(count, 1, 1024);
  assert_ok(sward_look_read_nodes(look, nodes, count));
  assert_int_equal(sward_look_layer_form(look, 1), SWARD_FORM_CARDS);
  assert_string_equal(get_value("layers.1.name").text, "far");
}

TEST(test_missing_nodes_are_rejected) {
  const SwardLookNode node = {.type = SWARD_LOOK_NODE_OBJECT};
  assert_rejected(sward_look_read_nodes(look, nullptr, 1), SWARD_ERROR_NULL, "sward_look_read_nodes: nodes");
  assert_rejected(sward_look_read_nodes(look, &node, 0), SWARD_ERROR_RANGE, "node_count");
  assert_rejected(sward_look_set_nodes(look, nullptr, &node, 1), SWARD_ERROR_NULL, "sward_look_set_nodes: path");
  assert_int_equal(sward_look_read_nodes(nullptr, &node, 1), SWARD_ERROR_NULL);
  assert_int_equal(sward_look_write_nodes(nullptr, nullptr, 0), 0);
}

#define LOOK_TEST(name) cmocka_unit_test_setup_teardown(name, create_look, destroy_look)

int main(void) {
  const struct CMUnitTest tests[] = {
      LOOK_TEST(test_parameters_have_descriptions_and_unique_names),
      LOOK_TEST(test_parameters_have_their_defaults_and_enforce_their_ranges),
      LOOK_TEST(test_every_preset_loads_into_a_field),
      LOOK_TEST(test_unknown_preset_lists_the_presets_and_changes_nothing),
      LOOK_TEST(test_unknown_path_suggests_the_nearest),
      LOOK_TEST(test_invalid_value_reports_what_is_allowed),
      LOOK_TEST(test_hex_colour_is_converted_to_linear),
      LOOK_TEST(test_wildcard_sets_every_layer_with_the_parameter),
      LOOK_TEST(test_path_selects_a_layer_by_its_name),
      LOOK_TEST(test_only_omitted_layers_take_those_of_the_default_look),
      LOOK_TEST(test_only_a_change_of_form_resets_a_layer),
      LOOK_TEST(test_layers_are_appended_up_to_the_limit_and_removed),
      LOOK_TEST(test_copy_is_independent_of_its_source),
      LOOK_TEST(test_null_arguments_are_rejected),
      LOOK_TEST(test_write_nodes_respects_capacity),
      LOOK_TEST(test_written_nodes_read_back_into_the_same_look),
      LOOK_TEST(test_missing_nodes_are_rejected),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
