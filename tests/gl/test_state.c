/* The backend is independent of the host's OpenGL state, and restores it. */
#include "gl/host_state.h"

/* Multisampled cards, so that alpha-to-coverage changes state too. */
static void use_multisampled_cards() {
  use_cards();
  host.framebuffer = create_framebuffer(1, 4);
  replace_view((SwardGlViewDesc){.sample_count = 4});
}

static GLuint create_readback_buffer(bool with_plants) {
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
  glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)sward_gl_readback_bytes(host.view, with_plants), nullptr,
               GL_STREAM_READ);
  return buffer;
}

static uint32_t read_plant_count() {
  assert_ok(sward_gl_readback(host.view, false, create_readback_buffer(false)));
  const size_t bytes = sward_gl_readback_bytes(host.view, false);
  SwardCounts counts;
  assert_ok(
      sward_read_counts(glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)bytes, GL_MAP_READ_BIT), bytes, &counts));
  glUnmapBuffer(GL_COPY_WRITE_BUFFER);
  return counts.plants;
}

TEST(test_every_call_restores_state) {
  use_multisampled_cards();
  set_unusual_state();
  glEnable(GL_SCISSOR_TEST);
  glScissor(1, 2, 3, 4);
  const StateSnapshot expected = take_state_snapshot();
  replace_backend((SwardGlDesc){});
  replace_view((SwardGlViewDesc){.sample_count = 4});
  assert_state_equals(&expected);
  /* The second update completes the first frame's reads. */
  for (int i = 0; i < 2; i++) {
    assert_ok(sward_gl_update(host.backend, &host.frame));
    assert_state_equals(&expected);
    assert_ok(sward_gl_prepare(host.view, &host.frame.eye));
    assert_state_equals(&expected);
    assert_ok(sward_gl_draw_depth(host.view));
    assert_state_equals(&expected);
    assert_ok(sward_gl_draw(host.view));
    assert_true(read_plant_count() > 0);
    assert_state_equals(&expected);
  }
  sward_gl_destroy(host.backend);
  host.backend = nullptr;
  assert_state_equals(&expected);
}

static void assert_picture_is_independent_of_state(SwardGlViewDesc view_desc) {
  const Picture expected = render_frame();
  const uint32_t expected_count = read_plant_count();
  assert_between(measure_coverage(&expected), 0.3, 0.9);

  clear_framebuffer(1);
  set_unusual_state();
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 1, 1);
  glEnable(GL_STENCIL_TEST);
  glStencilFunc(GL_NEVER, 0, 0);
  replace_backend((SwardGlDesc){});
  replace_view(view_desc);
  prepare_frame();
  glDisable(GL_SCISSOR_TEST);
  assert_ok(sward_gl_draw(host.view));
  assert_int_equal(read_plant_count(), expected_count);
  reset_pixel_state();
  const Picture actual = read_picture(0);
  assert_between(measure_difference(&actual, &expected), 0, 0);
}

TEST(test_blades_are_independent_of_state) { assert_picture_is_independent_of_state((SwardGlViewDesc){}); }

TEST(test_multisampled_cards_are_independent_of_state) {
  use_multisampled_cards();
  assert_picture_is_independent_of_state((SwardGlViewDesc){.sample_count = 4});
}

static int query_count;

static void count_integer_query(GLenum name, GLint *out_values) {
  query_count++;
  glGetIntegerv(name, out_values);
}

static GLboolean count_capability_query(GLenum name) {
  query_count++;
  return glIsEnabled(name);
}

static SwardGlFunction load_counting_function(const char *name) {
  if (strcmp(name, "glGetIntegerv") == 0) return (SwardGlFunction)count_integer_query;
  return strcmp(name, "glIsEnabled") == 0 ? (SwardGlFunction)count_capability_query : eglGetProcAddress(name);
}

TEST(test_skipping_queries_leaves_initial_state) {
  const Picture expected_picture = render_frame();
  glScissor(0, 0, 0, 0);
  const StateSnapshot expected = take_state_snapshot();
  sward_gl_destroy(host.backend);
  const SwardGlDesc desc = {.load = load_counting_function, .skips_state_queries = true};
  assert_ok(sward_gl_create(host.field, &desc, &host.backend));
  assert_ok(sward_gl_view_create(host.backend, &(SwardGlViewDesc){}, &host.view));
  query_count = 0;
  prepare_frame();
  glBindFramebuffer(GL_FRAMEBUFFER, host.framebuffer);
  glViewport(0, 0, IMAGE_WIDTH, IMAGE_HEIGHT);
  clear_framebuffer(1);
  assert_ok(sward_gl_draw(host.view));
  assert_int_equal(query_count, 0);
  assert_state_equals(&expected);
  const Picture actual = read_picture(0);
  assert_between(measure_difference(&actual, &expected_picture), 0, 0);
}

/* A change of quality or look recreates resources that the host still has bound, in the slots that the passes use. */
TEST(test_recreating_bound_turf_textures_is_no_error) {
  prepare_frame();
  const SwardGlTurfSlots slots = {SWARD_GL_FIRST_DRAW_TEXTURE_UNIT, SWARD_GL_FIRST_UNIFORM_BINDING};
  assert_ok(sward_gl_bind_turf(host.backend, slots));
  assert_ok(sward_set_quality(host.field, SWARD_QUALITY_HIGH));
  assert_ok(sward_set_preset(host.field, "moor"));
  const Picture picture = render_frame();
  assert_between(measure_coverage(&picture), 0.3, 0.9);
}

int main() {
  const struct CMUnitTest tests[] = {
      HOST_TEST(test_every_call_restores_state),
      HOST_TEST(test_blades_are_independent_of_state),
      HOST_TEST(test_multisampled_cards_are_independent_of_state),
      HOST_TEST(test_skipping_queries_leaves_initial_state),
      HOST_TEST(test_recreating_bound_turf_textures_is_no_error),
  };
  return run_on_both_apis(tests, sizeof tests / sizeof *tests);
}
