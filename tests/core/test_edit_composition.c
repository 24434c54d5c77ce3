/* Permanent and temporary edits in any order, the clock that they follow, their memory and their migration. */
#include "core/field/field.h"
#include "support/edit_fixture.h"
#include "support/random_input.h"

#include <stdio.h>

static constexpr SwardPoint ORIGIN = {};

TEST(test_only_the_permanent_edit_remains_in_either_order) {
  const struct {
    SwardEditKind permanent, temporary;
    double temporary_density, density, height_m;
  } cases[] = {{SWARD_EDIT_REMOVE, SWARD_EDIT_REMOVE, 0, 0, 0},
               {SWARD_EDIT_REMOVE, SWARD_EDIT_PLANT, 100, 0, 0},
               {SWARD_EDIT_REMOVE, SWARD_EDIT_RESTORE, 100, 0, 0},
               {SWARD_EDIT_PLANT, SWARD_EDIT_REMOVE, 0, 100, 0.5},
               {SWARD_EDIT_CUT, SWARD_EDIT_CUT, 100, 100, 0.3}};
  for (size_t i = 0; i < 2 * SW_COUNT(cases); i++) {
    assert_ok(sward_clear_edits(field));
    SwardEdit edits[2] = {make_circle(cases[i / 2].permanent, ORIGIN, 2, 0),
                          make_circle(cases[i / 2].temporary, ORIGIN, 2, 10)};
    edits[0].height_m = 0.3f;
    apply_edit(edits[i % 2]);
    apply_edit(edits[1 - i % 2]);
    if (i % 2 == 0) assert_between(query_grass(0, 0).density - cases[i / 2].temporary_density, -0.01, 0.01);
    set_time(20.0 * (double)(i + 1));
    assert_between(query_grass(0, 0).density - cases[i / 2].density, -0.01, 0.01);
    assert_between(query_grass(0, 0).height_m - cases[i / 2].height_m, -1e-4, 1e-4);
  }
}

/* The model keeps every edit, and simulates plants with evenly spaced thresholds. */
enum { EDIT_COUNT = 40, PLANT_COUNT = 400 };

typedef struct ModelEdit {
  SwardEdit edit;
  double seconds;
} ModelEdit;

static double get_model_weight(const ModelEdit *entry, SwardPoint point, double seconds) {
  const SwardEdit *edit = &entry->edit;
  const double outer_m = edit->radius_m + 0.0625, inner_m = edit->radius_m * (1 - edit->softness) - 0.0625;
  const double t =
      fmin(fmax((outer_m - hypot(point.x - edit->from.x, point.z - edit->from.z)) / (outer_m - inner_m), 0), 1);
  return edit->strength * t * t * (3 - 2 * t) *
         (edit->regrow_s > 0 ? fmax(1 - (seconds - entry->seconds) / edit->regrow_s, 0) : 1);
}

static void assert_point_matches_model(const ModelEdit *log, int count, SwardPoint point, double seconds) {
  double weights[EDIT_COUNT], tint_weight = 0, tint_red = 0;
  bool has_regrowing_tint = false, is_tint_exact = true;
  for (int i = 0; i < count; i++) {
    weights[i] = get_model_weight(&log[i], point, seconds);
    for (int older = 0; older < i && log[i].edit.kind == SWARD_EDIT_RESTORE; older++)
      weights[older] *= log[older].edit.kind == SWARD_EDIT_RESTORE ? 1 : 1 - weights[i];
  }
  for (int i = 0; i < count; i++) {
    const SwardEdit *edit = &log[i].edit;
    const double weight = get_model_weight(&log[i], point, seconds), is_tint = edit->kind == SWARD_EDIT_TINT;
    if (edit->kind < SWARD_EDIT_TINT) continue;
    tint_weight += (is_tint - tint_weight) * weight;
    tint_red += (is_tint * sqrtf(edit->colour[0]) - tint_red) * weight;
    /* A partial, permanent restore scales overlapping tints separately for as long as one of them is regrowing. */
    has_regrowing_tint |= edit->regrow_s > 0 && weight > 0;
    if (!is_tint && edit->regrow_s == 0 && weight > 0 && weight < 1) is_tint_exact &= !has_regrowing_tint;
  }
  double removed = 0, planted = 0, height_m = 0;
  for (int plant = 0; plant < PLANT_COUNT; plant++) {
    SwardEditKind state = SWARD_EDIT_RESTORE;
    double plant_height_m = 0.5;
    for (int i = 0; i < count; i++) {
      const SwardEditKind kind = log[i].edit.kind;
      if (weights[i] <= (plant + 0.5) / PLANT_COUNT) continue;
      if (kind == SWARD_EDIT_CUT) plant_height_m = fmin(plant_height_m, log[i].edit.height_m);
      if (kind == SWARD_EDIT_REMOVE || kind == SWARD_EDIT_PLANT) state = kind;
    }
    removed += (state == SWARD_EDIT_REMOVE) / (double)PLANT_COUNT;
    planted += (state == SWARD_EDIT_PLANT) / (double)PLANT_COUNT;
    height_m += plant_height_m / PLANT_COUNT;
  }
  const SwardGrassAt grass = query_grass(point.x, point.z);
  const SwEditSample sample = sw_sample_edits_at(&field->edits, point);
  assert_between(grass.density / 100 - (1 - removed), -0.012, 0.012);
  if (removed < 0.98) assert_between(grass.height_m - height_m, -0.005, 0.005);
  assert_between(sample.values.planted * (1 - sample.values.removed) - planted, -0.012, 0.012);
  const double tolerance = is_tint_exact ? 0.012 : 0.3;
  assert_between(sample.tint[3] - tint_weight, -tolerance, tolerance);
  assert_between(sample.tint[0] - tint_red, -tolerance, tolerance);
}

TEST(test_random_sequences_with_saves_match_the_model) {
  double seconds = 0;
  for (uint64_t seed = 1; seed <= 30; seed++) {
    Random random = {seed};
    ModelEdit log[EDIT_COUNT];
    assert_ok(sward_clear_edits(field));
    for (int i = 0; i <= EDIT_COUNT; i++) {
      if (i < EDIT_COUNT) {
        const SwardPoint centre = {random_between(&random, -1, 1), 0, random_between(&random, -1, 1)};
        SwardEdit edit = make_circle((SwardEditKind)random_between(&random, 0, 5), centre, 0, 0);
        edit.radius_m = (float)random_between(&random, 0.3, i % 7 ? 2 : 6);
        edit.softness = sw_saturate((float)random_between(&random, -1, 1));
        edit.strength = sw_saturate((float)random_between(&random, 0, 1.5));
        edit.height_m = 0.1f * floorf((float)random_between(&random, 0, 4));
        edit.colour[0] = (float)random_between(&random, 0, 1);
        edit.regrow_s = 10 * floorf(sw_max((float)random_between(&random, -1, 4), 0));
        /* Tints and restores with equal regrow times continue each other, which has its own test. */
        if (edit.kind >= SWARD_EDIT_TINT && edit.regrow_s > 0) edit.regrow_s += 0.01f * (float)i;
        log[i] = (ModelEdit){edit, seconds};
        apply_edit(edit);
      }
      set_time(seconds += i == EDIT_COUNT ? 40 : fmax(random_between(&random, -2, 3), 0) + 0.01 * (i % 2));
      if (random_between(&random, 0, 1) < 0.2) save_and_load_edits();
      for (int j = 0; j < 6; j++) {
        const SwardPoint point = {floor(random_between(&random, -16, 16)) / 8, 0,
                                  floor(random_between(&random, -16, 16)) / 8};
        assert_point_matches_model(log, i < EDIT_COUNT ? i + 1 : i, point, seconds);
      }
    }
  }
}

TEST(test_repeated_temporary_tint_fades_linearly_from_its_last_stroke) {
  for (int i = 0; i <= 100; i++) {
    set_time(i * 0.05);
    apply_edit(make_circle(SWARD_EDIT_TINT, ORIGIN, 1, 10));
  }
  set_time(10);
  assert_between(sw_sample_edits_at(&field->edits, ORIGIN).tint[3], 0.499, 0.501);
}

TEST(test_weak_restores_converge_and_free_the_edits) {
  const size_t initial_bytes = live_bytes;
  apply_edit(make_circle(SWARD_EDIT_REMOVE, ORIGIN, 0.5f, 0));
  SwardEdit restore = make_circle(SWARD_EDIT_RESTORE, ORIGIN, 1, 0);
  restore.strength = 0.02f;
  for (int i = 0; i < 400; i++) apply_edit(restore);
  assert_between(query_grass(0, 0).density, 99.999, 100.001);
  assert_between((double)(live_bytes - initial_bytes), 0, 4096);
}

TEST(test_moving_the_clock_back_and_forth_regrows_nothing_extra) {
  const double back_times_s[] = {900, 0};
  for (size_t i = 0; i < SW_COUNT(back_times_s); i++) {
    set_time(900);
    apply_edit(make_circle(SWARD_EDIT_REMOVE, ORIGIN, 1, 600));
    for (int repeat = 0; repeat < 10; repeat++) {
      set_time(1000);
      assert_between(query_grass(0, 0).density, 16.6, 16.7);
      set_time(back_times_s[i]);
      assert_between(query_grass(0, 0).density, 16.6, 16.7);
    }
  }
}

TEST(test_regrowth_continues_after_a_restart_and_new_edits_regrow_after_a_rewind) {
  set_time(1000);
  apply_edit(make_circle(SWARD_EDIT_REMOVE, ORIGIN, 1, 100));
  for (int tick = 0; tick <= 100; tick++) set_time(tick * 0.5);
  assert_between(query_grass(0, 0).density, 49.9, 50.1);
  set_time(30);
  apply_edit(make_circle(SWARD_EDIT_REMOVE, (SwardPoint){9, 0, 0}, 1, 10));
  set_time(35);
  assert_between(query_grass(9, 0).density, 49.9, 50.1);
}

TEST(test_memory_follows_the_live_tracks) {
  const size_t initial_bytes = live_bytes;
  size_t early_bytes = 0;
  for (int tick = 1; tick <= 60 * 20; tick++) {
    set_time(tick / 20.0);
    for (int vehicle = 0; vehicle < 8; vehicle++) {
      SwardEdit track = make_circle(SWARD_EDIT_CUT, (SwardPoint){tick * 0.75, 0, vehicle * 20.3}, 1, 10);
      track.to.x += 0.75;
      apply_edit(track);
    }
    if (tick == 15 * 20) early_bytes = live_bytes - initial_bytes;
  }
  assert_between((double)early_bytes, 1e5, 4e6);
  assert_between((double)(live_bytes - initial_bytes) / (double)early_bytes, 0.9, 1.1);
  for (int tick = 0; tick < 15; tick++) set_time(60 + tick);
  assert_between((double)(live_bytes - initial_bytes), 0, 4096);
}

TEST(test_repeated_edits_of_one_spot_hold_bounded_memory) {
  const size_t initial_bytes = live_bytes;
  for (int tick = 0; tick < 2000; tick++) {
    set_time(tick / 60.0);
    SwardEdit edit =
        make_circle((SwardEditKind)(tick % 4), (SwardPoint){1 + 0.2 * sin(tick), 0, 1}, 0.5f, tick % 8 < 4 ? 0 : 600);
    edit.softness = edit.strength = 0.5f;
    edit.colour[0] = (float)(tick % 13) / 13;
    apply_edit(edit);
  }
  assert_between((double)(live_bytes - initial_bytes), 0, 1.5e5);
}

TEST(test_plantings_count_only_where_they_are_and_while_they_last) {
  apply_edit(make_circle(SWARD_EDIT_PLANT, (SwardPoint){4000, 0, 4000}, 0.5f, 10));
  apply_edit(make_circle(SWARD_EDIT_PLANT, (SwardPoint){-4000, 0, -4000}, 0.5f, 0));
  apply_edit(make_circle(SWARD_EDIT_CUT, ORIGIN, 5, 0));
  save_and_load_edits();
  for (int size_m = 1; size_m < 3000; size_m *= 3) {
    assert_false(sw_may_have_planting(&field->edits, (SwardRect){-size_m, -size_m, size_m, size_m}));
    assert_true(sw_may_have_planting(&field->edits, (SwardRect){4000, 4000 - size_m, 4000 + size_m, 4000}));
  }
  set_time(11);
  assert_false(sw_may_have_planting(&field->edits, (SwardRect){3999, 3999, 4001, 4001}));
  assert_true(sw_may_have_planting(&field->edits, (SwardRect){-4001, -4001, -3999, -3999}));
  apply_edit(make_circle(SWARD_EDIT_RESTORE, (SwardPoint){-4000, 0, -4000}, 1, 0));
  assert_false(sw_may_have_planting(&field->edits, (SwardRect){-1e9, -1e9, 1e9, 1e9}));
}

TEST(test_large_cut_is_compact_and_reports_its_volume) {
  const size_t initial_bytes = live_bytes;
  const SwardEdit edit = make_circle(SWARD_EDIT_CUT, ORIGIN, 100, 60);
  float cut_m3 = 0;
  assert_ok(sward_edit(field, &edit, &cut_m3));
  assert_between(cut_m3 / (SW_PI * 1e4 * 0.4), 0.995, 1.005);
  assert_between((double)(live_bytes - initial_bytes), 0, 2e6);
}

TEST(test_shapes_serve_as_brushes) {
  const SwardEdit edit = make_circle(SWARD_EDIT_REMOVE, ORIGIN, 1, 10);
  const SwardPoint corner[] = {{20, 0, 0}, {30, 0, 0}, {30, 0, 2}, {22, 0, 2}, {22, 0, 10}, {20, 0, 10}};
  const float triangle[] = {40, 0, 0, 48, 0, 0, 40, 3, 8};
  const struct {
    SwardGroundShape shape;
    double area_m2, inside[2], outside[2];
  } cases[] = {
      {{SWARD_SHAPE_BOX, .half_x_m = 1, .half_z_m = 6, .yaw_rad = (float)SW_PI / 2}, 24, {5.875, 0.875}, {0, 1.125}},
      {{SWARD_SHAPE_POLYGON, .points = corner, .point_count = 6}, 36, {21.875, 9}, {22.125, 2.125}},
      {{SWARD_SHAPE_MESH, .mesh = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, triangle, nullptr, 3}},
       32,
       {43, 4.75},
       {44, 4.25}}};
  for (size_t i = 0; i < SW_COUNT(cases); i++) {
    float cut_m3 = 0;
    assert_ok(sward_edit_shape(field, &edit, &cases[i].shape, &cut_m3));
    assert_between(cut_m3 / (0.5 * cases[i].area_m2), 0.99, 1.01);
    assert_between(query_grass(cases[i].inside[0], cases[i].inside[1]).density, 0, 0);
    assert_between(query_grass(cases[i].outside[0], cases[i].outside[1]).density, 99.99, 100.01);
  }
  const SwardGroundShape vast = {SWARD_SHAPE_BOX, .half_x_m = 1e5f, .half_z_m = 1e5f};
  const SwardEdit restore = make_circle(SWARD_EDIT_RESTORE, ORIGIN, 1, 0);
  assert_int_equal(sward_edit_shape(field, &restore, &vast, nullptr), SWARD_ERROR_LIMIT);
  assert_int_equal(sward_edit_shape(field, &edit, nullptr, nullptr), SWARD_ERROR_NULL);
  assert_between(query_grass(0, 0).density, 0, 0);
}

static size_t read_fixture(const char *path, void *buffer, size_t capacity) {
  FILE *file = fopen(path, "rb");
  assert_non_null(file);
  if (!file) return 0;
  const size_t size = fread(buffer, 1, capacity, file);
  assert_int_equal(fclose(file), 0);
  return size;
}

TEST(test_version_1_gives_the_grass_that_its_release_gave) {
  static uint8_t bytes[1 << 16];
  static float expected[2][400][2];
  assert_ok(sward_load_edits(field, bytes, read_fixture(FIXTURES "/edits-version-1.bin", bytes, sizeof bytes)));
  assert_int_equal(read_fixture(FIXTURES "/edits-version-1-queries.bin", expected, sizeof expected), sizeof expected);
  for (int step = 0; step < 2; step++) {
    set_time(20 * step);
    int edited_count = 0;
    for (int i = 0; i < 400; i++) {
      const int row = i / 20;
      const SwardGrassAt grass = query_grass(i % 20 * 0.25 - 2.5, row * 0.25 - 2.5);
      assert_between(grass.density - expected[step][i][0], -0.02, 0.02);
      assert_between(grass.height_m - expected[step][i][1], -2e-4, 2e-4);
      edited_count += grass.density < 99 || grass.height_m < 0.49f;
    }
    assert_between(edited_count, 50, 400);
    const SwEditSample sample = sw_sample_edits_at(&field->edits, (SwardPoint){9, 0, 9});
    for (int i = 0; i < 4; i++) assert_between(sample.tint[i] - ((float[]){0.8f, 0.4f, 0, 0.8f})[i], -0.004, 0.004);
    save_and_load_edits();
  }
}

TEST(test_channel_of_a_later_release_is_kept_and_has_no_effect) {
  enum { CHANNEL_OFFSET = 28 };
  apply_edit(make_circle(SWARD_EDIT_REMOVE, (SwardPoint){1, 0, 1}, 0.5f, 0));
  const SavedEdits saved = save_edits(field);
  saved.bytes[CHANNEL_OFFSET] = 200;
  recompute_crc(saved);
  assert_ok(sward_load_edits(field, saved.bytes, saved.size));
  assert_between(query_grass(1, 1).density, 99.99, 100.01);
  const SavedEdits resaved = save_edits(field);
  assert_int_equal(resaved.size, saved.size);
  assert_memory_equal(resaved.bytes, saved.bytes, saved.size);
  free(saved.bytes);
  free(resaved.bytes);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      EDIT_TEST(test_only_the_permanent_edit_remains_in_either_order),
      EDIT_TEST(test_random_sequences_with_saves_match_the_model),
      EDIT_TEST(test_repeated_temporary_tint_fades_linearly_from_its_last_stroke),
      EDIT_TEST(test_weak_restores_converge_and_free_the_edits),
      EDIT_TEST(test_moving_the_clock_back_and_forth_regrows_nothing_extra),
      EDIT_TEST(test_regrowth_continues_after_a_restart_and_new_edits_regrow_after_a_rewind),
      EDIT_TEST(test_memory_follows_the_live_tracks),
      EDIT_TEST(test_repeated_edits_of_one_spot_hold_bounded_memory),
      EDIT_TEST(test_plantings_count_only_where_they_are_and_while_they_last),
      EDIT_TEST(test_large_cut_is_compact_and_reports_its_volume),
      EDIT_TEST(test_shapes_serve_as_brushes),
      EDIT_TEST(test_version_1_gives_the_grass_that_its_release_gave),
      EDIT_TEST(test_channel_of_a_later_release_is_kept_and_has_no_effect),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
