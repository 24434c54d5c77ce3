/* The command-line parser of every program. Tables of options drive the parsing, the error messages and the help. */
#ifndef SWARD_COMMON_ARGS_H
#define SWARD_COMMON_ARGS_H

#include "common/string_list.h"

#include <stddef.h>
#include <sward/base.h>

/* The exit status for a usage error. Invalid input files and run-time failures give EXIT_FAILURE. */
constexpr int EXIT_BAD_USAGE = 2;

typedef struct ArgsOption ArgsOption;

/* Parses `text` into `member`. Returns false if `text` is not a valid value of `option`. */
typedef bool ArgsValueParser(const ArgsOption *option, const char *text, void *member);

struct ArgsOption {
  const char *name;        /* with its dashes: "--size" */
  const char *value_name;  /* the value's syntax: "WxH"; null for a flag */
  const char *description; /* for the help; it may have several lines, and errors quote the first */
  size_t offset;           /* of the destination member within its group's struct */
  ArgsValueParser *parse;  /* null for a flag, whose member is a bool */
  double min, max;         /* inclusive bounds of each number in the value */
  const char *short_name;  /* "-o", or null */
  bool is_repeatable; /* the member is a string list of the values, and `parse` only validates (`member` is null) */
};

/* A table of options that fills one struct, which several commands may embed. */
typedef struct ArgsGroup {
  const ArgsOption *options; /* terminated by a null name */
  size_t offset;             /* of the group's struct within the command's options struct */
} ArgsGroup;

constexpr int ARGS_MAX_GROUPS = 12;

/* The syntax of one command. Every command also accepts --help and -h. */
typedef struct ArgsSchema {
  const char *command; /* as the user types it: "sward render" */
  ArgsGroup groups[ARGS_MAX_GROUPS];
  int max_operand_count;
  /* The conventions of getopt_long(): an option may be abbreviated to a unique prefix, and a value in the next argument
   * may start with "--". */
  bool follows_getopt;
} ArgsSchema;

/* What a command line contains besides option values. All strings point into the parsed arguments. */
typedef struct Args {
  StringList operands;                             /* followed by a null item */
  const ArgsOption *given_tables[ARGS_MAX_GROUPS]; /* per group: its table if one of its options was given, or null */
  bool show_help;                                  /* parsing stopped at --help */
} Args;

/* Parses `arguments`, which exclude the command's name, into `out_args` and into `options`, which must already hold the
 * defaults. Call args_free() even if this fails. */
[[nodiscard]] bool args_parse(const ArgsSchema *schema, int argument_count, char *const *arguments, void *options,
                              Args *out_args, SwardMessage *out_error);

/* Frees the operand list and the lists of all repeatable options. */
void args_free(Args *args);

/* Returns whether the command line contained any option of `table`. */
bool args_is_group_given(const Args *args, const ArgsOption *table);

/* Prints each option of `schema` with its description on standard output. */
void args_print_options(const ArgsSchema *schema);

/* Parses `text` as the value of `option`, which must not be repeatable, into `member`. */
[[nodiscard]] bool args_parse_value(const ArgsOption *option, const char *text, void *member, SwardMessage *out_error);

/* Parses up to `capacity` numbers in [`min`, `max`], each pair separated by one character of `separators`. Returns how
 * many `text` contains, or 0 if it is invalid. */
int args_split_numbers(const char *text, const char *separators, double min, double max, int capacity,
                       double *out_numbers);

/* Parses exactly `count` numbers in [`min`, `max`], separated by "," or "x". */
[[nodiscard]] bool args_parse_tuple(const char *text, double min, double max, int count, double *out_numbers);

/* Value parsers. Each comment gives the member's type. */
ArgsValueParser args_parse_any_string;   /* const char * */
ArgsValueParser args_parse_string;       /* const char *; the text must not be empty */
ArgsValueParser args_parse_number;       /* double */
ArgsValueParser args_parse_number_pair;  /* double[2] */
ArgsValueParser args_parse_integer;      /* uint32_t */
ArgsValueParser args_parse_integer_pair; /* uint32_t[2] */
ArgsValueParser args_parse_enum;         /* uint32_t: the index of the text in `value_name`, an enum name list */
ArgsValueParser args_parse_quality;      /* float: one of QUALITY_NAMES, or a fractional quality level */

#endif
