/* Diagnostics on standard error and JSON on standard output, for the `sward` program. */
#ifndef SWARD_IO_LOG_H
#define SWARD_IO_LOG_H

#include <jansson.h>

/* Prints an error as one line on standard error. The function that detects a failure calls this once, and its callers
 * only return false. */
[[gnu::format(printf, 1, 2)]] void log_error(const char *format, ...);

/* While `is_suppressed` is true, log_error() records errors without printing them, so that a caller can add context to
 * log_get_last_error(). */
void log_set_errors_suppressed(bool is_suppressed);

/* Returns the most recent error message, without the "sward: " prefix. */
const char *log_get_last_error(void);

/* These call log_error() and evaluate to false, for `return FAIL(...)`. */
#define FAIL(...) (log_error(__VA_ARGS__), false)
#define FAIL_OUT_OF_MEMORY() FAIL("out of memory")

/* Queues a note about an assumption. Notes are deferred so that a failed run prints only its error. */
[[gnu::format(printf, 1, 2)]] void log_note(const char *format, ...);

/* Prints the queued notes and empties the queue. */
void log_flush_notes(void);

/* Shows a status line if standard error is a terminal. The next status line, error or note replaces it. */
void log_show_status(const char *line);

/* Erases the status line, if one is visible. */
void log_clear_status(void);

/* Prints `document` as one line on standard output and releases it. A null `document` is logged as out of memory, and
 * false is returned. */
bool print_json(json_t *document);

#endif
