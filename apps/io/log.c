/* Formats errors, notes and the status line. */
#include "io/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_LINE_BYTES = 8192, MAX_NOTES = 16 };

static char last_error[MAX_LINE_BYTES], notes[MAX_NOTES][MAX_LINE_BYTES];
static int note_count;
static bool is_status_visible, are_errors_suppressed;

void log_show_status(const char *line) {
  is_status_visible = isatty(STDERR_FILENO);
  if (is_status_visible) (void)fprintf(stderr, "\r%s\033[K", line);
}

void log_clear_status(void) {
  if (is_status_visible) (void)fputs("\r\033[K", stderr);
  is_status_visible = false;
}

/* Replaces control characters in `message` with spaces, because file names and messages from other libraries may
 * contain newlines and terminal escapes. */
static void print_line(const char *prefix, char *message) {
  for (char *character = message; *character; character++)
    if ((unsigned char)*character < ' ') *character = ' ';
  log_clear_status();
  (void)fprintf(stderr, "sward: %s%s\n", prefix, message);
}

void log_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(last_error, sizeof last_error, format, arguments);
  va_end(arguments);
  if (!are_errors_suppressed) print_line("", last_error);
}

void log_set_errors_suppressed(bool is_suppressed) { are_errors_suppressed = is_suppressed; }

const char *log_get_last_error(void) { return last_error; }

void log_note(const char *format, ...) {
  if (note_count == MAX_NOTES) return;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(notes[note_count++], MAX_LINE_BYTES, format, arguments);
  va_end(arguments);
}

void log_flush_notes(void) {
  for (int i = 0; i < note_count; i++) print_line("note: ", notes[i]);
  note_count = 0;
}

bool print_json(json_t *document) {
  if (!document) return FAIL_OUT_OF_MEMORY();
  (void)json_dumpf(document, stdout, JSON_REAL_PRECISION(9));
  (void)putchar('\n');
  json_decref(document);
  return true;
}
