/* A direct-mapped record cache over a temporary file. */
#include "io/terrain/disk_cache.h"

#include "io/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CACHE_SLOTS = 16381 }; /* prime, so that the records of one column map to different slots */

struct DiskCache {
  size_t record_bytes, row_bytes;
  size_t slot_tags[CACHE_SLOTS]; /* record index + 1, or 0 for an empty slot */
  char *records, *row_buffer;
  const char *directory;
  int descriptor, error_code;
};

/* Returns 0 or an errno value. */
static int allocate_file(DiskCache *disk_cache, size_t byte_count) {
  char path[PATH_MAX];
  (void)snprintf(path, sizeof path, "%s/sward-XXXXXX", disk_cache->directory);
  disk_cache->descriptor = mkstemp(path);
  return disk_cache->descriptor < 0 || unlink(path) != 0
             ? errno
             : posix_fallocate(disk_cache->descriptor, 0, (off_t)byte_count);
}

DiskCache *disk_cache_create(size_t record_bytes, size_t records_per_row, size_t row_count) {
  DiskCache *disk_cache = calloc(1, sizeof *disk_cache + (CACHE_SLOTS + records_per_row) * record_bytes);
  if (!disk_cache) {
    (void)FAIL_OUT_OF_MEMORY();
    return nullptr;
  }
  disk_cache->record_bytes = record_bytes;
  disk_cache->row_bytes = records_per_row * record_bytes;
  disk_cache->records = (char *)(disk_cache + 1);
  disk_cache->row_buffer = disk_cache->records + CACHE_SLOTS * record_bytes;
  /* /tmp is often a tmpfs, which would use memory. */
  const char *directory = getenv("TMPDIR");
  disk_cache->directory = directory && *directory ? directory : access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
  disk_cache->error_code = allocate_file(disk_cache, row_count * disk_cache->row_bytes);
  if (disk_cache_check_errors(disk_cache)) return disk_cache;
  disk_cache_destroy(disk_cache);
  return nullptr;
}

void disk_cache_destroy(DiskCache *disk_cache) {
  if (disk_cache && disk_cache->descriptor >= 0) (void)close(disk_cache->descriptor);
  free(disk_cache);
}

bool disk_cache_check_errors(const DiskCache *disk_cache) {
  return disk_cache->error_code == 0 ||
         FAIL(
             "a terrain of this size needs a temporary file, and I/O in %s failed: %s; set TMPDIR to another directory",
             disk_cache->directory, strerror(disk_cache->error_code));
}

static void record_io_result(DiskCache *disk_cache, ssize_t actual_bytes, size_t expected_bytes) {
  if (actual_bytes != (ssize_t)expected_bytes) disk_cache->error_code = actual_bytes < 0 ? errno : EIO;
}

void *disk_cache_get_row_buffer(DiskCache *disk_cache) { return disk_cache->row_buffer; }

void disk_cache_store_row(DiskCache *disk_cache, size_t row) {
  record_io_result(disk_cache,
                   pwrite(disk_cache->descriptor, disk_cache->row_buffer, disk_cache->row_bytes,
                          (off_t)(row * disk_cache->row_bytes)),
                   disk_cache->row_bytes);
}

const void *disk_cache_load_row(DiskCache *disk_cache, size_t row) {
  record_io_result(disk_cache,
                   pread(disk_cache->descriptor, disk_cache->row_buffer, disk_cache->row_bytes,
                         (off_t)(row * disk_cache->row_bytes)),
                   disk_cache->row_bytes);
  return disk_cache->row_buffer;
}

const void *disk_cache_get_record(DiskCache *disk_cache, size_t index) {
  const size_t slot = index % CACHE_SLOTS, byte_count = disk_cache->record_bytes;
  char *record = disk_cache->records + slot * byte_count;
  if (disk_cache->slot_tags[slot] != index + 1)
    record_io_result(disk_cache, pread(disk_cache->descriptor, record, byte_count, (off_t)(index * byte_count)),
                     byte_count);
  disk_cache->slot_tags[slot] = index + 1;
  return record;
}
