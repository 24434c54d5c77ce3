/* The GPU objects of the offscreen renderer, for code that records its own passes with them. */
#ifndef SWARD_OFFSCREEN_RENDERER_STATE_H
#define SWARD_OFFSCREEN_RENDERER_STATE_H

#include "gpu/grass.h"
#include "offscreen/renderer.h"

constexpr WGPUTextureFormat OFFSCREEN_COLOUR_FORMAT = WGPUTextureFormat_RGBA32Float;
constexpr WGPUTextureFormat OFFSCREEN_DEPTH_FORMAT = WGPUTextureFormat_Depth32Float;

/* The descriptor that `colour_view` is created with. */
extern const GpuViewDesc OFFSCREEN_COLOUR_VIEW_DESC;

struct OffscreenRenderer {
  GpuApi api; /* as requested */
  Gpu gpu;
  SwardField *field;
  GpuGrass grass;
  GpuView colour_view, shadow_view;
  GpuTarget target;     /* has the size of the last rendered frame */
  GpuTarget shadow_map; /* only a depth array of one layer */
  GpuBuffer ground_uniforms;
  GpuBindGroup ground_bind_group;
  GpuPipeline ground_pipeline;
};

/* As offscreen_create(), on `api` instead of the default one. */
[[nodiscard]] OffscreenRenderer *offscreen_create_on_api(GpuApi api, uint32_t seed, SwardMessage *error);

#endif
