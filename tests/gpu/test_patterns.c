/* Tests lay, rows, markings, weather and local wind, in instances and in the turf. */
#include "support/gpu/fixture.h"

#include <sward/play.h>

static constexpr uint32_t SIZE_PX = 64;
/* A dense layer that is drawn only as turf. */
static const char TURF_PARAMS[] = ".density=400 .reach=1 turf.amount=1 turf.grain=0 relief.height=0 relief.shadow=0";

/* Returns the luminance of the ground around the origin, from 20 m away on the side opposite to `heading_deg`. */
static float measure_turf(float heading_deg) {
  const SwardPoint eye = {-14 * sin(heading_deg * PI / 180), 14, 14 * cos(heading_deg * PI / 180)};
  const LinearImage image = render_image(make_perspective_view(eye, heading_deg, -45, SIZE_PX));
  return compute_mean_colour(crop_rows(image, SIZE_PX / 2 - 2, SIZE_PX / 2 + 2), PIXELS_ALL).luminance;
}

static double get_mean_tip(PlantList plants, SwardRect area, int channel) {
  double sum = 0;
  FOR_EACH_PLANT(plant, plants) { sum += is_plant_in(plant, area) ? plant->tip_colour[channel] : 0; }
  return sum / count_plants_in(plants, area);
}

static GroundSample sample_red_east(double x_m, double) { return (GroundSample){.mask = 1, .splat = {x_m > 0}}; }

static const SwardRect WEST = {-8, -8, -1, 8}, EAST = {1, -8, 8, 8};

TEST(test_stripes_lay_plants_in_alternate_directions) {
  setup_single_layer("blades", ".lean=0 lay.amount=1 lay.stripe=4 lay.bend=0.5");
  const PlantList plants = generate_plants_in_square(0, 0, 16);
  assert_true(plants.count > 500);
  FOR_EACH_PLANT(plant, plants) {
    const double phase_m = plant->root.x - 8 * floor(plant->root.x / 8);
    if (fabs(remainder(phase_m, 4)) > 0.5) assert_between(plant->bend_rad[1] * (phase_m < 4 ? -1 : 1), 0.45, 0.51);
  }
}

TEST(test_turf_is_brighter_along_the_lay_of_a_look_a_map_and_an_edit) {
  setup_single_layer("blades", TURF_PARAMS);
  const float east = measure_turf(90), west = measure_turf(270);
  set_look_params("lay.amount=1 lay.heading=90 lay.contrast=0.3");
  assert_between(measure_turf(90) / east, 1.2, 1.35);
  assert_between(measure_turf(270) / west, 0.65, 0.8);

  SwardEdit edit = sward_edit_default(SWARD_EDIT_LAY);
  edit.radius_m = 40;
  edit.heading_rad = (float)(-PI / 2);
  assert_ok(sward_edit(fixture.field, &edit, nullptr));
  assert_between(measure_turf(90) / east, 0.65, 0.8);

  assert_ok(sward_clear_edits(fixture.field));
  set_test_terrain(sample_red_east, SWARD_MAP_SPLAT);
  set_look_params("lay.splat=g");
  assert_between(measure_turf(270) / west, 1.2, 1.35);
}

TEST(test_rows_have_the_plants_that_queries_report) {
  setup_single_layer("blades", ".density=20 rows.spacing=1.5 rows.heading=30 rows.fill=0.4");
  const PlantList plants = generate_plants_in_square(1000, 0, 16);
  assert_between(get_density_in(plants, (SwardRect){993, -7, 1007, 7}), 7.3, 8.7);
  uint32_t mismatch_count = 0;
  FOR_EACH_PLANT(plant, plants) {
    SwardGrassAt grass;
    assert_ok(sward_grass_at(fixture.field, plant->root.x, plant->root.z, &grass));
    mismatch_count += grass.density == 0;
  }
  assert_between(mismatch_count, 0, plants.count / 200.0);
}

/* Returns the number of pixels in the middle row whose red exceeds `threshold`, in a view along -z. */
static uint32_t count_red_pixels(SwardPoint eye, float threshold) {
  const LinearImage image = render_image(make_perspective_view(eye, 0, -45, SIZE_PX));
  uint32_t count = 0;
  for (uint32_t x = 0; x < SIZE_PX; x++) {
    const float *pixel = image.pixels[SIZE_PX / 2 * SIZE_PX + x];
    count += pixel[0] > threshold * pixel[1];
  }
  return count;
}

TEST(test_marking_of_12_cm_is_sharp_from_near_and_far) {
  setup_single_layer("blades", TURF_PARAMS);
  set_look_params(".height=0.1");
  const SwardMarking line = {{0, 0, 100}, {0, 0, -100}, .width_m = 0.12f, .colour = {1, 0, 0}};
  assert_int_equal(count_red_pixels((SwardPoint){0, 14, 0}, 0.9f), 0);
  assert_ok(sward_set_markings(fixture.field, &line, 1));
  /* A pixel covers 2.6 cm, and then 36 cm. */
  assert_between(count_red_pixels((SwardPoint){0, 1, 0}, 0.9f), 4, 6);
  assert_between(count_red_pixels((SwardPoint){0, 14, 0}, 0.9f), 1, 2);
  assert_ok(sward_set_markings(fixture.field, nullptr, 0));
}

TEST(test_tramlines_darken_the_distant_turf) {
  setup_single_layer("blades", TURF_PARAMS);
  set_look_params("rows.tramlines=20 rows.gauge=0 rows.track=2");
  const LinearImage image = render_image(make_perspective_view((SwardPoint){0, 40, 0}, 0, -45, SIZE_PX));
  const size_t centre = SIZE_PX / 2 * SIZE_PX + SIZE_PX / 2;
  assert_between(image.pixels[centre][1] / image.pixels[centre + 8][1], 0.15, 0.5);
}

TEST(test_splat_paints_height_brightness_and_wetness) {
  set_test_terrain(sample_red_east, SWARD_MAP_SPLAT);
  setup_single_layer("blades", "relief.height=0 relief.shadow=0 turf.grain=0");
  const PlantList plain = generate_plants_in_square(0, 0, 16);
  set_look_params("paint.height=r paint.height_range=0.5,1 paint.brightness=r paint.brightness_range=0.5,1.5");
  const PlantList painted = generate_plants_in_square(0, 0, 16);
  FOR_EACH_PLANT(plant, painted) {
    if (is_plant_in(plant, WEST) || is_plant_in(plant, EAST))
      assert_between(plant->height_m / find_matching_plant(plant, plain)->height_m * (plant->root.x < 0 ? 2 : 1), 0.98,
                     1.02);
  }
  assert_between(get_mean_tip(painted, WEST, 1) / get_mean_tip(plain, WEST, 1), 0.45, 0.55);
  assert_between(get_mean_tip(painted, EAST, 1) / get_mean_tip(plain, EAST, 1), 1.4, 1.6);
  set_look_params("paint.height=none paint.brightness=none paint.wet=r");
  const PlantList wet = generate_plants_in_square(0, 0, 16);
  assert_between(get_mean_tip(wet, WEST, 1) / get_mean_tip(plain, WEST, 1), 0.99, 1.01);
  assert_between(get_mean_tip(wet, EAST, 1) / get_mean_tip(plain, EAST, 1), 0.6, 0.85);
}

TEST(test_wetness_darkens_and_frost_whitens_the_turf) {
  setup_single_layer("blades", TURF_PARAMS);
  const float dry = measure_turf(0);
  SwardEdit edit = sward_edit_default(SWARD_EDIT_WET);
  edit.radius_m = 40;
  assert_ok(sward_edit(fixture.field, &edit, nullptr));
  assert_between(measure_turf(0) / dry, 0.55, 0.85);
  assert_ok(sward_clear_edits(fixture.field));
  set_look_params("season.frost=0.7");
  assert_between(measure_turf(0) / dry, 1.5, 6);
}

TEST(test_snow_load_whitens_some_plants_and_leaves_others) {
  setup_single_layer("blades", ".blend_px=0 relief.shadow=0 season.winter=0.5 season.snow_load=1");
  const PlantList plants = generate_plants_in_square(0, 0, 16);
  double white_count = 0, bare_count = 0;
  FOR_EACH_PLANT(plant, plants) {
    white_count += plant->tip_colour[2] > 0.95 * plant->tip_colour[1];
    bare_count += plant->tip_colour[2] < 0.3 * plant->tip_colour[1];
  }
  assert_between(white_count / plants.count, 0.35, 0.55);
  assert_between(bare_count / plants.count, 0.3, 0.5);
}

TEST(test_blunt_blade_is_widest_at_its_tip) {
  for (int is_blunt = 0; is_blunt < 2; is_blunt++) {
    setup_single_layer("blades", ".width=0.2 .lean=0 .fullness=0");
    set_look_params(".blunt=%d", is_blunt);
    const SwardPlant plant = isolate_plant();
    const LinearImage image = render_image(make_side_view(&plant, 0.7, SIZE_PX));
    const double upper = count_plant_pixels(crop_rows(image, 0, 20)),
                 lower = count_plant_pixels(crop_rows(image, 20, 32));
    assert_true(is_blunt ? upper > 1.5 * lower : lower > 1.5 * upper);
  }
}

TEST(test_downwash_bends_plants_as_queries_report) {
  setup_single_layer("blades", ".lean=0 .sway=1");
  assert_ok(sward_set_wind_sources(fixture.field, &(SwardWindSource){.radius_m = 4, .bend_rad = 1}, 1));
  const PlantList plants = generate_plants_in_square(0, 0, 16);
  double drawn_sum = 0, queried_sum = 0;
  FOR_EACH_PLANT(plant, plants) {
    SwardGrassAt grass;
    assert_ok(sward_grass_at(fixture.field, plant->root.x, plant->root.z, &grass));
    drawn_sum += plant->bend_rad[0] * plant->root.x + plant->bend_rad[1] * plant->root.z;
    queried_sum += grass.wind_rad[0] * plant->root.x + grass.wind_rad[1] * plant->root.z;
  }
  assert_between(drawn_sum / plants.count, 1, 5);
  assert_between(drawn_sum / queried_sum, 0.9, 1.1);
  assert_ok(sward_set_wind_sources(fixture.field, nullptr, 0));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_stripes_lay_plants_in_alternate_directions),
      GPU_TEST(test_turf_is_brighter_along_the_lay_of_a_look_a_map_and_an_edit),
      GPU_TEST(test_rows_have_the_plants_that_queries_report),
      GPU_TEST(test_marking_of_12_cm_is_sharp_from_near_and_far),
      GPU_TEST(test_tramlines_darken_the_distant_turf),
      GPU_TEST(test_splat_paints_height_brightness_and_wetness),
      GPU_TEST(test_wetness_darkens_and_frost_whitens_the_turf),
      GPU_TEST(test_snow_load_whitens_some_plants_and_leaves_others),
      GPU_TEST(test_blunt_blade_is_widest_at_its_tip),
      GPU_TEST(test_downwash_bends_plants_as_queries_report),
  };
  return RUN_GPU_TESTS(tests);
}
