#include "cli/viewer/viewer.h"

#include "cli/output.h"
#include "cli/viewer/input.h"
#include "cli/viewer/interaction.h"
#include "cli/viewer/look_selector.h"
#include "cli/viewer/overlay.h"
#include "common/enum_names.h"
#include "common/math.h"
#include "io/log.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sward/play.h>
#include <unistd.h>

constexpr double MAX_DELTA_TIME_S = 0.25;    /* limits how far the player moves during a stall */
constexpr double FRAME_TIME_WINDOW_S = 0.25; /* the frame time is averaged over this interval */
constexpr double NOTICE_DURATION_S = 5.0;

typedef enum OverlayLevel { OVERLAY_STATUS_AND_KEYS, OVERLAY_STATUS, OVERLAY_HIDDEN, OVERLAY_LEVEL_COUNT } OverlayLevel;

typedef struct FrameTimer {
  double window_start_s, mean_frame_time_ms;
  int frame_count;
} FrameTimer;

/* A message that is displayed until `expiry_s`. */
typedef struct Notice {
  char text[512];
  TextStyle style;
  double expiry_s;
} Notice;

typedef struct Viewer {
  const ViewOptions *options;
  Scene scene;
  LookSelector look_selector;
  Player player;
  Mower mower;
  ViewerWindow window;
  Input input;
  Overlay *overlay;
  Renderer *renderer;
  RendererOptions target;
  SwardCounts counts;
  FrameTimer frame_timer;
  Notice notice;
  SwardMessage warning; /* the field's, when it was last shown */
  OverlayLevel overlay_level;
  double now_s;
  bool is_screenshot_pending;
} Viewer;

static const char *find_unused_screenshot_path(const char *directory, char path[PATH_MAX]) {
  unsigned number = 1;
  do {
    (void)snprintf(path, PATH_MAX, "%.*s/sward-%04u.png", PATH_MAX - 32, directory ? directory : ".", number++);
  } while (access(path, F_OK) == 0);
  return path;
}

static void show_notice(Viewer *viewer, TextStyle style, const char *prefix, const char *text) {
  viewer->notice = (Notice){.style = style, .expiry_s = glfwGetTime() + NOTICE_DURATION_S};
  (void)snprintf(viewer->notice.text, sizeof viewer->notice.text, "%s%.500s", prefix, text);
}

static void show_new_warning(Viewer *viewer) {
  const char *warning = sward_get_warning(viewer->scene.field);
  if (strcmp(warning, viewer->warning.text) == 0) return;
  (void)snprintf(viewer->warning.text, sizeof viewer->warning.text, "%s", warning);
  if (!*warning) return;
  show_notice(viewer, TEXT_STYLE_ERROR, "", warning);
  log_note("%s", warning);
}

static void take_screenshot(Viewer *viewer) {
  char path[PATH_MAX];
  if (render_output_png(find_unused_screenshot_path(viewer->options->screenshot_directory, path), viewer->renderer,
                        &viewer->scene.frame))
    show_notice(viewer, TEXT_STYLE_NORMAL, "wrote ", path);
  else
    show_notice(viewer, TEXT_STYLE_ERROR, "", log_get_last_error());
  viewer->is_screenshot_pending = false;
}

static void undo_mowing(Viewer *viewer) {
  (void)sward_clear_edits(viewer->scene.field);
  viewer->mower = (Mower){0};
}

static void turn_sun(FrameParams *frame, int direction) {
  constexpr float STEP_DEG = 15;
  frame->sun_azimuth_deg = fmodf(frame->sun_azimuth_deg + (float)direction * STEP_DEG + 720, 360);
}

static void raise_sun(FrameParams *frame, int direction) {
  constexpr float STEP_DEG = 4;
  frame->sun_elevation_deg = fminf(fmaxf(frame->sun_elevation_deg + (float)direction * STEP_DEG, -90), 90);
}

static void handle_key_press(Viewer *viewer, KeyPress press) {
  const int direction = press.has_shift ? -1 : 1;
  switch (press.key) {
  case GLFW_KEY_1:
  case GLFW_KEY_2:
  case GLFW_KEY_3: player_set_mode(&viewer->player, (MovementMode)(press.key - GLFW_KEY_1)); break;
  case GLFW_KEY_M: viewer->mower.is_enabled = !viewer->mower.is_enabled; break;
  case GLFW_KEY_X: undo_mowing(viewer); break;
  case GLFW_KEY_L: look_selector_cycle_look(&viewer->look_selector, direction); break;
  case GLFW_KEY_Q: look_selector_cycle_quality(&viewer->look_selector, direction); break;
  case GLFW_KEY_N: look_selector_cycle_season(&viewer->look_selector, direction); break;
  case GLFW_KEY_T: turn_sun(&viewer->scene.frame, direction); break;
  case GLFW_KEY_E: raise_sun(&viewer->scene.frame, direction); break;
  case GLFW_KEY_R: look_selector_reload(&viewer->look_selector); break;
  case GLFW_KEY_P: viewer->is_screenshot_pending = true; break;
  case GLFW_KEY_V: window_toggle_vsync(&viewer->window); break;
  case GLFW_KEY_H: viewer->overlay_level = (viewer->overlay_level + 1) % OVERLAY_LEVEL_COUNT; break;
  case GLFW_KEY_ESCAPE: glfwSetWindowShouldClose(viewer->window.handle, GLFW_TRUE); break;
  default: break;
  }
}

/* If an edit fails, for example at the field's limit, this disables the mower and the viewer continues. */
static void apply_mowing(Viewer *viewer) {
  const Scene *scene = &viewer->scene;
  if (scene_check_result(scene, update_mower(scene->field, &viewer->player, &viewer->mower, !scene->mesh))) return;
  viewer->mower.is_enabled = false;
  show_notice(viewer, TEXT_STYLE_ERROR, "", log_get_last_error());
}

static bool update_simulation(Viewer *viewer, bool is_hidden) {
  const Controls controls = input_poll(&viewer->input, is_hidden);
  const double now_s = glfwGetTime(), delta_time_s = fmin(now_s - viewer->now_s, MAX_DELTA_TIME_S);
  viewer->now_s = now_s;
  for (int i = 0; i < viewer->input.press_count; i++) handle_key_press(viewer, viewer->input.presses[i]);
  look_selector_poll_file(&viewer->look_selector, now_s);
  player_move(&viewer->player, &controls, delta_time_s);
  viewer->scene.frame.pose = viewer->player.pose;
  viewer->scene.frame.seconds += delta_time_s;
  if (viewer->renderer) apply_mowing(viewer);
  return scene_check_result(&viewer->scene, update_player_tramplers(viewer->scene.field, &viewer->player));
}

/* Counts one frame. Returns true if that completed an averaging interval. */
static bool update_frame_timer(FrameTimer *frame_timer, double now_s) {
  frame_timer->frame_count++;
  if (now_s < frame_timer->window_start_s + FRAME_TIME_WINDOW_S) return false;
  *frame_timer =
      (FrameTimer){.window_start_s = now_s,
                   .mean_frame_time_ms = 1e3 * (now_s - frame_timer->window_start_s) / frame_timer->frame_count};
  return true;
}

/* The title repeats the overlay's text, for screen readers and for when the overlay is hidden. */
static void set_title(const Viewer *viewer, const char *status, const char *error, const char *notice) {
  char title[2048];
  (void)snprintf(title, sizeof title, "Sward | %s%s%s%s%s", status, *error ? " | " : "", error, *notice ? " | " : "",
                 notice);
  /* Wayland disconnects a client whose title is not UTF-8, and a file name may have any encoding. */
  for (char *character = title; *character; character++)
    if (*character < ' ' || *character > '~') *character = '?';
  glfwSetWindowTitle(viewer->window.handle, title);
}

static void update_status_text(Viewer *viewer) {
  const Player *player = &viewer->player;
  char selection[256], mowing[48] = "", status[512];
  const EnumName mode = get_enum_name(MOVEMENT_MODE_NAMES, player->mode);
  look_selector_describe(&viewer->look_selector, selection, sizeof selection);
  if (viewer->mower.is_enabled)
    (void)snprintf(mowing, sizeof mowing, viewer->scene.mesh ? ", mowing" : ", mown %.1f m3",
                   viewer->mower.cut_volume_m3);
  const bool has_new_mean = update_frame_timer(&viewer->frame_timer, viewer->now_s);
  (void)snprintf(status, sizeof status,
                 "%s | %.*s at %.1f,%.1f, eye %.1f, heading %.0f%s | %.1f ms%s | %u plants, %u triangles", selection,
                 mode.length, mode.text, player->pose.position.x, player->pose.position.z, player->eye_height_m,
                 player->pose.heading_deg, mowing, viewer->frame_timer.mean_frame_time_ms,
                 window_has_vsync(&viewer->window) ? " synced" : "", viewer->counts.plants, viewer->counts.triangles);
  const char *error = viewer->look_selector.error,
             *notice = viewer->now_s < viewer->notice.expiry_s ? viewer->notice.text : "";
  if (has_new_mean) set_title(viewer, status, error, notice);
  overlay_append_text(viewer->overlay, TEXT_STYLE_ERROR, error);
  overlay_append_text(viewer->overlay, viewer->notice.style, notice);
  if (viewer->overlay_level != OVERLAY_HIDDEN) overlay_append_text(viewer->overlay, TEXT_STYLE_NORMAL, status);
  if (viewer->overlay_level == OVERLAY_STATUS_AND_KEYS)
    overlay_append_text(viewer->overlay, TEXT_STYLE_NORMAL, VIEWER_KEY_HELP);
}

/* Creates the renderer, or resizes it to match the window. */
static bool ensure_renderer(Viewer *viewer, SwardMessage *out_error) {
  const WGPUSurfaceConfiguration *config = &viewer->window.config;
  if (config->width == viewer->target.width && config->height == viewer->target.height) return true;
  viewer->target =
      (RendererOptions){config->width, config->height, viewer->options->scene.sample_count, config->format};
  Scene *scene = &viewer->scene;
  return viewer->renderer ? renderer_resize(viewer->renderer, config->width, config->height, out_error)
                          : renderer_create(&viewer->window.gpu, scene->field, &scene->terrain, scene->mesh,
                                            &viewer->target, &viewer->renderer, out_error);
}

static bool draw_frame(Viewer *viewer) {
  GpuTexture frame;
  if (!window_acquire_frame(&viewer->window, &frame)) return false;
  if (!frame.desc.width) return true;
  show_new_warning(viewer);
  update_status_text(viewer);
  SwardMessage error;
  const bool succeeded =
      ensure_renderer(viewer, &error) && renderer_draw(viewer->renderer, &viewer->scene.frame, &frame, &error) &&
      renderer_poll_counts(viewer->renderer, &viewer->counts, &error) && overlay_draw(viewer->overlay, &frame, &error);
  window_present_frame(&viewer->window, &frame);
  if (!succeeded) return FAIL("%s", error.text);
  if (viewer->is_screenshot_pending) take_screenshot(viewer);
  return true;
}

static bool run_main_loop(Viewer *viewer) {
  ViewerWindow *window = &viewer->window;
  viewer->overlay = overlay_create(window);
  if (!viewer->overlay) return FAIL_OUT_OF_MEMORY();
  log_flush_notes();
  input_attach(&viewer->input, window->handle);
  viewer->player =
      player_create(&viewer->scene.terrain, viewer->scene.frame.pose, (MovementMode)viewer->options->movement_mode);
  viewer->now_s = viewer->frame_timer.window_start_s = glfwGetTime();
  for (bool is_visible = true; !glfwWindowShouldClose(window->handle);) {
    if (!update_simulation(viewer, !is_visible)) return false;
    is_visible = window_update_size(window);
    if (is_visible && !draw_frame(viewer)) return false;
  }
  return !viewer->options->prints_json || !viewer->renderer ||
         scene_print_json(&viewer->scene, &window->gpu, viewer->renderer, viewer->target.width, viewer->target.height);
}

bool viewer_run(const ViewOptions *options) {
  char path[PATH_MAX];
  if (options->screenshot_directory &&
      !check_output_path(find_unused_screenshot_path(options->screenshot_directory, path)))
    return false;
  Viewer viewer = {.options = options};
  viewer.look_selector = look_selector_create(&viewer.scene, &options->scene);
  bool succeeded = scene_load(&viewer.scene, &options->scene);
  if (succeeded) {
    succeeded = window_open(&viewer.window, options->scene.api, options->scene.size_px[0], options->scene.size_px[1]) &&
                run_main_loop(&viewer);
    renderer_destroy(viewer.renderer);
    overlay_destroy(viewer.overlay);
    window_close(&viewer.window);
  }
  scene_destroy(&viewer.scene);
  return succeeded;
}
