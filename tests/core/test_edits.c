/* Edits without a GPU: how they combine, what they cost, and their serialised form. */
#include "support/assertions.h"
#include "support/counting_allocator.h"
#include "support/null_backend.h"
#include "support/random_input.h"
#include "support/saved_edits.h"
#include "support/uniform_look.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIELD_TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

static const double PI = 3.14159265358979323846;

static AllocationCounter counter;
static NullBackend backend;
static SwardField *field;
static double seconds;

/* Updates the field `elapsed_s` later, and returns the number of commands. */
static uint32_t advance_time(double elapsed_s) {
  const SwardFrame frame = make_frame_at(0, 0, seconds += elapsed_s);
  SwardCommandList plan;
  assert_ok(sward_record_update(field, &frame, &plan));
  return plan.count;
}

static bool sample_masked_strip(void *user, const SwardPatch *patch) {
  (void)user;
  for (uint32_t i = 0; i < patch->size * patch->size; i++) {
    const uint32_t row = i / patch->size;
    patch->mask[i] = patch->z_m + row * patch->step_z_m > -0.6 || patch->z_m + row * patch->step_z_m < -4;
  }
  return true;
}

/* Creates a field of uniform grass, 0.5 m tall, with 100 plants per square metre. */
static int setup(void **) {
  counter = (AllocationCounter){.remaining_count = INT_MAX};
  backend = null_backend_create(COUNTING_ALLOCATOR(&counter));
  field = backend.field;
  set_uniform_look(field);
  advance_time(0);
  return 0;
}

static int teardown(void **) {
  sward_destroy(field);
  return counter.live_count;
}

static SwardEdit make_circle_edit(SwardEditKind kind, double x_m, double z_m, float radius_m) {
  SwardEdit edit = sward_edit_default(kind);
  edit.from = edit.to = (SwardPoint){x_m, 0, z_m};
  edit.radius_m = radius_m;
  edit.softness = 0;
  edit.height_m = 0.1f;
  return edit;
}

/* Returns the volume of grass removed. */
static float apply_edit(SwardEdit edit) {
  float cut_m3 = NAN;
  assert_ok(sward_edit(field, &edit, &cut_m3));
  return cut_m3;
}

static SwardGrassAt query_grass(double x_m, double z_m) {
  SwardGrassAt grass;
  assert_ok(sward_grass_at(field, x_m, z_m, &grass));
  return grass;
}

static void assert_saved_edits_equal(SavedEdits expected) {
  const SavedEdits actual = save_edits(field);
  assert_int_equal(actual.size, expected.size);
  assert_memory_equal(actual.bytes, expected.bytes, expected.size);
  free(actual.bytes);
}

TEST(test_cut_reports_its_volume_and_never_lengthens_grass) {
  SwardEdit edit = make_circle_edit(SWARD_EDIT_CUT, -3, 7, 2);
  assert_between(apply_edit(edit) / (4 * PI * 0.4), 0.98, 1.02);
  assert_between(apply_edit(edit), 0, 0);
  edit.height_m = 0.3f;
  assert_between(apply_edit(edit), 0, 0.05);
  assert_between(query_grass(-3, 7).height_m, 0.098, 0.102);

  edit = make_circle_edit(SWARD_EDIT_REMOVE, 10, 0, 1);
  edit.to.z = 30;
  assert_between(apply_edit(edit) / ((PI + 60) * 0.5), 0.98, 1.02);
  assert_between(apply_edit(make_circle_edit(SWARD_EDIT_CUT, 10, 5, 0.5f)), 0, 0);
  assert_between(apply_edit(make_circle_edit(SWARD_EDIT_TINT, 50, 5, 2)), 0, 0);
  edit = make_circle_edit(SWARD_EDIT_CUT, 50, 5, 2);
  edit.height_m = 0.6f;
  assert_between(apply_edit(edit), 0, 0);
}

TEST(test_strength_and_softness_scale_an_edit) {
  SwardEdit edit = make_circle_edit(SWARD_EDIT_REMOVE, 0, 0, 4);
  edit.strength = 0.8f;
  edit.softness = 0.5f;
  apply_edit(edit);
  const double expected[] = {20, 20, 20, 60, 100};
  for (int x_m = 0; x_m <= 4; x_m++) assert_between(query_grass(x_m, 0).density - expected[x_m], -1, 1);
}

TEST(test_regrowth_rate_is_unaffected_by_adjacent_edits_and_clock_resets) {
  SwardEdit edit = make_circle_edit(SWARD_EDIT_REMOVE, 0.5, 0.5, 0.2f);
  edit.regrow_s = 600;
  apply_edit(edit);
  for (int frame = 0; frame < 2400; frame++) {
    advance_time(1 / 240.0);
    apply_edit(make_circle_edit(SWARD_EDIT_REMOVE, 1.5, 1.5, 0.1f));
  }
  assert_between(query_grass(0.5, 0.5).density / (100 * 10 / 600.0), 0.99, 1.01);
  advance_time(-500);
  advance_time(50);
  assert_between(query_grass(0.5, 0.5).density, 9.9, 10.1);
}

TEST(test_memory_follows_the_edited_area_and_is_freed_after_regrowth) {
  apply_edit(make_circle_edit(SWARD_EDIT_CUT, 0, 0, 1));
  advance_time(0);
  const int initial_live_count = counter.live_count;
  for (int i = 0; i < 1000; i++) apply_edit(make_circle_edit(SWARD_EDIT_CUT, 0.1 * sin(i), 0.1 * cos(i), 0.8f));
  assert_int_equal(counter.live_count, initial_live_count);

  /* A mown tile of 4 square metres has four allocations: itself, its list, the cut and the lay. A stroke also covers
   * some tiles partly. */
  for (int length_m = 100; length_m <= 1000; length_m *= 10) {
    SwardEdit edit = make_circle_edit(SWARD_EDIT_CUT, 1e5, -1e6, 10);
    edit.to = (SwardPoint){1e5 + 0.6 * length_m, 0, -1e6 + 0.8 * length_m};
    edit.regrow_s = 5;
    assert_ok(sward_edit(field, &edit, nullptr));
    assert_between((counter.live_count - initial_live_count) * 4.0 / 4 / (20.0 * length_m + 100 * PI), 1, 1.25);
    for (int frame = 0; frame < 3000 && counter.live_count > initial_live_count; frame++) advance_time(1);
    assert_int_equal(counter.live_count, initial_live_count);
  }
}

TEST(test_ten_thousand_edits_add_no_work_to_a_steady_frame) {
  for (int frame = 0; frame < 100; frame++) advance_time(0.01);
  const uint32_t command_count = advance_time(0.01);
  Random random = {1};
  uint64_t gpu_bytes = 0;
  for (int i = 0; i < 10000; i++) {
    const double x_m = random_between(&random, -100, 100), z_m = random_between(&random, -100, 100);
    const SwardEdit edit = make_circle_edit((SwardEditKind)(i % 4), x_m, z_m, 0.2f);
    assert_ok(sward_edit(field, &edit, nullptr));
    if (i == 0 && advance_time(0.01)) gpu_bytes = sward_stats(field).gpu_bytes;
  }
  for (int frame = 0; frame < 100; frame++) advance_time(0.01);
  counter.remaining_count = 0;
  assert_int_equal(advance_time(0.01), command_count);
  assert_int_equal(counter.remaining_count, 0);
  assert_int_equal(sward_stats(field).gpu_bytes, gpu_bytes);
}

static void apply_random_edits(int count) {
  Random random = {5};
  for (int i = 0; i < count; i++) {
    SwardEdit edit = make_circle_edit((SwardEditKind)(i % 5), random_between(&random, -3, 3), 0, 0.6f);
    edit.to.z = random_between(&random, -3, 3);
    edit.softness = (float)random_between(&random, 0, 1);
    edit.colour[i % 3] = edit.softness;
    edit.regrow_s = (float)(i % 3 * 20);
    apply_edit(edit);
  }
}

TEST(test_loaded_edits_give_the_same_grass_and_resume_regrowth) {
  enum { POINT_COUNT = 40 * 40 };
  static SwardGrassAt grass[POINT_COUNT];
  apply_random_edits(20);
  advance_time(10);
  const SavedEdits saved = save_edits(field);
  for (int loaded = 0; loaded < 2; loaded++) {
    advance_time(5);
    uint32_t edited_count = 0;
    for (int i = 0; i < POINT_COUNT; i++) {
      const int row = i / 40;
      const SwardGrassAt actual = query_grass(i % 40 * 0.2 - 4, row * 0.2 - 4);
      if (!loaded) grass[i] = actual;
      assert_between(actual.density - grass[i].density, -0.01, 0.01);
      assert_between(actual.height_m - grass[i].height_m, -1e-4, 1e-4);
      edited_count += actual.density < 99 || actual.height_m < 0.49f;
    }
    assert_between(edited_count, 100, POINT_COUNT);
    apply_edit(make_circle_edit(SWARD_EDIT_REMOVE, 0, 0, 9));
    advance_time(1e6);
    assert_ok(sward_load_edits(field, saved.bytes, saved.size));
  }
  free(saved.bytes);
}

TEST(test_version_1_file_loads) {
  uint8_t bytes[256];
  FILE *file = fopen(EDITS_VERSION_1, "rb");
  if (!file) abort();
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  assert_int_equal(fclose(file), 0);
  SwardTerrain terrain = sward_terrain_default();
  terrain.sample = sample_masked_strip;
  terrain.maps = SWARD_MAP_MASK;
  assert_ok(sward_set_terrain(field, &terrain));
  assert_ok(sward_load_edits(field, bytes, size));
  advance_time(0);
  const struct {
    double x_m, z_m, density, height_m;
  } points[] = {{1, 0.5, 100, 0.126}, {1, 1.5, 100, 0.5}, {-1, 1, 0, 0},       {1, -1.5, 100, 0.5},
                {3, -1.5, 0, 0},      {3, 1, 100, 0.5},   {1e6, -1e6, 50, 0.5}};
  for (size_t i = 0; i < sizeof points / sizeof *points; i++) {
    assert_between(query_grass(points[i].x_m, points[i].z_m).density - points[i].density, -0.1, 0.1);
    assert_between(query_grass(points[i].x_m, points[i].z_m).height_m - points[i].height_m, -0.001, 0.001);
  }
  const SavedEdits migrated = save_edits(field);
  assert_ok(sward_load_edits(field, migrated.bytes, migrated.size));
  free(migrated.bytes);
  advance_time(2.5);
  assert_between(query_grass(1e6, -1e6).density, 74.9, 75.1);
}

/* Loads a copy of exactly `size` bytes, so that ASan detects a read past its end. */
static void assert_load_rejected(SavedEdits saved, size_t size, bool has_valid_crc) {
  const SavedEdits copy = {calloc(size ? size : 1, 1), size};
  assert_non_null(copy.bytes);
  memcpy(copy.bytes, saved.bytes, size < saved.size ? size : saved.size);
  if (has_valid_crc) recompute_crc(copy);
  assert_int_equal(sward_load_edits(field, copy.bytes, size), SWARD_ERROR_FORMAT);
  free(copy.bytes);
}

TEST(test_corrupt_or_truncated_buffer_is_rejected_and_changes_nothing) {
  apply_random_edits(2);
  const SavedEdits saved = save_edits(field);
  assert_between(saved.size, 500, 5000);
  apply_edit(make_circle_edit(SWARD_EDIT_TINT, 1, 1, 2));
  const SavedEdits expected = save_edits(field);
  const int live_count = counter.live_count;
  for (size_t size = 0; size < saved.size + 20; size++) {
    for (int has_valid_crc = 0; has_valid_crc < 2 && size != saved.size; has_valid_crc++)
      assert_load_rejected(saved, size, has_valid_crc);
  }
  for (size_t offset = 0; offset < saved.size; offset++) {
    saved.bytes[offset] ^= 1u << offset % 8;
    assert_load_rejected(saved, saved.size, offset < 12);
    saved.bytes[offset] ^= 1u << offset % 8;
  }
  saved.bytes[4] = SWARD_EDITS_VERSION + 1;
  assert_load_rejected(saved, saved.size, true);
  assert_contains(sward_error(field), "version 3");
  assert_int_equal(counter.live_count, live_count);
  assert_saved_edits_equal(expected);
  free(saved.bytes);
  free(expected.bytes);
}

TEST(test_failed_allocation_in_an_edit_or_load_changes_nothing) {
  const SwardEdit edit = make_circle_edit(SWARD_EDIT_REMOVE, 0, 0, 18);
  apply_edit(edit);
  const SavedEdits large = save_edits(field);
  for (int is_load = 0; is_load < 2; is_load++) {
    assert_int_equal(teardown(nullptr) + setup(nullptr), 0);
    const SavedEdits expected = save_edits(field);
    int remaining_count = 0;
    for (;; remaining_count += remaining_count < 40 ? 1 : 7) {
      counter.remaining_count = remaining_count;
      if (!(is_load ? sward_load_edits(field, large.bytes, large.size) : sward_edit(field, &edit, nullptr))) break;
      assert_contains(sward_error(field), "out of memory");
      assert_saved_edits_equal(expected);
      assert_ok(sward_clear_edits(field));
    }
    /* The edit is large enough to make the hash table grow. */
    assert_between(remaining_count, 3 * 260, 3 * 400);
    assert_between(query_grass(16, 0).density, 0, 0);
    free(expected.bytes);
  }
  free(large.bytes);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIELD_TEST(test_cut_reports_its_volume_and_never_lengthens_grass),
      FIELD_TEST(test_strength_and_softness_scale_an_edit),
      FIELD_TEST(test_regrowth_rate_is_unaffected_by_adjacent_edits_and_clock_resets),
      FIELD_TEST(test_memory_follows_the_edited_area_and_is_freed_after_regrowth),
      FIELD_TEST(test_ten_thousand_edits_add_no_work_to_a_steady_frame),
      FIELD_TEST(test_loaded_edits_give_the_same_grass_and_resume_regrowth),
      FIELD_TEST(test_version_1_file_loads),
      FIELD_TEST(test_corrupt_or_truncated_buffer_is_rejected_and_changes_nothing),
      FIELD_TEST(test_failed_allocation_in_an_edit_or_load_changes_nothing),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
