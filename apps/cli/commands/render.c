/* `sward render`: writes one image, or a numbered sequence along a camera path. */
#include "cli/commands/commands.h"

#include "cli/camera_path.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "io/log.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

/* A keep fraction above this rounds to 100 %, so it is not reported. */
constexpr float MAX_REPORTED_KEEP_FRACTION = 0.995f;

typedef struct RenderOptions {
  SceneOptions scene;
  const char *output_path; /* in a sequence, its last run of # characters is replaced by the frame index */
  StringList waypoints;    /* values for parse_waypoint() */
  double frames_per_second;
  uint32_t frame_count;
  bool prints_json;
} RenderOptions;

static bool validate_waypoint(const ArgsOption *, const char *text, void *) {
  return parse_waypoint(text, (double[2]){});
}

#define MEMBER(name) .offset = offsetof(RenderOptions, name)

static const ArgsOption SEQUENCE_OPTIONS[] = {
    {"--frames", "N", "number of images; the #s of the output take the index (1)", MEMBER(frame_count),
     args_parse_integer, 1, 1e5},
    {"--fps", "N", "frames per second of animation time (30)", MEMBER(frames_per_second), args_parse_number, 0.01,
     1000},
    {"--to", "X,Z", "a waypoint of the camera path; may be repeated", MEMBER(waypoints), validate_waypoint,
     -MAX_COORDINATE_M, MAX_COORDINATE_M, .is_repeatable = true},
    {},
};

static void set_render_defaults(void *options) {
  *(RenderOptions *)options =
      (RenderOptions){.scene = get_default_scene_options(), .frames_per_second = 30, .frame_count = 1};
}

static bool resolve_render_options(void *command_options, const Args *args) {
  RenderOptions *options = command_options;
  if (!options->output_path) return report_missing_argument(&RENDER_COMMAND, "--output");
  if (options->waypoints.count > 0 && options->frame_count < 2) return FAIL("--to needs --frames N, with N >= 2");
  if (options->frame_count > 1 && !strchr(options->output_path, '#'))
    return FAIL("--output %s needs a # for each digit of the frame index when --frames is %u, as in frame-####.png",
                options->output_path, options->frame_count);
  return resolve_terrain_source(&options->scene.terrain, args);
}

static bool format_frame_path(const RenderOptions *options, uint32_t frame_index, char out_path[PATH_MAX]) {
  const char *pattern = options->output_path, *last_digit = strrchr(pattern, '#'), *first_digit = last_digit;
  while (first_digit && first_digit > pattern && first_digit[-1] == '#') first_digit--;
  const int length = options->frame_count == 1 || !last_digit
                         ? snprintf(out_path, PATH_MAX, "%s", pattern)
                         : snprintf(out_path, PATH_MAX, "%.*s%0*u%s", (int)(first_digit - pattern), pattern,
                                    (int)(last_digit + 1 - first_digit), frame_index, last_digit + 1);
  return length < PATH_MAX || FAIL("--output is %d bytes long; the limit is %d", length, PATH_MAX - 1);
}

static bool check_frame_paths(const RenderOptions *options) {
  char path[PATH_MAX];
  for (uint32_t i = 0; i < options->frame_count; i++)
    if (!format_frame_path(options, i, path) || !check_output_path(path)) return false;
  return true;
}

static bool write_frames(const RenderOptions *options, Scene *scene, const CameraPath *camera_path,
                         Renderer *renderer) {
  Progress progress = {.frame_count = options->frame_count};
  bool succeeded = true;
  for (uint32_t i = 0; succeeded && i < options->frame_count; i++) {
    progress_show(&progress, i);
    scene->frame.seconds = options->scene.time_s + i / options->frames_per_second;
    camera_path_update_pose(camera_path, i, options->frame_count, &scene->frame.pose);
    char path[PATH_MAX];
    succeeded = format_frame_path(options, i, path) && render_output_png(path, renderer, &scene->frame);
  }
  log_clear_status();
  return succeeded;
}

static void report_missing_plants(const Scene *scene, Renderer *renderer) {
  const char *warning = sward_get_warning(scene->field);
  if (*warning) log_note("%s", warning);
  const float keep_fraction = sward_stats(scene->field).kept_share;
  if (keep_fraction < MAX_REPORTED_KEEP_FRACTION)
    log_note("the look exceeds the instance budget; %.0f %% of its plants are drawn", 100 * keep_fraction);
  SwardCounts counts;
  if (sward_look_layer_count(scene->loaded_look.look) > 0 && renderer_read_counts(renderer, &counts, nullptr) &&
      counts.plants == 0)
    log_note("no plant is visible; check the camera, the mask, and each layer's reach and rules");
}

static bool render_sequence(const RenderOptions *options, Scene *scene, const CameraPath *camera_path) {
  Gpu gpu;
  SwardMessage error;
  if (!gpu_open(&gpu, &(GpuOptions){.api = options->scene.api}, &error)) return FAIL("%s", error.text);
  RendererOptions target = renderer_get_default_options();
  target.width = options->scene.size_px[0];
  target.height = options->scene.size_px[1];
  target.sample_count = options->scene.sample_count;
  Renderer *renderer = nullptr;
  const bool succeeded =
      (renderer_create(&gpu, scene->field, &scene->terrain, scene->mesh, &target, &renderer, &error) ||
       FAIL("%s", error.text)) &&
      write_frames(options, scene, camera_path, renderer) &&
      (!options->prints_json || scene_print_json(scene, &gpu, renderer, target.width, target.height));
  if (succeeded) report_missing_plants(scene, renderer);
  renderer_destroy(renderer);
  gpu_close(&gpu);
  return succeeded;
}

static bool run_render(const void *command_options) {
  const RenderOptions *options = command_options;
  if (!check_frame_paths(options)) return false;
  Scene scene;
  CameraPath camera_path = {};
  /* The paths are checked again once every input file is known. */
  const bool succeeded = scene_load(&scene, &options->scene) && check_frame_paths(options) &&
                         camera_path_create(&camera_path, &scene, &options->scene, &options->waypoints) &&
                         render_sequence(options, &scene, &camera_path);
  camera_path_destroy(&camera_path);
  scene_destroy(&scene);
  return succeeded;
}

const Command RENDER_COMMAND = {
    .name = "render",
    .synopsis = "[TERRAIN] -o OUT.png",
    .summary = "Render images of a terrain file, or of the procedural terrain.",
    .help_footer =
        "TERRAIN is a GeoTIFF, ESRI ASCII, SRTM .hgt, PNG, JPEG, WebP, TGA, DDS, BMP, HDR, EXR or raw heightmap,\n"
        "or a glTF, OBJ or FBX model. Its centre is at 0,0; east is +x and north is -z.\n\n"
        "Examples:\n"
        "  sward render -o meadow.png\n"
        "  sward render hills.tif --look blades --at 120,-40 --heading 90 --sun 100,12 -o dawn.png\n"
        "  sward render island.png --cell 2 --height-range 0,180 --mask paths.png -o island-grass.png\n"
        "  sward render level.glb --node Ground --scenery Houses --vertex-mask green -o level.png\n"
        "  sward render --look mine.json --set wind.strength=0.8 --json -o windy.png\n"
        "  sward render --frames 240 --to 0,-12 --to 10,-20 -o 'walk-###.png'\n",
    .schema = {.command = "sward render",
               .groups = {{OUTPUT_OPTIONS, MEMBER(output_path)},
                          SCENE_OPTION_GROUPS(offsetof(RenderOptions, scene)),
                          {.options = SEQUENCE_OPTIONS},
                          {JSON_OPTIONS, MEMBER(prints_json)}},
               .max_operand_count = 1},
    .options_size = sizeof(RenderOptions),
    .set_defaults = set_render_defaults,
    .resolve_options = resolve_render_options,
    .run = run_render,
};
