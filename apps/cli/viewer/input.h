/* Collects keyboard and mouse input once per frame. */
#ifndef SWARD_CLI_VIEWER_INPUT_H
#define SWARD_CLI_VIEWER_INPUT_H

#include "cli/viewer/player.h"

#include <GLFW/glfw3.h>

constexpr int INPUT_MAX_PRESSES = 32;

typedef struct KeyPress {
  int key; /* a GLFW_KEY_* code */
  bool has_shift;
} KeyPress;

typedef struct Input {
  GLFWwindow *window;
  KeyPress presses[INPUT_MAX_PRESSES]; /* of the last input_poll() */
  int press_count;
  double cursor_px[2], dragged_px[2];
} Input;

/* Installs the callbacks of `window`, which keeps a pointer to `input`. */
void input_attach(Input *input, GLFWwindow *window);

/* Processes the window's events, fills `presses`, and returns the movement controls. With `waits_for_event` it blocks
 * until there is an event. */
Controls input_poll(Input *input, bool waits_for_event);

#endif
