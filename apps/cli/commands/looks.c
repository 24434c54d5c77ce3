/* `sward looks`: lists the presets, prints a look file, or prints the parameter reference. */
#include "cli/commands/commands.h"

#include "cli/look_loader.h"
#include "common/enum_names.h"
#include "io/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sward/json.h>

typedef struct LooksOptions {
  const char *look; /* the operand, or null */
  bool prints_parameters;
} LooksOptions;

static const ArgsOption LOOKS_OPTIONS[] = {
    {"--parameters", nullptr, "print every parameter as Markdown tables",
     .offset = offsetof(LooksOptions, prints_parameters)},
    {},
};

static bool resolve_looks_options(void *command_options, const Args *args) {
  LooksOptions *options = command_options;
  options->look = args->operands.items[0];
  return !options->prints_parameters || !options->look || FAIL("--parameters takes no NAME, got \"%s\"", options->look);
}

static void print_enum_name(const char *names, uint32_t index) {
  const EnumName name = get_enum_name(names, index);
  printf("%.*s", name.length, name.text);
}

static void print_default_value(const SwardParam *param, const double *values) {
  switch (param->type) {
  case SWARD_PARAM_CHOICE:
  case SWARD_PARAM_TEXT: print_enum_name(param->choices, (uint32_t)values[0]); break;
  case SWARD_PARAM_RANGE: printf("[%g, %g]", values[0], values[1]); break;
  case SWARD_PARAM_COLOUR: printf("[%g, %g, %g]", values[0], values[1], values[2]); break;
  default: printf("%g", values[0]);
  }
}

static void print_allowed_values(const SwardParam *param) {
  static const char *const type_prefixes[] = {[SWARD_PARAM_NUMBER] = "",
                                              [SWARD_PARAM_INTEGER] = "whole, ",
                                              [SWARD_PARAM_RANGE] = "two, ",
                                              [SWARD_PARAM_COLOUR] = "colour, "};
  if (param->type == SWARD_PARAM_TEXT) {
    printf("text");
  } else if (param->type == SWARD_PARAM_CHOICE) {
    for (const char *c = param->choices; *c; c++) printf("%s", *c == '|' ? ", " : (char[]){*c, '\0'});
  } else {
    printf("%s%g to %g", type_prefixes[param->type], param->min, param->max);
  }
}

/* The layer table has one column of defaults per layer type, with an empty cell where the type lacks the parameter. */
static void print_parameter_table(bool is_layer_table) {
  puts(is_layer_table ? "## Each layer\n\n| parameter | blades | tufts | cards | props | allowed | unit | meaning |\n"
                        "| --- | --- | --- | --- | --- | --- | --- | --- |"
                      : "## The whole look\n\n| parameter | default | allowed | unit | meaning |\n"
                        "| --- | --- | --- | --- | --- |");
  const SwardParam *param;
  for (uint32_t i = 0; (param = sward_param(i)); i++) {
    if ((param->forms != 0) != is_layer_table) continue;
    printf("| `%s` | ", param->name);
    for (uint32_t form = 0; form < (is_layer_table ? SWARD_FORM_COUNT : 1); form++) {
      if (!is_layer_table || param->forms >> form & 1) print_default_value(param, param->initial[form]);
      printf(" | ");
    }
    print_allowed_values(param);
    printf(" | %s | %s |\n", param->unit, param->meaning);
  }
}

static bool print_look(const char *name) {
  LoadedLook loaded;
  char *json_text = nullptr;
  const bool succeeded = loaded_look_read(&loaded, name) &&
                         (sward_json_write(loaded.look, &json_text) == SWARD_OK || FAIL_OUT_OF_MEMORY());
  if (succeeded) (void)fputs(json_text, stdout);
  free(json_text);
  loaded_look_destroy(&loaded);
  return succeeded;
}

static bool run_looks(const void *command_options) {
  const LooksOptions *options = command_options;
  if (options->look) return print_look(options->look);
  if (options->prints_parameters) {
    print_parameter_table(false);
    puts("");
    print_parameter_table(true);
  } else {
    for (uint32_t i = 0; sward_preset_name(i); i++) puts(sward_preset_name(i));
  }
  return true;
}

const Command LOOKS_COMMAND = {
    .name = "looks",
    .synopsis = "[NAME|FILE.json]",
    .summary = "List the presets, or print a look as a look file.",
    .help_footer = "The first preset is the default look. A file is validated and printed with every parameter.\n\n"
                   "Examples:\n"
                   "  sward looks\n"
                   "  sward looks blades > mine.json\n"
                   "  sward looks --parameters\n",
    .schema = {.command = "sward looks", .groups = {{.options = LOOKS_OPTIONS}}, .max_operand_count = 1},
    .options_size = sizeof(LooksOptions),
    .resolve_options = resolve_looks_options,
    .run = run_looks,
};
