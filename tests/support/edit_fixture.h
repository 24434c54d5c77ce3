/* A field without a backend, with uniform grass that is 0.5 m tall and has 100 plants per square metre. */
#ifndef SWARD_TESTS_SUPPORT_EDIT_FIXTURE_H
#define SWARD_TESTS_SUPPORT_EDIT_FIXTURE_H

#include "support/assertions.h"
#include "support/saved_edits.h"
#include "support/uniform_look.h"

#include <math.h>
#include <stddef.h>

#define EDIT_TEST(name) cmocka_unit_test_setup_teardown(name, setup_edit_field, teardown_edit_field)

static SwardField *field;
static size_t live_bytes;

static inline void *allocate_measured(void *, size_t bytes) {
  max_align_t *block = malloc(sizeof *block + bytes);
  assert_non_null(block);
  *(size_t *)block = bytes;
  live_bytes += bytes;
  return block + 1;
}

static inline void release_measured(void *, void *memory) {
  max_align_t *block = (max_align_t *)memory - 1;
  live_bytes -= *(size_t *)block;
  free(block);
}

static inline void set_time(double seconds) { assert_ok(sward_update(field, &(SwardFrame){.seconds = seconds})); }

static inline int setup_edit_field(void **) {
  assert_ok(sward_create(&(SwardAllocator){allocate_measured, release_measured, nullptr}, 1, &field));
  set_uniform_look(field);
  set_time(0);
  return 0;
}

static inline int teardown_edit_field(void **) {
  sward_destroy(field);
  return live_bytes != 0;
}

/* Returns a circle with a hard edge, and a cut height of 0.1 m. */
static inline SwardEdit make_circle(SwardEditKind kind, SwardPoint centre, float radius_m, float regrow_s) {
  return (SwardEdit){centre, centre, kind, radius_m, .strength = 1, .height_m = 0.1f, .regrow_s = regrow_s};
}

static inline void apply_edit(SwardEdit edit) { assert_ok(sward_edit(field, &edit, nullptr)); }

static inline SwardGrassAt query_grass(double x_m, double z_m) {
  SwardGrassAt grass;
  assert_ok(sward_grass_at(field, x_m, z_m, &grass));
  return grass;
}

static inline void save_and_load_edits(void) {
  const SavedEdits saved = save_edits(field);
  assert_ok(sward_load_edits(field, saved.bytes, saved.size));
  free(saved.bytes);
}

#endif
