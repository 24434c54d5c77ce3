/* The direct draws of a backend without compute: their indices, and the bounds of their instance counts. */
#include "core/base/shader_types.h"
#include "support/assertions.h"
#include "support/null_backend.h"
#include "sward/play.h"

#include <stdlib.h>
#include <string.h>

static void *index_buffers[SWARD_MAX_RESOURCES];

static void copy_index_buffer(const SwardField *field, const SwardCommand *command) {
  if (command->op != SWARD_OP_WRITE_BUFFER) return;
  if (sward_get_resources(field)[command->resource].kind != SWARD_RESOURCE_INDICES) return;
  free(index_buffers[command->resource]);
  index_buffers[command->resource] = memcpy(malloc(command->bytes), command->data, command->bytes);
}

static NullBackend create_backend(const char *preset) {
  SwardField *field = nullptr;
  SwardLook *look = nullptr;
  assert_ok(sward_create(nullptr, 1, &field));
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_load_preset(look, preset));
  assert_ok(sward_set_look(field, look));
  sward_look_destroy(look);
  return null_backend_attach_as(field, false);
}

static SwardDrawList get_draws(const NullBackend *backend) {
  SwardDrawList list;
  assert_ok(sward_get_draws(backend->field, backend->view, &(SwardDrawOptions){SWARD_SHADING_BUILT_IN, 1}, &list));
  return list;
}

/* Returns the number of values between a draw's lowest and highest index. */
static uint32_t get_index_span(const SwardDraw *draw) {
  const void *indices = index_buffers[draw->index_buffer];
  uint32_t min = UINT32_MAX, max = 0;
  for (uint32_t i = draw->first_index; i < draw->first_index + draw->index_count; i++) {
    const uint32_t index = draw->index_bits == 16 ? ((const uint16_t *)indices)[i] : ((const uint32_t *)indices)[i];
    min = index < min ? index : min;
    max = index > max ? index : max;
  }
  return max - min + 1;
}

TEST(test_index_span_of_a_draw_is_at_most_its_index_count) {
  const char *const presets[] = {"meadow", "tufts", "cards", "wildflowers"};
  bool has_drawn_props = false;
  for (size_t i = 0; i < sizeof presets / sizeof *presets; i++) {
    NullBackend backend = create_backend(presets[i]);
    backend.observe_command = copy_index_buffer;
    const SwardFrame frame = make_frame_at(0, 0, 0);
    assert_ok(null_backend_run_frame(&backend, &frame));
    const SwardDrawList list = get_draws(&backend);
    for (const SwardDraw *draw = list.draws; draw < list.draws + list.count; draw++) {
      if (draw->is_empty) continue;
      assert_between(get_index_span(draw), 3, draw->index_count);
      has_drawn_props |= draw->index_bits == 32;
    }
    sward_destroy(backend.field);
  }
  assert_true(has_drawn_props);
}

/* Runs `frame`, and returns the number of indices that the colour view draws. */
static double count_drawn_indices(NullBackend *backend, SwardFrame frame) {
  assert_ok(null_backend_run_frame(backend, &frame));
  const SwardDrawList list = get_draws(backend);
  double count = 0;
  for (uint32_t i = 0; i < list.count; i++) count += (double)list.draws[i].index_count * list.draws[i].instance_count;
  return count;
}

/* Reports that the last frame generated one instance for each draw. */
static void complete_read(const NullBackend *backend) {
  SwardDrawRange ranges[SWARD_MAX_LAYERS * SWARD_LOD_COUNT] = {};
  for (uint32_t lod = 0; lod < SWARD_LOD_COUNT; lod++) ranges[lod].instance_count = 1;
  sward_complete_read(backend->field, backend->read_ticket, ranges, sizeof ranges);
}

TEST(test_read_back_tightens_the_draws_of_a_stationary_camera) {
  NullBackend backend = create_backend("blades");
  const double estimated_count = count_drawn_indices(&backend, make_frame_at(0, 0, 0));
  complete_read(&backend);
  assert_between(count_drawn_indices(&backend, make_frame_at(0, 0, 0.016)), 1, 0.02 * estimated_count);
  sward_destroy(backend.field);
}

/* After a read-back, `frame` must draw as much as it does on a field that never had one. */
static void assert_read_back_ignored(SwardFrame frame, void (*change_field)(SwardField *field)) {
  double counts[2];
  for (int has_read_back = 0; has_read_back < 2; has_read_back++) {
    NullBackend backend = create_backend("blades");
    count_drawn_indices(&backend, make_frame_at(0, 0, 0));
    if (has_read_back) complete_read(&backend);
    if (change_field) change_field(backend.field);
    counts[has_read_back] = count_drawn_indices(&backend, frame);
    sward_destroy(backend.field);
  }
  assert_true(counts[0] > 0);
  assert_true(counts[1] == counts[0]);
}

TEST(test_read_back_is_ignored_after_a_camera_cut) { assert_read_back_ignored(make_frame_at(5000, 0, 0.016), nullptr); }

TEST(test_read_back_is_ignored_when_it_is_stale) { assert_read_back_ignored(make_frame_at(0, 0, 1), nullptr); }

static void plant_disc(SwardField *field) {
  const SwardEdit edit = {.kind = SWARD_EDIT_PLANT, .radius_m = 5, .strength = 1};
  assert_ok(sward_edit(field, &edit, nullptr));
}

TEST(test_read_back_is_ignored_after_an_edit) { assert_read_back_ignored(make_frame_at(0, 0, 0.016), plant_disc); }

static int free_index_buffers(void **) {
  for (uint32_t i = 0; i < SWARD_MAX_RESOURCES; i++) free(index_buffers[i]);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_index_span_of_a_draw_is_at_most_its_index_count),
      cmocka_unit_test(test_read_back_tightens_the_draws_of_a_stationary_camera),
      cmocka_unit_test(test_read_back_is_ignored_after_a_camera_cut),
      cmocka_unit_test(test_read_back_is_ignored_when_it_is_stale),
      cmocka_unit_test(test_read_back_is_ignored_after_an_edit),
  };
  return cmocka_run_group_tests(tests, nullptr, free_index_buffers);
}
