#include "cli/viewer/file_watcher.h"

#include <string.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

constexpr double POLL_INTERVAL_S = 0.1;

static FileVersion read_file_version(const char *path) {
  struct stat file;
  if (stat(path, &file) != 0) return (FileVersion){0};
  return (FileVersion){(int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
}

static bool are_versions_equal(FileVersion a, FileVersion b) { return memcmp(&a, &b, sizeof a) == 0; }

FileWatcher file_watcher_create(const char *path) {
  const FileVersion version = read_file_version(path);
  return (FileWatcher){.path = path, .reported_version = version, .polled_version = version};
}

bool file_watcher_poll(FileWatcher *watcher, double now_s) {
  if (now_s < watcher->poll_time_s + POLL_INTERVAL_S) return false;
  const FileVersion version = read_file_version(watcher->path);
  const bool was_saved =
      are_versions_equal(version, watcher->polled_version) && !are_versions_equal(version, watcher->reported_version);
  if (was_saved) watcher->reported_version = version;
  watcher->polled_version = version;
  watcher->poll_time_s = now_s;
  return was_saved;
}
