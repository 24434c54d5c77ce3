/* Sets and records OpenGL state, independently of the backend's own lists. */
#ifndef SWARD_TESTS_GL_HOST_STATE_H
#define SWARD_TESTS_GL_HOST_STATE_H

#include "gl/host.h"

typedef struct StateValue {
  GLenum name;
  GLuint index;
  GLint components[4];
} StateValue;

typedef struct StateSnapshot {
  StateValue values[400];
  size_t count;
} StateSnapshot;

StateSnapshot take_state_snapshot();

/* Fails the test, naming the state, unless the current state equals `expected`. */
void assert_state_equals(const StateSnapshot *expected);

/* Gives a non-default value to all the state that must not affect Sward, and binds an object to every binding. */
void set_unusual_state();

/* Resets the part of that state that affects clear_framebuffer() and read_picture(). */
void reset_pixel_state();

/* Compiles and links a program. `prefix` goes between the fragment shader's #version line and its source. */
GLuint create_program(const char *vertex_source, const char *prefix, const char *fragment_source);

#endif
