/* Runs the built programs as child processes, and checks their output. */
#ifndef SWARD_TESTS_SUPPORT_CLI_PROCESS_H
#define SWARD_TESTS_SUPPORT_CLI_PROCESS_H

#include "support/cli/files.h"

#include <jansson.h>
#include <sys/types.h>

/* Static storage, which is valid until the next wait_for_process(). */
typedef struct ProcessResult {
  char stdout_text[65536], stderr_text[8192];
  json_t *json;          /* standard output parsed as one JSON document, or null */
  double peak_megabytes; /* the maximum resident set size */
  int status;            /* the exit status, or -1 after a signal */
} ProcessResult;

/* Runs `sward` with the given arguments, and fails the test unless it exits with 0. */
#define RUN_SWARD(...) run_sward_expecting_success((const char *[]){__VA_ARGS__, nullptr})

/* Runs `sward render` at a small size and low quality, with --json. */
#define RUN_RENDER(...) RUN_SWARD("render", "--size=64x36", "--msaa=1", "--quality=low", "--json", __VA_ARGS__)

/* Runs `sward`, and checks the result with assert_process_failed(). */
#define ASSERT_COMMAND_FAILS(expected_status, expected_error, ...)                                                     \
  run_sward_expecting_failure(expected_status, expected_error, (const char *[]){__VA_ARGS__, nullptr})

/* As ASSERT_COMMAND_FAILS, but with limits on memory and CPU time that require the failure to precede the real work. */
#define ASSERT_COMMAND_FAILS_EARLY(expected_status, expected_error, ...)                                               \
  run_limited_sward_expecting_failure(expected_status, expected_error, (const char *[]){__VA_ARGS__, nullptr})

/* The functions behind the macros above. Every `arguments` array in this header is null-terminated. */
const ProcessResult *run_sward_expecting_success(const char *const *arguments);
const ProcessResult *run_sward_expecting_failure(int expected_status, const char *expected_error,
                                                 const char *const *arguments);
const ProcessResult *run_limited_sward_expecting_failure(int expected_status, const char *expected_error,
                                                         const char *const *arguments);

/* Fails the test unless the process exited with `expected_status`, wrote nothing to standard output, and wrote one line
 * that contains `expected_error` to standard error. Returns `result`. */
const ProcessResult *assert_process_failed(const ProcessResult *result, int expected_status,
                                           const char *expected_error);

/* Starts `program` with its output redirected to two files. It receives SIGTERM when the test exits. */
pid_t spawn_process(const char *program, const char *const *arguments, const char *stdout_path,
                    const char *stderr_path);

/* These start a process whose output goes to out.log and err.log in the working directory. */
pid_t start_process(const char *program, const char *const *arguments);
pid_t start_sward(const char *const *arguments);

/* Waits for `child` to exit, and reads out.log and err.log. */
const ProcessResult *wait_for_process(pid_t child);

/* Returns the number at a `path` such as "camera.at.0", or NaN for a JSON null. Anything else fails the test. */
double get_json_number(const ProcessResult *result, const char *path);

/* As get_json_number(), for a process that prints one JSON document per line. */
double get_json_line_number(const ProcessResult *result, int line_index, const char *path);

#endif
