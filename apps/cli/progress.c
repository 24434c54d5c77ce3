#include "cli/progress.h"

#include "io/log.h"

#include <stdio.h>
#include <time.h>

static const char FULL_BAR[] = "##############################";

void progress_show(Progress *progress, uint32_t completed_count) {
  const uint32_t frame_count = progress->frame_count;
  if (frame_count < 2) return;
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  const double now_s = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
  /* The estimate excludes the first frame, which compiles shaders and loads terrain. */
  if (completed_count == 1) progress->first_frame_end_s = now_s;
  char estimate[64] = "", line[160];
  if (completed_count > 1) {
    const double frame_time_s = (now_s - progress->first_frame_end_s) / (completed_count - 1);
    const long remaining_s = (long)(frame_time_s * (frame_count - completed_count) + 1);
    (void)snprintf(estimate, sizeof estimate, ", %ld:%02ld left", remaining_s / 60, remaining_s % 60);
  }
  constexpr int BAR_WIDTH = sizeof FULL_BAR - 1;
  (void)snprintf(line, sizeof line, "[%-*.*s] %u of %u frames%s", BAR_WIDTH,
                 (int)(BAR_WIDTH * completed_count / frame_count), FULL_BAR, completed_count, frame_count, estimate);
  log_show_status(line);
}
