#include "support/cli/xvfb.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int POLL_INTERVAL_US = 20000;
constexpr int MAX_ATTEMPT_COUNT = 3000;

static Display *display;
static Window window;
static pid_t server_pid, viewer_pid;
static char title[2048];

int xvfb_setup(void **state) {
  int pipe_descriptors[2];
  if (enter_temporary_directory(state) != 0 || pipe(pipe_descriptors) != 0) return -1;
  /* With -displayfd, Xvfb selects a free display and writes its number to the pipe when it is ready. */
  char descriptor[16], name[16] = ":";
  (void)snprintf(descriptor, sizeof descriptor, "%d", pipe_descriptors[1]);
  server_pid = spawn_process(
      "Xvfb", (const char *[]){"-displayfd", descriptor, "-nolisten", "tcp", "-screen", "0", "400x300x24", nullptr},
      "/dev/null", "xvfb.log");
  (void)close(pipe_descriptors[1]);
  FILE *server_output = fdopen(pipe_descriptors[0], "r");
  if (!server_output) return -1;
  if (!fgets(name + 1, sizeof name - 1, server_output)) fail_msg("Xvfb did not start");
  (void)fclose(server_output);
  name[strcspn(name, "\n")] = '\0';
  (void)setenv("DISPLAY", name, 1);
  (void)unsetenv("WAYLAND_DISPLAY");
  (void)unsetenv("XDG_RUNTIME_DIR");
  display = XOpenDisplay(name);
  return display ? 0 : -1;
}

static void terminate_process(pid_t *child) {
  if (*child > 0 && kill(*child, SIGTERM) == 0) (void)waitpid(*child, nullptr, 0);
  *child = 0;
}

int xvfb_teardown(void **state) {
  terminate_process(&viewer_pid);
  if (display) XCloseDisplay(display);
  terminate_process(&server_pid);
  return remove_temporary_directory(state);
}

void xvfb_set_dpi(int dpi) {
  char resources[32];
  const int length = snprintf(resources, sizeof resources, "Xft.dpi:\t%d\n", dpi);
  XChangeProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, 8, PropModeReplace,
                  (const unsigned char *)resources, length);
  XSync(display, False);
}

void sleep_before_retry(int attempt_index, const char *condition_text) {
  siginfo_t exit_info = {0};
  if (waitid(P_PID, (id_t)viewer_pid, &exit_info, WEXITED | WNOHANG | WNOWAIT) == 0 && exit_info.si_pid) {
    viewer_pid = 0;
    fail_msg("the viewer exited before %s: %s", condition_text, wait_for_process(exit_info.si_pid)->stderr_text);
  }
  if (attempt_index == MAX_ATTEMPT_COUNT)
    fail_msg("timeout while waiting for %s; the title is \"%s\"", condition_text, title);
  (void)usleep(POLL_INTERVAL_US);
}

static bool find_window(void) {
  Window root, parent, *children = nullptr;
  unsigned count = 0;
  XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
  bool is_found = false;
  for (unsigned i = 0; i < count && !is_found; i++) {
    window = children[i];
    is_found = title_contains(" triangles");
  }
  XFree(children);
  return is_found;
}

/* A graphics driver may destroy its helper windows while find_window() queries them, which raises BadWindow. */
static int ignore_error(Display *, XErrorEvent *) { return 0; }

static void focus_window(void) {
  XSetInputFocus(display, window, RevertToPointerRoot, CurrentTime);
  XSync(display, False);
}

void start_viewer(const char *const *arguments) {
  terminate_process(&viewer_pid);
  XSetErrorHandler(ignore_error);
  viewer_pid = start_sward(arguments);
  WAIT_UNTIL(find_window());
  focus_window();
}

const ProcessResult *quit_viewer(void) {
  RUN_XDOTOOL("key", "Escape");
  const ProcessResult *result = wait_for_process(viewer_pid);
  viewer_pid = 0;
  if (result->status != 0) fail_msg("the viewer exited with %d: %s", result->status, result->stderr_text);
  return result;
}

void run_xdotool(const char *const *arguments) {
  int status = -1;
  (void)waitpid(spawn_process("xdotool", arguments, "/dev/null", "xdotool.log"), &status, 0);
  assert_int_equal(status, 0);
}

void resize_window(unsigned width, unsigned height) {
  XResizeWindow(display, window, width, height);
  XSync(display, False);
}

void set_window_minimised(bool is_minimised) {
  const Atom name = XInternAtom(display, "WM_STATE", False);
  const long value[] = {is_minimised ? IconicState : NormalState, None};
  (is_minimised ? XUnmapWindow : XMapWindow)(display, window);
  XChangeProperty(display, window, name, name, 32, PropModeReplace, (const unsigned char *)value, 2);
  XSync(display, False);
  if (!is_minimised) focus_window();
}

bool title_contains(const char *text) {
  XTextProperty name = {0};
  if (!XGetWMName(display, window, &name)) return false;
  (void)snprintf(title, sizeof title, "%.*s", (int)name.nitems, (const char *)name.value);
  XFree(name.value);
  return strstr(title, text) != nullptr;
}

double get_title_number(const char *label) {
  if (!title_contains(label)) fail_msg("\"%s\" is not in the title \"%s\"", label, title);
  return strtod(strstr(title, label) + strlen(label), nullptr);
}

double measure_pixel_fraction(bool (*predicate)(int red, int green, int blue)) {
  XWindowAttributes attributes;
  assert_true(XGetWindowAttributes(display, window, &attributes));
  XImage *image =
      XGetImage(display, window, 0, 0, (unsigned)attributes.width, (unsigned)attributes.height, AllPlanes, ZPixmap);
  assert_non_null(image);
  double count = 0;
  for (int i = 0; i < attributes.width * attributes.height; i++) {
    const int pixel = (int)(XGetPixel(image, i % attributes.width, i / attributes.width) & 0xffffff);
    count += predicate(pixel >> 16, pixel >> 8 & 255, pixel & 255);
  }
  XDestroyImage(image);
  return count / (attributes.width * attributes.height);
}
