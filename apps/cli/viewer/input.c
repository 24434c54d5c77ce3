#include "cli/viewer/input.h"

#include <ctype.h>

constexpr double DRAG_DEG_PER_PX = 0.15;

/* Command keys follow the keyboard layout, because the help names their letters. Movement keys are positional. */
static int translate_key(int key, int scancode) {
  if (key == GLFW_KEY_W || key == GLFW_KEY_A || key == GLFW_KEY_S || key == GLFW_KEY_D || key == GLFW_KEY_C) return key;
  const char *name = glfwGetKeyName(key, scancode);
  return name && name[0] >= 'a' && name[0] <= 'z' ? toupper(name[0]) : key;
}

static void handle_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
  Input *input = glfwGetWindowUserPointer(window);
  if (action != GLFW_PRESS || modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER)) return;
  if (input->press_count < INPUT_MAX_PRESSES)
    input->presses[input->press_count++] = (KeyPress){translate_key(key, scancode), modifiers & GLFW_MOD_SHIFT};
}

static void handle_cursor_move(GLFWwindow *window, double x, double y) {
  Input *input = glfwGetWindowUserPointer(window);
  if (glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS ||
      glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_RIGHT) == GLFW_PRESS) {
    input->dragged_px[0] += x - input->cursor_px[0];
    input->dragged_px[1] += y - input->cursor_px[1];
  }
  input->cursor_px[0] = x;
  input->cursor_px[1] = y;
}

void input_attach(Input *input, GLFWwindow *window) {
  *input = (Input){.window = window};
  glfwSetWindowUserPointer(window, input);
  (void)glfwSetKeyCallback(window, handle_key);
  (void)glfwSetCursorPosCallback(window, handle_cursor_move);
  glfwGetCursorPos(window, &input->cursor_px[0], &input->cursor_px[1]);
  /* Sticky keys register a press that is shorter than one frame. */
  glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
}

static bool is_key_down(const Input *input, int key) { return glfwGetKey(input->window, key) == GLFW_PRESS; }
static float read_axis(const Input *input, int positive_key, int negative_key) {
  return (float)(is_key_down(input, positive_key) - is_key_down(input, negative_key));
}

Controls input_poll(Input *input, bool waits_for_event) {
  input->press_count = 0;
  input->dragged_px[0] = input->dragged_px[1] = 0;
  (waits_for_event ? glfwWaitEvents : glfwPollEvents)();
  return (Controls){.forward = read_axis(input, GLFW_KEY_W, GLFW_KEY_S),
                    .right = read_axis(input, GLFW_KEY_D, GLFW_KEY_A),
                    .up = read_axis(input, GLFW_KEY_SPACE, GLFW_KEY_C),
                    .look_right = read_axis(input, GLFW_KEY_RIGHT, GLFW_KEY_LEFT),
                    .look_up = read_axis(input, GLFW_KEY_UP, GLFW_KEY_DOWN),
                    .dragged_right_deg = (float)(input->dragged_px[0] * DRAG_DEG_PER_PX),
                    .dragged_up_deg = (float)(-input->dragged_px[1] * DRAG_DEG_PER_PX),
                    .is_sprinting =
                        is_key_down(input, GLFW_KEY_LEFT_SHIFT) || is_key_down(input, GLFW_KEY_RIGHT_SHIFT)};
}
