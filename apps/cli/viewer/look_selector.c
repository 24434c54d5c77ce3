#include "cli/viewer/look_selector.h"

#include "common/enum_names.h"
#include "common/math.h"
#include "io/log.h"

#include <stdio.h>
#include <string.h>

typedef struct Season {
  const char *name;
  double dry, winter;
} Season;

/* NaN keeps the look's value. */
static const Season SEASONS[] = {
    {"default season", NAN, NAN}, {"spring", 0, 0}, {"summer", 0.4, 0}, {"autumn", 0.9, 0}, {"winter", 0.9, 1}};

LookSelector look_selector_create(Scene *scene, const SceneOptions *options) {
  return (LookSelector){
      .scene = scene, .options = options, .watcher = file_watcher_create(options->look), .quality = options->quality};
}

static int wrap_index(int index, int count) { return (index + count) % count; }

/* Returns null if `index` is past the last look. */
static const char *get_look_name(const LookSelector *selector, int index) {
  const char *name = selector->options->look;
  for (uint32_t preset_index = 0; name && index > 0; preset_index++) {
    name = sward_preset_name(preset_index);
    if (name && strcmp(name, selector->options->look) != 0) index--;
  }
  return name;
}

static void update_error(LookSelector *selector, bool succeeded) {
  (void)snprintf(selector->error, sizeof selector->error, "%.500s", succeeded ? "" : log_get_last_error());
}

static bool apply_season(const LookSelector *selector) {
  Scene *scene = selector->scene;
  const Season *season = &SEASONS[selector->season_index];
  SwardLook *look;
  if (sward_look_create(nullptr, &look) != SWARD_OK) return FAIL_OUT_OF_MEMORY();
  SwardResult result = sward_look_copy(look, scene->loaded_look.look);
  if (!result && !isnan(season->dry)) result = sward_look_set_number(look, "season.dry", season->dry);
  if (!result && !isnan(season->winter)) result = sward_look_set_number(look, "season.winter", season->winter);
  const bool succeeded =
      (!result || FAIL("%s", sward_look_error(look))) && scene_check_result(scene, sward_set_look(scene->field, look));
  if (succeeded) scene_match_ground_to_look(scene, look);
  sward_look_destroy(look);
  return succeeded;
}

/* --set applies only to look 0, because it may name layers that the presets lack. */
static void select_look(LookSelector *selector, int look_index) {
  selector->look_index = look_index;
  const StringList *overrides = look_index == 0 ? &selector->options->overrides : &(StringList){0};
  update_error(selector, scene_set_look(selector->scene, get_look_name(selector, look_index), overrides) &&
                             apply_season(selector));
}

void look_selector_reload(LookSelector *selector) { select_look(selector, selector->look_index); }

void look_selector_cycle_look(LookSelector *selector, int direction) {
  int count = 1;
  while (get_look_name(selector, count)) count++;
  select_look(selector, wrap_index(selector->look_index + direction, count));
}

void look_selector_cycle_season(LookSelector *selector, int direction) {
  selector->season_index = wrap_index(selector->season_index + direction, ARRAY_LENGTH(SEASONS));
  if (!apply_season(selector)) update_error(selector, false);
}

void look_selector_cycle_quality(LookSelector *selector, int direction) {
  const int current_level = (int)(direction > 0 ? floorf(selector->quality) : ceilf(selector->quality));
  selector->quality = (float)wrap_index(current_level + direction, (int)SWARD_QUALITY_ULTRA + 1);
  (void)sward_set_quality(selector->scene->field, selector->quality);
}

void look_selector_poll_file(LookSelector *selector, double now_s) {
  if (is_look_file(selector->options->look) && file_watcher_poll(&selector->watcher, now_s)) select_look(selector, 0);
}

void look_selector_describe(const LookSelector *selector, char *out_text, size_t capacity) {
  const char *look = get_look_name(selector, selector->look_index), *season = SEASONS[selector->season_index].name;
  if (strrchr(look, '/')) look = strrchr(look, '/') + 1;
  const EnumName quality = get_enum_name(QUALITY_NAMES, (unsigned)selector->quality);
  if (selector->quality == floorf(selector->quality))
    (void)snprintf(out_text, capacity, "%s, %.*s, %s", look, quality.length, quality.text, season);
  else
    (void)snprintf(out_text, capacity, "%s, quality %.3g, %s", look, selector->quality, season);
}
