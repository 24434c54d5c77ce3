#include "cli/commands/commands.h"

#include "io/log.h"

const ArgsOption OUTPUT_OPTIONS[] = {
    {"--output", "OUT.png", "the image file to write (-o)", .parse = args_parse_string, .short_name = "-o"}, {}};

const ArgsOption JSON_OPTIONS[] = {{"--json", .description = "print the result as JSON"}, {}};

bool report_missing_argument(const Command *command, const char *argument_name) {
  return FAIL("missing %s; the usage is `sward %s %s`", argument_name, command->name, command->synopsis);
}
