#include "gl/host.h"

#include "common/camera.h"

#include <EGL/eglext.h>

Host host;

static EGLDisplay display;

static void create_context() {
  const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  assert_true(eglBindAPI(host.is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, host.is_es ? es : desktop);
  assert_non_null(context);
  assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
  host.framebuffer = create_framebuffer(1, 0);
  glViewport(0, 0, IMAGE_WIDTH, IMAGE_HEIGHT);
}

/* Returns the context's error flag. */
static GLenum destroy_context() {
  const GLenum error = glGetError();
  EGLContext context = eglGetCurrentContext();
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display, context);
  return error;
}

void replace_context() {
  assert_int_equal(destroy_context(), GL_NO_ERROR);
  create_context();
}

void use_cards() {
  assert_ok(sward_set_preset(host.field, "tufts-lod"));
  host.frame.eye.height_px = 720;
}

void replace_view(SwardGlViewDesc desc) {
  sward_gl_view_destroy(host.view);
  host.view = nullptr;
  if (sward_gl_view_create(host.backend, &desc, &host.view)) fail_msg("%s", sward_error(host.field));
}

void replace_backend(SwardGlDesc desc) {
  sward_gl_destroy(host.backend);
  host.backend = nullptr;
  host.view = nullptr;
  desc.load = eglGetProcAddress;
  if (sward_gl_create(host.field, &desc, &host.backend)) fail_msg("%s", sward_error(host.field));
  replace_view((SwardGlViewDesc){});
}

int set_up_host([[maybe_unused]] void **state) {
  const CameraPose pose = {.position = {0, 1.5, 0}, .pitch_deg = -20, .fov_y_deg = 60};
  host =
      (Host){.is_es = host.is_es, .frame.eye = camera_create_perspective(&pose, IMAGE_WIDTH, IMAGE_HEIGHT, 0.1f, 200)};
  /* The LOD of a larger viewport, so that plants fill the picture. */
  host.frame.eye.height_px = 360;
  create_context();
  assert_ok(sward_create(nullptr, 1, &host.field));
  assert_ok(sward_set_quality(host.field, SWARD_QUALITY_LOW));
  replace_backend((SwardGlDesc){});
  return 0;
}

int tear_down_host([[maybe_unused]] void **state) {
  sward_gl_destroy(host.backend);
  sward_destroy(host.field);
  assert_int_equal(destroy_context(), GL_NO_ERROR);
  return 0;
}

int run_on_both_apis(const struct CMUnitTest *tests, size_t count) {
  /* The display is never terminated, because LeakSanitizer reports the memory of an unloaded driver. */
  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  if (!eglInitialize(display, nullptr, nullptr)) fail_msg("eglInitialize failed with 0x%x", (unsigned)eglGetError());
  host.is_es = false;
  const int failure_count = _cmocka_run_group_tests("OpenGL", tests, count, nullptr, nullptr);
  host.is_es = true;
  return failure_count + _cmocka_run_group_tests("OpenGL ES", tests, count, nullptr, nullptr);
}

static void attach_renderbuffer(GLenum attachment, GLenum format, int sample_count) {
  GLuint renderbuffer;
  glGenRenderbuffers(1, &renderbuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, sample_count, format, IMAGE_WIDTH, IMAGE_HEIGHT);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

GLuint create_framebuffer(int colour_count, int sample_count) {
  static const GLenum ATTACHMENTS[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2};
  GLuint framebuffer;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  for (int i = 0; i < colour_count; i++) attach_renderbuffer(GL_COLOR_ATTACHMENT0 + (GLenum)i, GL_RGBA8, sample_count);
  attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, sample_count);
  glDrawBuffers(colour_count, ATTACHMENTS);
  assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
  return framebuffer;
}

void clear_framebuffer(float alpha) {
  glClearColor(0, 0, 1, alpha);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

Picture read_picture(int attachment) {
  Picture picture;
  const GLuint resolved = create_framebuffer(1, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, host.framebuffer);
  glReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)attachment);
  glBlitFramebuffer(0, 0, IMAGE_WIDTH, IMAGE_HEIGHT, 0, 0, IMAGE_WIDTH, IMAGE_HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
  glReadPixels(0, 0, IMAGE_WIDTH, IMAGE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels);
  glBindFramebuffer(GL_FRAMEBUFFER, host.framebuffer);
  assert_int_equal(glGetError(), GL_NO_ERROR);
  return picture;
}

void prepare_frame() {
  if (sward_gl_update(host.backend, &host.frame) || sward_gl_prepare(host.view, &host.frame.eye))
    fail_msg("%s", sward_error(host.field));
}

Picture render_frame() {
  clear_framebuffer(1);
  prepare_frame();
  if (sward_gl_draw(host.view)) fail_msg("%s", sward_error(host.field));
  return read_picture(0);
}

double measure_coverage(const Picture *picture) {
  int count = 0;
  for (int y = 0; y < IMAGE_HEIGHT; y++) {
    for (int x = 0; x < IMAGE_WIDTH; x++) count += memcmp(picture->pixels[y][x], (uint8_t[]){0, 0, 255}, 3) != 0;
  }
  return (double)count / (IMAGE_WIDTH * IMAGE_HEIGHT);
}

double measure_mean(const Picture *picture, int channel) {
  int sum = 0;
  for (int y = 0; y < IMAGE_HEIGHT; y++) {
    for (int x = 0; x < IMAGE_WIDTH; x++) sum += picture->pixels[y][x][channel];
  }
  return (double)sum / (IMAGE_WIDTH * IMAGE_HEIGHT);
}

double measure_difference(const Picture *first, const Picture *second) {
  int count = 0;
  for (int y = 0; y < IMAGE_HEIGHT; y++) {
    for (int x = 0; x < IMAGE_WIDTH; x++) count += memcmp(first->pixels[y][x], second->pixels[y][x], 4) != 0;
  }
  return (double)count / (IMAGE_WIDTH * IMAGE_HEIGHT);
}
