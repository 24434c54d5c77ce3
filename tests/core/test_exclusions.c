/* Exclusions, holes, footprints and trampling, as queries report them. */
#include "support/counting_allocator.h"
#include "support/rejected_calls.h"
#include "support/two_floors.h"

#include <math.h>
#include <stdio.h>
#include <sward/play.h>

#define FIELD_TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

static SwardField *field;
static SwardSurface *surface;

/* The result is valid until the next call. */
static const char *format_layer_path(int layer_index, const char *name) {
  static char path[64];
  snprintf(path, sizeof path, "layers.%d.%s", layer_index, name);
  return path;
}

/* Sets a layer of blades that grows everywhere, followed by `prop_layer_count` layers of rocks. */
static void set_look(int prop_layer_count) {
  SwardLook *look;
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_load_preset(look, "blades"));
  for (int i = 1; i <= prop_layer_count; i++) {
    assert_ok(sward_look_set_text(look, format_layer_path(i, "form"), "props"));
    assert_ok(sward_look_set_text(look, format_layer_path(i, "mesh.name"), "rock"));
    assert_ok(sward_look_set_number(look, format_layer_path(i, "density"), 0.05));
    assert_ok(sward_look_set_number(look, format_layer_path(i, "height"), 0.6));
  }
  assert_ok(sward_set_look(field, look));
  sward_look_destroy(look);
}

static int setup(void **) {
  assert_ok(sward_create(nullptr, 1, &field));
  set_look(0);
  return 0;
}

static int teardown(void **) {
  sward_destroy(field);
  sward_surface_destroy(surface);
  surface = nullptr;
  return 0;
}

static void use_two_floors(void) {
  surface = create_two_floors();
  assert_ok(sward_set_surface(field, surface));
}

static void update_at(double seconds) { assert_ok(sward_update(field, &(SwardFrame){.seconds = seconds})); }

static SwardGrassAt query_grass(double x_m, double y_m, double z_m) {
  SwardGrassAt grass;
  assert_ok(sward_query_grass(field, (SwardPoint){x_m, y_m, z_m}, &grass));
  return grass;
}

static bool has_grass(double x_m, double y_m, double z_m) { return query_grass(x_m, y_m, z_m).density > 0; }

static SwardGroundShape make_box(double x_m, double y_m, double z_m, float half_size_m) {
  return (SwardGroundShape){.centre = {x_m, y_m, z_m}, .half_x_m = half_size_m, .half_z_m = half_size_m};
}

static uint32_t add_exclusion(SwardGroundShape shape) {
  uint32_t id;
  assert_ok(sward_add_exclusion(field, &shape, &id));
  return id;
}

static uint32_t count_props(double half_size_m) {
  uint32_t count;
  assert_ok(sward_list_props(field, (SwardRect){-half_size_m, -half_size_m, half_size_m, half_size_m}, ~0u, nullptr, 0,
                             &count));
  return count;
}

TEST(test_box_turns_like_a_hole_and_ignores_height_on_terrain) {
  add_exclusion((SwardGroundShape){.centre = {1e6, 300, 0}, .half_x_m = 0.5f, .half_z_m = 5, .yaw_rad = 0.7854f});
  assert_false(has_grass(1e6 + 3, 0, 3));
  assert_true(has_grass(1e6 + 3, 0, -3));
  assert_true(has_grass(1e6 + 3.6, 0, 3.6));
}

TEST(test_concave_polygon_and_overlapping_triangles_cover_the_same_area) {
  const SwardPoint corners[] = {{0, 0, 0}, {4, 0, 0}, {4, 0, 1}, {1, 0, 1}, {1, 0, 4}, {0, 0, 4}};
  /* Two overlapping rectangles of opposite winding at different heights, and a vertical triangle inside them. */
  const float positions[][3] = {{0, 0, 0}, {4, 0, 0}, {4, 0, 1}, {0, 0, 1}, {0, 2, 0}, {1, 2, 0}, {1, 2, 4}, {0, 2, 4}};
  const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6, 0, 4, 2};
  const SwardGroundShape shapes[] = {
      {.kind = SWARD_SHAPE_POLYGON, .points = corners, .point_count = 6},
      {.kind = SWARD_SHAPE_MESH, .mesh = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, positions[0], indices, 8, 15}}};
  for (int i = 0; i < 6; i++) {
    SwardGroundShape shape = shapes[i % 2];
    const int margin_index = i / 2;
    shape.margin_m = 0.25f * (float)(margin_index - 1);
    const uint32_t id = add_exclusion(shape);
    for (int sample = 0; sample < 3600; sample++) {
      const int row = sample / 60;
      const double x = sample % 60 * 0.1 - 0.97, z = row * 0.1 - 0.96;
      const double arm_x_m = fmax(fmax(-x, x - 4), fmax(-z, z - 1)), arm_z_m = fmax(fmax(-z, z - 4), fmax(-x, x - 1));
      const double distance_m = fmin(arm_x_m, arm_z_m) - shape.margin_m;
      /* That distance is not Euclidean near corners, so it is tested with a tolerance. */
      if (fabs(distance_m) > (shape.margin_m == 0 ? 0 : 0.08)) assert_int_equal(has_grass(x, 0, z), distance_m > 0);
    }
    assert_ok(sward_remove_exclusion(field, id));
  }
}

TEST(test_thousands_of_exclusions_are_added_and_removed_by_id) {
  static uint32_t ids[4096];
  for (int round = 0; round < 3; round++) {
    for (uint32_t i = 0; i < 4096; i++) {
      const uint32_t row = i / 64;
      if (round == 0 || (round == 2 && i % 3 == 0)) ids[i] = add_exclusion(make_box(i % 64 * 3.0, 0, row * 3.0, 1));
      if (round == 1 && i % 3 == 0) assert_ok(sward_remove_exclusion(field, ids[i]));
    }
    for (int is_updated = 0; is_updated < 2; is_updated++) {
      for (uint32_t i = 0; i < 4096; i++) {
        const uint32_t row = i / 64;
        assert_int_equal(has_grass(i % 64 * 3.0 + 0.9, 0, row * 3.0), round == 1 && i % 3 == 0);
        assert_true(has_grass(i % 64 * 3.0 + 1.1, 0, row * 3.0));
      }
      update_at(0);
    }
  }
  assert_ok(sward_clear_exclusions(field));
  assert_true(has_grass(0, 0, 0));
  assert_true(add_exclusion(make_box(0, 0, 0, 1)) > ids[4095]);
}

TEST(test_edits_do_not_change_exclusions) {
  uint8_t saved[64];
  size_t byte_count;
  assert_ok(sward_save_edits(field, saved, sizeof saved, &byte_count));
  add_exclusion(make_box(0, 0, 0, 2));
  for (SwardEditKind kind = SWARD_EDIT_CUT; kind <= SWARD_EDIT_RESTORE; kind++) {
    const SwardEdit edit = sward_edit_default(kind);
    float cut_m3;
    assert_ok(sward_edit(field, &edit, &cut_m3));
    assert_true(cut_m3 == 0);
    assert_false(has_grass(0, 0, 0));
  }
  assert_ok(sward_clear_edits(field));
  assert_ok(sward_load_edits(field, saved, byte_count));
  assert_false(has_grass(0, 0, 0));
}

TEST(test_exclusions_and_holes_remove_props_from_lists) {
  set_look(1);
  const uint32_t total_count = count_props(40), inner_count = count_props(20);
  assert_true(inner_count > 20);
  const uint32_t id = add_exclusion(make_box(0, 0, 0, 20));
  assert_int_equal(count_props(20), 0);
  assert_int_equal(count_props(40), total_count - inner_count);
  assert_ok(sward_remove_exclusion(field, id));
  assert_ok(sward_set_holes(field, &(SwardHole){.half_x_m = 20, .half_z_m = 20}, 1));
  assert_int_equal(count_props(20), 0);
  assert_between(count_props(40), total_count - inner_count - 2, total_count - inner_count);
  assert_false(has_grass(19, 0, 19));
}

TEST(test_footprints_of_every_layer_clear_grass) {
  set_look(6);
  for (int is_on_surface = 0; is_on_surface < 2; is_on_surface++) {
    if (is_on_surface) use_two_floors();
    SwardProp props[256];
    uint32_t count;
    assert_ok(sward_list_props(field, (SwardRect){-15, -15, 15, 15}, 1u << 6, props, 256, &count));
    assert_between(count, 10, 256);
    for (uint32_t i = 0; i < count; i++) {
      if (props[i].footprint_m > 0.1f) assert_false(has_grass(props[i].root.x, props[i].root.y, props[i].root.z));
    }
  }
}

TEST(test_exclusions_and_holes_stay_on_their_own_floor) {
  use_two_floors();
  add_exclusion(make_box(10, UPPER_FLOOR_Y_M, 0, 4));
  assert_false(has_grass(10, UPPER_FLOOR_Y_M, 0));
  assert_true(has_grass(10, LOWER_FLOOR_Y_M, 0));
  const struct {
    float y_m;
    bool has_lower_grass, has_upper_grass;
  } cases[] = {{0, false, true}, {6.8f, false, true}, {8, true, false}, {50, true, false}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    assert_ok(sward_set_holes(field, &(SwardHole){{-10, cases[i].y_m, 0}, 6, 6, 0}, 1));
    assert_int_equal(has_grass(-6, LOWER_FLOOR_Y_M, 0), cases[i].has_lower_grass);
    assert_int_equal(has_grass(-6, UPPER_FLOOR_Y_M, 0), cases[i].has_upper_grass);
  }
}

static void set_sphere(double x_m, double y_m, double z_m) {
  assert_ok(sward_set_tramplers(field, &(SwardTrampler){{x_m, y_m, z_m}, {x_m, y_m, z_m}, 0.4f, 1}, 1));
}

TEST(test_server_reports_a_distant_track_and_its_recovery) {
  for (int i = 0; i <= 12; i++) {
    set_sphere(5000 + i, 0.4, -3000);
    update_at(0);
  }
  assert_ok(sward_set_tramplers(field, nullptr, 0));
  for (int i = 0; i <= 120; i++) assert_between(query_grass(5000 + 0.1 * i, 0, -3000).trampled, 0.999, 1.001);
  assert_true(query_grass(5006, 0, -2999).trampled == 0);
  /* The default recovery is 4 s, and the mark lasts 15 s. */
  update_at(2);
  assert_between(query_grass(5006, 0, -3000).trampled, 0.49, 0.51);
  update_at(7.5);
  assert_true(query_grass(5006, 0, -3000).trampled == 0);
  assert_between(query_grass(5006, 0, -3000).trample_mark, 0.49, 0.51);
}

TEST(test_each_floor_keeps_its_own_track) {
  use_two_floors();
  set_sphere(0, UPPER_FLOOR_Y_M + 0.4, 0);
  update_at(0);
  assert_true(query_grass(0, LOWER_FLOOR_Y_M, 0).trampled == 0);
  assert_ok(sward_set_tramplers(field, nullptr, 0));
  assert_ok(sward_stamp(field, (SwardPoint){0, LOWER_FLOOR_Y_M, 0}, 1));
  update_at(2);
  assert_between(query_grass(0, LOWER_FLOOR_Y_M, 0).trampled, 0.999, 1.001);
  assert_between(query_grass(0, UPPER_FLOOR_Y_M, 0).trampled, 0.49, 0.51);
}

TEST(test_recovered_tracks_and_removed_exclusions_free_their_memory) {
  NullBackend backend = null_backend_attach(field);
  SwardFrame frame = make_frame_at(0, 0, 0);
  assert_ok(sward_stamp(field, (SwardPoint){}, 1));
  assert_ok(null_backend_run_frame(&backend, &frame));
  const uint64_t initial_bytes = sward_stats(field).gpu_bytes;
  for (int i = 0; i < 10; i++) assert_ok(sward_stamp(field, (SwardPoint){i * 50.0, 0, 0}, 16));
  add_exclusion(make_box(0, 0, 0, 100));
  assert_ok(null_backend_run_frame(&backend, &frame));
  assert_true(sward_stats(field).gpu_bytes > initial_bytes + 8000000);
  assert_ok(sward_clear_exclusions(field));
  frame.seconds = 16;
  for (int i = 0; i < 2; i++) assert_ok(null_backend_run_frame(&backend, &frame));
  assert_int_equal(sward_stats(field).gpu_bytes, initial_bytes);
}

TEST(test_invalid_shapes_and_ids_are_rejected) {
  const SwardPoint points[] = {{0, 0, 0}, {1, 0, 0}, {NAN, 0, 1}};
  const float positions[9] = {};
  const struct {
    SwardGroundShape shape;
    SwardResult result;
    const char *message;
  } cases[] = {{{.half_x_m = -1}, SWARD_ERROR_RANGE, "half_x_m"},
               {{.yaw_rad = INFINITY}, SWARD_ERROR_RANGE, "yaw_rad"},
               {{.centre.z = NAN}, SWARD_ERROR_RANGE, "centre"},
               {{.margin_m = 101}, SWARD_ERROR_RANGE, "margin_m"},
               {{.kind = SWARD_SHAPE_POLYGON, .point_count = 3}, SWARD_ERROR_NULL, "points"},
               {{.kind = SWARD_SHAPE_POLYGON, .points = points, .point_count = 2}, SWARD_ERROR_RANGE, "point_count"},
               {{.kind = SWARD_SHAPE_POLYGON, .points = points, .point_count = 3}, SWARD_ERROR_RANGE, "points[2]"},
               {{.kind = SWARD_SHAPE_MESH}, SWARD_ERROR_NULL, "mesh.positions"},
               {{.kind = SWARD_SHAPE_MESH, .mesh = {.positions = positions, .vertex_count = 3}},
                SWARD_ERROR_RANGE,
                "world_from_mesh"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    ASSERT_REJECTED(field, sward_add_exclusion(field, &cases[i].shape, nullptr), cases[i].result);
    assert_non_null(strstr(sward_error(field), cases[i].message));
  }
  ASSERT_REJECTED(field, sward_add_exclusion(field, nullptr, nullptr), SWARD_ERROR_NULL);
  const uint32_t id = add_exclusion(make_box(0, 0, 0, 1));
  assert_ok(sward_remove_exclusion(field, id));
  ASSERT_REJECTED(field, sward_remove_exclusion(field, id), SWARD_ERROR_NAME);
}

TEST(test_failed_allocations_lose_no_stamp_and_leak_nothing) {
  for (int allowed_count = 0; allowed_count < 8; allowed_count++) {
    AllocationCounter counter = {.remaining_count = 1000};
    sward_destroy(field);
    assert_ok(sward_create(COUNTING_ALLOCATOR(&counter), 1, &field));
    set_look(0);
    update_at(0);
    counter.remaining_count = allowed_count;
    const SwardGroundShape box = make_box(50, 0, 0, 1);
    const SwardResult result = sward_add_exclusion(field, &box, nullptr);
    assert_ok(sward_stamp(field, (SwardPoint){}, 16));
    update_at(0);
    if (counter.remaining_count < 0) assert_int_equal(sward_update(field, &(SwardFrame){}), SWARD_ERROR_MEMORY);
    counter.remaining_count = 1000;
    update_at(0);
    assert_int_equal(result, has_grass(50, 0, 0) ? SWARD_ERROR_MEMORY : SWARD_OK);
    assert_true(query_grass(0, 0, -10).trampled > 0.999f && query_grass(0, 0, 10).trampled > 0.999f);
    sward_destroy(field);
    field = nullptr;
    assert_int_equal(counter.live_count, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIELD_TEST(test_box_turns_like_a_hole_and_ignores_height_on_terrain),
      FIELD_TEST(test_concave_polygon_and_overlapping_triangles_cover_the_same_area),
      FIELD_TEST(test_thousands_of_exclusions_are_added_and_removed_by_id),
      FIELD_TEST(test_edits_do_not_change_exclusions),
      FIELD_TEST(test_exclusions_and_holes_remove_props_from_lists),
      FIELD_TEST(test_footprints_of_every_layer_clear_grass),
      FIELD_TEST(test_exclusions_and_holes_stay_on_their_own_floor),
      FIELD_TEST(test_server_reports_a_distant_track_and_its_recovery),
      FIELD_TEST(test_each_floor_keeps_its_own_track),
      FIELD_TEST(test_recovered_tracks_and_removed_exclusions_free_their_memory),
      FIELD_TEST(test_invalid_shapes_and_ids_are_rejected),
      FIELD_TEST(test_failed_allocations_lose_no_stamp_and_leak_nothing),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
