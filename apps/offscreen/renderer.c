/* Implements the offscreen renderer. */
#include "offscreen/renderer_state.h"

#include <stdlib.h>

#include "common/error.h"
#include "offscreen/generated/programs.h"

static const GpuLayout GROUND_LAYOUT = {{GPU_RESOURCE_UNIFORMS, GPU_RESOURCE_SHADOW_MAPS}};

const GpuViewDesc OFFSCREEN_COLOUR_VIEW_DESC = {.colour_format = OFFSCREEN_COLOUR_FORMAT,
                                                .depth_format = OFFSCREEN_DEPTH_FORMAT,
                                                .depth_compare = WGPUCompareFunction_Greater};

static const GpuViewDesc SHADOW_VIEW_DESC = {
    .kind = SWARD_VIEW_SHADOW, .depth_format = OFFSCREEN_DEPTH_FORMAT, .depth_compare = WGPUCompareFunction_Less};

static bool check_result(const OffscreenRenderer *renderer, SwardResult result, SwardMessage *error) {
  return result == SWARD_OK || FAIL_WITH_MESSAGE(error, "%s", sward_error(renderer->field));
}

bool offscreen_recreate_backend(OffscreenRenderer *renderer, SwardMessage *error) {
  GpuGrass *grass = &renderer->grass;
  gpu_destroy_grass(grass);
  SwardResult result = gpu_create_grass(&renderer->gpu, renderer->field, grass);
  if (!result) result = gpu_create_view(grass, &OFFSCREEN_COLOUR_VIEW_DESC, &renderer->colour_view);
  if (!result) result = gpu_create_view(grass, &SHADOW_VIEW_DESC, &renderer->shadow_view);
  if (!result) result = gpu_set_shadow_maps(grass, &renderer->shadow_map.depth);
  return check_result(renderer, result, error);
}

static void create_ground_pipeline(OffscreenRenderer *renderer) {
  Gpu *gpu = &renderer->gpu;
  renderer->ground_uniforms = gpu_create_buffer(gpu, WGPUBufferUsage_Uniform, nullptr, sizeof(OffscreenGroundUniforms));
  const GpuResource resources[] = {{.buffer = &renderer->ground_uniforms}, {.texture = &renderer->shadow_map.depth}};
  renderer->ground_bind_group = gpu_create_bind_group(gpu, &GROUND_LAYOUT, resources);
  const GpuPipelineDesc desc = {
      .program = &GROUND_PROGRAM,
      .groups = {&GROUND_LAYOUT},
      .turf = &renderer->grass,
      .colour_format = OFFSCREEN_COLOUR_FORMAT,
      .depth_format = OFFSCREEN_DEPTH_FORMAT,
      .depth_compare = WGPUCompareFunction_Greater,
  };
  renderer->ground_pipeline = gpu_create_pipeline(gpu, &desc);
}

/* Releases everything except the field. Accepts a renderer whose device is partly open or not open. */
static void close_device(OffscreenRenderer *renderer) {
  Gpu *gpu = &renderer->gpu;
  gpu_destroy_grass(&renderer->grass);
  gpu_release_pipeline(gpu, &renderer->ground_pipeline);
  gpu_release_bind_group(gpu, &renderer->ground_bind_group);
  gpu_release_buffer(gpu, &renderer->ground_uniforms);
  gpu_release_target(gpu, &renderer->shadow_map);
  gpu_release_target(gpu, &renderer->target);
  gpu_close(gpu);
  *renderer = (OffscreenRenderer){.api = renderer->api, .field = renderer->field};
}

bool offscreen_recreate_device(OffscreenRenderer *renderer, SwardMessage *error) {
  close_device(renderer);
  if (!gpu_open(&renderer->gpu, &(GpuOptions){.api = renderer->api}, error)) return false;
  const GpuTextureDesc shadow_map_desc = {.format = OFFSCREEN_DEPTH_FORMAT,
                                          .width = OFFSCREEN_SHADOW_MAP_PX,
                                          .height = OFFSCREEN_SHADOW_MAP_PX,
                                          .layer_count = 1};
  renderer->shadow_map.depth = gpu_create_texture(&renderer->gpu, &shadow_map_desc);
  if (!offscreen_recreate_backend(renderer, error)) return false;
  create_ground_pipeline(renderer);
  return offscreen_check_device(renderer, error);
}

OffscreenRenderer *offscreen_create_on_api(GpuApi api, uint32_t seed, SwardMessage *error) {
  OffscreenRenderer *renderer = calloc(1, sizeof *renderer);
  if (renderer) renderer->api = api;
  if (!renderer || sward_create(nullptr, seed, &renderer->field) != SWARD_OK)
    set_error_message(error, "offscreen_create: out of memory");
  else if (offscreen_recreate_device(renderer, error))
    return renderer;
  offscreen_destroy(renderer);
  return nullptr;
}

OffscreenRenderer *offscreen_create(uint32_t seed, SwardMessage *error) {
  return offscreen_create_on_api(GPU_API_AUTOMATIC, seed, error);
}

void offscreen_destroy(OffscreenRenderer *renderer) {
  if (!renderer) return;
  close_device(renderer);
  sward_destroy(renderer->field);
  free(renderer);
}

SwardField *offscreen_get_field(const OffscreenRenderer *renderer) { return renderer->field; }

bool offscreen_check_device(OffscreenRenderer *renderer, SwardMessage *error) {
  return gpu_check_errors(&renderer->gpu, error);
}

/* On failure, it discards the pass. */
static bool record_compute_pass(OffscreenRenderer *renderer, const OffscreenFrame *params, SwardMessage *error) {
  const SwardLight light = offscreen_get_light(params);
  gpu_begin_compute_pass(&renderer->gpu, nullptr);
  SwardResult result = sward_set_light(renderer->field, &light);
  if (!result) result = gpu_update_grass(&renderer->grass, &params->frame);
  if (!result) result = gpu_prepare_view(&renderer->colour_view, offscreen_get_camera(params));
  if (!result && light.cascade_count) result = gpu_prepare_view(&renderer->shadow_view, &light.cascades[0].camera);
  gpu_end_pass(&renderer->gpu);
  if (result) gpu_discard_commands(&renderer->gpu);
  return check_result(renderer, result, error);
}

bool offscreen_record_frame(OffscreenRenderer *renderer, const OffscreenFrame *params, SwardMessage *error) {
  if (!record_compute_pass(renderer, params, error)) return false;
  gpu_discard_commands(&renderer->gpu);
  return offscreen_check_device(renderer, error);
}

bool offscreen_generate_plants(OffscreenRenderer *renderer, const OffscreenFrame *params, SwardMessage *error) {
  return record_compute_pass(renderer, params, error) && gpu_submit(&renderer->gpu, error);
}

static void ensure_target_size(OffscreenRenderer *renderer, uint32_t width, uint32_t height) {
  if (renderer->target.colour.desc.width == width && renderer->target.colour.desc.height == height) return;
  gpu_release_target(&renderer->gpu, &renderer->target);
  const GpuTargetDesc desc = {.colour_format = OFFSCREEN_COLOUR_FORMAT,
                              .depth_format = OFFSCREEN_DEPTH_FORMAT,
                              .width = width,
                              .height = height,
                              .sample_count = 1};
  renderer->target = gpu_create_target(&renderer->gpu, &desc);
}

static SwardResult record_shadow_pass(OffscreenRenderer *renderer, const OffscreenShadow *shadow) {
  const GpuPassDesc pass = {.target = &renderer->shadow_map, .clear_depth = offscreen_get_shadow_clear_depth(shadow)};
  gpu_begin_render_pass(&renderer->gpu, &pass);
  const SwardResult result = gpu_draw_view(&renderer->shadow_view);
  gpu_end_pass(&renderer->gpu);
  return result;
}

static SwardResult record_colour_pass(OffscreenRenderer *renderer, const OffscreenFrame *params) {
  Gpu *gpu = &renderer->gpu;
  const OffscreenGroundUniforms uniforms = offscreen_compute_ground_uniforms(params);
  gpu_write_buffer(gpu, &renderer->ground_uniforms, 0, &uniforms, sizeof uniforms);
  gpu_begin_render_pass(gpu, &(GpuPassDesc){.target = &renderer->target});
  const SwardResult result = gpu_draw_view(&renderer->colour_view);
  if (params->has_ground) {
    gpu_set_pipeline(gpu, &renderer->ground_pipeline);
    gpu_set_bind_group(gpu, 0, &renderer->ground_bind_group);
    gpu_draw(gpu, &(GpuDraw){.count = 3});
  }
  gpu_end_pass(gpu);
  return result;
}

bool offscreen_render(OffscreenRenderer *renderer, const OffscreenFrame *params, LinearImage *image,
                      SwardMessage *error) {
  *image = (LinearImage){.width = params->width, .height = offscreen_get_camera(params)->height_px};
  if (!record_compute_pass(renderer, params, error)) return false;
  ensure_target_size(renderer, image->width, image->height);
  SwardResult result = params->shadow.width_m > 0 ? record_shadow_pass(renderer, &params->shadow) : SWARD_OK;
  if (!result) result = record_colour_pass(renderer, params);
  if (!gpu_submit(&renderer->gpu, error) || !check_result(renderer, result, error)) return false;

  image->pixels = malloc(sizeof *image->pixels * image->width * image->height);
  if (!image->pixels)
    return FAIL_WITH_MESSAGE(error, "out of memory for an image of %u x %u pixels", image->width, image->height);
  if (gpu_read_texture(&renderer->gpu, &renderer->target.colour, image->pixels, error)) return true;
  free(image->pixels);
  image->pixels = nullptr;
  return false;
}

bool offscreen_read_plants(OffscreenRenderer *renderer, SwardViewKind view_kind, SwardCounts *counts,
                           SwardPlant **plants, SwardMessage *error) {
  const GpuView *view = view_kind == SWARD_VIEW_SHADOW ? &renderer->shadow_view : &renderer->colour_view;
  return gpu_read_plants(view, counts, plants, error);
}
