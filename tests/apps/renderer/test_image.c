/* Tests the PNG writer of apps/common. */
#include <png.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/image.h"
#include "support/assertions.h"

constexpr int SIZE_PX = 64;

static uint8_t noise_rgba[SIZE_PX * SIZE_PX * 4];
static char temporary_directory[4096];

static int enter_temporary_directory(void **state) {
  (void)state;
  for (uint32_t i = 0, seed = 1; i < sizeof noise_rgba; i++) {
    seed = seed * 1664525u + 1013904223u;
    noise_rgba[i] = (uint8_t)(seed >> 24);
  }
  snprintf(temporary_directory, sizeof temporary_directory, "%s/sward-image-XXXXXX",
           getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
  return !mkdtemp(temporary_directory) || chdir(temporary_directory);
}

/* Fails if a test left a temporary file in the directory. */
static int remove_temporary_directory(void **state) {
  (void)state;
  unlink("out.png");
  return chdir("/") || rmdir(temporary_directory);
}

static void assert_png_matches_noise(const char *path, uint32_t row_count) {
  png_image image = {.version = PNG_IMAGE_VERSION};
  uint8_t actual[sizeof noise_rgba];
  assert_true(png_image_begin_read_from_file(&image, path));
  assert_int_equal(image.height, row_count);
  assert_true(png_image_finish_read(&image, nullptr, actual, 0, nullptr));
  assert_memory_equal(actual, noise_rgba, (size_t)row_count * SIZE_PX * 4);
}

TEST(test_replacing_a_file_keeps_its_symlinks_and_mode) {
  assert_true(image_write_png("out.png", noise_rgba, SIZE_PX, 1, nullptr));
  assert_int_equal(chmod("out.png", 0600) || symlink("out.png", "link.png"), 0);
  assert_true(image_write_png("link.png", noise_rgba, SIZE_PX, SIZE_PX, nullptr));
  unlink("link.png");
  assert_png_matches_noise("out.png", SIZE_PX);
  struct stat status;
  assert_int_equal(stat("out.png", &status), 0);
  assert_int_equal(status.st_mode & 0777, 0600);
}

TEST(test_failed_write_keeps_the_previous_file) {
  assert_true(image_write_png("out.png", noise_rgba, SIZE_PX, 1, nullptr));
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof noise_rgba / 4, limit.rlim_max});
  SwardMessage error;
  const bool is_written = image_write_png("out.png", noise_rgba, SIZE_PX, SIZE_PX, &error);
  setrlimit(RLIMIT_FSIZE, &limit);
  assert_false(is_written);
  assert_string_equal(error.text, "cannot write out.png: File too large");
  assert_png_matches_noise("out.png", 1);
}

TEST(test_unwritable_path_is_reported_with_its_cause) {
  SwardMessage error;
  assert_false(image_write_png("missing/out.png", noise_rgba, SIZE_PX, SIZE_PX, &error));
  assert_string_equal(error.text, "cannot write missing/out.png: No such file or directory");
  assert_false(image_write_png(".", noise_rgba, SIZE_PX, SIZE_PX, &error));
  assert_string_equal(error.text, "cannot write .: Is a directory");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(test_replacing_a_file_keeps_its_symlinks_and_mode, enter_temporary_directory,
                                      remove_temporary_directory),
      cmocka_unit_test_setup_teardown(test_failed_write_keeps_the_previous_file, enter_temporary_directory,
                                      remove_temporary_directory),
      cmocka_unit_test_setup_teardown(test_unwritable_path_is_reported_with_its_cause, enter_temporary_directory,
                                      remove_temporary_directory),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
