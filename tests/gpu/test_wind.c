/* Tests the direction, speed and temporal continuity of the wind. */
#include "support/gpu/fixture.h"

static constexpr double FRAME_DURATION_S = 1 / 60.0;
static const char WIND_PARAMS[] = ".density=0.05 .reach=130 .lean=0 wind.strength=1 wind.direction=90 wind.steady=0.15 "
                                  "wind.gust=0.5 wind.size=9 wind.speed=3.5 wind.flutter=0.07 wind.rate=2.6";

static PlantList generate_next_frame(void) {
  fixture.time_s += FRAME_DURATION_S;
  return generate_plants_in_square(5000, -300, 140);
}

static double get_max_bend_change_rad(PlantList previous, PlantList current) {
  assert_true(previous.count > 500 && previous.count == current.count);
  double max_change_rad = 0;
  for (uint32_t i = 0; i < previous.count; i++) {
    const float *a = previous.items[i].bend_rad, *b = current.items[i].bend_rad;
    max_change_rad = fmax(max_change_rad, hypotf(a[0] - b[0], a[1] - b[1]));
  }
  return max_change_rad;
}

TEST(test_plants_bend_in_the_wind_direction) {
  for (int direction_deg = 0; direction_deg < 360; direction_deg += 120) {
    setup_single_layer("blades", WIND_PARAMS);
    set_look_params("wind.direction=%d", direction_deg);
    const PlantList plants = generate_next_frame();
    double sum_x_rad = 0, sum_z_rad = 0;
    FOR_EACH_PLANT(plant, plants) { sum_x_rad += plant->bend_rad[0], sum_z_rad += plant->bend_rad[1]; }
    assert_between(remainder(atan2(sum_x_rad, -sum_z_rad) * 180 / PI - direction_deg, 360), -2, 2);
    assert_between(hypot(sum_x_rad, sum_z_rad) / plants.count, 0.15, 0.65);
  }
}

TEST(test_zero_wind_strength_moves_no_plant) {
  setup_single_layer("blades", WIND_PARAMS);
  set_look_params("wind.strength=0");
  const PlantList previous = generate_next_frame();
  fixture.time_s += 3;
  assert_between(get_max_bend_change_rad(previous, generate_next_frame()), 0, 0);
}

/* Adds to the zeroed `bends` the mean bend in each metre of a 60 m strip along the wind direction. */
static void measure_bend_profile(double bends[60]) {
  const PlantList plants = generate_plants_in_square(30, 0, 60);
  double counts[60] = {};
  FOR_EACH_PLANT(plant, plants) {
    if (!is_plant_in(plant, (SwardRect){0, -1, 60, 1})) continue;
    bends[(int)plant->root.x] += plant->bend_rad[0];
    counts[(int)plant->root.x]++;
  }
  for (int x = 0; x < 60; x++) bends[x] /= counts[x];
}

TEST(test_gusts_travel_downwind_at_the_configured_speed) {
  setup_single_layer("blades", WIND_PARAMS);
  set_look_params(".density=4 wind.flutter=0 wind.speed=4");
  double errors[9] = {};
  for (int trial = 0; trial < 4; trial++) {
    double previous[60] = {}, current[60] = {};
    fixture.time_s += 20;
    measure_bend_profile(previous);
    fixture.time_s += 0.5;
    measure_bend_profile(current);
    for (int shift = -4; shift <= 4; shift++)
      for (int x = 4; x < 56; x++) errors[shift + 4] += fabs(current[x + shift] - previous[x]);
  }
  for (int shift = -4; shift <= 4; shift++) assert_true(shift == 2 || errors[shift + 4] > errors[2 + 4]);
}

TEST(test_wind_parameter_changes_are_continuous) {
  const char *changes[] = {"wind.strength=2.5", "wind.strength=0", "wind.direction=-100", "wind.size=40",
                           "wind.size=4",       "wind.speed=10",   "wind.rate=8"};
  for (size_t i = 0; i < ARRAY_LENGTH(changes); i++) {
    setup_single_layer("blades", WIND_PARAMS);
    fixture.time_s += 86400;
    PlantList previous = generate_next_frame();
    set_look_params("%s", changes[i]);
    for (int frame_index = 0; frame_index < 12; frame_index++) {
      const PlantList current = generate_next_frame();
      const double change_rad = get_max_bend_change_rad(previous, current);
      if (change_rad > 0.1) fail_msg("%s changes a plant's bend by %g rad in one frame", changes[i], change_rad);
      previous = current;
    }
  }
}

TEST(test_wind_is_equally_smooth_after_a_day_and_a_year) {
  const double start_times_s[] = {0, 86400, 365 * 86400.0};
  setup_single_layer("blades", WIND_PARAMS);
  double initial_speed = 0, initial_acceleration = 0;
  for (size_t i = 0; i < ARRAY_LENGTH(start_times_s); i++) {
    fixture.time_s = start_times_s[i];
    const PlantList a = generate_next_frame(), b = generate_next_frame(), c = generate_next_frame();
    double speed = 0, acceleration = 0;
    for (uint32_t k = 0; k < a.count; k++) {
      speed += fabsf(b.items[k].bend_rad[0] - a.items[k].bend_rad[0]);
      acceleration += fabsf(a.items[k].bend_rad[0] - 2 * b.items[k].bend_rad[0] + c.items[k].bend_rad[0]);
    }
    if (i == 0) initial_speed = speed, initial_acceleration = acceleration;
    assert_between(acceleration / speed, 0, 0.5);
    assert_between(speed / initial_speed, 0.7, 1.4);
    assert_between(acceleration / initial_acceleration, 0.7, 1.4);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_plants_bend_in_the_wind_direction),
      GPU_TEST(test_zero_wind_strength_moves_no_plant),
      GPU_TEST(test_gusts_travel_downwind_at_the_configured_speed),
      GPU_TEST(test_wind_parameter_changes_are_continuous),
      GPU_TEST(test_wind_is_equally_smooth_after_a_day_and_a_year),
  };
  return RUN_GPU_TESTS(tests);
}
