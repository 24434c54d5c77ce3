/* The interactive viewer: the main loop that connects input, player, scene and window. */
#ifndef SWARD_CLI_VIEWER_VIEWER_H
#define SWARD_CLI_VIEWER_VIEWER_H

#include "cli/scene_options.h"

/* On each line, a tab separates the keys from their action. */
#define VIEWER_KEY_HELP                                                                                                \
  "  W A S D      \tmove; Shift is faster\n"                                                                           \
  "  arrows, drag \tlook around\n"                                                                                     \
  "  1 2 3        \twalk, fly, drive\n"                                                                                \
  "  Space, C     \tfly up and down; Space brakes\n"                                                                   \
  "  M, X         \tmower on or off; undo all mowing\n"                                                                \
  "  L Q N        \tnext look, quality, season; Shift goes back\n"                                                     \
  "  T, E         \tturn and raise the sun; Shift goes back\n"                                                         \
  "  R            \treload the look and its files\n"                                                                   \
  "  P            \tscreenshot\n"                                                                                      \
  "  V            \tvertical sync\n"                                                                                   \
  "  H            \tshow less or more text\n"                                                                          \
  "  Esc          \tquit"

typedef struct ViewOptions {
  SceneOptions scene;
  const char *screenshot_directory; /* null for the current directory */
  uint32_t movement_mode;           /* a MovementMode */
  bool prints_json;
} ViewOptions;

/* Loads the scene and runs until the window is closed. Prints the error on failure. */
[[nodiscard]] bool viewer_run(const ViewOptions *options);

#endif
