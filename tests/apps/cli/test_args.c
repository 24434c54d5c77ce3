/* The command-line parser that all programs share. */
#include "common/args.h"
#include "support/assertions.h"

#include <string.h>

typedef struct TestOptions {
  StringList sets;
  const char *output;
  uint32_t seed, size[2];
  bool is_verbose;
} TestOptions;

#define MEMBER(name) .offset = offsetof(TestOptions, name)

static const ArgsOption TEST_OPTIONS[] = {
    {"--output", "FILE", "the output", MEMBER(output), args_parse_string, .short_name = "-o"},
    {"--set", "TEXT", "an assignment", MEMBER(sets), args_parse_string, .is_repeatable = true},
    {"--settle", nullptr, "a flag", MEMBER(is_verbose)},
    {"--seed", "N", "the seed", MEMBER(seed), args_parse_integer, 0, UINT32_MAX},
    {"--size", "WxH", "the size", MEMBER(size), args_parse_integer_pair, 0, 100},
    {},
};

static TestOptions options;
static Args args;
static SwardMessage error;

static bool parse_arguments(bool follows_getopt, char *const *arguments) {
  const ArgsSchema schema = {.command = "test",
                             .groups = {{.options = TEST_OPTIONS}},
                             .max_operand_count = 1,
                             .follows_getopt = follows_getopt};
  int count = 0;
  while (arguments[count]) count++;
  args_free(&args);
  options = (TestOptions){};
  return args_parse(&schema, count, arguments, &options, &args, &error);
}

#define PARSE(...) parse_arguments(false, (char *[]){__VA_ARGS__, nullptr})
#define PARSE_AS_GETOPT(...) parse_arguments(true, (char *[]){__VA_ARGS__, nullptr})

TEST(test_value_follows_an_equals_sign_or_is_the_next_argument) {
  assert_true(PARSE("--seed=4294967295", "--size", "0x10", "-o", "-a.png"));
  assert_int_equal(options.seed, UINT32_MAX);
  assert_int_equal(options.size[1], 10);
  assert_string_equal(options.output, "-a.png");
}

TEST(test_repeatable_option_keeps_every_value_in_order) {
  assert_true(PARSE("--set=a=1", "input", "--set", "b=2"));
  assert_int_equal(options.sets.count, 2);
  assert_string_equal(options.sets.items[0], "a=1");
  assert_string_equal(options.sets.items[1], "b=2");
  assert_string_equal(args.operands.items[0], "input");
}

TEST(test_double_dash_ends_the_options) {
  assert_true(PARSE("--", "--seed"));
  assert_string_equal(args.operands.items[0], "--seed");
  assert_false(args_is_group_given(&args, TEST_OPTIONS));
}

TEST(test_getopt_mode_accepts_unique_prefixes_and_prefers_exact_names) {
  assert_false(PARSE("--see=3"));
  assert_true(PARSE_AS_GETOPT("--see=3", "--set", "--x"));
  assert_int_equal(options.seed, 3);
  assert_string_equal(options.sets.items[0], "--x");
  assert_false(PARSE_AS_GETOPT("--se=3"));
  assert_contains(error.text, "--se=3 is ambiguous");
}

TEST(test_error_names_the_option_and_the_value) {
  assert_false(PARSE("--size=5x101"));
  assert_contains(error.text, "--size cannot be \"5x101\"; expected WxH from 0 to 100");
  assert_false(PARSE("--settle=yes"));
  assert_contains(error.text, "--settle takes no value, got \"yes\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_value_follows_an_equals_sign_or_is_the_next_argument),
      cmocka_unit_test(test_repeatable_option_keeps_every_value_in_order),
      cmocka_unit_test(test_double_dash_ends_the_options),
      cmocka_unit_test(test_getopt_mode_accepts_unique_prefixes_and_prefers_exact_names),
      cmocka_unit_test(test_error_names_the_option_and_the_value),
  };
  const int failure_count = cmocka_run_group_tests(tests, nullptr, nullptr);
  args_free(&args);
  return failure_count;
}
