/* Tests the rendered shape of a single plant of each form. */
#include "support/gpu/fixture.h"

/* Returns the minimum projected area of an isolated plant over all headings, divided by the maximum. */
static double measure_min_area_ratio(const char *form) {
  setup_single_layer(form, is_blades(form) ? ".lean=0 .width=0.2" : ".lean=0");
  const SwardPlant plant = isolate_plant();
  double min_area = INFINITY, max_area = 0;
  for (int heading_index = 0; heading_index < 36; heading_index++) {
    const double area = count_plant_pixels(render_image(make_side_view(&plant, heading_index * PI / 36, 128)));
    min_area = fmin(min_area, area);
    max_area = fmax(max_area, area);
  }
  assert_true(max_area > 40);
  return min_area / max_area;
}

TEST(test_blade_is_visible_edge_on) { assert_between(measure_min_area_ratio("blades"), 0.15, 1); }
TEST(test_card_is_a_single_fixed_quad) { assert_between(measure_min_area_ratio("cards"), 0, 0.1); }
TEST(test_tuft_has_similar_area_from_every_heading) { assert_between(measure_min_area_ratio("tufts"), 0.7, 1); }

TEST(test_fan_covers_more_from_above_than_crossed_cards) {
  setup_single_layer("tufts", ".lean=0 .tuft.cards=6 .tuft.cross_lean=0.08 .tuft.fan_lean=0.46");
  const SwardPlant plant = isolate_plant();
  const OffscreenFrame top_down = make_top_down_view(plant.root.x, plant.root.z, 1.6f, 128);
  const uint32_t fan_pixel_count = count_plant_pixels(render_image(top_down));
  set_look_params(".tuft.cards=2");
  assert_between(count_plant_pixels(render_image(top_down)), 1, fan_pixel_count / 4.0);
}

/* Returns the length of a plant in a side view: of the polyline through its pixel centroids in rings around the root.
 */
static double measure_plant_length_m(LinearImage image) {
  constexpr int RING_COUNT = 24;
  double ring_sums[RING_COUNT][3] = {{}}, previous[2] = {}, tip[2] = {}, length = 0;
  for (size_t i = 0; i < get_pixel_count(image); i++) {
    const size_t row = i / image.width;
    const double x = ((double)(i % image.width) + 0.5) / image.width - 0.5, y = ((double)row + 0.5) / image.width - 0.5;
    if (!is_plant_pixel(image, i)) continue;
    double *sum = ring_sums[(size_t)(hypot(x, y) * RING_COUNT)];
    sum[0] += x, sum[1] += y, sum[2]++;
    if (hypot(x, y) > hypot(tip[0], tip[1])) tip[0] = x, tip[1] = y;
  }
  for (size_t ring = 0; ring < RING_COUNT; ring++) {
    if (ring_sums[ring][2] == 0) continue;
    const double x = ring_sums[ring][0] / ring_sums[ring][2], y = ring_sums[ring][1] / ring_sums[ring][2];
    length += hypot(x - previous[0], y - previous[1]);
    previous[0] = x, previous[1] = y;
  }
  return 1.6 * (length + hypot(tip[0] - previous[0], tip[1] - previous[1]));
}

static uint32_t find_top_plant_row(LinearImage image) {
  uint32_t row = 0;
  while (row < image.height && count_plant_pixels(crop_rows(image, row, row + 1)) == 0) row++;
  return row;
}

static const char STEADY_WIND_PARAMS[] =
    ".lean=0 wind.strength=1 wind.direction=90 wind.gust=0 wind.flutter=0 wind.steady=0";

TEST(test_bending_preserves_blade_length) {
  setup_single_layer("blades", STEADY_WIND_PARAMS);
  set_look_params(".fullness=1 .sway=2 .width=0.1");
  const SwardPlant plant = isolate_plant();
  uint32_t previous_top_row = 0;
  for (int step = 0; step < 4; step++) {
    set_look_params("wind.steady=%g", 0.3 * step);
    fixture.time_s += WIND_CONVERGENCE_S;
    /* An elevated side view in which no part of the blade is edge-on, rescaled so that heights are not foreshortened.
     */
    OffscreenFrame params = make_side_view(&plant, 0, 1024);
    params.frame.eye = make_orthographic_camera(plant.root, (float[]){0, 0.28f, 0.96f}, 1.6f, 1, 1024);
    params.frame.eye.clip_from_view[5] /= 0.96f;
    const LinearImage image = render_image(params);
    assert_between(measure_plant_length_m(image) / plant.height_m, 0.96, 1.04);
    assert_true(find_top_plant_row(image) > previous_top_row);
    previous_top_row = find_top_plant_row(image);
  }
}

static double get_mean_plant_column(LinearImage image) {
  double column_sum = 0;
  for (size_t i = 0; i < get_pixel_count(image); i++)
    column_sum += is_plant_pixel(image, i) * (double)(i % image.width);
  return column_sum / count_plant_pixels(image);
}

TEST(test_wind_bends_every_form_around_a_fixed_root) {
  constexpr int IMAGE_PX = 192;
  constexpr int ROOT_ROW = IMAGE_PX / 2;
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_single_layer(*form, STEADY_WIND_PARAMS);
    const SwardPlant plant = isolate_plant();
    LinearImage images[2];
    double plant_columns[2], root_columns[2];
    for (int has_wind = 0; has_wind < 2; has_wind++) {
      set_look_params("wind.steady=%d", has_wind);
      fixture.time_s += WIND_CONVERGENCE_S;
      images[has_wind] = render_image(make_side_view(&plant, 0, IMAGE_PX));
      plant_columns[has_wind] = get_mean_plant_column(images[has_wind]);
      root_columns[has_wind] = get_mean_plant_column(crop_rows(images[has_wind], ROOT_ROW - 2, ROOT_ROW));
    }
    assert_between(plant_columns[1] - plant_columns[0], 5, IMAGE_PX);
    assert_between(root_columns[1] - root_columns[0], -2, 2);
    assert_between(find_top_plant_row(images[1]), find_top_plant_row(images[0]) + 3, ROOT_ROW);
  }
}

TEST(test_roots_are_darker_than_tips) {
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_single_layer(*form, ".light.occlusion=0.8");
    const SwardPlant plant = isolate_plant();
    OffscreenFrame params = make_side_view(&plant, get_bend_heading_rad(&plant), 128);
    params.light = (SwardLight){.to_sun = {0, 1, 0}, .sky = {3, 3, 3}};
    const LinearImage image = render_image(params);
    const float root_luminance = compute_mean_colour(crop_rows(image, 60, 64), PIXELS_PLANTS).luminance;
    assert_between(root_luminance / compute_mean_colour(crop_rows(image, 0, 48), PIXELS_PLANTS).luminance, 0, 0.6);
  }
}

TEST(test_blades_of_a_clump_have_equal_height_and_splay_apart) {
  setup_single_layer("blades", ".density=400 .lean=0 .clump.size=0.5 .clump.height=0.5 .clump.splay=0.6");
  const PlantList plants = generate_plants_in_square(0, 0, 1.5f);
  double close_pair_count = 0, equal_height_count = 0, diverging_count = 0;
  FOR_EACH_PLANT(a, plants) {
    for (const SwardPlant *b = a + 1; b < plants.items + plants.count && b->root.x < a->root.x + 0.06; b++) {
      const double x = b->root.x - a->root.x, z = b->root.z - a->root.z;
      if (hypot(x, z) > 0.06) continue;
      close_pair_count++;
      if (a->height_m != b->height_m) continue;
      equal_height_count++;
      diverging_count += x * (b->bend_rad[0] - a->bend_rad[0]) + z * (b->bend_rad[1] - a->bend_rad[1]) > 0;
    }
  }
  assert_between(equal_height_count / close_pair_count, 0.6, 0.95);
  assert_between(diverging_count / equal_height_count, 0.98, 1);
}

TEST(test_twist_curl_and_fold_change_only_near_blades) {
  static const char *const assignments[] = {".twist=4", ".curl=1", ".fold=1"};
  for (size_t i = 0; i < sizeof assignments / sizeof *assignments; i++) {
    setup_single_layer("blades", ".lean=1 .width=0.05 .twist=0 .curl=0 .fold=0");
    const SwardPlant plant = isolate_plant();
    const OffscreenFrame near_view = make_side_view(&plant, 1, 1024), far_view = make_side_view(&plant, 1, 128);
    const LinearImage near_image = render_image(near_view), far_image = render_image(far_view);
    set_look_params("%s", assignments[i]);
    const double changed_pixel_count = get_changed_fraction(near_image, render_image(near_view), 0.002f) * 1024 * 1024;
    assert_between(changed_pixel_count / count_plant_pixels(near_image), 0.2, 3);
    assert_between(get_changed_fraction(far_image, render_image(far_view), 0.002f), 0, 0);
  }
}

TEST(test_camera_fade_shrinks_only_plants_near_the_camera) {
  setup_single_layer("blades", ".density=50 .reach=8 camera.fade=2");
  for (int is_camera_high = 0; is_camera_high < 2; is_camera_high++) {
    const PlantList plants = generate_plants(
        make_perspective_view((SwardPoint){0, is_camera_high ? 3 : 0.4, 0}, 0, is_camera_high ? -80 : -10, 256));
    uint32_t near_count = 0, full_count = 0;
    FOR_EACH_PLANT(plant, plants) {
      const double distance_m = hypot(plant->root.x, plant->root.z);
      near_count += distance_m < 0.8;
      if (distance_m < 0.8 && !is_camera_high) assert_between(plant->height_m, 0, 0.15);
      full_count += distance_m > 2 && distance_m < 2.5 && plant->height_m > 0.59;
      if (is_camera_high && distance_m < 0.8) near_count -= plant->height_m < 0.59;
    }
    assert_between(full_count, 40, 400);
    assert_between(near_count, is_camera_high ? 80 : 15, 150);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_blade_is_visible_edge_on),
      GPU_TEST(test_card_is_a_single_fixed_quad),
      GPU_TEST(test_tuft_has_similar_area_from_every_heading),
      GPU_TEST(test_fan_covers_more_from_above_than_crossed_cards),
      GPU_TEST(test_bending_preserves_blade_length),
      GPU_TEST(test_wind_bends_every_form_around_a_fixed_root),
      GPU_TEST(test_roots_are_darker_than_tips),
      GPU_TEST(test_blades_of_a_clump_have_equal_height_and_splay_apart),
      GPU_TEST(test_twist_curl_and_fold_change_only_near_blades),
      GPU_TEST(test_camera_fade_shrinks_only_plants_near_the_camera),
  };
  return RUN_GPU_TESTS(tests);
}
