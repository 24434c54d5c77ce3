/* Queries and prop lists on surfaces, which need no backend. */
#include "support/assertions.h"
#include "support/null_backend.h"
#include "support/surface_fixtures.h"

#include <sward/play.h>

typedef struct Scene {
  SwardField *field;
  SwardSurface *surface;
} Scene;

/* Returns a field on the surface, whose layer 0 is uniform blades and whose layer 1 is props without footprints. */
static Scene create_scene(SwardSurfaceDesc desc) {
  static const struct {
    const char *path;
    double value;
  } PARAMETERS[] = {{"field.growth", 1},       {"field.fine", 0},       {"field.wide", 0},
                    {"layers.0.density", 100}, {"layers.1.density", 1}, {"layers.1.mesh.clearing", 0},
                    {"layers.1.root_depth", 0}};
  Scene scene = {};
  SwardLook *look = nullptr;
  assert_ok(sward_create(nullptr, 3, &scene.field));
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_set_text(look, "layers.0.form", "blades"));
  assert_ok(sward_look_set_text(look, "layers.1.form", "props"));
  for (size_t i = 0; i < sizeof PARAMETERS / sizeof *PARAMETERS; i++)
    assert_ok(sward_look_set_number(look, PARAMETERS[i].path, PARAMETERS[i].value));
  assert_ok(sward_set_look(scene.field, look));
  sward_look_destroy(look);
  assert_ok(sward_surface_create(&desc, nullptr, &scene.surface, nullptr));
  assert_ok(sward_set_surface(scene.field, scene.surface));
  return scene;
}

static void destroy_scene(Scene scene) {
  sward_destroy(scene.field);
  sward_surface_destroy(scene.surface);
}

static SwardGrassAt query_point(Scene scene, double x, double y, double z) {
  SwardGrassAt grass;
  assert_ok(sward_query_grass(scene.field, (SwardPoint){x, y, z}, &grass));
  return grass;
}

TEST(test_point_selects_its_floor_and_a_2d_query_the_top_floor) {
  SwardSurfaceDesc desc = make_building_desc();
  desc.density = (float[12]){1, 1, 1, 1};
  const Scene scene = create_scene(desc);
  const double heights_m[][2] = {{-5, 0}, {0, 0}, {2.4, 0}, {2.6, 3}, {3, 3}, {50, 3}};
  for (size_t i = 0; i < sizeof heights_m / sizeof *heights_m; i++) {
    const SwardGrassAt grass = query_point(scene, 1, heights_m[i][0], 2);
    assert_between(grass.ground_m - heights_m[i][1], -1e-4, 1e-4);
    assert_between(grass.density - (heights_m[i][1] == 0 ? 100 : 0), -1, 1);
  }
  SwardGrassAt grass;
  assert_ok(sward_grass_at(scene.field, 1, 2, &grass));
  assert_between(grass.ground_m, 2.999, 3.001);
  assert_ok(sward_grass_at(scene.field, 10.1, 2, &grass));
  assert_true(isnan(grass.ground_m) && grass.density == 0);
  assert_true(isnan(query_point(scene, 0, 1, -11.8).ground_m));
  assert_int_equal(sward_query_grass(scene.field, (SwardPoint){0, NAN, 0}, &grass), SWARD_ERROR_RANGE);
  assert_contains(sward_error(scene.field), "sward_query_grass: point");
  destroy_scene(scene);
}

TEST(test_point_selects_a_wall_if_plants_follow_the_normal) {
  SwardSurfaceDesc desc = make_building_desc();
  desc.align = 1;
  const Scene scene = create_scene(desc);
  assert_between(query_point(scene, 0, 1, -11.8).ground_m, 0.999, 1.001);
  assert_between(query_point(scene, 0, 1, -11.8).density, 99, 101);
  assert_true(isnan(query_point(scene, 0, 1, -11.2).ground_m));
  destroy_scene(scene);
}

TEST(test_point_selects_its_side_of_a_planet_in_the_hosts_axes) {
  const Scene scene = create_scene(make_sphere_desc(10));
  const SwardSpace space = sward_space(SWARD_UP_Z, 100);
  assert_ok(sward_set_space(scene.field, &space));
  assert_between(query_point(scene, 30, 20, -1500).ground_m, -10, -9.9);
  assert_between(query_point(scene, 30, 20, 700).ground_m, 9.9, 10);
  assert_between(query_point(scene, 1200, 0, 0).density, 99, 101);
  destroy_scene(scene);
}

static uint32_t list_props(Scene scene, SwardRect area, SwardProp out_props[static 2048]) {
  uint32_t count = 0;
  assert_ok(sward_list_props(scene.field, area, 2, out_props, 2048, &count));
  return count;
}

TEST(test_adjacent_areas_list_each_prop_of_every_floor_once) {
  static SwardProp props[2048];
  const Scene scene = create_scene(make_building_desc());
  const uint32_t count = list_props(scene, (SwardRect){-1e7, -11, 1e7, 1e7}, props);
  uint32_t upper_count = 0;
  for (uint32_t i = 0; i < count; i++) upper_count += props[i].root.y > 2;
  assert_between(upper_count, 380, 420);
  assert_between(count - upper_count, 380, 420);
  const double edge_m = props[0].root.x;
  assert_int_equal(list_props(scene, (SwardRect){-20, -11, edge_m, 20}, props) +
                       list_props(scene, (SwardRect){edge_m, -11, 20, 20}, props),
                   count);
  destroy_scene(scene);
}

TEST(test_prop_list_is_limited_by_the_area_that_it_covers) {
  static SwardProp props[2048];
  SwardSurfaceDesc desc = make_surface_desc(BUILDING_POSITIONS[0], 4, BUILDING_INDICES, 6);
  desc.mesh.world_from_mesh[0] = desc.mesh.world_from_mesh[10] = 200;
  const Scene scene = create_scene(desc);
  assert_between(list_props(scene, (SwardRect){500, 0, 530, 30}, props), 850, 950);
  assert_int_equal(sward_list_props(scene.field, (SwardRect){-2e3, -2e3, 2e3, 2e3}, 2, nullptr, 0, &(uint32_t){}),
                   SWARD_ERROR_LIMIT);
  destroy_scene(scene);
}

TEST(test_part_keeps_its_props_when_another_is_removed) {
  static SwardProp with_both[2048], upper_only[2048];
  SwardSurfaceDesc desc = make_surface_desc(BUILDING_POSITIONS[0], 8, BUILDING_INDICES, 12);
  desc.part_triangle_counts = (uint32_t[]){2, 2};
  desc.part_count = 2;
  const Scene both = create_scene(desc);
  desc.mesh.indices += 6;
  desc.mesh.index_count = 6;
  desc.part_count = 1;
  const Scene upper = create_scene(desc);
  const SwardRect area = {-20, -20, 20, 20};
  const uint32_t count = list_props(both, area, with_both), upper_count = list_props(upper, area, upper_only);
  assert_between(upper_count, 380, 420);
  for (uint32_t i = 0; i < upper_count; i++) {
    const SwardProp *expected = &upper_only[i], *actual = &with_both[count - upper_count + i];
    assert_between(fabs(actual->root.x - expected->root.x) + fabs(actual->root.z - expected->root.z), 0, 0);
    assert_between(actual->yaw_rad - expected->yaw_rad, 0, 0);
  }
  assert_true(with_both[0].root.x != upper_only[0].root.x);
  destroy_scene(both);
  destroy_scene(upper);
}

/* Many of a sphere's triangles have equal sort keys. */
TEST(test_order_of_a_parts_triangles_does_not_depend_on_its_offset) {
  static SwardProp with_prefix[2048], alone[2048];
  constexpr uint32_t PREFIX_COUNT = 151;
  constexpr uint32_t SHARED_COUNT = 2 * RING_COUNT * SECTOR_COUNT - PREFIX_COUNT;
  SwardSurfaceDesc desc = make_sphere_desc(10);
  desc.part_triangle_counts = (uint32_t[]){PREFIX_COUNT, SHARED_COUNT};
  desc.part_count = 2;
  const Scene both = create_scene(desc);
  desc.mesh.indices += (size_t)3 * PREFIX_COUNT;
  desc.mesh.index_count = 3 * SHARED_COUNT;
  desc.part_triangle_counts++;
  desc.part_count = 1;
  const Scene second = create_scene(desc);
  const SwardRect area = {-20, -20, 20, 20};
  const uint32_t count = list_props(both, area, with_prefix), shared_count = list_props(second, area, alone);
  assert_between(shared_count, 1100, count);
  for (uint32_t i = 0; i < shared_count; i++)
    assert_between(with_prefix[count - shared_count + i].root.x - alone[i].root.x, 0, 0);
  destroy_scene(both);
  destroy_scene(second);
}

TEST(test_field_on_a_surface_loads_no_terrain_patches) {
  const Scene scene = create_scene(make_building_desc());
  NullBackend backend = null_backend_attach(scene.field);
  const SwardFrame frame = make_frame_at(0, 0, 0);
  assert_ok(null_backend_run_frame(&backend, &frame));
  assert_int_equal(sward_stats(scene.field).patches_baked, 0);
  assert_true(sward_stats(scene.field).tiles > 0);
  destroy_scene(scene);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_point_selects_its_floor_and_a_2d_query_the_top_floor),
      cmocka_unit_test(test_point_selects_a_wall_if_plants_follow_the_normal),
      cmocka_unit_test(test_point_selects_its_side_of_a_planet_in_the_hosts_axes),
      cmocka_unit_test(test_adjacent_areas_list_each_prop_of_every_floor_once),
      cmocka_unit_test(test_prop_list_is_limited_by_the_area_that_it_covers),
      cmocka_unit_test(test_part_keeps_its_props_when_another_is_removed),
      cmocka_unit_test(test_order_of_a_parts_triangles_does_not_depend_on_its_offset),
      cmocka_unit_test(test_field_on_a_surface_loads_no_terrain_patches),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
