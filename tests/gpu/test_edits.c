/* Tests the effect of persistent edits on instances and on the turf. */
#include "support/gpu/interaction.h"
#include "support/saved_edits.h"

#include <string.h>

static const SwardPoint ORIGIN = {}, STROKE_FROM = {-3, 0, -2.3}, STROKE_TO = {2.2, 0, 3};
/* A hard edge is filtered over this distance on each side. */
static constexpr double EDGE_BLUR_M = 0.25;

static PlantList generate_test_area(void) { return generate_plants_in_square(0, 0, 12); }

static void reset_scene(const char *plant) {
  assert_ok(sward_clear_edits(fixture.field));
  setup_interactive_layer(plant, "");
}

static SwardEdit make_blue_tint(SwardPoint from, SwardPoint to, float radius_m) {
  SwardEdit edit = make_stroke(SWARD_EDIT_TINT, from, to, radius_m);
  memcpy(edit.colour, (float[]){0.02f, 0.05f, 0.8f}, sizeof edit.colour);
  return edit;
}

static GroundSample sample_terrain_with_masked_centre(double x_m, double z_m) {
  return (GroundSample){.mask = fabs(x_m) > 20 || fabs(z_m) > 20};
}

/* Applies a circle and then a stroke of `kind`. Each plant inside must pass `check`, and the others must be unchanged.
 */
static void assert_edit_effect(SwardEditKind kind,
                               void (*check)(const SwardPlant *original, const SwardPlant *edited, bool is_flower)) {
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    for (int is_stroke = 0; is_stroke < 2; is_stroke++) {
      reset_scene(*form);
      const PlantList before = generate_test_area();
      SwardEdit edit = make_blue_tint(STROKE_FROM, is_stroke ? STROKE_TO : STROKE_FROM, 1.5f);
      edit.kind = kind;
      edit.height_m = 0.2f;
      apply_edit(edit);
      const PlantList after = generate_test_area();
      uint32_t inside_count = 0;
      FOR_EACH_PLANT(original, before) {
        const double signed_distance_m = get_distance_to_segment_m(original->root, edit.from, edit.to) - edit.radius_m;
        if (fmax(fabs(original->root.x), fabs(original->root.z)) > 6 || original->height_m < 0.59f) continue;
        const SwardPlant *edited = find_matching_plant(original, after);
        if (signed_distance_m < -EDGE_BLUR_M) check(original, edited, *form == FLOWER_MESH);
        if (signed_distance_m > EDGE_BLUR_M)
          assert_true(edited && edited->height_m == original->height_m &&
                      !colours_differ(edited->tip_colour, original->tip_colour, 0));
        inside_count += signed_distance_m < -EDGE_BLUR_M;
      }
      assert_between(inside_count, 50, 1000);
    }
  }
}

static void check_cut(const SwardPlant *, const SwardPlant *edited, bool is_flower) {
  assert_true(is_flower == !edited);
  if (edited) assert_between(edited->height_m, 0.19, 0.21);
}

static void check_removed(const SwardPlant *, const SwardPlant *edited, bool) { assert_null(edited); }

static void check_tinted(const SwardPlant *original, const SwardPlant *edited, bool is_flower) {
  assert_true(edited && edited->height_m == original->height_m);
  if (is_flower) assert_false(colours_differ(edited->tip_colour, original->tip_colour, 0));
  if (!is_flower) assert_between(edited->tip_colour[2] / edited->tip_colour[1], 3, 20);
}

TEST(test_cut_shortens_grass_and_removes_flowers) { assert_edit_effect(SWARD_EDIT_CUT, check_cut); }
TEST(test_remove_deletes_all_plants) { assert_edit_effect(SWARD_EDIT_REMOVE, check_removed); }
TEST(test_tint_colours_grass_but_not_flowers) { assert_edit_effect(SWARD_EDIT_TINT, check_tinted); }

TEST(test_planting_gives_full_density_on_masked_or_removed_ground) {
  for (int is_masked = 0; is_masked < 2; is_masked++) {
    set_test_terrain(sample_terrain_with_masked_centre, is_masked ? SWARD_MAP_MASK : 0);
    for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
      reset_scene(*form);
      if (!is_masked) apply_edit(make_stroke(SWARD_EDIT_REMOVE, ORIGIN, ORIGIN, 15));
      assert_int_equal(generate_test_area().count, 0);
      apply_edit(make_stroke(SWARD_EDIT_PLANT, STROKE_FROM, STROKE_TO, 2));
      const PlantList plants = generate_test_area();
      assert_between(plants.count / (4 * PI + 4 * get_distance_m(STROKE_FROM, STROKE_TO)), 15, 17);
      FOR_EACH_PLANT(plant, plants) {
        assert_between(get_distance_to_segment_m(plant->root, STROKE_FROM, STROKE_TO), 0, 2 + EDGE_BLUR_M);
      }
    }
  }
}

static GroundSample sample_terrain_with_nodata_centre(double x_m, double z_m) {
  return (GroundSample){.height_m = hypot(x_m, z_m) < 4 ? NAN : 0};
}

TEST(test_planting_has_no_effect_on_nodata) {
  set_test_terrain(sample_terrain_with_nodata_centre, 0);
  reset_scene("blades");
  apply_edit(make_stroke(SWARD_EDIT_PLANT, ORIGIN, ORIGIN, 6));
  const PlantList plants = generate_test_area();
  assert_between(plants.count, 1000, 1e4);
  assert_int_equal(count_plants_in(plants, (SwardRect){-2.5, -2.5, 2.5, 2.5}), 0);
}

TEST(test_edits_do_not_affect_rocks) {
  setup_prop_layer("rock", ".density=2");
  const PlantList before = generate_test_area();
  for (SwardEditKind kind = SWARD_EDIT_CUT; kind < SWARD_EDIT_RESTORE; kind++) {
    apply_edit(make_stroke(kind, STROKE_FROM, STROKE_TO, 3));
    assert_same_plants(before, generate_test_area());
  }
}

static void apply_each_edit_kind(SwardPoint centre, float regrow_s) {
  for (SwardEditKind kind = SWARD_EDIT_CUT; kind < SWARD_EDIT_RESTORE; kind++) {
    const double x_m = centre.x + 2.0 * kind - 3;
    SwardEdit edit = make_blue_tint((SwardPoint){x_m, 0, centre.z - 3}, (SwardPoint){x_m, 0, centre.z + 3}, 1.3f);
    edit.kind = kind;
    edit.regrow_s = regrow_s;
    apply_edit(edit);
  }
}

TEST(test_restore_clear_and_regrowth_reproduce_the_original_plants) {
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    reset_scene(*form);
    const PlantList before = generate_test_area();
    enum { RESTORE, CLEAR, REGROW, METHOD_COUNT };
    for (int method = 0; method < METHOD_COUNT; method++) {
      apply_each_edit_kind(ORIGIN, method == REGROW ? 10 : 0);
      assert_between(generate_test_area().count, 1, before.count - 50);
      if (method == RESTORE) apply_edit(make_stroke(SWARD_EDIT_RESTORE, ORIGIN, ORIGIN, 8));
      if (method == CLEAR) assert_ok(sward_clear_edits(fixture.field));
      if (method == REGROW) fixture.time_s += 10.1;
      assert_same_plants(before, generate_test_area());
    }
  }
}

TEST(test_cut_regrows_linearly_over_its_entire_area) {
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    reset_scene(*form);
    set_look_params(".density=1");
    const PlantList before = generate_test_area();
    SwardEdit edit = make_stroke(SWARD_EDIT_CUT, ORIGIN, ORIGIN, 10);
    edit.height_m = 0.1f;
    edit.regrow_s = 5;
    apply_edit(edit);
    /* Blades advance 1 s at 60 Hz, and the other forms 5 s in four steps. */
    const double step_s = is_blades(*form) ? 1 / 60.0 : 1.25;
    for (int step = 0; step <= (is_blades(*form) ? 60 : 4); step++, fixture.time_s += step_s) {
      const PlantList plants = generate_test_area();
      FOR_EACH_PLANT(plant, before) {
        if (plant->height_m > 0.59f && hypot(plant->root.x, plant->root.z) < 6)
          assert_between(find_matching_plant(plant, plants)->height_m - (0.1 + 0.1 * step * step_s), -0.03, 0.01);
      }
    }
  }
}

TEST(test_edits_persist_across_travel_backend_recreation_and_loading) {
  const SwardPoint centre = {-70000.3, 0, 123456};
  reset_scene("blades");
  const PlantList original = generate_plants_in_square(centre.x, centre.z, 12),
                  one_period_away = generate_plants_in_square(centre.x + 32, centre.z, 12);
  apply_each_edit_kind(centre, 0);
  const PlantList edited = generate_plants_in_square(centre.x, centre.z, 12);
  assert_between(edited.count, 1, original.count - 50);
  /* The finest level of the edit clipmap has a period of 32 m. */
  assert_same_plants(one_period_away, generate_plants_in_square(centre.x + 32, centre.z, 12));
  for (int i = 1; i < 40; i++, fixture.time_s += 1000)
    generate_plants_in_square(centre.x + pow(1.4, i), centre.z - 7 * i, 0.1f);
  assert_same_plants(edited, generate_plants_in_square(centre.x, centre.z, 12));
  assert_succeeds(offscreen_recreate_backend(fixture.renderer, &fixture.error));
  assert_same_plants(edited, generate_plants_in_square(centre.x, centre.z, 12));

  const SavedEdits saved = save_edits(fixture.field);
  free_on_teardown(saved.bytes);
  apply_edit(make_stroke(SWARD_EDIT_REMOVE, centre, centre, 15));
  assert_int_equal(generate_plants_in_square(centre.x, centre.z, 12).count, 0);
  assert_ok(sward_load_edits(fixture.field, saved.bytes, saved.size));
  assert_same_plants(edited, generate_plants_in_square(centre.x, centre.z, 12));
}

/* Returns the mean colour of the ground around (0, 0, -`distance_m`), within a few percent of `distance_m`. */
static MeanColour measure_turf_colour(double distance_m) {
  const OffscreenFrame params = offscreen_make_frame(&(CameraPose){{0, distance_m, 0}, 0, -45, 2}, 16, 16);
  return compute_mean_colour(render_image(apply_uniform_light(params)), PIXELS_GROUND);
}

TEST(test_each_edit_kind_affects_near_and_far_turf) {
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    for (int distance_m = 5; distance_m <= 500; distance_m *= 10) {
      assert_ok(sward_clear_edits(fixture.field));
      setup_single_layer(*form, is_blades(*form) ? ".density=200 .reach=2" : ".density=20 .reach=2");
      const MeanColour original = measure_turf_colour(distance_m);
      const OffscreenFrame default_frame = make_top_down_view(0, 0, 1, 1);
      const float *ground_albedo = default_frame.ground_albedo;
      const SwardPoint centre = {0, 0, -distance_m};
      const float radius_m = 0.07f * (float)distance_m + 0.5f;
      apply_edit(make_stroke(SWARD_EDIT_REMOVE, centre, centre, radius_m));
      assert_false(colours_differ(measure_turf_colour(distance_m).rgb, ground_albedo, 0.002f));
      assert_true(colours_differ(original.rgb, ground_albedo, 0.03f));
      apply_edit(make_stroke(SWARD_EDIT_PLANT, centre, centre, radius_m));
      assert_false(colours_differ(measure_turf_colour(distance_m).rgb, original.rgb, 0.002f));
      apply_edit(make_stroke(SWARD_EDIT_CUT, centre, centre, radius_m));
      const MeanColour cut = measure_turf_colour(distance_m);
      assert_true(colours_differ(cut.rgb, original.rgb, 0.01f) && cut.rgb[1] > 1.3f * cut.rgb[0]);
      apply_edit(make_blue_tint(centre, centre, radius_m));
      const MeanColour tinted = measure_turf_colour(distance_m);
      assert_between(tinted.rgb[2] / tinted.rgb[1], 3, 20);
    }
  }
}

static double sum_heights_m(PlantList plants) {
  double sum_m = 0;
  FOR_EACH_PLANT(plant, plants) { sum_m += plant->height_m; }
  return sum_m;
}

TEST(test_reported_cut_volume_matches_the_instances) {
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    for (SwardEditKind kind = SWARD_EDIT_CUT; kind <= SWARD_EDIT_REMOVE; kind++) {
      reset_scene(*form);
      set_look_params(
          "field.growth=0.5 field.fine=0.4 field.fine_size=3 .growth.height=0.4 .growth.range=0,1 .density=64");
      const double before_m = sum_heights_m(generate_test_area());
      const SwardEdit edit = make_stroke(kind, STROKE_FROM, STROKE_TO, 2);
      float cut_m3 = 0;
      assert_ok(sward_edit(fixture.field, &edit, &cut_m3));
      assert_between((before_m - sum_heights_m(generate_test_area())) / 64 / cut_m3, 0.93, 1.05);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_cut_shortens_grass_and_removes_flowers),
      GPU_TEST(test_remove_deletes_all_plants),
      GPU_TEST(test_tint_colours_grass_but_not_flowers),
      GPU_TEST(test_planting_gives_full_density_on_masked_or_removed_ground),
      GPU_TEST(test_planting_has_no_effect_on_nodata),
      GPU_TEST(test_edits_do_not_affect_rocks),
      GPU_TEST(test_restore_clear_and_regrowth_reproduce_the_original_plants),
      GPU_TEST(test_cut_regrows_linearly_over_its_entire_area),
      GPU_TEST(test_edits_persist_across_travel_backend_recreation_and_loading),
      GPU_TEST(test_each_edit_kind_affects_near_and_far_turf),
      GPU_TEST(test_reported_cut_volume_matches_the_instances),
  };
  return RUN_GPU_TESTS(tests);
}
