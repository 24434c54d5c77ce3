/* Checks that a rejected call sets an error message and changes nothing. The field under test has a control, which gets
 * only the valid calls; afterwards both must record identical commands. */
#ifndef SWARD_TESTS_SUPPORT_REJECTED_CALLS_H
#define SWARD_TESTS_SUPPORT_REJECTED_CALLS_H

#include "support/assertions.h"
#include "support/null_backend.h"

#include <string.h>

/* Asserts that `call` returns `expected`, and replaces the message of `field` with one line that starts with the name
 * of the function. */
#define ASSERT_REJECTED(field, call, expected)                                                                         \
  do {                                                                                                                 \
    sward_set_error(field, SWARD_OK, "");                                                                              \
    assert_int_equal(call, expected);                                                                                  \
    assert_message_names_function(sward_error(field), #call);                                                          \
  } while (0)

static inline void assert_message_names_function(const char *message, const char *call) {
  const size_t name_length = strcspn(call, "(");
  if (strncmp(message, call, name_length) != 0 || message[name_length] != ':' || strchr(message, '\n'))
    fail_msg("\"%s\" is not one line that starts with the function of %s", message, call);
}

/* Runs `frame` on both backends, destroys their fields, and returns whether the commands were identical. */
static inline bool finish_and_compare(NullBackend *tested, NullBackend *control, SwardFrame frame) {
  tested->hash = control->hash = 1;
  assert_ok(null_backend_run_frame(tested, &frame));
  assert_ok(null_backend_run_frame(control, &frame));
  sward_destroy(tested->field);
  sward_destroy(control->field);
  return tested->hash == control->hash;
}

#endif
