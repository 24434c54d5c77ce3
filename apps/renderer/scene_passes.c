/* Creates and records the passes for the ground, its shadows, the sky and tone mapping. */
#include "renderer/scene_passes.h"

#include <cglm/cglm.h>
#include <string.h>

#include "common/math.h"
#include "renderer/generated/programs.h"
#include "renderer/shadow_cascades.h"

constexpr int NOISE_PERIOD_M = 256; /* of noise.wgsl, at one cell per metre */
constexpr int CLOUD_SPEED_M_PER_S = 12;
constexpr double CLOUD_PERIOD_M = (NOISE_PERIOD_M * 2048.0);
constexpr uint32_t MIN_SHADOW_SIZE_PX = 512;
constexpr uint32_t MAX_SHADOW_SIZE_PX = 2048;

/* FrameUniforms in frame.wgsl. Unused array elements are padding. */
typedef struct FrameUniforms {
  float clip_from_camera[16], shadow_clip_from_camera[SWARD_MAX_CASCADES][16];
  float shadow_bias[SWARD_MAX_CASCADES];
  TerrainGridUniforms grid;
  float ray_from_ndc[3][4];
  float camera_position[3], terrain_radius_m;
  float wrapped_camera_position[3], snow_cover;
  float to_sun[3];
  uint32_t cascade_count;
  float sun_irradiance[3], cloud_cover;
  float sky_irradiance[3], fog_density;
  float ground_irradiance[3], ground_green_amount;
  float fog_colour[4], fog_glow[4], cloud_sun_irradiance[4], plain_colour[4];
  float cloud_offset_m[4];
} FrameUniforms;

/* ShadowUniforms in shadow.wgsl. */
typedef struct ShadowUniforms {
  float clip_from_camera[16], height_bias_m[4];
} ShadowUniforms;

static const GpuLayout SCENE_LAYOUT = {
    {GPU_RESOURCE_UNIFORMS, GPU_RESOURCE_SHADOW_MAPS, GPU_RESOURCE_FILTERED_TEXTURE}};
static const GpuLayout SHADOW_LAYOUT = {{GPU_RESOURCE_UNIFORMS, GPU_RESOURCE_UNIFORMS}};
static const GpuLayout TONEMAP_LAYOUT = {{GPU_RESOURCE_LOADED_TEXTURE}};

static void describe_terrain_pipelines(GpuPipelineDesc *colour_desc, GpuPipelineDesc *shadow_desc) {
  colour_desc->buffers = shadow_desc->buffers = terrain_mesh_buffer_layouts;
  colour_desc->buffer_count = shadow_desc->buffer_count = ARRAY_LENGTH(terrain_mesh_buffer_layouts);
  /* No face is culled, because a morphing sliver can count as a back face and leave a sample uncovered. */
  colour_desc->program = &TERRAIN_PROGRAM;
  /* Only slopes that face away from the sun cast shadows, which prevents self-shadowing on lit slopes. */
  shadow_desc->program = &TERRAIN_SHADOW_PROGRAM;
  shadow_desc->cull_mode = WGPUCullMode_Front;
}

static void describe_mesh_pipelines(GpuPipelineDesc *colour_desc, GpuPipelineDesc *shadow_desc) {
  colour_desc->buffers = shadow_desc->buffers = &mesh_buffer_layout;
  colour_desc->buffer_count = shadow_desc->buffer_count = 1;
  colour_desc->groups[MESH_BIND_GROUP_INDEX] = shadow_desc->groups[MESH_BIND_GROUP_INDEX] = &mesh_group_layout;
  colour_desc->program = &MESH_PROGRAM;
  /* Both faces cast shadows, because a roof or a floor may be single-sided. */
  shadow_desc->program = &MESH_SHADOW_PROGRAM;
  shadow_desc->depth_slope_bias = 2;
}

static void create_pipelines(ScenePasses *passes, const GpuGrass *grass, const RendererOptions *options) {
  const GpuPipelineDesc sky_desc = {
      .program = &SKY_PROGRAM,
      .groups = {&SCENE_LAYOUT},
      .colour_format = SCENE_COLOUR_FORMAT,
      .depth_format = SCENE_DEPTH_FORMAT,
      .depth_compare = SCENE_DEPTH_COMPARE,
      .sample_count = options->sample_count,
  };
  passes->sky_pipeline = gpu_create_pipeline(passes->gpu, &sky_desc);

  GpuPipelineDesc ground_desc = sky_desc;
  ground_desc.turf = grass;
  GpuPipelineDesc shadow_desc = {
      .groups = {&SHADOW_LAYOUT}, .depth_format = SCENE_DEPTH_FORMAT, .depth_compare = SHADOW_DEPTH_COMPARE};
  (passes->mesh.part_count ? describe_mesh_pipelines : describe_terrain_pipelines)(&ground_desc, &shadow_desc);
  passes->ground_pipeline = gpu_create_pipeline(passes->gpu, &ground_desc);
  passes->shadow_pipeline = gpu_create_pipeline(passes->gpu, &shadow_desc);

  const bool is_srgb =
      options->format == WGPUTextureFormat_RGBA8UnormSrgb || options->format == WGPUTextureFormat_BGRA8UnormSrgb;
  const GpuPipelineDesc tonemap_desc = {
      .program = is_srgb ? &TONEMAP_TO_LINEAR_PROGRAM : &TONEMAP_TO_SRGB_PROGRAM,
      .groups = {&TONEMAP_LAYOUT},
      .colour_format = options->format,
  };
  passes->tonemap_pipeline = gpu_create_pipeline(passes->gpu, &tonemap_desc);
}

void scene_passes_create(ScenePasses *passes, const GpuGrass *grass, const GroundMesh *mesh,
                         const RendererOptions *options) {
  Gpu *gpu = grass->gpu;
  *passes = (ScenePasses){.gpu = gpu};
  if (mesh) mesh_buffers_create(&passes->mesh, gpu, mesh);
  create_pipelines(passes, grass, options);
  const GpuTextureDesc sky_desc = {
      .format = WGPUTextureFormat_RGBA16Float, .width = SKY_COLUMNS, .height = SKY_ROWS, .upload_level_count = 1};
  passes->sky_table = gpu_create_texture(gpu, &sky_desc);
  passes->uniforms = gpu_create_buffer(gpu, WGPUBufferUsage_Uniform, nullptr, sizeof(FrameUniforms));
  for (uint32_t i = 0; i < SWARD_MAX_CASCADES; i++) {
    passes->shadow_uniforms[i] = gpu_create_buffer(gpu, WGPUBufferUsage_Uniform, nullptr, sizeof(ShadowUniforms));
    const GpuResource resources[] = {{.buffer = &passes->uniforms}, {.buffer = &passes->shadow_uniforms[i]}};
    passes->shadow_groups[i] = gpu_create_bind_group(gpu, &SHADOW_LAYOUT, resources);
  }
}

void scene_passes_recreate_pipelines(ScenePasses *passes) {
  GpuPipeline *pipelines[] = {&passes->ground_pipeline, &passes->shadow_pipeline, &passes->sky_pipeline,
                              &passes->tonemap_pipeline};
  for (size_t i = 0; i < ARRAY_LENGTH(pipelines); i++) {
    const GpuPipelineDesc desc = pipelines[i]->desc;
    gpu_release_pipeline(passes->gpu, pipelines[i]);
    *pipelines[i] = gpu_create_pipeline(passes->gpu, &desc);
  }
}

static void release_targets(ScenePasses *passes) {
  gpu_release_bind_group(passes->gpu, &passes->scene_group);
  gpu_release_bind_group(passes->gpu, &passes->tonemap_group);
  gpu_release_target(passes->gpu, &passes->shadow_maps);
  gpu_release_target(passes->gpu, &passes->target);
}

void scene_passes_resize(ScenePasses *passes, const RendererOptions *options) {
  release_targets(passes);
  Gpu *gpu = passes->gpu;
  passes->target = gpu_create_target(gpu, &(GpuTargetDesc){SCENE_COLOUR_FORMAT, SCENE_DEPTH_FORMAT, options->width,
                                                           options->height, options->sample_count});
  passes->shadow_size_px = MIN_SHADOW_SIZE_PX;
  while (passes->shadow_size_px < MAX_SHADOW_SIZE_PX && passes->shadow_size_px < 2 * options->height)
    passes->shadow_size_px *= 2;
  passes->shadow_maps.depth = gpu_create_texture(gpu, &(GpuTextureDesc){.format = SCENE_DEPTH_FORMAT,
                                                                        .width = passes->shadow_size_px,
                                                                        .height = passes->shadow_size_px,
                                                                        .layer_count = SWARD_MAX_CASCADES});
  const GpuResource scene_resources[] = {
      {.buffer = &passes->uniforms}, {.texture = &passes->shadow_maps.depth}, {.texture = &passes->sky_table}};
  passes->scene_group = gpu_create_bind_group(gpu, &SCENE_LAYOUT, scene_resources);
  passes->tonemap_group =
      gpu_create_bind_group(gpu, &TONEMAP_LAYOUT, &(GpuResource){.texture = &passes->target.colour});
}

void scene_passes_destroy(ScenePasses *passes) {
  Gpu *gpu = passes->gpu;
  mesh_buffers_destroy(&passes->mesh, gpu);
  release_targets(passes);
  for (uint32_t i = 0; i < SWARD_MAX_CASCADES; i++) {
    gpu_release_bind_group(gpu, &passes->shadow_groups[i]);
    gpu_release_buffer(gpu, &passes->shadow_uniforms[i]);
  }
  gpu_release_buffer(gpu, &passes->uniforms);
  gpu_release_texture(gpu, &passes->sky_table);
  gpu_release_pipeline(gpu, &passes->ground_pipeline);
  gpu_release_pipeline(gpu, &passes->shadow_pipeline);
  gpu_release_pipeline(gpu, &passes->sky_pipeline);
  gpu_release_pipeline(gpu, &passes->tonemap_pipeline);
}

/* Converts a non-negative value to IEEE binary16, clamped to 2^-14 to 2^15. */
static uint16_t encode_half_float(float value) {
  int exponent;
  const float fraction = frexpf(glm_clamp(value, 0x1p-14f, 0x1p15f), &exponent);
  return (uint16_t)((exponent + 13) * 1024 + (int)(fraction * 2048));
}

void scene_passes_upload_sky(ScenePasses *passes, const Sky *sky) {
  uint16_t texels[SKY_ROWS][SKY_COLUMNS][4] = {0};
  for (int row = 0; row < SKY_ROWS; row++)
    for (int column = 0; column < SKY_COLUMNS; column++)
      for (int i = 0; i < 3; i++) texels[row][column][i] = encode_half_float(sky->radiance[row][column][i]);
  gpu_write_texture(passes->gpu, &passes->sky_table, 0, texels);
}

static void compute_ray_from_ndc(const SwardCamera *camera, float ray_from_ndc[3][4]) {
  const float scales[3] = {1 / camera->clip_from_view[0], 1 / camera->clip_from_view[5], -1};
  for (int axis = 0; axis < 3; axis++)
    for (int i = 0; i < 3; i++) ray_from_ndc[axis][i] = camera->view_from_world[4 * i + axis] * scales[axis];
}

void scene_passes_upload_frame(ScenePasses *passes, const SceneFrame *frame) {
  const SwardLight *light = &frame->light;
  const SwardPoint position = frame->grass_frame.eye.position;
  const double cloud_travel_m = fmod(frame->grass_frame.seconds * CLOUD_SPEED_M_PER_S, CLOUD_PERIOD_M);
  FrameUniforms uniforms = {
      .grid = frame->grid,
      .camera_position = {(float)position.x, (float)position.y, (float)position.z},
      .terrain_radius_m = frame->terrain_mesh ? terrain_mesh_get_radius_m(frame->terrain_mesh) : 0,
      .wrapped_camera_position = {(float)remainder(position.x, NOISE_PERIOD_M),
                                  (float)remainder(position.y, NOISE_PERIOD_M),
                                  (float)remainder(position.z, NOISE_PERIOD_M)},
      .snow_cover = frame->params->snow_cover,
      .plain_colour = {frame->params->plain_colour[0], frame->params->plain_colour[1], frame->params->plain_colour[2]},
      .ground_green_amount = frame->params->ground_green_amount,
      .to_sun = {GPU_XYZ(light->to_sun)},
      .cascade_count = light->cascade_count,
      .sun_irradiance = {GPU_XYZ(light->sun)},
      .cloud_cover = frame->params->cloud_cover,
      .sky_irradiance = {GPU_XYZ(light->sky)},
      .fog_density = light->fog_density,
      .ground_irradiance = {GPU_XYZ(light->ground)},
      .fog_colour = {GPU_XYZ(light->fog)},
      .fog_glow = {GPU_XYZ(light->fog_glow)},
      .cloud_sun_irradiance = {GPU_XYZ(frame->sky->cloud_sun_irradiance)},
      .cloud_offset_m = {(float)remainder(position.x - cloud_travel_m, CLOUD_PERIOD_M),
                         (float)remainder(position.z, CLOUD_PERIOD_M)},
  };
  camera_get_clip_from_local(&frame->grass_frame.eye, position, uniforms.clip_from_camera);
  compute_ray_from_ndc(&frame->grass_frame.eye, uniforms.ray_from_ndc);
  for (uint32_t i = 0; i < light->cascade_count; i++) {
    ShadowUniforms shadow = {.height_bias_m = {shadow_cascade_get_texel_size_m(&light->cascades[i])}};
    camera_get_clip_from_local(&light->cascades[i].camera, position, shadow.clip_from_camera);
    gpu_write_buffer(passes->gpu, &passes->shadow_uniforms[i], 0, &shadow, sizeof shadow);
    memcpy(uniforms.shadow_clip_from_camera[i], shadow.clip_from_camera, sizeof shadow.clip_from_camera);
    uniforms.shadow_bias[i] = light->cascades[i].bias;
  }
  gpu_write_buffer(passes->gpu, &passes->uniforms, 0, &uniforms, sizeof uniforms);
}

static void bind_pipeline(const ScenePasses *passes, const GpuPipeline *pipeline, const GpuBindGroup *group) {
  gpu_set_pipeline(passes->gpu, pipeline);
  gpu_set_bind_group(passes->gpu, 0, group);
}

static void draw_ground(const ScenePasses *passes, const SceneFrame *frame, const TerrainDrawQuery *query) {
  if (frame->terrain_mesh)
    terrain_mesh_draw(frame->terrain_mesh, query);
  else
    mesh_buffers_draw(&passes->mesh, passes->gpu);
}

void scene_passes_draw_shadow_casters(const ScenePasses *passes, const SceneFrame *frame, uint32_t cascade) {
  const SwardCascade *shadow_map = &frame->light.cascades[cascade];
  const float *to_sun = frame->light.to_sun;
  const float sun_slope = to_sun[1] / glm_max(hypotf(to_sun[0], to_sun[2]), 1e-6f);
  bind_pipeline(passes, &passes->shadow_pipeline, &passes->shadow_groups[cascade]);
  draw_ground(passes, frame,
              &(TerrainDrawQuery){.camera = &shadow_map->camera,
                                  .min_step_m = 2 * shadow_cascade_get_texel_size_m(shadow_map),
                                  .min_slope = sun_slope});
}

void scene_passes_draw_ground_and_sky(const ScenePasses *passes, const SceneFrame *frame) {
  bind_pipeline(passes, &passes->ground_pipeline, &passes->scene_group);
  draw_ground(passes, frame, &(TerrainDrawQuery){.camera = &frame->grass_frame.eye});
  bind_pipeline(passes, &passes->sky_pipeline, &passes->scene_group);
  gpu_draw(passes->gpu, &(GpuDraw){.count = 3});
}

void scene_passes_tonemap(const ScenePasses *passes, const GpuTexture *output) {
  const GpuTarget target = {.colour = *output};
  gpu_begin_render_pass(passes->gpu, &(GpuPassDesc){.target = &target});
  bind_pipeline(passes, &passes->tonemap_pipeline, &passes->tonemap_group);
  gpu_draw(passes->gpu, &(GpuDraw){.count = 3});
  gpu_end_pass(passes->gpu);
}
