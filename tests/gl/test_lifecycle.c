/* The backend's errors, its disposal, and a lost context. */
#include "gl/host.h"
#include "support/counting_allocator.h"

#define assert_fails(call, expected_result, expected_text)                                                             \
  do {                                                                                                                 \
    assert_int_equal((call), (expected_result));                                                                       \
    assert_contains(sward_error(host.field), expected_text);                                                           \
  } while (0)

static const char SHADING[] = "out vec4 colour; void sward_shade(SwardFragment fragment) { colour = vec4(1.0); }";

static const GLubyte *get_old_version([[maybe_unused]] GLenum name) { return (const GLubyte *)"OpenGL ES 2.0"; }

static SwardGlFunction load_old_context(const char *name) {
  return strcmp(name, "glGetString") == 0 ? (SwardGlFunction)get_old_version : nullptr;
}

static SwardGlFunction load_without_fences(const char *name) {
  return strcmp(name, "glFenceSync") == 0 ? nullptr : eglGetProcAddress(name);
}

TEST(test_create_names_the_cause_of_failure) {
  SwardGl *backend = nullptr;
  const SwardGlDesc desc = {.load = eglGetProcAddress};
  assert_fails(sward_gl_create(host.field, &(SwardGlDesc){}, &backend), SWARD_ERROR_NULL, "desc.load");
  assert_fails(sward_gl_create(host.field, &(SwardGlDesc){.load = load_old_context}, &backend), SWARD_ERROR_GPU,
               "OpenGL ES 2.0");
  assert_fails(sward_gl_create(host.field, &(SwardGlDesc){.load = load_without_fences}, &backend), SWARD_ERROR_GPU,
               "glFenceSync");
  assert_fails(sward_gl_create(host.field, &desc, &backend), SWARD_ERROR_ORDER, "sward_gl_create");
  EGLDisplay display = eglGetCurrentDisplay();
  EGLContext context = eglGetCurrentContext();
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  const SwardResult result = sward_gl_create(host.field, &desc, &backend);
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
  assert_fails(result, SWARD_ERROR_ORDER, "no OpenGL context is current");
  assert_null(backend);
}

TEST(test_invalid_calls_are_rejected) {
  SwardGlView *view = nullptr;
  assert_fails(sward_gl_draw(host.view), SWARD_ERROR_ORDER, "sward_gl_draw: view is not prepared");
  assert_fails(sward_gl_prepare(host.view, &host.frame.eye), SWARD_ERROR_ORDER, "sward_gl_prepare");
  assert_fails(sward_gl_bind_turf(host.backend, (SwardGlTurfSlots){}), SWARD_ERROR_ORDER, "sward_gl_update");
  assert_fails(sward_gl_update(host.backend, &(SwardFrame){}), SWARD_ERROR_RANGE, "sward_gl_update");
  assert_fails(sward_gl_view_create(host.backend, &(SwardGlViewDesc){.depth_func = 3}, &view), SWARD_ERROR_RANGE,
               "desc.depth_func (0x3)");
  assert_fails(sward_gl_set_shadow_maps(host.backend, &(SwardGlShadowMaps){.array_texture = 1, .textures = {2}}),
               SWARD_ERROR_RANGE, "textures[0] (2)");
  assert_fails(sward_gl_set_shadow_maps(host.backend, &(SwardGlShadowMaps){.textures = {0, 2}}), SWARD_ERROR_RANGE,
               "textures[0] is 0");
  assert_fails(sward_gl_set_turf_slots(host.backend, 9999, (SwardGlTurfSlots){}), SWARD_ERROR_RANGE, "program (9999)");
  prepare_frame();
  assert_fails(sward_gl_bind_turf(host.backend, (SwardGlTurfSlots){.first_texture_unit = 9999}), SWARD_ERROR_RANGE,
               "first_texture_unit (9999)");
  assert_fails(sward_gl_readback(host.view, false, 9999), SWARD_ERROR_RANGE, "buffer (9999)");
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
  glBufferData(GL_COPY_WRITE_BUFFER, 16, nullptr, GL_STREAM_READ);
  assert_fails(sward_gl_readback(host.view, false, buffer), SWARD_ERROR_RANGE, "buffer has 16 bytes");
  assert_int_equal(sward_gl_draw(nullptr), SWARD_ERROR_NULL);
}

TEST(test_invalid_shading_reports_its_own_line_and_frees_the_view) {
  SwardGlView *view = nullptr;
  const SwardGlViewDesc desc = {.shading.glsl = "void sward_shade(SwardFragment fragment) {\n\n  misspelt = 1.0; }"};
  for (int i = 0; i <= SWARD_MAX_VIEWS; i++)
    assert_fails(sward_gl_view_create(host.backend, &desc, &view), SWARD_ERROR_GPU, "misspelt");
  assert_contains(sward_error(host.field), "desc.shading.glsl failed to compile: 0:3");
  assert_null(view);
}

static int count_objects() {
  int count = 0;
  for (GLuint name = 1; name < 1000; name++)
    count += glIsTexture(name) + glIsBuffer(name) + glIsFramebuffer(name) + glIsProgram(name) + glIsShader(name) +
             glIsSampler(name) + glIsVertexArray(name);
  return count;
}

TEST(test_destroy_deletes_every_object) {
  sward_gl_destroy(host.backend);
  host.backend = nullptr;
  const int expected_count = count_objects();
  replace_backend((SwardGlDesc){});
  replace_view((SwardGlViewDesc){.shading.glsl = SHADING});
  prepare_frame();
  assert_ok(sward_gl_draw(host.view));
  assert_true(count_objects() > expected_count + 10);
  sward_gl_destroy(host.backend);
  host.backend = nullptr;
  assert_int_equal(count_objects(), expected_count);
}

TEST(test_picture_is_the_same_after_a_lost_context) {
  const Picture expected = render_frame();
  replace_context();
  /* These have the names of the old context's objects. */
  for (GLuint i = 0, texture; i < 8; i++) {
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
  }
  const int expected_count = count_objects();
  sward_gl_abandon(host.backend);
  host.backend = nullptr;
  assert_int_equal(count_objects(), expected_count);
  replace_backend((SwardGlDesc){});
  const Picture actual = render_frame();
  assert_between(measure_coverage(&actual), 0.3, 0.9);
  assert_between(measure_difference(&actual, &expected), 0, 0);
}

TEST(test_allocation_failures_leak_nothing) {
  SwardResult result = SWARD_ERROR_MEMORY;
  for (int limit = 0; result; limit++) {
    AllocationCounter counter = {.remaining_count = 1000};
    SwardField *field = nullptr;
    SwardGl *backend = nullptr;
    SwardGlView *view = nullptr;
    assert_ok(sward_create(COUNTING_ALLOCATOR(&counter), 1, &field));
    counter.remaining_count = limit;
    result = sward_gl_create(field, &(SwardGlDesc){.load = eglGetProcAddress}, &backend);
    if (!result) result = sward_gl_view_create(backend, &(SwardGlViewDesc){.shading.glsl = SHADING}, &view);
    if (result) assert_int_equal(result, SWARD_ERROR_MEMORY);
    sward_gl_destroy(backend);
    sward_destroy(field);
    assert_int_equal(counter.live_count, 0);
  }
}

int main() {
  const struct CMUnitTest tests[] = {
      HOST_TEST(test_create_names_the_cause_of_failure),
      HOST_TEST(test_invalid_calls_are_rejected),
      HOST_TEST(test_invalid_shading_reports_its_own_line_and_frees_the_view),
      HOST_TEST(test_destroy_deletes_every_object),
      HOST_TEST(test_picture_is_the_same_after_a_lost_context),
      HOST_TEST(test_allocation_failures_leak_nothing),
  };
  return run_on_both_apis(tests, sizeof tests / sizeof *tests);
}
