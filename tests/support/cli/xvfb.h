/* Runs the viewer on a private Xvfb server, sends it input, and inspects its title and pixels. */
#ifndef SWARD_TESTS_SUPPORT_CLI_XVFB_H
#define SWARD_TESTS_SUPPORT_CLI_XVFB_H

#include "support/cli/process.h"

/* cmocka group setup and teardown. They also create and remove the temporary working directory. */
int xvfb_setup(void **state);
int xvfb_teardown(void **state);

/* Sets the Xft.dpi resource, from which GLFW computes the content scale of new windows. */
void xvfb_set_dpi(int dpi);

/* Starts `sward view`, and returns after it has drawn a frame. */
#define START_VIEWER(...)                                                                                              \
  start_viewer((const char *[]){"view", "--msaa=1", "--quality=low", "--json", __VA_ARGS__, nullptr})
void start_viewer(const char *const *arguments);

/* Presses Escape, and fails the test unless the viewer exits with 0. */
const ProcessResult *quit_viewer(void);

/* Runs xdotool, and fails the test unless it exits with 0. */
#define RUN_XDOTOOL(...) run_xdotool((const char *[]){__VA_ARGS__, nullptr})
void run_xdotool(const char *const *arguments);

/* Resizes the viewer's window to `width` x `height` pixels. */
void resize_window(unsigned width, unsigned height);

/* Minimises or restores the viewer's window, as a window manager would. */
void set_window_minimised(bool is_minimised);

/* Polls `condition`, and fails the test if the viewer exits or the timeout expires first. */
#define WAIT_UNTIL(condition)                                                                                          \
  for (int attempt_index = 0; !(condition); attempt_index++) sleep_before_retry(attempt_index, #condition)
void sleep_before_retry(int attempt_index, const char *condition_text);

/* Returns whether the window's current title contains `text`. */
bool title_contains(const char *text);

/* Returns the number that follows `label` in the window's title. */
double get_title_number(const char *label);

/* Returns the fraction of the window's pixels whose 8-bit colour satisfies `predicate`. */
double measure_pixel_fraction(bool (*predicate)(int red, int green, int blue));

#endif
