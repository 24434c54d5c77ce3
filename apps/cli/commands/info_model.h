/* `sward info` for a model. */
#ifndef SWARD_CLI_COMMANDS_INFO_MODEL_H
#define SWARD_CLI_COMMANDS_INFO_MODEL_H

#include "io/model/ground_loader.h"

/* Prints each node of the model at `options->path` that has triangles, as a table or as JSON. */
[[nodiscard]] bool print_model_info(const ModelOptions *options, bool prints_json);

#endif
