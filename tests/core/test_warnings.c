/* Tests the warning about settings that do not fit together. */
#include "support/assertions.h"

#include <sward/sward.h>

static void set_layer_text(SwardField *field, SwardLook *look, const char *path, const char *value) {
  assert_ok(sward_look_set_text(look, path, value));
  assert_ok(sward_set_look(field, look));
}

TEST(test_a_splat_channel_without_a_map_is_reported) {
  SwardField *field;
  SwardLook *look;
  assert_ok(sward_create(nullptr, 1, &field));
  assert_ok(sward_look_create(nullptr, &look));
  assert_string_equal(sward_get_warning(field), "");
  assert_string_equal(sward_get_warning(nullptr), "");
  set_layer_text(field, look, "layers.0.form", "blades");
  set_layer_text(field, look, "layers.1.form", "blades");
  set_layer_text(field, look, "layers.1.rules.splat", "g");
  assert_string_equal(sward_get_warning(field),
                      "layers.1.rules.splat is \"g\", but the ground has no splat map, so the layer does not grow");

  static const float WEIGHTS[2 * 2 * 3] = {};
  SwardTerrain terrain = sward_terrain_default();
  terrain.splat.data = WEIGHTS;
  terrain.splat.columns = terrain.splat.rows = 2;
  terrain.splat.channels = 3;
  assert_ok(sward_set_terrain(field, &terrain));
  assert_string_equal(sward_get_warning(field), "");
  set_layer_text(field, look, "layers.0.dry.splat", "a");
  assert_string_equal(sward_get_warning(field),
                      "layers.0.dry.splat is \"a\", but the splat map has no such channel, so it has no effect");
  sward_look_destroy(look);
  sward_destroy(field);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_splat_channel_without_a_map_is_reported)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
