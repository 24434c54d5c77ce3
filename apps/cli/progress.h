/* A progress bar for frame sequences, shown as the status line of a terminal. */
#ifndef SWARD_CLI_PROGRESS_H
#define SWARD_CLI_PROGRESS_H

#include <stdint.h>

typedef struct Progress {
  uint32_t frame_count;
  double first_frame_end_s; /* on the monotonic clock */
} Progress;

/* Call it before each frame. It shows nothing if `frame_count` is 1. Remove the bar with log_clear_status(). */
void progress_show(Progress *progress, uint32_t completed_count);

#endif
