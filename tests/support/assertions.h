/* cmocka, with the headers that it needs first, and the assertions that every test shares. */
#ifndef SWARD_TESTS_SUPPORT_ASSERTIONS_H
#define SWARD_TESTS_SUPPORT_ASSERTIONS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* TEST_FILTER='*pattern*' in the environment runs only the matching tests of a program. */
[[gnu::constructor]] static void apply_test_filter() {
  const char *pattern = getenv("TEST_FILTER");
  if (pattern) cmocka_set_test_filter(pattern);
}

#define TEST(name) static void name([[maybe_unused]] void **state)
#define assert_ok(call) assert_int_equal((call), SWARD_OK)

#define assert_between(value, min, max)                                                                                \
  do {                                                                                                                 \
    const double checked_value = (value);                                                                              \
    if (!(checked_value >= (min) && checked_value <= (max)))                                                           \
      fail_msg("%s is %g, expected %g to %g", #value, checked_value, (double)(min), (double)(max));                    \
  } while (0)

#define assert_contains(text, expected)                                                                                \
  do {                                                                                                                 \
    const char *const checked_text = (text);                                                                           \
    if (!strstr(checked_text, expected)) fail_msg("\"%s\" does not contain \"%s\"", checked_text, expected);           \
  } while (0)

#endif
