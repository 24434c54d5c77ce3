#include "cli/scene.h"

#include "cli/auto_camera/model.h"
#include "cli/auto_camera/terrain.h"
#include "cli/initial_edits.h"
#include "common/math.h"
#include "io/log.h"

#include <stdio.h>
#include <string.h>
#include <sward/play.h>

/* The albedo of the plain over that of the grass's tips. */
constexpr double PLAIN_BRIGHTNESS = 0.85;

bool scene_set_look(Scene *scene, const char *look, const StringList *overrides) {
  if (!loaded_look_replace(&scene->loaded_look, scene->field, look, overrides)) return false;
  scene_match_ground_to_look(scene, scene->loaded_look.look);
  return true;
}

/* Approximates the distant colour of the first layer that is grass. A look without one keeps the default colour. */
static void match_plain_to_look(const SwardLook *look, float out_colour[3]) {
  memcpy(out_colour, renderer_get_default_frame().plain_colour, 3 * sizeof *out_colour);
  SwardValue dry_area;
  if (sward_look_get(look, "season.dry", &dry_area) != SWARD_OK) return;
  static const char *const names[] = {"colour.tip", "colour.pale", "colour.dry",
                                      "dry.share",  "dry.patches", "colour.gain"};
  enum { TIP, PALE, DRY, DRY_FRACTION, DRY_PATCHES, GAIN, VALUE_COUNT };
  for (uint32_t layer_index = 0; layer_index < sward_look_layer_count(look); layer_index++) {
    SwardValue values[VALUE_COUNT];
    bool is_grass = true;
    for (int i = 0; i < VALUE_COUNT && is_grass; i++) {
      char path[64];
      (void)snprintf(path, sizeof path, "layers.%u.%s", layer_index, names[i]);
      is_grass = sward_look_get(look, path, &values[i]) == SWARD_OK;
    }
    if (!is_grass) continue;
    const double dryness =
        fmin(values[DRY_FRACTION].numbers[0] + values[DRY_PATCHES].numbers[0] * dry_area.numbers[0], 1);
    for (int i = 0; i < 3; i++) {
      const double green = (values[TIP].numbers[i] + values[PALE].numbers[i]) / 2;
      out_colour[i] =
          (float)(PLAIN_BRIGHTNESS * values[GAIN].numbers[0] * (green + (values[DRY].numbers[i] - green) * dryness));
    }
    return;
  }
}

void scene_match_ground_to_look(Scene *scene, const SwardLook *look) {
  match_plain_to_look(look, scene->frame.plain_colour);
  SwardValue winter, turf;
  if (sward_look_get(look, "season.winter", &winter) == SWARD_OK) scene->frame.snow_cover = (float)winter.numbers[0];
  if (sward_look_get(look, "turf.amount", &turf) == SWARD_OK)
    scene->frame.ground_green_amount = 1 - (float)turf.numbers[0];
}

static bool create_field(Scene *scene, const SceneOptions *options) {
  if (sward_create(nullptr, options->seed, &scene->field) != SWARD_OK) return FAIL_OUT_OF_MEMORY();
  return scene_set_look(scene, options->look, &options->overrides) &&
         scene_check_result(scene, sward_set_quality(scene->field, options->quality));
}

bool scene_check_result(const Scene *scene, SwardResult result) {
  return result == SWARD_OK || FAIL("%s", sward_error(scene->field));
}

bool scene_check_position(const Scene *scene, const char *option_name, double x_m, double z_m) {
  const SwardRect *bounds = &scene->terrain.bounds;
  return (fabs(x_m) <= bounds->max_x_m && fabs(z_m) <= bounds->max_z_m) ||
         FAIL("%s %g,%g is outside the terrain, where x is within %g m of 0 and z within %g m", option_name, x_m, z_m,
              bounds->max_x_m, bounds->max_z_m);
}

static bool find_viewpoint(const SwardTerrain *terrain, const SceneOptions *options, Viewpoint *viewpoint) {
  const double heading_deg = isnan(options->heading_deg) ? 0 : options->heading_deg;
  *viewpoint = (Viewpoint){options->position_m[0], options->position_m[1], heading_deg};
  if (!isnan(options->position_m[0])) return true;
  /* The procedural terrain is designed to be viewed from the origin. */
  *viewpoint = (Viewpoint){0, 0, heading_deg};
  if (!options->terrain.path && !options->terrain.heightfield.maps.paths[TERRAIN_MAP_MASK]) return true;
  const ModelOptions *model = &options->terrain.model;
  if (model->path && !model->radial && isnan(options->heading_deg) &&
      find_model_viewpoint(terrain, options->sun_angles_deg, viewpoint))
    return true;
  return find_terrain_viewpoint(terrain, options->heading_deg, options->sun_angles_deg, viewpoint) ||
         FAIL("%s is almost entirely nodata, and no camera position was found; give one with --at X,Z",
              options->terrain.path);
}

static double find_pitch_deg(const Scene *scene, const SceneOptions *options, const Viewpoint *viewpoint,
                             double ground_y_m) {
  const double pitch_deg = choose_pitch_deg(&scene->terrain, viewpoint, options->eye_height_m, options->fov_y_deg);
  if (!options->terrain.model.radial) return pitch_deg;
  /* Adds the dip of the horizon, which is large on a small planet. */
  const double radius_m = fabs(ground_y_m - scene->mesh->origin[1]);
  return fmax(round(pitch_deg - acos(radius_m / (radius_m + options->eye_height_m)) / RADIANS_PER_DEGREE), -90);
}

static bool initialize_frame(Scene *scene, const SceneOptions *options) {
  const SwardTerrain *terrain = &scene->terrain;
  Viewpoint viewpoint;
  if (!find_viewpoint(terrain, options, &viewpoint)) return false;
  const double ground_y_m = sample_terrain_height(terrain, viewpoint.x_m, viewpoint.z_m);
  if (!scene_check_position(scene, "--at", viewpoint.x_m, viewpoint.z_m)) return false;
  if (isnan(ground_y_m))
    return FAIL("the terrain has no height (a void) at %g,%g; give another position with --at X,Z", viewpoint.x_m,
                viewpoint.z_m);

  const double pitch_deg =
      isnan(options->pitch_deg) ? find_pitch_deg(scene, options, &viewpoint, ground_y_m) : options->pitch_deg;
  FrameParams *frame = &scene->frame;
  frame->pose = (CameraPose){{viewpoint.x_m, ground_y_m + options->eye_height_m, viewpoint.z_m},
                             (float)viewpoint.heading_deg,
                             (float)pitch_deg,
                             (float)options->fov_y_deg};
  frame->seconds = options->time_s;
  frame->exposure_ev = (float)options->exposure_ev;
  frame->visibility_m = (float)options->visibility_m;
  frame->sun_azimuth_deg = (float)options->sun_angles_deg[0];
  frame->sun_elevation_deg = (float)options->sun_angles_deg[1];
  return true;
}

/* Halves the terrain's step until it resolves the splat map, which may have lines that are finer than the ground. */
static float choose_step_m(const Scene *scene) {
  constexpr float MIN_AUTOMATIC_STEP_M = 0.06f;
  const OverlayMap *splat = &scene->heightfield.maps[TERRAIN_MAP_SPLAT];
  SwardPatch patch = {.step_x_m = scene->terrain.step_m, .step_z_m = scene->terrain.step_m};
  while (splat->channel_count && patch.step_x_m / 2 >= MIN_AUTOMATIC_STEP_M &&
         placement_get_cells_per_step(&splat->placement, &patch) > 1.4)
    patch.step_x_m = patch.step_z_m /= 2;
  return (float)patch.step_x_m;
}

static bool load_terrain(Scene *scene, const SceneOptions *options) {
  if (!(options->terrain.model.path ? model_ground_load(&options->terrain.model, &scene->model)
                                    : terrain_load(&scene->heightfield, &options->terrain.heightfield)))
    return false;
  scene->terrain = scene->model ? scene->model->heightfield.terrain : scene->heightfield.terrain;
  scene->terrain.step_m = isnan(options->step_m) ? choose_step_m(scene) : (float)options->step_m;
  scene->mesh = scene->model ? &scene->model->mesh : nullptr;
  for (uint32_t i = 0; scene->model && i < scene->model->footprint_count; i++)
    if (!scene_check_result(scene, sward_add_exclusion(scene->field, &scene->model->footprints[i], nullptr)))
      return false;
  return true;
}

bool scene_load(Scene *scene, const SceneOptions *options) {
  *scene = (Scene){.frame = renderer_get_default_frame()};
  return create_field(scene, options) && load_terrain(scene, options) && initialize_frame(scene, options) &&
         apply_initial_edits(scene, options);
}

void scene_destroy(Scene *scene) {
  sward_destroy(scene->field);
  loaded_look_destroy(&scene->loaded_look);
  terrain_destroy(&scene->heightfield);
  model_ground_destroy(scene->model);
}

static json_t *create_camera_json(const Scene *scene) {
  const CameraPose *pose = &scene->frame.pose;
  const SwardPoint position = pose->position;
  /* Rounding to micrometres reproduces the value of --eye exactly. */
  const double eye_height_m =
      round(1e6 * (position.y - sample_terrain_height(&scene->terrain, position.x, position.z))) / 1e6;
  return json_pack("{s:[ff], s:o, s:f, s:f, s:f, s:[fff]}", "at", position.x, position.z, "eye",
                   isnan(eye_height_m) ? json_null() : json_real(eye_height_m), "heading", pose->heading_deg, "pitch",
                   pose->pitch_deg, "fov", pose->fov_y_deg, "position", position.x, position.y, position.z);
}

bool scene_print_json(const Scene *scene, const Gpu *gpu, Renderer *renderer, uint32_t width, uint32_t height) {
  SwardCounts counts;
  SwardMessage error;
  if (!renderer_read_counts(renderer, &counts, &error)) return FAIL("%s", error.text);
  json_t *layer_counts = json_array();
  for (uint32_t i = 0; i < sward_look_layer_count(scene->loaded_look.look); i++)
    (void)json_array_append_new(layer_counts, json_integer(counts.layer_plants[i]));
  const SwardStats stats = sward_stats(scene->field);
  return print_json(json_pack("{s:i, s:i, s:s, s:s, s:o, s:I, s:I, s:o, s:I, s:I, s:I, s:f}", "width", (int)width,
                              "height", (int)height, "backend", gpu_get_api_name(gpu), "adapter", gpu->adapter_name,
                              "camera", create_camera_json(scene), "plants", (json_int_t)counts.plants, "triangles",
                              (json_int_t)counts.triangles, "layerPlants", layer_counts, "gpuBytes",
                              (json_int_t)stats.gpu_bytes, "patchesBaked", (json_int_t)stats.patches_baked, "tiles",
                              (json_int_t)stats.tiles, "keptShare", stats.kept_share));
}
