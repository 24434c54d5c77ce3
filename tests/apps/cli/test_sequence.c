/* Frame sequences and camera paths of `sward render`. */
#include "support/cli/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TEST(test_camera_follows_the_waypoints_and_the_terrain) {
  write_raster("ramp.tif", &(RasterFixture){.value = get_ramp_value});
  const ProcessResult *result = RUN_RENDER("ramp.tif", "--cell=20", "--at=0,0", "--to=0,-10", "--to=0,-10",
                                           "--to=30,-10", "--frames=3", "--pitch=-20", "-o", "walk-##.png");
  assert_near(get_json_number(result, "camera.at.0"), 30, 1e-9);
  assert_near(get_json_number(result, "camera.at.1"), -10, 1e-9);
  assert_near(get_json_number(result, "camera.eye"), 1.7, 1e-6);
  assert_near(get_json_number(result, "camera.heading"), 90, 1e-4);
  assert_null(strchr(result->stderr_text, '\r'));
  assert_int_equal(access("walk-03.png", F_OK), -1);
  assert_false(are_images_equal("walk-01.png", "walk-02.png"));
  RUN_RENDER("ramp.tif", "--cell=20", "--at=0,0", "--heading=0", "--pitch=-20", "-o", "start.png");
  assert_true(are_images_equal("walk-00.png", "start.png"));
}

TEST(test_sequence_animates_wind_and_shows_progress_on_a_terminal) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  write_text("err.log", "");
  const char *const arguments[] = {"render",  "--size=32x18", "--msaa=1",   "--quality=low", "--frames=3",
                                   "--fps=2", "-o",           "wind-#.png", nullptr};
  assert_int_equal(wait_for_process(spawn_process(SWARD_PROGRAM, arguments, "out.log", ptsname(terminal)))->status, 0);
  char terminal_output[1024] = "";
  for (size_t length = 0; read(terminal, terminal_output + length, sizeof terminal_output - 1 - length) > 0;)
    length = strlen(terminal_output);
  (void)close(terminal);
  assert_contains(terminal_output, "\r[##########                    ] 1 of 3 frames");
  assert_string_equal(strrchr(terminal_output, '\r'), "\r\033[K");
  assert_false(are_images_equal("wind-0.png", "wind-2.png"));
}

TEST(test_invalid_sequence_writes_no_file) {
  write_raster("f-1.png", &(RasterFixture){.driver = "PNG", .type = GDT_Byte, .value = get_ramp_value});
  ASSERT_COMMAND_FAILS(2, "--to needs --frames", "render", "--to=1,1", "-o", "f-#.png");
  ASSERT_COMMAND_FAILS(2, "frame-####.png", "render", "--frames=2", "-o", "f.png");
  ASSERT_COMMAND_FAILS(2, "--to cannot be", "render", "--frames=2", "--to=1", "-o", "f-#.png");
  ASSERT_COMMAND_FAILS(1, "f-1.png: it is also an input", "render", "f-1.png", "--frames=2", "-o", "f-#.png");
  ASSERT_COMMAND_FAILS(1, "--to 99,0 is outside", "render", "f-1.png", "--at=0,0", "--to=99,0", "--frames=2", "-o",
                       "f-0#.png");
  assert_int_equal(access("f-0.png", F_OK), -1);
  assert_int_equal(access("f-00.png", F_OK), -1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_camera_follows_the_waypoints_and_the_terrain),
      cmocka_unit_test(test_sequence_animates_wind_and_shows_progress_on_a_terminal),
      cmocka_unit_test(test_invalid_sequence_writes_no_file),
  };
  return RUN_IN_TEMPORARY_DIRECTORY(tests);
}
