/* Invalid calls for a field's settings, updates and views return an error and change nothing. */
#include "support/rejected_calls.h"

#include <math.h>
#include <string.h>

static const float NOT_FINITE[] = {NAN, INFINITY, -INFINITY};

static NullBackend tested, control;
static SwardField *field;

static int setup(void **) {
  tested = null_backend_create(nullptr);
  control = null_backend_create(nullptr);
  field = tested.field;
  const SwardFrame frame = make_frame_at(0, 0, 0);
  assert_ok(null_backend_run_frame(&tested, &frame));
  assert_ok(null_backend_run_frame(&control, &frame));
  return 0;
}

static int teardown(void **) { return !finish_and_compare(&tested, &control, make_frame_at(20, 0, 20)); }

TEST(test_null_field_is_rejected) {
  const SwardFrame frame = make_frame_at(0, 0, 0);
  const SwardLight light = sward_light_default();
  const SwardTerrain terrain = sward_terrain_default();
  SwardCommandList plan;
  uint32_t index;
  const SwardResult results[] = {
      sward_create(nullptr, 1, nullptr),
      sward_set_preset(nullptr, "none"),
      sward_set_terrain(nullptr, &terrain),
      sward_refresh_terrain(nullptr, terrain.bounds),
      sward_set_quality(nullptr, 1),
      sward_set_reference(nullptr, 1),
      sward_set_light(nullptr, &light),
      sward_set_holes(nullptr, nullptr, 0),
      sward_attach_backend(nullptr, &(SwardBackendDesc){}),
      sward_open_view(nullptr, SWARD_VIEW_COLOUR, false, &index),
      sward_record_update(nullptr, &frame, &plan),
      sward_record_view(nullptr, 0, &frame.eye, 1, &plan),
      sward_describe_readback(nullptr, 0, false, &index, &index),
  };
  for (size_t i = 0; i < sizeof results / sizeof *results; i++) assert_int_equal(results[i], SWARD_ERROR_NULL);
  sward_destroy(nullptr);
  sward_detach_backend(nullptr);
  sward_close_view(nullptr, 0);
  assert_true(sward_error(nullptr)[0] && !sward_casts_shadows(nullptr) && sward_stats(nullptr).gpu_bytes == 0);
}

TEST(test_null_argument_is_rejected) {
  const SwardFrame frame = make_frame_at(0, 0, 0);
  SwardCommandList plan;
  ASSERT_REJECTED(field, sward_set_look(field, nullptr), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_set_preset(field, nullptr), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_set_terrain(field, nullptr), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_set_light(field, nullptr), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_set_atlas(field, "mine", nullptr), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_set_holes(field, nullptr, 1), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_open_view(field, SWARD_VIEW_COLOUR, false, nullptr), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_record_update(field, nullptr, &plan), SWARD_ERROR_NULL);
  assert_string_equal(sward_error(field), "sward_record_update: frame is null");
  ASSERT_REJECTED(field, sward_record_update(field, &frame, nullptr), SWARD_ERROR_NULL);
  assert_string_equal(sward_error(field), "sward_record_update: out_commands is null");
  ASSERT_REJECTED(field, sward_record_view(field, tested.view, nullptr, 1, &plan), SWARD_ERROR_NULL);
  ASSERT_REJECTED(field, sward_record_view(field, tested.view, &frame.eye, 1, nullptr), SWARD_ERROR_NULL);
}

static void assert_camera_rejected(SwardCamera camera) {
  SwardCommandList plan;
  SwardLight light = sward_light_default();
  light.cascade_count = 1;
  light.cascades[0].camera = camera;
  ASSERT_REJECTED(field, sward_record_update(field, &(SwardFrame){camera, 1}, &plan), SWARD_ERROR_RANGE);
  ASSERT_REJECTED(field, sward_record_view(field, tested.view, &camera, 1, &plan), SWARD_ERROR_RANGE);
  ASSERT_REJECTED(field, sward_set_light(field, &light), SWARD_ERROR_RANGE);
}

/* Runs `check` on `invalid`, a copy of `valid` in which `member` is `value`. */
#define WITH_MEMBER(Type, valid, member, value, check)                                                                 \
  do {                                                                                                                 \
    Type invalid = valid;                                                                                              \
    invalid.member = value;                                                                                            \
    check;                                                                                                             \
  } while (0)

TEST(test_non_finite_or_singular_camera_is_rejected) {
  const SwardCamera valid = make_frame_at(500, 0, 0).eye;
#define ASSERT_CAMERA_REJECTED(member, value)                                                                          \
  WITH_MEMBER(SwardCamera, valid, member, value, assert_camera_rejected(invalid))
  for (size_t k = 0; k < 3; k++) {
    ASSERT_CAMERA_REJECTED(position.x, NOT_FINITE[k]);
    ASSERT_CAMERA_REJECTED(position.y, NOT_FINITE[k]);
    ASSERT_CAMERA_REJECTED(position.z, NOT_FINITE[k]);
    for (size_t i = 0; i < 16; i++) ASSERT_CAMERA_REJECTED(clip_from_view[i], NOT_FINITE[k]);
    for (size_t i = 0; i < 12; i++) ASSERT_CAMERA_REJECTED(view_from_world[i], NOT_FINITE[k]);
    SwardCommandList plan;
    ASSERT_REJECTED(field, sward_record_update(field, &(SwardFrame){valid, NOT_FINITE[k]}, &plan), SWARD_ERROR_RANGE);
  }
  ASSERT_CAMERA_REJECTED(position.x, 1e30);
  ASSERT_CAMERA_REJECTED(height_px, 0);
  ASSERT_CAMERA_REJECTED(height_px, UINT32_MAX);
  ASSERT_CAMERA_REJECTED(clip_from_view[0], 0);
  ASSERT_CAMERA_REJECTED(clip_from_view[5], 0);
  ASSERT_CAMERA_REJECTED(clip_from_view[11], 0);
  SwardCamera singular = valid;
  memset(singular.view_from_world + 4, 0, 4 * sizeof(float));
  assert_camera_rejected(singular);
}

TEST(test_out_of_range_settings_are_rejected) {
  const SwardHole hole = {{3, 0, 0}, 1, 1, 0};
#define ASSERT_LIGHT_REJECTED(member, value)                                                                           \
  WITH_MEMBER(SwardLight, sward_light_default(), member, value,                                                        \
              ASSERT_REJECTED(field, sward_set_light(field, &invalid), SWARD_ERROR_RANGE))
#define ASSERT_HOLE_REJECTED(member, value)                                                                            \
  WITH_MEMBER(SwardHole, hole, member, value,                                                                          \
              ASSERT_REJECTED(field, sward_set_holes(field, (SwardHole[]){hole, invalid}, 2), SWARD_ERROR_RANGE))
  const float invalid_values[] = {NAN, INFINITY, -INFINITY, -1};
  for (size_t k = 0; k < 4; k++) {
    ASSERT_REJECTED(field, sward_set_quality(field, invalid_values[k]), SWARD_ERROR_RANGE);
    ASSERT_REJECTED(field, sward_set_reference(field, invalid_values[k]), SWARD_ERROR_RANGE);
    ASSERT_LIGHT_REJECTED(sun[2], invalid_values[k]);
    ASSERT_LIGHT_REJECTED(sky[0], invalid_values[k]);
    ASSERT_LIGHT_REJECTED(fog_glow[1], invalid_values[k]);
    ASSERT_LIGHT_REJECTED(fog_density, invalid_values[k]);
    ASSERT_HOLE_REJECTED(half_x_m, invalid_values[k]);
  }
  for (size_t k = 0; k < 3; k++) {
    ASSERT_LIGHT_REJECTED(to_sun[1], NOT_FINITE[k]);
    ASSERT_LIGHT_REJECTED(fog_end_m, NOT_FINITE[k]);
    ASSERT_HOLE_REJECTED(centre.z, NOT_FINITE[k]);
    ASSERT_HOLE_REJECTED(yaw_rad, NOT_FINITE[k]);
  }
  ASSERT_HOLE_REJECTED(half_z_m, 0);
  ASSERT_REJECTED(field, sward_set_quality(field, SWARD_QUALITY_ULTRA + 0.01f), SWARD_ERROR_RANGE);
  ASSERT_REJECTED(field, sward_set_light(field, &(SwardLight){0}), SWARD_ERROR_RANGE);
  ASSERT_REJECTED(field,
                  sward_set_light(field, &(SwardLight){.to_sun = {0, 1, 0}, .cascade_count = SWARD_MAX_CASCADES + 1}),
                  SWARD_ERROR_LIMIT);
  ASSERT_REJECTED(field, sward_set_holes(field, &hole, SWARD_MAX_HOLES + 1), SWARD_ERROR_LIMIT);
  ASSERT_REJECTED(field, sward_refresh_terrain(field, (SwardRect){0, 0, NAN, 9}), SWARD_ERROR_RANGE);
  ASSERT_REJECTED(field, sward_refresh_terrain(field, (SwardRect){9, 0, 0, 9}), SWARD_ERROR_RANGE);
  assert_string_equal(sward_error(field), "sward_refresh_terrain: area.min_x_m (9) must be <= area.max_x_m (0)");
}

TEST(test_empty_or_non_finite_terrain_is_rejected) {
  SwardTerrain valid = sward_terrain_default();
  valid.height = valid.winter = (SwardRaster){0, 0, 1, 1, (float[]){1, 2, 3, 4}, 2, 2, 1, SWARD_SAMPLE_F32, 1, 0};
#define ASSERT_TERRAIN_REJECTED(member, value)                                                                         \
  WITH_MEMBER(SwardTerrain, valid, member, value,                                                                      \
              ASSERT_REJECTED(field, sward_set_terrain(field, &invalid), SWARD_ERROR_RANGE))
  for (size_t k = 0; k < 3; k++) {
    ASSERT_TERRAIN_REJECTED(step_m, NOT_FINITE[k]);
    ASSERT_TERRAIN_REJECTED(height.x_m, NOT_FINITE[k]);
    ASSERT_TERRAIN_REJECTED(height.step_z_m, NOT_FINITE[k]);
    ASSERT_TERRAIN_REJECTED(height.scale, NOT_FINITE[k]);
    ASSERT_TERRAIN_REJECTED(winter.offset, NOT_FINITE[k]);
  }
  ASSERT_TERRAIN_REJECTED(bounds.max_x_m, NAN);
  ASSERT_TERRAIN_REJECTED(bounds.min_z_m, INFINITY);
  ASSERT_TERRAIN_REJECTED(step_m, 0);
  ASSERT_TERRAIN_REJECTED(split, (SwardSplit)9);
  ASSERT_TERRAIN_REJECTED(height.columns, 0);
  ASSERT_TERRAIN_REJECTED(height.step_x_m, 0);
  ASSERT_TERRAIN_REJECTED(winter.rows, 1);
  ASSERT_TERRAIN_REJECTED(winter.channels, 5);
  ASSERT_TERRAIN_REJECTED(winter.type, (SwardSampleType)9);
}

TEST(test_unknown_preset_or_atlas_is_named_in_the_error) {
  ASSERT_REJECTED(field, sward_set_preset(field, "medow"), SWARD_ERROR_NAME);
  assert_contains(sward_error(field), "medow");
  SwardLook *look = nullptr;
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_set_text(look, "layers.0.form", "tufts"));
  assert_ok(sward_look_set_text(look, "layers.1.form", "cards"));
  assert_ok(sward_look_set_text(look, "layers.1.atlas.name", "ferns"));
  ASSERT_REJECTED(field, sward_set_look(field, look), SWARD_ERROR_NAME);
  assert_contains(sward_error(field), "ferns");
  sward_look_destroy(look);
}

TEST(test_views_are_limited_and_must_be_open_and_prepared) {
  const SwardFrame frame = make_frame_at(0, 0, 0);
  SwardCommandList plan;
  uint32_t view = 0, rows = 0;
  ASSERT_REJECTED(field, sward_attach_backend(field, &(SwardBackendDesc){}), SWARD_ERROR_ORDER);
  for (int i = 2; i < SWARD_MAX_VIEWS; i++) assert_ok(sward_open_view(field, SWARD_VIEW_COLOUR, false, &view));
  ASSERT_REJECTED(field, sward_open_view(field, SWARD_VIEW_COLOUR, false, &view), SWARD_ERROR_LIMIT);
  ASSERT_REJECTED(field, sward_describe_readback(field, view, true, &rows, &rows), SWARD_ERROR_ORDER);
  ASSERT_REJECTED(field, sward_record_view(field, view, &frame.eye, 0, &plan), SWARD_ERROR_LIMIT);
  ASSERT_REJECTED(field, sward_record_view(field, view, &frame.eye, 17, &plan), SWARD_ERROR_LIMIT);
  sward_close_view(field, view);
  ASSERT_REJECTED(field, sward_record_view(field, view, &frame.eye, 1, &plan), SWARD_ERROR_ORDER);
  ASSERT_REJECTED(field, sward_record_view(field, SWARD_MAX_VIEWS, &frame.eye, 1, &plan), SWARD_ERROR_ORDER);
}

TEST(test_update_requires_a_backend_and_view_requires_an_update) {
  const SwardFrame frame = make_frame_at(0, 0, 0);
  SwardCommandList plan;
  sward_detach_backend(field);
  sward_detach_backend(control.field);
  ASSERT_REJECTED(field, sward_record_update(field, &frame, &plan), SWARD_ERROR_ORDER);
  tested = null_backend_attach(field);
  control = null_backend_attach(control.field);
  ASSERT_REJECTED(field, sward_record_view(field, tested.view, &frame.eye, 1, &plan), SWARD_ERROR_ORDER);
}

static bool sample_and_call_field(void *call_count, const SwardPatch *patch) {
  (void)patch;
  const SwardFrame frame = make_frame_at(0, 0, 0);
  SwardCommandList plan;
  ASSERT_REJECTED(field, sward_set_quality(field, 0), SWARD_ERROR_ORDER);
  ASSERT_REJECTED(field, sward_record_update(field, &frame, &plan), SWARD_ERROR_ORDER);
  return ++*(int *)call_count;
}

TEST(test_terrain_callback_cannot_call_its_field) {
  static int call_count;
  SwardTerrain terrain = sward_terrain_default();
  assert_ok(sward_set_terrain(control.field, &terrain));
  terrain.sample = sample_and_call_field;
  terrain.user = &call_count;
  assert_ok(sward_set_terrain(field, &terrain));
  const SwardFrame frame = make_frame_at(0, 0, 0);
  assert_ok(null_backend_run_frame(&tested, &frame));
  assert_ok(null_backend_run_frame(&control, &frame));
  assert_true(call_count > 0);
}

TEST(test_corrupt_readback_is_rejected) {
  static uint8_t bytes[1 << 16];
  SwardCounts counts;
  SwardPlant plant;
  assert_int_equal(sward_read_counts(nullptr, sizeof bytes, &counts), SWARD_ERROR_NULL);
  assert_int_equal(sward_read_counts(bytes, sizeof bytes, nullptr), SWARD_ERROR_NULL);
  assert_int_equal(sward_read_plants(bytes, sizeof bytes, nullptr, 1), SWARD_ERROR_NULL);
  assert_int_equal(sward_read_counts(bytes, 16, &counts), SWARD_ERROR_FORMAT);
  memset(bytes, 0xff, sizeof bytes);
  assert_int_equal(sward_read_plants(bytes, sizeof bytes, &plant, 1), SWARD_ERROR_FORMAT);
}

#define FIELD_TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void) {
  const struct CMUnitTest tests[] = {
      FIELD_TEST(test_null_field_is_rejected),
      FIELD_TEST(test_null_argument_is_rejected),
      FIELD_TEST(test_non_finite_or_singular_camera_is_rejected),
      FIELD_TEST(test_out_of_range_settings_are_rejected),
      FIELD_TEST(test_empty_or_non_finite_terrain_is_rejected),
      FIELD_TEST(test_unknown_preset_or_atlas_is_named_in_the_error),
      FIELD_TEST(test_views_are_limited_and_must_be_open_and_prepared),
      FIELD_TEST(test_update_requires_a_backend_and_view_requires_an_update),
      FIELD_TEST(test_terrain_callback_cannot_call_its_field),
      FIELD_TEST(test_corrupt_readback_is_rejected),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
