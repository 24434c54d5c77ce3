/* Selects the viewer's look, season and quality. */
#ifndef SWARD_CLI_VIEWER_LOOK_SELECTOR_H
#define SWARD_CLI_VIEWER_LOOK_SELECTOR_H

#include "cli/scene.h"
#include "cli/viewer/file_watcher.h"

typedef struct LookSelector {
  Scene *scene;
  const SceneOptions *options;
  FileWatcher watcher;
  int look_index; /* 0 is the look of the command line, and the presets follow */
  int season_index;
  float quality;
  char error[512]; /* the reason that the selected look is not displayed, or empty */
} LookSelector;

/* Call it before scene_load(), so that no save of the look file is missed. */
LookSelector look_selector_create(Scene *scene, const SceneOptions *options);

/* These select the next entry if `direction` is 1 and the previous one if it is -1, and wrap around. */
void look_selector_cycle_look(LookSelector *selector, int direction);
void look_selector_cycle_season(LookSelector *selector, int direction);
void look_selector_cycle_quality(LookSelector *selector, int direction);

/* Loads the selected look and its assets again. */
void look_selector_reload(LookSelector *selector);

/* Selects and reloads the look file of the command line if it has been saved. */
void look_selector_poll_file(LookSelector *selector, double now_s);

/* Writes the selection to `out_text`, for example "meadow, high, autumn". */
void look_selector_describe(const LookSelector *selector, char *out_text, size_t capacity);

#endif
