/* Edits on a surface stay on their own floor, in the store and in its saved form. */
#include "core/field/field.h"
#include "support/edit_fixture.h"

enum { FLOOR_COUNT = 6, MAX_QUADS = 1024 };

static SwardSurface *surface;
static float positions[MAX_QUADS * 6][3];
static uint32_t vertex_count;

/* Appends a grid of `count` x `count` quads, with `u` and `v` from 0 to 1. */
static void append_grid(SwardPoint (*get_point)(double u, double v, double parameter), double parameter, int count) {
  static const int CORNERS[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
  for (int i = 0; i < count * count * 6; i++, vertex_count++) {
    const int column = i / 6 % count + CORNERS[i % 6][0], row = i / 6 / count + CORNERS[i % 6][1];
    const SwardPoint point = get_point((double)column / count, (double)row / count, parameter);
    positions[vertex_count][0] = (float)point.x;
    positions[vertex_count][1] = (float)point.y;
    positions[vertex_count][2] = (float)point.z;
  }
}

static SwardPoint get_floor_point(double u, double v, double y_m) {
  return (SwardPoint){20 * u - 10, y_m, 20 * v - 10};
}
static SwardPoint get_wall_point(double u, double v, double z_m) { return (SwardPoint){20 * u - 10, 15 - 15 * v, z_m}; }

static SwardPoint get_hill_point(double u, double v, double height_m) {
  return (SwardPoint){100 * u - 50, height_m * sin(SW_PI * u), 20 * v - 10};
}

static SwardPoint get_sphere_point(double u, double v, double radius_m) {
  const double ring_m = radius_m * sin(SW_PI * v);
  return (SwardPoint){ring_m * sin(2 * SW_PI * u), radius_m * cos(SW_PI * v), ring_m * cos(2 * SW_PI * u)};
}

static void set_surface(void) {
  const SwardSurfaceDesc desc = {.mesh = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, positions[0], nullptr, vertex_count},
                                 .align = 1};
  assert_ok(sward_surface_create(&desc, nullptr, &surface, nullptr));
  assert_ok(sward_set_surface(field, surface));
}

static void set_building(void) {
  for (int i = 0; i < FLOOR_COUNT; i++) append_grid(get_floor_point, 3 * i, 1);
  append_grid(get_wall_point, -16, 1);
  set_surface();
}

static int teardown_surface(void **state) {
  const int result = teardown_edit_field(state);
  sward_surface_destroy(surface);
  vertex_count = 0;
  return result;
}

#define SURFACE_TEST(name) cmocka_unit_test_setup_teardown(name, setup_edit_field, teardown_surface)

static float get_density_at(double x_m, double y_m, double z_m) {
  SwardGrassAt grass;
  assert_ok(sward_query_grass(field, (SwardPoint){x_m, y_m, z_m}, &grass));
  return grass.density;
}

static float measure_edit(SwardEdit edit) {
  float cut_m3 = NAN;
  assert_ok(sward_edit(field, &edit, &cut_m3));
  return cut_m3;
}

TEST(test_removal_at_one_pole_leaves_the_other) {
  append_grid(get_sphere_point, 20, 32);
  set_surface();
  apply_edit(make_circle(SWARD_EDIT_REMOVE, (SwardPoint){0, 20, 0}, 4, 0));
  apply_edit(make_circle(SWARD_EDIT_REMOVE, (SwardPoint){0, 2, 19.9}, 6, 0));
  for (int is_loaded = 0; is_loaded < 2; is_loaded++) {
    assert_between(get_density_at(1, 19.9, 1), 0, 0);
    assert_between(get_density_at(1, -19.9, 1), 99, 101);
    assert_between(get_density_at(0, -3, 19.7), 0, 0);
    assert_between(get_density_at(0, -6, 19), 99, 101);
    save_and_load_edits();
  }
}

TEST(test_stroke_stays_on_the_nearest_floor_whatever_its_radius) {
  set_building();
  assert_between(measure_edit(make_circle(SWARD_EDIT_REMOVE, (SwardPoint){0, 7, 0}, 8, 0)) / (SW_PI * 32), 0.98, 1.02);
  apply_edit(make_circle(SWARD_EDIT_REMOVE, (SwardPoint){0, 12, 0}, 8, 10));
  apply_edit(make_circle(SWARD_EDIT_RESTORE, (SwardPoint){0, 3, 0}, 8, 0));
  set_time(5);
  save_and_load_edits();
  const double expected[FLOOR_COUNT] = {100, 100, 0, 100, 50, 100};
  for (int i = 0; i < FLOOR_COUNT; i++) assert_between(get_density_at(7.8, 3 * i, 0) - expected[i], -0.1, 0.1);
}

TEST(test_edit_on_a_wall_is_round) {
  set_building();
  assert_between(measure_edit(make_circle(SWARD_EDIT_REMOVE, (SwardPoint){0, 7, -16}, 3, 0)) / (SW_PI * 4.5), 0.97,
                 1.03);
  assert_between(get_density_at(0, 9.7, -16) + get_density_at(2.7, 7, -16), 0, 0);
  assert_between(get_density_at(0, 10.3, -16), 99, 101);
  assert_between(get_density_at(2.5, 9.5, -16), 99, 101);
}

TEST(test_long_stroke_follows_a_hill) {
  append_grid(get_hill_point, 12, 32);
  set_surface();
  SwardEdit edit = make_circle(SWARD_EDIT_REMOVE, (SwardPoint){-49, 0, 0}, 0.5f, 0);
  edit.to.x = 49;
  apply_edit(edit);
  for (int i = 5; i < 395; i++) assert_between(query_grass(i * 0.25 - 50, 0.2).density, 0, 0);
}

TEST(test_shape_covers_its_own_heights) {
  set_building();
  const SwardEdit edit = make_circle(SWARD_EDIT_REMOVE, (SwardPoint){}, 1, 0);
  const SwardGroundShape box = {SWARD_SHAPE_BOX, {0, 4.5, 0}, 2, 2, .half_y_m = 2};
  assert_ok(sward_edit_shape(field, &edit, &box, nullptr));
  for (int i = 0; i < FLOOR_COUNT; i++) assert_int_equal(get_density_at(1, 3 * i, 1) == 0, i == 1 || i == 2);
}

TEST(test_edit_without_a_height_applies_to_every_floor_until_it_is_restored) {
  apply_edit(make_circle(SWARD_EDIT_REMOVE, (SwardPoint){}, 2, 0));
  set_building();
  apply_edit(make_circle(SWARD_EDIT_PLANT, (SwardPoint){0, 3, 0}, 1, 0));
  for (int i = 0; i < FLOOR_COUNT; i++) assert_int_equal(get_density_at(0, 3 * i, 0) > 0, i == 1);
  apply_edit(make_circle(SWARD_EDIT_RESTORE, (SwardPoint){}, 3, 0));
  assert_between(get_density_at(0, 0, 0), 99, 101);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SURFACE_TEST(test_removal_at_one_pole_leaves_the_other),
      SURFACE_TEST(test_stroke_stays_on_the_nearest_floor_whatever_its_radius),
      SURFACE_TEST(test_edit_on_a_wall_is_round),
      SURFACE_TEST(test_long_stroke_follows_a_hill),
      SURFACE_TEST(test_shape_covers_its_own_heights),
      SURFACE_TEST(test_edit_without_a_height_applies_to_every_floor_until_it_is_restored),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
