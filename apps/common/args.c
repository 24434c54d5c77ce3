/* Matches arguments to options, and prints the help. The value parsers are in args_values.c. */
#include "common/args.h"

#include "common/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const ArgsOption HELP_OPTION = {"--help", .description = "print this help (-h)", .short_name = "-h"};

/* Iterates `option` over all options of `schema`, with `group` pointing to its group. */
#define FOR_EACH_OPTION(schema, group, option)                                                                         \
  for (const ArgsGroup *(group) = (schema)->groups; (group) < (schema)->groups + ARGS_MAX_GROUPS; (group)++)           \
    for (const ArgsOption *(option) = (group)->options; (option) && (option)->name; (option)++)

typedef struct OptionMatch {
  const ArgsGroup *group; /* null for HELP_OPTION */
  const ArgsOption *option;
  int candidate_count; /* 1 if `option` is valid, and more if the argument is an ambiguous prefix */
  bool is_exact;
} OptionMatch;

static void match_option(const ArgsSchema *schema, const ArgsGroup *group, const ArgsOption *option,
                         const char *argument, OptionMatch *match) {
  if (match->is_exact) return;
  const size_t length = strcspn(argument, "=");
  const bool is_prefix = length > strlen("--") && strncmp(option->name, argument, length) == 0;
  if ((is_prefix && !option->name[length]) || (option->short_name && strcmp(option->short_name, argument) == 0))
    *match = (OptionMatch){.group = group, .option = option, .candidate_count = 1, .is_exact = true};
  else if (is_prefix && schema->follows_getopt)
    *match = (OptionMatch){.group = group, .option = option, .candidate_count = match->candidate_count + 1};
}

static bool find_option(const ArgsSchema *schema, const char *argument, OptionMatch *out_match,
                        SwardMessage *out_error) {
  *out_match = (OptionMatch){};
  match_option(schema, nullptr, &HELP_OPTION, argument, out_match);
  FOR_EACH_OPTION(schema, group, option) { match_option(schema, group, option, argument, out_match); }
  if (out_match->candidate_count > 1)
    return FAIL_WITH_MESSAGE(out_error, "option %s is ambiguous; see `%s --help`", argument, schema->command);
  return out_match->option ||
         FAIL_WITH_MESSAGE(out_error, "unknown option %s; see `%s --help`", argument, schema->command);
}

static void *get_member(void *options, const ArgsGroup *group, const ArgsOption *option) {
  return (char *)options + group->offset + option->offset;
}

/* Allocates all lists in one block, which starts with the operands. Each can hold every argument and a null item. */
static bool allocate_lists(const ArgsSchema *schema, int argument_count, void *options, Args *args) {
  const size_t capacity = (size_t)argument_count + 1;
  size_t list_count = 1;
  FOR_EACH_OPTION(schema, group, option) { list_count += option->is_repeatable; }
  const char **items = (const char **)calloc(list_count * capacity, sizeof *items);
  if (!items) return false;
  args->operands.items = items;
  FOR_EACH_OPTION(schema, group, option) {
    if (!option->is_repeatable) continue;
    items += capacity;
    *(StringList *)get_member(options, group, option) = (StringList){.items = items};
  }
  return true;
}

bool args_parse_value(const ArgsOption *option, const char *text, void *member, SwardMessage *out_error) {
  if (option->parse(option, text, member)) return true;
  char range[64] = "";
  if (option->max > option->min) (void)snprintf(range, sizeof range, " from %.10g to %.10g", option->min, option->max);
  return FAIL_WITH_MESSAGE(out_error, "%s cannot be \"%.80s\"; expected %s%s: %.*s", option->name, text,
                           option->value_name, range, (int)strcspn(option->description, "\n"), option->description);
}

/* `text` is null if the command line has no value for the option. */
static bool store_value(const ArgsOption *option, const char *text, void *member, SwardMessage *out_error) {
  if (!option->parse) {
    *(bool *)member = true;
    return !text || FAIL_WITH_MESSAGE(out_error, "%s takes no value, got \"%s\"", option->name, text);
  }
  if (!text) return FAIL_WITH_MESSAGE(out_error, "%s requires a value: %s", option->name, option->value_name);
  if (!option->is_repeatable) return args_parse_value(option, text, member, out_error);
  StringList *list = member;
  list->items[list->count++] = text;
  return args_parse_value(option, text, nullptr, out_error);
}

/* Parses the option in `arguments[0]`. Returns the number of arguments consumed, or 0 on error. */
static int parse_option(const ArgsSchema *schema, int argument_count, char *const *arguments, void *options, Args *args,
                        SwardMessage *out_error) {
  OptionMatch match;
  if (!find_option(schema, arguments[0], &match, out_error)) return 0;
  const char *equals_sign = strchr(arguments[0], '=');
  const bool consumes_next = !equals_sign && match.option->parse && argument_count > 1 &&
                             (schema->follows_getopt || strncmp(arguments[1], "--", 2) != 0);
  const char *text = equals_sign ? equals_sign + 1 : consumes_next ? arguments[1] : nullptr;
  void *member = &args->show_help;
  if (match.group) {
    member = get_member(options, match.group, match.option);
    args->given_tables[match.group - schema->groups] = match.group->options;
  }
  return store_value(match.option, text, member, out_error) ? 1 + consumes_next : 0;
}

bool args_parse(const ArgsSchema *schema, int argument_count, char *const *arguments, void *options, Args *out_args,
                SwardMessage *out_error) {
  *out_args = (Args){};
  if (!allocate_lists(schema, argument_count, options, out_args)) return FAIL_WITH_MESSAGE(out_error, "out of memory");
  StringList *operands = &out_args->operands;
  bool accepts_options = true;
  for (int i = 0, consumed_count; i < argument_count && !out_args->show_help; i += consumed_count) {
    consumed_count = 1;
    if (!accepts_options || arguments[i][0] != '-')
      operands->items[operands->count++] = arguments[i];
    else if (strcmp(arguments[i], "--") == 0)
      accepts_options = false;
    else
      consumed_count = parse_option(schema, argument_count - i, arguments + i, options, out_args, out_error);
    if (consumed_count == 0) return false;
  }
  return out_args->show_help || operands->count <= schema->max_operand_count ||
         FAIL_WITH_MESSAGE(out_error, "unexpected argument \"%s\"; see `%s --help`",
                           operands->items[schema->max_operand_count], schema->command);
}

void args_free(Args *args) {
  free((void *)args->operands.items);
  *args = (Args){};
}

bool args_is_group_given(const Args *args, const ArgsOption *table) {
  for (int i = 0; i < ARGS_MAX_GROUPS; i++)
    if (args->given_tables[i] == table) return true;
  return false;
}

static void print_option(const ArgsOption *option) {
  constexpr int DESCRIPTION_COLUMN = 36;
  int column = printf("  %s %s", option->name, option->value_name ? option->value_name : "");
  for (const char *line = option->description; *line; line += *line == '\n', column = 0) {
    const int length = (int)strcspn(line, "\n");
    printf("%*s %.*s\n", column < DESCRIPTION_COLUMN ? DESCRIPTION_COLUMN - column : 0, "", length, line);
    line += length;
  }
}

void args_print_options(const ArgsSchema *schema) {
  FOR_EACH_OPTION(schema, group, option) { print_option(option); }
  print_option(&HELP_OPTION);
}
