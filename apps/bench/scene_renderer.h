/* Draws the benchmark scene's ground and rocks. */
#ifndef SWARD_BENCH_SCENE_RENDERER_H
#define SWARD_BENCH_SCENE_RENDERER_H

#include "bench/scene.h"
#include "gpu/grass.h"

constexpr WGPUTextureFormat SCENE_COLOUR_FORMAT = WGPUTextureFormat_RGBA8UnormSrgb;
constexpr WGPUTextureFormat SCENE_DEPTH_FORMAT = WGPUTextureFormat_Depth24Plus;
constexpr WGPUCompareFunction SCENE_DEPTH_COMPARE = WGPUCompareFunction_LessEqual;

typedef struct SceneRenderer {
  const Scene *scene;
  const SceneView *view;
  Gpu *gpu;
  GpuTarget shadow_maps; /* only a depth array */
  GpuTexture heightmap;
  GpuBuffer uniforms, ground_vertices, ground_indices, rock_vertices, cascade_indices;
  GpuBindGroup colour_group, shadow_group;
  GpuPipeline ground_pipeline, rock_pipeline, rock_shadow_pipeline;
  uint32_t ground_index_count, rock_vertex_count;
} SceneRenderer;

/* If `grass` is null, the ground has no turf. Call scene_renderer_destroy() even if this fails. */
[[nodiscard]] bool scene_renderer_create(SceneRenderer *renderer, Gpu *gpu, const Scene *scene, const SceneView *view,
                                         const GpuGrass *grass, uint32_t sample_count, SwardMessage *out_error);

/* Releases the GPU resources. `renderer` may be zero-initialised. */
void scene_renderer_destroy(SceneRenderer *renderer);

/* Uploads the uniforms for the frame `state`. */
void scene_renderer_update(const SceneRenderer *renderer, const SceneFrameState *state);

/* Draws the rocks into the depth-only pass of one shadow cascade. */
void scene_renderer_draw_shadows(const SceneRenderer *renderer, uint32_t cascade_index);

/* These draw into the main pass. */
void scene_renderer_draw_rocks(const SceneRenderer *renderer);
void scene_renderer_draw_ground(const SceneRenderer *renderer);

#endif
