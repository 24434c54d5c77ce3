/* The order of a frame's passes, and every call that the renderer makes to the library. */
#include "renderer/renderer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/error.h"
#include "common/math.h"
#include "renderer/scene_passes.h"
#include "renderer/shadow_cascades.h"

constexpr float NEAR_M = 0.03f;
constexpr double MAX_COORDINATE_M = 1e9;
constexpr float VISIBILITY_OPTICAL_DEPTH = 3.0f; /* gives a transmittance of 5 % */
/* On a driver that leaks about 2 MB of shader copies a frame, the pipelines are recreated after this many frames. */
constexpr uint32_t PIPELINE_LIFETIME_FRAMES = 50;

struct Renderer {
  Gpu *gpu;
  SwardField *field;
  GpuGrass grass;
  GpuView main_view;
  GpuView shadow_views[GRASS_CASCADE_COUNT]; /* created when a look first casts shadows */
  RendererOptions options;
  SwardTerrain terrain;
  TerrainMesh *terrain_mesh; /* null if the ground is a GroundMesh */
  ScenePasses passes;
  GpuReadback counts_readback;
  uint32_t pipeline_age_frames;
  Sky sky;
  FrameParams sky_params; /* the parameters that `sky` was computed for */
};

RendererOptions renderer_get_default_options() {
  return (RendererOptions){.width = 1280, .height = 720, .sample_count = 4, .format = WGPUTextureFormat_RGBA8Unorm};
}

FrameParams renderer_get_default_frame() {
  return (FrameParams){
      .pose = {.position.y = 1.7, .pitch_deg = -6, .fov_y_deg = 55},
      .sun_azimuth_deg = 295,
      .sun_elevation_deg = 28,
      .visibility_m = 40000,
      .cloud_cover = 0.35f,
      .plain_colour = {0.13f, 0.2f, 0.045f},
  };
}

static bool check_result(const Renderer *renderer, SwardResult result, SwardMessage *out_error) {
  return result == SWARD_OK || FAIL_WITH_MESSAGE(out_error, "%s", sward_error(renderer->field));
}

static bool is_bgra_format(WGPUTextureFormat format) {
  return format == WGPUTextureFormat_BGRA8Unorm || format == WGPUTextureFormat_BGRA8UnormSrgb;
}

bool renderer_supports_format(WGPUTextureFormat format) {
  return is_bgra_format(format) || format == WGPUTextureFormat_RGBA8Unorm || format == WGPUTextureFormat_RGBA8UnormSrgb;
}

[[nodiscard]] static bool validate_options(const RendererOptions *options, SwardMessage *out_error) {
  if (!options->width || !options->height || options->width > RENDERER_MAX_SIZE_PX ||
      options->height > RENDERER_MAX_SIZE_PX)
    return FAIL_WITH_MESSAGE(out_error, "the image size (%u x %u) must be from 1 to %d pixels on each side",
                             options->width, options->height, RENDERER_MAX_SIZE_PX);
  if (options->sample_count != 1 && options->sample_count != 4)
    return FAIL_WITH_MESSAGE(out_error, "the MSAA sample count (%u) must be 1 or 4", options->sample_count);
  return renderer_supports_format(options->format) ||
         FAIL_WITH_MESSAGE(out_error, "the output format (0x%x) must be 8-bit RGBA or BGRA", (unsigned)options->format);
}

[[nodiscard]] static bool validate_frame_params(const FrameParams *params, SwardMessage *out_error) {
  const CameraPose *pose = &params->pose;
  const struct {
    const char *name;
    double value, min, max;
  } limits[] = {
      {"the camera's x", pose->position.x, -MAX_COORDINATE_M, MAX_COORDINATE_M},
      {"the camera's height", pose->position.y, -MAX_COORDINATE_M, MAX_COORDINATE_M},
      {"the camera's z", pose->position.z, -MAX_COORDINATE_M, MAX_COORDINATE_M},
      {"the heading", pose->heading_deg, -1e9, 1e9},
      {"the pitch", pose->pitch_deg, -90, 90},
      {"the field of view", pose->fov_y_deg, 0.1f, 170},
      {"the time", params->seconds, -1e12, 1e12},
      {"the sun's azimuth", params->sun_azimuth_deg, -1e9, 1e9},
      {"the sun's elevation", params->sun_elevation_deg, -90, 90},
      {"the visibility", params->visibility_m, 1, INFINITY},
      {"the cloud cover", params->cloud_cover, 0, 1},
      {"the snow cover", params->snow_cover, 0, 1},
      {"the ground's green amount", params->ground_green_amount, 0, 1},
      {"the exposure", params->exposure_ev, -10, 10},
  };
  for (uint32_t i = 0; i < ARRAY_LENGTH(limits); i++)
    if (!(limits[i].value >= limits[i].min && limits[i].value <= limits[i].max))
      return FAIL_WITH_MESSAGE(out_error, "%s must be from %g to %g, not %g", limits[i].name, limits[i].min,
                               limits[i].max, limits[i].value);
  return true;
}

bool renderer_resize(Renderer *renderer, uint32_t width, uint32_t height, SwardMessage *out_error) {
  const RendererOptions options = {width, height, renderer->options.sample_count, renderer->options.format};
  if (!validate_options(&options, out_error)) return false;
  renderer->options = options;
  scene_passes_resize(&renderer->passes, &options);
  return gpu_check_errors(renderer->gpu, out_error) &&
         check_result(renderer, gpu_set_shadow_maps(&renderer->grass, &renderer->passes.shadow_maps.depth), out_error);
}

static bool create_grass(Renderer *renderer, SwardMessage *out_error) {
  const GpuViewDesc main_view_desc = {.colour_format = SCENE_COLOUR_FORMAT,
                                      .depth_format = SCENE_DEPTH_FORMAT,
                                      .depth_compare = SCENE_DEPTH_COMPARE,
                                      .sample_count = renderer->options.sample_count};
  return check_result(renderer, gpu_create_grass(renderer->gpu, renderer->field, &renderer->grass), out_error) &&
         check_result(renderer, gpu_create_view(&renderer->grass, &main_view_desc, &renderer->main_view), out_error);
}

/* The field keeps all of its state, so the next frame is the same as without this. */
static bool recreate_pipelines(Renderer *renderer, SwardMessage *out_error) {
  renderer->pipeline_age_frames = 0;
  gpu_destroy_grass(&renderer->grass);
  memset(renderer->shadow_views, 0, sizeof renderer->shadow_views);
  if (!create_grass(renderer, out_error)) return false;
  scene_passes_recreate_pipelines(&renderer->passes);
  return check_result(renderer, gpu_set_shadow_maps(&renderer->grass, &renderer->passes.shadow_maps.depth), out_error);
}

static bool create_resources(Renderer *renderer, SwardTerrain terrain, const GroundMesh *mesh,
                             SwardMessage *out_error) {
  renderer->terrain = terrain;
  terrain.split = SWARD_SPLIT_RISING;
  terrain.occludes = true;
  if (!check_result(renderer,
                    mesh ? sward_set_surface(renderer->field, mesh->surface)
                         : sward_set_terrain(renderer->field, &terrain),
                    out_error) ||
      !create_grass(renderer, out_error))
    return false;
  if (!mesh) renderer->terrain_mesh = terrain_mesh_create(renderer->gpu, &terrain);
  if (!mesh && !renderer->terrain_mesh) return FAIL_WITH_MESSAGE(out_error, "out of memory for the terrain mesh");
  scene_passes_create(&renderer->passes, &renderer->grass, mesh, &renderer->options);
  return renderer_resize(renderer, renderer->options.width, renderer->options.height, out_error);
}

bool renderer_create(Gpu *gpu, SwardField *field, const SwardTerrain *terrain, const GroundMesh *mesh,
                     const RendererOptions *options, Renderer **out_renderer, SwardMessage *out_error) {
  *out_renderer = nullptr;
  if (!validate_options(options, out_error)) return false;
  Renderer *renderer = malloc(sizeof *renderer);
  if (!renderer) return FAIL_WITH_MESSAGE(out_error, "out of memory for the renderer");
  *renderer = (Renderer){.gpu = gpu, .field = field, .options = *options, .sky_params.sun_elevation_deg = NAN};
  if (create_resources(renderer, *terrain, mesh, out_error))
    *out_renderer = renderer;
  else
    renderer_destroy(renderer);
  return *out_renderer != nullptr;
}

void renderer_destroy(Renderer *renderer) {
  if (!renderer) return;
  gpu_end_readback(renderer->gpu, &renderer->counts_readback);
  scene_passes_destroy(&renderer->passes);
  terrain_mesh_destroy(renderer->terrain_mesh);
  gpu_destroy_grass(&renderer->grass);
  free(renderer);
}

static void update_sky(Renderer *renderer, const FrameParams *params) {
  const FrameParams *previous = &renderer->sky_params;
  if (params->sun_azimuth_deg == previous->sun_azimuth_deg &&
      params->sun_elevation_deg == previous->sun_elevation_deg && params->exposure_ev == previous->exposure_ev)
    return;
  renderer->sky_params = *params;
  sky_compute(&renderer->sky, params->sun_azimuth_deg, params->sun_elevation_deg, params->exposure_ev);
  scene_passes_upload_sky(&renderer->passes, &renderer->sky);
}

static float get_height_above_ground_m(const Renderer *renderer, SwardPoint position) {
  if (renderer->terrain_mesh) return (float)position.y - terrain_mesh_estimate_height_m(renderer->terrain_mesh);
  const float ground_m = sample_terrain_height(&renderer->terrain, position.x, position.z);
  return isnan(ground_m) ? 0 : (float)position.y - ground_m;
}

static SceneFrame begin_frame(Renderer *renderer, const FrameParams *params) {
  update_sky(renderer, params);
  const SwardCamera camera =
      camera_create_perspective(&params->pose, renderer->options.width, renderer->options.height, NEAR_M, INFINITY);
  SceneFrame frame = {.params = params,
                      .sky = &renderer->sky,
                      .terrain_mesh = renderer->terrain_mesh,
                      .grass_frame = {.eye = camera, .seconds = params->seconds},
                      .light = renderer->sky.light};
  if (renderer->terrain_mesh) frame.grid = terrain_mesh_update(renderer->terrain_mesh, camera.position);
  frame.light.fog_density = VISIBILITY_OPTICAL_DEPTH / params->visibility_m;
  shadow_cascades_fit(&frame.light, &camera, get_height_above_ground_m(renderer, camera.position),
                      renderer->passes.shadow_size_px);
  scene_passes_upload_frame(&renderer->passes, &frame);
  return frame;
}

static uint32_t get_grass_cascade_count(const Renderer *renderer, const SceneFrame *frame) {
  return frame->light.cascade_count && sward_casts_shadows(renderer->field) ? GRASS_CASCADE_COUNT : 0;
}

[[nodiscard]] static SwardResult record_compute_pass(Renderer *renderer, const SceneFrame *frame) {
  const GpuViewDesc shadow_view_desc = {
      .kind = SWARD_VIEW_SHADOW, .depth_format = SCENE_DEPTH_FORMAT, .depth_compare = SHADOW_DEPTH_COMPARE};
  SwardResult result = sward_set_light(renderer->field, &frame->light);
  for (uint32_t i = 0; !result && i < get_grass_cascade_count(renderer, frame); i++)
    if (!renderer->shadow_views[i].gpu)
      result = gpu_create_view(&renderer->grass, &shadow_view_desc, &renderer->shadow_views[i]);

  gpu_begin_compute_pass(renderer->gpu, nullptr);
  if (!result) result = gpu_update_grass(&renderer->grass, &frame->grass_frame);
  if (!result) result = gpu_prepare_view(&renderer->main_view, &frame->grass_frame.eye);
  for (uint32_t i = 0; !result && i < get_grass_cascade_count(renderer, frame); i++)
    result = gpu_prepare_view(&renderer->shadow_views[i], &frame->light.cascades[i].camera);
  gpu_end_pass(renderer->gpu);
  return result;
}

[[nodiscard]] static SwardResult record_shadow_passes(Renderer *renderer, const SceneFrame *frame) {
  SwardResult result = SWARD_OK;
  for (uint32_t i = 0; !result && i < frame->light.cascade_count; i++) {
    gpu_begin_render_pass(renderer->gpu,
                          &(GpuPassDesc){.target = &renderer->passes.shadow_maps, .depth_layer = i, .clear_depth = 1});
    scene_passes_draw_shadow_casters(&renderer->passes, frame, i);
    if (i < get_grass_cascade_count(renderer, frame)) result = gpu_draw_view(&renderer->shadow_views[i]);
    gpu_end_pass(renderer->gpu);
  }
  return result;
}

[[nodiscard]] static SwardResult record_colour_pass(Renderer *renderer, const SceneFrame *frame) {
  gpu_begin_render_pass(renderer->gpu, &(GpuPassDesc){.target = &renderer->passes.target});
  const SwardResult result = gpu_draw_view(&renderer->main_view);
  if (!result) scene_passes_draw_ground_and_sky(&renderer->passes, frame);
  gpu_end_pass(renderer->gpu);
  return result;
}

bool renderer_draw(Renderer *renderer, const FrameParams *params, const GpuTexture *output, SwardMessage *out_error) {
  if (!validate_frame_params(params, out_error)) return false;
  if (renderer->gpu->leaks_shader_copies && ++renderer->pipeline_age_frames > PIPELINE_LIFETIME_FRAMES &&
      !recreate_pipelines(renderer, out_error))
    return false;
  const SceneFrame frame = begin_frame(renderer, params);
  SwardResult result = record_compute_pass(renderer, &frame);
  if (!result) result = record_shadow_passes(renderer, &frame);
  if (!result) result = record_colour_pass(renderer, &frame);
  if (!result) scene_passes_tonemap(&renderer->passes, output);
  /* An incomplete frame is submitted too, because the field relies on the commands that its update recorded. */
  return gpu_submit(renderer->gpu, out_error) && check_result(renderer, result, out_error);
}

bool renderer_render_image(Renderer *renderer, const FrameParams *params, Image *out_image, SwardMessage *out_error) {
  const RendererOptions *options = &renderer->options;
  *out_image = (Image){0};
  GpuTexture output = gpu_create_texture(
      renderer->gpu, &(GpuTextureDesc){.format = options->format, .width = options->width, .height = options->height});
  const bool is_read = renderer_draw(renderer, params, &output, out_error) &&
                       gpu_read_image(renderer->gpu, &output, out_image, out_error);
  gpu_release_texture(renderer->gpu, &output);
  for (size_t i = 0; is_bgra_format(options->format) && i < (size_t)out_image->width * out_image->height * 4; i += 4) {
    const uint8_t blue = out_image->rgba[i];
    out_image->rgba[i] = out_image->rgba[i + 2];
    out_image->rgba[i + 2] = blue;
  }
  return is_read;
}

bool renderer_read_counts(Renderer *renderer, SwardCounts *out_counts, SwardMessage *out_error) {
  return gpu_read_plants(&renderer->main_view, out_counts, nullptr, out_error);
}

bool renderer_poll_counts(Renderer *renderer, SwardCounts *out_counts, SwardMessage *out_error) {
  return gpu_poll_counts(&renderer->main_view, &renderer->counts_readback, out_counts, out_error);
}
