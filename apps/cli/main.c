/* The `sward` program: selects a command, parses its options and runs it. */
#include "cli/commands/commands.h"
#include "common/math.h"
#include "io/log.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Command *const COMMANDS[] = {&RENDER_COMMAND, &VIEW_COMMAND, &INFO_COMMAND, &LOOKS_COMMAND,
                                          &ATLAS_COMMAND};

static void print_overview(void) {
  puts("Sward renders grass on any terrain.\n\nUsage: sward COMMAND [OPTION]...\n");
  for (size_t i = 0; i < ARRAY_LENGTH(COMMANDS); i++)
    printf("  %-6s %-21s %s\n", COMMANDS[i]->name, COMMANDS[i]->synopsis, COMMANDS[i]->summary);
  puts("\nExamples:\n"
       "  sward view\n"
       "  sward render -o meadow.png\n"
       "  sward render hills.tif --look blades -o hills.png\n\n"
       "`sward COMMAND --help` lists a command's options, and `sward --version` prints the version.\n"
       "The exit status is 0 on success, 1 for invalid input or a failure, and 2 for a usage error.");
}

static void print_command_help(const Command *command) {
  printf("Usage: sward %s %s [OPTION]...\n%s\n\nOptions:\n", command->name, command->synopsis, command->summary);
  args_print_options(&command->schema);
  printf("\n%s", command->help_footer);
}

static int parse_and_run(const Command *command, int argument_count, char *const *arguments, void *options,
                         Args *args) {
  SwardMessage error;
  if (command->set_defaults) command->set_defaults(options);
  if (!args_parse(&command->schema, argument_count, arguments, options, args, &error)) {
    log_error("%s", error.text);
    return EXIT_BAD_USAGE;
  }
  if (args->show_help) {
    print_command_help(command);
    return EXIT_SUCCESS;
  }
  if (!command->resolve_options(options, args)) return EXIT_BAD_USAGE;
  if (!command->run(options)) return EXIT_FAILURE;
  log_flush_notes();
  return EXIT_SUCCESS;
}

/* Returns the exit status. */
static int run_command(const Command *command, int argument_count, char *const *arguments) {
  void *options = calloc(1, command->options_size);
  if (!options) {
    log_error("out of memory");
    return EXIT_FAILURE;
  }
  Args args;
  const int status = parse_and_run(command, argument_count, arguments, options, &args);
  args_free(&args);
  free(options);
  return status;
}

/* Returns the exit status. */
static int dispatch_command(int argument_count, char *const *arguments) {
  if (argument_count <= 0) {
    log_error("missing COMMAND, as in `sward render -o meadow.png`; see `sward --help`");
    return EXIT_BAD_USAGE;
  }
  const char *name = arguments[0];
  const bool show_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0;
  if (show_help && argument_count > 1) name = arguments[1];
  for (size_t i = 0; i < ARRAY_LENGTH(COMMANDS); i++) {
    if (strcmp(name, COMMANDS[i]->name) != 0) continue;
    if (!show_help) return run_command(COMMANDS[i], argument_count - 1, arguments + 1);
    print_command_help(COMMANDS[i]);
    return EXIT_SUCCESS;
  }
  if (show_help) {
    print_overview();
  } else if (strcmp(name, "--version") == 0) {
    printf("sward %s\n", sward_version());
  } else {
    log_error("\"%s\" is not a command; see `sward --help`", name);
    return EXIT_BAD_USAGE;
  }
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  const int status = dispatch_command(argc - 1, argv + 1);
  if (fflush(stdout) == 0 && !ferror(stdout)) return status;
  log_error("cannot write to standard output: %s", strerror(errno));
  return EXIT_FAILURE;
}
