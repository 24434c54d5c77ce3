/* `sward view`: the options of the interactive viewer. */
#include "cli/commands/commands.h"

#include "cli/viewer/viewer.h"
#include "common/enum_names.h"

#define MEMBER(name) .offset = offsetof(ViewOptions, name)

static const ArgsOption VIEW_OPTIONS[] = {
    {"--mode", MOVEMENT_MODE_NAMES, "initial movement mode (walk)", MEMBER(movement_mode), args_parse_enum},
    {"--screenshots", "DIRECTORY", "directory for screenshots (the current directory)", MEMBER(screenshot_directory),
     args_parse_string},
    {},
};

static void set_view_defaults(void *options) {
  *(ViewOptions *)options = (ViewOptions){.scene = get_default_scene_options()};
}

static bool resolve_view_options(void *options, const Args *args) {
  return resolve_terrain_source(&((ViewOptions *)options)->scene.terrain, args);
}

static bool run_view(const void *options) { return viewer_run(options); }

const Command VIEW_COMMAND = {
    .name = "view",
    .synopsis = "[TERRAIN]",
    .summary = "Walk, fly and drive through the grass in a window.",
    .help_footer =
        "Keys:\n" VIEWER_KEY_HELP "\n\n"
        "A look file is reloaded whenever it is saved. --json describes the last frame when the window closes.\n\n"
        "Examples:\n"
        "  sward view\n"
        "  sward view hills.tif --mode fly --eye 40\n"
        "  sward view level.glb --node Ground\n"
        "  sward looks blades > mine.json && sward view --look mine.json\n",
    .schema = {.command = "sward view",
               .groups = {SCENE_OPTION_GROUPS(offsetof(ViewOptions, scene)),
                          {.options = VIEW_OPTIONS},
                          {JSON_OPTIONS, MEMBER(prints_json)}},
               .max_operand_count = 1},
    .options_size = sizeof(ViewOptions),
    .set_defaults = set_view_defaults,
    .resolve_options = resolve_view_options,
    .run = run_view,
};
