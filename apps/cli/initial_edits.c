#include "cli/initial_edits.h"

#include "cli/auto_camera/terrain.h"
#include "common/math.h"
#include "io/log.h"

#include <math.h>
#include <sward/play.h>

constexpr float ARC_WIDTH_M = 0.12f;
constexpr float DOWNWASH_BEND_RAD = 1.5f;
constexpr float BLAST_BEND_RAD = 2;

typedef SwardResult CircleEditFunction(SwardField *field, SwardPoint centre, float radius_m);

static SwardResult cut_circle(SwardField *field, SwardPoint centre, float radius_m) {
  SwardEdit edit = sward_edit_default(SWARD_EDIT_CUT);
  edit.from = edit.to = centre;
  edit.radius_m = radius_m;
  return sward_edit(field, &edit, nullptr);
}

static SwardResult wet_circle(SwardField *field, SwardPoint centre, float radius_m) {
  SwardEdit edit = sward_edit_default(SWARD_EDIT_WET);
  edit.from = edit.to = centre;
  edit.radius_m = radius_m;
  edit.softness = 0.4f;
  return sward_edit(field, &edit, nullptr);
}

static bool apply_circles(const Scene *scene, const char *option_name, const StringList *values,
                          CircleEditFunction *apply_edit) {
  for (int i = 0; i < values->count; i++) {
    Circle circle;
    if (!parse_circle(values->items[i], &circle) || !scene_check_position(scene, option_name, circle.x_m, circle.z_m))
      return false;
    /* On a model, an edit applies only to the floor at its height. */
    const double y_m = scene->model ? sample_terrain_height(&scene->terrain, circle.x_m, circle.z_m) : 0;
    if (apply_edit(scene->field, (SwardPoint){circle.x_m, isnan(y_m) ? 0 : y_m, circle.z_m}, (float)circle.radius_m) !=
        SWARD_OK)
      return FAIL("%s %s: %s", option_name, values->items[i], sward_error(scene->field));
  }
  return true;
}

static bool apply_strokes(const Scene *scene, const char *option_name, const StringList *values, SwardEditKind kind) {
  for (int i = 0; i < values->count; i++) {
    Stroke stroke;
    if (!parse_stroke(values->items[i], &stroke)) return false;
    SwardEdit edit = sward_edit_default(kind);
    edit.from = stroke.from;
    edit.to = stroke.to;
    edit.radius_m = (float)stroke.size;
    if (sward_edit(scene->field, &edit, nullptr) != SWARD_OK)
      return FAIL("%s %s: %s", option_name, values->items[i], sward_error(scene->field));
  }
  return true;
}

static bool set_markings(const Scene *scene, const StringList *lines, const StringList *arcs) {
  SwardMarking markings[SWARD_MAX_MARKINGS];
  const int count = lines->count + arcs->count;
  if (count > SWARD_MAX_MARKINGS)
    return FAIL("--line and --arc may be given %d times in all, got %d", SWARD_MAX_MARKINGS, count);
  for (int i = 0; i < count; i++) {
    const bool is_arc = i >= lines->count;
    Stroke stroke;
    if (!parse_stroke(is_arc ? arcs->items[i - lines->count] : lines->items[i], &stroke)) return false;
    markings[i] = (SwardMarking){.from = stroke.from,
                                 .to = stroke.to,
                                 .arc_rad = is_arc ? (float)(stroke.size * RADIANS_PER_DEGREE) : 0,
                                 .width_m = is_arc ? ARC_WIDTH_M : (float)stroke.size,
                                 .colour = {1, 1, 1}};
  }
  return sward_set_markings(scene->field, markings, (uint32_t)count) == SWARD_OK ||
         FAIL("--line or --arc: %s", sward_error(scene->field));
}

static bool set_wind_sources(const Scene *scene, const SceneOptions *options) {
  SwardWindSource sources[SWARD_MAX_WIND_SOURCES];
  const int first_blast = options->downwashes.count, count = first_blast + options->blasts.count;
  if (count > SWARD_MAX_WIND_SOURCES)
    return FAIL("--downwash and --blast may be given %d times in all, got %d", SWARD_MAX_WIND_SOURCES, count);
  for (int i = 0; i < count; i++) {
    const bool is_blast = i >= first_blast;
    Circle circle;
    if (!parse_circle(is_blast ? options->blasts.items[i - first_blast] : options->downwashes.items[i], &circle))
      return false;
    const float ground_m = sample_terrain_height(&scene->terrain, circle.x_m, circle.z_m);
    sources[i] = (SwardWindSource){.centre = {circle.x_m, isnan(ground_m) ? 0 : ground_m, circle.z_m},
                                   .kind = is_blast ? SWARD_WIND_BLAST : SWARD_WIND_DOWNWASH,
                                   .radius_m = (float)circle.radius_m,
                                   .bend_rad = is_blast ? BLAST_BEND_RAD : DOWNWASH_BEND_RAD,
                                   .age_s = (float)options->time_s};
  }
  return sward_set_wind_sources(scene->field, sources, (uint32_t)count) == SWARD_OK ||
         FAIL("--downwash or --blast: %s", sward_error(scene->field));
}

bool apply_initial_edits(const Scene *scene, const SceneOptions *options) {
  return apply_circles(scene, "--stamp", &options->stamps, sward_stamp) &&
         apply_circles(scene, "--cut", &options->cuts, cut_circle) &&
         apply_circles(scene, "--wet", &options->wet_circles, wet_circle) &&
         apply_strokes(scene, "--mow", &options->mown_strokes, SWARD_EDIT_CUT) &&
         apply_strokes(scene, "--lay", &options->laid_strokes, SWARD_EDIT_LAY) &&
         set_markings(scene, &options->lines, &options->arcs) && set_wind_sources(scene, options);
}
