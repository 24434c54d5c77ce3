/* A field without a backend, and queries that precede an update. */
#include "support/assertions.h"
#include "support/null_backend.h"
#include "support/saved_edits.h"

#include <math.h>

#define SERVER_TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

static SwardField *server;
static NullBackend client;

static bool sample_hills(void *, const SwardPatch *patch) {
  for (uint32_t i = 0; i < patch->size * patch->size; i++) {
    const uint32_t row = i / patch->size;
    const double x_m = patch->x_m + i % patch->size * patch->step_x_m, z_m = patch->z_m + row * patch->step_z_m;
    patch->height_m[i] = (float)(3 * sin(x_m / 20) + cos(z_m / 7));
  }
  return true;
}

static void set_hills(SwardField *field) {
  SwardTerrain terrain = sward_terrain_default();
  terrain.sample = sample_hills;
  assert_ok(sward_set_terrain(field, &terrain));
}

static int setup(void **) {
  assert_ok(sward_create(nullptr, 1, &server));
  client = null_backend_create(nullptr);
  assert_ok(sward_set_preset(server, "blades"));
  assert_ok(sward_set_preset(client.field, "blades"));
  return 0;
}

static int teardown(void **) {
  sward_destroy(server);
  sward_destroy(client.field);
  return 0;
}

static void update_both(double client_x_m, double seconds) {
  const SwardFrame frame = make_frame_at(client_x_m, 5, seconds);
  assert_ok(null_backend_run_frame(&client, &frame));
  assert_ok(sward_update(server, &(SwardFrame){.seconds = seconds}));
}

static void assert_queries_agree(void) {
  for (int i = 0; i < 200; i++) {
    SwardGrassAt actual, expected;
    assert_ok(sward_grass_at(server, i * 0.37, sin(i), &actual));
    assert_ok(sward_grass_at(client.field, i * 0.37, sin(i), &expected));
    assert_between(actual.ground_m - expected.ground_m, -1e-4, 1e-4);
    assert_between(actual.height_m - expected.height_m, -1e-3, 1e-3);
    assert_between(actual.density - expected.density, -0.1, 0.1);
    assert_between(actual.wind_rad[0] - expected.wind_rad[0], -1e-3, 1e-3);
    assert_int_equal(actual.layer, expected.layer);
  }
}

TEST(test_server_agrees_with_a_moving_client) {
  set_hills(server);
  set_hills(client.field);
  for (int step = 0; step < 8; step++) {
    update_both(step * 9, 100 + step);
    SwardEdit edit = sward_edit_default((SwardEditKind)(step % 5));
    edit.from.x = step * 5;
    edit.to.x = step * 5 + 12;
    edit.regrow_s = (float)(step % 3 * 3);
    float server_cut_m3, client_cut_m3;
    assert_ok(sward_edit(server, &edit, &server_cut_m3));
    assert_ok(sward_edit(client.field, &edit, &client_cut_m3));
    assert_between(server_cut_m3 - client_cut_m3, -0.01, 0.01);
    assert_queries_agree();
  }
  const SavedEdits saved = save_edits(server);
  assert_ok(sward_load_edits(client.field, saved.bytes, saved.size));
  free(saved.bytes);
  update_both(0, 109);
  assert_queries_agree();
}

TEST(test_queries_follow_a_new_terrain_before_the_update) {
  update_both(0, 1);
  set_hills(server);
  set_hills(client.field);
  assert_ok(sward_update(server, &(SwardFrame){.seconds = 1}));
  assert_queries_agree();
}

TEST(test_update_is_rejected_with_a_backend_and_one_can_attach_later) {
  assert_int_equal(sward_update(client.field, &(SwardFrame){}), SWARD_ERROR_ORDER);
  assert_int_equal(sward_update(server, &(SwardFrame){.seconds = NAN}), SWARD_ERROR_RANGE);
  assert_ok(sward_update(server, &(SwardFrame){}));
  NullBackend late_backend = null_backend_attach(server);
  const SwardFrame frame = make_frame_at(0, 0, 0);
  assert_ok(null_backend_run_frame(&late_backend, &frame));
  assert_ok(null_backend_run_frame(&client, &frame));
  assert_int_equal(sward_stats(server).gpu_bytes, sward_stats(client.field).gpu_bytes);
  assert_int_equal(sward_stats(server).tiles, sward_stats(client.field).tiles);
}

TEST(test_query_reports_the_dominant_layer_and_limits_the_bend) {
  SwardLook *look = nullptr;
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_set_text(look, "layers.0.form", "blades"));
  assert_ok(sward_look_set_text(look, "layers.1.form", "blades"));
  assert_ok(sward_look_set_number(look, "layers.0.density", 10));
  assert_ok(sward_look_set_number(look, "layers.1.density", 100));
  assert_ok(sward_look_set_number(look, "field.growth", 1));
  assert_ok(sward_look_set_number(look, "wind.strength", 2));
  assert_ok(sward_look_set_number(look, "wind.steady", 0.6));
  assert_ok(sward_look_set_number(look, "wind.gust", 0));
  assert_ok(sward_set_look(server, look));
  sward_look_destroy(look);
  const SwardEdit edit = sward_edit_default(SWARD_EDIT_REMOVE);
  assert_ok(sward_edit(server, &edit, nullptr));
  SwardGrassAt grass;
  assert_ok(sward_grass_at(server, 0, 0, &grass));
  assert_int_equal(grass.layer, -1);
  assert_ok(sward_grass_at(server, 5, 0, &grass));
  assert_int_equal(grass.layer, 1);
  assert_between(hypotf(grass.wind_rad[0], grass.wind_rad[1]) / (1.2 / sqrt(1.4)), 0.999, 1.001);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SERVER_TEST(test_server_agrees_with_a_moving_client),
      SERVER_TEST(test_queries_follow_a_new_terrain_before_the_update),
      SERVER_TEST(test_update_is_rejected_with_a_backend_and_one_can_attach_later),
      SERVER_TEST(test_query_reports_the_dominant_layer_and_limits_the_bend),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
