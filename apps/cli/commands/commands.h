/* The commands of `sward`. Each is one file in this directory, with its own options struct. */
#ifndef SWARD_CLI_COMMANDS_COMMANDS_H
#define SWARD_CLI_COMMANDS_COMMANDS_H

#include "common/args.h"

typedef struct Command {
  const char *name, *synopsis, *summary;
  const char *help_footer; /* printed after the list of options */
  ArgsSchema schema;
  size_t options_size;                 /* of the struct that `options` points to below; it starts zeroed */
  void (*set_defaults)(void *options); /* may be null */
  /* Stores the operands in `options` and checks the combination of options. Failure is a usage error. */
  bool (*resolve_options)(void *options, const Args *args);
  bool (*run)(const void *options);
} Command;

extern const Command RENDER_COMMAND, VIEW_COMMAND, INFO_COMMAND, LOOKS_COMMAND, ATLAS_COMMAND;

/* Tables of one option each. The group's offset is that of the member: a `const char *` and a `bool`. */
extern const ArgsOption OUTPUT_OPTIONS[], JSON_OPTIONS[];

/* Prints a usage error that says that `command` lacks `argument_name`. Returns false. */
bool report_missing_argument(const Command *command, const char *argument_name);

#endif
