/* A small OpenGL host in a headless EGL context. Any OpenGL error fails the test that caused it. */
#ifndef SWARD_TESTS_GL_HOST_H
#define SWARD_TESTS_GL_HOST_H

#include "support/assertions.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <sward/gl.h>

constexpr int IMAGE_WIDTH = 96;
constexpr int IMAGE_HEIGHT = 64;

/* Row 0 is at the bottom. */
typedef struct Picture {
  uint8_t pixels[IMAGE_HEIGHT][IMAGE_WIDTH][4];
} Picture;

/* `field` has the default look at low quality. The framebuffer is bound, with its viewport. */
typedef struct Host {
  bool is_es;
  SwardField *field;
  SwardGl *backend;
  SwardGlView *view;
  SwardFrame frame;
  GLuint framebuffer;
} Host;

extern Host host;

int set_up_host(void **state);
int tear_down_host(void **state);

#define HOST_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_host, tear_down_host)

/* Runs `tests` on OpenGL and on OpenGL ES, and returns the number of failures. */
int run_on_both_apis(const struct CMUnitTest *tests, size_t count);

/* Destroys the context with all its objects, and makes a new one with a new framebuffer current. */
void replace_context();

/* Selects a look of tufts, with the LOD of a larger viewport so that they fill the picture. */
void use_cards();

/* Replaces the host's backend or view. */
void replace_backend(SwardGlDesc desc);
void replace_view(SwardGlViewDesc desc);

/* Creates and binds a framebuffer with `colour_count` RGBA8 attachments and a depth attachment. */
GLuint create_framebuffer(int colour_count, int sample_count);

/* Clears the bound framebuffer to blue with `alpha`, and to a depth of 1. */
void clear_framebuffer(float alpha);

/* Resolves and reads a colour attachment of the host's framebuffer. */
Picture read_picture(int attachment);

/* Updates, and prepares the host's view. */
void prepare_frame();

/* Clears, updates, prepares, draws and reads. */
Picture render_frame();

/* Returns the fraction of pixels that are not the clear colour. */
double measure_coverage(const Picture *picture);

/* Returns the mean of one channel, from 0 to 255. */
double measure_mean(const Picture *picture, int channel);

/* Returns the fraction of pixels in which any channel differs. */
double measure_difference(const Picture *first, const Picture *second);

#endif
