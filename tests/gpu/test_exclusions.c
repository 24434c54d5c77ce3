/* Exclusions, holes and distant trampling, in the plants that are drawn and in the turf. */
#include "support/gpu/interaction.h"
#include "support/two_floors.h"

static uint32_t add_box(SwardPoint centre, float half_x_m, float half_z_m, float yaw_rad) {
  uint32_t id;
  const SwardGroundShape box = {.centre = centre, .half_x_m = half_x_m, .half_z_m = half_z_m, .yaw_rad = yaw_rad};
  assert_ok(sward_add_exclusion(fixture.field, &box, &id));
  return id;
}

static uint32_t count_plants_near(PlantList plants, SwardPoint centre, double radius_m) {
  uint32_t count = 0;
  FOR_EACH_PLANT(plant, plants) {
    count += fabs(plant->root.y - centre.y) < 1 && hypot(plant->root.x - centre.x, plant->root.z - centre.z) < radius_m;
  }
  return count;
}

TEST(test_exclusion_edges_are_sharp_near_and_far_and_follow_the_camera) {
  setup_single_layer("blades", ".density=30");
  const uint32_t id = add_box((SwardPoint){}, 4, 500, 0.3f);
  for (int step = 0; step < 3; step++) {
    const double z_m = 37.0 * step;
    const PlantList plants = generate_plants_in_square(tan(0.3) * z_m, z_m, 60);
    uint32_t edge_count = 0;
    FOR_EACH_PLANT(plant, plants) {
      const double distance_m = fabs(plant->root.x * cos(0.3) - plant->root.z * sin(0.3)) - 4;
      assert_between(distance_m, -0.001, 100);
      edge_count += distance_m > 0.1 && distance_m < 0.2;
    }
    /* Two strips of 0.1 x 63 m. */
    assert_between(edge_count, 310, 450);
  }
  assert_ok(sward_remove_exclusion(fixture.field, id));
  assert_between(count_plants_near(generate_plants_in_square(0, 0, 4), (SwardPoint){}, 1), 80, 110);
}

TEST(test_drawn_props_match_the_list_around_exclusions_and_holes) {
  setup_prop_layer("rock", ".density=0.5");
  add_box((SwardPoint){-8, 0, 0}, 4, 4, 0);
  assert_ok(sward_set_holes(fixture.field, &(SwardHole){.centre = {8, 0, 0}, .half_x_m = 4, .half_z_m = 4}, 1));
  const PlantList plants = generate_plants_in_square(0, 0, 32);
  assert_int_equal(count_plants_near(plants, (SwardPoint){-8, 0, 0}, 4), 0);
  assert_int_equal(count_plants_near(plants, (SwardPoint){8, 0, 0}, 4), 0);
  const SwardRect area = {-15, -15, 15, 15};
  uint32_t listed_count;
  assert_ok(sward_list_props(fixture.field, area, 1, nullptr, 0, &listed_count));
  assert_between(listed_count, 300, 450);
  assert_int_equal(count_plants_in(plants, area), listed_count);
}

TEST(test_footprints_of_a_sixth_prop_layer_clear_grass) {
  setup_single_layer("blades", ".density=100");
  for (int i = 1; i <= 6; i++)
    set_look_params("layers.%d.form=props layers.%d.mesh.name=rock layers.%d.density=0.03 layers.%d.height=1", i, i, i,
                    i);
  const PlantList plants = generate_plants_in_square(0, 0, 24);
  SwardProp props[64];
  uint32_t count;
  assert_ok(sward_list_props(fixture.field, (SwardRect){-10, -10, 10, 10}, 1u << 6, props, 64, &count));
  assert_between(count, 3, 64);
  FOR_EACH_PLANT(plant, plants) {
    for (uint32_t i = 0; i < count && plant->layer == 0; i++)
      assert_true(hypot(plant->root.x - props[i].root.x, plant->root.z - props[i].root.z) >
                  0.95 * props[i].footprint_m);
  }
}

TEST(test_exclusions_and_holes_are_drawn_on_their_own_floor) {
  setup_single_layer("blades", ".density=10");
  SwardSurface *surface = create_two_floors();
  assert_ok(sward_set_surface(fixture.field, surface));
  add_box((SwardPoint){-5, UPPER_FLOOR_Y_M, 0}, 2, 2, 0);
  add_box((SwardPoint){-5, LOWER_FLOOR_Y_M, 3}, 2, 2, 0);
  assert_ok(sward_set_holes(fixture.field, &(SwardHole){.centre = {5, 0, 0}, .half_x_m = 2, .half_z_m = 2}, 1));
  const PlantList plants = generate_plants_in_square(0, 0, 16);
  const SwardTerrain terrain = sward_terrain_default();
  assert_ok(sward_set_terrain(fixture.field, &terrain));
  sward_surface_destroy(surface);
  const SwardPoint bare[] = {{-5, UPPER_FLOOR_Y_M, 0}, {-5, LOWER_FLOOR_Y_M, 3}, {5, LOWER_FLOOR_Y_M, 0}};
  for (size_t i = 0; i < ARRAY_LENGTH(bare); i++) {
    assert_int_equal(count_plants_near(plants, bare[i], 1.9), 0);
    const SwardPoint other_floor = {bare[i].x, LOWER_FLOOR_Y_M + UPPER_FLOOR_Y_M - bare[i].y, bare[i].z};
    assert_between(count_plants_near(plants, other_floor, 0.9), 15, 40);
  }
}

/* Returns a frame whose 15-degree lens is aimed at the origin from `distance_m` along z. */
static OffscreenFrame make_zoom_view(double distance_m) {
  return offscreen_make_frame(&(CameraPose){{0, distance_m * tan(PI / 12), distance_m}, 0, -15, 15}, 64, 64);
}

TEST(test_zoom_lens_shows_a_trampler_and_a_stamp_at_46_m) {
  setup_interactive_layer("blades", ".density=60 .reach=100");
  assert_ok(sward_set_tramplers(fixture.field, &(SwardTrampler){{-2, 0.35, 0}, {-2, 0.35, 0}, 0.35f, 1}, 1));
  assert_ok(sward_stamp(fixture.field, (SwardPoint){2, 0, 0}, 0.35f));
  const PlantList plants = generate_plants(make_zoom_view(46));
  uint32_t flattened_counts[2] = {};
  FOR_EACH_PLANT(plant, plants) {
    const double distance_m = hypot(fabs(plant->root.x) - 2, plant->root.z);
    if (distance_m > 0.75) assert_between(get_bend_rad(plant), 0, 0.01);
    flattened_counts[plant->root.x > 0] += get_bend_rad(plant) > 1.4f;
  }
  assert_true(flattened_counts[0] >= 3 && flattened_counts[1] >= 3);
}

static MeanColour measure_turf(void) {
  return compute_mean_colour(crop_rows(render_image(make_zoom_view(46)), 28, 36), PIXELS_ALL);
}

TEST(test_turf_shows_trampling_and_exclusions) {
  setup_single_layer("blades",
                     ".density=300 .reach=10 turf.amount=0 trample.recovery=1 trample.mark=1000 trample.tint=3,1,1");
  const MeanColour ground = measure_turf();
  set_look_params("turf.amount=1");
  const MeanColour original = measure_turf();
  assert_true(colours_differ(original.rgb, ground.rgb, 0.01f));
  assert_ok(sward_stamp(fixture.field, (SwardPoint){}, 16));
  const MeanColour flattened = measure_turf();
  fixture.time_s += 2;
  const MeanColour discoloured = measure_turf();
  assert_between(discoloured.rgb[0] / original.rgb[0], 2, 3.1);
  assert_between(discoloured.rgb[1] / original.rgb[1], 0.9, 1.1);
  assert_between(flattened.rgb[1] / discoloured.rgb[1], 1.15, 1.5);
  add_box((SwardPoint){}, 16, 16, 0);
  assert_false(colours_differ(measure_turf().rgb, ground.rgb, 1e-3f));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_exclusion_edges_are_sharp_near_and_far_and_follow_the_camera),
      GPU_TEST(test_drawn_props_match_the_list_around_exclusions_and_holes),
      GPU_TEST(test_footprints_of_a_sixth_prop_layer_clear_grass),
      GPU_TEST(test_exclusions_and_holes_are_drawn_on_their_own_floor),
      GPU_TEST(test_zoom_lens_shows_a_trampler_and_a_stamp_at_46_m),
      GPU_TEST(test_turf_shows_trampling_and_exclusions),
  };
  return RUN_GPU_TESTS(tests);
}
