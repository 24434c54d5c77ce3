#include "bench/runner.h"

#include <stdlib.h>
#include <time.h>

#include "bench/gameplay_load.h"
#include "bench/scene_renderer.h"
#include "bench/terrain.h"
#include "common/error.h"

/* In frames. Readbacks leave the GPU idle, and a mostly idle GPU lowers its clock, so they are infrequent. */
constexpr uint32_t COUNT_READBACK_INTERVAL = 30;

typedef struct Runner {
  const BenchmarkCase *benchmark;
  Gpu *gpu;
  FrameMetrics *metrics; /* of the frame being measured */
  SceneRenderer scene_renderer;
  GpuTarget target;
  GpuTimer timer;
  GpuTimer *active_timer; /* null in a frame whose GPU times are not reported */
  SwardField *field;      /* null without a look, and `grass` and the views are then zeroed */
  GpuGrass grass;
  GpuView main_view, shadow_views[SWARD_MAX_CASCADES];
  SwardCounts main_counts;
  uint32_t shadow_triangle_count;
  double call_start_ms;
  SwardMessage *error;
} Runner;

static double get_time_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void start_timed_call(Runner *runner) { runner->call_start_ms = get_time_ms(); }

static bool finish_timed_call(Runner *runner, Metric category, SwardResult result) {
  const double elapsed_ms = get_time_ms() - runner->call_start_ms;
  runner->metrics->values[METRIC_LIBRARY_MS] += elapsed_ms;
  runner->metrics->values[category] += elapsed_ms;
  return result == SWARD_OK ||
         FAIL_WITH_MESSAGE(runner->error, "%s", runner->field ? sward_error(runner->field) : sward_result_text(result));
}

/* Adds the duration of a library call to METRIC_<category>_MS. Evaluates to true if the call returns SWARD_OK. */
#define TIME_CALL(runner, category, call)                                                                              \
  (start_timed_call(runner), finish_timed_call(runner, METRIC_##category##_MS, call))

static bool sample_terrain(void *user, const SwardPatch *patch) {
  Runner *runner = user;
  const double start_ms = get_time_ms();
  fill_scene_patch(runner->benchmark->scene, runner->benchmark->view, patch);
  runner->metrics->values[METRIC_PLACEMENT_MS] += get_time_ms() - start_ms;
  return true;
}

static bool has_cards(const SwardLook *look) {
  for (uint32_t i = 0; i < sward_look_layer_count(look); i++)
    if (sward_look_layer_form(look, i) == SWARD_FORM_CARDS) return true;
  return false;
}

static bool apply_edits(Runner *runner) {
  const BenchmarkCase *benchmark = runner->benchmark;
  for (uint32_t i = 0; i < benchmark->variant->settings.edit_count; i++) {
    const SwardEdit edit = generate_edit(benchmark->scene, benchmark->view, benchmark->options->seed, i);
    if (!TIME_CALL(runner, FIELD, sward_edit(runner->field, &edit, nullptr))) return false;
  }
  return true;
}

static bool update_tramplers(Runner *runner, const SwardFrame *frame) {
  SwardTrampler tramplers[SWARD_MAX_TRAMPLERS];
  const uint32_t count = runner->benchmark->variant->settings.trampler_count;
  generate_tramplers(runner->benchmark->scene, runner->benchmark->view, frame, tramplers, count);
  return TIME_CALL(runner, FIELD, sward_set_tramplers(runner->field, tramplers, count));
}

static bool create_views(Runner *runner) {
  const GpuViewDesc main_desc = {.colour_format = SCENE_COLOUR_FORMAT,
                                 .depth_format = SCENE_DEPTH_FORMAT,
                                 .depth_compare = SCENE_DEPTH_COMPARE,
                                 .sample_count = runner->benchmark->sample_count};
  const GpuViewDesc shadow_desc = {
      .kind = SWARD_VIEW_SHADOW, .depth_format = SCENE_DEPTH_FORMAT, .depth_compare = SCENE_DEPTH_COMPARE};
  bool succeeded = TIME_CALL(runner, FIELD, gpu_create_view(&runner->grass, &main_desc, &runner->main_view));
  for (uint32_t i = 0; succeeded && sward_casts_shadows(runner->field) && i < runner->benchmark->view->cascade_count;
       i++)
    succeeded = TIME_CALL(runner, FIELD, gpu_create_view(&runner->grass, &shadow_desc, &runner->shadow_views[i]));
  return succeeded;
}

static bool create_grass(Runner *runner) {
  const Variant *variant = runner->benchmark->variant;
  SwardTerrain terrain = sward_terrain_default();
  if (runner->benchmark->scene->heightmap.data) terrain.height = runner->benchmark->scene->heightmap;
  terrain.sample = sample_terrain;
  terrain.user = runner;
  terrain.maps = SWARD_MAP_MASK | (has_cards(variant->look) ? SWARD_MAP_COLOUR : 0);
  terrain.split = SWARD_SPLIT_RISING;
  terrain.occludes = true;
  return TIME_CALL(runner, FIELD, sward_create(nullptr, runner->benchmark->options->seed, &runner->field)) &&
         TIME_CALL(runner, ASSETS, sward_set_look(runner->field, variant->look)) &&
         TIME_CALL(runner, FIELD, sward_set_quality(runner->field, variant->settings.quality)) &&
         TIME_CALL(runner, FIELD, sward_set_terrain(runner->field, &terrain)) && apply_edits(runner) &&
         TIME_CALL(runner, KERNELS, gpu_create_grass(runner->gpu, runner->field, &runner->grass)) &&
         create_views(runner);
}

static bool create_resources(Runner *runner) {
  const BenchmarkCase *benchmark = runner->benchmark;
  runner->target = gpu_create_target(runner->gpu, &(GpuTargetDesc){.colour_format = SCENE_COLOUR_FORMAT,
                                                                   .depth_format = SCENE_DEPTH_FORMAT,
                                                                   .width = benchmark->size.width,
                                                                   .height = benchmark->size.height,
                                                                   .sample_count = benchmark->sample_count});
  if (!gpu_create_timer(runner->gpu, benchmark->options->frame_count, &runner->timer))
    return FAIL_WITH_MESSAGE(runner->error, "out of memory");
  const GpuGrass *grass = benchmark->variant->look ? &runner->grass : nullptr;
  return (!grass || create_grass(runner)) &&
         scene_renderer_create(&runner->scene_renderer, runner->gpu, benchmark->scene, benchmark->view, grass,
                               benchmark->sample_count, runner->error) &&
         (!grass || TIME_CALL(runner, FIELD, gpu_set_shadow_maps(grass, &runner->scene_renderer.shadow_maps.depth)));
}

static void destroy_resources(Runner *runner) {
  gpu_destroy_grass(&runner->grass);
  if (runner->field) sward_destroy(runner->field);
  scene_renderer_destroy(&runner->scene_renderer);
  gpu_release_target(runner->gpu, &runner->target);
  gpu_release_timer(runner->gpu, &runner->timer);
}

static bool record_compute_pass(Runner *runner, const SceneFrameState *state) {
  if (!TIME_CALL(runner, FIELD, sward_set_light(runner->field, &state->light)) ||
      !update_tramplers(runner, &state->frame))
    return false;
  gpu_begin_compute_pass(runner->gpu, runner->active_timer);
  bool succeeded = TIME_CALL(runner, UPDATE, gpu_update_grass(&runner->grass, &state->frame)) &&
                   TIME_CALL(runner, PREPARE, gpu_prepare_view(&runner->main_view, &state->frame.eye));
  for (uint32_t i = 0; succeeded && i < SWARD_MAX_CASCADES && runner->shadow_views[i].gpu; i++)
    succeeded =
        TIME_CALL(runner, PREPARE, gpu_prepare_view(&runner->shadow_views[i], &state->light.cascades[i].camera));
  gpu_end_pass(runner->gpu);
  return succeeded;
}

static bool record_shadow_passes(Runner *runner, bool draws_instances) {
  bool succeeded = true;
  for (uint32_t i = 0; succeeded && i < runner->benchmark->view->cascade_count; i++) {
    const GpuPassDesc pass = {.target = &runner->scene_renderer.shadow_maps,
                              .depth_layer = i,
                              .clear_depth = 1,
                              .timer = runner->active_timer};
    gpu_begin_render_pass(runner->gpu, &pass);
    scene_renderer_draw_shadows(&runner->scene_renderer, i);
    succeeded = !draws_instances || !runner->shadow_views[i].gpu ||
                TIME_CALL(runner, DRAW, gpu_draw_view(&runner->shadow_views[i]));
    gpu_end_pass(runner->gpu);
  }
  return succeeded;
}

static bool record_main_pass(Runner *runner, bool draws_instances) {
  const GpuPassDesc pass = {.target = &runner->target,
                            .clear_colour = {GPU_XYZ(runner->benchmark->scene->light.fog), 1},
                            .clear_depth = 1,
                            .timer = runner->active_timer};
  gpu_begin_render_pass(runner->gpu, &pass);
  scene_renderer_draw_rocks(&runner->scene_renderer);
  const bool succeeded =
      !draws_instances || !runner->field || TIME_CALL(runner, DRAW, gpu_draw_view(&runner->main_view));
  scene_renderer_draw_ground(&runner->scene_renderer);
  gpu_end_pass(runner->gpu);
  return succeeded;
}

/* Renders a frame, waits until the GPU is idle, and adds the CPU and wall times to `metrics`. */
static bool render_frame(Runner *runner, uint32_t frame_index, bool draws_instances, FrameMetrics *metrics) {
  const BenchmarkCase *benchmark = runner->benchmark;
  runner->metrics = metrics;
  const double start_ms = get_time_ms();
  const SceneFrameState state = scene_get_frame_state(benchmark->scene, benchmark->view, frame_index,
                                                      benchmark->size.width, benchmark->size.height);
  scene_renderer_update(&runner->scene_renderer, &state);
  if ((runner->field && !record_compute_pass(runner, &state)) || !record_shadow_passes(runner, draws_instances) ||
      !record_main_pass(runner, draws_instances)) {
    gpu_discard_commands(runner->gpu);
    return false;
  }
  const double submit_start_ms = get_time_ms();
  if (!gpu_submit(runner->gpu, runner->error)) return false;
  metrics->values[METRIC_CPU_MS] += get_time_ms() - start_ms;
  gpu_wait_until_idle(runner->gpu);
  metrics->values[METRIC_SUBMIT_MS] += get_time_ms() - submit_start_ms;
  metrics->values[METRIC_WALL_MS] += get_time_ms() - start_ms;
  metrics->values[METRIC_CPU_WITHOUT_PLACEMENT_MS] =
      metrics->values[METRIC_CPU_MS] - metrics->values[METRIC_PLACEMENT_MS];
  return true;
}

static bool read_gpu_times(Runner *runner, BenchmarkResult *result) {
  if (!gpu_read_timer(runner->gpu, &runner->timer, runner->error)) return false;
  /* A frame has a compute pass if it has a look, one shadow pass for each cascade, and the main pass. */
  const size_t shadow_index = runner->field ? 2 : 0;
  const size_t main_index = shadow_index + 2 * (size_t)runner->benchmark->view->cascade_count;
  for (uint32_t frame_index = 0; frame_index < runner->timer.frame_count; frame_index++) {
    const double *times_ms = runner->timer.frames[frame_index].times_ms;
    double *values = result->frames[frame_index].values;
    values[METRIC_COMPUTE_MS] = runner->field ? times_ms[1] - times_ms[0] : 0;
    values[METRIC_SHADOW_MS] = times_ms[main_index - 1] - times_ms[shadow_index];
    values[METRIC_MAIN_MS] = times_ms[main_index + 1] - times_ms[main_index];
    values[METRIC_RASTER_MS] = values[METRIC_SHADOW_MS] + values[METRIC_MAIN_MS];
    values[METRIC_GPU_MS] = values[METRIC_COMPUTE_MS] + values[METRIC_RASTER_MS];
    values[METRIC_SPAN_MS] = times_ms[main_index + 1] - times_ms[0];
  }
  return true;
}

/* Frames between readbacks reuse the most recent counts. */
static bool read_counts(Runner *runner, uint32_t frame_index, FrameMetrics *metrics) {
  const SwardStats stats = runner->field ? sward_stats(runner->field) : (SwardStats){.kept_share = 1};
  metrics->values[METRIC_TILES] = stats.tiles;
  metrics->values[METRIC_KEEP_FRACTION] = stats.kept_share;
  if (frame_index % COUNT_READBACK_INTERVAL == 0) {
    if (runner->field && !gpu_read_plants(&runner->main_view, &runner->main_counts, nullptr, runner->error))
      return false;
    runner->shadow_triangle_count = 0;
    for (uint32_t i = 0; i < SWARD_MAX_CASCADES && runner->shadow_views[i].gpu; i++) {
      SwardCounts shadow_counts;
      if (!gpu_read_plants(&runner->shadow_views[i], &shadow_counts, nullptr, runner->error)) return false;
      runner->shadow_triangle_count += shadow_counts.triangles;
    }
  }
  metrics->values[METRIC_INSTANCES] = runner->main_counts.plants;
  metrics->values[METRIC_TRIANGLES] = runner->main_counts.triangles;
  metrics->values[METRIC_SHADOW_TRIANGLES] = runner->shadow_triangle_count;
  return true;
}

static bool measure_frames(Runner *runner, BenchmarkResult *result) {
  const double start_ms = get_time_ms();
  if (!create_resources(runner)) return false;
  result->startup.values[METRIC_WALL_MS] = get_time_ms() - start_ms;

  const GpuTexture *colour = &runner->target.colour;
  FrameMetrics ignored_metrics = {0};
  bool succeeded = render_frame(runner, 0, true, &result->startup) &&
                   gpu_read_image(runner->gpu, colour, &result->image, runner->error);
  if (succeeded && runner->field)
    succeeded = render_frame(runner, 0, false, &ignored_metrics) &&
                gpu_read_image(runner->gpu, colour, &result->turf_only_image, runner->error);
  for (uint32_t i = 0; succeeded && i < runner->benchmark->options->warmup_frame_count; i++)
    succeeded = render_frame(runner, 0, true, &ignored_metrics);
  runner->active_timer = &runner->timer;
  for (uint32_t i = 0; succeeded && i < runner->benchmark->options->frame_count; i++)
    succeeded = render_frame(runner, i, true, &result->frames[i]) &&
                gpu_end_timer_frame(runner->gpu, &runner->timer, runner->error) &&
                read_counts(runner, i, &result->frames[i]);
  succeeded = succeeded && read_gpu_times(runner, result);
  runner->metrics = nullptr;
  if (runner->field) result->gpu_bytes = sward_stats(runner->field).gpu_bytes;
  return succeeded;
}

bool run_benchmark(const BenchmarkCase *benchmark, BenchmarkResult *result, SwardMessage *out_error) {
  *result = (BenchmarkResult){.frames = calloc(benchmark->options->frame_count, sizeof *result->frames)};
  if (!result->frames) return FAIL_WITH_MESSAGE(out_error, "out of memory");
  Runner runner = {.benchmark = benchmark, .gpu = benchmark->gpu, .metrics = &result->startup, .error = out_error};
  const bool succeeded = measure_frames(&runner, result);
  destroy_resources(&runner);
  return succeeded;
}

void free_benchmark_result(BenchmarkResult *result) {
  free(result->frames);
  result->frames = nullptr;
  image_free(&result->image);
  image_free(&result->turf_only_image);
}
