#include "bench/scene.h"

#include <cglm/cglm.h>
#include <jansson.h>
#include <string.h>

#include "bench/terrain.h"
#include "bench_text.h"
#include "common/error.h"
#include "common/math.h"

static bool read_vec3(json_t *array, float values[3]) {
  for (size_t i = 0; i < 3; i++) values[i] = (float)json_number_value(json_array_get(array, i));
  return json_array_size(array) == 3;
}

static bool read_wave(json_t *item, SceneWave *wave) {
  const char *z_wave;
  if (json_unpack(item, "{sF sF sF sF sF ss}", "amplitude", &wave->amplitude_m, "xScale", &wave->x_scale_m, "xPhase",
                  &wave->x_phase_rad, "zScale", &wave->z_scale_m, "zPhase", &wave->z_phase_rad, "zWave", &z_wave))
    return false;
  if (strcmp(z_wave, "cos") == 0) wave->z_phase_rad += M_PI / 2;
  return true;
}

static bool read_mesh_band(json_t *item, SceneMeshBand *band) {
  return !json_unpack(item, "{sF sF}", "step", &band->step_m, "until", &band->end_m) && band->step_m > 0;
}

static bool read_rock(json_t *item, SceneRock *rock) {
  double yaw_deg;
  if (json_unpack(item, "{s[FF] s[FFF] sF}", "at", &rock->x_m, &rock->z_m, "size", &rock->size_m[0], &rock->size_m[1],
                  &rock->size_m[2], "yawDegrees", &yaw_deg))
    return false;
  rock->cos_yaw = cos(yaw_deg * RADIANS_PER_DEGREE);
  rock->sin_yaw = sin(yaw_deg * RADIANS_PER_DEGREE);
  return true;
}

static bool read_view_environment(json_t *item, const Scene *scene, SceneView *view) {
  json_t *cascade_radii = json_object_get(item, "cascades");
  view->cascade_count = cascade_radii ? (uint32_t)json_array_size(cascade_radii) : 1;
  if (view->cascade_count > SWARD_MAX_CASCADES) return false;
  for (uint32_t i = 0; i < view->cascade_count; i++)
    view->cascade_widths_m[i] =
        cascade_radii ? 2 * json_number_value(json_array_get(cascade_radii, i)) : scene->shadow_width_m;
  return !json_unpack(item, "{s?{sF sF sF} s?{sF sF}}", "cliff", "x", &view->cliff.x_m, "run", &view->cliff.run_m,
                      "drop", &view->cliff.drop_m, "lawns", "size", &view->lawns.size_m, "spacing",
                      &view->lawns.spacing_m);
}

static bool read_view(const char *name, json_t *item, const Scene *scene, SceneView *view) {
  *view = (SceneView){.fov_y_deg = scene->fov_y_deg, .cliff.run_m = 1, .frames_per_move = 1};
  snprintf(view->name, sizeof view->name, "%s", name);
  double radius_m = 0;
  const bool is_valid = !json_unpack(
      item, "{s[FF] sF sF sF s?F s?F s?F s?F s?i}", json_object_get(item, "pivot") ? "pivot" : "start", &view->x_m,
      &view->z_m, "eye", &view->eye_height_m, "pitchDegrees", &view->pitch_deg, "headingDegrees", &view->heading_deg,
      "speed", &view->speed_m_per_s, "degreesPerSecond", &view->turn_deg_per_s, "radius", &radius_m, "fovYDegrees",
      &view->fov_y_deg, "holdFrames", &view->frames_per_move);
  view->forward_offset_m = -radius_m;
  return is_valid && view->frames_per_move > 0 && read_view_environment(item, scene, view);
}

static bool read_views(json_t *views, Scene *scene) {
  bool is_valid = scene->view_count + json_object_size(views) <= SCENE_MAX_VIEW_COUNT;
  for (void *iterator = json_object_iter(views); is_valid && iterator;
       iterator = json_object_iter_next(views, iterator))
    is_valid = read_view(json_object_iter_key(iterator), json_object_iter_value(iterator), scene,
                         &scene->views[scene->view_count++]);
  return is_valid;
}

static bool read_lists(json_t *root, Scene *scene) {
  json_t *waves, *bands, *rocks, *views, *wide_views;
  if (json_unpack(root, "{s{so so} s{so} so so}", "terrain", "waves", &waves, "meshBands", &bands, "rocks", "boxes",
                  &rocks, "views", &views, "wideViews", &wide_views))
    return false;
  scene->wave_count = (uint32_t)json_array_size(waves);
  scene->band_count = (uint32_t)json_array_size(bands);
  scene->rock_count = (uint32_t)json_array_size(rocks);
  bool is_valid = scene->wave_count <= SCENE_MAX_ITEM_COUNT && scene->band_count <= SCENE_MAX_ITEM_COUNT &&
                  scene->rock_count <= SCENE_MAX_ITEM_COUNT;
  for (uint32_t i = 0; is_valid && i < scene->wave_count; i++)
    is_valid = read_wave(json_array_get(waves, i), &scene->waves[i]);
  for (uint32_t i = 0; is_valid && i < scene->band_count; i++)
    is_valid = read_mesh_band(json_array_get(bands, i), &scene->bands[i]);
  for (uint32_t i = 0; is_valid && i < scene->rock_count; i++)
    is_valid = read_rock(json_array_get(rocks, i), &scene->rocks[i]);
  scene->standard_view_count = (uint32_t)json_object_size(views);
  return is_valid && read_views(views, scene) && read_views(wide_views, scene);
}

static bool read_light(json_t *root, SwardLight *light) {
  json_t *fog, *to_sun, *sun, *sky, *ground;
  double start_m, end_m;
  if (json_unpack(root, "{so s{sF sF} s{so so} s{so so}}", "sky", &fog, "fog", "start", &start_m, "end", &end_m, "sun",
                  "towards", &to_sun, "irradiance", &sun, "hemisphere", "sky", &sky, "ground", &ground))
    return false;
  light->fog_start_m = (float)start_m;
  light->fog_end_m = (float)end_m;
  const bool is_valid = read_vec3(fog, light->fog) && read_vec3(to_sun, light->to_sun) && read_vec3(sun, light->sun) &&
                        read_vec3(sky, light->sky) && read_vec3(ground, light->ground);
  glm_vec3_normalize(light->to_sun);
  return is_valid;
}

static bool read_settings(json_t *root, Scene *scene) {
  json_t *ground, *rock;
  return !json_unpack(root, "{sF si s{sF sF sF}}", "frameSeconds", &scene->frame_duration_s, "pathFrames",
                      &scene->path_frame_count, "camera", "fovYDegrees", &scene->fov_y_deg, "near", &scene->near_m,
                      "far", &scene->far_m) &&
         !json_unpack(root, "{s{si sF sF sF sF sF}}", "shadow", "mapSize", &scene->shadow_map_size_px, "width",
                      &scene->shadow_width_m, "distance", &scene->shadow_distance_m, "near", &scene->shadow_near_m,
                      "far", &scene->shadow_far_m, "bias", &scene->shadow_bias) &&
         !json_unpack(root, "{s{so sF} s{so sF}}", "terrain", "albedo", &ground, "meshSnap", &scene->mesh_snap_m,
                      "rocks", "albedo", &rock, "sunk", &scene->rock_depth_m) &&
         read_vec3(ground, scene->ground_albedo) && read_vec3(rock, scene->rock_albedo);
}

bool scene_load(Scene *scene, SwardMessage *out_error) {
  *scene = (Scene){0};
  json_t *root = json_loads(bench_scene_json, 0, nullptr);
  const bool is_valid = read_settings(root, scene) && read_light(root, &scene->light) && read_lists(root, scene);
  json_decref(root);
  return is_valid ||
         FAIL_WITH_MESSAGE(out_error, "the embedded scene.json has a missing value or a list that is too long");
}

SceneFrameState scene_get_frame_state(const Scene *scene, const SceneView *view, uint32_t frame_index, uint32_t width,
                                      uint32_t height) {
  const double seconds = frame_index * scene->frame_duration_s;
  const double path_time_s = (frame_index - frame_index % (uint32_t)view->frames_per_move) * scene->frame_duration_s;
  const double heading_deg = view->heading_deg + view->turn_deg_per_s * path_time_s;
  const double forward_offset_m = view->forward_offset_m + view->speed_m_per_s * path_time_s;
  const double x_m = view->x_m + forward_offset_m * sin(heading_deg * RADIANS_PER_DEGREE);
  const double z_m = view->z_m - forward_offset_m * cos(heading_deg * RADIANS_PER_DEGREE);
  const double ground_y_m = get_scene_height(scene, view, x_m, z_m);
  const CameraPose pose = {
      {x_m, ground_y_m + view->eye_height_m, z_m}, (float)heading_deg, (float)view->pitch_deg, (float)view->fov_y_deg};

  SceneFrameState state = {
      .frame = {camera_create_perspective(&pose, width, height, (float)scene->near_m, (float)scene->far_m), seconds},
      .light = scene->light,
  };
  const float *to_sun = scene->light.to_sun;
  const double sun_distance_m = scene->shadow_distance_m;
  const SwardPoint sun_position = {x_m + to_sun[0] * sun_distance_m, ground_y_m + to_sun[1] * sun_distance_m,
                                   z_m + to_sun[2] * sun_distance_m};
  state.light.cascade_count = view->cascade_count;
  for (uint32_t i = 0; i < view->cascade_count; i++)
    state.light.cascades[i] = (SwardCascade){
        camera_create_sun_orthographic(sun_position, to_sun, (float)view->cascade_widths_m[i],
                                       (float)scene->shadow_near_m, (float)scene->shadow_far_m,
                                       (uint32_t)scene->shadow_map_size_px),
        (float)scene->shadow_bias,
    };
  return state;
}
