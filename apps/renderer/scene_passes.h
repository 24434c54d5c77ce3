/* The renderer's pipelines and bindings for everything but the grass: ground, shadows, sky and tone mapping. */
#ifndef SWARD_APPS_RENDERER_SCENE_PASSES_H
#define SWARD_APPS_RENDERER_SCENE_PASSES_H

#include "gpu/grass.h"
#include "renderer/mesh_buffers.h"
#include "renderer/renderer.h"
#include "renderer/sky.h"
#include "renderer/terrain_mesh.h"

constexpr WGPUTextureFormat SCENE_COLOUR_FORMAT = WGPUTextureFormat_RGBA16Float;
constexpr WGPUTextureFormat SCENE_DEPTH_FORMAT = WGPUTextureFormat_Depth32Float;
constexpr WGPUCompareFunction SCENE_DEPTH_COMPARE = WGPUCompareFunction_GreaterEqual; /* depth is reversed */
constexpr WGPUCompareFunction SHADOW_DEPTH_COMPARE = WGPUCompareFunction_LessEqual;

typedef struct ScenePasses {
  Gpu *gpu;
  GpuPipeline ground_pipeline, shadow_pipeline, sky_pipeline, tonemap_pipeline;
  GpuBuffer uniforms, shadow_uniforms[SWARD_MAX_CASCADES];
  GpuTexture sky_table;
  GpuBindGroup shadow_groups[SWARD_MAX_CASCADES];
  MeshBuffers mesh; /* has no parts if the ground is a terrain */
  /* These are recreated at each resize. */
  GpuTarget target;
  GpuTarget shadow_maps; /* only a depth array */
  GpuBindGroup scene_group, tonemap_group;
  uint32_t shadow_size_px;
} ScenePasses;

/* The state of one frame. */
typedef struct SceneFrame {
  const FrameParams *params;
  const Sky *sky;
  const TerrainMesh *terrain_mesh; /* null if the ground is a GroundMesh */
  SwardFrame grass_frame;
  SwardLight light;
  TerrainGridUniforms grid;
} SceneFrame;

/* Creates the pipelines. Call scene_passes_resize() before drawing. `mesh` may be null. */
void scene_passes_create(ScenePasses *passes, const GpuGrass *grass, const GroundMesh *mesh,
                         const RendererOptions *options);

/* Releases the pipelines and creates them again. */
void scene_passes_recreate_pipelines(ScenePasses *passes);

/* Recreates the targets for the size in `options`. */
void scene_passes_resize(ScenePasses *passes, const RendererOptions *options);

/* Releases every handle. `passes` may be zeroed. */
void scene_passes_destroy(ScenePasses *passes);

/* These upload the sky's lookup table, and a frame's uniforms. */
void scene_passes_upload_sky(ScenePasses *passes, const Sky *sky);
void scene_passes_upload_frame(ScenePasses *passes, const SceneFrame *frame);

/* Draws the ground into the shadow map of `cascade`. */
void scene_passes_draw_shadow_casters(const ScenePasses *passes, const SceneFrame *frame, uint32_t cascade);

/* Draws the ground and then the sky, in a pass on `passes->target`. */
void scene_passes_draw_ground_and_sky(const ScenePasses *passes, const SceneFrame *frame);

/* Records the pass that tone-maps `passes->target` into `output`. */
void scene_passes_tonemap(const ScenePasses *passes, const GpuTexture *output);

#endif
