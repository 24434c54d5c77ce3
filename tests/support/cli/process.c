#include "support/cli/process.h"

#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int MAX_ARGUMENT_COUNT = 100;
constexpr int CPU_LIMIT_S = 10;
constexpr int MEMORY_LIMIT_MEGABYTES = 400;

/* Whether spawn_process() applies the limits above to the child. */
static bool limits_resources;

static bool set_resource_limits(void) {
  /* AddressSanitizer reserves terabytes of address space, so with it the memory use is measured but not limited. */
  const rlim_t bytes = (rlim_t)MEMORY_LIMIT_MEGABYTES << 20;
  return setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_LIMIT_S, CPU_LIMIT_S}) == 0 &&
         (dlsym(RTLD_DEFAULT, "__asan_init") || setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes}) == 0);
}

static void read_text(const char *path, char *text, size_t capacity) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    fail_msg("cannot read %s", path);
    return;
  }
  text[fread(text, 1, capacity - 1, file)] = '\0';
  (void)fclose(file);
}

pid_t spawn_process(const char *program, const char *const *arguments, const char *stdout_path,
                    const char *stderr_path) {
  char *argv[MAX_ARGUMENT_COUNT + 2] = {(char *)program};
  for (int i = 0; i < MAX_ARGUMENT_COUNT && arguments[i]; i++) argv[i + 1] = (char *)arguments[i];
  const pid_t child = fork();
  assert_true(child >= 0);
  if (child > 0) return child;
  (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
  if ((!limits_resources || set_resource_limits()) && freopen(stdout_path, "w", stdout) &&
      freopen(stderr_path, "w", stderr))
    execvp(program, argv);
  _exit(127);
}

pid_t start_process(const char *program, const char *const *arguments) {
  return spawn_process(program, arguments, "out.log", "err.log");
}

pid_t start_sward(const char *const *arguments) { return start_process(SWARD_PROGRAM, arguments); }

const ProcessResult *wait_for_process(pid_t child) {
  static ProcessResult result;
  int status;
  struct rusage usage;
  assert_int_equal(wait4(child, &status, 0, &usage), child);

  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  result.peak_megabytes = (double)usage.ru_maxrss / 1024;
  read_text("out.log", result.stdout_text, sizeof result.stdout_text);
  read_text("err.log", result.stderr_text, sizeof result.stderr_text);
  json_decref(result.json);
  result.json = json_loads(result.stdout_text, 0, nullptr);
  return &result;
}

const ProcessResult *run_sward_expecting_success(const char *const *arguments) {
  const ProcessResult *result = wait_for_process(start_sward(arguments));
  if (result->status != 0) fail_msg("sward %s exited with %d: %s", arguments[0], result->status, result->stderr_text);
  return result;
}

const ProcessResult *assert_process_failed(const ProcessResult *result, int expected_status,
                                           const char *expected_error) {
  assert_contains(result->stderr_text, expected_error);
  assert_int_equal(result->status, expected_status);
  assert_string_equal(result->stdout_text, "");
  if (strcspn(result->stderr_text, "\n") + 1 != strlen(result->stderr_text))
    fail_msg("expected one line on standard error, got: %s", result->stderr_text);
  return result;
}

const ProcessResult *run_sward_expecting_failure(int expected_status, const char *expected_error,
                                                 const char *const *arguments) {
  return assert_process_failed(wait_for_process(start_sward(arguments)), expected_status, expected_error);
}

const ProcessResult *run_limited_sward_expecting_failure(int expected_status, const char *expected_error,
                                                         const char *const *arguments) {
  limits_resources = true;
  const pid_t child = start_sward(arguments);
  limits_resources = false;
  const ProcessResult *result = assert_process_failed(wait_for_process(child), expected_status, expected_error);
  assert_between(result->peak_megabytes, 0, MEMORY_LIMIT_MEGABYTES);
  return result;
}

/* `json` is a document from the standard output of `result`. */
static double find_json_number(const ProcessResult *result, const json_t *json, const char *path) {
  for (const char *key = path; *key; key += *key == '.') {
    const size_t length = strcspn(key, ".");
    json = json_is_array(json) ? json_array_get(json, strtoul(key, nullptr, 10)) : json_object_getn(json, key, length);
    key += length;
  }
  if (!json_is_number(json) && !json_is_null(json)) fail_msg("no number at %s in %s", path, result->stdout_text);
  return json_is_null(json) ? NAN : json_number_value(json);
}

double get_json_number(const ProcessResult *result, const char *path) {
  return find_json_number(result, result->json, path);
}

double get_json_line_number(const ProcessResult *result, int line_index, const char *path) {
  const char *line = result->stdout_text;
  for (int i = 0; i < line_index && strchr(line, '\n'); i++) line = strchr(line, '\n') + 1;
  json_t *json = json_loadb(line, strcspn(line, "\n"), 0, nullptr);
  const double number = find_json_number(result, json, path);
  json_decref(json);
  return number;
}
