/* Tests how tramplers and stamps bend plants. */
#include "support/gpu/interaction.h"

static constexpr float MIN_FLATTENED_RAD = 1.4f;
static constexpr float MAX_UPRIGHT_RAD = 0.01f;
static const SwardPoint ORIGIN = {};

static SwardTrampler make_sphere_trampler(double x_m, double z_m, float radius_m) {
  return (SwardTrampler){{x_m, radius_m, z_m}, {x_m, radius_m, z_m}, radius_m, 1};
}

static void set_trampler(SwardTrampler trampler) { assert_ok(sward_set_tramplers(fixture.field, &trampler, 1)); }
static void clear_tramplers(void) { assert_ok(sward_set_tramplers(fixture.field, nullptr, 0)); }
static PlantList generate_test_area(void) { return generate_plants_in_square(0, 0, 16); }

/* Advances the time by `duration_s` and runs a frame that generates almost no instances. */
static void advance_frame(double duration_s) {
  fixture.time_s += duration_s;
  OffscreenFrame params = make_top_down_view(0, 0, 0.1f, 1);
  params.frame.seconds = fixture.time_s;
  assert_succeeds(offscreen_generate_plants(fixture.renderer, &params, &fixture.error));
}

static void reset_scene(const char *plant, const char *assignments) {
  clear_tramplers();
  setup_interactive_layer(plant, assignments);
  advance_frame(0);
}

/* Statistics of the bend magnitude, and the mean bend vector. */
typedef struct BendStats {
  double min_rad, max_rad, mean_rad, mean_xz_rad[2];
} BendStats;

/* Returns the statistics of the plants within `radius_m` of a segment. Fails if there are fewer than 3. */
static BendStats measure_bends_near_segment(PlantList plants, SwardPoint from, SwardPoint to, double radius_m) {
  BendStats sum = {.min_rad = INFINITY};
  double count = 0;
  FOR_EACH_PLANT(plant, plants) {
    if (get_distance_to_segment_m(plant->root, from, to) > radius_m) continue;
    sum = (BendStats){fmin(sum.min_rad, get_bend_rad(plant)),
                      fmax(sum.max_rad, get_bend_rad(plant)),
                      sum.mean_rad + get_bend_rad(plant),
                      {sum.mean_xz_rad[0] + plant->bend_rad[0], sum.mean_xz_rad[1] + plant->bend_rad[1]}};
    count++;
  }
  assert_between(count, 3, 1e6);
  return (BendStats){
      sum.min_rad, sum.max_rad, sum.mean_rad / count, {sum.mean_xz_rad[0] / count, sum.mean_xz_rad[1] / count}};
}

static BendStats measure_bends_near_point(PlantList plants, SwardPoint centre, double radius_m) {
  return measure_bends_near_segment(plants, centre, centre, radius_m);
}

/* Fails unless plants are flattened near the segment, and upright slightly beyond `radius_m` from it. */
static void assert_track(PlantList plants, SwardPoint from, SwardPoint to, double radius_m) {
  assert_between(measure_bends_near_segment(plants, from, to, 0.6 * radius_m).min_rad, MIN_FLATTENED_RAD, 2);
  FOR_EACH_PLANT(plant, plants) {
    if (get_distance_to_segment_m(plant->root, from, to) > 1.25 * radius_m + 0.3)
      assert_between(get_bend_rad(plant), 0, MAX_UPRIGHT_RAD);
  }
}

TEST(test_spheres_capsules_and_stamps_bend_every_form_outwards) {
  const SwardPoint centre = {1, 1, -2}, end = {4, 1, 2};
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    enum { SPHERE, HORIZONTAL_CAPSULE, VERTICAL_CAPSULE, STAMP, SHAPE_COUNT };
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
      const SwardPoint to = shape == HORIZONTAL_CAPSULE ? end
                            : shape == VERTICAL_CAPSULE ? (SwardPoint){centre.x, 3, centre.z}
                                                        : centre;
      reset_scene(*form, "");
      if (shape != STAMP) set_trampler((SwardTrampler){to, centre, 1, 0});
      if (shape == STAMP) assert_ok(sward_stamp(fixture.field, (SwardPoint){centre.x, 500, centre.z}, 1));
      const PlantList plants = generate_test_area();
      assert_track(plants, centre, to, 1);
      FOR_EACH_PLANT(plant, plants) {
        const double distance_m = get_distance_to_segment_m(plant->root, centre, to);
        const SwardPoint tip = {plant->root.x + 0.01 * plant->bend_rad[0], 0,
                                plant->root.z + 0.01 * plant->bend_rad[1]};
        if (distance_m > 0.25 && distance_m < 0.9)
          assert_between((get_distance_to_segment_m(tip, centre, to) - distance_m) / (0.01 * get_bend_rad(plant)), 0.9,
                         1.01);
      }
    }
  }
}

TEST(test_flattened_plants_are_rendered_near_the_ground) {
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    reset_scene(*form, "");
    const OffscreenFrame params = make_side_view(&(SwardPlant){}, 0, 48);
    /* Rows 0 to 13 are more than 0.33 m above the ground. */
    assert_between(count_plant_pixels(crop_rows(render_image(params), 0, 14)), 30, 1e4);
    assert_ok(sward_stamp(fixture.field, ORIGIN, 6));
    assert_int_equal(count_plant_pixels(crop_rows(render_image(params), 0, 14)), 0);
    assert_between(count_plant_pixels(render_image(make_top_down_view(0, 0, 1.6f, 48))), 30, 1e4);
  }
}

TEST(test_fast_trampler_leaves_a_continuous_track_along_its_motion) {
  const SwardPoint from = {-6, 0, -3}, to = {6, 0, 2};
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    for (int frame_count = 1; frame_count <= 8; frame_count *= 8) {
      reset_scene(*form, "trample.recovery=60");
      for (int i = 0; i <= frame_count; i++) {
        set_trampler(make_sphere_trampler(from.x + 12.0 * i / frame_count, from.z + 5.0 * i / frame_count, 0.5f));
        advance_frame(1 / 60.0);
      }
      const PlantList plants = generate_test_area();
      assert_track(plants, from, to, 0.5);
      const BendStats bends = measure_bends_near_segment(plants, from, to, 0.3);
      assert_between((12 * bends.mean_xz_rad[0] + 5 * bends.mean_xz_rad[1]) / 13, 1.2, 2);
    }
  }
}

TEST(test_capsule_sweeps_its_entire_length) {
  const struct {
    float radius_m;
    double half_length_m, half_travel_m;
  } cases[] = {{0.4f, 1, 5}, {0.4f, 5, 1}, {0.05f, 6, 6}};
  for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
    reset_scene("blades", "");
    const double half_length_m = cases[i].half_length_m, half_travel_m = cases[i].half_travel_m;
    for (int side = -1; side <= 1; side += 2) {
      set_trampler((SwardTrampler){{side * half_travel_m, 0.1, -half_length_m},
                                   {side * half_travel_m, 0.1, half_length_m},
                                   cases[i].radius_m,
                                   0});
      advance_frame(0);
    }
    const PlantList plants = generate_test_area();
    FOR_EACH_PLANT(plant, plants) {
      const double signed_distance_m = fmax(fabs(plant->root.x) - half_travel_m, fabs(plant->root.z) - half_length_m);
      if (signed_distance_m < 0) assert_between(get_bend_rad(plant), MIN_FLATTENED_RAD, 2);
      if (signed_distance_m > 0.8) assert_between(get_bend_rad(plant), 0, MAX_UPRIGHT_RAD);
    }
  }
}

TEST(test_new_id_or_teleport_leaves_no_track) {
  for (uint32_t id = 1; id <= 2; id++) {
    reset_scene("blades", "");
    set_trampler(make_sphere_trampler(id == 1 ? -16 : -5, 0, 0.5f));
    advance_frame(0);
    SwardTrampler moved = make_sphere_trampler(5, 0, 0.5f);
    moved.id = id;
    set_trampler(moved);
    const PlantList plants = generate_test_area();
    assert_between(measure_bends_near_point(plants, ORIGIN, 4).max_rad, 0, MAX_UPRIGHT_RAD);
    assert_between(measure_bends_near_point(plants, moved.a, 0.35).min_rad, MIN_FLATTENED_RAD, 2);
  }
}

TEST(test_1024_tramplers_are_matched_by_id_in_any_order) {
  static SwardTrampler tramplers[SWARD_MAX_TRAMPLERS];
  reset_scene("blades", "");
  for (uint32_t frame_index = 0; frame_index < 2; frame_index++) {
    for (uint32_t i = 0; i < SWARD_MAX_TRAMPLERS; i++) {
      const uint32_t id = (i * (frame_index ? 77 : 333) + 5) % SWARD_MAX_TRAMPLERS, row = id / 32;
      tramplers[i] = make_sphere_trampler(id % 32 * 1.5 - 23.5 + 0.5 * frame_index, row * 1.5 - 23.25, 0.3f);
      tramplers[i].id = id;
    }
    assert_ok(sward_set_tramplers(fixture.field, tramplers, SWARD_MAX_TRAMPLERS));
    advance_frame(0);
  }
  const PlantList plants = generate_plants_in_square(0, 0, 48);
  uint32_t flattened_count = 0;
  FOR_EACH_PLANT(plant, plants) {
    if (fmax(fabs(plant->root.x), fabs(plant->root.z)) > 24) continue;
    const SwardPoint in_cell = {fmod(plant->root.x + 24, 1.5), 0, fmod(plant->root.z + 24, 1.5)};
    const double distance_m = get_distance_to_segment_m(in_cell, (SwardPoint){0.5, 0, 0.75}, (SwardPoint){1, 0, 0.75});
    if (distance_m < 0.15) assert_between(get_bend_rad(plant), MIN_FLATTENED_RAD, 2);
    if (distance_m > 0.7) assert_between(get_bend_rad(plant), 0, MAX_UPRIGHT_RAD);
    flattened_count += distance_m < 0.15;
  }
  assert_between(flattened_count, 3 * SWARD_MAX_TRAMPLERS, 1e5);
}

TEST(test_no_trampler_is_dropped_when_all_overlap) {
  static SwardTrampler tramplers[SWARD_MAX_TRAMPLERS];
  reset_scene("blades", "");
  for (uint32_t i = 0; i < SWARD_MAX_TRAMPLERS; i++) {
    tramplers[i] = make_sphere_trampler(0, 0, 1);
    tramplers[i].a.y = tramplers[i].b.y = i + 1 < SWARD_MAX_TRAMPLERS ? 10 : 1;
  }
  assert_ok(sward_set_tramplers(fixture.field, tramplers, SWARD_MAX_TRAMPLERS));
  assert_track(generate_test_area(), ORIGIN, ORIGIN, 1);
}

static GroundSample sample_sloped_terrain(double x_m, double) {
  return (GroundSample){.height_m = (float)(20 + 0.1 * x_m)};
}

TEST(test_trampling_weakens_with_height_and_ignores_underground_tramplers) {
  const struct {
    double y_m, min_rad, max_rad;
  } cases[] = {{20.5, 1.3, 2}, {20.9, 0.3, 1.2}, {21.4, 0, MAX_UPRIGHT_RAD}, {18, 0, MAX_UPRIGHT_RAD}};
  set_test_terrain(sample_sloped_terrain, 0);
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
      reset_scene(*form, "");
      set_trampler((SwardTrampler){{0, cases[i].y_m, 0}, {0, cases[i].y_m, 0}, 0.5f, 0});
      assert_between(measure_bends_near_point(generate_plants_in_square(0, 0, 2), ORIGIN, 0.35).mean_rad,
                     cases[i].min_rad, cases[i].max_rad);
    }
  }
}

TEST(test_plants_stay_flat_under_a_trampler_and_recover_smoothly) {
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    reset_scene(*form, "trample.recovery=2");
    set_trampler(make_sphere_trampler(0, 0, 1));
    advance_frame(0);
    advance_frame(10);
    clear_tramplers();
    double previous_rad = measure_bends_near_point(generate_plants_in_square(0, 0, 2), ORIGIN, 0.6).mean_rad;
    assert_between(previous_rad, MIN_FLATTENED_RAD, 2);
    for (int step = 1; step <= 10; step++) {
      fixture.time_s += 0.2;
      const double bend_rad = measure_bends_near_point(generate_plants_in_square(0, 0, 2), ORIGIN, 0.6).mean_rad;
      assert_between(previous_rad - bend_rad, 0.02, step == 1 || step == 10 ? 0.07 : 0.28);
      previous_rad = bend_rad;
    }
    assert_between(previous_rad, 0, MAX_UPRIGHT_RAD);
  }
}

TEST(test_recovery_is_equal_at_30_and_240_hz) {
  double bends_rad[2], flattened_rad = 0;
  for (int is_240_hz = 0; is_240_hz < 2; is_240_hz++) {
    reset_scene("blades", "trample.recovery=0.4");
    assert_ok(sward_stamp(fixture.field, ORIGIN, 1));
    flattened_rad = measure_bends_near_point(generate_plants_in_square(0, 0, 2), ORIGIN, 0.6).mean_rad;
    for (int frame_index = 0; frame_index < (is_240_hz ? 48 : 6); frame_index++)
      advance_frame(is_240_hz ? 1 / 240.0 : 1 / 30.0);
    bends_rad[is_240_hz] = measure_bends_near_point(generate_plants_in_square(0, 0, 2), ORIGIN, 0.6).mean_rad;
  }
  assert_between(bends_rad[0] / flattened_rad, 0.49, 0.51);
  assert_between(bends_rad[1] - bends_rad[0], -0.002, 0.002);
}

TEST(test_track_is_stable_under_camera_motion_at_any_distance) {
  for (int is_far = 0; is_far < 2; is_far++) {
    const SwardPoint centre = {is_far * 1e6, 0, is_far * -3e5};
    reset_scene("blades", "");
    assert_ok(sward_stamp(fixture.field, centre, 1));
    generate_plants_in_square(centre.x, centre.z, 0.1f);
    const PlantList expected = generate_plants_in_square(centre.x, centre.z, 6);
    for (int i = 1; i < 20; i++)
      generate_plants_in_square(centre.x + 25 * sin(i * PI / 10), centre.z + 1.037 * i, 0.1f);
    assert_same_plants(expected, generate_plants_in_square(centre.x, centre.z, 6));
    assert_track(expected, centre, centre, 1);
    assert_track(generate_plants_in_square(centre.x + 40, centre.z, 90), centre, centre, 1);
    generate_plants_in_square(centre.x + 4000, centre.z, 0.1f);
    assert_same_plants(expected, generate_plants_in_square(centre.x, centre.z, 6));
  }
}

TEST(test_discolouration_outlasts_flattening_and_then_decays) {
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    reset_scene(*form, "trample.recovery=1 trample.mark=10 trample.tint=2,0.5,1");
    const OffscreenFrame params = apply_uniform_light(make_side_view(&(SwardPlant){}, 0, 32));
    const MeanColour original = compute_mean_colour(render_image(params), PIXELS_PLANTS);
    assert_ok(sward_stamp(fixture.field, ORIGIN, 6));
    advance_frame(0);
    fixture.time_s += 2;
    assert_between(measure_bends_near_point(generate_plants_in_square(0, 0, 2), ORIGIN, 1).max_rad, 0, MAX_UPRIGHT_RAD);
    const MeanColour discoloured = compute_mean_colour(render_image(params), PIXELS_PLANTS);
    assert_between(discoloured.rgb[0] / original.rgb[0], 1.7, 1.9);
    assert_between(discoloured.rgb[1] / original.rgb[1], 0.55, 0.65);
    fixture.time_s += 8.1;
    assert_false(colours_differ(compute_mean_colour(render_image(params), PIXELS_PLANTS).rgb, original.rgb, 1e-4f));
  }
}

TEST(test_rocks_are_not_trampled) {
  setup_prop_layer("rock", ".density=1");
  assert_ok(sward_stamp(fixture.field, ORIGIN, 6));
  assert_between(measure_bends_near_point(generate_test_area(), ORIGIN, 4).max_rad, 0, MAX_UPRIGHT_RAD);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_spheres_capsules_and_stamps_bend_every_form_outwards),
      GPU_TEST(test_flattened_plants_are_rendered_near_the_ground),
      GPU_TEST(test_fast_trampler_leaves_a_continuous_track_along_its_motion),
      GPU_TEST(test_capsule_sweeps_its_entire_length),
      GPU_TEST(test_new_id_or_teleport_leaves_no_track),
      GPU_TEST(test_1024_tramplers_are_matched_by_id_in_any_order),
      GPU_TEST(test_no_trampler_is_dropped_when_all_overlap),
      GPU_TEST(test_trampling_weakens_with_height_and_ignores_underground_tramplers),
      GPU_TEST(test_plants_stay_flat_under_a_trampler_and_recover_smoothly),
      GPU_TEST(test_recovery_is_equal_at_30_and_240_hz),
      GPU_TEST(test_track_is_stable_under_camera_motion_at_any_distance),
      GPU_TEST(test_discolouration_outlasts_flattening_and_then_decays),
      GPU_TEST(test_rocks_are_not_trampled),
  };
  return RUN_GPU_TESTS(tests);
}
