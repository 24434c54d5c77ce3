#include "bench/scene_renderer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/generated/programs.h"
#include "bench/terrain.h"
#include "common/error.h"
#include "common/math.h"

constexpr int MAX_GRID_LINES_PER_SIDE = 512;
constexpr int BOX_VERTEX_COUNT = 36;

/* The layout of `SceneUniforms` in scene_renderer.wgsl. */
typedef struct SceneUniforms {
  float clip_from_relative[16], shadow_clip_from_relative[SWARD_MAX_CASCADES][16];
  float camera_position[3];
  uint32_t wave_count;
  float to_sun[3], shadow_bias;
  float sun[3], fog_start_m;
  float sky[3], fog_end_m;
  float ground[3], mesh_centre_x_m;
  float fog[3], mesh_centre_z_m;
  float ground_albedo[4], rock_albedo[4];
  float cliff_x_m, cliff_run_m, cliff_drop_m, cliff_padding;
  float heightmap_origin_m, heightmap_cell_m;
  uint32_t heightmap_size, cascade_count;
  struct WaveUniforms {
    float scale_m[2], phase_rad[2], amplitude_m, padding[3];
  } waves[SCENE_MAX_ITEM_COUNT];
} SceneUniforms;

typedef struct RockVertex {
  float position[3], normal[3];
} RockVertex;

/* Writes the increasing offsets of the ground mesh's grid lines from its centre, starting at 0. Returns their count. */
static int compute_grid_lines(const Scene *scene, float offsets_m[MAX_GRID_LINES_PER_SIDE]) {
  int count = 1;
  offsets_m[0] = 0;
  for (const SceneMeshBand *band = scene->bands; band < scene->bands + scene->band_count; band++)
    for (; count < MAX_GRID_LINES_PER_SIDE && offsets_m[count - 1] < band->end_m; count++)
      offsets_m[count] = offsets_m[count - 1] + (float)band->step_m;
  return count;
}

static bool create_ground_mesh(SceneRenderer *renderer, Gpu *gpu) {
  float offsets_m[MAX_GRID_LINES_PER_SIDE];
  const int last_line = compute_grid_lines(renderer->scene, offsets_m) - 1;
  const uint32_t size = 2 * (uint32_t)last_line + 1;
  float (*vertices)[2] = malloc(sizeof *vertices * size * size);
  uint32_t *indices = malloc(sizeof *indices * size * size * 6);
  const bool is_allocated = vertices && indices;
  if (is_allocated) {
    uint32_t vertex_index = 0;
    for (int row = -last_line; row <= last_line; row++) {
      for (int column = -last_line; column <= last_line; column++, vertex_index++) {
        vertices[vertex_index][0] = copysignf(offsets_m[abs(column)], (float)column);
        vertices[vertex_index][1] = copysignf(offsets_m[abs(row)], (float)row);
        if (row == last_line || column == last_line) continue;
        const uint32_t cell_indices[6] = {vertex_index,        vertex_index + size,     vertex_index + 1,
                                          vertex_index + size, vertex_index + size + 1, vertex_index + 1};
        memcpy(indices + renderer->ground_index_count, cell_indices, sizeof cell_indices);
        renderer->ground_index_count += 6;
      }
    }
    renderer->ground_vertices =
        gpu_create_buffer(gpu, WGPUBufferUsage_Vertex, vertices, sizeof *vertices * vertex_index);
    renderer->ground_indices =
        gpu_create_buffer(gpu, WGPUBufferUsage_Index, indices, sizeof *indices * renderer->ground_index_count);
  }
  free(vertices);
  free(indices);
  return is_allocated;
}

static void transform_rock_point(const SceneRock *rock, const double local[3], SwardPoint origin, float out_world[3]) {
  out_world[0] = (float)(origin.x + local[0] * rock->cos_yaw + local[2] * rock->sin_yaw);
  out_world[1] = (float)(origin.y + local[1]);
  out_world[2] = (float)(origin.z - local[0] * rock->sin_yaw + local[2] * rock->cos_yaw);
}

static void build_rock_vertices(const SceneRenderer *renderer, const SceneRock *rock,
                                RockVertex vertices[BOX_VERTEX_COUNT]) {
  static const double corners[6][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
  const double base_m =
      get_scene_height(renderer->scene, renderer->view, rock->x_m, rock->z_m) - renderer->scene->rock_depth_m;
  const SwardPoint centre = {rock->x_m, base_m + rock->size_m[1] / 2, rock->z_m};
  for (int i = 0; i < BOX_VERTEX_COUNT; i++) {
    const int axis = i / 12, u_axis = (axis + 1) % 3, v_axis = (axis + 2) % 3;
    const double sign = i / 6 % 2 ? -1 : 1;
    double normal[3] = {0}, position[3];
    normal[axis] = sign;
    position[axis] = sign * rock->size_m[axis] / 2;
    position[u_axis] = sign * corners[i % 6][0] * rock->size_m[u_axis] / 2;
    position[v_axis] = corners[i % 6][1] * rock->size_m[v_axis] / 2;
    transform_rock_point(rock, position, centre, vertices[i].position);
    transform_rock_point(rock, normal, (SwardPoint){0}, vertices[i].normal);
  }
}

static void create_rock_mesh(SceneRenderer *renderer, Gpu *gpu) {
  const Scene *scene = renderer->scene;
  RockVertex vertices[SCENE_MAX_ITEM_COUNT][BOX_VERTEX_COUNT] = {0};
  for (uint32_t i = 0; i < scene->rock_count; i++) build_rock_vertices(renderer, &scene->rocks[i], vertices[i]);
  renderer->rock_vertex_count = scene->rock_count * BOX_VERTEX_COUNT;
  renderer->rock_vertices = gpu_create_buffer(gpu, WGPUBufferUsage_Vertex, vertices, sizeof vertices);
}

static const WGPUVertexAttribute ROCK_ATTRIBUTES[] = {
    {.format = WGPUVertexFormat_Float32x3, .offset = offsetof(RockVertex, position), .shaderLocation = 0},
    {.format = WGPUVertexFormat_Float32x3, .offset = offsetof(RockVertex, normal), .shaderLocation = 1}};
static const WGPUVertexAttribute GROUND_ATTRIBUTE = {.format = WGPUVertexFormat_Float32x2};
static const WGPUVertexAttribute CASCADE_ATTRIBUTE = {.format = WGPUVertexFormat_Float32, .shaderLocation = 2};
/* Only the shadow pass has the second buffer, in which the instance selects the cascade. */
static const WGPUVertexBufferLayout ROCK_VERTEX_LAYOUTS[] = {{.stepMode = WGPUVertexStepMode_Vertex,
                                                              .arrayStride = sizeof(RockVertex),
                                                              .attributeCount = ARRAY_LENGTH(ROCK_ATTRIBUTES),
                                                              .attributes = ROCK_ATTRIBUTES},
                                                             {.stepMode = WGPUVertexStepMode_Instance,
                                                              .arrayStride = sizeof(float),
                                                              .attributeCount = 1,
                                                              .attributes = &CASCADE_ATTRIBUTE}};
static const WGPUVertexBufferLayout GROUND_VERTEX_LAYOUT = {.stepMode = WGPUVertexStepMode_Vertex,
                                                            .arrayStride = sizeof(float[2]),
                                                            .attributeCount = 1,
                                                            .attributes = &GROUND_ATTRIBUTE};

static const GpuLayout COLOUR_LAYOUT = {{GPU_RESOURCE_UNIFORMS, GPU_RESOURCE_SHADOW_MAPS, GPU_RESOURCE_LOADED_TEXTURE}};
static const GpuLayout SHADOW_LAYOUT = {{GPU_RESOURCE_UNIFORMS}};

static void create_pipelines(SceneRenderer *renderer, const GpuGrass *grass, uint32_t sample_count) {
  /* As in three.js, the shadow pass draws back faces. */
  GpuPipelineDesc desc = {
      .program = &ROCK_SHADOW_PROGRAM,
      .groups = {&SHADOW_LAYOUT},
      .buffers = ROCK_VERTEX_LAYOUTS,
      .buffer_count = ARRAY_LENGTH(ROCK_VERTEX_LAYOUTS),
      .depth_format = SCENE_DEPTH_FORMAT,
      .depth_compare = SCENE_DEPTH_COMPARE,
      .cull_mode = WGPUCullMode_Front,
  };
  renderer->rock_shadow_pipeline = gpu_create_pipeline(renderer->gpu, &desc);

  desc.program = &ROCK_PROGRAM;
  desc.groups[0] = &COLOUR_LAYOUT;
  desc.buffer_count = 1;
  desc.colour_format = SCENE_COLOUR_FORMAT;
  desc.cull_mode = WGPUCullMode_Back;
  desc.sample_count = sample_count;
  renderer->rock_pipeline = gpu_create_pipeline(renderer->gpu, &desc);

  desc.program = grass ? &TURF_GROUND_PROGRAM : &BARE_GROUND_PROGRAM;
  desc.turf = grass;
  desc.buffers = &GROUND_VERTEX_LAYOUT;
  renderer->ground_pipeline = gpu_create_pipeline(renderer->gpu, &desc);
}

static GpuTexture upload_heightmap(Gpu *gpu, const SwardRaster *map) {
  const uint32_t size = map->data ? map->columns : 1;
  const GpuTexture texture = gpu_create_texture(
      gpu,
      &(GpuTextureDesc){.format = WGPUTextureFormat_R32Float, .width = size, .height = size, .upload_level_count = 1});
  if (map->data) gpu_write_texture(gpu, &texture, 0, map->data);
  return texture;
}

bool scene_renderer_create(SceneRenderer *renderer, Gpu *gpu, const Scene *scene, const SceneView *view,
                           const GpuGrass *grass, uint32_t sample_count, SwardMessage *out_error) {
  static const float CASCADE_INDICES[SWARD_MAX_CASCADES] = {0, 1, 2, 3};
  *renderer = (SceneRenderer){.scene = scene, .view = view, .gpu = gpu};
  if (!create_ground_mesh(renderer, gpu)) return FAIL_WITH_MESSAGE(out_error, "out of memory");
  create_rock_mesh(renderer, gpu);
  const uint32_t size_px = (uint32_t)scene->shadow_map_size_px;
  renderer->shadow_maps.depth = gpu_create_texture(
      gpu, &(GpuTextureDesc){
               .format = SCENE_DEPTH_FORMAT, .width = size_px, .height = size_px, .layer_count = view->cascade_count});
  renderer->heightmap = upload_heightmap(gpu, &scene->heightmap);
  renderer->cascade_indices = gpu_create_buffer(gpu, WGPUBufferUsage_Vertex, CASCADE_INDICES, sizeof CASCADE_INDICES);
  renderer->uniforms = gpu_create_buffer(gpu, WGPUBufferUsage_Uniform, nullptr, sizeof(SceneUniforms));
  const GpuResource resources[] = {
      {.buffer = &renderer->uniforms}, {.texture = &renderer->shadow_maps.depth}, {.texture = &renderer->heightmap}};
  renderer->colour_group = gpu_create_bind_group(gpu, &COLOUR_LAYOUT, resources);
  renderer->shadow_group = gpu_create_bind_group(gpu, &SHADOW_LAYOUT, resources);
  create_pipelines(renderer, grass, sample_count);
  return gpu_check_errors(gpu, out_error);
}

void scene_renderer_destroy(SceneRenderer *renderer) {
  Gpu *gpu = renderer->gpu;
  gpu_release_pipeline(gpu, &renderer->ground_pipeline);
  gpu_release_pipeline(gpu, &renderer->rock_pipeline);
  gpu_release_pipeline(gpu, &renderer->rock_shadow_pipeline);
  gpu_release_bind_group(gpu, &renderer->colour_group);
  gpu_release_bind_group(gpu, &renderer->shadow_group);
  gpu_release_buffer(gpu, &renderer->uniforms);
  gpu_release_buffer(gpu, &renderer->ground_vertices);
  gpu_release_buffer(gpu, &renderer->ground_indices);
  gpu_release_buffer(gpu, &renderer->rock_vertices);
  gpu_release_buffer(gpu, &renderer->cascade_indices);
  gpu_release_texture(gpu, &renderer->heightmap);
  gpu_release_target(gpu, &renderer->shadow_maps);
}

/* Ties round towards positive infinity, as in JavaScript's Math.round(). */
static float snap_to_grid(double value_m, double step_m) { return (float)(floor(value_m / step_m + 0.5) * step_m); }

void scene_renderer_update(const SceneRenderer *renderer, const SceneFrameState *state) {
  const Scene *scene = renderer->scene;
  const SceneCliff *cliff = &renderer->view->cliff;
  const SwardLight *light = &state->light;
  const SwardPoint camera_position = state->frame.eye.position;
  SceneUniforms uniforms = {
      .camera_position = {(float)camera_position.x, (float)camera_position.y, (float)camera_position.z},
      .wave_count = scene->wave_count,
      .to_sun = {GPU_XYZ(light->to_sun)},
      .shadow_bias = light->cascades[0].bias,
      .sun = {GPU_XYZ(light->sun)},
      .sky = {GPU_XYZ(light->sky)},
      .ground = {GPU_XYZ(light->ground)},
      .fog = {GPU_XYZ(light->fog)},
      .fog_start_m = light->fog_start_m,
      .fog_end_m = light->fog_end_m,
      .mesh_centre_x_m = snap_to_grid(camera_position.x, scene->mesh_snap_m),
      .mesh_centre_z_m = snap_to_grid(camera_position.z, scene->mesh_snap_m),
      .ground_albedo = {GPU_XYZ(scene->ground_albedo)},
      .rock_albedo = {GPU_XYZ(scene->rock_albedo)},
      .cliff_x_m = (float)cliff->x_m,
      .cliff_run_m = (float)cliff->run_m,
      .cliff_drop_m = (float)cliff->drop_m,
      .heightmap_origin_m = (float)scene->heightmap.x_m,
      .heightmap_cell_m = (float)scene->heightmap.step_x_m,
      .heightmap_size = scene->heightmap.data ? scene->heightmap.columns : 0,
      .cascade_count = renderer->view->cascade_count,
  };
  camera_get_clip_from_local(&state->frame.eye, camera_position, uniforms.clip_from_relative);
  for (uint32_t i = 0; i < light->cascade_count; i++)
    camera_get_clip_from_local(&light->cascades[i].camera, camera_position, uniforms.shadow_clip_from_relative[i]);
  for (uint32_t i = 0; i < scene->wave_count; i++) {
    const SceneWave *wave = &scene->waves[i];
    uniforms.waves[i] = (struct WaveUniforms){.scale_m = {(float)wave->x_scale_m, (float)wave->z_scale_m},
                                              .phase_rad = {(float)wave->x_phase_rad, (float)wave->z_phase_rad},
                                              .amplitude_m = (float)wave->amplitude_m};
  }
  gpu_write_buffer(renderer->gpu, &renderer->uniforms, 0, &uniforms, sizeof uniforms);
}

static void set_draw_state(Gpu *gpu, const GpuPipeline *pipeline, const GpuBindGroup *group,
                           const GpuBuffer *vertices) {
  gpu_set_pipeline(gpu, pipeline);
  gpu_set_bind_group(gpu, 0, group);
  gpu_set_vertex_buffer(gpu, 0, vertices);
}

void scene_renderer_draw_shadows(const SceneRenderer *renderer, uint32_t cascade_index) {
  set_draw_state(renderer->gpu, &renderer->rock_shadow_pipeline, &renderer->shadow_group, &renderer->rock_vertices);
  gpu_set_vertex_buffer(renderer->gpu, 1, &renderer->cascade_indices);
  gpu_draw(renderer->gpu, &(GpuDraw){.count = renderer->rock_vertex_count, .first_instance = cascade_index});
}

void scene_renderer_draw_rocks(const SceneRenderer *renderer) {
  set_draw_state(renderer->gpu, &renderer->rock_pipeline, &renderer->colour_group, &renderer->rock_vertices);
  gpu_draw(renderer->gpu, &(GpuDraw){.count = renderer->rock_vertex_count});
}

void scene_renderer_draw_ground(const SceneRenderer *renderer) {
  set_draw_state(renderer->gpu, &renderer->ground_pipeline, &renderer->colour_group, &renderer->ground_vertices);
  gpu_set_index_buffer(renderer->gpu, &renderer->ground_indices, WGPUIndexFormat_Uint32);
  gpu_draw(renderer->gpu, &(GpuDraw){.count = renderer->ground_index_count, .is_indexed = true});
}
