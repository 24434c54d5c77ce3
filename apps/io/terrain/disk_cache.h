/* A 2D array of records that is too large for memory, stored in an unlinked temporary file behind a small cache. */
#ifndef SWARD_IO_TERRAIN_DISK_CACHE_H
#define SWARD_IO_TERRAIN_DISK_CACHE_H

#include <stddef.h>

typedef struct DiskCache DiskCache;

/* Allocates all disk space up front, in $TMPDIR or else /var/tmp. On failure, logs an error and returns null. */
DiskCache *disk_cache_create(size_t record_bytes, size_t records_per_row, size_t row_count);

/* Accepts null. */
void disk_cache_destroy(DiskCache *disk_cache);

/* Returns the buffer for one row, which is shared by the next two functions. */
void *disk_cache_get_row_buffer(DiskCache *disk_cache);

/* Writes the row buffer to `row`. */
void disk_cache_store_row(DiskCache *disk_cache, size_t row);

/* Reads `row` into the row buffer and returns the buffer. */
const void *disk_cache_load_row(DiskCache *disk_cache, size_t row);

/* Returns the record at row-major `index`, valid until the next call. No row may be stored after the first call. */
const void *disk_cache_get_record(DiskCache *disk_cache, size_t index);

/* Logs an error and returns false if any I/O has failed since creation. */
[[nodiscard]] bool disk_cache_check_errors(const DiskCache *disk_cache);

#endif
