/* The selection of the graphics API by `sward render`. */
#include "support/cli/process.h"

#include <stdlib.h>

static void assert_backend(const ProcessResult *result, const char *expected) {
  assert_string_equal(json_string_value(json_object_get(result->json, "backend")), expected);
}

static int restore_environment(void **) {
  return unsetenv("SWARD_BACKEND") || unsetenv("VK_DRIVER_FILES") || unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
}

static double compute_mean_difference(const char *first_path, const char *second_path) {
  Image first = read_image(first_path), second = read_image(second_path);
  const size_t byte_count = (size_t)first.width * first.height * 4;
  double sum = 0;
  for (size_t i = 0; i < byte_count; i++) sum += abs(first.rgba[i] - second.rgba[i]);
  image_free(&first);
  image_free(&second);
  return sum / (double)byte_count;
}

TEST(test_option_overrides_the_environment_and_both_backends_draw_the_same_image) {
  assert_int_equal(setenv("SWARD_BACKEND", "gl", 1), 0);
  const ProcessResult *result = RUN_RENDER("--backend=webgpu", "-o", "webgpu.png");
  assert_backend(result, "webgpu");
  const double expected_count = get_json_number(result, "plants");
  result = RUN_RENDER("-o", "gl.png");
  assert_backend(result, "gl");
  assert_near(get_json_number(result, "plants"), expected_count, 0.02 * expected_count);
  assert_between(compute_mean_difference("webgpu.png", "gl.png"), 0, 1.5);
}

TEST(test_opengl_is_the_default_without_a_webgpu_adapter) {
  assert_int_equal(setenv("VK_DRIVER_FILES", "no-such-driver.json", 1), 0);
  assert_backend(RUN_RENDER("-o", "fallback.png"), "gl");
  ASSERT_COMMAND_FAILS(1, "no WebGPU adapter", "render", "--backend=webgpu", "-o", "webgpu.png");
  assert_int_equal(setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "no-such-driver.json", 1), 0);
  assert_contains(ASSERT_COMMAND_FAILS(1, "mesa-vulkan-drivers", "render", "-o", "none.png")->stderr_text,
                  "libgl1-mesa-dri");
}

TEST(test_unknown_backend_is_rejected) {
  ASSERT_COMMAND_FAILS(2, "--backend", "render", "--backend=metal", "-o", "out.png");
  assert_int_equal(setenv("SWARD_BACKEND", "metal", 1), 0);
  ASSERT_COMMAND_FAILS(1, "SWARD_BACKEND cannot be \"metal\"", "render", "-o", "out.png");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_teardown(test_option_overrides_the_environment_and_both_backends_draw_the_same_image,
                                restore_environment),
      cmocka_unit_test_teardown(test_opengl_is_the_default_without_a_webgpu_adapter, restore_environment),
      cmocka_unit_test_teardown(test_unknown_backend_is_rejected, restore_environment),
  };
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
