/* Detects that a file was saved, either in place or by renaming another file over it. */
#ifndef SWARD_CLI_VIEWER_FILE_WATCHER_H
#define SWARD_CLI_VIEWER_FILE_WATCHER_H

#include <stdint.h>

/* All zeros for a missing file. */
typedef struct FileVersion {
  int64_t inode, size_bytes, change_time_s, change_time_ns;
} FileVersion;

typedef struct FileWatcher {
  const char *path;
  FileVersion reported_version, polled_version;
  double poll_time_s;
} FileWatcher;

/* Starts from the current version of the file. `path` must outlive the watcher. */
FileWatcher file_watcher_create(const char *path);

/* Returns true once per change, after the file has been stable for one poll interval. During a save it may be missing
 * or truncated. */
bool file_watcher_poll(FileWatcher *watcher, double now_s);

#endif
