/* Tests the budget fraction and the work that a view records. tests/gpu/test_budget.c compares them with real counts.
 */
#include "support/assertions.h"
#include "support/null_backend.h"

static NullBackend create_dense_field(double density) {
  const NullBackend backend = null_backend_create(nullptr);
  SwardLook *look;
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_set_text(look, "layers.0.form", "blades"));
  assert_ok(sward_look_set_number(look, "layers.0.density", density));
  assert_ok(sward_set_look(backend.field, look));
  sward_look_destroy(look);
  return backend;
}

static SwardStats run_frame_at(NullBackend *backend, double x_m) {
  const SwardFrame frame = make_frame_at(x_m, 0, x_m);
  assert_ok(null_backend_run_frame(backend, &frame));
  return sward_stats(backend->field);
}

TEST(test_thinning_does_not_pump_while_the_camera_moves) {
  NullBackend backend = create_dense_field(4000);
  backend.hash = 0;
  const float first_fraction = run_frame_at(&backend, 0).kept_share;
  float previous_fraction = first_fraction;
  assert_between(first_fraction, 0.05, 0.9);
  /* A walk at 1.5 m/s and 60 frames per second. */
  for (int frame = 1; frame <= 120; frame++) {
    const float fraction = run_frame_at(&backend, 0.025 * frame).kept_share;
    assert_between(fraction / previous_fraction, 0.99, 1.01);
    previous_fraction = fraction;
  }
  /* The fraction has no memory of earlier frames. */
  assert_true(run_frame_at(&backend, 0).kept_share == first_fraction);
  sward_destroy(backend.field);
}

TEST(test_disabling_the_turf_bake_frees_its_texture) {
  NullBackend backend = create_dense_field(100);
  const uint64_t baked_bytes = run_frame_at(&backend, 0).gpu_bytes;
  sward_enable_turf_bake(backend.field, false);
  assert_true(run_frame_at(&backend, 0).gpu_bytes < baked_bytes - 100000);
  sward_enable_turf_bake(backend.field, true);
  assert_true(run_frame_at(&backend, 0).gpu_bytes == baked_bytes);
  sward_destroy(backend.field);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_thinning_does_not_pump_while_the_camera_moves),
      cmocka_unit_test(test_disabling_the_turf_bake_frees_its_texture),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
