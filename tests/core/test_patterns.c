/* Rows, painted height, local wind, markings, and the lay and wetness of edits, without a GPU. */
#include "core/field/field.h"
#include "support/edit_fixture.h"
#include "support/rejected_calls.h"

static SwardLook *look;

/* Starts a look of the fixture's grass in still air. */
static void begin_look(void) {
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_set_text(look, "layers.0.form", "blades"));
  assert_ok(sward_look_set_number(look, "layers.0.density", 100));
  assert_ok(sward_look_set_number(look, "layers.0.height", 0.5));
  assert_ok(sward_look_set_number(look, "layers.0.growth.height", 0));
  assert_ok(sward_look_set_number(look, "field.growth", 1));
  assert_ok(sward_look_set_number(look, "wind.strength", 0));
}

static void set_number(const char *path, double number) { assert_ok(sward_look_set_number(look, path, number)); }

/* Sets the look on the field, and waits until the wind has converged to it. */
static void finish_look(void) {
  assert_ok(sward_set_look(field, look));
  sward_look_destroy(look);
  set_time(100);
}

static SwEditSample sample_edits(double x_m, double z_m) {
  return sw_sample_edits_at(&field->edits, (SwardPoint){x_m, 0, z_m});
}

TEST(test_rows_follow_their_spacing_and_heading_far_from_the_eye) {
  begin_look();
  set_number("rows.spacing", 2);
  set_number("rows.heading", 90);
  set_number("rows.fill", 0.25);
  finish_look();
  for (int row = -3; row < 30000; row += 9999) {
    assert_between(query_grass(7, 2 * row + 0.2).density, 99, 101);
    assert_between(query_grass(7, 2 * row + 0.3).density, 0, 0);
    assert_between(query_grass(-50, 2 * row - 1).density, 0, 0);
  }
  begin_look();
  set_number("rows.spacing", 2);
  set_number("rows.heading", 90);
  set_number("layers.0.soft", 0);
  finish_look();
  assert_between(query_grass(0, 1).density, 99, 101);
}

TEST(test_tramlines_are_pairs_of_bare_tracks) {
  begin_look();
  set_number("rows.tramlines", 20);
  set_number("rows.gauge", 2);
  set_number("rows.track", 0.4);
  finish_look();
  for (int x_dm = -30; x_dm < 230; x_dm += 5)
    assert_int_equal(query_grass(x_dm / 10.0, 3).density == 0, x_dm == -10 || x_dm == 10 || x_dm == 190 || x_dm == 210);
}

TEST(test_splat_channel_scales_the_height_only_if_the_map_exists) {
  begin_look();
  assert_ok(sward_look_set_text(look, "paint.height", "r"));
  finish_look();
  assert_between(query_grass(0, 0).height_m, 0.499, 0.501);
  static const float ramp[] = {0, 1, 0, 1};
  SwardTerrain terrain = sward_terrain_default();
  terrain.splat =
      (SwardRaster){.step_x_m = 8, .step_z_m = 8, .data = ramp, .columns = 2, .rows = 2, .channels = 1, .scale = 1};
  assert_ok(sward_set_terrain(field, &terrain));
  assert_between(query_grass(0, 0).height_m, 0.048, 0.052);
  set_time(101);
  assert_between(query_grass(4, 0).height_m, 0.273, 0.277);
  assert_between(query_grass(8, 0).height_m, 0.498, 0.502);
}

TEST(test_mowing_lays_the_grass_along_the_last_stroke_and_is_saved) {
  SwardEdit mowing = sward_edit_default(SWARD_EDIT_CUT);
  apply_edit(mowing);
  assert_between(sample_edits(0, 0).lay[2], 0, 0);
  mowing.to.x = 10;
  apply_edit(mowing);
  mowing.from = (SwardPoint){5, 0, 5};
  mowing.to = (SwardPoint){5, 0, -5};
  apply_edit(mowing);
  save_and_load_edits();
  assert_between(sample_edits(2, 0).lay[0], 0.99, 1);
  assert_between(sample_edits(2, 0).lay[1], 0.49, 0.51);
  assert_between(sample_edits(5, 0).lay[0], 0.49, 0.51);
  assert_between(sample_edits(5, 0).lay[1], 0, 0.01);
  assert_between(query_grass(5, 0).height_m, 0.059, 0.061);
  apply_edit(make_circle(SWARD_EDIT_RESTORE, (SwardPoint){5, 0, 0}, 2, 0));
  assert_between(sample_edits(5, 0).lay[2], 0, 0);
}

TEST(test_wet_edit_dries_over_its_regrow_time) {
  apply_edit(make_circle(SWARD_EDIT_WET, (SwardPoint){}, 2, 10));
  set_time(4);
  assert_between(sample_edits(0, 0).wetness, 0.59, 0.61);
  assert_between(sample_edits(3, 0).wetness, 0, 0);
  set_time(11);
  assert_between(sample_edits(0, 0).wetness, 0, 0);
}

TEST(test_downwash_blows_outwards_until_it_is_replaced) {
  begin_look();
  finish_look();
  assert_ok(sward_set_wind_sources(field, &(SwardWindSource){{10, 50, 0}, SWARD_WIND_DOWNWASH, 3, 1, 0}, 1));
  set_time(101);
  assert_between(query_grass(13, 0).wind_rad[0], 0.45, 1);
  assert_between(query_grass(10, -3).wind_rad[1], -1, -0.45);
  assert_between(query_grass(10, 0).wind_rad[0], -1e-6, 1e-6);
  assert_between(query_grass(30, 0).wind_rad[0], -1e-4, 1e-4);
  assert_ok(sward_set_wind_sources(field, nullptr, 0));
  set_time(102);
  assert_between(query_grass(13, 0).wind_rad[0], -1e-6, 1e-6);
}

TEST(test_blast_expands_at_20_metres_per_second_and_ends) {
  begin_look();
  finish_look();
  assert_ok(sward_set_wind_sources(
      field, &(SwardWindSource){.kind = SWARD_WIND_BLAST, .radius_m = 40, .bend_rad = 2, .age_s = 0.25f}, 1));
  set_time(200);
  assert_between(query_grass(5, 0).wind_rad[0], 0.5, 2);
  assert_between(query_grass(15, 0).wind_rad[0], -0.01, 0.01);
  set_time(200.5);
  assert_between(query_grass(5, 0).wind_rad[0], -0.01, 0.01);
  assert_between(query_grass(15, 0).wind_rad[0], 0.5, 2);
  set_time(202);
  assert_between(query_grass(40, 0).wind_rad[0], -1e-6, 1e-6);
}

TEST(test_invalid_wind_sources_and_markings_are_rejected_by_name) {
  const SwardWindSource sources[SWARD_MAX_WIND_SOURCES + 1] = {{.radius_m = 1}, {.radius_m = NAN}};
  ASSERT_REJECTED(field, sward_set_wind_sources(field, sources, 2), SWARD_ERROR_RANGE);
  assert_contains(sward_error(field), "sources[1].radius_m");
  ASSERT_REJECTED(field, sward_set_wind_sources(field, sources, SW_COUNT(sources)), SWARD_ERROR_LIMIT);
  ASSERT_REJECTED(field, sward_set_wind_sources(field, nullptr, 1), SWARD_ERROR_NULL);
  const SwardMarking markings[SWARD_MAX_MARKINGS + 1] = {{.width_m = 1}, {.width_m = 1, .arc_rad = 7}};
  ASSERT_REJECTED(field, sward_set_markings(field, markings, 2), SWARD_ERROR_RANGE);
  assert_contains(sward_error(field), "markings[1].arc_rad");
  ASSERT_REJECTED(field, sward_set_markings(field, markings, SW_COUNT(markings)), SWARD_ERROR_LIMIT);
  set_time(1);
  assert_int_equal(field->frame.uniforms.patterns.flags, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      EDIT_TEST(test_rows_follow_their_spacing_and_heading_far_from_the_eye),
      EDIT_TEST(test_tramlines_are_pairs_of_bare_tracks),
      EDIT_TEST(test_splat_channel_scales_the_height_only_if_the_map_exists),
      EDIT_TEST(test_mowing_lays_the_grass_along_the_last_stroke_and_is_saved),
      EDIT_TEST(test_wet_edit_dries_over_its_regrow_time),
      EDIT_TEST(test_downwash_blows_outwards_until_it_is_replaced),
      EDIT_TEST(test_blast_expands_at_20_metres_per_second_and_ends),
      EDIT_TEST(test_invalid_wind_sources_and_markings_are_rejected_by_name),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
