/* Sends X11 input to the viewer, and checks its window's title and pixels. */
#include "support/cli/xvfb.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sward/look.h>
#include <unistd.h>

#define SINGLE_COLOUR_LOOK(colour)                                                                                     \
  "{\"season\": {\"dry\": 0}, \"field\": {\"growth\": 1}, \"layers\": [{\"form\": \"blades\", \"width\": 0.1,"         \
  " \"density\": 200, \"reach\": 10, \"colour\": {\"root\": \"" colour "\", \"tip\": \"" colour                        \
  "\", \"pale\": \"" colour "\"}}]}"

static bool is_green(int red, int green, int blue) { return green > red + 10 && green > blue + 10; }
static bool is_violet(int red, int green, int blue) { return red > green + 15 && blue > green + 15; }
static bool is_snow(int red, int green, int blue) { return red > 130 && green > 130 && blue > 130; }
static bool is_overlay_text(int red, int green, int blue) { return red == 255 && green == 255 && blue == 255; }
static bool is_error_background(int red, int green, int blue) { return red > 100 && green == 0 && blue == 0; }

static double get_zero_height(int, int, int) { return 0; }

static void start_on_flat_terrain(const char *option) {
  write_raster("flat.tif", &(RasterFixture){.value = get_zero_height, .columns = 40, .rows = 40});
  write_text("look.json", SINGLE_COLOUR_LOOK("#30a020"));
  START_VIEWER("flat.tif", "--cell=1", "--at=0,0", "--heading=90", "--pitch=-50", "--look=look.json", "--size=96x64",
               option);
}

static void hide_overlay(void) {
  RUN_XDOTOOL("key", "h", "h");
  WAIT_UNTIL(measure_pixel_fraction(is_overlay_text) == 0);
}

#define HOLD_KEY_UNTIL(key, condition)                                                                                 \
  do {                                                                                                                 \
    RUN_XDOTOOL("keydown", key);                                                                                       \
    WAIT_UNTIL(condition);                                                                                             \
    RUN_XDOTOOL("keyup", key);                                                                                         \
  } while (0)

TEST(test_player_walks_flies_and_drives_to_the_terrain_edge) {
  start_on_flat_terrain("--mode=walk");
  HOLD_KEY_UNTIL("w", get_title_number("walk at ") > 0.5);
  assert_near(get_title_number("eye "), 1.7, 0.01);
  RUN_XDOTOOL("key", "2");
  HOLD_KEY_UNTIL("space", title_contains("fly at") && get_title_number("eye ") > 4);
  RUN_XDOTOOL("key", "3");
  WAIT_UNTIL(title_contains("drive at") && get_title_number("eye ") < 1.5);
  HOLD_KEY_UNTIL("shift+w", get_title_number("drive at ") == 20);
  RUN_XDOTOOL("mousemove", "50", "10", "mousedown", "1", "mousemove", "10", "10", "mouseup", "1");
  WAIT_UNTIL(get_title_number("heading ") == 84);
  HOLD_KEY_UNTIL("Right", get_title_number("heading ") > 90);
  const ProcessResult *result = quit_viewer();
  assert_near(get_json_number(result, "camera.at.0"), 20, 1e-6);
  assert_near(get_json_number(result, "camera.at.1"), 0, 1e-3);
}

TEST(test_keys_and_file_saves_change_the_look) {
  start_on_flat_terrain("--seed=1");
  WAIT_UNTIL(measure_pixel_fraction(is_overlay_text) > 0.02 && !title_contains("| 0 plants") &&
             get_title_number("heading 90 | ") > 0);
  hide_overlay();
  WAIT_UNTIL(measure_pixel_fraction(is_green) > 0.5);

  write_text("look.json", "{\"wind\": {\"strenght\": 1}}");
  WAIT_UNTIL(title_contains("wind.strength") && measure_pixel_fraction(is_error_background) > 0.05);
  assert_true(measure_pixel_fraction(is_green) > 0.1);
  write_text("look.tmp", SINGLE_COLOUR_LOOK("#c020e0"));
  assert_int_equal(rename("look.tmp", "look.json"), 0);
  WAIT_UNTIL(!title_contains("wind.strength") && measure_pixel_fraction(is_violet) > 0.3 &&
             measure_pixel_fraction(is_error_background) == 0);

  RUN_XDOTOOL("key", "shift+n");
  WAIT_UNTIL(title_contains("winter") && measure_pixel_fraction(is_snow) > 0.3);
  RUN_XDOTOOL("key", "n", "q");
  WAIT_UNTIL(title_contains("look.json, medium, default season") && measure_pixel_fraction(is_violet) > 0.3);
  RUN_XDOTOOL("key", "shift+q", "l");
  WAIT_UNTIL(title_contains(sward_preset_name(0)) && measure_pixel_fraction(is_violet) < 0.05);
  write_text("look.json", "{\"layers\": []}");
  WAIT_UNTIL(title_contains("look.json, low") && title_contains("| 0 plants"));
  assert_contains(quit_viewer()->stderr_text, "wind.strength");
}

/* Starts the viewer with a look whose trampled grass stays violet. Returns the initial fraction of violet pixels. */
static double start_with_violet_tracks(const char *mode) {
  write_raster("flat.tif", &(RasterFixture){.value = get_zero_height, .columns = 40, .rows = 40});
  write_text("look.json", SINGLE_COLOUR_LOOK("#60a060"));
  START_VIEWER("flat.tif", "--cell=1", "--at=0,0", "--heading=90", "--eye=1.4", "--pitch=-35", "--look=look.json",
               "--size=96x64", mode, "--set=trample.tint=4,0,4", "--set=trample.mark=3600");
  hide_overlay();
  return measure_pixel_fraction(is_violet);
}

TEST(test_walking_tramples_and_mows) {
  const double initial_fraction = start_with_violet_tracks("--mode=walk");
  HOLD_KEY_UNTIL("s", measure_pixel_fraction(is_violet) > initial_fraction + 0.05);
  RUN_XDOTOOL("key", "m");
  WAIT_UNTIL(title_contains("mown "));
  HOLD_KEY_UNTIL("a", get_title_number("mown ") > 1);
  RUN_XDOTOOL("key", "x");
  WAIT_UNTIL(!title_contains("mown "));
  quit_viewer();
}

TEST(test_driving_tramples) {
  const double initial_fraction = start_with_violet_tracks("--mode=drive");
  HOLD_KEY_UNTIL("s", measure_pixel_fraction(is_violet) > initial_fraction + 0.05);
  quit_viewer();
}

static void assert_screenshot_is_written(const char *path, uint32_t width, uint32_t height) {
  RUN_XDOTOOL("key", "p");
  WAIT_UNTIL(access(path, F_OK) == 0);
  Image image = read_image(path);
  assert_int_equal(image.width, width);
  assert_int_equal(image.height, height);
  double green_count = 0;
  for (const uint8_t *pixel = image.rgba; pixel < image.rgba + (size_t)4 * width * height; pixel += 4)
    green_count += is_green(pixel[0], pixel[1], pixel[2]);
  image_free(&image);
  assert_between(green_count / (width * height), 0.5, 1);
}

TEST(test_frame_size_follows_the_window) {
  xvfb_set_dpi(192);
  start_on_flat_terrain("--screenshots=.");
  xvfb_set_dpi(96);
  assert_screenshot_is_written("sward-0001.png", 192, 128);
  resize_window(1, 1);
  set_window_minimised(true);
  set_window_minimised(false);
  resize_window(70, 200);
  RUN_XDOTOOL("key", "v");
  WAIT_UNTIL(!title_contains("synced"));
  assert_screenshot_is_written("sward-0002.png", 70, 200);
  assert_int_equal(get_json_number(quit_viewer(), "height"), 200);
}

TEST(test_window_falls_back_to_opengl_without_a_webgpu_adapter) {
  assert_int_equal(setenv("VK_DRIVER_FILES", "no-such-driver.json", 1), 0);
  /* Mesa's driver leaks, and GLFW unloads it before the check, so no suppression can name it. */
  assert_int_equal(setenv("ASAN_OPTIONS", "detect_leaks=0", 1), 0);
  start_on_flat_terrain("--seed=1");
  assert_int_equal(unsetenv("VK_DRIVER_FILES") | unsetenv("ASAN_OPTIONS"), 0);
  WAIT_UNTIL(measure_pixel_fraction(is_overlay_text) > 0);
  hide_overlay();
  resize_window(120, 80);
  WAIT_UNTIL(measure_pixel_fraction(is_green) > 0.8 && !title_contains("| 0 plants"));
  assert_string_equal(json_string_value(json_object_get(quit_viewer()->json, "backend")), "gl");
}

TEST(test_invalid_input_is_rejected) {
  ASSERT_COMMAND_FAILS(2, "walk|fly|drive", "view", "--mode", "swim");
  ASSERT_COMMAND_FAILS(1, "missing.json", "view", "--look", "missing.json");
  ASSERT_COMMAND_FAILS(1, "cannot write missing/", "view", "--screenshots", "missing");
}

/* This must run last, because it unsets DISPLAY. */
TEST(test_error_without_a_display_suggests_render) {
  assert_int_equal(unsetenv("DISPLAY"), 0);
  ASSERT_COMMAND_FAILS(1, "sward render", "view");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_player_walks_flies_and_drives_to_the_terrain_edge),
      cmocka_unit_test(test_keys_and_file_saves_change_the_look),
      cmocka_unit_test(test_walking_tramples_and_mows),
      cmocka_unit_test(test_driving_tramples),
      cmocka_unit_test(test_frame_size_follows_the_window),
      cmocka_unit_test(test_window_falls_back_to_opengl_without_a_webgpu_adapter),
      cmocka_unit_test(test_invalid_input_is_rejected),
      cmocka_unit_test(test_error_without_a_display_suggests_render),
  };
  return cmocka_run_group_tests(tests, xvfb_setup, xvfb_teardown);
}
